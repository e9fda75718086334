//! A marker's mipmapped reference image, with anisotropic sampling under a homography.

use std::array::from_fn;

use image::GrayImage;
use image::imageops::{self, FilterType};
use nalgebra::Matrix2;
use wide::{f32x4, i32x4};

use crate::homography::{Homography, Point, compute_jacobian, from_affine};
use crate::marker_image::MarkerImage;
use crate::motion_blur::list_blur_taps;

/// A camera never resolves more pixels per side than this.
const MAX_REFERENCE_SIDE: u32 = 1600;
const MIN_LEVEL_SIDE: u32 = 12;
const MAX_TAPS: usize = 4;
/// The maximum anisotropy ratio and length in texels of the footprint that one tap covers.
const MAX_ANISOTROPY_PER_TAP: f64 = 1.6;
const MAX_TEXELS_PER_TAP: f64 = 1.4;

/// A luma mipmap of a marker with a scale step of √2, Gaussian-filtered to approximate lens blur.
pub struct ReferenceImage {
    levels: Vec<MipLevel>,
    /// Half the marker's width and height, in marker widths.
    pub half_size: Point,
    /// For a tile, its border's thickness. The interior's content is unknown.
    pub border_thickness: Option<f64>,
}

struct MipLevel {
    /// Each texel is interleaved with the one below it, so that one load fetches a 2x2 block.
    vertical_pairs: Vec<u8>,
    width: usize,
    height: usize,
}

impl MipLevel {
    fn new(image: &GrayImage) -> Self {
        let (width, height) = (image.width() as usize, image.height() as usize);
        let vertical_pairs = image
            .iter()
            .zip(&image.as_raw()[width..])
            .flat_map(|(&a, &b)| [a, b]);
        Self {
            vertical_pairs: vertical_pairs.collect(),
            width,
            height,
        }
    }
}

impl ReferenceImage {
    pub fn new(marker: &MarkerImage) -> Self {
        let mut images = vec![marker.to_downscaled_luma(MAX_REFERENCE_SIDE)];
        let (width, height) = images[0].dimensions();
        loop {
            let scale = 0.5f32.powf(images.len() as f32 / 2.0);
            let [width, height] = [width, height].map(|side| (side as f32 * scale).round() as u32);
            if width.min(height) < MIN_LEVEL_SIDE {
                break;
            }
            let source = &images[images.len().saturating_sub(2)];
            images.push(imageops::resize(
                source,
                width,
                height,
                FilterType::Gaussian,
            ));
        }
        let (width, height) = marker.rgb().dimensions();
        Self {
            levels: images.iter().map(MipLevel::new).collect(),
            half_size: Point::new(0.5, 0.5 * f64::from(height) / f64::from(width)),
            border_thickness: None,
        }
    }

    /// The width of the finest level, in its pixels.
    pub fn resolution(&self) -> f64 {
        self.levels[0].width as f64
    }

    pub fn mean_intensity(&self) -> u8 {
        let coarsest_pixels = &self.levels[self.levels.len() - 1].vertical_pairs;
        (coarsest_pixels
            .iter()
            .map(|&grey| usize::from(grey))
            .sum::<usize>()
            / coarsest_pixels.len()) as u8
    }

    /// Returns the intensity at `point`, from the level whose texels are about `footprint` wide, or
    /// `None` outside the marker. Both are in marker widths.
    pub fn sample_grey(&self, point: Point, footprint: f64) -> Option<f64> {
        let level = (2.0 * (footprint * self.resolution()).log2()).round() as usize;
        let level = &self.levels[level.min(self.levels.len() - 1)];
        let fraction = (point + self.half_size).component_div(&(2.0 * self.half_size));
        if !fraction
            .iter()
            .all(|coordinate| (0.0..1.0).contains(coordinate))
        {
            return None;
        }
        let column = (fraction.x * level.width as f64) as usize;
        let row = (fraction.y * level.height as f64) as usize;
        // The last row is stored only as the second of each pair in the row above.
        let pair_row = row.min(level.height.checked_sub(2)?);
        let grey =
            (level.vertical_pairs).get(2 * (pair_row * level.width + column) + row - pair_row)?;
        Some(f64::from(*grey))
    }

    /// Returns a sampler for the pixels near `centre`, which `image_to_marker` maps onto the
    /// marker.
    pub fn create_sampler(&self, image_to_marker: &Homography, centre: Point) -> WarpSampler<'_> {
        let (major_axis, minor_radius) =
            compute_footprint(compute_jacobian(image_to_marker, centre));
        let tap_count = ((major_axis.norm() / minor_radius / MAX_ANISOTROPY_PER_TAP).ceil()
            as usize)
            .clamp(1, MAX_TAPS);
        let texel_size =
            minor_radius.max(major_axis.norm() / (MAX_TEXELS_PER_TAP * tap_count as f64));
        let level = (2.0 * (texel_size * self.resolution()).log2()).round() as usize;
        // One level finer aligns more precisely, but level 0 is unfiltered and is used only for
        // magnification.
        let level = level - usize::from(level > 1);
        let level = &self.levels[level.min(self.levels.len() - 1)];

        let size = Point::new(level.width as f64, level.height as f64);
        let scale = Matrix2::from_diagonal(&size.component_div(&(2.0 * self.half_size)));
        let to_texels = from_affine(scale, size.add_scalar(-1.0) / 2.0) * image_to_marker;

        // A tilted pixel's footprint is elongated. Taps along its major axis add the blur that the
        // level lacks.
        let major_axis = scale * major_axis;
        let missing_variance = (major_axis.norm_squared() - 1.0).max(0.0) * LEVEL_VARIANCE;
        let spacing = (12.0 * missing_variance / (tap_count * tap_count - 1).max(1) as f64).sqrt();
        WarpSampler {
            level,
            to_texels: to_texels.cast::<f32>().transpose().into(),
            tap_count,
            blur: Point::zeros(),
            tap_step: (major_axis.normalize() * spacing).cast::<f32>().into(),
        }
    }
}

/// The blur variance of a bilinearly sampled level, in texels squared.
const LEVEL_VARIANCE: f64 = 0.45;

/// Returns the semi-major axis and the minor radius of the ellipse to which `linear` maps the unit
/// circle.
pub fn compute_footprint(linear: Matrix2<f64>) -> (Point, f64) {
    let gram = linear * linear.transpose();
    // Runs for every patch and span, so it uses the closed form of `compute_eigenvalues`, with a
    // plain square root instead of the slower `hypot`.
    let offset = Point::new((gram.m11 - gram.m22) / 2.0, gram.m21).norm();
    let mean = gram.trace() / 2.0;
    let (min_eigenvalue, max_eigenvalue) = (mean - offset, mean + offset);
    let direction = if gram.m11 > gram.m22 {
        Point::new(max_eigenvalue - gram.m22, gram.m21)
    } else {
        Point::new(gram.m21, max_eigenvalue - gram.m11)
    };
    let direction = direction.try_normalize(0.0).unwrap_or(Point::x());
    (
        direction * max_eigenvalue.sqrt(),
        min_eigenvalue.max(0.0).sqrt(),
    )
}

/// Samples one mip level of the reference under one homography.
pub struct WarpSampler<'a> {
    level: &'a MipLevel,
    to_texels: [[f32; 3]; 3],
    tap_count: usize,
    tap_step: [f32; 2],
    blur: Point,
}

impl WarpSampler<'_> {
    /// Adds motion blur, as a streak of `blur` pixels.
    pub fn with_motion_blur(self, blur: Point) -> Self {
        Self { blur, ..self }
    }

    /// Fills `pixels` with rows of `width` samples, a multiple of four, starting at `(left, top)`.
    /// Coordinates are clamped to the marker's edge.
    pub fn render(&self, pixels: &mut [f32], width: usize, (left, top): (usize, usize)) {
        let blur_taps = list_blur_taps(self.blur);
        let tap_weight = 1.0 / (self.tap_count * blur_taps.len()) as f32;
        pixels.fill(0.0);
        let mut batch = BilinearBatch::default();
        let taps = blur_taps
            .flat_map(|shift| (0..self.tap_count).map(move |tap| (tap, shift.cast::<f32>())));
        for (tap, blur_shift) in taps {
            let to_texels = self
                .to_texels
                .map(|[a, b, c]| [a, b, c + a * blur_shift.x + b * blur_shift.y]);
            let tap_offset = tap as f32 - (self.tap_count - 1) as f32 / 2.0;
            let [u, v] = [0, 1].map(|axis| {
                let shift = tap_offset * self.tap_step[axis];
                from_fn(|i| to_texels[axis][i] + shift * to_texels[2][i])
            });
            let (mut x, mut y) = (left as i32, top as i32);
            for chunks in pixels.as_chunks_mut::<4>().0.chunks_mut(BATCH_SIZE) {
                for i in 0..chunks.len() {
                    let xs = f32x4::from([0.0, 1.0, 2.0, 3.0]) + x as f32;
                    let evaluate_row = |[a, b, c]: [f32; 3]| xs * a + (b * y as f32 + c);
                    let inverse_depth = 1.0 / evaluate_row(to_texels[2]);
                    batch.set_coordinates(
                        i,
                        self.level,
                        evaluate_row(u) * inverse_depth,
                        evaluate_row(v) * inverse_depth,
                    );
                    (x, y) = if x + 4 < (left + width) as i32 {
                        (x + 4, y)
                    } else {
                        (left as i32, y + 1)
                    };
                }
                batch.fetch_texels(chunks.len(), self.level);
                for (i, chunk) in chunks.iter_mut().enumerate() {
                    *chunk = (f32x4::from(*chunk) + batch.interpolate(i) * tap_weight).to_array();
                }
            }
        }
    }
}

/// The number of four-pixel vectors in a batch.
const BATCH_SIZE: usize = 32;

/// Bilinear sampling in three passes, so that the memory latencies of the texel fetches overlap.
#[derive(Default)]
struct BilinearBatch {
    /// The index of each 2x2 texel block, which `fetch_texels` replaces with its four bytes.
    texel_quads: [[i32; 4]; BATCH_SIZE],
    right_weights: [f32x4; BATCH_SIZE],
    lower_weights: [f32x4; BATCH_SIZE],
}

impl BilinearBatch {
    #[inline(always)]
    fn set_coordinates(&mut self, i: usize, level: &MipLevel, u: f32x4, v: f32x4) {
        let split = |coordinate: f32x4, size: usize| {
            let coordinate = coordinate
                .fast_max(f32x4::ZERO)
                .fast_min(f32x4::splat(size as i32 as f32 - 1.001));
            let integer_part = f32x4::from_i32x4(coordinate.fast_trunc_int());
            (integer_part, coordinate - integer_part)
        };
        let (left, top);
        (left, self.right_weights[i]) = split(u, level.width);
        (top, self.lower_weights[i]) = split(v, level.height);
        self.texel_quads[i] = (top * level.width as i32 as f32 + left)
            .fast_trunc_int()
            .to_array();
    }

    #[inline(always)]
    fn fetch_texels(&mut self, count: usize, level: &MipLevel) {
        let vertical_pairs = &level.vertical_pairs[..];
        for texel_quad in self.texel_quads[..count].as_flattened_mut() {
            let offset = 2 * *texel_quad as u32 as usize;
            let bytes = &vertical_pairs[offset..offset + 4];
            *texel_quad = i32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
        }
    }

    #[inline(always)]
    fn interpolate(&self, i: usize) -> f32x4 {
        let texel_quads = i32x4::from(self.texel_quads[i]);
        let texel = |shift: i32| f32x4::from_i32x4((texel_quads >> shift) & i32x4::splat(255));
        let upper = texel(0) + (texel(16) - texel(0)) * self.right_weights[i];
        let lower = texel(8) + (texel(24) - texel(8)) * self.right_weights[i];
        upper + (lower - upper) * self.lower_weights[i]
    }
}
