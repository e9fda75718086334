//! Simulates a marker under each test condition and scores the tracker's accuracy.

use std::f32::consts::TAU;

use nalgebra::Vector2;

use crate::detection::DetectorKind;
use crate::error::TrackerError;
use crate::frame::Frame;
use crate::marker_image::MarkerImage;
use crate::simulated::{SimulatedCamera, Viewpoint};
use crate::tracker::{Tracker, TrackerOptions};
use crate::tracking_result::Pose;

const FRAME_SIZE: (u32, u32) = (640, 400);
const VIEW_COUNT: usize = 12;
/// Each view is tracked this many times, so that the detector searches all its regions.
const FRAMES_PER_VIEW: usize = 2;
/// The corner RMSE in pixels that scores 0.5, and the RMSE above which a pose is a false match.
const HALF_SCORE_ERROR: f32 = 0.3;
const FALSE_MATCH_ERROR: f32 = 20.0;

/// A simulated imaging condition that is typical of a child holding the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TestCondition {
    /// The camera is four marker widths away.
    Far,
    /// The camera is so close that most of the marker is outside the frame.
    Close,
    /// The camera is tilted 62° from straight down.
    LowAngle,
    /// The frame has a quarter of the brightness, plus noise.
    LowLight,
    /// The frame has motion blur.
    MotionBlur,
    /// The marker is partly occluded by a hand.
    Occluded,
}

impl TestCondition {
    const ALL: [Self; 6] = [
        Self::Far,
        Self::Close,
        Self::LowAngle,
        Self::LowLight,
        Self::MotionBlur,
        Self::Occluded,
    ];

    /// Returns the stable identifier used in JSON output, such as `far`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Far => "far",
            Self::Close => "close",
            Self::LowAngle => "low",
            Self::LowLight => "dim",
            Self::MotionBlur => "shaken",
            Self::Occluded => "covered",
        }
    }

    /// Returns a parent-facing phrase for the condition, which ends a sentence.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Far => "from far away",
            Self::Close => "close up",
            Self::LowAngle => "from low down",
            Self::LowLight => "in dim light",
            Self::MotionBlur => "when the phone shakes",
            Self::Occluded => "under a hand",
        }
    }

    /// Returns the viewpoint at `orbit_fraction`, from 0 to 1, of one orbit around the marker.
    fn compute_viewpoint(self, aspect_ratio: f32, orbit_fraction: f32) -> Viewpoint {
        let (distance, tilt, aim_offset) = match self {
            Self::Far => (4.0, 30.0, 0.0),
            Self::Close => (0.6, 20.0, 0.15),
            Self::LowAngle => (1.6, 62.0, 0.0),
            Self::LowLight | Self::MotionBlur | Self::Occluded => (1.7, 35.0, 0.0),
        };
        let (sin, cos) = (5.0 * TAU * orbit_fraction).sin_cos();
        Viewpoint {
            distance: distance * aspect_ratio.max(1.0),
            tilt: f32::to_radians(tilt),
            orbit: TAU * orbit_fraction + 0.2,
            target: [aim_offset * cos, aim_offset * aspect_ratio * sin, 0.0],
        }
    }

    /// Applies the condition to `frame`'s luma, with reduced print contrast and sensor noise.
    fn degrade_frame(self, frame: &mut Frame, orbit_fraction: f32, rng: &mut fastrand::Rng) {
        let (gain, noise) = if self == Self::LowLight {
            (0.2, 10.0)
        } else {
            (0.8, 6.0)
        };
        let blur_radius = if self == Self::MotionBlur { 3 } else { 0 };
        let (width, height) = (FRAME_SIZE.0 as usize, FRAME_SIZE.1 as f32);
        let occluder_x = width as f32 * (0.35 + 0.3 * orbit_fraction);
        for (y, row) in frame.grey.chunks_mut(width).enumerate() {
            let source_row = row.to_vec();
            for (x, grey) in row.iter_mut().enumerate() {
                let blur_window =
                    &source_row[x.saturating_sub(blur_radius)..(x + blur_radius + 1).min(width)];
                let mean = blur_window.iter().map(|&grey| f32::from(grey)).sum::<f32>()
                    / blur_window.len() as f32;
                let is_occluded = self == Self::Occluded
                    && (x as f32 - occluder_x).abs() < 65.0
                    && y as f32 > 0.3 * height;
                *grey = (if is_occluded { 170.0 } else { mean } * gain + 20.0 + noise * rng.f32())
                    as u8;
            }
        }
    }
}

pub struct TrialResults {
    pub scores: Vec<(TestCondition, f32)>,
    /// True if the tracker matched the wrong part of the marker in more than one view.
    pub has_false_matches: bool,
}

pub fn run_trials(marker: &MarkerImage) -> Result<TrialResults, TrackerError> {
    let mut camera = SimulatedCamera::new(marker, FRAME_SIZE.0, FRAME_SIZE.1);
    // Every build has the portable detector, so ratings are identical on all platforms.
    let options = TrackerOptions {
        focal_length: Some(camera.focal_length()),
        detector: DetectorKind::Portable,
    };
    let mut tracker = Tracker::new(std::slice::from_ref(marker), options)?;
    let (mut frame, mut rng) = (Frame::default(), fastrand::Rng::with_seed(1));
    let mut false_match_count = 0;
    let scores = TestCondition::ALL.map(|condition| {
        let mut total_score = 0.0;
        for orbit_fraction in (0..VIEW_COUNT).map(|view| view as f32 / VIEW_COUNT as f32) {
            let view = condition.compute_viewpoint(marker.aspect_ratio(), orbit_fraction);
            camera.render_frame(&view, &[], &mut frame);
            condition.degrade_frame(&mut frame, orbit_fraction, &mut rng);
            tracker.reset();
            let tracked_pose = (0..FRAMES_PER_VIEW)
                .map(|_| tracker.track(&frame).poses[0])
                .last()
                .flatten();
            if let Some(corner_rmse) = tracked_pose.map(|tracked_pose| {
                compute_corner_rmse(
                    tracked_pose,
                    &view,
                    camera.focal_length(),
                    marker.aspect_ratio(),
                )
            }) {
                total_score += 1.0 / (1.0 + (corner_rmse / HALF_SCORE_ERROR).powi(2));
                false_match_count += usize::from(
                    corner_rmse > FALSE_MATCH_ERROR && condition != TestCondition::Close,
                );
            }
        }
        (condition, total_score / VIEW_COUNT as f32)
    });
    Ok(TrialResults {
        scores: scores.into(),
        has_false_matches: false_match_count > 1,
    })
}

/// Returns the root mean square error of `tracked_pose`'s corners, in pixels.
fn compute_corner_rmse(
    tracked_pose: Pose,
    view: &Viewpoint,
    focal_length: f32,
    aspect_ratio: f32,
) -> f32 {
    let (rotation, translation) = view.compute_pose();
    let true_pose = Pose {
        rotation,
        translation,
        ..tracked_pose
    };
    let outline = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
    let squared_errors = outline
        .into_iter()
        .zip(tracked_pose.corners)
        .map(|((x, y), corner)| {
            let point = [x, y * aspect_ratio, 0.0];
            let true_corner =
                true_pose.project_point(point, focal_length, FRAME_SIZE.0, FRAME_SIZE.1);
            (Vector2::from(true_corner) - Vector2::from(corner)).norm_squared()
        });
    (squared_errors.sum::<f32>() / 4.0).sqrt()
}
