//! Lowers the stage directions in which something moves: along a route, onto or behind a prop, or
//! between the stage and a wing.

use picnic_story::model::{Action, Condition, NodeKind, Operand};
use picnic_story::{Gait, Location, SpotRelation};

use crate::lower::NOT_IN_CAST_MESSAGE;
use crate::lower::scope::{CHARACTER, LOCATED, OBJECT, PROP, Scope};
use crate::syntax::parser::SourceSlice;
use crate::syntax::play::pattern::{is_phrase, match_any, match_pattern, split_list};

/// The verbs of movement, each with its gait and whether a prop can be its subject.
pub(super) const MOVEMENT_VERBS: [(&str, Gait, bool); 3] = [
    (
        "floats|float|blows|blow|rolls|roll|swims|swim",
        Gait::Walk,
        true,
    ),
    (
        "walks|walk|goes|go|climbs|climb|comes|come|crosses|cross|trots|trot",
        Gait::Walk,
        false,
    ),
    ("runs|run|flies|fly|falls|fall", Gait::Run, false),
];

fn create_travel(object: Operand, destination: Operand, gait: Gait) -> NodeKind {
    NodeKind::Do(Action::Travel {
        object,
        destination,
        gait,
        holder: None,
    })
}

impl<'a> Scope<'_, 'a> {
    /// Lowers `predicate` if it is a movement behind a prop or onto one. The outer `None` means
    /// that it is not.
    pub(super) fn try_attached_movement(
        &mut self,
        slice: SourceSlice<'a>,
        subject: SourceSlice<'a>,
        predicate: SourceSlice<'a>,
    ) -> Option<Option<NodeKind>> {
        let climb_patterns = ["climbs|climb on top of _", "climbs|climb on|onto _"];
        let (name, relation, preposition) = match match_any(predicate, &["hides|hide behind _"]) {
            Some(name) => (name, SpotRelation::Behind, "behind"),
            None => (
                match_any(predicate, &climb_patterns)?,
                SpotRelation::OnTop,
                "on top of",
            ),
        };
        let target = self.find_reference(name.0);
        let has_spot =
            target.is_some_and(|prop| !self.list_attached_spots(prop, relation).is_empty());
        // An ordinary movement may also end `onto` a spot or an object.
        if !has_spot && match_any(predicate, &["climbs|climb onto _"]).is_some() {
            return None;
        }
        if let (SpotRelation::OnTop, Some(Operand::Fixed(Location::Spot(_)))) = (relation, target) {
            let movement = (subject, Gait::Walk, false);
            return Some(self.lower_route(slice, movement, Vec::new(), vec![name]));
        }
        let operands =
            (self.resolve_reference(subject, CHARACTER)).zip(self.resolve_reference(name, PROP));
        Some(operands.and_then(|(character, prop)| {
            if !has_spot {
                let message = format!("no spot is {preposition} `{}`", name.0);
                let help = format!(
                    "declare one under `Spots:`, as in `perch: {preposition} {} at the pond`",
                    name.0
                );
                return self.parser.reject_with_help(name, message, help);
            }
            Some(self.create_attached_travel(slice, (character, Gait::Walk), prop, relation))
        }))
    }

    /// Lists the spots that have `relation` to `prop`, each with the condition that `prop` is there.
    fn list_attached_spots(
        &self,
        prop: Operand,
        relation: SpotRelation,
    ) -> Vec<(Condition, Operand)> {
        let spots = self.story.spots.iter().filter_map(|(id, spot)| {
            let attachment = spot.attachment.filter(|attachment| {
                attachment.relation == relation
                    && prop == Operand::Fixed(Location::Object(attachment.prop))
            })?;
            let [base, spot] = [attachment.base, id].map(|id| Operand::Fixed(Location::Spot(id)));
            Some((Condition::At(prop, base), spot))
        });
        spots.collect()
    }

    /// Moves `object` to the spot that has `relation` to `prop` where it now stands or, if there is
    /// none, to `prop` itself.
    fn create_attached_travel(
        &self,
        slice: SourceSlice,
        (object, gait): (Operand, Gait),
        prop: Operand,
        relation: SpotRelation,
    ) -> NodeKind {
        let spots = self.list_attached_spots(prop, relation);
        if spots.is_empty() {
            return create_travel(object, prop, gait);
        }
        let (conditions, steps) = (spots.into_iter().chain([(Condition::ALWAYS, prop)]))
            .map(|(condition, spot)| {
                (
                    condition,
                    self.create_node(slice, create_travel(object, spot, gait)),
                )
            })
            .unzip();
        NodeKind::Switch(conditions, steps)
    }

    /// Lowers `predicate` if it is a movement. The outer `None` means that it is not.
    pub(super) fn try_movement(
        &mut self,
        slice: SourceSlice<'a>,
        subject: SourceSlice<'a>,
        predicate: SourceSlice<'a>,
    ) -> Option<Option<NodeKind>> {
        let [verb, rest] = match_pattern(predicate, "_ _")?;
        let &(_, gait, moves_props) = MOVEMENT_VERBS
            .iter()
            .find(|entry| is_phrase(verb, &[entry.0]))?;
        let is_location = |name: &SourceSlice| self.find_reference(name.0).is_some();
        let destination = match_any(rest, &["to|onto _", "back|over|up|down to _"]);
        let mut names = Vec::new();
        let mut waypoints = Vec::new();
        if let Some(destination) = destination.filter(is_location) {
            names.push(destination);
        } else if let Some([_, extra]) = (destination
            .and_then(|text| match_pattern(text, "_ and _")))
        .filter(|[first, _]| is_location(first))
        {
            let help = format!(
                "write a sentence for each action, as in `{0} walks to the bun. {0} takes the bun`",
                subject.0
            );
            return Some(self.parser.reject_with_help(
                extra,
                "a movement has one destination",
                help,
            ));
        } else if let Some(text) = destination {
            let parts = match_pattern(text, "_ by way of _")
                .or_else(|| match_pattern(text, "_ via|over|across|past _"));
            names = parts.map_or(vec![text], |[destination, stops]| {
                [split_list(stops, "and"), vec![destination]].concat()
            });
        } else if let Some(name) = match_any(rest, &["along _", "back along _"]) {
            let paths = &self.parser.symbols.paths;
            let Some(path) = paths.find_normalized(name.0) else {
                let path_names: Vec<_> = paths.names().map(str::to_owned).collect();
                return Some(self.parser.report_unknown_name(
                    name,
                    "path",
                    path_names.iter().map(String::as_str),
                ));
            };
            waypoints = paths[path].iter().copied().map(Operand::Fixed).collect();
            if match_any(rest, &["back _"]).is_some() {
                waypoints.reverse();
            }
        } else {
            let crossed =
                match_any(rest, &["over|across|past _"])
                    .or(is_phrase(verb, &["crosses|cross"]).then_some(rest))?;
            let Some([stop, destination]) = match_pattern(crossed, "_ to _") else {
                let help = format!(
                    "say where it ends, as in `{} {} to the right`",
                    subject.0, predicate.0
                );
                return Some(self.parser.reject_with_help(
                    slice,
                    "this movement has no destination",
                    help,
                ));
            };
            names = vec![stop, destination];
        }
        Some(self.lower_route(slice, (subject, gait, moves_props), waypoints, names))
    }

    /// Lowers a movement through `waypoints`, and then through the locations in `names`.
    fn lower_route(
        &mut self,
        slice: SourceSlice,
        (subject, gait, moves_props): (SourceSlice, Gait, bool),
        mut waypoints: Vec<Operand>,
        names: Vec<SourceSlice>,
    ) -> Option<NodeKind> {
        let object = self.resolve_reference(subject, if moves_props { OBJECT } else { CHARACTER });
        waypoints.extend(self.lower_all(names, |scope, name| {
            let group = scope
                .find_group(name)
                .and_then(|members| members.first().copied());
            group.or_else(|| scope.resolve_reference(name, LOCATED))
        })?);
        let object = object?;
        if waypoints.contains(&object) {
            return self
                .parser
                .reject(slice, "this movement ends at the one who moves");
        }
        let Some((&destination, stops)) = waypoints.split_last() else {
            return Some(NodeKind::Sequence(Vec::new()));
        };
        let last_step = create_travel(object, destination, gait);
        if stops.is_empty() {
            return Some(last_step);
        }
        let cross_stop =
            |&stop| self.create_attached_travel(slice, (object, gait), stop, SpotRelation::OnTop);
        let steps = stops.iter().map(cross_stop).chain([last_step]);
        Some(NodeKind::Sequence(
            steps.map(|kind| self.create_node(slice, kind)).collect(),
        ))
    }

    /// Lowers a role's entrance from its wing, or its exit to it.
    pub(super) fn lower_crossing(
        &mut self,
        subject: SourceSlice,
        is_entrance: bool,
    ) -> Option<NodeKind> {
        let actor @ Operand::Role(role) = self.resolve_reference(subject, CHARACTER)? else {
            return self.parser.reject(subject, NOT_IN_CAST_MESSAGE);
        };
        let [wing, mark] =
            self.entrances[usize::from(role)].map(|spot| Operand::Fixed(Location::Spot(spot)));
        let steps = match is_entrance {
            true => [Action::Put(actor, wing), Action::walk(actor, mark)],
            false => [
                Action::walk(actor, wing),
                Action::Put(actor, Operand::Fixed(Location::Away)),
            ],
        };
        let steps = steps.map(|action| self.create_node(subject, NodeKind::Do(action)));
        Some(NodeKind::Sequence(steps.into()))
    }
}
