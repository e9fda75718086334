//! Parses the English conditions of a play.

use picnic_story::model::Condition;

use crate::lower::conditions::ConditionSyntax;
use crate::lower::scope::Scope;
use crate::syntax::parser::SourceSlice;
use crate::syntax::play::pattern::{
    is_phrase, match_any, match_pattern, split_at_word, split_list,
};

type ConditionConstructor = for<'a> fn(SourceSlice<'a>, SourceSlice<'a>) -> ConditionSyntax<'a>;

/// Each entry is a pattern, whether the result is negated, and its syntax constructor.
const CONDITION_PATTERNS: [(&str, bool, ConditionConstructor); 13] = [
    ("_ has no _", true, |actor, prop| {
        ConditionSyntax::Holds(actor, prop)
    }),
    ("_ has _", false, |actor, prop| {
        ConditionSyntax::Holds(actor, prop)
    }),
    ("_ feels _", false, |actor, mood| {
        ConditionSyntax::Feels(actor, mood)
    }),
    ("_ is|are at least _", false, |subject, value| {
        ConditionSyntax::AtLeast(subject, value)
    }),
    ("_ is|are at most _", false, |subject, value| {
        ConditionSyntax::AtMost(subject, value)
    }),
    ("_ is|are more than _", true, |subject, value| {
        ConditionSyntax::AtMost(subject, value)
    }),
    ("_ is|are less|fewer than _", true, |subject, value| {
        ConditionSyntax::AtLeast(subject, value)
    }),
    ("_ is|are not beside _", true, |subject, operand| {
        ConditionSyntax::Beside(subject, operand)
    }),
    ("_ is|are not at|on|in _", true, |subject, place| {
        ConditionSyntax::At(subject, place)
    }),
    ("_ is|are at|on|in _", false, |subject, place| {
        ConditionSyntax::At(subject, place)
    }),
    ("_ is|are beside _", false, |subject, operand| {
        ConditionSyntax::Beside(subject, operand)
    }),
    ("_ is|are not _", true, |subject, value| {
        ConditionSyntax::Is(subject, value)
    }),
    ("_ is|are _", false, |subject, value| {
        ConditionSyntax::Is(subject, value)
    }),
];

fn negate_condition(condition: Condition) -> Condition {
    Condition::Not(Box::new(condition))
}

impl<'a> Scope<'_, 'a> {
    /// `and` binds more tightly than `or`. A variable or beat name that contains either word is not
    /// split.
    pub(crate) fn parse_prose_condition(&mut self, slice: SourceSlice<'a>) -> Option<Condition> {
        let beat = match_pattern(slice, "after|before _")
            .filter(|[beat_name]| !self.find_beats(beat_name.0).is_empty());
        if beat.is_none() && self.story.variables.find_normalized(slice.0).is_none() {
            if let Some(condition) = self.try_ending_clause(slice) {
                return condition;
            }
            if let Some(condition) = self.try_role_clause(slice) {
                return Some(condition);
            }
            if let operands @ [_, _, ..] = &split_at_word(slice, "or")[..] {
                return Some(Condition::Any(
                    self.lower_all(operands.to_vec(), Self::parse_prose_condition)?,
                ));
            }
            if let operands @ [_, _, ..] = &split_at_word(slice, "and")[..] {
                return Some(Condition::All(
                    self.lower_all(operands.to_vec(), Self::parse_prose_condition)?,
                ));
            }
        }
        self.parse_clause(slice)
    }

    fn parse_clause(&mut self, slice: SourceSlice<'a>) -> Option<Condition> {
        if self.story.variables.find_normalized(slice.0).is_none() {
            if match_pattern::<0>(slice, "tiles are being laid").is_some() {
                return Some(Condition::Laying);
            } else if let Some(condition) = self.try_ending_clause(slice) {
                return condition;
            } else if let Some(condition) = self.try_role_clause(slice) {
                return Some(condition);
            } else if let Some([rest]) = match_pattern(slice, "not _") {
                return self.parse_clause(rest).map(negate_condition);
            } else if let Some([beat]) = match_pattern(slice, "after _") {
                return self.lower_condition(ConditionSyntax::Played(beat));
            } else if let Some([beat]) = match_pattern(slice, "before _") {
                return self
                    .lower_condition(ConditionSyntax::Played(beat))
                    .map(negate_condition);
            } else if let Some([subject]) = match_pattern(slice, "_ is|are here") {
                return self.lower_condition(ConditionSyntax::OnMat(subject));
            } else if let Some([subject]) = match_pattern(slice, "_ is|are not here") {
                return self
                    .lower_condition(ConditionSyntax::OnMat(subject))
                    .map(negate_condition);
            }
            for (pattern, is_negated, construct) in CONDITION_PATTERNS {
                if let Some([subject, operand]) = match_pattern(slice, pattern) {
                    let is_object = self.story.variables.find_normalized(subject.0).is_none()
                        && self.find_reference(subject.0).is_some();
                    let is_attribute = self.story.attributes.find_normalized(operand.0).is_some()
                        && self.story.moods.find_normalized(operand.0).is_none();
                    let condition = self.lower_condition(match construct(subject, operand) {
                        ConditionSyntax::Is(object, attribute) if is_object && is_attribute => {
                            ConditionSyntax::Has(object, attribute)
                        }
                        ConditionSyntax::Is(actor, mood) if is_object => {
                            ConditionSyntax::Feels(actor, mood)
                        }
                        syntax => syntax,
                    })?;
                    return Some(if is_negated {
                        negate_condition(condition)
                    } else {
                        condition
                    });
                }
            }
        }
        Some(Condition::Within(self.resolve_flag(slice)?, 1, 1))
    }

    /// Parses `ROLE is Ann`, `ROLE is not Ann` or `ROLE is Ann, Bob or Cy`. Returns `None` for any
    /// other clause.
    fn try_role_clause(&self, slice: SourceSlice<'a>) -> Option<Condition> {
        let negated_clause = match_pattern(slice, "_ is not _");
        let [role, names] = negated_clause.or_else(|| match_pattern(slice, "_ is _"))?;
        let is_variable = self.story.variables.find_normalized(role.0).is_some();
        let role = self.find_role(role.0).filter(|_| !is_variable)?;
        let create_test = |name: SourceSlice| {
            let actor = self
                .find_reference(name.0)
                .filter(|_| !self.is_mood_or_attribute(name));
            Some(Condition::PlayedBy(role, actor?))
        };
        let tests = split_list(names, "or").into_iter().map(create_test);
        let condition = Condition::Any(tests.collect::<Option<_>>()?);
        Some(match negated_clause {
            Some(_) => negate_condition(condition),
            None => condition,
        })
    }

    pub(super) fn is_mood_or_attribute(&self, name: SourceSlice) -> bool {
        self.story.moods.find_normalized(name.0).is_some()
            || self.story.attributes.find_normalized(name.0).is_some()
    }

    /// Parses a clause about the endings of earlier plays. The outer `None` means that it is not one.
    fn try_ending_clause(&mut self, slice: SourceSlice<'a>) -> Option<Option<Condition>> {
        let first_play = is_phrase(slice, &["this is the first play", "it is the first play"]);
        if !first_play && !slice.0.ends_with("found") {
            return None;
        }
        let verbs = ["_ has|have not been found", "_ is|are|was|were not found"];
        let negated_subject = match_any(slice, &verbs);
        let subject = negated_subject
            .or_else(|| match_any(slice, &["_ has|have been found", "_ is|are|was|were found"]));
        let (name, min, max) = match subject {
            _ if first_play => (None, 0, 0),
            Some(subject) if subject.0.contains(" found") => return None,
            Some(subject) if is_phrase(subject, &["no ending|endings"]) => (None, 0, 0),
            Some(subject) if is_phrase(subject, &["an|any ending"]) => (None, 1, i32::MAX),
            Some(subject)
                if let Some(count) =
                    match_any(subject, &["at least _ ending|endings", "_ endings"])
                        .and_then(SourceSlice::to_integer) =>
            {
                (None, count, i32::MAX)
            }
            subject => (
                Some(match_any(subject?, &["the ending _", "the _ ending"])?),
                1,
                1,
            ),
        };
        let condition = self
            .count_endings(slice, name)
            .map(|variable| Condition::Within(variable, min, max));
        Some(if negated_subject.is_some() {
            condition.map(negate_condition)
        } else {
            condition
        })
    }
}
