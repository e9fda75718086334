//! A digital pan and zoom within the camera frame. The camera position is unchanged, so tracking
//! and gesture recognition are unaffected, and a still image of the table is sufficient.

use bevy::prelude::*;

use super::ViewProjection;

/// How far the view's up vector is tilted from the camera's toward the table normal.
const UP_VECTOR_BIAS: f32 = 0.25;
const CORNERS: [Vec2; 4] = [
    Vec2::new(0.0, 0.0),
    Vec2::new(1.0, 0.0),
    Vec2::new(0.0, 1.0),
    Vec2::new(1.0, 1.0),
];

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct PanZoom {
    /// Offset from the frame's centre, rightward and downward, in focal lengths.
    pub offset: Vec2,
    /// The fraction of the frame's width that is visible.
    pub width_fraction: f32,
}

impl PanZoom {
    pub const NONE: Self = Self {
        offset: Vec2::ZERO,
        width_fraction: 1.0,
    };

    pub fn lerp(self, target: Self, fraction: f32) -> Self {
        Self {
            offset: self.offset.lerp(target.offset, fraction),
            width_fraction: self.width_fraction.lerp(target.width_fraction, fraction),
        }
    }

    /// Returns the difference between the two views, as a fraction of `other`'s width.
    pub fn distance(self, other: Self) -> f32 {
        (2.0 * self.offset.distance(other.offset))
            .max((self.width_fraction - other.width_fraction).abs())
            / other.width_fraction
    }

    /// Returns the nearest pan whose view lies within the frame of `unpanned`.
    pub fn clamp_to_frame(mut self, unpanned: &ViewProjection) -> Self {
        let half_extent = unpanned.screen_size / (2.0 * unpanned.focal_length);
        let max_offset = half_extent * (1.0 - self.width_fraction)
            / (1.0 + half_extent * half_extent * self.width_fraction);
        self.offset = self.offset.min(max_offset).max(-max_offset);
        // The clamp is exact on one axis. With an offset on both, a corner still overflows, so
        // iterate.
        for _ in 0..4 {
            let projection = self.rotate_projection(unpanned);
            let corners = CORNERS.map(|corner| {
                unpanned.project_pinhole(projection.unproject(corner * projection.screen_size, 1.0))
            });
            let visible_bounds = corners
                .iter()
                .fold(Rect::EMPTY, |bounds, &point| bounds.union_point(point));
            let min_overflow = (-visible_bounds.min).max(Vec2::ZERO);
            let max_overflow = (visible_bounds.max - unpanned.screen_size).max(Vec2::ZERO);
            self.offset += 0.6 * (min_overflow - max_overflow) / unpanned.focal_length;
        }
        self
    }

    /// Returns `unpanned` with this pan applied, zoomed in further if the frame's edge would be
    /// visible.
    pub fn apply_to(self, unpanned: &ViewProjection) -> ViewProjection {
        if self == Self::NONE {
            return *unpanned;
        }
        let mut projection = self.rotate_projection(unpanned);
        let (forward, mut fraction) = (*projection.camera_transform.forward(), 1.0_f32);
        let half_extent = unpanned.screen_size / (2.0 * unpanned.focal_length);
        for corner in CORNERS {
            let corner_offset = projection.unproject(corner * projection.screen_size, 1.0)
                - projection.camera_transform.translation
                - forward;
            for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
                let edge_normal =
                    unpanned.camera_transform.rotation * side.extend(side.abs().dot(half_extent));
                if corner_offset.dot(edge_normal) > 0.0 {
                    fraction =
                        fraction.min(-forward.dot(edge_normal) / corner_offset.dot(edge_normal));
                }
            }
        }
        projection.focal_length /= fraction.max(0.5);
        projection
    }

    fn rotate_projection(self, unpanned: &ViewProjection) -> ViewProjection {
        let forward =
            unpanned.camera_transform.rotation * Vec3::new(self.offset.x, -self.offset.y, -1.0);
        // Perspective tilts toys at the frame's sides outward, and a roll corrects that. Near the
        // bottom the view aligns with the frame's edge instead, so that it can reach the mat's
        // corners.
        let half_height = unpanned.screen_size.y / (2.0 * unpanned.focal_length);
        let downward_fraction =
            (self.offset.y / (half_height * (1.0 - self.width_fraction)).max(1e-3)).clamp(0.0, 1.0);
        let up = unpanned.camera_transform.rotation
            * Vec3::new(
                0.0,
                1.0,
                UP_VECTOR_BIAS.lerp(-half_height, downward_fraction * downward_fraction),
            );
        ViewProjection {
            camera_transform: unpanned.camera_transform.looking_to(forward, up),
            focal_length: unpanned.focal_length / self.width_fraction,
            ..*unpanned
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn panned_view_stays_within_frame() {
        let (unpanned, mut rng) = (ViewProjection::default(), fastrand::Rng::with_seed(1));
        let frame_bounds = Rect::from_corners(Vec2::ZERO, unpanned.screen_size).inflate(0.1);
        for _ in 0..500 {
            let requested_pan = PanZoom {
                offset: Vec2::new(rng.f32(), rng.f32()) * 1.4 - 0.7,
                width_fraction: 0.35 + 0.65 * rng.f32(),
            };
            let projection = (PanZoom::NONE
                .lerp(requested_pan.clamp_to_frame(&unpanned), rng.f32()))
            .apply_to(&unpanned);
            for corner in CORNERS {
                let point = unpanned
                    .project_pinhole(projection.unproject(corner * projection.screen_size, 1.0));
                assert!(
                    frame_bounds.contains(point),
                    "{requested_pan:?} shows {point}"
                );
            }
        }
    }
}
