//! Turns labels into a mask with a soft edge.
//!
//! A texel on the boundary is a mixture of the foreground and the print. Both colours are estimated
//! from the unmixed texels around it, and its coverage is its position between them.

use super::colour::{Colour, compute_weighted_dot};
use super::evidence::Comparison;
use super::grid::{Plane, Region};
use super::mat_camera::MatCamera;
use super::mat_map::MIN_INSET;
use super::occluders::{Label, Occluders};
use crate::tracking_result::{MaskTexel, OcclusionMask};

/// The mask extends this many texels beyond the labels: for the soft edge, and for a clear border.
pub const MASK_MARGIN: usize = 2;
/// The number of texels in a 3x3 neighbourhood.
const NEIGHBOURHOOD: u8 = 9;
/// A texel with this many of them in the foreground is unmixed.
const MIN_INTERIOR_COUNT: u8 = 8;
/// The coverage that each of them adds, where colour cannot decide.
const PRIOR_SLOPE: f32 = 0.16;
/// At this contrast, as a fraction of the exposure, colour and labels count equally.
const MIN_CONTRAST: f32 = 0.15;

/// Writes the mask of `occluders` to `mask`. `counts` is scratch space.
pub fn write_mask(
    comparison: &Comparison,
    occluders: &Occluders,
    camera: &MatCamera,
    counts: &mut Plane<u8>,
    mask: &mut OcclusionMask,
) {
    let (grid, labels) = (comparison.grid, &occluders.labels);
    let region = occluders.region.expand(MASK_MARGIN, grid);
    count_foreground_neighbours(comparison, region.expand(1, grid), labels, counts);
    let [columns, rows] = camera
        .frame_size
        .map(|side| (side as usize).div_ceil(grid.texel_size()));
    let region = Region {
        right: region.right.min(columns),
        bottom: region.bottom.min(rows),
        ..region
    };

    mask.origin = [region.left, region.top].map(|value| value as u32);
    mask.size = [region.columns().len(), region.rows().len()].map(|value| value as u32);
    mask.mat_to_frame = camera.compute_projection();
    mask.texels.clear();
    let to_depth_units = |depth: f32| (depth / MaskTexel::DEPTH_UNIT).round() as u8;
    let hand_depth =
        to_depth_units(occluders.compute_depth(Label::HAND, Default::default(), camera));
    let stride = grid.stride() as isize;
    for y in region.rows() {
        mask.texels
            .extend(grid.to_row_range(region, y).map(|index| {
                let coverage = match counts[index] {
                    0 => {
                        return MaskTexel {
                            depth: u8::MAX,
                            ..MaskTexel::default()
                        };
                    }
                    NEIGHBOURHOOD => u8::MAX,
                    _ => (255.0 * estimate_coverage(comparison, index, counts)).round() as u8,
                };
                let offsets = [
                    0,
                    -1,
                    1,
                    -stride,
                    stride,
                    -stride - 1,
                    -stride + 1,
                    stride - 1,
                    stride + 1,
                ];
                let mut neighbours = offsets
                    .into_iter()
                    .map(|offset| labels[index.wrapping_add_signed(offset)]);
                let label = neighbours
                    .find(|label| label.is_foreground())
                    .unwrap_or(Label::HAND);
                let is_hand = label == Label::HAND;
                let depth = match is_hand {
                    true => hand_depth,
                    false => to_depth_units(occluders.compute_depth(
                        label,
                        comparison.map.get_position(index),
                        camera,
                    )),
                };
                MaskTexel {
                    coverage,
                    depth,
                    is_hand,
                }
            }));
    }
    extend_depths(mask);
}

/// Gives each texel that has no depth the nearest depth beside it, so that filtering leaves no halo.
fn extend_depths(mask: &mut OcclusionMask) {
    let (width, texels) = (mask.size[0] as usize, &mut mask.texels);
    for index in width + 1..texels.len().saturating_sub(width + 1) {
        if texels[index].coverage > 0 && texels[index].coverage < u8::MAX {
            let depth = texels[index].depth;
            for row_centre in [index - width, index, index + width] {
                for texel in &mut texels[row_centre - 1..=row_centre + 1] {
                    if texel.coverage == 0 {
                        texel.depth = texel.depth.min(depth);
                    }
                }
            }
        }
    }
}

/// Counts the foreground in each texel's 3x3 neighbourhood, repeating the frame's edge.
fn count_foreground_neighbours(
    comparison: &Comparison,
    region: Region,
    labels: &Plane<Label>,
    counts: &mut Plane<u8>,
) {
    let grid = comparison.grid;
    for y in region.rows() {
        let row_counts = &mut counts[grid.to_row_range(region, y)];
        row_counts.fill(0);
        for source_y in [y.saturating_sub(1), y, (y + 1).min(grid.height - 1)] {
            let range = grid.to_row_range(region, source_y);
            for start in range.start - 1..=range.start + 1 {
                for (count, label) in row_counts.iter_mut().zip(&labels[start..]) {
                    *count += u8::from(label.is_foreground());
                }
            }
            if region.left == 0 {
                row_counts[0] += u8::from(labels[range.start].is_foreground());
            }
            if region.right == grid.width {
                row_counts[range.len() - 1] += u8::from(labels[range.end - 1].is_foreground());
            }
        }
    }
}

fn estimate_coverage(comparison: &Comparison, index: usize, counts: &Plane<u8>) -> f32 {
    let Comparison {
        grid,
        map,
        observed,
        expected,
        ..
    } = *comparison;
    let (mut foreground_sum, mut foreground_count) = (Colour::zeros(), 0.0);
    let (mut background_sum, mut background_count, mut expected_luma_sum) =
        (Colour::zeros(), 0.0, 0.0);
    let stride = grid.stride() as isize;
    for direction in [
        -1,
        1,
        -stride,
        stride,
        -stride - 1,
        -stride + 1,
        stride - 1,
        stride + 1,
    ] {
        // The first unmixed texel in each direction.
        for neighbour in [1, 2].map(|distance| index.wrapping_add_signed(direction * distance)) {
            if counts[neighbour] >= MIN_INTERIOR_COUNT {
                foreground_sum += observed.get_colour(neighbour);
                foreground_count += 1.0;
                break;
            } else if counts[neighbour] == 0 {
                background_sum += observed.get_colour(neighbour);
                expected_luma_sum += expected.get_colour(neighbour).x;
                background_count += 1.0;
                break;
            }
        }
    }
    let prior = ((f32::from(counts[index]) - 4.5) * PRIOR_SLOPE + 0.5).clamp(0.0, 1.0);
    if foreground_count == 0.0 || background_count == 0.0 {
        return prior;
    }
    let background = if map.inset[index] >= MIN_INSET + 2.0 && comparison.is_aligned {
        expected.get_colour(index) * (background_sum.x / expected_luma_sum).clamp(0.3, 1.5)
    } else {
        background_sum / background_count
    };
    let contrast = foreground_sum / foreground_count - background;
    // Where the two colours are alike, the labels decide.
    let prior_weight = (MIN_CONTRAST * comparison.exposure).powi(2);
    let projection = compute_weighted_dot(observed.get_colour(index) - background, contrast);
    let coverage = (projection + prior * prior_weight)
        / (compute_weighted_dot(contrast, contrast) + prior_weight);
    ((coverage - 0.5) * 1.2 + 0.5).clamp(0.0, 1.0)
}
