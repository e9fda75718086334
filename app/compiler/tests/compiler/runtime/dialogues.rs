//! Tests the `Dialogue` director.

use std::sync::Arc;

use picnic_story::{Input, InputSource, Log, LogEvent, Logger, Playthrough, Save, StoryEvent};

use crate::support::{
    HintSession, extract_spoken_text, load_play, run_script, run_ticks, start_play, start_story,
};

const BRANCHING_PLAY: &str = "
Dialogue: Fork
Starts: at the beginning
Beat: Top
Ann: Hello.
Bob: Which?
* (ball, once) Ball? -> Ball
* (cake, once, if after Ball, add 2 to count) Cake? -> Cake
Go to: Done
Beat: Ball
Ann: Bounce.
Go to: Top
Beat: Cake
Ann: Yum.
Bob: Crumbs.
Go to: Top
Beat: Done
If count is 2: Ann: Full.
The end: fed
";

const ALARM_SOURCE: &str =
    r#"(arcs: { Alarm: (when: alarm, steps: [Say(Ann, "Bees!"), Set(alarm, false)]) })"#;

fn run_dialogue(source: &str, play_text: &str, steps: &str) -> String {
    extract_spoken_text(&run_script(start_play(source, play_text), steps).unwrap())
}

fn list_choice_texts(playthrough: &Playthrough) -> Vec<&str> {
    let (story, choices) = (playthrough.story(), playthrough.state().view().choices());
    (choices
        .iter()
        .map(|&choice| story.line_text(story.choices[choice].line)))
    .collect()
}

#[test]
fn choices_are_spoken_and_apply_conditions_and_effects() {
    assert_eq!(
        run_dialogue("()", BRANCHING_PLAY, "Choose(Ball), Choose(Cake), Ends"),
        "Hello. Which? Ball? Bounce. Hello. Which? Cake? Yum. Crumbs. Hello. Which? Full."
    );
}

#[test]
fn ron_and_play_syntax_give_same_transcript() {
    let ron_source = r#"(dialogues: { Fork: (opens: true, beats: {
        Top: (
            steps: [Say(Ann, "Hello."), Say(Bob, "Which?")],
            choices: [
                (picture: ball, say: "Ball?", to: Ball, once: true),
                (picture: cake, say: "Cake?", to: Cake, once: true, when: Played(Ball), then: Add(count, 2)),
            ],
            otherwise: [(to: Done)],
        ),
        Ball: (steps: Say(Ann, "Bounce."), next: [(to: Top)]),
        Cake: (steps: [Say(Ann, "Yum."), Say(Bob, "Crumbs.")], next: [(to: Top)]),
        Done: (steps: [If(Is(count, 2), Say(Ann, "Full.")), End(fed)]),
    }) })"#;
    let steps = "Choose(Ball), Choose(Cake), Ends";
    assert_eq!(
        run_script(start_story(ron_source), steps).unwrap(),
        run_script(start_play("()", BRANCHING_PLAY), steps).unwrap()
    );
}

#[test]
fn choice_input_is_accepted_only_while_offered() {
    let mut playthrough = start_play("()", BRANCHING_PLAY);
    let ball_choice = Input::Choose(playthrough.story().choices.iter().next().unwrap().0);
    let try_choice = |playthrough: &mut Playthrough| {
        let mut events = Vec::new();
        playthrough.apply_input(ball_choice, &mut events);
        events.contains(&StoryEvent::InputHandled(ball_choice))
    };
    run_ticks(&mut playthrough, 5);
    assert!(!try_choice(&mut playthrough));
    run_ticks(&mut playthrough, 70);
    let get_speech_text = |playthrough: &Playthrough| {
        playthrough
            .story()
            .line_text(playthrough.state().view().speech().unwrap().line)
            .to_owned()
    };
    assert_eq!(
        (
            get_speech_text(&playthrough),
            list_choice_texts(&playthrough)
        ),
        ("Ball?".into(), vec!["Ball?"])
    );
    assert!(try_choice(&mut playthrough));
    assert_eq!(
        (
            get_speech_text(&playthrough),
            list_choice_texts(&playthrough)
        ),
        ("Bounce.".into(), vec![])
    );
    assert!(!try_choice(&mut playthrough));
}

#[test]
fn tap_on_object_selects_its_choice() {
    let spoken_text = run_dialogue("()", BRANCHING_PLAY, "Wait(5), Do(Tap(ball)), Speaks(Bob)");
    assert!(
        spoken_text.starts_with("Hello. Which? Ball? Bounce."),
        "{spoken_text}"
    );
}

#[test]
fn child_nodes_start_concurrently_after_parent() {
    let play_text = "Dialogue: Tree\nStarts: at the beginning
        Ann: Hello.
        Bob: Hi.
        (Meanwhile, Ann waves. Then Ann walks to there.)
        (Meanwhile, the cake appears at here.)
        The end: met";
    let lines = run_script(start_play("()", play_text), "").unwrap();
    let expected = [
        "1 Ann: Hello.",
        "36 Bob: Hi.",
        "36 Ann does wave",
        "36 cake is now at here",
        "66 Ann walks to there",
        "134 == The end: met",
    ];
    assert_eq!(lines[2..], expected);
}

#[test]
fn player_selects_order_of_partially_ordered_beats() {
    let play_text = "Dialogue: Open\nStarts: at the beginning\nAnn: Go.
        Beat: A\nAfter: Open\nOffer: (ball) A?\nBob: a
        Beat: B\nAfter: Open\nOffer: (cake) B?\nBob: b
        Beat: C\nAfter: A\nOffer: (Bob) C?\nBob: c
        Beat: Never\nAfter: Open\nOnly if: alarm\nBob: no
        Beat: Last\nAfter: B, C\nThe end: all";
    for (steps, expected) in [
        (
            "Choose(A), Choose(C), Choose(B), Ends",
            "Go. A? B? a B? C? c B? b",
        ),
        (
            "Choose(B), Choose(A), Choose(C), Ends",
            "Go. A? B? b A? a C? c",
        ),
    ] {
        assert_eq!(run_dialogue("()", play_text, steps), expected);
    }
    let error = run_script(start_play("()", play_text), "Choose(C)").unwrap_err();
    assert!(
        error.to_string().contains("lead to `Open/A`, `Open/B`"),
        "{error}"
    );
}

#[test]
fn conditional_jump_exits_beat_early() {
    let play_text = "Dialogue: D\nStarts: at the beginning\nAnn: One.\nIf alarm: Go to: Out
        (Remember alarm.)\nAnn: Two.\nThe end: in\nBeat: Out\nIf after D: Ann: Out.\nThe end: out";
    assert_eq!(run_dialogue("()", play_text, ""), "One. Two.");
    assert_eq!(run_dialogue("()", play_text, "Do(Shake)"), "One. Out.");
}

#[test]
fn nested_dialogue_returns_to_caller() {
    let play_text = format!(
        "Dialogue: Main\nStarts: at the beginning\nAnn: In.\n(Play aside.)\nAnn: Out.\nThe end: out\n{ASIDE_PLAY}"
    );
    assert_eq!(
        run_dialogue("()", &play_text, "Choose(Yes)"),
        "In. Psst. Yes? Good. Out."
    );
    assert_eq!(
        run_dialogue(
            ALARM_SOURCE,
            &play_text,
            "Speaks(Bob), Do(Shake), Choose(Yes)"
        ),
        "In. Psst. Bees! Now, where were we? Psst. Yes? Good. Out."
    );
}

const ASIDE_PLAY: &str = "Dialogue: Aside\nBob: Psst.\n* (ball) Yes? -> Yes\nBeat: Yes\nBob: Good.";

#[test]
fn choices_resume_after_prop_dialogue() {
    let play_text = format!(
        "{BRANCHING_PLAY}Resume: Bob: Anyway.\nDialogue: Cake\nStarts: when the cake is tapped, if before Done\nAnn: A cake!"
    );
    let spoken_text = run_dialogue(
        "()",
        &play_text,
        "Wait(5), Do(Tap(cake)), Do(Tap(cake)), Choose(Ball), Speaks(Ann)",
    );
    assert!(
        spoken_text.starts_with("Hello. Which? Ball? A cake! Anyway. Ball? Bounce."),
        "{spoken_text}"
    );
}

#[test]
fn prop_dialogue_can_require_pending_choice() {
    let play_text = format!(
        "{BRANCHING_PLAY}Dialogue: Cake\nStarts: when the cake is tapped during a choice\nAnn: A cake!"
    );
    assert_eq!(
        run_dialogue("()", &play_text, "Do(Tap(cake)), Wait(5), Do(Tap(cake))"),
        "Hello. Which? Ball? A cake! Now, where were we? Ball?"
    );
}

#[test]
fn dialogues_never_overlap() {
    let play_text = "Dialogue: Low\nStarts: at the beginning\nAnn: One.\nAnn: Two.\nThe end: low
        Dialogue: High\nStarts: when the cake is tapped\nBob: Three.\nBob: Four.";
    assert_eq!(
        run_dialogue("()", play_text, "Do(Tap(cake))"),
        "One. Three. Four. Now, where were we? One. Two."
    );
}

#[test]
fn interruption_repeats_no_effect_and_drops_no_line() {
    let uninterrupted_text = run_dialogue(
        ALARM_SOURCE,
        BRANCHING_PLAY,
        "Choose(Ball), Choose(Cake), Ends",
    );
    for interrupt_tick in 0..330 {
        let mut playthrough = start_play(ALARM_SOURCE, BRANCHING_PLAY);
        let (story, mut lines) = (playthrough.story().clone(), Vec::new());
        for current_tick in 0..2000 {
            let mut events = run_ticks(&mut playthrough, 1);
            let stage = playthrough.state().view();
            if current_tick == interrupt_tick {
                playthrough.apply_input(Input::Shake, &mut events);
            } else if let (Some(&choice), None) = (stage.choices().first(), stage.speech()) {
                playthrough.apply_input(Input::Choose(choice), &mut events);
            }
            lines.extend(
                events
                    .iter()
                    .filter_map(|event| Some(format!("0 {}", event.format_description(&story)?))),
            );
        }
        let spoken_text = extract_spoken_text(&lines);
        assert!(
            spoken_text.contains("Bees! Now, where were we?"),
            "{interrupt_tick}: {spoken_text}"
        );
        let spoken_text = spoken_text.replace("Bees! Now, where were we?", "");
        let mut spoken_words: Vec<_> = spoken_text.split_whitespace().collect();
        spoken_words.dedup();
        assert_eq!(
            spoken_words.join(" "),
            uninterrupted_text,
            "{interrupt_tick}"
        );
    }
}

#[test]
fn failed_step_is_reported_and_beat_continues() {
    let play_text = "Dialogue: D\nStarts: at the beginning\n(Bob gives the ball to Ann.)\nAnn: Still here.\nThe end: d";
    let lines = run_script(start_play("()", play_text), "")
        .unwrap()
        .join("\n");
    assert!(
        lines.contains("tale/dialogues/play.txt:3: Bob gives the ball to Ann"),
        "{lines}"
    );
    assert!(lines.ends_with("The end: d"), "{lines}");
}

#[test]
fn instantaneous_beat_cycle_yields_each_tick() {
    let play_text = "Dialogue: D\nStarts: at the beginning\nIf alarm: Go to: Out\nGo to: D\nBeat: Out\nThe end: out";
    let mut playthrough = start_play("()", play_text);
    assert!(run_ticks(&mut playthrough, 10).len() <= 11);
    playthrough.apply_input(Input::Shake, &mut Vec::new());
    run_ticks(&mut playthrough, 2);
    assert_eq!(playthrough.state().ending(playthrough.story()), Some("out"));
}

/// Saves `BRANCHING_PLAY` during "Crumbs.", restores it with `old_text` replaced by `new_text`, and
/// returns the text spoken afterwards.
fn run_after_edit(source: &str, old_text: &str, new_text: &str) -> String {
    const MAIN_SOURCE: &str = "(arcs: { Main: (steps: [Wait(0.1), Dialogue(Fork)]) })";
    let original_text = BRANCHING_PLAY.replace("Starts: at the beginning", "");
    let mut playthrough = start_play(MAIN_SOURCE, &original_text);
    let is_at_save_point = |playthrough: &Playthrough| {
        (playthrough.state().view().speech())
            .is_some_and(|speech| playthrough.story().line_text(speech.line) == "Crumbs.")
    };
    while !is_at_save_point(&playthrough) {
        run_ticks(&mut playthrough, 1);
        if let Some(&choice) = playthrough.state().view().choices().first() {
            playthrough.apply_input(Input::Choose(choice), &mut Vec::new());
        }
    }
    assert!(original_text.contains(old_text));
    let source = if source.is_empty() {
        MAIN_SOURCE
    } else {
        source
    };
    let edited_story =
        Arc::new(load_play(source, original_text.replace(old_text, new_text)).unwrap());
    let save = Save::from_bytes("save.ron", playthrough.to_save().to_ron().as_bytes()).unwrap();
    extract_spoken_text(&run_script(Playthrough::restore(edited_story, &save), "").unwrap())
}

#[test]
fn save_restores_position_in_edited_dialogue() {
    let remaining_text = "Hello. Which? Full.";
    let extended_source =
        r#"(arcs: { Main: (steps: [Say(Ann, "New."), Parallel([Dialogue(Fork)])]) })"#;
    assert_eq!(run_after_edit(extended_source, "", ""), remaining_text);
    assert_eq!(
        run_after_edit("", "Beat: Ball\n", "Beat: Ball\nGo to: New\nBeat: New\n"),
        remaining_text
    );
    assert_eq!(
        run_after_edit("", "Ann: Yum.", "Ann: Mm.\nAnn: Yum."),
        remaining_text
    );
    assert_eq!(
        run_after_edit("", "Crumbs.", "Crumbs.\nAnn: More."),
        format!("More. {remaining_text}")
    );
    assert_eq!(
        run_after_edit("", "Crumbs.", "Oops."),
        format!("Yum. Oops. {remaining_text}")
    );
    // The saved beat was removed, so the dialogue restarts; the `once` choice stays consumed.
    assert_eq!(run_after_edit("", "Cake", "Pie"), "Hello. Which? Pie?");
}

#[test]
fn hints_repeat_choice_then_explain_input() {
    let mut session = HintSession::new(Arc::new(load_play("()", BRANCHING_PLAY).unwrap()), 1);
    session.run_seconds(20.0);
    let transcript = session.format_transcript();
    assert!(
        transcript.ends_with("Bob hints: Ball?\nBob hints: Tap the picture you like!"),
        "{transcript}"
    );
    assert!(matches!(
        session.hint_engine.hint().unwrap().action.input,
        Input::Choose(_)
    ));
}

#[test]
fn log_records_choices_and_response_times() {
    let mut playthrough = start_play("()", BRANCHING_PLAY);
    let (story, mut logger, mut entries) =
        (playthrough.story().clone(), Logger::default(), Vec::new());
    for _ in 0..600 {
        let mut events = run_ticks(&mut playthrough, 1);
        if let Some(&choice) = playthrough.state().view().choices().first()
            && playthrough.tick_count().is_multiple_of(150)
        {
            playthrough.apply_input(Input::Choose(choice), &mut events);
        }
        (events.iter()).for_each(|event| {
            logger.handle_event(
                &story,
                playthrough.tick_count(),
                event,
                InputSource::Gesture,
                &mut entries,
            )
        });
    }
    let first_choice = &entries[1];
    assert_eq!(
        (
            first_choice.seconds,
            &*first_choice.detail,
            first_choice.response_seconds
        ),
        (5.0, "Ball?", Some(2.6))
    );
    assert_eq!(first_choice.beat.as_deref(), Some("Fork/Ball"));
    let event_kinds: Vec<_> = entries.iter().map(|entry| entry.event).collect();
    assert_eq!(
        event_kinds,
        [
            LogEvent::Start,
            LogEvent::Choice,
            LogEvent::Choice,
            LogEvent::Ending
        ]
    );

    let mut log = Log::default();
    log.add_entry("=Zoë's \"tale\", 2", first_choice.clone());
    let log = Log::from_bytes("log.ron", log.to_ron().as_bytes()).unwrap();
    let row = r#""'=Zoë's ""tale"", 2",5,choice,"Ball?","Fork/Ball",2.6"#;
    assert_eq!(log.to_csv().lines().nth(1), Some(row));
    let json: serde_json::Value = serde_json::from_str(&log.to_json()).unwrap();
    assert_eq!(json["entries"][0]["story"], "=Zoë's \"tale\", 2");
    assert_eq!(json["entries"][0]["took"], 2.6);
}

#[test]
fn play_waits_for_player_input() {
    let play_text = "Dialogue: Talk\nStarts: at the beginning\nAnn: Shake!\n(Wait until the alarm.)\nBob: Thanks.\nThe end";
    let transcript = crate::support::run_script(
        crate::support::start_play("()", play_text),
        "Wait(20), Do(Shake), Ends",
    )
    .unwrap();
    assert_eq!(crate::support::find_tick(&transcript, "Thanks."), 600);
}

#[test]
fn hints_suggest_other_input_when_choices_repeat() {
    let play_text = "Dialogue: Talk\nStarts: at the beginning\nIf the alarm: Go to: Out\nAnn: Well?\n* (cake) Cake? -> Again\nBeat: Again\nBob: Yum.\nBeat: Out\nThe end";
    let story = crate::support::load_play("()", play_text).unwrap();
    let mut session = crate::support::HintSession::new(story.into(), 0);
    while !session.has_ended() && session.elapsed_seconds() < 300.0 {
        session.tick();
        let visible_hint = session
            .hint_engine
            .hint()
            .filter(|hint| hint.level > picnic_story::HintLevel::Mention);
        visible_hint.inspect(|hint| session.send_input(hint.action.input));
    }
    assert!(session.has_ended(), "{}", session.format_transcript());
}
