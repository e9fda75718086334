//! Converts a host's events to presses.

use bevy::prelude::*;
use serde::Deserialize;

use crate::input::{ButtonId, ButtonPressed, HitAreas, InputSample};
use crate::schedule::{AppSystems, MenuStatus};
use crate::session::StoryCatalog;
use crate::ui::menu::{IdleTimeout, Menu, MenuNavigator};
use crate::ui::parents::{PageTextEntered, ParentPage};

/// Reading a menu with a keyboard or a screen reader takes long, and causes no press.
const EXTENDED_IDLE_TIMEOUT: IdleTimeout = IdleTimeout(60.0);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            take_event.pipe(handle_event).in_set(AppSystems::ReadInput),
            extend_idle_timeout.in_set(AppSystems::RecognizeGestures),
        ),
    );
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum HostEvent {
    /// The ID of a control on the open page, or of a button on the screen.
    Press(String),
    /// The new content of the open page's text input.
    Text(String),
    /// A tap on the open page that hit no control.
    Background,
    CloseMenu,
    ShowShelf,
}

/// Takes one event per frame, so that each sees the screen that the previous one has led to. While
/// taps are ignored, it leaves them queued instead.
fn take_event(
    catalog: Res<StoryCatalog>,
    menu: Res<MenuStatus>,
    pages: Query<(), With<ParentPage>>,
) -> Option<HostEvent> {
    let is_deferred = menu.is_debouncing && pages.is_empty();
    let host = catalog.config.ui_host.as_ref().filter(|_| !is_deferred)?;
    let log_error = |error: &_| error!("cannot parse a host event: {error}");
    serde_json::from_str(&host.take_event()?)
        .inspect_err(log_error)
        .ok()
}

fn handle_event(
    In(event): In<Option<HostEvent>>,
    page: Option<Single<&ParentPage>>,
    hit_areas: Res<HitAreas>,
    mut navigator: MenuNavigator,
    mut presses: MessageWriter<ButtonPressed>,
    mut samples: MessageWriter<InputSample>,
    mut text_entries: MessageWriter<PageTextEntered>,
) {
    let Some(event) = event else { return };
    let pressed_button = match (event, page) {
        (HostEvent::Press(id), Some(page)) => (page.iter_enabled_controls())
            .map(|control| control.button)
            .find(|button| button.format_id() == id),
        (HostEvent::Press(id), None) => {
            let mut buttons = hit_areas.iter().map(|area| area.button);
            let button = buttons.find(|button| button.format_id() == id);
            samples.write_batch(button.map(InputSample::Activation));
            None
        }
        (HostEvent::Text(text), _) => {
            text_entries.write(PageTextEntered(text));
            Some(ButtonId::Background)
        }
        (HostEvent::Background, page) => page.map(|_| ButtonId::Background),
        (HostEvent::CloseMenu, _) => {
            navigator.open(Menu::Closed);
            Some(ButtonId::Close)
        }
        (HostEvent::ShowShelf, _) => {
            navigator.open(Menu::Closed);
            Some(ButtonId::StoryPicker)
        }
    };
    presses.write_batch(pressed_button.map(|button| ButtonPressed {
        button,
        is_long_press: false,
    }));
}

fn extend_idle_timeout(
    mut samples: MessageReader<InputSample>,
    pages: Query<(), With<ParentPage>>,
    mut timeout: ResMut<IdleTimeout>,
    mut is_keyboard_used: Local<bool>,
) {
    for sample in samples.read() {
        match sample {
            InputSample::Activation(_) => *is_keyboard_used = true,
            InputSample::Touch(_) => *is_keyboard_used = false,
            InputSample::Acceleration(..) => {}
        }
    }
    *timeout = match *is_keyboard_used || !pages.is_empty() {
        true => EXTENDED_IDLE_TIMEOUT,
        false => IdleTimeout::default(),
    };
}
