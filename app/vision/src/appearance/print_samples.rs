//! Pairs a marker's printed colours with the colours that a frame shows at the same points.

use nalgebra::{Matrix3, Matrix4x3, Vector2, Vector3};

use crate::frame::Frame;
use crate::homography::Point;
use crate::marker_image::MarkerImage;
use crate::pyramid::ImagePyramid;
use crate::tracking_result::OcclusionMask;

pub const SAMPLE_COUNT: usize = 320;
/// A sample is one texel of a thumbnail with this long side.
const THUMBNAIL_SIZE: u32 = 96;
/// A sample beside a luma step of this size has half the weight, since blur and misregistration
/// change it.
const HALF_WEIGHT_CONTRAST: f32 = 0.12;
/// The number of high-contrast points at which the blur is measured.
const EDGE_POINT_COUNT: usize = 48;
/// The increments of the R2 low-discrepancy sequence.
const SEQUENCE_STEP: Vector2<f32> = Vector2::new(0.754_877_7, 0.569_840_3);
const LUMA_WEIGHTS: Vector3<f32> = Vector3::new(0.299, 0.587, 0.114);

/// A point of the print. Colours are sRGB, from 0 to 1.
#[derive(Clone, Copy)]
pub struct PrintSample {
    /// The position in marker coordinates.
    pub position: Vector2<f32>,
    pub colour: Vector3<f32>,
    pub luma: f32,
    pub weight: f32,
}

/// A [`PrintSample`] and the frame's colour at its position.
pub struct ObservedSample {
    pub print: PrintSample,
    pub colour: Vector3<f32>,
    pub luma: f32,
    /// The print's weight, reduced for an outlier.
    pub weight: f32,
}

/// Evenly spread samples of one marker, from the flattest to the one with the most contrast.
pub struct PrintSamples {
    samples: Vec<PrintSample>,
    /// The side of a sample, in marker widths.
    footprint: f32,
}

impl PrintSamples {
    pub fn new(marker: &MarkerImage) -> Self {
        let thumbnail = marker.to_downscaled_rgb(THUMBNAIL_SIZE);
        let size = Vector2::new(thumbnail.width(), thumbnail.height()).cast::<f32>();
        let get_colour = |x, y| Vector3::from(thumbnail[(x, y)].0).cast::<f32>() / 255.0;
        let create_sample = |index: usize| {
            let fraction = (SEQUENCE_STEP * index as f32).map(f32::fract);
            let texel =
                (fraction.component_mul(&size.add_scalar(-2.0))).map(|value| value.floor() + 1.0);
            let (x, y) = (texel.x as u32, texel.y as u32);
            let colour = get_colour(x, y);
            let contrast = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
                .map(|(x, y)| (get_colour(x, y) - colour).dot(&LUMA_WEIGHTS).abs())
                .into_iter()
                .fold(0.0, f32::max);
            let centred_fraction = (texel.add_scalar(0.5).component_div(&size)).add_scalar(-0.5);
            PrintSample {
                position: centred_fraction.component_mul(&Vector2::new(1.0, marker.aspect_ratio())),
                colour,
                luma: colour.dot(&LUMA_WEIGHTS),
                weight: 1.0 / (1.0 + (contrast / HALF_WEIGHT_CONTRAST).powi(2)),
            }
        };
        let mut samples: Vec<_> = (0..SAMPLE_COUNT).map(create_sample).collect();
        samples.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        Self {
            samples,
            footprint: 1.0 / size.x,
        }
    }

    /// Returns a point with high contrast. Consecutive values of `index` cycle through all of them.
    pub fn get_edge_point(&self, index: usize) -> Point {
        (self.samples[SAMPLE_COUNT - 1 - index % EDGE_POINT_COUNT].position).cast()
    }

    /// Replaces `observed_samples` with the samples that are in the frame and outside `mask`.
    pub fn observe_samples(
        &self,
        colours: &FrameColours,
        marker_to_frame: &Matrix3<f32>,
        mask: &OcclusionMask,
        observed_samples: &mut Vec<ObservedSample>,
    ) {
        // The square root of the Jacobian's determinant at the marker's centre.
        let scale = (marker_to_frame.determinant() / marker_to_frame.m33.powi(3))
            .abs()
            .sqrt();
        let level =
            ((scale * self.footprint).log2() as usize).min(colours.pyramid.coarsest_level());
        let observe_sample = |&print: &PrintSample| {
            let projected = marker_to_frame * print.position.push(1.0);
            let pixel = projected.xy() / projected.z;
            if projected.z <= 0.0 || is_masked(mask, pixel) {
                return None;
            }
            let (mut colour, luma) = colours.sample_colour(pixel, level)?;
            if colours.chroma.is_none() {
                // Without chroma, the print's own gives white light and full saturation.
                colour = print.colour * (luma / print.luma.max(0.02));
            }
            Some(ObservedSample {
                print,
                colour,
                luma,
                weight: print.weight,
            })
        };
        observed_samples.clear();
        observed_samples.extend(self.samples.iter().filter_map(observe_sample));
    }
}

/// Returns true if `mask` covers any of the frame's `pixel`.
pub fn is_masked(mask: &OcclusionMask, pixel: Vector2<f32>) -> bool {
    let texel = pixel / mask.texel_size.max(1) as f32;
    mask.get_texel(texel.x as u32, texel.y as u32).coverage > 0
}

/// Reads sRGB colours from a frame's YUV planes.
pub struct FrameColours<'a> {
    pyramid: ImagePyramid<'a>,
    chroma: Option<&'a [[u8; 2]]>,
    yuv_to_rgb: Matrix4x3<f32>,
}

impl<'a> FrameColours<'a> {
    pub fn new(frame: &'a Frame, pyramid: ImagePyramid<'a>) -> Self {
        Self {
            pyramid,
            chroma: frame.chroma_pairs(),
            yuv_to_rgb: frame.encoding.to_rgb_matrix().into(),
        }
    }

    /// Returns the colour and luma at the frame's `pixel`, with the luma from pyramid `level`, or
    /// `None` outside the frame.
    fn sample_colour(&self, pixel: Vector2<f32>, level: usize) -> Option<(Vector3<f32>, f32)> {
        let level_pixel = (pixel.add_scalar(0.5) / (1 << level) as f32).add_scalar(-0.5);
        let luma = (self.pyramid.level(level)).sample_bilinear(level_pixel.x, level_pixel.y)?;
        let chroma_width = self.pyramid.level(0).width.div_ceil(2);
        let chroma_index = pixel.y as usize / 2 * chroma_width + pixel.x as usize / 2;
        let [cb, cr] = (self.chroma).map_or(Some(&[128; 2]), |pairs| pairs.get(chroma_index))?;
        let yuv = Vector3::new(luma, *cb, *cr).cast::<f32>() / 255.0;
        let colour = self.yuv_to_rgb.tr_mul(&yuv.push(1.0));
        Some((colour, colour.dot(&LUMA_WEIGHTS)))
    }

    /// Returns the mean colour of a grid of 8 by 8 points that spans the frame.
    pub fn compute_mean_colour(&self) -> Vector3<f32> {
        let frame = self.pyramid.level(0);
        let cell_size = Vector2::new(frame.width, frame.height).cast::<f32>() / 8.0;
        let sample_cell = |index: u8| {
            let cell = Vector2::new(index % 8, index / 8).cast().add_scalar(0.5);
            let level = self.pyramid.coarsest_level();
            Some((self.sample_colour(cell.component_mul(&cell_size), level))?.0)
        };
        (0..64).filter_map(sample_cell).sum::<Vector3<f32>>() / 64.0
    }
}
