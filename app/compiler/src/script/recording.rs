//! Records a playthrough as a script. Each input is timed from a preceding line, so the script
//! reads like the story and stays valid when line durations change.

use std::fmt::Write;

use picnic_story::random::{RecordingRng, ScriptedRng};
use picnic_story::{Diagnostics, PlayHistory, SeededRng, Story, StoryEvent, TICKS_PER_SECOND};

use super::VERSION;
use crate::command::Command;
use crate::source_format::{format_name, format_seconds, quote_string};

/// Maximum duration of a `Wait` step. Other steps time out after half of this.
const MAX_WAIT_TICKS: u64 = 3600 * TICKS_PER_SECOND as u64;

/// Returns a script that reproduces the playthrough from `seed` and `history`, with each of `commands` at its
/// tick, up to `end_tick`. The script fails if its lines no longer occur, so it serves as a
/// regression test.
pub fn record_script(
    story: &Story,
    (seed, history): (u64, &PlayHistory),
    commands: &[(u64, Command)],
    end_tick: u64,
) -> Result<String, Diagnostics> {
    record_script_with_rng(
        story,
        (SeededRng::new(seed).into(), history),
        commands,
        end_tick,
    )
}

/// Like [`record_script`], but draws random results from `rng` instead of a seed.
pub fn record_script_with_rng(
    story: &Story,
    (mut rng, history): (ScriptedRng, &PlayHistory),
    commands: &[(u64, Command)],
    end_tick: u64,
) -> Result<String, Diagnostics> {
    let (mut state, mut draws, mut steps) =
        (history.create_initial_state(story), Vec::new(), Vec::new());
    let (mut current_tick, mut events) = (0, Vec::new());
    let checkpoints = commands
        .iter()
        .map(|(tick, command)| (*tick, Some(command)));
    for (tick, command) in checkpoints.chain([(end_tick, None)]) {
        let (recording_rng, mut segment) = (
            &mut RecordingRng(&mut rng, &mut draws),
            Segment::new(current_tick),
        );
        segment.handle_events(story, current_tick, &mut events);
        // A script's first step comes after the first tick.
        while current_tick < tick.max(1) {
            let remaining_ticks = u32::try_from(tick.max(1) - current_tick).unwrap_or(u32::MAX);
            let step_ticks = state
                .ticks_until_event()
                .map_or(remaining_ticks, |ticks| ticks.min(remaining_ticks));
            state.advance_ticks(story, step_ticks, recording_rng, &mut events);
            current_tick += u64::from(step_ticks);
            segment.handle_events(story, current_tick, &mut events);
        }
        let has_ended = command.is_none() && state.board.ending.is_some();
        steps.extend(segment.into_steps((!has_ended).then_some(current_tick)));
        steps.extend(has_ended.then(|| "Ends".to_owned()));
        if let Some(command) = command {
            command.resolve_and_apply(story, |resolved| {
                resolved.apply(story, &mut state, recording_rng, &mut events, None)
            })?;
            steps.push(command.to_string());
        }
    }
    let mut text = format!("(\n    version: {VERSION},\n");
    if !history.variables.is_empty() {
        let format_entry = |(name, value): (&String, &String)| {
            format!("{}: {}", quote_string(name), quote_string(value))
        };
        let entries: Vec<_> = history.variables.iter().map(format_entry).collect();
        _ = writeln!(text, "    remembers: {{ {} }},", entries.join(", "));
    }
    if !history.endings.is_empty() {
        let names: Vec<_> = history
            .endings
            .iter()
            .map(|name| quote_string(name))
            .collect();
        _ = writeln!(text, "    found: [{}],", names.join(", "));
    }
    if !draws.is_empty() {
        _ = writeln!(text, "    luck: {draws:?},");
    }
    let steps: String = steps
        .iter()
        .map(|step| format!("        {step},\n"))
        .collect();
    Ok(format!(
        "{text}    steps: [\n{steps}        Picture,\n    ],\n)\n"
    ))
}

/// The interval between two commands.
struct Segment {
    /// The tick from which the next step is timed.
    start_tick: u64,
    /// Steps that wait for a line, each with the tick of its first occurrence.
    sync_points: Vec<(u64, String)>,
}

impl Segment {
    fn new(start_tick: u64) -> Self {
        let sync_points = Vec::new();
        Self {
            start_tick,
            sync_points,
        }
    }

    fn handle_events(&mut self, story: &Story, tick: u64, events: &mut Vec<StoryEvent>) {
        for event in events
            .drain(..)
            .filter(|_| tick - self.start_tick < MAX_WAIT_TICKS / 4)
        {
            let step = match event {
                StoryEvent::LineStarted(speaker, line) => {
                    let (speaker, text) = (story.objects.name(speaker), story.line_text(line));
                    format!("Says({}, {})", format_name(speaker), quote_string(text))
                }
                _ => continue,
            };
            if self.sync_points.iter().all(|point| point.1 != step) {
                self.sync_points.push((tick, step));
            }
        }
    }

    /// Returns the first sync point, which verifies the previous command's effect, the last sync
    /// point, and the wait from there to `end_tick`.
    fn into_steps(mut self, end_tick: Option<u64>) -> Vec<String> {
        if self.sync_points.len() > 2 {
            self.sync_points.drain(1..self.sync_points.len() - 1);
        }
        let start_tick = self
            .sync_points
            .last()
            .map_or(self.start_tick.max(1), |point| point.0);
        let mut steps: Vec<_> = self.sync_points.into_iter().map(|point| point.1).collect();
        // A wait at the start of a script counts from before the first tick.
        let is_first_step = steps.is_empty() && self.start_tick == 0;
        let mut remaining_ticks = end_tick.map_or(0, |tick| {
            tick - start_tick + u64::from(is_first_step && tick > start_tick)
        });
        while remaining_ticks > 0 {
            steps.push(format!(
                "Wait({})",
                format_seconds(remaining_ticks.min(MAX_WAIT_TICKS))
            ));
            remaining_ticks -= remaining_ticks.min(MAX_WAIT_TICKS);
        }
        steps
    }
}
