//! The mesh of each `PartShape`: a surface of revolution about the y axis, one unit across.
//!
//! Every form and level of detail is an index range of one mesh, so draw calls rebind no buffer.

use std::f32::consts::{PI, TAU};

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use picnic_story::PartShape;

use crate::render::renderer::LevelOfDetail;

/// The faces per revolution of each level of a revolved form.
const SEGMENT_COUNTS: [u16; 6] = [8, 12, 16, 20, 28, 40];
/// The subdivisions of an icosahedron's edges for each level of a ball or a pear. For the same error
/// that takes a third fewer triangles than revolving, which crowds them at the poles.
const SUBDIVISION_COUNTS: [u32; 6] = [1, 2, 3, 4, 6, 9];
/// For a ball whose outline the shader draws, inside its silhouette.
const BLOB_SUBDIVISION_COUNT: u32 = 2;
/// The fraction of a face's greatest depth by which a geodesic mesh is enlarged, so that its faces
/// straddle the true surface.
const INFLATION: f32 = 0.6;

pub(super) const ALL_FORMS: [PartShape; 11] = [
    PartShape::Ball,
    PartShape::Pear,
    PartShape::Slice,
    PartShape::Drum,
    PartShape::Cone,
    PartShape::Ring,
    PartShape::Box,
    PartShape::Dome,
    PartShape::Hoop,
    PartShape::Arch,
    PartShape::Sail,
];

/// The profile fraction at which a flat-based form has its rim.
const RIM_FRACTION: f32 = 0.88;

/// Maps a circle's sine or cosine to that of a superellipse, which approximates a square.
fn to_superellipse(value: f32) -> f32 {
    value.signum() * value.abs().powf(0.3)
}

/// Returns the radius and height at `fraction`, from 0 at the top to 1 at the bottom.
fn sample_profile(form: PartShape, fraction: f32) -> Vec2 {
    let (radial, vertical) = (fraction * PI).sin_cos();
    0.5 * match form {
        PartShape::Ball | PartShape::Slice => Vec2::new(radial, vertical),
        PartShape::Pear => Vec2::new(radial * (0.98 - 0.2 * vertical), vertical),
        PartShape::Drum | PartShape::Box => {
            Vec2::new(to_superellipse(radial), to_superellipse(vertical))
        }
        PartShape::Cone => Vec2::new(
            to_superellipse(radial) * (0.56 - 0.48 * to_superellipse(vertical)),
            to_superellipse(vertical),
        ),
        PartShape::Ring => {
            let (radial, vertical) = (fraction * TAU).sin_cos();
            Vec2::new(0.76 + 0.24 * radial, vertical)
        }
        PartShape::Hoop | PartShape::Arch => {
            let (radial, vertical) = (fraction * TAU).sin_cos();
            Vec2::new(0.88 + 0.12 * radial, vertical)
        }
        PartShape::Dome | PartShape::Sail if fraction > RIM_FRACTION => {
            Vec2::new((1.0 - fraction) / (1.0 - RIM_FRACTION), -1.0)
        }
        PartShape::Dome => {
            let (radial, vertical) = (fraction / RIM_FRACTION * PI / 2.0).sin_cos();
            Vec2::new(radial, 2.0 * vertical - 1.0)
        }
        PartShape::Sail => Vec2::new(fraction / RIM_FRACTION, 1.0 - 2.0 * fraction / RIM_FRACTION),
    }
}

/// Returns the profile's `point` and `normal`, revolved by `angle` radians.
fn revolve_vertex(form: PartShape, angle: f32, point: Vec2, normal: Vec2) -> (Vec3, Vec3) {
    let rotation = match form {
        PartShape::Box => {
            let (z, x) = (-angle).sin_cos();
            let position = Vec3::new(
                point.x * to_superellipse(x),
                point.y,
                point.x * to_superellipse(z),
            );
            // The gradient of the superellipsoid that `to_superellipse` defines.
            let normal = position.map(|coordinate| {
                coordinate.signum() * (2.0 * coordinate.abs()).powf(2.0 / 0.3 - 1.0)
            });
            return (position, normal.normalize_or(Vec3::Y));
        }
        PartShape::Hoop | PartShape::Arch => {
            Quat::from_rotation_x(PI / 2.0) * Quat::from_rotation_y(angle)
        }
        PartShape::Sail => Quat::from_rotation_y(angle - PI / 2.0),
        _ => Quat::from_rotation_y(angle),
    };
    (rotation * point.extend(0.0), rotation * normal.extend(0.0))
}

/// Returns the position and normal at the profile's `fraction`, revolved by `angle` radians.
fn sample_surface(form: PartShape, fraction: f32, angle: f32) -> (Vec3, Vec3) {
    let tangent = sample_profile(form, fraction + 0.004) - sample_profile(form, fraction - 0.004);
    let normal = tangent.perp().normalize_or(Vec2::Y);
    revolve_vertex(form, angle, sample_profile(form, fraction), normal)
}

/// Returns the profile fraction of each row of vertices. A flat-based form has a row on its rim.
fn list_row_fractions(form: PartShape, segment_count: u16) -> Vec<f32> {
    let row_count = f32::from(segment_count * 5 / 8);
    let rim_row = match form {
        PartShape::Dome | PartShape::Sail => {
            (RIM_FRACTION * row_count).round().min(row_count - 1.0)
        }
        _ => RIM_FRACTION * row_count,
    };
    let compute_fraction = |row: f32| match row <= rim_row {
        true => RIM_FRACTION * row / rim_row,
        false => RIM_FRACTION.lerp(1.0, (row - rim_row) / (row_count - rim_row)),
    };
    (0..=row_count as u16)
        .map(f32::from)
        .map(compute_fraction)
        .collect()
}

#[derive(Default)]
pub(super) struct MeshBuilder {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    indices: Vec<u16>,
}

impl MeshBuilder {
    /// Adds each level of `form`, from coarse to fine.
    pub fn add_levels(&mut self, form: PartShape) -> [LevelOfDetail; 6] {
        match form {
            PartShape::Ball | PartShape::Pear => {
                SUBDIVISION_COUNTS.map(|count| self.add_geodesic_form(form, count))
            }
            _ => SEGMENT_COUNTS.map(|count| self.add_revolved_form(form, count)),
        }
    }

    /// Adds a ball for the shader's soft-edged finishes.
    pub fn add_blob(&mut self) -> LevelOfDetail {
        self.add_geodesic_form(PartShape::Ball, BLOB_SUBDIVISION_COUNT)
    }

    fn add_geodesic_form(&mut self, form: PartShape, subdivision_count: u32) -> LevelOfDetail {
        let sphere = Sphere::new(1.0).mesh().ico(subdivision_count);
        let sphere = sphere.expect("an icosphere with under 80 subdivisions should be valid");
        let directions = sphere
            .attribute(Mesh::ATTRIBUTE_POSITION)
            .and_then(|values| values.as_float3());
        let (directions, indices) = directions
            .zip(sphere.indices())
            .expect("an icosphere should have positions and indices");
        let indices: Vec<_> = indices.iter().collect();
        let compute_face_depth = |triangle: &[usize; 3]| {
            let [a, b, c] = triangle.map(|index| Vec3::from(directions[index]));
            1.0 - a.dot((b - a).cross(c - a).normalize())
        };
        let depth = indices
            .as_chunks()
            .0
            .iter()
            .map(compute_face_depth)
            .fold(0.0, f32::max);

        let (first_vertex, first_index) = (self.positions.len(), self.indices.len() as u32);
        for &[x, y, z] in directions {
            let (position, normal) =
                sample_surface(form, y.clamp(-1.0, 1.0).acos() / PI, (-z).atan2(x));
            self.positions.push(position * (1.0 + INFLATION * depth));
            self.normals.push(normal);
        }
        self.indices
            .extend(indices.iter().map(|index| (first_vertex + index) as u16));
        LevelOfDetail {
            indices: first_index..self.indices.len() as u32,
            error: Vec3::splat(0.5 * INFLATION * depth),
        }
    }

    /// Adds `form` with `segment_count` faces per full revolution.
    fn add_revolved_form(&mut self, form: PartShape, segment_count: u16) -> LevelOfDetail {
        let (sweep_angle, column_count) = match form {
            PartShape::Slice => (TAU / 6.0, segment_count.div_ceil(6)),
            PartShape::Arch | PartShape::Sail => (PI, segment_count / 2),
            _ => (TAU, segment_count),
        };
        let column_angle = sweep_angle / f32::from(column_count);
        let fractions = list_row_fractions(form, segment_count);
        let first_vertex = self.positions.len() as u16;
        for &fraction in &fractions {
            for column in 0..=column_count {
                let (position, normal) =
                    sample_surface(form, fraction, column_angle * f32::from(column));
                self.positions.push(position);
                self.normals.push(normal);
            }
        }

        let first_index = self.indices.len() as u32;
        let mut error = Vec3::ZERO;
        for (row, &[top, bottom]) in (0..).zip(fractions.array_windows()) {
            for column in 0..column_count {
                let upper = first_vertex + row * (column_count + 1) + column;
                let lower = upper + column_count + 1;
                let angle = column_angle * (f32::from(column) + 0.5);
                let (cell_centre, _) = sample_surface(form, top.midpoint(bottom), angle);
                for triangle in [[upper, lower, upper + 1], [upper + 1, lower, lower + 1]] {
                    error = error.max(self.add_triangle(triangle, cell_centre).abs());
                }
            }
        }
        let indices = first_index..self.indices.len() as u32;
        LevelOfDetail { indices, error }
    }

    /// Adds a unit square that faces +z.
    pub fn add_quad(&mut self) -> LevelOfDetail {
        let (first_vertex, first_index) = (self.positions.len() as u16, self.indices.len() as u32);
        let corners = [(0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)];
        self.positions
            .extend(corners.map(|(x, y)| Vec3::new(x, y, 0.0)));
        self.normals.extend([Vec3::Z; 4]);
        self.indices
            .extend([0, 1, 2, 0, 2, 3].map(|index| first_vertex + index));
        LevelOfDetail {
            indices: first_index..self.indices.len() as u32,
            error: Vec3::ZERO,
        }
    }

    pub fn build(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::all())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
            .with_inserted_indices(Indices::U16(self.indices))
    }

    /// Adds `triangle` unless it is degenerate, as at a pole, and returns the offset of
    /// `surface_point` from its plane.
    fn add_triangle(&mut self, triangle: [u16; 3], surface_point: Vec3) -> Vec3 {
        let [a, b, c] = triangle.map(|index| self.positions[usize::from(index)]);
        let area_normal = (b - a).cross(c - a);
        if area_normal.length() < 1e-6 {
            return Vec3::ZERO;
        }
        self.indices.extend(triangle);
        (surface_point - a).project_onto(area_normal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ball_error_bounds_the_distance_of_vertices_and_faces_from_the_sphere() {
        let mut builder = MeshBuilder::default();
        let mut levels = Vec::from(builder.add_levels(PartShape::Ball));
        levels
            .extend(SEGMENT_COUNTS.map(|count| builder.add_revolved_form(PartShape::Ball, count)));
        for LevelOfDetail { indices, error } in levels {
            let compute_distance = |triangle: &[u16; 3]| {
                let [a, b, c] = triangle.map(|index| builder.positions[usize::from(index)]);
                let face_radius = a.dot((b - a).cross(c - a).normalize());
                (0.5 - face_radius).max(a.length() - 0.5)
            };
            let triangles = builder.indices[indices.start as usize..indices.end as usize]
                .as_chunks()
                .0;
            let distance = triangles.iter().map(compute_distance).fold(0.0, f32::max);
            let ratio = error.max_element() / distance;
            assert!((0.85..1.05).contains(&ratio), "{indices:?}: {ratio}");
        }
    }

    #[test]
    fn every_level_fits_the_unit_cube_and_sixteen_bit_indices() {
        let mut builder = MeshBuilder::default();
        for form in ALL_FORMS {
            let errors = builder.add_levels(form).map(|level| level.error.length());
            assert!(errors[0] > 4.0 * errors[5], "{form:?}: {errors:?}");
        }
        // WebGL reserves the largest index for primitive restart.
        assert!(builder.positions.len() < usize::from(u16::MAX) - 1000);
        for position in builder.positions {
            assert!(position.abs().max_element() < 0.53, "{position}");
        }
    }
}
