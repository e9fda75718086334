//! Dialogues through the whole app: pictures to tap, voices, captions, saves and the log.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use picnic_assets::voice_over::{RecordingName, Recordings};
use picnic_audio::{Controller, Mixer, create_mixer};
use picnic_compiler::compile_story;
use picnic_platform::Speaker;
use picnic_story::{Input, Story};
use picnic_vision::MarkerImage;

use super::test_app::TestApp;
use super::test_support::stories::SCREEN_SIZE;
use crate::audio::SpeechPlayback;
use crate::desktop::attach_speaker;
use crate::input::{ButtonId, EraseTarget, HitAreas};
use crate::session::{Hints, LoadedStory};
use crate::ui::Demonstration;

const WORLD: &str = r#"(version: 1, title: "Tea", mat: "meadow", spots: { left: (-0.1, 0) },
    characters: { Ann: (toy: bear, at: left) },
    props: { ball: (toy: beach_ball, at: Away), pot: (toy: honey_pot, at: Away) })"#;

const PLAY: &str = "Dialogue: Tea\nStarts: at the beginning
    Ann: What shall we do now?
    * (ball) Play? -> Play
    * (pot) Eat? -> Eat
    Beat: Play\nAnn: Catch!\nThe end: played
    Beat: Eat\nAnn: Yum!\nThe end: ate";

const SPANISH: &str = "msgid \"What shall we do now?\"\nmsgstr \"¿Qué hacemos ahora?\"";

fn load_story(world: &str) -> Story {
    let files = [
        ("story.ron", world),
        ("dialogues/tea.txt", PLAY),
        ("languages/es.po", SPANISH),
    ];
    compile_story("tea", files.map(|(path, text)| (path, text.as_bytes()))).unwrap()
}

fn create_loaded_story(story: Story) -> LoadedStory {
    let mat = MarkerImage::decode(include_bytes!("../../../../../markers/meadow/meadow.png"));
    LoadedStory::new(Arc::new(story), mat.unwrap(), Vec::new()).with_save_name("tea")
}

fn start_story() -> TestApp {
    TestApp::from_loaded_story(create_loaded_story(load_story(WORLD)), 1, SCREEN_SIZE)
}

fn list_choice_buttons(app: &TestApp) -> Vec<ButtonId> {
    let buttons = app
        .resource::<HitAreas>()
        .iter_buttons()
        .map(|entry| entry.0);
    buttons
        .filter(|button| matches!(button, ButtonId::StoryInput(Input::Choose(_))))
        .collect()
}

fn take_second_choice(app: &mut TestApp) {
    app.wait_for_transcript("Ann: Eat?");
    app.press_button(list_choice_buttons(app)[1]);
    app.wait_for_transcript("The end: ate");
}

fn open_story_settings(app: &mut TestApp) {
    app.press_button(ButtonId::Drawer);
    app.answer_gate(0);
    app.press_button(ButtonId::NextPage);
}

#[test]
fn idle_player_gets_hint_to_tap_choice() {
    let mut app = start_story();
    app.run_for(1.0);
    assert_eq!(list_choice_buttons(&app), []);
    app.wait_for_transcript("hints: Tap the picture");
    let Some(Demonstration::Touch { path, .. }) = app.get_demonstration() else {
        panic!("expected a touch demonstration");
    };
    assert_eq!(list_choice_buttons(&app).len(), 2);
    app.tap_at(path[0]);
    app.wait_for_transcript("The end: played");
    assert_eq!(list_choice_buttons(&app), []);
}

/// Returns a 3 s WAV file: a tone, silence, and the tone again.
fn create_recording() -> Vec<u8> {
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: 8000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, format).unwrap();
    for sample_index in 0..24_000 {
        let level = if sample_index / 8000 == 1 {
            0.0
        } else {
            9000.0
        };
        writer
            .write_sample((level * (sample_index as f32 * 0.3).sin()) as i16)
            .unwrap();
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}

#[test]
fn recording_drives_audio_mouth_and_word_highlight() {
    let mut story = load_story(WORLD);
    let first_utterance = story.list_utterances()[0];
    let path = format!(
        "voices/{}.wav",
        RecordingName::from_line(&story, first_utterance.speaker, first_utterance.line)
    );
    let recordings = Recordings::load(&mut story, [&*path], |_| Ok(create_recording())).unwrap();
    let mut app = TestApp::from_loaded_story(
        create_loaded_story(story).with_recordings(recordings, |_| Ok(create_recording())),
        1,
        SCREEN_SIZE,
    );
    while app.get_transcript().is_empty() {
        app.step_frame();
    }
    let mut highlighted_words = Vec::new();
    for frame in 1..90 {
        app.step_frame();
        let progress = app
            .resource::<Hints>()
            .get_current_speech(app.resource())
            .unwrap()
            .timer
            .progress(0.0);
        let mouth = app.resource::<SpeechPlayback>().get_loudness(progress);
        match frame {
            15 | 75 => assert!(app.frame_peak > 0.05 && mouth > 0.8, "{frame}"),
            45 => assert!(app.frame_peak < 0.001 && mouth < 0.01),
            _ => {}
        }
        let caption = app
            .list_text_spans()
            .into_iter()
            .find(|spans| spans.len() == 3);
        highlighted_words.extend(caption.map(|spans| spans[1].trim().to_owned()));
    }
    highlighted_words.dedup();
    highlighted_words.retain(|word| !word.is_empty());
    assert_eq!(highlighted_words, ["What", "shall", "we", "do", "now?"]);
}

#[test]
fn save_resumes_after_restart_and_damaged_save_is_backed_up() {
    let directory = tempfile::tempdir().unwrap();
    let start_run = || {
        let mut app = start_story();
        app.attach_storage(directory.path());
        app.run_for(1.5);
        app
    };
    start_run().run_for(6.0);
    let mut app = start_run();
    assert_eq!(
        (app.get_transcript(), list_choice_buttons(&app).len()),
        (String::new(), 2)
    );
    open_story_settings(&mut app);
    app.press_button(ButtonId::Confirm(EraseTarget::Progress));
    app.press_button(ButtonId::EraseProgress);
    assert!(app.get_transcript().contains("What shall we do"));

    std::fs::write(directory.path().join("tea.save.ron"), "(version: 1, tic").unwrap();
    assert!(start_run().get_transcript().contains("What shall we do"));
    let backup = std::fs::read_to_string(directory.path().join("tea.save.ron.unread"));
    assert_eq!(backup.unwrap(), "(version: 1, tic");
}

#[test]
fn history_outlives_the_app_until_a_parent_erases_it() {
    const STORY: &str = "Title: Tea\nCharacters:\n    Ann: bear\n
Dialogue: Tea\nStarts: at the beginning
If met:\n    Ann: You are back!\nOtherwise:\n    Ann: Pleased to meet you.
(Remember met, for good.)\nThe end: done";
    let directory = tempfile::tempdir().unwrap();
    let start_run = || {
        let files = [("story.txt", STORY.as_bytes())];
        let story = create_loaded_story(compile_story("tea", files).unwrap());
        let mut app = TestApp::from_loaded_story(story, 1, SCREEN_SIZE);
        app.attach_storage(directory.path());
        app.run_for(6.0);
        app
    };
    assert!(start_run().get_transcript().contains("Pleased"));
    let mut app = start_run();
    assert!(app.get_transcript().contains("You are back"));

    open_story_settings(&mut app);
    app.press_button(ButtonId::Confirm(EraseTarget::Progress));
    app.press_button(ButtonId::EraseProgress);
    app.run_for(6.0);
    assert!(!app.get_transcript().contains("Pleased"));

    open_story_settings(&mut app);
    app.press_button(ButtonId::Confirm(EraseTarget::History));
    app.press_button(ButtonId::EraseHistory);
    assert!(app.get_transcript().contains("Pleased"));
}

#[test]
fn log_is_off_until_enabled_in_settings() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = start_story();
    let read_file = |name| std::fs::read_to_string(directory.path().join(name));
    app.attach_storage(directory.path());
    take_second_choice(&mut app);
    assert!(read_file("log.ron").is_err());

    open_story_settings(&mut app);
    app.press_button(ButtonId::Log);
    app.press_button(ButtonId::Confirm(EraseTarget::Progress));
    app.press_button(ButtonId::EraseProgress);
    take_second_choice(&mut app);
    open_story_settings(&mut app);
    app.press_button(ButtonId::LogAsCsv);
    app.press_button(ButtonId::LogAsJson);
    let csv = read_file("picnic-log.csv").unwrap();
    let events: Vec<_> = csv
        .lines()
        .filter_map(|line| line.split(',').nth(2))
        .collect();
    assert_eq!(events, ["event", "start", "choice", "ending"]);
    assert!(
        read_file("picnic-log.json")
            .unwrap()
            .contains("\"beat\": \"Tea/Eat\"")
    );
    app.press_button(ButtonId::Confirm(EraseTarget::Log));
    app.press_button(ButtonId::EraseLog);
    assert!(read_file("log.ron").is_err());
}

#[test]
fn language_setting_translates_captions() {
    let mut app = start_story();
    open_story_settings(&mut app);
    app.press_button(ButtonId::Language(1));
    assert!(app.list_texts().contains(&"Español".to_owned()));
    app.press_button(ButtonId::Confirm(EraseTarget::Progress));
    app.press_button(ButtonId::EraseProgress);
    assert!(
        app.list_texts().contains(&"¿Qué hacemos ahora?".to_owned()),
        "{:?}",
        app.list_texts()
    );
}

/// An audio device that a test can disconnect and reconnect.
#[derive(Clone, Default)]
struct Headphones {
    is_connected: Rc<Cell<bool>>,
    mixer: Rc<RefCell<Option<Mixer>>>,
}

impl Speaker for Headphones {
    fn open(&mut self) -> anyhow::Result<Controller> {
        anyhow::ensure!(self.is_connected.get());
        let (controller, mixer) = create_mixer(8000);
        self.mixer.replace(Some(mixer));
        Ok(controller)
    }

    fn has_stopped(&mut self) -> bool {
        self.mixer.borrow().is_some() && !self.is_connected.get()
    }

    fn close(&mut self) {
        self.mixer.replace(None);
    }
}

#[test]
fn music_resumes_when_speaker_reconnects() {
    let world = WORLD.replace("spots:", "music: \"stroll\", spots:");
    let story = load_story(&world);
    let sounds = picnic_assets::Sounds::resolve(&story, &[]).unwrap();
    let mut app = TestApp::from_loaded_story(
        create_loaded_story(story).with_sounds(sounds),
        1,
        SCREEN_SIZE,
    );
    let headphones = Headphones::default();
    attach_speaker(app.app_mut(), headphones.clone());
    for is_connected in [true, false, true] {
        headphones.is_connected.set(is_connected);
        app.run_for(if is_connected { 3.1 } else { 0.1 });
        let mut samples = vec![0.0; 80_000];
        (headphones.mixer.borrow_mut().iter_mut())
            .for_each(|mixer| mixer.fill_buffer(&mut samples, 1));
        // Only music lasts beyond 8 s.
        assert_eq!(
            samples[64_000..].iter().any(|sample| sample.abs() > 0.005),
            is_connected
        );
    }
}
