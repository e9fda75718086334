//! The pure Rust feature backend: determinant-of-Hessian keypoints and rotated BRIEF-style
//! descriptors.

use std::f32::consts::TAU;

use wide::{f32x8, u8x16};

use super::features::{Feature, FeatureBackend, MARGIN};
use crate::luma_image::{LumaImage, LumaView};

const ORIENTATION_BINS: usize = 64;
const SAMPLE_COUNT: usize = 128;
/// The finite-difference step of the Hessian, in pixels.
const HESSIAN_STEP: usize = 2;
/// Responses below this are noise.
const MIN_RESPONSE: f32 = 6.0;

pub struct PortableBackend {
    /// The sample offsets for each orientation bin, relative to the top left of a feature's patch.
    patterns: Vec<[[u8; 2]; SAMPLE_COUNT]>,
    blurred_image: LumaImage,
    column_sums: Vec<u16>,
    /// The Hessian response of three consecutive rows.
    response_rows: [Vec<f32>; 3],
}

impl PortableBackend {
    pub fn new() -> Self {
        // A Fermat spiral samples the disc evenly. After shuffling, a fixed pairing of samples is a
        // random pairing.
        let golden_angle = TAU * 0.381_966;
        let mut spiral: [(f32, f32); SAMPLE_COUNT] = std::array::from_fn(|i| {
            (
                14.0 * ((i as f32 + 0.5) / SAMPLE_COUNT as f32).powf(0.6),
                i as f32 * golden_angle,
            )
        });
        let mut rng = fastrand::Rng::with_seed(1);
        for i in 1..SAMPLE_COUNT {
            spiral.swap(i, rng.u32(..=i as u32) as usize);
        }
        let pattern = |orientation_bin: usize| {
            spiral.map(|(radius, angle)| {
                let (sin, cos) =
                    (angle + TAU * orientation_bin as f32 / ORIENTATION_BINS as f32).sin_cos();
                [cos, sin].map(|component| (MARGIN as f32 + radius * component).round() as u8)
            })
        };
        Self {
            patterns: (0..ORIENTATION_BINS).map(pattern).collect(),
            blurred_image: LumaImage::default(),
            column_sums: Vec::new(),
            response_rows: Default::default(),
        }
    }

    /// Applies a separable binomial filter (1 4 6 4 1). The two outermost columns on each side are
    /// left unset.
    fn blur_image(&mut self, image: LumaView) {
        let width = image.width;
        self.blurred_image.resize(width, image.height);
        self.column_sums.resize(width, 0);
        let binomial = |[a, b, c, d, e]: [u16; 5]| a + e + 4 * (b + d) + 6 * c;
        for y in 0..image.height {
            let [a, b, c, d, e] = [0, 1, 2, 3, 4]
                .map(|i| &image.row((y + i).clamp(2, image.height + 1) - 2)[..width]);
            let sums = &mut self.column_sums[..width];
            for x in 0..width {
                sums[x] = binomial([
                    a[x].into(),
                    b[x].into(),
                    c[x].into(),
                    d[x].into(),
                    e[x].into(),
                ]);
            }
            let inner_width = width - 4;
            let (a, b, c, d, e) = (
                &sums[..inner_width],
                &sums[1..][..inner_width],
                &sums[2..][..inner_width],
                &sums[3..][..inner_width],
                &sums[4..][..inner_width],
            );
            let row = &mut self.blurred_image.row_mut(y)[2..][..inner_width];
            for x in 0..inner_width {
                row[x] = ((binomial([a[x], b[x], c[x], d[x], e[x]]) + 128) >> 8) as u8;
            }
        }
    }
}

/// Writes the absolute Hessian determinant of row `y` to `responses`. It is zero on a straight
/// edge.
fn compute_hessian_response(image: LumaView, y: usize, responses: &mut [f32]) {
    let inner_width = image.width - 2 * HESSIAN_STEP;
    let shifted_row = |dx: usize, dy: usize| {
        &image.row(y + dy * HESSIAN_STEP - HESSIAN_STEP)[dx * HESSIAN_STEP..][..inner_width]
    };
    let (nw, n, ne) = (shifted_row(0, 0), shifted_row(1, 0), shifted_row(2, 0));
    let (w, centre, e) = (shifted_row(0, 1), shifted_row(1, 1), shifted_row(2, 1));
    let (sw, s, se) = (shifted_row(0, 2), shifted_row(1, 2), shifted_row(2, 2));
    let responses = &mut responses[HESSIAN_STEP..][..inner_width];
    for x in 0..inner_width {
        let sample = |row: &[u8]| i16::from(row[x]);
        let dxx = f32::from(sample(w) + sample(e) - 2 * sample(centre));
        let dyy = f32::from(sample(n) + sample(s) - 2 * sample(centre));
        let dxy = f32::from(sample(nw) + sample(se) - sample(ne) - sample(sw));
        responses[x] = (dxx * dyy - dxy * dxy / 16.0).abs();
    }
}

impl FeatureBackend for PortableBackend {
    fn detect_keypoints(
        &mut self,
        image: LumaView,
        on_keypoint: &mut dyn FnMut(usize, usize, f32),
    ) {
        self.blur_image(image);
        self.response_rows
            .iter_mut()
            .for_each(|row| row.resize(image.width, 0.0));
        for y in MARGIN - 1..=image.height - MARGIN {
            self.response_rows.rotate_left(1);
            compute_hessian_response(self.blurred_image.view(), y, &mut self.response_rows[2]);
            if y <= MARGIN {
                continue;
            }
            let [above, middle, below] = &self.response_rows;
            for x in (MARGIN..image.width - MARGIN).step_by(8) {
                let load_lanes = |row: &[f32], x: usize| f32x8::from(&row[x..x + 8]);
                let max_of_sides =
                    |row: &[f32]| load_lanes(row, x - 1).fast_max(load_lanes(row, x + 1));
                let max_of_three = |row: &[f32]| max_of_sides(row).fast_max(load_lanes(row, x));
                let neighbour_max = max_of_three(above)
                    .fast_max(max_of_three(below))
                    .fast_max(max_of_sides(middle));
                let mut peaks = load_lanes(middle, x)
                    .simd_gt(neighbour_max.fast_max(MIN_RESPONSE.into()))
                    .to_bitmask();
                while peaks != 0 {
                    let x = x + peaks.trailing_zeros() as usize;
                    on_keypoint(x, y - 1, middle[x]);
                    peaks &= peaks - 1;
                }
            }
        }
    }

    fn compute_descriptors(&mut self, _: LumaView, features: &mut Vec<Feature>) {
        let LumaImage { pixels, width, .. } = &self.blurred_image;
        for feature in features {
            let orientation_bin = (feature.angle / TAU * ORIENTATION_BINS as f32
                + ORIENTATION_BINS as f32
                + 0.5) as usize
                % ORIENTATION_BINS;
            let patch_pixels = &pixels[(feature.y - MARGIN) * width + feature.x - MARGIN..];
            let mut intensities = [0; 2 * SAMPLE_COUNT];
            for (grey, &[x, y]) in intensities.iter_mut().zip(&self.patterns[orientation_bin]) {
                *grey = patch_pixels[usize::from(y) * width + usize::from(x)];
            }
            intensities.copy_within(..SAMPLE_COUNT, SAMPLE_COUNT);
            let load_lanes = |offset: usize| u8x16::from(&intensities[offset..offset + 16]);
            feature.descriptor = [0; 4];
            for i in 0..16 {
                let (offset, pair_offset) = (16 * (i % 8), if i < 8 { 29 } else { 53 });
                let bits = load_lanes(offset)
                    .simd_gt(load_lanes(offset + pair_offset))
                    .to_bitmask();
                feature.descriptor[i / 4] |= u64::from(bits) << (16 * (i % 4));
            }
        }
    }
}
