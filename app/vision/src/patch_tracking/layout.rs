//! Patch placement: a grid over the visible part of a marker, or a ring along a tile's border.

use super::patch::PATCH_SIZE;
use super::polygon::Polygon;
use crate::homography::{Homography, Point, compute_corners, compute_jacobian, transform_point};
use crate::luma_image::LumaView;

/// The minimum distance in pixels from a patch to the marker's edge, where blur mixes in the
/// background.
const EDGE_INSET: f64 = 1.0;
/// Nearly all of a patch's window weight is within this many pixels of its centre.
const PATCH_CORE_RADIUS: f64 = 6.0;

/// The part of a marker that projects inside an image.
pub struct VisibleRegion {
    /// The minimum corner of the bounding box, in marker coordinates.
    min_corner: Point,
    max_corner: Point,
    /// The fraction of the bounding box that the region fills.
    fill_ratio: f64,
    /// The projected area, in image pixels.
    pub area: f64,
    /// The projected area divided by its diameter, in image pixels.
    pub thickness: f64,
    /// The fraction of the marker's area that is visible.
    pub visible_fraction: f64,
    /// The mean number of image pixels per marker width.
    pub magnification: f64,
}

impl VisibleRegion {
    pub fn new(half_size: Point, marker_to_image: &Homography, image: LumaView) -> Option<Self> {
        let [x, y, w] = [0, 1, 2].map(|row| marker_to_image.row(row).transpose());
        let mut polygon = Polygon::default();
        compute_corners(half_size)
            .into_iter()
            .for_each(|corner| polygon.push(corner));
        for edge in [
            x,
            y,
            w * image.width as f64 - x,
            w * image.height as f64 - y,
        ] {
            polygon = polygon.clip(edge);
        }
        let corners = polygon.corners();
        let min_corner = corners.iter().copied().reduce(|a, b| a.inf(&b))?;
        let max_corner = corners.iter().copied().reduce(|a, b| a.sup(&b))?;
        let fill_ratio = polygon.area() / (max_corner - min_corner).product();

        let mut projected_polygon = Polygon::default();
        corners
            .iter()
            .for_each(|&corner| projected_polygon.push(transform_point(marker_to_image, corner)));
        let diagonals = projected_polygon
            .corners()
            .iter()
            .flat_map(|a| projected_polygon.corners().iter().map(move |b| a - b));
        let length = diagonals
            .map(|diagonal| diagonal.norm_squared())
            .fold(0.0, f64::max)
            .sqrt();
        // A mirrored marker has a negative signed area.
        let area = projected_polygon.area();
        (area > 1.0 && fill_ratio > 0.0).then_some(Self {
            min_corner,
            max_corner,
            fill_ratio,
            area,
            thickness: area / length,
            visible_fraction: polygon.area() / (4.0 * half_size.product()),
            magnification: (area / polygon.area()).sqrt(),
        })
    }

    /// Returns the centre of the bounding box, in marker coordinates.
    pub fn compute_centre(&self) -> Point {
        (self.min_corner + self.max_corner) / 2.0
    }

    /// Returns the origins of about `patch_count` patches at least `min_spacing` pixels apart. The
    /// grid is fixed to the marker, so a stationary camera measures the same points in every frame.
    /// The motion `blur`, in pixels, moves them further from the edge.
    pub fn layout_grid(
        &self,
        half_size: Point,
        marker_to_image: Homography,
        patch_count: usize,
        (min_spacing, blur): (f64, Point),
    ) -> impl Iterator<Item = Point> {
        let patch_extent = move |point: Point| {
            let image_to_marker = compute_jacobian(&marker_to_image, point)
                .try_inverse()
                .unwrap_or_default();
            image_to_marker.abs().column_sum() * (PATCH_SIZE as f64 / 2.0 + EDGE_INSET)
                + (image_to_marker * blur).abs() / 2.0
        };
        let (grid_centre, size) = (self.compute_centre(), self.max_corner - self.min_corner);
        let inner_size = (size - 2.0 * patch_extent(grid_centre)).sup(&Point::zeros());
        let linear = compute_jacobian(&marker_to_image, grid_centre);
        let lengths = Point::new(linear.column(0).norm(), linear.column(1).norm());
        let lengths = lengths.component_mul(&inner_size);
        let spacing = (lengths.product() * self.fill_ratio / patch_count as f64)
            .sqrt()
            .max(min_spacing);
        let [columns, rows] =
            [lengths.x, lengths.y].map(|length| ((length / spacing) as usize).min(patch_count) + 1);

        (0..columns * rows).filter_map(move |i| {
            let grid_fraction = |i: usize, count: usize| {
                (i as f64 - (count - 1) as f64 / 2.0) / (count - 1).max(1) as f64
            };
            let step = Point::new(
                grid_fraction(i % columns, columns),
                grid_fraction(i / columns, rows),
            );
            let point = grid_centre + inner_size.component_mul(&step);
            let limit = half_size - patch_extent(point);
            let centre = transform_point(&marker_to_image, point.inf(&limit).sup(&-limit));
            (limit.min() >= 0.0).then(|| to_patch_origin(centre))
        })
    }

    /// Returns patch origins along a tile's border. A grid would fall mostly on the interior, whose
    /// content is unknown.
    pub fn layout_ring(
        &self,
        half_size: Point,
        border_thickness: f64,
        marker_to_image: Homography,
        patch_count: usize,
        min_spacing: f64,
    ) -> impl Iterator<Item = Point> {
        let corners = compute_corners(half_size.add_scalar(-border_thickness / 2.0));
        let spacing =
            4.0 * (half_size.sum() - border_thickness) * self.visible_fraction / patch_count as f64;
        (0..4).flat_map(move |side| {
            let (start, end) = (corners[side], corners[(side + 1) % 4]);
            let side_pixels =
                (compute_jacobian(&marker_to_image, (start + end) / 2.0) * (end - start)).norm();
            let step_count = ((end - start).norm() / spacing).min(side_pixels / min_spacing);
            let step_count = (step_count.round() as usize).clamp(1, patch_count);
            (0..step_count).filter_map(move |step| {
                let point = start.lerp(&end, step as f64 / step_count as f64);
                let image_to_marker = compute_jacobian(&marker_to_image, point).try_inverse()?;
                let patch_extent =
                    Point::new(image_to_marker.row(0).norm(), image_to_marker.row(1).norm());
                let limit = half_size - patch_extent * PATCH_CORE_RADIUS;
                (limit.min() >= 0.0).then(|| {
                    to_patch_origin(transform_point(
                        &marker_to_image,
                        point.inf(&limit).sup(&-limit),
                    ))
                })
            })
        })
    }
}

fn to_patch_origin(centre: Point) -> Point {
    centre
        .add_scalar(-(PATCH_SIZE as f64 - 1.0) / 2.0)
        .map(f64::round)
}
