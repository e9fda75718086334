//! The recorded history of one timeline branch.

use std::sync::Arc;

use picnic_analysis::inspect::{self, IntervalPhase};
use picnic_compiler::Command;
use picnic_story::{Playthrough, Save, StoryEvent, TICKS_PER_SECOND};

/// Maximum number of ticks between snapshots, which bounds the cost of a seek.
const SNAPSHOT_INTERVAL_TICKS: u64 = 3 * TICKS_PER_SECOND as u64;

#[derive(Clone)]
pub(crate) struct History {
    pub seed: u64,
    pub end_tick: u64,
    /// The tick at which this branch forked from its parent.
    pub fork_tick: Option<u64>,
    pub commands: Vec<(u64, Command)>,
    pub lines: Vec<TranscriptLine>,
    pub arcs: Vec<TickSpan>,
    pub networks: Vec<NetworkRun>,
    /// Snapshots by tick, including one after every command. Saves refer to names, so they remain
    /// valid after an edit.
    snapshots: Vec<(u64, Arc<Save>)>,
}

/// A line of the transcript.
#[derive(Clone)]
pub(crate) struct TranscriptLine {
    pub tick: u64,
    pub text: Arc<str>,
}

/// The tick range in which an arc or an interval was active.
#[derive(Clone)]
pub(crate) struct TickSpan {
    pub name: String,
    pub start: Option<u64>,
    pub end: Option<u64>,
    pub is_sensor: bool,
}

/// One execution of an interval network.
#[derive(Clone)]
pub(crate) struct NetworkRun {
    pub span: TickSpan,
    pub intervals: Vec<TickSpan>,
}

impl TickSpan {
    fn new(name: &str, start: Option<u64>) -> Self {
        Self {
            name: name.to_owned(),
            start,
            end: None,
            is_sensor: false,
        }
    }

    fn truncate_after(&mut self, tick: u64) {
        self.start.take_if(|span_tick| *span_tick > tick);
        self.end.take_if(|span_tick| *span_tick > tick);
    }
}

impl History {
    pub fn new(playthrough: &Playthrough, seed: u64) -> Self {
        let (commands, lines, arcs, networks) = Default::default();
        let snapshots = vec![(playthrough.tick_count(), playthrough.to_save().into())];
        Self {
            seed,
            end_tick: playthrough.tick_count(),
            fork_tick: None,
            commands,
            lines,
            arcs,
            networks,
            snapshots,
        }
    }

    pub fn record_snapshot(&mut self, playthrough: &Playthrough) {
        self.snapshots
            .push((playthrough.tick_count(), playthrough.to_save().into()));
    }

    /// Returns the latest snapshot at or before `tick`.
    pub fn find_snapshot(&self, tick: u64) -> &Save {
        &self.snapshots[self
            .snapshots
            .partition_point(|snapshot| snapshot.0 <= tick)
            .max(1)
            - 1]
        .1
    }

    /// Records the current tick of `playthrough` and the `events` emitted since the previous call.
    pub fn record_tick(&mut self, playthrough: &Playthrough, events: &[StoryEvent]) {
        let (story, tick) = (playthrough.story(), playthrough.tick_count());
        self.end_tick = tick;
        let descriptions = events
            .iter()
            .filter_map(|event| event.format_description(story));
        self.lines.extend(descriptions.map(|text| TranscriptLine {
            tick,
            text: text.into(),
        }));
        if self
            .snapshots
            .last()
            .is_none_or(|snapshot| tick - snapshot.0 >= SNAPSHOT_INTERVAL_TICKS)
        {
            self.record_snapshot(playthrough);
        }
        let active_arcs = story
            .arcs
            .iter()
            .filter(|entry| playthrough.state().is_playing(entry.0));
        let mut active_arcs: Vec<_> = active_arcs.map(|entry| story.arcs.name(entry.0)).collect();
        for span in self.arcs.iter_mut().filter(|span| span.end.is_none()) {
            let index = active_arcs.iter().position(|name| *name == span.name);
            span.end = index
                .map(|index| active_arcs.remove(index))
                .is_none()
                .then_some(tick);
        }
        self.arcs.extend(
            active_arcs
                .into_iter()
                .map(|name| TickSpan::new(name, Some(tick))),
        );
        self.record_networks(playthrough);
    }

    fn record_networks(&mut self, playthrough: &Playthrough) {
        let (tick, intervals) = (
            playthrough.tick_count(),
            inspect::report_intervals(playthrough.story(), playthrough.state()),
        );
        for run in self
            .networks
            .iter_mut()
            .filter(|run| run.span.end.is_none())
        {
            let iter_run_intervals = || {
                intervals
                    .iter()
                    .filter(|interval| interval.network == run.span.name)
            };
            let has_collapsed =
                (iter_run_intervals().zip(&run.intervals)).any(|(interval, span)| {
                    interval.phase == IntervalPhase::Future && span.start.is_some()
                });
            if iter_run_intervals().next().is_none() || has_collapsed {
                run.span.end = Some(tick);
            }
        }
        for interval in &intervals {
            let is_active_run =
                |run: &NetworkRun| run.span.end.is_none() && run.span.name == interval.network;
            let index = self
                .networks
                .iter()
                .rposition(is_active_run)
                .unwrap_or_else(|| {
                    let span = TickSpan::new(&interval.network, Some(tick));
                    self.networks.push(NetworkRun {
                        span,
                        intervals: Vec::new(),
                    });
                    self.networks.len() - 1
                });
            let spans = &mut self.networks[index].intervals;
            let index = spans
                .iter()
                .position(|span| span.name == interval.name)
                .unwrap_or_else(|| {
                    spans.push(TickSpan {
                        is_sensor: interval.is_sensor,
                        ..TickSpan::new(&interval.name, None)
                    });
                    spans.len() - 1
                });
            let span = &mut spans[index];
            span.start = span
                .start
                .or((interval.phase != IntervalPhase::Future).then_some(tick));
            span.end = span
                .end
                .or((interval.phase == IntervalPhase::Past).then_some(tick));
        }
    }

    pub fn truncate_after(&mut self, tick: u64) {
        self.end_tick = tick;
        self.commands.retain(|command| command.0 <= tick);
        self.lines.retain(|line| line.tick <= tick);
        self.snapshots.retain(|snapshot| snapshot.0 <= tick);
        self.arcs
            .iter_mut()
            .for_each(|span| span.truncate_after(tick));
        self.arcs.retain(|span| span.start.is_some());
        for run in &mut self.networks {
            (run.intervals.iter_mut().chain([&mut run.span]))
                .for_each(|span| span.truncate_after(tick));
        }
        self.networks.retain(|run| run.span.start.is_some());
    }
}
