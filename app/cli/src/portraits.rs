//! Renders pictures of a story's toys, for printed tiles, covers and icons.

use std::io::Write;

use anyhow::Result;
use image::RgbaImage;
use picnic_story::{Id, StoryObject};

use crate::loader::StoryAssets;

/// Opens the graphics device on first use, and shares it between stories.
#[derive(Default)]
pub struct PortraitRenderer {
    #[cfg(feature = "player")]
    renderer: Option<picnic_player::ContactSheetRenderer>,
    has_failed: bool,
}

impl PortraitRenderer {
    /// Returns one portrait for each of `objects`, or none if rendering fails. The first failure
    /// prints a warning that states its `consequence`.
    pub fn render_or_warn(
        &mut self,
        assets: &StoryAssets,
        objects: &[Id<StoryObject>],
        consequence: &str,
    ) -> Vec<RgbaImage> {
        if self.has_failed || objects.is_empty() {
            return Vec::new();
        }
        self.render_portraits(assets, objects)
            .unwrap_or_else(|error| {
                self.has_failed = true;
                _ = writeln!(
                    std::io::stderr(),
                    "warning: {consequence}, because {error:#}"
                );
                Vec::new()
            })
    }

    #[cfg(feature = "player")]
    fn render_portraits(
        &mut self,
        assets: &StoryAssets,
        objects: &[Id<StoryObject>],
    ) -> Result<Vec<RgbaImage>> {
        let renderer = match self.renderer.take() {
            Some(renderer) => renderer,
            None => picnic_player::ContactSheetRenderer::new()?,
        };
        let renderer = (self.renderer).insert(renderer.with_models(assets.models.clone()));
        (objects.iter())
            .map(|&object| renderer.render_portrait(&assets.story, object))
            .collect()
    }

    #[cfg(not(feature = "player"))]
    fn render_portraits(
        &mut self,
        _: &StoryAssets,
        _: &[Id<StoryObject>],
    ) -> Result<Vec<RgbaImage>> {
        anyhow::bail!("this build lacks the player, which renders the portraits")
    }
}
