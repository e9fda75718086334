//! Computes the transforms of props: on the mat, held, in the tray, or in flight.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use picnic_story::{Gait, Id, Location, Movement, StoryObject};

use super::{Actor, ObjectTransforms, StageContext, Tray, compute_angle_difference, compute_yaw};
use crate::render::PuppetPose;

/// A prop taller than this fraction of its holder would occlude the face, so it is held at the
/// side.
pub(super) const MAX_FRONT_HELD_RATIO: f32 = 0.65;
/// An elapsed time by which every hop and bounce has finished.
const SETTLED_SECONDS: f32 = 10.0;
/// The angular frequency of the spring that turns a prop. A turn takes about 0.7 s.
const TURN_STIFFNESS: f32 = 8.0;

/// A prop's interpolation from its last rendered transform to its story position.
#[derive(Component, Default)]
pub(super) struct PropMotion {
    /// The destination, and whether the prop is being dragged.
    destination: Option<(Location, bool)>,
    start: Transform,
    /// If true, `start` is relative to the camera.
    is_from_tray: bool,
    elapsed_seconds: f32,
    /// The rotation on the mat, which follows the story's with a critically damped spring.
    yaw: f32,
    yaw_velocity: f32,
}

impl PropMotion {
    fn is_destination_tray(&self) -> bool {
        matches!(self.destination, Some((Location::Player, _)))
    }

    /// Starts a motion from the world transform `start` toward `destination`.
    fn restart(
        &mut self,
        destination: Option<(Location, bool)>,
        mut start: Transform,
        camera_transform: Transform,
    ) {
        let is_from_tray = self.is_destination_tray();
        if is_from_tray {
            start = GlobalTransform::from(start).reparented_to(&camera_transform.into());
        }
        *self = Self {
            destination,
            start,
            is_from_tray,
            elapsed_seconds: 0.0,
            ..*self
        };
    }

    fn advance_yaw(&mut self, target_yaw: f32, delta_seconds: f32) {
        // A half turn is clockwise, like the story's angles.
        let error = 0.01 - compute_angle_difference(self.yaw, target_yaw + 0.01);
        let drift = (self.yaw_velocity + TURN_STIFFNESS * error) * delta_seconds;
        let decay = (-TURN_STIFFNESS * delta_seconds).exp();
        self.yaw = target_yaw + (error + drift) * decay;
        self.yaw_velocity = (self.yaw_velocity - TURN_STIFFNESS * drift) * decay;
    }
}

/// Returns the fraction of `movement` that is spent winding up a throw.
pub(super) fn get_wind_up_fraction(movement: &Movement) -> f32 {
    match movement.gait {
        Gait::Throw => Gait::WIND_UP_SECONDS / movement.timer.duration_seconds(),
        _ => 0.0,
    }
}

pub(super) fn update_prop_transforms(
    stage: StageContext,
    tray: Res<Tray>,
    mut transforms: ResMut<ObjectTransforms>,
    mut props: Query<(&Actor, &mut PropMotion, &mut PuppetPose)>,
) {
    for (&Actor(id), mut motion, mut puppet_pose) in &mut props {
        if stage.transition.is_scene_frozen() {
            // The tray is in front of the transition overlay, so its props are hidden immediately.
            if motion.is_destination_tray() {
                transforms[id].presence = 0.0;
            }
            continue;
        }
        if let Some(replacement) = stage.real_objects.find_replacement(id) {
            let position = Vec2::from(replacement.object.centre).extend(0.0).xzy();
            (
                transforms[id].transform.translation,
                transforms[id].presence,
            ) = (position, 0.0);
            continue;
        }
        let appearance = &stage.session.story().objects[id].appearance;
        let object_state = stage.session.view().object(id);
        let mut transform = transforms[id];
        let target_yaw = compute_target_yaw(&stage, &transforms, id);
        if transform.presence == 0.0 || stage.transition.is_cut_frame() {
            (motion.yaw, motion.yaw_velocity) = (target_yaw, 0.0);
        }
        motion.advance_yaw(target_yaw, stage.time.delta_secs());
        let yaw = motion.yaw;
        let get_rest_transform =
            |location| compute_rest_transform(&stage, &tray, &transforms, id, location, yaw);

        let active_movement = object_state.movement.and_then(|movement| {
            let wind_up_fraction = get_wind_up_fraction(&movement);
            let progress =
                (stage.get_progress(movement.timer) - wind_up_fraction) / (1.0 - wind_up_fraction);
            (progress >= 0.0).then_some((movement, progress))
        });
        let location =
            active_movement.map_or(object_state.location, |(movement, _)| movement.destination);
        let Some(end) = get_rest_transform(location) else {
            stage.update_presence(&mut transforms[id].presence, false, true);
            continue;
        };
        let destination = Some((location, tray.is_dragging(id)));
        if stage.transition.is_cut_frame() {
            *motion = PropMotion {
                destination,
                start: get_rest_transform(object_state.location).unwrap_or(end),
                is_from_tray: false,
                elapsed_seconds: SETTLED_SECONDS,
                ..*motion
            };
        } else if motion.destination != destination || transform.presence == 0.0 {
            let start = if transform.presence > 0.0 {
                transform.transform
            } else {
                end
            };
            motion.restart(destination, start, stage.projection.camera_transform);
        }
        motion.elapsed_seconds += stage.time.delta_secs();

        let start = if motion.is_from_tray {
            stage.projection.camera_transform * motion.start
        } else {
            motion.start
        };
        let distance = start.translation.distance(end.translation);
        let hop_seconds = if tray.is_dragging(id) {
            0.08
        } else {
            0.3 + 0.3 * distance.min(1.0)
        };
        let (progress, height) = match active_movement {
            Some((movement, progress)) => {
                // Skips the hop animation that would otherwise follow the landing.
                motion.elapsed_seconds = 1.0;
                let height = if movement.gait == Gait::Hand {
                    0.06
                } else {
                    0.24
                };
                (progress, height)
            }
            None => (
                (motion.elapsed_seconds / hop_seconds).min(1.0),
                0.2 * distance.min(0.8),
            ),
        };
        transform.transform = interpolate_arc(start, end, progress, height, appearance.size);
        if appearance.is_bouncy && matches!(location, Location::Spot(_)) && progress >= 1.0 {
            let seconds_since_landing = motion.elapsed_seconds - hop_seconds;
            transform.transform.translation.y += 0.07
                * (-3.5 * seconds_since_landing).exp()
                * (9.0 * seconds_since_landing).sin().abs();
        }
        if appearance.is_bouncy && active_movement.is_some() {
            puppet_pose.roll = PuppetPose::from_appearance(appearance).roll + TAU * progress;
        }
        let deck_height = transforms.find_deck_height(transform.transform.translation);
        transform.ground_height =
            (deck_height.filter(|_| !transform.footprint.is_walkable())).unwrap_or_default();
        let is_on_mat = location != Location::Player;
        let should_show = !stage.tracking.is_lost() && (is_on_mat || !stage.session.has_ended());
        stage.update_presence(&mut transform.presence, should_show, is_on_mat);
        transforms[id] = transform;
    }
}

/// Returns `prop`'s yaw on the mat: toward what it faces, plus the angle by which it is turned.
pub(super) fn compute_target_yaw(
    stage: &StageContext,
    transforms: &ObjectTransforms,
    prop: Id<StoryObject>,
) -> f32 {
    let state = stage.session.view().object(prop);
    let position = match state.location {
        Location::Spot(spot) => stage.get_spot_position(spot) + transforms[prop].slot.offset,
        _ => transforms[prop].transform.translation,
    };
    let direction = (stage.get_facing_point(transforms, prop)).map(|target| target - position);
    let facing_yaw =
        (direction.filter(|direction| direction.xz().length() > 0.01)).map_or(0.0, compute_yaw);
    facing_yaw - f32::from(state.yaw).to_radians()
}

fn interpolate_arc(
    start: Transform,
    end: Transform,
    progress: f32,
    height: f32,
    size: f32,
) -> Transform {
    // Props in the tray are tiny and close to the camera. Weighting by scale cancels the
    // perspective, so that the screen-space speed is uniform.
    let corrected_progress =
        progress * start.scale.y / (progress * start.scale.y + (1.0 - progress) * end.scale.y);
    let scale = start.scale.lerp(end.scale, corrected_progress);
    let rise = height * (PI * progress).sin() * scale.y / size;
    Transform {
        translation: start.translation.lerp(end.translation, corrected_progress) + Vec3::Y * rise,
        rotation: start.rotation.slerp(end.rotation, progress),
        scale,
    }
}

fn compute_rest_transform(
    stage: &StageContext,
    tray: &Tray,
    transforms: &ObjectTransforms,
    prop: Id<StoryObject>,
    location: Location,
    yaw: f32,
) -> Option<Transform> {
    let objects = &stage.session.story().objects;
    let size = objects[prop].appearance.size;
    let base_position = match location {
        Location::Away => return None,
        Location::Player if stage.transition.is_flashback_shown() => return None,
        Location::Player => {
            let slot = tray.compute_prop_transform(&stage.projection, prop);
            return Some(
                stage
                    .model_registry
                    .fit_to_slot(&objects[prop].appearance.toy, slot),
            );
        }
        Location::Object(holder) => {
            let holder = Some(&transforms[holder]).filter(|holder| holder.presence > 0.0)?;
            if size > MAX_FRONT_HELD_RATIO * holder.height() {
                let paw_position =
                    holder.transform * Vec3::new(0.5, 0.3, 0.15) + Vec3::Y * holder.lift;
                return Some(
                    Transform::from_translation(paw_position).with_scale(Vec3::splat(size)),
                );
            }
            let reach = match holder.footprint {
                footprint if footprint.is_long_bodied => footprint.size.z / 2.0,
                _ => 0.2,
            };
            let forward_offset = holder.transform.back() * (reach * holder.height() + 0.42 * size);
            let height = (0.41 * holder.height() - 0.5 * size).max(0.0) + holder.lift;
            holder.transform.translation + forward_offset + Vec3::Y * height
        }
        Location::Spot(spot) => {
            let position = stage.get_spot_position(spot) + transforms[prop].slot.offset;
            let deck_height = (transforms.find_deck_height(position))
                .filter(|_| !transforms[prop].footprint.is_walkable());
            return Some(Transform {
                translation: position.with_y(position.y.max(deck_height.unwrap_or_default())),
                rotation: Quat::from_rotation_y(yaw),
                scale: Vec3::splat(size),
            });
        }
    };
    Some(Transform::from_translation(base_position).with_scale(Vec3::splat(size)))
}
