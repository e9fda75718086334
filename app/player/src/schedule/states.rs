//! The app's states.

use bevy::prelude::*;
use bevy::state::state::FreelyMutableState;
use picnic_platform::FallbackReason;

use super::AppSystems;

pub(super) fn plugin(app: &mut App) {
    let apply_screen = || apply_state_transitions.run_if(is_transition_pending::<AppScreen>);
    app.init_state::<StoryState>()
        .init_state::<AppScreen>()
        .init_resource::<ScreenOptions>()
        .add_systems(
            Update,
            (
                apply_screen()
                    .after(AppSystems::ReceiveFrame)
                    .before(AppSystems::UpdateCamera),
                apply_screen()
                    .after(AppSystems::HandleButtons)
                    .before(AppSystems::HandleRequests),
            ),
        );
}

/// Whether the scene holds a story. `Loaded` is re-entered whenever the current story changes, so
/// per-story state is initialised in `OnEnter` and per-story entities have `DespawnOnExit`.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum StoryState {
    /// Until `Startup` has created the resources that the `OnEnter` systems need.
    #[default]
    Unloaded,
    Loaded,
}

/// The top-level screen, which the entry point sets and the UI follows.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum AppScreen {
    /// The story picker.
    Opening,
    /// The system's permission prompts are open.
    PermissionPrompt,
    /// The camera feed, in which tracking may be lost.
    #[default]
    Camera,
    /// A phone's virtual table.
    VirtualTable(FallbackReason),
    /// Passthrough in a headset.
    #[cfg(feature = "xr")]
    Headset,
}

impl AppScreen {
    /// Returns true after the opening screen and the permission prompts.
    pub fn has_started(self) -> bool {
        !matches!(self, Self::Opening | Self::PermissionPrompt)
    }

    /// Returns true if the view is bounded by a screen.
    pub fn has_edges(self) -> bool {
        match self {
            #[cfg(feature = "xr")]
            Self::Headset => false,
            _ => true,
        }
    }

    /// Returns true if the view's position is fixed, so hints must not ask the player to walk.
    pub fn is_view_fixed(self) -> bool {
        match self {
            Self::VirtualTable(_) => true,
            #[cfg(feature = "xr")]
            Self::Headset => true,
            _ => false,
        }
    }
}

/// Variations of an [`AppScreen`], which the entry point sets.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub(crate) struct ScreenOptions {
    /// On the opening screen: the system's permission prompts have not been shown yet.
    pub shows_permission_notes: bool,
    /// On the opening screen: the app is idle.
    pub is_asleep: bool,
    /// On the camera screen: the search prompt has a button for the virtual table.
    pub offers_virtual_table: bool,
}

/// Runs `StateTransition` out of turn, so that a pending state takes effect within this frame.
pub(crate) fn apply_state_transitions(world: &mut World) {
    world.run_schedule(StateTransition);
}

/// Run condition: `NextState<S>` has been set.
pub(crate) fn is_transition_pending<S: FreelyMutableState>(next_state: Res<NextState<S>>) -> bool {
    !matches!(*next_state, NextState::Unchanged)
}

/// Enters `state` immediately. If it is the current state, it is exited and entered again.
pub(crate) fn enter_state<S: FreelyMutableState>(world: &mut World, state: S) {
    world.resource_mut::<NextState<S>>().set(state);
    apply_state_transitions(world);
}
