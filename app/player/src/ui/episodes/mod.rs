//! Episodes that a child has directed: their list, and a premiere's curtains and titles.

mod episode_list;
mod premiere;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((premiere::plugin, episode_list::plugin));
}
