//! Emulates one finger on the panel with one hand.
//!
//! The hand is offset from the eye, so the touched pixel is not where the beam crosses the panel.
//! It is the projection of the point that the beam hits.

use glam::{Vec2, Vec3};
use picnic_gestures::TouchPhase;

use crate::{VirtualPanel, compute_smoothing_factor};

/// Smoothing time constant, which suppresses tremor.
const TIME_CONSTANT_SECONDS: f32 = 0.05;
/// Squeeze per second above which the ray is frozen, because closing the fingers jerks the hand.
const CLOSING_RATE: f32 = 3.0;
/// Logical pixels that the beam's tip may move before the touch does. It is large because a hand in
/// the air is unsupported.
const TOUCH_SLOP: f32 = 60.0;
/// Radians by which a beam may miss a target, and mat widths by which a hand next to it may.
const ANGULAR_TOLERANCE: f32 = 0.04;
const GRAB_MARGIN: f32 = 0.05;
/// Minimum beam length in mat widths. With a shorter beam, wrist rotation would barely move the
/// tip.
const MIN_BEAM_LENGTH: f32 = 0.5;
/// A pinch more than this many logical pixels outside the panel is ignored.
const PANEL_MARGIN: f32 = 120.0;

/// A target that a beam can hit.
#[derive(Clone, Copy, Debug)]
pub enum PointerTarget {
    /// The bounding sphere of a character or a prop.
    OnStage {
        /// The centre, in stage coordinates.
        centre: Vec3,
        /// The radius, in mat widths.
        radius: f32,
    },
    /// A slot of the tray, or a button.
    OnPanel {
        /// The centre, in logical pixels.
        centre: Vec2,
        /// The radius, in logical pixels.
        radius: f32,
    },
}

/// The visible pointing ray of a hand, in stage coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Beam {
    /// The hand's position.
    pub origin: Vec3,
    /// The point that the beam is aimed at.
    pub end: Vec3,
    /// Whether the beam hits a [`PointerTarget`], or the hand is touching.
    pub is_highlighted: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
    pub squeeze: f32,
}

/// The point at which a ray hits a target.
struct Hit {
    point: Vec3,
    is_on_panel: bool,
}

impl Ray {
    /// Returns the hit closest to a target's centre, relative to its radius. A target that contains
    /// the hand has priority.
    fn find_hit(self, panel: &VirtualPanel, targets: &[PointerTarget]) -> Option<Hit> {
        let hits = targets.iter().filter_map(|target| {
            let (centre, radius, is_on_panel) = match *target {
                PointerTarget::OnStage { centre, radius } => (centre, radius, false),
                PointerTarget::OnPanel { centre, radius } => {
                    (panel.unproject(centre), radius * panel.pixel_size(), true)
                }
            };
            let offset =
                self.point_at((centre - self.origin).dot(self.direction).max(0.0)) - centre;
            let distance = centre.distance(self.origin);
            let tolerance = if distance < radius + GRAB_MARGIN {
                GRAB_MARGIN
            } else {
                ANGULAR_TOLERANCE * distance
            };
            let relative_miss = offset.length() / (radius + tolerance);
            let point = centre + offset.clamp_length_max(0.8 * radius);
            let contains_hand = distance < radius && !is_on_panel;
            let rank = if contains_hand {
                relative_miss - 1.0
            } else {
                relative_miss
            };
            (relative_miss <= 1.0).then_some((rank, Hit { point, is_on_panel }))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|ranked_hit| ranked_hit.1)
    }

    fn point_at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

/// A touch in progress. The beam's length is fixed during it, so that a stroke does not jump when
/// it crosses a target.
#[derive(Debug)]
struct Contact {
    beam_length: f32,
    down_position: Vec2,
    /// The offset from the pixel of the beam's tip to the touch.
    offset: Vec2,
    /// The current position, once it has left the touch slop.
    moved_position: Option<Vec2>,
    /// Whether the touch started on a panel target, and so snaps to the target that it points at.
    is_dragging: bool,
}

#[derive(Debug, Default)]
pub struct Pointer {
    ray: Option<Ray>,
    contact: Option<Contact>,
    pub beam: Option<Beam>,
}

impl Pointer {
    pub fn update_ray(
        &mut self,
        delta_seconds: f32,
        ray: Option<Ray>,
        panel: &VirtualPanel,
        targets: &[PointerTarget],
    ) {
        self.ray = ray.map(|ray| {
            let previous = self.ray.unwrap_or(ray);
            let is_closing = ray.squeeze - previous.squeeze > CLOSING_RATE * delta_seconds;
            let blend_factor = if is_closing {
                0.0
            } else {
                compute_smoothing_factor(delta_seconds, TIME_CONSTANT_SECONDS)
            };
            Ray {
                origin: previous.origin.lerp(ray.origin, blend_factor),
                direction: previous
                    .direction
                    .lerp(ray.direction, blend_factor)
                    .normalize_or(ray.direction),
                squeeze: ray.squeeze,
            }
        });
        self.beam = self.ray.map(|ray| {
            let contact = self.contact.as_ref();
            let hit = ray.find_hit(panel, targets);
            let hit = hit.filter(|_| contact.is_none_or(|contact| contact.is_dragging));
            let beam_length = contact.map_or(ray.origin.length().max(MIN_BEAM_LENGTH), |contact| {
                contact.beam_length
            });
            Beam {
                origin: ray.origin,
                is_highlighted: hit.is_some() || contact.is_some(),
                end: hit.map_or(ray.point_at(beam_length), |hit| hit.point),
            }
        });
    }

    pub fn begin_touch(
        &mut self,
        panel: &VirtualPanel,
        targets: &[PointerTarget],
    ) -> Option<(TouchPhase, Vec2)> {
        let (ray, beam) = self.ray.zip(self.beam)?;
        let down_position = panel.project(beam.end);
        let overshoot = (down_position - VirtualPanel::SIZE / 2.0).abs() - VirtualPanel::SIZE / 2.0;
        if overshoot.max_element() > PANEL_MARGIN {
            return None;
        }
        let beam_length = beam.origin.distance(beam.end).max(MIN_BEAM_LENGTH);
        self.contact = Some(Contact {
            beam_length,
            down_position,
            offset: down_position - panel.project(ray.point_at(beam_length)),
            moved_position: None,
            is_dragging: ray
                .find_hit(panel, targets)
                .is_some_and(|hit| hit.is_on_panel),
        });
        Some((TouchPhase::Down, down_position))
    }

    pub fn move_touch(
        &mut self,
        panel: &VirtualPanel,
        targets: &[PointerTarget],
    ) -> Option<(TouchPhase, Vec2)> {
        let (ray, contact) = self.ray.zip(self.contact.as_mut())?;
        let position = panel.project(ray.point_at(contact.beam_length)) + contact.offset;
        if contact.moved_position.is_none() && position.distance(contact.down_position) < TOUCH_SLOP
        {
            return None;
        }
        let hit = ray.find_hit(panel, targets).filter(|_| contact.is_dragging);
        let position = hit.map_or(position, |hit| panel.project(hit.point));
        contact.moved_position = Some(position);
        Some((TouchPhase::Move, position))
    }

    /// Ends the touch at its last position, because opening the fingers jerks the hand.
    pub fn end_touch(&mut self, phase: TouchPhase) -> Option<(TouchPhase, Vec2)> {
        let contact = self.contact.take()?;
        Some((
            phase,
            contact.moved_position.unwrap_or(contact.down_position),
        ))
    }

    pub fn is_touching(&self) -> bool {
        self.contact.is_some()
    }
}
