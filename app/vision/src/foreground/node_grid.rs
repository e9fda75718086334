//! The inverse of the mat's projection, solved on a lattice of frame pixels.

use nalgebra::{Matrix2, Vector2, Vector3};

use super::grid::{Grid, Region};
use super::mat_camera::MatCamera;
use crate::correspondence::Correspondence;

/// The distance between nodes, in texels of the fine grid.
const NODE_SPACING: usize = 8;
/// Beyond this distance from the mat, in mat widths, a node ignores bent paper and distortion.
const MAX_CORRECTED_DISTANCE: f32 = 0.12;
const MAX_ITERATIONS: usize = 3;
const MAX_RESIDUALS: usize = 128;
/// Patches that are closer than this to the camera's model, in texels RMS, need no correction.
const MIN_RESIDUAL_RMS: f32 = 0.15;
/// A patch that is farther than this from it, in texels, is a mismatch.
const MAX_RESIDUAL: f32 = 4.0;
/// The distance over which a patch's residual is spread, in mat widths.
const RESIDUAL_RADIUS: f32 = 0.12;

/// How far a tracked patch is from where the camera's model puts it.
struct PatchResidual {
    position: Vector2<f32>,
    /// The directions that the patch constrains, with a trace of 1.
    information: Matrix2<f32>,
    /// `information` times the residual in pixels.
    weighted_offset: Vector2<f32>,
}

#[derive(Default)]
pub struct NodeGrid {
    /// Homogeneous mat coordinates, which are linear in the image for flat paper.
    nodes: Vec<Vector3<f32>>,
    columns: usize,
    fine_grid: Grid,
    /// The fine texels around the mat.
    mat_region: Region,
    residuals: Vec<PatchResidual>,
}

impl NodeGrid {
    pub fn new(fine_grid: Grid) -> Self {
        let [columns, rows] =
            [fine_grid.width, fine_grid.height].map(|side| side / NODE_SPACING + 2);
        Self {
            nodes: vec![Vector3::zeros(); columns * rows],
            columns,
            fine_grid,
            mat_region: Region::default(),
            residuals: Vec::with_capacity(MAX_RESIDUALS),
        }
    }

    /// Returns the base-2 logarithm of the distance between nodes, in texels of `grid`.
    pub fn get_spacing_shift(&self, grid: Grid) -> usize {
        NODE_SPACING.ilog2() as usize + self.fine_grid.level - grid.level
    }

    /// Returns the nodes of `row`, and of the next.
    pub fn get_rows(&self, row: usize) -> [&[Vector3<f32>]; 2] {
        [row, row + 1].map(|row| &self.nodes[row * self.columns..][..self.columns])
    }

    /// Returns the texels of `grid` around the mat.
    pub fn get_mat_region(&self, grid: Grid) -> Region {
        self.mat_region.convert(self.fine_grid, grid)
    }

    /// Solves every node. Node (0, 0) is at the frame's top left corner. `patches` correct for
    /// wrinkles that the camera's model lacks.
    pub fn solve_nodes(&mut self, camera: &MatCamera, patches: &[Correspondence]) {
        let texel_size = self.fine_grid.texel_size() as f32;
        self.measure_residuals(camera, patches, texel_size);
        self.mat_region = Region::default();
        let to_mat = camera.compute_frame_to_mat();
        let compute_distance =
            |node: &Vector3<f32>| ((node.xy() / node.z).abs() - camera.half_size).max();
        for (row, nodes) in self.nodes.chunks_mut(self.columns).enumerate() {
            for (column, node) in nodes.iter_mut().enumerate() {
                let [x, y] = [column, row].map(|count| count * NODE_SPACING);
                let mut pixel = (Vector2::new(x as f32, y as f32) * texel_size).add_scalar(-0.5);
                *node = to_mat * pixel.push(1.0);
                if node.z <= 0.0 || compute_distance(node) > MAX_CORRECTED_DISTANCE {
                    continue;
                }
                pixel -= interpolate_residuals(&self.residuals, node.xy() / node.z);
                for _ in 0..MAX_ITERATIONS {
                    let actual_pixel = camera.project_point((node.xy() / node.z).push(0.0));
                    let error = pixel - actual_pixel.unwrap_or(pixel);
                    *node += to_mat * error.push(0.0);
                    if error.amax() < texel_size {
                        break;
                    }
                }
                if compute_distance(node) < 0.0 {
                    self.mat_region = self.mat_region.union(Region::from_texel(x, y));
                }
            }
        }
        // A corner can reach more than one node beyond the last node that is on the mat.
        self.mat_region = self.mat_region.expand(3 * NODE_SPACING / 2, self.fine_grid);
    }

    fn measure_residuals(
        &mut self,
        camera: &MatCamera,
        patches: &[Correspondence],
        texel_size: f32,
    ) {
        self.residuals.clear();
        let mut square_sum = 0.0;
        for patch in patches
            .iter()
            .step_by(patches.len().div_ceil(MAX_RESIDUALS).max(1))
        {
            let position = patch.marker_point.cast::<f32>();
            let Some(pixel) = camera.project_point(position.push(0.0)) else {
                continue;
            };
            let information = (patch.information / patch.information.trace()).cast::<f32>();
            let offset = patch.image_point.cast::<f32>() - pixel;
            let weighted_offset = information * offset;
            let square = offset.dot(&weighted_offset) / texel_size.powi(2);
            if square < MAX_RESIDUAL.powi(2) {
                square_sum += square;
                self.residuals.push(PatchResidual {
                    position,
                    information,
                    weighted_offset,
                });
            }
        }
        if square_sum < MIN_RESIDUAL_RMS.powi(2) * self.residuals.len() as f32 {
            self.residuals.clear();
        }
    }
}

/// Returns the mean of `residuals`, in pixels, weighted by inverse distance from `position`.
fn interpolate_residuals(residuals: &[PatchResidual], position: Vector2<f32>) -> Vector2<f32> {
    let (mut information, mut offset) = (Matrix2::identity() * 0.02, Vector2::zeros());
    for residual in residuals {
        let weight = (1.0
            + (residual.position - position).norm_squared() * RESIDUAL_RADIUS.powi(-2))
        .powi(-2);
        information += residual.information * weight;
        offset += residual.weighted_offset * weight;
    }
    information.try_inverse().unwrap_or_default() * offset
}
