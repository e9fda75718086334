//! Chooses the mat that the stage stands on, and switches story when another story's mat appears.

use bevy::prelude::*;

use super::TrackingState;
use crate::schedule::{AppSystems, SelectStory};
use crate::session::{StoryCatalog, switch_story};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MatSelection>().add_systems(
        Update,
        (
            (record_substitute_mats, select_mat)
                .chain()
                .in_set(AppSystems::SelectStory),
            await_own_mat.in_set(AppSystems::HandleRequests),
        ),
    );
    #[cfg(feature = "designer")]
    app.add_observer(
        |_: On<crate::schedule::MarkersChanged>, mut selection: ResMut<MatSelection>| {
            *selection = MatSelection::default();
        },
    );
}

/// Prevents mat detection from overriding a manual story selection.
#[derive(Resource, Default)]
struct MatSelection {
    /// True from the pick until the story's own mat is detected.
    is_awaiting_own_mat: bool,
    /// Tracker slots of the other stories' mats that were detected until then. The story plays on
    /// them.
    substitute_slots: Vec<usize>,
}

/// Returns the story index and the tracker slot of each detected mat.
fn iter_visible_mats(
    catalog: &StoryCatalog,
    tracking: &TrackingState,
) -> impl Iterator<Item = (usize, usize)> {
    let mats = catalog.iter_mat_slots().enumerate();
    mats.filter(|&(_, slot)| tracking.is_marker_visible(slot))
}

fn await_own_mat(mut requests: MessageReader<SelectStory>, mut selection: ResMut<MatSelection>) {
    if requests.read().last().is_some() {
        selection.is_awaiting_own_mat = true;
        selection.substitute_slots.clear();
    }
}

fn record_substitute_mats(
    catalog: Res<StoryCatalog>,
    tracking: Res<TrackingState>,
    mut selection: ResMut<MatSelection>,
) {
    if !selection.is_awaiting_own_mat {
        return;
    }
    let own_slot = catalog.current_marker_slots()[0];
    for (_, slot) in iter_visible_mats(&catalog, &tracking) {
        if slot == own_slot {
            selection.is_awaiting_own_mat = false;
        } else if !selection.substitute_slots.contains(&slot) {
            selection.substitute_slots.push(slot);
        }
    }
}

/// In order of priority: the story's own mat, the mat in use, a substitute, another story's mat.
fn select_mat(
    mut commands: Commands,
    catalog: Res<StoryCatalog>,
    mut tracking: ResMut<TrackingState>,
    mut selection: ResMut<MatSelection>,
) {
    let own_slot = catalog.current_marker_slots()[0];
    if tracking.is_marker_visible(own_slot) {
        tracking.set_mat_slot(own_slot);
        return;
    }
    if tracking.is_mat_in_view() {
        return;
    }
    let substitute = iter_visible_mats(&catalog, &tracking)
        .find(|(_, slot)| selection.substitute_slots.contains(slot));
    if let Some((_, slot)) = substitute {
        tracking.set_mat_slot(slot);
    } else if let Some((story_index, _)) = iter_visible_mats(&catalog, &tracking).next() {
        *selection = MatSelection::default();
        commands.run_system_cached_with(switch_story, story_index);
    }
}
