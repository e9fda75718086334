//! A marker's binary descriptors from synthetic affine views at many scales and tilts, indexed by
//! locality-sensitive hashing (LSH).
//!
//! Scale and tilt invariance is precomputed here, so a frame needs descriptors at only one scale.

use std::f64::consts::PI;

use nalgebra::{Matrix2, Rotation2};

use super::features::{Descriptor, Feature, FeatureExtractor};
use super::ransac::FeatureMatch;
use super::rectification;
use super::synthetic_view::render_affine_view;
use crate::border::TileBorder;
use crate::homography::{Point, transform_point};
use crate::luma_image::LumaImage;
use crate::marker_image::MarkerImage;
use crate::reference::ReferenceImage;

/// The range of view sizes in pixels, as the side of a square of equal area.
const MAX_VIEW_SIDE: f64 = 480.0;
const MIN_VIEW_SIDE: f64 = 44.0;
/// Each entry is a foreshortening ratio, a number of tilt directions and a number of scales per
/// octave.
const VIEW_TILTS: [(f64, usize, f64); 4] =
    [(1.0, 1, 4.0), (1.45, 4, 2.5), (2.1, 6, 2.0), (3.2, 8, 2.0)];
/// The scale and rotation of each view of a tile. A mat and its tiles may be printed at scales 10 %
/// apart.
const TILE_VIEWS: [(f64, f64); 3] = [(1.0, 0.0), (0.91, 0.4), (1.1, 0.8)];
/// The width in pixels of the low-resolution copy that simulates a distant tile.
const BLURRED_TILE_WIDTH: u32 = 96;
/// A feature within this many pixels of the marker's edge describes mostly background.
const MIN_EDGE_DISTANCE: f64 = 5.0;

/// Each table hashes a different range of descriptor bits. Similar descriptors collide in at least
/// one table.
const HASH_TABLE_COUNT: usize = 20;
const KEY_BITS: usize = 12;
/// Larger buckets are skipped, because their bit pattern is not discriminative.
const MAX_BUCKET_SIZE: usize = 24;
const MAX_HAMMING_DISTANCE: u32 = 59;
/// The early-rejection threshold on the first 128 bits, which eliminates most candidates.
const MAX_HALF_HAMMING_DISTANCE: u32 = 34;

struct IndexEntry {
    marker_index: usize,
    marker_point: Point,
    /// The linear map from the marker to the view, rotated so that the feature's orientation is
    /// along x.
    marker_to_oriented_view: Matrix2<f64>,
}

#[derive(Default)]
pub struct DescriptorIndex {
    entries: Vec<IndexEntry>,
    descriptors: Vec<Descriptor>,
    /// The start of each bucket in `bucket_entries`.
    bucket_offsets: Vec<u32>,
    bucket_entries: Vec<u16>,
}

impl DescriptorIndex {
    pub(super) fn new(reference: &ReferenceImage, extractor: &mut FeatureExtractor) -> Self {
        let mut descriptor_index = Self::default();
        let side = 2.0 * reference.half_size.product().sqrt();
        let max_side = MAX_VIEW_SIDE.min(1.5 * reference.resolution() * side);
        let mut canvas = LumaImage::default();
        for (foreshortening, direction_count, scales_per_octave) in VIEW_TILTS {
            let sizes = (0..).map(|i| max_side * 0.5f64.powf(f64::from(i) / scales_per_octave));
            for size in sizes.take_while(|size| size / foreshortening.sqrt() >= MIN_VIEW_SIDE) {
                for direction in 0..direction_count {
                    let rotation = Rotation2::new(PI * direction as f64 / direction_count as f64);
                    let linear = Matrix2::new(1.0, 0.0, 0.0, 1.0 / foreshortening)
                        * rotation
                        * (size / side);
                    descriptor_index.add_view((0, reference), linear, extractor, &mut canvas);
                }
            }
        }
        descriptor_index.build_buckets();
        descriptor_index
    }

    pub(super) fn add_tile(
        &mut self,
        index: usize,
        tile: &MarkerImage,
        extractor: &mut FeatureExtractor,
    ) {
        let width = rectification::RECTIFIED_MAT_WIDTH * f64::from(TileBorder::TILE_WIDTH);
        let (blurred_tile, mut canvas) = (
            MarkerImage::from_rgb_unchecked(tile.to_downscaled_rgb(BLURRED_TILE_WIDTH)),
            LumaImage::default(),
        );
        for reference in [tile, &blurred_tile].map(ReferenceImage::new) {
            for (size, rotation) in TILE_VIEWS {
                let linear = Rotation2::new(rotation).into_inner() * (size * width);
                self.add_view((index, &reference), linear, extractor, &mut canvas);
            }
        }
    }

    /// Appends each feature's nearest neighbour to `matches`, and sorts them by Hamming distance.
    pub(super) fn find_matches(&self, features: &[Feature], matches: &mut Vec<FeatureMatch>) {
        let mut candidates = [0; HASH_TABLE_COUNT * MAX_BUCKET_SIZE];
        for feature in features {
            // Collect the candidates first, so that the descriptor loads below are pipelined.
            let mut candidate_count = 0;
            for bucket in compute_bucket_indices(feature.descriptor) {
                let (start, end) = (
                    self.bucket_offsets[bucket] as usize,
                    self.bucket_offsets[bucket + 1] as usize,
                );
                candidates[candidate_count..][..MAX_BUCKET_SIZE]
                    .copy_from_slice(&self.bucket_entries[start..][..MAX_BUCKET_SIZE]);
                candidate_count += if end - start <= MAX_BUCKET_SIZE {
                    end - start
                } else {
                    0
                };
            }
            let mut best_match = (MAX_HAMMING_DISTANCE, u16::MAX);
            for &index in &candidates[..candidate_count] {
                let candidate = &self.descriptors[usize::from(index)];
                let word_distance = |i: usize| (candidate[i] ^ feature.descriptor[i]).count_ones();
                let half_distance = word_distance(0) + word_distance(1);
                if half_distance <= MAX_HALF_HAMMING_DISTANCE {
                    best_match = best_match
                        .min((half_distance + word_distance(2) + word_distance(3), index));
                }
            }
            if let Some(entry) = self.entries.get(best_match.1 as usize) {
                matches.push(FeatureMatch {
                    marker_index: entry.marker_index,
                    marker_point: entry.marker_point,
                    image_point: Point::new(feature.x as f64, feature.y as f64),
                    linear: Rotation2::new(f64::from(feature.angle))
                        * entry.marker_to_oriented_view,
                    hamming_distance: best_match.0,
                });
            }
        }
        matches.sort_unstable_by_key(|feature_match| feature_match.hamming_distance);
    }

    fn add_view(
        &mut self,
        (marker_index, reference): (usize, &ReferenceImage),
        linear: Matrix2<f64>,
        extractor: &mut FeatureExtractor,
        canvas: &mut LumaImage,
    ) {
        let Some(view_to_marker) = render_affine_view(reference, linear, canvas) else {
            return;
        };
        let inverse = view_to_marker.fixed_view::<2, 2>(0, 0);
        let pixel_size = Point::new(inverse.row(0).norm(), inverse.row(1).norm());
        let is_inside = |point: Point, margin: f64| {
            (reference.half_size - pixel_size * margin - point.abs()).min() >= 0.0
        };

        // Small views have few cells, so they keep more features per cell.
        extractor.extract_features(
            canvas.view(),
            if linear.determinant() < 200.0 * 200.0 {
                6
            } else {
                3
            },
        );
        for feature in extractor.features() {
            let marker_point = transform_point(
                &view_to_marker,
                Point::new(feature.x as f64, feature.y as f64),
            );
            if is_inside(marker_point, MIN_EDGE_DISTANCE)
                && self.entries.len() < usize::from(u16::MAX)
            {
                let marker_to_oriented_view = Rotation2::new(-f64::from(feature.angle)) * linear;
                self.entries.push(IndexEntry {
                    marker_index,
                    marker_point,
                    marker_to_oriented_view,
                });
                self.descriptors.push(feature.descriptor);
            }
        }
    }

    /// Counting-sorts the entries into hash buckets. Must be called before `find_matches`.
    pub fn build_buckets(&mut self) {
        self.bucket_offsets = vec![0; (HASH_TABLE_COUNT << KEY_BITS) + 1];
        for bucket in self
            .descriptors
            .iter()
            .copied()
            .flat_map(compute_bucket_indices)
        {
            self.bucket_offsets[bucket] += 1;
        }
        for i in 1..self.bucket_offsets.len() {
            self.bucket_offsets[i] += self.bucket_offsets[i - 1];
        }
        self.bucket_entries = vec![0; HASH_TABLE_COUNT * self.descriptors.len() + MAX_BUCKET_SIZE];
        for (index, &descriptor) in self.descriptors.iter().enumerate() {
            for bucket in compute_bucket_indices(descriptor) {
                self.bucket_offsets[bucket] -= 1;
                self.bucket_entries[self.bucket_offsets[bucket] as usize] = index as u16;
            }
        }
    }
}

fn compute_bucket_indices(descriptor: Descriptor) -> impl Iterator<Item = usize> {
    (0..HASH_TABLE_COUNT).map(move |table| {
        let bits = descriptor[table % 4] >> (KEY_BITS * (table / 4));
        table << KEY_BITS | bits as usize & ((1 << KEY_BITS) - 1)
    })
}
