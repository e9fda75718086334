//! Arranges the objects that share a spot side by side.
//!
//! An object is given its offset when it sets out for the spot, and keeps it until it leaves, so an
//! arrival never moves the others.

use std::f32::consts::TAU;

use bevy::prelude::*;
use picnic_story::{Id, Location, ObjectKind, Spot, StoryObject};

use super::props::{MAX_FRONT_HELD_RATIO, compute_target_yaw};
use super::{ObjectTransforms, StageContext, is_standing_character};

/// Where a small prop lies at a character's feet, in mat widths from the spot.
const FRONT_ROW_OFFSET: Vec3 = Vec3::new(0.07, 0.0, 0.12);
/// The gap round a character, in mat widths.
const CHARACTER_GAP: f32 = 0.012;
/// The gap round a prop, which is wider so that a tap can tell it from the next.
const PROP_GAP: f32 = 0.03;
/// Half the width and depth of a landscape mat. Positions beyond it are avoided.
const MAT_HALF_SIZE: Vec2 = Vec2::new(0.5, 0.35);
/// Further objects overlap at the spot's centre, which bounds the search.
const MAX_OCCUPANTS: usize = 24;
/// The extra cost of each mat width in front of the spot, and behind it, where others hide it.
const DEPTH_COSTS: [f32; 2] = [0.6, 1.6];
/// The cost of each mat width by which a position is off the mat, or inside another spot's object.
const INTRUSION_COST: f32 = 4.0;
/// The cost of a position beyond the others, or on a deck that belongs to another spot.
const WRONG_SIDE_COST: f32 = 0.5;

/// An object's position within the spot that it is at, or is moving to.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    spot: Option<Id<Spot>>,
    /// The offset from `spot`, in mat widths.
    pub offset: Vec3,
    /// The offset from the spot that the object is leaving.
    pub previous_offset: Vec3,
    is_in_front_row: bool,
}

impl Slot {
    pub fn is_at_spot(&self) -> bool {
        self.spot.is_some()
    }
}

pub(super) fn assign_slots(stage: StageContext, mut transforms: ResMut<ObjectTransforms>) {
    if stage.transition.is_scene_frozen() {
        return;
    }
    let objects = &stage.session.story().objects;
    let mut arrivals = Vec::new();
    for (id, state) in stage.session.view().iter_objects() {
        let spot = match state
            .movement
            .map_or(state.location, |movement| movement.destination)
        {
            Location::Spot(spot) if objects[id].appearance.swarm_count == 0 => Some(spot),
            _ => None,
        };
        let slot = &mut transforms[id].slot;
        if stage.transition.is_cut_frame() {
            *slot = Slot::default();
        }
        if slot.spot != spot {
            *slot = Slot {
                previous_offset: slot.offset,
                ..default()
            };
            arrivals.extend(spot.map(|spot| (id, spot)));
        }
    }
    // Of those that arrive together, a deck is placed first and then the tallest.
    let get_priority = |transforms: &ObjectTransforms, id: Id<StoryObject>| {
        let footprint = &transforms[id].footprint;
        let deck_priority = if footprint.is_walkable() { 1000.0 } else { 0.0 };
        deck_priority + footprint.size.y * objects[id].appearance.size
    };
    while let Some(index) = (0..arrivals.len()).rev().max_by(|&a, &b| {
        get_priority(&transforms, arrivals[a].0)
            .total_cmp(&get_priority(&transforms, arrivals[b].0))
    }) {
        let (id, spot) = arrivals.remove(index);
        transforms[id].slot = find_slot(&stage, &transforms, id, spot);
    }
}

/// Returns the radius that object `id` needs, in mat widths. It is zero for a walkable prop.
fn compute_radius(stage: &StageContext, transforms: &ObjectTransforms, id: Id<StoryObject>) -> f32 {
    let (object, footprint) = (
        &stage.session.story().objects[id],
        &transforms[id].footprint,
    );
    let (half_length, radius) = footprint.get_capsule();
    object.appearance.size
        * match object.kind {
            _ if footprint.is_walkable() => 0.0,
            ObjectKind::Character => half_length + radius,
            ObjectKind::Prop => footprint.size.x / 2.0,
        }
}

/// Returns the transform that object `id` has once it is in its slot.
fn compute_slot_transform(
    stage: &StageContext,
    transforms: &ObjectTransforms,
    id: Id<StoryObject>,
) -> Option<Transform> {
    let slot = &transforms[id].slot;
    Some(Transform {
        translation: stage.get_spot_position(slot.spot?) + slot.offset,
        rotation: Quat::from_rotation_y(compute_target_yaw(stage, transforms, id)),
        scale: Vec3::splat(stage.session.story().objects[id].appearance.size),
    })
}

fn find_slot(
    stage: &StageContext,
    transforms: &ObjectTransforms,
    id: Id<StoryObject>,
    spot: Id<Spot>,
) -> Slot {
    let objects = &stage.session.story().objects;
    let mut slot = Slot {
        spot: Some(spot),
        ..transforms[id].slot
    };
    let is_here = |other: &Id<StoryObject>| transforms[*other].slot.spot == Some(spot);
    let occupants: Vec<_> = objects
        .iter()
        .map(|entry| entry.0)
        .filter(is_here)
        .collect();
    let radius = compute_radius(stage, transforms, id);
    if radius == 0.0 || !(1..MAX_OCCUPANTS).contains(&occupants.len()) {
        return slot;
    }
    let spot_position = stage.get_spot_position(spot);
    let deck = (transforms.walkable_props.iter().copied()).find(is_here);
    let is_much_taller = |&other: &Id<StoryObject>| {
        is_standing_character(&objects[other])
            && objects[id].appearance.size <= MAX_FRONT_HELD_RATIO * objects[other].appearance.size
    };
    slot.is_in_front_row = objects[id].kind == ObjectKind::Prop
        && deck.is_none()
        && spot_position.z + FRONT_ROW_OFFSET.z < MAT_HALF_SIZE.y
        && occupants.iter().any(is_much_taller);
    let origin = if slot.is_in_front_row {
        FRONT_ROW_OFFSET
    } else {
        Vec3::ZERO
    };
    let gap = match objects[id].kind {
        ObjectKind::Character => CHARACTER_GAP,
        ObjectKind::Prop => PROP_GAP,
    };
    let obstacles: Vec<_> = (occupants.iter())
        .filter(|&&other| transforms[other].slot.is_in_front_row == slot.is_in_front_row)
        .map(|&other| {
            (
                transforms[other].slot.offset - origin,
                compute_radius(stage, transforms, other),
            )
        })
        .filter(|obstacle| obstacle.1 > 0.0)
        .map(|(centre, other_radius)| (centre, other_radius + radius + gap))
        .collect();
    // On a deck they form one line. Elsewhere they may also stand behind or in front.
    let directions: Vec<_> = match deck {
        Some(deck) => {
            let rotation = Quat::from_rotation_y(compute_target_yaw(stage, transforms, deck));
            let axis = rotation * transforms[deck].footprint.get_long_axis();
            vec![axis, -axis]
        }
        None => (0..12_u8)
            .map(|index| Quat::from_rotation_y(f32::from(index) * TAU / 12.0) * Vec3::X)
            .collect(),
    };

    let centre = spot_position + origin;
    let neighbours: Vec<_> = (objects
        .iter()
        .map(|entry| entry.0)
        .filter(|other| !is_here(other)))
    .filter_map(|other| Some((other, compute_slot_transform(stage, transforms, other)?)))
    .collect();
    let is_moving = stage.session.view().object(id).movement.is_some();
    let approach = (transforms[id].transform.translation - centre).dot(directions[0]);
    let compute_cost = |offset: Vec3| {
        let position = centre + offset;
        let overhang = position.xz().abs() - MAT_HALF_SIZE.max(centre.xz().abs());
        let mut cost = offset.length() + DEPTH_COSTS[usize::from(offset.z < 0.0)] * offset.z.abs();
        cost += INTRUSION_COST * overhang.max_element().max(0.0);
        // A walker stops on the near side, so that it passes through no one.
        if is_moving && approach.abs() > radius && offset.dot(directions[0]) * approach <= 0.0 {
            cost += WRONG_SIDE_COST;
        }
        for (other, transform) in &neighbours {
            let clearance = radius + compute_radius(stage, transforms, *other);
            cost +=
                INTRUSION_COST * (clearance - transform.translation.distance(position)).max(0.0);
            if transforms[*other]
                .footprint
                .find_deck_height(transform, position)
                .is_some()
            {
                cost += WRONG_SIDE_COST;
            }
        }
        cost
    };
    slot.offset = origin + find_free_offset(&obstacles, &directions, compute_cost);
    slot
}

/// Returns zero if it is outside every one of `obstacles`, each a centre and a radius. Otherwise
/// returns the cheapest free point on an obstacle's edge, in one of `directions` from its centre.
fn find_free_offset(
    obstacles: &[(Vec3, f32)],
    directions: &[Vec3],
    compute_cost: impl Fn(Vec3) -> f32,
) -> Vec3 {
    let is_free = |offset: &Vec3| {
        (obstacles.iter()).all(|&(centre, radius)| offset.distance(centre) > radius - 1e-4)
    };
    if is_free(&Vec3::ZERO) {
        return Vec3::ZERO;
    }
    let edge_points = obstacles.iter().flat_map(|&(centre, radius)| {
        directions
            .iter()
            .map(move |&direction| centre + direction * radius)
    });
    let candidates = edge_points
        .filter(is_free)
        .map(|offset| (compute_cost(offset), offset));
    (candidates.min_by(|a, b| a.0.total_cmp(&b.0))).map_or(Vec3::ZERO, |(_, offset)| offset)
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::find_free_offset;

    #[test]
    fn successive_arrivals_never_overlap() {
        let mut rng = fastrand::Rng::with_seed(22);
        for _ in 0..200 {
            let directions = &[Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z][..rng.usize(2..=4)];
            let mut placed: Vec<(Vec3, f32)> = Vec::new();
            for _ in 0..rng.usize(1..12) {
                let (radius, bias) = (0.01 + 0.2 * rng.f32(), rng.f32() - 0.5);
                let obstacles =
                    Vec::from_iter(placed.iter().map(|other| (other.0, other.1 + radius)));
                let offset = find_free_offset(&obstacles, directions, |offset| {
                    offset.length() + bias * offset.x
                });
                assert!(!placed.is_empty() || offset == Vec3::ZERO);
                for &(centre, clearance) in &obstacles {
                    assert!(
                        offset.distance(centre) > clearance - 1e-3,
                        "{offset} in {obstacles:?}"
                    );
                }
                placed.push((offset, radius));
                if rng.bool() {
                    placed.remove(rng.usize(..placed.len()));
                }
            }
        }
    }
}
