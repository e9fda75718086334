use crate::support::{run_script, run_source, start_story};

const WAITING_SOURCE: &str = "(arcs: { Main: (steps: [Until(alarm), End(done)]) })";

#[test]
fn unsatisfied_script_wait_reports_location() {
    let message = run_script(start_story(WAITING_SOURCE), "Wait(1), Ends")
        .unwrap_err()
        .to_string();
    assert!(message.contains("script.ron:1:31"), "{message}");
    assert!(message.contains("waiting for the player"), "{message}");

    let looping_source = "(arcs: { Main: (steps: Forever(Act(Ann, wave))) })";
    let message = run_script(start_story(looping_source), "Speaks(Ann)")
        .unwrap_err()
        .to_string();
    assert!(message.contains("timed out after 30 minutes"), "{message}");
}

#[test]
fn rejects_unknown_name_in_script() {
    let message = run_script(start_story(WAITING_SOURCE), "Playing(Mian)")
        .unwrap_err()
        .to_string();
    assert!(message.contains("did you mean `Main`?"), "{message}");
}

#[test]
fn unhandled_input_is_reported_without_effect() {
    let lines = run_source(WAITING_SOURCE, "Do(Tap(Ann))");
    assert_eq!(
        lines,
        ["1 == Main begins", "1 > The player taps Ann, in vain"]
    );
}

#[test]
fn runner_stops_after_one_iteration_of_input_loop() {
    let source = r#"(arcs: { Main: (steps: Forever([Say(Ann, "Hi"), Say(Bob, "Ho")])) })"#;
    assert_eq!(
        run_source(source, ""),
        ["1 == Main begins", "1 Ann: Hi", "29 Bob: Ho"]
    );
}

#[test]
fn runner_continues_through_loop_with_random_exit() {
    let source =
        "(arcs: { Main: (steps: Forever(Chance([(40, Act(Ann, wave)), (1, End(luck))]))) })";
    let lines = run_source(source, "");
    assert!(
        lines.len() > 4 && lines.last().unwrap().ends_with("luck"),
        "{lines:?}"
    );
}

#[test]
fn runner_times_out_on_loops_with_coprime_periods() {
    let loop_steps = ["7.1", "11.3", "5.3", "13.7", "17.9"]
        .map(|seconds| format!("Forever([Wait({seconds}), Add(count, 1)])"));
    let lines = run_source(
        &format!(
            "(arcs: {{ Hum: (steps: Parallel([{}, Forever([Wait(60), Act(Bob, wave)])])) }})",
            loop_steps.join(", ")
        ),
        "",
    );
    assert_eq!(
        lines
            .iter()
            .filter(|line| line.ends_with("does wave"))
            .count(),
        29
    );
}
