//! Passes the stories that the page downloads to the running app.

use std::sync::{Mutex, MutexGuard, PoisonError};

use picnic_player::{LoadedStory, StartRequest, StoryFeed};
use wasm_bindgen::prelude::*;

use crate::bundle::Bundle;

#[wasm_bindgen]
extern "C" {
    /// Removes the page's own shelf.
    #[wasm_bindgen(js_name = picnicNotifyReady)]
    fn notify_page_ready();
    /// Starts the download of the other stories.
    #[wasm_bindgen(js_name = picnicRequestStories)]
    fn request_page_stories();
    /// Starts the download of the recording at the bundle path `path`, and returns true if it is
    /// expected soon.
    #[wasm_bindgen(js_name = picnicRequestRecording)]
    fn request_recording(path: &str) -> bool;
}

/// A story whose required files are in `bundle`.
pub struct DownloadedStory {
    pub bundle: Bundle,
    pub name: String,
    pub shelf_position: usize,
}

/// What the page has provided and the app has not yet taken.
#[derive(Default)]
pub struct FeedQueue {
    pub stories: Vec<DownloadedStory>,
    pub start_request: Option<StartRequest>,
}

#[derive(Default)]
pub struct PageFeed(Mutex<FeedQueue>);

impl PageFeed {
    pub fn lock_queue(&self) -> MutexGuard<'_, FeedQueue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl DownloadedStory {
    pub fn load(self) -> anyhow::Result<LoadedStory> {
        let story = self.bundle.load_built_in_story(&self.name)?;
        Ok(story.with_shelf_position(self.shelf_position))
    }
}

impl StoryFeed for PageFeed {
    fn notify_ready(&self) {
        notify_page_ready();
    }

    fn take_start_request(&self) -> Option<StartRequest> {
        self.lock_queue().start_request.take()
    }

    fn request_stories(&self) {
        request_page_stories();
    }

    fn take_stories(&self) -> Vec<LoadedStory> {
        let log_error = |error: &_| bevy::log::error!("cannot load a story: {error:#}");
        (self.lock_queue().stories.drain(..))
            .filter_map(|story| story.load().inspect_err(log_error).ok())
            .collect()
    }

    fn is_recording_pending(&self, save_name: &str, path: &str) -> bool {
        request_recording(&format!("stories/{save_name}/{path}"))
    }
}
