//! Padded planes of texels, which are processed four at a time.

use std::iter::StepBy;
use std::ops::{Index, IndexMut, Range};

use wide::f32x4;

/// The number of texels in one SIMD vector, and the padding on each side of a plane.
pub const LANES: usize = 4;

/// The layout that all planes of a frame share. Its width and height are multiples of [`LANES`].
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    /// The pyramid level whose pixels are the texels.
    pub level: usize,
}

impl Grid {
    /// Returns the side of a texel in frame pixels.
    pub fn texel_size(self) -> usize {
        1 << self.level
    }

    #[inline]
    pub fn stride(self) -> usize {
        self.width + 2 * LANES
    }

    /// Returns the length of a plane, with its padding.
    pub fn padded_length(self) -> usize {
        self.stride() * (self.height + 2 * LANES)
    }

    #[inline]
    pub fn to_index(self, x: usize, y: usize) -> usize {
        (y + LANES) * self.stride() + x + LANES
    }

    pub fn to_region(self) -> Region {
        Region {
            left: 0,
            top: 0,
            right: self.width,
            bottom: self.height,
        }
    }

    /// Returns the indices of `region` in row `y`.
    #[inline]
    pub fn to_row_range(self, region: Region, y: usize) -> Range<usize> {
        self.to_index(region.left, y)..self.to_index(region.right, y)
    }

    /// Calls `visit` with the first index of each SIMD vector in `region`.
    #[inline(always)]
    pub fn visit_vectors(self, region: Region, mut visit: impl FnMut(usize)) {
        for y in region.rows() {
            for index in self.to_row_range(region, y).step_by(LANES) {
                visit(index);
            }
        }
    }
}

/// A rectangle of texels, without its right column and bottom row. The default is empty.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Region {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Region {
    pub fn from_texel(x: usize, y: usize) -> Self {
        Self {
            left: x,
            top: y,
            right: x + 1,
            bottom: y + 1,
        }
    }

    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    pub fn rows(self) -> Range<usize> {
        self.top..self.bottom
    }

    pub fn columns(self) -> Range<usize> {
        self.left..self.right
    }

    /// Returns the first column of each SIMD vector.
    pub fn vector_columns(self) -> StepBy<Range<usize>> {
        self.columns().step_by(LANES)
    }

    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                left: self.left.min(other.left),
                top: self.top.min(other.top),
                right: self.right.max(other.right),
                bottom: self.bottom.max(other.bottom),
            },
        }
    }

    pub fn intersect(self, other: Self) -> Self {
        let region = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        if region.is_empty() {
            Self::default()
        } else {
            region
        }
    }

    /// Returns the aligned region of `target` that covers this region of `source`.
    pub fn convert(self, source: Grid, target: Grid) -> Self {
        let [left, top] =
            [self.left, self.top].map(|value| value * source.texel_size() / target.texel_size());
        let [right, bottom] = [self.right, self.bottom]
            .map(|value| (value * source.texel_size()).div_ceil(target.texel_size()));
        Self {
            left,
            top,
            right,
            bottom,
        }
        .expand(0, target)
    }

    /// Grows this region by `margin` and then to multiples of [`LANES`], within `grid`.
    pub fn expand(self, margin: usize, grid: Grid) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let region = Self {
            left: self.left.saturating_sub(margin) / LANES * LANES,
            top: self.top.saturating_sub(margin) / LANES * LANES,
            right: (self.right + margin).next_multiple_of(LANES),
            bottom: (self.bottom + margin).next_multiple_of(LANES),
        };
        region.intersect(grid.to_region())
    }
}

/// One value for each texel of a [`Grid`].
#[derive(Default)]
pub struct Plane<T = f32>(Vec<T>);

impl<T: Copy + Default> Plane<T> {
    pub fn new(grid: Grid) -> Self {
        Self(vec![T::default(); grid.padded_length()])
    }

    pub fn fill_region(&mut self, grid: Grid, region: Region, value: T) {
        for y in region.rows() {
            self.0[grid.to_row_range(region, y)].fill(value);
        }
    }

    /// Copies the outermost texels of `region` to the texels around it, for the filters that read
    /// their neighbours.
    pub fn replicate_border(&mut self, grid: Grid, region: Region) {
        if region.is_empty() {
            return;
        }
        for y in region.rows() {
            let row = grid.to_row_range(region, y);
            (self.0[row.start - 1], self.0[row.end]) = (self.0[row.start], self.0[row.end - 1]);
        }
        let [top_row, bottom_row] =
            [region.top, region.bottom - 1].map(|y| grid.to_row_range(region, y));
        self.0
            .copy_within(top_row.clone(), top_row.start - grid.stride());
        self.0
            .copy_within(bottom_row.clone(), bottom_row.start + grid.stride());
    }
}

impl Plane {
    #[inline(always)]
    pub fn load(&self, index: usize) -> f32x4 {
        let mut lanes = [0.0; LANES];
        lanes.copy_from_slice(&self.0[index..index + LANES]);
        lanes.into()
    }

    #[inline(always)]
    pub fn store(&mut self, index: usize, vector: f32x4) {
        self.0[index..index + LANES].copy_from_slice(vector.as_array());
    }
}

impl<T, I> Index<I> for Plane<T>
where
    Vec<T>: Index<I>,
{
    type Output = <Vec<T> as Index<I>>::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &Self::Output {
        &self.0[index]
    }
}

impl<T, I> IndexMut<I> for Plane<T>
where
    Vec<T>: IndexMut<I>,
{
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut Self::Output {
        &mut self.0[index]
    }
}
