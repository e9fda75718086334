//! The pass that lowers the `dominoes` section and its scene library.

mod presence;
mod settings;
mod templates;
mod walk_ons;

use picnic_story::diagnostic::Span;
use picnic_story::model::{
    Action, DominoConfig, Node, NodeKind, Operand, Scene, SpeakerLines, StageDirections,
    TransitionLines,
};
use picnic_story::{
    Id, Line, Location, MatchRule, ObjectKind, Spot, Story, StoryObject, Table, Tile, TileHalf,
};

use super::plot_plan;
use super::scenes::create_empty_scene;
use crate::lower::scope::{CHARACTER, SPOT, Scope, with_scope};
use crate::syntax::ast::File;
use crate::syntax::directors::{DeckSyntax, DominoesSyntax};
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::directors::parse_dominoes;
use crate::syntax::play::parse_names;
use crate::syntax::play::pattern::split_list;

/// Maximum number of tiles in a printed deck.
const MAX_DECK_TILES: usize = 48;

/// The spots of a story with a `story.txt` that states no `marks` or `wings`.
const DEFAULT_MARKS: [&str; 5] = ["left", "right", "middle", "front left", "front right"];
const DEFAULT_WINGS: [&str; 2] = ["far left", "far right"];

/// The spots and roles available to library scenes.
struct CastingConfig {
    marks: Vec<Id<Spot>>,
    wings: Vec<Id<Spot>>,
    /// The characters that can fill each role.
    roles: Table<Vec<Id<StoryObject>>>,
}

pub(super) fn lower_dominoes<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    // A story's own section amends an imported one, so the imported one comes first.
    let list_sections = |is_imported: bool| -> Vec<_> {
        let files = files.iter().filter(|file| file.is_imported == is_imported);
        files.filter_map(|file| file.dominoes).collect()
    };
    let sections = [list_sections(true), list_sections(false)];
    let templates: Vec<_> = files.iter().flat_map(|file| &file.templates).collect();
    let first_name = templates.first().map(|template| template.name);
    if let Some(&duplicate_section) = sections.iter().find_map(|list| list.get(1)) {
        parser.reject::<()>(
            duplicate_section,
            "duplicate `dominoes` section; a story may have only one",
        );
    } else if let Some(name) =
        first_name.filter(|_| sections.concat().is_empty() && !files[0].is_play)
    {
        let help =
            "add a section like `dominoes: (marks: [left, right], wings: [bush]),` to `story.ron`";
        let message =
            "a `Scene` with a `Plot` requires dominoes, but the story has no `dominoes` section";
        parser.reject_with_help::<()>(name, message, help);
    } else if let Some(slice) = sections.concat().last().copied().or(first_name) {
        let syntax = parse_sections(parser, &sections.concat());
        let config =
            syntax.and_then(|syntax| lower_section(parser, (slice, syntax), &templates, story));
        story.dominoes = config.unwrap_or_default();
    }
}

fn parse_sections<'a>(
    parser: &mut Parser<'a>,
    sections: &[SourceSlice<'a>],
) -> Option<DominoesSyntax<'a>> {
    let mut syntax = DominoesSyntax::default();
    for &section in sections {
        match parser.is_prose(section.0) {
            true => parse_dominoes(parser, section, &mut syntax),
            false => syntax = parser.parse_value(section)?,
        }
    }
    Some(syntax)
}

fn lower_section<'a>(
    parser: &mut Parser<'a>,
    (slice, syntax): (SourceSlice<'a>, DominoesSyntax<'a>),
    templates: &[&crate::syntax::ast::SceneTemplate<'a>],
    story: &mut Story,
) -> Option<DominoConfig> {
    let config = lower_casting_config(&mut Scope::new(parser, story), slice, &syntax)?;
    let mut dominoes = DominoConfig::default();
    dominoes.library.object_names = story.objects.names().map(str::to_owned).collect();
    templates::lower_templates(parser, story, &config, templates, &mut dominoes);
    let plan = plot_plan::parse_plan_or_default(parser, syntax.plan);
    let mut scope = Scope::new(parser, story);
    let settings = settings::lower_settings(&mut scope, &syntax, &dominoes.library);
    dominoes.deck = (syntax.deck.as_ref()).and_then(|deck| lower_deck(&mut scope, deck));
    let walk_on_scene = || create_empty_scene(parser, get_first_character(slice));
    walk_ons::add_walk_ons(story, &config.marks, walk_on_scene, &mut dominoes);
    let characters: Vec<_> = (dominoes.managed_objects.iter().copied())
        .filter(|&object| story.objects[object].kind == ObjectKind::Character)
        .collect();
    for (part, crossings_syntax) in &syntax.after.0 {
        let [arrivals, departures] = [&crossings_syntax.arrivals, &crossings_syntax.departures]
            .map(|lines| lower_lines(parser, story, (slice, lines), (&[], "")));
        let crossings = TransitionLines {
            arrivals,
            departures,
        };
        (dominoes.transition_lines_by_part)
            .extend(parser.parse_value(*part).map(|part| (part, crossings)));
    }
    let mut lower_with_default = |lines, default_text| {
        lower_lines(parser, story, (slice, lines), (&characters, default_text))
    };
    dominoes.transition_lines.arrivals = lower_with_default(&syntax.arrivals, "Hello!");
    dominoes.transition_lines.departures = lower_with_default(&syntax.departures, "Bye for now!");
    dominoes.prompt_lines = lower_with_default(&syntax.prompts, "Which tile comes next?");
    dominoes.mismatch_lines = lower_with_default(&syntax.misfits, "Not that one. Watch again!");
    if dominoes.deck.is_some() {
        dominoes.unusable_tile_lines = lower_with_default(
            &syntax.spares,
            "That tile is not in this show. Try another!",
        );
    }
    let mut walk_scene = create_action_scene(
        parser,
        get_first_character(slice),
        Action::walk(Operand::Role(0), Operand::Role(1)),
    );
    walk_scene.roles = vec![("who".into(), CHARACTER), ("to".into(), SPOT)];
    dominoes.walk_scene = Some(story.scenes.intern("(dominoes: walk)", walk_scene));
    story.endings.intern(DominoConfig::REPLAY_ENDING, ());
    (dominoes.library.plan, dominoes.settings) = (plan?, settings?);
    dominoes.exit_spots = config.wings;
    Some(dominoes)
}

fn lower_casting_config<'a>(
    scope: &mut Scope<'_, 'a>,
    section: SourceSlice,
    syntax: &DominoesSyntax<'a>,
) -> Option<CastingConfig> {
    let lists: [(_, &[&str]); 2] = [
        (syntax.marks, &DEFAULT_MARKS),
        (syntax.wings, &DEFAULT_WINGS),
    ];
    let [marks, wings] = lists.map(|(slice, default_names)| {
        let spots = match slice {
            Some(slice) => {
                let names = parse_names(scope.parser, slice)?;
                scope.lower_all(names, resolve_spot)?
            }
            None => (default_names
                .iter()
                .filter_map(|name| scope.story.spots.find_normalized(name)))
            .collect(),
        };
        if spots.is_empty() {
            return (scope.parser).reject(
                slice.unwrap_or(section),
                "`marks` and `wings` each need at least one spot",
            );
        }
        Some(spots)
    });
    let mut roles = Table::default();
    for (name, actors) in &syntax.roles.0 {
        if scope.story.objects.find_normalized(name.name()).is_some() {
            scope.parser.reject::<()>(
                *name,
                format!(
                    "the role name `{}` is already used by a character or a prop",
                    name.name()
                ),
            );
        } else if actors.is_empty() {
            scope.parser.reject::<()>(
                *name,
                format!("the role `{}` needs at least one character", name.name()),
            );
        }
        let actors = scope.lower_all(actors.clone(), |scope, actor| {
            scope.resolve_object(actor, CHARACTER)
        })?;
        scope.parser.define_name(*name, &mut roles, actors);
    }
    Some(CastingConfig {
        marks: marks?,
        wings: wings?,
        roles,
    })
}

fn resolve_spot(scope: &mut Scope, slice: SourceSlice) -> Option<Id<Spot>> {
    match scope.resolve_place(slice, SPOT)? {
        Location::Spot(spot) => Some(spot),
        _ => None,
    }
}

fn lower_deck<'a>(
    scope: &mut Scope<'_, 'a>,
    syntax: &DeckSyntax<'a>,
) -> Option<(MatchRule, Vec<Tile>)> {
    let game = (syntax.game).map_or(Some(MatchRule::default()), |slice| {
        settings::resolve_option(scope, slice, "game", &settings::GAMES)
    });
    if let Some(&first_excess) = syntax.tiles.get(MAX_DECK_TILES) {
        return (scope.parser).reject(
            first_excess,
            format!(
                "a deck may have at most {MAX_DECK_TILES} tiles; found {}",
                syntax.tiles.len()
            ),
        );
    }
    let mut seen_tiles = Vec::new();
    let tiles = scope.lower_all(syntax.tiles.clone(), |scope, slice| {
        let (left, right) = match slice.0.split_once('|') {
            _ if !scope.parser.is_prose(slice.0) => scope.parser.parse_value(slice)?,
            Some((left, right)) => [left, right]
                .map(|half| split_list(SourceSlice(half), "and"))
                .into(),
            None => {
                return scope
                    .parser
                    .reject(slice, "expected a tile such as `Ann | Ann, Bob`");
            }
        };
        let [left, right] = [left, right].map(|names| {
            let half = TileHalf::from_objects(
                scope.lower_all(names, |scope, name| scope.resolve_object(name, CHARACTER))?,
            );
            half.or_else(|| {
                scope.parser.reject(
                    slice,
                    format!(
                        "one half of this tile has too many characters; expected at most {}",
                        TileHalf::MAX_OBJECTS
                    ),
                )
            })
        });
        let (left, right) = left.zip(right)?;
        let tile = Tile { left, right };
        if seen_tiles.contains(&tile) {
            return scope
                .parser
                .reject(slice, "the deck already contains this tile");
        }
        seen_tiles.push(tile);
        Some(tile)
    });
    game.zip(tiles)
}

/// Returns a position in `section` for generated scenes, which does not change with its contents.
fn get_first_character(section: SourceSlice<'_>) -> SourceSlice<'_> {
    SourceSlice(&section.0[..section.0.ceil_char_boundary(1)])
}

fn create_action_scene(parser: &Parser, slice: SourceSlice, action: Action) -> Scene {
    let body = Node {
        kind: NodeKind::Do(action),
        origin: parser.get_span(slice),
    };
    Scene {
        body,
        ..create_empty_scene(parser, slice)
    }
}

/// Creates one scene per line. Each of `characters` without a line gets `default_text`.
fn lower_lines<'a>(
    parser: &mut Parser<'a>,
    story: &mut Story,
    (section, syntax): (SourceSlice<'a>, &[SourceSlice<'a>]),
    (characters, default_text): (&[Id<StoryObject>], &str),
) -> SpeakerLines {
    let mut lines = Vec::new();
    with_scope(parser, story, |scope| {
        for &slice in syntax {
            match scope.parse_step(slice).map(|node| node.kind) {
                Some(NodeKind::Do(line @ Action::Say(..))) => lines.push((slice, line)),
                Some(_) => {
                    _ = scope.parser.reject::<()>(
                        slice,
                        "expected a `Say` step, or one line by one speaker; this list accepts no other steps",
                    )
                }
                None => {}
            }
        }
    });
    for actor in characters
        .iter()
        .map(|&character| Operand::Fixed(Location::Object(character)))
    {
        if !lines.iter().any(|(_, line)| line.list_claims() == [actor]) {
            let line = story
                .lines
                .intern(default_text, Line::from_text(default_text, Span::START));
            lines.push((
                get_first_character(section),
                Action::Say(actor, line, StageDirections::default()),
            ));
        }
    }
    let scenes = lines.into_iter().filter_map(|(slice, action)| {
        let Action::Say(actor, line, _) = action else {
            return None;
        };
        let actor = actor.resolve(&[]).object()?;
        let name = format!(
            "(dominoes: {}: {})",
            story.objects.name(actor),
            story.line_text(line)
        );
        Some((
            actor,
            story
                .scenes
                .intern(&name, create_action_scene(parser, slice, action)),
        ))
    });
    scenes.collect()
}
