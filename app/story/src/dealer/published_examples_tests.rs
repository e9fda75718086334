//! The worked examples of Scene-Driver's section 6.

use super::DealOptions;
use crate::model::{
    BoundScene, Id, Library, MatchRule, PlotPart, PlotPlan, PlotRule, ScenePresence,
    SceneSignature, SceneTemplate, TileFaces, TileHalf,
};

/// Builds scenes `S1`, `S2`, ... from their characters at the start, throughout and at the end. The
/// plan accepts any `length` scenes in any order.
fn build_library(scenes: &[[&str; 3]], length: usize) -> Library {
    let mut library = Library::default();
    for (index, casts) in scenes.iter().enumerate() {
        let [start, throughout, end] = casts.map(|cast| intern_cast(&mut library, cast));
        library.scenes.push(SceneTemplate {
            name: format!("S{}", index + 1),
            plot_parts: vec![PlotPart::Comedy],
            bound_scenes: index..index + 1,
            ..SceneTemplate::default()
        });
        library.bound_scenes.push(BoundScene {
            scene: Id::new(index),
            cast: Vec::new(),
            characters: ScenePresence {
                throughout,
                start,
                end,
            },
            props: ScenePresence::default(),
        });
    }
    let phases = (1..=length).map(|next_phase| {
        vec![PlotRule {
            part: PlotPart::Comedy,
            anchor_relation: None,
            next_phase,
            sets_anchor: false,
            weight: 1,
        }]
    });
    library.plan = PlotPlan(phases.chain([Vec::new()]).collect());
    library
}

/// Returns the set of the space-separated names in `cast`, adding new names to `library`.
fn intern_cast(library: &mut Library, cast: &str) -> TileHalf {
    let names = &mut library.object_names;
    let objects = cast.split(' ').map(|name| {
        let index = names.iter().position(|known_name| known_name == name);
        Id::new(index.unwrap_or_else(|| {
            names.push(name.to_owned());
            names.len() - 1
        }))
    });
    TileHalf::from_objects(objects).unwrap()
}

fn build_library_from_casts(casts: &[&str], length: usize) -> Library {
    build_library(
        &casts.iter().map(|&cast| [cast; 3]).collect::<Vec<_>>(),
        length,
    )
}

fn get_signature(library: &Library, game: MatchRule, scene: usize) -> SceneSignature {
    library.bound_scenes[scene - 1].compute_signature(game, TileFaces::Characters)
}

fn build_tile(
    library: &Library,
    game: MatchRule,
    from_scene: usize,
    to_scene: usize,
) -> super::Tile {
    game.build_tile(
        get_signature(library, game, from_scene),
        get_signature(library, game, to_scene),
    )
}

fn format_tile(library: &Library, game: MatchRule, from_scene: usize, to_scene: usize) -> String {
    library.format_tile(build_tile(library, game, from_scene, to_scene))
}

#[test]
fn explicit_tiles_match_table_3() {
    // S1's starting cast follows the table's cells, which differ from its heading.
    let scenes = [
        ["bo t-l", "bi bo t-l", "bi bo t-l"],
        ["r-l", "bi t-l r-l", "bi"],
        ["bo b-l", "bo b-l", "b-l"],
    ];
    let library = build_library(&scenes, 3);
    for (from_scene, to_scene, expected) in [
        (1, 2, "bi, bo, t-l | r-l"),
        (1, 3, "bi, bo, t-l | b-l, bo"),
        (2, 1, "bi | bo, t-l"),
        (2, 3, "bi | b-l, bo"),
        (3, 1, "b-l | bo, t-l"),
        (3, 2, "b-l | r-l"),
    ] {
        assert_eq!(
            format_tile(&library, MatchRule::Explicit, from_scene, to_scene),
            expected
        );
    }
}

#[test]
fn implicit_tiles_match_table_4() {
    let library = build_library_from_casts(&["bi bo t-l", "bi t-l r-l", "bi b-l"], 3);
    let tile_name =
        |from_scene, to_scene| format_tile(&library, MatchRule::Implicit, from_scene, to_scene);
    assert_eq!(tile_name(1, 2), "bi, bo, t-l | bi, r-l, t-l");
    assert_eq!(tile_name(2, 1), "bi, r-l, t-l | bi, bo, t-l");
    assert_eq!(tile_name(3, 1), "b-l, bi | bi, bo, t-l");
}

#[test]
fn rewrite_hand_with_dead_end_is_never_dealt() {
    let game = MatchRule::Rewrite;
    // The paper's S4 and S5 are 3 and 4 here.
    let library = build_library_from_casts(&["bi bo t-l", "bi t-l r-l", "bo r-l", "b-l r-l"], 4);
    let hand = [(1, 2), (2, 3), (3, 4)]
        .map(|(from_scene, to_scene)| build_tile(&library, game, from_scene, to_scene));
    let names = hand.map(|tile| library.format_tile(tile));
    assert_eq!(names, ["bo | r-l", "bi, t-l | bo", "bo | b-l"]);

    let first_signature = get_signature(&library, game, 1);
    let required_names =
        |tile| library.list_names(game.compute_next_entry(tile, first_signature).unwrap());
    assert!(game.matches(hand[0], first_signature) && game.matches(hand[2], first_signature));
    assert_eq!(required_names(hand[0]), ["bi", "r-l", "t-l"]);
    assert_eq!(required_names(hand[2]), ["b-l", "bi", "t-l"]);

    for seed in 0..100 {
        let deal = library.deal_hand(&DealOptions::new(game, 3), seed).unwrap();
        assert!(deal.is_valid(&library, &[]));
        assert!(!hand.iter().all(|tile| deal.tiles.contains(tile)));
    }
}

const TABLE_5: [&str; 4] = [
    "bi rsf gsf bsf",
    "bi bo b-l",
    "bi bo rsf gsf bsf",
    "bi bo r-l",
];

#[test]
fn rewrite_tiles_match_table_5() {
    const SNOWFLAKE_NAMES: &str = "bsf, gsf, rsf";
    let cells = [
        ["", SNOWFLAKE_NAMES, "", SNOWFLAKE_NAMES],
        ["b-l, bo", "", "b-l", "b-l"],
        ["bo", SNOWFLAKE_NAMES, "", SNOWFLAKE_NAMES],
        ["bo, r-l", "r-l", "r-l", ""],
    ];
    let library = build_library_from_casts(&TABLE_5, 4);
    for (from_scene, to_scene) in
        (1..=4).flat_map(|from_scene| (1..=4).map(move |to_scene| (from_scene, to_scene)))
    {
        let tile = build_tile(&library, MatchRule::Rewrite, from_scene, to_scene);
        let halves = [tile.left, tile.right].map(|half| library.list_names(half).join(", "));
        assert_eq!(
            halves,
            [
                cells[from_scene - 1][to_scene - 1],
                cells[to_scene - 1][from_scene - 1]
            ]
        );
    }
}

#[test]
fn dead_end_lists_contain_tiles_matching_other_scenes() {
    let (game, library) = (MatchRule::Rewrite, build_library_from_casts(&TABLE_5, 4));
    let format_dead_ends = |scene| {
        let pairs =
            (1..=4).flat_map(|from_scene| (1..=4).map(move |to_scene| (from_scene, to_scene)));
        let ambiguous_pairs = pairs.filter(|&(from_scene, to_scene)| {
            from_scene != scene
                && game.matches(
                    build_tile(&library, game, from_scene, to_scene),
                    get_signature(&library, game, scene),
                )
        });
        let names: Vec<_> = ambiguous_pairs
            .map(|(from_scene, to_scene)| format!("S{from_scene}-S{to_scene}"))
            .collect();
        names.join(", ")
    };
    assert_eq!(format_dead_ends(1), "S2-S2, S3-S2, S3-S3, S3-S4, S4-S4");
    assert_eq!(format_dead_ends(2), "S1-S1, S1-S3, S3-S1, S3-S3, S4-S4");
    assert_eq!(
        format_dead_ends(3),
        "S1-S1, S1-S2, S1-S3, S1-S4, S2-S2, S4-S4"
    );
    assert_eq!(format_dead_ends(4), "S1-S1, S1-S3, S2-S2, S3-S1, S3-S3");
}
