//! The descriptions and events that a web page exchanges with the app.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::test_app::{TestApp, compute_gate_answer};
use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::{
    SCREEN_SIZE, create_config, load_story_assets, read_story_files,
};
use crate::session::Settings;
use crate::{AppConfig, UiHost};

#[derive(Default)]
struct RecordingHost {
    description: Mutex<Value>,
    events: Mutex<VecDeque<String>>,
    /// The language, and its texts.
    texts: Mutex<(String, Value)>,
    font_request_count: AtomicUsize,
}

impl UiHost for RecordingHost {
    fn set_waker(&self, _: Box<dyn Fn() + Send + Sync>) {}

    fn present_screen(&self, description_json: &str) {
        *self.description.lock().unwrap() = serde_json::from_str(description_json).unwrap();
    }

    fn present_texts(&self, language: &str, texts_json: &str) {
        *self.texts.lock().unwrap() = (language.into(), serde_json::from_str(texts_json).unwrap());
    }

    /// The download takes three frames.
    fn fetch_extended_font(&self) -> Option<Vec<u8>> {
        let previous_count = self.font_request_count.fetch_add(1, Ordering::Relaxed);
        (previous_count >= 2).then(|| picnic_locale::fonts::EXTENDED_FONT.to_vec())
    }

    fn take_event(&self) -> Option<String> {
        self.events.lock().unwrap().pop_front()
    }
}

struct HostedApp {
    app: TestApp,
    host: Arc<RecordingHost>,
}

impl HostedApp {
    fn new() -> Self {
        let host = Arc::new(RecordingHost::default());
        let mut config = create_config(&["bears", "stuck-kite"]);
        config.ui_host = Some(host.clone());
        let mut app = FakeDevice::new().start_app(&config, SCREEN_SIZE);
        app.run_for(0.3);
        Self { app, host }
    }

    fn read_field(&self, pointer: &str) -> Value {
        let description = self.host.description.lock().unwrap();
        description.pointer(pointer).cloned().unwrap_or_default()
    }

    fn send_event(&mut self, event: Value) {
        self.host
            .events
            .lock()
            .unwrap()
            .push_back(event.to_string());
        self.app.run_for(0.8);
    }

    fn press_button(&mut self, name: &str) {
        let buttons = self.read_field("/buttons");
        let button = (buttons.as_array().unwrap().iter()).find(|button| button["name"] == name);
        let id = &button.unwrap_or_else(|| panic!("no {name} in {buttons}"))["id"];
        self.send_event(json!({ "press": id }));
    }
}

#[test]
fn host_plays_story_and_receives_captions_and_choices() {
    let mut hosted = HostedApp::new();
    assert_eq!(hosted.read_field("/screen"), "shelf");
    assert_eq!(hosted.read_field("/buttons/1/story"), "stuck-kite");
    hosted.press_button("The Stuck Kite");
    hosted.app.wait_for_transcript("And I'm Puddle");
    hosted.app.run_for(0.3);
    let caption = hosted.read_field("/caption/text");
    assert!(
        caption
            .as_str()
            .unwrap()
            .starts_with("Puddle: And I'm Puddle"),
        "{caption}"
    );
    hosted.app.wait_for_transcript("with the trumpet?");
    hosted.press_button("Climb the ladder?");
    assert!(
        hosted
            .app
            .get_transcript()
            .contains("chooses \"Climb the ladder?\"")
    );

    hosted.press_button("Things to do");
    hosted.app.run_for(20.0);
    assert_eq!(
        hosted.read_field("/screen"),
        "menu",
        "expected a longer timeout without touches"
    );
    hosted.send_event(json!("showShelf"));
    assert_eq!(hosted.read_field("/screen"), "shelf");
}

#[test]
fn host_presents_pages_and_reaches_settings_only_through_gate() {
    let mut hosted = HostedApp::new();
    hosted.press_button("Settings for grown-ups");
    hosted.app.run_for(61.0);
    assert_eq!(hosted.read_field("/screen"), "shelf");
    hosted.press_button("Settings for grown-ups");
    assert!(hosted.app.list_texts().is_empty());
    hosted.send_event(json!({ "press": "Minutes(5)" }));
    assert_eq!(hosted.app.resource::<Settings>(), &Settings::default());

    let question = hosted.read_field("/page/rows/0/label");
    for digit in compute_gate_answer(question.as_str().unwrap())
        .to_string()
        .chars()
    {
        hosted.send_event(json!({ "press": format!("Digit({digit})") }));
    }
    for id in ["Submit", "Minutes(5)", "NextPage", "NextPage"] {
        hosted.send_event(json!({ "press": id }));
    }
    hosted.send_event(json!({ "text": "Zoë" }));
    let settings = hosted.app.resource::<Settings>();
    assert_eq!(
        (settings.play_limit_minutes, &*settings.director_name),
        (5, "Zoë")
    );
    hosted.send_event(json!("closeMenu"));
    assert_eq!(hosted.read_field("/page"), Value::Null);
    assert_eq!(hosted.read_field("/screen"), "shelf");
}

#[test]
fn extended_font_is_fetched_only_for_a_language_that_needs_it() {
    let russian = "msgid \"Bees! Run!\"\nmsgstr \"Пчёлы! Бежим!\"";
    let mut files = read_story_files("bears");
    files.insert("languages/ru.po".into(), russian.as_bytes().into());
    let host = Arc::new(RecordingHost::default());
    let mut config = AppConfig::new(load_story_assets("bears", files));
    config.ui_host = Some(host.clone());
    config.device_languages = vec!["es-MX".into()];
    let mut app = FakeDevice::new().start_app(&config, SCREEN_SIZE);
    app.press_button(crate::input::ButtonId::Story(0));
    app.run_for(2.0);
    let (language, texts) = host.texts.lock().unwrap().clone();
    assert_eq!((&*language, &texts["Close"]), ("es", &json!("Cerrar")));
    assert_eq!(host.font_request_count.load(Ordering::Relaxed), 0);

    app.world_mut().resource_mut::<Settings>().language = "ru".into();
    app.run_for(1.0);
    assert_eq!(host.font_request_count.load(Ordering::Relaxed), 3);
}
