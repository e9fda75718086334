//! Which hand or object each texel shows.

use nalgebra::{Rotation2, Vector2, Vector3};

use super::components::Blob;
use super::grid::{Grid, Plane, Region};
use super::mat_camera::MatCamera;
use crate::tracking_result::RestingObject;

/// The most objects in one frame's labels.
const MAX_OBJECTS: usize = 32;
/// One camera cannot measure a hand's depth. It is put at this fraction of the mat's, so that it
/// hides every toy that it overlaps, but not a prop that is thrown from the screen.
const HAND_DEPTH_FRACTION: f32 = 0.35;

/// What a texel shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Label(u8);

impl Label {
    pub const BACKGROUND: Self = Self(0);
    /// Foreground that has not been classified yet.
    pub const PENDING: Self = Self(1);
    pub const HAND: Self = Self(2);
    const FIRST_OBJECT: u8 = 3;

    #[inline(always)]
    pub fn is_foreground(self) -> bool {
        self != Self::BACKGROUND
    }
}

/// The labels of one frame.
#[derive(Default)]
pub struct Occluders {
    pub labels: Plane<Label>,
    /// Every label outside this region is `BACKGROUND`.
    pub region: Region,
    objects: Vec<RestingObject>,
    grid: Grid,
}

impl Occluders {
    pub fn new(grid: Grid) -> Self {
        Self {
            labels: Plane::new(grid),
            region: Region::default(),
            objects: Vec::with_capacity(MAX_OBJECTS),
            grid,
        }
    }

    pub fn clear(&mut self) {
        self.labels.fill_region(
            self.grid,
            std::mem::take(&mut self.region),
            Label::BACKGROUND,
        );
        self.objects.clear();
    }

    /// Returns the label for the texels of `object`.
    pub fn register_object(&mut self, object: &RestingObject) -> Label {
        let index = match self.objects.iter().position(|other| other.id == object.id) {
            Some(index) => index,
            None if self.objects.len() == MAX_OBJECTS => return Label::BACKGROUND,
            None => {
                self.objects.push(*object);
                self.objects.len() - 1
            }
        };
        Label(Label::FIRST_OBJECT + index as u8)
    }

    pub fn label_blob(&mut self, blob: Blob, label: Label) {
        for run in blob.runs {
            self.labels[run.to_indices(self.grid)].fill(label);
        }
        if label.is_foreground() {
            self.region = self.region.union(blob.compute_bounds());
        }
    }

    /// Sets the texels of `coverage`, which is one level up, whose top left texel here is foreground.
    pub fn write_coarse_coverage(&self, coarse_grid: Grid, coverage: &mut Plane<bool>) {
        let region = self.region.expand(0, self.grid);
        for y in region.rows().step_by(2) {
            let labels = self.labels[self.grid.to_row_range(region, y)]
                .iter()
                .step_by(2);
            for (is_covered, label) in coverage[coarse_grid.to_index(region.left / 2, y / 2)..]
                .iter_mut()
                .zip(labels)
            {
                *is_covered = label.is_foreground();
            }
        }
    }

    /// Returns the depth at which the ray to `position`, on the mat, meets the thing with `label`.
    pub fn compute_depth(&self, label: Label, position: Vector2<f32>, camera: &MatCamera) -> f32 {
        let object = (label.0.checked_sub(Label::FIRST_OBJECT))
            .map(|index| &self.objects[usize::from(index)]);
        let Some(object) = object else {
            return HAND_DEPTH_FRACTION * camera.compute_depth(Vector3::zeros()).max(0.0);
        };
        // The slab method, which for a ray that misses the box gives a point beside it.
        let (eye, to_local) = (camera.compute_position(), Rotation2::new(-object.yaw));
        let start = to_local * (eye.xy() - Vector2::from(object.centre));
        let direction = to_local * (position - eye.xy());
        let mut fraction = 1.0 + object.height / eye.z;
        for axis in 0..2 {
            if start[axis].abs() > object.half_size[axis] && direction[axis] * start[axis] < 0.0 {
                fraction = fraction
                    .max((start[axis].abs() - object.half_size[axis]) / direction[axis].abs());
            }
        }
        fraction.min(1.0) * camera.compute_depth(position.push(0.0))
    }
}
