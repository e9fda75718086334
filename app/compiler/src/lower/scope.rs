//! Name resolution against the story's definitions and the current scene's roles.

use std::cell::OnceCell;

use picnic_story::model::{
    Dialogue, LocationKind, LocationKinds, Node, NodeKind, Operand, names_match,
};
use picnic_story::time::seconds_to_ticks;
use picnic_story::{Id, Line, Location, ObjectKind, Spot, Story, StoryObject, Table};

use super::beats::BeatIndex;
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::pattern::is_phrase;

pub(crate) const CHARACTER: LocationKinds = &[LocationKind::Character];
pub(crate) const PROP: LocationKinds = &[LocationKind::Prop];
pub(crate) const SPOT: LocationKinds = &[LocationKind::Spot];
pub(crate) const OBJECT: LocationKinds = &[LocationKind::Character, LocationKind::Prop];
pub(crate) const LOCATED: LocationKinds = &[
    LocationKind::Character,
    LocationKind::Prop,
    LocationKind::Spot,
];
pub(crate) const VISIBLE: LocationKinds = &[
    LocationKind::Character,
    LocationKind::Prop,
    LocationKind::Spot,
    LocationKind::Player,
];

pub(crate) const CHARACTER_DESTINATIONS: LocationKinds = &[
    LocationKind::Spot,
    LocationKind::Prop,
    LocationKind::Character,
    LocationKind::Away,
];
pub(crate) const PROP_DESTINATIONS: LocationKinds = &[
    LocationKind::Spot,
    LocationKind::Prop,
    LocationKind::Character,
    LocationKind::Player,
    LocationKind::Away,
];

/// The tables of lines and endings, which are defined implicitly by use.
#[derive(Default)]
pub(crate) struct InternTables {
    pub lines: Table<Line>,
    pub endings: Table<()>,
}

impl InternTables {
    /// Moves the tables out of `story`, so that they stay mutable while a scope borrows it.
    pub fn take_from(story: &mut Story) -> Self {
        Self {
            lines: std::mem::take(&mut story.lines),
            endings: std::mem::take(&mut story.endings),
        }
    }

    pub fn restore_to(self, story: &mut Story) {
        (story.lines, story.endings) = (self.lines, self.endings);
    }
}

/// The context in which steps, conditions and inputs are lowered.
pub(crate) struct Scope<'s, 'a> {
    pub parser: &'s mut Parser<'a>,
    pub story: &'s Story,
    pub(crate) roles: &'s [(String, LocationKinds)],
    /// Each role's wing and mark, in a dominoes library scene.
    pub(crate) entrances: &'s [[Id<Spot>; 2]],
    pub(crate) interned: InternTables,
    /// The current dialogue, whose beats take precedence in name resolution.
    pub(crate) dialogue: Option<Id<Dialogue>>,
    pub(crate) beat_index: OnceCell<BeatIndex>,
    /// The speaker of the last line that was lowered.
    pub(crate) last_speaker: Option<Operand>,
    /// A group's name in the source, and the member for which its sentence is being lowered.
    binding: Option<(SourceSlice<'a>, Operand)>,
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn new(parser: &'s mut Parser<'a>, story: &'s Story) -> Self {
        Self {
            parser,
            story,
            roles: &[],
            entrances: &[],
            interned: InternTables::default(),
            dialogue: None,
            beat_index: OnceCell::new(),
            last_speaker: None,
            binding: None,
        }
    }

    pub(crate) fn create_node(&self, slice: SourceSlice, kind: NodeKind) -> Node {
        let span = self.parser.get_span(slice);
        Node { kind, origin: span }
    }

    pub(crate) fn get_kind(&self, name: Operand) -> LocationKind {
        match name {
            Operand::Fixed(place) => self.story.location_kind(place),
            Operand::Role(role) => self.roles[usize::from(role)].1[0],
        }
    }

    pub(crate) fn find_role(&self, name: &str) -> Option<Operand> {
        let matches_name =
            |role: &str| role == name || self.parser.is_prose(name) && names_match(role, name);
        let role = self.roles.iter().position(|(role, _)| matches_name(role))?;
        Some(Operand::Role(role as u8))
    }

    /// Runs `lower` with the occurrence `name` of a group standing for `member`.
    pub(crate) fn with_binding<T>(
        &mut self,
        name: SourceSlice<'a>,
        member: Operand,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.binding = Some((name, member));
        let value = lower(self);
        self.binding = None;
        value
    }

    /// Lists the roles that are characters, in a dominoes scene, or else the story's characters
    /// that are not swarms.
    pub(crate) fn list_characters(&self) -> Vec<Operand> {
        if !self.entrances.is_empty() {
            return (0..self.roles.len() as u8).map(Operand::Role).collect();
        }
        let characters = (self.story.objects.iter()).filter(|(_, object)| {
            object.kind == ObjectKind::Character && object.appearance.swarm_count == 0
        });
        characters
            .map(|(id, _)| Operand::Fixed(Location::Object(id)))
            .collect()
    }

    /// Returns the members of the group `name`, unless something else has that name.
    pub(crate) fn find_group(&self, name: SourceSlice) -> Option<Vec<Operand>> {
        let groups = match self.is_loaded() {
            true => &self.story.groups,
            false => &self.parser.symbols.groups,
        };
        let members = match groups.find_normalized(name.0) {
            Some(group) => groups[group]
                .iter()
                .map(|&id| Operand::Fixed(Location::Object(id)))
                .collect(),
            None if is_phrase(name, &["everyone|everybody|all"]) => self.list_characters(),
            None => return None,
        };
        (self.parser.is_prose(name.0) && self.find_reference(name.0).is_none()).then_some(members)
    }

    pub(crate) fn find_reference(&self, name: &str) -> Option<Operand> {
        let binding = self
            .binding
            .filter(|(bound_name, _)| std::ptr::eq(bound_name.0, name));
        (binding.map(|(_, member)| member))
            .or_else(|| self.find_role(name))
            .or_else(|| self.story.find_location(name).map(Operand::Fixed))
            .or_else(|| self.find_place_normalized(name).map(Operand::Fixed))
    }

    fn find_place_normalized(&self, name: &str) -> Option<Location> {
        let story = self.parser.is_prose(name).then_some(self.story)?;
        (story.objects.find_normalized(name).map(Location::Object))
            .or_else(|| story.spots.find_normalized(name).map(Location::Spot))
            .or_else(|| {
                let is_player = ["player", "child", "tray"]
                    .iter()
                    .any(|word| names_match(name, word));
                is_player.then_some(Location::Player)
            })
            .or_else(|| {
                is_phrase(SourceSlice(name), &["away|offstage|hidden"]).then_some(Location::Away)
            })
    }

    /// Resolves a name to a role, character, prop or place whose kind is in `kinds`.
    pub(crate) fn resolve_reference(
        &mut self,
        slice: SourceSlice,
        kinds: LocationKinds,
    ) -> Option<Operand> {
        let describe_expected = || {
            let names: Vec<_> = kinds.iter().map(describe_kind).collect();
            match names.split_last() {
                Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
                _ => names.concat(),
            }
        };
        let Some(reference) = self.find_reference(slice.name()) else {
            let names = (self.roles.iter().map(|(role, _)| role.as_str()))
                .chain(self.story.objects.names())
                .chain(self.story.spots.names())
                .chain(["Player", "Away"]);
            let has_expected_kind = |name: &&str| {
                let kind = self.find_reference(name).map(|name| self.get_kind(name));
                kind.is_some_and(|kind| kinds.contains(&kind))
            };
            let candidates: Vec<_> = names.filter(has_expected_kind).collect();
            return self.parser.report_unknown_name(
                slice,
                &describe_expected(),
                candidates.into_iter(),
            );
        };
        let kind = self.get_kind(reference);
        if kinds.contains(&kind) {
            return Some(reference);
        }
        let actual_description = match kind {
            LocationKind::Player | LocationKind::Away => "is not allowed here".to_owned(),
            _ => format!("is a {}", describe_kind(&kind)),
        };
        let message = format!(
            "`{}` {actual_description}; expected a {}",
            slice.name(),
            describe_expected()
        );
        self.parser.reject(slice, message)
    }

    /// Resolves an object, and a place that is valid for the object's kind.
    pub(crate) fn resolve_object_and_place(
        &mut self,
        object: SourceSlice,
        place: SourceSlice,
    ) -> Option<(Operand, Operand)> {
        let object = self.resolve_reference(object, OBJECT)?;
        let kinds = match self.get_kind(object) {
            // In a play, an object that cannot hold the first stands for its spot.
            LocationKind::Character if self.parser.is_prose(place.0) => CHARACTER_DESTINATIONS,
            _ if self.parser.is_prose(place.0) => PROP_DESTINATIONS,
            LocationKind::Character => ObjectKind::Character.allowed_locations(),
            _ => ObjectKind::Prop.allowed_locations(),
        };
        Some((object, self.resolve_reference(place, kinds)?))
    }

    pub(crate) fn resolve_place(
        &mut self,
        slice: SourceSlice,
        kinds: LocationKinds,
    ) -> Option<Location> {
        match self.resolve_reference(slice, kinds)? {
            Operand::Fixed(place) => Some(place),
            Operand::Role(_) => None,
        }
    }

    pub fn resolve_object(
        &mut self,
        slice: SourceSlice,
        kinds: LocationKinds,
    ) -> Option<Id<StoryObject>> {
        self.resolve_place(slice, kinds)?.object()
    }

    /// Parses a duration in seconds and returns it in ticks.
    pub fn parse_duration(&mut self, slice: SourceSlice<'a>) -> Option<u32> {
        let seconds =
            self.parser
                .parse_number(slice, "a wait's duration in seconds", 0.0, 3600.0)?;
        Some(seconds_to_ticks(seconds))
    }

    /// Lowers every item, so that all errors are reported. Returns `None` if any item fails.
    pub fn lower_all<W, T>(
        &mut self,
        items: Vec<W>,
        mut lower: impl FnMut(&mut Self, W) -> Option<T>,
    ) -> Option<Vec<T>> {
        let results: Vec<_> = items.into_iter().map(|item| lower(self, item)).collect();
        results.into_iter().collect()
    }
}

/// Runs `lower` in a scope that can intern lines and endings into `story`.
pub(crate) fn with_scope<'a, T>(
    parser: &mut Parser<'a>,
    story: &mut Story,
    lower: impl FnOnce(&mut Scope<'_, 'a>) -> T,
) -> T {
    let interned = InternTables::take_from(story);
    let mut scope = Scope::new(parser, story);
    scope.interned = interned;
    let value = lower(&mut scope);
    scope.interned.restore_to(story);
    value
}

fn describe_kind(kind: &LocationKind) -> &'static str {
    match kind {
        LocationKind::Character => "character",
        LocationKind::Prop => "prop",
        LocationKind::Spot => "spot",
        LocationKind::Player => "`Player`",
        LocationKind::Away => "`Away`",
    }
}
