//! What a story remembers from one play to the next.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::Story;
use crate::state::{Blackboard, State};
use crate::sticker_collection::StickerCollection;

/// The persistent variables, the endings and the stickers of earlier plays. Entries are names, so
/// they survive edits to the story. The default is a first play.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PlayHistory {
    /// The value of each persistent variable that is not at its initial value.
    pub variables: BTreeMap<String, String>,
    /// The endings that have been reached.
    pub endings: BTreeSet<String>,
    /// The stickers that have been earned. No condition reads them, so they never affect the state.
    pub stickers: StickerCollection,
}

impl PlayHistory {
    /// Returns the state in which `story` starts after this history.
    pub fn create_initial_state(&self, story: &Story) -> State {
        let mut state = State::new(story);
        for &id in &story.persistent_variables {
            let (variable, name) = (&story.variables[id], story.variables.name(id));
            let value = (self.variables.get(name)).and_then(|text| variable.parse_value(text));
            if let Some(value) = value {
                state.board.variables[id.index()] = value.clamp(variable.min, variable.max);
            }
        }
        self.count_endings(story, &mut state.board);
        state
    }

    /// Assigns the variables through which conditions query the endings.
    pub(crate) fn count_endings(&self, story: &Story, board: &mut Blackboard) {
        for (variable, endings) in &story.ending_counters {
            let names = endings.iter().map(|&ending| story.endings.name(ending));
            let found_count = names.filter(|name| self.endings.contains(*name)).count() as i32;
            board.variables[variable.index()] = found_count.min(story.variables[*variable].max);
        }
    }

    /// Returns the history for the next play, if the play that started with this one stops in
    /// `state`.
    pub fn with_play(&self, story: &Story, state: &State) -> Self {
        let mut history = self.clone();
        for &id in &story.persistent_variables {
            let (variable, name) = (&story.variables[id], story.variables.name(id).to_owned());
            match state.board.variables[id.index()] {
                value if value == variable.min => history.variables.remove(&name),
                value => history.variables.insert(name, variable.format_value(value)),
            };
        }
        (history.endings).extend(state.ending(story).map(str::to_owned));
        history
    }
}
