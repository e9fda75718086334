//! Lucas-Kanade alignment of one patch: renders the reference under the predicted warp, then aligns
//! that template with the frame.

use std::array::from_fn;
use std::sync::LazyLock;

use nalgebra::{Matrix2, Matrix2x4, Matrix4, Matrix6, Matrix6x3, Vector3, Vector6};
use wide::{f32x4, f32x8, i16x8, u8x16};

use crate::homography::{Homography, Point};
use crate::luma_image::LumaView;
use crate::reference::ReferenceImage;

/// The patch side, in pixels of the level being aligned.
pub const PATCH_SIZE: usize = 16;
/// The offset of a patch's centre from its top left pixel.
pub const PATCH_CENTRE: f64 = (PATCH_SIZE as f64 - 1.0) / 2.0;

/// The window weight of each row and column. The taper reduces bias from edges that enter the
/// patch.
const WINDOW_WEIGHTS: [f32; PATCH_SIZE] = [
    0.0, 0.3, 0.7, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.7, 0.3, 0.0,
];
const TOTAL_WEIGHT: f64 = 144.0;
/// A patch whose mean squared gradient is below this, in grey levels per pixel, is textureless.
const MIN_GRADIENT_ENERGY: f64 = 1.5;
const MAX_ITERATIONS: usize = 5;
/// Noise in adjacent pixels is correlated, so the effective sample count is lower by this factor.
const NOISE_CORRELATION_FACTOR: f64 = 4.0;

/// The side without the outermost pixels, which are used only for derivatives.
pub const INNER_SIZE: usize = PATCH_SIZE - 2;

/// The inner rows, as four-pixel SIMD vectors.
type PatchLanes = [f32x4; INNER_SIZE * PATCH_SIZE / 4];

/// The square roots of the window weights, because both factors of each dot product are windowed.
static WINDOW: LazyLock<PatchLanes> = LazyLock::new(|| {
    from_fn(|i| f32x4::from(WINDOW_WEIGHTS.as_chunks::<4>().0[i % 4]) * WINDOW_WEIGHTS[i / 4 + 1])
        .map(f32x4::sqrt)
});

/// An orthonormal basis for additive illumination: a constant and two ramps, each multiplied by the
/// window.
static ILLUMINATION_BASIS: LazyLock<[PatchLanes; 3]> = LazyLock::new(|| {
    let columns = |i: usize| f32x4::from([0.0, 1.0, 2.0, 3.0]) + (4 * (i % 4)) as f32;
    let ramp_x = from_fn(|i| WINDOW[i] * (columns(i) - PATCH_CENTRE as f32));
    let ramp_y = from_fn(|i| WINDOW[i] * ((i / 4 + 1) as f32 - PATCH_CENTRE as f32));
    [*WINDOW, ramp_x, ramp_y].map(|basis_image| {
        let length = compute_dot_products(&basis_image, [&basis_image])[0].sqrt() as f32;
        basis_image.map(|lanes| lanes / length)
    })
});

/// The predicted appearance of a patch.
///
/// The frame is modelled as a linear combination of basis images. The intensities and the
/// illumination basis absorb gain, bias and glare. Three second derivatives absorb anisotropic
/// blur, which would otherwise bias the translation. The coefficients of the two gradients are the
/// translation.
pub struct PatchTemplate {
    /// The rendered intensities, minus the centre pixel's.
    pub intensities: [f32; PATCH_SIZE * PATCH_SIZE],
    /// The intensities, three second derivatives and two gradients, each multiplied by the window.
    basis_images: [PatchLanes; 6],
    /// The projection of each basis image onto each illumination basis vector.
    illumination_coefficients: Matrix6x3<f64>,
    /// The squared norm of the intensities after removing illumination.
    energy: f64,
    /// The inverse Gram matrix of the first four basis images.
    appearance_inverse: Matrix4<f64>,
    /// The regression coefficients of the two gradients on the first four basis images.
    gradient_coupling: Matrix2x4<f64>,
    /// The gradients' structure tensor after eliminating the other basis images (a Schur
    /// complement).
    structure_tensor: Matrix2<f64>,
}

/// The result of aligning one patch.
#[derive(Clone, Copy)]
pub struct PatchAlignment {
    /// The position of the patch's top left pixel.
    pub origin: Point,
    pub information: Matrix2<f64>,
    pub correlation: f64,
    /// The correlation after compensating for blur.
    pub compensated_correlation: f64,
    /// The covariance of the blur that the image has and the template lacks.
    pub blur_covariance: Matrix2<f64>,
}

impl PatchTemplate {
    pub fn new() -> Self {
        Self {
            intensities: [0.0; PATCH_SIZE * PATCH_SIZE],
            basis_images: [[f32x4::ZERO; _]; 6],
            illumination_coefficients: Matrix6x3::zeros(),
            energy: 0.0,
            appearance_inverse: Matrix4::zeros(),
            gradient_coupling: Matrix2x4::zeros(),
            structure_tensor: Matrix2::zeros(),
        }
    }

    /// Renders the template from `reference` under `patch_to_marker`, with a motion `blur` in pixels.
    /// Returns false if it is textureless.
    pub fn render(
        &mut self,
        reference: &ReferenceImage,
        patch_to_marker: &Homography,
        blur: Point,
    ) -> bool {
        let sampler = reference
            .create_sampler(patch_to_marker, Point::repeat(PATCH_CENTRE))
            .with_motion_blur(blur);
        self.render_with(|pixels| sampler.render(pixels, PATCH_SIZE, (0, 0)))
    }

    /// Builds the template from the pixels that `write_pixels` writes in row-major order. Returns
    /// false if it is textureless.
    pub fn render_with(&mut self, write_pixels: impl FnOnce(&mut [f32])) -> bool {
        // One padding pixel at each end lets the zero-weight outer columns use the same code path.
        let mut rendered_pixels = [0.0; PATCH_SIZE * PATCH_SIZE + 2];
        write_pixels(&mut rendered_pixels[1..=PATCH_SIZE * PATCH_SIZE]);
        let centre_intensity = rendered_pixels[PATCH_SIZE * (PATCH_SIZE + 1) / 2];
        self.intensities = from_fn(|i| rendered_pixels[i + 1] - centre_intensity);

        let window = &*WINDOW;
        for (i, &weight) in window.iter().enumerate() {
            let load_shifted = |x: usize, y: usize| {
                f32x4::from(from_fn::<_, 4, _>(|k| {
                    rendered_pixels[4 * i + y * PATCH_SIZE + x + k]
                }))
            };
            let (current, left, right, up, down) = (
                load_shifted(1, 1),
                load_shifted(0, 1),
                load_shifted(2, 1),
                load_shifted(1, 0),
                load_shifted(1, 2),
            );
            self.basis_images[0][i] = (current - centre_intensity) * weight;
            self.basis_images[1][i] = (left + right - current - current) * weight;
            self.basis_images[2][i] = (up + down - current - current) * weight;
            self.basis_images[3][i] =
                (load_shifted(0, 0) + load_shifted(2, 2) - load_shifted(2, 0) - load_shifted(0, 2))
                    * weight;
            self.basis_images[4][i] = (right - left) * weight * 0.5;
            self.basis_images[5][i] = (down - up) * weight * 0.5;
        }
        let [a, b, c, d, e, f] = &self.basis_images;
        if compute_dot_products(e, [e])[0] + compute_dot_products(f, [f])[0]
            < MIN_GRADIENT_ENERGY * TOTAL_WEIGHT
        {
            return false;
        }
        for (column, basis_image) in self
            .illumination_coefficients
            .data
            .0
            .iter_mut()
            .zip(&*ILLUMINATION_BASIS)
        {
            *column = compute_dot_products(basis_image, [a, b, c, d, e, f]);
        }
        let mut products = Matrix6::zeros();
        let columns = &mut products.data.0;
        columns[0].copy_from_slice(&compute_dot_products(a, [a, b, c, d, e, f]));
        columns[1][1..].copy_from_slice(&compute_dot_products(b, [b, c, d, e, f]));
        columns[2][2..].copy_from_slice(&compute_dot_products(c, [c, d, e, f]));
        columns[3][3..].copy_from_slice(&compute_dot_products(d, [d, e, f]));
        columns[4][4..].copy_from_slice(&compute_dot_products(e, [e, f]));
        columns[5][5..].copy_from_slice(&compute_dot_products(f, [f]));
        products.fill_upper_triangle_with_lower_triangle();
        self.factorise_gram_matrix(
            products - self.illumination_coefficients * self.illumination_coefficients.transpose(),
        )
        .is_some()
    }

    fn factorise_gram_matrix(&mut self, mut products: Matrix6<f64>) -> Option<()> {
        self.energy = products.m11.max(1.0);
        // Ridge regularisation: on a straight edge the second derivatives are linearly dependent.
        let ridge = 0.003 * (products.m22 + products.m33) + 1.0;
        (1..4).for_each(|i| products[(i, i)] += ridge);
        self.appearance_inverse = products.fixed_view::<4, 4>(0, 0).try_inverse()?;
        self.gradient_coupling = products.fixed_view::<2, 4>(4, 0) * self.appearance_inverse;
        self.structure_tensor = products.fixed_view::<2, 2>(4, 4)
            - self.gradient_coupling * products.fixed_view::<4, 2>(0, 4);
        (self.structure_tensor.trace() > MIN_GRADIENT_ENERGY * TOTAL_WEIGHT).then_some(())
    }

    /// Refines the patch's position from `start` by Gauss-Newton iteration. Converges within about
    /// two pixels.
    pub fn align(&self, image: LumaView, start: Point) -> Option<PatchAlignment> {
        // Damping prevents drift along a straight edge (the aperture problem).
        let damping = Matrix2::identity() * (0.02 * self.structure_tensor.trace());
        let damped_inverse = (self.structure_tensor + damping).try_inverse()?;
        let [a, b, c, d, e, f] = &self.basis_images;
        let mut origin = start;
        let mut observed_pixels: PatchLanes = [f32x4::ZERO; _];
        for iteration in 1..=MAX_ITERATIONS {
            sample_patch(image, origin, &mut observed_pixels)?;
            let illumination_coefficients = Vector3::from(compute_dot_products(
                &observed_pixels,
                ILLUMINATION_BASIS.each_ref(),
            ));
            let [sum_of_squares, products @ ..]: [f64; 7] =
                compute_dot_products(&observed_pixels, [&observed_pixels, a, b, c, d, e, f]);
            let products = Vector6::from(products)
                - self.illumination_coefficients * illumination_coefficients;
            let energy = (sum_of_squares - illumination_coefficients.norm_squared()).max(1.0);
            let correlation = products.x / (self.energy * energy).sqrt();
            if correlation < 0.2 {
                return None;
            }
            let (appearance_products, gain) =
                (products.fixed_rows::<4>(0), products.x / self.energy);
            let gradient =
                products.fixed_rows::<2>(4) - self.gradient_coupling * appearance_products;
            let step = damped_inverse * gradient / -gain;
            origin += step.cap_magnitude(1.0);
            if step.norm_squared() < 0.01 || iteration == MAX_ITERATIONS {
                let appearance = self.appearance_inverse * appearance_products;
                let [[_, xx, yy, xy]] = (appearance / appearance.x.max(gain / 2.0)).data.0;
                let residual_energy =
                    energy - appearance_products.dot(&appearance) + gain * step.dot(&gradient);
                let noise_variance = NOISE_CORRELATION_FACTOR
                    * (residual_energy.max(0.0) / TOTAL_WEIGHT + 0.1)
                    / (gain * gain);
                return Some(PatchAlignment {
                    origin,
                    information: self.structure_tensor / noise_variance,
                    correlation,
                    blur_covariance: Matrix2::new(xx, 2.0 * xy, 2.0 * xy, yy) * 2.0,
                    compensated_correlation: (1.0 - residual_energy / energy)
                        .clamp(0.0, 1.0)
                        .sqrt(),
                });
            }
        }
        None
    }
}

/// Returns the dot product of `lanes_a` with each of `lanes_b`.
#[inline(always)]
fn compute_dot_products<const N: usize>(
    lanes_a: &PatchLanes,
    lanes_b: [&PatchLanes; N],
) -> [f64; N] {
    let mut sums = [f32x4::ZERO; N];
    for (i, &lanes) in lanes_a.iter().enumerate() {
        for k in 0..N {
            sums[k] += lanes * lanes_b[k][i];
        }
    }
    from_fn(|k| sums[k].reduce_add().into())
}

/// Writes the windowed bilinear samples of `image` at `origin` to `observed_pixels`. Returns `None`
/// if out of bounds.
fn sample_patch(image: LumaView, origin: Point, observed_pixels: &mut PatchLanes) -> Option<()> {
    let is_in_bounds = |coordinate: f64, size: usize| {
        coordinate >= 0.0 && coordinate + (PATCH_SIZE as f64) < size as f64
    };
    if !(is_in_bounds(origin.x, image.width) && is_in_bounds(origin.y, image.height)) {
        return None;
    }
    let (left, top) = (origin.x as usize, origin.y as usize);
    let (right_weight, lower_weight) = (
        (128.0 * (origin.x - left as f64) + 0.5) as i16,
        (origin.y - top as f64) as f32,
    );
    // Subtracting a nearby intensity keeps the squares within `f32` precision.
    let intensity_offset = i16::from(image.row(top + PATCH_SIZE / 2)[left + PATCH_SIZE / 2]);
    let sample_row = |row: usize| -> [f32x4; 4] {
        let load_pixels = |x: usize| u8x16::from(image.read_pixels::<16>(x, top + row));
        let (current, next) = (load_pixels(left), load_pixels(left + 1));
        let interpolate = |current: i16x8, next: i16x8| {
            let intensities =
                (current - intensity_offset) * 128i16 + (next - current) * right_weight;
            f32x8::from_i32x8(intensities.into()).to_array()
        };
        let low = interpolate(i16x8::from_u8x16_low(current), i16x8::from_u8x16_low(next));
        let high = interpolate(
            i16x8::from_u8x16_high(current),
            i16x8::from_u8x16_high(next),
        );
        let (low, high) = (low.as_chunks::<4>().0, high.as_chunks::<4>().0);
        [low[0].into(), low[1].into(), high[0].into(), high[1].into()]
    };
    let (upper_weight, lower_weight) = ((1.0 - lower_weight) / 128.0, lower_weight / 128.0);
    let mut upper = sample_row(1);
    for (row, (observed_pixels, window)) in observed_pixels
        .as_chunks_mut::<4>()
        .0
        .iter_mut()
        .zip(WINDOW.as_chunks::<4>().0)
        .enumerate()
    {
        let lower = sample_row(row + 2);
        *observed_pixels =
            from_fn(|i| (upper[i] * upper_weight + lower[i] * lower_weight) * window[i]);
        upper = lower;
    }
    Some(())
}
