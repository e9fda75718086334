//! Converts the camera's position and gaze direction to story inputs.

use bevy::prelude::*;
use picnic_audio::Effect;
use picnic_gestures::{CameraPose, Landmark, Movement, MovementRecognizer};
use picnic_story::{Input, Location, Reach, Side, Story};

use super::{GestureState, SparkleBurst};
use crate::scene::{CameraNoticed, ObjectTransforms, StageContext, is_standing_character};
use crate::schedule::{AppScreen, PlaySound, TableStatus};
use crate::session::{ModalState, SessionControl};
use crate::tracking::{TrackingState, ViewProjection};

/// Radius factor for the gaze targets that the story expects, because children aim imprecisely.
const GAZE_TARGET_SCALE: f32 = 1.8;
/// The minimum angular radius of a target in the room, in radians. Finding it is enough, so it need
/// not be centred exactly.
const MIN_ROOM_TARGET_ANGLE: f32 = 0.15;
/// Mat widths by which the aim point must have moved for a look to count. This excludes a character
/// walking into the view.
const MIN_AIM_DISPLACEMENT: f32 = 0.06;

#[derive(Resource, Default)]
pub(super) struct GazeState {
    recognizer: MovementRecognizer,
    /// Conditions that are still true and that the story has accepted. Every other true condition
    /// is sent again each frame, so one that was met too early need not be repeated.
    accepted_inputs: Vec<Input>,
    /// The point one mat width ahead of the camera at the last look.
    last_aim_point: Option<Vec3>,
}

pub(super) fn reset_gaze_state(mut commands: Commands) {
    commands.insert_resource(GazeState::default());
}

/// Returns the spheres that the camera can look at: those that the story expects, enlarged, and
/// then the objects that do not overlap one of those.
fn collect_landmarks(stage: &StageContext, transforms: &ObjectTransforms) -> Vec<Landmark> {
    let (story, state) = (stage.session.story(), stage.session.state());
    let camera_position = stage.projection.camera_transform.translation;
    let room_target = state.find_room_look(story).and_then(Input::subject);
    let create_landmark = |location, scale: f32| {
        let (centre, radius) = stage.get_bounding_sphere(transforms, location)?;
        let min_angle = if room_target == Some(location) {
            MIN_ROOM_TARGET_ANGLE
        } else {
            0.0
        };
        Some(Landmark {
            name: story.location_name(location).to_owned(),
            centre: centre.into(),
            radius: (scale * radius).max(min_angle * centre.distance(camera_position)),
        })
    };
    let mut expected_locations: Vec<_> = (story.iter_inputs())
        .filter(|&input| input.is_movement() && state.would_handle(story, input))
        .filter_map(Input::subject)
        .collect();
    expected_locations.dedup();
    let mut landmarks: Vec<_> = (expected_locations.into_iter())
        .filter_map(|location| create_landmark(location, GAZE_TARGET_SCALE))
        .collect();

    let is_obstructing = |landmark: &Landmark, expected: &Landmark| {
        let direction = Vec3::from(landmark.centre) - camera_position;
        let expected_direction = Vec3::from(expected.centre) - camera_position;
        direction.angle_between(expected_direction)
            < 1.5 * expected.radius / expected_direction.length()
    };
    let expected_count = landmarks.len();
    for (id, _) in story.objects.iter() {
        if let Some(landmark) = create_landmark(Location::Object(id), 1.0)
            && !(landmarks[..expected_count].iter())
                .any(|expected| is_obstructing(&landmark, expected))
        {
            landmarks.push(landmark);
        }
    }
    landmarks
}

/// Returns each recognised camera movement with the screen position for its feedback.
pub(super) fn detect_camera_movements(
    stage: StageContext,
    transforms: Res<ObjectTransforms>,
    gestures: Res<GestureState>,
    modal: ModalState,
    mut gaze_state: ResMut<GazeState>,
) -> Vec<(Movement, Vec2)> {
    // A look that ends during a modal or a flashback is reported when the stage returns.
    if modal.is_stage_hidden()
        || stage.session.view().is_flashback()
        || !stage.transition.is_present_shown()
    {
        return Vec::new();
    }
    let (story, projection) = (stage.session.story(), &*stage.projection);
    let get_sphere = |location| stage.get_bounding_sphere(&transforms, location);
    let landmarks = collect_landmarks(&stage, &transforms);
    let camera_pose = (stage.tracking.has_pose() && !gestures.is_shaking()).then(|| CameraPose {
        position: projection.camera_transform.translation.into(),
        forward: (*projection.without_pan().camera_transform.forward()).into(),
    });

    let movements =
        (gaze_state.recognizer).update(stage.time.elapsed_secs_f64(), camera_pose, &landmarks);
    let find_central_head = || {
        let characters = story
            .objects
            .iter()
            .filter(|(_, object)| is_standing_character(object));
        let heads = characters.filter_map(|(id, _)| get_sphere(Location::Object(id)));
        let heads = heads.map(|(centre, radius)| projection.project(centre + Vec3::Y * radius));
        heads.min_by_key(|point| point.distance(projection.screen_size / 2.0) as u32)
    };
    let attach_screen_position = |movement: Movement| {
        let screen_position = match &movement {
            Movement::LookStarted(name) => (story.find_location(name).and_then(get_sphere))
                .map(|(centre, _)| projection.project(centre)),
            _ => find_central_head().filter(|&point| projection.safe_area().contains(point)),
        };
        (
            movement,
            screen_position.unwrap_or(projection.screen_size / 2.0),
        )
    };
    movements.into_iter().map(attach_screen_position).collect()
}

pub(super) fn handle_camera_movements(
    In(movements): In<Vec<(Movement, Vec2)>>,
    (projection, tracking, modal): (Res<ViewProjection>, Res<TrackingState>, ModalState),
    mut gaze_state: ResMut<GazeState>,
    mut session: SessionControl,
    mut sounds: MessageWriter<PlaySound>,
    (mut sparkles, mut notices): (MessageWriter<SparkleBurst>, MessageWriter<CameraNoticed>),
) {
    if session.is_scripted() || modal.is_stage_hidden() {
        return;
    }
    let GazeState {
        recognizer,
        accepted_inputs,
        last_aim_point,
    } = &mut *gaze_state;
    let aim_point = projection.camera_transform.translation
        + *projection.without_pan().camera_transform.forward();
    let last_aim_point = last_aim_point.get_or_insert(aim_point);
    let mut has_given_feedback = false;
    for (movement, screen_position) in movements {
        let find_location = |name| session.story().find_location(name);
        let (effect, gaze_target) = match &movement {
            Movement::LookEnded(name) => {
                if let Some(location) = find_location(name) {
                    session.try_input(Input::LookAway(location));
                }
                continue;
            }
            _ if tracking.is_lost() => continue,
            Movement::LookStarted(_)
                if last_aim_point.distance(aim_point) < MIN_AIM_DISPLACEMENT =>
            {
                continue;
            }
            Movement::LookStarted(name) => {
                *last_aim_point = aim_point;
                (Effect::Tap, find_location(name))
            }
            Movement::Approached => {
                session.try_input(Input::Closer);
                (Effect::Pop, None)
            }
            Movement::ReachChanged(picnic_gestures::Reach::Near) => (Effect::Gasp, None),
            _ => (Effect::Step, None),
        };
        has_given_feedback = true;
        sounds.write(PlaySound(effect));
        sparkles.write(SparkleBurst(vec![screen_position]));
        let objects = session.story().objects.iter();
        let is_noticing = |&(id, object): &(_, _)| {
            gaze_target.map_or(is_standing_character(object), |location| {
                location == Location::Object(id)
            })
        };
        notices.write_batch(objects.filter(is_noticing).map(|(id, _)| CameraNoticed(id)));
    }

    let story = session.story();
    let true_inputs: Vec<_> = (story
        .iter_inputs()
        .filter(|&input| is_condition_true(story, recognizer, input)))
    .collect();
    // Clearing at the ending lets a restarted story receive every condition again.
    accepted_inputs.retain(|input| true_inputs.contains(input) && !session.has_ended());
    for input in true_inputs {
        if !tracking.is_lost() && !accepted_inputs.contains(&input) && session.try_input(input) {
            accepted_inputs.push(input);
            // A stare becomes true without any movement, so it needs its own feedback.
            if !std::mem::replace(&mut has_given_feedback, true) {
                sounds.write(PlaySound(Effect::Tap));
                sparkles.write(SparkleBurst(vec![projection.screen_size / 2.0]));
            }
        }
    }
}

/// Tells the hint engine which movements the device can follow.
pub(super) fn update_movement_hints(
    (screen, table, tracking): (Res<State<AppScreen>>, Res<TableStatus>, Res<TrackingState>),
    mut session: SessionControl,
    mut was_tracked: Local<bool>,
) {
    session.hints.is_seated = screen.is_view_fixed();
    session.hints.can_turn = table.can_turn;
    let is_lost = tracking.is_lost();
    if std::mem::replace(&mut *was_tracked, !is_lost) && is_lost {
        session.report_tracking_loss();
    }
}

/// Returns true if `input` is a persistent condition on the camera pose and currently holds.
fn is_condition_true(story: &Story, recognizer: &MovementRecognizer, input: Input) -> bool {
    let get_gaze_at =
        |location| (recognizer.gaze()).filter(|gaze| gaze.target == story.location_name(location));
    match input {
        Input::Reach(expected) => recognizer.reach().map(convert_reach) == Some(expected),
        Input::Side(expected) => recognizer.side().map(convert_side) == Some(expected),
        Input::Look(location) => get_gaze_at(location).is_some(),
        Input::Stare(location, timer) => get_gaze_at(location)
            .is_some_and(|gaze| gaze.duration_seconds >= timer.duration_seconds()),
        Input::Peek(location, expected) => {
            get_gaze_at(location).is_some_and(|gaze| convert_side(gaze.side) == expected)
        }
        _ => false,
    }
}

fn convert_reach(value: picnic_gestures::Reach) -> Reach {
    match value {
        picnic_gestures::Reach::Near => Reach::Near,
        picnic_gestures::Reach::Midway => Reach::Midway,
        picnic_gestures::Reach::Far => Reach::Far,
    }
}

fn convert_side(value: picnic_gestures::Side) -> Side {
    match value {
        picnic_gestures::Side::Front => Side::Front,
        picnic_gestures::Side::Right => Side::Right,
        picnic_gestures::Side::Behind => Side::Behind,
        picnic_gestures::Side::Left => Side::Left,
        picnic_gestures::Side::Above => Side::Above,
    }
}
