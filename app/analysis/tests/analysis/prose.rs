//! The checker and export, on the rows that only a play has.

use std::sync::Arc;

use picnic_analysis::check::{FindingKind, Report, SearchBudget, check_story};
use picnic_analysis::export::{export_json, export_svg};
use picnic_compiler::compile_script;
use picnic_story::{Playthrough, ScriptRunner, Story};

use crate::support::{load_files, load_prose};

fn check_prose(rows: &str) -> (Arc<Story>, Report) {
    let story = Arc::new(load_prose("", rows).unwrap_or_else(|error| panic!("{error}")));
    let report = check_story(
        &story,
        Vec::new(),
        SearchBudget::from_effort(0.1),
        &mut |_| {},
    );
    (story, report)
}

fn format_problems(report: &Report) -> String {
    report.problems.iter().map(ToString::to_string).collect()
}

#[test]
fn requested_inputs_have_route_by_tapping() {
    let (_, report) = check_prose(
        "Ann: Go!\n(Wait until the phone is shaken. Wait until a circle is drawn. Wait until the cake is laid. Count the apples.)\nThe end",
    );
    assert_eq!(format_problems(&report), "");
    assert!(report.is_exhaustive);
}

#[test]
fn reports_wait_for_impossible_input() {
    let (_, report) = check_prose("Ann: Go!\n(Wait until the cake is tapped.)\nThe end");
    for kind in [FindingKind::DeadEnd, FindingKind::EndlessWait] {
        let finding = report
            .problems
            .iter()
            .find(|finding| finding.kind == kind)
            .unwrap();
        assert!(finding.to_string().contains("play.txt:4:2"), "{finding}");
    }
}

#[test]
fn flag_is_seen_by_second_play_only_if_it_is_for_good() {
    let rows = "If met: Ann: Welcome back.\nOtherwise: Ann: Hello.\n(Remember met.)\nThe end";
    assert!(format_problems(&check_prose(rows).1).contains("write `(Remember met for good.)`"));
    let (_, report) = check_prose(&rows.replace("met.", "met for good."));
    assert_eq!(
        (format_problems(&report), report.coverage.history_count),
        (String::new(), 2)
    );
    assert!(report.is_exhaustive);
}

#[test]
fn finds_dead_end_of_third_play_with_script_that_reproduces_it() {
    let rows = "If the ending A was found and the ending B was found:\n    Bob: Stuck.\n    (Wait until the cake is here.)\nAnn: Well?\n* (drum) A? -> A\n* (cake) B? -> B\nBeat: A\nThe end: A\nBeat: B\nThe end: B";
    let (story, report) = check_prose(rows);
    let finding = report
        .problems
        .iter()
        .find(|finding| finding.kind == FindingKind::DeadEnd)
        .unwrap();
    assert!(
        finding
            .to_string()
            .contains("found the ending `A` and found the ending `B`"),
        "{finding}"
    );
    let script = compile_script(
        &story,
        "found.ron",
        finding.script.as_ref().unwrap().as_bytes(),
    )
    .unwrap();
    let mut playthrough = Playthrough::new(story.clone(), 0);
    ScriptRunner::new(script)
        .run_to_end(&mut playthrough, |_, _| {})
        .unwrap();
    assert!(playthrough.state().list_effective_inputs(&story).is_empty());
}

#[test]
fn finds_dead_end_after_play_that_is_abandoned_halfway() {
    let rows = "If busy: (Wait until the cake is here.)\n(Remember busy for good.)\nAnn: Working.\n(Forget busy.)\nThe end";
    assert!(
        format_problems(&check_prose(rows).1)
            .contains("after earlier plays have left `busy` at true")
    );
}

#[test]
fn shuffled_lines_do_not_multiply_states() {
    let block = "One of:\n    Ann: A.\n    Ann: Bee.\n    Bob: Cee, see.\n";
    let (_, report) = check_prose(&(block.repeat(30) + "The end"));
    assert_eq!(format_problems(&report), "");
    assert!(report.is_exhaustive);
}

#[test]
fn finds_dead_end_in_one_variant() {
    let (_, report) = check_prose(
        "One of:\n    Ann: A.\n    (Bob disappears.)\n(Wait until Bob is tapped.)\nThe end",
    );
    assert!(
        report
            .problems
            .iter()
            .any(|finding| finding.kind == FindingKind::DeadEnd)
    );
}

#[test]
fn unused_imports_are_not_reported() {
    let story = load_files(&[
        (
            "story.txt",
            "Title: T\nImport: shared\nDialogue: Main\nStarts: at the beginning\nThe end: Mine",
        ),
        (
            "imports/shared/library.txt",
            "Characters:\n Cy: owl\nDialogue: Unused\nCy: Hi.\nThe end: Theirs",
        ),
    ]);
    let report = check_story(
        &Arc::new(story.unwrap()),
        Vec::new(),
        SearchBudget::from_effort(0.1),
        &mut |_| {},
    );
    assert_eq!(format_problems(&report), "");
}

#[test]
fn export_has_new_rows() {
    let rows = "One of:\n  Ann and Bob: A.\n  Go to: End\n(Wait until the phone is shaken. Remember met for good.)\n* (when a circle is drawn) Circle? -> End\nBeat: End\nThe end";
    let story = load_prose("", rows).unwrap();
    let json: String = export_json(&story).split_whitespace().collect();
    for expected in [
        r#""node":"OneOf""#,
        r#""[Ann,Bob]""#,
        r#"["Shake"],"children":[],"node":"Await""#,
        r#""inputs":["Draw(circle)"]"#,
        r#""for_good":true"#,
        r#""language":"en""#,
    ] {
        assert!(json.contains(expected), "{expected} is not in {json}");
    }
    assert!(export_svg(&story).contains("Circle?"));
}

#[test]
fn only_possible_versions_of_a_line_need_translations() {
    let text = "Title: T\nCharacters:\n    Ann: bear\n\nDialogue: D\nStarts: at the beginning
(Add 2 to buns.)\nAnn: {buns} buns.\nThe end";
    let list_problems = |translated_count: u8| {
        let po = format!(
            "msgid \"T\"\nmsgstr \"T\"\n\nmsgid \"{translated_count} buns.\"\nmsgstr \"Bollos.\"\n"
        );
        let files = [
            ("story.txt", text.as_bytes()),
            ("languages/es.po", po.as_bytes()),
        ];
        let story = Arc::new(picnic_compiler::compile_story("s", files).unwrap());
        let budget = SearchBudget::from_effort(0.1);
        format_problems(&check_story(&story, Vec::new(), budget, &mut |_| {}))
    };
    assert_eq!(list_problems(2), "");
    assert!(list_problems(3).contains("\"2 buns.\" has no translation"));
}

#[test]
fn reports_only_the_secret_that_cannot_be_earned() {
    let declarations = "Stickers:\n    Boom: the drum\n    Crumbs: the cake
When the drum is tapped: (Earn Boom.)\nWhen the cake is tapped: (Earn Crumbs.)";
    let story = Arc::new(load_prose(declarations, "Ann: Hello!\nThe end").unwrap());
    let budget = SearchBudget::from_effort(0.1);
    let problems = format_problems(&check_story(&story, Vec::new(), budget, &mut |_| {}));
    assert!(
        problems.contains("the sticker `Crumbs` is never earned"),
        "{problems}"
    );
    assert!(!problems.contains("`Boom`"), "{problems}");
    assert!(export_json(&story).contains("\"secret\": true"));
}
