use picnic_story::Playthrough;

use crate::support::{run_script, run_source, start_story};

fn format_source(steps: &str) -> String {
    format!(
        r#"(
        scenes: {{
            greet: (roles: {{ who: Character, at: Spot }}, steps: [Walk(who, at), Say(who, "Hi")]),
            relay: (roles: {{ guest: Character }}, steps: Play(greet, [guest, here])),
        }},
        arcs: {{ Main: (steps: [{steps}, End(done)]) }})"#
    )
}

/// Returns the transcript of `steps` under `script`, without the arc's start line and with the
/// ending shortened to `end`.
fn run_steps(steps: &str, script: &str) -> Vec<String> {
    let lines = run_source(&format_source(steps), script);
    let shorten_line = |line: &String| line.replace(" == The end: done", " end");
    lines[1..].iter().map(shorten_line).collect()
}

#[test]
fn sequence_waits_for_each_step() {
    let lines = run_steps(r#"Say(Ann, "Hi"), Wait(1), Act(Bob, wave)"#, "");
    assert_eq!(lines, ["1 Ann: Hi", "59 Bob does wave", "89 end"]);
}

#[test]
fn selector_runs_first_succeeding_child() {
    let steps = "Selector([[Check(alarm), Act(Ann, wave)], Throw(Bob, ball, Ann), Act(Bob, wave), Act(Ann, wave)])";
    assert_eq!(run_steps(steps, ""), ["1 Bob does wave", "31 end"]);
}

#[test]
fn failed_step_ends_arc_and_reports_location() {
    let lines = run_steps("Act(Ann, wave), Check(alarm)", "");
    assert_eq!(
        lines,
        [
            "1 Ann does wave",
            "31 == Main fails at tale/plot.ron:6: Check(alarm)"
        ]
    );
}

#[test]
fn parallel_waits_for_all_and_race_halts_remaining_children() {
    assert_eq!(run_steps("Parallel([Wait(1), Wait(2)])", ""), ["61 end"]);
    let lines = run_steps("Race([Throw(Ann, ball, Bob), Wait(0.5)])", "");
    assert_eq!(
        lines,
        ["1 Ann throws ball to Bob", "16 Bob catches ball", "16 end"]
    );
}

#[test]
fn parallel_lines_are_serialized() {
    let lines = run_steps(r#"Parallel([Say(Ann, "Hi"), Say(Bob, "Ho")])"#, "");
    assert_eq!(lines, ["1 Ann: Hi", "29 Bob: Ho", "57 end"]);
}

#[test]
fn repeat_iterates_and_counters_clamp_to_range() {
    let steps = "Repeat(5, [Add(count, 1), Wait(1)]), Check(Is(count, 3)), Add(count, -9), Check(AtMost(count, 0))";
    assert_eq!(run_steps(steps, ""), ["151 end"]);
}

#[test]
fn instantaneous_loop_iteration_takes_one_tick() {
    let steps = "While(AtMost(count, 2), Forever([Add(count, 1), If(alarm, Wait(1))]))";
    assert_eq!(run_steps(steps, ""), ["3 end"]);
}

#[test]
fn until_and_while_observe_blackboard() {
    let steps = "Until(alarm), While(alarm, Forever(Act(Ann, wave)))";
    let lines = run_steps(steps, "Wait(1), Do(Shake), Wait(0.5), Do(Shake)");
    let shake_line = "> The player shakes the phone";
    let expected = [
        &format!("30 {shake_line}"),
        "30 Ann does wave",
        &format!("45 {shake_line}"),
        "45 end",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn roles_propagate_to_nested_scenes_and_walk_duration_scales_with_distance() {
    let lines = run_steps("Play(relay, [Bob]), Play(relay, [Ann])", "");
    assert_eq!(
        lines,
        ["1 Bob walks to here", "69 Bob: Hi", "97 Ann: Hi", "125 end"]
    );
}

#[test]
fn stage_directions_are_acted_and_not_spoken() {
    let lines = run_steps(r#"Say(Ann, "(sad, wave, to Bob) Bye (for now)")"#, "");
    assert_eq!(
        lines[..3],
        ["1 Ann feels sad", "1 Ann does wave", "1 Ann: Bye (for now)"]
    );
}

#[test]
fn receiving_second_prop_drops_first() {
    let steps = "Put(cake, Ann), Check(All([Holds(Ann, cake), At(ball, here), Beside(ball, Ann)]))";
    assert_eq!(run_steps(steps, "").last().unwrap(), "1 end");
}

#[test]
fn chance_respects_weights_and_seed() {
    let source = format_source(r#"Chance([(1, Say(Ann, "Rare")), (4, Say(Ann, "Usual"))])"#);
    let story = start_story(&source).story().clone();
    let is_rare = |&seed: &u64| {
        let lines = run_script(Playthrough::new(story.clone(), seed), "").unwrap();
        lines[1].ends_with("Rare")
    };
    let rare_seeds: Vec<_> = (0..500).filter(is_rare).collect();
    assert!(
        (70..130).contains(&rare_seeds.len()),
        "{}",
        rare_seeds.len()
    );
    assert_eq!(rare_seeds, (0..500).filter(is_rare).collect::<Vec<_>>());
}

#[test]
fn search_enumerates_every_random_outcome() {
    let playthrough = start_story(&format_source(
        "Chance([(1, []), (99, Set(alarm, true))]), Chance([(1, []), (1, Add(count, 1)), (1, Add(count, 2))])",
    ));
    let outcomes = playthrough
        .state()
        .iter_successors(playthrough.story(), picnic_story::Transition::Wait(1));
    assert_eq!(outcomes.collect::<std::collections::HashSet<_>>().len(), 6);
}
