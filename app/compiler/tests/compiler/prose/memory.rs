//! What a story remembers between plays.

use std::sync::Arc;

use picnic_story::{Playthrough, Save};

use super::list_lines;
use crate::support::{load_prose, run_prose, run_ticks};

const ROWS: &str = "If met: Ann: Visit {visits}.
If today: Ann: Never said.
If the ending Safe and sound was found: Bob: Safe before.
If at least 2 endings were found: Bob: Both before.
(Remember met for good. Add 1 to visits for good. Remember today.)
Ann: Well?
* (drum) Drum? -> Safe
* (cake) Cake? -> Full
Beat: Safe
The end: Safe and sound
Beat: Full
The end: Full";

#[test]
fn later_plays_see_persistent_variables_and_endings_only() {
    let script =
        "Choose the cake\nThe end\nPlay again\nChoose the drum\nThe end\nPlay again\nAnn: Well?";
    let transcript = run_prose("", ROWS, script);
    let mut lines = list_lines(&transcript);
    lines.retain(|line| !line.ends_with('?'));
    assert_eq!(
        lines,
        [
            "Ann: Visit 1.",
            "Ann: Visit 2.",
            "Bob: Safe before.",
            "Bob: Both before."
        ]
    );
}

#[test]
fn history_survives_saves_and_edits() {
    let story = Arc::new(load_prose("", ROWS).unwrap());
    let mut playthrough = Playthrough::new(story.clone(), 1);
    run_ticks(&mut playthrough, 300);
    playthrough.apply_input(
        playthrough.state().list_effective_inputs(&story)[0],
        &mut Vec::new(),
    );
    let history = playthrough.compute_next_history();
    assert_eq!((history.variables.len(), history.endings.len()), (2, 1));

    // A draft without those variables and endings does not lose them.
    let save_and_restore = |playthrough: Playthrough, story| {
        Playthrough::restore(
            story,
            &Save::from_bytes("save", playthrough.to_save().to_ron().as_bytes()).unwrap(),
        )
    };
    let draft = Arc::new(load_prose("", "Ann: Hi.\nThe end").unwrap());
    let playthrough = save_and_restore(
        Playthrough::with_history(draft.clone(), 1, history.clone()),
        draft,
    );
    assert_eq!(playthrough.compute_next_history(), history);
}

#[test]
fn variants_continue_in_the_next_play_only_for_good() {
    let script = "The end\nPlay again\nThe end\nPlay again\nThe end";
    for (header, expected) in [
        ("In turn", ["Ann: One.", "Ann: One.", "Ann: One."]),
        ("In turn, for good", ["Ann: One.", "Ann: Two.", "Ann: One."]),
        ("In order for good", ["Ann: One.", "Ann: Two.", "Ann: Two."]),
    ] {
        let rows = format!("{header}:\n    Ann: One.\n    Ann: Two.\nThe end");
        assert_eq!(list_lines(&run_prose("", &rows, script)), expected);
    }
}
