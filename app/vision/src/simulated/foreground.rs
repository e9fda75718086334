//! Ray traces a hand and blocks over the table, with their shadows, and gives their ground truth.

use nalgebra::{Matrix3, Matrix3x4, Vector3};

use super::hand::SimulatedHand;
use super::solid::{Ray, Solid};
use super::texture::PackedColour;
use super::{SPAN_LENGTH, Viewpoint, compute_span_centre};
use crate::homography::Point;
use crate::tracking_result::{Foreground, MaskTexel, OcclusionMask, RestingObject};

/// The unit vector toward the light, in mat coordinates.
const LIGHT_DIRECTION: Vector3<f32> = Vector3::new(-0.48, -0.36, -0.8);
/// The fraction of the light that has no direction, and that therefore reaches a shadow.
const AMBIENT_FRACTION: f32 = 0.62;
/// The half width of a penumbra at its caster, and its growth per unit of distance.
const PENUMBRA: (f32, f32) = (0.008, 0.16);

/// An upright block on the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SimulatedBlock {
    /// Its footprint and height.
    pub shape: RestingObject,
    /// Its colour in full light, in sRGB.
    pub colour: [u8; 3],
}

/// The things between the simulated camera and the table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SimulatedForeground {
    /// The hand, if there is one.
    pub hand: Option<SimulatedHand>,
    /// The blocks.
    pub blocks: Vec<SimulatedBlock>,
}

struct Part {
    solid: Solid,
    colour: [u8; 3],
    is_hand: bool,
}

struct Hit<'a> {
    part: &'a Part,
    /// The fraction of the pixel that any part covers.
    coverage: f32,
    distance: f32,
    normal: Vector3<f32>,
}

/// A [`SimulatedForeground`] as seen from one viewpoint.
pub struct ForegroundRenderer<'a> {
    foreground: &'a SimulatedForeground,
    parts: Vec<Part>,
    focal_length: f32,
    mat_to_frame: Matrix3x4<f32>,
    pixel_to_direction: Matrix3<f32>,
    camera_position: Vector3<f32>,
}

impl<'a> ForegroundRenderer<'a> {
    pub fn new(
        foreground: &'a SimulatedForeground,
        viewpoint: &Viewpoint,
        intrinsics: Matrix3<f32>,
    ) -> Self {
        let (rotation, translation) = viewpoint.compute_pose();
        let (camera_to_mat, translation) = (Matrix3::from(rotation), Vector3::from(translation));
        let mut extrinsics = camera_to_mat.transpose().insert_column(3, 0.0);
        extrinsics.set_column(3, &translation);
        let hand_parts = foreground.hand.iter().flat_map(|hand| {
            hand.list_solids().map(|solid| Part {
                solid,
                colour: hand.colour,
                is_hand: true,
            })
        });
        let block_parts = foreground.blocks.iter().map(|block| Part {
            solid: Solid::from(&block.shape),
            colour: block.colour,
            is_hand: false,
        });
        Self {
            foreground,
            parts: hand_parts.chain(block_parts).collect(),
            focal_length: intrinsics.m11,
            mat_to_frame: intrinsics * extrinsics,
            pixel_to_direction: camera_to_mat * intrinsics.try_inverse().unwrap_or_default(),
            camera_position: -(camera_to_mat * translation),
        }
    }

    /// Draws the shadows, and then the parts, over `span`, which starts at the pixel `start`.
    pub fn render_span(&self, start: Point, span: &mut [PackedColour; SPAN_LENGTH]) {
        if self.parts.is_empty() {
            return;
        }
        let centre_ray = self.create_ray(compute_span_centre(start));
        let span_angle = SPAN_LENGTH as f32 / self.focal_length;
        let visible_parts = self.select_parts(|solid| {
            let (distance, clearance) = solid.compute_clearance(&centre_ray);
            clearance < span_angle * (distance.abs() + 0.2)
        });
        let shadow_casters = self.select_parts(|solid| {
            create_shadow_ray(&centre_ray).is_some_and(|shadow_ray| {
                let span_width = span_angle * (shadow_ray.origin - centre_ray.origin).norm();
                compute_shadow(solid, &shadow_ray, span_width) > 0.0
            })
        });
        if visible_parts.is_empty() && shadow_casters.is_empty() {
            return;
        }
        for (x, colour) in (0..).zip(span) {
            let ray = self.create_ray(start + Point::new(f64::from(x), 0.0));
            if let Some(shadow_ray) = create_shadow_ray(&ray) {
                let shadow = (shadow_casters.iter())
                    .map(|part| compute_shadow(&part.solid, &shadow_ray, 0.0))
                    .fold(0.0, f32::max);
                let weight = 256.0 * shadow * (1.0 - AMBIENT_FRACTION);
                *colour = colour.mix(PackedColour::new([0; 3]), weight as u32);
            }
            if let Some(hit) = self.trace_ray(&ray, visible_parts.iter().copied(), 1.0) {
                let diffuse = 0.5 + 0.5 * hit.normal.dot(&LIGHT_DIRECTION);
                let brightness = 0.4 + 0.6 * diffuse;
                let shaded_colour = hit
                    .part
                    .colour
                    .map(|value| (f32::from(value) * brightness) as u8);
                *colour = colour.mix(
                    PackedColour::new(shaded_colour),
                    (256.0 * hit.coverage) as u32,
                );
            }
        }
    }

    /// Returns the ground truth for a frame of `frame_size` pixels. Its mask spans the frame.
    pub fn compute_truth(&self, frame_size: [u32; 2], texel_size: u32) -> Foreground {
        let size = frame_size.map(|side| side.div_ceil(texel_size));
        let compute_texel = |index: u32| {
            let pixel = [index % size[0], index / size[0]]
                .map(|texel| (f64::from(texel) + 0.5) * f64::from(texel_size) - 0.5);
            let ray = self.create_ray(pixel.into());
            let hit = self.trace_ray(&ray, self.parts.iter(), texel_size as f32)?;
            let depth = (self.mat_to_frame * ray.compute_point(hit.distance).push(1.0)).z;
            Some(MaskTexel {
                coverage: (255.0 * hit.coverage) as u8,
                depth: (depth / MaskTexel::DEPTH_UNIT).round() as u8,
                is_hand: hit.part.is_hand,
            })
        };
        let SimulatedForeground { hand, blocks } = self.foreground;
        Foreground {
            mask: OcclusionMask {
                texel_size,
                origin: [0; 2],
                size,
                texels: (0..size[0] * size[1])
                    .map(|index| compute_texel(index).unwrap_or_default())
                    .collect(),
                mat_to_frame: self.mat_to_frame.transpose().into(),
            },
            hands: (hand.iter())
                .map(|hand| hand.compute_true_hand(self.camera_position))
                .collect(),
            objects: blocks.iter().map(|block| block.shape).collect(),
        }
    }

    fn select_parts(&self, predicate: impl Fn(&Solid) -> bool) -> Vec<&Part> {
        (self.parts.iter().filter(|part| predicate(&part.solid))).collect()
    }

    fn create_ray(&self, pixel: Point) -> Ray {
        Ray {
            origin: self.camera_position,
            direction: (self.pixel_to_direction * pixel.cast::<f32>().push(1.0)).normalize(),
        }
    }

    /// Returns the nearest of `parts` on `ray`, with edges filtered over `filter_width` pixels.
    fn trace_ray<'p>(
        &self,
        ray: &Ray,
        parts: impl Iterator<Item = &'p Part>,
        filter_width: f32,
    ) -> Option<Hit<'p>> {
        let hits = parts.filter_map(|part| {
            let (distance, clearance) = part.solid.compute_clearance(ray);
            let coverage = 0.5 - clearance * self.focal_length / (distance * filter_width);
            (distance > 0.0 && coverage > 0.0).then(|| {
                let (distance, normal) = part.solid.intersect_ray(ray);
                Hit {
                    part,
                    coverage: coverage.min(1.0),
                    distance,
                    normal,
                }
            })
        });
        hits.reduce(|first, second| Hit {
            coverage: first.coverage.max(second.coverage),
            ..std::cmp::min_by(first, second, |a, b| a.distance.total_cmp(&b.distance))
        })
    }
}

/// Returns the ray toward the light from where `view_ray` meets the table, if it does.
fn create_shadow_ray(view_ray: &Ray) -> Option<Ray> {
    (view_ray.direction.z > 1e-3).then(|| Ray {
        origin: view_ray.compute_point(-view_ray.origin.z / view_ray.direction.z),
        direction: LIGHT_DIRECTION,
    })
}

/// Returns the fraction of the light that `solid`, dilated by `dilation`, blocks on `shadow_ray`.
fn compute_shadow(solid: &Solid, shadow_ray: &Ray, dilation: f32) -> f32 {
    let (distance, clearance) = solid.compute_clearance(shadow_ray);
    let half_width = PENUMBRA.0 + PENUMBRA.1 * distance.max(0.0);
    let fraction = (0.5 - 0.5 * (clearance - dilation) / half_width).clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}
