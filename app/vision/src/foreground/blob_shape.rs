//! Measurements of a blob, in mat coordinates.

use nalgebra::{Vector2, Vector3};

use super::components::Blob;
use super::mat_map::{MIN_INSET, MatMap};
use super::objects::BlobKind;
use super::silhouette::Silhouette;

/// A smaller blob is noise, in square mat widths. A fingertip has this area.
pub const MIN_BLOB_AREA: f32 = 0.002;
/// The least fraction of its convex hull that a compact thing fills, and that one which crosses the
/// mat's edge must fill to be no arm.
const MIN_SOLIDITY: f32 = 0.6;
const MIN_CROSSING_SOLIDITY: f32 = 0.8;
/// A thing that crosses the mat's edge and has more of itself outside than this may be an arm.
const MAX_OUTSIDE_FRACTION: f32 = 0.4;
/// Nothing narrower than this is an object, in mat widths. On an A4 mat it is 12 mm.
const MIN_OBJECT_WIDTH: f32 = 0.045;
/// A blob crosses the edge of the mat or the frame if this many of its texels lie on it.
const MIN_CONTACT_TEXELS: f32 = 3.0;

pub struct BlobShape {
    pub silhouette: Silhouette,
    /// The area on the mat's plane, in square mat widths.
    pub area: f32,
    /// The centre of its contact with the edge of the mat or the frame.
    pub entry: Option<Vector2<f32>>,
    /// The centre of its contact with the frame's edge, on or beyond the mat.
    pub frame_entry: Option<Vector2<f32>>,
    outside_fraction: f32,
}

impl BlobShape {
    pub fn measure_blob(blob: Blob, map: &MatMap, camera_position: Vector3<f32>) -> Self {
        let grid = map.grid;
        let (mut area, mut outside_count) = (0.0, 0);
        let [mut contact_sum, mut frame_contact_sum] = [Vector3::zeros(); 2];
        for run in blob.runs {
            let indices = run.to_indices(grid);
            let is_edge_row = run.y == 0 || usize::from(run.y) + 1 == grid.height;
            let is_at_edge = [run.start == 0, usize::from(run.end) == grid.width];

            area += map.measure_texel_area(run.start.midpoint(run.end - 1).into(), run.y.into())
                * indices.len() as f32;
            for index in indices.clone() {
                let inset = map.inset[index];
                outside_count += usize::from(inset < 0.0);
                let is_on_frame_edge = is_edge_row
                    || is_at_edge[0] && index == indices.start
                    || is_at_edge[1] && index + 1 == indices.end;
                if is_on_frame_edge {
                    frame_contact_sum += map.get_position(index).push(1.0);
                }
                if inset >= MIN_INSET && (inset < MIN_INSET + 1.0 || is_on_frame_edge) {
                    contact_sum += map.get_position(index).push(1.0);
                }
            }
        }
        let texel_count = blob.count_texels() as f32;
        let positions = blob.end_indices().map(|index| map.get_position(index));
        Self {
            silhouette: Silhouette::from_points(
                positions,
                0.3 * (area / texel_count).sqrt(),
                camera_position,
            ),
            area,
            entry: (contact_sum.z >= MIN_CONTACT_TEXELS).then(|| contact_sum.xy() / contact_sum.z),
            frame_entry: (frame_contact_sum.z > 0.0)
                .then(|| frame_contact_sum.xy() / frame_contact_sum.z),
            outside_fraction: outside_count as f32 / texel_count,
        }
    }

    /// Classifies a blob that has appeared where the print was seen before.
    pub fn classify(&self) -> BlobKind {
        let solidity = self.area / self.silhouette.compute_area();
        let is_wide = self.silhouette.compute_min_width() > MIN_OBJECT_WIDTH;
        let is_compact =
            self.outside_fraction < MAX_OUTSIDE_FRACTION && solidity > MIN_CROSSING_SOLIDITY;
        match self.entry {
            Some(entry) if self.frame_entry.is_some() || !self.is_behind_centre(entry) => {
                BlobKind::Arm
            }
            Some(_) if !(is_wide && is_compact) => BlobKind::Tall,
            _ if is_wide && solidity > MIN_SOLIDITY => BlobKind::Solid,
            _ => BlobKind::Scribble,
        }
    }

    /// Returns true if `point` is farther from the camera than the blob's centre, as the top of a
    /// thing that stands on the mat is.
    fn is_behind_centre(&self, point: Vector2<f32>) -> bool {
        let centre = self.silhouette.compute_centre();
        (point - centre).dot(&(centre - self.silhouette.camera.xy())) > 0.0
    }
}
