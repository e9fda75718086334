//! The tiles of one mat. They share a descriptor index, so one matching pass covers all of them.

use crate::detection::{DescriptorIndex, MarkerDetector};
use crate::homography::{Homography, Point, transform_point};
use crate::marker_image::MarkerImage;

/// More tiles would overfill the hash buckets of one descriptor index.
const MAX_TILES_PER_SET: usize = 16;
/// A tile whose centre is further than this outside its mat, in mat widths, is ignored.
const MAX_DISTANCE_OFF_MAT: f64 = 0.06;

pub struct TileSet {
    /// The mat's index in the tracker's marker list.
    pub mat_index: usize,
    pub tile_indices: Vec<usize>,
    pub descriptor_index: DescriptorIndex,
    /// The leading tiles that are not in `descriptor_index` yet.
    unindexed_tiles: Vec<MarkerImage>,
}

impl TileSet {
    pub fn group_by_mat(markers: &[MarkerImage]) -> Vec<Self> {
        let mut tile_sets = Vec::new();
        for mat_index in 0..markers.len() {
            let tile_indices: Vec<_> = (0..markers.len())
                .filter(|&index| find_parent_mat(markers, index) == Some(mat_index))
                .collect();
            tile_sets.extend(tile_indices.chunks(MAX_TILES_PER_SET).map(|tile_indices| {
                Self {
                    mat_index,
                    tile_indices: tile_indices.to_vec(),
                    descriptor_index: DescriptorIndex::default(),
                    unindexed_tiles: tile_indices
                        .iter()
                        .map(|&index| markers[index].clone())
                        .collect(),
                }
            }));
        }
        tile_sets
    }

    pub fn is_indexed(&self) -> bool {
        self.unindexed_tiles.is_empty()
    }

    /// Indexes one tile, so that the cost of a whole set is spread over frames.
    pub fn index_next_tile(&mut self, detector: &mut MarkerDetector) {
        if let Some(marker) = self.unindexed_tiles.pop() {
            detector.index_tile(
                &mut self.descriptor_index,
                self.unindexed_tiles.len(),
                &marker,
            );
            if self.is_indexed() {
                self.descriptor_index.build_buckets();
            }
        }
    }
}

/// Returns the mat index of the tile at `index`. A tile whose mat is not an earlier marker is
/// tracked as a card.
pub fn find_parent_mat(markers: &[MarkerImage], index: usize) -> Option<usize> {
    (markers[index].parent_mat())
        .filter(|&mat_index| mat_index < index && markers[mat_index].parent_mat().is_none())
}

/// Returns true if the tile's centre is on the mat of `half_size`, within `MAX_DISTANCE_OFF_MAT`.
pub fn is_tile_on_mat(
    tile_to_frame: &Homography,
    mat_to_frame: &Homography,
    half_size: Point,
) -> bool {
    mat_to_frame.try_inverse().is_some_and(|frame_to_mat| {
        let centre = transform_point(&(frame_to_mat * tile_to_frame), Point::zeros());
        (centre.abs() - half_size).max() < MAX_DISTANCE_OFF_MAT
    })
}
