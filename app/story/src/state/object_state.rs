//! The runtime state of an object, and of the current line.

use crate::model::{AttributeSet, Gait, Gesture, Id, Line, Location, Mood, StoryObject, Topic};
use crate::time::Timer;

/// The runtime state of one character or prop.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ObjectState {
    /// The current location or, during a movement, its start.
    pub location: Location,
    /// The movement in progress.
    pub movement: Option<Movement>,
    /// The current mood.
    pub mood: Option<Id<Mood>>,
    /// The location that the object faces.
    pub facing: Location,
    /// A prop's rotation about the vertical axis: 0 to 359 degrees, clockwise as seen from above.
    pub yaw: u16,
    /// The oldest gesture in progress.
    pub gesture: Option<(Id<Gesture>, Timer)>,
    /// Later gestures in progress, on other layers.
    pub(crate) overlays: Vec<(Id<Gesture>, Timer)>,
    /// The attributes that are set.
    pub attributes: AttributeSet,
}

/// A movement between two locations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Movement {
    /// The end of the movement.
    pub destination: Location,
    /// The kind of movement.
    pub gait: Gait,
    /// The time remaining.
    pub timer: Timer,
}

/// A line that is being spoken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Speech {
    /// The object that speaks.
    pub speaker: Id<StoryObject>,
    /// The others who say the line at the same time.
    pub chorus: Chorus,
    /// The spoken line.
    pub line: Id<Line>,
    /// The subject of the line.
    pub topic: Option<Topic>,
    /// The time remaining.
    pub timer: Timer,
}

/// The speakers who join in a line. They are stored inline, so that a [`Speech`] is `Copy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Chorus {
    object_indices: [u16; Self::CAPACITY],
    length: u8,
}

impl Chorus {
    /// Maximum number of members. Further speakers are silent.
    pub const CAPACITY: usize = 7;

    /// Yields the members.
    pub fn iter(&self) -> impl Iterator<Item = Id<StoryObject>> {
        let indices = self.object_indices[..usize::from(self.length)].iter();
        indices.map(|&index| Id::new(index.into()))
    }
}

impl FromIterator<Id<StoryObject>> for Chorus {
    fn from_iter<I: IntoIterator<Item = Id<StoryObject>>>(members: I) -> Self {
        let mut chorus = Self::default();
        for (slot, member) in chorus.object_indices.iter_mut().zip(members) {
            *slot = member.index() as u16;
            chorus.length += 1;
        }
        chorus
    }
}

// The checker stores the hashed bytes of every state, so unused slots are left out.
impl std::hash::Hash for Chorus {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.object_indices[..usize::from(self.length)].hash(state);
    }
}

impl Speech {
    /// Yields the speaker, and then the chorus.
    pub fn iter_speakers(&self) -> impl Iterator<Item = Id<StoryObject>> {
        [self.speaker].into_iter().chain(self.chorus.iter())
    }
}

impl ObjectState {
    /// Yields every gesture in progress. Their poses are additive.
    pub fn iter_gestures(&self) -> impl Iterator<Item = (Id<Gesture>, Timer)> {
        self.gesture.iter().chain(&self.overlays).copied()
    }

    pub(crate) fn start_gesture(&mut self, gesture: Id<Gesture>, timer: Timer) {
        match self.gesture {
            None => self.gesture = Some((gesture, timer)),
            Some(_) => self.overlays.push((gesture, timer)),
        }
    }

    pub(crate) fn stop_gestures(&mut self, should_stop: impl Fn(Id<Gesture>, &mut Timer) -> bool) {
        self.overlays
            .retain_mut(|(id, timer)| !should_stop(*id, timer));
        self.gesture.take_if(|(id, timer)| should_stop(*id, timer));
        if self.gesture.is_none() && !self.overlays.is_empty() {
            self.gesture = Some(self.overlays.remove(0));
        }
    }

    pub(crate) fn is_resting_at(&self, location: Location) -> bool {
        self.location == location && self.movement.is_none()
    }
}
