//! The state of one tracked marker between frames.

use super::border_verifier::BorderVerifier;
use crate::appearance::PrintSamples;
use crate::border::TileBorder;
use crate::correspondence::compute_reprojection_cost;
use crate::detection::{DescriptorIndex, MarkerDetector};
use crate::homography::{Homography, Point, transform_point};
use crate::marker_image::MarkerImage;
use crate::patch_tracking::{MarkerAlignment, SearchMode};
use crate::pose::{CameraIntrinsics, PoseFilter, RigidTransform, solve_planar_pnp};
use crate::reference::ReferenceImage;
use crate::tracking_result::Pose;

/// The number of frames for which a lost marker is still searched for at its predicted position.
const MAX_PREDICTION_FRAMES: u32 = 15;
/// A marker that moves fewer pixels than this per frame is stationary.
const STATIONARY_THRESHOLD: f64 = 0.5;
/// If the pose's cost exceeds the homography's by this many variances, the intrinsics are wrong.
const MAX_POSE_EXCESS_COST: f64 = 40.0;
/// Overlapping patches have correlated errors, so the pose covariance is scaled by this factor.
const COVARIANCE_INFLATION: f64 = 2.0;

pub struct TrackedMarker {
    pub reference: ReferenceImage,
    pub kind: MarkerKind,
    pub print_samples: PrintSamples,
    filter: PoseFilter,
    last_observation: Option<Observation>,
}

pub enum MarkerKind {
    /// A mat or a card, which is detected anywhere with its own descriptor index.
    Standalone(DescriptorIndex),
    /// A tile on the marker at `mat_index`. Its descriptors are in its `TileSet`.
    Tile {
        mat_index: usize,
        verifier: BorderVerifier,
    },
}

/// The most recent measurement of a marker.
#[derive(Clone, Copy)]
pub struct Observation {
    pub homography: Homography,
    /// The homography from the previous frame to this observation's, if the marker was tracked in
    /// both.
    pub motion: Option<Homography>,
    pub pose: RigidTransform,
    /// The observation's age, which is 0 in the current frame.
    pub frames_ago: u32,
}

impl TrackedMarker {
    pub fn new(
        marker: &MarkerImage,
        mat_index: Option<usize>,
        detector: &mut MarkerDetector,
    ) -> Self {
        let mut reference = ReferenceImage::new(marker);
        reference.border_thickness = mat_index.map(|_| f64::from(TileBorder::THICKNESS));
        Self {
            kind: match mat_index {
                None => MarkerKind::Standalone(detector.build_index(&reference)),
                Some(mat_index) => MarkerKind::Tile {
                    mat_index,
                    verifier: BorderVerifier::new(marker),
                },
            },
            reference,
            print_samples: PrintSamples::new(marker),
            filter: PoseFilter::default(),
            last_observation: None,
        }
    }

    pub fn last_observation(&self) -> Option<&Observation> {
        self.last_observation.as_ref()
    }

    /// Ages the last observation by one frame, and discards it after `MAX_PREDICTION_FRAMES`.
    pub fn advance_frame(&mut self) {
        if let Some(observation) = &mut self.last_observation {
            observation.frames_ago += 1;
            if observation.frames_ago > MAX_PREDICTION_FRAMES {
                self.reset();
            }
        }
    }

    pub fn reset(&mut self) {
        self.last_observation = None;
    }

    /// Returns the initial homographies to try, in order. `anchor` is a coplanar marker already
    /// tracked in this frame, whose motion also applies to this one.
    pub fn predict_homographies(
        &self,
        anchor: Option<&Observation>,
    ) -> impl Iterator<Item = (Homography, SearchMode)> + use<> {
        let predictions = self.last_observation.map(|observation| {
            let is_recent = observation.frames_ago == 1;
            let anchor_motion = anchor.and_then(|anchor| anchor.motion);
            let motion = anchor_motion.or(observation.motion.filter(|_| is_recent));
            let predicted_homography = motion.map(|motion| motion * observation.homography);
            let project_centre =
                |homography: &Homography| transform_point(homography, Point::zeros());
            let displacement = predicted_homography.map_or(0.0, |predicted_homography| {
                (project_centre(&predicted_homography) - project_centre(&observation.homography))
                    .norm()
            });
            let narrow_mode = if displacement < STATIONARY_THRESHOLD {
                SearchMode::Stationary
            } else {
                SearchMode::Predicted
            };
            [
                is_recent.then_some((
                    predicted_homography.unwrap_or(observation.homography),
                    narrow_mode,
                )),
                predicted_homography
                    .map(|predicted_homography| (predicted_homography, SearchMode::Wide)),
                (is_recent || predicted_homography.is_none())
                    .then_some((observation.homography, SearchMode::Wide)),
                is_recent.then_some((
                    predicted_homography.unwrap_or(observation.homography),
                    SearchMode::Occluded,
                )),
            ]
        });
        predictions.into_iter().flatten().flatten()
    }

    /// If this marker was not tracked in this frame, moves its last homography by the motion of
    /// `anchor`.
    pub fn apply_anchor_motion(&mut self, anchor: &Observation) {
        if let (Some(observation), Some(motion)) = (&mut self.last_observation, anchor.motion)
            && observation.frames_ago > 0
        {
            observation.homography = motion * observation.homography;
        }
    }

    /// Solves and filters the pinhole pose from `alignment`, and stores the observation.
    pub fn update_pose(
        &mut self,
        alignment: &MarkerAlignment,
        intrinsics: &CameraIntrinsics,
        anchor: Option<&Observation>,
    ) -> Option<Pose> {
        let correspondences = alignment.correspondences;
        let homography_cost = compute_reprojection_cost(correspondences, &alignment.homography);
        let total_weight: f64 = correspondences
            .iter()
            .map(|correspondence| correspondence.weight)
            .sum();
        let residual_variance = (homography_cost / (2.0 * total_weight - 8.0).max(1.0)).max(0.02);

        let expected_normal = anchor
            .or(self.last_observation.as_ref())
            .map(|observation| observation.pose.normal());
        let solution = solve_planar_pnp(
            &alignment.homography,
            correspondences,
            intrinsics,
            expected_normal,
            residual_variance,
        )?;
        let previous = self
            .last_observation
            .filter(|observation| observation.frames_ago == 1);
        if previous.is_none() {
            self.filter = PoseFilter::default();
        }
        let filtered_pose = self
            .filter
            .filter_pose(&solution, COVARIANCE_INFLATION * residual_variance);

        // With correct intrinsics, a 6-DOF pose extrapolates off-screen corners much better than an
        // 8-DOF homography.
        let intrinsics_fit =
            solution.cost - homography_cost < MAX_POSE_EXCESS_COST * residual_variance;
        let homography = if intrinsics_fit {
            filtered_pose.to_homography(&intrinsics.matrix())
        } else {
            alignment.homography
        };
        let motion =
            previous.and_then(|previous| Some(homography * previous.homography.try_inverse()?));
        self.last_observation = Some(Observation {
            homography,
            motion,
            pose: solution.pose,
            frames_ago: 0,
        });
        Some(Pose::new(
            &filtered_pose,
            &homography,
            self.reference.half_size,
        ))
    }
}
