//! The parent's drawer, the gate and the settings.

use std::sync::atomic::{AtomicU8, Ordering};

use bevy::prelude::*;
use picnic_story::Input;

use super::test_app::TestApp;
use super::test_support::stories::{SCREEN_SIZE, create_config, load_bears};
use crate::input::{ButtonId, HitAreas, HitTargets};
use crate::scene::ObjectTransforms;
use crate::schedule::{StoryState, enter_state};
use crate::session::{Hints, PackImport, PlayTime, StoryCatalog, StorySession};
use crate::ui::Demonstration;

fn start_at_first_prompt() -> TestApp {
    let mut app = TestApp::with_bears(1);
    app.wait_for_transcript("Can you help?");
    app
}

/// Opens the drawer and taps the picture above `title`, on either page.
fn select_drawer_action(app: &mut TestApp, title: &str) {
    app.press_button(ButtonId::Drawer);
    if !app.list_texts().iter().any(|text| text == title) {
        app.press_button(ButtonId::NextPage);
    }
    let mut texts = app
        .world_mut()
        .query::<(&Text, &UiGlobalTransform, &InheritedVisibility)>();
    let matching_text =
        (texts.iter(app.world_mut())).find(|entry| entry.0.0 == title && entry.2.get());
    let position = matching_text
        .unwrap_or_else(|| panic!("no {title}"))
        .1
        .translation;
    app.tap_at(position - 55.0 * Vec2::Y);
    app.run_for(0.5);
}

#[test]
fn drawer_starts_each_arc() {
    let mut app = start_at_first_prompt();
    for (title, expected_line) in [
        ("Wrong ball", "Can you help?"),
        ("Lost ball", "Can you find it?"),
        ("Look", "Can you help?"),
        ("Peekaboo", "Can you help?"),
        ("Whisper", "Can you help?"),
        ("Hiding", "Can you help?"),
        ("Play ball", "Let's all play"),
        ("Bees", "draw one"),
        ("Draw", "May we have the ball"),
        ("Sad bear", "Best friends"),
        ("Honey", "Night night"),
        ("Breeze", "Look up"),
    ] {
        select_drawer_action(&mut app, title);
        assert!(
            app.find_button(ButtonId::Drawer).is_some(),
            "expected the drawer to close after an action"
        );
        app.wait_for_transcript(expected_line);
    }
    // These follow `Breeze` without an input of their own.
    assert_eq!(app.list_unplayed_arcs(), ["Dusk", "Show"].into());
}

#[test]
fn menus_close_on_outside_tap_third_wrong_answer_or_timeout() {
    let mut app = start_at_first_prompt();
    app.trace_path(&[app.find_button(ButtonId::Drawer).unwrap()], 1.5);
    assert!(
        app.find_button(ButtonId::ParentGate).is_none(),
        "expected a long press not to open the drawer"
    );
    app.press_button(ButtonId::Drawer);
    app.tap_at(Vec2::new(100.0, 200.0));
    app.run_for(0.5);
    assert!(app.find_button(ButtonId::Drawer).is_some());

    app.press_button(ButtonId::Drawer);
    app.answer_gate(1);
    assert!(app.has_text_containing("That is not right."));
    app.answer_question(1);
    assert!(app.has_text_containing("One more try"));
    app.answer_question(1);
    assert!(
        app.find_button(ButtonId::Drawer).is_some()
            && app.find_button(ButtonId::Captions).is_none()
    );

    app.press_button(ButtonId::Drawer);
    app.press_button(ButtonId::ParentGate);
    let state = app.resource::<StorySession>().state().clone();
    let lines = app.get_transcript();
    app.is_shaking = true;
    app.run_for(10.0);
    app.is_shaking = false;
    assert_eq!(
        (app.resource::<StorySession>().state(), app.get_transcript()),
        (&state, lines)
    );
    app.run_for(6.0);
    assert!(app.find_button(ButtonId::Drawer).is_some());
}

#[test]
fn double_tap_is_debounced_after_menu_opens() {
    let mut app = start_at_first_prompt();
    let drawer_button = app.find_button(ButtonId::Drawer).unwrap();
    app.tap_at(drawer_button);
    app.run_for(0.15);
    app.tap_at(drawer_button);
    app.run_for(1.0);
    assert!(app.find_button(ButtonId::ParentGate).is_some());
    assert!(!app.get_transcript().contains("The player"));
}

#[test]
fn open_drawer_shows_captions_and_suspends_hints() {
    let mut app = start_at_first_prompt();
    app.press_button(ButtonId::Drawer);
    assert!(
        app.list_texts()
            .iter()
            .any(|text| text.contains("Can you help?"))
    );
    app.run_for(14.0);
    assert!(!app.get_transcript().contains("hints"));
}

#[test]
fn drawer_closes_on_story_change() {
    let mut app = start_at_first_prompt();
    app.press_button(ButtonId::Drawer);
    let minimal_story =
        r#"(version: 1, title: "Bare", mat: "meadow", arcs: { Main: (steps: Wait(9)) })"#;
    let minimal_story = load_bears(|_| false, &[("story.ron", minimal_story)]);
    app.world_mut()
        .insert_resource(StorySession::new(minimal_story.into(), 1));
    enter_state(app.world_mut(), StoryState::Loaded);
    app.run_for(0.2);
    assert!(app.find_button(ButtonId::Drawer).is_some());
}

#[test]
fn settings_change_handedness_motion_volume_and_captions() {
    let mut app = start_at_first_prompt();
    let get_drawer_x = |app: &TestApp| app.find_button(ButtonId::Drawer).unwrap().x;
    let right_handed_x = get_drawer_x(&app);
    let measure_tap_response = |app: &mut TestApp| {
        let bramble = app
            .resource::<StorySession>()
            .story()
            .objects
            .find("Bramble")
            .unwrap();
        app.wait_for_transcript("hints");
        app.run_for(3.5);
        app.max_peak = 0.0;
        app.tap_at(app.find_target("Bramble"));
        let lifts = (0..30).map(|_| {
            app.step_frame();
            app.resource::<ObjectTransforms>()[bramble].lift
        });
        (lifts.fold(0.0, f32::max), app.max_peak)
    };
    // Until `Hiding` has played, a tap on a bear also starts its demonstration.
    select_drawer_action(&mut app, "Hiding");
    app.wait_for_transcript("Can you help?");
    let (lift, loudness) = measure_tap_response(&mut app);
    app.change_settings(&[
        ButtonId::LeftHanded,
        ButtonId::ReducedMotion,
        ButtonId::Volume(2),
        ButtonId::Captions,
    ]);
    assert_eq!((get_drawer_x(&app) + right_handed_x).round(), SCREEN_SIZE.x);
    let (reduced_lift, reduced_loudness) = measure_tap_response(&mut app);
    assert!(
        reduced_lift < 0.4 * lift && lift > 0.005,
        "{reduced_lift} of {lift}"
    );
    assert!(
        (0.15..0.35).contains(&(reduced_loudness / loudness)),
        "{reduced_loudness} of {loudness}"
    );
    app.wait_for_transcript("hints");
    assert!(
        app.resource::<Hints>()
            .get_current_speech(app.resource())
            .is_some()
            && app.list_texts().is_empty()
    );
}

#[test]
fn settings_persist_across_runs() {
    let directory = tempfile::tempdir().unwrap();
    let is_left_handed_by_run = [&[ButtonId::LeftHanded][..], &[]].map(|changes| {
        let mut app = TestApp::with_bears(1);
        app.attach_storage(directory.path());
        app.run_for(1.0);
        let initial_position = app.find_button(ButtonId::Drawer).unwrap();
        app.change_settings(changes);
        initial_position.x < SCREEN_SIZE.x / 2.0
    });
    assert_eq!(is_left_handed_by_run, [false, true]);
}

fn set_play_time(app: &mut TestApp, seconds: u32) {
    app.world_mut().resource_mut::<PlayTime>().ticks = 30 * seconds;
}

fn is_bedtime_shown(app: &mut TestApp) -> bool {
    app.list_texts()
        .iter()
        .any(|text| text.starts_with("Time to rest"))
}

#[test]
fn play_time_limit_warns_then_plays_story_ending() {
    let mut app = start_at_first_prompt();
    app.change_settings(&[ButtonId::Minutes(10)]);
    set_play_time(&mut app, 8 * 60 - 1);
    app.wait_for_transcript("getting sleepy");
    while !app.has_ended() {
        if let Some(Demonstration::Touch { path, seconds }) = app.get_demonstration() {
            app.trace_path(&path, seconds);
        }
        app.run_for(1.0);
        assert!(!is_bedtime_shown(&mut app), "{}", app.get_transcript());
    }
    app.run_for(8.0);
    assert!(is_bedtime_shown(&mut app));
}

#[test]
fn bedtime_waits_for_line_preserves_state_and_requires_gate() {
    let mut app = start_at_first_prompt();
    app.change_settings(&[ButtonId::Minutes(5)]);
    set_play_time(&mut app, 5 * 60);
    app.run_for(0.2);
    assert!(
        app.resource::<Hints>()
            .get_current_speech(app.resource())
            .is_some()
            && !app.resource::<PlayTime>().is_expired()
    );
    app.run_for(12.0);
    assert!(is_bedtime_shown(&mut app));
    let state = app.resource::<StorySession>().state().clone();
    let target_count = app.resource::<HitTargets>().targets().len();
    assert_eq!(
        (
            target_count,
            app.resource::<HitAreas>().iter_buttons().count()
        ),
        (1, 1)
    );
    app.tap_at(Vec2::new(422.0, 350.0));
    app.answer_gate(1);
    app.press_button(ButtonId::Close);
    app.run_for(5.0);
    assert!(is_bedtime_shown(&mut app));
    assert_eq!(app.resource::<StorySession>().state(), &state);
    app.answer_gate(0);
    app.save_screenshot("time-is-up");
    app.press_button(ButtonId::Minutes(5));
    app.press_button(ButtonId::Submit);
    assert!(
        is_bedtime_shown(&mut app),
        "expected only a request for more time to end bedtime"
    );
    app.answer_gate(0);
    app.press_button(ButtonId::MoreTime);
    app.press_button(ButtonId::Submit);
    app.tap_at(app.find_target("football"));
    app.wait_for_transcript("catches football");
    assert!(!is_bedtime_shown(&mut app));
}

#[test]
fn opening_pack_requires_gate() {
    static PICKER_CALL_COUNT: AtomicU8 = AtomicU8::new(0);
    let mut app = TestApp::with_bears(1);
    app.world_mut()
        .resource_mut::<StoryCatalog>()
        .config
        .pack_import = Some(PackImport {
        status_lines: vec![picnic_locale::message!("Choose a pack.")],
        open_file_picker: Some(|| _ = PICKER_CALL_COUNT.fetch_add(1, Ordering::Relaxed)),
    });
    app.run_for(1.0);
    app.press_button(ButtonId::Drawer);
    assert!(app.find_button(ButtonId::OpenPack).is_none());
    app.answer_gate(0);
    (0..3).for_each(|_| app.press_button(ButtonId::NextPage));
    assert!(app.list_texts().contains(&"Choose a pack.".into()));
    app.save_screenshot("packs");
    app.press_button(ButtonId::OpenPack);
    assert_eq!(PICKER_CALL_COUNT.load(Ordering::Relaxed), 1);
    app.press_button(ButtonId::PreviousPage);
    assert!(app.find_button(ButtonId::EditName).is_some());
}

#[test]
fn gate_closes_after_three_missed_taps() {
    let mut app = TestApp::with_bears(0);
    app.run_for(1.0);
    app.press_button(ButtonId::Drawer);
    app.press_button(ButtonId::ParentGate);
    for is_gate_open in [true, true, false] {
        app.run_for(0.2);
        app.tap_at(Vec2::new(30.0, 200.0));
        app.run_for(0.1);
        assert_eq!(app.find_button(ButtonId::Submit).is_some(), is_gate_open);
    }
}

#[test]
fn drawer_omits_tap_that_duplicates_choice() {
    let mut app = TestApp::from_config(create_config(&["stuck-kite"]), 0, SCREEN_SIZE);
    app.wait_for_transcript("And I'm Puddle");
    app.wait_for_transcript("Don't worry, Juno");
    app.wait_for_transcript("Float up with the balloon?");
    let story = app.resource::<StorySession>().story();
    let [balloon, bun] = ["balloon", "bun"].map(|name| story.objects.find(name).unwrap());
    app.press_button(ButtonId::Drawer);
    let mut offered_buttons = Vec::new();
    loop {
        app.run_for(0.5);
        offered_buttons.extend(
            app.resource::<HitAreas>()
                .iter_buttons()
                .map(|entry| entry.0),
        );
        match app.find_button(ButtonId::NextPage) {
            Some(_) => app.press_button(ButtonId::NextPage),
            None => break,
        }
    }
    assert!(
        offered_buttons
            .iter()
            .any(|button| matches!(button, ButtonId::StoryInput(Input::Choose(_))))
    );
    assert!(
        offered_buttons.contains(&ButtonId::StoryInput(Input::Tap(bun))),
        "{offered_buttons:?}"
    );
    assert!(!offered_buttons.contains(&ButtonId::StoryInput(Input::Tap(balloon))));
}
