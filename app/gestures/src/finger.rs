//! The state of one finger, from touch-down to touch-up.

use glam::Vec2;

use crate::anchor::{Anchor, TOUCH_SLOP};
use crate::trail::{TREMOR_RADIUS, Trail};
use crate::{Gesture, Interaction, StrokeRecognizer, Target, TargetKind, target, throw};

/// Long-press threshold. Mobile platforms use 0.4 to 0.5 seconds, but a child's tap often lasts
/// that long.
const LONG_PRESS_SECONDS: f64 = 0.7;
/// A stroke that stays within this many logical pixels of its start counts as a tap.
const MIN_STROKE_EXTENT: f32 = 36.0;
/// Timeout without movement, after which the contact counts as a resting thumb and its trail is
/// hidden. It allows a pause in mid-stroke.
const TRAIL_TIMEOUT_SECONDS: f64 = 5.0;
/// Event timeout, after which a finger is assumed to have lost its `Up` event.
const EVENT_TIMEOUT_SECONDS: f64 = 30.0;
/// Touch and frame timestamps may be slightly out of order. A larger backward step is a clock
/// reset.
pub const MAX_TIMESTAMP_SKEW_SECONDS: f64 = 1.0;

/// A finger that has not yet produced an interaction.
#[derive(Debug)]
pub struct Finger {
    pub id: u64,
    pub down_position: Vec2,
    pub down_time: f64,
    /// Whether the target at `down_position` handles a long press.
    pub is_press_expected: bool,
    /// Whether the contact is part of a palm, and is therefore ignored.
    pub is_palm: bool,
    /// Whether the finger was on the background while another was active. It can then only produce
    /// a stroke.
    pub is_incidental: bool,
    /// The target at `down_position`, as it was at `down_time`.
    target: Option<Target>,
    anchor: Anchor,
    has_moved: bool,
    /// The path since the finger began to move.
    trail: Trail,
    catcher_name: Option<String>,
    last_event_time: f64,
}

impl Finger {
    pub fn new(id: u64, position: Vec2, time: f64, targets: &[Target]) -> Self {
        Self {
            id,
            down_position: position,
            down_time: time,
            is_press_expected: false,
            is_palm: false,
            is_incidental: false,
            target: target::find_target(position, targets).cloned(),
            anchor: Anchor {
                position,
                start_time: time,
            },
            has_moved: false,
            trail: Trail::new(position, time),
            catcher_name: None,
            last_event_time: time,
        }
    }

    pub fn handle_move(&mut self, position: Vec2, time: f64, targets: &[Target]) {
        self.handle_clock_reset(time);
        if self.is_held(time) {
            self.anchor
                .drift_toward(self.position(), time - self.last_event_time);
            // Drift before the first movement is not part of the stroke.
            if !self.has_moved && self.anchor.position.distance(self.position()) <= TREMOR_RADIUS {
                self.trail = Trail::new(self.position(), self.last_event_time);
            }
        }
        self.last_event_time = time;
        self.trail.add_point(position, time);
        if self.anchor.is_outside_slop(position, time)
            && (self.has_moved || self.compute_displacement() > TOUCH_SLOP)
        {
            self.anchor = Anchor {
                position,
                start_time: time,
            };
            self.has_moved = true;
        }
        self.catcher_name = self
            .get_throwable()
            .and_then(|prop| throw::find_catcher(prop, &self.trail, targets))
            .map(|catcher| catcher.name.clone());
    }

    pub fn handle_up(
        &self,
        time: f64,
        stroke_recognizer: &StrokeRecognizer,
    ) -> Option<Interaction> {
        let is_resting = self.anchor.is_resting(time);
        match self.get_throwable() {
            _ if self.is_palm => None,
            Some(prop) if self.has_moved => Some(Interaction::Throw {
                prop: prop.name.clone(),
                position: self.position().into(),
                catcher: self.catcher_name.clone(),
            }),
            None if self.has_moved && self.trail.max_displacement() >= MIN_STROKE_EXTENT => {
                let shape = stroke_recognizer
                    .recognize_shape(self.trail.points())
                    .map(str::to_owned);
                // An unrecognised stroke that ends at rest is a thumb adjusting its grip.
                (shape.is_some() || !is_resting).then(|| Interaction::Stroke {
                    shape,
                    points: self.trail.points().to_vec(),
                })
            }
            _ if self.is_incidental || self.compute_displacement() >= MIN_STROKE_EXTENT => None,
            _ if is_resting && !self.is_press_expected => None,
            _ if self.is_held(time) => Some(self.to_long_press()),
            _ => Some(Interaction::Tap {
                target: self.target_name().map(str::to_owned),
                position: self.down_position.into(),
            }),
        }
    }

    pub fn to_long_press(&self) -> Interaction {
        Interaction::LongPress {
            target: self.target_name().map(str::to_owned),
            position: self.down_position.into(),
        }
    }

    /// Returns whether a long press is due at `time`. On a throwable target it waits for touch-up,
    /// because a throw may follow.
    pub fn is_long_press(&self, time: f64) -> bool {
        self.is_pressing() && self.get_throwable().is_none() && self.is_held(time)
    }

    /// Returns whether the finger is still at `down_position` and a long press is expected there.
    pub fn is_pressing(&self) -> bool {
        self.is_press_expected
            && !(self.has_moved || self.is_palm || self.is_incidental)
            && self.compute_displacement() <= TOUCH_SLOP
    }

    /// Returns whether the finger has been down for `LONG_PRESS_SECONDS`.
    pub fn is_held(&self, time: f64) -> bool {
        self.compute_press_progress(time) >= 1.0
    }

    /// Returns whether the contact is a palm, is resting, or is incidental and stationary.
    pub fn is_idle(&self, time: f64) -> bool {
        self.is_palm || self.anchor.is_resting(time) || (self.is_incidental && !self.has_moved)
    }

    /// Returns whether the finger is not idle, and has moved or is on a target.
    pub fn is_active(&self, time: f64) -> bool {
        !self.is_idle(time) && (self.has_moved || self.target.is_some())
    }

    pub fn target_name(&self) -> Option<&str> {
        self.target.as_ref().map(|target| target.name.as_str())
    }

    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    pub fn is_timed_out(&self, time: f64) -> bool {
        time - self.last_event_time > EVENT_TIMEOUT_SECONDS
    }

    /// Restarts the timers if the clock has been set back.
    pub fn handle_clock_reset(&mut self, time: f64) {
        if time < self.last_event_time - MAX_TIMESTAMP_SKEW_SECONDS {
            (self.down_time, self.last_event_time, self.anchor.start_time) = (time, time, time);
        }
    }

    /// Returns the feedback to show, or `None` if touch-up could not produce an interaction.
    pub fn get_gesture(&self, time: f64) -> Option<Gesture<'_>> {
        match self.get_throwable() {
            _ if self.is_palm => None,
            Some(prop) if self.has_moved => Some(Gesture::Dragging {
                prop: &prop.name,
                position: self.position().into(),
                catcher: self.catcher_name.as_deref(),
            }),
            None if self.has_moved && time - self.anchor.start_time > TRAIL_TIMEOUT_SECONDS => None,
            None if self.has_moved => Some(Gesture::Drawing {
                points: self.trail.points(),
            }),
            _ if self.is_idle(time) && !self.is_pressing() => None,
            _ => Some(Gesture::Pressing {
                position: self.down_position.into(),
                progress: if self.is_press_expected {
                    self.compute_press_progress(time)
                } else {
                    0.0
                },
                target: self.target_name(),
            }),
        }
    }

    /// Returns the path since the finger began to move.
    pub fn points(&self) -> &[[f32; 2]] {
        self.trail.points()
    }

    /// Returns whether the touch began on a control.
    pub fn is_on_overlay(&self) -> bool {
        (self.target.as_ref()).is_some_and(|target| target.overlay.is_some())
    }

    /// Returns the current position.
    pub fn position(&self) -> Vec2 {
        self.trail.last_point()
    }

    fn compute_displacement(&self) -> f32 {
        self.down_position.distance(self.position())
    }

    fn get_throwable(&self) -> Option<&Target> {
        self.target
            .as_ref()
            .filter(|target| target.kind == TargetKind::Throwable)
    }

    fn compute_press_progress(&self, time: f64) -> f32 {
        ((time - self.down_time) / LONG_PRESS_SECONDS).clamp(0.0, 1.0) as f32
    }
}
