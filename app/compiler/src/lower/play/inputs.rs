//! Parses the English for the player's inputs, such as `the drum is tapped` or `tap the drum`.

use picnic_story::model::{Action, Condition, InputPattern, Node, NodeKind, Operand};
use picnic_story::{Input, Location, Side, Spot};

use crate::lower::inputs::{InputSyntax, PhonePosition};
use crate::lower::scope::{LOCATED, Scope};
use crate::syntax::parser::SourceSlice;
use crate::syntax::play::pattern::{is_phrase, match_any, match_pattern, split_at_word};

pub(crate) const INPUT_HELP: &str = "an input is like `the phone is shaken`, or something that `is tapped`, `is pressed`, `is drawn`, `is laid`, `is thrown to Ann`, `is looked at`, `is looked at from behind`, `is covered`, `is uncovered`, `is stroked`, `is set on the pond` or `is taken off the pond`";

/// A prop that is laid without a card or a spot goes to the spot nearest to this position.
const DEFAULT_LAY_POSITION: [f32; 2] = [0.0, 0.2];

type UnaryConstructor = for<'a> fn(SourceSlice<'a>) -> InputSyntax<'a>;

/// The passive and the active patterns of each input that has one operand.
const UNARY_INPUTS: [(&[&str], &[&str], UnaryConstructor); 10] = [
    (
        &["_ is|are tapped|touched"],
        &["tap|taps|touch|touches _"],
        |x| InputSyntax::Tap(x),
    ),
    (&["_ is|are pressed"], &["press|presses _"], |x| {
        InputSyntax::Press(x)
    }),
    (&["_ is|are drawn"], &["draw|draws _"], |x| {
        InputSyntax::Draw(x)
    }),
    (
        &["_ is|are laid|placed", "_ is|are laid|put down"],
        &["lay|lays|put|puts down _", "lay|lays _"],
        |x| InputSyntax::Lay(x),
    ),
    (&["_ is|are lifted"], &["lift|lifts _"], |x| {
        InputSyntax::Lift(x)
    }),
    (
        &["_ is|are looked away from"],
        &["look|looks away from _"],
        |x| InputSyntax::LookAway(x),
    ),
    (&["_ is|are looked at"], &["look|looks at _"], |x| {
        InputSyntax::Look(x)
    }),
    (
        &[
            "_ is|are covered",
            "_ is|are covered up",
            "_ is|are covered|hidden by|with a hand",
            "a hand covers _",
        ],
        &[
            "cover|covers|hide|hides _ with a|their|his|her|your hand",
            "cover|covers _",
        ],
        |x| InputSyntax::Cover(x),
    ),
    (&["_ is|are uncovered"], &["uncover|uncovers _"], |x| {
        InputSyntax::Uncover(x)
    }),
    (
        &["_ is|are stroked|petted", "a hand strokes _"],
        &["stroke|strokes|pet|pets _"],
        |x| InputSyntax::Stroke(x),
    ),
];

type BinaryConstructor = for<'a> fn(SourceSlice<'a>, SourceSlice<'a>) -> InputSyntax<'a>;

/// The passive and the active patterns of each input that has a stand-in prop and a spot.
const REAL_OBJECT_INPUTS: [(&[&str], &[&str], BinaryConstructor); 2] = [
    (
        &[
            "_ is|are set at|on|onto|in _",
            "_ is|are set down at|on|in _",
        ],
        &[
            "set|sets down _ at|on|in _",
            "set|sets _ down at|on|in _",
            "set|sets _ at|on|onto|in _",
        ],
        |prop, spot| InputSyntax::SetOn(prop, spot),
    ),
    (
        &[
            "_ is|are taken|lifted|removed off|from _",
            "_ is|are taken out of _",
        ],
        &[
            "take|takes|lift|lifts|remove|removes _ off|from _",
            "take|takes _ out of _",
        ],
        |prop, spot| InputSyntax::TakeOff(prop, spot),
    ),
];

/// The passive and the active phrases for each position of the phone.
const PHONE_POSITIONS: [(&[&str], &[&str], PhonePosition); 4] = [
    (
        &[
            "the phone is|comes|moves closer",
            "the phone is moved closer",
        ],
        &["come|comes|move|moves closer"],
        PhonePosition::Closer,
    ),
    (
        &["the phone is near|close"],
        &["come|comes|is near|close"],
        PhonePosition::Near,
    ),
    (
        &["the phone is midway"],
        &["stand|stands|is midway"],
        PhonePosition::Midway,
    ),
    (
        &["the phone is far", "the phone is far away"],
        &["step|steps back", "is far away"],
        PhonePosition::Far,
    ),
];

const SIDES: [(&str, Side, PhonePosition); 5] = [
    ("the front", Side::Front, PhonePosition::Front),
    ("the right", Side::Right, PhonePosition::Right),
    ("behind", Side::Behind, PhonePosition::Behind),
    ("the left", Side::Left, PhonePosition::Left),
    ("above", Side::Above, PhonePosition::Above),
];

/// An input as it is written.
pub(crate) struct InputPhrase<'a> {
    pub syntax: InputSyntax<'a>,
    /// Where a laid prop goes, if the phrase says.
    pub destination: Option<SourceSlice<'a>>,
}

/// An input, and the steps that make it possible and complete it.
pub(crate) struct StagedInput {
    pub pattern: InputPattern,
    /// Puts the prop in the tray, for an input that takes it from there.
    pub preparation: Option<Node>,
    /// Places the prop after it is laid or lifted, or waits until it has landed.
    pub completion: Option<Node>,
}

impl<'a> InputPhrase<'a> {
    /// Parses a sentence whose subject is the input's target, or else the player.
    pub fn parse(sentence: SourceSlice<'a>) -> Option<Self> {
        match match_any(sentence, &["the player|child _"]) {
            Some(verb_phrase) => Self::parse_in_voice(verb_phrase, true),
            None => Self::parse_in_voice(sentence, false),
        }
    }

    /// Parses a passive sentence or, if `is_active`, a verb phrase without its subject.
    pub fn parse_in_voice(text: SourceSlice<'a>, is_active: bool) -> Option<Self> {
        let match_binary =
            |passive, active| match_pattern(text, if is_active { active } else { passive });
        let is_either = |passive: &[&str], active: &[&str]| {
            is_phrase(text, if is_active { active } else { passive })
        };
        let find_side = |name| SIDES.iter().find(|side| is_phrase(name, &[side.0]));
        let mut destination = None;
        let syntax = if is_either(
            &["the phone is shaken"],
            &["shake|shakes the phone", "shake|shakes"],
        ) {
            InputSyntax::Shake
        } else if is_either(
            &["the phone is still", "the phone stops shaking"],
            &["stop|stops shaking", "stop|stops shaking the phone"],
        ) {
            InputSyntax::ShakeEnd
        } else if let Some(entry) = PHONE_POSITIONS
            .iter()
            .find(|entry| is_either(entry.0, entry.1))
        {
            InputSyntax::Phone(entry.2)
        } else if let Some(side) = match is_active {
            true => match_any(text, &["look|looks|watch|watches from _"]),
            false => match_any(
                text,
                &[
                    "the phone is moved to _",
                    "the phone is moved _",
                    "the phone is _",
                ],
            ),
        }
        .and_then(find_side)
        {
            InputSyntax::Phone(side.2)
        } else if let Some([prop, receiver]) = match_binary(
            "_ is|are thrown|given to _",
            "throw|throws|give|gives _ to _",
        ) {
            InputSyntax::Throw(prop, receiver)
        } else if let Some([prop, spot]) = match_binary(
            "_ is|are laid|placed|put at|on|in _",
            "lay|lays|put|puts _ at|on|in _",
        ) {
            destination = Some(spot).filter(|&spot| !is_phrase(spot, &["the mat"]));
            InputSyntax::Lay(prop)
        } else if let Some([target, side]) =
            match_binary("_ is|are looked at from _", "look|looks at _ from _")
        {
            InputSyntax::Peek(target, find_side(side)?.1)
        } else if let Some([target, seconds]) = match_binary(
            "_ is|are looked at for _ second|seconds",
            "look|looks at _ for _ second|seconds",
        ) {
            InputSyntax::Stare(target, seconds)
        } else if let Some(syntax) =
            (REAL_OBJECT_INPUTS.iter()).find_map(|(passive, active, construct)| {
                let mut patterns = if is_active { active } else { passive }.iter();
                let [prop, spot] = patterns.find_map(|pattern| match_pattern(text, pattern))?;
                Some(construct(prop, spot))
            })
        {
            syntax
        } else {
            UNARY_INPUTS
                .iter()
                .find_map(|(passive, active, construct)| {
                    Some(construct(match_any(
                        text,
                        if is_active { active } else { passive },
                    )?))
                })?
        };
        Some(Self {
            syntax,
            destination,
        })
    }

    /// Returns the name of the object or spot that the input acts on.
    fn get_target(&self) -> Option<SourceSlice<'a>> {
        use InputSyntax::*;
        match self.syntax {
            Tap(target) | Press(target) | Throw(target, _) | Lay(target) | Lift(target) => {
                Some(target)
            }
            Look(target) | Stare(target, _) | Peek(target, _) | LookAway(target) => Some(target),
            Cover(target) | Uncover(target) | Stroke(target) => Some(target),
            SetOn(prop, _) | TakeOff(prop, _) => Some(prop),
            _ => None,
        }
    }
}

impl<'a> Scope<'_, 'a> {
    /// Returns true if `text` describes inputs rather than a condition, even if it has a mistake.
    pub(crate) fn is_input_phrase(&self, text: SourceSlice<'a>) -> bool {
        let story = self.story;
        let is_variable = |name: SourceSlice| story.variables.find_normalized(name.0).is_some();
        let first_clause = split_at_word(text, "or")[0];
        let parts = match_pattern(first_clause, "_ is|are _");
        if is_variable(text)
            || is_variable(first_clause)
            || parts.is_some_and(|[subject, _]| is_variable(subject))
        {
            return false;
        }
        // A story may declare these words as its own moods or attributes.
        if parts.is_some_and(|[_, predicate]| {
            is_phrase(predicate, &["covered|uncovered|stroked|petted"])
                && self.is_mood_or_attribute(predicate)
        }) {
            return false;
        }
        let is_misspelt_input = |[_, predicate]: [SourceSlice; 2]| {
            let is_state = self.is_mood_or_attribute(predicate) || predicate.0.starts_with("not ");
            predicate.0.starts_with("looked")
                || match_any(predicate, &["set|taken|covered|stroked _"]).is_some() && !is_state
                || predicate.0.ends_with("ed") && !predicate.0.contains(' ') && !is_state
        };
        InputPhrase::parse(first_clause).is_some()
            || parts.is_some_and(is_misspelt_input)
            || match_any(first_clause, &["the player|child _"]).is_some()
            || story.objects.find_normalized("phone").is_none()
                && match_any(first_clause, &["the phone _"]).is_some()
    }

    /// Lowers the sentence `text` to one input, or to one for each member of a group.
    pub(crate) fn lower_input_sentence(
        &mut self,
        text: SourceSlice<'a>,
    ) -> Option<Vec<StagedInput>> {
        let phrase = InputPhrase::parse(text).or_else(|| {
            if let Some([_, side]) = match_pattern(text, "_ is|are looked at from _") {
                let names = SIDES.iter().map(|entry| entry.0).collect::<Vec<_>>();
                let help = format!("expected one of `{}`", names.join("`, `"));
                return self.parser.reject_with_help(side, "unknown side", help);
            }
            let patterns = [
                "_ is|are set down",
                "_ is|are taken off|away",
                "_ is|are removed",
            ];
            if let Some(prop) = match_any(text, &patterns) {
                let help = format!(
                    "name the spot, as in `{0} is set on the pond` or `{0} is taken off the pond`",
                    prop.0
                );
                return (self.parser).reject_with_help(text, "this input has no spot", help);
            }
            self.parser.reject_with_help(
                text,
                "unknown trigger: this is not an input that the player can give",
                INPUT_HELP,
            )
        })?;
        let target = phrase.get_target();
        let Some((target, members)) = target.zip(target.and_then(|name| self.find_group(name)))
        else {
            return Some(vec![self.stage_input(text, &phrase)?]);
        };
        self.lower_all(members, |scope, member| {
            scope.with_binding(target, member, |scope| scope.stage_input(text, &phrase))
        })
    }

    fn stage_input(&mut self, text: SourceSlice, phrase: &InputPhrase<'a>) -> Option<StagedInput> {
        let pattern = self.lower_input_pattern(phrase.syntax)?;
        let put_in_tray = |prop| NodeKind::Do(Action::Put(prop, Operand::Fixed(Location::Player)));
        let (preparation, completion) = match pattern {
            InputPattern::Lay(prop) => {
                let spot = match phrase.destination {
                    Some(name) => self.resolve_reference(name, LOCATED)?,
                    None => self.find_lay_spot(prop).or_else(|| {
                        self.parser
                            .reject(text, "the story has no spot on which to lay this prop")
                    })?,
                };
                (
                    Some(put_in_tray(prop)),
                    Some(NodeKind::Do(Action::Put(prop, spot))),
                )
            }
            InputPattern::Throw(prop, _) => {
                let has_landed = Condition::Not(Box::new(Condition::Moving(prop)));
                (Some(put_in_tray(prop)), Some(NodeKind::Until(has_landed)))
            }
            InputPattern::SetOn(prop, _) => (Some(put_in_tray(prop)), None),
            InputPattern::Lift(prop) => (None, Some(put_in_tray(prop))),
            _ => (None, None),
        };
        // These steps are not in the source, so they share an empty span.
        let [preparation, completion] = [preparation, completion]
            .map(|kind| kind.map(|kind| self.create_node(SourceSlice(&text.0[..0]), kind)));
        Some(StagedInput {
            pattern,
            preparation,
            completion,
        })
    }

    /// Returns the spot on the card of `prop`, or else one at the front of the mat.
    fn find_lay_spot(&self, prop: Operand) -> Option<Operand> {
        let story = self.story;
        let card =
            (story.cards.iter()).find(|card| prop == Operand::Fixed(Location::Object(card.prop)));
        let front = Spot::new(DEFAULT_LAY_POSITION, 0.0);
        let spot = (card.and_then(|card| card.attached_spots.first().copied()))
            .or_else(|| front.find_nearest(&story.spots, story.standing_spots.iter().copied()))?;
        Some(Operand::Fixed(Location::Spot(spot)))
    }

    /// Parses inputs that are joined by `or`, in a scope without roles. Each comes with the
    /// instantaneous step that completes it.
    pub(crate) fn parse_prose_triggers(
        &mut self,
        slice: SourceSlice<'a>,
    ) -> Option<Vec<(Input, Option<Node>)>> {
        let strip_when = |text| match_any(text, &["when _"]).unwrap_or(text);
        let inputs = self.lower_all(split_at_word(slice, "or"), |scope, text| {
            scope.lower_input_sentence(strip_when(text))
        })?;
        let resolve = |input: StagedInput| {
            Some((
                input.pattern.resolve(&[])?,
                input.completion.filter(Node::is_instant),
            ))
        };
        inputs.into_iter().flatten().map(resolve).collect()
    }
}
