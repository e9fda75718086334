//! Each mistake in the new rows gives one error, with its position and its cause.

use crate::support::load_prose;

#[track_caller]
fn assert_single_error(declarations: &str, rows: &str, location: &str, expected_cause: &str) {
    let message = load_prose(declarations, rows)
        .err()
        .unwrap_or_else(|| panic!("{declarations}{rows} loads"))
        .to_string();
    assert!(
        message.contains(&format!("{location}\n")) && message.contains(expected_cause),
        "{message}"
    );
    assert_eq!(message.matches("error:").count(), 1, "{message}");
}

#[test]
fn mistakes_in_rows_are_located() {
    let deep_block: String = (0..10)
        .map(|depth| format!("{}If Ann is here:\n", " ".repeat(depth)))
        .collect();
    for (rows, location, expected_cause) in [
        ("(Wait until the drum is taped.)", "3:13", "`is tapped`"),
        (
            "(Wait until the phone is shook.)",
            "3:13",
            "`the phone is shaken`",
        ),
        (
            "(Wait until a cricle is drawn.)",
            "3:13",
            "did you mean `circle`?",
        ),
        ("(Wait until Ann is laid.)", "3:13", "expected a prop"),
        (
            "Ann: Hi.\nHint: Ann: Psst.",
            "4:1",
            "must directly follow a wait",
        ),
        ("One of:\nAnn: A\nAnn: B", "3:8", "indented rows"),
        ("One of:\n    Ann: A", "3:1", "from 2 to 24"),
        ("One of: Ann: A", "3:1", "its own indented row"),
        (
            "Ann: Hi.\nOne of:\n  Ann: A\n  * (drum) B -> Main",
            "6:3",
            "only in a block under `If`",
        ),
        (
            "If Ann is here: Ann: A\nElse: Ann: B",
            "4:1",
            "write `Otherwise:`",
        ),
        (
            &(deep_block + "          Ann: Deep."),
            "12:10",
            "at most 8 deep",
        ),
        ("Ann and Bbo: Hi.", "3:9", "did you mean `Bob`?"),
        (
            "(Add 1 to eggs. Add 1 to egs.)\nAnn: {eggs}",
            "3:26",
            "did you mean `eggs`?",
        ),
        (
            "(Add 500 to eggs.)\nAnn: {eggs}",
            "4:7",
            "more than 101 versions",
        ),
        ("Ann: Hi.\n(Count the drum.)", "4:8", "count a group"),
        ("(Count the apples.)", "3:2", "nobody has spoken"),
        (
            "If the ending Hom was found: Ann: Hi.\nThe end: Home",
            "3:15",
            "did you mean `Home`?",
        ),
        ("(Ann walks along the road.)", "3:18", "no path called"),
        ("(Ann crosses the drum.)", "3:2", "say where it ends"),
        ("(Ann enters.)", "3:2", "say where"),
        ("(Ann turns round.)", "3:2", "expected a prop"),
        ("(Anne walks to the drum.)", "3:2", "did you mean `Ann`?"),
        (
            "Ann: Hi.\n* (when the left is tapped) Left? -> Main",
            "4:9",
            "needs a picture",
        ),
        ("Ann: Hi.\nMusic: doze", "4:1", "at the top of a file"),
    ] {
        assert_single_error("", rows, &format!("play.txt:{location}"), expected_cause);
    }
}

#[test]
fn mistakes_in_declarations_are_located() {
    for (declarations, location, expected_cause) in [
        ("    the hat: hatt", "9:14", "no toy called"),
        ("    the key: at the pnod", "9:17", "called `the pnod`"),
        ("    the key: size 0.2, shiny", "9:24", "details are like"),
        ("    the key: size 1,5", "9:21", "with a full stop"),
        ("    the key: hides teeth", "9:20", "only to a model"),
        (
            "    the key: on the cake",
            "9:17",
            "does not start at a spot",
        ),
        ("    The Drum: key", "9:9", "already names"),
        ("    keys: 40 keys", "9:11", "from 2 to 10"),
        ("Title: Twice", "9:1", "only once"),
        ("Language: Klingon tongue", "9:11", "language code"),
        ("Version: 2", "9:10", "update Picnic"),
        (
            "Music: doze\nCharactors:",
            "10:1",
            "did you mean `Characters`?",
        ),
        ("Spots:\n    pond: (1, 2, 3, 4)", "10:11", "`(x, y)`"),
        (
            "Spots:\n    pond: far lft",
            "10:11",
            "did you mean `far left`?",
        ),
        ("Variables:\n    eggs: lots", "10:11", "`0 to 5`"),
        ("Priority: Mian", "9:11", "did you mean `Main`?"),
        ("When the drum is tapped: Ann: Ow!", "9:26", "`Starts: when"),
        ("Dominoes:\n    cuont: 3", "10:5", "did you mean `count`?"),
    ] {
        assert_single_error(
            declarations,
            "The end",
            &format!("story.txt:{location}"),
            expected_cause,
        );
    }
}

#[test]
fn rows_that_expand_past_a_limit_are_refused() {
    let compile = |rows: String| {
        let text = format!(
            "Title: T\nCharacters:\n    Ann: bear\nVariables:\n    n: 0 to 100\n\nDialogue: D\nStarts: at the beginning\n{rows}"
        );
        let result = picnic_compiler::compile_story("s", [("story.txt", text.as_bytes())]);
        result.map(|_| ()).unwrap_err().to_string()
    };
    let error = compile("Ann: {n}\n".repeat(9_950));
    assert!(error.contains("more than 1000000 steps"), "{error}");
    let error = compile(
        (0..201)
            .map(|index| format!("(Add 1 to c{index}.)\n"))
            .collect(),
    );
    assert!(error.contains("at most 200 undeclared counters"), "{error}");
}

#[test]
fn two_actions_in_one_sentence_are_explained() {
    let result = crate::support::load_prose("", "(Ann walks to the drum and takes it.)\nThe end");
    let error = result.map(|_| ()).unwrap_err().to_string();
    assert!(error.contains("a sentence for each action"), "{error}");
}
