//! Frames the story's shots by panning and zooming, when the table is virtual.

use bevy::prelude::*;
use picnic_story::Location;

use super::composition::{ShotComposer, compute_screen_bounds};
use super::{ShotSubject, ShotSubjects};
use crate::scene::{ObjectTransforms, StageContext, StageViewport, is_standing_character};
use crate::schedule::{AppScreen, GestureStatus, TableStatus};
use crate::tracking::{PanZoom, ViewProjection};

/// Minimum duration of a shot: normally, and when a subject has left the frame.
const HOLD_SECONDS: f32 = 2.5;
const MIN_HOLD_SECONDS: f32 = 0.5;
/// Seconds for which the framing persists after the story's shot ends, since another usually
/// follows.
const RELEASE_DELAY_SECONDS: f32 = 1.5;
/// A change smaller than this fraction of the view does not move the camera.
const MIN_REFRAME_DISTANCE: f32 = 0.22;
/// The camera moves if that uncovers at least this fraction of a face.
const MIN_UNCOVERED_FRACTION: f32 = 0.2;
const SEARCH_INTERVAL_SECONDS: f32 = 0.25;

#[derive(Resource)]
pub(crate) struct FramingController {
    /// True if the camera is simulated and the user is not controlling it.
    pub has_simulated_camera: bool,
    target: PanZoom,
    /// First stage of a second-order filter from `target` to the pan, so that moves ease in and
    /// out.
    intermediate: PanZoom,
    seconds_held: f32,
    seconds_without_shot: f32,
    /// The preferred framing at the last search for uncovered faces, and that search's result.
    composition: [PanZoom; 2],
    seconds_since_search: f32,
}

impl Default for FramingController {
    fn default() -> Self {
        Self {
            has_simulated_camera: false,
            target: PanZoom::NONE,
            intermediate: PanZoom::NONE,
            seconds_held: HOLD_SECONDS,
            seconds_without_shot: RELEASE_DELAY_SECONDS,
            composition: [PanZoom::NONE; 2],
            seconds_since_search: SEARCH_INTERVAL_SECONDS,
        }
    }
}

pub(super) fn reset_framing(mut controller: ResMut<FramingController>, mut pan: ResMut<PanZoom>) {
    (*controller, *pan) = (FramingController::default(), PanZoom::NONE);
}

pub(super) fn update_framing(
    stage: StageContext,
    (subjects, transforms): (Res<ShotSubjects>, Res<ObjectTransforms>),
    (screen, table): (Res<State<AppScreen>>, Res<TableStatus>),
    viewport: Res<StageViewport>,
    gestures: Res<GestureStatus>,
    mut controller: ResMut<FramingController>,
    mut pan: ResMut<PanZoom>,
) {
    let (shot, delta_seconds) = (stage.session.view().shot(), stage.time.delta_secs());
    controller.seconds_held += delta_seconds;
    controller.seconds_since_search += delta_seconds;
    controller.seconds_without_shot = match shot {
        Some(_) => 0.0,
        None => controller.seconds_without_shot + delta_seconds,
    };
    let is_camera_virtual =
        controller.has_simulated_camera || matches!(*screen.get(), AppScreen::VirtualTable(_));
    let can_reframe = is_camera_virtual && !table.is_turned && !stage.settings.is_motion_reduced;
    let (unpanned, spheres) = (
        stage.projection.without_pan(),
        collect_bounding_spheres(&stage, &subjects),
    );
    let available_area = viewport.free_area;
    let composer = ShotComposer {
        unpanned: &unpanned,
        viewport: &viewport,
        subjects: &spheres,
        faces: &collect_faces(&stage, &transforms),
    };
    let requested_framing = match shot {
        Some(shot) if can_reframe && !spheres.is_empty() => {
            // The search for uncovered faces is too slow for every frame, so its result is reused.
            let preferred = composer.compose_preferred(shot.framing);
            let [previous_preferred, previous_result] = controller.composition;
            if controller.seconds_since_search > SEARCH_INTERVAL_SECONDS
                || preferred.distance(previous_preferred) > MIN_REFRAME_DISTANCE / 3.0
            {
                let result = composer.compose_shot(shot.framing);
                (controller.composition, controller.seconds_since_search) =
                    ([preferred, result], 0.0);
                result
            } else {
                previous_result
            }
        }
        _ => PanZoom::NONE,
    };

    if stage.transition.is_cut_frame() {
        (controller.target, controller.intermediate, *pan) =
            (requested_framing, requested_framing, requested_framing);
        controller.seconds_held = 0.0;
    }
    let is_below_threshold = requested_framing.distance(controller.target) < MIN_REFRAME_DISTANCE;
    let is_due = if !can_reframe {
        true
    } else if gestures.is_busy || stage.transition.is_scene_frozen() {
        // Targets must not move during a touch.
        false
    } else if shot.is_none() {
        controller.seconds_without_shot >= RELEASE_DELAY_SECONDS
    } else if composer.measure_covered_faces(controller.target)
        > composer.measure_covered_faces(requested_framing) + MIN_UNCOVERED_FRACTION
    {
        controller.seconds_held >= MIN_HOLD_SECONDS
    } else if requested_framing == PanZoom::NONE {
        controller.seconds_held >= HOLD_SECONDS || !stage.session.view().choices().is_empty()
    } else if is_out_of_frame(
        &controller.target.apply_to(&unpanned),
        available_area,
        &spheres,
    ) {
        controller.seconds_held >= MIN_HOLD_SECONDS
            && requested_framing.distance(controller.target) > MIN_REFRAME_DISTANCE / 3.0
    } else {
        controller.seconds_held >= HOLD_SECONDS && !is_below_threshold
    };
    if is_due && requested_framing != controller.target {
        (controller.target, controller.seconds_held) = (requested_framing, 0.0);
    }

    let fraction = stage.compute_smoothing(if can_reframe { 4.0 } else { 9.0 });
    controller.intermediate = controller.intermediate.lerp(controller.target, fraction);
    *pan = pan.lerp(controller.intermediate, fraction);
    if pan.distance(controller.target) < 1e-4 {
        (controller.intermediate, *pan) = (controller.target, controller.target);
    }
}

/// Returns the bounding sphere of the face of each character that stands still on the mat.
fn collect_faces(stage: &StageContext, transforms: &ObjectTransforms) -> Vec<(Vec3, f32)> {
    let (objects, view) = (&stage.session.story().objects, stage.session.view());
    (view.iter_objects())
        .filter(|&(id, state)| {
            is_standing_character(&objects[id])
                && transforms[id].presence > 0.5
                && state.movement.is_none()
        })
        .map(|(id, _)| transforms[id].compute_face_sphere())
        .collect()
}

/// Returns the bounding spheres of `subjects` and of their destinations, so that a walk needs one
/// camera move.
fn collect_bounding_spheres(stage: &StageContext, subjects: &[ShotSubject]) -> Vec<(Vec3, f32)> {
    let get_destination_sphere = |subject: &ShotSubject| {
        let object_state = stage.session.view().object(subject.location.object()?);
        let Location::Spot(spot) = object_state.movement?.destination else {
            return None;
        };
        let radius = subject.radius;
        Some((stage.get_spot_position(spot) + Vec3::Y * radius, radius))
    };
    let current_spheres = subjects
        .iter()
        .map(|subject| (subject.centre, subject.radius));
    current_spheres
        .chain(subjects.iter().filter_map(get_destination_sphere))
        .collect()
}

fn is_out_of_frame(
    projection: &ViewProjection,
    available_area: Rect,
    spheres: &[(Vec3, f32)],
) -> bool {
    let bounds = compute_screen_bounds(projection, spheres);
    !available_area.contains(bounds.min) || !available_area.contains(bounds.max)
}
