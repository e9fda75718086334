//! Combines mat placement, the virtual panel and both hands.

use glam::{Affine3A, Vec3};
use picnic_gestures::{RESTING_ACCELERATION, Touch, TouchPhase};

use crate::accelerometer::VirtualAccelerometer;
use crate::mat::MatPlacement;
use crate::pinch::PinchState;
use crate::pointer::{Pointer, Ray};
use crate::{Beam, Hand, PointerTarget, TrackedBody, VirtualPanel};

/// Two pinches that start within this interval are one two-hand gesture. A trigger that has been
/// held for longer does not interfere with the other hand.
const MAX_PINCH_DELAY_SECONDS: f64 = 0.4;
/// Duration of the two-hand pinch that picks the mat up.
const PICK_UP_SECONDS: f64 = 1.0;
/// The panel is frozen for up to this long during a touch, so that a stroke is not distorted.
const PANEL_FREEZE_SECONDS: f64 = 8.0;

/// The phone input emulated for one frame.
#[derive(Debug, Default)]
pub struct EmulatedInput {
    /// Touches on the panel. Each hand is one finger.
    pub touches: Vec<Touch>,
    /// The acceleration of the more active hand that is not touching, in m/s² including gravity.
    pub acceleration: Option<[f32; 3]>,
}

/// Converts tracked poses to mat placement and emulated phone input. The mat follows a hand until a
/// pinch places it.
#[derive(Debug, Default)]
pub struct Headset {
    mat: MatPlacement,
    is_mat_placed: bool,
    is_head_tracked: bool,
    panel: VirtualPanel,
    pinches: [PinchState; 2],
    pointers: [Pointer; 2],
    accelerometers: [VirtualAccelerometer; 2],
    time: Option<f64>,
}

impl Headset {
    /// Processes one frame at `time`, in seconds. `targets` are everything that can be pointed at.
    pub fn update(
        &mut self,
        time: f64,
        body: &TrackedBody,
        targets: &[PointerTarget],
    ) -> EmulatedInput {
        if !time.is_finite() || self.time == Some(time) {
            return EmulatedInput::default();
        }
        let delta_seconds = (time - self.time.replace(time).unwrap_or(time)).max(0.0) as f32;
        let body = body.filter_valid();
        let squeezes = body.hands.map(|hand| hand.map(|hand| hand.squeeze));
        let has_just_closed = [0, 1].map(|side| self.pinches[side].update(time, squeezes[side]));
        self.update_placement(time, delta_seconds, &body, has_just_closed.contains(&true));

        let mut input = EmulatedInput::default();
        let stage_from_room = self.stage_from_room();
        let is_picking_up = self.get_two_hand_pinch_start().is_some();
        for (side, hand) in body.hands.into_iter().enumerate() {
            let hand = hand.filter(|_| self.is_mat_placed);
            let ray = hand.map(|Hand { aim, squeeze }| Ray {
                origin: stage_from_room.transform_point3(aim.position),
                direction: stage_from_room.transform_vector3(aim.forward()).normalize(),
                squeeze,
            });
            let pointer = &mut self.pointers[side];
            pointer.update_ray(delta_seconds, ray, &self.panel, targets);
            let event = match self.pinches[side] {
                _ if is_picking_up || ray.is_none() => pointer.end_touch(TouchPhase::Cancel),
                PinchState::Disarmed => pointer.end_touch(TouchPhase::Cancel),
                PinchState::Open => pointer.end_touch(TouchPhase::Up),
                PinchState::Closed { .. } if has_just_closed[side] => {
                    pointer.begin_touch(&self.panel, targets)
                }
                PinchState::Closed { .. } => pointer.move_touch(&self.panel, targets),
            };
            input.touches.extend(event.map(|(phase, position)| Touch {
                id: side as u64,
                phase,
                position: position.into(),
                time,
            }));
            // A hand that is drawing quickly must not trigger a shake.
            let free_hand = hand.filter(|_| !pointer.is_touching());
            self.accelerometers[side].update(time, delta_seconds, free_hand.map(|hand| hand.aim));
        }
        let [left, right] = &self.accelerometers;
        let acceleration = if left.mean_magnitude > right.mean_magnitude {
            left
        } else {
            right
        }
        .acceleration;
        // The shake detector attenuates acceleration along gravity. With gravity on z, that
        // attenuates reaching movements rather than shakes.
        input.acceleration = Some((Vec3::from(RESTING_ACCELERATION) + acceleration).into());
        input
    }

    /// Attaches the mat to the player's hand again.
    pub fn pick_up_mat(&mut self) {
        (self.is_mat_placed, self.pinches) = (false, [PinchState::Disarmed; 2]);
    }

    /// Returns whether the player has placed the mat.
    pub fn is_mat_placed(&self) -> bool {
        self.is_mat_placed
    }

    /// Returns whether the story should run: the mat is placed and the head is tracked.
    pub fn is_playing(&self) -> bool {
        self.is_mat_placed && self.is_head_tracked
    }

    /// Returns the transform from room coordinates, in metres, to stage coordinates, in mat widths.
    pub fn stage_from_room(&self) -> Affine3A {
        self.mat.stage_from_room()
    }

    /// Returns the panel that shows the 2D UI and receives touches.
    pub fn panel(&self) -> &VirtualPanel {
        &self.panel
    }

    /// Returns the left and right beams.
    pub fn beams(&self) -> [Option<Beam>; 2] {
        self.pointers.each_ref().map(|pointer| pointer.beam)
    }

    fn update_placement(
        &mut self,
        time: f64,
        delta_seconds: f32,
        body: &TrackedBody,
        is_pinched: bool,
    ) {
        self.is_head_tracked = body.head.is_some();
        let Some(head) = body.head else { return };
        if (self.get_two_hand_pinch_start())
            .is_some_and(|start_time| time - start_time >= PICK_UP_SECONDS)
        {
            self.pick_up_mat();
        }
        if !self.is_mat_placed {
            self.mat.follow_hand(delta_seconds, head, &body.hands);
        }
        let head = self.stage_from_room().transform_point3(head.position);
        let is_dragging = |side: usize| {
            let start_time = self.pinches[side].get_close_time();
            self.pointers[side].is_touching()
                && start_time.is_some_and(|start_time| time - start_time < PANEL_FREEZE_SECONDS)
        };
        if !self.is_mat_placed {
            self.panel = VirtualPanel::from_head_position(head);
            if is_pinched {
                (self.is_mat_placed, self.pinches) = (true, [PinchState::Disarmed; 2]);
            }
        } else if !is_dragging(0) && !is_dragging(1) {
            self.panel.follow_head(delta_seconds, head);
        }
    }

    fn get_two_hand_pinch_start(&self) -> Option<f64> {
        let [left, right] = self.pinches.map(PinchState::get_close_time);
        let (left, right) = left.zip(right)?;
        ((left - right).abs() <= MAX_PINCH_DELAY_SECONDS).then_some(left.max(right))
    }
}
