//! Recognises interactions from all touches and the accelerometer.

use glam::Vec2;

use crate::finger::Finger;
use crate::geometry::is_valid_point;
use crate::shake::ShakeDetector;
use crate::stroke_group::StrokeGroup;
use crate::{DrawingRecognizer, Gesture, Interaction, Shape, Target, Touch, TouchPhase, palm};

/// Beyond this count one finger is evicted: an idle one, or else the least recently updated.
const MAX_FINGERS: usize = 10;

/// Turns raw input into [`Interaction`]s. Each touch gives at most one, and a drawing gives one
/// more if it ends by timeout.
#[derive(Debug)]
pub struct GestureRecognizer {
    drawing_recognizer: DrawingRecognizer,
    stroke_group: StrokeGroup,
    /// Ordered from least to most recently updated.
    fingers: Vec<Finger>,
    /// Names of the targets that handle a long press. `None` means every position does.
    expected_presses: Option<Vec<String>>,
    shake_detector: ShakeDetector,
    /// The last finite timestamp, which replaces a non-finite one.
    last_time: f64,
}

impl GestureRecognizer {
    /// Creates a recogniser that matches strokes against `shapes`.
    pub fn new(shapes: &[Shape]) -> Self {
        Self {
            drawing_recognizer: DrawingRecognizer::new(shapes),
            stroke_group: StrokeGroup::default(),
            fingers: Vec::new(),
            expected_presses: None,
            shake_detector: ShakeDetector::default(),
            last_time: 0.0,
        }
    }

    /// Sets the `names` of the targets that handle a long press. It applies until the next call,
    /// and may be called each frame.
    ///
    /// Anywhere else, including the background, a held finger may still start a stroke. If it does
    /// not, touch-up gives a long press, or nothing after 2.5 seconds at rest. Before the first
    /// call, a long press is expected everywhere.
    pub fn set_expected_presses(&mut self, names: &[&str]) {
        self.expected_presses = Some(names.iter().map(|&name| name.to_owned()).collect());
        for finger in &mut self.fingers {
            // A thumb that is already held on a target does not press it when the target starts to
            // handle presses.
            let may_press = finger.is_press_expected || !finger.is_held(self.last_time);
            finger.is_press_expected = may_press
                && finger
                    .target_name()
                    .is_some_and(|name| names.contains(&name));
        }
    }

    /// Sets the `names` of the shapes that are handled. It applies until the next call, and may be
    /// called each frame.
    ///
    /// While any is expected, a stroke that does not complete one gives
    /// [`Interaction::PendingStroke`], and later strokes may add to it. Otherwise, as before the
    /// first call, each stroke is a finished drawing.
    pub fn set_expected_shapes(&mut self, names: &[&str]) {
        self.stroke_group.set_expected_shapes(names);
    }

    /// Returns the earlier strokes of the drawing in progress, in logical pixels. A dot may be one
    /// point.
    pub fn pending_strokes(&self) -> &[Vec<[f32; 2]>] {
        self.stroke_group.strokes()
    }

    /// Handles one touch event. `targets` are those currently on the screen.
    pub fn handle_touch(&mut self, touch: Touch, targets: &[Target]) -> Option<Interaction> {
        let time = self.sanitise_time(touch.time);
        let position = is_valid_point(touch.position).then_some(Vec2::from(touch.position));
        let finger_index = self.fingers.iter().position(|finger| finger.id == touch.id);
        let finger = finger_index.map(|index| self.fingers.remove(index));
        match touch.phase {
            TouchPhase::Down => self.add_finger(Finger::new(touch.id, position?, time, targets)),
            TouchPhase::Move | TouchPhase::Up => {
                let mut finger = finger?;
                finger.handle_move(position.unwrap_or(finger.position()), time, targets);
                if touch.phase == TouchPhase::Up {
                    return self.release_finger(finger, time);
                }
                self.fingers.push(finger);
            }
            TouchPhase::Cancel => {}
        }
        None
    }

    /// Handles one accelerometer sample, in m/s² including gravity, at any rate from 10 Hz.
    pub fn handle_acceleration(
        &mut self,
        time: f64,
        acceleration: [f32; 3],
    ) -> Option<Interaction> {
        self.shake_detector.handle_sample(time, acceleration)
    }

    /// Advances the timers to `time`. Call it each frame, after the frame's events. It fires a long
    /// press while the finger is still down, ends a shake whose samples have stopped, and ends an
    /// abandoned drawing. If several are due, the next calls return the others.
    pub fn advance(&mut self, time: f64) -> Option<Interaction> {
        let time = self.sanitise_time(time);
        for finger in &mut self.fingers {
            finger.handle_clock_reset(time);
        }
        let press = self.poll_long_press(time);
        self.fingers.retain(|finger| !finger.is_timed_out(time));
        let may_be_drawing = self.fingers.iter().any(|finger| !finger.is_idle(time));
        press
            .or_else(|| self.shake_detector.advance(time))
            .or_else(|| self.stroke_group.poll_timeout(time, may_be_drawing))
    }

    /// Whether a shake has started and not yet ended.
    pub fn is_shaking(&self) -> bool {
        self.shake_detector.is_shaking()
    }

    /// Returns whether a drawing is in progress, or any finger has moved and is not yet idle.
    pub fn is_busy(&self) -> bool {
        !self.pending_strokes().is_empty()
            || (self.fingers.iter())
                .any(|finger| finger.has_moved() && !finger.is_idle(self.last_time))
    }

    /// Returns the feedback for the highest-priority finger: one that is moving, or else the latest
    /// on a target. A palm or a resting thumb has none.
    pub fn get_gesture(&self, time: f64) -> Option<Gesture<'_>> {
        let time = if time.is_finite() {
            time
        } else {
            self.last_time
        };
        let priority = |finger: &Finger| {
            let is_on_target = finger.target_name().is_some();
            (
                finger.is_active(time),
                finger.has_moved(),
                is_on_target,
                finger.is_pressing(),
            )
        };
        self.fingers
            .iter()
            .filter_map(|finger| Some((finger, finger.get_gesture(time)?)))
            .max_by(|(a, _), (b, _)| {
                priority(a)
                    .cmp(&priority(b))
                    .then(a.down_time.total_cmp(&b.down_time))
            })
            .map(|(_, gesture)| gesture)
    }

    fn add_finger(&mut self, mut finger: Finger) {
        if self.fingers.len() == MAX_FINGERS {
            let idle_index = self
                .fingers
                .iter()
                .position(|other| other.is_idle(finger.down_time));
            self.fingers.remove(idle_index.unwrap_or(0));
        }
        finger.is_press_expected = (self.expected_presses.as_ref())
            .is_none_or(|names| names.iter().any(|name| finger.target_name() == Some(name)));
        self.fingers.push(finger);
        palm::mark_palm_contacts(&mut self.fingers);
    }

    fn release_finger(&mut self, mut finger: Finger, time: f64) -> Option<Interaction> {
        finger.is_incidental |= is_on_inert_background(&finger)
            && self.fingers.iter().any(|other| other.is_active(time));
        let interaction = finger.handle_up(time, self.drawing_recognizer.stroke_recognizer())?;
        self.resolve_other_fingers(&finger);
        let (group, recognizer) = (&mut self.stroke_group, &self.drawing_recognizer);
        Some(match interaction {
            Interaction::Stroke { shape, points } => {
                group.add_stroke(points, shape, time, recognizer)
            }
            Interaction::Tap { .. } | Interaction::LongPress { .. } if !finger.is_on_overlay() => {
                group.add_dot(finger.points(), time, recognizer);
                interaction
            }
            _ => interaction,
        })
    }

    fn poll_long_press(&mut self, time: f64) -> Option<Interaction> {
        while let Some(index) = self
            .fingers
            .iter()
            .position(|finger| finger.is_long_press(time))
        {
            let mut finger = self.fingers.remove(index);
            if finger.target_name().is_some()
                || self.fingers.iter().all(|finger| finger.is_idle(time))
            {
                self.resolve_other_fingers(&finger);
                return Some(finger.to_long_press());
            }
            // A background contact while another finger is active belongs to the hand that holds
            // the phone.
            finger.is_incidental = true;
            self.fingers.insert(index, finger);
        }
        None
    }

    /// After `active_finger` has produced an interaction, drops its duplicates and marks background
    /// contacts as incidental.
    fn resolve_other_fingers(&mut self, active_finger: &Finger) {
        let is_duplicate = |finger: &Finger| {
            palm::is_same_hand(finger, active_finger)
                && finger.target_name() == active_finger.target_name()
                && (finger.target_name().is_some()
                    || (finger.has_moved() && active_finger.has_moved()))
        };
        self.fingers.retain(|finger| !is_duplicate(finger));
        for finger in &mut self.fingers {
            finger.is_incidental |= is_on_inert_background(finger);
        }
    }

    fn sanitise_time(&mut self, time: f64) -> f64 {
        if time.is_finite() {
            self.last_time = time;
        }
        self.last_time
    }
}

/// Returns whether `finger` is on the background and no long press is expected there.
fn is_on_inert_background(finger: &Finger) -> bool {
    finger.target_name().is_none() && !finger.is_press_expected
}
