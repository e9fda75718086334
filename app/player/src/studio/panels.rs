//! Draws the studio's panels and applies their output.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, EguiTextureHandle, egui};
use picnic_gestures::{Touch, TouchPhase};
use picnic_story::Input;
use picnic_studio::{FrameInput, PointerPhase, TextureView, TrackedMarker, TrackerView};

use super::{StudioState, Viewport};
use crate::input::InputSample;
use crate::render::CameraBackground;
use crate::scene::{Actor, AnimationState};
use crate::session::{InputAccepted, SessionControl, StoryPause};
use crate::tracking::TrackingState;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (collect_inputs.pipe(record_timeline), draw_panels).chain(),
    );
}

fn collect_inputs(mut inputs: MessageReader<InputAccepted>) -> Vec<Input> {
    inputs.read().map(|input| **input).collect()
}

/// Appends this frame's ticks and `inputs` to the studio's timeline.
fn record_timeline(
    In(inputs): In<Vec<Input>>,
    mut studio: ResMut<StudioState>,
    mut session: SessionControl,
) {
    if !session.is_replaying() {
        let seed = session.seed();
        studio.record_ticks(session.playthrough_mut(), seed, &inputs);
    }
}

fn draw_panels(
    mut contexts: EguiContexts,
    (mut studio, mut session, mut pause): (ResMut<StudioState>, SessionControl, ResMut<StoryPause>),
    (time, viewport, tracking, background): (
        Res<Time>,
        Res<Viewport>,
        Res<TrackingState>,
        CameraBackground,
    ),
    mut actors: Query<(&Actor, &mut AnimationState)>,
    mut samples: MessageWriter<InputSample>,
    mut is_theme_applied: Local<bool>,
) -> Result {
    let context = contexts.ctx_mut()?.clone();
    if !std::mem::replace(&mut is_theme_applied, true) {
        picnic_studio::apply_theme(&context, picnic_locale::fonts::MAIN_FONT);
        return Ok(());
    }

    let mut register_texture = |texture, size: Vec2| TextureView {
        texture: contexts.add_image(EguiTextureHandle::Weak(texture)),
        size: egui::vec2(size.x, size.y),
    };
    let (frame_size, focal_length, poses) = tracking.get_measurements();
    let summarize_pose = |pose: picnic_vision::Pose| TrackedMarker {
        corners: pose.corners,
        distance: Vec3::from(pose.translation).length(),
        tilt: pose.rotation[2][2].abs().min(1.0).acos().to_degrees(),
        brightness: tracking.appearance().white_level.iter().sum::<f32>() / 3.0,
    };
    let view = FrameInput {
        stage: register_texture(viewport.texture.id(), viewport.size.as_vec2()),
        tracking: background.get_texture_id().map(|texture| TrackerView {
            frame: register_texture(texture, frame_size),
            focal_length,
            markers: poses
                .into_iter()
                .map(|pose| pose.map(summarize_pose))
                .collect(),
        }),
    };
    let ui_builder = egui::UiBuilder::new().layer_id(egui::LayerId::background());
    let mut ui = egui::Ui::new(
        context.clone(),
        "studio".into(),
        ui_builder.max_rect(context.viewport_rect()),
    );
    let output = studio.show_ui(&mut ui, session.playthrough_mut(), &view);
    pause.is_paused = studio.is_paused();
    if let Some(events) = output.story_events {
        session.sync_after_edit(events);
    }
    if let Some((character, gesture)) = output.preview {
        for (_, mut animation) in actors.iter_mut().filter(|(actor, _)| actor.0 == character) {
            animation.start_preview(gesture);
        }
    }
    for (pointer_phase, position) in output.touches {
        let phase = match pointer_phase {
            PointerPhase::Down => TouchPhase::Down,
            PointerPhase::Moved => TouchPhase::Move,
            PointerPhase::Up => TouchPhase::Up,
        };
        let time = time.elapsed_secs_f64();
        samples.write(InputSample::Touch(Touch {
            id: 0,
            phase,
            position,
            time,
        }));
    }
    Ok(())
}
