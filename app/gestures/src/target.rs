//! On-screen targets and hit testing.

use glam::Vec2;

/// Minimum hit radius in logical pixels: an area 2 cm across on a phone, however small the target
/// is drawn.
const MIN_HIT_RADIUS: f32 = 61.0;
/// Logical pixels by which the hit area of a larger target extends beyond its outline.
const HIT_MARGIN: f32 = 24.0;

/// A disc on the screen that can be tapped and pressed.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// The name reported in interactions.
    pub name: String,
    /// The centre, in logical pixels.
    pub centre: [f32; 2],
    /// The drawn radius, in logical pixels. The hit area adds a margin to it.
    pub radius: f32,
    /// The target's role in throwing.
    pub kind: TargetKind,
    /// Set for a control that is drawn over the stage.
    pub overlay: Option<Overlay>,
}

/// The opaque rounded rectangle of a control, centred on its [`Target`]. It blocks touches on the
/// targets behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlay {
    /// Width and height, in logical pixels.
    pub size: [f32; 2],
    /// Corner radius in logical pixels. Half the size gives a disc.
    pub corner_radius: f32,
    /// Of two overlays under a finger, the one with the higher index is on top.
    pub z_index: usize,
}

/// A target's role in throwing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetKind {
    /// The target can be neither thrown nor thrown to.
    Plain,
    /// The target can catch a thrown prop.
    Catcher,
    /// The target can be dragged and thrown.
    Throwable,
}

impl Target {
    /// Returns the distance from the outline to `position`, in logical pixels. It is negative
    /// inside.
    pub fn signed_distance(&self, position: [f32; 2]) -> f32 {
        let offset = self.offset_from(position.into());
        let Some(overlay) = self.overlay else {
            return offset.length() - self.radius;
        };
        let excess = offset.abs() - Vec2::from(overlay.size) / 2.0 + overlay.corner_radius;
        excess.max(Vec2::ZERO).length() + excess.max_element().min(0.0) - overlay.corner_radius
    }

    /// Returns the vector from `position` to `centre`.
    pub(crate) fn offset_from(&self, position: Vec2) -> Vec2 {
        Vec2::from(self.centre) - position
    }

    pub(crate) fn is_in_hit_area(&self, position: Vec2) -> bool {
        let inner_radius = -self.signed_distance(self.centre);
        self.signed_distance(position.into()) <= HIT_MARGIN.max(MIN_HIT_RADIUS - inner_radius)
    }
}

/// Returns the topmost overlay that covers `position`.
pub fn find_overlay<'a>(
    position: [f32; 2],
    targets: impl IntoIterator<Item = &'a Target>,
) -> Option<&'a Target> {
    (targets.into_iter())
        .filter(|target| target.overlay.is_some() && target.signed_distance(position) <= 0.0)
        .max_by_key(|target| target.overlay.map(|overlay| overlay.z_index))
}

/// Returns the target selected by a touch at `position`. An overlay that covers the point wins.
/// Otherwise a hit beats a near miss, and among hits the smallest and closest wins, so that a prop
/// in front of a character can be selected.
pub fn find_target<'a>(
    position: Vec2,
    targets: impl IntoIterator<Item = &'a Target> + Clone,
) -> Option<&'a Target> {
    let rank = |target: &Target| {
        let miss_distance = target.signed_distance(position.into()).max(0.0);
        (
            miss_distance,
            target.offset_from(position).length() + target.radius,
        )
    };
    find_overlay(position.into(), targets.clone()).or_else(|| {
        targets
            .into_iter()
            .filter(|target| target.is_in_hit_area(position))
            .min_by(|a, b| {
                let (a, b) = (rank(a), rank(b));
                a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
            })
    })
}
