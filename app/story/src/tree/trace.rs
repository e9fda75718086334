//! Execution traces, for the checker. Normal play records none.

use super::TickContext;
use crate::diagnostic::Span;
use crate::model::{Id, Location, StoryObject};

/// A record of the steps that ran, for the checker.
pub type Trace = Vec<(TraceMark, Span)>;

/// What happened at a traced step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TraceMark {
    /// The step was entered.
    Entered,
    /// A leaf succeeded or started, or a sensor turned on.
    Passed,
    /// The step failed, and no ancestor handled the failure.
    Failed,
    /// The step could not move this object, which was at this location.
    MoveFailed(Id<StoryObject>, Location),
}

impl TickContext<'_> {
    pub(super) fn record_trace(&mut self, mark: TraceMark, origin: Span) {
        if let Some(trace) = &mut self.trace {
            trace.push((mark, origin));
        }
    }
}
