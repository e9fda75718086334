//! Helpers that inject a fault into a copy of a story, run the checker, and replay its findings.

use std::sync::Arc;

use picnic_analysis::check::{Finding, FindingKind, Report, SearchBudget, check_story};
use picnic_compiler::compile_script;
use picnic_story::{Playthrough, ScriptRunner, ScriptStatus, Story};

use crate::support::{compile_with_edits, load_story};

/// Returns the sources of the story `name` as released in 0.1.0, which later edits do not affect.
pub fn read_released_files(name: &str) -> Vec<(String, Vec<u8>)> {
    let root = env!("CARGO_MANIFEST_DIR");
    let pack = std::fs::read(format!(
        "{root}/../../tests/fixtures/v1/packs/{name}.picnic"
    ));
    let files = picnic_assets::pack::read_pack(&pack.unwrap())
        .unwrap()
        .into_iter();
    let sources = files.filter(|file| !file.0.starts_with("scripts/"));
    sources
        .map(|(path, bytes)| (path, bytes.to_vec()))
        .collect()
}

/// Loads the released story `name` with each `(path, old_text, new_text)` of `edits` applied.
pub fn load_released_story(name: &str, edits: &[(&str, &str, &str)]) -> Arc<Story> {
    compile_with_edits(name, read_released_files(name), edits)
}

pub struct CheckedStory {
    pub story: Arc<Story>,
    pub report: Report,
}

impl CheckedStory {
    pub fn new(story: Arc<Story>, effort: f32) -> Self {
        let report = check_story(
            &story,
            Vec::new(),
            SearchBudget::from_effort(effort),
            &mut |_| {},
        );
        Self { story, report }
    }

    pub fn from_bears(edits: &[(&str, &str, &str)]) -> Self {
        Self::new(load_released_story("bears", edits), 1.0)
    }

    pub fn from_kite(edits: &[(&str, &str, &str)]) -> Self {
        Self::new(load_released_story("stuck-kite", edits), 1.0)
    }

    pub fn from_source(source: &str) -> Self {
        Self::new(Arc::new(load_story(source).unwrap()), 0.1)
    }

    /// Returns the finding of `kind` whose source excerpt contains `quoted_text`.
    #[track_caller]
    pub fn find_finding(&self, kind: FindingKind, quoted_text: &str) -> &Finding {
        let is_quoted = |finding: &Finding| {
            finding
                .to_string()
                .lines()
                .any(|line| line.contains(" | ") && line.contains(quoted_text))
        };
        let matching_finding = self
            .report
            .problems
            .iter()
            .find(|finding| finding.kind == kind && is_quoted(finding));
        matching_finding.unwrap_or_else(|| {
            let descriptions: Vec<_> = self
                .report
                .problems
                .iter()
                .map(Finding::to_string)
                .collect();
            panic!(
                "no {kind:?} at `{quoted_text}` among:\n{}",
                descriptions.join("\n\n")
            )
        })
    }

    /// Runs the reproduction script of the matching finding, and returns the final playthrough and
    /// transcript.
    #[track_caller]
    pub fn replay_finding(&self, kind: FindingKind, quoted_text: &str) -> Replay {
        let text = self.find_finding(kind, quoted_text).script.clone().unwrap();
        let script = compile_script(&self.story, "finding.ron", text.as_bytes()).unwrap();
        // The script fixes every random outcome, so the seed must not matter.
        let (mut playthrough, mut events) = (Playthrough::new(self.story.clone(), 99), Vec::new());
        let mut runner = ScriptRunner::new(script);
        while runner.tick(&mut playthrough, &mut events).unwrap() == ScriptStatus::Running {}
        let lines: Vec<_> = events
            .iter()
            .filter_map(|event| event.format_description(&self.story))
            .collect();
        Replay {
            playthrough,
            transcript: lines.join("\n"),
            input_count: text.matches("Do(").count(),
        }
    }
}

pub struct Replay {
    pub playthrough: Playthrough,
    pub transcript: String,
    pub input_count: usize,
}

impl Replay {
    #[track_caller]
    pub fn assert_transcript_contains(self, text: &str) -> Self {
        assert!(
            self.transcript.contains(text),
            "no `{text}` in:\n{}",
            self.transcript
        );
        self
    }

    #[track_caller]
    pub fn assert_input_count(self, input_count: usize) -> Self {
        assert_eq!(self.input_count, input_count, "{}", self.transcript);
        self
    }

    #[track_caller]
    pub fn assert_condition(self, condition: &str) -> Self {
        let script = format!("(version: 1, steps: [Until({condition})])");
        let script =
            compile_script(self.playthrough.story(), "now.ron", script.as_bytes()).unwrap();
        let progress =
            ScriptRunner::new(script).tick(&mut self.playthrough.clone(), &mut Vec::new());
        assert_eq!(
            progress.unwrap(),
            ScriptStatus::Finished,
            "{}",
            self.transcript
        );
        self
    }

    /// Asserts that ten minutes of random inputs, chosen independently of the checker, reach no
    /// ending.
    #[track_caller]
    pub fn assert_no_ending_reached(mut self) -> Self {
        let (story, mut rng) = (
            self.playthrough.story().clone(),
            fastrand::Rng::with_seed(5),
        );
        for tick in 0..18_000 {
            self.playthrough.tick(&mut Vec::new());
            let input = rng.choice(self.playthrough.state().list_effective_inputs(&story));
            input
                .filter(|_| tick % 900 < 3)
                .inspect(|&input| self.playthrough.apply_input(input, &mut Vec::new()));
        }
        assert_eq!(self.playthrough.state().ending(&story), None);
        self
    }
}
