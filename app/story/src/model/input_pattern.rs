//! An input whose subject may be a role.

use super::{Input, Location, Operand, Reach, Side};
use crate::time::Timer;

/// An [`Input`] whose operands may be roles.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the variants are story keywords")]
pub enum InputPattern {
    Literal(Input),
    Tap(Operand),
    Press(Operand),
    Throw(Operand, Operand),
    Lay(Operand),
    Lift(Operand),
    Look(Operand),
    Stare(Operand, Timer),
    Peek(Operand, Side),
    LookAway(Operand),
    Cover(Operand),
    Uncover(Operand),
    Stroke(Operand),
    SetOn(Operand, Operand),
    TakeOff(Operand, Operand),
}

impl InputPattern {
    /// Binds the roles to `cast`. Returns `None` if an operand is invalid for the input.
    pub fn resolve(self, cast: &[Location]) -> Option<Input> {
        let resolve_object = |subject: Operand| subject.resolve(cast).object();
        Some(match self {
            Self::Literal(input) => input,
            Self::Tap(subject) => match subject.resolve(cast) {
                Location::Spot(spot) => Input::TapSpot(spot),
                other => Input::Tap(other.object()?),
            },
            Self::Press(subject) => match subject.resolve(cast) {
                Location::Spot(spot) => Input::PressSpot(spot),
                other => Input::Press(other.object()?),
            },
            Self::Throw(prop, receiver) => {
                Input::Throw(resolve_object(prop)?, resolve_object(receiver)?)
            }
            Self::Lay(prop) => Input::Lay(resolve_object(prop)?),
            Self::Lift(prop) => Input::Lift(resolve_object(prop)?),
            Self::Look(subject) => Input::Look(subject.resolve(cast)),
            Self::Stare(subject, timer) => Input::Stare(subject.resolve(cast), timer),
            Self::Peek(subject, side) => Input::Peek(subject.resolve(cast), side),
            Self::LookAway(subject) => Input::LookAway(subject.resolve(cast)),
            Self::Cover(subject) => Input::Cover(resolve_object(subject)?),
            Self::Uncover(subject) => Input::Uncover(resolve_object(subject)?),
            Self::Stroke(subject) => Input::Stroke(resolve_object(subject)?),
            Self::SetOn(prop, spot) => {
                Input::SetOn(resolve_object(prop)?, spot.resolve(cast).spot()?)
            }
            Self::TakeOff(prop, spot) => {
                Input::TakeOff(resolve_object(prop)?, spot.resolve(cast).spot()?)
            }
        })
    }
}

impl Input {
    /// Lists the inputs that end this one. An input with none is instantaneous.
    pub(crate) fn list_terminators(self) -> Vec<Self> {
        use Side::{Above, Behind, Front, Left, Right};
        let mut terminators = match self {
            Self::Look(subject) | Self::Stare(subject, _) | Self::Peek(subject, _) => {
                vec![Self::LookAway(subject)]
            }
            Self::Cover(subject) => vec![Self::Uncover(subject)],
            Self::SetOn(prop, spot) => vec![Self::TakeOff(prop, spot)],
            Self::Shake => vec![Self::ShakeEnd],
            Self::Reach(_) => [Reach::Near, Reach::Midway, Reach::Far]
                .map(Self::Reach)
                .into(),
            Self::Side(_) => [Front, Right, Behind, Left, Above].map(Self::Side).into(),
            _ => Vec::new(),
        };
        terminators.retain(|&input| input != self);
        terminators
    }
}
