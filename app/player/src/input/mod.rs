//! Converts touches, acceleration, the camera pose and real hands to story inputs.

mod buttons;
mod dispatch;
mod gaze;
mod hands;
mod hit_targets;
mod pointer;

use bevy::prelude::*;
#[cfg(feature = "designer")]
pub(crate) use buttons::DesignerButton;
pub(crate) use buttons::{ButtonId, ButtonPressed, EraseTarget, HitAreas, RatingScale};
pub(crate) use hit_targets::HitTargets;
use picnic_gestures::{Gesture, Interaction, Shape, Touch};
use picnic_story::Input;

use crate::scene::Tray;
use crate::schedule::{AppSystems, GestureStatus, StoryState};
use crate::session::{Hints, ModalState, StorySession};
use crate::tracking::TrackingState;

pub(crate) fn plugin(app: &mut App) {
    let recognition_systems = (
        hit_targets::collect_hit_targets,
        recognize_gestures.pipe(dispatch::dispatch_interactions),
        gaze::detect_camera_movements.pipe(gaze::handle_camera_movements),
        hands::detect_hand_events.pipe(hands::handle_hand_events),
        gaze::update_movement_hints,
        publish_gesture_status,
        update_dragged_prop,
    );
    app.add_plugins(buttons::plugin)
        .add_message::<InputSample>()
        .add_message::<SparkleBurst>()
        .init_resource::<HitTargets>()
        .add_systems(
            OnEnter(StoryState::Loaded),
            (
                register_stroke_shapes,
                gaze::reset_gaze_state,
                hands::reset_hand_state,
            ),
        )
        .add_systems(
            Update,
            (
                pointer::read_pointer_events
                    .in_set(AppSystems::ReadInput)
                    .in_set(WindowPointerSystems),
                recognition_systems
                    .chain()
                    .in_set(AppSystems::RecognizeGestures),
            ),
        );
}

/// Emits sparks from these screen positions.
#[derive(Message)]
pub(crate) struct SparkleBurst(pub Vec<Vec2>);

/// The systems that read touches from the primary window.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WindowPointerSystems;

/// A sensor sample from a platform adapter, timestamped in seconds of `Time`.
#[derive(Message)]
pub(crate) enum InputSample {
    Touch(Touch),
    Acceleration(f64, [f32; 3]),
    /// A keyboard or a screen reader has activated this button.
    Activation(ButtonId),
}

#[derive(Resource, Deref)]
pub(crate) struct GestureState(picnic_gestures::GestureRecognizer);

fn register_stroke_shapes(mut commands: Commands, session: Res<StorySession>) {
    let shapes = &session.story().shapes;
    let shapes = shapes.iter().map(|(id, shape)| Shape {
        name: shapes.name(id).to_owned(),
        examples: shape.examples.clone(),
    });
    let recognizer = picnic_gestures::GestureRecognizer::new(&shapes.collect::<Vec<_>>());
    commands.insert_resource(GestureState(recognizer));
}

fn recognize_gestures(
    time: Res<Time>,
    targets: Res<HitTargets>,
    modal: ModalState,
    (session, tracking): (Res<StorySession>, Res<TrackingState>),
    mut recognizer: ResMut<GestureState>,
    mut hints: ResMut<Hints>,
    mut samples: MessageReader<InputSample>,
) -> Vec<Interaction> {
    let (recognizer, now) = (&mut recognizer.0, time.elapsed_secs_f64());
    recognizer.set_expected_presses(&targets.iter_pressable_names().collect::<Vec<_>>());
    let story = session.story();
    let expected_shapes: Vec<_> = (story.shapes.iter())
        .filter(|_| dispatch::is_stage_interactive(&tracking, &modal))
        .filter(|&(id, _)| session.state().would_handle(story, Input::Draw(id)))
        .map(|(id, _)| story.shapes.name(id))
        .collect();
    recognizer.set_expected_shapes(&expected_shapes);
    let process_sample = |sample: &InputSample| match *sample {
        InputSample::Touch(touch) => recognizer.handle_touch(touch, targets.targets()),
        InputSample::Acceleration(time, acceleration) => {
            recognizer.handle_acceleration(time, acceleration)
        }
        InputSample::Activation(button) => targets.simulate_press(button),
    };
    let mut interactions: Vec<_> = samples.read().filter_map(process_sample).collect();
    interactions.extend(recognizer.advance(now));
    if recognizer.is_busy() || modal.is_open() {
        hints.postpone_hint();
    }
    interactions
}

fn publish_gesture_status(gestures: Res<GestureState>, mut status: ResMut<GestureStatus>) {
    *status = GestureStatus {
        is_shaking: gestures.is_shaking(),
        is_busy: gestures.is_busy(),
    };
}

fn update_dragged_prop(
    time: Res<Time>,
    gestures: Res<GestureState>,
    session: Res<StorySession>,
    mut tray: ResMut<Tray>,
) {
    tray.dragged_prop = match gestures.get_gesture(time.elapsed_secs_f64()) {
        Some(Gesture::Dragging { prop, position, .. }) => session
            .story()
            .objects
            .find(prop)
            .zip(Some(position.into())),
        _ => None,
    };
}
