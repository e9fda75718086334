//! Spatial queries: interpolated positions, proximity and free spots.

use super::Blackboard;
use crate::model::{Id, Location, Spot, Story, StoryObject};

/// An object's radius as a fraction of its size. `SPOT_RADIUS` is in mat widths.
const OBJECT_RADIUS_FRACTION: f32 = 0.3;
const SPOT_RADIUS: f32 = 0.02;

impl Blackboard {
    /// Returns the position in mat widths, interpolating a movement linearly.
    fn compute_position(&self, story: &Story, location: Location) -> Option<[f32; 2]> {
        let object = match location {
            Location::Spot(spot) => return Some(story.spots[spot].position),
            other => &self[other.object()?],
        };
        let start = self.compute_position(story, object.location)?;
        let target = (object.movement).and_then(|movement| {
            Some((
                self.compute_position(story, movement.destination)?,
                movement.timer,
            ))
        });
        Some(target.map_or(start, |(end, timer)| {
            [0, 1].map(|axis| start[axis] + (end[axis] - start[axis]) * timer.progress(0.0))
        }))
    }

    /// Returns true if `pair` are within `max_distance` mat widths or, for `None`, in contact.
    pub(crate) fn are_near(
        &self,
        story: &Story,
        pair: [Location; 2],
        max_distance: Option<f32>,
    ) -> bool {
        let radius = |subject: Location| {
            (subject.object()).map_or(SPOT_RADIUS, |subject| {
                OBJECT_RADIUS_FRACTION * story.objects[subject].appearance.size
            })
        };
        let threshold = max_distance.unwrap_or_else(|| radius(pair[0]) + radius(pair[1]));
        let [first, second] = pair.map(|location| self.compute_position(story, location));
        first.zip(second).is_some_and(|([x0, y0], [x1, y1])| {
            (x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0) <= threshold * threshold
        })
    }

    /// Returns true if the object at `location` or its holder is moving.
    pub(crate) fn is_moving(&self, location: Location) -> bool {
        (location.object()).is_some_and(|object| {
            self[object].movement.is_some() || self.is_moving(self[object].location)
        })
    }

    fn get_destination(&self, object: Id<StoryObject>) -> Location {
        (self[object].movement).map_or(self[object].location, |movement| movement.destination)
    }

    /// Returns the spot under `target`, or under its destination if it is moving.
    pub(crate) fn find_destination_spot(&self, target: Location) -> Option<Id<Spot>> {
        self.find_spot((target.object()).map_or(target, |object| self.get_destination(object)))
    }

    /// Returns the free standing spot nearest to `target`, or to its destination if it is moving.
    pub(crate) fn find_free_spot_near(
        &self,
        story: &Story,
        character: Id<StoryObject>,
        target: Location,
    ) -> Option<Id<Spot>> {
        let target_spot = self.find_destination_spot(target)?;
        let is_free = |&spot: &Id<Spot>| {
            (self.iter_objects())
                .all(|(id, _)| id == character || self.get_destination(id) != Location::Spot(spot))
        };
        let current_spot = self.find_spot(Location::Object(character));
        let free_spots = story.standing_spots.iter().copied().filter(is_free);
        story.spots[target_spot]
            .find_nearest(&story.spots, current_spot.into_iter().chain(free_spots))
    }
}
