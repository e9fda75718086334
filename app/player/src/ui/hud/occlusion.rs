//! The cost of covering parts of the stage with a UI panel.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use picnic_story::{Id, Location, ObjectState, Speech, StoryObject};

use crate::render::Emblem;
use crate::scene::{Actor, ObjectTransforms, StageContext, is_standing_character};

/// Occlusion weights, relative to a character when the shot has no subject.
const SPEAKER_FACE_WEIGHT: f32 = 5.0;
const SUBJECT_WEIGHT: f32 = 2.0;
const BYSTANDER_WEIGHT: f32 = 0.3;

/// Computes the screen-space bounds of stage objects, in logical pixels.
#[derive(SystemParam)]
pub(crate) struct StageBounds<'w, 's> {
    pub context: StageContext<'w>,
    transforms: Res<'w, ObjectTransforms>,
    actors: Query<'w, 's, &'static Actor>,
    emblems: Query<'w, 's, EmblemComponents>,
}

type EmblemComponents = (
    &'static Emblem,
    &'static InheritedVisibility,
    &'static GlobalTransform,
);

impl StageBounds<'_, '_> {
    /// Returns the padded bounds of `object`, or `None` if it is off stage.
    pub fn compute_body_bounds(&self, object: Id<StoryObject>) -> Option<Rect> {
        let projection = &self.context.projection;
        let transform = &self.transforms[object];
        let (centre, radius) = transform
            .compute_bounding_sphere(&self.context.session.story().objects[object].appearance);
        let half_height = projection.camera_transform.up() * 1.2 * radius;
        let half_width = projection.camera_transform.right() * 0.8 * radius;
        let top = centre + half_height + Vec3::Y * 0.6 * transform.lift;
        let corners = [top - half_width, centre - half_height + half_width]
            .map(|corner| projection.project(corner));
        (transform.presence > 0.0).then(|| Rect::from_corners(corners[0], corners[1]))
    }

    /// Returns the bounds of the visible mood emblems of `object`, if any.
    pub fn compute_emblem_bounds(&self, object: Id<StoryObject>) -> Option<Rect> {
        let belongs_to_object = |emblem: &Emblem| {
            self.actors
                .get(emblem.root)
                .is_ok_and(|actor| actor.0 == object)
        };
        (self.emblems.iter())
            .filter(|&(emblem, visibility, _)| visibility.get() && belongs_to_object(emblem))
            .map(|(.., transform)| {
                let radius = transform.scale().max_element() / 2.0;
                let (centre, radius) = self
                    .context
                    .projection
                    .project_sphere(transform.translation(), radius);
                Rect::from_center_half_size(centre, Vec2::splat(radius))
            })
            .reduce(|union, bounds| union.union(bounds))
    }

    pub fn compute_occlusion_costs(&self, speech: Option<&Speech>) -> OcclusionCosts {
        let story = self.context.session.story();
        let stage = self.context.session.view();
        let subjects = stage.shot().map_or(&[][..], |shot| &shot.subjects);
        let is_airborne = |object_state: &ObjectState| {
            let place = object_state
                .movement
                .map_or(object_state.location, |movement| movement.destination);
            matches!(place, Location::Spot(spot) if story.spots[spot].height > 0.0)
        };
        let mut regions = Vec::new();
        for (object, object_state) in stage.iter_objects() {
            let Some(body) = self.compute_body_bounds(object) else {
                continue;
            };
            let weight = match subjects {
                [] => 1.0,
                _ if subjects.contains(&Location::Object(object)) => SUBJECT_WEIGHT,
                _ => BYSTANDER_WEIGHT,
            };
            if is_standing_character(&story.objects[object]) {
                // The narrator has no face to favour, so its caption avoids them all alike.
                let is_speaker = speech.is_some_and(|speech| {
                    story.narrator == Some(speech.speaker)
                        || speech.iter_speakers().any(|speaker| speaker == object)
                });
                regions.push((
                    compute_face_bounds(body),
                    if is_speaker {
                        SPEAKER_FACE_WEIGHT
                    } else {
                        weight
                    },
                ));
                regions.push((body, weight));
                regions.extend(
                    self.compute_emblem_bounds(object)
                        .map(|bounds| (bounds, weight)),
                );
            } else if subjects.contains(&Location::Object(object)) {
                regions.push((body, weight));
            }
            // An airborne object is usually the story's focus, so it has double weight.
            if is_airborne(object_state) {
                regions.push((body, 2.0 * weight));
            }
        }
        OcclusionCosts(regions)
    }
}

/// Weighted screen regions of faces, bodies, emblems and airborne objects.
pub(crate) struct OcclusionCosts(Vec<(Rect, f32)>);

impl OcclusionCosts {
    /// Returns the cost of covering `panel`. A whole face of weight 1 costs 1.
    pub fn compute_cost(&self, panel: Rect) -> f32 {
        let compute_area = |bounds: Rect| bounds.size().element_product();
        let compute_region_cost = |&(bounds, weight): &(Rect, f32)| {
            weight * compute_area(bounds.intersect(panel)) / compute_area(bounds).max(1.0)
        };
        self.0.iter().map(compute_region_cost).sum()
    }
}

/// Returns the face's bounds within `body`: most of the upper half, as toys have large heads.
pub(crate) fn compute_face_bounds(body: Rect) -> Rect {
    Rect::from_center_size(
        body.center() - 0.17 * body.height() * Vec2::Y,
        body.size() * Vec2::new(0.7, 0.36),
    )
}
