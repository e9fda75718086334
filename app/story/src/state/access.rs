//! Reports how a transition uses the blackboard's facts, for the checker. Normal play has no
//! observer.
//!
//! The checker executes a transition once for all states that agree on what it reads. Its proofs
//! therefore hold only if the tree reports every use of a variable, a played beat or the domino game.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Blackboard;
use crate::model::{Beat, Condition, Id, Location, Variable};

/// A use of the blackboard that is about to happen.
#[derive(Clone, Copy)]
pub enum Access<'a> {
    /// The condition is evaluated with this cast.
    Test(&'a Condition, &'a [Location]),
    /// The variable is overwritten without being read.
    Assign(Id<Variable>),
    /// The variable is read, and may be written.
    Update(Id<Variable>),
    /// The beat is recorded as played.
    MarkPlayed(Id<Beat>),
    /// The domino game and the variables in its settings are read, and may be written.
    Dominoes,
    /// The planner's preference variables are read.
    Planner,
    /// Every variable and played beat is copied to a memory.
    Snapshot,
}

/// Receives every [`Access`] to a blackboard.
pub trait AccessObserver: Send + Sync {
    /// Called before `access` takes effect on `board`.
    fn record_access(&self, board: &Blackboard, access: Access);
}

/// A blackboard's observer. It is not part of the state, so all handles compare equal.
#[derive(Clone, Default)]
pub struct ObserverHandle(pub Option<Arc<dyn AccessObserver>>);

impl PartialEq for ObserverHandle {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for ObserverHandle {}

impl Hash for ObserverHandle {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for ObserverHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Blackboard {
    pub(crate) fn report_access(&self, access: Access) {
        if let Some(observer) = &self.observer.0 {
            observer.record_access(self, access);
        }
    }
}
