//! Characters, props and shapes.

use super::{
    Appearance, AttributeSet, FileName, Id, Location, LocationKind, LocationKinds, PictureName,
    SoundEffect, Spot,
};

/// A character or a prop.
#[derive(Debug)]
pub struct StoryObject {
    /// Whether the object is a character or a prop.
    pub kind: ObjectKind,
    /// The visual appearance.
    pub appearance: Appearance,
    /// The voice settings.
    pub voice: Voice,
    /// A string is drawn to this object while both are on the mat.
    pub tied_to: Option<Id<StoryObject>>,
    /// The object's location when the story starts.
    pub initial_location: Location,
    /// The rotation when the story starts. See [`ObjectState::yaw`](crate::ObjectState::yaw).
    pub initial_yaw: u16,
    /// The attributes at the start of the story.
    pub initial_attributes: AttributeSet,
}

/// The kind of a story object: a character or a prop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    /// An object that walks, talks and holds a prop.
    Character,
    /// An object that can be held and thrown.
    Prop,
}

impl ObjectKind {
    /// Returns the kinds of location that this kind of object can occupy.
    pub fn allowed_locations(self) -> LocationKinds {
        match self {
            Self::Character => &[LocationKind::Spot, LocationKind::Away],
            Self::Prop => &[
                LocationKind::Spot,
                LocationKind::Character,
                LocationKind::Player,
                LocationKind::Away,
            ],
        }
    }
}

/// An object's voice settings.
#[derive(Debug)]
pub struct Voice {
    /// Pitch of babble and synthesised lines, in hertz.
    pub pitch: f32,
    /// The text-to-speech voice.
    pub actor: Option<FileName>,
    /// Speech rate. The normal rate is 1.
    pub pace: f32,
    /// A sound that loops while the object is on the mat.
    pub loop_sound: Option<SoundEffect>,
}

/// A printed card. Laying it down is [`Input::Lay`], and picking it up is [`Input::Lift`].
#[derive(Debug)]
pub struct Card {
    /// The prop that the card represents.
    pub prop: Id<StoryObject>,
    /// The printed image.
    pub picture: PictureName,
    /// Printed width, in mat widths.
    pub width: f32,
    /// Spots that follow the card: the first is on it, and the others are around it.
    pub attached_spots: Vec<Id<Spot>>,
}

/// A shape that the player can draw, in one stroke or several.
#[derive(Debug)]
pub struct Shape {
    /// Template strokes, with y downward. Hints demonstrate the first.
    pub examples: Vec<Vec<[f32; 2]>>,
}

/// The subject of a line, shown as a picture for a child who cannot read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// A character or a prop.
    Object(Id<StoryObject>),
    /// A shape to draw.
    Shape(Id<Shape>),
}

impl Topic {
    /// Returns the object, if this topic is one.
    pub fn object(self) -> Option<Id<StoryObject>> {
        match self {
            Self::Object(object) => Some(object),
            Self::Shape(_) => None,
        }
    }
}
