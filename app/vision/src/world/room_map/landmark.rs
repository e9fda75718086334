//! A patch of the room: its appearance in a keyframe, and its measurement in later frames.

use nalgebra::{Matrix2, Matrix2x6, Matrix3x2, SMatrix, Vector2, Vector3};

use crate::homography::{Point, transform_point};
use crate::luma_image::LumaView;
use crate::motion_blur::list_blur_taps;
use crate::patch_tracking::{PATCH_CENTRE, PATCH_SIZE, PatchTemplate, find_best_match};
use crate::pyramid::{ImagePyramid, compute_level_to_frame};
use crate::world::view::{LENS, LENS_SIZE, VIEW_SIZE, View};

/// The side of the stored image, which leaves room to rotate and shrink the patch.
const IMAGE_SIZE: usize = 28;
const IMAGE_CENTRE: f64 = (IMAGE_SIZE as f64 - 1.0) / 2.0;
/// A patch is not matched if its warp scales a direction by more than this factor, or its inverse.
const MAX_WARP_SCALE: f64 = 1.6;
const MIN_CORRELATION: f64 = 0.8;
/// A patch that spans two depths, such as a table's edge against the floor, soon falls below this.
const MIN_COMPENSATED_CORRELATION: f64 = 0.97;
/// Alignment converges without a search from about this many pixels.
const MAX_CONVERGENCE_RADIUS: usize = 3;

pub struct Landmark {
    pub keyframe_index: usize,
    /// True if the patch is assumed to be parallel to the table, rather than to face the keyframe.
    pub is_on_table: bool,
    /// The number of frames since it was matched, with more for each outlier.
    pub unmatched_count: u32,
    /// The patch's centre in the keyframe, in frame pixels.
    pixel: Point,
    /// The ray through `pixel` at the keyframe's time 0, with a depth of 1.
    ray: Vector3<f64>,
    level: usize,
    image: [u8; IMAGE_SIZE * IMAGE_SIZE],
}

/// A landmark's predicted pixel, with its derivatives.
#[derive(Clone, Copy)]
pub struct Prediction {
    pub pixel: Point,
    pub view_jacobian: SMatrix<f64, 2, VIEW_SIZE>,
    pub keyframe_jacobian: Matrix2x6<f64>,
    pub inverse_depth_jacobian: Point,
    /// The linear map from the keyframe's pixels to this frame's.
    warp: Matrix2<f64>,
    /// The motion blur that this frame has and the keyframe lacks, in frame pixels.
    blur: Point,
}

/// The outcome of searching a frame for a landmark.
pub enum SearchResult {
    OutOfView,
    NotFound,
    /// The offset from the predicted pixel and its inverse covariance, in frame pixels.
    Found(Point, Matrix2<f64>),
}

impl Landmark {
    /// Stores the patch at `centre` of pyramid `level`, in the keyframe with `view`.
    pub fn new(pyramid: ImagePyramid, level: usize, centre: Point, view: &View) -> Self {
        let source = pyramid.level(level);
        let pixel = transform_point(&compute_level_to_frame(level), centre);
        let clamp_coordinate = |centre: f64, offset: usize, size: usize| {
            ((centre - IMAGE_CENTRE + offset as f64) as usize).min(size - 1)
        };
        Self {
            keyframe_index: 0,
            is_on_table: false,
            unmatched_count: 0,
            pixel,
            ray: view.compute_ray(pixel),
            level,
            image: std::array::from_fn(|index| {
                source.row(clamp_coordinate(
                    centre.y,
                    index / IMAGE_SIZE,
                    source.height,
                ))[clamp_coordinate(centre.x, index % IMAGE_SIZE, source.width)]
            }),
        }
    }

    /// Projects the landmark from `keyframe` into `view`, both of which are views of the world.
    pub fn predict(
        &mut self,
        keyframe: &View,
        inverse_depth: f64,
        view: &View,
    ) -> Option<Prediction> {
        // Newton's method keeps the ray consistent with the latest lens.
        let mut origin = keyframe.project_with_jacobians(self.ray, inverse_depth)?;
        let mut pixel_to_ray = Matrix3x2::zeros();
        for _ in 0..3 {
            let inverse = origin.point_jacobian.fixed_columns::<2>(0).try_inverse()?;
            pixel_to_ray.fixed_rows_mut::<2>(0).copy_from(&inverse);
            let error = self.pixel - origin.pixel;
            self.ray += pixel_to_ray * error;
            if error.norm_squared() < 1.0 {
                break;
            }
            origin = keyframe.project_with_jacobians(self.ray, inverse_depth)?;
        }
        let rotation = (view.pose.rotation / keyframe.pose.rotation).to_rotation_matrix();
        let from_world_origin = self.ray - keyframe.pose.translation * inverse_depth;
        let point = rotation * from_world_origin + view.pose.translation * inverse_depth;
        let projection = view.project_with_jacobians(point, inverse_depth)?;
        let ray_jacobian = projection.point_jacobian * rotation;

        let mut view_jacobian = projection.view_jacobian;
        let mut lens_jacobian = view_jacobian.fixed_columns_mut::<LENS_SIZE>(LENS);
        lens_jacobian -=
            ray_jacobian * pixel_to_ray * origin.view_jacobian.fixed_columns::<LENS_SIZE>(LENS);
        let mut keyframe_jacobian = Matrix2x6::zeros();
        (keyframe_jacobian.fixed_columns_mut::<3>(0))
            .copy_from(&(ray_jacobian * from_world_origin.cross_matrix()));
        (keyframe_jacobian.fixed_columns_mut::<3>(3)).copy_from(&(ray_jacobian * -inverse_depth));
        let normal = if self.is_on_table {
            keyframe.pose.normal()
        } else {
            self.ray
        };
        let tangents =
            pixel_to_ray - self.ray * (normal.transpose() * pixel_to_ray) / normal.dot(&self.ray);
        let blur = view.compute_blur(point, inverse_depth);
        let stored_fraction = keyframe
            .compute_blur(self.ray, inverse_depth)
            .norm_squared()
            / blur.norm_squared();
        Some(Prediction {
            blur: blur * (1.0 - stored_fraction).max(0.0).sqrt(),
            pixel: projection.pixel,
            view_jacobian,
            keyframe_jacobian,
            inverse_depth_jacobian: projection.point_jacobian * view.pose.translation
                - ray_jacobian * keyframe.pose.translation,
            warp: ray_jacobian * tangents,
        })
    }

    /// Searches `pyramid` within `radius` level pixels of `prediction`.
    pub fn search_frame(
        &self,
        pyramid: ImagePyramid,
        prediction: &Prediction,
        radius: usize,
        template: &mut PatchTemplate,
    ) -> SearchResult {
        let (image, scale) = (pyramid.level(self.level), f64::from(1 << self.level));
        let origin = (prediction.pixel.add_scalar(0.5) / scale).add_scalar(-0.5 - PATCH_CENTRE);
        let max_origin = Point::new(image.width as f64, image.height as f64)
            .add_scalar(-(PATCH_SIZE as f64) - 1.0);
        if !(origin.min() >= 0.0 && (max_origin - origin).min() >= 0.0) {
            return SearchResult::OutOfView;
        }
        let mut align_template = || {
            let inverse_warp = prediction.warp.try_inverse()?;
            let max_scale = prediction.warp.norm().max(inverse_warp.norm()) / 2f64.sqrt();
            if max_scale > MAX_WARP_SCALE
                || !template.render_with(|pixels| {
                    self.render(&inverse_warp, prediction.blur / scale, pixels)
                })
            {
                return None;
            }
            let align_from = |start: Point| {
                (template.align(image, start)).filter(|alignment| {
                    alignment.correlation > MIN_CORRELATION
                        && alignment.compensated_correlation > MIN_COMPENSATED_CORRELATION
                })
            };
            // A search could slide along an edge, so the predicted position is tried first.
            (radius <= MAX_CONVERGENCE_RADIUS)
                .then(|| align_from(origin))
                .flatten()
                .or_else(|| {
                    align_from(find_best_match(
                        template,
                        image,
                        origin.map(f64::round),
                        radius,
                    )?)
                })
        };
        align_template().map_or(SearchResult::NotFound, |alignment| {
            SearchResult::Found(
                (alignment.origin - origin) * scale,
                alignment.information / (scale * scale),
            )
        })
    }

    fn render(&self, inverse_warp: &Matrix2<f64>, blur: Point, pixels: &mut [f32]) {
        let image = LumaView {
            pixels: &self.image,
            width: IMAGE_SIZE,
            height: IMAGE_SIZE,
        };
        let (taps, steps) = (list_blur_taps(blur), inverse_warp.cast::<f32>());
        let tap_weight = 1.0 / taps.len() as f32;
        for tap in taps {
            let corner = (inverse_warp * tap.add_scalar(-PATCH_CENTRE))
                .add_scalar(IMAGE_CENTRE)
                .cast::<f32>();
            for (index, pixel) in (0u16..).zip(&mut *pixels) {
                let offset = [index % PATCH_SIZE as u16, index / PATCH_SIZE as u16].map(f32::from);
                let point = (corner + steps * Vector2::from(offset))
                    .map(|value| value.clamp(0.0, IMAGE_SIZE as f32 - 1.01));
                *pixel += tap_weight
                    * image
                        .sample_bilinear(point.x, point.y)
                        .map_or(0.0, f32::from);
            }
        }
    }
}
