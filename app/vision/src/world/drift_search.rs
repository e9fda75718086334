//! Where to look for a mat that returns to view after the pose has drifted.

use nalgebra::{Matrix2x3, Rotation3, Vector2, Vector3};

use super::view::{MatView, MatViewMatrix};

/// The spacing of the searched directions, in radians. A wide patch search covers half of it.
const GRID_SPACING: f64 = 0.09;
/// The grid has this many points on each side of the predicted direction.
const GRID_RADIUS: usize = 4;
const GRID_SIDE: usize = 2 * GRID_RADIUS + 1;
/// In standard deviations. The filter's linearisation makes it overconfident.
const MAX_DEVIATION: f64 = 6.0;

/// Returns `view` with the mat moved across the line of sight to each plausible grid point, most
/// probable first.
pub fn list_drifted_views(
    view: MatView,
    covariance: &MatViewMatrix,
) -> impl Iterator<Item = MatView> + use<> {
    let translation = view.view.pose.translation;
    let alignment = Rotation3::rotation_between(&translation, &Vector3::z()).unwrap_or_default();
    let to_angles: Matrix2x3<f64> = alignment.matrix().fixed_rows::<2>(0) / translation.norm();
    let cross_covariance = covariance.fixed_view::<6, 3>(0, 3) * to_angles.transpose();
    let information = (to_angles * cross_covariance.fixed_rows::<3>(3)).try_inverse();
    let mut candidates: [_; GRID_SIDE * GRID_SIDE] = std::array::from_fn(|index| {
        let angles = Vector2::new(index % GRID_SIDE, index / GRID_SIDE)
            .map(|step| (step as f64 - GRID_RADIUS as f64) * GRID_SPACING);
        let weighted_angles = information.unwrap_or_default() * angles;
        (
            angles.dot(&weighted_angles),
            cross_covariance * weighted_angles,
        )
    });
    candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    (candidates.into_iter())
        .filter(|&(squared_deviation, _)| {
            squared_deviation > 0.0 && squared_deviation < MAX_DEVIATION.powi(2)
        })
        .map(move |(_, step)| view.apply_increment(&step.fixed_resize(0.0)))
}
