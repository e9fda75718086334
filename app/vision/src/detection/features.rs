//! Feature extraction: evenly distributed keypoints, each with an orientation and a binary
//! descriptor.

use wide::{i16x8, i32x4, u8x16};

use crate::luma_image::LumaView;

/// The minimum distance in pixels from a keypoint to the image edge.
pub const MARGIN: usize = 16;
/// Each grid cell of this size keeps its own strongest keypoints, so background clutter cannot
/// displace the mat's.
const CELL_SIZE: usize = 32;
/// The radius in pixels of the intensity centroid that gives a feature's orientation.
const ORIENTATION_RADIUS: usize = 12;

pub type Descriptor = [u64; 4];

#[derive(Clone, Copy, Default)]
pub struct Feature {
    pub x: usize,
    pub y: usize,
    pub response: f32,
    /// The orientation, in radians, from x towards y.
    pub angle: f32,
    pub descriptor: Descriptor,
}

/// The keypoint detector and descriptor, which differ between OpenCV and the portable
/// implementation.
pub trait FeatureBackend: Send {
    /// Calls `on_keypoint` with the x, y and response of each keypoint in `image`.
    fn detect_keypoints(&mut self, image: LumaView, on_keypoint: &mut dyn FnMut(usize, usize, f32));
    /// Sets the descriptors of `features`, for the image last passed to `detect_keypoints`.
    fn compute_descriptors(&mut self, image: LumaView, features: &mut Vec<Feature>);
}

pub struct FeatureExtractor {
    backend: Box<dyn FeatureBackend>,
    features: Vec<Feature>,
    /// The weights of the first-order intensity moments in x and y, for each row of the disc.
    moment_weights: [[[i16x8; 3]; 2]; 2 * ORIENTATION_RADIUS - 1],
}

impl FeatureExtractor {
    pub fn new(backend: impl FeatureBackend + 'static) -> Self {
        let weight = |axis: usize, column: usize, row: usize| {
            let offset = [column, row].map(|i| i as f32 - (ORIENTATION_RADIUS - 1) as f32);
            let falloff = (1.0
                - (offset[0] * offset[0] + offset[1] * offset[1])
                    / (ORIENTATION_RADIUS * ORIENTATION_RADIUS) as f32)
                .max(0.0);
            (64.0 * offset[axis] * falloff).round() as i16
        };
        let weight_chunk = |axis, chunk_index: usize, row| {
            i16x8::from(std::array::from_fn::<_, 8, _>(|i| {
                weight(axis, 8 * chunk_index + i, row)
            }))
        };
        Self {
            backend: Box::new(backend),
            features: Vec::new(),
            moment_weights: std::array::from_fn(|row| {
                [0, 1].map(|axis| [0, 1, 2].map(|i| weight_chunk(axis, i, row)))
            }),
        }
    }

    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// Returns an upper bound on the feature count of every image processed so far.
    pub fn feature_capacity(&self) -> usize {
        self.features.capacity()
    }

    pub fn extract_features(&mut self, image: LumaView, features_per_cell: usize) {
        self.features.clear();
        if image.width.min(image.height) <= 2 * MARGIN {
            return;
        }
        let [columns, rows] =
            [image.width, image.height].map(|side| (side - 2 * MARGIN).div_ceil(CELL_SIZE));
        self.features
            .resize(columns * rows * features_per_cell, Feature::default());
        let is_inside =
            |coordinate: usize, size: usize| (MARGIN..size - MARGIN).contains(&coordinate);
        self.backend.detect_keypoints(image, &mut |x, y, response| {
            if is_inside(x, image.width) && is_inside(y, image.height) {
                let cell = (y - MARGIN) / CELL_SIZE * columns + (x - MARGIN) / CELL_SIZE;
                let cell_features =
                    &mut self.features[cell * features_per_cell..][..features_per_cell];
                if response > cell_features[features_per_cell - 1].response {
                    let insert_index =
                        cell_features.partition_point(|other| other.response >= response);
                    cell_features
                        .copy_within(insert_index..features_per_cell - 1, insert_index + 1);
                    cell_features[insert_index] = Feature {
                        x,
                        y,
                        response,
                        ..Feature::default()
                    };
                }
            }
        });
        self.features.retain(|feature| feature.response > 0.0);
        for feature in &mut self.features {
            let mut moments = [i32x4::ZERO; 2];
            for (row, weights) in self.moment_weights.iter().enumerate() {
                let (x, y) = (
                    feature.x + 1 - ORIENTATION_RADIUS,
                    feature.y + 1 - ORIENTATION_RADIUS + row,
                );
                let (left, right) = (
                    u8x16::from(image.read_pixels(x, y)),
                    u8x16::from(image.read_pixels(x + 8, y)),
                );
                let intensities = [
                    i16x8::from_u8x16_low(left),
                    i16x8::from_u8x16_high(left),
                    i16x8::from_u8x16_high(right),
                ];
                for (moment, weights) in moments.iter_mut().zip(weights) {
                    *moment += intensities[0].dot(weights[0])
                        + intensities[1].dot(weights[1])
                        + intensities[2].dot(weights[2]);
                }
            }
            feature.angle = (moments[1].reduce_add() as f32).atan2(moments[0].reduce_add() as f32);
        }
        self.backend.compute_descriptors(image, &mut self.features);
    }
}
