//! The available stories, and switching between them.

use bevy::prelude::*;
use picnic_story::{Id, Save, Sticker, StickerCollection};
use picnic_vision::MarkerImage;

use super::events::publish_events;
use super::resources::SessionSnapshot;
use super::{AppConfig, LoadedStory, SessionControl, SessionView, Settings};
use crate::schedule::{AppSystems, RestartStory, SelectStory, StoryState, enter_state};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, load_first_story).add_systems(
        Update,
        (
            restart_story.in_set(AppSystems::SelectStory),
            select_story
                .in_set(AppSystems::HandleRequests)
                .before(publish_events),
        ),
    );
}

#[derive(Resource)]
pub(crate) struct StoryCatalog {
    pub config: AppConfig,
    /// For each story, the tracker slots of its mat, its cards and then its tiles.
    marker_slots: Vec<Vec<usize>>,
    /// The session of each story that is not current, so that switching loses no progress.
    suspended_sessions: Vec<Option<SessionSnapshot>>,
    current_index: usize,

    /// True if the platform has an opening screen to return to.
    pub has_opening_screen: bool,
}

impl StoryCatalog {
    pub fn new(config: &AppConfig) -> Self {
        Self {
            marker_slots: config.collect_markers().1,
            suspended_sessions: config.stories.iter().map(|_| None).collect(),
            current_index: 0,

            has_opening_screen: false,
            config: config.clone(),
        }
    }

    pub fn current_story(&self) -> &LoadedStory {
        &self.config.stories[self.current_index]
    }

    /// Returns the current story's index and the number of stories.
    pub fn get_index_and_count(&self) -> (usize, usize) {
        (self.current_index, self.marker_slots.len())
    }

    /// Returns the index of the story with `save_name`.
    pub fn find_story(&self, save_name: &str) -> Option<usize> {
        (self.config.stories.iter()).position(|story| story.save_name.as_deref() == Some(save_name))
    }

    /// Returns the story indices in the order of the shelf.
    pub fn list_shelf_order(&self) -> Vec<usize> {
        let mut story_indices = Vec::from_iter(0..self.config.stories.len());
        story_indices.sort_by_key(|&index| self.config.stories[index].shelf_position);
        story_indices
    }

    /// Appends `stories`, and returns all the markers to track. Existing story indices and tracker
    /// slots do not change.
    pub fn append_stories(&mut self, stories: Vec<LoadedStory>) -> Vec<MarkerImage> {
        for story in stories {
            self.config.add_story(story);
        }
        let (markers, marker_slots) = self.config.collect_markers();
        self.suspended_sessions
            .resize_with(marker_slots.len(), || None);
        self.marker_slots = marker_slots;
        markers
    }

    /// Translates the current story's `text` to the selected language.
    pub fn translate_caption<'a>(&'a self, text: &'a str, settings: &Settings) -> &'a str {
        self.current_story()
            .story
            .translate(text, self.get_language(settings))
    }

    /// Returns the title of the story at `story_index` in the selected language.
    pub fn translate_title<'a>(&'a self, story_index: usize, settings: &Settings) -> &'a str {
        let story = &self.config.stories[story_index].story;
        story.translate(&story.title, self.get_story_language(story_index, settings))
    }

    /// Returns the title of the sticker `id` of the story at `story_index` in the selected language.
    pub fn translate_sticker(
        &self,
        story_index: usize,
        id: Id<Sticker>,
        settings: &Settings,
    ) -> &str {
        let story = &self.config.stories[story_index].story;
        story.translate(
            &story.stickers[id].title,
            self.get_story_language(story_index, settings),
        )
    }

    /// Returns the code of the current story's captions.
    pub fn get_language(&self, settings: &Settings) -> &str {
        self.get_story_language(self.current_index, settings)
    }

    /// Returns the code of the captions of the story at `story_index`, as that story spells it. It
    /// may name no translation.
    pub fn get_story_language(&self, story_index: usize, settings: &Settings) -> &str {
        match self
            .config
            .language
            .as_ref()
            .unwrap_or(&settings.language)
            .as_str()
        {
            Settings::AS_WRITTEN => Settings::AS_WRITTEN,
            _ => (self.config.stories[story_index].story)
                .select_language(&self.list_preferred_languages(settings)),
        }
    }

    /// Returns the chosen language or, until there is one, the device's languages.
    pub fn list_preferred_languages<'a>(&'a self, settings: &'a Settings) -> Vec<&'a str> {
        match self
            .config
            .language
            .as_ref()
            .unwrap_or(&settings.language)
            .as_str()
        {
            Settings::DEVICE_LANGUAGE => self
                .config
                .device_languages
                .iter()
                .map(String::as_str)
                .collect(),
            Settings::AS_WRITTEN => vec![&self.current_story().story.language],
            code => vec![code],
        }
    }

    /// Returns true if there is an opening screen with more than one story, or with a feed of more.
    pub fn can_browse(&self) -> bool {
        self.has_opening_screen && (self.marker_slots.len() > 1 || self.config.story_feed.is_some())
    }

    /// Returns the tracker slots of the current story's mat, cards and tiles.
    pub fn current_marker_slots(&self) -> &[usize] {
        self.get_marker_slots(self.current_index)
    }

    pub fn get_marker_slots(&self, story_index: usize) -> &[usize] {
        &self.marker_slots[story_index]
    }

    /// Returns the tracker slot of each story's mat, in catalog order.
    pub fn iter_mat_slots(&self) -> impl Iterator<Item = usize> {
        self.marker_slots.iter().map(|slots| slots[0])
    }

    /// Restores the story at `story_index` from `save`.
    pub fn restore_save(&mut self, story_index: usize, save: &Save, session: &mut SessionControl) {
        let story = self.config.stories[story_index].story.clone();
        let snapshot = SessionSnapshot::from_save(story, self.config.seed, save);
        if story_index == self.current_index {
            session.replace(snapshot);
        } else {
            self.suspended_sessions[story_index] = Some(snapshot);
        }
    }

    /// Returns true if the sticker `id` of the story at `story_index` has been earned.
    pub fn has_sticker(&self, story_index: usize, id: Id<Sticker>, session: &SessionView) -> bool {
        let session = match &self.suspended_sessions[story_index] {
            Some(snapshot) => snapshot.replay.get_story_session(&snapshot.session),
            None if story_index == self.current_index => session.get_story_session(),
            None => return false,
        };
        (session.get_stickers()).contains(session.story().stickers.name(id))
    }

    /// Merges `stickers` into those of the story at `story_index`, and returns the result.
    pub fn merge_stickers(
        &mut self,
        story_index: usize,
        stickers: &StickerCollection,
        session: &mut SessionControl,
    ) -> StickerCollection {
        if story_index == self.current_index {
            return session.merge_stickers(stickers);
        }
        let (story, seed) = (&self.config.stories[story_index].story, self.config.seed);
        let snapshot = self.suspended_sessions[story_index]
            .get_or_insert_with(|| SessionSnapshot::new(story.clone(), seed));
        snapshot
            .replay
            .merge_stickers(&mut snapshot.session, stickers)
    }

    /// Returns the save of the story at `story_index`, if its session is suspended.
    pub fn save_suspended_session(&self, story_index: usize) -> Option<Save> {
        self.suspended_sessions[story_index]
            .as_ref()
            .map(SessionSnapshot::to_save)
    }

    pub(super) fn create_session(&self) -> SessionSnapshot {
        SessionSnapshot::new(self.current_story().story.clone(), self.config.seed)
    }
}

fn load_first_story(mut next_state: ResMut<NextState<StoryState>>) {
    next_state.set(StoryState::Loaded);
}

fn restart_story(mut requests: MessageReader<RestartStory>, mut session: SessionControl) {
    if let Some(request) = requests.read().last() {
        if request.should_clear_history {
            session.clear_history();
        }
        session.restart_with_next_seed();
    }
}

fn select_story(mut commands: Commands, mut requests: MessageReader<SelectStory>) {
    for &SelectStory(story_index) in requests.read() {
        commands.run_system_cached_with(switch_story, story_index);
        commands.run_system_cached(restart_ended_story);
    }
}

fn restart_ended_story(mut session: SessionControl) {
    if session.has_ended() {
        session.restart_with_next_seed();
    }
}

/// Suspends the current story, and resumes or starts the one at `story_index`.
pub(crate) fn switch_story(
    In(story_index): In<usize>,
    mut commands: Commands,
    mut catalog: ResMut<StoryCatalog>,
    mut session: SessionControl,
) {
    let previous_index = std::mem::replace(&mut catalog.current_index, story_index);
    if previous_index == story_index {
        return;
    }
    let suspended_session = catalog.suspended_sessions[story_index].take();
    let next_session = suspended_session.unwrap_or_else(|| catalog.create_session());
    catalog.suspended_sessions[previous_index] = Some(session.replace(next_session));
    session.restart_log();
    commands.queue(|world: &mut World| enter_state(world, StoryState::Loaded));
}

/// Replaces the current story with `loaded_story`, a new version of it, and keeps its progress.
/// Returns true if the marker images differ.
#[cfg(feature = "designer")]
pub(crate) fn reload_story(world: &mut World, loaded_story: LoadedStory) -> bool {
    SessionControl::scope(world, |session| {
        session.reload_story(loaded_story.story.clone())
    });
    let catalog = world.resource_mut::<StoryCatalog>().into_inner();
    let (old_markers, _) = catalog.config.collect_markers();
    catalog.config.stories[catalog.current_index] = loaded_story;
    let (new_markers, marker_slots) = catalog.config.collect_markers();
    catalog.marker_slots = marker_slots;
    enter_state(world, StoryState::Loaded);

    let old_images = old_markers.iter().map(|marker| marker.rgb());
    old_images.ne(new_markers.iter().map(|marker| marker.rgb()))
}

/// Replaces every story with `loaded_story`, and starts it.
#[cfg(feature = "designer")]
pub(super) fn replace_catalog(world: &mut World, loaded_story: LoadedStory) {
    let mut config = world.resource::<StoryCatalog>().config.clone();
    config.stories = vec![loaded_story];
    let catalog = StoryCatalog::new(&config);
    SessionControl::scope(world, |session| session.replace(catalog.create_session()));
    world.insert_resource(catalog);
    enter_state(world, StoryState::Loaded);
}
