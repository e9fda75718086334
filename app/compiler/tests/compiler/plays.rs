//! Tests the play syntax, its diagnostics, and tolerance of word-processor formatting.

use crate::support::{extract_spoken_text, load_play, run_script, start_play};

fn format_play(rows: &str) -> String {
    format!("Dialogue: Test\nStarts: at the beginning\n{rows}\nThe end: over\n")
}

/// Returns the transcript of `rows` without ticks, headings or the ending.
fn run_rows(rows: &str) -> String {
    let lines = run_script(start_play("()", format_play(rows)), "").unwrap();
    let lines = lines[2..lines.len() - 1].iter();
    let lines: Vec<_> = lines.map(|line| line.split_once(' ').unwrap().1).collect();
    lines.join("; ")
}

#[test]
fn parses_english_stage_directions() {
    for (rows, expected) in [
        ("(Ann walks to there.)", "Ann walks to there"),
        (
            "(Ann looks sad. Bob is sad.)",
            "Ann feels sad; Bob feels sad",
        ),
        (
            "If not alarm: Ann: Yes.\nOtherwise: Go to: Test",
            "Ann: Yes.",
        ),
        ("[BOB RUNS TO HERE]", "Bob runs to here"),
        ("(Ann and Bob wave!)", "Ann does wave; Bob does wave"),
        (
            "(Ann shakes her head. Then Bob does a wave.)",
            "Ann does shake_head; Bob does wave",
        ),
        ("(Bob feels sad; pause; wait 1.5 seconds.)", "Bob feels sad"),
        ("(Ann gives the ball to Bob.)", "Ann gives ball to Bob"),
        (
            "(Ann throws the ball to the player.)",
            "Ann throws ball to the player; the player catches ball",
        ),
        (
            "(The cake is at there. Bob picks up the cake.)",
            "cake is now at there; Bob picks up cake",
        ),
        ("(The ball floats to there.)", "ball floats to there"),
        (
            "(Bob has the cake. Ann, Bob and the cake disappear.)",
            "cake is now with Bob; Ann is gone; Bob is gone; cake is gone",
        ),
        (
            "ann (Sadly, waving, to bob): Oh.",
            "Ann feels sad; Ann does wave; Ann: Oh.",
        ),
        (
            "ANN: (sad) \"At 3:15 (or so).\"",
            "Ann feels sad; Ann: At 3:15 (or so).",
        ),
        (
            "Note: not this.\n// Nor this.\n----\nAnn: This.",
            "Ann: This.",
        ),
    ] {
        assert_eq!(run_rows(rows), expected);
    }
}

#[test]
fn parses_english_conditions() {
    let setup_row =
        "(Remember the secret. Set the weather to Rain. Add 2 to count. Bob feels sad.)";
    for (condition, expected) in [
        ("the secret", true),
        ("not secret", false),
        ("alarm or secret", true),
        ("secret and alarm", false),
        ("alarm and secret or count is 2", true),
        ("the weather is not sun", true),
        ("count is at least 3", false),
        ("count is at most 2", true),
        ("Ann has the ball and Bob has no ball", true),
        ("Bob is at there and Bob feels sad", true),
        ("Bob is beside Ann", false),
        ("the cake is here", false),
        ("after Test", false),
        ("Bob is sad and Ann is not sad", true),
        ("the cake is not here and Bob is not beside Ann", true),
        ("count is more than 1 and count is less than 3", true),
        ("count is more than 2", false),
        ("before Test", true),
    ] {
        let actions = run_rows(&format!(
            "{setup_row}\nIf {condition}: Ann: true\nOtherwise: Ann: false"
        ));
        assert_eq!(
            actions,
            format!("Bob feels sad; Ann: {expected}"),
            "{condition}"
        );
    }
}

#[test]
fn joins_wrapped_sentence_with_keyword_like_continuation() {
    let first_row = "Ann: This line is long enough for a program to break, so";
    for continuation in [
        "note: come to tea.",
        "the end: all is well.",
        "go to bed.",
        "Bob waves.",
    ] {
        assert_eq!(
            run_rows(&format!("{first_row}\n{continuation}")),
            format!("{first_row} {continuation}")
        );
    }
    assert_eq!(
        run_rows(&format!("{first_row}\nBob: Yes.")),
        format!("{first_row}; Bob: Yes.")
    );
}

#[test]
fn parses_meanwhile_within_one_direction() {
    let lines = run_script(
        start_play("()", format_play("(Ann waves. Meanwhile, Bob waves.)")),
        "",
    )
    .unwrap();
    assert_eq!(lines[2..4], ["1 Ann does wave", "1 Bob does wave"]);
}

#[test]
fn mood_supplies_default_gesture() {
    let moods = "(moods: { glum: (pose: (smile: -1), gestures: [sigh]) })";
    let rows = "Ann (glum): One.\nAnn (glum, wave): Two.\nAnn: Three.";
    let lines = run_script(start_play(moods, format_play(rows)), "").unwrap();
    let gestures: Vec<_> = lines
        .iter()
        .filter_map(|line| line.split_once(" does "))
        .map(|parts| parts.1)
        .collect();
    assert_eq!(gestures, ["sigh", "wave"]);
}

const PLAIN_PLAY: &str = "Dialogue: Zoë's day
Starts: at the beginning
Ann (sad): It's \"only\" a ball... but it was my very best one, and I had it for years and years.
(Bob walks to here.)
* (ball) Let's play! -> Let's go
* (cake) Café? -> Let's go

Beat: Let's go
Bob: Olé.
The end: over
";

#[test]
fn word_processor_formatting_does_not_change_transcript() {
    let run_play =
        |bytes: &[u8]| run_script(start_play("()", bytes), "Choose(cake), Ends").unwrap();
    let expected = run_play(PLAIN_PLAY.as_bytes());
    assert!(extract_spoken_text(&expected).ends_with("years. Let's play! Café? Olé."));
    let typographic_text =
        (PLAIN_PLAY.replace('\'', "’").replace("\"only\"", "“only”")).replace("...", "…");
    for text in [
        typographic_text.replace("* ", "•\t").replace("->", "→"),
        typographic_text
            .replace("* ", "\u{f0b7}\t")
            .replace("->", "\u{f0e0}"),
        PLAIN_PLAY
            .replace("* (ball", "1. (ball")
            .replace("* (cake", "2)\t(cake")
            .replace("->", "–>"),
        PLAIN_PLAY.replace("* ", "").replace('\n', "\r\n\r\n"),
        PLAIN_PLAY
            .replace("my very", "my\nvery")
            .replace(": ", "\u{a0}:\u{202f}"),
        PLAIN_PLAY
            .replace("best", "be\u{ad}st\0")
            .replace('\n', " \u{b}"),
        format!(
            "\u{feff}{}",
            PLAIN_PLAY.replace('é', "e\u{301}").replace("Ann", "ANN")
        ),
    ] {
        assert_eq!(run_play(text.as_bytes()), expected, "{text}");
    }
    let encode_windows_1252 = |character| match character {
        '’' => 0x92,
        '“' => 0x93,
        '”' => 0x94,
        '…' => 0x85,
        character => character as u8,
    };
    let windows_1252_bytes: Vec<_> = typographic_text
        .replace("->", "à")
        .chars()
        .map(encode_windows_1252)
        .collect();
    assert_eq!(run_play(&windows_1252_bytes), expected);
    let text_with_bom = format!("\u{feff}{typographic_text}");
    let utf16_bytes: Vec<_> = text_with_bom
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(run_play(&utf16_bytes), expected);
}

#[test]
fn play_error_format_matches_ron() {
    let expected = "\
error: there is no character, prop or spot called `theer`
 --> tale/dialogues/play.txt:3:15
  |
3 | (Ann walks to theer.)
  |               ^^^^^
  |
  = help: did you mean `there`?";
    assert_eq!(
        load_play("()", format_play("(Ann walks to theer.)"))
            .unwrap_err()
            .to_string(),
        expected
    );
}

#[test]
fn play_errors_report_location_and_cause() {
    let seven_choices = "Ann: Hi.\n".to_owned() + &"* (ball) This? -> Test\n".repeat(7);
    for (rows, location, expected_cause) in [
        ("Anne: Hi.", "3:1", "did you mean `Ann`?"),
        ("Ann Hi.", "3:1", "this line has no speaker"),
        ("Ann (sda): Hi.", "3:6", "no mood or gesture"),
        ("Ann (sad: Hi.", "3:5", "no closing `)`"),
        ("Ann:", "3:5", "from 1 to 300"),
        ("(Ann wavvs.)", "3:6", "did you mean `wave`?"),
        ("(The sun sets.)", "3:2", "not recognised"),
        ("(Ann waves.", "3:1", "no closing `)`"),
        ("(Ann waves.) Hi!", "3:14", "needs its own line"),
        ("(The ball walks to there.)", "3:2", "is a prop"),
        ("(Wait many seconds.)", "3:7", "from 0 to 3600"),
        ("(Play Test.)", "3:2", "plays itself recursively"),
        ("If alram: Ann: Hi.", "3:4", "did you mean `alarm`?"),
        ("If count: Ann: Hi.", "3:4", "not a flag"),
        ("Otherwise: Ann: Hi.", "3:1", "must directly follow an `If`"),
        (
            "Starts: when the ball is tapped\nAnn: Hi.",
            "3:1",
            "one `Starts`",
        ),
        (
            "Ann: Hi.\nIf alarm: * (ball, if alarm) Ball? -> Test",
            "4:4",
            "may appear only once",
        ),
        (
            "Ann: Hi.\nOtherwise: * (ball) Ball? -> Test",
            "4:1",
            "a condition of its own",
        ),
        ("(Remember the key and the map.)", "3:2", "takes one flag"),
        ("Ann (sad) and Bob: Hi.", "3:11", "one speaker"),
        ("Ann: Hi! (waves)", "3:11", "read aloud"),
        ("Ann: Hi. -> Test", "3:10", "read aloud"),
        (
            "The end: over\nAnn: Hi.",
            "4:1",
            "`The end` must be the last row",
        ),
        ("If alarm:", "3:10", "on this line"),
        (
            "Ann: This line is long enough to have been broken by a program.\nBob; Yes.",
            "4:1",
            "this line has no speaker",
        ),
        ("Go to: Tset", "3:8", "did you mean `Test`?"),
        ("Go to: Test\nAnn: Hi.", "4:1", "end a beat"),
        ("Ann: Hi.\n* Ball? -> Test", "4:3", "expected a choice like"),
        ("Ann: Hi.\n* (ball) Ball?", "4:1", "expected a choice like"),
        (
            "Ann: Hi.\n* (ball, Ann waves) Ball? -> Test",
            "4:10",
            "must be instantaneous",
        ),
        ("* (ball) Ball? -> Test", "3:10", "dialogue has no speaker"),
        (&seven_choices, "10:10", "at most 6 choices"),
        (
            "Ann: Hi.\nBeat: Lost\nAnn: Bye.",
            "4:7",
            "this beat is unreachable",
        ),
        ("Ann: Hi.\nBeat: TEST", "4:7", "defined twice"),
        ("Offer: (ball) Ball?", "3:15", "require a beat with `after`"),
        (
            "Go to: Far\nDialogue: Far\nAnn: Hi.",
            "3:8",
            "in another dialogue",
        ),
        (
            "Ann: Hi.\nDialogue: Odd\nStarts: on Tuesday\nAnn: Hi.",
            "5:9",
            "`is tapped`",
        ),
    ] {
        let text = format!("Dialogue: Test\nStarts: at the beginning\n{rows}");
        let message = load_play("()", text).expect_err(rows).to_string();
        assert!(
            message.contains(&format!("play.txt:{location}\n")) && message.contains(expected_cause),
            "{message}"
        );
        assert_eq!(message.matches("error:").count(), 1, "{message}");
    }
    for (text, expected_cause) in [
        ("Ann: Hi.", "must begin with its name"),
        ("{\\rtf1 Hi}", "plain text"),
    ] {
        assert!(
            load_play("()", text)
                .unwrap_err()
                .to_string()
                .contains(expected_cause)
        );
    }
}

#[test]
fn corrupted_play_never_panics() {
    let fragments = [
        "(",
        ")",
        "[",
        ":",
        "->",
        "*",
        "\n",
        "é",
        " ",
        ",",
        ".",
        "If ",
        " and ",
        "Beat: ",
        "Otherwise: ",
        "Meanwhile, ",
        "\"",
        "/",
    ];
    let mut rng = fastrand::Rng::with_seed(3);
    let mut loaded_count = 0;
    for _ in 0..400 {
        let mut characters: Vec<_> = PLAIN_PLAY.chars().collect();
        for _ in 0..rng.usize(1..4) {
            let offset = rng.usize(..characters.len());
            let end = (offset + rng.usize(..6)).min(characters.len());
            characters.splice(offset..end, rng.choice(fragments).unwrap().chars());
        }
        loaded_count += usize::from(load_play("()", characters.iter().collect::<String>()).is_ok());
    }
    assert!((20..380).contains(&loaded_count), "{loaded_count}");
}
