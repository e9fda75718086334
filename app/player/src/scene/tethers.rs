//! Renders the string between an object and the object that it is tied to.

use bevy::prelude::*;
use picnic_story::{Id, StoryObject};

use super::ObjectTransforms;
use crate::render::{PackedInstanceData, ToyAssets, to_visibility};
use crate::schedule::{AppSystems, StoryState};
use crate::session::StorySession;
use crate::tracking::ViewProjection;

const COLOUR: [u8; 3] = [255, 251, 240];
const SEGMENT_COUNT: u8 = 8;
/// The string's thickness, in mat widths.
const THICKNESS: f32 = 0.004;
/// The sag at the midpoint, as a fraction of the length.
const SAG_FRACTION: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(StoryState::Loaded), spawn_tethers)
        .add_systems(Update, update_tethers.in_set(AppSystems::SyncMeshes));
}

#[derive(Component)]
struct TetherSegment {
    ends: [Id<StoryObject>; 2],
    index: u8,
}

fn spawn_tethers(mut commands: Commands, session: Res<StorySession>, toy_assets: Res<ToyAssets>) {
    let objects = session.story().objects.iter();
    for ends in objects.filter_map(|(id, object)| Some([id, object.tied_to?])) {
        for index in 0..SEGMENT_COUNT {
            commands.spawn((
                TetherSegment { ends, index },
                DespawnOnExit(StoryState::Loaded),
                toy_assets.create_panel(),
                PackedInstanceData::from_panel(COLOUR, 1.0, 1.0).to_mesh_tag(),
                Visibility::Hidden,
            ));
        }
    }
}

fn update_tethers(
    transforms: Res<ObjectTransforms>,
    projection: Res<ViewProjection>,
    mut segments: Query<(&TetherSegment, &mut Transform, &mut Visibility)>,
) {
    for (segment, mut transform, mut visibility) in &mut segments {
        let ends = segment.ends.map(|id| &transforms[id]);
        visibility.set_if_neq(to_visibility(
            ends.iter().all(|endpoint| endpoint.presence > 0.9),
        ));
        let [from, to] = ends.map(|endpoint| endpoint.get_point_at_height(0.55));
        let [start, end] = [segment.index, segment.index + 1].map(|vertex_index| {
            let fraction = f32::from(vertex_index) / f32::from(SEGMENT_COUNT);
            let sag = 4.0 * fraction * (1.0 - fraction) * SAG_FRACTION * from.distance(to);
            (from.lerp(to, fraction) - Vec3::Y * sag).max(Vec3::MIN.with_y(THICKNESS))
        });
        let to_camera = projection.camera_transform.translation - start;
        *transform = Transform::from_translation(start.midpoint(end))
            .aligned_by(Dir3::X, end - start, Dir3::Z, to_camera)
            .with_scale(Vec3::new(start.distance(end) + THICKNESS, THICKNESS, 1e-3));
    }
}
