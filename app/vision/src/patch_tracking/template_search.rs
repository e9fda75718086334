//! Exhaustive template matching at integer offsets, by normalised cross-correlation (NCC).

use wide::{f32x4, f32x8, i16x8, i32x4};

use super::patch::{INNER_SIZE, PATCH_CENTRE, PATCH_SIZE, PatchTemplate};
use crate::homography::Point;
use crate::luma_image::LumaView;

/// The maximum search radius, in pixels.
pub const MAX_SEARCH_RADIUS: usize = 16;
const MAX_REGION_SIZE: usize = PATCH_SIZE + 2 * MAX_SEARCH_RADIUS;
/// The squared norms of a constant 1 and of a unit-slope ramp, over the inner pixels.
const INNER_AREA: f32 = (INNER_SIZE * INNER_SIZE) as f32;
const RAMP_ENERGY: f32 = INNER_AREA * (INNER_AREA - 1.0) / 12.0;

/// Returns the patch origin within `radius` of `origin` at which `image` correlates best with
/// `patch`.
pub fn find_best_match(
    patch: &PatchTemplate,
    image: LumaView,
    origin: Point,
    radius: usize,
) -> Option<Point> {
    let clamp_range = |coordinate: f64, size: usize| {
        let first = (coordinate - radius as f64).max(1.0);
        let last = (coordinate + radius as f64).min(size as f64 - PATCH_SIZE as f64 - 2.0);
        (first <= last).then_some((first as usize, (last - first) as usize + 1))
    };
    let ((left, columns), (top, rows)) = (
        clamp_range(origin.x, image.width)?,
        clamp_range(origin.y, image.height)?,
    );

    let mut region = [[0i16; MAX_REGION_SIZE]; MAX_REGION_SIZE];
    for (y, row) in region[..rows + PATCH_SIZE - 1].iter_mut().enumerate() {
        for (destination, &source) in row
            .iter_mut()
            .zip(&image.row(top + y)[left..][..columns + PATCH_SIZE - 1])
        {
            *destination = i16::from(source);
        }
    }
    let template = quantise_template(patch);

    let mut sums = ColumnSums::new();
    (1..INNER_SIZE).for_each(|y| sums.accumulate_row(&region[y], y, 1));
    let (mut best_origin, mut best_score) = (None, 0.0);
    for y in 0..rows {
        sums.accumulate_row(&region[y + INNER_SIZE], y + INNER_SIZE, 1);
        let mut window_sums = (1..INNER_SIZE)
            .map(|x| sums.get_column_sums(x, y))
            .fold(i32x4::ZERO, |a, b| a + b);
        for x in 0..columns.min(2 * MAX_SEARCH_RADIUS + 1) {
            window_sums += sums.get_column_sums(x + INNER_SIZE, y);
            let mut products = i32x4::ZERO;
            for (row, halves) in region[y + 1..][..INNER_SIZE].iter().zip(&template) {
                products += i16x8::from_slice_unaligned(&row[x..]).dot(halves[0]);
                products += i16x8::from_slice_unaligned(&row[x + 8..]).dot(halves[1]);
            }
            let covariance = products.reduce_add() as f32;
            let [sum, sum_of_squares, moment_x, moment_y] =
                f32x4::from_i32x4(window_sums).to_array();
            let (moment_x, moment_y) = (
                moment_x - sum * (x as f32 + PATCH_CENTRE as f32),
                moment_y - sum * PATCH_CENTRE as f32,
            );
            let variance = sum_of_squares
                - sum * sum / INNER_AREA
                - (moment_x * moment_x + moment_y * moment_y) / RAMP_ENERGY
                + INNER_AREA;
            if covariance * covariance.abs() > best_score * variance {
                best_score = covariance * covariance / variance;
                best_origin = Some(Point::new((left + x) as f64, (top + y) as f64));
            }
            window_sums -= sums.get_column_sums(x + 1, y);
        }
        sums.accumulate_row(&region[y + 1], y + 1, -1);
    }
    best_origin
}

/// Running per-column sums over the rows under the patch.
struct ColumnSums {
    intensities: [i32; MAX_REGION_SIZE],
    sum_of_squares: [i32; MAX_REGION_SIZE],
    /// The sum of each intensity multiplied by its row index.
    moments: [i32; MAX_REGION_SIZE],
}

impl ColumnSums {
    fn new() -> Self {
        Self {
            intensities: [0; MAX_REGION_SIZE],
            sum_of_squares: [0; MAX_REGION_SIZE],
            moments: [0; MAX_REGION_SIZE],
        }
    }

    /// Adds row `y` if `sign` is 1, or subtracts it if `sign` is -1.
    #[inline]
    fn accumulate_row(&mut self, row: &[i16; MAX_REGION_SIZE], y: usize, sign: i16) {
        for (x, &grey) in row.iter().enumerate() {
            let signed_intensity = i32::from(sign * grey);
            self.intensities[x] += signed_intensity;
            self.sum_of_squares[x] += signed_intensity * i32::from(grey);
            self.moments[x] += signed_intensity * i32::from(y as i16);
        }
    }

    /// Returns column `x`'s sum, sum of squares, and first moments about column 0 and row `top`.
    #[inline]
    fn get_column_sums(&self, x: usize, top: usize) -> i32x4 {
        let intensities = self.intensities[x];
        i32x4::from([
            intensities,
            self.sum_of_squares[x],
            intensities * x as i32,
            self.moments[x] - intensities * top as i32,
        ])
    }
}

/// Returns the inner pixels as fixed-point values with mean and linear ramps removed, so that glare
/// does not affect the correlation.
fn quantise_template(patch: &PatchTemplate) -> [[i16x8; 2]; INNER_SIZE] {
    let inner_pixels = |row: usize| {
        (1..=INNER_SIZE).map(move |x| (x, patch.intensities[(row + 1) * PATCH_SIZE + x]))
    };
    let offset = |coordinate: usize| coordinate as i32 as f32 - PATCH_CENTRE as f32;
    let (mut mean, mut moment_x, mut moment_y) = (0.0, 0.0, 0.0);
    for row in 0..INNER_SIZE {
        let (sum, moment) = inner_pixels(row).fold((0.0, 0.0), |(a, b), (x, grey)| {
            (a + grey, b + grey * offset(x))
        });
        (mean, moment_x, moment_y) = (
            mean + sum / INNER_AREA,
            moment_x + moment / RAMP_ENERGY,
            moment_y + sum * offset(row + 1) / RAMP_ENERGY,
        );
    }
    std::array::from_fn(|row| {
        let mut intensities = [0.0; PATCH_SIZE];
        inner_pixels(row).for_each(|(x, grey)| {
            intensities[x] = grey - mean - moment_x * offset(x) - moment_y * offset(row + 1)
        });
        let quantise = |intensities: &[f32]| {
            i16x8::from_i32x8_saturate((f32x8::from(intensities) * 32.0).fast_round_int())
        };
        [quantise(&intensities[..8]), quantise(&intensities[8..])]
    })
}
