//! Passes that declare and lower scenes and arcs.

use picnic_story::diagnostic::Span;
use picnic_story::model::{Condition, LocationKinds, Node, Scene, names_match};
use picnic_story::{Id, Story, StoryArc, Table};

use super::dialogue_triggers;
use crate::lower::compute_fingerprint;
use crate::lower::scope::{CHARACTER, InternTables, PROP, SPOT, Scope};
use crate::syntax::ast::{self, File, InterruptPolicy, Role};
use crate::syntax::parser::{Entries, Parser, SourceSlice};
use crate::syntax::play::split_commas;

const MAX_ROLES: usize = 32;
const MAX_ARCS: usize = 1000;

/// Declares every scene and arc with an empty body, so that steps can use forward references.
pub(super) fn declare_scenes_and_arcs<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
    story: &mut Story,
) {
    for (name, syntax) in files.iter().flat_map(|file| &file.scenes.0) {
        let mut scene = create_empty_scene(parser, syntax.steps);
        scene.roles = lower_roles(parser, story, &syntax.roles);
        scene.origin = parser.get_span(*name);
        parser.define_name(*name, &mut story.scenes, scene);
    }
    for (name, syntax) in sort_arcs_by_priority(parser, files) {
        let scene = create_empty_scene(parser, syntax.map_or(name, |arc| arc.steps));
        if let Some(scene) = define_arc(parser, name, syntax.is_some(), story, scene) {
            let arc = StoryArc {
                condition: Condition::ALWAYS,
                resumes: (syntax.and_then(|arc| arc.interrupted))
                    .map(|policy| policy == InterruptPolicy::Resume),
                scene,
                origin: parser.get_span(name),
            };
            story.arcs.intern(name.name(), arc);
        }
    }
}

pub(super) fn lower_roles(
    parser: &mut Parser,
    story: &Story,
    syntax: &Entries<Role>,
) -> Vec<(String, LocationKinds)> {
    let mut seen_roles = Table::default();
    let lower_role = |&(lower_role, kind): &(SourceSlice, Role)| {
        define_role(parser, story, lower_role, &mut seen_roles);
        let kinds = match kind {
            Role::Character => CHARACTER,
            Role::Prop => PROP,
            Role::Spot => SPOT,
        };
        (lower_role.name().to_owned(), kinds)
    };
    syntax.0.iter().map(lower_role).collect()
}

/// Adds `role` to `roles`, checking that its name is unused and that `MAX_ROLES` is not exceeded.
pub(super) fn define_role(
    parser: &mut Parser,
    story: &Story,
    role: SourceSlice,
    roles: &mut Table<()>,
) {
    if story.find_location(role.name()).is_some() {
        parser.reject::<()>(
            role,
            format!(
                "the role name `{}` is reserved, or already used by a spot, a character or a prop",
                role.name()
            ),
        );
    }
    if parser
        .define_name(role, roles, ())
        .is_some_and(|id| id.index() == MAX_ROLES)
    {
        parser.reject::<()>(role, format!("a scene may have at most {MAX_ROLES} roles"));
    }
}

/// Defines an arc's scene. An arc generated from a dialogue may have any name that is unique.
fn define_arc(
    parser: &mut Parser,
    name: SourceSlice,
    is_explicit: bool,
    story: &mut Story,
    scene: Scene,
) -> Option<Id<Scene>> {
    if is_explicit || story.scenes.find(name.name()).is_some() {
        return parser.define_name(name, &mut story.scenes, scene);
    }
    Some(story.scenes.intern(name.name(), scene))
}

pub(super) fn create_empty_scene(parser: &Parser, steps: SourceSlice) -> Scene {
    Scene {
        roles: Vec::new(),
        body: Node::empty(parser.get_span(steps)),
        claims: Vec::new(),
        fingerprint: compute_fingerprint(steps.0),
        has_choices: false,
        has_director: false,
        beat: None,
        origin: parser.get_span(steps),
    }
}

/// Returns the arcs in `priority` order, or else in source order. An automatically started dialogue
/// is also an arc. If it is unlisted, it ranks highest when an input starts it, and lowest
/// otherwise.
fn sort_arcs_by_priority<'f, 'a>(
    parser: &mut Parser<'a>,
    files: &'f [File<'a>],
) -> Vec<(SourceSlice<'a>, Option<&'f ast::Arc<'a>>)> {
    let iter_arcs = |is_background: bool| {
        let entries = files.iter().flat_map(|file| &file.arcs.0);
        let entries = entries.filter(move |(_, arc)| arc.is_background == is_background);
        entries.map(|(name, arc)| (*name, Some(arc)))
    };
    let lowest_arcs: Vec<_> = (dialogue_triggers::iter_opening_dialogues(files)
        .map(|name| (name, None)))
    .chain(iter_arcs(true))
    .collect();
    let mut arcs: Vec<_> = (dialogue_triggers::iter_interrupting(files).map(|name| (name, None)))
        .chain(iter_arcs(false))
        .chain(lowest_arcs.iter().copied())
        .collect();
    if !(1..=MAX_ARCS).contains(&arcs.len()) {
        let message = format!(
            "a story needs from 1 to {MAX_ARCS} arcs; found {}",
            arcs.len()
        );
        let help = "a play counts as an arc if it has the line `Starts: at the beginning`";
        parser.report_error(Span::START, message, arcs.is_empty().then(|| help.into()));
        return Vec::new();
    }
    let Some(priority_list) = list_priority_names(parser, files) else {
        return arcs;
    };
    let mut ranks = Table::default();
    let mut has_unknown_name = false;
    for name in priority_list {
        let is_named = |arc: &SourceSlice| {
            arc.name() == name.name() || parser.is_prose(name.0) && names_match(arc.name(), name.0)
        };
        let Some(arc) = arcs.iter().map(|entry| entry.0).find(is_named) else {
            parser.report_unknown_name::<()>(name, "arc", arcs.iter().map(|(arc, _)| arc.name()));
            has_unknown_name = true;
            continue;
        };
        if ranks.find(arc.name()).is_some() {
            parser.reject::<()>(name, format!("`{}` is defined twice", name.name()));
        }
        ranks.intern(arc.name(), ());
    }
    for (name, syntax) in &arcs {
        let needs_rank = syntax.is_some() && !parser.is_prose(name.0);
        if !has_unknown_name && needs_rank && ranks.find(name.name()).is_none() {
            let message = format!(
                "the arc `{}` is not in `priority`, in the story's main file",
                name.name()
            );
            parser.reject::<()>(*name, message);
        }
    }
    arcs.sort_by_key(|(name, _)| {
        let rank = ranks.find(name.name()).map(|rank| rank.index());
        let is_lowest = || {
            lowest_arcs
                .iter()
                .any(|entry| entry.0.name() == name.name())
        };
        rank.or_else(|| is_lowest().then_some(usize::MAX))
    });
    arcs
}

/// Returns the names in the story's `priority`, if it has one.
pub(super) fn list_priority_names<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
) -> Option<Vec<SourceSlice<'a>>> {
    let slice = files[0].priority?;
    match parser.is_prose(slice.0) {
        // An arc's name may contain `and`.
        true => Some(split_commas(slice.0).collect()),
        false => parser.parse_value(slice),
    }
}

pub(super) fn lower_scenes_and_arcs<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
    story: &mut Story,
) {
    let scenes = files.iter().flat_map(|file| &file.scenes.0);
    let arcs = || files.iter().flat_map(|file| &file.arcs.0);
    let all_steps = (scenes.map(|(name, scene)| (name, scene.steps)))
        .chain(arcs().map(|(name, arc)| (name, arc.steps)));
    let mut interned = InternTables::default();
    for (name, steps) in all_steps {
        let Some(id) = story.scenes.find(name.name()) else {
            continue;
        };
        let mut scope = Scope::new(parser, story);
        (scope.roles, scope.interned) = (&story.scenes[id].roles, interned);
        let body = scope.parse_step(steps);
        interned = scope.interned;
        if let Some(body) = body {
            story.scenes.get_mut(id).body = body;
        }
    }
    interned.restore_to(story);
    for (name, arc) in arcs() {
        let when = Scope::new(parser, story).parse_optional_condition(arc.when);
        if let Some((id, when)) = story.arcs.find(name.name()).zip(when) {
            story.arcs.get_mut(id).condition = when;
        }
    }
}
