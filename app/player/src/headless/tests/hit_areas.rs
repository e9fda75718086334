//! Every point of every control receives taps, in every story, on the virtual table and on the mat.

use std::collections::BTreeSet;

use bevy::prelude::*;
use picnic_gestures::{GestureRecognizer, Interaction, Target, Touch, TouchPhase};
use picnic_platform::PermissionStatus;
use picnic_story::Input;

use super::test_app::TestApp;
use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::{SCREEN_SIZE, STORY_NAMES, create_config};
use crate::input::{ButtonId, EraseTarget, HitAreas, HitTargets};
use crate::session::StorySession;

/// The spacing of the tapped grid, in pixels.
const GRID_STEP: usize = 3;

/// Returns the target that the gesture recogniser reports for a tap at `position`.
fn recognise_tap(targets: &[Target], position: Vec2) -> Option<String> {
    let mut recognizer = GestureRecognizer::new(&[]);
    let position = position.into();
    let mut send_touch = |phase, time| {
        recognizer.handle_touch(
            Touch {
                id: 1,
                phase,
                position,
                time,
            },
            targets,
        )
    };
    send_touch(TouchPhase::Down, 0.0);
    match send_touch(TouchPhase::Up, 0.1) {
        Some(Interaction::Tap { target, .. }) => target,
        unexpected => panic!("{unexpected:?}"),
    }
}

/// Taps a grid over each control. Another control may take a point only where it is drawn on top,
/// and at most a tenth of the points. Returns the controls' names.
#[track_caller]
fn check_controls(app: &TestApp) -> BTreeSet<String> {
    let targets = app.resource::<HitTargets>().targets();
    let iter_controls = || {
        targets
            .iter()
            .filter_map(|target| Some((target, target.overlay?)))
    };
    let names: BTreeSet<_> = iter_controls().map(|entry| entry.0.name.clone()).collect();
    for name in &names {
        let mut point_count = 0;
        let mut hidden_count = 0;
        for (control, overlay) in iter_controls().filter(|entry| entry.0.name == *name) {
            let corner = Vec2::from(control.centre) - Vec2::from(overlay.size) / 2.0;
            let [columns, rows] = overlay.size.map(|side| (0..side as u32).step_by(GRID_STEP));
            let grid = columns.flat_map(|x| rows.clone().map(move |y| UVec2::new(x, y)));
            let points = grid.map(|offset| corner + offset.as_vec2());
            for position in
                points.filter(|&position| control.signed_distance(position.into()) <= 0.0)
            {
                point_count += 1;
                let tapped_name = recognise_tap(targets, position).unwrap_or_default();
                if tapped_name != *name {
                    let is_drawn_over = iter_controls().any(|(other_control, other_overlay)| {
                        other_control.name == tapped_name
                            && other_overlay.z_index > overlay.z_index
                            && other_control.signed_distance(position.into()) <= 0.0
                    });
                    assert!(
                        is_drawn_over,
                        "{name} loses a tap at {position} to {tapped_name:?}"
                    );
                    hidden_count += 1;
                }
            }
        }
        assert!(
            10 * hidden_count < point_count,
            "{name}: {hidden_count} of {point_count} points are hidden"
        );
    }
    names
}

/// Plays story `name` and checks its controls at several points.
fn check_story(name: &str, access: PermissionStatus, screen: Vec2) {
    let phone = FakeDevice::new();
    phone.state().access = Some(access);
    let mut app = phone.start_app(&create_config(&[name]), screen);
    let mut control_names = check_controls(&app);
    app.press_button(ButtonId::Story(0));
    app.run_for(1.5);
    control_names.extend(check_controls(&app));
    if name == "honey-heist" {
        app.tap_at(app.find_target("choose"));
    }
    for round in 0..3 {
        app.skip_until(|session| {
            let is_turn = session
                .view()
                .domino_game()
                .is_some_and(|game_state| game_state.is_open());
            // The openings of these two also hint, before the first hand or choice.
            let has_hint =
                session.hints.hint().is_some() && !["dominoes", "honey-heist"].contains(&name);
            is_turn || !session.view().choices().is_empty() || has_hint
        });
        // Check repeatedly, because the camera director moves the toys behind the controls.
        for _ in 0..3 {
            app.run_for(0.7);
            control_names.extend(check_controls(&app));
        }
        app.save_screenshot(&format!("controls-{name}-{access:?}-{}-{round}", screen.x));
        app.press_button(ButtonId::Drawer);
        app.run_for(0.3);
        control_names.extend(check_controls(&app));
        app.press_button(ButtonId::Close);
        app.run_for(0.5);

        // A real tap, near the top edge of the middle picture or on a tile.
        let stage = app.resource::<StorySession>().view();
        let button = match stage.choices() {
            [] if stage.domino_game().is_some() => app.find_tile_button(true),
            [] => continue,
            choices => ButtonId::StoryInput(Input::Choose(choices[(choices.len() - 1) / 2])),
        };
        let (_, (centre, radius)) = app
            .resource::<HitAreas>()
            .iter_buttons()
            .find(|entry| entry.0 == button)
            .unwrap();
        app.take_transcript();
        app.tap_at(centre - 0.6 * radius * Vec2::Y);
        let transcript = app.get_transcript();
        assert!(
            transcript.contains("player chooses") || transcript.contains("player lays"),
            "{transcript}"
        );
    }
    let expected: &[&str] = match name {
        "bears" => &["beach_ball", "football", "honey"],
        "dominoes" => &["(StoryInput(Choose", "(StoryInput(Tile"],
        "honey-heist" => &[
            "(StoryInput(Choose",
            "choose",
            "sillier",
            "kinder",
            "shorter",
        ],
        _ => &["(StoryInput(Choose"],
    };
    for prefix in expected
        .iter()
        .chain(&["(Story(0", "(Drawer", "(Close", "(ParentGate"])
    {
        assert!(
            control_names
                .iter()
                .any(|control_name| control_name.starts_with(prefix)),
            "{name} showed no {prefix}: {control_names:?}"
        );
    }
}

#[test]
fn all_controls_receive_taps_on_virtual_table() {
    for name in STORY_NAMES {
        check_story(name, PermissionStatus::NoCamera, SCREEN_SIZE);
    }
    check_story("honey-heist", PermissionStatus::NoCamera, SCREEN_SIZE.yx());
}

#[test]
fn all_controls_receive_taps_on_tracked_mat() {
    for name in STORY_NAMES {
        check_story(name, PermissionStatus::Granted, SCREEN_SIZE);
    }
}

#[test]
fn story_picker_gate_and_settings_receive_taps() {
    let phone = FakeDevice::new();
    phone.state().access = Some(PermissionStatus::NoCamera);
    let mut app = phone.start_app(&create_config(&STORY_NAMES), SCREEN_SIZE);
    assert_eq!(check_controls(&app).len(), STORY_NAMES.len() + 2);
    // A book is 39 by 52 units. This is its bottom left corner, as it is drawn.
    let [first_book, second_book] =
        [0, 1].map(|index| app.find_button(ButtonId::Story(index)).unwrap());
    let unit = (second_book.x - first_book.x) / 42.5;
    app.tap_at(app.find_button(ButtonId::Story(3)).unwrap() + Vec2::new(-19.0, 25.5) * unit);
    app.wait_for_transcript("I'm Juno");

    app.press_button(ButtonId::Drawer);
    app.press_button(ButtonId::ParentGate);
    assert_eq!(check_controls(&app).len(), 13);
    app.press_button(ButtonId::Close);
    app.press_button(ButtonId::Drawer);
    app.answer_gate(0);
    let confirm = ButtonId::Confirm(EraseTarget::Progress);
    for button in [
        ButtonId::NextPage,
        confirm,
        ButtonId::Cancel,
        ButtonId::NextPage,
        ButtonId::EditName,
        ButtonId::Submit,
    ] {
        assert!(check_controls(&app).contains(&format!("({button:?})")));
        app.press_button(button);
    }
}
