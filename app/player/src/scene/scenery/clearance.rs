//! Decides which pieces of scenery must fold, because they would hide or intersect something.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use picnic_story::model::{SceneryMotion, SceneryPiece};
use picnic_story::{Location, ObjectKind};
use picnic_vision::RestingObject;

use super::intersect_picture;
use super::motion::get_bounds;
use crate::render::compute_signed_distance;
use crate::scene::{DominoChain, ObjectTransforms, StageContext};
use crate::tracking::TilePlacementDetector;

/// The height of a character's face and its radius, as fractions of the character's height.
const FACE_HEIGHT: f32 = 0.68;
const FACE_RADIUS: f32 = 0.22;
/// The radius of an object's base, as a fraction of its width.
const BASE_RADIUS: f32 = 0.33;
/// The fraction of a piece's width, about its middle, that an object's base may not touch.
const HINGE_FRACTION: f32 = 0.5;
/// A piece folds if the camera is nearer than this to its centre, in mat widths.
const MIN_CAMERA_DISTANCE: f32 = 0.2;

#[derive(SystemParam)]
pub(super) struct ClearanceContext<'w> {
    transforms: Res<'w, ObjectTransforms>,
    chain: Res<'w, DominoChain>,
    tiles: Res<'w, TilePlacementDetector>,
}

/// Each entry is a centre and a radius.
#[derive(Default)]
pub(super) struct Obstacles {
    camera: Vec3,
    /// Paper cards, tiles and real objects, in mat coordinates. A patch would be drawn over them.
    real_discs: Vec<(Vec2, f32)>,
    /// The bases of objects and virtual dominoes.
    bases: Vec<(Vec3, f32)>,
    /// The spheres that must stay visible: faces, and the centres of props.
    subjects: Vec<(Vec3, f32)>,
}

impl ClearanceContext<'_> {
    pub fn collect_obstacles(&self, stage: &StageContext) -> Obstacles {
        let story = stage.session.story();
        let mut obstacles = Obstacles {
            camera: stage.projection.camera_transform.translation,
            ..default()
        };
        (obstacles.real_discs).extend(stage.card_tracker.iter_placed_discs(story));
        obstacles.real_discs.extend(self.tiles.iter_placed_discs());
        (obstacles.real_discs).extend(
            stage
                .real_objects
                .objects()
                .iter()
                .flat_map(iter_footprint_discs),
        );
        obstacles.bases.extend(self.chain.iter_discs());
        for (id, state) in stage.session.view().iter_objects() {
            let (object, transform) = (&story.objects[id], &self.transforms[id]);
            if transform.presence <= 0.0
                || state.location == Location::Player
                || object.appearance.swarm_count > 0
            {
                continue;
            }
            let (height, size) = (transform.height(), transform.footprint.size);
            let (width, subject_height, subject_radius) = match object.kind {
                ObjectKind::Character => (size.x.min(size.z).max(0.7), FACE_HEIGHT, FACE_RADIUS),
                ObjectKind::Prop => (size.x.min(size.z), 0.5 * size.y, 0.1 * size.y),
            };
            let base = transform.transform.translation;
            obstacles.bases.push((base, BASE_RADIUS * width * height));
            let subject = transform.get_point_at_height(subject_height);
            obstacles.subjects.push((subject, subject_radius * height));
        }
        obstacles
    }
}

/// Yields a row of discs that approximates the footprint of `object`.
fn iter_footprint_discs(object: &RestingObject) -> impl Iterator<Item = (Vec2, f32)> {
    let half_size = Vec2::from(object.half_size);
    let radius = half_size.min_element();
    let reach = Rot2::radians(object.yaw) * (half_size - radius);
    [-1.0, -0.5, 0.0, 0.5, 1.0]
        .map(|fraction| (Vec2::from(object.centre) + reach * fraction, radius))
        .into_iter()
}

/// Returns true if the disc at `centre`, in mat coordinates, overlaps `piece`.
fn is_touching(piece: &SceneryPiece, bounds: Rect, centre: Vec2, radius: f32) -> bool {
    bounds.inflate(radius).contains(centre)
        && compute_signed_distance(&piece.outline, centre) < radius
}

impl Obstacles {
    /// Returns true if `piece` must be flat. `upright` is its transform at rest.
    pub fn is_blocking(&self, piece: &SceneryPiece, upright: &Transform) -> bool {
        let bounds = get_bounds(piece);
        let is_under_real_thing = (self.real_discs.iter())
            .any(|&(centre, radius)| is_touching(piece, bounds, centre, radius));
        if is_under_real_thing || piece.motion == SceneryMotion::Ripples {
            return is_under_real_thing;
        }
        let to_world = |y: f32| *upright * Vec3::new(bounds.center().x, -y, 0.0);
        let (hinge, top) = (to_world(bounds.max.y), to_world(bounds.min.y));
        let half_length = HINGE_FRACTION * piece.scale * bounds.half_size().x;
        let is_on_hinge = |&(centre, radius): &(Vec3, f32)| {
            let (offset, axis) = ((centre - hinge).with_y(0.0), *upright.right());
            let nearest = axis * offset.dot(axis).clamp(-half_length, half_length);
            centre.y < top.y && offset.distance(nearest) < radius
        };
        self.camera.distance(hinge.midpoint(top)) < MIN_CAMERA_DISTANCE
            || self.bases.iter().any(is_on_hinge)
            || self.is_hiding(piece, upright)
    }

    /// Returns true if `piece`, at `transform`, is between the camera and a subject.
    pub fn is_hiding(&self, piece: &SceneryPiece, transform: &Transform) -> bool {
        let bounds = get_bounds(piece);
        self.subjects.iter().any(|&(centre, radius)| {
            let (point, fraction) = intersect_picture(transform, self.camera, centre);
            let radius = radius * fraction / transform.scale.y;
            let is_covered = match piece.motion {
                SceneryMotion::Spins => {
                    point.distance(bounds.center()) < bounds.half_size().max_element() + radius
                }
                _ => is_touching(piece, bounds, point, radius),
            };
            (0.0..1.0).contains(&fraction) && is_covered
        })
    }
}
