//! The strokes of a drawing, in a canonical order, direction and scale.

use glam::Vec2;

use crate::geometry::{Bounds, compute_path_length, resample_path_by_spacing, to_valid_path};

/// Strokes whose bounding box is centred on the origin and has a diagonal of 1. The same strokes in
/// any order and direction give the same value.
pub struct Ink {
    strokes: Vec<Vec<Vec2>>,
    length: f32,
}

impl Ink {
    /// Returns `None` if no stroke has any extent.
    pub fn new(strokes: &[impl AsRef<[[f32; 2]]>]) -> Option<Self> {
        let compare_paths = |a: &Vec<Vec2>, b: &Vec<Vec2>| {
            (a.iter().map(Vec2::to_array))
                .partial_cmp(b.iter().map(Vec2::to_array))
                .expect("valid points should not be NaN")
        };
        let mut strokes: Vec<Vec<Vec2>> = (strokes.iter())
            .map(|points| to_valid_path(points.as_ref()))
            .filter(|path| compute_path_length(path).is_normal())
            .map(|path| {
                let reversed = path.iter().rev().copied().collect();
                std::cmp::min_by(path, reversed, compare_paths)
            })
            .collect();
        strokes.sort_by(compare_paths);
        let bounds = Bounds::from_points(strokes.iter().flatten().copied());
        for point in strokes.iter_mut().flatten() {
            *point = (*point - bounds.centre()) / bounds.diagonal();
        }
        let length: f32 = strokes.iter().map(|path| compute_path_length(path)).sum();
        length.is_normal().then_some(Self { strokes, length })
    }

    /// Returns the total length of the strokes, in diagonals.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// Returns each stroke with its points about `spacing` apart. A stroke shorter than half of
    /// `spacing` is omitted.
    pub fn resample_strokes(&self, spacing: f32) -> Vec<Vec<Vec2>> {
        (self.strokes.iter())
            .map(|path| resample_path_by_spacing(path, spacing))
            .filter(|path| path.len() > 1)
            .collect()
    }
}
