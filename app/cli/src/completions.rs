//! `picnic completions`.

use std::io::Write;

use anyhow::Result;
use clap_complete::Shell;

/// Prints a script with which a shell completes picnic's commands and options
#[derive(clap::Args)]
#[command(
    after_help = "Example: picnic completions bash > ~/.local/share/bash-completion/completions/picnic"
)]
pub struct Args {
    /// The shell to generate the script for
    shell: Shell,
}

pub fn run_command(args: Args, mut command: clap::Command) -> Result<()> {
    // Buffered, because `generate` panics if it writes to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "picnic", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
