//! The space that an object takes on the mat, and the surface of one that characters stand on.

use bevy::prelude::*;
use picnic_gltf::Model;
use picnic_story::{ObjectKind, Part, StoryObject};

use super::is_standing_character;

/// The radius of an upright character, in toy units.
const UPRIGHT_RADIUS: f32 = 0.34;
/// A prop is walkable if its height is under this fraction of its width and depth, and those are at
/// least `MIN_FLAT_WIDTH` mat widths.
const MAX_FLAT_RATIO: f32 = 0.2;
const MIN_FLAT_WIDTH: f32 = 0.15;
const DECK_SAMPLE_COUNT: usize = 15;
/// The distance beyond a deck's edge over which a character steps down, in mat widths.
const STEP_LENGTH: f32 = 0.04;

/// An object's extent, in toy units.
#[derive(Clone, Copy, Default)]
pub(crate) struct Footprint {
    /// The width, height and depth. It is zero for a toy with no permanent parts.
    pub size: Vec3,
    /// True for an animal whose body is horizontal.
    pub is_long_bodied: bool,
    /// True if the toy is a model or a picture, whose proportions are arbitrary.
    pub has_mesh: bool,
    /// True for an upright picture, which would vanish if it turned to face along its path.
    pub is_cut_out: bool,
    /// For a walkable prop, the heights of its surface along its longer axis, from end to end.
    deck: Option<[f32; DECK_SAMPLE_COUNT]>,
}

impl Footprint {
    pub fn new(object: &StoryObject, model: Option<&Model>) -> Self {
        let toy = &object.appearance.toy;
        let part_corners = toy.parts.iter().map(|part| {
            let axes = Mat3::from(compute_part_transform(part).matrix3).transpose();
            let half_size = [axes.x_axis, axes.y_axis, axes.z_axis].map(|row| row.length() / 2.0);
            Vec3::from(part.position).abs() + Vec3::from(half_size)
        });
        let size = (part_corners.fold(Vec3::ZERO, Vec3::max) * Vec3::new(2.0, 1.0, 2.0))
            .max(model.map_or(Vec3::ZERO, |model| model.size().into()));
        let mut footprint = Self {
            size,
            is_long_bodied: is_standing_character(object)
                && model.is_some_and(Model::is_long_bodied),
            has_mesh: model.is_some(),
            is_cut_out: toy.picture.is_some() && !toy.is_walkable,
            deck: None,
        };
        let width = size.xz().min_element();
        let is_flat =
            size.y < MAX_FLAT_RATIO * width && width * object.appearance.size >= MIN_FLAT_WIDTH;
        if object.kind == ObjectKind::Prop && (toy.is_walkable || is_flat) && width > 0.0 {
            footprint.deck = Some(footprint.sample_deck(&toy.parts, model));
        }
        footprint
    }

    fn sample_deck(&self, parts: &[Part], model: Option<&Model>) -> [f32; DECK_SAMPLE_COUNT] {
        let mut previous_height = 0.0;
        std::array::from_fn(|index| {
            let fraction = index as f32 / (DECK_SAMPLE_COUNT - 1) as f32 - 0.5;
            // Of two points, at least one misses the gap between planks.
            let heights = [-0.01, 0.01].into_iter().flat_map(|offset| {
                let point = self.get_long_axis() * self.size * (0.96 * fraction + offset);
                (parts
                    .iter()
                    .filter_map(move |part| find_part_top(part, point)))
                .chain(model.and_then(|model| model.find_top_height(point.xz().into())))
            });
            previous_height = heights.reduce(f32::max).unwrap_or(previous_height);
            previous_height
        })
    }

    pub fn is_walkable(&self) -> bool {
        self.deck.is_some()
    }

    /// Returns the x or the z axis, whichever the object is longer in.
    pub fn get_long_axis(&self) -> Vec3 {
        if self.size.z > 1.05 * self.size.x {
            Vec3::Z
        } else {
            Vec3::X
        }
    }

    /// Returns a character's outline as a capsule along z: half its spine's length, and its radius.
    pub fn get_capsule(&self) -> (f32, f32) {
        if self.is_long_bodied {
            let radius = (self.size.x / 2.0).max(0.25);
            ((0.45 * self.size.z - radius).max(0.0), radius)
        } else if self.has_mesh {
            (0.0, (0.42 * self.size.x).max(UPRIGHT_RADIUS))
        } else {
            (0.0, UPRIGHT_RADIUS)
        }
    }

    /// Returns the world height of the deck of the prop at `transform`, under `point`. It falls to
    /// the prop's base just beyond the edge, and is `None` further away.
    pub fn find_deck_height(&self, transform: &Transform, point: Vec3) -> Option<f32> {
        let (deck, scale) = (self.deck.as_ref()?, transform.scale.y);
        let local_point = transform.rotation.inverse() * (point - transform.translation) / scale;
        let overhang = (local_point.abs() - self.size / 2.0).xz().max_element() * scale;
        let fraction = (local_point / self.size).dot(self.get_long_axis()) + 0.5;
        let position = fraction.clamp(0.0, 1.0) * (DECK_SAMPLE_COUNT - 1) as f32;
        let [start, end] = [position.floor(), position.ceil()].map(|index| deck[index as usize]);
        let weight = (1.0 - overhang / STEP_LENGTH).min(1.0);
        (weight > 0.0)
            .then(|| transform.translation.y + start.lerp(end, position.fract()) * scale * weight)
    }
}

/// Returns the transform from a unit cube to `part`'s bounding box.
fn compute_part_transform(part: &Part) -> bevy::math::Affine3A {
    let [pitch, yaw, roll] = part.rotation_degrees.map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
    bevy::math::Affine3A::from_scale_rotation_translation(
        part.size.into(),
        rotation,
        part.position.into(),
    )
}

/// Returns the height at which a vertical line up from `point` leaves `part`'s bounding box.
fn find_part_top(part: &Part, point: Vec3) -> Option<f32> {
    let inverse = compute_part_transform(part).inverse();
    let (origin, direction) = (
        inverse.transform_point3(point),
        inverse.transform_vector3(Vec3::Y),
    );
    let [first, second] = [-0.5, 0.5].map(|face| (face - origin) / direction);
    let (entry, exit) = (
        first.min(second).max_element(),
        first.max(second).min_element(),
    );
    (entry <= exit && exit.is_finite()).then_some(exit)
}
