//! A position in a behaviour tree, as plain data.

use super::{DialoguePhase, DialogueState, NetworkState, PlannerState, SceneInstance};
use crate::model::{Node, NodeKind};

/// The execution position within one node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cursor {
    /// The node has not started.
    NotStarted,
    /// An action whose timer is on the blackboard.
    ActionRunning,
    /// A wait, with the ticks left.
    Waiting(u32),
    /// Execution is in the child with this index or, for a loop, in this iteration.
    InChild(u16, Box<Cursor>),
    /// A loop whose previous iteration took no time starts this iteration on the next tick.
    BeforeIteration(u16),
    /// Execution is in all children in parallel. Finished children are `None`.
    InParallel(Vec<Option<Cursor>>),
    /// Execution is in another scene.
    InScene(Box<SceneInstance>),
    /// Execution is in one of a dialogue's beats.
    InDialogue(Box<DialogueState>),
    /// Execution is in an interval network.
    InNetwork(Box<NetworkState>),
    /// Execution is in the planner director.
    InPlanner(Box<PlannerState>),
}

impl Cursor {
    /// Lists the directly running scenes, excluding those nested in them.
    pub fn list_scenes(&self) -> Vec<&SceneInstance> {
        match self {
            Self::InChild(_, inner) => inner.list_scenes(),
            Self::InParallel(children) => children
                .iter()
                .flatten()
                .flat_map(Self::list_scenes)
                .collect(),
            Self::InScene(instance) => vec![instance],
            _ => Vec::new(),
        }
    }

    /// Returns the cursor from `node` to the first leaf for which `find` returns a position.
    pub fn find_path(node: &Node, find: &impl Fn(&NodeKind) -> Option<Self>) -> Option<Self> {
        let mut children = node.children().iter().enumerate();
        let match_below =
            children.find_map(|(index, child)| Some((index, Self::find_path(child, find)?)));
        let Some((index, inner)) = match_below else {
            return find(&node.kind);
        };
        Some(match &node.kind {
            NodeKind::While(..) | NodeKind::Remember(..) => inner,
            NodeKind::Parallel(children) | NodeKind::Race(children) => {
                let mut children = vec![Some(Self::NotStarted); children.len()];
                children[index] = Some(inner);
                Self::InParallel(children)
            }
            _ => Self::InChild(index as u16, Box::new(inner)),
        })
    }

    /// Advances the timers in this subtree by `ticks`.
    pub fn advance_timers(&mut self, ticks: u32) {
        match self {
            Self::NotStarted | Self::ActionRunning => {}
            Self::Waiting(remaining_ticks) => {
                *remaining_ticks = remaining_ticks.saturating_sub(ticks)
            }
            Self::InChild(_, inner) => inner.advance_timers(ticks),
            Self::BeforeIteration(iteration) => {
                *self = Self::InChild(*iteration, Box::new(Self::NotStarted))
            }
            Self::InParallel(children) => children
                .iter_mut()
                .flatten()
                .for_each(|child| child.advance_timers(ticks)),
            Self::InScene(instance) => instance.cursor.advance_timers(ticks),
            Self::InNetwork(network) => network.advance_timers(ticks),
            Self::InPlanner(planner) => planner.advance_timers(ticks),
            Self::InDialogue(dialogue) if dialogue.phase == DialoguePhase::Deferred => {
                dialogue.phase = DialoguePhase::Entering
            }
            Self::InDialogue(dialogue) => dialogue.beat.cursor.advance_timers(ticks),
        }
    }

    /// Returns the ticks until the next timer in this subtree expires, if one is running.
    pub fn ticks_until_event(&self) -> Option<u32> {
        match self {
            Self::NotStarted | Self::ActionRunning => None,
            Self::Waiting(remaining_ticks) => Some(*remaining_ticks),
            Self::InChild(_, inner) => inner.ticks_until_event(),
            Self::BeforeIteration(_) => Some(1),
            Self::InParallel(children) => (children.iter().flatten())
                .filter_map(Self::ticks_until_event)
                .min(),
            Self::InScene(instance) => instance.cursor.ticks_until_event(),
            Self::InNetwork(network) => network.ticks_until_event(),
            Self::InPlanner(planner) => planner.ticks_until_event(),
            Self::InDialogue(dialogue) if dialogue.phase == DialoguePhase::Deferred => Some(1),
            Self::InDialogue(dialogue) => dialogue.beat.cursor.ticks_until_event(),
        }
    }

    /// Returns the current child's index and cursor. If the index is not below `child_count`, first
    /// enters the child that `select_child` returns.
    pub(crate) fn enter_child(
        &mut self,
        child_count: usize,
        select_child: impl FnOnce() -> usize,
    ) -> (&mut u16, &mut Self) {
        if !matches!(self, Self::InChild(index, _) if usize::from(*index) < child_count) {
            *self = Self::InChild(select_child() as u16, Box::new(Self::NotStarted));
        }
        match self {
            Self::InChild(index, inner) => (index, inner),
            _ => {
                unreachable!("cursor must be InChild after entering one of {child_count} children")
            }
        }
    }
}
