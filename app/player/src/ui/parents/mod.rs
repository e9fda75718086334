//! The parents' screens: the gate and the settings behind it.
//!
//! Each is a [`Menu`](super::menu::Menu) state with two systems: one describes its [`ParentPage`],
//! and an observer handles its presses. `widgets` or a `UiHost` presents the description.

mod confirmation;
mod diagnostics;
mod episode_settings;
mod gate;
mod general_settings;
mod language_row;
mod more_settings;
mod name_entry;
mod page;
mod story_settings;

use bevy::prelude::*;
pub(super) use page::{Control, ControlStyle, PageTextEntered, ParentPage, Row};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        page::plugin,
        gate::plugin,
        general_settings::plugin,
        story_settings::plugin,
        episode_settings::plugin,
        more_settings::plugin,
        diagnostics::plugin,
        name_entry::plugin,
        confirmation::plugin,
    ));
}
