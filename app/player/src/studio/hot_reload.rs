//! Reloads the story when its files change.

use std::sync::mpsc::Receiver;

use bevy::prelude::*;
use picnic_studio::Studio;

use super::StudioState;
use crate::desktop::CameraFeed;
use crate::session::{LoadedStory, SessionControl, StoryCatalog, reload_story};
use crate::tracking::TrackingState;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, apply_latest_update);
}

/// The content of a story's directory after a change.
pub struct StoryUpdate {
    /// The source files as (path, bytes), if they could be read.
    pub files: Option<Vec<(String, Vec<u8>)>>,
    /// The loaded story, or the diagnostics. After an error the last valid version keeps running.
    pub loaded_story: Result<LoadedStory, String>,
}

pub(super) fn upload_mat_image(studio: &mut Studio, loaded_story: &LoadedStory) {
    let mat = loaded_story.mat.rgb();
    studio.set_mat_image([mat.width(), mat.height()], mat.as_raw());
}

fn apply_latest_update(world: &mut World) {
    let Some(update) = world.non_send::<Receiver<StoryUpdate>>().try_iter().last() else {
        return;
    };
    world.resource_scope(|world, mut studio: Mut<StudioState>| {
        let result = update.loaded_story.and_then(|loaded_story| {
            upload_mat_image(&mut studio, &loaded_story);
            let has_new_markers = reload_story(world, loaded_story);
            SessionControl::scope(world, |session| {
                studio.handle_story_reload(session.playthrough_mut());
            });
            if has_new_markers {
                let config = world.resource::<StoryCatalog>().config.clone();
                let result = world.resource_mut::<CameraFeed>().reload_markers(&config);
                result.map_err(|error| format!("error: {error:#}"))?;
                world.resource_mut::<TrackingState>().reset();
            }
            Ok(())
        });
        studio.update_files(update.files, result.err());
    });
}
