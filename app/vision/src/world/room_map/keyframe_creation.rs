//! Adds keyframes and their landmarks to the room map.

use nalgebra::Vector3;

use super::corner_selection::{CELL_SIZE, find_best_corner};
use super::landmark::Landmark;
use super::{MAX_CANDIDATES, MAX_UNMATCHED_COUNT, RoomMap};
use crate::homography::{Point, transform_point};
use crate::pyramid::{ImagePyramid, compute_level_to_frame};
use crate::world::filter::Filter;
use crate::world::state::{CameraState, KEYFRAME_COUNT, KEYFRAMES, LANDMARKS};
use crate::world::view::View;

/// Landmarks are on the pyramid level whose longer side is nearest to this many pixels.
const LEVEL_SIDE: f64 = 320.0;
/// Above this image speed, in that level's pixels per second, motion blur requires the next level.
const MAX_SHARP_SPEED: f64 = 300.0;
/// The distance from the image's edge to the first cell, and between the origins of cells.
const CELL_MARGIN: usize = 4;
const CELL_STRIDE: usize = 30;
/// The minimum distance from a new landmark to an old one and to another new one, in level pixels.
const MIN_SPACING: f64 = 20.0;
const MIN_CANDIDATE_SPACING: f64 = 14.0;
/// A keyframe is added when fewer landmarks than this are matched, if it has this many new ones.
const MIN_MATCHED_COUNT: usize = 20;
const MIN_NEW_COUNT: usize = 3;
/// A search for new landmarks is repeated after this many frames, or this rotation in radians.
const RETRY_FRAMES: u32 = 15;
const RETRY_ANGLE: f64 = 0.08;
/// A ray that meets the table's plane within this many mat widths of the mat is on the table.
const TABLE_RADIUS: f64 = 1.5;
/// The margin around the mat that moves with it, in mat widths.
const MAT_MARGIN: f64 = 0.12;
/// The prior of a landmark elsewhere, in inverse mat widths: from about 0.5 m to infinity.
const ROOM_INVERSE_DEPTH_PRIOR: (f64, f64) = (0.25, 0.2);
const TABLE_RELATIVE_DEPTH_SIGMA: f64 = 0.3;

impl RoomMap {
    /// Makes this frame a keyframe if it has too few landmarks. No landmark is put on a mat of
    /// `mat_half_size`, which could be slid.
    pub fn add_landmarks(
        &mut self,
        filter: &mut Filter,
        pyramid: ImagePyramid,
        mat_half_size: Option<Point>,
    ) {
        let view = filter.camera.compute_world_view();
        let forward = view.pose.rotation.inverse() * Vector3::z();
        self.last_search.1 += 1;
        let is_due = self.last_search.1 > RETRY_FRAMES
            || (forward - self.last_search.0).norm() > RETRY_ANGLE;
        if self.occupied_pixels.len() >= MIN_MATCHED_COUNT || !is_due {
            return;
        }
        self.last_search = (forward, 0);
        let level = choose_level(pyramid, &view);
        let mat_view = filter.camera.compute_mat_view();
        self.find_candidates(pyramid, level, |pixel| {
            intersect_table(&mat_view, pixel)
                .zip(mat_half_size)
                .is_none_or(|((point, _), half_size)| (point.abs() - half_size).max() > MAT_MARGIN)
        });

        let count_landmarks = |keyframe_index: usize| {
            (self.landmarks.iter().flatten())
                .filter(|landmark| {
                    landmark.keyframe_index == keyframe_index
                        && landmark.unmatched_count <= MAX_UNMATCHED_COUNT
                })
                .count()
        };
        let Some((evicted_count, keyframe_index)) = (0..KEYFRAME_COUNT)
            .map(|index| (count_landmarks(index), index))
            .min()
        else {
            return;
        };
        if self.candidates.len()
            < (2 * evicted_count + 1).max(MIN_NEW_COUNT.min(self.occupied_pixels.len()))
        {
            return;
        }
        for slot in &mut self.landmarks {
            slot.take_if(|landmark| landmark.keyframe_index == keyframe_index);
        }
        let (_, view_jacobian) = filter
            .camera
            .linearise_view(CameraState::compute_world_view);
        filter.assign_components::<6>(
            KEYFRAMES + 6 * keyframe_index,
            &view_jacobian.fixed_rows::<6>(0).into(),
        );
        (
            filter.keyframe_poses[keyframe_index],
            self.keyframe_views[keyframe_index],
        ) = (view.pose, Some(view));

        for &(_, centre) in &self.candidates {
            let slots = self.landmarks.iter().enumerate();
            let ages = slots.map(|(index, slot)| {
                (
                    slot.as_ref()
                        .map_or(u32::MAX, |landmark| landmark.unmatched_count),
                    index,
                )
            });
            let Some((_, index)) = ages
                .max()
                .filter(|&(unmatched_count, _)| unmatched_count > MAX_UNMATCHED_COUNT)
            else {
                break;
            };
            let pixel = transform_point(&compute_level_to_frame(level), centre);
            let table_hit =
                intersect_table(&mat_view, pixel).filter(|(point, _)| point.norm() < TABLE_RADIUS);
            let (inverse_depth, sigma) = table_hit
                .map_or(ROOM_INVERSE_DEPTH_PRIOR, |(_, inverse_depth)| {
                    (inverse_depth, TABLE_RELATIVE_DEPTH_SIGMA * inverse_depth)
                });
            filter.inverse_depths[index] = inverse_depth;
            filter.reset_covariance(LANDMARKS + index, &[sigma]);
            let landmark =
                self.landmarks[index].insert(Landmark::new(pyramid, level, centre, &view));
            (landmark.keyframe_index, landmark.is_on_table) = (keyframe_index, table_hit.is_some());
        }
    }

    /// Fills `candidates` with corners of `level` that are apart from the landmarks and each other,
    /// best first. `is_allowed` tests a frame pixel.
    fn find_candidates(
        &mut self,
        pyramid: ImagePyramid,
        level: usize,
        is_allowed: impl Fn(Point) -> bool,
    ) {
        let (image, to_frame) = (pyramid.level(level), compute_level_to_frame(level));
        let spacing = MIN_SPACING * to_frame.m11;
        let list_cells = |size: usize| {
            let range = size.checked_sub(CELL_SIZE + 2 * CELL_MARGIN);
            range.into_iter().flat_map(|range| {
                let count = range.div_ceil(CELL_STRIDE);
                (0..=count).map(move |index| CELL_MARGIN + range * index / count.max(1))
            })
        };
        let is_free = |centre: Point| {
            let pixel = transform_point(&to_frame, centre);
            is_allowed(pixel)
                && self
                    .occupied_pixels
                    .iter()
                    .all(|other| (other - pixel).norm() > spacing)
        };
        let cells = list_cells(image.height)
            .flat_map(|top| list_cells(image.width).map(move |left| (left, top)));
        self.candidates.clear();
        self.candidates.extend(
            cells
                .take(MAX_CANDIDATES)
                .filter(|&(left, top)| {
                    is_free(Point::new(left as f64, top as f64).add_scalar(CELL_SIZE as f64 / 2.0))
                })
                .filter_map(|(left, top)| find_best_corner(image, left, top))
                .filter(|&(_, centre)| is_free(centre)),
        );
        self.candidates.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut retained_count = 0;
        for index in 0..self.candidates.len() {
            let centre = self.candidates[index].1;
            if (self.candidates[..retained_count].iter())
                .all(|(_, other)| (other - centre).norm() > MIN_CANDIDATE_SPACING)
            {
                self.candidates.swap(index, retained_count);
                retained_count += 1;
            }
        }
        self.candidates.truncate(retained_count);
    }
}

fn choose_level(pyramid: ImagePyramid, view: &View) -> usize {
    let frame = pyramid.level(0);
    let level = (frame.width.max(frame.height) as f64 / LEVEL_SIDE)
        .log2()
        .round() as usize;
    let angular_speed = Vector3::from(view.distortion.angular_velocity).xy().norm();
    let is_blurred =
        angular_speed * view.intrinsics.focal_length / f64::from(1 << level) > MAX_SHARP_SPEED;
    (level + usize::from(is_blurred)).min(pyramid.coarsest_level())
}

/// Returns the mat coordinates and inverse depth at which the ray through `pixel` meets the table.
fn intersect_table(mat_view: &View, pixel: Point) -> Option<(Point, f64)> {
    let (pose, ray) = (&mat_view.pose, mat_view.compute_ray(pixel));
    let inverse_depth = pose.normal().dot(&ray) / pose.normal().dot(&pose.translation);
    let point = pose.rotation.inverse() * (ray / inverse_depth - pose.translation);
    (inverse_depth > 0.0).then(|| (point.xy(), inverse_depth))
}
