//! Small numerical routines on nalgebra types: normal equations and 2x2 eigenvalues.

use nalgebra::{Matrix2, RealField, SMatrix, SVector, Vector2};

/// The normal equations of a weighted least-squares problem in `N` unknowns.
pub struct NormalEquations<const N: usize> {
    pub matrix: SMatrix<f64, N, N>,
    pub gradient: SVector<f64, N>,
}

impl<const N: usize> NormalEquations<N> {
    pub fn new() -> Self {
        Self {
            matrix: SMatrix::zeros(),
            gradient: SVector::zeros(),
        }
    }

    /// Accumulates a 2D `residual` with its `weight` matrix and the Jacobian rows of its x and y.
    #[inline]
    pub fn add_residual(
        &mut self,
        jacobian_rows: [[f64; N]; 2],
        mut weight: Matrix2<f64>,
        residual: Vector2<f64>,
    ) {
        // Rounding can leave `weight` slightly asymmetric.
        weight.m12 = weight.m21;
        let jacobian_transpose = SMatrix::<f64, N, 2>::from(jacobian_rows);
        let weighted_transpose = jacobian_transpose * weight;
        self.gradient += weighted_transpose * residual;
        self.matrix += jacobian_transpose * weighted_transpose.transpose();
    }

    pub fn solve(&self) -> Option<SVector<f64, N>> {
        Some(self.matrix.cholesky()?.solve(&self.gradient))
    }
}

/// Returns the eigenvalues of the symmetric `matrix` in ascending order.
///
/// This closed form takes 12 ns on x86-64; nalgebra's iterative `symmetric_eigenvalues` takes 43 ns.
#[inline]
pub fn compute_eigenvalues<T: RealField + Copy>(matrix: &Matrix2<T>) -> [T; 2] {
    let two = T::one() + T::one();
    let mean = (matrix.m11 + matrix.m22) / two;
    let offset = ((matrix.m11 - matrix.m22) / two).hypot(matrix.m21);
    [mean - offset, mean + offset]
}
