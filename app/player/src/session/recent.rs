//! The story and the mat that were used last, which the next run starts from.

use bevy::prelude::*;

use super::{StoryCatalog, switch_story};
use crate::schedule::{AppScreen, AppSystems, SelectStory};

pub(super) fn plugin(app: &mut App) {
    let has_opening_screen = |catalog: Res<StoryCatalog>| catalog.has_opening_screen;
    app.init_resource::<RecentUse>().add_systems(
        Update,
        (select_recent_story.run_if(run_once), record_recent_story)
            .chain()
            .run_if(has_opening_screen)
            .in_set(AppSystems::SelectStory),
    );
}

/// Stories are identified by their save names.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub(crate) struct RecentUse {
    /// The story that was opened last.
    pub story: Option<String>,
    /// A story whose mat a phone's camera tracked last.
    pub mat_story: Option<String>,
    /// True from a tap on "No mat?" until a tap on the camera button.
    pub uses_virtual_table: bool,
}

impl RecentUse {
    /// Returns the selection that a tap beside the books makes. On a first visit with several
    /// books it makes none, so the mat in view selects the story.
    pub fn select_default_story(&self, catalog: &StoryCatalog) -> Option<SelectStory> {
        let (story_index, story_count) = catalog.get_index_and_count();
        (self.story.is_some() || story_count == 1).then_some(SelectStory(story_index))
    }

    /// Returns the catalog index of [`RecentUse::mat_story`], if that story is loaded.
    pub fn find_mat_story(&self, catalog: &StoryCatalog) -> Option<usize> {
        catalog.find_story(self.mat_story.as_ref()?)
    }
}

fn select_recent_story(mut commands: Commands, catalog: Res<StoryCatalog>, recent: Res<RecentUse>) {
    if let Some(story_index) = (recent.story.as_ref()).and_then(|name| catalog.find_story(name)) {
        commands.run_system_cached_with(switch_story, story_index);
    }
}

fn record_recent_story(
    screen: Res<State<AppScreen>>,
    catalog: Res<StoryCatalog>,
    mut recent: ResMut<RecentUse>,
) {
    let save_name = &catalog.current_story().save_name;
    if screen.has_started() && save_name.is_some() && recent.story != *save_name {
        recent.story.clone_from(save_name);
    }
}
