//! Tests that the checker's peak memory is bounded by its effort. Each case runs in a separate
//! process.
#![cfg(target_os = "linux")]

use std::process::Command;
use std::sync::Arc;

use picnic_story::Story;

use crate::fault_injection::CheckedStory;
use crate::support::load_play;

const CHILD_VARIABLE: &str = "PICNIC_TEST_IS_ISOLATED";

/// Checks a story at effort 0.1 in a child process that runs only the current test.
fn assert_memory_is_bounded(create_story: impl FnOnce() -> Story, min_state_count: usize) {
    if std::env::var_os(CHILD_VARIABLE).is_none() {
        let output = Command::new(std::env::current_exe().unwrap())
            .args([
                "--exact",
                std::thread::current().name().unwrap(),
                "--nocapture",
            ])
            .env(CHILD_VARIABLE, "1")
            .output()
            .unwrap();
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(stdout.contains("1 passed"), "{stdout}{stderr}");
        return;
    }
    let report = CheckedStory::new(Arc::new(create_story()), 0.1).report;
    assert!(
        report.coverage.state_count >= min_state_count,
        "{:?}",
        report.coverage
    );
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak_field = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .unwrap();
    let megabytes = peak_field
        .trim_end_matches("kB")
        .trim()
        .parse::<u64>()
        .unwrap()
        / 1000;
    assert!(megabytes <= 130, "peak memory was {megabytes} MB");
}

#[test]
fn long_routes_stay_within_the_memory_budget() {
    const BEAT_COUNT: usize = 2500;
    let beats: String = (0..BEAT_COUNT)
        .map(|index| {
            format!("* (cake) On to {index}? -> r{index}\nBeat: r{index}\nAnn: Room {index}.\n")
        })
        .collect();
    let play_text =
        format!("Dialogue: Walk\nStarts: at the beginning\nAnn: Go.\n{beats}The end: out");
    assert_memory_is_bounded(|| load_play("()", play_text).unwrap(), BEAT_COUNT);
}

#[test]
fn large_states_stay_within_the_memory_budget() {
    let props: String = (0..400)
        .map(|index| format!("p{index}: (toy: blob, at: here),"))
        .collect();
    let flags: String = (0..20).map(|index| format!("f{index}: Flag,")).collect();
    let reactions: String = (0..20)
        .map(|index| format!("(on: Tap(p{index}), then: Set(f{index}, true)),"))
        .collect();
    let source =
        format!("(props: {{ {props} }}, variables: {{ {flags} }}, reactions: [{reactions}])");
    let play_text = "Dialogue: Wait\nStarts: at the beginning\n(Wait until f0.)\nThe end: out";
    assert_memory_is_bounded(|| load_play(&source, play_text).unwrap(), 1000);
}
