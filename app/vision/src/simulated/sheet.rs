//! Renders one printed sheet on the table: its image, white margin and shadow.

use nalgebra::{Matrix2, Rotation2};

use super::texture::{PackedColour, Texture};
use super::{CardPlacement, SHADOW_COLOUR, SPAN_LENGTH, compute_span_centre};
use crate::homography::{Homography, Point, compute_jacobian, from_affine, transform_point};

const PAPER_COLOUR: PackedColour = PackedColour::new([253, 251, 245]);
/// The margin and shadow widths of a mat, in mat widths. A card's scale with the square root of its
/// width.
const MARGIN: f64 = 0.02;
const SHADOW_WIDTH: f64 = 0.016;

pub struct Sheet<'a> {
    texture: &'a Texture,
    /// The homography from frame pixels to marker coordinates.
    frame_to_marker: Homography,
    half_size: Point,
    margin: f64,
    shadow_width: f64,
    /// The shadow's offset, directed away from the lamp.
    shadow_offset: Point,
}

impl<'a> Sheet<'a> {
    pub fn new(card: &CardPlacement, texture: &'a Texture, frame_to_table: &Homography) -> Self {
        let width = f64::from(card.width);
        let inverse_rotation = Rotation2::new(-f64::from(card.rotation)).into_inner();
        let centre = Point::from(card.centre.map(f64::from));
        let shadow_width = SHADOW_WIDTH / width.sqrt();
        Self {
            texture,
            frame_to_marker: from_affine(
                inverse_rotation / width,
                -inverse_rotation * centre / width,
            ) * frame_to_table,
            half_size: Point::new(0.5, f64::from(card.marker.aspect_ratio()) / 2.0),
            margin: MARGIN / width.sqrt(),
            shadow_width,
            shadow_offset: inverse_rotation * Point::new(0.15, 0.25) * shadow_width,
        }
    }

    /// Returns true if the span at `start` lies entirely inside this sheet's image.
    pub fn covers_span(&self, start: Point) -> bool {
        let is_inside = |end: &Point| (self.half_size - end.abs()).min() > self.margin;
        self.project_span_ends(start).iter().all(is_inside)
    }

    pub fn render_span(&self, start: Point, span: &mut [PackedColour; SPAN_LENGTH]) {
        let [first, last] = self.project_span_ends(start);
        let outside_distance = first.inf(&last).sup(&-first.sup(&last)) - self.half_size;
        if outside_distance.max() > self.margin + 2.0 * self.shadow_width {
            return;
        }
        let jacobian = compute_jacobian(&self.frame_to_marker, compute_span_centre(start));
        let to_texture = Matrix2::from_diagonal(&self.half_size.map(|half_size| 0.5 / half_size));
        let to_texture = from_affine(to_texture, Point::repeat(0.5)) * self.frame_to_marker;
        let texels = self.texture.sample_span::<false>(&to_texture, start);
        if self.covers_span(start) {
            *span = texels;
            return;
        }

        let (half_size, shadow_offset) = (
            self.half_size.cast::<f32>(),
            self.shadow_offset.cast::<f32>(),
        );
        let (margin, shadow_width) = (self.margin as f32, self.shadow_width as f32);
        let sharpness = [0, 1].map(|axis| 0.8 / jacobian.row(axis).norm() as f32);
        // The fraction of a pixel within `dilation` of the image, for the given edge `sharpness`.
        let coverage = |x: f32, y: f32, dilation: f32, sharpness: [f32; 2]| {
            let axis_coverage = |coordinate: f32, half_size: f32, sharpness: f32| {
                (0.5 + (half_size + dilation - coordinate.abs()) * sharpness).clamp(0.0, 1.0)
            };
            axis_coverage(x, half_size.x, sharpness[0])
                * axis_coverage(y, half_size.y, sharpness[1])
        };
        for (i, (colour, texel)) in span.iter_mut().zip(texels).enumerate() {
            // Depth is constant along a row, so linear interpolation is exact.
            let [x, y] = first
                .lerp(&last, i as f64 / SPAN_LENGTH as f64)
                .cast::<f32>()
                .into();
            let shadow_coverage = coverage(
                x - shadow_offset.x,
                y - shadow_offset.y,
                margin,
                [0.6 / shadow_width; 2],
            );
            *colour = colour.mix(
                SHADOW_COLOUR,
                (110.0 * shadow_coverage * shadow_coverage) as u32,
            );
            *colour = colour.mix(
                PAPER_COLOUR,
                (256.0 * coverage(x, y, margin, sharpness)) as u32,
            );
            *colour = colour.mix(texel, (256.0 * coverage(x, y, 0.0, sharpness)) as u32);
        }
    }

    fn project_span_ends(&self, start: Point) -> [Point; 2] {
        [0.0, SPAN_LENGTH as f64]
            .map(|x| transform_point(&self.frame_to_marker, start + Point::new(x, 0.0)))
    }
}
