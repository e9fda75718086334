//! Recognises reach, side, approach and gaze from camera poses.

use glam::Vec3;

use crate::approach::ApproachDetector;
use crate::bearing::{self, Debounced};
use crate::gaze::GazeTracker;
use crate::geometry::is_valid_point;
use crate::{CameraPose, Gaze, Landmark, Movement, Reach, Side};

/// The point from which reach and side are measured, in mat widths.
const STAGE_CENTRE: Vec3 = Vec3::new(0.0, 0.1, 0.0);
/// A longer gap between frames is a pause or a clock jump, and is clamped to this.
const MAX_STEP_SECONDS: f64 = 0.5;

/// Turns the phone's poses into [`Movement`]s.
#[derive(Debug, Default)]
pub struct MovementRecognizer {
    /// The caller's last finite timestamp.
    last_time: Option<f64>,
    /// Accumulated seconds. Unlike the caller's clock, it never jumps.
    monotonic_time: f64,
    reach: Debounced<Reach>,
    side: Debounced<Side>,
    approach_detector: ApproachDetector,
    gaze_tracker: GazeTracker,
}

impl MovementRecognizer {
    /// Processes one frame at `time`, in seconds. `camera` is `None` while the mat is not tracked.
    /// A pose that is not finite, or has no direction, counts as untracked.
    pub fn update(
        &mut self,
        time: f64,
        camera: Option<CameraPose>,
        landmarks: &[Landmark],
    ) -> Vec<Movement> {
        let delta_seconds = self.advance_clock(time);
        let camera = camera.filter(|camera| {
            is_valid_point(camera.position) && Vec3::from(camera.forward).try_normalize().is_some()
        });
        let mut movements = Vec::new();
        if let Some(camera) = camera {
            let offset = Vec3::from(camera.position) - STAGE_CENTRE;
            if self
                .approach_detector
                .update(self.monotonic_time, offset.length())
            {
                movements.push(Movement::Approached);
            }
            let reach = bearing::classify_reach(offset.length(), self.reach());
            movements.extend(
                self.reach
                    .update(reach, delta_seconds)
                    .map(Movement::ReachChanged),
            );
            let side = bearing::classify_side(offset, self.side());
            movements.extend(
                self.side
                    .update(side, delta_seconds)
                    .map(Movement::SideChanged),
            );
        } else {
            self.approach_detector.handle_tracking_loss();
        }
        movements.extend(self.gaze_tracker.update(delta_seconds, camera, landmarks));
        movements
    }

    /// Returns the camera's reach. It is `None` until the mat is first tracked, and is retained
    /// while tracking is lost.
    pub fn reach(&self) -> Option<Reach> {
        self.reach.value
    }

    /// Returns the side of the mat that the camera is on. It is `None` until the mat is first
    /// tracked, and is retained while tracking is lost.
    pub fn side(&self) -> Option<Side> {
        self.side.value
    }

    /// Returns the look in progress, from its [`Movement::LookStarted`] until its
    /// [`Movement::LookEnded`].
    pub fn gaze(&self) -> Option<Gaze<'_>> {
        self.gaze_tracker.gaze()
    }

    /// Advances `monotonic_time`, and returns the increment in seconds.
    fn advance_clock(&mut self, time: f64) -> f64 {
        if !time.is_finite() {
            return 0.0;
        }
        let elapsed = time - self.last_time.replace(time).unwrap_or(time);
        if elapsed.abs() > MAX_STEP_SECONDS {
            self.approach_detector.handle_tracking_loss();
        }
        let delta_seconds = elapsed.clamp(0.0, MAX_STEP_SECONDS);
        self.monotonic_time += delta_seconds;
        delta_seconds
    }
}
