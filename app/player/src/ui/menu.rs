//! The state that says which menu is open, and the behaviour that all menus share.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::input::{ButtonId, ButtonPressed, EraseTarget, RatingScale};
use crate::schedule::{
    AppSystems, MenuStatus, StoryState, apply_state_transitions, is_transition_pending,
};
use crate::session::{ModalState, PlayTime};

/// Taps are ignored for this long after a screen changes, as the second half of a double tap.
const TAP_DEBOUNCE_SECONDS: f32 = 0.45;
/// The multiple of [`IdleTimeout`] for the album, which a child may look at without touching.
const ALBUM_TIMEOUT_FACTOR: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    use MenuSystems::{ApplyTransition, HandlePresses, Navigate};
    app.init_state::<Menu>()
        .init_resource::<TapDebounce>()
        .init_resource::<IdleTimeout>()
        .configure_sets(
            Update,
            (HandlePresses, Navigate, ApplyTransition)
                .chain()
                .in_set(AppSystems::HandleButtons),
        )
        .add_systems(OnEnter(StoryState::Loaded), close_story_menus)
        .add_systems(
            Update,
            (
                (tick_debounce, forward_presses)
                    .chain()
                    .before(HandlePresses)
                    .in_set(AppSystems::HandleButtons),
                close_idle_menu.in_set(Navigate),
                // Without this, a press would take effect only in the next frame.
                (
                    apply_state_transitions.run_if(is_transition_pending::<Menu>),
                    publish_menu_status,
                )
                    .chain()
                    .in_set(ApplyTransition),
            ),
        );
}

/// The menu that is open over the story.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Menu {
    #[default]
    Closed,
    Drawer,
    Gate,
    GeneralSettings,
    StorySettings,
    EpisodeSettings,
    MoreSettings,
    Diagnostics,
    NameEntry,
    Confirmation(EraseTarget),
    Episodes,
    Album,
    Rating(RatingScale),
    #[cfg(feature = "designer")]
    ArcList,
}

impl Menu {
    fn is_stage_hidden(self) -> bool {
        match self {
            Self::Closed | Self::Drawer => false,
            #[cfg(feature = "designer")]
            Self::ArcList => false,
            _ => true,
        }
    }
}

/// The order of menu handling within [`AppSystems::HandleButtons`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MenuSystems {
    /// Reacts to this frame's button presses.
    HandlePresses,
    /// Opens and closes menus for other reasons, such as timeouts.
    Navigate,
    /// Enters the next [`Menu`] state and updates [`MenuStatus`].
    ApplyTransition,
}

/// The entity of the open menu, which receives [`MenuPressed`].
#[derive(Component)]
pub(super) struct MenuRoot;

/// Triggered on the [`MenuRoot`] for every press, including one on the background.
#[derive(EntityEvent)]
pub(super) struct MenuPressed {
    entity: Entity,
    pub button: ButtonId,
}

/// Returns the root components of `menu`, which are despawned when the state exits.
pub(super) fn create_menu_root(menu: Menu) -> impl Bundle {
    (
        MenuRoot,
        Name::new(format!("{menu:?}")),
        DespawnOnExit(menu),
    )
}

/// The seconds left until taps are accepted again.
#[derive(Resource, Default)]
struct TapDebounce(f32);

/// A menu that a child can open by accident closes after this many seconds without a press.
#[derive(Resource)]
pub(super) struct IdleTimeout(pub f32);

impl Default for IdleTimeout {
    fn default() -> Self {
        Self(15.0)
    }
}

/// Changes the [`Menu`] state.
#[derive(SystemParam)]
pub(super) struct MenuNavigator<'w> {
    current: Res<'w, State<Menu>>,
    next: ResMut<'w, NextState<Menu>>,
    debounce: ResMut<'w, TapDebounce>,
}

impl MenuNavigator<'_> {
    /// Returns the menu that will be open after any pending transition.
    pub fn get_target(&self) -> Menu {
        match *self.next {
            NextState::Pending(menu) | NextState::PendingIfNeq(menu) => menu,
            NextState::Unchanged => *self.current.get(),
        }
    }

    /// Changes to `menu`, and ignores taps for [`TAP_DEBOUNCE_SECONDS`].
    pub fn open(&mut self, menu: Menu) {
        self.next.set(menu);
        self.debounce.0 = TAP_DEBOUNCE_SECONDS;
    }

    /// Closes the menu without a debounce, for a change that no tap caused.
    fn dismiss(&mut self) {
        self.next.set(Menu::Closed);
    }
}

/// Returns a system that opens `menu` on a press that satisfies `is_trigger`, if no menu is open.
pub(super) fn open_on_press(
    menu: Menu,
    is_trigger: fn(&ButtonPressed) -> bool,
) -> impl Fn(MessageReader<ButtonPressed>, MenuNavigator) {
    move |mut presses, mut navigator| {
        for press in presses.read() {
            if is_trigger(press) && navigator.get_target() == Menu::Closed {
                navigator.open(menu);
            }
        }
    }
}

pub(super) fn is_modal_closed(modal: ModalState) -> bool {
    !modal.is_open()
}

fn tick_debounce(time: Res<Time>, mut debounce: ResMut<TapDebounce>) {
    debounce.0 -= time.delta_secs();
}

fn forward_presses(
    mut commands: Commands,
    mut presses: MessageReader<ButtonPressed>,
    mut debounce: ResMut<TapDebounce>,
    roots: Query<Entity, With<MenuRoot>>,
) {
    for &ButtonPressed { button, .. } in presses.read() {
        // The story picker is not a menu, but it also replaces the screen under the finger.
        if button == ButtonId::StoryPicker {
            debounce.0 = TAP_DEBOUNCE_SECONDS;
        }
        for entity in &roots {
            commands.trigger(MenuPressed { entity, button });
        }
    }
}

/// Closes the menus that show the previous story's objects.
fn close_story_menus(mut navigator: MenuNavigator) {
    if let Menu::Drawer | Menu::Episodes = navigator.get_target() {
        navigator.dismiss();
    }
}

fn close_idle_menu(
    (time, play_time, timeout): (Res<Time>, Res<PlayTime>, Res<IdleTimeout>),
    mut presses: MessageReader<ButtonPressed>,
    mut navigator: MenuNavigator,
    mut idle_seconds: Local<f32>,
) {
    *idle_seconds = match presses.read().count() {
        0 => *idle_seconds + time.delta_secs(),
        _ => 0.0,
    };
    let has_timed_out = *idle_seconds > timeout.0;
    let should_close = match navigator.get_target() {
        Menu::Drawer => has_timed_out || play_time.is_expired(),
        Menu::Gate | Menu::Episodes => has_timed_out,
        Menu::Album => *idle_seconds > ALBUM_TIMEOUT_FACTOR * timeout.0 || play_time.is_expired(),
        _ => false,
    };
    if should_close {
        navigator.dismiss();
    }
}

fn publish_menu_status(
    menu: Res<State<Menu>>,
    debounce: Res<TapDebounce>,
    mut status: ResMut<MenuStatus>,
) {
    *status = MenuStatus {
        is_open: *menu != Menu::Closed,
        is_stage_hidden: menu.is_stage_hidden(),
        is_drawer_open: *menu == Menu::Drawer,
        is_debouncing: debounce.0 > 0.0,
    };
}
