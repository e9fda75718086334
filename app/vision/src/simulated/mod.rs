//! A simulated camera: a software renderer of a mat, its cards, a hand and blocks on a table.

mod foreground;
mod hand;
mod sheet;
mod solid;
mod texture;
mod wood;

use std::sync::{LazyLock, OnceLock};

use nalgebra::{Matrix2, Matrix3, Vector3};

use crate::frame::Frame;
use crate::homography::{Homography, Point, from_affine, transform_point};
use crate::marker_image::MarkerImage;
use crate::tracking_result::Foreground;
use foreground::ForegroundRenderer;
pub use foreground::{SimulatedBlock, SimulatedForeground};
pub use hand::SimulatedHand;
use sheet::Sheet;
use texture::{PackedColour, Texture};

const MAX_TEXTURE_SIDE: u32 = 2048;
/// Unused card textures are evicted when the cache exceeds this size.
const MAX_CACHED_CARDS: usize = 32;
/// Pixels are rendered in spans of this length, which share their filter parameters.
const SPAN_LENGTH: usize = 32;
const LAMP_POSITION: Point = Point::new(-0.2, 0.1);
const WALL_COLOUR: PackedColour = PackedColour::new([236, 222, 200]);
const SHADOW_COLOUR: PackedColour = PackedColour::new([70, 42, 24]);

static TABLE_TEXTURE: LazyLock<Texture> =
    LazyLock::new(|| Texture::new(wood::generate_wood_texture()));

/// The simulated camera's position, in spherical coordinates around a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The distance from `target`, in mat widths.
    pub distance: f32,
    /// The angle from straight down, in radians.
    pub tilt: f32,
    /// The azimuth in radians: 0 is at the mat's bottom edge and π/2 is at its right edge.
    pub orbit: f32,
    /// The look-at point, in mat coordinates.
    pub target: [f32; 3],
}

/// The placement of a card on the mat or beside it.
#[derive(Clone, Copy)]
pub struct CardPlacement<'a> {
    /// The card's image.
    pub marker: &'a MarkerImage,
    /// The card's centre, in mat coordinates.
    pub centre: [f32; 2],
    /// The card's width, in mat widths.
    pub width: f32,
    /// The rotation in radians, clockwise as seen from above.
    pub rotation: f32,
}

impl Viewpoint {
    /// Returns the mat's ground-truth rotation, in row-major order, and translation.
    pub fn compute_pose(&self) -> ([[f32; 3]; 3], [f32; 3]) {
        let ((sin_tilt, cos_tilt), (sin, cos)) = (self.tilt.sin_cos(), self.orbit.sin_cos());
        let rotation = Matrix3::from_rows(&[
            [cos, -sin, 0.0].into(),
            [cos_tilt * sin, cos_tilt * cos, sin_tilt].into(),
            [-sin_tilt * sin, -sin_tilt * cos, cos_tilt].into(),
        ]);
        let mut translation = -(rotation * Vector3::from(self.target));
        translation.z += self.distance;
        (rotation.transpose().into(), translation.into())
    }
}

/// Renders a mat on a wooden table. The output is deterministic.
pub struct SimulatedCamera {
    /// The hand and blocks in later frames. There are none at first.
    pub foreground: SimulatedForeground,
    width: u32,
    height: u32,
    mat: MarkerImage,
    /// Created for the first frame, since the app has a camera for every story and may show only one.
    mat_texture: OnceLock<Texture>,
    card_textures: Vec<(MarkerImage, Texture)>,
}

impl SimulatedCamera {
    /// The focal length, relative to the frame's longer side.
    pub const FOCAL_RATIO: f32 = 0.85;

    /// Generates the wood of a square of the table, 3.6 mat widths across.
    pub fn generate_table_texture() -> image::RgbImage {
        wood::generate_wood_texture()
    }

    /// Creates a camera that renders `mat` into frames of `width` by `height` pixels.
    pub fn new(mat: &MarkerImage, width: u32, height: u32) -> Self {
        Self {
            foreground: SimulatedForeground::default(),
            width,
            height,
            mat: mat.clone(),
            mat_texture: OnceLock::new(),
            card_textures: Vec::new(),
        }
    }

    /// The focal length in pixels.
    pub fn focal_length(&self) -> f32 {
        Self::FOCAL_RATIO * self.width.max(self.height) as f32
    }

    /// Overwrites every field of `frame` except `number`. Later `cards` are drawn over earlier
    /// ones.
    pub fn render_frame(
        &mut self,
        viewpoint: &Viewpoint,
        cards: &[CardPlacement],
        frame: &mut Frame,
    ) {
        self.cache_card_textures(cards);
        frame.resize(self.width, self.height);
        let frame_to_table = self.compute_frame_to_table(viewpoint);
        let mat = CardPlacement {
            marker: &self.mat,
            centre: [0.0; 2],
            width: 1.0,
            rotation: 0.0,
        };
        let mat_texture = self.mat_texture.get_or_init(|| create_texture(&self.mat));
        let mut sheets = vec![Sheet::new(&mat, mat_texture, &frame_to_table)];
        for card in cards {
            let cache_entry = self
                .card_textures
                .iter()
                .find(|(marker, _)| marker.ptr_eq(card.marker));
            sheets
                .extend(cache_entry.map(|(_, texture)| Sheet::new(card, texture, &frame_to_table)));
        }

        let foreground_renderer = self.create_foreground_renderer(viewpoint);

        let rows = frame
            .rgba
            .as_chunks_mut::<4>()
            .0
            .chunks_mut(self.width.max(1) as usize);
        for (y, row) in rows.enumerate() {
            for (i, pixels) in row.chunks_mut(SPAN_LENGTH).enumerate() {
                let start = Point::new((i * SPAN_LENGTH) as f64, y as f64);
                let mut span = [WALL_COLOUR; SPAN_LENGTH];
                // The camera never rolls, so a whole row is above the horizon or below it.
                if (frame_to_table * start.push(1.0)).z > 1e-3 {
                    let covering_index = sheets.iter().rposition(|sheet| sheet.covers_span(start));
                    if covering_index.is_none() {
                        span = Self::render_table_span(&frame_to_table, start);
                    }
                    sheets[covering_index.unwrap_or(0)..]
                        .iter()
                        .for_each(|sheet| sheet.render_span(start, &mut span));
                }
                foreground_renderer.render_span(start, &mut span);
                for (pixel, colour) in pixels.iter_mut().zip(span) {
                    *pixel = colour.to_rgba();
                }
            }
        }
        frame.compute_yuv_planes();
    }

    /// Returns the ground truth of `foreground` from `viewpoint`. Its mask spans the whole frame,
    /// in texels of `texel_size` pixels.
    pub fn compute_true_foreground(&self, viewpoint: &Viewpoint, texel_size: u32) -> Foreground {
        self.create_foreground_renderer(viewpoint)
            .compute_truth([self.width, self.height], texel_size)
    }

    fn create_foreground_renderer(&self, viewpoint: &Viewpoint) -> ForegroundRenderer<'_> {
        ForegroundRenderer::new(
            &self.foreground,
            viewpoint,
            self.compute_intrinsics().cast(),
        )
    }

    fn compute_intrinsics(&self) -> Homography {
        let centre = Point::new(self.width.into(), self.height.into()).add_scalar(-1.0) / 2.0;
        from_affine(Matrix2::identity() * f64::from(self.focal_length()), centre)
    }

    fn cache_card_textures(&mut self, cards: &[CardPlacement]) {
        if self.card_textures.len() > MAX_CACHED_CARDS {
            self.card_textures
                .retain(|(marker, _)| cards.iter().any(|card| card.marker.ptr_eq(marker)));
        }
        for card in cards {
            if !self
                .card_textures
                .iter()
                .any(|(marker, _)| marker.ptr_eq(card.marker))
            {
                self.card_textures
                    .push((card.marker.clone(), create_texture(card.marker)));
            }
        }
    }

    /// Returns the homography from frame pixels to mat coordinates, or zero if the camera is in the
    /// table's plane.
    fn compute_frame_to_table(&self, viewpoint: &Viewpoint) -> Homography {
        let (rotation, translation) = viewpoint.compute_pose();
        let mut extrinsics = Matrix3::from(rotation).transpose();
        extrinsics.set_column(2, &Vector3::from(translation));
        (self.compute_intrinsics() * extrinsics.cast::<f64>())
            .try_inverse()
            .unwrap_or_default()
    }

    /// Renders the table span at `start`, lit by a lamp above the mat.
    fn render_table_span(frame_to_table: &Homography, start: Point) -> [PackedColour; SPAN_LENGTH] {
        let table_to_texture = from_affine(Matrix2::identity() / wood::PERIOD, Point::repeat(0.56));
        let [first, last] = [0.0, SPAN_LENGTH as f64].map(|x| {
            let squared_lamp_distance =
                (transform_point(frame_to_table, start + Point::new(x, 0.0)) - LAMP_POSITION)
                    .norm_squared();
            (256.0 * 52.0 * squared_lamp_distance / (squared_lamp_distance + 2.2)) as i32
        });
        let mut span =
            TABLE_TEXTURE.sample_span::<true>(&(table_to_texture * frame_to_table), start);
        for (x, colour) in (0..).zip(&mut span) {
            *colour = colour.mix(
                SHADOW_COLOUR,
                (first + (last - first) * x / SPAN_LENGTH as i32) as u32 >> 8,
            );
        }
        span
    }
}

fn create_texture(marker: &MarkerImage) -> Texture {
    Texture::new(marker.to_downscaled_rgb(MAX_TEXTURE_SIDE))
}

fn compute_span_centre(start: Point) -> Point {
    start + Point::new(SPAN_LENGTH as f64 / 2.0, 0.0)
}
