//! Object locations and spots.

use super::{Id, StoryObject, Table};
use crate::time::seconds_to_ticks;

/// The location of an object. It is also the type of gaze targets, throw targets and role bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// The object is off stage and invisible.
    Away,
    /// The object is with the player; a prop is then in the tray.
    Player,
    /// The object is at a spot on the mat.
    Spot(Id<Spot>),
    /// The object is with another object; a prop is then held.
    Object(Id<StoryObject>),
}

impl Location {
    /// Returns the object, if this location is one.
    pub fn object(self) -> Option<Id<StoryObject>> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    /// Returns the spot, if this location is one.
    pub fn spot(self) -> Option<Id<Spot>> {
        match self {
            Self::Spot(spot) => Some(spot),
            _ => None,
        }
    }
}

/// A spot is in the room beyond these limits, in mat widths: its horizontal distance from the mat's
/// centre, and its height.
const MAX_STAGE_RADIUS: f32 = 0.75;
const MAX_STAGE_HEIGHT: f32 = 0.6;

/// A point on the mat, or in the room around it.
#[derive(Debug)]
pub struct Spot {
    /// Offset from the mat's centre in mat widths: x to the right, y toward the bottom edge.
    pub position: [f32; 2],
    /// Height above the mat, in mat widths.
    pub height: f32,
    /// The prop from whose size `position` and `height` were derived, if any.
    pub attachment: Option<SpotAttachment>,
}

/// Positions a spot relative to a prop, or to the real object that replaces the prop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpotAttachment {
    /// The prop.
    pub prop: Id<StoryObject>,
    /// The spot on which the prop stands. It has no attachment.
    pub base: Id<Spot>,
    /// The attached spot's position relative to the prop.
    pub relation: SpotRelation,
}

/// The position of an attached spot relative to its prop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpotRelation {
    /// At the centre of the prop's top.
    OnTop,
    /// On the mat, on the side of the prop that is farther from the player.
    Behind,
}

impl Spot {
    /// Creates a spot without an attachment.
    pub fn new(position: [f32; 2], height: f32) -> Self {
        Self {
            position,
            height,
            attachment: None,
        }
    }

    /// Returns true if this spot is so far beside or above the mat that it is usually off screen.
    pub fn is_in_room(&self) -> bool {
        let [x, y] = self.position;
        x * x + y * y > MAX_STAGE_RADIUS * MAX_STAGE_RADIUS || self.height > MAX_STAGE_HEIGHT
    }

    /// Returns the distance in the mat's plane, in mat widths.
    pub(crate) fn distance_to(&self, other: &Self) -> f32 {
        let ([x0, y0], [x1, y1]) = (self.position, other.position);
        // `sqrt` is exact on every platform; `hypot` is not.
        ((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0)).sqrt()
    }

    /// Returns the candidate spot nearest to this one, or `None` if there are no candidates.
    pub fn find_nearest(
        &self,
        spots: &Table<Self>,
        candidates: impl Iterator<Item = Id<Self>>,
    ) -> Option<Id<Self>> {
        let distance = |&id: &Id<Self>| self.distance_to(&spots[id]);
        candidates.min_by(|first, second| distance(first).total_cmp(&distance(second)))
    }
}

/// The kinds of [`Location`] that a role or a step accepts.
pub type LocationKinds = &'static [LocationKind];

/// The type of a [`Location`], for checking operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are story keywords")]
pub enum LocationKind {
    Character,
    Prop,
    Spot,
    Player,
    Away,
}

/// A kind of movement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gait {
    /// A character walks.
    Walk,
    /// A character runs.
    Run,
    /// A character winds up for [`Gait::WIND_UP_SECONDS`], and then the prop flies.
    Throw,
    /// The player has thrown the prop.
    Lob,
    /// The prop is handed over or picked up.
    Hand,
}

impl Gait {
    /// Seconds for which the thrower holds the prop at the start of a [`Gait::Throw`].
    pub const WIND_UP_SECONDS: f32 = 0.4;

    pub(crate) fn duration_ticks(self, distance: f32) -> u32 {
        seconds_to_ticks(match self {
            Self::Walk => 0.25 + distance / 0.22,
            Self::Run => 0.15 + distance / 0.5,
            Self::Throw => Self::WIND_UP_SECONDS + 0.8,
            Self::Lob => 0.8,
            Self::Hand => 0.5,
        })
    }
}
