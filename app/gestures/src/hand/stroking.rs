//! Detects a hand that moves back and forth on one target.

use glam::Vec2;

use super::HandEvent;
use crate::sweep::{STROKE_REVERSAL_COUNT, Sweep};

/// The shortest sweep, in mat widths.
const MIN_SWEEP_LENGTH: f32 = 0.07;
/// The motion ends after this time without a reversal, or without contact.
const REVERSAL_TIMEOUT_SECONDS: f32 = 1.3;
const CONTACT_TIMEOUT_SECONDS: f32 = 0.4;

#[derive(Clone, Debug, Default)]
pub struct StrokeDetector {
    sweep: Option<Sweep>,
    reversal_count: usize,
    seconds_since_reversal: f32,
    seconds_since_contact: f32,
}

impl StrokeDetector {
    /// `offset` is the position of the hand that is in contact with the target, if one is.
    pub fn update(&mut self, delta_seconds: f32, offset: Option<Vec2>) -> Option<HandEvent> {
        self.seconds_since_reversal += delta_seconds;
        self.seconds_since_contact += delta_seconds;
        if self.seconds_since_contact > CONTACT_TIMEOUT_SECONDS {
            self.sweep = None;
        }
        if self.sweep.is_none() || self.seconds_since_reversal > REVERSAL_TIMEOUT_SECONDS {
            self.reversal_count = 0;
        }
        let offset = offset?;
        self.seconds_since_contact = 0.0;
        let sweep = self.sweep.get_or_insert(Sweep::new(offset));
        if !sweep.detect_reversal(offset, MIN_SWEEP_LENGTH) {
            return None;
        }
        (self.reversal_count, self.seconds_since_reversal) = (self.reversal_count + 1, 0.0);
        (self.reversal_count.is_multiple_of(STROKE_REVERSAL_COUNT)).then_some(HandEvent::Stroked)
    }

    pub fn is_in_contact(&self) -> bool {
        self.sweep.is_some()
    }

    pub fn is_stroking(&self) -> bool {
        self.reversal_count >= STROKE_REVERSAL_COUNT
    }
}
