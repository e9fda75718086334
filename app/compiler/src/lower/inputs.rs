//! Lowers input syntax to [`Input`]s.

use picnic_story::model::{InputPattern, Node, Operand};
use picnic_story::time::seconds_to_ticks;
use picnic_story::{Input, Location, Reach, Side, Timer};
use serde::Deserialize;

use super::scope::{CHARACTER, LOCATED, OBJECT, PROP, SPOT, Scope};
use crate::syntax::parser::SourceSlice;

#[derive(Clone, Copy, Deserialize)]
#[serde(bound = "'de: 'a")]
pub(crate) enum InputSyntax<'a> {
    Tap(SourceSlice<'a>),
    Press(SourceSlice<'a>),
    Throw(SourceSlice<'a>, SourceSlice<'a>),
    Lay(SourceSlice<'a>),
    Lift(SourceSlice<'a>),
    Shake,
    ShakeEnd,
    Draw(SourceSlice<'a>),
    Phone(PhonePosition),
    Look(SourceSlice<'a>),
    Stare(SourceSlice<'a>, SourceSlice<'a>),
    Peek(SourceSlice<'a>, Side),
    LookAway(SourceSlice<'a>),
    Cover(SourceSlice<'a>),
    Uncover(SourceSlice<'a>),
    Stroke(SourceSlice<'a>),
    SetOn(SourceSlice<'a>, SourceSlice<'a>),
    TakeOff(SourceSlice<'a>, SourceSlice<'a>),
    TakeBack,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) enum PhonePosition {
    Near,
    Midway,
    Far,
    Closer,
    Front,
    Right,
    Behind,
    Left,
    Above,
}

impl<'a> Scope<'_, 'a> {
    pub fn parse_input(&mut self, slice: SourceSlice<'a>) -> Option<Input> {
        let syntax = self.parser.parse_value(slice)?;
        self.lower_input(syntax)
    }

    /// Parses one input or several, each with the instantaneous step that completes it.
    pub(crate) fn parse_triggers(
        &mut self,
        slice: SourceSlice<'a>,
    ) -> Option<Vec<(Input, Option<Node>)>> {
        if self.parser.is_prose(slice.0) {
            return self.parse_prose_triggers(slice);
        }
        let slices = self.parser.parse_one_or_many(slice)?;
        let inputs = self.lower_all(slices, Self::parse_input)?;
        if inputs.contains(&Input::TakeBack) {
            return (self.parser).reject(
                slice,
                "only the `Dominoes` step handles the `TakeBack` input",
            );
        }
        Some(inputs.into_iter().map(|input| (input, None)).collect())
    }

    /// Parses the input pattern of a sensor interval.
    pub(crate) fn parse_input_pattern(&mut self, slice: SourceSlice<'a>) -> Option<InputPattern> {
        match self.parser.parse_value(slice)? {
            InputSyntax::TakeBack => (self.parser).reject(
                slice,
                "only the `Dominoes` step handles the `TakeBack` input",
            ),
            syntax => self.lower_input_pattern(syntax),
        }
    }

    /// Lowers an input in a scope that has no roles.
    pub(crate) fn lower_input(&mut self, syntax: InputSyntax<'a>) -> Option<Input> {
        self.lower_input_pattern(syntax)?.resolve(&[])
    }

    pub(super) fn lower_input_pattern(&mut self, syntax: InputSyntax<'a>) -> Option<InputPattern> {
        Some(match syntax {
            InputSyntax::Tap(target) => InputPattern::Tap(self.resolve_reference(target, LOCATED)?),
            InputSyntax::Press(target) => {
                InputPattern::Press(self.resolve_reference(target, LOCATED)?)
            }
            InputSyntax::Throw(prop, receiver) => InputPattern::Throw(
                self.resolve_reference(prop, PROP)?,
                self.resolve_reference(receiver, CHARACTER)?,
            ),
            InputSyntax::Lay(prop) => InputPattern::Lay(self.resolve_reference(prop, PROP)?),
            InputSyntax::Lift(prop) => InputPattern::Lift(self.resolve_reference(prop, PROP)?),
            InputSyntax::TakeBack => InputPattern::Literal(Input::TakeBack),
            InputSyntax::Shake => InputPattern::Literal(Input::Shake),
            InputSyntax::ShakeEnd => InputPattern::Literal(Input::ShakeEnd),
            InputSyntax::Draw(shape) => {
                InputPattern::Literal(Input::Draw(self.resolve_shape(shape)?))
            }
            InputSyntax::Phone(position) => InputPattern::Literal(match position {
                PhonePosition::Near => Input::Reach(Reach::Near),
                PhonePosition::Midway => Input::Reach(Reach::Midway),
                PhonePosition::Far => Input::Reach(Reach::Far),
                PhonePosition::Closer => Input::Closer,
                PhonePosition::Front => Input::Side(Side::Front),
                PhonePosition::Right => Input::Side(Side::Right),
                PhonePosition::Behind => Input::Side(Side::Behind),
                PhonePosition::Left => Input::Side(Side::Left),
                PhonePosition::Above => Input::Side(Side::Above),
            }),
            InputSyntax::Look(target) => {
                InputPattern::Look(self.resolve_reference(target, LOCATED)?)
            }
            InputSyntax::Stare(target, seconds) => {
                let seconds =
                    self.parser
                        .parse_number(seconds, "a stare's duration in seconds", 0.5, 60.0);
                InputPattern::Stare(
                    self.resolve_reference(target, LOCATED)?,
                    Timer::new(seconds_to_ticks(seconds?)),
                )
            }
            InputSyntax::Peek(target, side) => {
                InputPattern::Peek(self.resolve_reference(target, LOCATED)?, side)
            }
            InputSyntax::LookAway(target) => {
                InputPattern::LookAway(self.resolve_reference(target, LOCATED)?)
            }
            InputSyntax::Cover(target) => {
                InputPattern::Cover(self.resolve_reference(target, OBJECT)?)
            }
            InputSyntax::Uncover(target) => {
                InputPattern::Uncover(self.resolve_reference(target, OBJECT)?)
            }
            InputSyntax::Stroke(target) => {
                InputPattern::Stroke(self.resolve_reference(target, OBJECT)?)
            }
            InputSyntax::SetOn(prop, spot) => InputPattern::SetOn(
                self.resolve_reference(prop, PROP)?,
                self.resolve_mat_spot(spot)?,
            ),
            InputSyntax::TakeOff(prop, spot) => InputPattern::TakeOff(
                self.resolve_reference(prop, PROP)?,
                self.resolve_mat_spot(spot)?,
            ),
        })
    }

    /// Resolves `name` to a spot on which a real object can be detected.
    fn resolve_mat_spot(&mut self, name: SourceSlice<'a>) -> Option<Operand> {
        let operand = self.resolve_reference(name, SPOT)?;
        let Operand::Fixed(Location::Spot(id)) = operand else {
            return Some(operand);
        };
        let spot = &self.story.spots[id];
        let fault = match spot.attachment {
            Some(_) => "is relative to a prop",
            None if spot.height > 0.0 => "is above the mat",
            None if spot.is_in_room() => "is beyond the mat",
            None => return Some(operand),
        };
        let message = format!(
            "`{}` {fault}; a real object can stand only on a spot on the mat",
            name.name()
        );
        self.parser.reject(name, message)
    }
}
