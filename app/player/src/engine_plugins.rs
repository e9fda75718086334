//! The Bevy plugins that the player uses.

use bevy::app::PluginGroupBuilder;
use bevy::image::TextureAtlasPlugin;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::camera::DirtySpecializationSystems;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::sprite_render::{SpriteAssetEvents, extract_sprite_events};
use bevy::text::EditableTextSystems;
use bevy::ui::UiSystems;
use bevy::ui_render::RenderUiSystems;

struct EnginePlugins;

impl PluginGroup for EnginePlugins {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>()
    }
}

/// Returns the part of `DefaultPlugins` that the player uses, for an entry point to configure.
/// Disabling a plugin instead would still link its code into the site's download.
pub(crate) fn create_engine_plugins() -> PluginGroupBuilder {
    let plugins = EnginePlugins
        .build()
        .add(bevy::app::PanicHandlerPlugin)
        .add(LogPlugin {
            level: Level::ERROR,
            filter: "wgpu_hal=off,picnic_player=info,picnic_platform=warn".into(),
            ..default()
        })
        .add(TaskPoolPlugin::default())
        .add(bevy::diagnostic::FrameCountPlugin)
        .add(bevy::time::TimePlugin)
        .add(TransformPlugin)
        .add(bevy::diagnostic::DiagnosticsPlugin)
        .add(bevy::input::InputPlugin)
        .add(WindowPlugin::default())
        .add(bevy::a11y::AccessibilityPlugin)
        .add(AssetPlugin::default())
        .add(bevy::winit::WinitPlugin::default())
        .add(bevy::render::RenderPlugin::default())
        .add(ImagePlugin::default())
        .add(TextureAtlasPlugin)
        .add(bevy::mesh::MeshPlugin)
        .add(bevy::camera::CameraPlugin);
    #[cfg(not(target_arch = "wasm32"))]
    let plugins = plugins
        .add(bevy::app::TerminalCtrlCHandlerPlugin)
        .add(bevy::render::pipelined_rendering::PipelinedRenderingPlugin);
    plugins
        .add(image_events_plugin)
        .add(bevy::text::TextPlugin)
        .add(bevy::ui::UiPlugin)
        .add(bevy::ui_render::UiRenderPlugin)
        .add(bevy::state::app::StatesPlugin)
        .add(unused_systems_plugin)
}

/// Skips the systems of engine features that the player does not use. Even with no entities to
/// process, they are a measurable part of a browser's frame.
fn unused_systems_plugin(app: &mut App) {
    let never = || false;
    // `input` hit-tests the buttons itself.
    app.configure_sets(PreUpdate, UiSystems::Focus.run_if(never))
        .configure_sets(PostUpdate, EditableTextSystems.run_if(never));
    let extract_sets = (
        RenderUiSystems::ExtractBoxShadows,
        RenderUiSystems::ExtractImages,
        RenderUiSystems::ExtractTextureSlice,
        RenderUiSystems::ExtractViewportNodes,
        RenderUiSystems::ExtractTextBackgrounds,
        RenderUiSystems::ExtractTextShadows,
        RenderUiSystems::ExtractCursor,
        RenderUiSystems::ExtractDebug,
        RenderUiSystems::ExtractGradient,
        DirtySpecializationSystems::Clear,
    );
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app
            .configure_sets(ExtractSchedule, extract_sets.run_if(never))
            .configure_sets(Render, RenderSystems::PrepareResourcesFlush.run_if(never));
    }
}

/// The part of `SpriteRenderPlugin` with which `bevy_ui` invalidates a changed image's bind group.
fn image_events_plugin(app: &mut App) {
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app
            .init_resource::<SpriteAssetEvents>()
            .add_systems(ExtractSchedule, extract_sprite_events);
    }
}
