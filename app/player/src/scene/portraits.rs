//! The portraits on dominoes and medallions, which are requested again in each frame.

use bevy::prelude::*;
use picnic_story::{Id, StoryObject, TileHalf};

use super::StageContext;
use crate::render::{LayerByDepth, ToyAssets, spawn_portrait, to_visibility};
use crate::schedule::AppSystems;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PortraitRequests>().add_systems(
        Update,
        sync_portraits
            .after(AppSystems::LayoutUi)
            .before(AppSystems::SyncMeshes),
    );
}

#[derive(Resource, Default)]
pub(crate) struct PortraitRequests(Vec<(Id<StoryObject>, Transform)>);

impl PortraitRequests {
    /// Shows `object`'s portrait in this frame. `transform` maps a unit square that faces +z.
    pub fn request_portrait(&mut self, object: Id<StoryObject>, transform: Transform) {
        self.0.push((object, transform));
    }
}

/// Returns each object of `half` with its centre and width, in a unit square whose y axis points
/// down.
pub(crate) fn layout_half(half: TileHalf) -> impl Iterator<Item = (Id<StoryObject>, Vec2, f32)> {
    let count = half.len();
    half.objects().enumerate().map(move |(index, object)| {
        let (centre, width) = match (count, index) {
            (1, _) => (Vec2::ZERO, 0.84),
            (2, 0) => (Vec2::new(-0.19, -0.18), 0.58),
            (2, _) => (Vec2::new(0.19, 0.18), 0.58),
            (3, 0) => (Vec2::new(0.0, -0.22), 0.5),
            (3, 1) => (Vec2::new(-0.235, 0.22), 0.5),
            (3, _) => (Vec2::new(0.235, 0.22), 0.5),
            _ => {
                let column_count = (count as f32).sqrt().ceil();
                let cell = Vec2::new(
                    index as f32 % column_count,
                    (index as f32 / column_count).floor(),
                );
                (
                    0.92 * ((cell + 0.5) / column_count - 0.5),
                    0.92 / column_count,
                )
            }
        };
        (object, centre, width)
    })
}

#[derive(Component)]
pub(crate) struct PortraitOf(Id<StoryObject>);

fn sync_portraits(
    mut commands: Commands,
    stage: StageContext,
    toy_assets: Res<ToyAssets>,
    mut requests: ResMut<PortraitRequests>,
    mut pooled_portraits: Query<(&PortraitOf, &mut Transform, &mut Visibility)>,
) {
    for (portrait, mut transform, mut visibility) in &mut pooled_portraits {
        let request_index = requests
            .0
            .iter()
            .position(|request| request.0 == portrait.0);
        visibility.set_if_neq(to_visibility(request_index.is_some()));
        if let Some(request_index) = request_index {
            transform.set_if_neq(requests.0.remove(request_index).1);
        }
    }
    for (object, transform) in requests.0.drain(..) {
        let toy = &stage.session.story().objects[object].appearance.toy;
        let root = spawn_portrait(
            &mut commands,
            &toy_assets,
            toy,
            stage.model_registry.get_model_size(toy),
        );
        commands
            .entity(root)
            .insert((PortraitOf(object), LayerByDepth, transform));
    }
}
