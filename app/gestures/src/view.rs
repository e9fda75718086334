//! Finds the landmark in the centre of the view.

use glam::Vec3;

use crate::geometry::is_valid_point;
use crate::{CameraPose, Landmark};

/// Angle by which the optical axis may miss a landmark.
const ANGULAR_TOLERANCE: f32 = 4_f32.to_radians();
/// Angle by which hand tremor rotates the view.
const TREMOR_ANGLE: f32 = 1_f32.to_radians();

/// A landmark relative to the camera.
pub struct LandmarkView<'a> {
    pub landmark: &'a Landmark,
    /// The vector from `direction` to the camera's forward vector. Its length approximates the
    /// angle between them.
    pub aim_offset: Vec3,
    direction: Vec3,
    distance: f32,
    off_axis_angle: f32,
    angular_radius: f32,
    bias: f32,
}

/// Returns the best-centred landmark that is not occluded. `get_bias` gives hysteresis by name: 1
/// is neutral, and 2 doubles the tolerance and halves the off-axis angle.
pub fn find_centred_landmark<'a>(
    camera: CameraPose,
    landmarks: &'a [Landmark],
    get_bias: impl Fn(&str) -> f32,
) -> Option<LandmarkView<'a>> {
    let forward = Vec3::from(camera.forward).try_normalize()?;
    let mut candidates: Vec<_> = landmarks
        .iter()
        .filter_map(|landmark| {
            LandmarkView::new(
                landmark,
                camera.position.into(),
                forward,
                get_bias(&landmark.name),
            )
        })
        .filter(|view| view.off_axis_angle <= view.angular_radius + ANGULAR_TOLERANCE * view.bias)
        .collect();
    candidates.sort_by(|a, b| a.compute_cost().total_cmp(&b.compute_cost()));
    let best_index = (candidates.iter())
        .position(|view| !candidates.iter().any(|other| other.occludes(view)))?;
    Some(candidates.swap_remove(best_index))
}

impl<'a> LandmarkView<'a> {
    fn new(
        landmark: &'a Landmark,
        camera_position: Vec3,
        forward: Vec3,
        bias: f32,
    ) -> Option<Self> {
        if !is_valid_point(landmark.centre) || !landmark.radius.is_finite() {
            return None;
        }
        let offset = Vec3::from(landmark.centre) - camera_position;
        let (direction, distance) = (offset.try_normalize()?, offset.length());
        Some(Self {
            landmark,
            aim_offset: forward - direction,
            direction,
            distance,
            off_axis_angle: direction.angle_between(forward),
            angular_radius: (landmark.radius / distance).clamp(0.0, 1.0).asin(),
            bias,
        })
    }

    /// The lowest cost wins. Angular size adds a small penalty, so that a small landmark in front
    /// of a large one can be selected.
    fn compute_cost(&self) -> f32 {
        self.off_axis_angle / self.bias + self.angular_radius / 4.0
    }

    /// Returns whether this landmark occludes `other`. A sphere that contains the camera occludes
    /// nothing. The bias shifts the edge slightly, so that a partly visible landmark does not
    /// flicker. A small landmark on the optical axis occludes a larger one behind it, whatever the
    /// bias.
    fn occludes(&self, other: &Self) -> bool {
        let occlusion_angle = self.angular_radius * (self.bias / other.bias).powf(0.25);
        let is_targeted = self.angular_radius < other.angular_radius
            && self.off_axis_angle < self.angular_radius + TREMOR_ANGLE;
        (self.landmark.radius..other.distance).contains(&self.distance)
            && (is_targeted || self.direction.angle_between(other.direction) < occlusion_angle)
    }
}
