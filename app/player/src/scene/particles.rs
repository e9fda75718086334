//! Small toys, such as hearts, that a gesture emits as particles.

use std::f32::consts::PI;

use bevy::prelude::*;
use picnic_story::StoryEvent;

use super::{ObjectTransforms, StageContext};
use crate::render::{ToyAssets, spawn_puppet};
use crate::schedule::AppSystems;
use crate::session::StoryEventMessage;

const LIFETIME_SECONDS: f32 = 1.7;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (spawn_particles, update_particles)
            .chain()
            .in_set(AppSystems::Animate),
    );
}

#[derive(Component)]
struct GestureParticle {
    origin: Vec3,
    size: f32,
    /// Horizontal drift in screen space, from -1 to 1.
    drift_x: f32,
    /// The particle's age, which is negative until it appears.
    age_seconds: f32,
}

fn spawn_particles(
    mut commands: Commands,
    stage: StageContext,
    toy_assets: Res<ToyAssets>,
    transforms: Res<ObjectTransforms>,
    mut story_events: MessageReader<StoryEventMessage>,
) {
    let story = stage.session.story();
    for event in story_events.read() {
        let StoryEvent::GestureStarted(character, gesture) = **event else {
            continue;
        };
        let Some(toy) =
            (story.gestures[gesture].particle_toy).filter(|_| !stage.settings.is_motion_reduced)
        else {
            continue;
        };
        for (drift_x, delay) in [(-1.0, 0.1), (1.0, 0.3), (-0.65, 0.6), (0.7, 0.85)] {
            let particle = GestureParticle {
                origin: transforms[character].get_point_at_height(0.95),
                size: 0.15 * transforms[character].height(),
                drift_x,
                age_seconds: -delay,
            };
            let root = spawn_puppet(&mut commands, &toy_assets, &story.toys[toy], None);
            commands.entity(root).insert(particle);
        }
    }
}

fn update_particles(
    mut commands: Commands,
    stage: StageContext,
    mut particles: Query<(Entity, &mut GestureParticle, &mut Transform)>,
) {
    for (entity, mut particle, mut transform) in &mut particles {
        particle.age_seconds += stage.time.delta_secs();
        if particle.age_seconds >= LIFETIME_SECONDS || stage.tracking.is_stage_cleared() {
            commands.entity(entity).despawn();
        }
        let progress = (particle.age_seconds / LIFETIME_SECONDS).clamp(0.0, 1.0);
        let offset_x =
            particle.drift_x * (2.0 + 1.6 * progress.sqrt()) + 0.2 * (9.0 * progress).sin();
        let camera_transform = stage.projection.camera_transform;
        // The offset toward the camera keeps the particle from intersecting heads.
        let offset = camera_transform.right() * offset_x
            + camera_transform.up() * 2.6 * progress
            + camera_transform.back() * 2.5;
        *transform = Transform {
            translation: particle.origin + offset * particle.size,
            rotation: camera_transform.rotation * Quat::from_rotation_z(-0.3 * particle.drift_x),
            scale: Vec3::splat(particle.size * (PI * progress).sin().max(1e-6).sqrt()),
        };
    }
}
