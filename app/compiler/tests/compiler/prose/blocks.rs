//! Blocks, speakers, variables in lines and `once`.

use std::collections::HashSet;
use std::sync::Arc;

use picnic_story::Playthrough;

use super::list_lines;
use crate::support::{
    assert_in_order, assert_saves_round_trip, load_prose, run_prose, run_prose_script,
};

#[test]
fn if_block_plays_first_branch_that_holds() {
    for (count, expected) in [
        (0, vec!["Ann: None."]),
        (1, vec!["Ann: One.", "Bob: Only one."]),
        (4, vec!["Bob: Many."]),
    ] {
        let rows = format!(
            "(Set tries to {count}.)\nIf tries is 0:\n\tAnn: None.\nOtherwise if tries is 1:\n    Ann: One.\n\n    If Bob is here:\n\t\tBob: Only one.\nOtherwise:\n  Bob: Many.\nAnn: Done.\nThe end"
        );
        assert_eq!(
            list_lines(&run_prose("", &rows, "")),
            [expected, vec!["Ann: Done."]].concat()
        );
    }
}

#[test]
fn choices_in_blocks_are_offered_only_under_their_conditions() {
    let rows = "(Remember rain.)\nIf rain:\n    Ann: Wet!\n    * (umbrella) This? -> End\nOtherwise:\n    * (kite) That? -> End\n* (drum) Drum? -> End\nBeat: End\nThe end";
    assert_in_order(
        &run_prose("", rows, "Choose the umbrella"),
        &["Ann: Wet!", "The pictures are umbrella, drum"],
    );
}

#[test]
fn shuffle_plays_every_variant_before_any_repeats() {
    let mut first_lines = HashSet::new();
    for (seed, count) in (0..24).map(|seed| (seed, 2 + seed as usize % 4)) {
        let variants: String = (0..count)
            .map(|index| format!("        Ann: Line {index}.\n"))
            .collect();
        let rows = format!(
            "Repeat {} times:\n    One of:\n{variants}The end",
            count * 4
        );
        let transcript = run_prose_script(load_prose("", &rows).unwrap(), seed, "");
        let lines = list_lines(&transcript);
        assert_eq!(lines.len(), count * 4);
        assert!(
            lines
                .chunks(count)
                .all(|round| HashSet::<&&str>::from_iter(round).len() == count),
            "{lines:?}"
        );
        assert!(lines.windows(2).all(|pair| pair[0] != pair[1]), "{lines:?}");
        first_lines.insert(lines[0].to_owned());
    }
    assert!(first_lines.len() > 2);
}

#[test]
fn cycle_wraps_and_sequence_stops() {
    for (header, expected) in [
        ("In turn", "A B B2 A B B2"),
        ("In order", "A B B2 B B2 B B2"),
    ] {
        let rows = format!(
            "Repeat 4 times:\n  {header}:\n    - Ann: A\n    - Ann: B\n        Bob: B2\nThe end"
        );
        let transcript = run_prose("", &rows, "");
        let texts: Vec<_> = list_lines(&transcript)
            .iter()
            .map(|line| &line[5..])
            .collect();
        assert_eq!(texts.join(" "), expected);
    }
}

#[test]
fn variable_in_line_gives_one_utterance_per_value() {
    let declarations = "Variables:\n    eggs: 0 to 2\n    weather: sun or light_rain";
    let rows = "Repeat 2 times:\n  (Add 1 to eggs.)\n  Ann: {eggs} {egg/eggs}, yes {eggs}, in the {weather}.\n  (Set the weather to light rain.)\nThe end";
    assert_eq!(
        list_lines(&run_prose(declarations, rows, "")),
        [
            "Ann: 1 egg, yes 1, in the sun.",
            "Ann: 2 eggs, yes 2, in the light rain."
        ]
    );
    let story = load_prose(declarations, rows).unwrap();
    assert_eq!(
        story
            .list_translatable_texts()
            .iter()
            .filter(|text| text.contains("yes"))
            .count(),
        6
    );
}

#[test]
fn variable_in_choice_offers_only_current_value() {
    let transcript = run_prose(
        "",
        "(Add 2 to eggs.)\nAnn: Well?\n* (drum) Take {eggs}? -> End\nBeat: End\nThe end",
        "Choose the drum",
    );
    assert_eq!(list_lines(&transcript), ["Ann: Well?", "Ann: Take 2?"]);
}

#[test]
fn speakers_depend_on_who_is_present() {
    let rows = "Narrator: Once.\nAnn and Bob (happy): Both!\n(Ann disappears.)\nWhoever is here: Me.\nAnn or Bob: Me again.\nEveryone: All.\nThe end";
    let transcript = run_prose("", rows, "");
    assert_eq!(
        list_lines(&transcript),
        [
            "Narrator: Once.",
            "Ann: Both!",
            "Bob: Me.",
            "Bob: Me again.",
            "Bob: All."
        ]
    );
    assert_eq!(
        transcript
            .iter()
            .filter(|line| line.ends_with("says it too"))
            .count(),
        1
    );
    assert_in_order(
        &transcript,
        &["Bob feels happy", "Ann: Both!", "Bob says it too"],
    );
    let story = load_prose("", rows).unwrap();
    let speakers_of_chorus = story
        .list_utterances()
        .into_iter()
        .filter(|entry| story.line_text(entry.line) == "Both!");
    assert_eq!(speakers_of_chorus.count(), 2);
}

#[test]
fn once_belongs_to_its_choice() {
    let rows = "Ann: How many?\n* (1, once) One? -> Wrong\n* (2, once) Two? -> Wrong\n* (3) Three? -> Right\nBeat: Wrong\nGo to: Main\nBeat: Right\nThe end";
    assert_in_order(
        &run_prose("", rows, "Choose 1\nChoose 2\nChoose 3\nThe end"),
        &[
            "The pictures are 1, 2, 3",
            "The pictures are 2, 3",
            "The pictures are 3",
        ],
    );
}

#[test]
fn only_choice_for_beat_goes_when_beat_plays_another_way() {
    let rows = "Go to: Drum\nBeat: Ask\nAnn: Well?\n* (drum, once) Drum? -> Drum\n* (cake) Cake? -> End\nBeat: Drum\nGo to: Ask\nBeat: End\nThe end";
    assert_in_order(&run_prose("", rows, ""), &["The pictures are cake"]);
}

#[test]
fn saves_restore_every_new_step() {
    let rows = "Repeat 3 times:\n  One of:\n    Ann and Bob: A\n    Narrator: B\n(The drum turns left. The music changes to doze.)\nAnn: Count!\n(Count the apples. The music stops.)\nAnn: {apples}\n(Wait until the cake is laid. Bob walks to the cake.)\nThe end";
    let story = Arc::new(load_prose("Music: stroll", rows).unwrap());
    let (mut rng, mut has_ended) = (fastrand::Rng::with_seed(1), false);
    assert_saves_round_trip(Playthrough::new(story.clone(), 3), 900, |playthrough| {
        has_ended |= playthrough.state().ending(&story).is_some();
        rng.choice(playthrough.state().list_effective_inputs(&story))
            .filter(|_| rng.u8(..20) == 0)
    });
    assert!(has_ended);
}
