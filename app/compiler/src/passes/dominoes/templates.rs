//! Lowers a play's scenes to a library, with one bound scene per casting of each template.

use std::collections::HashMap;

use picnic_story::model::{
    BoundScene, DominoConfig, LocationKind, NodeKind, Operand, PlotPart, Scene, SceneLayout,
    SceneTemplate, Theme, names_match, normalize_name,
};
use picnic_story::{Id, Location, Spot, Story, StoryObject, Table, TileHalf};

use super::presence::PresenceAnalysis;
use super::{CastingConfig, resolve_spot};
use crate::lower::scope::{CHARACTER, InternTables, PROP, Scope};
use crate::lower::{NOT_IN_CAST_MESSAGE, compute_fingerprint};
use crate::passes::scenes::create_empty_scene;
use crate::syntax::ast::{self, NoteKind};
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::{match_pattern, split_commas};

const MAX_SCENES: usize = 10_000;
const MAX_CASTINGS: usize = 500;

type TemplateSyntax<'a> = ast::SceneTemplate<'a>;

/// One name in a scene's `Cast`.
struct CastEntry<'a> {
    name: SourceSlice<'a>,
    actors: Vec<Id<StoryObject>>,
    mark: Id<Spot>,
}

impl<'a> TemplateSyntax<'a> {
    fn iter_notes(&self, note: NoteKind) -> impl Iterator<Item = SourceSlice<'a>> {
        let notes = self.notes.iter().filter(move |entry| entry.0 == note);
        notes.map(|entry| entry.1)
    }

    /// Returns the comma-separated items of every note of kind `note`.
    fn get_note_items(&self, note: NoteKind) -> Vec<SourceSlice<'a>> {
        let items = self
            .iter_notes(note)
            .flat_map(|entry| split_commas(entry.0.trim_end_matches('.')));
        items.collect()
    }
}

pub(super) fn lower_templates<'a>(
    parser: &mut Parser<'a>,
    story: &mut Story,
    config: &CastingConfig,
    templates: &[&TemplateSyntax<'a>],
    dominoes: &mut DominoConfig,
) {
    if let Some(first_excess) = templates.get(MAX_SCENES) {
        let message = format!(
            "a library may have at most {MAX_SCENES} scenes; found {}",
            templates.len()
        );
        parser.reject::<()>(first_excess.name, message);
        return;
    }
    let mut ids = HashMap::new();
    for (index, TemplateSyntax { name, .. }) in templates.iter().enumerate() {
        if normalize_name(name.0).is_empty() {
            parser.reject::<()>(*name, "expected a scene name with a letter or a digit");
        } else if ids.insert(normalize_name(name.0), Id::new(index)).is_some() {
            parser.reject::<()>(*name, format!("`{}` is defined twice", name.0));
        }
    }
    let mut episodes = HashMap::new();
    for syntax in templates {
        let mut resolves = Vec::new();
        for name in syntax.iter_notes(NoteKind::Resolves) {
            let known_names = templates.iter().map(|template| template.name.0);
            let scene_id = ids.get(&normalize_name(name.0)).copied();
            resolves.extend(
                scene_id.or_else(|| parser.report_unknown_name(name, "scene", known_names)),
            );
        }
        let mut template =
            lower_annotations(parser, syntax, resolves, &mut dominoes.library.themes);
        // Episode names that normalise equally all use the first spelling.
        template.episode = (template.episode).map(|episode| {
            episodes
                .entry(normalize_name(&episode))
                .or_insert(episode)
                .clone()
        });
        lower_template(parser, story, config, (syntax, template), dominoes);
    }
}

fn lower_annotations(
    parser: &mut Parser,
    syntax: &TemplateSyntax,
    resolves: Vec<Id<SceneTemplate>>,
    themes: &mut Table<Theme>,
) -> SceneTemplate {
    let plot = syntax.get_note_items(NoteKind::Plot);
    if plot.is_empty() && syntax.iter_notes(NoteKind::Resolves).next().is_none() {
        parser.reject::<()>(
            syntax.name,
            "this scene needs a line such as `Plot: attempt`",
        );
    }
    let parts = plot.into_iter().filter_map(|slice| {
        let known_names = PlotPart::ALL.into_iter();
        (known_names
            .clone()
            .find(|part| names_match(part.label(), slice.0)))
        .or_else(|| {
            parser.report_unknown_name(slice, "part of the plot", known_names.map(PlotPart::label))
        })
    });
    let plot_parts = parts.collect();
    if let Some(duplicate) = syntax.iter_notes(NoteKind::Episode).nth(1) {
        parser.reject::<()>(
            duplicate,
            "duplicate `Episode`; a scene may belong to only one episode",
        );
    }
    let collapse_whitespace =
        |slice: SourceSlice| slice.0.split_whitespace().collect::<Vec<_>>().join(" ");
    let intern_theme = |slice: SourceSlice| {
        (themes.find_normalized(slice.0)).unwrap_or_else(|| themes.intern(slice.0, Theme))
    };
    SceneTemplate {
        name: collapse_whitespace(syntax.name),
        episode: syntax
            .iter_notes(NoteKind::Episode)
            .next()
            .map(collapse_whitespace),
        plot_parts,
        resolves,
        themes: syntax
            .get_note_items(NoteKind::Theme)
            .into_iter()
            .map(intern_theme)
            .collect(),
        actions: syntax
            .get_note_items(NoteKind::Actions)
            .into_iter()
            .map(collapse_whitespace)
            .collect(),
        bound_scenes: 0..0,
        is_walk_on: false,
    }
}

/// Lowers a scene's cast, props and steps, and adds the scene to the library.
fn lower_template<'a>(
    parser: &mut Parser<'a>,
    story: &mut Story,
    config: &CastingConfig,
    (syntax, mut template): (&TemplateSyntax<'a>, SceneTemplate),
    dominoes: &mut DominoConfig,
) -> Option<()> {
    let parts = lower_cast(&mut Scope::new(parser, story), config, syntax)?;
    let castings = enumerate_castings(parser, syntax.name, &parts)?;
    let roles: Vec<_> = (parts
        .iter()
        .map(|entry| (entry.name.0.to_owned(), CHARACTER)))
    .collect();
    let find_nearest_wing =
        |mark| story.spots[mark].find_nearest(&story.spots, config.wings.iter().copied());
    let entrances = parts
        .iter()
        .map(|entry| Some([find_nearest_wing(entry.mark)?, entry.mark]));
    let entrances: Vec<_> = entrances.collect::<Option<_>>()?;
    let (interned, initial_error_count) = (InternTables::take_from(story), parser.error_count());
    let mut scope = Scope::new(parser, story);
    (scope.roles, scope.entrances, scope.interned) = (&roles, &entrances, interned);
    let props = scope.lower_all(syntax.get_note_items(NoteKind::Props), lower_prop);
    let persistent_props = scope
        .lower_all(syntax.get_note_items(NoteKind::Stays), |scope, slice| {
            Some((slice, scope.resolve_object(slice, PROP)?))
        });
    let steps = scope.lower_play_rows(&syntax.lines);
    let body = scope.create_node(syntax.name, NodeKind::LenientSequence(steps));
    scope.interned.restore_to(story);
    if syntax.lines.is_empty() {
        return parser.reject(
            syntax.name,
            "this scene is empty; expected at least one line or stage direction",
        );
    }
    let (props, persistent_props) = props
        .zip(persistent_props)
        .filter(|_| parser.error_count() == initial_error_count)?;
    let analysis = PresenceAnalysis::from_steps(parser, story, &body, (roles.len(), &props));
    let persistent_props = persistent_props.into_iter().filter_map(|(slice, prop)| {
        let message =
            "a prop in `Stays` must be listed in `Props`, and must end the scene on a spot";
        let spot = analysis.get_final_spot(prop);
        Some((prop, spot.or_else(|| parser.reject(slice, message))?))
    });
    let persistent_props = persistent_props.collect();
    let message = format!(
        "a scene may have at most {} props; found {}",
        TileHalf::MAX_OBJECTS,
        props.len()
    );
    let presence = analysis
        .get_prop_presence()
        .or_else(|| parser.reject(syntax.name, message))?;

    let (library, id) = (&mut dominoes.library, Id::new(dominoes.layouts.len()));
    template.bound_scenes = library.bound_scenes.len()..library.bound_scenes.len() + castings.len();
    let actors = parts.iter().flat_map(|entry| entry.actors.iter().copied());
    for object in actors.chain(presence.throughout.objects()) {
        dominoes
            .managed_objects
            .extend(Some(object).filter(|object| !dominoes.managed_objects.contains(object)));
    }
    library
        .bound_scenes
        .extend(castings.into_iter().map(|cast| BoundScene {
            scene: id,
            characters: analysis.get_character_presence(&cast),
            props: presence,
            cast,
        }));
    let rows = syntax
        .iter_notes(NoteKind::Cast)
        .chain(syntax.lines.iter().copied());
    let scene = Scene {
        roles,
        body,
        fingerprint: compute_fingerprint(&rows.map(|row| row.0).collect::<String>()),
        ..create_empty_scene(parser, syntax.name)
    };
    dominoes.layouts.push(SceneLayout {
        scene: (story.scenes).intern(&format!("(scene: {})", template.name), scene),
        start_spots: parts.iter().map(|entry| entry.mark).collect(),
        props,
        persistent_props,
    });
    library.scenes.push(template);
    Some(())
}

/// Lowers the `Cast` note. Entries without a spot take the unused marks in order.
fn lower_cast<'a>(
    scope: &mut Scope<'_, 'a>,
    config: &CastingConfig,
    syntax: &TemplateSyntax<'a>,
) -> Option<Vec<CastEntry<'a>>> {
    let names = syntax.get_note_items(NoteKind::Cast);
    if !(1..=TileHalf::MAX_OBJECTS).contains(&names.len()) {
        let max_count = TileHalf::MAX_OBJECTS;
        let message = format!(
            "this scene needs from 1 to {max_count} names in a line like `Cast: Ann, Bob`; found {}",
            names.len()
        );
        return scope.parser.reject(syntax.name, message);
    }
    let entries = scope.lower_all(names, |scope, slice| {
        match match_pattern(slice, "_ at|on|in _") {
            Some([name, place_name]) => Some((name, Some(resolve_spot(scope, place_name)?))),
            None => Some((slice, None)),
        }
    })?;
    let is_free = |mark: &Id<Spot>| entries.iter().all(|entry| entry.1 != Some(*mark));
    let mut marks = config.marks.iter().copied().filter(is_free);
    let mut seen_names = Vec::new();
    scope.lower_all(entries.clone(), |scope, (name, mark)| {
        if seen_names.contains(&normalize_name(name.0)) {
            return scope
                .parser
                .reject(name, format!("`{}` is in the cast twice", name.0));
        }
        seen_names.push(normalize_name(name.0));
        let story = scope.story;
        let actors = match config.roles.find_normalized(name.0) {
            Some(role) => config.roles[role].clone(),
            None if story.objects.find_normalized(name.0).is_some() => {
                vec![scope.resolve_object(name, CHARACTER)?]
            }
            None => {
                let known_names = config.roles.names().chain(story.objects.names());
                return scope
                    .parser
                    .report_unknown_name(name, "role or character", known_names);
            }
        };
        let message =
            "no free mark is left for this cast member; specify a spot, as in `Ann at the pond`";
        let mark =
            (mark.or_else(|| marks.next())).or_else(|| scope.parser.reject(name, message))?;
        Some(CastEntry { name, actors, mark })
    })
}

/// Returns every assignment of distinct characters to `parts`.
fn enumerate_castings(
    parser: &mut Parser,
    name: SourceSlice,
    parts: &[CastEntry],
) -> Option<Vec<Vec<Id<StoryObject>>>> {
    let mut castings = vec![Vec::new()];
    for part in parts {
        let extend_cast = |cast: &Vec<_>| {
            let free_actors = part.actors.iter().filter(|actor| !cast.contains(*actor));
            free_actors
                .map(|&actor| [&cast[..], &[actor]].concat())
                .collect::<Vec<_>>()
        };
        castings = castings
            .iter()
            .flat_map(extend_cast)
            .take(MAX_CASTINGS + 1)
            .collect();
        if castings.is_empty() {
            return parser.reject(part.name, "no unassigned character can play this role");
        } else if castings.len() > MAX_CASTINGS {
            let message = format!("this scene can be cast in more than {MAX_CASTINGS} ways");
            return parser.reject(name, message);
        }
    }
    Some(castings)
}

/// Lowers one item of the `Props` note. A prop without a place starts off the mat.
fn lower_prop(scope: &mut Scope, slice: SourceSlice) -> Option<(Id<StoryObject>, Operand)> {
    let is_object_name = scope.story.objects.find_normalized(slice.0).is_some();
    let Some([prop, place_name]) =
        match_pattern(slice, "_ at|on|in|with _").filter(|_| !is_object_name)
    else {
        return Some((
            scope.resolve_object(slice, PROP)?,
            Operand::Fixed(Location::Away),
        ));
    };
    match (
        scope.resolve_object(prop, PROP)?,
        scope.resolve_reference(place_name, &[LocationKind::Spot, LocationKind::Character])?,
    ) {
        (_, Operand::Fixed(Location::Object(_))) => {
            scope.parser.reject(place_name, NOT_IN_CAST_MESSAGE)
        }
        placement => Some(placement),
    }
}
