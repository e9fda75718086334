//! Finds the markers of a story that the tracker confuses with each other.

use image::imageops;

use crate::error::TrackerError;
use crate::frame::Frame;
use crate::marker_image::MarkerImage;
use crate::tracker::{Tracker, TrackerOptions};

/// The longer side, in pixels, at which the first marker and the others are searched.
const MAT_SIDE: u32 = 1600;
const CARD_SIDE: u32 = 480;
/// The white margin around a searched marker, in pixels.
const MARGIN: u32 = 48;

/// Returns each pair of indices, the lower first, of markers that the tracker confuses: it reports
/// one when shown only the other. `markers` is a mat followed by its cards.
pub fn find_confusable_pairs(markers: &[MarkerImage]) -> Result<Vec<[usize; 2]>, TrackerError> {
    if markers.len() < 2 {
        return Ok(Vec::new());
    }
    let mut tracker = Tracker::new(markers, TrackerOptions::default())?;
    let mut pairs = Vec::new();
    for (shown_index, marker) in markers.iter().enumerate() {
        let frame = render_frame(
            marker,
            if shown_index == 0 {
                MAT_SIDE
            } else {
                CARD_SIDE
            },
        );
        let poses = &tracker
            .track_still_image_except(&frame, Some(shown_index))
            .poses;
        let detected_indices = (0..poses.len()).filter(|&index| poses[index].is_some());
        pairs.extend(detected_indices.map(|detected_index| {
            [
                shown_index.min(detected_index),
                shown_index.max(detected_index),
            ]
        }));
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}

fn render_frame(marker: &MarkerImage, longer_side: u32) -> Frame {
    let (width, height) = marker.rgb().dimensions();
    let [width, height] = [width, height].map(|side| side * longer_side / width.max(height));
    let scaled_image =
        imageops::resize(marker.rgb(), width, height, imageops::FilterType::Triangle);
    let mut frame = Frame::default();
    frame.resize(width + 2 * MARGIN, height + 2 * MARGIN);
    for (x, y, pixel) in scaled_image.enumerate_pixels() {
        let offset = 4 * ((y + MARGIN) * frame.width + x + MARGIN) as usize;
        frame.rgba[offset..][..3].copy_from_slice(&pixel.0);
    }
    frame.compute_yuv_planes();
    frame
}
