//! The convex solids of simulated hands and blocks, and their intersections with rays.

use nalgebra::{Rotation3, Vector3};

use crate::tracking_result::RestingObject;

type Vector = Vector3<f32>;

/// A line in mat coordinates. `direction` has unit length.
#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vector,
    pub direction: Vector,
}

impl Ray {
    pub fn compute_point(&self, distance: f32) -> Vector {
        self.origin + self.direction * distance
    }

    /// Returns the component of `vector` that is perpendicular to the ray.
    fn reject_vector(&self, vector: Vector) -> Vector {
        vector - self.direction * vector.dot(&self.direction)
    }
}

pub enum Solid {
    /// A tapered capsule, with one radius for each end.
    Capsule { ends: [Vector; 2], radii: [f32; 2] },
    Cuboid {
        centre: Vector,
        half_size: Vector,
        rotation: Rotation3<f32>,
    },
}

impl From<&RestingObject> for Solid {
    fn from(object: &RestingObject) -> Self {
        let half_height = object.height / 2.0;
        Self::Cuboid {
            centre: Vector::new(object.centre[0], object.centre[1], -half_height),
            half_size: Vector::new(object.half_size[0], object.half_size[1], half_height),
            rotation: Rotation3::from_axis_angle(&Vector::z_axis(), object.yaw),
        }
    }
}

impl Solid {
    /// Returns the distance along `ray` of its closest approach, and its signed distance from the
    /// silhouette there, which is negative inside.
    pub fn compute_clearance(&self, ray: &Ray) -> (f32, f32) {
        match self {
            Self::Capsule { ends, radii } => {
                let (centre, radius) = find_nearest_sphere(ends, radii, ray);
                let offset = centre - ray.origin;
                let clearance = ray.reject_vector(offset).norm() - radius;
                (offset.dot(&ray.direction), clearance)
            }
            Self::Cuboid {
                centre,
                half_size,
                rotation,
            } => {
                let [offset, direction] = [centre - ray.origin, ray.direction]
                    .map(|vector| rotation.inverse_transform_vector(&vector));
                // Each separating axis of a line and a box is perpendicular to the line and an edge.
                let clearance = (0..3)
                    .filter_map(|axis| direction.cross(&Vector::ith(axis, 1.0)).try_normalize(1e-6))
                    .map(|axis| offset.dot(&axis).abs() - axis.abs().dot(half_size))
                    .fold(f32::MIN, f32::max);
                (offset.dot(&direction), clearance)
            }
        }
    }

    /// Returns the distance along `ray` to the surface, and the normal there. `ray` must hit or
    /// graze the solid.
    pub fn intersect_ray(&self, ray: &Ray) -> (f32, Vector) {
        match self {
            Self::Capsule { ends, radii } => {
                let (centre, radius) = find_nearest_sphere(ends, radii, ray);
                let offset = centre - ray.origin;
                let squared_half_chord = radius.powi(2) - ray.reject_vector(offset).norm_squared();
                let distance = offset.dot(&ray.direction) - squared_half_chord.max(0.0).sqrt();
                (distance, (ray.compute_point(distance) - centre).normalize())
            }
            Self::Cuboid {
                centre,
                half_size,
                rotation,
            } => {
                let [offset, direction] = [centre - ray.origin, ray.direction]
                    .map(|vector| rotation.inverse_transform_vector(&vector));
                let signs = direction.map(f32::signum);
                let (axis, distance) = (offset.component_mul(&signs) - half_size)
                    .component_div(&direction.abs().add_scalar(1e-9))
                    .argmax();
                (distance, rotation * Vector::ith(axis, -signs[axis]))
            }
        }
    }
}

/// Returns the centre and radius of the capsule's sphere that is nearest to `ray`.
fn find_nearest_sphere(ends: &[Vector; 2], radii: &[f32; 2], ray: &Ray) -> (Vector, f32) {
    let axis = ray.reject_vector(ends[1] - ends[0]);
    let fraction =
        ((ray.origin - ends[0]).dot(&axis) / (axis.norm_squared() + 1e-9)).clamp(0.0, 1.0);
    let radius = radii[0] + (radii[1] - radii[0]) * fraction;
    (ends[0].lerp(&ends[1], fraction), radius)
}
