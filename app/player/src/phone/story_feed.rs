//! Applies a [`StoryFeed`](crate::StoryFeed)'s start requests, and adds its stories to the catalog
//! and the tracker.

use bevy::prelude::*;
use picnic_platform::DeviceLifecycle;

use crate::schedule::{AppScreen, AppSystems, SelectStory};
use crate::session::{ModalState, RecentUse, SessionView, StartRequest, StoryCatalog};
use crate::tracking::TrackingState;
use crate::ui::Menu;

/// The number of frames after which the UI has been laid out and its pipelines are compiled.
const READY_FRAME_COUNT: u32 = 4;
/// Seconds of searching after which the mat in view may belong to another story.
const MAT_SEARCH_SECONDS: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    let has_feed = |catalog: Res<StoryCatalog>| catalog.config.story_feed.is_some();
    app.init_resource::<FeedState>().add_systems(
        Update,
        (apply_start_request, receive_stories, notify_ready)
            .chain()
            .run_if(has_feed)
            .in_set(AppSystems::HandleButtons),
    );
}

#[derive(Resource, Default)]
struct FeedState {
    frame_count: u32,
    has_started: bool,
    has_requested_stories: bool,
    /// A request whose story was not in the catalog. It is applied in the next frame, when that
    /// story has been added and its save restored.
    deferred_request: Option<StartRequest>,
}

fn apply_start_request(
    (catalog, modal, recent): (Res<StoryCatalog>, ModalState, Res<RecentUse>),
    mut state: ResMut<FeedState>,
    mut lifecycle: NonSendMut<DeviceLifecycle>,
    mut selections: MessageWriter<SelectStory>,
) {
    let is_deferred = state.deferred_request.is_some();
    let take_new_request = || catalog.config.story_feed.as_ref()?.take_start_request();
    let Some(request) = state.deferred_request.take().or_else(take_new_request) else {
        return;
    };
    if modal.is_stage_hidden() {
        return;
    }
    if let Some(save_name) = &request.save_name {
        let Some(story_index) = catalog.find_story(save_name) else {
            state.deferred_request = (!is_deferred).then_some(request);
            return;
        };
        selections.write(SelectStory(story_index));
    } else {
        selections.write_batch(recent.select_default_story(&catalog));
    }
    lifecycle.start();
}

/// Loading a story takes several frames' time, and the tracker then indexes its markers again. So
/// stories are added only when they are needed: on the shelf, in the album, or while no known mat
/// is in view.
fn receive_stories(
    (screen, tracking, session): (Res<State<AppScreen>>, Res<TrackingState>, SessionView),
    (recent, menu): (Res<RecentUse>, Res<State<Menu>>),
    mut catalog: ResMut<StoryCatalog>,
    mut state: ResMut<FeedState>,
    mut lifecycle: NonSendMut<DeviceLifecycle>,
) {
    let Some(feed) = catalog.config.story_feed.clone() else {
        return;
    };
    let is_recent_mat_unknown =
        recent.mat_story.is_some() && recent.find_mat_story(&catalog).is_none();
    let is_searching = *screen == AppScreen::Camera
        && (tracking.get_search_seconds() > Some(MAT_SEARCH_SECONDS)
            || is_recent_mat_unknown && tracking.is_lost());
    let is_album_open = *menu == Menu::Album;
    let needs_stories = !lifecycle.is_started() || is_searching || is_album_open;
    let is_speaking = lifecycle.is_active() && session.get_speech().is_some();
    state.has_started |= lifecycle.is_started() || is_album_open;
    if state.has_started && (needs_stories || is_speaking) && !state.has_requested_stories {
        state.has_requested_stories = true;
        feed.request_stories();
    }
    if needs_stories || state.deferred_request.is_some() {
        let stories = feed.take_stories();
        if !stories.is_empty() {
            lifecycle.set_markers(&catalog.append_stories(stories));
        }
    }
}

fn notify_ready(catalog: Res<StoryCatalog>, mut state: ResMut<FeedState>) {
    state.frame_count = state.frame_count.saturating_add(1);
    if state.frame_count == READY_FRAME_COUNT
        && let Some(feed) = &catalog.config.story_feed
    {
        feed.notify_ready();
    }
}
