//! The source and timing of the inputs in the play log.

use picnic_story::{Input, Log};
use serde_json::json;

use super::small_stories::{
    SEA, list_column, load_dialogue, load_pack, open_window, read_log, take_first_choice,
    wait_for_choice,
};
use crate::input::{ButtonId, EraseTarget};
use crate::session::Settings;

fn create_store_with_log_on() -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(
        directory.path().join(Settings::FILE_NAME),
        "(version: 1, logs: true)",
    )
    .unwrap();
    directory
}

#[test]
fn log_distinguishes_gesture_tap_and_drawer_sources() {
    let directory = create_store_with_log_on();
    let rules = r#"(variables: { shaken: Flag },
        reactions: [(on: Shake, then: Set(shaken, true)), (on: Throw(ball, Ann))],
        arcs: { Wobble: (when: shaken, steps: [Say(Bob, "Ooh!"), Set(shaken, false)]) })"#;
    let mut app = open_window(load_pack(&[("rules.ron", rules)]), directory.path());
    app.is_shaking = true;
    app.run_for(1.5);
    app.is_shaking = false;
    app.run_for(1.5);
    app.press_button(ButtonId::Drawer);
    app.run_for(0.3);
    app.press_button(ButtonId::StoryInput(Input::Shake));
    app.run_for(0.3);
    app.tap_at(app.find_target("ball"));
    app.run_for(0.2);
    let entries = read_log(&directory.path().join(Log::FILE_NAME));
    assert_eq!(
        list_column(&entries, "event"),
        ["start", "input", "drawer", "tap"]
    );
    let expected = ["shakes the phone", "shakes the phone", "throws ball to Ann"];
    assert_eq!(list_column(&entries, "what")[1..], expected);
}

#[test]
fn choice_duration_spans_restart() {
    let directory = create_store_with_log_on();
    let mut app = open_window(load_dialogue(SEA), directory.path());
    wait_for_choice(&mut app);
    app.run_for(3.0);
    let offer_line = app
        .take_transcript()
        .into_iter()
        .find(|line| line.contains("? The pictures"));
    let offer_seconds: f64 = offer_line
        .unwrap()
        .split_whitespace()
        .next()
        .unwrap()
        .parse()
        .unwrap();
    drop(app);

    take_first_choice(&mut open_window(load_dialogue(SEA), directory.path()));
    let entries = read_log(&directory.path().join(Log::FILE_NAME));
    assert_eq!(list_column(&entries, "event"), ["start", "start", "choice"]);
    let [seconds, duration] =
        ["seconds", "took"].map(|column| entries[2][column].as_f64().unwrap());
    assert!(
        duration > 3.0 && (seconds - offer_seconds - duration).abs() < 0.11,
        "{entries:?}"
    );
}

#[test]
fn log_enabled_or_erased_mid_story_begins_with_start_entry() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(Log::FILE_NAME);
    let mut app = open_window(load_dialogue(SEA), directory.path());
    wait_for_choice(&mut app);
    let min_seconds = app.elapsed_seconds() - 1.0;
    app.change_settings(&[ButtonId::NextPage, ButtonId::Log]);
    take_first_choice(&mut app);
    let entries = read_log(&path);
    assert_eq!(list_column(&entries, "event"), ["start", "choice"]);
    assert!(entries[0]["seconds"].as_f64().unwrap() > min_seconds);

    app.change_settings(&[
        ButtonId::NextPage,
        ButtonId::Confirm(EraseTarget::Log),
        ButtonId::Cancel,
    ]);
    assert_eq!(read_log(&path)[..2], entries);
    app.change_settings(&[
        ButtonId::NextPage,
        ButtonId::Confirm(EraseTarget::Log),
        ButtonId::EraseLog,
    ]);
    take_first_choice(&mut app);
    assert_eq!(
        list_column(&read_log(&path), "event")[..2],
        ["start", "choice"]
    );
}

#[test]
fn full_log_rolls_over_and_export_and_erase_cover_all_files() {
    let directory = create_store_with_log_on();
    let format_row = |number| format!(r#"("Old", (seconds: 0, event: hint, what: "{number}")),"#);
    let rows: String = (1..2000).map(format_row).collect();
    let resolve_path = |name| directory.path().join(name);
    std::fs::write(
        resolve_path(Log::FILE_NAME),
        format!("(version: 1, rows: [{rows}])"),
    )
    .unwrap();
    let mut app = open_window(load_dialogue(SEA), directory.path());
    take_first_choice(&mut app);
    assert_eq!(
        list_column(&read_log(&resolve_path("log-2.ron")), "event"),
        ["choice"]
    );

    app.change_settings(&[ButtonId::NextPage, ButtonId::LogAsJson]);
    let export = std::fs::read(resolve_path(Log::JSON_FILE_NAME)).unwrap();
    let export: serde_json::Value = serde_json::from_slice(&export).unwrap();
    let entries = export["entries"].as_array().unwrap();
    assert_eq!(
        (&entries[0]["what"], &entries[2000]["event"]),
        (&json!("1"), &json!("choice"))
    );

    app.press_button(ButtonId::Drawer);
    app.answer_gate(0);
    for button in [
        ButtonId::NextPage,
        ButtonId::Confirm(EraseTarget::Log),
        ButtonId::EraseLog,
    ] {
        app.press_button(button);
    }
    assert!(!resolve_path(Log::FILE_NAME).exists() && !resolve_path("log-2.ron").exists());
}
