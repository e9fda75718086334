//! The screen-space hit targets for touches.

use bevy::prelude::*;
use picnic_gestures::{Interaction, Target, TargetKind, find_overlay, find_rubbed_target};
use picnic_story::{Id, Input, Location, ObjectState, StoryObject, Tile};

use super::buttons::HitArea;
use super::{ButtonId, HitAreas};
use crate::scene::{ObjectTransform, ObjectTransforms, SPOT_RADIUS, StageContext, Tray};
use crate::session::{ModalState, StorySession};
use crate::tracking::ViewProjection;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HitTarget {
    /// A story object or a spot.
    Location(Location),
    Button(ButtonId),
}

impl HitTarget {
    fn is_tile(self) -> bool {
        matches!(self, Self::Button(ButtonId::StoryInput(Input::Tile(_))))
    }
}

/// What a target represents.
#[derive(Clone, Copy)]
pub(super) struct TargetMetadata {
    pub hit: HitTarget,
    /// True if a long press on it differs from a tap.
    pub is_pressable: bool,
}

impl TargetMetadata {
    /// The metadata of a touch that hits no target.
    pub const BACKGROUND: Self = Self {
        hit: HitTarget::Button(ButtonId::Background),
        is_pressable: false,
    };
}

/// The hit targets of the current frame.
#[derive(Resource, Default)]
pub(crate) struct HitTargets {
    targets: Vec<Target>,
    /// One entry for each of `targets`.
    metadata: Vec<TargetMetadata>,
}

impl HitTargets {
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// Returns the centre and radius in pixels of `location`, or `None` if it is absent or covered by
    /// an overlay.
    pub fn find_location_disc(&self, location: Location) -> Option<(Vec2, f32)> {
        self.find_disc(HitTarget::Location(location))
    }

    pub fn find_button_disc(&self, button: ButtonId) -> Option<(Vec2, f32)> {
        self.find_disc(HitTarget::Button(button))
    }

    /// Returns the interaction of a finger on `button`, if that button is a target.
    pub(super) fn simulate_press(&self, button: ButtonId) -> Option<Interaction> {
        let hit = HitTarget::Button(button);
        let (target, metadata) = self.iter().find(|(_, metadata)| metadata.hit == hit)?;
        let (position, target) = (target.centre, Some(target.name.clone()));
        Some(match metadata.is_pressable {
            true => Interaction::LongPress { target, position },
            false => Interaction::Tap { target, position },
        })
    }

    fn find_disc(&self, hit: HitTarget) -> Option<(Vec2, f32)> {
        let (target, _) = self.iter().find(|(_, metadata)| metadata.hit == hit)?;
        let is_covered = find_overlay(target.centre, &self.targets)
            .is_some_and(|overlay| overlay.name != target.name);
        (!is_covered).then_some((target.centre.into(), target.radius))
    }

    /// Returns the object that a finger's path of `points` rubs. While the story expects a drawing,
    /// every path is part of one.
    pub(super) fn find_rubbed_object(
        &self,
        session: &StorySession,
        points: &[[f32; 2]],
    ) -> Option<Id<StoryObject>> {
        let story = session.story();
        let object = story
            .objects
            .find(&find_rubbed_target(points, &self.targets)?.name)?;
        let is_expected = |(shape, _)| session.state().would_handle(story, Input::Draw(shape));
        (!story.shapes.iter().any(is_expected)).then_some(object)
    }

    pub(super) fn find_by_name(&self, name: &str) -> Option<TargetMetadata> {
        Some(self.iter().find(|(target, _)| target.name == name)?.1)
    }

    pub fn find_tile_by_name(&self, name: &str) -> Option<Tile> {
        match self.find_by_name(name)?.hit {
            HitTarget::Button(ButtonId::StoryInput(Input::Tile(tile))) => Some(tile),
            _ => None,
        }
    }

    /// Returns the names of the tiles at screen `position`.
    pub(super) fn find_tiles_at(&self, position: Vec2) -> impl Iterator<Item = &str> {
        let contains_position =
            move |target: &Target| target.signed_distance(position.into()) < 0.15 * target.radius;
        (self.iter())
            .filter(move |(target, metadata)| metadata.hit.is_tile() && contains_position(target))
            .map(|(target, _)| target.name.as_str())
    }

    pub(super) fn iter_pressable_names(&self) -> impl Iterator<Item = &str> {
        let pressable_targets = self.iter().filter(|(_, metadata)| metadata.is_pressable);
        pressable_targets.map(|(target, _)| target.name.as_str())
    }

    fn iter(&self) -> impl Iterator<Item = (&Target, TargetMetadata)> {
        self.targets.iter().zip(self.metadata.iter().copied())
    }

    fn add_target(&mut self, target: Target, metadata: TargetMetadata) {
        self.targets.push(target);
        self.metadata.push(metadata);
    }

    fn add_button(&mut self, area: &HitArea) {
        let (button, (centre, radius)) = (area.button, area.to_disc());
        let hit = HitTarget::Button(button);
        let target = Target {
            // Story object names cannot contain parentheses, so these names cannot collide.
            name: format!("({button:?})"),
            centre: centre.into(),
            radius,
            kind: if hit.is_tile() {
                TargetKind::Throwable
            } else {
                TargetKind::Plain
            },
            overlay: Some(area.overlay),
        };
        let is_pressable = button == ButtonId::Camera;
        self.add_target(target, TargetMetadata { hit, is_pressable });
    }

    /// Adds the object `id` as a disc of `centre` and `radius` pixels. A `Throwable` is in the tray.
    fn add_object(
        &mut self,
        session: &StorySession,
        id: Id<StoryObject>,
        (centre, radius): (Vec2, f32),
        kind: TargetKind,
    ) {
        let story = session.story();
        let target = Target {
            name: story.objects.name(id).to_owned(),
            centre: centre.into(),
            radius,
            overlay: matches!(kind, TargetKind::Throwable).then(|| Tray::create_overlay(radius)),
            kind,
        };
        let metadata = TargetMetadata {
            hit: HitTarget::Location(Location::Object(id)),
            is_pressable: session.state().would_handle(story, Input::Press(id)),
        };
        self.add_target(target, metadata);
    }

    fn add_tray_props(&mut self, stage: &StageContext, tray: &Tray) {
        let (session, projection) = (&stage.session, &*stage.projection);
        if !stage.transition.is_present_shown() || session.has_ended() {
            return;
        }
        for (id, _) in session
            .view()
            .iter_objects()
            .filter(|(_, state)| is_in_tray(state))
        {
            let slot = (
                tray.compute_slot_centre(projection, id),
                tray.compute_slot_radius(projection),
            );
            self.add_object(session, id, slot, TargetKind::Throwable);
            if session.state().is_lit(session.story(), id) {
                let check_mark = tray.get_check_mark_disc(projection, id);
                self.add_object(session, id, check_mark, TargetKind::Throwable);
            }
        }
    }

    /// Adds the visible objects on the mat. An occluded one is added only if it can catch a throw.
    fn add_mat_objects(&mut self, stage: &StageContext, transforms: &ObjectTransforms) {
        let story = stage.session.story();
        let discs: Vec<_> = (stage.session.view().iter_objects())
            .filter(|&(id, state)| !is_in_tray(state) && transforms[id].presence > 0.5)
            .map(|(id, _)| {
                (
                    id,
                    ScreenDisc::new(&story.objects[id], &transforms[id], &stage.projection),
                )
            })
            .collect();
        for (id, disc) in &discs {
            let is_throw_to_object =
                |input| matches!(input, Input::Throw(_, catcher) if catcher == *id);
            let kind = if story.iter_inputs().any(is_throw_to_object) {
                TargetKind::Catcher
            } else if discs.iter().any(|(_, other)| other.is_occluding(disc)) {
                continue;
            } else {
                TargetKind::Plain
            };
            self.add_object(&stage.session, *id, (disc.centre, disc.radius), kind);
        }
    }

    /// A spot is invisible, so it is a target only while the story accepts a tap or press on it.
    fn add_spots(&mut self, stage: &StageContext) {
        let (story, state) = (stage.session.story(), stage.session.state());
        for (id, _) in story.spots.iter() {
            let is_pressable = state.would_handle(story, Input::PressSpot(id));
            if !is_pressable && !state.would_handle(story, Input::TapSpot(id)) {
                continue;
            }
            let position = stage.get_spot_position(id);
            let (centre, radius) = stage.projection.project_sphere(position, SPOT_RADIUS);
            let target = Target {
                name: story.spots.name(id).to_owned(),
                centre: centre.into(),
                radius,
                kind: TargetKind::Plain,
                overlay: None,
            };
            let hit = HitTarget::Location(Location::Spot(id));
            self.add_target(target, TargetMetadata { hit, is_pressable });
        }
    }
}

fn is_in_tray(state: &ObjectState) -> bool {
    state.location == Location::Player && state.movement.is_none()
}

pub(super) fn collect_hit_targets(
    stage: StageContext,
    modal: ModalState,
    tray: Res<Tray>,
    hit_areas: Res<HitAreas>,
    transforms: Res<ObjectTransforms>,
    mut targets: ResMut<HitTargets>,
) {
    targets.targets.clear();
    targets.metadata.clear();
    for area in hit_areas.iter() {
        // A story that is waiting for its mat takes no input.
        let is_suspended =
            stage.tracking.is_lost() && matches!(area.button, ButtonId::StoryInput(_));
        if !is_suspended && (!modal.is_open() || area.is_on_modal()) {
            targets.add_button(area);
        }
    }
    if modal.is_open() || stage.tracking.is_lost() {
        return;
    }
    targets.add_tray_props(&stage, &tray);
    targets.add_mat_objects(&stage, &transforms);
    if stage.tracking.is_stage_active() {
        targets.add_spots(&stage);
    }
}

/// The projection of an object's bounding sphere.
struct ScreenDisc {
    centre: Vec2,
    radius: f32,
    depth: f32,
    is_solid: bool,
}

impl ScreenDisc {
    fn new(object: &StoryObject, transform: &ObjectTransform, projection: &ViewProjection) -> Self {
        let (world_centre, radius) = transform.compute_bounding_sphere(&object.appearance);
        let (centre, radius) = projection.project_sphere(world_centre, radius);
        Self {
            centre,
            radius,
            // Depth is measured at the base, because a tall object's top is nearer to a camera
            // above it.
            depth: projection.compute_depth(transform.get_point_at_height(0.0)),
            is_solid: object.appearance.swarm_count == 0 && !transform.footprint.is_walkable(),
        }
    }

    /// Returns true if this disc is solid, nearer than `other`, and covers `other`'s centre.
    fn is_occluding(&self, other: &Self) -> bool {
        self.is_solid
            && self.depth < other.depth
            && self.centre.distance(other.centre) < self.radius
    }
}
