//! The passes that build a [`Story`] from the syntax trees of its files.

mod animation;
pub(crate) mod attached_spots;
mod attributes;
mod call_graph;
mod choices;
mod dialogue_triggers;
mod dialogues;
mod dominoes;
mod header;
mod implicit_objects;
mod indicators;
mod model_options;
mod networks;
mod objects;
pub(crate) mod plot_plan;
mod reactions;
mod rules;
mod scenery;
mod scenes;
mod shapes;
pub(crate) mod spots;
mod stickers;
mod stock_texts;
mod symbols;
mod toys;
mod variables;
mod web;

pub(crate) use header::DEFAULT_MAT;
use picnic_story::{Diagnostics, Story};

use crate::syntax::ast::File;
use crate::syntax::parser::Parser;

type Pass = for<'a> fn(&mut Parser<'a>, &[File<'a>], &mut Story);

/// Each group depends on names defined by earlier groups, so compilation stops after a group with
/// errors.
const PASS_GROUPS: &[&[Pass]] = &[
    &[
        header::lower_header,
        stock_texts::resolve_stock_texts,
        spots::define_spots,
        variables::define_variables,
        shapes::define_shapes,
        attributes::define_attributes_and_memories,
        toys::define_toys,
        animation::define_moods,
    ],
    &[
        animation::define_gestures,
        model_options::define_clip_gestures,
    ],
    &[animation::resolve_mood_gestures, objects::define_objects],
    &[
        attached_spots::resolve_attached_spots,
        objects::resolve_initial_places,
        objects::define_cards,
        header::resolve_cover,
        spots::define_paths,
        scenery::define_scenery,
        variables::define_counters,
        scenes::declare_scenes_and_arcs,
        dialogues::declare_dialogues,
        networks::declare_networks,
        web::declare_web,
    ],
    &[
        attributes::resolve_affordances,
        attributes::resolve_standing_spots,
    ],
    &[
        scenes::lower_scenes_and_arcs,
        dialogues::lower_dialogues,
        dominoes::lower_dominoes,
        networks::lower_networks,
        web::lower_web,
        dialogue_triggers::lower_dialogue_triggers,
        reactions::lower_reactions,
        rules::lower_rules,
        indicators::lower_indicators,
    ],
    &[
        stickers::define_stickers,
        symbols::commit_symbols,
        call_graph::analyze_call_graph,
    ],
    &[
        networks::collect_sensor_inputs,
        stock_texts::intern_stock_lines,
        stickers::complete_album_page,
        stock_texts::complete_translations,
    ],
];

/// Runs every pass over `files`, and stops after the first group that reports an error.
pub(crate) fn run_passes<'a>(
    parser: &mut Parser<'a>,
    files: &mut [File<'a>],
    story: &mut Story,
) -> Result<(), Diagnostics> {
    implicit_objects::declare_implicit_objects(files);
    for group in PASS_GROUPS {
        for pass in *group {
            pass(parser, files, story);
        }
        parser.abort_if_errors()?;
    }
    Ok(())
}
