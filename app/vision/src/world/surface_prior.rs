//! The prior distribution of a sheet's shape: a Gaussian process with smooth bends and creases.

use nalgebra::{SMatrix, Vector2};

use super::view::HEIGHT_COUNT;
use crate::height_field::HeightField;

pub type HeightMatrix = SMatrix<f64, HEIGHT_COUNT, HEIGHT_COUNT>;

/// The standard deviation of smooth bending in mat widths, and its length scale in half-sides.
const BEND_SIGMA: f64 = 0.015;
const BEND_LENGTH: f64 = 0.9;
/// The standard deviation of the slope change at a central crease, and at any other grid line.
const CENTRAL_CREASE_SIGMA: f64 = 0.02;
const CREASE_SIGMA: f64 = 0.004;
/// The standard deviation of each node alone, which also makes the covariance invertible.
const NODE_SIGMA: f64 = 2e-4;

pub struct SurfacePrior {
    pub covariance: HeightMatrix,
    pub information: HeightMatrix,
}

impl SurfacePrior {
    pub fn new() -> Self {
        let covariance = compute_height_covariance();
        Self {
            covariance,
            information: (covariance.try_inverse())
                .expect("each node should have its own variance"),
        }
    }
}

/// Returns the covariance of the heights. Their mean plane has no variance, because it is the pose.
fn compute_height_covariance() -> HeightMatrix {
    let (columns, rows) = (HeightField::COLUMNS, HeightField::ROWS);
    let normalise = |index: usize, count: usize| 2.0 * index as f64 / (count - 1) as f64 - 1.0;
    let locate_node = |index: usize| {
        Vector2::new(
            normalise(index % columns, columns),
            normalise(index / columns, rows),
        )
    };
    let sum_creases = |a: f64, b: f64, count: usize| -> f64 {
        (1..count - 1)
            .map(|line| {
                let sigma = if 2 * line + 1 == count {
                    CENTRAL_CREASE_SIGMA
                } else {
                    CREASE_SIGMA
                };
                let crease = normalise(line, count);
                sigma * sigma * ((a - crease) * (b - crease)).abs()
            })
            .sum()
    };
    let kernel = HeightMatrix::from_fn(|row, column| {
        let (a, b) = (locate_node(row), locate_node(column));
        let distance = 5f64.sqrt() * (a - b).norm() / BEND_LENGTH;
        // The Matérn 5/2 kernel.
        let bend = (1.0 + distance + distance * distance / 3.0) * (-distance).exp();
        BEND_SIGMA.powi(2) * bend + sum_creases(a.x, b.x, columns) + sum_creases(a.y, b.y, rows)
    });
    // The constant and the two ramps are orthogonal on a symmetric grid.
    let mut plane_basis =
        SMatrix::<f64, HEIGHT_COUNT, 3>::from_fn(|index, axis| locate_node(index).push(1.0)[axis]);
    plane_basis
        .column_iter_mut()
        .for_each(|mut column| column /= column.norm());
    let remove_plane = HeightMatrix::identity() - plane_basis * plane_basis.transpose();
    remove_plane * kernel * remove_plane + HeightMatrix::identity() * NODE_SIGMA.powi(2)
}
