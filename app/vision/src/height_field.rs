//! The shape of a folded or curled mat.

use serde::{Deserialize, Serialize};

/// The height of a mat's surface above its mean plane, on a regular grid that spans the mat. The
/// default is flat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HeightField {
    /// Half the mat's width and height, in mat widths.
    pub half_size: [f32; 2],
    /// The height of each node in mat widths, by rows from the top left. Up is positive.
    pub heights: [[f32; Self::COLUMNS]; Self::ROWS],
}

impl HeightField {
    /// The number of grid columns, which lie on the creases of a sheet folded in two or in three.
    pub const COLUMNS: usize = 7;
    /// The number of grid rows.
    pub const ROWS: usize = 5;

    /// Returns the height at `point`, in mat coordinates. Outside the mat it is the height of the
    /// nearest edge.
    pub fn sample_height(&self, point: [f32; 2]) -> f32 {
        let heights = self.heights.as_flattened();
        compute_node_weights(point.map(f64::from), self.half_size.map(f64::from))
            .iter()
            .map(|&(index, weight)| heights[index] * weight as f32)
            .sum()
    }
}

/// Returns the row-major indices and bilinear weights of the four nodes around `point`.
#[inline]
pub fn compute_node_weights(point: [f64; 2], half_size: [f64; 2]) -> [(usize, f64); 4] {
    let locate_cell = |axis: usize, node_count: usize| {
        let fraction = 0.5 + 0.5 * point[axis] / half_size[axis].max(f64::EPSILON);
        let position = fraction.clamp(0.0, 1.0) * (node_count - 1) as f64;
        let index = (position as usize).min(node_count - 2);
        (index, position - index as f64)
    };
    let (column, x) = locate_cell(0, HeightField::COLUMNS);
    let (row, y) = locate_cell(1, HeightField::ROWS);
    let index = row * HeightField::COLUMNS + column;
    [
        (index, (1.0 - x) * (1.0 - y)),
        (index + 1, x * (1.0 - y)),
        (index + HeightField::COLUMNS, (1.0 - x) * y),
        (index + HeightField::COLUMNS + 1, x * y),
    ]
}
