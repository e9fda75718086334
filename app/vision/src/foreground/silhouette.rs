//! The convex outline of a blob on the mat's plane, and the upright box that would have it.
//!
//! An outline is stored as its support function: how far it reaches in each of 16 directions.
//! Seen from a camera at height `H`, a box's top at height `h` covers its footprint scaled by
//! `H / (H - h)` about the point under the camera, so the box's support is that of the two.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_8, TAU};
use std::sync::LazyLock;

use nalgebra::{Matrix6, Rotation2, SVector, Vector2, Vector3, Vector6};

use crate::tracking_result::RestingObject;

const DIRECTION_COUNT: usize = 16;
/// The standard deviation of a support value about a box's, in mat widths.
const SUPPORT_DEVIATION: f32 = 0.008;
/// The standard deviations of the priors that a footprint is square, and as wide as the box is high.
const SQUARE_DEVIATION: f32 = 0.04;
const CUBE_DEVIATION: f32 = 0.08;
const MIN_HALF_SIZE: f32 = 0.015;
/// A box is at most this fraction of the camera's height.
const MAX_HEIGHT_FRACTION: f32 = 0.7;
/// Two views measure a height if one unit of it moves their outlines this far apart.
const MIN_PARALLAX: f32 = 0.35;

/// A rectangle fills this fraction of its bounding rectangle, despite its 16 sides and round corners.
const MIN_RECTANGULARITY: f32 = 0.84;

type Support = SVector<f32, DIRECTION_COUNT>;

static DIRECTIONS: LazyLock<[Vector2<f32>; DIRECTION_COUNT]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let (sine, cosine) = (index as f32 * TAU / DIRECTION_COUNT as f32).sin_cos();
        Vector2::new(cosine, sine)
    })
});

#[derive(Clone, Copy, Default)]
pub struct Silhouette {
    support: Support,
    /// The camera's position in mat coordinates.
    pub camera: Vector3<f32>,
    /// The number of later observations that are averaged into this one.
    merged_count: f32,
}

impl Silhouette {
    /// Returns the outline of `points`, grown by `margin`.
    pub fn from_points(
        points: impl Iterator<Item = Vector2<f32>>,
        margin: f32,
        camera: Vector3<f32>,
    ) -> Self {
        let (directions, mut support) = (&*DIRECTIONS, Support::repeat(f32::MIN));
        for point in points {
            for (value, direction) in support.iter_mut().zip(directions) {
                *value = value.max(direction.dot(&point));
            }
        }
        Self {
            support: support.add_scalar(margin),
            camera,
            merged_count: 0.0,
        }
    }

    /// Returns the outline of `object` as seen from `camera`.
    pub fn from_object(object: &RestingObject, camera: Vector3<f32>) -> Self {
        let (sine, cosine) = object.yaw.sin_cos();
        let axis = Vector2::new(cosine, sine);
        let growth = 1.0 / (1.0 - (object.height / -camera.z).min(MAX_HEIGHT_FRACTION)) - 1.0;
        let support = DIRECTIONS.map(|direction| {
            let base = direction.dot(&Vector2::from(object.centre))
                + object.half_size[0] * direction.dot(&axis).abs()
                + object.half_size[1] * direction.perp(&axis).abs();
            base + growth * (base - direction.dot(&camera.xy())).max(0.0)
        });
        Self {
            support: support.into(),
            camera,
            merged_count: 0.0,
        }
    }

    /// Averages `other`, which is from nearly the same position, into this view.
    pub fn add_observation(&mut self, other: &Self) {
        self.merged_count += 1.0;
        let weight = 1.0 / (self.merged_count + 1.0);
        self.support = self.support.lerp(&other.support, weight);
        self.camera = self.camera.lerp(&other.camera, weight);
    }

    #[inline]
    pub fn contains_point(&self, point: Vector2<f32>) -> bool {
        (DIRECTIONS.iter().zip(&self.support))
            .all(|(direction, &support)| direction.dot(&point) < support)
    }

    /// Returns the corners of the polygon that the support lines enclose.
    pub fn compute_vertices(&self) -> [Vector2<f32>; DIRECTION_COUNT] {
        std::array::from_fn(|index| {
            let next = (index + 1) % DIRECTION_COUNT;
            let (a, b) = (DIRECTIONS[index], DIRECTIONS[next]);
            let scaled = b * self.support[index] - a * self.support[next];
            Vector2::new(scaled.y, -scaled.x) / a.perp(&b)
        })
    }

    pub fn compute_centre(&self) -> Vector2<f32> {
        self.compute_vertices().iter().sum::<Vector2<f32>>() / DIRECTION_COUNT as f32
    }

    pub fn compute_area(&self) -> f32 {
        let vertices = self.compute_vertices();
        (vertices.iter().zip(vertices.iter().cycle().skip(1)))
            .map(|(a, b)| a.perp(b))
            .sum::<f32>()
            / 2.0
    }

    /// Returns the outline's smallest extent in any direction.
    pub fn compute_min_width(&self) -> f32 {
        const HALF: usize = DIRECTION_COUNT / 2;
        (self.support.fixed_rows::<HALF>(0) + self.support.fixed_rows::<HALF>(HALF)).min()
    }

    /// Returns true if this could be the outline of a card. A box seen across a corner has six sides.
    pub fn is_flat_rectangle(&self) -> bool {
        const ANGLE_COUNT: usize = 30;
        let vertices = self.compute_vertices();
        let area = self.compute_area();
        (0..ANGLE_COUNT).any(|step| {
            let rotation = Rotation2::new(step as f32 * FRAC_PI_2 / ANGLE_COUNT as f32);
            let corners = vertices.map(|vertex| rotation * vertex);
            let (min, max) = (corners.iter())
                .fold((corners[0], corners[0]), |(min, max), corner| {
                    (min.inf(corner), max.sup(corner))
                });
            area > MIN_RECTANGULARITY * (max - min).product()
        })
    }

    /// Returns the mean distance between this outline and `other`.
    pub fn compute_mean_distance(&self, other: &Self) -> f32 {
        (self.support - other.support).abs().mean()
    }

    /// Returns the height of the thing with this outline and `other`, whatever its shape, or `None`
    /// if the camera has not moved far enough between them.
    pub fn measure_height(&self, other: &Self) -> Option<f32> {
        let [slopes, other_slopes] = [self, other].map(|view| {
            Support::from_fn(|index, _| {
                (view.support[index] - DIRECTIONS[index].dot(&view.camera.xy())).max(0.0)
                    / -view.camera.z
            })
        });
        // Removing the mean ignores an outline that was merely segmented more tightly.
        let parallax = slopes - other_slopes;
        let parallax = parallax.add_scalar(-parallax.mean());
        (parallax.norm() > MIN_PARALLAX)
            .then(|| parallax.dot(&(self.support - other.support)) / parallax.norm_squared())
    }
}

fn to_object(parameters: &Vector6<f32>) -> RestingObject {
    let [x, y, half_width, half_depth, yaw, height] = parameters.data.0[0];
    RestingObject {
        id: 0,
        centre: [x, y],
        half_size: [half_width, half_depth],
        yaw,
        height,
    }
}

/// Returns the box that best explains `views`, of which there must be at least one.
pub fn fit_box(views: &[Silhouette]) -> RestingObject {
    let view = &views[views.len() - 1];
    let (centre, side) = (view.compute_centre(), 0.8 * view.compute_min_width());
    let centre = centre.lerp(&view.camera.xy(), (0.5 * side / -view.camera.z).min(0.5));
    let fits = [0.0, 1.0, 2.0, 3.0].map(|step| {
        refine_box(
            views,
            Vector6::new(
                centre.x,
                centre.y,
                side / 2.0,
                side / 2.0,
                step * FRAC_PI_8,
                side,
            ),
        )
    });
    let best_fit = (fits.into_iter()).reduce(|a, b| if b.1 < a.1 { b } else { a });
    to_object(&best_fit.unwrap_or_default().0)
}

/// Runs damped Gauss-Newton steps from `parameters`. Returns the result, and the cost before the
/// last step.
fn refine_box(views: &[Silhouette], mut parameters: Vector6<f32>) -> (Vector6<f32>, f32) {
    const STEP: f32 = 2e-3;
    let priors = [
        Vector6::new(0.0, 0.0, 1.0, -1.0, 0.0, 0.0) / (SQUARE_DEVIATION / 2.0),
        Vector6::new(0.0, 0.0, 1.0, 1.0, 0.0, -1.0) / CUBE_DEVIATION,
    ];
    let mut cost = 0.0;
    for _ in 0..5 {
        let mut matrix = Matrix6::from_diagonal(&Vector6::new(1e2, 1e2, 1e2, 1e2, 5.0, 1e2));
        let mut gradient = Vector6::zeros();
        cost = 0.0;
        let mut add_residual = |row: Vector6<f32>, residual: f32| {
            let weight = 1.0 / (1.0 + residual * residual / 4.0);
            matrix += row * (row.transpose() * weight);
            gradient += row * (weight * residual);
            cost -= weight.ln();
        };
        for prior in priors {
            add_residual(prior, -prior.dot(&parameters));
        }
        for view in views {
            let compute_support = |parameters| {
                Silhouette::from_object(&to_object(&parameters), view.camera).support
                    / SUPPORT_DEVIATION
            };
            let support = compute_support(parameters);
            let slopes: [Support; 6] = std::array::from_fn(|index| {
                (compute_support(parameters + Vector6::ith(index, STEP)) - support) / STEP
            });
            for index in 0..DIRECTION_COUNT {
                add_residual(
                    slopes.map(|slope| slope[index]).into(),
                    view.support[index] / SUPPORT_DEVIATION - support[index],
                );
            }
        }
        parameters += matrix
            .cholesky()
            .map(|factors| factors.solve(&gradient))
            .unwrap_or_default();
        for index in [2, 3, 5] {
            parameters[index] = parameters[index].max(MIN_HALF_SIZE);
        }
    }
    (parameters, cost)
}
