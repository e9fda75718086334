//! Tests of recording planning and storage, with a fake synthesiser.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use picnic_story::model::SpeechLanguage;
use tempfile::TempDir;

use super::actors::ACTORS;
use super::list;
use super::plan::{RecordingPlan, RecordingStatus};
use super::request::SynthesisRequest;
use super::synthesis::{SynthesisSummary, Synthesiser, execute_plan};
use crate::loader;

const STORY: &str = r#"(
    version: 1, title: "T", mat: "meadow", priority: [Talk], spots: { here: (0.0, 0.0) },
    characters: { Zoë: (toy: bear, at: here, pitch: 300), Al: (toy: bear, at: here, pitch: 170) },
    arcs: { Talk: (steps: [Say(Zoë, "Hello, \"Al\"!"), Say(Zoë, "Bye!"), Say(Al, "…")]) },
)"#;
const HELLO: &str = "Hello, \"Al\"!";

/// Returns an 8-bit WAV file whose samples are `bytes`.
fn build_wav(bytes: &[u8]) -> Vec<u8> {
    let header = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0";
    [header, bytes].concat()
}

/// Calls its hook before each request. It never returns identical bytes twice.
struct FakeSynthesiser<F>(F);

impl<F: FnMut() -> Result<()>> Synthesiser for FakeSynthesiser<F> {
    fn start_engine(&mut self) -> Result<()> {
        Ok(())
    }

    fn synthesise_line(&mut self, _: &SynthesisRequest) -> Result<Vec<u8>> {
        self.0()?;
        Ok(build_wav(&fastrand::u64(..).to_le_bytes()))
    }
}

struct TestStory(TempDir);

impl TestStory {
    fn new() -> Self {
        let story = Self(TempDir::with_prefix("Zoë's story ").unwrap());
        story.write_file("story.ron", STORY.as_bytes());
        story
    }

    fn with_recordings() -> Self {
        let story = Self::new();
        story.synthesise_lines();
        story
    }

    fn get_path(&self, relative_path: &str) -> PathBuf {
        self.0.path().join(relative_path)
    }

    fn write_file(&self, relative_path: &str, bytes: &[u8]) {
        fs::create_dir_all(self.get_path(relative_path).parent().unwrap()).unwrap();
        fs::write(self.get_path(relative_path), bytes).unwrap();
    }

    fn read_file(&self, relative_path: &str) -> Vec<u8> {
        fs::read(self.get_path(relative_path)).unwrap()
    }

    fn replace_text(&self, old_text: &str, new_text: &str) {
        let text = String::from_utf8(self.read_file("story.ron")).unwrap();
        assert!(text.contains(old_text));
        self.write_file("story.ron", text.replace(old_text, new_text).as_bytes());
    }

    fn build_plan(&self) -> Result<RecordingPlan> {
        self.build_language_plan("en")
    }

    fn build_language_plan(&self, code: &str) -> Result<RecordingPlan> {
        let assets = loader::open_story(self.0.path())?;
        RecordingPlan::new(&assets, assets.story.find_voice_language(code).unwrap())
    }

    /// Returns the user and generated recording paths of the line with `text`.
    fn get_recording_paths(&self, text: &str) -> (String, String) {
        let lines = self.build_plan().unwrap().lines;
        let name = &lines.iter().find(|line| line.text == text).unwrap().name;
        (name.to_user_path(), name.to_generated_path())
    }

    fn synthesise_with_hook(
        &self,
        before_each: impl FnMut() -> Result<()>,
    ) -> Result<SynthesisSummary> {
        execute_plan(
            self.build_plan()?,
            self.0.path(),
            &mut FakeSynthesiser(before_each),
        )
    }

    /// Runs the synthesis, and returns the recorded, user-recorded and removed counts.
    fn synthesise_lines(&self) -> [usize; 3] {
        let summary = self.synthesise_with_hook(|| Ok(())).unwrap();
        [
            summary.recorded_count,
            summary.user_recorded_count,
            summary.removed_count,
        ]
    }
}

#[test]
fn records_changed_lines_and_removes_stale_files() {
    let story = TestStory::new();
    let [line_count, ..] = story.synthesise_lines();
    assert_eq!(
        loader::open_story(story.0.path())
            .unwrap()
            .recordings
            .paths()
            .count(),
        line_count
    );
    let ((_, hello_path), (_, bye_path)) = (
        story.get_recording_paths(HELLO),
        story.get_recording_paths("Bye!"),
    );
    let original_bytes = story.read_file(&hello_path);
    assert_eq!(story.synthesise_lines(), [0, 0, 0]);
    story.replace_text("Bye!", "Goodbye!");
    assert_eq!(story.synthesise_lines(), [1, 0, 1]);
    assert!(!story.get_path(&bye_path).exists());
    story.replace_text("Goodbye!", "(sad) Goodbye!");
    assert_eq!(story.synthesise_lines(), [1, 0, 0]);
    assert_eq!(story.read_file(&hello_path), original_bytes);
    let zoe_line_count = line_count / 2 + 1;
    for voice_settings in [
        "pitch: 310",
        "pitch: 310, pace: 0.8",
        "pitch: 310, pace: 0.8, actor: \"Cori\"",
    ] {
        story.write_file(
            "story.ron",
            STORY.replace("pitch: 300", voice_settings).as_bytes(),
        );
        assert_eq!(
            story.synthesise_lines()[0],
            zoe_line_count,
            "{voice_settings}"
        );
    }
    fs::remove_file(story.get_path(&hello_path)).unwrap();
    assert_eq!(story.synthesise_lines(), [1, 0, 0]);
}

#[test]
fn user_recording_replaces_generated_one() {
    let story = TestStory::with_recordings();
    let (user_path, generated_path) = story.get_recording_paths("Bye!");
    story.write_file(&user_path, &build_wav(b"mine"));
    assert_eq!(story.synthesise_lines(), [0, 1, 1]);
    assert!(!story.get_path(&generated_path).exists());
    story.replace_text("Bye!", "Bye now!");
    assert_eq!(story.synthesise_lines(), [0, 1, 0]);
    story.replace_text("Bye now!", "Goodbye!");
    assert_eq!(story.synthesise_lines(), [1, 0, 0]);
    assert_eq!(story.read_file(&user_path), build_wav(b"mine"));
    assert!(
        story.build_plan().unwrap().warnings[0]
            .starts_with(&format!("{user_path} matches no line"))
    );
}

#[test]
fn preserves_and_indexes_overwritten_recording() {
    let story = TestStory::with_recordings();
    let ((_, generated_path), user_bytes) =
        (story.get_recording_paths("Bye!"), build_wav(&[7; 12_000]));
    story.write_file(&generated_path, &user_bytes);
    story.replace_text("pitch: 300", "pitch: 400");
    assert_eq!(story.synthesise_lines()[1..], [1, 0]);
    assert!(
        String::from_utf8(story.read_file("voices/made/index.tsv"))
            .unwrap()
            .contains("\t1500\tperson\t")
    );
    assert_eq!(story.synthesise_lines(), [0, 1, 0]);
    story.replace_text("Bye!", "Goodbye!");
    assert_eq!(story.synthesise_lines(), [1, 0, 0]);
    assert_eq!(story.read_file(&generated_path), user_bytes);
}

#[test]
fn preserves_recording_added_during_run() {
    for (old_text, new_text) in [("pitch: 300", "pitch: 400"), ("Bye!", "Goodbye!")] {
        let story = TestStory::with_recordings();
        let (_, generated_path) = story.get_recording_paths("Bye!");
        story.replace_text(old_text, new_text);
        _ = story.synthesise_with_hook(|| {
            Ok(fs::write(
                story.get_path(&generated_path),
                build_wav(b"mine"),
            )?)
        });
        story.synthesise_lines();
        assert_eq!(story.read_file(&generated_path), build_wav(b"mine"));
    }
}

#[test]
fn resumes_interrupted_run() {
    let (story, mut allowed_calls) = (TestStory::new(), 0..3);
    let line_count = TestStory::new().synthesise_lines()[0];
    let result = story.synthesise_with_hook(|| {
        ensure!(
            allowed_calls.next().is_some(),
            "simulated synthesiser failure"
        );
        Ok(())
    });
    assert!(format!("{:#}", result.unwrap_err()).starts_with("cannot record Zoë's"));
    assert_eq!(story.synthesise_lines(), [line_count - 3, 0, 0]);
}

#[test]
fn selects_voice_model_by_name_or_pitch() {
    let story = TestStory::new();
    let lines = story.build_plan().unwrap().lines;
    let (high_request, low_request) = (&lines[0].request, &lines[lines.len() - 1].request);
    assert_eq!(
        [&high_request.voices, &low_request.voices],
        [&["af_sarah"], &["am_fenrir"]]
    );
    assert!(high_request.pitch_shift > 1.0 && low_request.pitch_shift < 1.0);
    story.replace_text("pitch: 300", "actor: \"lynda\"");
    let message = story.build_plan().err().unwrap().to_string();
    assert!(
        message.contains("story.ron:3") && message.contains("john, linda, cori"),
        "{message}"
    );
}

#[test]
fn every_actor_has_style_vectors_in_each_language() {
    // A ZIP archive holds its entries' names uncompressed.
    let archive = String::from_utf8_lossy(include_bytes!("engine/styles.npz"));
    for actor in &ACTORS {
        for language in [SpeechLanguage::English, SpeechLanguage::Spanish] {
            for voice in actor.list_voices(language) {
                assert!(archive.contains(&format!("{voice}.npy")), "{voice}");
            }
        }
    }
}

#[test]
fn model_speed_tempo_and_pitch_shift_multiply_to_speech_rate() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut request = TestStory::new()
        .build_plan()
        .unwrap()
        .lines
        .remove(0)
        .request;
    for _ in 0..500 {
        request.speech_rate = 0.4 + 1.7 * random.f32();
        request.pitch_shift = 0.8 + 0.7 * random.f32();
        let (model_speed, tempo) = request.split_speed();
        assert!((model_speed * tempo * request.pitch_shift - request.speech_rate).abs() < 1e-5);
        // FFmpeg's `atempo` filter refuses a smaller factor.
        assert!((0.5..=1.0).contains(&tempo), "{request:?}");
    }
}

#[test]
fn synthesises_translation_beside_the_original() {
    let story = TestStory::with_recordings();
    let write_translation = |text: &str| {
        let catalogue = format!("msgid \"Bye!\"\nmsgstr \"{text}\"\n");
        story.write_file("languages/es.po", catalogue.as_bytes());
    };
    let synthesise_translation = || {
        let plan = story.build_language_plan("es").unwrap();
        let summary = execute_plan(plan, story.0.path(), &mut FakeSynthesiser(|| Ok(()))).unwrap();
        [summary.recorded_count, summary.removed_count]
    };
    write_translation("¡Adiós!");
    let lines = story.build_language_plan("es").unwrap().lines;
    assert!(matches!(lines[0].status, RecordingStatus::Untranslated));
    assert_eq!(
        (&*lines[1].text, lines[1].request.dialect),
        ("¡Adiós!", "es")
    );
    let translated_path = lines[1].name.to_generated_path();
    assert!(translated_path.starts_with("voices/made/es/Zoë/adios-"));

    assert_eq!(synthesise_translation()[1], 0);
    assert_eq!(story.synthesise_lines(), [0, 0, 0]);
    assert_eq!(synthesise_translation(), [0, 0]);
    let recordings = loader::open_story(story.0.path()).unwrap().recordings;
    assert!(recordings.paths().any(|path| path == translated_path));

    write_translation("¡Hasta luego!");
    assert_eq!(synthesise_translation(), [1, 1]);
    assert!(!story.get_path(&translated_path).exists());
}

#[test]
fn story_written_in_spanish_is_pronounced_as_spanish() {
    let story = TestStory::new();
    story.replace_text("title:", "language: \"es-MX\", title:");
    let lines = story.build_language_plan("es-MX").unwrap().lines;
    assert_eq!(lines[0].request.dialect, "es");
    assert_eq!(lines[0].request.voices, ["af_sarah", "af_sarah", "ef_dora"]);
}

#[test]
fn lists_lines_and_warns_about_unmatched_files() {
    let story = TestStory::with_recordings();
    let (user_path, generated_path) = story.get_recording_paths(HELLO);
    story.write_file("voices/Zoë/memo.M4A", b"");
    story.write_file("voices/loose.wav", b"");
    story.write_file("voices/notes.md", b"");
    let (plan, mut csv) = (story.build_plan().unwrap(), Vec::new());
    list::write_csv(&plan, &mut csv).unwrap();
    let expected_row = format!(r#""Zoë","{user_path}","Hello, ""Al""!",made,"{generated_path}""#);
    assert_eq!(
        String::from_utf8(csv).unwrap().lines().nth(1),
        Some(&*expected_row)
    );
    assert!(
        plan.lines
            .iter()
            .any(|line| matches!(line.status, RecordingStatus::Silent))
    );
    let statements = plan
        .warnings
        .iter()
        .map(|warning| warning.split(';').next().unwrap());
    assert_eq!(
        Vec::from_iter(statements),
        [
            "voices/Zoë/memo.M4A matches no line",
            "voices/loose.wav matches no line"
        ]
    );
}

#[cfg(unix)]
#[test]
fn rejects_symlinked_voices_directory() {
    let (story, link_target) = (TestStory::new(), TempDir::new().unwrap());
    std::os::unix::fs::symlink(link_target.path(), story.get_path("voices")).unwrap();
    let error = story.synthesise_with_hook(|| Ok(())).unwrap_err();
    assert!(
        format!("{error:#}")
            .ends_with("voices is a symbolic link; expected a regular file or directory"),
        "{error:#}"
    );
    assert_eq!(link_target.path().read_dir().unwrap().count(), 0);
}
