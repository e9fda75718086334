//! The point of the mat's surface that each texel shows.

use nalgebra::Vector2;
use wide::f32x4;

use super::grid::{Grid, Plane, Region};
use super::mat_camera::MatCamera;
use super::node_grid::NodeGrid;
use super::silhouette::Silhouette;

/// Texels this far inside the mat's edge, in texels, show nothing of the table.
pub const MIN_INSET: f32 = 1.0;
/// The coordinate given to rays that miss the table, and the bound on all others, in mat widths.
const FAR_COORDINATE: f32 = 50.0;

/// Each texel's position on the mat's surface, which continues as a plane beyond its edges.
#[derive(Default)]
pub struct MatMap {
    x: Plane,
    y: Plane,
    /// How far inside the mat's nearest edge each texel is, in texels. Negative outside.
    pub inset: Plane,
    pub grid: Grid,
    /// The texels that are mapped in this frame.
    pub region: Region,
}

impl MatMap {
    pub fn new(grid: Grid) -> Self {
        Self {
            x: Plane::new(grid),
            y: Plane::new(grid),
            inset: Plane::new(grid),
            grid,
            region: Region::default(),
        }
    }

    #[inline(always)]
    pub fn get_position(&self, index: usize) -> Vector2<f32> {
        Vector2::new(self.x[index], self.y[index])
    }

    #[inline(always)]
    pub fn load_positions(&self, index: usize) -> [f32x4; 2] {
        [self.x.load(index), self.y.load(index)]
    }

    #[inline(always)]
    pub fn is_on_mat(&self, index: usize) -> bool {
        self.inset[index] >= MIN_INSET
    }

    /// Returns [`Self::is_on_mat`] as a SIMD mask.
    #[inline(always)]
    pub fn load_mat_mask(&self, index: usize) -> f32x4 {
        self.inset.load(index).simd_ge(f32x4::splat(MIN_INSET))
    }

    /// Returns the area of the texel at `x` and `y` on the mat's plane, in square mat widths.
    pub fn measure_texel_area(&self, x: usize, y: usize) -> f32 {
        // Regions start at even texels, so all of this block is mapped.
        let index = self.grid.to_index(x & !1, y & !1);
        let [across, down] = [index + 1, index + self.grid.stride()]
            .map(|neighbour| self.get_position(neighbour) - self.get_position(index));
        across.perp(&down).abs()
    }

    /// Returns the indices of the mapped texels that are inside `outline`.
    pub fn list_texels_within(
        &self,
        outline: &Silhouette,
        camera: &MatCamera,
    ) -> impl Iterator<Item = usize> {
        let to_region = |pixel: Vector2<f32>| {
            let [x, y] =
                [pixel.x, pixel.y].map(|value| (value / self.grid.texel_size() as f32) as u16);
            Region::from_texel(x.into(), y.into())
        };
        let pixels = outline
            .compute_vertices()
            .into_iter()
            .filter_map(|vertex| camera.project_point(vertex.push(0.0)));
        let region = pixels
            .map(to_region)
            .fold(Region::default(), Region::union)
            .intersect(self.region);
        region.rows().flat_map(move |y| {
            // The outline is convex, so only the ends of each row are searched.
            let is_inside = |&index: &usize| outline.contains_point(self.get_position(index));
            let mut row = self.grid.to_row_range(region, y);
            let start = row.find(is_inside);
            start.map_or(0..0, |start| {
                start..row.rfind(is_inside).unwrap_or(start) + 1
            })
        })
    }

    /// Interpolates the positions and insets in `region`, for a mat of `half_size`.
    pub fn map_region(&mut self, region: Region, nodes: &NodeGrid, half_size: Vector2<f32>) {
        self.region = region;
        let shift = nodes.get_spacing_shift(self.grid);
        let step = 1.0 / (1 << shift) as f32;
        let to_fraction =
            |coordinate: usize| ((coordinate & ((1 << shift) - 1)) as i32 as f32 + 0.5) * step;
        let lane_fractions = f32x4::from([0.0, 1.0, 2.0, 3.0]) * step;
        let far = f32x4::splat(FAR_COORDINATE);
        for y in region.rows() {
            let ([upper_nodes, lower_nodes], row_fraction) =
                (nodes.get_rows(y >> shift), to_fraction(y));
            for x in region.vector_columns() {
                let column = x >> shift;
                let [down, right_down] =
                    [column, column + 1].map(|column| lower_nodes[column] - upper_nodes[column]);
                let left = upper_nodes[column] + down * row_fraction;
                let across = upper_nodes[column + 1] + right_down * row_fraction - left;
                let fractions = lane_fractions + to_fraction(x);
                let scale = fractions * across.z + left.z;
                let (is_valid, inverse_scale) = (scale.simd_gt(f32x4::ZERO), f32x4::ONE / scale);
                let index = self.grid.to_index(x, y);
                let mut inset = far;
                for (axis, plane) in [(0, &mut self.x), (1, &mut self.y)] {
                    let position = (fractions * across[axis] + left[axis]) * inverse_scale;
                    let position = is_valid.select(position.fast_min(far).fast_max(-far), far);
                    plane.store(index, position);
                    let slope = (across[axis] - position * across.z)
                        .abs()
                        .fast_max((down[axis] - position * down.z).abs());
                    inset = inset.fast_min(
                        (half_size[axis] - position.abs())
                            / (slope * inverse_scale.abs() * step + 1e-6),
                    );
                }
                self.inset.store(index, inset);
            }
        }
    }
}
