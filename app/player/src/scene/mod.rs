//! The story's characters and props, interpolated toward its state.

mod animation;
mod characters;
mod cut_outs;
mod director;
mod domino_chain;
mod flashback;
mod footprint;
mod hand_reactions;
mod hint_poses;
mod model_animation;
mod obstacles;
mod particles;
mod platforms;
mod portraits;
mod props;
pub(crate) mod retargeting;
mod room;
mod routes;
mod scenery;
mod shadows;
mod spot_layout;
mod tethers;
mod tray;
mod viewport;

#[cfg(feature = "studio")]
pub(crate) use animation::AnimationState;
pub(crate) use animation::{CameraNoticed, LipSync, ObjectTickled, compute_idle_pose, pose};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use director::FramingController;
pub(crate) use director::{ShotSubject, ShotSubjects};
pub(crate) use domino_chain::DominoChain;
#[cfg(test)]
pub(crate) use domino_chain::DominoPart;
pub(crate) use flashback::FlashbackTransition;
use footprint::Footprint;
pub(crate) use hand_reactions::HandContacts;
use picnic_story::{Appearance, Id, Location, ObjectKind, Spot, StoryObject, Timer};
#[cfg(test)]
pub(crate) use portraits::PortraitOf;
pub(crate) use portraits::{PortraitRequests, layout_half};
pub(crate) use room::RoomTargets;
#[cfg(test)]
pub(crate) use scenery::{PieceState, Scenery};
pub(crate) use scenery::{ScenerySound, StageTapped};
pub(crate) use tray::{MIN_TOUCH_TARGET_PIXELS, Tray};
pub(crate) use viewport::StageViewport;

use crate::render::{
    LayerByDepth, ModelRegistry, PuppetPose, ToyAssets, spawn_puppet, to_visibility,
};
use crate::schedule::{AppSystems, StoryState};
use crate::session::{SessionView, Settings, StoryCatalog, StoryPause, StorySession};
use crate::tracking::{CardTracker, RealObjects, TrackingState, ViewProjection};

/// A spot's radius, in mat widths.
pub(crate) const SPOT_RADIUS: f32 = 0.06;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<ObjectTransforms>()
        .init_resource::<FlashbackTransition>()
        .init_resource::<HandContacts>()
        .init_resource::<StageViewport>()
        .add_plugins((
            animation::plugin,
            domino_chain::plugin,
            portraits::plugin,
            particles::plugin,
            room::plugin,
            scenery::plugin,
            shadows::plugin,
            tethers::plugin,
            tray::plugin,
            director::plugin,
            model_animation::plugin,
            retargeting::plugin,
        ))
        .add_systems(
            OnEnter(StoryState::Loaded),
            (spawn_actors, flashback::reset_transition),
        )
        .add_systems(
            Update,
            (
                flashback::advance_transition,
                flashback::update_saturation,
                spot_layout::assign_slots,
                characters::update_character_transforms,
                props::update_prop_transforms,
                apply_object_transforms,
            )
                .chain()
                .in_set(AppSystems::UpdateTransforms),
        );
}

/// Marks the puppet of a character or a prop.
#[derive(Component)]
pub(crate) struct Actor(pub Id<StoryObject>);

/// The rendered transform of a story object.
#[derive(Clone, Copy, Default)]
pub(crate) struct ObjectTransform {
    /// The translation is the object's base, and the scale is its height.
    pub transform: Transform,
    /// Scale-in progress, from 0 (absent, or tracking lost) to 1.
    pub presence: f32,
    /// The speed, in mat widths per second.
    speed: f32,
    /// The speed at which the legs must step, in mat widths per second. It is negative when backing
    /// away, and includes a long body's turning.
    stepping_speed: f32,
    /// True while the character faces along its path.
    is_walking: bool,
    /// From 0 to 1, how far the character has retreated from a camera that is too close.
    retreat_fraction: f32,
    /// Height above the ground that the pose adds, in mat widths.
    pub lift: f32,
    /// The height of the walkable prop or the platform that the object is over, or zero.
    ground_height: f32,
    /// True if `ground_height` is a walkable prop's, which the story's position does not include.
    is_on_deck: bool,
    /// The phase of the current movement's hop onto or off a platform, if it has one.
    hop_phase: Option<f32>,
    pub footprint: Footprint,
    slot: spot_layout::Slot,
}

impl ObjectTransform {
    pub fn height(&self) -> f32 {
        self.transform.scale.y
    }

    /// Returns the centre and radius of an approximate bounding sphere of the object, or of its
    /// whole swarm.
    pub fn compute_bounding_sphere(&self, appearance: &Appearance) -> (Vec3, f32) {
        let (centre_fraction, radius) = if appearance.swarm_count > 0 {
            (3.8, 2.0)
        } else if self.footprint.is_walkable() {
            let size = self.footprint.size;
            (size.y / 2.0, 0.4 * size.max_element())
        } else if self.footprint.has_mesh {
            (0.55, (0.36 * self.footprint.size.max_element()).max(0.5))
        } else {
            (0.55, 0.5)
        };
        (
            self.get_point_at_height(centre_fraction),
            radius * self.height(),
        )
    }

    /// Returns the centre and radius of a sphere around a character's eyes and mouth.
    pub fn compute_face_sphere(&self) -> (Vec3, f32) {
        (self.get_point_at_height(0.66), 0.19 * self.height())
    }

    /// Returns the world point at `fraction` of the object's height.
    pub fn get_point_at_height(&self, fraction: f32) -> Vec3 {
        self.transform * (Vec3::Y * fraction)
    }
}

/// One entry per story object, indexed by its id.
#[derive(Resource, Default)]
pub(crate) struct ObjectTransforms {
    entries: Vec<ObjectTransform>,
    walkable_props: Vec<Id<StoryObject>>,
}

impl ObjectTransforms {
    /// Returns the height of the highest walkable prop under `point`, other than one whose base is
    /// above it.
    fn find_deck_height(&self, point: Vec3) -> Option<f32> {
        let decks = self
            .walkable_props
            .iter()
            .map(|&id| &self[id])
            .filter(|deck| {
                deck.presence > 0.5
                    && deck.slot.is_at_spot()
                    && deck.transform.translation.y < point.y + 0.05
            });
        (decks.filter_map(|deck| deck.footprint.find_deck_height(&deck.transform, point)))
            .reduce(f32::max)
    }
}

impl std::ops::Index<Id<StoryObject>> for ObjectTransforms {
    type Output = ObjectTransform;

    fn index(&self, object: Id<StoryObject>) -> &ObjectTransform {
        &self.entries[object.index()]
    }
}

impl std::ops::IndexMut<Id<StoryObject>> for ObjectTransforms {
    fn index_mut(&mut self, object: Id<StoryObject>) -> &mut ObjectTransform {
        &mut self.entries[object.index()]
    }
}

/// The story state and the resources needed to render it between ticks.
#[derive(SystemParam)]
pub(crate) struct StageContext<'w> {
    pub session: SessionView<'w>,
    pub projection: Res<'w, ViewProjection>,
    pub tracking: Res<'w, TrackingState>,
    pub time: Res<'w, Time>,
    pub settings: Res<'w, Settings>,
    pub model_registry: Res<'w, ModelRegistry>,
    pub transition: Res<'w, FlashbackTransition>,
    pause: Res<'w, StoryPause>,
    fixed_time: Res<'w, Time<Fixed>>,
    card_tracker: Res<'w, CardTracker>,
    real_objects: Res<'w, RealObjects>,
}

impl StageContext<'_> {
    pub fn get_progress(&self, timer: Timer) -> f32 {
        let overstep = if self.pause.is_paused {
            0.0
        } else {
            self.fixed_time.overstep_fraction()
        };
        timer.progress(overstep)
    }

    pub fn get_spot_position(&self, spot: Id<Spot>) -> Vec3 {
        let story = self.session.story();
        (story.spots[spot].attachment)
            .and_then(|attachment| self.find_attached_position(attachment))
            .unwrap_or_else(|| self.card_tracker.get_spot_position(story, spot))
    }

    /// Returns the bounding sphere of `location`, or `None` unless it is a spot or an object that is
    /// visible on the mat.
    pub fn get_bounding_sphere(
        &self,
        transforms: &ObjectTransforms,
        location: Location,
    ) -> Option<(Vec3, f32)> {
        let id = match location {
            Location::Spot(spot) => return Some((self.get_spot_position(spot), SPOT_RADIUS)),
            location => location.object()?,
        };
        if let Some(replacement) = self.real_objects.find_replacement(id) {
            let object = replacement.object;
            let half_size = Vec2::from(object.half_size).extend(object.height / 2.0);
            let centre = Vec2::from(object.centre).extend(half_size.z).xzy();
            return Some((centre, half_size.max_element()));
        }
        let is_on_mat = self.session.view().object(id).location != Location::Player;
        let appearance = &self.session.story().objects[id].appearance;
        (is_on_mat && transforms[id].presence > 0.5)
            .then(|| transforms[id].compute_bounding_sphere(appearance))
    }

    /// Returns the position of the spot or the object that `id` faces.
    fn get_facing_point(&self, transforms: &ObjectTransforms, id: Id<StoryObject>) -> Option<Vec3> {
        match self.session.view().object(id).facing {
            Location::Player | Location::Away => None,
            Location::Spot(spot) => Some(self.get_spot_position(spot)),
            Location::Object(object) => Some(transforms[object].transform.translation),
        }
    }

    /// Returns this frame's interpolation factor for exponential smoothing at `rate` per second.
    pub fn compute_smoothing(&self, rate: f32) -> f32 {
        1.0 - (-rate * self.time.delta_secs()).exp()
    }

    /// Moves `presence` toward 1 if `should_show`, and toward 0 otherwise. On the mat it is 0 once
    /// the stage is cleared.
    fn update_presence(&self, presence: &mut f32, should_show: bool, is_on_mat: bool) {
        if is_on_mat && self.tracking.is_stage_cleared() {
            *presence = 0.0;
            return;
        }
        let step = match self.transition.is_cut_frame() {
            true => 1.0,
            false => self.time.delta_secs() / 0.35,
        };
        *presence = (*presence + if should_show { step } else { -step }).clamp(0.0, 1.0);
    }

    /// Returns the yaw that points +z from `position` toward the camera.
    pub fn compute_yaw_to_camera(&self, position: Vec3) -> f32 {
        // The camera's down vector resolves the direction when the camera is directly overhead.
        compute_yaw(
            self.projection.camera_transform.translation - position
                + self.projection.camera_transform.down() * 0.3,
        )
    }
}

pub(crate) fn compute_yaw(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z)
}

/// Returns the shortest signed angle from `from` to `to`, in radians.
pub(crate) fn compute_angle_difference(from: f32, to: f32) -> f32 {
    Rot2::radians(from).angle_to(Rot2::radians(to))
}

/// Returns true if `object` is a character that is not a swarm.
pub(crate) fn is_standing_character(object: &StoryObject) -> bool {
    object.kind == ObjectKind::Character && object.appearance.swarm_count == 0
}

/// An easing curve with a small overshoot, for objects that appear.
pub(crate) fn ease_out_back(progress: f32) -> f32 {
    EaseFunction::BackOut.sample_clamped(progress)
}

fn spawn_actors(
    mut commands: Commands,
    session: Res<StorySession>,
    catalog: Res<StoryCatalog>,
    toy_assets: Res<ToyAssets>,
    mut transforms: ResMut<ObjectTransforms>,
) {
    *transforms = default();
    for (id, object) in session.story().objects.iter() {
        let root = spawn_puppet(
            &mut commands,
            &toy_assets,
            &object.appearance.toy,
            Some(&object.appearance),
        );
        let mut actor = commands.entity(root);
        actor.insert((
            Name::new(session.story().objects.name(id).to_owned()),
            Actor(id),
            animation::AnimationState::default(),
            PuppetPose::from_appearance(&object.appearance),
        ));
        if object.kind == ObjectKind::Prop {
            actor.insert((props::PropMotion::default(), LayerByDepth));
        }
        let toy = &object.appearance.toy;
        let model = catalog.current_story().models.get(toy);
        let footprint = Footprint::new(object, model.map(|model| &**model));
        if object.kind == ObjectKind::Prop && footprint.is_cut_out {
            actor.with_child(cut_outs::create_stand(&toy_assets, footprint.size.x));
        }
        transforms
            .walkable_props
            .extend(footprint.is_walkable().then_some(id));
        transforms.entries.push(ObjectTransform {
            footprint,
            ..default()
        });
    }
}

fn apply_object_transforms(
    transforms: Res<ObjectTransforms>,
    mut actors: Query<(&Actor, &mut Transform, &mut Visibility)>,
) {
    for (actor, mut transform, mut visibility) in &mut actors {
        let object_transform = &transforms[actor.0];
        *transform = object_transform.transform;
        transform.scale *= ease_out_back(object_transform.presence).max(1e-3);
        visibility.set_if_neq(to_visibility(object_transform.presence > 0.0));
    }
}
