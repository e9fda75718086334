//! Dominoes and the planner, in plain text.

use crate::support::{assert_in_order, load_files, load_prose, run_prose, run_prose_script};

const PLANNER_PAGE: &str = include_str!("../../../../../docs/write/planner.md");

#[test]
fn manual_planner_example_reaches_its_goal() {
    let example = PLANNER_PAGE
        .split("```")
        .nth(1)
        .unwrap()
        .replacen("text", "Title: T", 1);
    let story = load_files(&[("story.txt", &example)]).unwrap_or_else(|error| panic!("{error}"));
    assert_in_order(
        &run_prose_script(story, 1, "Ask nicely happens"),
        &[
            "Event: Ask nicely [Pip]",
            "Pip: May I borrow your key?",
            "The end: Inside",
        ],
    );
}

#[test]
fn planner_offers_events_with_affordances_and_crowds() {
    let declarations = "    the gate: ladder, at the middle, is locked, affords unlock by push
Characters:
    Cy: owl, at the back left
Planner:
    choosing: Ann is here
Crowds:
    helpers: members Cy, pastimes doze, every 1 second";
    let rows = "(Play the plot.)
Scene: push
Roles: who, the thing (a prop)
Who: Push!
Scene: doze
Roles: who
(Who yawns.)
Event: Force
Roles: who (Ann or Bob), the door (anything that affords unlock)
Needs: the door is locked
Effects: the door is no longer locked
Offer: who (about the door): Force it?
(Who uses the door to unlock.)
Event: Ask
Roles: helper (one of the helpers)
Needs: the gate is locked
Effects: the gate is no longer locked
Offer: Ann (about the drum): Ask?
Helper: Done.
Goal: Enter
Needs: the gate is not locked
Offer: Ann: Go in?
The end: In";
    assert_in_order(
        &run_prose(declarations, rows, "Choose Ask"),
        &["Cy: Done.", "The end: In"],
    );
    assert_in_order(
        &run_prose(declarations, rows, "Choose Force"),
        &["Push!", "The end: In"],
    );
}

#[test]
fn dominoes_need_no_settings() {
    let scenes = "(Play dominoes.)\nThe end: Curtain
Scene: Hello\nPlot: theme introduction\nCast: Ann\nNarrator: Once.
Scene: Trouble\nPlot: conflict introduction\nCast: Ann, Friend\n(Friend enters.)\nEveryone: Oh no!
Scene: Fixed\nResolves: Trouble\nCast: Friend\nWhoever is here: Fixed.
Scene: Bye\nPlot: post completion\nCast: Ann\nOne of:\n  Ann: Bye.\n  Ann: Cheerio.";
    let settings = "Dominoes:\n    count: 3\n    roles: Friend (Bob)\n    prompt: Ann: Your turn.";
    assert_in_order(
        &run_prose(settings, scenes, "Lay the tiles"),
        &[
            "Narrator: Once.",
            "Ann: Your turn.",
            "Ann: Oh no!",
            "Bob: Fixed.",
            "The end: Curtain",
        ],
    );
    assert_in_order(
        &run_prose("", &scenes.replace("Friend", "Bob"), "Lay the tiles"),
        &["Bob: Fixed.", "The end: Curtain"],
    );
}

#[test]
fn speaker_may_be_called_like_heading() {
    let transcript = run_prose(
        "    Goal: ladder, at the middle\n    Hint: key, at the middle",
        "Goal: Kick it!\nHint: Psst.\nThe end",
        "",
    );
    assert_in_order(&transcript, &["Goal: Kick it!", "Hint: Psst."]);
}

#[test]
fn role_condition_selects_line_and_its_recordings() {
    let declarations = "Characters:\n    Cy: owl, at the back left";
    let rows = "(Play greet with Ann. Play greet with Bob. Play greet with Cy.)\nThe end
Scene: greet\nRoles: who
If who is Ann: Who: One.
Otherwise if who is here and who is not Cy: Who: Two.
Otherwise: Who: Three.
If who is Ann or Cy: Who: Odd.";
    assert_eq!(
        super::list_lines(&run_prose(declarations, rows, "The end")),
        [
            "Ann: One.",
            "Ann: Odd.",
            "Bob: Two.",
            "Cy: Three.",
            "Cy: Odd."
        ]
    );
    let story = load_prose(declarations, rows).unwrap();
    let utterances = story.list_utterances();
    let list_speakers = |text| {
        let utterances = utterances
            .iter()
            .filter(|utterance| story.line_text(utterance.line) == text);
        Vec::from_iter(utterances.map(|utterance| story.objects.name(utterance.speaker)))
    };
    assert_eq!(list_speakers("One."), ["Ann"]);
    assert_eq!(list_speakers("Two."), ["Bob"]);
    // Whether Bob is on the mat depends on the state.
    assert_eq!(list_speakers("Three."), ["Bob", "Cy"]);
    assert_eq!(list_speakers("Odd."), ["Ann", "Cy"]);
}
