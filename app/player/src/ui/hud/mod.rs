//! The controls and feedback drawn over the stage while a story plays.

pub(super) mod choices;
mod ending;
pub(super) mod occlusion;
pub(super) mod offscreen_arrow;
mod stage_viewport;
pub(super) mod touch_feedback;
mod tray;
mod vignette;
pub(super) mod virtual_table;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        stage_viewport::plugin,
        choices::plugin,
        virtual_table::plugin,
        ending::plugin,
        touch_feedback::plugin,
        tray::plugin,
        vignette::plugin,
        offscreen_arrow::plugin,
    ));
}
