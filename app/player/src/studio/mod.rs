//! The studio entry point. The app renders to a texture, which `picnic_studio` shows among its
//! panels.

mod hot_reload;
mod key_chords;
mod panels;

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use anyhow::Result;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::CorePipelinePlugin;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy_egui::{EguiGlobalSettings, EguiPlugin, PrimaryEguiContext};
pub use hot_reload::StoryUpdate;
use picnic_platform::desktop::FramePacing;
use picnic_studio::{PairingServer, StoryProject, StoryStorage, Studio};

use crate::desktop::{self, CameraFeed};
use crate::input::WindowPointerSystems;
use crate::render::StageCamera;
use crate::session::AppConfig;

const WINDOW_SIZE: UVec2 = UVec2::new(1280, 800);

/// The story that the studio edits.
pub struct StudioConfig {
    /// The directory's display name, for messages.
    pub name: String,
    /// The story's files. With `None` the story is read-only.
    pub storage: Option<Box<dyn StoryStorage>>,
    /// The source files as (path, bytes).
    pub files: Vec<(String, Vec<u8>)>,
    /// Receives an update whenever a file is saved.
    pub updates: Receiver<StoryUpdate>,
    /// The pairing server, if phones may connect.
    pub pairing: Option<Arc<dyn PairingServer>>,
}

#[derive(Resource, Deref, DerefMut)]
struct StudioState(Studio);

/// The texture that the app renders to.
#[derive(Resource)]
struct Viewport {
    texture: Handle<Image>,
    size: UVec2,
}

/// Runs `config`'s story in the studio until the window closes, and passes each transcript line to
/// `transcript`.
pub fn run_studio(
    config: AppConfig,
    studio_config: StudioConfig,
    transcript: impl Fn(&str) + Send + Sync + 'static,
) -> Result<()> {
    let feed = CameraFeed::start(&config, FramePacing::Live)?;
    let (size, loaded_story) = (feed.compute_window_size(), &config.stories[0]);
    let size = config
        .window_size
        .filter(|_| feed.is_simulated())
        .map_or(size, UVec2::from);
    let window = Window {
        title: "Picnic studio".into(),
        resolution: WINDOW_SIZE.into(),
        ..default()
    };
    let project = StoryProject::new(
        studio_config.name,
        studio_config.storage,
        studio_config.files,
    );
    let mut studio = Studio::new(
        project,
        loaded_story.story.clone(),
        config.seed,
        studio_config.pairing,
    );
    hot_reload::upload_mat_image(&mut studio, loaded_story);
    // egui draws in the core pipeline's schedule.
    let plugins = desktop::create_window_plugins(window).add(CorePipelinePlugin);
    desktop::run_app(&config, feed, plugins, transcript, |app| {
        app.add_plugins(EguiPlugin {
            bindless_mode_array_size: None,
            ..default()
        })
        .add_plugins((key_chords::plugin, panels::plugin, hot_reload::plugin))
        .insert_resource(StudioState(studio))
        .insert_non_send(studio_config.updates)
        .configure_sets(Update, WindowPointerSystems.run_if(|| false));
        create_viewport(app.world_mut(), size);
    })
}

fn create_viewport(world: &mut World, size: UVec2) {
    let mut settings = world.resource_mut::<EguiGlobalSettings>();
    settings.auto_create_primary_context = false;
    // Keys typed into a text field must not trigger the simulated shake.
    settings.enable_absorb_bevy_input_system = true;
    let format = TextureFormat::Rgba8UnormSrgb;
    let texture = world.add_asset(Image::new_target_texture(size.x, size.y, format, None));
    let mut targets = world.query_filtered::<&mut RenderTarget, With<StageCamera>>();
    for mut target in targets.iter_mut(world) {
        *target = texture.clone().into();
    }
    // The core pipeline's default would need lookup tables that are not built in.
    for mut tonemapping in world.query::<&mut Tonemapping>().iter_mut(world) {
        *tonemapping = Tonemapping::None;
    }
    world.insert_resource(Viewport { texture, size });
    let ui_camera = Camera {
        order: 1,
        ..default()
    };
    world.spawn((Camera2d, ui_camera, Msaa::Off, PrimaryEguiContext));
}
