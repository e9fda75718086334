//! The player who never stops giving inputs, and the starvation that it finds.

use std::collections::HashSet;

use picnic_analysis::check::{FindingKind, Report, find_starvation};
use picnic_analysis::meddling::{InputMix, MeddlingPlayer, TIMEOUT_TICKS};
use picnic_compiler::compile_script;
use picnic_story::{Playthrough, ScriptRunner, ScriptStatus};

use crate::fault_injection::CheckedStory;
use crate::support::{load_bears, load_built_in_story};

/// Returns a story in which each shake interrupts a 30-second wait, if `condition` holds.
fn check_interrupted_story(condition: &str) -> CheckedStory {
    CheckedStory::from_source(&format!(
        "(arcs: {{
            Startle: (when: All([alarm, {condition}]), steps: [Act(Ann, wave), Add(count, 1), Set(alarm, false)]),
            Main: (steps: [Act(Ann, wave), Wait(30), End(done)]),
        }})"
    ))
}

fn count_starvation_notes(report: &Report) -> usize {
    let notes = report.notes.iter();
    notes
        .filter(|note| note.kind == FindingKind::Starvation)
        .count()
}

#[test]
fn reports_unbounded_interruption_as_note_with_script() {
    let CheckedStory { story, report } = check_interrupted_story("alarm");
    assert!(report.problems.is_empty(), "{}", report.problems[0]);
    let note = (report.notes.iter())
        .find(|note| note.message.contains("mostly shakes"))
        .unwrap();
    assert_eq!(note.kind, FindingKind::Starvation);
    assert!(note.to_string().contains("shakes the phone ("), "{note}");
    assert_eq!(
        report.meddling.timeout_count,
        count_starvation_notes(&report)
    );
    let script = note.script.as_ref().unwrap();
    let mut runner = ScriptRunner::new(compile_script(&story, "a.ron", script.as_bytes()).unwrap());
    let mut playthrough = Playthrough::new(story.clone(), 99);
    while runner.tick(&mut playthrough, &mut Vec::new()).unwrap() == ScriptStatus::Running {}
    assert!(playthrough.tick_count() >= TIMEOUT_TICKS);
    assert_eq!(playthrough.state().ending(&story), None);
}

#[test]
fn bounded_interruption_is_not_starvation() {
    let report = check_interrupted_story("Not(Is(count, 3))").report;
    assert!(report.problems.is_empty(), "{}", report.problems[0]);
    assert_eq!(count_starvation_notes(&report), 0);
    assert_eq!(report.meddling.durations.len(), 20);
    let [median_ticks, max_ticks] = report.meddling.get_median_and_max().unwrap();
    assert!(31 * 30 < median_ticks && median_ticks <= max_ticks && max_ticks < 600 * 30);
}

#[test]
fn finds_starvation_of_later_play_only() {
    let story = crate::support::load_prose(
        "",
        "If met:\n    Go to Again\n(Remember met for good.)\nThe end\nBeat: Again\nAnn: One two three four five six seven eight nine ten, and one two three four five six seven eight nine ten, and one two three four five six seven eight nine ten.\nThe end\n\nDialogue: Aside\nStarts: when the phone is shaken\nAnn: Oh!",
    );
    let report = CheckedStory::new(story.unwrap().into(), 0.1).report;
    let note = (report.notes.iter()).find(|note| note.kind == FindingKind::Starvation);
    assert!(note.unwrap().script.as_ref().unwrap().contains("remembers"));
}

#[test]
fn intervals_span_their_range_and_every_input_is_a_favourite() {
    let story = load_bears();
    let mut player = MeddlingPlayer::new(&story, 0);
    let intervals: Vec<_> = (0..2000).map(|_| player.draw_interval_ticks()).collect();
    let bounds = (intervals.iter().min(), intervals.iter().max());
    assert_eq!(bounds, (Some(&9), Some(&75)));
    let get_favourite = |seed| match MeddlingPlayer::new(&story, seed).mix() {
        InputMix::Favourite(input) => Some(input),
        _ => None,
    };
    let favourites: HashSet<_> = (0..1000).filter_map(get_favourite).collect();
    assert!((story.iter_reaction_inputs()).all(|input| favourites.contains(&input)));
}

fn assert_ends_for_meddling_player(name: &str) {
    let (statistics, notes) = find_starvation(&load_built_in_story(name), 400);
    let descriptions: Vec<_> = notes.iter().map(ToString::to_string).collect();
    assert!(notes.is_empty(), "{}", descriptions.join("\n"));
    assert_eq!(statistics.durations.len(), 400);
}

#[test]
fn bears_end_for_meddling_player() {
    assert_ends_for_meddling_player("bears");
}

#[test]
fn kite_ends_for_meddling_player() {
    assert_ends_for_meddling_player("stuck-kite");
}

#[test]
fn dominoes_end_for_meddling_player() {
    assert_ends_for_meddling_player("dominoes");
}

#[test]
fn heist_ends_for_meddling_player() {
    assert_ends_for_meddling_player("honey-heist");
}
