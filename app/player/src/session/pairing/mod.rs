//! Pairing with a studio, which replaces the story and sends commands to it.

mod notice;
#[cfg(not(target_arch = "wasm32"))]
mod qr_scanner;
mod studio_link;

use std::sync::Arc;

use anyhow::{Context, Result};
use bevy::prelude::*;
pub(crate) use notice::{ActiveNotice, Notice, Severity};
use picnic_pairing::{PairingClient, ReloadedStory};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use qr_scanner::{ActiveScanner, toggle_scanner};
pub(crate) use studio_link::{StudioConnection, connect_to_studio};

use super::{AppConfig, LoadedStory, StoryCatalog};

/// Loads a story from the files that a studio has sent.
type StoryLoader = Arc<dyn Fn(ReloadedStory) -> Result<LoadedStory> + Send + Sync>;

/// Enables the designer overlay in an [`AppConfig`]. The default has no pairing.
#[derive(Clone, Default)]
pub struct DesignerConfig {
    /// If set, the overlay on a phone offers to scan a studio's QR code.
    scan_loader: Option<StoryLoader>,
    connection: Option<(PairingClient, StoryLoader)>,
}

impl DesignerConfig {
    /// Enables QR scanning with the app's camera. `load_story` loads each version of the studio's
    /// story.
    pub fn with_scanner(
        load_story: impl Fn(ReloadedStory) -> Result<LoadedStory> + Send + Sync + 'static,
    ) -> Self {
        Self {
            scan_loader: Some(Arc::new(load_story)),
            connection: None,
        }
    }
}

impl AppConfig {
    /// Creates a configuration for the story that `link` has received. `load_story` loads it and
    /// each later update.
    pub fn from_studio_link(
        link: PairingClient,
        load_story: impl Fn(ReloadedStory) -> Result<LoadedStory> + Send + Sync + 'static,
    ) -> Result<Self> {
        let story_update = link
            .take_reloaded_story()
            .context("no story update was received from the paired studio")?;
        let mut config = Self::new(load_story(story_update)?);
        config.designer = Some(DesignerConfig {
            scan_loader: None,
            connection: Some((link, Arc::new(load_story))),
        });
        Ok(config)
    }
}

/// Present if the overlay can scan QR codes.
#[derive(Resource)]
#[cfg_attr(
    target_arch = "wasm32",
    expect(
        dead_code,
        reason = "the web build pairs through the system's QR scanner"
    )
)]
pub(crate) struct ScanLoader(StoryLoader);

pub(crate) fn plugin(app: &mut App) {
    let Some(designer) = app
        .world()
        .resource::<StoryCatalog>()
        .config
        .designer
        .clone()
    else {
        return;
    };
    app.add_plugins((studio_link::plugin, notice::plugin));
    #[cfg(not(target_arch = "wasm32"))]
    app.add_plugins(qr_scanner::plugin);
    if let Some(load_story) = designer.scan_loader {
        app.insert_resource(ScanLoader(load_story));
    }
    if let Some((link, load_story)) = designer.connection {
        // Deferred to `Startup`, by when the entry point has inserted its transcript sink.
        app.add_systems(Startup, move |world: &mut World| {
            connect_to_studio(world, link.clone(), load_story.clone());
            world.resource_mut::<StudioConnection>().has_story = true;
        });
    }
}
