//! Switches between the opening screen and a story.

use bevy::prelude::*;

use super::SimulatedCameraRig;
use crate::input::{ButtonId, ButtonPressed};
use crate::schedule::{AppScreen, AppSystems};
use crate::session::StoryCatalog;
use crate::ui::{MenuSystems, StartInput};

pub(super) fn plugin(app: &mut App) {
    app.world_mut()
        .resource_mut::<StoryCatalog>()
        .has_opening_screen = true;
    app.insert_state(AppScreen::Opening).add_systems(
        Update,
        handle_navigation
            .in_set(AppSystems::HandleButtons)
            .before(MenuSystems::ApplyTransition),
    );
}

fn handle_navigation(
    mut start_input: StartInput,
    mut pressed: MessageReader<ButtonPressed>,
    screen: Res<State<AppScreen>>,
    mut next_screen: ResMut<NextState<AppScreen>>,
    catalog: Res<StoryCatalog>,
    mut camera_rig: ResMut<SimulatedCameraRig>,
) {
    let should_start = start_input.read_touches().should_start;
    let mut story_index = catalog.get_index_and_count().0;
    let was_on_opening_screen = *screen.get() == AppScreen::Opening;
    for pressed in pressed.read() {
        match pressed.button {
            ButtonId::StoryPicker => next_screen.set(AppScreen::Opening),
            ButtonId::Story(selected_index) => story_index = selected_index,
            _ => {}
        }
    }
    if was_on_opening_screen && should_start {
        next_screen.set(AppScreen::Camera);
        camera_rig.select_mat(story_index);
    }
}
