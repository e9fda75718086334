//! Networks of intervals, for the `Intervals` director.

use super::{Condition, Id, InputPattern, Node, Operand, Scene};
use crate::diagnostic::Span;
use crate::intervals::Projection;

/// A network of intervals under temporal constraints.
#[derive(Debug)]
pub struct Network {
    /// The scene that has the network's roles. Its body is the `Intervals` node.
    pub scene: Id<Scene>,
    /// The intervals, in source order.
    pub intervals: Vec<Interval>,
    /// The name and source position of each interval.
    pub labels: Vec<(String, Span)>,
    /// The constraints, projected onto past, now and future.
    pub projection: Projection,
    /// Bit masks over `intervals`. `networks` is a subset of `actions`.
    pub sensors: u64,
    /// Bit mask of the action intervals.
    pub actions: u64,
    /// Bit mask of the intervals that are nested networks.
    pub networks: u64,
    /// True if the camera follows the running actions.
    pub has_camera_tracking: bool,
}

/// One interval of a [`Network`].
#[derive(Debug)]
pub enum Interval {
    /// An interval that only carries constraints.
    Passive,
    /// An interval whose start and end are observed.
    Sensor(Sensor),
    /// The action's steps, and the subjects of its camera shot.
    Action(Node, Vec<Operand>),
}

/// What a sensor interval observes.
#[derive(Debug)]
pub enum Sensor {
    /// Active while the condition holds.
    While(Condition),
    /// True within this distance in mat widths or, with `None`, on contact.
    Near(Operand, Operand, Option<f32>),
    /// Activated by a matching input.
    On(InputPattern),
}

impl Network {
    /// Returns the step of the interval at index `interval`, or `None` if it is not an action.
    pub fn find_action(&self, interval: usize) -> Option<&Node> {
        match self.intervals.get(interval)? {
            Interval::Action(node, _) => Some(node),
            _ => None,
        }
    }

    /// Returns the step of each action interval.
    pub fn iter_actions(&self) -> impl Iterator<Item = &Node> {
        (0..self.intervals.len()).filter_map(|index| self.find_action(index))
    }
}
