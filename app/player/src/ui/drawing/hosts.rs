//! The hosts: the story's first two characters, drawn in the UI to greet the player or ask for
//! help.

use bevy::prelude::*;
use picnic_story::{Id, Pose, Story, StoryObject};

use super::UiPainter;
use crate::render::{IN_UI, PuppetPose, ToyAssets, UiLayer, spawn_puppet, to_visibility};
use crate::scene::{compute_idle_pose, is_standing_character, pose};
use crate::schedule::{AppSystems, StoryState};
use crate::session::StorySession;
use crate::tracking::ViewProjection;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Hosts>()
        .add_systems(OnEnter(StoryState::Loaded), spawn_hosts)
        .add_systems(
            Update,
            update_hosts
                .after(AppSystems::LayoutUi)
                .before(AppSystems::SyncMeshes),
        );
}

/// A host's placement in the current frame, in logical pixels.
pub(crate) struct HostPlacement {
    pub layer: UiLayer,
    pub foot_position: Vec2,
    pub height: f32,
    pub pose: Pose,
}

#[derive(Resource, Default)]
pub(crate) struct Hosts {
    pub placements: [Option<HostPlacement>; 2],
    /// The first host's voice pitch, or `None` if the story has no standing character.
    pub voice_pitch: Option<f32>,
}

#[derive(Component)]
struct Host {
    index: usize,
    /// Height as a fraction of the taller host's.
    relative_height: f32,
}

/// Returns a pose with one paw raised and swinging.
pub(crate) fn create_waving_pose(seconds: f32) -> Pose {
    let swing = (9.0 * seconds).sin();
    pose!(paw_up: 92.0 + 18.0 * swing, paw_forward: 30.0, sway: 1.0 + swing, tilt: 5.0)
}

/// Returns a smiling pose for the left host (`side` is -1) or the right host (1).
pub(crate) fn create_happy_pose(side: f32) -> Pose {
    pose!(smile: 0.8, mouth: 0.45, brows: 0.45, ears: 10.0, turn: -10.0 * side)
}

/// Returns a waving pose for the left host and a hopping pose for the right host.
pub(crate) fn create_greeting_pose(side: f32, painter: &UiPainter) -> Pose {
    create_happy_pose(side)
        + match side < 0.0 {
            true => create_waving_pose(painter.time.elapsed_secs_wrapped()),
            false => pose!(hop: 0.07 * painter.sample_pulse(4.0).abs(), arms_up: 55.0),
        }
}

/// Returns the story's first standing character.
pub(crate) fn find_first_host(story: &Story) -> Option<Id<StoryObject>> {
    story
        .objects
        .iter()
        .find(|entry| is_standing_character(entry.1))
        .map(|entry| entry.0)
}

pub(crate) fn create_sleeping_pose(side: f32) -> Pose {
    pose!(sit: 1.0, lids: 1.2, ears: -24.0, tilt: 15.0 * side, nod: 8.0, arms_forward: 25.0, arms_in: 25.0)
}

/// Iterates over the first two standing characters, each with its height relative to the taller.
pub(crate) fn iter_hosts(story: &Story) -> impl Iterator<Item = (&StoryObject, f32)> {
    let iter_characters = || {
        (story
            .objects
            .iter()
            .map(|object| object.1)
            .filter(|object| is_standing_character(object)))
        .take(2)
    };
    let max_height = iter_characters()
        .map(|object| object.appearance.size)
        .fold(0.0, f32::max);
    iter_characters().map(move |object| (object, object.appearance.size / max_height))
}

impl HostPlacement {
    /// Writes this placement to `transform` and `posture`. `seconds` drives the idle animation.
    pub fn apply_to_puppet(
        &self,
        projection: &ViewProjection,
        seconds: f32,
        transform: &mut Transform,
        posture: &mut PuppetPose,
    ) {
        let centre = self.foot_position - Vec2::Y * 0.455 * self.height;
        *transform = self
            .layer
            .compute_toy_transform(projection, centre, self.height);
        transform.rotate_local_x(-0.2);
        (posture.pose, posture.gaze_weight) = (self.pose + compute_idle_pose(seconds), 1.0);
    }
}

fn spawn_hosts(
    mut commands: Commands,
    session: Res<StorySession>,
    toy_assets: Res<ToyAssets>,
    mut hosts: ResMut<Hosts>,
) {
    hosts.voice_pitch = iter_hosts(session.story())
        .next()
        .map(|host| host.0.voice.pitch);
    for (index, (object, relative_height)) in iter_hosts(session.story()).enumerate() {
        let root = spawn_puppet(&mut commands, &toy_assets, &object.appearance.toy, None);
        commands.entity(root).insert((
            Host {
                index,
                relative_height,
            },
            IN_UI,
        ));
    }
}

fn update_hosts(
    time: Res<Time>,
    projection: Res<ViewProjection>,
    mut hosts: ResMut<Hosts>,
    mut puppets: Query<(&Host, &mut Transform, &mut PuppetPose, &mut Visibility)>,
) {
    let mut placements = std::mem::take(&mut hosts.placements);
    for (host, mut transform, mut posture, mut visibility) in &mut puppets {
        visibility.set_if_neq(to_visibility(placements[host.index].is_some()));
        if let Some(placement) = &mut placements[host.index] {
            placement.height *= host.relative_height;
            let seconds = time.elapsed_secs_wrapped() + 1.7 * host.index as f32;
            placement.apply_to_puppet(&projection, seconds, &mut transform, &mut posture);
        }
    }
}
