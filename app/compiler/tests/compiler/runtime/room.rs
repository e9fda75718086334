//! Tests looks at spots above and beside the mat.

use picnic_story::{HintLevel, Input, Side};

use crate::support::{HintSession, load_play, load_story, run_script, run_source, start_play};

/// Returns a story that ends at `input`, with the ball at `spot`.
fn format_source(spot: &str, input: &str) -> String {
    format!(
        "(spots: {{ spot: {spot} }}, reactions: [(on: {input}, when: Is(count, 0), then: Set(count, 1))],
          arcs: {{ Main: (steps: [Put(ball, spot), Until(Is(count, 1)), End(done)]) }})"
    )
}

#[test]
fn tap_substitutes_only_for_look_into_room() {
    for (spot, is_in_room) in [
        ("(1.2, 0)", true),
        ("(-0.6, -0.6)", true),
        ("(0, 0, 0.7)", true),
        ("(0.5, 0.35, 0.5)", false),
    ] {
        for (look, tap) in [
            ("Look(ball)", "Tap(ball)"),
            ("Peek(spot, Left)", "Tap(spot)"),
            ("Stare(spot, 2)", "Tap(spot)"),
        ] {
            let lines = run_source(
                &format_source(spot, look),
                &format!("Wait(1), Do({tap}), Wait(1)"),
            );
            let has_ended = lines.iter().any(|line| line.contains("The end"));
            assert_eq!(has_ended, is_in_room, "{spot} {look}: {lines:?}");
        }
    }
}

#[test]
fn hint_offers_tap_unless_device_can_follow_look() {
    let start_session = || {
        HintSession::new(
            load_story(&format_source("(1.2, 0)", "Look(ball)"))
                .unwrap()
                .into(),
            1,
        )
    };
    let get_level = |session: &HintSession| {
        let hint = session.hint_engine.hint().unwrap();
        assert_eq!(hint.action.tap_target, hint.action.input.gaze_target());
        hint.level
    };
    for (can_turn, expected) in [(false, HintLevel::OfferTap), (true, HintLevel::Demonstrate)] {
        let mut session = start_session();
        (session.hint_engine.is_seated, session.hint_engine.can_turn) = (true, can_turn);
        session.run_seconds(16.0);
        assert_eq!(get_level(&session), expected);
    }
    let mut session = start_session();
    session.run_seconds(1.0);
    (session.hint_engine).handle_tracking_loss(&session.story, session.playthrough.state());
    assert_eq!(get_level(&session), HintLevel::OfferTap);
}

#[test]
fn play_starts_at_peek_into_room() {
    let source = "(spots: { high_shelf: (1, 0, 1) })";
    let format_play = |side| {
        format!(
            "Dialogue: Shelf\nStarts: when the high shelf is looked at from {side}\nAnn: Found!\n"
        )
    };
    for (words, side) in [("the left", Side::Left), ("behind", Side::Behind)] {
        let playthrough = start_play(source, format_play(words));
        let story = playthrough.story();
        let expected = Input::Peek(story.find_location("high_shelf").unwrap(), side);
        assert_eq!(playthrough.state().find_room_look(story), Some(expected));
        run_script(playthrough, r#"Do(Tap(high_shelf)), Says(Ann, "Found!")"#).unwrap();
    }
    let message = load_play(source, format_play("below"))
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("unknown side") && message.contains("play.txt:2"),
        "{message}"
    );
}
