//! The opening screen.

use bevy::prelude::*;
use picnic_platform::PermissionStatus;

use super::small_stories::{SEA, load_pack};
use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::{SCREEN_SIZE, STORY_NAMES, create_config};
use crate::input::{ButtonId, HitAreas};
use crate::schedule::AppScreen;
use crate::session::StorySession;

#[test]
fn each_book_starts_its_story_and_progress_survives_switching() {
    let phone = FakeDevice::new();
    phone.state().access = Some(PermissionStatus::NoCamera);
    let mut app = phone.start_app(&create_config(&STORY_NAMES), SCREEN_SIZE);
    app.save_screenshot("shelf");
    assert!(app.has_text_containing("The Stuck Kite") && app.get_transcript().is_empty());
    for (story, line) in [
        (3, "I'm Juno"),
        (0, "And I'm Pip"),
        (1, "Welcome to the Domino Show"),
        (3, "Puddle:"),
    ] {
        app.tap_at(app.find_button(ButtonId::Story(story)).unwrap());
        app.wait_for_transcript(line);
        app.press_button(ButtonId::Drawer);
        app.run_for(0.2);
        app.save_screenshot("drawer");
        app.press_button(ButtonId::StoryPicker);
        app.run_for(0.2);
        let transcript = app.get_transcript();
        app.run_for(3.0);
        assert_eq!(
            app.get_transcript(),
            transcript,
            "expected the story to pause while the picker is open"
        );
    }
    assert_eq!(app.get_transcript().matches("I'm Juno").count(), 1);
}

#[test]
fn background_tap_starts_story_and_selection_overrides_mat() {
    let phone = FakeDevice::new();
    phone.state().access = None;
    let mut app = phone.start_app(&create_config(&STORY_NAMES), SCREEN_SIZE);
    app.save_screenshot("shelf-at-first");
    assert!(app.has_text_containing("The camera finds the mat"));
    app.tap_at(Vec2::splat(5.0));
    app.run_for(0.2);
    app.save_screenshot("asking");
    assert_eq!(
        *app.resource::<State<AppScreen>>().get(),
        AppScreen::PermissionPrompt
    );
    phone.state().access = Some(PermissionStatus::Granted);
    app.wait_for_transcript("And I'm Pip");
    app.press_button(ButtonId::Drawer);
    app.run_for(0.2);
    app.press_button(ButtonId::StoryPicker);
    app.run_for(0.2);
    app.press_button(ButtonId::Story(3));
    app.wait_for_transcript("And I'm Puddle");
    app.save_screenshot("kite-on-the-meadow");
    assert_eq!(
        app.resource::<StorySession>().story().title,
        "The Stuck Kite"
    );
}

#[test]
fn stories_sharing_mat_have_separate_books() {
    let mut config = create_config(&["bears"]);
    config.prepend_story(load_pack(&[("dialogues/sea.txt", SEA)]));
    assert!(config.iter_titles().eq(["My story", "The Two Bears"]));
    for (book, first_line) in [(0, "Off to sea"), (1, "And I'm Pip")] {
        let mut app = FakeDevice::new().start_app(&config, SCREEN_SIZE);
        app.tap_at(app.find_button(ButtonId::Story(book)).unwrap());
        app.wait_for_transcript(first_line);
    }
}

#[test]
fn paginated_books_are_large_and_on_screen() {
    let mut config = create_config(&STORY_NAMES);
    config.stories.extend_from_within(..3);
    for (name, screen) in [("sideways", SCREEN_SIZE), ("upright", SCREEN_SIZE.yx())] {
        let mut app = FakeDevice::new().start_app(&config, screen);
        let mut story_indices = Vec::new();
        for page in 0..2 {
            app.save_screenshot(&format!("shelf-{name}-{page}"));
            for (button, (centre, radius)) in app.resource::<HitAreas>().iter_buttons() {
                if let ButtonId::Story(story) = button {
                    let is_inside = centre.cmpge(Vec2::splat(0.8 * radius)).all()
                        && (centre + 0.8 * radius).cmple(screen).all();
                    assert!(radius > 58.0 && is_inside, "{centre} {radius}");
                    story_indices.push(story);
                }
            }
            app.press_button(ButtonId::NextPage);
        }
        assert_eq!(story_indices, Vec::from_iter(0..7));
        assert!(app.get_transcript().is_empty());
    }
}
