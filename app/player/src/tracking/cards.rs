//! Tracks printed cards. Placing or removing a card is a story input, and its spots move with it.

use bevy::prelude::*;
use picnic_story::{Id, Input, Location, Spot, Story};
use picnic_vision::Pose;

use super::projection::{compute_camera_from_marker, intersect_table};
use super::{TrackingState, ViewProjection};
use crate::schedule::{AppSystems, StoryState};
use crate::session::{ModalState, SessionControl, StorySession};

/// Seconds for which a card must be detected, or be missing from its position, before its state
/// changes. A passing hand occludes it for less.
const PLACEMENT_DELAY_SECONDS: f32 = 0.2;
const REMOVAL_DELAY_SECONDS: f32 = 1.2;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CardTracker>()
        .add_systems(OnEnter(StoryState::Loaded), reset_card_tracker)
        .add_systems(Update, track_cards.in_set(AppSystems::RecognizeGestures));
}

#[derive(Resource, Default)]
pub(crate) struct CardTracker(Vec<TrackedCard>);

#[derive(Clone, Default)]
struct TrackedCard {
    /// World position, once the card counts as placed.
    position: Option<Vec3>,
    /// Seconds for which detections have contradicted `position`.
    pending_seconds: f32,
    /// True until the story accepts the last state change, which it may not do immediately.
    is_event_pending: bool,
}

impl CardTracker {
    /// Yields the centre and radius, in mat coordinates, of a disc about each placed card.
    pub fn iter_placed_discs(&self, story: &Story) -> impl Iterator<Item = (Vec2, f32)> {
        let cards = story.cards.iter().zip(&self.0);
        cards.filter_map(|(card, tracked_card)| {
            Some((tracked_card.position?.xz(), 0.6 * card.width))
        })
    }

    /// Returns the authored position of `spot`, offset by the placed card that carries it or its base, if
    /// any.
    pub fn get_spot_position(&self, story: &Story, spot: Id<Spot>) -> Vec3 {
        let get_authored_position = |spot: Id<Spot>| {
            let spot = &story.spots[spot];
            Vec2::from(spot.position).extend(spot.height).xzy()
        };
        let base = (story.spots[spot].attachment).map_or(spot, |attachment| attachment.base);
        let card_offset = story
            .cards
            .iter()
            .zip(&self.0)
            .find_map(|(card, tracked_card)| {
                let position = tracked_card.position.filter(|_| {
                    card.attached_spots
                        .iter()
                        .any(|id| [spot, base].contains(id))
                })?;
                Some(position - get_authored_position(card.attached_spots[0]))
            });
        get_authored_position(spot) + card_offset.unwrap_or_default()
    }
}

fn reset_card_tracker(session: Res<StorySession>, mut card_tracker: ResMut<CardTracker>) {
    card_tracker.0 = vec![TrackedCard::default(); session.story().cards.len()];
}

impl TrackedCard {
    /// Debounces the card's placement or removal, and follows it while it is placed.
    /// `is_in_view` returns true if the whole card would be in the frame at a position.
    fn update(
        &mut self,
        observed_position: Option<Vec3>,
        is_in_view: impl Fn(Vec3) -> bool,
        delta_seconds: f32,
    ) {
        let delay_seconds = match (self.position, observed_position) {
            (None, Some(_)) => PLACEMENT_DELAY_SECONDS,
            (Some(position), None) if is_in_view(position) => REMOVAL_DELAY_SECONDS,
            _ => {
                self.position = observed_position.or(self.position);
                self.pending_seconds = 0.0;
                return;
            }
        };
        self.pending_seconds += delta_seconds;
        if self.pending_seconds >= delay_seconds {
            *self = Self {
                position: observed_position,
                pending_seconds: 0.0,
                is_event_pending: true,
            };
        }
    }
}

/// Intersects the ray through the centre of the card at `pose` with the plane of the mat at
/// `mat_pose`, so that the result is independent of print scale.
fn compute_card_position(mat_pose: &Pose, pose: &Pose) -> Option<Vec3> {
    let camera = compute_camera_from_marker(mat_pose).inverse();
    let direction = camera.rotation * Vec3::from(compute_camera_from_marker(pose).translation);
    intersect_table(camera.translation.into(), direction)
}

fn track_cards(
    time: Res<Time>,
    tracking: Res<TrackingState>,
    projection: Res<ViewProjection>,
    modal: ModalState,
    mut card_tracker: ResMut<CardTracker>,
    mut session: SessionControl,
) {
    // An extended pose may have drifted, so it proves neither a card's position nor its absence.
    let Some(mat_pose) = tracking
        .get_measured_mat_pose()
        .filter(|_| !modal.is_stage_hidden())
    else {
        return;
    };
    let projection = projection.without_pan();
    let screen = Rect::from_corners(Vec2::ZERO, projection.screen_size);
    for (index, tracked_card) in card_tracker.0.iter_mut().enumerate() {
        let card = &session.story().cards[index];
        let pose = tracking.get_card_pose(index);
        let observed_position = pose.and_then(|pose| compute_card_position(mat_pose, pose));
        let is_in_view = |position| {
            let (centre, radius) = projection.project_sphere(position, card.width / 2.0);
            screen.inflate(-radius).contains(centre)
        };
        tracked_card.update(observed_position, is_in_view, time.delta_secs());

        if tracked_card.is_event_pending {
            let is_placed = tracked_card.position.is_some();
            let input = if is_placed { Input::Lay } else { Input::Lift }(card.prop);
            let is_prop_on_spot =
                matches!(session.view().object(card.prop).location, Location::Spot(_));
            tracked_card.is_event_pending =
                !session.try_input(input) && is_placed && !is_prop_on_spot;
        }
    }
}
