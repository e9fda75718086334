//! The virtual table's overlay: the button that returns to the camera, and why the camera is off.

use bevy::prelude::*;
use picnic_locale::{Message, message};
use picnic_platform::FallbackReason;

use crate::input::ButtonId;

use crate::scene::ease_out_back;
use crate::schedule::{AppScreen, AppSystems, DeviceErrorToast};
use crate::session::SessionView;
use crate::ui::domino_hand::DominoHand;
use crate::ui::drawing::UiPainter;
use crate::ui::menu::is_modal_closed;
use crate::ui::notes::{Note, Notes};

pub(crate) const ROTATE_DEVICE_NOTE: Message = message!("Turn the phone sideways to see more.");
const NOTE_SECONDS: f32 = 10.0;
/// The camera button replaces another button, so it appears only after a double tap would have
/// ended.
const TAP_DEBOUNCE_SECONDS: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    let systems = (
        mark_screen_entered.run_if(on_message::<StateTransitionEvent<AppScreen>>),
        draw_table_overlay.run_if(is_modal_closed),
    );
    app.init_resource::<OverlayTimers>()
        .add_systems(Update, systems.chain().in_set(AppSystems::LayoutUi));
}

fn mark_screen_entered(mut timers: ResMut<OverlayTimers>) {
    timers.is_restart_pending = true;
}

#[derive(Resource, Default)]
struct OverlayTimers {
    /// True from a screen transition until the overlay is next drawn.
    is_restart_pending: bool,
    button_seconds: f32,
    note_seconds: f32,
}

/// The note is shown on each switch to the table, including after each failed camera retry.
fn draw_table_overlay(
    screen: Res<State<AppScreen>>,
    (session, hand): (SessionView, Res<DominoHand>),
    mut painter: UiPainter,
    mut notes: ResMut<Notes>,
    mut toasts: MessageWriter<DeviceErrorToast>,
    mut timers: ResMut<OverlayTimers>,
) {
    let is_corner_taken = session.has_ended() || session.is_premiere() || hand.is_visible();
    if std::mem::take(&mut timers.is_restart_pending) {
        timers.note_seconds = 0.0;
        if is_corner_taken && *screen.get() == AppScreen::VirtualTable(FallbackReason::Unavailable)
        {
            toasts.write(DeviceErrorToast::CameraLost);
        }
    }
    let (AppScreen::VirtualTable(reason), false) = (*screen.get(), is_corner_taken) else {
        timers.button_seconds = 0.0;
        return;
    };
    timers.button_seconds += painter.time.delta_secs();
    timers.note_seconds += painter.time.delta_secs();
    if timers.note_seconds < NOTE_SECONDS {
        notes.extend(create_rotate_note(&painter));
    }
    if timers.button_seconds < TAP_DEBOUNCE_SECONDS {
        return;
    }
    let centre = painter.get_bottom_corner();
    let unit = painter.projection.ui_unit();
    let outward_direction = Vec2::new(painter.settings.get_handedness_sign(), 1.0);
    let radius = 7.6 * unit * ease_out_back((timers.button_seconds - TAP_DEBOUNCE_SECONDS) / 0.3);
    painter.draw_button(
        ButtonId::Camera,
        centre + 3.0 * unit * outward_direction,
        radius,
    );
    let (text, size, seconds) = match reason {
        FallbackReason::UserChoice => (
            message!("Got a mat? Tap the camera."),
            vec2(30.0, 12.0),
            NOTE_SECONDS / 2.0,
        ),
        FallbackReason::PermissionDenied => (
            message!("Grown-ups: allow the camera in settings, then hold the camera button."),
            vec2(50.0, 17.0),
            NOTE_SECONDS,
        ),
        FallbackReason::Unavailable => (
            message!("Grown-ups: the camera did not start. The camera button tries again."),
            vec2(50.0, 17.0),
            NOTE_SECONDS,
        ),
    };
    if timers.note_seconds < seconds {
        let offset = (Vec2::new(11.0, -7.0) - size / 2.0) * unit * outward_direction;
        notes.push(Note {
            text,
            preferred_centre: centre + offset,
            size,
        });
    }
}

fn create_rotate_note(painter: &UiPainter) -> Option<Note> {
    let safe_area = painter.projection.safe_area();
    let centre_y = safe_area.min.y + 27.0 * painter.projection.ui_unit();
    (safe_area.height() > 1.5 * safe_area.width()).then_some(Note {
        text: ROTATE_DEVICE_NOTE,
        preferred_centre: safe_area.center().with_y(centre_y),
        size: Vec2::new(72.0, 10.0),
    })
}
