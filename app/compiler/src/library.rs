//! Loads a [`Library`] from a file that holds only scene annotations.

use std::borrow::Cow;
use std::collections::HashMap;

use picnic_story::diagnostic::{Span, suggest_name};
use picnic_story::model::{BoundScene, PlotPart, ScenePresence, SceneTemplate, Theme};
use picnic_story::{Diagnostics, Id, Library, StoryObject, TileHalf};
use serde::Deserialize;

use crate::passes::plot_plan;
use crate::source::text::decode_ron;
use crate::syntax::parser::{MAX_SOURCE_NESTING, Parser, SourceSlice};

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", rename = "File")]
struct LibrarySyntax<'a> {
    version: Option<u32>,
    plan: Option<SourceSlice<'a>>,
    scenes: Vec<SceneSyntax<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", rename = "Scene")]
struct SceneSyntax<'a> {
    id: QuotedName<'a>,
    episode: Option<String>,
    plot: Vec<PlotPart>,
    #[serde(default)]
    resolves: Vec<QuotedName<'a>>,
    #[serde(default)]
    themes: Vec<QuotedName<'a>>,
    #[serde(default)]
    characters: Vec<QuotedName<'a>>,
    start: Option<Vec<QuotedName<'a>>>,
    end: Option<Vec<QuotedName<'a>>>,
    #[serde(default)]
    props: Vec<QuotedName<'a>>,
    start_props: Option<Vec<QuotedName<'a>>>,
    end_props: Option<Vec<QuotedName<'a>>>,
    #[serde(default)]
    actions: Vec<String>,
    #[serde(default, rename = "description")]
    _description: String,
}

/// A quoted string. It parses much faster than a [`SourceSlice`], and has a span unless it contains
/// escapes.
#[derive(Deserialize)]
#[serde(transparent)]
struct QuotedName<'a>(#[serde(borrow)] Cow<'a, str>);

struct LibraryBuilder<'s, 'a> {
    parser: &'s mut Parser<'a>,
    library: Library,
    object_ids: HashMap<&'s str, Id<StoryObject>>,
}

/// Parses a file of annotated scenes. `path` is used only in diagnostics.
pub fn compile_library(path: &str, bytes: &[u8]) -> Result<Library, Diagnostics> {
    let sources = [decode_ron(path, bytes)?];
    let mut parser = Parser::new(&sources);
    // Fast path: checking the version first would parse the file twice.
    let fast_result =
        Parser::new(&sources).parse_value::<LibrarySyntax>(SourceSlice(&sources[0].text));
    let file = (fast_result.filter(|file| file.version.is_none_or(|version| version == VERSION)))
        .or_else(|| parser.parse_file(&sources[0], VERSION, MAX_SOURCE_NESTING))
        .ok_or_else(|| parser.take_diagnostics())?;
    let mut builder = LibraryBuilder {
        parser: &mut parser,
        library: Library::default(),
        object_ids: HashMap::new(),
    };
    builder.add_scenes(&file.scenes);
    let mut library = builder.library;
    library.plan = plot_plan::parse_plan_or_default(&mut parser, file.plan).unwrap_or_default();
    parser.abort_if_errors().map(|()| library)
}

impl<'s> LibraryBuilder<'s, '_> {
    fn add_scenes(&mut self, scenes: &'s [SceneSyntax]) {
        let mut ids = HashMap::with_capacity(scenes.len());
        for (index, SceneSyntax { id, .. }) in scenes.iter().enumerate() {
            if ids.insert(&*id.0, Id::new(index)).is_some() {
                self.report_error(id, format!("`{}` is defined twice", id.0), None);
            }
        }
        for (index, scene) in scenes.iter().enumerate() {
            let mut resolves = Vec::new();
            for name in &scene.resolves {
                resolves.extend(ids.get(&*name.0));
                if !ids.contains_key(&*name.0) && self.parser.error_count() < 50 {
                    let help = suggest_name(&name.0, scenes.iter().map(|scene| &*scene.id.0));
                    self.report_error(name, format!("there is no scene called `{}`", name.0), help);
                }
            }
            let themes = &mut self.library.themes;
            let themes = scene
                .themes
                .iter()
                .map(|theme| themes.intern(&theme.0, Theme));
            self.library.scenes.push(SceneTemplate {
                name: scene.id.0.to_string(),
                episode: scene.episode.clone(),
                plot_parts: scene.plot.clone(),
                resolves,
                themes: themes.collect(),
                actions: scene.actions.clone(),
                bound_scenes: index..index + 1,
                is_walk_on: false,
            });
            let bound_scene = BoundScene {
                scene: Id::new(index),
                cast: Vec::new(),
                characters: self.lower_presence(&scene.characters, [&scene.start, &scene.end]),
                props: self.lower_presence(&scene.props, [&scene.start_props, &scene.end_props]),
            };
            self.library.bound_scenes.push(bound_scene);
        }
    }

    /// The start and end sets default to all of `names`.
    fn lower_presence(
        &mut self,
        names: &'s [QuotedName],
        boundary_names: [&'s Option<Vec<QuotedName>>; 2],
    ) -> ScenePresence {
        let all_objects = self.lower_half(names);
        let [start, end] = boundary_names.map(|boundary| {
            boundary
                .as_ref()
                .map_or(all_objects, |boundary| self.lower_half(boundary))
        });
        ScenePresence {
            throughout: all_objects,
            start,
            end,
        }
    }

    fn lower_half(&mut self, name_list: &'s [QuotedName]) -> TileHalf {
        let names = &mut self.library.object_names;
        let half = TileHalf::from_objects(name_list.iter().map(|name| {
            *self.object_ids.entry(&name.0).or_insert_with(|| {
                names.push(name.0.to_string());
                Id::new(names.len() - 1)
            })
        }));
        half.unwrap_or_else(|| {
            let (max_per_scene, max_per_library) =
                (TileHalf::MAX_OBJECTS, TileHalf::MAX_DISTINCT_OBJECTS);
            let message = format!(
                "the list has {} names; expected at most {max_per_scene} per scene and {max_per_library} distinct names per library", name_list.len()
            );
            self.report_error(&name_list[0], message, None);
            TileHalf::default()
        })
    }

    fn report_error(&mut self, name: &QuotedName, message: String, help: Option<String>) {
        let span = match name.0 {
            Cow::Borrowed(text) => self.parser.get_span(SourceSlice(text)),
            Cow::Owned(_) => Span::START,
        };
        self.parser.report_error(span, message, help);
    }
}
