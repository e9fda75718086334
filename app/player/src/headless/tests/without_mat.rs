//! The buttons while the mat is out of view.

use super::small_stories::{SEA, load_dialogue, take_first_choice, wait_for_choice};
use super::test_app::TestApp;
use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::SCREEN_SIZE;
use crate::input::ButtonId;
use crate::session::{AppConfig, StorySession};

fn start_story(phone: &FakeDevice) -> TestApp {
    let mut app = phone.start_app(&AppConfig::new(load_dialogue(SEA)), SCREEN_SIZE);
    app.press_button(ButtonId::Story(0));
    app
}

#[test]
fn ending_buttons_stay() {
    let phone = FakeDevice::new();
    let mut app = start_story(&phone);
    (0..2).for_each(|_| take_first_choice(&mut app));
    app.wait_for_transcript("The end");
    phone.state().is_camera_covered = true;
    app.run_for(10.0);
    app.save_screenshot("ending-without-mat");
    assert!(
        app.has_text("The End") && !app.has_text_containing("mat"),
        "{:?}",
        app.list_texts()
    );
    app.press_button(ButtonId::Restart);
    assert!(!app.has_ended() && app.has_text_containing("Where did the mat go?"));
}

#[test]
fn drawer_does_not_change_waiting_story() {
    let phone = FakeDevice::new();
    let mut app = start_story(&phone);
    let choice = wait_for_choice(&mut app);
    app.press_button(ButtonId::Drawer);
    let choice_position = app.find_button(choice).unwrap();
    phone.state().is_camera_covered = true;
    app.run_for(3.0);
    app.save_screenshot("drawer-without-mat");
    assert!(app.has_text("Find the mat first!") && app.find_button(ButtonId::ParentGate).is_some());
    let state = app.resource::<StorySession>().state().clone();
    app.tap_at(choice_position);
    app.run_for(0.5);
    assert_eq!(app.resource::<StorySession>().state(), &state);

    app.press_button(ButtonId::Drawer);
    phone.state().is_camera_covered = false;
    app.run_for(1.0);
    app.press_button(choice);
    assert!(app.get_transcript().contains("In the boat"));
}
