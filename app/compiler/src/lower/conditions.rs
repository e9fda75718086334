//! Lowers condition syntax to [`Condition`]s.

use picnic_story::model::{Condition, LocationKind, Variable, names_match};
use picnic_story::{Beat, Id};
use serde::Deserialize;

use super::scope::{CHARACTER, LOCATED, OBJECT, PROP, Scope};
use crate::syntax::error_help;
use crate::syntax::parser::SourceSlice;

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(crate) enum ConditionSyntax<'a> {
    All(Vec<SourceSlice<'a>>),
    Any(Vec<SourceSlice<'a>>),
    Not(SourceSlice<'a>),
    Is(SourceSlice<'a>, SourceSlice<'a>),
    AtLeast(SourceSlice<'a>, SourceSlice<'a>),
    AtMost(SourceSlice<'a>, SourceSlice<'a>),
    At(SourceSlice<'a>, SourceSlice<'a>),
    Holds(SourceSlice<'a>, SourceSlice<'a>),
    OnMat(SourceSlice<'a>),
    Moving(SourceSlice<'a>),
    Beside(SourceSlice<'a>, SourceSlice<'a>),
    Feels(SourceSlice<'a>, SourceSlice<'a>),
    Has(SourceSlice<'a>, SourceSlice<'a>),
    Played(SourceSlice<'a>),
}

impl<'a> Scope<'_, 'a> {
    pub fn parse_condition(&mut self, slice: SourceSlice<'a>) -> Option<Condition> {
        if self.parser.is_prose(slice.0) {
            return self.parse_prose_condition(slice);
        } else if slice.0 == "Laying" && self.story.variables.find(slice.0).is_none() {
            return Some(Condition::Laying);
        } else if !slice.0.contains('(') {
            return Some(Condition::Within(self.resolve_flag(slice)?, 1, 1));
        }
        let syntax = self.parser.parse_value(slice)?;
        self.lower_condition(syntax)
    }

    pub(crate) fn create_played_condition(&mut self, beat: Id<Beat>) -> Condition {
        self.parser.symbols.queried_beats.push(beat);
        Condition::Played(beat)
    }

    pub(crate) fn lower_condition(&mut self, syntax: ConditionSyntax<'a>) -> Option<Condition> {
        Some(match syntax {
            ConditionSyntax::Played(slice) => {
                let beat = self.resolve_beat(slice)?;
                if self.is_loaded() && !self.story.beats[beat].is_tracked {
                    let message = "the story does not track whether this beat has played; wait for the beat with `Reaches`";
                    return self.parser.reject(slice, message);
                }
                self.create_played_condition(beat)
            }
            ConditionSyntax::All(operands) => {
                Condition::All(self.lower_all(operands, Self::parse_condition)?)
            }
            ConditionSyntax::Any(operands) => {
                Condition::Any(self.lower_all(operands, Self::parse_condition)?)
            }
            ConditionSyntax::Not(operand) => {
                Condition::Not(Box::new(self.parse_condition(operand)?))
            }
            ConditionSyntax::Is(role, actor)
                if self.find_role(role.name()).is_some()
                    && self.story.variables.find_normalized(role.name()).is_none() =>
            {
                Condition::PlayedBy(
                    self.resolve_reference(role, LOCATED)?,
                    self.resolve_reference(actor, LOCATED)?,
                )
            }
            ConditionSyntax::Is(variable, value) => {
                let (variable, value) = self.resolve_variable_value(variable, value)?;
                self.mark_read(variable);
                Condition::Within(variable, value, value)
            }
            ConditionSyntax::AtLeast(variable, value) => {
                let (variable, value) = self.resolve_variable_value(variable, value)?;
                self.mark_read(variable);
                Condition::Within(variable, value, i32::MAX)
            }
            ConditionSyntax::AtMost(variable, value) => {
                let (variable, value) = self.resolve_variable_value(variable, value)?;
                self.mark_read(variable);
                Condition::Within(variable, i32::MIN, value)
            }
            ConditionSyntax::At(object, place) => {
                let (object, place) = self.resolve_object_and_place(object, place)?;
                match (self.get_kind(object), self.get_kind(place)) {
                    (LocationKind::Character, LocationKind::Character)
                    | (_, LocationKind::Prop) => Condition::Beside(object, place),
                    _ => Condition::At(object, place),
                }
            }
            ConditionSyntax::Holds(actor, prop) => Condition::At(
                self.resolve_reference(prop, PROP)?,
                self.resolve_reference(actor, CHARACTER)?,
            ),
            ConditionSyntax::Has(object, attribute) => Condition::Has(
                self.resolve_reference(object, OBJECT)?,
                self.parser
                    .resolve_name(attribute, "attribute", &self.story.attributes)?,
            ),
            ConditionSyntax::OnMat(object) => {
                Condition::OnMat(self.resolve_reference(object, OBJECT)?)
            }
            ConditionSyntax::Moving(object) => {
                Condition::Moving(self.resolve_reference(object, OBJECT)?)
            }
            ConditionSyntax::Beside(first, second) => Condition::Beside(
                self.resolve_reference(first, LOCATED)?,
                self.resolve_reference(second, LOCATED)?,
            ),
            ConditionSyntax::Feels(actor, mood) => {
                let actor = self.resolve_reference(actor, OBJECT)?;
                let mood = self.parser.resolve_name(mood, "mood", &self.story.moods)?;
                self.parser.symbols.queried_moods.push(mood);
                Condition::Feels(actor, mood)
            }
        })
    }

    pub(crate) fn parse_optional_condition(
        &mut self,
        slice: Option<SourceSlice<'a>>,
    ) -> Option<Condition> {
        slice.map_or(Some(Condition::ALWAYS), |slice| self.parse_condition(slice))
    }

    pub(crate) fn resolve_flag(&mut self, slice: SourceSlice) -> Option<Id<Variable>> {
        let variables = &self.story.variables;
        if let (None, Some(message)) = (
            variables.find(slice.name()),
            error_help::suggest_for_unknown_flag(slice.name()),
        ) {
            return self.parser.reject(slice, message);
        }
        let variable = self.parser.resolve_name(slice, "variable", variables)?;
        if !self.story.variables[variable].is_flag() {
            let name = slice.name();
            let message = if self.parser.is_prose(slice.0) {
                format!("`{name}` is not a flag; write `{name} is ...` or `Set {name} to ...`")
            } else {
                format!("`{name}` is not a flag; test it with `Is({name}, ...)`")
            };
            return self.parser.reject(slice, message);
        }
        Some(variable)
    }

    pub(crate) fn resolve_variable_value(
        &mut self,
        name: SourceSlice<'a>,
        value: SourceSlice<'a>,
    ) -> Option<(Id<Variable>, i32)> {
        let id = self
            .parser
            .resolve_name(name, "variable", &self.story.variables)?;
        let variable = &self.story.variables[id];
        let description = format!("value of `{}`", name.name());
        let value = if variable.value_names.is_empty() {
            (self.parser).parse_number(
                value,
                &format!("a {description}"),
                variable.min,
                variable.max,
            )?
        } else {
            let names = variable.value_names.iter().map(String::as_str);
            let matches_value = |candidate: &str| {
                self.parser.is_prose(value.0) && names_match(candidate, value.name())
            };
            let value_name = names
                .clone()
                .find(|candidate| matches_value(candidate))
                .unwrap_or(value.name());
            let named_value = variable.parse_value(value_name);
            named_value.or_else(|| self.parser.report_unknown_name(value, &description, names))?
        };
        Some((id, value))
    }
}
