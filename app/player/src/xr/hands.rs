//! Converts hand poses to touch and acceleration samples, and draws each hand's pointing ray.

use bevy::mesh::MeshTag;
use bevy::prelude::*;
use picnic_story::{Location, PartShape};
use picnic_xr::{Beam, PointerTarget, TrackedBody};

use super::HeadsetState;
use super::ui_panel::WorldSpace;
use crate::input::{HitAreas, InputSample};
use crate::render::{PackedInstanceData, ToyAssets, to_visibility};
use crate::scene::{ObjectTransforms, StageContext, Tray};
use crate::schedule::AppSystems;
use crate::ui::theme::{CREAM, GOLD};

/// Dimensions of the pointing ray, in mat widths.
const RAY_THICKNESS: f32 = 0.004;
const HAND_DIAMETER: f32 = 0.035;
const TIP_DIAMETER: f32 = 0.018;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_hand_rays)
        .add_systems(Update, update_hand_rays.in_set(AppSystems::SyncMeshes));
}

pub(super) fn read_hand_input(
    In(body): In<TrackedBody>,
    stage: StageContext,
    tray: Res<Tray>,
    buttons: Res<HitAreas>,
    transforms: Res<ObjectTransforms>,
    mut headset: ResMut<HeadsetState>,
    mut samples: MessageWriter<InputSample>,
) {
    let create_panel_target = |(centre, radius)| PointerTarget::OnPanel { centre, radius };
    let mut targets: Vec<_> = buttons
        .iter_buttons()
        .map(|(_, disc)| create_panel_target(disc))
        .collect();
    for (id, object_state) in stage.session.view().iter_objects() {
        if object_state.location == Location::Player {
            targets.push(create_panel_target((
                tray.compute_slot_centre(&stage.projection, id),
                tray.compute_slot_radius(&stage.projection),
            )));
        } else if transforms[id].presence > 0.5 {
            let (centre, radius) = transforms[id]
                .compute_bounding_sphere(&stage.session.story().objects[id].appearance);
            targets.push(PointerTarget::OnStage { centre, radius });
        }
    }
    let time = stage.time.elapsed_secs_f64();
    let hand_input = headset.update(time, &body, &targets);
    samples.write_batch(hand_input.touches.into_iter().map(InputSample::Touch));
    samples.write_batch(
        hand_input
            .acceleration
            .map(|acceleration| InputSample::Acceleration(time, acceleration)),
    );
}

/// A scaled sphere that forms one part of a hand's ray.
#[derive(Component)]
struct RayPart {
    hand_index: usize,
    compute_transform: fn(Beam) -> Transform,
}

fn spawn_hand_rays(mut commands: Commands, toy_assets: Res<ToyAssets>) {
    let parts: [fn(Beam) -> Transform; 3] = [
        |ray| Transform::from_translation(ray.origin).with_scale(Vec3::splat(HAND_DIAMETER)),
        |ray| Transform::from_translation(ray.end).with_scale(Vec3::splat(TIP_DIAMETER)),
        |ray| {
            let length = ray.origin.distance(ray.end).max(RAY_THICKNESS);
            Transform::from_translation(ray.origin.midpoint(ray.end))
                .looking_at(ray.end, Vec3::Y)
                .with_scale(Vec3::new(RAY_THICKNESS, RAY_THICKNESS, length))
        },
    ];
    for hand_index in [0, 1] {
        for compute_transform in parts {
            commands.spawn((
                RayPart {
                    hand_index,
                    compute_transform,
                },
                WorldSpace,
                toy_assets.create_shape(PartShape::Ball),
            ));
        }
    }
}

fn update_hand_rays(
    headset: Res<HeadsetState>,

    mut parts: Query<(&RayPart, &mut Transform, &mut MeshTag, &mut Visibility)>,
) {
    for (part, mut transform, mut tag, mut visibility) in &mut parts {
        let ray = headset.beams()[part.hand_index];
        visibility.set_if_neq(to_visibility(ray.is_some()));
        if let Some(ray) = ray {
            *transform = (part.compute_transform)(ray);
            let colour = if ray.is_highlighted { GOLD } else { CREAM };
            tag.set_if_neq(PackedInstanceData::from_plush(colour).to_mesh_tag());
        }
    }
}
