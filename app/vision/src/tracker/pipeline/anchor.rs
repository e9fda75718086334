//! The pipeline's steps for the anchor: the marker whose measurements go to the world tracker.

use super::Pipeline;
use crate::appearance::AppearanceInput;
use crate::foreground::MatAlignment;
use crate::frame::Frame;
use crate::homography::Point;
use crate::patch_tracking::{DistortionModel, SearchMode, VisibleRegion};
use crate::pyramid::ImagePyramid;
use crate::world::MatView;

/// The anchor is in plain view if this fraction of it is in the frame, this many pixels thick.
const PLAIN_VIEW_FRACTION: f64 = 0.5;
const PLAIN_VIEW_THICKNESS: f64 = 80.0;
/// A returning anchor is looked for at this many poses that have this fraction of it in the frame.
const MAX_DRIFTED_VIEWS: usize = 10;
const MIN_SEARCHED_FRACTION: f64 = 0.08;

impl Pipeline {
    /// Aligns the anchor where the world tracker predicts it, and then where else it could be.
    pub(super) fn track_anchor(&mut self, pyramid: ImagePyramid) {
        let (Some(anchor), Some(predicted_view)) = (self.anchor, self.world.get_mat_view()) else {
            return;
        };
        let index = anchor.marker_index;
        let inertial_mode = self
            .world
            .is_prediction_precise()
            .then_some(SearchMode::Inertial);
        let mut modes = inertial_mode
            .into_iter()
            .chain([SearchMode::Predicted, SearchMode::Wide]);
        if modes.any(|mode| self.align_view(index, pyramid, &predicted_view, mode)) {
            return;
        }
        let is_visible = |view: &MatView| {
            compute_visible_region(view, pyramid)
                .is_some_and(|region| region.visible_fraction > MIN_SEARCHED_FRACTION)
        };
        for view in self
            .world
            .list_drifted_views()
            .filter(is_visible)
            .take(MAX_DRIFTED_VIEWS)
        {
            if self.align_view(index, pyramid, &view, SearchMode::Wide) {
                return;
            }
        }
    }

    pub(super) fn align_view(
        &mut self,
        index: usize,
        pyramid: ImagePyramid,
        view: &MatView,
        mode: SearchMode,
    ) -> bool {
        let distortion: &dyn DistortionModel = view;
        self.align_marker(
            index,
            pyramid,
            (&view.view.to_homography(), Some(distortion)),
            mode,
        )
    }

    /// Returns true if the anchor is known to be outside the frame.
    pub(super) fn is_anchor_out_of_view(&self, pyramid: ImagePyramid) -> bool {
        self.result.anchor.is_some() && self.predict_anchor_region(pyramid).is_none()
    }

    /// Updates the world from the room in `pyramid`, and reports the anchor and the appearance.
    pub(super) fn finish_frame(&mut self, frame: &Frame, pyramid: Option<ImagePyramid>) {
        let (visible_fraction, thickness) = (pyramid
            .and_then(|pyramid| self.predict_anchor_region(pyramid)))
        .map_or((0.0, 0.0), |region| {
            (region.visible_fraction, region.thickness)
        });
        let is_in_plain_view = self.world.is_room_visible()
            && visible_fraction > PLAIN_VIEW_FRACTION
            && thickness > PLAIN_VIEW_THICKNESS;
        if let Some(anchor) = &mut self.anchor
            && self.result.poses[anchor.marker_index].is_none()
            && !anchor.count_absence(self.world.get_frame_interval(), is_in_plain_view)
        {
            self.release_anchor();
        }
        let estimate = (self.world).finish_frame(pyramid, visible_fraction);
        if let (Some(estimate), Some(anchor), Some(pyramid)) = (&estimate, self.anchor, pyramid)
            && self.result.poses[anchor.marker_index].is_some()
        {
            let marker = &self.markers[anchor.marker_index];
            let input = AppearanceInput {
                frame,
                pyramid,
                interval: self.world.get_frame_interval() as f32,
                mat_view: &estimate.mat_view,
                reference: &marker.reference,
                print_samples: &marker.print_samples,
                mask: &self.result.foreground.mask,
            };
            (self.appearance_estimator).update_appearance(&input, &mut self.result.appearance);
        }
        self.result.anchor = (estimate.zip(self.anchor)).map(|(estimate, anchor)| {
            (estimate.mat_view).create_anchor(anchor.marker_index, estimate.confidence as f32)
        });
        self.result.focal_length = self.world.intrinsics().focal_length as f32;
    }

    /// Finds what is in front of the anchor, where the world filter has measured it.
    pub(super) fn detect_foreground(&mut self, frame: &Frame, pyramid: ImagePyramid) {
        let alignment =
            (self.result.anchor.zip(self.world.get_mat_view())).map(|(anchor, mat_view)| {
                MatAlignment {
                    anchor: mat_view.create_anchor(anchor.marker_index, anchor.confidence),
                    focal_length: mat_view.view.intrinsics.focal_length as f32,
                    patches: &self.anchor_patches,
                }
            });
        (self.foreground_detector).detect_foreground(frame, pyramid, alignment, &mut self.result);
    }

    pub(super) fn release_anchor(&mut self) {
        self.anchor = None;
        self.world.reset_mat(Point::zeros());
    }

    /// Returns the part of the anchor that the world tracker expects in the frame.
    fn predict_anchor_region(&self, pyramid: ImagePyramid) -> Option<VisibleRegion> {
        compute_visible_region(&self.world.get_mat_view()?, pyramid)
    }
}

fn compute_visible_region(mat_view: &MatView, pyramid: ImagePyramid) -> Option<VisibleRegion> {
    VisibleRegion::new(
        mat_view.half_size,
        &mat_view.view.to_homography(),
        pyramid.level(0),
    )
}
