//! Marker detection by feature matching and RANSAC, in one bounded search region at a time.

mod descriptor_index;
mod features;
#[cfg(feature = "opencv")]
mod orb;
mod portable;
mod ransac;
mod rectification;
mod scheduler;
mod search_region;
mod synthetic_view;

pub use descriptor_index::DescriptorIndex;
pub use scheduler::{DetectionScheduler, DetectionTask};

use crate::error::TrackerError;
use crate::homography::{Homography, Point};
use crate::luma_image::LumaImage;
use crate::marker_image::MarkerImage;
use crate::pyramid::ImagePyramid;
use crate::reference::ReferenceImage;
use features::FeatureExtractor;
use ransac::Ransac;
use search_region::SearchRegion;

/// Higher than for other regions, because a thin border shares its cells with the tile's interior
/// and the mat.
const RECTIFIED_FEATURES_PER_CELL: usize = 8;

/// The feature implementation used for marker detection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DetectorKind {
    /// OpenCV's ORB. Requires the `opencv` feature, and is the default when that is enabled.
    OpenCv,
    /// Pure Rust, for the web.
    Portable,
}

impl Default for DetectorKind {
    fn default() -> Self {
        if cfg!(feature = "opencv") {
            Self::OpenCv
        } else {
            Self::Portable
        }
    }
}

pub struct MarkerDetector {
    extractor: FeatureExtractor,
    ransac: Ransac,
    region_image: LumaImage,
    /// The homography from `region_image` to frame pixels.
    region_to_frame: Homography,
}

impl MarkerDetector {
    pub fn new(kind: DetectorKind) -> Result<Self, TrackerError> {
        let extractor = match kind {
            #[cfg(feature = "opencv")]
            DetectorKind::OpenCv => FeatureExtractor::new(orb::OrbBackend::new()?),
            #[cfg(not(feature = "opencv"))]
            DetectorKind::OpenCv => return Err(TrackerError::OpenCvUnavailable),
            DetectorKind::Portable => FeatureExtractor::new(portable::PortableBackend::new()),
        };
        Ok(Self {
            extractor,
            ransac: Ransac::default(),
            region_image: LumaImage::default(),
            region_to_frame: Homography::identity(),
        })
    }

    pub fn build_index(&mut self, reference: &ReferenceImage) -> DescriptorIndex {
        DescriptorIndex::new(reference, &mut self.extractor)
    }

    /// Adds `tile` to `descriptor_index`, at the scale used by
    /// [`Self::extract_rectified_features`].
    pub fn index_tile(
        &mut self,
        descriptor_index: &mut DescriptorIndex,
        index: usize,
        tile: &MarkerImage,
    ) {
        descriptor_index.add_tile(index, tile, &mut self.extractor);
    }

    /// Extracts features from a fronto-parallel rectification of a tracked mat.
    pub fn extract_rectified_features(
        &mut self,
        pyramid: ImagePyramid,
        mat_to_frame: &Homography,
        half_size: Point,
    ) {
        self.region_to_frame =
            rectification::rectify_mat(pyramid, mat_to_frame, half_size, &mut self.region_image);
        self.extractor
            .extract_features(self.region_image.view(), RECTIFIED_FEATURES_PER_CELL);
    }

    /// Extracts features from `region` of the frame.
    pub fn extract_region_features(&mut self, pyramid: ImagePyramid, region: SearchRegion) {
        self.region_to_frame = region.copy_pixels(pyramid, &mut self.region_image);
        self.extractor
            .extract_features(self.region_image.view(), region.features_per_cell());
    }

    /// Matches the last extracted features against `descriptor_index`.
    pub fn match_features(&mut self, descriptor_index: &DescriptorIndex) {
        self.ransac.reset(self.extractor.feature_capacity());
        descriptor_index.find_matches(self.extractor.features(), &mut self.ransac.matches);
    }

    /// Discards the matches of each marker index for which `should_discard` is true.
    pub fn discard_matches(&mut self, should_discard: impl Fn(usize) -> bool) {
        self.ransac
            .matches
            .retain(|feature_match| !should_discard(feature_match.marker_index));
    }

    /// Returns the best remaining marker index and marker-to-frame homography. The patch tracker
    /// must verify it.
    pub fn next_hypothesis(&mut self) -> Option<(usize, Homography)> {
        let (marker_index, homography) = self.ransac.next_hypothesis()?;
        Some((marker_index, self.region_to_frame * homography))
    }
}
