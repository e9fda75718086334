//! Device failures lose no data and are reported to a parent.

use bevy::prelude::*;
use picnic_platform::FallbackReason;
use picnic_story::Input;

use super::test_app::TestApp;
use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::{SCREEN_SIZE, create_config};
use crate::input::{ButtonId, EraseTarget};
use crate::schedule::{AppScreen, EraseEpisodes};
use crate::session::StorySession;
use crate::ui::domino_hand::DominoHand;

const SAVE_FILE: &str = "bears.save.ron";

fn start_bears(phone: &FakeDevice) -> TestApp {
    let mut app = phone.start_app(&create_config(&["bears"]), SCREEN_SIZE);
    app.press_button(ButtonId::Story(0));
    app.wait_for_transcript("And I'm Pip");
    app
}

#[test]
fn full_store_preserves_files_and_retries_writes() {
    let phone = FakeDevice::new();
    let mut app = start_bears(&phone);
    assert!(!app.has_text_containing("Grown-ups"));
    phone.state().is_store_full = true;
    let previous_files = phone.state().files.clone();
    app.run_for(2.0);
    assert!(app.has_text_containing("nothing new can be saved"));
    app.save_screenshot("full");
    app.change_settings(&[ButtonId::LeftHanded]);
    app.run_for(10.0);
    assert!(!app.has_text_containing("Grown-ups") && phone.state().files == previous_files);

    phone.state().is_store_full = false;
    app.run_for(2.5);
    let files = phone.state().files.clone();
    assert!(files[SAVE_FILE] != previous_files[SAVE_FILE]);
    assert!(String::from_utf8_lossy(&files["settings.ron"]).contains("left_handed: true"));
}

#[test]
fn damaged_file_is_reported_and_backed_up_until_erased() {
    let phone = FakeDevice::new();
    for file in [SAVE_FILE, "episodes.ron"] {
        phone
            .state()
            .files
            .insert(file.into(), b"(version: 1, Zo".into());
    }
    let mut app = start_bears(&phone);
    assert!(app.has_text_containing("could not be read"));
    assert_eq!(
        phone.state().files["episodes.ron.unread"],
        b"(version: 1, Zo"
    );
    app.world_mut().write_message(EraseEpisodes);
    app.run_for(0.2);
    assert!(!phone.state().files.contains_key("episodes.ron.unread"));
    assert_eq!(
        phone.state().files["bears.save.ron.unread"],
        b"(version: 1, Zo"
    );
}

#[test]
fn story_continues_after_speaker_and_camera_failures() {
    let phone = FakeDevice::new();
    let mut app = start_bears(&phone);
    phone.state().is_speaker_lost = true;
    app.run_for(1.5);
    assert!(app.has_text_containing("the sound has stopped") && phone.state().mixer.is_none());
    phone.state().is_speaker_lost = false;
    app.run_for(1.5);
    assert!(phone.state().mixer.is_some());

    phone.state().is_camera_lost = true;
    app.run_for(4.0);
    assert_eq!(
        *app.resource::<State<AppScreen>>().get(),
        AppScreen::VirtualTable(FallbackReason::Unavailable)
    );
    assert!(app.has_text_containing("the camera did not start"));
    app.wait_for_transcript("Can you help?");
    assert_eq!(app.get_transcript().matches("Opening begins").count(), 1);
}

#[test]
fn failed_log_erase_is_reported() {
    let phone = FakeDevice::new();
    let mut app = start_bears(&phone);
    app.press_button(ButtonId::Drawer);
    app.answer_gate(0);
    app.press_button(ButtonId::NextPage);
    app.press_button(ButtonId::Log);
    app.press_button(ButtonId::Confirm(EraseTarget::Progress));
    app.press_button(ButtonId::EraseProgress);
    app.run_for(1.0);
    app.press_button(ButtonId::Drawer);
    app.answer_gate(0);
    app.press_button(ButtonId::NextPage);
    phone.state().is_read_only = true;
    app.press_button(ButtonId::Confirm(EraseTarget::Log));
    app.press_button(ButtonId::EraseLog);
    assert!(app.has_text_containing("That did not work") && !app.has_text_containing("Erased."));
}

#[test]
fn portrait_without_camera_shows_both_notes() {
    let phone = FakeDevice::new();
    phone.state().is_camera_lost = true;
    let mut app = phone.start_app(&create_config(&["bears"]), SCREEN_SIZE.yx());
    app.press_button(ButtonId::Story(0));
    app.run_for(6.0);
    app.save_screenshot("upright-table");
    assert!(
        app.has_text_containing("the camera did not start")
            && app.has_text_containing("Turn the phone")
    );
    app.run_for(10.0);
    assert!(
        !app.has_text_containing("the camera did not start")
            && !app.has_text_containing("Turn the phone")
    );
}

#[test]
fn camera_failure_with_open_hand_shows_toast() {
    let phone = FakeDevice::new();
    let mut app = phone.start_app(&create_config(&["dominoes"]), SCREEN_SIZE);
    app.press_button(ButtonId::Story(0));
    app.wait_for_transcript("Things that float?");
    app.run_for(1.0);
    let first_choice = app.resource::<StorySession>().view().choices()[0];
    app.press_button(ButtonId::StoryInput(Input::Choose(first_choice)));
    app.wait_for_hand();
    phone.state().is_camera_lost = true;
    app.run_for(4.0);
    assert!(
        app.resource::<DominoHand>().is_visible()
            && app.has_text_containing("the camera has stopped")
    );
}
