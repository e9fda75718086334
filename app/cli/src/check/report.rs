//! Formats a check result as text or JSON.

use std::path::Path;

use picnic_analysis::check::{Finding, FindingKind, MeddlingStatistics, Report};
use picnic_story::TICKS_PER_SECOND;
use serde_json::{Value, json};

use super::CheckResult;
use crate::shell;

/// Findings shown per kind. Further findings usually have the same cause.
const MAX_FINDINGS_PER_KIND: usize = 5;
/// Maximum number of load errors or findings about files shown. Each needs a separate fix.
const MAX_INDEPENDENT_FINDINGS: usize = 20;

/// Formats `count` with thousands separators and pluralises `noun`: "1 game", "12,000 states".
pub fn format_count(count: usize, noun: &str) -> String {
    let mut digits = count.to_string();
    for index in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(index, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn format_text(result: &CheckResult) -> String {
    let notes = result.notes.iter();
    let problems: Vec<_> = result
        .problems
        .iter()
        .map(|(finding, script_path)| (finding, script_path.as_deref()))
        .collect();
    let mut sections = format_findings(result, &problems, MAX_FINDINGS_PER_KIND);
    let mut notes: Vec<_> = notes
        .map(|(note, script_path)| (note, script_path.as_deref()))
        .collect();
    notes.sort_by_key(|entry| entry.0.kind);
    sections.extend(format_findings(result, &notes, 1));
    let count = match result.problems.len() {
        0 => "no problems".to_owned(),
        count => format_count(count, "problem"),
    };
    let summary = result.report.as_ref().map_or_else(
        || format!("{count}\n  It does not load, so it was not explored."),
        |report| format!("{count}\n{}", format_coverage(result, report)),
    );
    sections.push(format!("{}: {summary}\n", result.name.display()));
    sections.join("\n\n")
}

fn format_findings(
    result: &CheckResult,
    findings: &[(&Finding, Option<&Path>)],
    max_per_kind: usize,
) -> Vec<String> {
    let mut sections = Vec::new();
    for group in findings.chunk_by(|a, b| a.0.kind == b.0.kind) {
        let max_per_kind = match group[0].0.kind {
            FindingKind::CompileError
            | FindingKind::IgnoredDocument
            | FindingKind::UnusedFile
            | FindingKind::AmbiguousRecording
            | FindingKind::InexactRecording
            | FindingKind::MissingRecording => MAX_INDEPENDENT_FINDINGS,
            FindingKind::Starvation => MAX_FINDINGS_PER_KIND,
            _ => max_per_kind,
        };
        for (finding, script_path) in group.iter().take(max_per_kind) {
            let replay_hint = script_path.map(|script_path| {
                let (story, script_path) = (
                    shell::quote_path(&result.name),
                    shell::quote_path(script_path),
                );
                format!("\n  To see it: picnic rehearse {story} --script {script_path}")
            });
            sections.push(format!("{finding}{}", replay_hint.unwrap_or_default()));
        }
        if let Some(omitted_count) = group
            .len()
            .checked_sub(max_per_kind)
            .filter(|&count| count > 0)
        {
            sections.push(format!(
                "and {omitted_count} more of the kind `{}`; --json lists them all",
                group[0].0.kind.name()
            ));
        }
    }
    sections
}

fn format_coverage(result: &CheckResult, report: &Report) -> String {
    let (states, games) = (
        format_count(report.coverage.state_count, "state"),
        format_count(report.coverage.game_count as usize, "random game"),
    );
    let is_stuck = (result.problems.iter())
        .any(|problem| matches!(problem.0.kind, FindingKind::DeadEnd | FindingKind::Loop));
    let mut lines = Vec::new();
    if report.is_exhaustive {
        let input_timing = match report.is_on_every_tick {
            true => "on every tick",
            false => "between every two events",
        };
        lines.push(format!(
            "Exhaustive: {states}, with every input tried {input_timing}, and every outcome of chance."
        ));
        let needs_timing = report
            .notes
            .iter()
            .any(|note| note.kind == FindingKind::NeedsTiming);
        lines.extend(
            (!is_stuck && !needs_timing)
                .then(|| "An ending can be reached from every one of them.".to_owned()),
        );
        lines.extend(format_explored_hands(report));
        const SAMPLED_SEEDS: &str = "other seeds of the dealer and the planner";
        let sampled_aspects = match (report.is_on_every_tick, report.has_seeds) {
            (true, false) => None,
            (true, true) => Some(format!("The {SAMPLED_SEEDS}")),
            (false, false) => Some("Finer timings".to_owned()),
            (false, true) => Some(format!("Finer timings and the {SAMPLED_SEEDS}")),
        };
        lines.extend(
            sampled_aspects.map(|aspects| format!("{aspects} were only sampled, in {games}.")),
        );
    } else {
        let depth = match report.coverage.input_depth.checked_sub(1) {
            None => String::new(),
            Some(0) => ", with all that can happen before the first input".to_owned(),
            Some(inputs) => format!(
                ", with every first play of up to {}",
                format_count(inputs, "input")
            ),
        };
        lines.push("Too large to exhaust, so this is not a proof.".to_owned());
        lines.push(format!(
            "Explored: {states}{depth}. Inputs were tried between events."
        ));
        lines.push(format!(
            "Sampled: the rest, finer timings and the dealer's and the planner's seeds, in {games}."
        ));
        lines.extend(
            (!is_stuck)
                .then(|| "A way to an ending was found from each of those games.".to_owned()),
        );
    }
    if report.hands.proved_count > 0 {
        lines.push(format!(
            "On their own, {} and {} were proved to finish the plot in every order of play.",
            format_count(report.hands.proved_count, "hand"),
            format_count(report.hands.proved_redeal_count, "redeal")
        ));
    }
    if report.coverage.history_count > 1 {
        lines.push(format!(
            "Started from {} different memories of earlier plays.",
            report.coverage.history_count
        ));
    }
    lines.extend(format_meddling(&report.meddling));
    lines.push(format!(
        "Reached: {} of {}, and {}.",
        report.arcs_reached.len(),
        format_count(result.arc_names.len(), "arc"),
        format_count(report.endings_reached.len(), "ending")
    ));
    format!("  {}", lines.join("\n  "))
}

/// States which seeds an exhaustive search depends on.
fn format_explored_hands(report: &Report) -> Option<String> {
    let hands = &report.hands;
    if hands.explored_seeds.is_empty() {
        return (report.has_seeds)
            .then(|| "That holds for four of the planner's seeds.".to_owned());
    }
    let redeal_clause = match report.has_kept_hand {
        true => ", and without a redeal after an interruption",
        false => "",
    };
    Some(format!(
        "That holds for {} of dominoes, with {} of the library's {}{redeal_clause}.",
        format_count(hands.explored_seeds.len(), "hand"),
        hands.explored_castings.len(),
        format_count(hands.casting_count, "cast scene")
    ))
}

fn format_meddling(statistics: &MeddlingStatistics) -> Option<String> {
    let finished_count = statistics.durations.len();
    let game_count = Some(finished_count + statistics.timeout_count).filter(|&count| count > 0)?;
    let durations = statistics.get_median_and_max().map(|durations| {
        let [median, max] = durations.map(|ticks| ticks as f32 / (60 * TICKS_PER_SECOND) as f32);
        format!(", in {median:.1} minutes at the median and {max:.1} at most")
    });
    Some(format!(
        "A child who never stops meddling finished {finished_count} of {}{}.",
        format_count(game_count, "game"),
        durations.unwrap_or_default()
    ))
}

pub(super) fn format_json(result: &CheckResult) -> String {
    let to_json = |finding: &Finding, script_path: Option<&Path>| {
        json!({
            "kind": finding.kind.name(),
            "message": finding.message,
            "file": finding.location.as_ref().map(|location| &location.file),
            "line": finding.location.as_ref().map(|location| location.line),
            "text": finding.to_string(),
            "script": finding.script,
            "script_file": script_path.map(Path::to_string_lossy),
        })
    };
    let report = result.report.as_ref();
    let problems = result
        .problems
        .iter()
        .map(|(finding, script_path)| to_json(finding, script_path.as_deref()));
    let notes = result
        .notes
        .iter()
        .map(|(note, script_path)| to_json(note, script_path.as_deref()));
    let meddling = report.map(|report| {
        let durations = report.meddling.get_median_and_max();
        let get_seconds =
            |index: usize| durations.map(|ticks| ticks[index].div_ceil(TICKS_PER_SECOND.into()));
        json!({
            "finished": report.meddling.durations.len(),
            "timed_out": report.meddling.timeout_count,
            "median_seconds": get_seconds(0),
            "max_seconds": get_seconds(1),
        })
    });
    json!({
        "story": result.name.to_string_lossy(),
        "problems": problems.collect::<Value>(),
        "notes": notes.collect::<Value>(),
        "states": report.map_or(0, |report| report.coverage.state_count),
        "exhaustive": report.is_some_and(|report| report.is_exhaustive),
        "games": report.map_or(0, |report| report.coverage.game_count),
        "hands": report.map(|report| json!({
            "explored": report.hands.explored_seeds.len(),
            "proved": report.hands.proved_count,
            "proved_redeals": report.hands.proved_redeal_count,
        })),
        "meddling": meddling,
        "arcs": result.arc_names,
        "arcs_reached": report.map_or(&[][..], |report| &report.arcs_reached),
        "endings_reached": report.map_or(&[][..], |report| &report.endings_reached),
    })
    .to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_count_inserts_thousands_separators() {
        let formatted_counts =
            [1, 999, 1000, 123_456, 1_234_567].map(|count| format_count(count, "state"));
        assert_eq!(
            formatted_counts,
            [
                "1 state",
                "999 states",
                "1,000 states",
                "123,456 states",
                "1,234,567 states"
            ]
        );
    }
}
