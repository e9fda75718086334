//! Estimates the room's light and the camera's image quality, by comparing the frame with the print.

mod colour_response;
mod image_quality;
mod print_samples;
mod shading;

use nalgebra::{SVector, Vector1, Vector3};
pub use print_samples::PrintSamples;

use crate::frame::Frame;
use crate::homography::transform_point;
use crate::patch_tracking::DistortionModel;
use crate::pyramid::ImagePyramid;
use crate::reference::ReferenceImage;
use crate::tracking_result::{Appearance, OcclusionMask, convert_slope_to_direction};
use crate::world::MatView;
use colour_response::{ColourResponse, fit_colour_response};
use image_quality::{measure_blur_variance, measure_noise_sigma};

use print_samples::{FrameColours, ObservedSample, SAMPLE_COUNT, is_masked};
use shading::{LightEvidence, compute_light_slope, fit_shading};

/// The time constants of the estimates, in seconds. Colour follows the camera's automatic exposure,
/// whereas a shadow that swings would be noticed.
const COLOUR_SECONDS: f32 = 0.2;
const IMAGE_QUALITY_SECONDS: f32 = 0.7;
const LIGHT_DIRECTION_SECONDS: f32 = 4.0;
/// The light is measured in one of this many frames, and the image quality in the next. Their scattered
/// reads miss the cache, and both change slowly.
const MEASUREMENT_PERIOD: u32 = 3;
/// With fewer visible samples than this, the light keeps its last estimate.
const MIN_SAMPLE_COUNT: usize = 24;
/// The blur is the median over this many patches of each frame.
const BLUR_PATCH_COUNT: usize = 3;
/// A longer motion blur than this, in pixels, hides the lens's.
const MAX_MOTION_BLUR: f64 = 8.0;
/// The limit of one frame's blur variance, in pixels squared.
const MAX_BLUR_VARIANCE: f32 = 12.0;

/// An exponential moving average that starts as the plain mean, so that it has no initial bias.
struct MovingAverage<const N: usize> {
    value: SVector<f32, N>,
    sample_count: f32,
}

impl<const N: usize> Default for MovingAverage<N> {
    fn default() -> Self {
        Self {
            value: SVector::zeros(),
            sample_count: 0.0,
        }
    }
}

impl<const N: usize> MovingAverage<N> {
    /// Adds `sample` with at least the weight `min_gain`, and returns the new average.
    fn add_sample(&mut self, sample: SVector<f32, N>, min_gain: f32) -> SVector<f32, N> {
        self.sample_count += 1.0;
        self.value += (sample - self.value) * min_gain.clamp(1.0 / self.sample_count, 1.0);
        self.value
    }
}

#[derive(Default)]
struct Averages {
    white_level: MovingAverage<3>,
    black_level: MovingAverage<3>,
    saturation: MovingAverage<1>,
    surround_colour: MovingAverage<3>,
    light_evidence: MovingAverage<3>,
    blur_variance: MovingAverage<1>,
    noise_sigma: MovingAverage<1>,
}

/// A frame in which the anchor's mat was measured.
pub struct AppearanceInput<'a> {
    pub frame: &'a Frame,
    pub pyramid: ImagePyramid<'a>,
    /// The seconds since the previous frame.
    pub interval: f32,
    pub mat_view: &'a MatView,
    pub reference: &'a ReferenceImage,
    pub print_samples: &'a PrintSamples,
    /// The most recent mask, whose pixels are ignored.
    pub mask: &'a OcclusionMask,
}

struct LightMeasurement {
    response: ColourResponse,
    surround_colour: Vector3<f32>,
    evidence: LightEvidence,
}

/// Smooths the measurements of an [`Appearance`] over time.
pub struct AppearanceEstimator {
    observed_samples: Vec<ObservedSample>,
    averages: Averages,
    /// The last measurement, which the averages approach in every frame.
    light: Option<LightMeasurement>,
    phase: u32,
    next_edge_index: usize,
}

impl AppearanceEstimator {
    pub fn new() -> Self {
        Self {
            observed_samples: Vec::with_capacity(SAMPLE_COUNT),
            averages: Averages::default(),
            light: None,
            phase: 0,
            next_edge_index: 0,
        }
    }

    /// Discards the history, for a new mat.
    pub fn reset(&mut self) {
        (self.averages, self.light, self.phase) = (Averages::default(), None, 0);
    }

    /// Updates the fields of `appearance` that `input` can measure.
    pub fn update_appearance(&mut self, input: &AppearanceInput, appearance: &mut Appearance) {
        appearance.exposure_seconds = input.mat_view.view.exposure_seconds as f32;
        match self.phase {
            0 => self.light = self.measure_light(input),
            1 => self.update_image_quality(input, appearance),
            _ => {}
        }
        self.phase = (self.phase + 1) % MEASUREMENT_PERIOD;
        self.smooth_light(input.interval, appearance);
    }

    fn measure_light(&mut self, input: &AppearanceInput) -> Option<LightMeasurement> {
        let (view, samples) = (&input.mat_view.view, &mut self.observed_samples);
        let colours = FrameColours::new(input.frame, input.pyramid);
        let marker_to_frame = view.to_homography().cast();
        (input.print_samples).observe_samples(&colours, &marker_to_frame, input.mask, samples);
        if samples.len() < MIN_SAMPLE_COUNT {
            return None;
        }
        let shading = fit_shading(samples)?;
        let camera_position = view.pose.rotation.inverse() * -view.pose.translation;
        Some(LightMeasurement {
            response: fit_colour_response(samples)?,
            surround_colour: colours.compute_mean_colour(),
            evidence: shading.compute_light_evidence(camera_position.cast()),
        })
    }

    fn smooth_light(&mut self, interval: f32, appearance: &mut Appearance) {
        let (Some(light), averages) = (&self.light, &mut self.averages) else {
            return;
        };
        let (response, gain) = (&light.response, interval / COLOUR_SECONDS);
        let smooth = |average: &mut MovingAverage<3>, colour: Vector3<f32>| {
            let colour = colour.map(|value| value.clamp(-0.25, 1.5));
            average.add_sample(colour, gain).into()
        };
        appearance.white_level = smooth(&mut averages.white_level, response.white_level);
        appearance.black_level = smooth(&mut averages.black_level, response.black_level);
        appearance.surround_colour = smooth(&mut averages.surround_colour, light.surround_colour);
        let saturation = Vector1::new(response.saturation);
        appearance.saturation = averages.saturation.add_sample(saturation, gain).x;
        let gain = interval / LIGHT_DIRECTION_SECONDS;
        let evidence = averages.light_evidence.add_sample(light.evidence, gain);
        appearance.light_direction = convert_slope_to_direction(compute_light_slope(evidence));
    }

    fn update_image_quality(&mut self, input: &AppearanceInput, appearance: &mut Appearance) {
        let (frame, gain) = (
            input.pyramid.level(0),
            MEASUREMENT_PERIOD as f32 * input.interval / IMAGE_QUALITY_SECONDS,
        );
        let noise_sigma = Vector1::new(measure_noise_sigma(frame));
        let noise_sigma = self.averages.noise_sigma.add_sample(noise_sigma, gain).x;
        appearance.noise_sigma = noise_sigma / 255.0;

        let marker_to_frame = input.mat_view.view.to_homography();
        let Some(frame_to_marker) = marker_to_frame.try_inverse() else {
            return;
        };
        let measure_patch = |index: usize| {
            let point = input.print_samples.get_edge_point(index);
            let pixel = transform_point(&marker_to_frame, point);
            let motion_blur = input.mat_view.compute_blur(point);
            if motion_blur.norm() > MAX_MOTION_BLUR || is_masked(input.mask, pixel.cast()) {
                return None;
            }
            let print = (input.reference, &frame_to_marker);
            measure_blur_variance(frame, pixel, print, motion_blur, noise_sigma)
        };
        let (mut variances, mut count) = ([0.0; BLUR_PATCH_COUNT], 0);
        let indices = self.next_edge_index..self.next_edge_index + BLUR_PATCH_COUNT;
        self.next_edge_index = indices.end % SAMPLE_COUNT;
        for variance in indices.filter_map(measure_patch) {
            variances[count] = variance.clamp(0.0, MAX_BLUR_VARIANCE);
            count += 1;
        }
        if count > 0 {
            let (_, median, _) =
                variances[..count].select_nth_unstable_by((count - 1) / 2, f32::total_cmp);
            let variance = (self.averages.blur_variance).add_sample(Vector1::new(*median), gain);
            appearance.blur_sigma = variance.x.sqrt();
        }
    }
}
