//! Records the most recently tracked mat, and the choice of the virtual table.

use bevy::prelude::*;
use picnic_platform::DeviceLifecycle;

use crate::input::{ButtonId, ButtonPressed};
use crate::schedule::{AppScreen, AppSystems};
use crate::session::{RecentUse, StoryCatalog};
use crate::tracking::TrackingState;

/// The store must have been read.
pub(super) fn plugin(app: &mut App) {
    let world = app.world_mut();
    if world.resource::<RecentUse>().uses_virtual_table {
        world.non_send_mut::<DeviceLifecycle>().use_virtual_table();
    }
    app.add_systems(Update, record_mat_use.in_set(AppSystems::HandleButtons));
}

fn record_mat_use(
    (screen, catalog, tracking): (Res<State<AppScreen>>, Res<StoryCatalog>, Res<TrackingState>),
    mut presses: MessageReader<ButtonPressed>,
    mut recent: ResMut<RecentUse>,
) {
    for press in presses.read() {
        if let ButtonId::VirtualTable | ButtonId::Camera = press.button {
            recent.uses_virtual_table = press.button == ButtonId::VirtualTable;
        }
    }
    let Some(mat_slot) = tracking
        .get_tracked_mat_slot()
        .filter(|_| *screen == AppScreen::Camera)
    else {
        return;
    };
    let mut stories = catalog.config.stories.iter().zip(catalog.iter_mat_slots());
    if let Some((story, _)) = stories.find(|&(_, slot)| slot == mat_slot)
        && recent.mat_story != story.save_name
    {
        recent.mat_story.clone_from(&story.save_name);
    }
}
