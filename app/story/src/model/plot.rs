//! Arcs, scenes, reactions and rules.

use super::{
    Action, Beat, Condition, Gesture, Id, Input, Line, Location, LocationKinds, Node, Operand,
    StoryObject, Topic,
};
use crate::diagnostic::Span;

/// A narrative thread that plays while its condition is true.
#[derive(Debug)]
pub struct StoryArc {
    /// The condition under which the arc is active.
    pub condition: Condition,
    /// Whether the arc resumes after an interruption. The default is true only if it has a
    /// director.
    pub resumes: Option<bool>,
    /// The scene that holds the arc's steps.
    pub scene: Id<Scene>,
    /// Source position of the arc name.
    pub origin: Span,
}

/// A story rule: a condition that must be true in every state. It is checked, not enforced.
#[derive(Debug)]
pub struct Invariant {
    /// The condition that must always hold.
    pub condition: Condition,
    /// The span of the rule.
    pub origin: Span,
}

/// A behaviour tree with roles. An arc's steps form a scene with no roles.
#[derive(Debug)]
pub struct Scene {
    /// The name and the allowed kinds of each role.
    pub roles: Vec<(String, LocationKinds)>,
    /// The root of the scene's steps.
    pub body: Node,
    /// Every operand that this scene, or a scene that it plays, controls.
    pub claims: Vec<Operand>,
    /// Hash of the source text. A restored save restarts the scene if it differs.
    pub fingerprint: u64,
    /// True if this scene, or a scene that it plays, has a director that offers choices.
    pub has_choices: bool,
    /// True if the scene contains any director.
    pub has_director: bool,
    /// The beat that owns this scene.
    pub beat: Option<Id<Beat>>,
    /// Source position of the scene's name, if it has one.
    pub origin: Span,
}

/// A named slot that records a scene for flashbacks.
#[derive(Debug)]
pub struct Memory;

/// An instantaneous response to an input.
#[derive(Clone, Debug)]
pub struct Reaction {
    /// The inputs that trigger the reaction.
    pub triggers: Vec<Input>,
    /// The condition under which the reaction is enabled.
    pub condition: Condition,
    /// The instantaneous steps to run.
    pub body: Node,
    /// The line that suggests the input to an idle player.
    pub hint: Option<Remark>,
    /// True if the reaction starts a dialogue.
    pub starts_dialogue: bool,
    /// Source position of the triggers.
    pub origin: Span,
}

/// A line with no effect on the state, such as a hint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Remark {
    /// The object that speaks.
    pub speaker: Id<StoryObject>,
    /// The line to speak.
    pub line: Id<Line>,
    /// What the line is about.
    pub topic: Option<Topic>,
    /// The gesture that accompanies the line.
    pub gesture: Option<Id<Gesture>>,
}

impl Remark {
    /// Returns the line of a `Say` action, with its roles bound to `cast`.
    pub fn from_say_action(action: &Action, cast: &[Location]) -> Option<Self> {
        let Action::Say(speaker, line, directions) = action else {
            return None;
        };
        Some(Self {
            speaker: speaker.resolve(cast).object()?,
            line: *line,
            topic: directions.resolve_topic(cast),
            gesture: directions.gestures.last().copied(),
        })
    }
}
