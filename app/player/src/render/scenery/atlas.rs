//! Bakes one cell for each piece of scenery: the picture with that piece inpainted in RGB, and the
//! signed distance to its outline in alpha. `scenery.wgsl` repeats these constants.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use image::{RgbImage, Rgba, RgbaImage};
use picnic_story::Table;
use picnic_story::model::{SceneryMotion, SceneryPiece};

/// The side of a cell in texels, and the side of the atlas in cells.
const CELL_SIDE: u32 = 64;
const GRID_SIDE: u32 = 8;
/// A cell's margin around its outline and the range of its distances, in mat widths.
const MARGIN: f32 = 0.016;
/// A texel that is nearer than this to an outline may hold that piece's ink.
const MIN_SAMPLE_DISTANCE: f32 = 0.003;
const MAX_SAMPLE_COUNT: usize = 48;

/// Returns the distance from `point` to the polygon `outline`, which is negative inside it.
pub(crate) fn compute_signed_distance(outline: &[[f32; 2]], point: Vec2) -> f32 {
    let (mut min_squared, mut is_inside) = (f32::MAX, false);
    let mut start = outline.last().copied().map_or_default(Vec2::from);
    for end in outline.iter().copied().map(Vec2::from) {
        let (edge, offset) = (end - start, point - start);
        let fraction = (offset.dot(edge) / edge.length_squared().max(1e-12)).clamp(0.0, 1.0);
        min_squared = min_squared.min(offset.distance_squared(edge * fraction));
        let is_row_crossed = (start.y > point.y) != (end.y > point.y);
        is_inside ^= is_row_crossed && (edge.perp_dot(offset) > 0.0) == (edge.y > 0.0);
        start = end;
    }
    min_squared.sqrt() * if is_inside { -1.0 } else { 1.0 }
}

/// Returns the part of the mat that the cells of `piece` cover.
pub(crate) fn compute_cell_bounds(piece: &SceneryPiece) -> Rect {
    let [min, max] = piece.compute_bounds();
    Rect::from_corners(min.into(), max.into()).inflate(MARGIN)
}

/// Returns the cell that hides the piece at `piece_index` on its parent's face.
pub(crate) fn get_cover_cell(piece_index: usize) -> usize {
    SceneryPiece::MAX_COUNT + piece_index
}

/// The last row holds two texels for each cell: its corners in `mat`, as 16-bit coordinates.
pub(super) fn bake_atlas(pieces: &Table<SceneryPiece>, mat: &RgbImage) -> Image {
    let mut atlas = RgbaImage::new(CELL_SIDE * GRID_SIDE, CELL_SIDE * GRID_SIDE + 1);
    for (id, piece) in pieces.iter() {
        let bounds = compute_cell_bounds(piece);
        let is_neighbour = |other: &&SceneryPiece| {
            other.motion != SceneryMotion::Ripples
                && !compute_cell_bounds(other).intersect(bounds).is_empty()
        };
        let neighbours: Vec<_> = pieces
            .iter()
            .map(|entry| entry.1)
            .filter(is_neighbour)
            .collect();
        bake_cell(&mut atlas, id.index(), mat, piece, None, &neighbours);
        if let Some(parent) = piece.parent {
            let cell = get_cover_cell(id.index());
            bake_cell(&mut atlas, cell, mat, piece, Some(&pieces[parent]), &[]);
        }
    }
    Image::from_dynamic(atlas.into(), false, RenderAssetUsages::RENDER_WORLD)
}

/// Returns the texture coordinates in `mat` of `point`.
fn to_uv(mat: &RgbImage, point: Vec2) -> Vec2 {
    point * Vec2::new(1.0, mat.width() as f32 / mat.height() as f32) + 0.5
}

/// With a `parent`, both the shape and the colours are limited to that parent's outline. No colour
/// is taken from `neighbours`.
fn bake_cell(
    atlas: &mut RgbaImage,
    cell: usize,
    mat: &RgbImage,
    piece: &SceneryPiece,
    parent: Option<&SceneryPiece>,
    neighbours: &[&SceneryPiece],
) {
    let (bounds, cell) = (compute_cell_bounds(piece), cell as u32);
    let mat_size = UVec2::from(mat.dimensions()).as_vec2();
    let (mut texels, mut samples) = (Vec::new(), Vec::new());
    for index in 0..CELL_SIDE * CELL_SIDE {
        let texel = UVec2::new(index % CELL_SIDE, index / CELL_SIDE);
        let point = bounds.min + bounds.size() * texel.as_vec2() / (CELL_SIDE - 1) as f32;
        let distance = compute_signed_distance(&piece.outline, point);
        let to_parent = parent.map_or(f32::MIN, |parent| {
            compute_signed_distance(&parent.outline, point) + MIN_SAMPLE_DISTANCE
        });
        texels.push((texel, point, distance.max(to_parent + MIN_SAMPLE_DISTANCE)));
        let pixel = (to_uv(mat, point) * mat_size).floor().as_ivec2();
        if (MIN_SAMPLE_DISTANCE..MARGIN).contains(&distance)
            && to_parent < 0.0
            && (neighbours.iter()).all(|other| compute_signed_distance(&other.outline, point) > 0.0)
            && let Some(colour) = mat.get_pixel_checked(pixel.x as u32, pixel.y as u32)
        {
            samples.push((point, colour.0));
        }
    }
    let samples = select_background_samples(samples);
    for (texel, point, distance) in texels {
        let colour = interpolate_colour(&samples, point);
        let alpha = 127.5 * (1.0 + distance / MARGIN) + 0.5;
        let position = CELL_SIDE * UVec2::new(cell % GRID_SIDE, cell / GRID_SIDE) + texel;
        atlas[position.into()] = Rgba(colour.extend(alpha).to_array().map(|value| value as u8));
    }
    for (column, corner) in (2 * cell..).zip([bounds.min, bounds.max]) {
        let coordinates = (to_uv(mat, corner) + 1.0) / 3.0 * 65_535.0;
        let [[u_high, u_low], [v_high, v_low]] =
            (coordinates.to_array()).map(|value| (value as u16).to_be_bytes());
        atlas[(column, CELL_SIDE * GRID_SIDE)] = Rgba([u_high, u_low, v_high, v_low]);
    }
}

/// Returns an even subset of the `samples` whose colours are frequent. The others are details, such
/// as flowers and ink, which would be smeared.
fn select_background_samples(mut samples: Vec<(Vec2, [u8; 3])>) -> Vec<(Vec2, Vec3)> {
    let get_bin = |colour: [u8; 3]| {
        (colour.into_iter()).fold(0, |bin, channel| bin << 3 | usize::from(channel >> 5))
    };
    let mut counts = [0; 1 << 9];
    for sample in &samples {
        counts[get_bin(sample.1)] += 1;
    }
    let max_count = counts.into_iter().max().unwrap_or_default();
    samples.retain(|sample| 4 * counts[get_bin(sample.1)] >= max_count);
    (samples.iter().step_by(samples.len() / MAX_SAMPLE_COUNT + 1))
        .map(|&(point, colour)| (point, colour.map(f32::from).into()))
        .collect()
}

/// Interpolates `samples` by inverse distance weighting. It is black without any.
fn interpolate_colour(samples: &[(Vec2, Vec3)], point: Vec2) -> Vec3 {
    let mut sum = Vec4::ZERO;
    for (position, colour) in samples {
        let spread = position.distance_squared(point) + 0.5 * MARGIN * MARGIN;
        sum += colour.extend(1.0) / (spread * spread * spread);
    }
    sum.truncate() / sum.w.max(f32::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    use image::Rgb;
    use picnic_story::SoundEffect;

    use super::*;

    #[test]
    fn signed_distance_matches_that_of_rectangle_in_either_winding() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut sample_point = || Vec2::new(rng.f32(), rng.f32()) - 0.5;
        for _ in 0..500 {
            let (half_size, point) = (sample_point().abs() + 0.01, sample_point());
            let mut outline = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|corner| (half_size * Vec2::from(corner)).to_array());
            let excess = point.abs() - half_size;
            let expected = excess.max(Vec2::ZERO).length() + excess.max_element().min(0.0);
            assert!((compute_signed_distance(&outline, point) - expected).abs() < 1e-5);
            outline.reverse();
            assert!((compute_signed_distance(&outline, point) - expected).abs() < 1e-5);
        }
    }

    #[test]
    fn patch_has_background_colour_despite_nearby_details() {
        let mat = RgbImage::from_fn(400, 300, |x, y| match (x, y) {
            (160..240, 110..190) => Rgb([220, 30, 30]),
            (242..250, 140..150) => Rgb([255; 3]),
            _ => Rgb([40, 160, 70]),
        });
        let piece = SceneryPiece {
            outline: vec![[-0.1, -0.1], [0.1, -0.1], [0.1, 0.1], [-0.1, 0.1]],
            motion: default(),
            sound: SoundEffect::BuiltIn("pop"),
            scale: 1.0,
            parent: None,
            eyes: None,
        };
        let mut atlas = RgbaImage::new(CELL_SIDE, CELL_SIDE * GRID_SIDE + 1);
        bake_cell(&mut atlas, 0, &mat, &piece, None, &[]);
        for texel in atlas.pixels().take((CELL_SIDE * CELL_SIDE) as usize) {
            let mut channels = texel.0.into_iter().zip([40, 160, 70]);
            assert!(channels.all(|(actual, expected)| actual.abs_diff(expected) <= 1));
        }
        assert_eq!([atlas[(32, 32)][3], atlas[(0, 0)][3]], [0, 255]);
    }
}
