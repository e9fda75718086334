//! The paper of a die-cut sticker, whose edge follows the silhouette of any mesh.

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::shader::load_shader_library;

use super::{BlendMode, Material};

const SHADER: &str = "embedded://picnic_player/render/sticker_paper.wgsl";
/// The texture's width and height, in texels.
const RESOLUTION: usize = 128;
/// The greatest distance that the texture stores, in texels.
const MAX_DISTANCE: usize = 13;
/// The fraction of the unit square that a silhouette may span. The rest holds the border and shadow.
pub(crate) const SILHOUETTE_EXTENT: f32 = 0.77;

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "sticker_paper.wgsl");
}

/// A coverage mask of the unit square about the origin, whose y axis points up.
pub(crate) struct Silhouette(Vec<bool>);

impl Default for Silhouette {
    fn default() -> Self {
        Self(vec![false; RESOLUTION * RESOLUTION])
    }
}

impl Silhouette {
    /// Covers every texel that the triangle touches, so that a thin part leaves no gaps.
    pub fn add_triangle(&mut self, corners: [Vec2; 3]) {
        let size = RESOLUTION as f32;
        let [a, b, c] = corners.map(|point| (point * Vec2::new(1.0, -1.0) + 0.5) * size);
        let [min, max] = [a.min(b).min(c), a.max(b).max(c)].map(|point| {
            point
                .clamp(Vec2::ZERO, Vec2::splat(size - 1.0))
                .as_usizevec2()
        });
        let winding = (b - a).perp_dot(c - a).signum();
        for y in min.y..=max.y {
            for x in min.x..=max.x {
                let centre = Vec2::new(x as f32, y as f32) + 0.5;
                let is_within_edge = |(start, end): (Vec2, Vec2)| {
                    let edge = end - start;
                    winding * edge.perp_dot(centre - start) >= -0.5 * edge.abs().element_sum()
                };
                self.0[y * RESOLUTION + x] |=
                    [(a, b), (b, c), (c, a)].into_iter().all(is_within_edge);
            }
        }
    }

    /// Returns each texel's distance to the nearest covered one, from 0 to 255 at [`MAX_DISTANCE`].
    fn compute_distances(&self) -> Vec<u8> {
        let limit = (MAX_DISTANCE * MAX_DISTANCE) as u16;
        let mut squares: Vec<_> = (self.0.iter())
            .map(|&is_covered| if is_covered { 0 } else { limit })
            .collect();
        // The squared distance is separable: minimise along the rows, and then along the columns.
        for stride in [1, RESOLUTION] {
            let minimise = |index: usize| {
                let position = index / stride % RESOLUTION;
                let end = (position + MAX_DISTANCE).min(RESOLUTION);
                let candidates = (position.saturating_sub(MAX_DISTANCE)..end).map(|other| {
                    squares[index - position * stride + other * stride]
                        + other.abs_diff(position).pow(2) as u16
                });
                candidates.fold(limit, u16::min)
            };
            squares = (0..squares.len()).map(minimise).collect();
        }
        let to_byte = |&square: &u16| (255.0 * (f32::from(square) / f32::from(limit)).sqrt()) as u8;
        squares.iter().map(to_byte).collect()
    }

    /// Returns the material of a unit quad. A `MeshTag` of 1 shows the paper, and 0 an outline.
    pub fn create_material(&self, images: &mut Assets<Image>) -> Material {
        let size = Extent3d {
            width: RESOLUTION as u32,
            height: RESOLUTION as u32,
            ..default()
        };
        let mut image = Image::new(
            size,
            TextureDimension::D2,
            self.compute_distances(),
            TextureFormat::R8Unorm,
            RenderAssetUsages::RENDER_WORLD,
        );
        image.sampler = ImageSampler::linear();
        let mut material = Material::new(SHADER, BlendMode::Alpha);
        material.textures[0] = Some(images.add(image));
        material
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_match_the_exact_distance_to_a_random_triangle() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..8 {
            let corners = [(); 3].map(|()| 0.7 * (Vec2::new(rng.f32(), rng.f32()) - 0.5));
            let mut silhouette = Silhouette::default();
            silhouette.add_triangle(corners);
            let edges =
                [0, 1, 2].map(|index| Segment2d::new(corners[index], corners[(index + 1) % 3]));
            for (index, byte) in silhouette.compute_distances().into_iter().enumerate() {
                let texel = Vec2::new((index % RESOLUTION) as f32, (index / RESOLUTION) as f32);
                let point = ((texel + 0.5) / RESOLUTION as f32 - 0.5) * Vec2::new(1.0, -1.0);
                let sides =
                    edges.map(|edge| edge.scaled_direction().perp_dot(point - edge.point1()) > 0.0);
                let to_edges = edges.map(|edge| edge.closest_point(point).distance(point));
                let expected = match sides == [sides[0]; 3] {
                    true => 0.0,
                    false => to_edges.into_iter().fold(1.0, f32::min) * RESOLUTION as f32,
                };
                let actual = f32::from(byte) / 255.0 * MAX_DISTANCE as f32;
                let error = actual - expected.min(MAX_DISTANCE as f32);
                assert!(error.abs() < 1.5, "{corners:?} at {texel}: {error}");
            }
        }
    }
}
