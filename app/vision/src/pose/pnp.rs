//! The planar Perspective-n-Point (PnP) solver: a closed-form initialisation refined by
//! Gauss-Newton.

use nalgebra::{Matrix3, Matrix6, Rotation3, UnitQuaternion, Vector3};

use super::intrinsics::CameraIntrinsics;
use super::rigid_transform::RigidTransform;
use crate::correspondence::{Correspondence, compute_reprojection_cost};
use crate::homography::{Homography, Point, compute_jacobian};
use crate::linear_algebra::{NormalEquations, compute_eigenvalues};

/// The cost advantage, in variances, needed to switch to the other planar PnP solution.
const POSE_FLIP_THRESHOLD: f64 = 25.0;

/// A pose at a local minimum of the reprojection error.
#[derive(Clone, Copy)]
pub struct PnpSolution {
    pub pose: RigidTransform,
    /// The sum of squared reprojection errors, in standard deviations.
    pub cost: f64,
    /// The information matrix of a pose increment, as defined by
    /// [`RigidTransform::apply_increment`].
    pub information: Matrix6<f64>,
}

/// Solves planar PnP for `correspondences`, starting from the `homography` that fits them.
///
/// A plane has two candidate poses. Returns the one with the lower cost or, if the costs are similar
/// relative to `residual_variance`, the one whose normal is closer to `expected_normal`.
pub fn solve_planar_pnp(
    homography: &Homography,
    correspondences: &[Correspondence],
    intrinsics: &CameraIntrinsics,
    expected_normal: Option<Vector3<f64>>,
    residual_variance: f64,
) -> Option<PnpSolution> {
    let marker_points = correspondences
        .iter()
        .map(|correspondence| correspondence.marker_point);
    let centroid = marker_points.sum::<Point>() / correspondences.len() as f64;
    let mut candidates = compute_candidate_poses(homography, centroid, intrinsics)?;
    let mut costs = candidates.map(|pose| {
        compute_reprojection_cost(correspondences, &pose.to_homography(&intrinsics.matrix()))
    });
    if costs[1] < costs[0] {
        candidates.reverse();
        costs.reverse();
    }
    let flip_cost = POSE_FLIP_THRESHOLD * residual_variance;
    let first = refine_pose(candidates[0], intrinsics, correspondences);
    // At close range, perspective resolves the ambiguity without refining the second candidate.
    if first.is_some_and(|solution| costs[1] > 30.0 * (solution.cost + flip_cost)) {
        return first;
    }
    let second = refine_pose(candidates[1], intrinsics, correspondences);
    let (Some(a), Some(b)) = (first, second) else {
        return first.or(second);
    };
    let prior_bias = expected_normal.map_or(0.0, |normal| {
        flip_cost.copysign(normal.dot(&(a.pose.normal() - b.pose.normal())))
    });
    Some(if a.cost - prior_bias < b.cost { a } else { b })
}

/// Returns the two poses that match `homography` to first order at `marker_point`, as in IPPE.
/// They differ in the sign of the tilt.
fn compute_candidate_poses(
    homography: &Homography,
    marker_point: Point,
    intrinsics: &CameraIntrinsics,
) -> Option<[RigidTransform; 2]> {
    let marker_to_rays = intrinsics.matrix().try_inverse()? * homography;
    let view_alignment =
        Rotation3::rotation_between(&(marker_to_rays * marker_point.push(1.0)), &Vector3::z())?;
    // Viewed along the ray through `marker_point`, the Jacobian is the upper 2x2 block of the
    // rotation divided by the distance.
    let linear = compute_jacobian(&(view_alignment * marker_to_rays), marker_point);
    let gram = linear.transpose() * linear;
    let [_, max_eigenvalue] = compute_eigenvalues(&gram);
    let inverse_distance = max_eigenvalue.sqrt();
    let compute_z_component = |squared_length: f64| {
        (1.0 - squared_length / inverse_distance.powi(2))
            .max(0.0)
            .sqrt()
    };
    Some([1.0, -1.0].map(|tilt_sign| {
        let x =
            (linear.column(0) / inverse_distance).push(tilt_sign * compute_z_component(gram.m11));
        let y = (linear.column(1) / inverse_distance)
            .push(tilt_sign * compute_z_component(gram.m22).copysign(-gram.m21));
        let aligned_rotation =
            Rotation3::from_matrix_unchecked(Matrix3::from_columns(&[x, y, x.cross(&y)]));
        let rotation =
            UnitQuaternion::from_rotation_matrix(&(view_alignment.inverse() * aligned_rotation));
        let translation = view_alignment.inverse() * Vector3::z() / inverse_distance
            - rotation * marker_point.push(0.0);
        RigidTransform {
            rotation,
            translation,
        }
    }))
}

/// Minimises the reprojection error by Gauss-Newton iteration from `pose`.
fn refine_pose(
    mut pose: RigidTransform,
    intrinsics: &CameraIntrinsics,
    correspondences: &[Correspondence],
) -> Option<PnpSolution> {
    let mut solution = None;
    for _ in 0..8 {
        let (equations, cost) = build_normal_equations(&pose, intrinsics, correspondences);
        let step = equations.solve()?;
        let cost_reduction = step.dot(&equations.gradient);
        pose = pose.apply_increment(step);
        solution = Some(PnpSolution {
            pose,
            cost: cost - cost_reduction,
            information: equations.matrix,
        });
        if cost_reduction < 1.0 + 0.01 * cost {
            break;
        }
    }
    // Reject a camera behind the marker's plane.
    solution.filter(|solution| solution.cost.is_finite() && pose.camera_position().z < 0.0)
}

/// Returns the normal equations of a pose increment, and the cost at `pose`.
fn build_normal_equations(
    pose: &RigidTransform,
    intrinsics: &CameraIntrinsics,
    correspondences: &[Correspondence],
) -> (NormalEquations<6>, f64) {
    let rotation = pose.rotation.to_rotation_matrix();
    let (mut equations, mut cost) = (NormalEquations::new(), 0.0);
    for correspondence in correspondences {
        let rotated_point = rotation * correspondence.marker_point.push(0.0);
        let point = rotated_point + pose.translation;
        let (ray, projection_scale) = (point.xy() / point.z, intrinsics.focal_length / point.z);
        let residual =
            correspondence.image_point - intrinsics.principal_point - ray * intrinsics.focal_length;
        let jacobian_row = |translation_derivative: Vector3<f64>| {
            let rotation_derivative = rotated_point.cross(&translation_derivative);
            [
                rotation_derivative.x,
                rotation_derivative.y,
                rotation_derivative.z,
                translation_derivative.x,
                translation_derivative.y,
                translation_derivative.z,
            ]
        };
        let x = jacobian_row(Vector3::new(
            projection_scale,
            0.0,
            -projection_scale * ray.x,
        ));
        let y = jacobian_row(Vector3::new(
            0.0,
            projection_scale,
            -projection_scale * ray.y,
        ));
        let weight = correspondence.information * correspondence.weight;
        equations.add_residual([x, y], weight, residual);
        cost += residual.dot(&(weight * residual));
    }
    (equations, cost)
}
