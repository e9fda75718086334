//! The mat's scenery: regions of its picture that hinge up when it is found, and answer taps. It
//! reads the story's state, and never changes it.

mod clearance;
mod motion;
mod quads;

use std::sync::Arc;

use bevy::prelude::*;
use clearance::{ClearanceContext, Obstacles};
use picnic_story::model::{SceneryMotion, SceneryPiece};
use picnic_story::{Id, SoundEffect, Story};

use super::StageContext;
use crate::render::{SceneryRenderer, compute_signed_distance};
use crate::schedule::{AppScreen, AppSystems};
use crate::session::{LoadedStory, ModalState, StoryCatalog};
use crate::tracking::ViewProjection;

/// Seconds from finding the mat until the first piece rises, and from then until the last does.
const FIRST_RISE_DELAY_SECONDS: f32 = 0.2;
const STAGGER_SECONDS: f32 = 1.2;
/// Seconds for which a folded piece must be clear before it rises, so that it does not flicker.
const UNFOLD_DELAY_SECONDS: f32 = 1.0;
/// Seconds without the stage after which the scenery rises anew.
const RESET_DELAY_SECONDS: f32 = 20.0;
/// A tap within this many UI units of an upright piece hits it.
const TAP_TOLERANCE_UNITS: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Scenery>()
        .add_message::<StageTapped>()
        .add_message::<ScenerySound>()
        .add_systems(Update, update_scenery.in_set(AppSystems::SyncMeshes));
}

/// A tap at this screen position hit no object, spot or button.
#[derive(Message)]
pub(crate) struct StageTapped(pub Vec2);

/// A tapped piece requests this effect.
#[derive(Message)]
pub(crate) struct ScenerySound(pub SoundEffect);

#[derive(Resource, Default)]
pub(crate) struct Scenery {
    /// The story that defines the scenery of the mat in use.
    owner: Option<Arc<Story>>,
    /// One entry for each of its pieces.
    states: Vec<PieceState>,
    hidden_seconds: f32,
}

#[derive(Clone, Default)]
pub(crate) struct PieceState {
    /// From 0 (flat) to 1 (upright). It overshoots 1.
    pub rise: f32,
    rise_velocity: f32,
    /// Seconds until the piece may rise. It is negative since then.
    delay_seconds: f32,
    /// Seconds for which the response to a tap continues.
    pub response_seconds: f32,
    /// The last tap, in mat coordinates.
    tap_point: Vec2,
    spin_angle: f32,
    /// Maps the picture's plane, in which a mat point is `(x, -y, 0)`, to the world.
    pub transform: Transform,
}

impl Scenery {
    /// Returns the state of the piece called `name`, if the mat in use has one.
    #[cfg(test)]
    pub fn find_state(&self, name: &str) -> Option<&PieceState> {
        (self.states).get(self.owner.as_ref()?.scenery.find(name)?.index())
    }

    fn reset_states(&mut self) {
        let count = self.owner.as_ref().map_or(0, |owner| owner.scenery.len());
        let create_state = |index| PieceState {
            delay_seconds: FIRST_RISE_DELAY_SECONDS + STAGGER_SECONDS * index as f32 / count as f32,
            ..default()
        };
        self.states = (0..count).map(create_state).collect();
    }

    fn advance_states(&mut self, owner: &Story, stage: &StageContext, obstacles: &Obstacles) {
        let is_mounted = |piece: &SceneryPiece| piece.parent.is_some();
        for (id, piece) in owner.scenery.iter().filter(|entry| !is_mounted(entry.1)) {
            let state = &mut self.states[id.index()];
            let upright = motion::compute_upright_transform(piece, stage);
            let mounted_pieces = owner
                .scenery
                .iter()
                .filter(|entry| entry.1.parent == Some(id));
            if obstacles.is_blocking(piece, &upright)
                || (mounted_pieces.map(|entry| entry.1))
                    .any(|mounted| obstacles.is_hiding(mounted, &upright))
            {
                state.delay_seconds = state.delay_seconds.max(UNFOLD_DELAY_SECONDS);
            }
            motion::advance_piece(state, piece, stage, None);
        }
        for (id, piece) in owner.scenery.iter() {
            if let Some(parent) = piece.parent {
                let parent_state = self.states[parent.index()].clone();
                let state = &mut self.states[id.index()];
                motion::advance_piece(state, piece, stage, Some(&parent_state));
            }
        }
    }

    /// Starts the response of the piece at screen `position`, and returns its sound. The nearest
    /// outline wins, then the nearest piece, and water only if no other is within the tolerance.
    fn tap_piece(
        &mut self,
        owner: &Story,
        projection: &ViewProjection,
        position: Vec2,
    ) -> Option<SoundEffect> {
        let (camera, target) = (
            projection.camera_transform.translation,
            projection.unproject(position, 1.0),
        );
        let mut best_hit: Option<((f32, f32), Id<SceneryPiece>, Vec2)> = None;
        for ((id, piece), state) in owner.scenery.iter().zip(&self.states) {
            let (point, depth) = intersect_picture(&state.transform, camera, target);
            let tolerance =
                TAP_TOLERANCE_UNITS * projection.ui_unit() * projection.compute_pixel_size(depth);
            let distance = compute_signed_distance(&piece.outline, point);
            let rank = match piece.motion {
                SceneryMotion::Ripples if distance < 0.0 => (tolerance, depth),
                SceneryMotion::Ripples => continue,
                _ => (distance.max(0.0), depth),
            };
            if state.rise > 0.5
                && depth > 0.0
                && distance < tolerance
                && best_hit.is_none_or(|(best_rank, ..)| rank < best_rank)
            {
                best_hit = Some((rank, id, point));
            }
        }
        let (_, id, point) = best_hit?;
        let state = &mut self.states[id.index()];
        (state.response_seconds, state.tap_point) = (motion::RESPONSE_SECONDS, point);
        Some(owner.scenery[id].sound)
    }
}

/// Intersects the line from `start` to `end` with the picture's plane at `transform`. Returns the
/// mat point, and the fraction of the way to `end`.
fn intersect_picture(transform: &Transform, start: Vec3, end: Vec3) -> (Vec2, f32) {
    let [start, end] = [start, end].map(|point| {
        transform.rotation.inverse() * (point - transform.translation) / transform.scale
    });
    let fraction = start.z / (start.z - end.z);
    let point = start.lerp(end, fraction);
    (Vec2::new(point.x, -point.y), fraction)
}

/// Returns the story whose scenery belongs to the mat in tracker slot `mat_slot`. A story without
/// scenery gets none from another story's mat either.
fn find_owner(catalog: &StoryCatalog, mat_slot: usize) -> Option<&LoadedStory> {
    let current_story = catalog.current_story();
    if current_story.story.scenery.is_empty() {
        return None;
    }
    let other_stories = catalog.config.stories.iter().zip(catalog.iter_mat_slots());
    std::iter::once((current_story, catalog.current_marker_slots()[0]))
        .chain(other_stories)
        .find(|&(story, slot)| {
            slot == mat_slot && !story.is_mat_replaced && !story.story.scenery.is_empty()
        })
        .map(|entry| entry.0)
}

fn update_scenery(
    stage: StageContext,
    (catalog, screen, modal): (Res<StoryCatalog>, Res<State<AppScreen>>, ModalState),
    clearance: ClearanceContext,
    mut scenery: ResMut<Scenery>,
    mut renderer: SceneryRenderer,
    mut taps: MessageReader<StageTapped>,
    mut sounds: MessageWriter<ScenerySound>,
) {
    let tap = taps.read().last();
    let owner = (stage.tracking.get_mat_slot()).and_then(|slot| find_owner(&catalog, slot));
    let is_shown =
        screen.has_started() && !modal.is_stage_hidden() && !stage.tracking.is_stage_cleared();
    let Some(owner) = owner.filter(|_| is_shown) else {
        scenery.hidden_seconds += stage.time.delta_secs();
        if owner.is_none() || scenery.hidden_seconds > RESET_DELAY_SECONDS {
            scenery.reset_states();
        }
        return renderer.draw_quads(&[]);
    };
    scenery.hidden_seconds = 0.0;
    if !(scenery.owner.as_ref()).is_some_and(|story| Arc::ptr_eq(story, &owner.story)) {
        renderer.load_pieces(&owner.story.scenery, &owner.mat);
        scenery.owner = Some(owner.story.clone());
        scenery.reset_states();
    }
    let sound = tap.and_then(|tap| scenery.tap_piece(&owner.story, &stage.projection, tap.0));
    sounds.write_batch(sound.map(|sound| match sound {
        // Only the current story's files can be played.
        SoundEffect::File(_) if !std::ptr::eq(owner, catalog.current_story()) => {
            ScenerySound(SoundEffect::BuiltIn(picnic_audio::Effect::Boing.name()))
        }
        sound => ScenerySound(sound),
    }));
    scenery.advance_states(&owner.story, &stage, &clearance.collect_obstacles(&stage));
    let quads = quads::build_quads(&owner.story.scenery, &scenery.states, &stage);
    renderer.draw_quads(&quads);
}
