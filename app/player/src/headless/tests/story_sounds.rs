//! The story's own effects, its changes of music and its translations' recordings, as they are mixed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use picnic_assets::pack::PackFiles;

use super::test_app::TestApp;
use super::test_support::stories::{SCREEN_SIZE, load_story_assets};
use crate::audio::SpeechPlayback;
use crate::{AppConfig, LoadedStory, StartRequest, StoryFeed};

/// Returns a WAV file of a 2 kHz tone.
fn create_tone(seconds: usize) -> Vec<u8> {
    let header = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0";
    [&header[..], &[128, 200, 128, 56].repeat(2000 * seconds)].concat()
}

/// Loads a story in which Ann has `ann_fields` and `steps` play, with tones of the given durations.
fn load_story(ann_fields: &str, steps: &str, tones: &[(&str, usize)]) -> LoadedStory {
    let manifest = format!(
        r#"(version: 1, title: "T", mat: "meadow", spots: {{a: (0, 0)}},
            characters: {{Ann: (toy: bear, at: a, {ann_fields})}},
            arcs: {{A: (steps: [{steps}, Wait(60), End(done)])}})"#
    );
    let translation = "msgid \"Who is there?\"\nmsgstr \"Kto tam?\"";
    let texts = [("story.ron", &*manifest), ("languages/pl.po", translation)];
    let files = (texts
        .into_iter()
        .map(|(path, text)| (path, text.as_bytes().to_vec())))
    .chain(
        tones
            .iter()
            .map(|&(path, seconds)| (path, create_tone(seconds))),
    );
    let files: PackFiles = files
        .map(|(path, bytes)| (path.to_owned(), bytes.into()))
        .collect();
    load_story_assets("tale", files)
}

/// Waits for the first sound. Returns `#` for each of the next seconds whose middle is audible.
fn sample_audible_seconds(app: &mut TestApp, second_count: usize) -> String {
    let has_started = (0..300).any(|_| {
        app.step_frame();
        app.frame_peak > 0.0
    });
    assert!(has_started, "no sound was mixed within 10 s");
    let sample_second = |_| {
        app.run_for(0.5);
        let is_audible = app.frame_peak > 0.005;
        app.run_for(0.5);
        if is_audible { '#' } else { '.' }
    };
    (0..second_count).map(sample_second).collect()
}

#[test]
fn effect_plays_once_and_music_loops_until_it_is_stopped() {
    let steps = r#"Wait(1), Sound("creak"), Wait(2), Music("song"), Wait(3), Music("stroll"),
        Music("other"), Wait(1.5), Silence"#;
    let tones = [("sounds/creak.wav", 1), ("song.wav", 1), ("other.wav", 1)];
    let mut app = TestApp::from_loaded_story(load_story("", steps, &tones), 1, SCREEN_SIZE);
    assert_eq!(sample_audible_seconds(&mut app, 9), "#.#####..");
}

#[test]
fn hum_loops_a_file_while_its_object_is_on_the_mat() {
    let story = load_story(
        r#"hum: "purr""#,
        "Wait(4), Put(Ann, Away)",
        &[("purr.wav", 1)],
    );
    let mut app = TestApp::from_loaded_story(story, 1, SCREEN_SIZE);
    let seconds = sample_audible_seconds(&mut app, 7);
    assert!(
        seconds.starts_with("###") && seconds.ends_with(".."),
        "{seconds}"
    );
}

#[test]
fn chosen_language_selects_the_recording_and_its_duration() {
    let tones = [("voices/Who is there.wav", 1), ("voices/pl/Kto tam.wav", 3)];
    for (language, expected_seconds) in [("en", "#..."), ("pl", "###.")] {
        let mut config = AppConfig::new(load_story(
            "",
            r#"Wait(1), Say(Ann, "Who is there?")"#,
            &tones,
        ));
        config.language = Some(language.to_owned());
        let mut app = TestApp::from_config(config, 1, SCREEN_SIZE);
        assert_eq!(sample_audible_seconds(&mut app, 4), expected_seconds);
    }
}

#[test]
fn words_are_timed_by_the_translation() {
    let tones = [("voices/pl/Kto tam.wav", 3)];
    let mut config = AppConfig::new(load_story(
        "",
        r#"Wait(1), Say(Ann, "Who is there?")"#,
        &tones,
    ));
    config.language = Some("pl".to_owned());
    let mut app = TestApp::from_config(config, 1, SCREEN_SIZE);
    sample_audible_seconds(&mut app, 1);
    let playback = app.resource::<SpeechPlayback>();
    assert_eq!(playback.get_spoken_fraction(0.05), Some(0.5));
}

/// A site whose files never arrive by themselves. It records the requests.
#[derive(Default)]
struct RecordingFeed(Mutex<Vec<String>>);

impl StoryFeed for RecordingFeed {
    fn notify_ready(&self) {}

    fn take_start_request(&self) -> Option<StartRequest> {
        None
    }

    fn request_stories(&self) {}

    fn take_stories(&self) -> Vec<LoadedStory> {
        Vec::new()
    }

    fn is_recording_pending(&self, _: &str, path: &str) -> bool {
        self.0.lock().unwrap().push(path.to_owned());
        true
    }
}

#[test]
fn music_that_is_still_downloading_starts_when_it_arrives() {
    let story = load_story(
        "",
        r#"Music("song"), Sound("creak")"#,
        &[("song.wav", 1), ("creak.wav", 1)],
    );
    let (has_arrived, feed) = (
        Arc::new(AtomicBool::new(false)),
        Arc::new(RecordingFeed::default()),
    );
    let is_readable = has_arrived.clone();
    let recordings = (*story.recordings).clone();
    let mut config = AppConfig::new(story.with_recordings(recordings, move |path| {
        anyhow::ensure!(is_readable.load(Ordering::Relaxed), "{path} is missing");
        Ok(create_tone(1))
    }));
    config.story_feed = Some(feed.clone());
    let mut app = TestApp::from_config(config, 1, SCREEN_SIZE);
    app.run_for(4.0);
    assert_eq!(app.max_peak, 0.0);
    for path in ["song.wav", "creak.wav"] {
        assert!(feed.0.lock().unwrap().iter().any(|request| request == path));
    }
    has_arrived.store(true, Ordering::Relaxed);
    assert_eq!(sample_audible_seconds(&mut app, 3), "###");
}
