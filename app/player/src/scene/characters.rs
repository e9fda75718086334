//! Computes characters' positions and headings.

use bevy::prelude::*;
use picnic_story::{Id, Location, ObjectKind, StoryObject};

use super::director::compute_sightline_offset;
use super::routes::{Routes, Terrain};
use super::{
    ObjectTransform, ObjectTransforms, StageContext, compute_angle_difference, compute_yaw,
    is_standing_character,
};

/// Maximum speed at which a character approaches its story position, in mat widths per second.
const MAX_SPEED: f32 = 0.8;
/// Likewise in a movement with a hop, whose flight is short.
const MAX_HOP_SPEED: f32 = 2.0;
/// Distances from the camera to a character's head, in mat widths, at which its retreat starts and
/// is complete.
const RETREAT_DISTANCES: [f32; 2] = [0.72, 0.38];
/// The full retreat distance, in multiples of the character's height.
const RETREAT_OFFSET: f32 = 0.4;
/// The greatest rate at which a long body turns, in radians per second.
const MAX_TURN_RATE: f32 = 4.5;
/// A long body steers until it is this near its destination, in mat widths.
const MIN_STEERING_DISTANCE: f32 = 0.025;
/// The least and the greatest angle between a stationary long body and the camera, in radians.
/// Head-on, its body would be hidden.
const LONG_BODY_ANGLES: [f32; 2] = [0.8, 1.3];

pub(super) fn update_character_transforms(
    stage: StageContext,
    mut transforms: ResMut<ObjectTransforms>,
    mut routes: Local<Routes>,
) {
    if stage.transition.is_scene_frozen() {
        return;
    }
    let story = stage.session.story();
    if stage.transition.is_cut_frame() {
        // All positions snap first, so that separation is not computed against stale positions.
        *routes = default();
        for (id, _) in story.objects.iter() {
            let terrain = Terrain::new(&stage, id, &transforms[id]);
            if let Some(position) =
                compute_story_position(&stage, &terrain, &mut routes, id, &mut transforms[id])
            {
                transforms[id].transform.translation = position;
            }
        }
    }
    for (id, object_state) in stage.session.view().iter_objects() {
        let object = &story.objects[id];
        if object.kind != ObjectKind::Character {
            continue;
        }
        let mut transform = transforms[id];
        let terrain = Terrain::new(&stage, id, &transform);
        let target = compute_story_position(&stage, &terrain, &mut routes, id, &mut transform);
        if let Some(target) = target {
            // The movement is computed without the height that a deck adds.
            let start = match transform.transform.translation {
                position if transform.is_on_deck => position.with_y(target.y),
                position => position,
            };
            let camera_offset = target + Vec3::Y * 0.7 * object.appearance.size
                - stage.projection.camera_transform.translation;
            let [start_distance, end_distance] = RETREAT_DISTANCES;
            let retreat_fraction =
                f32::inverse_lerp(start_distance, end_distance, camera_offset.length())
                    .clamp(0.0, 1.0);
            let is_long_bodied = transform.footprint.is_long_bodied;
            transform.retreat_fraction = if is_standing_character(object) && !is_long_bodied {
                retreat_fraction
            } else {
                0.0
            };
            let retreat_direction =
                Quat::from_rotation_y(stage.compute_yaw_to_camera(target)) * Vec3::NEG_Z;
            let story_position = target;
            let target = target
                + retreat_direction
                    * transform.retreat_fraction
                    * RETREAT_OFFSET
                    * object.appearance.size;
            let target = target + compute_sightline_offset(&stage, &transforms, id, target);
            let target = target + compute_separation_offset(&stage, &transforms, id, target);
            // A character on a platform has no room to make way.
            let target = match terrain.find_platform_height(story_position) > 0.0 {
                true => story_position,
                false => terrain.step_aside(target, start),
            };
            let should_snap = transform.presence == 0.0 || stage.transition.is_cut_frame();
            let get_idle_yaw = |position| compute_idle_yaw(&stage, &transforms, id, position);
            let (position, yaw) = if should_snap {
                (transform.speed, transform.stepping_speed) = (0.0, 0.0);
                (target, get_idle_yaw(target))
            } else {
                let is_travelling = object_state.movement.is_some();
                let offset = target - start;
                let (step, yaw) = advance_character(
                    &stage,
                    &mut transform,
                    offset,
                    get_idle_yaw(start),
                    is_travelling,
                );
                (start + step, yaw)
            };
            transform.transform = Transform {
                translation: position,
                rotation: Quat::from_rotation_y(yaw),
                scale: Vec3::splat(object.appearance.size),
            };
            stand_on_deck(&transforms, &mut transform);
            transform.ground_height =
                (transform.ground_height).max(terrain.find_platform_height(position));
        }
        stage.update_presence(&mut transform.presence, target.is_some(), true);
        transforms[id] = transform;
    }
}

/// Returns this frame's step along `offset` and the new yaw, and updates the speeds in `transform`.
fn advance_character(
    stage: &StageContext,
    transform: &mut ObjectTransform,
    offset: Vec3,
    idle_yaw: f32,
    is_travelling: bool,
) -> (Vec3, f32) {
    let (delta_seconds, yaw) = (
        stage.time.delta_secs(),
        compute_yaw(*transform.transform.back()),
    );
    if delta_seconds == 0.0 {
        return (Vec3::ZERO, yaw);
    }
    let max_speed = transform.hop_phase.map_or(MAX_SPEED, |_| MAX_HOP_SPEED);
    let mut step =
        (offset * stage.compute_smoothing(14.0)).clamp_length_max(max_speed * delta_seconds);
    let is_long_bodied = transform.footprint.is_long_bodied;
    let is_retreating = transform.retreat_fraction > 0.0 && !is_travelling;
    let is_walking = match offset.xz().length() {
        _ if transform.footprint.is_cut_out => false,
        distance if is_long_bodied && is_travelling => distance > 1e-3,
        distance if is_long_bodied => transform.is_walking && distance > MIN_STEERING_DISTANCE,
        _ => step.length() > 0.06 * delta_seconds && !is_retreating,
    };
    transform.is_walking = is_walking;
    let yaw_error = compute_angle_difference(
        yaw,
        if is_walking {
            compute_yaw(step)
        } else {
            idle_yaw
        },
    );
    let mut turn = yaw_error * stage.compute_smoothing(9.0);
    if is_long_bodied {
        let max_turn = delta_seconds * MAX_TURN_RATE * if is_walking { 1.0 } else { 0.4 };
        turn = turn.clamp(-max_turn, max_turn);
    }
    let heading = Quat::from_rotation_y(yaw + turn) * Vec3::Z;
    if is_long_bodied && is_walking {
        // It moves only along its spine, and regains the ground that it lost in turning gradually.
        let max_speed = transform.speed + 1.2 * delta_seconds;
        let distance = step.dot(heading).clamp(0.0, max_speed * delta_seconds);
        step = (heading * distance * yaw_error.cos().max(0.0)).with_y(step.y);
    }
    transform.speed = step.length() / delta_seconds;
    let turning_speed =
        0.7 * transform.footprint.get_capsule().0 * transform.height() * turn.abs() / delta_seconds;
    let is_backing_away = step.dot(heading) < 0.0 && !is_walking;
    transform.stepping_speed =
        transform.speed.max(turning_speed) * if is_backing_away { -1.0 } else { 1.0 };
    (step, yaw + turn)
}

/// Raises the character onto any walkable prop under it. A long body also follows the slope.
fn stand_on_deck(transforms: &ObjectTransforms, character: &mut ObjectTransform) {
    let transform = &mut character.transform;
    let reach = transform.back() * 0.8 * character.footprint.get_capsule().0 * transform.scale.y;
    let [front, rear] = [reach, -reach].map(|offset| {
        let point = transform.translation + offset;
        transforms
            .find_deck_height(point)
            .map_or(point.y, |height| height.max(point.y))
    });
    let height = front.midpoint(rear);
    character.is_on_deck = height > transform.translation.y;
    character.ground_height = if character.is_on_deck { height } else { 0.0 };
    transform.translation.y = height;
    transform.rotate_local_x((rear - front).atan2(2.0 * reach.length()));
}

/// Returns the position of character `id` according to the story, or `None` if it is not on the mat,
/// and updates the hop's phase in `transform`.
fn compute_story_position(
    stage: &StageContext,
    terrain: &Terrain,
    routes: &mut Routes,
    id: Id<StoryObject>,
    transform: &mut ObjectTransform,
) -> Option<Vec3> {
    let object_state = stage.session.view().object(id);
    transform.hop_phase = None;
    let get_position = |location, offset| match location {
        Location::Spot(spot) => Some(stage.get_spot_position(spot) + offset),
        _ => None,
    };
    let Some(movement) = object_state.movement else {
        routes.remove_route(id);
        return get_position(object_state.location, transform.slot.offset);
    };
    let start = get_position(object_state.location, transform.slot.previous_offset)?;
    let end = get_position(movement.destination, transform.slot.offset).unwrap_or(start);
    let progress = stage.get_progress(movement.timer);
    let progress = progress.lerp(EaseFunction::SmoothStep.sample_clamped(progress), 0.5);
    let is_drawn = transform.presence > 0.0 && !stage.transition.is_cut_frame();
    let drawn_position = is_drawn.then_some(transform.transform.translation);
    let position;
    (position, transform.hop_phase) =
        routes.compute_position(id, terrain, [start, end], progress, drawn_position);
    Some(position)
}

/// Returns the offset from `position` that keeps character `id` from intersecting the others.
fn compute_separation_offset(
    stage: &StageContext,
    transforms: &ObjectTransforms,
    id: Id<StoryObject>,
    position: Vec3,
) -> Vec3 {
    let objects = &stage.session.story().objects;
    let is_obstacle = |&(other_id, object): &(Id<StoryObject>, &StoryObject)| {
        other_id != id
            && is_standing_character(object)
            && is_standing_character(&objects[id])
            && transforms[other_id].presence > 0.0
    };
    let get_capsule = |id: Id<StoryObject>| {
        let (half_length, radius) = transforms[id].footprint.get_capsule();
        let size = objects[id].appearance.size;
        (
            transforms[id].transform.back() * half_length * size,
            radius * size,
        )
    };
    let (spine, radius) = get_capsule(id);
    let position = position.with_y(position.y.max(transforms[id].ground_height));
    let compute_repulsion = |(other_id, _): (Id<StoryObject>, &StoryObject)| {
        let (other_spine, other_radius) = get_capsule(other_id);
        let centre_offset = position - transforms[other_id].transform.translation;
        let mut offset = compute_spine_offset(centre_offset, spine, other_spine);
        let overlap = (radius + other_radius - offset.length()).max(0.0);
        if transforms[id].ground_height + transforms[other_id].ground_height > 0.0 {
            offset.y = 0.0;
        }
        // Without a lateral bias, two characters on one line would pass through each other.
        let lateral_bias = if id.index() < other_id.index() {
            -0.02
        } else {
            0.02
        };
        (offset + Vec3::new(lateral_bias, 0.0, lateral_bias)).normalize_or_zero() * overlap
    };
    objects
        .iter()
        .filter(is_obstacle)
        .map(compute_repulsion)
        .sum()
}

/// Returns approximately the shortest vector to the segment `centre ± spine` from the segment
/// `± other_spine`, by projecting each onto the other in turn.
fn compute_spine_offset(centre: Vec3, spine: Vec3, other_spine: Vec3) -> Vec3 {
    let project = |point: Vec3, half_segment: Vec3| {
        let fraction = point.dot(half_segment) / half_segment.length_squared().max(1e-9);
        half_segment * fraction.clamp(-1.0, 1.0)
    };
    let other_point = project(centre + project(-centre, spine), other_spine);
    centre + project(other_point - centre, spine) - other_point
}

/// Returns the yaw of a stationary character: toward what it faces, but partly turned to the camera.
fn compute_idle_yaw(
    stage: &StageContext,
    transforms: &ObjectTransforms,
    id: Id<StoryObject>,
    position: Vec3,
) -> f32 {
    let camera_yaw = stage.compute_yaw_to_camera(position);
    let compute_angle_to = |direction| compute_angle_difference(camera_yaw, compute_yaw(direction));
    let target_angle = (stage.get_facing_point(transforms, id))
        .map(|target| target - position)
        .filter(|direction| direction.xz().length() > 0.01)
        .map(compute_angle_to);
    let transform = &transforms[id];
    if !transform.footprint.is_long_bodied {
        return camera_yaw + target_angle.map_or(0.0, |angle| (0.45 * angle).clamp(-0.62, 0.62));
    }
    // It keeps the side that it shows, and at first points toward the middle of the mat.
    let heading = if transform.presence > 0.0 {
        *transform.transform.back()
    } else {
        Vec3::X * 0.01 - position
    };
    let [min_angle, max_angle] = LONG_BODY_ANGLES;
    // A target that is nearly in line with the camera does not choose the side.
    let target_angle = target_angle.filter(|angle| angle.sin().abs() > 0.3);
    let side = target_angle.unwrap_or(compute_angle_to(heading)).signum();
    camera_yaw
        + side * target_angle.map_or(min_angle, |angle| angle.abs().clamp(min_angle, max_angle))
}
