//! The OpenXR session's life cycle, and the head and hand poses of each frame.

use anyhow::{Result, anyhow, ensure};
use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy_mod_openxr::add_xr_plugins;
use bevy_mod_openxr::exts::OxrExtensions;
use bevy_mod_openxr::features::fb_passthrough::OxrFbPassthroughPlugin;
use bevy_mod_openxr::features::handtracking::HandTrackingPlugin;
use bevy_mod_openxr::init::OxrInitPlugin;
use bevy_mod_openxr::poll_events::{OxrEventHandlerExt, OxrEventIn};
use bevy_mod_openxr::reference_space::OxrReferenceSpacePlugin;
use bevy_mod_openxr::resources::{OxrFrameState, OxrInstance, OxrSessionConfig};
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_openxr::types::AppInfo;
use bevy_mod_xr::session::{XrPreDestroySession, XrSessionCreated};
use openxr::{EnvironmentBlendMode, Event, SessionState};
use picnic_xr::{TrackedBody, XrInput};

use super::HeadsetState;
use crate::schedule::FatalErrorSender;

#[derive(Resource, Default)]
pub(super) struct XrSessionState {
    actions: Option<XrInput>,
    /// False while the headset is not worn or the system menu is open.
    is_focused: bool,
}

pub(super) fn add_openxr_plugins(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    // Extensions that the runtime does not support are skipped.
    let mut extensions = OxrExtensions::default();
    extensions.ext_hand_interaction = true;
    extensions.fb_passthrough = true;
    let app_info = AppInfo {
        name: "Picnic".into(),
        ..default()
    };
    add_xr_plugins(plugins)
        .set(OxrInitPlugin {
            app_info,
            exts: extensions,
            ..default()
        })
        .set(OxrReferenceSpacePlugin {
            default_primary_ref_space: XrInput::ROOM_SPACE,
        })
        // A pinch is reported as an action, so hand joints are not needed.
        .disable::<HandTrackingPlugin>()
        .add(OxrFbPassthroughPlugin)
}

pub(super) fn configure_session(app: &mut App) -> Result<()> {
    ensure!(
        app.world().contains_resource::<OxrInstance>(),
        "OpenXR graphics initialisation failed"
    );
    let config = OxrSessionConfig {
        blend_mode_preference: vec![
            EnvironmentBlendMode::ALPHA_BLEND,
            EnvironmentBlendMode::ADDITIVE,
            EnvironmentBlendMode::OPAQUE,
        ],
        formats: Some(vec![
            TextureFormat::Bgra8UnormSrgb,
            TextureFormat::Rgba8UnormSrgb,
        ]),
        resolutions: None,
    };
    // If session creation fails, bevy_mod_openxr still runs systems that require it, which would
    // panic.
    app.set_error_handler(bevy::ecs::error::error)
        .insert_resource(config)
        .init_resource::<XrSessionState>()
        .add_oxr_event_handler(handle_openxr_event)
        .add_systems(XrSessionCreated, attach_actions)
        .add_systems(XrPreDestroySession, exit_on_session_end);
    Ok(())
}

fn attach_actions(
    openxr_session: Option<Res<OxrSession>>,
    mut session: ResMut<XrSessionState>,
    error_sender: Res<FatalErrorSender>,
    mut exit: MessageWriter<AppExit>,
) {
    let openxr_session =
        openxr_session.ok_or_else(|| anyhow!("the OpenXR runtime failed to create a session"));
    match openxr_session.and_then(|openxr_session| XrInput::attach(&openxr_session)) {
        Ok(actions) => session.actions = Some(actions),
        Err(error) => error_sender.report_error(error, &mut exit),
    }
}

fn exit_on_session_end(mut session: ResMut<XrSessionState>, mut exit: MessageWriter<AppExit>) {
    *session = XrSessionState::default();
    exit.write(AppExit::Success);
}

fn handle_openxr_event(
    event: OxrEventIn,
    mut session: ResMut<XrSessionState>,
    mut headset: ResMut<HeadsetState>,
) {
    match *event {
        Event::SessionStateChanged(change) => {
            session.is_focused = change.state() == SessionState::FOCUSED;
        }
        // Recentring the view invalidates the mat's position, so it must be placed again.
        Event::ReferenceSpaceChangePending(change)
            if change.reference_space_type() == XrInput::ROOM_SPACE =>
        {
            headset.pick_up_mat();
        }
        _ => {}
    }
}

/// Returns the head and hand poses, or the untracked default while the session is not focused.
pub(super) fn read_body_pose(
    session: Res<XrSessionState>,
    frame: Option<Res<OxrFrameState>>,
) -> TrackedBody {
    let actions = session.actions.as_ref().filter(|_| session.is_focused);
    let Some((actions, frame)) = actions.zip(frame) else {
        return TrackedBody::default();
    };
    (actions.read_body(frame.predicted_display_time))
        .inspect_err(|error| error_once!("cannot read the head and hand poses: {error:#}"))
        .unwrap_or_default()
}
