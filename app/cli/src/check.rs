//! `picnic check`.

mod documents;
mod images;
mod languages;
mod progress;
mod recordings;
mod report;
mod unused_files;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use picnic_analysis::check::{Finding, FindingKind, Report, SearchBudget, check_story};
use picnic_assets::MissingImageError;
use picnic_story::Diagnostics;
use progress::ProgressReporter;

use crate::loader::{self, StoryAssets, has_story_manifest, list_built_in_stories, scripts};
use crate::output::{self, OutputKind};

/// Explores every state that a player can reach, and reports where a child could get stuck
#[derive(clap::Args)]
#[command(after_help = "Example: picnic check bears my-story")]
pub struct Args {
    /// Built-in names, story directories or packs [default: the story in this directory, or else every
    /// built-in one]
    #[arg(value_name = "STORY")]
    stories: Vec<PathBuf>,
    /// Print one line of JSON for each story
    #[arg(long)]
    json: bool,
    /// Multiplier for the exploration and sampling budgets, from 0.01 to 50
    #[arg(long, value_name = "TIMES", default_value = "1", value_parser = parse_effort)]
    effort: SearchBudget,
    /// The directory for each problem's script [default: a new temporary directory]
    #[arg(long, value_name = "DIR")]
    scripts: Option<PathBuf>,
}

fn parse_effort(text: &str) -> Result<SearchBudget, String> {
    let multiplier = text
        .parse()
        .ok()
        .filter(|value| (0.01..=50.0).contains(value));
    multiplier
        .map(SearchBudget::from_effort)
        .ok_or_else(|| "expected a number from 0.01 to 50".to_owned())
}

/// The outcome of checking one story.
struct CheckResult {
    name: PathBuf,
    arc_names: Vec<String>,
    /// The exploration report, or `None` if the story does not load.
    report: Option<Report>,
    /// Each problem, with the path of the script that reproduces it.
    problems: Vec<(Finding, Option<PathBuf>)>,
    /// Each note, with the path of its script if one was written.
    notes: Vec<(Finding, Option<PathBuf>)>,
}

/// Findings about the files in a story's directory.
#[derive(Default)]
struct FileFindings {
    problems: Vec<Finding>,
    notes: Vec<Finding>,
}

pub fn run_command(mut args: Args) -> Result<()> {
    if args.stories.is_empty() {
        args.stories = match has_story_manifest(Path::new(".")) {
            true => vec![".".into()],
            false => list_built_in_stories().collect(),
        };
    }
    let (mut problem_count, mut note_count, mut scripts_directory) = (0, 0, args.scripts);
    for name in args.stories {
        let mut result = run_checks(name, args.effort, scripts_directory.as_deref())?;
        for (finding, script_path) in &mut result.problems {
            problem_count += 1;
            if let Some(script) = &finding.script {
                let name = format!("{problem_count}-{}.ron", finding.kind.name());
                *script_path = Some(write_script(&mut scripts_directory, &name, script)?);
            }
        }
        let starvation_notes =
            (result.notes.iter_mut()).filter(|note| note.0.kind == FindingKind::Starvation);
        for (note, script_path) in starvation_notes {
            if let Some(script) = &note.script {
                note_count += 1;
                let name = format!("note-{note_count}-{}.ron", note.kind.name());
                *script_path = Some(write_script(&mut scripts_directory, &name, script)?);
            }
        }
        let text = if args.json {
            report::format_json(&result)
        } else {
            report::format_text(&result)
        };
        // A closed stdout pipe must not turn a failing exit status into success.
        if let Err(error) = writeln!(std::io::stdout(), "{text}") {
            ensure!(error.kind() == std::io::ErrorKind::BrokenPipe, error);
        }
    }
    match problem_count {
        0 => Ok(()),
        _ => bail!(
            "the check found {}",
            report::format_count(problem_count, "problem")
        ),
    }
}

fn run_checks(
    name: PathBuf,
    effort: SearchBudget,
    scripts_directory: Option<&Path>,
) -> Result<CheckResult> {
    let source = loader::open_source(&name);
    let ignored_documents = source
        .as_ref()
        .map(documents::find_ignored_documents)
        .unwrap_or_default();
    let assets = match source.and_then(StoryAssets::open) {
        Ok(assets) => assets,
        Err(error) => {
            let kind = if error.is::<MissingImageError>() {
                FindingKind::MissingPicture
            } else {
                FindingKind::CompileError
            };
            let problems = list_findings(kind, &error)
                .into_iter()
                .chain(ignored_documents.problems);
            return Ok(CheckResult {
                name,
                arc_names: Vec::new(),
                report: None,
                problems: problems.map(|finding| (finding, None)).collect(),
                notes: (ignored_documents.notes.into_iter())
                    .map(|note| (note, None))
                    .collect(),
            });
        }
    };
    if let Some((root, directory)) = assets.source.root().zip(scripts_directory) {
        let absolute_path = std::path::absolute(directory)?;
        let existing_ancestor = absolute_path
            .ancestors()
            .find_map(|ancestor| ancestor.canonicalize().ok());
        ensure!(
            !existing_ancestor.is_some_and(|ancestor| ancestor.starts_with(root)),
            "--scripts {} is inside the story directory, where its files would be loaded as part of the story",
            directory.display()
        );
    }
    let (mut scripts, mut other_problems) = (Vec::new(), Vec::new());
    for script in scripts::list_names(&assets)
        .map(|script_name| scripts::load_bundled_script(&assets, script_name))
    {
        match script {
            Ok(script) => scripts.push(script),
            Err(error) => other_problems.extend(list_findings(FindingKind::FailingScript, &error)),
        }
    }
    let mut report = std::thread::scope(|scope| {
        let asset_checks = scope.spawn(|| {
            [
                images::check_images(&assets),
                languages::find_problems(&assets),
                recordings::check_audio_files(&assets),
            ]
            .concat()
        });
        let mut progress = ProgressReporter::new(&name);
        let report = check_story(&assets.story, scripts, effort, &mut |coverage| {
            progress.report_coverage(coverage)
        });
        other_problems.extend(
            asset_checks
                .join()
                .unwrap_or_else(|payload| std::panic::resume_unwind(payload)),
        );
        report
    });
    let recording_findings = recordings::report_matches(&assets);
    let problems = report
        .problems
        .drain(..)
        .chain(other_problems)
        .chain(recording_findings.problems)
        .chain(ignored_documents.problems);
    Ok(CheckResult {
        arc_names: assets.story.arcs.names().map(str::to_owned).collect(),
        problems: problems.map(|finding| (finding, None)).collect(),
        notes: report
            .notes
            .iter()
            .cloned()
            .chain(languages::find_notes(&assets.story, &name))
            .chain(ignored_documents.notes)
            .chain(recording_findings.notes)
            .chain(unused_files::find_unused_files(&assets)?)
            .map(|note| (note, None))
            .collect(),
        report: Some(report),
        name,
    })
}

/// Returns one finding for each diagnostic in `error`.
fn list_findings(kind: FindingKind, error: &anyhow::Error) -> Vec<Finding> {
    match error.downcast_ref::<Diagnostics>() {
        Some(diagnostics) => (diagnostics.parts().iter())
            .map(|diagnostic| Finding::from_diagnostics(kind, diagnostic))
            .collect(),
        None => vec![Finding::from_error(kind, &format!("{error:#}"))],
    }
}

fn write_script(directory: &mut Option<PathBuf>, name: &str, script: &str) -> Result<PathBuf> {
    let directory = match directory {
        Some(directory) => directory,
        None => directory.insert(tempfile::TempDir::with_prefix("picnic-check-")?.keep()),
    };
    let path = directory.join(name);
    std::fs::create_dir_all(directory)
        .with_context(|| format!("cannot write {}", path.display()))?;
    output::write_output(&path, OutputKind::ProblemScript, script.as_bytes())?;
    Ok(path)
}
