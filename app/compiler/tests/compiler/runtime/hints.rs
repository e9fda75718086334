//! Tests generated hints and available actions.

use picnic_story::{HintLevel, Input, Location, Side, StoryEvent};

use crate::support::{HintSession, load_bears, load_prose, load_story, run_source, start_story};

/// Ann talks for about nine seconds, and then waits for a press on Bob.
const PRESS_BOB_SOURCE: &str = r#"(
    variables: { pressed: Flag },
    reactions: [(on: Press(Bob), then: Set(pressed, true))],
    arcs: { Main: (steps: [Say(Ann, "One."), Wait(7), Say(Ann, "Two."), Until(pressed), End(done)]) },
)"#;

fn start_session(source: &str) -> HintSession {
    HintSession::new(start_story(source).story().clone(), 1)
}

/// Returns a session at the tick when Bramble's request for the ball ends.
fn run_until_ball_request() -> HintSession {
    let mut session = HintSession::new(load_bears(), 1);
    while !session.format_transcript().contains("Can you help?")
        || session.playthrough.state().view().speech().is_some()
    {
        session.tick();
    }
    session
}

fn get_current_hint(session: &HintSession) -> Option<(Input, HintLevel)> {
    (session.hint_engine.hint()).map(|hint| (hint.action.input, hint.level))
}

#[test]
fn hints_start_after_seven_idle_seconds_and_escalate() {
    let mut session = start_session(PRESS_BOB_SOURCE);
    let press_input = Input::Press(session.find_object("Bob"));
    session.run_seconds(15.5);
    assert_eq!(get_current_hint(&session), None);
    session.run_seconds(1.5);
    for (level, text) in [
        (HintLevel::Mention, "Ann hints: Ooh, I have an idea!"),
        (HintLevel::Demonstrate, "Ann hints: Keep your finger on it"),
        (HintLevel::OfferTap, "Ann hints: Just tap here!"),
    ] {
        assert_eq!(get_current_hint(&session), Some((press_input, level)));
        assert!(
            session.format_transcript().contains(text),
            "{}",
            session.format_transcript()
        );
        session.run_seconds(7.0);
    }
}

#[test]
fn wait_with_timeout_has_hints_only_until_it_times_out() {
    for (timeout, expected) in [(30, Some((Input::Shake, HintLevel::Mention))), (3, None)] {
        let rows = format!(
            "(Wait until the phone is shaken or {timeout} seconds pass. Wait 20 seconds.)\nThe end"
        );
        let declarations = "When the drum is tapped: (Sound pop.)";
        let mut session = HintSession::new(load_prose(declarations, &rows).unwrap().into(), 1);
        session.run_seconds(9.0);
        assert_eq!(get_current_hint(&session), expected);
        session.run_seconds(timeout as f32 + 1.0);
        assert_eq!(get_current_hint(&session), None);
    }
}

#[test]
fn hints_preserve_state_and_limit_spoken_lines() {
    let (mut session, mut unhinted_playthrough) = (
        HintSession::new(load_bears(), 1),
        HintSession::new(load_bears(), 1).playthrough,
    );
    let mut hinted_inputs = Vec::new();
    for _ in 0..30 * 300 {
        session.tick();
        unhinted_playthrough.tick(&mut Vec::new());
        assert_eq!(session.playthrough.state(), unhinted_playthrough.state());
        assert!(
            session.hint_engine.speech().is_none()
                || unhinted_playthrough.state().view().speech().is_none()
        );
        hinted_inputs.extend(
            get_current_hint(&session)
                .map(|hint| hint.0)
                .filter(|input| !hinted_inputs.contains(input)),
        );
    }
    let spoken_hints = session
        .events
        .iter()
        .filter(|event| matches!(event, StoryEvent::HintStarted(..)));
    assert_eq!(spoken_hints.count(), 5);
    assert!(
        hinted_inputs.len() >= 7 && get_current_hint(&session).is_some(),
        "{hinted_inputs:?}"
    );
}

#[test]
fn looping_story_counts_as_idle() {
    let lines = (0..40).map(|index| format!(r#"(1, Say(Ann, "Line {index}.")),"#));
    let random_line_step = format!("Chance([{}])", lines.collect::<String>());
    for steps in [
        r#"Forever([Say(Ann, "Well?"), Wait(2)])"#,
        r#"[Say(Ann, "Well?"), Wait(2)]"#,
        r#"Forever(Chance([(9, Say(Ann, "Hm.")), (1, Say(Bob, "Ha.")), (9, Wait(1))]))"#,
        r#"Forever(Say(Ann, "I never stop to breathe."))"#,
        "Forever([Add(count, 1), If(alarm, Wait(1))])",
        &random_line_step,
    ] {
        let mut session = start_session(&format!(
            "(arcs: {{ Out: (when: alarm, steps: End(out)), Main: (steps: {steps}) }})"
        ));
        session.run_seconds(70.0);
        assert_eq!(
            get_current_hint(&session).map(|hint| hint.0),
            Some(Input::Shake),
            "{steps}"
        );
    }
}

#[test]
fn no_hint_while_story_progresses() {
    let mut session = HintSession::new(load_bears(), 1);
    session.send_input(Input::Lay(session.find_object("honey")));
    while !session.has_ended() {
        session.tick();
        assert_eq!(get_current_hint(&session), None);
    }
}

#[test]
fn hints_include_inputs_without_visible_effect() {
    let mut session = start_session(
        r#"(
            reactions: [
                (on: Tap(Ann), then: Set(count, 0)),
                (on: Tap(there), when: Is(count, 0), then: Set(count, 1)),
                (on: Phone(Left), when: Is(count, 1), then: Set(count, 2)),
                (on: Stare(Bob, 2), when: Is(count, 2), then: Set(count, 3)),
            ],
            arcs: { Open: (when: Is(count, 3), steps: End(open)) },
        )"#,
    );
    for _ in 0..3 {
        session.run_seconds(8.0);
        session.send_input(get_current_hint(&session).unwrap().0);
    }
    assert!(session.has_ended(), "{}", session.format_transcript());
}

#[test]
fn first_hint_uses_authored_line() {
    let mut session = run_until_ball_request();
    session.run_seconds(7.5);
    let (ball, bramble) = (
        session.find_object("beach_ball"),
        session.find_object("Bramble"),
    );
    let throw_input = Input::Throw(ball, bramble);
    assert_eq!(
        get_current_hint(&session),
        Some((throw_input, HintLevel::Mention))
    );
    assert!(
        session
            .format_transcript()
            .ends_with("Bramble hints: Throw it here. I'll catch it!")
    );
    assert_eq!(
        session.hint_engine.resolve_input(Input::Tap(ball)),
        throw_input
    );
}

#[test]
fn tap_on_press_target_escalates_hint() {
    let mut session = HintSession::new(load_bears(), 1);
    let honey = session.find_object("honey");
    session.send_input(Input::Lay(honey));
    for level in [HintLevel::Demonstrate, HintLevel::OfferTap] {
        session.run_seconds(1.0);
        session.send_tap(Input::Tap(honey));
        assert_eq!(
            get_current_hint(&session),
            Some((Input::Press(honey), level))
        );
    }
    session.run_seconds(7.5);
    assert_eq!(
        get_current_hint(&session),
        None,
        "expected no hint while the Honey arc runs"
    );
}

#[test]
fn unrecognized_stroke_escalates_shape_hint() {
    let mut session = run_until_ball_request();
    let report_scribble = |session: &mut HintSession| {
        session
            .hint_engine
            .handle_ignored_drawing(&session.story, session.playthrough.state())
    };
    report_scribble(&mut session);
    session.run_seconds(0.1);
    assert!(
        session.format_transcript().ends_with("Ooh, pretty!")
            && get_current_hint(&session).is_none()
    );
    session.send_input(Input::Shake);
    while !session.format_transcript().contains("draw one") {
        session.run_seconds(0.5);
    }
    let draw_input = Input::Draw(session.story.shapes.find("flower").unwrap());
    for level in [HintLevel::Demonstrate, HintLevel::OfferTap] {
        report_scribble(&mut session);
        assert_eq!(get_current_hint(&session), Some((draw_input, level)));
    }
    let sprout = Location::Object(session.find_object("sprout"));
    assert_eq!(
        session.hint_engine.hint().unwrap().action.tap_target,
        Some(sprout)
    );
}

#[test]
fn seated_mode_replaces_movement_hint_with_tap() {
    let mut session = run_until_ball_request();
    session.hint_engine.is_seated = true;
    let bush = session.find_object("bush");
    session.send_tap(Input::Tap(bush));
    let peek_input = Input::Peek(Location::Object(bush), Side::Right);
    assert_eq!(
        get_current_hint(&session),
        Some((peek_input, HintLevel::OfferTap))
    );
}

#[test]
fn wind_down_hints_take_shortest_path_to_ending() {
    let mut session = run_until_ball_request();
    session.hint_engine.set_winding_down(true);
    session.run_seconds(8.0);
    assert!(session.format_transcript().contains("getting sleepy"));
    assert_eq!(
        get_current_hint(&session).unwrap().0,
        Input::Lay(session.find_object("honey"))
    );
}

#[test]
fn wind_down_warning_completes_despite_input() {
    for delay in 0..8 {
        let mut session = HintSession::new(load_bears(), 1);
        session.run_seconds(delay as f32);
        session.hint_engine.set_winding_down(true);
        session.run_seconds(0.5);
        session.send_input(Input::Throw(
            session.find_object("football"),
            session.find_object("Pip"),
        ));
        let mut completion_count = 0;
        for _ in 0..30 * 90 {
            session.tick();
            completion_count += u32::from(session.hint_engine.speech().is_some_and(|speech| {
                session.story.line_text(speech.line).contains("sleepy")
                    && speech.timer.progress(1.0) >= 1.0
            }));
        }
        assert_eq!(completion_count, 1, "{}", session.format_transcript());
    }
}

#[test]
fn available_actions_list_arcs_with_pictures() {
    let mut session = run_until_ball_request();
    let list_actions = |session: &HintSession| {
        let actions = session
            .playthrough
            .state()
            .list_available_actions(&session.story);
        let format_action = |action: picnic_story::AvailableAction| {
            let arc = action.arc.map_or("-", |arc| session.story.arcs.name(arc));
            format!(
                "{arc} {}",
                session.story.objects.name(action.icon_object.unwrap())
            )
        };
        actions.into_iter().map(format_action).collect::<Vec<_>>()
    };
    let mut initial_actions = list_actions(&session);
    initial_actions.sort();
    assert_eq!(
        initial_actions,
        [
            "- flowers",
            "Bees Buzzers",
            "Hiding Bramble",
            "Hiding Pip",
            "Honey honey",
            "Peekaboo bush",
            "PlayBall beach_ball",
            "SadBear beach_ball",
            "Whisper Pip",
            "WrongBall football"
        ]
    );
    session.send_input(Input::Shake);
    session.run_seconds(3.0);
    assert!(list_actions(&session).contains(&"- flowers".to_owned()));
    assert!(
        !list_actions(&session)
            .iter()
            .any(|action| action.contains("ball"))
    );
}

#[test]
fn tap_on_bear_demonstrates_covering_until_game_is_played() {
    let mut session = run_until_ball_request();
    let pip = session.find_object("Pip");
    let get_hinted_input = |session: &HintSession| Some(session.hint_engine.hint()?.action.input);
    session.send_tap(Input::Tap(pip));
    assert_eq!(get_hinted_input(&session), Some(Input::Cover(pip)));
    session.send_input(Input::Cover(pip));
    session.run_seconds(16.0);
    let state = session.playthrough.state();
    assert!(state.would_handle(&session.story, Input::Cover(pip)));
    session.send_tap(Input::Tap(pip));
    assert_eq!(get_hinted_input(&session), None);
}

#[test]
fn every_input_parses_applies_and_formats() {
    for (input, expected_text) in [
        ("Tap(here)", "taps here"),
        ("Press(there)", "presses there"),
        ("ShakeEnd", "stops shaking the phone"),
        ("Phone(Near)", "is near"),
        ("Phone(Midway)", "is neither near nor far"),
        ("Phone(Far)", "is far away"),
        ("Phone(Closer)", "comes closer"),
        ("Phone(Behind)", "watches from behind"),
        ("Look(ball)", "looks at ball"),
        ("Stare(here, 2.5)", "looks at here for 2.5 s"),
        ("Peek(Bob, Above)", "peeks at Bob from above"),
        ("LookAway(Bob)", "looks away from Bob"),
    ] {
        let source = format!(
            "(reactions: [(on: {input}, then: Set(count, 1))],
              arcs: {{ Main: (when: Is(count, 1), steps: End(done)) }})"
        );
        let lines = run_source(&source, &format!("Do(Look(cake)), Do({input}), Ends"));
        assert!(lines[0].ends_with("looks at cake, in vain"), "{lines:?}");
        assert!(lines[1].ends_with(expected_text), "{lines:?}");
    }
}

#[test]
fn hint_and_gaze_errors_report_location_and_cause() {
    for (reaction, expected_cause) in [
        (
            "on: Shake, hint: Wait(1)",
            "a hint must be a single `Say` step",
        ),
        (
            r#"on: Shake, hint: "Shake it!""#,
            "a hint must be a single `Say` step",
        ),
        (
            r#"on: Shake, hint: Say(Ann, "(sad) Oh")"#,
            "cannot set a mood or an addressee",
        ),
        (r#"on: Shake, hint: Say(Anne, "Oh")"#, "did you mean `Ann`?"),
        ("on: Phone(Close)", "did you mean `Closer`?"),
        ("on: Peek(Bob, Back)", "unknown keyword or field `Back`"),
        ("on: Stare(Bob, 0)", "must be from 0.5 to 60"),
        ("on: Look(Player)", "is not allowed here"),
        (
            "on: Shake, when: Phone(Near)",
            "an input is not a condition",
        ),
    ] {
        let source = format!("(reactions: [({reaction})], arcs: {{ Main: (steps: Wait(1)) }})");
        let message = load_story(&source).unwrap_err().to_string();
        assert!(
            message.contains(expected_cause) && message.contains("plot.ron:1"),
            "{message}"
        );
    }
}
