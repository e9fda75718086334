//! Lowering of the English fragments of a play.

mod actions;
mod conditions;
mod directions;
pub(crate) mod inputs;
mod movement;
mod speech;
mod steps;
mod waits;
