//! The layout of the tray: the row of props that the user can throw or put down.

use bevy::prelude::*;
use picnic_gestures::Overlay;
use picnic_story::{Id, Location, ObjectState, State, StoryObject};

use crate::render::UiLayer;
use crate::schedule::{AppSystems, StoryState};
use crate::session::StorySession;
use crate::tracking::ViewProjection;

/// Two centimetres on a phone, in logical pixels: the minimum spacing of touch targets.
pub(crate) const MIN_TOUCH_TARGET_PIXELS: f32 = 122.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tray>()
        .add_systems(OnEnter(StoryState::Loaded), assign_slots)
        .add_systems(Update, update_occupancy.in_set(AppSystems::HandleRequests));
}

#[derive(Resource, Default)]
pub(crate) struct Tray {
    /// Every prop that can appear in the tray. Each has a fixed slot, so that a child learns its
    /// position.
    slots: Vec<Id<StoryObject>>,
    /// The prop being dragged and its screen position, which `input` sets.
    pub dragged_prop: Option<(Id<StoryObject>, Vec2)>,
    /// From 0 to 1, how far the tray has sunk below the screen for the hand of dominoes. `ui` sets it.
    pub lowered_fraction: f32,
    /// The props that are in the tray, or on their way to or from it.
    occupants: Vec<Id<StoryObject>>,
}

fn assign_slots(session: Res<StorySession>, mut tray: ResMut<Tray>) {
    let (story, initial_state) = (session.story(), State::new(session.story()));
    let is_offered = |&(prop, object_state): &(Id<StoryObject>, &ObjectState)| {
        object_state.location == Location::Player
            || story.iter_inputs().any(|input| input.takes_from_tray(prop))
    };
    tray.slots = initial_state
        .view()
        .iter_objects()
        .filter(is_offered)
        .map(|entry| entry.0)
        .collect();
}

fn update_occupancy(session: Res<StorySession>, mut tray: ResMut<Tray>) {
    let is_occupant = |(_, state): &(Id<StoryObject>, &ObjectState)| {
        let destination = state.movement.map(|movement| movement.destination);
        state.location == Location::Player || destination == Some(Location::Player)
    };
    let stage = session.view();
    tray.occupants.clear();
    (tray.occupants).extend(
        stage
            .iter_objects()
            .filter(is_occupant)
            .map(|entry| entry.0),
    );
}

impl Tray {
    pub fn slots(&self) -> &[Id<StoryObject>] {
        &self.slots
    }

    /// Returns the radius of a slot, in logical pixels.
    pub fn compute_slot_radius(&self, projection: &ViewProjection) -> f32 {
        (9.2 * projection.ui_unit())
            .min(projection.safe_area().width() / (2.5 * self.slots.len() as f32))
    }

    /// Returns the centre of the slot of `prop`, or a point below the screen if it has none.
    pub fn compute_slot_centre(&self, projection: &ViewProjection, prop: Id<StoryObject>) -> Vec2 {
        let radius = self.compute_slot_radius(projection);
        let centre_index = (self.slots.len() as f32 - 1.0) / 2.0;
        // In landscape, reserve the corners for buttons.
        let row_width = projection.safe_area().width().min(
            projection
                .safe_area()
                .width()
                .max(160.0 * projection.ui_unit())
                - 56.0 * projection.ui_unit(),
        );
        let spacing =
            (2.4 * radius).max(MIN_TOUCH_TARGET_PIXELS.min(row_width / self.slots.len() as f32));
        let offset = match self.slots.iter().position(|&slot_prop| slot_prop == prop) {
            Some(slot) => Vec2::new(spacing * (slot as f32 - centre_index), -1.25 * radius),
            None => Vec2::new(0.0, 2.0 * radius),
        };
        let hidden_y = projection.screen_size.y + 2.6 * radius;
        let bottom = (projection.safe_area().max.y).lerp(hidden_y, self.lowered_fraction);
        Vec2::new(projection.screen_size.x / 2.0, bottom) + offset
    }

    /// Yields the bounds of each slot that holds a prop.
    pub fn iter_occupied_bounds(&self, projection: &ViewProjection) -> impl Iterator<Item = Rect> {
        let half_size = Vec2::splat(self.compute_slot_radius(projection));
        (self.occupants.iter()).map(move |&prop| {
            Rect::from_center_half_size(self.compute_slot_centre(projection, prop), half_size)
        })
    }

    /// Returns the disc of the check mark on a lit prop's slot.
    pub fn get_check_mark_disc(
        &self,
        projection: &ViewProjection,
        prop: Id<StoryObject>,
    ) -> (Vec2, f32) {
        let radius = self.compute_slot_radius(projection);
        let offset = Vec2::new(0.68, -0.68) * radius;
        (
            self.compute_slot_centre(projection, prop) + offset,
            0.36 * radius,
        )
    }

    /// Returns a circular hit area in front of every shape on the tray's layer.
    pub fn create_overlay(radius: f32) -> Overlay {
        Overlay {
            size: [2.0 * radius; 2],
            corner_radius: radius,
            z_index: UiLayer::Tray.compute_z_index(usize::MAX),
        }
    }

    /// Returns true if no prop is in the tray, or on its way to or from it.
    pub fn is_empty(&self) -> bool {
        self.occupants.is_empty()
    }

    /// Returns the y coordinate of the tray's top edge.
    pub fn compute_top(&self, projection: &ViewProjection) -> f32 {
        let height = if self.is_empty() {
            0.0
        } else {
            2.3 * self.compute_slot_radius(projection) * (1.0 - self.lowered_fraction)
        };
        projection.safe_area().max.y - height
    }

    pub fn is_dragging(&self, prop: Id<StoryObject>) -> bool {
        self.dragged_prop
            .is_some_and(|(dragged_id, _)| dragged_id == prop)
    }

    /// Returns the transform of `prop` in its slot, or under the finger that drags it.
    pub fn compute_prop_transform(
        &self,
        projection: &ViewProjection,
        prop: Id<StoryObject>,
    ) -> Transform {
        match self.dragged_prop {
            Some((dragged_id, position)) if dragged_id == prop => UiLayer::Foreground
                .compute_toy_transform(
                    projection,
                    position,
                    1.8 * self.compute_slot_radius(projection),
                ),
            _ => UiLayer::Tray.compute_toy_transform(
                projection,
                self.compute_slot_centre(projection, prop),
                1.36 * self.compute_slot_radius(projection),
            ),
        }
    }
}
