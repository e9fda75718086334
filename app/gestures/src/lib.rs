//! Recognises interactions from touches, accelerometer samples, camera poses, and real hands
//! and objects.
//!
//! [`GestureRecognizer`] takes the on-screen targets and the drawable shapes,
//! [`MovementRecognizer`] the landmarks, and [`HandRecognizer`] the toys, all as plain data. None
//! depends on a story or reads a clock: every call passes the time.

mod anchor;
mod approach;
mod bearing;
mod drawing;
mod finger;
mod gaze;
mod geometry;
mod gesture_recognizer;
mod hand;
mod interaction;
mod movement;
mod movement_recognizer;
mod occupancy;
mod outline;
mod palm;
mod rub;
mod shake;
mod stroke;
mod stroke_group;
mod sweep;
mod target;
mod throw;
mod trail;
mod view;

pub use drawing::DrawingRecognizer;
pub use gesture_recognizer::GestureRecognizer;
pub use hand::{HandContact, HandEvent, HandObservation, HandPose, HandRecognizer, HandTarget};
pub use interaction::{Gesture, Interaction, Touch, TouchPhase};
pub use movement::{CameraPose, Gaze, Landmark, Movement, Reach, Side};
pub use movement_recognizer::MovementRecognizer;
pub use occupancy::SpotOccupancy;
pub use rub::find_rubbed_target;
pub use shake::{RESTING_ACCELERATION, simulate_shake};
pub use stroke::{Shape, StrokeRecognizer};
pub use target::{Overlay, Target, TargetKind, find_overlay};
