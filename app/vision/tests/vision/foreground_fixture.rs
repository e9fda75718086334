//! A simulated scene with hands and blocks, filmed by a noisy camera under any light.

use picnic_vision::{
    CardPlacement, DetectorKind, Foreground, MarkerImage, RestingObject, SimulatedBlock,
    SimulatedHand, Viewpoint,
};

use crate::fixture::{FRAME_SIZE, HONEY, MEADOW, TrackingFixture, create_viewpoint};

/// From the palest to the darkest.
pub const SKIN_COLOURS: [[u8; 3]; 5] = [
    [244, 208, 186],
    [220, 170, 134],
    [182, 126, 88],
    [134, 88, 58],
    [84, 54, 40],
];

/// Maps a pixel's position and colour to what the camera records.
pub type Light = Box<dyn Fn([f32; 2], [f32; 3]) -> [f32; 3]>;

pub struct ForegroundScene {
    pub fixture: TrackingFixture,
    pub viewpoint: Viewpoint,
    /// Added to the viewpoint's orbit in each frame, in degrees.
    pub orbit_step: f32,
    pub cards: Vec<CardPlacement<'static>>,
    pub light: Option<Light>,
    rng: fastrand::Rng,
}

impl ForegroundScene {
    /// Films `print`, and tracks it as the meadow, with the honey card.
    pub fn new(print: &MarkerImage) -> Self {
        Self::with_marker(print, &MEADOW)
    }

    pub fn with_marker(print: &MarkerImage, marker: &MarkerImage) -> Self {
        Self {
            fixture: TrackingFixture::with_mat(
                print,
                &[marker.clone(), HONEY.clone()],
                DetectorKind::Portable,
            ),
            viewpoint: create_viewpoint(1.4, 42.0, -8.0),
            orbit_step: 0.1,
            cards: Vec::new(),
            light: None,
            rng: fastrand::Rng::with_seed(24),
        }
    }

    pub fn render_frame(&mut self) {
        self.viewpoint.orbit += self.orbit_step.to_radians();
        self.fixture.render_frame(&self.viewpoint, &self.cards);
        let frame = &mut self.fixture.frame;
        if let Some(light) = &self.light {
            for (index, pixel) in (0..).zip(frame.rgba.as_chunks_mut::<4>().0) {
                let position =
                    [index % FRAME_SIZE.0, index / FRAME_SIZE.0].map(|value| value as f32);
                let colour = light(position, [pixel[0], pixel[1], pixel[2]].map(f32::from));
                pixel[..3].copy_from_slice(&colour.map(|channel| channel as u8));
            }
            frame.compute_yuv_planes();
        }
        for luma in &mut frame.grey {
            *luma = luma.saturating_add_signed(self.rng.i8(-5..=5));
        }
        frame.timestamp_seconds += 1.0 / 30.0;
    }

    pub fn run_frame(&mut self) -> Foreground {
        self.render_frame();
        self.fixture.track_frame().foreground
    }

    /// Returns the foreground of the last of `frame_count` frames.
    pub fn run_frames(&mut self, frame_count: usize) -> Foreground {
        (1..frame_count).for_each(|_| drop(self.run_frame()));
        self.run_frame()
    }

    pub fn compute_truth(&self, actual: &Foreground) -> Foreground {
        (self.fixture.camera).compute_true_foreground(&self.viewpoint, actual.mask.texel_size)
    }

    /// Returns the intersection over union of `actual` and the true mask, in the whole frame.
    pub fn measure_iou(&self, actual: &Foreground) -> f32 {
        let expected = self.compute_truth(actual).mask;
        let (mut intersection, mut union) = (0.0, 0.0);
        for (index, texel) in (0..).zip(&expected.texels) {
            let actual_texel = actual
                .mask
                .get_texel(index % expected.size[0], index / expected.size[0]);
            let [is_actual, is_expected] = [actual_texel, *texel].map(|texel| texel.coverage > 127);
            intersection += f32::from(is_actual && is_expected);
            union += f32::from(is_actual || is_expected);
        }
        intersection / union
    }

    /// Asserts that `frame_count` frames have no mask, hand or object.
    pub fn assert_empty_frames(&mut self, frame_count: usize, case: &str) {
        for index in 0..frame_count {
            let foreground = self.run_frame();
            let counts = (
                count_covered_texels(&foreground),
                foreground.hands.len(),
                foreground.objects.len(),
            );
            assert_eq!(counts, (0, 0, 0), "{case}, frame {index}");
        }
    }
}

pub fn count_covered_texels(foreground: &Foreground) -> usize {
    (foreground.mask.texels.iter())
        .filter(|texel| texel.coverage > 127)
        .count()
}

/// Returns a hand that comes from beyond the mat's near edge, and reaches its centre at `step` 16.
pub fn create_reaching_hand(step: usize, colour: [u8; 3]) -> SimulatedHand {
    let distance = 0.8 - 0.05 * step as f32;
    SimulatedHand {
        centre: [0.1 + 0.3 * distance, 0.1 + distance],
        azimuth: 0.4,
        colour,
        ..SimulatedHand::default()
    }
}

pub fn create_block(centre: [f32; 2], side: f32, colour: [u8; 3]) -> SimulatedBlock {
    SimulatedBlock {
        shape: RestingObject {
            id: 0,
            centre,
            half_size: [side / 2.0; 2],
            yaw: 0.6,
            height: side,
        },
        colour,
    }
}

/// Returns the meadow with `edit` applied to each pixel's position, in mat widths, and colour.
pub fn edit_meadow(mut edit: impl FnMut([f32; 2], [u8; 3]) -> [u8; 3]) -> MarkerImage {
    let mut image = MEADOW.to_downscaled_rgb(1000);
    let (width, height) = (image.width() as f32, image.height() as f32);
    for (x, y, pixel) in image.enumerate_pixels_mut() {
        pixel.0 = edit(
            [x as f32 / width - 0.5, (y as f32 - height / 2.0) / width],
            pixel.0,
        );
    }
    MarkerImage::from_rgb(image).unwrap()
}
