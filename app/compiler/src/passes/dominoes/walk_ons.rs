//! Generates a scene for each cast to which the paper tiles can lead, so that every matching tile
//! has a scene to follow it.

use picnic_story::model::{
    BoundScene, DominoConfig, NodeKind, Scene, SceneLayout, ScenePresence, SceneTemplate,
};
use picnic_story::time::TICKS_PER_SECOND;
use picnic_story::{Id, Spot, Story};

use crate::lower::scope::CHARACTER;

/// Only a rewrite deck can lead to more casts than it has tiles.
const MAX_WALK_ONS: usize = 500;

/// Adds the walk-ons to `dominoes`. Their characters stand on `marks`, and speak only their arrival
/// lines. `create_scene` returns an empty scene.
pub(super) fn add_walk_ons(
    story: &mut Story,
    marks: &[Id<Spot>],
    create_scene: impl Fn() -> Scene,
    dominoes: &mut DominoConfig,
) {
    let Some((game, deck)) = &dominoes.deck else {
        return;
    };
    let library = &mut dominoes.library;
    for half in library.list_deck_casts(*game, deck, MAX_WALK_ONS) {
        let name = format!("(walk-on: {})", library.list_names(half).join(", "));
        let cast: Vec<_> = half.objects().collect();
        let mut scene = create_scene();
        scene.body.kind = NodeKind::Wait(TICKS_PER_SECOND);
        for &character in &cast {
            (scene.roles).push((story.objects.name(character).to_owned(), CHARACTER));
            if !dominoes.managed_objects.contains(&character) {
                dominoes.managed_objects.push(character);
            }
        }
        dominoes.layouts.push(SceneLayout {
            scene: story.scenes.intern(&name, scene),
            start_spots: marks.iter().copied().cycle().take(cast.len()).collect(),
            props: Vec::new(),
            persistent_props: Vec::new(),
        });
        let bound_scene_index = library.bound_scenes.len();
        library.bound_scenes.push(BoundScene {
            scene: Id::new(library.scenes.len()),
            cast,
            characters: ScenePresence {
                throughout: half,
                start: half,
                end: half,
            },
            props: ScenePresence::default(),
        });
        library.scenes.push(SceneTemplate {
            name,
            bound_scenes: bound_scene_index..bound_scene_index + 1,
            is_walk_on: true,
            ..SceneTemplate::default()
        });
    }
}
