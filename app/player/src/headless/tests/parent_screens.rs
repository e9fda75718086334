//! The `bevy_ui` pages of the parents' screens.

use bevy::prelude::*;

use super::test_app::TestApp;
use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::{SCREEN_SIZE, create_config};
use crate::input::{ButtonId, EraseTarget, HitAreas};
use crate::schedule::DeviceErrorToast;

fn start_bears(screen_size: Vec2) -> TestApp {
    let mut app = FakeDevice::new().start_app(&create_config(&["bears"]), screen_size);
    app.press_button(ButtonId::Story(0));
    app.run_for(1.0);
    app
}

fn count_entities<C: Component>(app: &mut TestApp) -> usize {
    let world = app.world_mut();
    world.query::<&C>().iter(world).count()
}

#[test]
fn every_page_fits_screen_and_is_despawned_on_exit() {
    for screen_size in [SCREEN_SIZE, SCREEN_SIZE.yx()] {
        let mut app = start_bears(screen_size);
        app.press_button(ButtonId::Drawer);
        let observer_count = count_entities::<Observer>(&mut app);
        app.press_button(ButtonId::ParentGate);
        app.press_button(ButtonId::Digit(4));
        app.save_screenshot(&format!("page-{}-gate", screen_size.x));
        app.press_button(ButtonId::Close);
        app.press_button(ButtonId::Drawer);
        app.answer_gate(0);
        let pages = [
            ("general", ButtonId::Minutes(10), "10 minutes left"),
            ("story", ButtonId::NextPage, "Keep a play diary"),
            ("log", ButtonId::Log, "Keep a play diary"),
            (
                "restart",
                ButtonId::Confirm(EraseTarget::Progress),
                "Start “The Two Bears” again?",
            ),
            ("cancelled", ButtonId::Cancel, "Language"),
            ("episodes", ButtonId::NextPage, "None yet"),
            ("name", ButtonId::EditName, "space"),
            ("typed", ButtonId::Letter('z'), "space"),
        ];
        for (name, button, expected_text) in pages {
            app.press_button(button);
            app.save_screenshot(&format!("page-{}-{name}", screen_size.x));
            assert!(
                app.has_text_containing(expected_text),
                "{name}: {:?}",
                app.list_texts()
            );
            let screen_bounds = Rect::from_corners(Vec2::ZERO, screen_size);
            for (button, (centre, _)) in app.resource::<HitAreas>().iter_buttons() {
                assert!(
                    screen_bounds.contains(centre),
                    "{name}: {button:?} is at {centre}"
                );
            }
        }
        app.press_button(ButtonId::Submit);
        assert!(!app.has_text("space"));
        app.press_button(ButtonId::Drawer);
        assert_eq!(count_entities::<Observer>(&mut app), observer_count);
    }
}

#[test]
fn settings_open_from_shelf_with_fixed_arrows_and_readable_text() {
    for screen_size in [SCREEN_SIZE, vec2(390.0, 664.0)] {
        let phone = FakeDevice::new();
        phone.state().access = None;
        let mut app = phone.start_app(&create_config(&["bears"]), screen_size);
        app.answer_gate(0);
        let arrows = [ButtonId::PreviousPage, ButtonId::NextPage, ButtonId::Submit];
        let mut positions = Vec::new();
        for page_index in 0..4 {
            positions.push(arrows.map(|button| app.find_button(button)));
            let world = app.world_mut();
            for (text, font, visibility) in world
                .query::<(&Text, &TextFont, &InheritedVisibility)>()
                .iter(world)
            {
                let is_readable = matches!(font.font_size, FontSize::Px(size) if size >= 15.0);
                assert!(is_readable || !visibility.get(), "{text:?}: {font:?}");
            }
            if page_index < 3 {
                app.press_button(ButtonId::NextPage);
            }
        }
        let [previous, next, done] = positions[1];
        assert!(previous.is_some() && next.is_some() && done.is_some());
        let middle = positions[1];
        assert_eq!(
            positions,
            [[None, next, done], middle, middle, [previous, None, done]]
        );

        app.press_button(ButtonId::Submit);
        app.run_for(1.0);
        assert!(app.find_button(ButtonId::Story(0)).is_some());
        assert_eq!(
            phone.state().access,
            None,
            "expected no request for the camera"
        );
    }
}

#[test]
fn toast_and_tap_sparks_are_drawn_over_page() {
    let mut app = start_bears(SCREEN_SIZE);
    app.press_button(ButtonId::Drawer);
    app.press_button(ButtonId::ParentGate);
    app.run_for(1.0);

    let background_position = vec2(780.0, 200.0);
    let background = app.sample_mean_colour(background_position);
    app.tap_at(background_position);
    assert!(
        app.sample_mean_colour(background_position)
            .distance(background)
            > 5.0
    );

    app.world_mut().write_message(DeviceErrorToast::SpeakerLost);
    app.run_for(0.1);
    app.save_screenshot("toast-over-page");
    let toast_centre = app.find_text_bounds("the sound has stopped").center();
    // The background is light blue, and the toast is cream with brown text.
    let toast = app.sample_mean_colour(toast_centre);
    assert!(background.z > background.x && toast.x > toast.z, "{toast}");
}
