//! Measures how a model stands and moves: its stride, its front and its body plan.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Model;

/// Samples of one gait cycle.
const FRAME_COUNT: usize = 32;
const MAX_FOOT_VERTICES: usize = 400;
/// A vertex below this fraction of the standing height belongs to a foot.
const FOOT_HEIGHT: f32 = 0.06;
/// A foot within this fraction of the height above its lowest point is on the ground.
const CONTACT_HEIGHT: f32 = 0.015;
/// A shorter stride, as a fraction of the height, is a shuffle on the spot.
const MIN_STRIDE: f32 = 0.1;
/// The length that the mean direction of the grounded feet must have for a stride to be reliable.
const MIN_AGREEMENT: f32 = 0.25;
/// Feet that span more than this fraction of the height from front to back are more than two.
const MIN_QUADRUPED_STANCE: f32 = 0.38;

/// The vertices of a model's feet, each as a surface index and a vertex index.
pub(crate) struct Feet(Vec<(usize, usize)>);

impl Feet {
    pub fn find(model: &Model) -> Self {
        let (pose, mut vertices) = (model.compute_idle_pose(), Vec::new());
        for (surface_index, surface) in model.surfaces().iter().enumerate() {
            let is_low = |&vertex: &usize| surface.skin_position(vertex, &pose).y < FOOT_HEIGHT;
            let low_vertices = (0..surface.uvs.len()).filter(is_low);
            vertices.extend(low_vertices.map(|vertex| (surface_index, vertex)));
        }
        let step = vertices.len().div_ceil(MAX_FOOT_VERTICES).max(1);
        Self(vertices.into_iter().step_by(step).collect())
    }

    fn sample_positions(&self, model: &Model, clip: Option<usize>, progress: f32) -> Vec<Vec3> {
        let pose = model.compute_skinning_pose(model.sample_pose(clip, progress));
        (self.0.iter())
            .map(|&(surface, vertex)| model.surfaces()[surface].skin_position(vertex, &pose))
            .collect()
    }

    /// Returns the distance between the foremost and the hindmost foot vertex.
    fn measure_stance(&self, model: &Model, clip: Option<usize>, progress: f32) -> f32 {
        let positions = self.sample_positions(model, clip, progress);
        let depths = positions.iter().map(|position| position.z);
        depths.clone().fold(f32::MIN, f32::max) - depths.fold(f32::MAX, f32::min)
    }

    /// Returns true if the model stands on four or more legs, or is longer than it is tall.
    pub fn is_long_bodied(&self, model: &Model, idle_clip: Option<usize>) -> bool {
        let [width, height, depth] = model.size();
        depth > (1.1 * height).min(2.5 * width)
            || depth > width && self.measure_stance(model, idle_clip, 0.0) > MIN_QUADRUPED_STANCE
    }

    /// Returns the progress through `clip` at which the feet are closest together.
    pub fn find_passing_progress(&self, model: &Model, clip: usize) -> f32 {
        let stances = (0..FRAME_COUNT).map(|frame| {
            let progress = frame as f32 / FRAME_COUNT as f32;
            (self.measure_stance(model, Some(clip), progress), progress)
        });
        (stances.min_by(|a, b| a.0.total_cmp(&b.0))).map_or(0.0, |(_, progress)| progress)
    }

    /// Returns the horizontal displacement per cycle of `clip` that keeps a grounded foot still, or
    /// `None` if the feet do not push one way. The clip's root motion must already be cancelled.
    pub fn measure_stride(&self, model: &Model, clip: usize) -> Option<Vec2> {
        let frames: Vec<_> = (0..=FRAME_COUNT)
            .map(|frame| {
                self.sample_positions(model, Some(clip), frame as f32 / FRAME_COUNT as f32)
            })
            .collect();
        // Each vertex in each interval: its height, and the stride that its motion implies.
        let samples = frames.array_windows().flat_map(|[start, end]| {
            let motions = start.iter().zip(end);
            motions
                .map(|(start, end)| (start.y.max(end.y), (start - end).xz() * FRAME_COUNT as f32))
        });
        // A clip may push a toe through the ground, which is at zero.
        let ground_height = samples
            .clone()
            .map(|sample| sample.0)
            .reduce(f32::min)?
            .max(0.0);
        let contacts: Vec<_> = samples
            .filter(|&(height, stride)| {
                height < ground_height + CONTACT_HEIGHT && is_stride(stride)
            })
            .map(|sample| sample.1)
            .collect();
        // A foot may drag forward too, but it spends more of its time on the ground pushing back.
        let directions = contacts.iter().map(|stride| stride.normalize_or_zero());
        let mean_direction = directions.sum::<Vec2>() / contacts.len() as f32;
        let direction =
            (mean_direction.length() > MIN_AGREEMENT).then(|| mean_direction.normalize())?;
        let lengths = contacts.iter().map(|stride| stride.dot(direction));
        let stride = direction * find_median(lengths.filter(|&length| length > 0.0));
        is_stride(stride).then_some(stride)
    }
}

/// Returns the median of the positive `values`, by bisection, which needs no sorting code.
fn find_median(values: impl Iterator<Item = f32> + Clone) -> f32 {
    let (count, mut range) = (
        values.clone().count(),
        0.0..values.clone().fold(0.0, f32::max),
    );
    for _ in 0..16 {
        let middle = range.start.midpoint(range.end);
        if 2 * values.clone().filter(|&value| value <= middle).count() < count {
            range.start = middle;
        } else {
            range.end = middle;
        }
    }
    range.end
}

pub(crate) fn is_stride(displacement: Vec2) -> bool {
    displacement.length() > MIN_STRIDE && displacement.is_finite()
}

/// Returns the yaw of the horizontal axis nearest to `direction`, which is an x and a z.
pub(crate) fn snap_yaw(direction: Vec2) -> f32 {
    (direction.x.atan2(direction.y) / FRAC_PI_2).round() * FRAC_PI_2
}
