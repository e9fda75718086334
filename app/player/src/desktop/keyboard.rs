//! Keyboard controls that simulate a phone's motion, and their on-screen legend.

use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;
use picnic_gestures::{RESTING_ACCELERATION, simulate_shake};
use picnic_locale::message;

use super::foreground_keys::StageCursor;
use super::{CameraFeed, SimulatedCameraRig};
use crate::input::InputSample;
use crate::render::to_visibility;
use crate::schedule::{AppSystems, StoryState};
use crate::session::{ModalState, SessionView, Settings, StoryCatalog};
use crate::tracking::TrackingState;
use crate::ui::LocalizedText;
use crate::ui::domino_hand::DominoHand;
use crate::ui::theme::{CREAM, Typeface, to_colour};

const SAMPLE_RATE_HZ: f64 = 60.0;
/// The duration of the shake that one key press simulates.
const SHAKE_SECONDS: f64 = 0.8;
const CARD_KEYS: [KeyCode; 3] = [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(StoryState::Loaded), spawn_legend)
        .add_systems(
            Update,
            (simulate_accelerometer, move_camera).in_set(AppSystems::ReadInput),
        )
        .add_systems(Update, position_legend.in_set(AppSystems::LayoutUi));
}

#[derive(Default)]
struct SimulatedAccelerometer {
    next_sample_seconds: f64,
    shake_end_seconds: f64,
}

fn simulate_accelerometer(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    mut camera_rig: ResMut<SimulatedCameraRig>,
    mut readings: MessageWriter<InputSample>,
    mut sensor: Local<SimulatedAccelerometer>,
) {
    let now = time.elapsed_secs_f64();
    while sensor.next_sample_seconds < now {
        let timestamp = sensor.next_sample_seconds;
        let is_shaking = timestamp < sensor.shake_end_seconds;
        let acceleration = if is_shaking {
            simulate_shake(timestamp)
        } else {
            RESTING_ACCELERATION
        };
        readings.write(InputSample::Acceleration(timestamp, acceleration));
        camera_rig.shake_offset =
            0.0015 * (Vec3::from(acceleration) - Vec3::from(RESTING_ACCELERATION)).xy();
        sensor.next_sample_seconds += SAMPLE_RATE_HZ.recip();
    }
    if keys.pressed(KeyCode::Space) || keys.just_pressed(KeyCode::Space) {
        sensor.shake_end_seconds = now + SHAKE_SECONDS;
    }
}

fn move_camera(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    wheel: Res<AccumulatedMouseScroll>,
    mut camera_rig: ResMut<SimulatedCameraRig>,
) {
    let read_axis = |negative_key, positive_key| {
        let read_key = |key| f32::from(u8::from(keys.pressed(key)));
        (read_key(positive_key) - read_key(negative_key)) * time.delta_secs()
    };
    camera_rig.steer(
        1.2 * read_axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
        0.8 * read_axis(KeyCode::ArrowDown, KeyCode::ArrowUp),
        -0.06 * wheel.delta.y.clamp(-1.0, 1.0),
    );
    let aim_delta = Vec2::new(
        read_axis(KeyCode::KeyA, KeyCode::KeyD),
        read_axis(KeyCode::KeyS, KeyCode::KeyW),
    );
    if aim_delta != Vec2::ZERO {
        camera_rig.move_aim(0.5 * aim_delta);
    }
    if keys.just_pressed(KeyCode::KeyM) {
        camera_rig.select_next_mat();
    }
    for (card_index, key) in CARD_KEYS.into_iter().enumerate() {
        if keys.just_pressed(key) {
            camera_rig.toggle_card(card_index);
        }
    }
}

#[derive(Component)]
struct KeyLegend;

/// Places the legend on the side that the buttons leave free, and hides it behind other UI.
fn position_legend(
    (tracking, settings, modal): (Res<TrackingState>, Res<Settings>, ModalState),
    (hand, session): (Res<DominoHand>, SessionView),
    legend: Single<(&mut Visibility, &mut Node), With<KeyLegend>>,
) {
    let (mut visibility, mut node) = legend.into_inner();
    let is_unobstructed = !modal.is_open() && !hand.is_visible() && !session.is_premiere();
    visibility.set_if_neq(to_visibility(!tracking.is_lost() && is_unobstructed));
    let offsets = match settings.is_left_handed {
        true => (auto(), vmin(2)),
        false => (vmin(2), auto()),
    };
    if (node.left, node.right) != offsets {
        (node.left, node.right) = offsets;
    }
}

fn spawn_legend(
    mut commands: Commands,
    feed: Res<CameraFeed>,
    catalog: Res<StoryCatalog>,
    typeface: Res<Typeface>,
    cursor: Option<Res<StageCursor>>,
) {
    let mut lines = vec![message!("Space: shake")];
    if feed.is_simulated() {
        lines.extend([message!("Arrows, wheel: walk"), message!("WASD: look")]);
        lines.extend(cursor.map(|_| message!("H: hand, B: block")));
        lines.extend(
            (!catalog.current_story().cards.is_empty()).then_some(message!("1: lay a card")),
        );
        lines.extend((catalog.config.stories.len() > 1).then_some(message!("M: another mat")));
    }
    let node = Node {
        position_type: PositionType::Absolute,
        border_radius: BorderRadius::all(vmin(4)),
        bottom: vmin(2),
        padding: UiRect::axes(vmin(2.5), vmin(1.2)),
        ..default()
    };
    let background = BackgroundColor(to_colour(CREAM).with_alpha(0.94));
    let legend = commands
        .spawn((
            KeyLegend,
            DespawnOnExit(StoryState::Loaded),
            node,
            background,
        ))
        .id();
    commands.spawn((
        typeface.create_text("", FontSize::VMin(2.5)),
        LocalizedText(lines),
        ChildOf(legend),
    ));
}
