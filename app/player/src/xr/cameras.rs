//! The two eye cameras and their background.

use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::extract_component::{ExtractComponent, ExtractComponentPlugin};
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy_mod_openxr::environment_blend_mode::OxrEnvironmentBlendModes;
use bevy_mod_openxr::resources::OxrPassthroughLayerFB;
use bevy_mod_xr::camera::{XrCamera, XrViewInit};
use bevy_mod_xr::session::{XrSessionCreated, XrTrackingRoot};
use openxr::EnvironmentBlendMode;

use super::HeadsetState;
use crate::render::{BackgroundQuad, create_camera_settings};
use crate::schedule::AppSystems;

/// The clear colour for headsets without passthrough.
const OPAQUE_BACKGROUND: Color = Color::srgb_u8(52, 66, 76);

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::NONE))
        .add_plugins(ExtractComponentPlugin::<OpaqueDisplay>::default())
        .add_systems(PostStartup, despawn_camera_background)
        .add_systems(XrSessionCreated, configure_eye_cameras.after(XrViewInit))
        .add_systems(Update, update_tracking_root.in_set(AppSystems::SyncMeshes));
    // The passthrough layer exists only in the render world.
    let has_no_passthrough = not(resource_exists::<OxrPassthroughLayerFB>);
    let system = clear_eyes_opaque.run_if(has_no_passthrough);
    app.sub_app_mut(RenderApp)
        .add_systems(Render, system.in_set(RenderSystems::CreateViews));
}

fn despawn_camera_background(mut commands: Commands, quads: Query<Entity, With<BackgroundQuad>>) {
    quads
        .iter()
        .for_each(|entity| commands.entity(entity).despawn());
}

fn configure_eye_cameras(
    mut commands: Commands,
    blend_modes: Res<OxrEnvironmentBlendModes>,
    eye_cameras: Query<Entity, With<XrCamera>>,
) {
    for entity in &eye_cameras {
        let mut camera = commands.entity(entity);
        camera.insert(create_camera_settings());
        if blend_modes.blend_mode() == EnvironmentBlendMode::OPAQUE {
            camera.insert(OpaqueDisplay);
        }
    }
}

/// Marks an eye camera whose display shows the room only through a passthrough layer.
#[derive(Component, ExtractComponent, Clone)]
struct OpaqueDisplay;

/// A runtime can offer passthrough and then fail to start it, which would leave the room black.
fn clear_eyes_opaque(mut eye_cameras: Query<&mut ExtractedCamera, With<OpaqueDisplay>>) {
    for mut camera in &mut eye_cameras {
        camera.clear_color = OPAQUE_BACKGROUND.into();
    }
}

/// World space stays the mat's frame, so the tracking root, with the eyes in it, is moved and
/// scaled instead.
fn update_tracking_root(
    headset: Res<HeadsetState>,
    mut tracking_root: Single<&mut Transform, With<XrTrackingRoot>>,
) {
    **tracking_root = Transform::from_matrix(headset.stage_from_room().into());
}
