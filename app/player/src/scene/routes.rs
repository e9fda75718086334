//! A character's position on its way between two spots. The story sets the duration, so a real object
//! only bends the path.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use picnic_story::{Id, Location, StoryObject};
use picnic_vision::RestingObject;

use super::obstacles::{Obstacle, find_free_point, find_path, sample_path};
use super::platforms::Hop;
use super::{ObjectTransform, StageContext, is_standing_character};

/// A route is planned again when its end or an object has moved this far, in mat widths.
const REPLAN_DISTANCE: f32 = 0.02;

/// The route of each character that is moving while there are real objects. It is retained, so that
/// noise cannot switch the side on which a character passes an object.
#[derive(Default)]
pub(super) struct Routes(HashMap<Id<StoryObject>, Route>);

struct Route {
    locations: [Location; 2],
    /// The end, and then the centre of each object, when the route was planned.
    anchors: Vec<Vec2>,
    path: Vec<Vec2>,
    /// The fraction of the movement at which `path` starts.
    start_fraction: f32,
}

impl Route {
    fn sample_point(&self, fraction: f32) -> Vec2 {
        let remaining_fraction = (1.0 - self.start_fraction).max(1e-3);
        sample_path(
            &self.path,
            (fraction - self.start_fraction) / remaining_fraction,
        )
    }
}

/// The real objects as they concern one character in this frame.
pub(super) struct Terrain<'a> {
    objects: &'a [RestingObject],
    /// The character's radius.
    radius: f32,
    /// The character's location and destination, and the platform under each.
    locations: [Location; 2],
    platforms: [Option<RestingObject>; 2],
}

impl<'a> Terrain<'a> {
    pub fn new(stage: &'a StageContext, id: Id<StoryObject>, transform: &ObjectTransform) -> Self {
        let (object, state) = (
            &stage.session.story().objects[id],
            stage.session.view().object(id),
        );
        let destination = state
            .movement
            .map_or(state.location, |movement| movement.destination);
        let locations = [state.location, destination];
        let (half_length, radius) = transform.footprint.get_capsule();
        Self {
            objects: match is_standing_character(object) {
                true => stage.real_objects.objects(),
                false => &[],
            },
            radius: (radius + half_length / 2.0) * object.appearance.size,
            locations,
            platforms: locations.map(|location| stage.find_platform(location)),
        }
    }

    /// Returns the obstacles to a character at `height`, other than `platforms`.
    fn list_obstacles(&self, height: f32, platforms: &[Option<RestingObject>]) -> Vec<Obstacle> {
        let is_platform = |object: &RestingObject| {
            (platforms.iter().flatten())
                .any(|platform| platform.compute_footprint_distance(object.centre) < 0.0)
        };
        (self.objects.iter())
            .filter(|object| object.height > height && !is_platform(object))
            .map(|object| Obstacle::new(object, self.radius))
            .collect()
    }

    /// Returns `target`, or a point beside the object that is there. `position` is the character's.
    pub fn step_aside(&self, target: Vec3, position: Vec3) -> Vec3 {
        let obstacles = self.list_obstacles(target.y, &self.platforms);
        (find_free_point(&obstacles, target.xz(), position.xz()).extend(target.y)).xzy()
    }

    /// Returns the height of the platform under `position`, or zero.
    pub fn find_platform_height(&self, position: Vec3) -> f32 {
        (self.platforms.iter().flatten())
            .filter(|platform| platform.compute_footprint_distance(position.xz().into()) < 0.0)
            .fold(0.0, |height, platform| {
                platform.height.min(position.y).max(height)
            })
    }
}

impl Routes {
    pub fn remove_route(&mut self, id: Id<StoryObject>) {
        self.0.remove(&id);
    }

    /// Returns the position of character `id` at `progress` of its movement from `start` to `end`,
    /// and the phase of its hop if it has one. `position` is where it is drawn, if it is.
    pub fn compute_position(
        &mut self,
        id: Id<StoryObject>,
        terrain: &Terrain,
        [start, end]: [Vec3; 2],
        progress: f32,
        position: Option<Vec3>,
    ) -> (Vec3, Option<f32>) {
        let hop = Hop::plan(terrain.platforms, (end - start).xz(), terrain.radius);
        let (fraction, height) = match &hop {
            Some(hop) => hop.sample_motion(progress, [start.y, end.y]),
            None => (progress, start.y.lerp(end.y, progress)),
        };
        let mut point = start.lerp(end, fraction).xz();
        let route = (self.0.remove(&id)).filter(|route| {
            route.locations == terrain.locations && route.start_fraction <= fraction
        });
        if route.is_some() || !terrain.objects.is_empty() {
            let centres = terrain.objects.iter().map(|object| object.centre.into());
            let anchors: Vec<Vec2> = [end.xz()].into_iter().chain(centres).collect();
            let is_current = |route: &Route| {
                route.anchors.len() == anchors.len()
                    && (route.anchors.iter().zip(&anchors))
                        .all(|(a, b)| a.distance(*b) < REPLAN_DISTANCE)
            };
            let origin = (route.as_ref().map(|route| route.sample_point(fraction)))
                .or(position.map(Vec3Swizzles::xz))
                .unwrap_or(point);
            let route = route.filter(is_current).unwrap_or_else(|| {
                let obstacles = terrain.list_obstacles(start.y.min(end.y), &terrain.platforms);
                let origin = find_free_point(&obstacles, origin, origin);
                let end_obstacles = terrain.list_obstacles(end.y, &terrain.platforms[1..]);
                Route {
                    locations: terrain.locations,
                    anchors: anchors.clone(),
                    path: find_path(
                        &obstacles,
                        origin,
                        find_free_point(&end_obstacles, end.xz(), origin),
                    ),
                    start_fraction: fraction,
                }
            });
            point = route.sample_point(fraction);
            self.0.insert(id, route);
        }
        (
            point.extend(height).xzy(),
            hop.map(|hop| hop.compute_phase(progress)),
        )
    }
}
