//! Tests that markup from other tools compiles and is reported by the checker.

use std::sync::Arc;

use picnic_analysis::check::FindingKind;

use crate::fault_injection::CheckedStory;
use crate::support::load_play;

/// Returns the location and the quoted markup of each finding.
fn list_markup(source: &str, rows: &str) -> Vec<String> {
    let play_text = format!("Dialogue: Test\nStarts: at the beginning\n{rows}\nThe end: over\n");
    let story = Arc::new(load_play(source, play_text).unwrap());
    let problems = CheckedStory::new(story, 0.01).report.problems.into_iter();
    let findings = problems.filter(|finding| finding.kind == FindingKind::ForeignMarkup);
    let descriptions = findings.map(|finding| {
        let (markup, _) = finding.message.split_once(" is another").unwrap();
        format!("{} {markup}", finding.location.unwrap())
    });
    descriptions.collect()
}

#[test]
fn each_kind_of_markup_is_reported_at_its_line() {
    let samples = [
        "{total}",
        "{&one|two}",
        "{b}",
        "}",
        "<<if $rich>>",
        "[[Home]]",
        "[name]",
        "<b>",
        "</i>",
        "<color=red>",
        "<>",
        "$gold",
        "**very**",
        "*so*",
        "_so_",
        "~~not~~",
        "''bold''",
        "//slanted//",
        "#line",
        "# mood: glad now.",
        "&amp;",
        "&#39;",
        "%(name)s",
        "%s",
        "\\n",
        "(set: x to 1)",
        "/* later */",
        "//",
    ];
    let rows = samples.map(|sample| {
        format!(
            "Ann: Look {sample}{}",
            if sample.ends_with('.') { "" } else { " now." }
        )
    });
    let expected = (samples.iter().zip(3..))
        .map(|(sample, line)| format!("tale/dialogues/play.txt:{line} `{sample}`"));
    assert_eq!(
        list_markup("()", &rows.join("\n")),
        expected.collect::<Vec<_>>()
    );
}

#[test]
fn markup_is_reported_in_choices_wrapped_lines_and_ron() {
    let source = "(arcs: { Aside: (when: alarm, steps:\nSay(Bob, \"Hello, $name!\")) })";
    let rows = "Ann: I have\nexactly {total} buns.\n* (cake) Eat <i>all</i>? -> Out\nBeat: Out";
    let mut findings = list_markup(source, rows);
    findings.sort();
    let expected = [
        "tale/dialogues/play.txt:4 `{total}`",
        "tale/dialogues/play.txt:5 `<i>`",
        "tale/plot.ron:2 `$name`",
    ];
    assert_eq!(findings, expected);
}

#[test]
fn ordinary_punctuation_is_not_markup() {
    let rows = "Ann: It costs $5, or US$4, and is 50% off.\nAnn: I am #1, and I <3 you & Bob; yes.\n\
        Ann: 2 * 3 * 4 is > 5, and 1 < 2.\nAnn: See https://example.org/a_b_c (if you can).\n\
        Ann: Fill in the ___ and/or «sing» 'la'.";
    assert_eq!(list_markup("()", rows), [""; 0]);
}
