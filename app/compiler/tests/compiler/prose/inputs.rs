//! Waits, choices and dialogues that the player's inputs drive.

use std::sync::Arc;

use picnic_compiler::source_format::format_input;
use picnic_story::{HintEngine, HintLevel, Input, Playthrough, StoryEvent};

use super::list_lines;
use crate::support::{assert_in_order, load_prose, run_prose, run_ticks};

/// Each input as a play writes it, as a script gives it, and in RON.
const INPUTS: [(&str, &str, &str); 21] = [
    ("the drum is tapped", "Tap the drum", "Tap(drum)"),
    ("the child presses Bob", "Press Bob", "Press(Bob)"),
    ("the phone is shaken", "Shake the phone", "Shake"),
    ("the phone is still", "Stop shaking", "ShakeEnd"),
    ("a circle is drawn", "Draw a circle", "Draw(circle)"),
    ("the number three is drawn", "Draw a 3", "Draw(3)"),
    ("the cake is laid", "Lay the cake", "Lay(cake)"),
    (
        "the cake is thrown to Bob",
        "Give the cake to Bob",
        "Throw(cake, Bob)",
    ),
    ("the drum is lifted", "Lift the drum", "Lift(drum)"),
    ("the drum is looked at", "Look at the drum", "Look(drum)"),
    (
        "Bob is looked at for 2 seconds",
        "Look at Bob for 2 seconds",
        "Stare(Bob, 2)",
    ),
    (
        "Bob is looked at from behind",
        "Look at Bob from behind",
        "Peek(Bob, Behind)",
    ),
    (
        "the child looks away from Bob",
        "Look away from Bob",
        "LookAway(Bob)",
    ),
    ("the phone is near", "Come close", "Phone(Near)"),
    ("the phone comes closer", "Come closer", "Phone(Closer)"),
    (
        "the phone is moved to the left",
        "Look from the left",
        "Phone(Left)",
    ),
    ("Bob is covered", "Cover Bob", "Cover(Bob)"),
    ("Bob is uncovered", "Uncover Bob", "Uncover(Bob)"),
    ("the child strokes Bob", "Stroke Bob", "Stroke(Bob)"),
    (
        "the cake is set on the middle",
        "Set the cake on the middle",
        "SetOn(cake, middle)",
    ),
    (
        "the drum is taken off the back",
        "Take the drum off the back",
        "TakeOff(drum, back)",
    ),
];

#[test]
fn every_input_works_as_wait_choice_and_trigger() {
    for (input, script_row, _) in INPUTS {
        let stories = [
            format!("Ann: Go!\n(Wait until {input}.)\nThe end: Yes"),
            format!(
                "(The cake is in the tray.)\nAnn: Go!\n* (kite, when {input}) This? -> Yes\n* (star) That? -> Main\nBeat: Yes\nThe end: Yes"
            ),
            format!(
                "(The cake is in the tray.)\nAnn: Go!\n(Wait 100 seconds.)\nDialogue: Other\nStarts: when {input}\nThe end: Yes"
            ),
        ];
        for rows in stories {
            assert_in_order(
                &run_prose("", &rows, script_row),
                &["Ann: Go!", "The end: Yes"],
            );
            assert!(
                !run_prose("", &rows, "").concat().contains("The end"),
                "{rows}"
            );
        }
    }
}

#[test]
fn hints_repeat_request_then_demonstrate_then_offer_tap() {
    for (input, _, expected_input) in INPUTS {
        let story = Arc::new(
            load_prose(
                "",
                &format!("Bob: First.\nAnn: Do it!\n(Wait until {input}.)\nThe end"),
            )
            .unwrap(),
        );
        let (mut playthrough, mut engine) =
            (Playthrough::new(story.clone(), 1), HintEngine::default());
        let mut lines = Vec::new();
        while engine
            .hint()
            .is_none_or(|hint| hint.level != HintLevel::OfferTap)
        {
            let mut events = run_ticks(&mut playthrough, 1);
            engine.handle_events(&story, playthrough.state(), &events);
            engine.tick(&story, playthrough.state(), &mut events);
            let hints = events
                .iter()
                .filter(|event| matches!(event, StoryEvent::HintStarted(..)));
            lines.extend(hints.filter_map(|event| event.format_description(&story)));
            assert!(playthrough.tick_count() < 30 * 30, "{input}");
        }
        assert_eq!(lines[0], "Ann hints: Do it!");
        assert_eq!(
            format_input(&story, engine.hint().unwrap().action.input),
            expected_input
        );
    }
}

#[test]
fn input_during_request_counts_once() {
    let story = load_prose("", "Ann: Shake it, please!\n(Wait until the phone is shaken.)\n(Wait until the phone is shaken.)\nThe end").unwrap();
    let mut playthrough = Playthrough::new(Arc::new(story), 1);
    for expected_ending in [false, true] {
        run_ticks(&mut playthrough, 5);
        assert_eq!(
            playthrough.state().view().speech().is_none(),
            expected_ending
        );
        playthrough.apply_input(Input::Shake, &mut Vec::new());
        run_ticks(&mut playthrough, 200);
        assert_eq!(playthrough.state().board.ending.is_some(), expected_ending);
    }
}

#[test]
fn wait_takes_precedence_over_interruption() {
    let rows = "Ann: Shake!\n(Wait until the phone is shaken.)\nAnn: Thanks.\nThe end\nDialogue: Quake\nStarts: when the phone is shaken\nBob: Quake!";
    assert_eq!(
        list_lines(&run_prose("", rows, "Shake the phone\nShake the phone")),
        [
            "Ann: Shake!",
            "Ann: Thanks.",
            "Bob: Quake!",
            "Ann: Now, where were we?",
            "Ann: Thanks."
        ]
    );
}

#[test]
fn wait_repeats_and_times_out() {
    let rows = "(Wait until the drum is tapped three times.)\nAnn: Three.\n(Wait until the phone is shaken or Bob is tapped or 2 seconds pass.)\nThe end";
    assert!(list_lines(&run_prose("", rows, &"Tap the drum\n".repeat(2))).is_empty());
    assert_in_order(
        &run_prose("", rows, &"Tap the drum\n".repeat(3)),
        &["Ann: Three.", "The end: The end"],
    );
}

#[test]
fn laid_prop_lands_on_named_spot_or_card() {
    let rows = "(Wait until the cake is laid on the drum. Wait until the cake is laid.)\nThe end";
    assert_in_order(
        &run_prose(
            "Cards:\n    the cake: honey",
            rows,
            "Lay the cake\nLay the cake",
        ),
        &[
            "cake is now with the player",
            "cake is now at back",
            "cake is now at cake's card",
        ],
    );
}

#[test]
fn counting_says_numbers_in_order_however_quick_the_taps() {
    for seed in 0..12 {
        let story = Arc::new(load_prose("", "(Apple 2 disappears.)\nAnn: Count!\n(Bob counts the apples.)\nAnn: {apples} left.\nThe end").unwrap());
        let (mut playthrough, mut rng) = (
            Playthrough::new(story.clone(), 1),
            fastrand::Rng::with_seed(seed),
        );
        let mut events = Vec::new();
        for _ in 0..600 {
            playthrough.tick(&mut events);
            let apple = story
                .objects
                .find(&format!("apple {}", rng.u8(1..=3)))
                .unwrap();
            if rng.u64(..=seed) == 0 {
                playthrough.apply_input(Input::Tap(apple), &mut events);
            }
        }
        let transcript: Vec<_> = events
            .iter()
            .filter_map(|event| Some(format!("0 {}", event.format_description(&story)?)))
            .collect();
        assert_eq!(
            list_lines(&transcript),
            ["Ann: Count!", "Bob: 1!", "Bob: 2!", "Ann: 2 left."]
        );
    }
}

#[test]
fn priority_lets_one_interruption_interrupt_another() {
    let rows = "(Wait 60 seconds.)\nThe end\nDialogue: Low\nStarts: when Ann is tapped\nAnn: Low.\nDialogue: High\nStarts: when the phone is shaken\nInterrupted: restart\nAnn: High.";
    let script = "Tap Ann\nShake the phone";
    assert_eq!(
        list_lines(&run_prose("", rows, script)),
        ["Ann: Low.", "Ann: High."]
    );
    assert_eq!(
        list_lines(&run_prose("Priority: high, low", rows, script)),
        [
            "Ann: Low.",
            "Ann: High.",
            "Ann: Now, where were we?",
            "Ann: Low."
        ]
    );
}

#[test]
fn condition_starts_dialogue_once() {
    let rows = "(Wait 20 seconds.)\nThe end\nDialogue: Enough\nStarts: when beats is at least 2\nBob: Enough!";
    let transcript = run_prose(
        "When the drum is tapped: (Add 1 to beats.)",
        rows,
        &"Tap the drum\nWait 3 seconds\n".repeat(4),
    );
    assert_eq!(list_lines(&transcript), ["Bob: Enough!"]);
    assert_in_order(
        &transcript,
        &["taps drum", "taps drum", "Bob: Enough!", "taps drum"],
    );
}

#[test]
fn story_has_only_the_built_in_shapes_that_it_names() {
    let story = load_prose("", "Ann: Well?\n* (star) Star? -> Main\n* (when a star is drawn) Drawn? -> Main\n* (seven) Seven? -> Main").unwrap();
    assert_eq!(story.shapes.names().collect::<Vec<_>>(), ["star", "7"]);
    assert!(
        story
            .choices
            .iter()
            .next()
            .unwrap()
            .1
            .picture
            .object()
            .is_some()
    );
}

#[test]
fn script_counts_things_that_appear_beside_a_character() {
    let rows = "(The apples appear beside Bob.)
If apple 1 is beside Bob and Bob has no apple 1: Ann: Count them!
(Count the apples.)\nThe end";
    let transcript = run_prose("", rows, "Count the apples.\nThe end");
    assert_eq!(
        super::list_lines(&transcript),
        ["Ann: Count them!", "Ann: 1!", "Ann: 2!", "Ann: 3!"]
    );
}

#[test]
fn prop_is_laid_on_the_mat() {
    let rows =
        "Ann: Lay it!\n(Wait until the cake is laid on the mat.)\nAnn (startled): Oh!\nThe end";
    let transcript = run_prose("", rows, "Lay the cake on the mat.\nThe end");
    assert_eq!(super::list_lines(&transcript), ["Ann: Lay it!", "Ann: Oh!"]);
}
