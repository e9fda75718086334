//! Parses the stage directions that have a subject, such as `Ann and Bob walk to the pond`.

use picnic_story::Location;
use picnic_story::model::{Action, Condition, Node, NodeKind, Operand};

use super::movement::MOVEMENT_VERBS;
use crate::lower::scope::{OBJECT, PROP, Scope};
use crate::lower::steps::StepSyntax;
use crate::syntax::parser::SourceSlice;
use crate::syntax::play::pattern::{
    find_inflected, is_phrase, join_slices, match_any, match_pattern, split_list, strip_article,
};

type StepConstructor = for<'a> fn(SourceSlice<'a>, SourceSlice<'a>) -> StepSyntax<'a>;

/// Patterns for the rest of a sentence that has a subject and one operand.
const VERB_PATTERNS: [(&str, StepConstructor); 13] = [
    ("faces|face _", |actor, object| {
        StepSyntax::Face(actor, object)
    }),
    (
        "looks|look|turns|turn at|to|toward|towards _",
        |actor, object| StepSyntax::Face(actor, object),
    ),
    ("feels|feel|falls|fall _", |actor, mood| {
        StepSyntax::Feel(actor, mood)
    }),
    ("takes|take _", |actor, prop| StepSyntax::Take(actor, prop)),
    ("picks|pick up _", |actor, prop| {
        StepSyntax::Take(actor, prop)
    }),
    ("has|holds _", |actor, prop| StepSyntax::Put(prop, actor)),
    (
        "appears|appear|is|are at|on|in|under|beside _",
        |object, location| StepSyntax::Put(object, location),
    ),
    ("does|do _", |actor, gesture| {
        StepSyntax::Act(actor, gesture)
    }),
    ("approaches|approach _", |actor, target| {
        StepSyntax::Approach(actor, target)
    }),
    ("is|are no longer _", |object, attribute| {
        StepSyntax::Lose(object, strip_article(attribute))
    }),
    ("becomes|become _", |object, attribute| {
        StepSyntax::Gain(object, strip_article(attribute))
    }),
    ("looks|look _", |actor, mood| StepSyntax::Feel(actor, mood)),
    ("is|are _", |actor, mood| StepSyntax::Feel(actor, mood)),
];

/// Returns the clockwise angle in degrees that a word such as `round` stands for.
fn find_named_angle(word: SourceSlice) -> Option<i32> {
    let angles: [(&[&str], i32); 3] = [
        (&["round|around"], 180),
        (&["right|sideways", "to the right"], 90),
        (&["left", "to the left"], -90),
    ];
    (angles.into_iter().find(|entry| is_phrase(word, entry.0))).map(|entry| entry.1)
}

impl<'a> Scope<'_, 'a> {
    /// Splits `sentence` after its longest prefix that names objects, roles or groups.
    pub(super) fn find_subject(&self, sentence: SourceSlice<'a>) -> Option<[SourceSlice<'a>; 2]> {
        let words: Vec<_> = sentence.0.split_whitespace().take(24).collect();
        let is_name = |name: SourceSlice| {
            self.find_role(name.0).is_some()
                || self.story.objects.find_normalized(name.0).is_some()
                || self.find_group(name).is_some()
        };
        let is_known = |[subject, _]: &[SourceSlice<'a>; 2]| {
            is_name(*subject) || split_list(*subject, "and").into_iter().all(is_name)
        };
        let split_at = |index: usize| {
            let subject = join_slices(sentence.0, words[0], words[index - 1]);
            [subject, sentence.0[subject.len()..].trim_start()].map(SourceSlice)
        };
        (1..words.len()).rev().map(split_at).find(is_known)
    }

    /// Parses a sentence with one or more subjects, which act in parallel.
    pub(super) fn parse_action_sentence(&mut self, slice: SourceSlice<'a>) -> Option<Node> {
        let Some([subjects, predicate]) = self.find_subject(slice) else {
            return self.report_unknown_subject(slice);
        };
        let is_gesture = find_inflected(predicate.0, &self.story.gestures).is_some();
        if let Some(names) = match_any(predicate, &["counts _"]).filter(|_| !is_gesture) {
            let kind = self.lower_counting(slice, Some(subjects), names)?;
            return Some(self.create_node(slice, kind));
        }
        let names = match self.find_reference(subjects.0) {
            Some(_) => vec![subjects],
            None => split_list(subjects, "and"),
        };
        let mut nodes = Vec::new();
        for name in names {
            let Some(members) = self.find_group(name) else {
                nodes.push(self.lower_predicate(slice, name, predicate)?);
                continue;
            };
            for member in members {
                let node = self.with_binding(name, member, |scope| {
                    scope.lower_predicate(slice, name, predicate)
                })?;
                // A group acts with the members that are present, unless it is being placed.
                nodes.push(match node.kind {
                    NodeKind::Do(Action::Put(..)) | NodeKind::Switch(..) => node,
                    _ => {
                        self.create_node(slice, NodeKind::If(Condition::OnMat(member), vec![node]))
                    }
                });
            }
        }
        if nodes.len() == 1 {
            return nodes.pop();
        }
        Some(self.create_node(slice, NodeKind::Parallel(nodes)))
    }

    fn report_unknown_subject(&mut self, sentence: SourceSlice<'a>) -> Option<Node> {
        let verbs = (MOVEMENT_VERBS
            .iter()
            .map(|entry| format!("_ {} _", entry.0)))
        .chain(VERB_PATTERNS.iter().map(|entry| format!("_ {}", entry.0)))
        .chain(["_ gives|throws|drops|uses|counts _".to_owned()]);
        let subject = (verbs
            .filter_map(|pattern| match_pattern(sentence, &pattern).map(|[subject, _]| subject)))
        .chain(match_any(
            sentence,
            &["_ leaves|leave|disappears|disappear|enters|enter|exits|exit"],
        ))
        .min_by_key(|subject| subject.0.len());
        let names = subject.map_or_else(Vec::new, |subject| split_list(subject, "and"));
        self.lower_all(names, |scope, name| scope.resolve_reference(name, OBJECT))?;
        let help = "begin with the character's name, as in `Ann waves` or `Ann walks to the pond`";
        self.parser
            .reject_with_help(sentence, "this stage direction is not recognised", help)
    }

    fn lower_predicate(
        &mut self,
        slice: SourceSlice<'a>,
        subject: SourceSlice<'a>,
        predicate: SourceSlice<'a>,
    ) -> Option<Node> {
        let story = self.story;
        let is_crossing = is_phrase(predicate, &["enters|enter|exits|exit"]);
        let turn = match_any(predicate, &["turns|turn _"]);
        let kind = if is_crossing && !self.entrances.is_empty() {
            self.lower_crossing(subject, is_phrase(predicate, &["enters|enter"]))?
        } else if let Some([prop, target]) = match_pattern(predicate, "gives _ to _") {
            self.lower_step(slice, StepSyntax::Give(subject, prop, target))?
        } else if let Some([prop, target]) =
            match_pattern(predicate, "throws|drops _ to|at|on|in _")
        {
            self.lower_step(slice, StepSyntax::Throw(subject, prop, target))?
        } else if let Some(gesture) = find_inflected(predicate.0, &story.gestures) {
            NodeKind::Do(Action::Act(
                self.resolve_reference(subject, OBJECT)?,
                gesture,
            ))
        } else if let Some(kind) = self.try_attached_movement(slice, subject, predicate) {
            kind?
        } else if let Some(kind) = self.try_movement(slice, subject, predicate) {
            kind?
        } else if let Some(angle) = turn.filter(|&angle| self.is_angle(angle)) {
            let (prop, degrees) = self
                .resolve_reference(subject, PROP)
                .zip(self.parse_angle(angle))?;
            NodeKind::Do(Action::Turn(prop, degrees))
        } else if let Some([object, affordance]) = match_pattern(predicate, "uses _ to _") {
            self.lower_step(slice, StepSyntax::Use(subject, object, affordance))?
        } else if let Some(mood) = match_any(predicate, &["becomes|become _"])
            .filter(|name| story.moods.find_normalized(name.0).is_some())
        {
            self.lower_step(slice, StepSyntax::Feel(subject, mood))?
        } else if let Some(neighbour) = self.find_neighbour(predicate) {
            self.lower_placement_beside(slice, subject, neighbour)?
        } else if let Some(syntax) = (VERB_PATTERNS.iter()).find_map(|(pattern, construct)| {
            Some(construct(subject, match_any(predicate, &[pattern])?))
        }) {
            self.lower_step(slice, syntax)?
        } else if is_phrase(predicate, &["leaves|leave|disappears|disappear|exits|exit"]) {
            NodeKind::Do(Action::Put(
                self.resolve_reference(subject, OBJECT)?,
                Operand::Fixed(Location::Away),
            ))
        } else if is_crossing || is_phrase(predicate, &["appears|appear"]) {
            let help = format!("say where, as in `{} appears at the left`", subject.0);
            return self
                .parser
                .reject_with_help(slice, "this entrance has no spot", help);
        } else {
            return self
                .parser
                .report_unknown_name(predicate, "gesture", story.gestures.names());
        };
        Some(self.create_node(slice, kind))
    }

    /// Returns the object in a `predicate` such as `appears beside Ann`.
    fn find_neighbour(&self, predicate: SourceSlice) -> Option<Operand> {
        let name = match_any(
            predicate,
            &["appears|appear|is|are beside|by|near|behind|under _"],
        )?;
        let neighbour = self.find_reference(name.0)?;
        matches!(
            neighbour,
            Operand::Role(_) | Operand::Fixed(Location::Object(_))
        )
        .then_some(neighbour)
    }

    /// Puts `subject` at the spot where `neighbour` is, if it is at one.
    fn lower_placement_beside(
        &mut self,
        slice: SourceSlice<'a>,
        subject: SourceSlice<'a>,
        neighbour: Operand,
    ) -> Option<NodeKind> {
        let subject = self.resolve_reference(subject, OBJECT)?;
        let spots = (self.story.spots.iter()).map(|(id, _)| Operand::Fixed(Location::Spot(id)));
        let create_branch = |spot| {
            let step = self.create_node(slice, NodeKind::Do(Action::Put(subject, spot)));
            (Condition::At(neighbour, spot), step)
        };
        let (conditions, steps) = spots.map(create_branch).unzip();
        Some(NodeKind::Switch(conditions, steps))
    }

    fn is_angle(&self, text: SourceSlice) -> bool {
        let is_target =
            match_any(text, &["to _"]).is_some_and(|name| self.find_reference(name.0).is_some());
        !is_target
            && (find_named_angle(text).is_some() || match_any(text, &["_ degrees"]).is_some())
    }

    /// Parses a clockwise angle such as `90 degrees` or `round`, and returns it from 0 to 359.
    pub(crate) fn parse_angle(&mut self, text: SourceSlice<'a>) -> Option<u16> {
        let number = match_any(text, &["by _ degrees", "_ degrees"]).unwrap_or(text);
        let degrees = find_named_angle(text).or_else(|| {
            self.parser
                .parse_number(number, "an angle in degrees", -360, 360)
        })?;
        Some(degrees.rem_euclid(360) as u16)
    }
}
