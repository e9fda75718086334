//! Player inputs, which form a finite set.

use serde::Deserialize;

use super::{Choice, Id, Location, Shape, Spot, Story, StoryObject, Tile};
use crate::time::Timer;

/// One player input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A tap on a character or a prop.
    Tap(Id<StoryObject>),
    /// A long press on a character or a prop.
    Press(Id<StoryObject>),
    /// A throw of a prop (first field) from the tray to a character (second field).
    Throw(Id<StoryObject>, Id<StoryObject>),
    /// The placement on the mat of a prop from the tray, or of its card.
    Lay(Id<StoryObject>),
    /// The removal of a prop's card from the mat.
    Lift(Id<StoryObject>),
    /// The start of a device shake.
    Shake,
    /// A stroke that was recognised as the given shape.
    Draw(Id<Shape>),
    /// A tap on a spot on the mat.
    TapSpot(Id<Spot>),
    /// A long press on a spot on the mat.
    PressSpot(Id<Spot>),
    /// The end of a device shake.
    ShakeEnd,
    /// The device's distance from the mat is in the given band.
    Reach(Reach),
    /// The device is on the given side of the mat.
    Side(Side),
    /// The device is approaching the mat.
    Closer,
    /// An object or a spot is at the centre of the view.
    Look(Location),
    /// The target has been at the centre of the view for the timer's duration.
    Stare(Location, Timer),
    /// The target is at the centre of the view, seen from the given side.
    Peek(Location, Side),
    /// The target has left the centre of the view.
    LookAway(Location),
    /// The selection of one of a dialogue's choices.
    Choose(Id<Choice>),
    /// The placement of a tile from the hand or from the printed deck.
    Tile(Tile),
    /// An undo to the last choice point of a domino game.
    TakeBack,
    /// A real hand hides a character or a prop from the camera.
    Cover(Id<StoryObject>),
    /// The hand that covered a character or a prop has left.
    Uncover(Id<StoryObject>),
    /// A real hand strokes a character or a prop.
    Stroke(Id<StoryObject>),
    /// The placement of a real object on a spot. The prop that stands in for it moves there from
    /// the tray.
    SetOn(Id<StoryObject>, Id<Spot>),
    /// The removal of a real object from a spot. Its stand-in prop returns to the tray.
    TakeOff(Id<StoryObject>, Id<Spot>),
}

/// The distance from the device to the mat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// The distance is below the near threshold.
    Near,
    /// The distance is between the near and far thresholds.
    Midway,
    /// The distance is above the far threshold.
    Far,
}

/// The device's position, relative to a viewer at the mat's bottom edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[allow(missing_docs, reason = "the variant names are self-explanatory")]
pub enum Side {
    Front,
    Right,
    Behind,
    Left,
    Above,
}

impl Input {
    /// Returns true if this input throws or places `prop`.
    pub fn takes_from_tray(self, prop: Id<StoryObject>) -> bool {
        use Input::*;
        matches!(self, Throw(object, _) | Lay(object) | SetOn(object, _) if object == prop)
    }

    /// Returns true if `substitute` gives this input while it has no handler of its own, so that
    /// neither dragging nor a camera is required.
    pub(crate) fn accepts_substitute(self, substitute: Self) -> bool {
        use Input::*;
        match (self, substitute) {
            (SetOn(_, spot), TapSpot(tapped_spot)) => spot == tapped_spot,
            (Throw(..) | Lay(_) | SetOn(..) | TakeOff(..), Tap(_))
            | (Cover(_) | Uncover(_) | Stroke(_), Tap(_) | Press(_))
            | (SetOn(..), Lay(_))
            | (TakeOff(..), Lift(_)) => self.subject() == substitute.subject(),
            _ => false,
        }
    }

    /// Returns the object that a real hand acts on, if this input comes from one.
    pub fn hand_target(self) -> Option<Id<StoryObject>> {
        match self {
            Self::Cover(object) | Self::Uncover(object) | Self::Stroke(object) => Some(object),
            _ => None,
        }
    }

    /// Returns true if this input comes from a real hand or a real object.
    pub(crate) fn requires_camera(self) -> bool {
        self.hand_target().is_some() || matches!(self, Self::SetOn(..) | Self::TakeOff(..))
    }

    /// Returns the object or spot that this input acts on.
    pub fn subject(self) -> Option<Location> {
        use Input::*;
        match self {
            Tap(subject) | Press(subject) | Throw(subject, _) | Lay(subject) | Lift(subject) => {
                Some(Location::Object(subject))
            }
            Cover(subject) | Uncover(subject) | Stroke(subject) => Some(Location::Object(subject)),
            SetOn(prop, _) | TakeOff(prop, _) => Some(Location::Object(prop)),
            TapSpot(spot) | PressSpot(spot) => Some(Location::Spot(spot)),
            Look(subject) | Stare(subject, _) | Peek(subject, _) | LookAway(subject) => {
                Some(subject)
            }
            Shake | ShakeEnd | Draw(_) | Reach(_) | Side(_) | Closer | Choose(_) => None,
            Tile(_) | TakeBack => None,
        }
    }

    /// Returns true if this input comes from moving or pointing the device.
    pub fn is_movement(self) -> bool {
        use Input::*;
        matches!(
            self,
            Reach(_) | Side(_) | Closer | Look(_) | Stare(..) | Peek(..) | LookAway(_)
        )
    }

    /// Returns the object or spot that this input centres in the view.
    pub fn gaze_target(self) -> Option<Location> {
        match self {
            Self::Look(target) | Self::Stare(target, _) | Self::Peek(target, _) => Some(target),
            _ => None,
        }
    }

    pub(crate) fn is_tap(self) -> bool {
        matches!(self, Self::Tap(_) | Self::TapSpot(_))
    }

    /// Describes the input as a verb phrase, such as "taps Ann".
    pub fn format_description(self, story: &Story) -> String {
        let subject = self
            .subject()
            .map_or("", |subject| story.location_name(subject));
        let side_name = |side| match side {
            Side::Front => "the front",
            Side::Right => "the right",
            Side::Behind => "behind",
            Side::Left => "the left",
            Side::Above => "above",
        };
        match self {
            Self::Tap(_) | Self::TapSpot(_) => format!("taps {subject}"),
            Self::Press(_) | Self::PressSpot(_) => format!("presses {subject}"),
            Self::Throw(_, receiver) => {
                format!("throws {subject} to {}", story.objects.name(receiver))
            }
            Self::Lay(_) => format!("puts down {subject}"),
            Self::Lift(_) => format!("lifts the card of {subject}"),
            Self::Shake => "shakes the phone".to_owned(),
            Self::ShakeEnd => "stops shaking the phone".to_owned(),
            Self::Draw(shape) => format!("draws {}", story.shapes.name(shape)),
            Self::Reach(Reach::Near) => "is near".to_owned(),
            Self::Reach(Reach::Midway) => "is neither near nor far".to_owned(),
            Self::Reach(Reach::Far) => "is far away".to_owned(),
            Self::Side(side) => format!("watches from {}", side_name(side)),
            Self::Closer => "comes closer".to_owned(),
            Self::Look(_) => format!("looks at {subject}"),
            Self::Stare(_, timer) => {
                format!("looks at {subject} for {:.1} s", timer.duration_seconds())
            }
            Self::Peek(_, side) => format!("peeks at {subject} from {}", side_name(side)),
            Self::Choose(choice) => format!(
                "chooses \"{}\"",
                story.line_text(story.choices[choice].line)
            ),
            Self::Tile(tile) => format!("lays [{}]", story.format_tile(tile)),
            Self::TakeBack => "goes back to the last choice of tiles".to_owned(),
            Self::LookAway(_) => format!("looks away from {subject}"),
            Self::Cover(_) => format!("covers {subject}"),
            Self::Uncover(_) => format!("uncovers {subject}"),
            Self::Stroke(_) => format!("strokes {subject}"),
            Self::SetOn(_, spot) => format!("sets {subject} on {}", story.spots.name(spot)),
            Self::TakeOff(_, spot) => format!("takes {subject} off {}", story.spots.name(spot)),
        }
    }
}
