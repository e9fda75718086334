//! The nodes of the behaviour tree, and the conditions that they test.

use serde::Deserialize;

use super::{
    Affordance, Attribute, Beat, Dialogue, FileName, Gait, Gesture, Id, InputPattern, Line,
    Location, Memory, Mood, Network, Scene, Shape, SoundEffect, Topic, Variable,
};
use crate::diagnostic::Span;

/// An argument of a step: a fixed location, or a role that the cast resolves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// A location known at compile time.
    Fixed(Location),
    /// An index into the scene's roles.
    Role(u8),
}

impl Operand {
    /// Returns the location, looking a role up in `cast`.
    pub fn resolve(self, cast: &[Location]) -> Location {
        match self {
            Self::Fixed(location) => location,
            Self::Role(role) => cast[usize::from(role)],
        }
    }
}

/// A node of the behaviour tree.
#[derive(Clone, Debug)]
pub struct Node {
    /// The node's behaviour and children.
    pub kind: NodeKind,
    /// The span of the step.
    pub origin: Span,
}

/// The behaviour of a [`Node`].
#[derive(Clone, Debug)]
pub enum NodeKind {
    /// Runs the children in order, until one fails.
    Sequence(Vec<Node>),
    /// Runs the children in order, until one succeeds.
    Selector(Vec<Node>),
    /// Runs its children in order, and reports and skips any that fail.
    LenientSequence(Vec<Node>),
    /// Runs one child, drawn with these weights.
    Chance(Vec<u16>, Vec<Node>),
    /// Runs all children concurrently, until all finish.
    Parallel(Vec<Node>),
    /// Runs all children concurrently, until one finishes.
    Race(Vec<Node>),
    /// Repeats the child the given number of times, or indefinitely for `None`.
    Repeat(Option<u16>, Box<Node>),
    /// Runs the child while the condition holds.
    While(Condition, Box<Node>),
    /// Runs the first child if the condition holds, or else the second, if there is one.
    If(Condition, Vec<Node>),
    /// Runs the first child whose condition holds, if there is one.
    Switch(Vec<Condition>, Vec<Node>),
    /// Runs one child, a different one each time. The variable records which have run.
    Variants(VariantOrder, Id<Variable>, Vec<Node>),
    /// Calls a scene with these role bindings.
    Play(Id<Scene>, Vec<Operand>),
    /// The body of a dialogue's scene.
    Dialogue(Id<Dialogue>),
    /// Ends the current beat and enters this one.
    GoTo(Id<Beat>),
    /// Plays one game of dominoes.
    Dominoes,
    /// Plays the scenes of the last game, between titles.
    Premiere,
    /// The body of a network's scene.
    Intervals(Id<Network>),
    /// The body of the planner's scene.
    Web,
    /// Plays the second operand's scene for this affordance, with the first operand as its user.
    Use(Id<Affordance>, [Operand; 2]),
    /// Records its child, a `Play`, for flashbacks.
    Remember(Id<Memory>, Box<Node>),
    /// Replays a memory.
    Flashback(Id<Memory>),
    /// Requests a camera shot until it is halted.
    Shot(Framing, Vec<Operand>),
    /// Waits for this many ticks.
    Wait(u32),
    /// Waits until the condition holds.
    Until(Condition),
    /// Waits until the player gives an input.
    Await(Box<InputWait>),
    /// Succeeds if the condition holds, and fails otherwise.
    Check(Condition),
    /// Performs an action.
    Do(Action),
}

/// The order in which [`NodeKind::Variants`] runs its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariantOrder {
    /// At random. All run before any repeats, and none runs twice in succession.
    Shuffle,
    /// In source order, starting again after the last.
    Cycle,
    /// In source order, and then always the last.
    Stopping,
}

/// The arguments of [`NodeKind::Await`].
#[derive(Clone, Debug)]
pub struct InputWait {
    /// Any one of these ends the wait.
    pub inputs: Vec<InputPattern>,
    /// `Say` actions. The first whose condition holds is the first hint.
    pub hints: Vec<(Condition, Action)>,
}

impl Node {
    /// Returns a node that does nothing, located at `origin`.
    pub fn empty(origin: Span) -> Self {
        let kind = NodeKind::Sequence(Vec::new());
        Self { kind, origin }
    }

    /// Returns the direct children, without entering called scenes.
    pub fn children(&self) -> &[Node] {
        use NodeKind::*;
        match &self.kind {
            Sequence(children)
            | Selector(children)
            | LenientSequence(children)
            | Parallel(children)
            | Race(children) => children,
            Chance(_, children) | If(_, children) => children,
            Switch(_, children) | Variants(.., children) => children,
            Repeat(_, body) | While(_, body) | Remember(_, body) => std::slice::from_ref(body),
            Play(..) | Dialogue(_) | GoTo(_) | Wait(_) | Until(_) | Check(_) | Do(_) => &[],
            Await(_) => &[],
            Dominoes | Premiere | Intervals(_) | Web | Use(..) | Flashback(_) | Shot(..) => &[],
        }
    }

    /// Like [`Node::children`], for modification.
    pub fn children_mut(&mut self) -> &mut [Node] {
        use NodeKind::*;
        match &mut self.kind {
            Sequence(children) | Selector(children) | LenientSequence(children) => children,
            Parallel(children) | Race(children) | Chance(_, children) | If(_, children) => children,
            Switch(_, children) | Variants(.., children) => children,
            Repeat(_, body) | While(_, body) | Remember(_, body) => std::slice::from_mut(body),
            _ => &mut [],
        }
    }

    /// Returns true if the node is instantaneous, not counting its children.
    pub fn is_instant(&self) -> bool {
        use Action::{Add, Earn, Face, Feel, Mark, Music, Put, Set, Sound, Turn};
        use NodeKind::{
            Chance, Check, Do, If, LenientSequence, Selector, Sequence, Switch, Variants,
        };
        matches!(
            self.kind,
            Sequence(_)
                | LenientSequence(_)
                | Selector(_)
                | Chance(..)
                | If(..)
                | Switch(..)
                | Variants(..)
                | Check(_)
                | Do(Feel(..) | Face(..) | Turn(..) | Put(..) | Set(..) | Add(..) | Mark(..))
                | Do(Sound(_) | Music(_) | Earn(_))
        )
    }

    /// Returns true for `Hold`, which intentionally waits until it is halted.
    pub fn is_hold(&self) -> bool {
        matches!(&self.kind, NodeKind::Until(Condition::Any(operands)) if operands.is_empty())
    }

    /// Visits this node and its descendants in pre-order, without entering the scenes that they
    /// play.
    pub fn visit_subtree<'a>(&'a self, visitor: &mut impl FnMut(&'a Node)) {
        visitor(self);
        for child in self.children() {
            child.visit_subtree(visitor);
        }
    }
}

/// A leaf that changes the blackboard.
#[derive(Clone, Debug)]
pub enum Action {
    /// Speaks a line.
    Say(Operand, Id<Line>, StageDirections),
    /// Performs a gesture.
    Act(Operand, Id<Gesture>),
    /// Sets a mood.
    Feel(Operand, Id<Mood>),
    /// Turns the first operand toward the second.
    Face(Operand, Operand),
    /// Adds this many degrees to the operand's [yaw](crate::ObjectState::yaw).
    Turn(Operand, u16),
    /// Moves `object` to `destination`. If `holder` is set, that character must be holding it.
    Travel {
        /// The object that moves.
        object: Operand,
        /// The destination of the movement. An object that cannot hold `object` stands for its spot.
        destination: Operand,
        /// The kind of movement.
        gait: Gait,
        /// The character that throws or gives `object`.
        holder: Option<Operand>,
    },
    /// The first operand walks to the free standing spot nearest to the second.
    Approach(Operand, Operand),
    /// Places the first operand at the second, instantly.
    Put(Operand, Operand),
    /// Sets or clears an attribute.
    Mark(Operand, Id<Attribute>, bool),
    /// Assigns a value to a variable.
    Set(Id<Variable>, i32),
    /// Adds an amount to a variable.
    Add(Id<Variable>, i32),
    /// Plays a sound effect.
    Sound(SoundEffect),
    /// Changes the music to this track, or stops it.
    Music(Option<Id<FileName>>),
    /// Awards the sticker of this secret. It changes no state.
    Earn(Id<()>),
    /// Ends the story with this ending.
    End(Id<()>),
}

/// The stage directions that open a line.
#[derive(Clone, Debug, Default)]
pub struct StageDirections {
    /// The mood that the speaker takes on.
    pub mood: Option<Id<Mood>>,
    /// The gestures to play. No two share a layer.
    pub gestures: Vec<Id<Gesture>>,
    /// Who or what the line is addressed to.
    pub addressee: Option<Operand>,
    /// The object that the line is about.
    pub topic_object: Option<Operand>,
    /// The shape that the line is about.
    pub topic_shape: Option<Id<Shape>>,
    /// The others who say the line at the same time, if they are on the mat.
    pub chorus: Vec<Operand>,
}

impl StageDirections {
    /// Returns what the line is about, with its roles bound to `cast`.
    pub fn resolve_topic(&self, cast: &[Location]) -> Option<Topic> {
        let object = (self.topic_object).and_then(|operand| operand.resolve(cast).object());
        (object.map(Topic::Object)).or(self.topic_shape.map(Topic::Shape))
    }
}

impl Action {
    /// Returns the action in which `actor` walks to `destination`.
    pub fn walk(actor: Operand, destination: Operand) -> Self {
        Self::Travel {
            object: actor,
            destination,
            gait: Gait::Walk,
            holder: None,
        }
    }

    /// Lists the operands that the action controls. Those that it only faces or mentions are
    /// excluded.
    pub fn list_claims(&self) -> Vec<Operand> {
        match *self {
            Self::Say(actor, _, ref directions) => [&[actor], &directions.chorus[..]].concat(),
            Self::Turn(actor, _)
            | Self::Act(actor, _)
            | Self::Feel(actor, _)
            | Self::Face(actor, _) => {
                vec![actor]
            }
            Self::Travel {
                object,
                gait: Gait::Walk | Gait::Run,
                ..
            } => vec![object],
            Self::Travel {
                object,
                destination,
                holder,
                ..
            } => [object, destination].into_iter().chain(holder).collect(),
            Self::Approach(actor, _) => vec![actor],
            Self::Put(object, destination) => vec![object, destination],
            Self::Set(..) | Self::Add(..) | Self::Mark(..) | Self::End(_) => Vec::new(),
            Self::Sound(_) | Self::Music(_) | Self::Earn(_) => Vec::new(),
        }
    }
}

/// A predicate over the blackboard.
#[derive(Clone, Debug)]
pub enum Condition {
    /// Every operand holds.
    All(Vec<Condition>),
    /// At least one operand holds.
    Any(Vec<Condition>),
    /// The operand does not hold.
    Not(Box<Condition>),
    /// The variable's value is within the inclusive bounds.
    Within(Id<Variable>, i32, i32),
    /// The object is at rest at the location.
    At(Operand, Operand),
    /// The object is on the mat.
    OnMat(Operand),
    /// The object is moving.
    Moving(Operand),
    /// The two operands are adjacent.
    Beside(Operand, Operand),
    /// The first operand, a role, is bound to the second.
    PlayedBy(Operand, Operand),
    /// The object has this mood.
    Feels(Operand, Id<Mood>),
    /// The object has this attribute.
    Has(Operand, Id<Attribute>),
    /// The beat has been played.
    Played(Id<Beat>),
    /// Choices are on offer. It is valid only in reactions, because each pass clears the offer.
    Choosing,
    /// A game of dominoes has tiles left to place.
    Laying,
}

impl Condition {
    /// The condition that always holds.
    pub const ALWAYS: Self = Self::All(Vec::new());

    /// Returns true for [`Condition::ALWAYS`].
    pub fn is_always(&self) -> bool {
        matches!(self, Self::All(operands) if operands.is_empty())
    }

    /// Returns the condition's value if `cast` determines it, or `None` if it depends on the state.
    pub fn evaluate_for_cast(&self, cast: &[Location]) -> Option<bool> {
        match self {
            Self::PlayedBy(role, actor) => Some(role.resolve(cast) == actor.resolve(cast)),
            Self::Not(operand) => operand.evaluate_for_cast(cast).map(|value| !value),
            Self::All(operands) | Self::Any(operands) => {
                let deciding_value = matches!(self, Self::Any(_));
                let mut result = Some(!deciding_value);
                for operand in operands {
                    match operand.evaluate_for_cast(cast) {
                        Some(value) if value == deciding_value => return Some(value),
                        Some(_) => {}
                        None => result = None,
                    }
                }
                result
            }
            _ => None,
        }
    }
}

/// The fraction of the view that a shot's subjects fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum Framing {
    /// The subjects fill the view.
    Close,
    /// The subjects have a margin to move in.
    Medium,
    /// The subjects are shown with their surroundings.
    Wide,
}
