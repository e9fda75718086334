//! `picnic log`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use picnic_compiler::MAX_FILE_BYTES;
use picnic_story::Log;

use crate::{input, loader};

/// Prints the log of choices and times as CSV. It is recorded while a parent has it enabled
#[derive(clap::Args)]
#[command(after_help = "Example: picnic log --json > log.json")]
pub struct Args {
    /// A log file [default: this computer's]
    file: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run_command(args: Args) -> Result<()> {
    let find_default_log =
        || Some(loader::get_config_directory()?.join(Log::FILE_NAME)).filter(|path| path.exists());
    let file = (args.file.or_else(find_default_log))
        .context("there is no log file; enable the log in the parents' settings, then play")?;
    let read_segment = |path: &Path| {
        let bytes = input::read_file(path, MAX_FILE_BYTES)?;
        anyhow::Ok(Log::from_bytes(&path.to_string_lossy(), &bytes)?)
    };
    let mut log = read_segment(&file)?;
    if file.ends_with(Log::FILE_NAME) {
        let later_paths = (1..).map(|index| file.with_file_name(Log::format_segment_name(index)));
        for path in later_paths.take_while(|path| path.exists()) {
            log.append(read_segment(&path)?);
        }
    }
    let text = if args.json {
        log.to_json()
    } else {
        log.to_csv()
    };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}
