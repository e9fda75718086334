//! Moves a bystander out of the line from the camera to the face of a close shot's subject.

use bevy::prelude::*;
use picnic_story::{Framing, Id, Location, StoryObject};

use crate::scene::{ObjectTransforms, StageContext, is_standing_character};

/// The centre's height and the radius of a head with its ears, as fractions of the toy's height.
const HEAD_HEIGHT: f32 = 0.68;
const HEAD_RADIUS: f32 = 0.44;

/// Returns the sideways step that the character `id`, whose story position is `position`, must take.
pub(crate) fn compute_sightline_offset(
    stage: &StageContext,
    transforms: &ObjectTransforms,
    id: Id<StoryObject>,
    position: Vec3,
) -> Vec3 {
    let (objects, view) = (&stage.session.story().objects, stage.session.view());
    let is_bystander = is_standing_character(&objects[id]) && view.object(id).movement.is_none();
    let Some(shot) = view.shot().filter(|shot| {
        is_bystander
            && shot.framing == Framing::Close
            && !shot.subjects.contains(&Location::Object(id))
    }) else {
        return Vec3::ZERO;
    };
    let (camera, size) = (
        stage.projection.camera_transform.translation,
        objects[id].appearance.size,
    );
    let mut offset = Vec3::ZERO;
    for subject in shot
        .subjects
        .iter()
        .filter_map(|location| location.object())
    {
        if transforms[subject].presence < 0.5 {
            continue;
        }
        let (face, face_radius) = transforms[subject].compute_face_sphere();
        let (ray, to_head) = (
            face - camera,
            position + offset + Vec3::Y * HEAD_HEIGHT * size - camera,
        );
        let fraction = to_head.dot(ray) / ray.length_squared();
        let (gap, side) = (
            to_head - fraction * ray,
            ray.cross(Vec3::Y).normalize_or_zero(),
        );
        let lateral_gap = gap.dot(side);
        let clearance = HEAD_RADIUS * size + fraction * face_radius;
        // The gap along `side` at which the head just clears the face.
        let required_square = clearance.powi(2) - (gap.length_squared() - lateral_gap.powi(2));
        if (0.0..0.97).contains(&fraction) && required_square > lateral_gap.powi(2) {
            // The bias prevents a head that is exactly in line from alternating between the sides.
            let direction = (lateral_gap + 0.1 * size).signum();
            offset += side * (direction * required_square.sqrt() - lateral_gap);
        }
    }
    offset
}
