//! The extended Kalman filter's mean and covariance, and the linear algebra on them.

use nalgebra::{SMatrix, SVector};
use wide::f64x2;

use super::state::{
    CAMERA_SIZE, CameraState, DYNAMIC_SIZE, HEIGHTS, KEYFRAME_COUNT, KEYFRAMES, LANDMARK_COUNT,
    LANDMARKS, STATE_SIZE, ViewJacobian,
};
use super::view::{HEIGHT_COUNT, Heights, MatViewMatrix, VIEW_SIZE};
use crate::pose::RigidTransform;

pub type StateVector = SVector<f64, STATE_SIZE>;

/// The side of the blocks in which the covariance is updated.
const BLOCK_SIZE: usize = 4;
const _: () = assert!(STATE_SIZE.is_multiple_of(BLOCK_SIZE));

pub struct Filter {
    pub camera: CameraState,
    pub heights: Heights,
    /// The world's pose in each keyframe.
    pub keyframe_poses: [RigidTransform; KEYFRAME_COUNT],
    pub inverse_depths: [f64; LANDMARK_COUNT],
    /// The columns of the symmetric covariance matrix.
    pub covariance: Vec<StateVector>,
}

impl Filter {
    pub fn new() -> Self {
        Self {
            camera: CameraState::new(),
            heights: Heights::zeros(),
            keyframe_poses: Default::default(),
            inverse_depths: [0.0; _],
            covariance: vec![StateVector::zeros(); STATE_SIZE],
        }
    }

    /// Zeroes the camera's state and the whole covariance.
    pub fn clear(&mut self) {
        self.camera = CameraState::new();
        self.covariance.fill(StateVector::zeros());
    }

    /// Makes the components from `index` independent, with the standard deviations `sigmas`.
    pub fn reset_covariance(&mut self, index: usize, sigmas: &[f64]) {
        for (index, sigma) in (index..).zip(sigmas) {
            self.covariance[index].fill(0.0);
            (self.covariance.iter_mut()).for_each(|column| column[index] = 0.0);
            self.covariance[index][index] = sigma * sigma;
        }
    }

    /// Sets the camera's components from `index` to independent means and standard deviations.
    pub fn reset_components(&mut self, index: usize, priors: &[(f64, f64)]) {
        for (index, &(mean, sigma)) in (index..).zip(priors) {
            self.camera.values[index] = mean;
            self.reset_covariance(index, &[sigma]);
        }
    }

    /// Adds `scale * noise` to the covariance of the components from `index`.
    pub fn add_noise<const N: usize>(
        &mut self,
        index: usize,
        noise: &SMatrix<f64, N, N>,
        scale: f64,
    ) {
        for (column, noise) in self.covariance[index..].iter_mut().zip(noise.column_iter()) {
            column.fixed_rows_mut::<N>(index).axpy(scale, &noise, 1.0);
        }
    }

    /// Replaces the camera's state with `function` of it, and propagates the covariance.
    pub fn transform_camera(&mut self, function: impl Fn(&CameraState) -> CameraState) {
        let next_camera = function(&self.camera);
        let jacobian = (self.camera)
            .differentiate::<DYNAMIC_SIZE>(|state| function(state).to_dynamic_vector(&next_camera));
        self.camera = next_camera;
        self.assign_components(0, &jacobian);
    }

    /// Updates the covariance for the components from `index` becoming a function of the camera's
    /// state, with `jacobian`.
    pub fn assign_components<const N: usize>(
        &mut self,
        index: usize,
        jacobian: &SMatrix<f64, N, CAMERA_SIZE>,
    ) {
        let mut columns: [StateVector; N] = std::array::from_fn(|row| {
            self.multiply_covariance((0..).zip(jacobian.row(row).iter().copied()))
        });
        for column in &mut columns {
            let block = jacobian * column.fixed_rows::<CAMERA_SIZE>(0);
            column.fixed_rows_mut::<N>(index).copy_from(&block);
        }
        for (index, column) in (index..).zip(&columns) {
            self.covariance[index] = *column;
            (self.covariance.iter_mut().zip(column.iter()))
                .for_each(|(other, &value)| other[index] = value);
        }
    }

    /// Returns the covariance times the sparse vector with the indices and values in `terms`.
    pub fn multiply_covariance(&self, terms: impl Iterator<Item = (usize, f64)>) -> StateVector {
        let mut product = StateVector::zeros();
        for (index, factor) in terms.filter(|&(_, factor)| factor != 0.0) {
            add_scaled(&mut product, &self.covariance[index], factor);
        }
        product
    }

    /// Returns the covariance of the mat view with `jacobian`, and writes the covariance of the
    /// state with each of its components to `cross_covariance`.
    pub fn compute_mat_covariance(
        &self,
        jacobian: &ViewJacobian,
        cross_covariance: &mut [StateVector],
    ) -> MatViewMatrix {
        let mut covariance = MatViewMatrix::zeros();
        for (index, cross_column) in cross_covariance.iter_mut().enumerate() {
            *cross_column = match index.checked_sub(VIEW_SIZE) {
                None => self.multiply_covariance((0..).zip(jacobian.row(index).iter().copied())),
                Some(node_index) => self.covariance[HEIGHTS + node_index],
            };
            let mut column = covariance.column_mut(index);
            if index < VIEW_SIZE {
                (column.fixed_rows_mut::<VIEW_SIZE>(0))
                    .copy_from(&(jacobian * cross_column.fixed_rows::<CAMERA_SIZE>(0)));
            }
            (column.fixed_rows_mut::<HEIGHT_COUNT>(VIEW_SIZE))
                .copy_from(&cross_column.fixed_rows::<HEIGHT_COUNT>(HEIGHTS));
        }
        covariance.fill_upper_triangle_with_lower_triangle();
        covariance
    }

    /// Adds `step` to the mean, and subtracts the outer product of each of `factors` with itself
    /// from the covariance.
    pub fn apply_update(&mut self, step: &StateVector, factors: &[StateVector]) {
        (self.camera).apply_increment(&step.fixed_rows::<CAMERA_SIZE>(0).into());
        self.heights += step.fixed_rows::<HEIGHT_COUNT>(HEIGHTS);
        for (index, pose) in self.keyframe_poses.iter_mut().enumerate() {
            *pose = pose.apply_increment(step.fixed_rows::<6>(KEYFRAMES + 6 * index).into());
        }
        for (index, inverse_depth) in self.inverse_depths.iter_mut().enumerate() {
            *inverse_depth += step[LANDMARKS + index];
        }
        for left in (0..STATE_SIZE).step_by(BLOCK_SIZE) {
            for top in (left..STATE_SIZE).step_by(BLOCK_SIZE) {
                let block = sum_outer_products(factors, top, left);
                for (column, sums) in (left..).zip(block) {
                    for (row, sum) in (top..).zip(sums).filter(|&(row, _)| row >= column) {
                        let value = self.covariance[column][row] - sum;
                        (self.covariance[column][row], self.covariance[row][column]) =
                            (value, value);
                    }
                }
            }
        }
    }
}

/// Adds `factor * source` to `destination`. Unlike nalgebra's `axpy`, this loop is vectorised.
#[inline]
pub fn add_scaled<const N: usize>(
    destination: &mut SVector<f64, N>,
    source: &SVector<f64, N>,
    factor: f64,
) {
    for (destination, source) in destination.data.0[0].iter_mut().zip(&source.data.0[0]) {
        *destination += factor * source;
    }
}

/// Returns the columns of one block of the sum of outer products, accumulated in SIMD registers.
#[inline]
fn sum_outer_products(
    factors: &[StateVector],
    top: usize,
    left: usize,
) -> [[f64; BLOCK_SIZE]; BLOCK_SIZE] {
    let mut sums = [[f64x2::ZERO; 2]; BLOCK_SIZE];
    for factor in factors {
        let (blocks, _) = factor.data.0[0].as_chunks::<BLOCK_SIZE>();
        let [a, b, c, d] = blocks[top / BLOCK_SIZE];
        for (sums, scale) in sums.iter_mut().zip(blocks[left / BLOCK_SIZE]) {
            sums[0] += f64x2::from_array([a, b]) * scale;
            sums[1] += f64x2::from_array([c, d]) * scale;
        }
    }
    sums.map(|[upper, lower]| {
        let ([a, b], [c, d]) = (upper.to_array(), lower.to_array());
        [a, b, c, d]
    })
}
