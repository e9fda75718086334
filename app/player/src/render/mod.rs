//! Cameras, materials and meshes: the camera frame, toys and glTF models.

mod background;
mod camera;
mod camera_effects;
mod feed_material;
mod graphics;
mod ground;
mod lighting;
mod models;
mod occlusion;
mod renderer;
mod scenery;
mod sticker_paper;
mod table_material;
mod toys;

mod ui_camera;
mod ui_layer;

#[cfg(feature = "xr")]
pub(crate) use background::BackgroundQuad;
pub(crate) use background::CameraBackground;
use bevy::prelude::*;
use bevy::shader::load_shader_library;
pub(crate) use camera::StageCamera;
pub(crate) use feed_material::CameraFeedMaterial;
pub(crate) use graphics::initialize_graphics;
pub(crate) use lighting::Saturation;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use models::StaticPose;
pub(crate) use models::{ModelInstance, ModelRegistry, ModelSource, ModelSystems};
#[cfg(not(target_arch = "wasm32"))]
pub use renderer::RenderStatistics;
pub(crate) use renderer::{
    BlendMode, DrawLayer, EffectQuality, Material, MeshInstance, TriangleBudget,
    create_camera_settings,
};
pub(crate) use scenery::{
    QuadKind, SceneryQuad, SceneryRenderer, compute_cell_bounds, compute_signed_distance,
    get_cover_cell,
};
pub(crate) use sticker_paper::{SILHOUETTE_EXTENT, Silhouette};
pub(crate) use toys::{
    Emblem, PackedInstanceData, PuppetPose, ToyAssets, get_main_colour, spawn_portrait,
    spawn_puppet,
};
pub(crate) use ui_camera::{IN_UI, LayerByDepth, UI_RENDER_LAYER};
pub(crate) use ui_layer::UiLayer;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        puppet_plugin,
        camera::plugin,
        ui_camera::plugin,
        feed_material::plugin,
        sticker_paper::plugin,
        table_material::plugin,
        background::plugin,
        lighting::plugin,
        camera_effects::plugin,
        occlusion::plugin,
        ground::plugin,
        scenery::plugin,
        models::story_plugin,
    ));
}

/// The subset of [`plugin`] that renders puppets without a story session.
pub(crate) fn puppet_plugin(app: &mut App) {
    load_shader_library!(app, "light.wgsl");
    load_shader_library!(app, "stage.wgsl");
    app.add_plugins((renderer::plugin, toys::plugin, models::plugin));
}

pub(crate) fn to_visibility(is_visible: bool) -> Visibility {
    if is_visible {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    }
}
