//! Tracks the real objects on the mat. Setting one on a spot, or taking it off, is a story input, and
//! while it is there it replaces the story's stand-in prop.

use bevy::prelude::*;
use picnic_audio::Effect;
use picnic_gestures::SpotOccupancy;
use picnic_story::{Id, Input, Location, Spot, StoryObject};
use picnic_vision::RestingObject;

use super::{CardTracker, TrackingState, ViewProjection};
use crate::schedule::{AppSystems, PlaySound, StoryState};
use crate::session::{ModalState, SessionControl, StorySession};

/// Seconds for which the end of a real contact is sent again, since the story may still be speaking.
pub(crate) const RELEASE_TIMEOUT_SECONDS: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RealObjects>()
        .add_systems(OnEnter(StoryState::Loaded), reset_real_objects)
        .add_systems(
            Update,
            track_real_objects.in_set(AppSystems::RecognizeGestures),
        );
}

#[derive(Resource, Default)]
pub(crate) struct RealObjects {
    /// The objects of the last frame that could show them.
    objects: Vec<RestingObject>,
    sites: Vec<Site>,
}

/// A real object that takes the place of a prop.
#[derive(Clone, Copy)]
pub(crate) struct Replacement {
    pub object: RestingObject,
    /// The direction along the mat from the camera to the object, when it was set down.
    pub rear_direction: Vec2,
}

/// A spot on which the story lets a real object replace a prop.
struct Site {
    prop: Id<StoryObject>,
    spot: Id<Spot>,
    occupancy: SpotOccupancy,
    /// The object on the spot, and its distance from the spot.
    occupant: Option<(Replacement, f32)>,
    /// True while the prop is on the spot too.
    is_replacing: bool,
    /// True once the occupant has replaced the prop. If the story then takes the prop away, the
    /// occupant does not bring it back unless a hint asks for it.
    is_consumed: bool,
    /// Seconds for which the removal is still sent.
    removal_seconds: f32,
}

impl RealObjects {
    pub fn objects(&self) -> &[RestingObject] {
        &self.objects
    }

    /// Returns the real object that replaces `prop`, if one does.
    pub fn find_replacement(&self, prop: Id<StoryObject>) -> Option<Replacement> {
        let site = (self.sites.iter()).find(|site| site.is_replacing && site.prop == prop)?;
        Some(site.occupant?.0)
    }

    /// Returns true if the occupant of `site` replaces another prop.
    fn is_occupant_taken(&self, site: &Site) -> bool {
        let get_id = |site: &Site| site.occupant.map(|occupant| occupant.0.object.id);
        (self.sites.iter()).any(|other| {
            other.is_replacing && other.prop != site.prop && get_id(other) == get_id(site)
        })
    }

    /// Sends the placement of the nearest occupant that the story accepts.
    fn send_placement(&mut self, session: &mut SessionControl) {
        let hinted_input = session.hints.hint().map(|hint| hint.action.input);
        let candidates = self.sites.iter().enumerate().filter_map(|(index, site)| {
            let (input, (_, distance)) = (Input::SetOn(site.prop, site.spot), site.occupant?);
            let is_due = (!site.is_consumed || hinted_input == Some(input))
                && !self.is_occupant_taken(site)
                && session.state().has_handler_for(session.story(), input);
            is_due.then_some((index, input, distance))
        });
        if let Some((index, input, _)) = candidates.min_by(|a, b| a.2.total_cmp(&b.2)) {
            self.sites[index].is_consumed |= session.try_input(input);
        }
    }
}

impl Site {
    /// Follows the nearest of `objects`. `position` is the spot's and `camera` is the camera's, in
    /// mat coordinates.
    fn update_occupant(
        &mut self,
        objects: &[RestingObject],
        position: Vec2,
        camera: Vec2,
        delta_seconds: f32,
    ) {
        let nearest = (objects.iter())
            .map(|&object| (object, object.compute_footprint_distance(position.into())))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        let is_occupant = self
            .occupancy
            .update(delta_seconds, nearest.map(|entry| entry.1));
        if let Some((object, distance)) = nearest.filter(|_| is_occupant) {
            let rear_direction = self.occupant.map_or_else(
                || (Vec2::from(object.centre) - camera).normalize_or(Vec2::NEG_Y),
                |occupant| occupant.0.rear_direction,
            );
            self.occupant = Some((
                Replacement {
                    object,
                    rear_direction,
                },
                distance,
            ));
            self.removal_seconds = 0.0;
        } else if !self.occupancy.is_occupied() {
            if self.is_replacing {
                self.removal_seconds = RELEASE_TIMEOUT_SECONDS;
            }
            (self.occupant, self.is_replacing, self.is_consumed) = (None, false, false);
        }
    }
}

fn reset_real_objects(session: Res<StorySession>, mut real_objects: ResMut<RealObjects>) {
    *real_objects = default();
    let sites = &mut real_objects.sites;
    for input in session.story().iter_inputs() {
        if let Input::SetOn(prop, spot) | Input::TakeOff(prop, spot) = input
            && !sites
                .iter()
                .any(|site| (site.prop, site.spot) == (prop, spot))
        {
            sites.push(Site {
                prop,
                spot,
                occupancy: default(),
                occupant: None,
                is_replacing: false,
                is_consumed: false,
                removal_seconds: 0.0,
            });
        }
    }
}

fn track_real_objects(
    (time, tracking, modal): (Res<Time>, Res<TrackingState>, ModalState),
    (projection, card_tracker): (Res<ViewProjection>, Res<CardTracker>),
    mut real_objects: ResMut<RealObjects>,
    mut session: SessionControl,
    mut sounds: MessageWriter<PlaySound>,
) {
    let real_objects = &mut *real_objects;
    if let Some(foreground) = tracking.get_foreground() {
        real_objects.objects.clone_from(&foreground.objects);
        let camera = projection.camera_transform.translation.xz();
        for site in &mut real_objects.sites {
            let position = card_tracker
                .get_spot_position(session.story(), site.spot)
                .xz();
            site.update_occupant(&foreground.objects, position, camera, time.delta_secs());
        }
    }
    if !tracking.is_lost() && !modal.is_stage_hidden() && !session.is_scripted() {
        real_objects.send_placement(&mut session);
        for site in real_objects
            .sites
            .iter_mut()
            .filter(|site| site.removal_seconds > 0.0)
        {
            site.removal_seconds -= time.delta_secs();
            if session.try_input(Input::TakeOff(site.prop, site.spot)) {
                site.removal_seconds = 0.0;
                sounds.write(PlaySound(Effect::Pop));
            }
        }
    }
    for index in 0..real_objects.sites.len() {
        let is_taken = real_objects.is_occupant_taken(&real_objects.sites[index]);
        let site = &mut real_objects.sites[index];
        let state = session.view().object(site.prop);
        let is_on_spot = state.location == Location::Spot(site.spot) && state.movement.is_none();
        site.is_replacing = is_on_spot && site.occupant.is_some() && !is_taken;
        // Clearing at the ending lets a restarted story receive the placement again.
        site.is_consumed = (site.is_consumed || site.is_replacing) && !session.has_ended();
    }
}
