//! The spots on top of and behind a prop, or the real object that replaces it, and the hop onto one.

use bevy::prelude::*;
use picnic_story::{Id, Location, Pose, Spot, SpotAttachment, SpotRelation};
use picnic_vision::RestingObject;

use super::obstacles::Obstacle;
use super::{StageContext, pose};

/// The distance from a real object to the spot behind it, in mat widths.
const BEHIND_DISTANCE: f32 = 0.07;
/// The parts of a hop at which the feet leave the ground and land.
const TAKE_OFF_PHASE: f32 = 0.25;
const LANDING_PHASE: f32 = 0.8;
/// The height of a hop's arc above the higher of its ends, in mat widths.
const HOP_CLEARANCE: f32 = 0.04;

impl StageContext<'_> {
    /// Returns the position of an attached spot according to what is at its base: a real object, the
    /// prop or nothing. Returns `None` where the story's own position applies.
    pub(super) fn find_attached_position(&self, attachment: SpotAttachment) -> Option<Vec3> {
        if !self.is_prop_at_base(attachment) {
            return (attachment.relation == SpotRelation::OnTop)
                .then(|| self.get_spot_position(attachment.base));
        }
        let replacement = self.real_objects.find_replacement(attachment.prop)?;
        let (object, direction) = (replacement.object, replacement.rear_direction);
        let (offset, height) = match attachment.relation {
            SpotRelation::OnTop => (Vec2::ZERO, object.height),
            SpotRelation::Behind => {
                let reach = Obstacle::new(&object, BEHIND_DISTANCE).compute_reach(direction);
                (direction * reach, 0.0)
            }
        };
        Some((Vec2::from(object.centre) + offset).extend(height).xzy())
    }

    /// Returns the box, real or not, on whose top `location` is.
    pub(super) fn find_platform(&self, location: Location) -> Option<RestingObject> {
        let spot = location.spot()?;
        let prop = self.find_attachment(spot, SpotRelation::OnTop)?.prop;
        let replacement = self.real_objects.find_replacement(prop);
        Some(replacement.map_or_else(
            || {
                let top = self.get_spot_position(spot);
                RestingObject {
                    centre: top.xz().into(),
                    half_size: [self.session.story().objects[prop].appearance.size / 2.0; 2],
                    height: top.y,
                    ..default()
                }
            },
            |replacement| replacement.object,
        ))
    }

    /// Returns the attachment of `spot` if it has `relation`, and its prop is in position.
    pub(super) fn find_attachment(
        &self,
        spot: Id<Spot>,
        relation: SpotRelation,
    ) -> Option<SpotAttachment> {
        (self.session.story().spots[spot].attachment).filter(|&attachment| {
            attachment.relation == relation && self.is_prop_at_base(attachment)
        })
    }

    fn is_prop_at_base(&self, attachment: SpotAttachment) -> bool {
        self.session.view().object(attachment.prop).location == Location::Spot(attachment.base)
    }
}

/// The part of a movement in which a character hops onto or off a platform.
pub(super) struct Hop {
    /// The movement's progress at the hop's start, and the progress that the hop takes.
    start: f32,
    length: f32,
}

impl Hop {
    /// Returns the hop of a character of `radius` that moves by `offset` from the first of
    /// `platforms` to the second, or `None` if there is neither.
    pub fn plan(platforms: [Option<RestingObject>; 2], offset: Vec2, radius: f32) -> Option<Self> {
        let compute_length = |platform| {
            let reach =
                Obstacle::new(&platform, radius).compute_reach(offset.normalize_or(Vec2::X));
            (reach / offset.length()).min(1.0)
        };
        let (start, length) = match platforms.map(|platform| platform.map(compute_length)) {
            [None, None] => return None,
            [Some(length), None] => (0.0, length),
            [None, Some(length)] => (1.0 - length, length),
            [Some(_), Some(_)] => (0.0, 1.0),
        };
        Some(Self { start, length })
    }

    /// Returns the hop's phase at the movement's `progress`. It is from 0 to 1 during the hop.
    pub fn compute_phase(&self, progress: f32) -> f32 {
        (progress - self.start) / self.length
    }

    /// Returns the fraction of the path and the height at `progress`, for a movement between two
    /// `heights`. The character is stationary while it crouches and while it lands.
    pub fn sample_motion(&self, progress: f32, [start_height, end_height]: [f32; 2]) -> (f32, f32) {
        let phase = self.compute_phase(progress);
        let flight = f32::inverse_lerp(TAKE_OFF_PHASE, LANDING_PHASE, phase).clamp(0.0, 1.0);
        let arc_height = HOP_CLEARANCE + (end_height - start_height).abs() / 2.0;
        (
            progress + self.length * (flight - phase.clamp(0.0, 1.0)),
            start_height.lerp(end_height, flight) + arc_height * 4.0 * flight * (1.0 - flight),
        )
    }
}

/// Returns the pose at a hop's `phase`: a crouch, a stretch in flight, and a landing.
pub(super) fn compute_hop_pose(phase: f32) -> Pose {
    let compute_weight =
        |start, end| super::animation::compute_half_sine(f32::inverse_lerp(start, end, phase));
    pose!(squash: 0.22, lean: 10.0, arms_forward: -35.0) * compute_weight(-0.1, TAKE_OFF_PHASE)
        + pose!(squash: -0.12, arms_up: 70.0, ears: 12.0, mouth: 0.4)
            * compute_weight(TAKE_OFF_PHASE, LANDING_PHASE)
        + pose!(squash: 0.18, arms_up: 25.0) * compute_weight(LANDING_PHASE, 1.0)
}
