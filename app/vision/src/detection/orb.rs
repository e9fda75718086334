//! The OpenCV feature backend: FAST corners and ORB descriptors.

use opencv::core::{KeyPoint, Mat, Ptr, Vector};
use opencv::features2d::{self, ORB, ORB_ScoreType};
use opencv::prelude::*;

use super::features::{Feature, FeatureBackend, MARGIN};
use crate::error::TrackerError;
use crate::luma_image::LumaView;

const PATCH_SIZE: i32 = 31;

pub struct OrbBackend {
    orb: Ptr<ORB>,
    keypoints: Vector<KeyPoint>,
    descriptors: Mat,
}

impl OrbBackend {
    pub fn new() -> Result<Self, TrackerError> {
        let create = || {
            // On images this small, OpenCV's thread pool costs more time and power than it saves.
            opencv::core::set_num_threads(1)?;
            let edge_threshold = MARGIN as i32 - 1;
            ORB::create(
                500,
                1.2,
                1,
                edge_threshold,
                0,
                2,
                ORB_ScoreType::FAST_SCORE,
                PATCH_SIZE,
                20,
            )
        };
        Ok(Self {
            orb: create().map_err(|error| TrackerError::OpenCv(error.message))?,
            keypoints: Vector::new(),
            descriptors: Mat::default(),
        })
    }

    fn try_detect(
        &mut self,
        image: LumaView,
        on_keypoint: &mut dyn FnMut(usize, usize, f32),
    ) -> opencv::Result<()> {
        let mat =
            Mat::new_rows_cols_with_data(image.height as i32, image.width as i32, image.pixels)?;
        features2d::fast(
            &mat,
            &mut self.keypoints,
            compute_fast_threshold(image),
            true,
        )?;
        for keypoint in &self.keypoints {
            let position = keypoint.pt();
            on_keypoint(
                position.x as usize,
                position.y as usize,
                keypoint.response(),
            );
        }
        Ok(())
    }

    fn try_describe(&mut self, image: LumaView, features: &mut [Feature]) -> opencv::Result<bool> {
        let mat =
            Mat::new_rows_cols_with_data(image.height as i32, image.width as i32, image.pixels)?;
        self.keypoints.clear();
        for feature in features.iter() {
            let (x, y) = (feature.x as f32, feature.y as f32);
            let degrees = feature.angle.to_degrees().rem_euclid(360.0);
            self.keypoints.push(KeyPoint::new_coords(
                x,
                y,
                PATCH_SIZE as f32,
                degrees,
                0.0,
                0,
                -1,
            )?);
        }
        self.orb
            .compute(&mat, &mut self.keypoints, &mut self.descriptors)?;
        let rows = self.descriptors.data_bytes()?.as_chunks::<32>().0;
        for (feature, row) in features.iter_mut().zip(rows) {
            feature.descriptor = std::array::from_fn(|i| u64::from_le_bytes(row.as_chunks().0[i]));
        }
        Ok(rows.len() == features.len())
    }
}

/// An OpenCV error yields no features for that frame; detection is retried on the next one.
impl FeatureBackend for OrbBackend {
    fn detect_keypoints(
        &mut self,
        image: LumaView,
        on_keypoint: &mut dyn FnMut(usize, usize, f32),
    ) {
        self.try_detect(image, on_keypoint).unwrap_or_default();
    }

    fn compute_descriptors(&mut self, image: LumaView, features: &mut Vec<Feature>) {
        if !self.try_describe(image, features).unwrap_or(false) {
            features.clear();
        }
    }
}

/// Returns the FAST threshold for `image`, which is lower for a dim or blurred image.
fn compute_fast_threshold(image: LumaView) -> i32 {
    let rows = (0..image.height).step_by(8).map(|y| image.row(y));
    let differences = rows.flat_map(|row| {
        row.iter()
            .zip(&row[3..])
            .map(|(a, &b)| usize::from(a.abs_diff(b)))
    });
    let mean_difference =
        differences.sum::<usize>() as f32 / (image.height.div_ceil(8) * image.width) as f32;
    (1.5 * mean_difference).clamp(4.0, 16.0) as i32
}
