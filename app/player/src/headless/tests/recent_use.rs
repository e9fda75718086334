//! What a phone remembers between runs: the last story, its line, the mat, and "No mat?".

use bevy::prelude::*;
use picnic_platform::{FallbackReason, PermissionStatus};

use super::test_app::TestApp;
use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::{SCREEN_SIZE, create_config};
use crate::input::{ButtonId, EraseTarget};
use crate::scene::LipSync;
use crate::schedule::AppScreen;
use crate::session::{RecentUse, StorySession};

const BESIDE_BOOKS: Vec2 = Vec2::new(5.0, 200.0);

/// The camera shows the bears' mat.
fn start_app(phone: &FakeDevice) -> TestApp {
    phone.start_app(&create_config(&["bears", "stuck-kite"]), SCREEN_SIZE)
}

fn get_screen(app: &TestApp) -> AppScreen {
    *app.resource::<State<AppScreen>>().get()
}

#[test]
fn tap_beside_books_opens_last_story_on_other_mat_after_restart() {
    let phone = FakeDevice::new();
    let mut app = start_app(&phone);
    app.press_button(ButtonId::Story(1));
    app.run_for(2.0);
    drop(app);

    let mut app = start_app(&phone);
    assert_eq!(
        app.resource::<RecentUse>().mat_story.as_deref(),
        Some("bears")
    );
    phone.state().is_camera_covered = true;
    app.tap_at(BESIDE_BOOKS);
    app.run_for(1.5);
    app.save_screenshot("search-for-recent-mat");
    assert!(app.find_button(ButtonId::VirtualTable).is_some());
    phone.state().is_camera_covered = false;
    app.wait_for_transcript("And I'm Puddle");
}

#[test]
fn no_mat_is_remembered_until_camera_button() {
    let phone = FakeDevice::new();
    phone.state().is_camera_covered = true;
    let mut app = start_app(&phone);
    app.press_button(ButtonId::Story(0));
    app.run_for(1.0);
    app.press_button(ButtonId::VirtualTable);
    drop(app);

    phone.state().access = None;
    let mut app = start_app(&phone);
    assert!(!app.has_text_containing("The camera finds the mat"));
    app.press_button(ButtonId::Story(1));
    assert!(app.get_transcript().contains("I'm Juno"));
    assert_eq!(
        get_screen(&app),
        AppScreen::VirtualTable(FallbackReason::UserChoice)
    );
    assert_eq!(
        phone.state().access,
        None,
        "expected no request for the camera"
    );
    app.run_for(1.0);
    app.save_screenshot("remembered-table");
    app.press_button(ButtonId::Camera);
    drop(app);

    phone.state().access = Some(PermissionStatus::Granted);
    let mut app = start_app(&phone);
    app.press_button(ButtonId::Story(1));
    assert_eq!(get_screen(&app), AppScreen::Camera);
}

#[test]
fn restart_from_shelf_is_saved_without_playing() {
    let phone = FakeDevice::new();
    let mut app = start_app(&phone);
    app.press_button(ButtonId::Story(1));
    app.wait_for_transcript("And I'm Puddle");
    drop(app);

    let mut app = start_app(&phone);
    app.answer_gate(0);
    let confirm = ButtonId::Confirm(EraseTarget::Progress);
    for button in [ButtonId::NextPage, confirm, ButtonId::EraseProgress] {
        app.press_button(button);
    }
    drop(app);

    let mut app = start_app(&phone);
    app.press_button(ButtonId::Story(1));
    app.wait_for_transcript("And I'm Puddle");
}

/// Runs until the current line ends. Returns the seconds for which the mouth was open, and those
/// for which it was open while the speaker was loud.
fn measure_rest_of_line(app: &mut TestApp, phone: &FakeDevice) -> (f32, f32) {
    let get_line =
        |app: &TestApp| (app.resource::<StorySession>().view().speech()).map(|speech| speech.line);
    let (line, mut seconds) = (get_line(app).unwrap(), (0.0, 0.0));
    while get_line(app) == Some(line) {
        assert!(app.elapsed_seconds() < 120.0);
        app.step_frame();
        let mut samples = [0.0; 8000 / 30];
        if let Some(mixer) = &mut phone.state().mixer {
            mixer.fill_buffer(&mut samples, 1);
        }
        if app.resource::<LipSync>().loudness > 0.3 && get_screen(app).has_started() {
            seconds.0 += 1.0 / 30.0;
            seconds.1 += f32::from(samples.iter().any(|sample| sample.abs() > 0.1)) / 30.0;
        }
    }
    seconds
}

#[test]
fn resumed_line_is_spoken_from_its_start() {
    const LINE: &str = "I've got a scarf";
    let start_line = |phone: &FakeDevice| {
        phone.state().access = Some(PermissionStatus::NoCamera);
        let mut app = start_app(phone);
        app.press_button(ButtonId::Story(0));
        while !app.get_transcript().contains(LINE) {
            app.step_frame();
            if let Some(mixer) = &mut phone.state().mixer {
                mixer.fill_buffer(&mut [0.0; 8000 / 30], 1);
            }
        }
        app
    };
    let phone = FakeDevice::new();
    let (_, whole_seconds) = measure_rest_of_line(&mut start_line(&phone), &phone);
    assert!(whole_seconds > 1.0, "{whole_seconds}");

    for is_restarted in [false, true] {
        let phone = FakeDevice::new();
        let mut app = start_line(&phone);
        app.run_for(1.0);
        app.press_button(ButtonId::Drawer);
        app.press_button(ButtonId::StoryPicker);
        app.run_for(1.0);
        if is_restarted {
            app = start_app(&phone);
        }
        app.tap_at(BESIDE_BOOKS);
        let (mouth_seconds, audible_seconds) = measure_rest_of_line(&mut app, &phone);
        for seconds in [mouth_seconds, audible_seconds] {
            assert!(
                (seconds / whole_seconds - 1.0).abs() < 0.2,
                "{seconds} s; expected {whole_seconds} s"
            );
        }
    }
}
