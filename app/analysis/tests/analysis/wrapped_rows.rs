//! Tests that a wrapped row that starts like a comment is either spoken or reported.

use std::sync::Arc;

use picnic_analysis::check::FindingKind;

use crate::fault_injection::CheckedStory;
use crate::support::{extract_spoken_text, load_play, run_script, start_play};

const LONG_LINE: &str = "Ann: Under the old oak tree in the garden we found a";

fn format_play(rows: &str) -> String {
    format!("Dialogue: Test\nStarts: at the beginning\n{rows}\nThe end: over\n")
}

fn get_spoken_words(rows: &str) -> String {
    extract_spoken_text(&run_script(start_play("()", format_play(rows)), "").unwrap())
}

fn list_ambiguous_lines(rows: &str) -> Vec<usize> {
    let story = Arc::new(load_play("()", format_play(rows)).unwrap());
    let problems = CheckedStory::new(story, 0.01).report.problems.into_iter();
    let ambiguous_findings = problems.filter(|finding| finding.kind == FindingKind::AmbiguousRow);
    ambiguous_findings
        .map(|finding| finding.location.unwrap().line)
        .collect()
}

#[test]
fn continuation_row_is_spoken() {
    for (rows, expected) in [
        ("Ann: Here is a\nnote: be kind.", "Here is a note: be kind."),
        (
            "Ann: I live at\n#12 Oak Lane, by\nthe pond.",
            "I live at #12 Oak Lane, by the pond.",
        ),
        (
            "If not alarm: Bob (sad): I was\n#2 again.",
            "I was #2 again.",
        ),
        (
            "Ann: Well?\n* (cake) Take\n#3 -> Out\nBeat: Out",
            "Well? Take #3",
        ),
    ] {
        assert_eq!(get_spoken_words(rows), expected);
        assert_eq!(list_ambiguous_lines(rows), [0; 0], "{rows}");
    }
}

#[test]
fn checker_reports_comment_inside_wrapped_sentence() {
    for rows in [
        &format!("{LONG_LINE}\nNote: be kind."),
        &format!("{LONG_LINE}\n# sign."),
        "Ann: Dear Bob,\nNOTE: be kind.",
        "Ann: I feel so\n#blessed today.",
    ] {
        assert_eq!(list_ambiguous_lines(rows), [4], "{rows}");
    }
}

#[test]
fn checker_reports_other_ambiguous_rows() {
    for rows in [
        "Ann: Hello\nNote: be cheerful.",
        "Ann: Hello\n# be cheerful",
        "Ann: I won!\n#1 is me.",
        "Note: this note is long enough to have been wrapped by a program\nann: Hello.",
        "Ann: And that was\nthe end: all is well.\nDialogue: Other\nAnn: Hi.",
    ] {
        assert_eq!(list_ambiguous_lines(rows), [4], "{rows}");
    }
}

#[test]
fn trailing_dash_or_symbol_terminates_line() {
    for ending in ["—", " ♪", "。"] {
        let rows = format!("{LONG_LINE}{ending}\nNote: a comment.");
        assert_eq!(
            format!("Ann: {}", get_spoken_words(&rows)),
            format!("{LONG_LINE}{ending}")
        );
    }
}

#[test]
fn unambiguous_comments_are_ignored() {
    for rows in [
        "#1 The greeting\nAnn: Hi",
        "note: the greeting\nAnn: Hi",
        "Ann: Hi\n// no full stop",
        "Ann: Hi\n\n#1 after an empty line\nNote: and another",
        "Go to: Next\n#2\nBeat: Next\nnote: under a heading\nAnn: Hi",
        "(Ann waves.)\n#1 under a direction\nAnn: Hi",
        "Note: a note that is\nwrapped\n# and a comment\nAnn: Hi",
    ] {
        assert_eq!(get_spoken_words(rows), "Hi", "{rows}");
        assert_eq!(list_ambiguous_lines(rows), [0; 0], "{rows}");
    }
    assert_eq!(
        get_spoken_words("Ann: Hi.\nnote: warmly\n#todo\nBob: Yes."),
        "Hi. Yes."
    );
}
