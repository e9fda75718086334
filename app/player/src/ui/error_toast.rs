//! Notifies a parent of a device error while the story continues.

use bevy::prelude::*;
use picnic_locale::{Message, message};

use super::notes::{Note, Notes};
use crate::schedule::{AppSystems, DeviceErrorToast};
use crate::session::Settings;
use crate::tracking::ViewProjection;

const DISPLAY_SECONDS: f32 = 10.0;
/// The minimum interval between identical toasts. A full store fails on every save.
const REPEAT_INTERVAL_SECONDS: f32 = 300.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show_toast.in_set(AppSystems::LayoutUi));
}

impl DeviceErrorToast {
    fn get_text(self) -> Message {
        match self {
            Self::SaveFailed => {
                message!(
                    "Grown-ups: nothing new can be saved. Is this device full? What was saved is safe."
                )
            }
            Self::LoadFailed => {
                message!(
                    "Grown-ups: something that was saved could not be read. It has not been erased."
                )
            }
            Self::SpeakerLost => {
                message!("Grown-ups: the sound has stopped. Check the headphones or the speaker.")
            }
            Self::CameraLost => {
                message!("Grown-ups: the camera has stopped, so the story goes on at this table.")
            }
        }
    }
}

/// Shows the toasts one at a time. `recent_toasts` holds the seconds since each first appeared.
fn show_toast(
    mut toasts: MessageReader<DeviceErrorToast>,
    (time, projection, settings): (Res<Time>, Res<ViewProjection>, Res<Settings>),
    mut notes: ResMut<Notes>,
    mut recent_toasts: Local<Vec<(DeviceErrorToast, f32)>>,
) {
    for &toast in toasts.read() {
        if recent_toasts.iter().all(|entry| entry.0 != toast) {
            recent_toasts.push((toast, 0.0));
        }
    }
    let visible_index = recent_toasts
        .iter()
        .position(|entry| entry.1 < DISPLAY_SECONDS);
    for (_, seconds) in recent_toasts
        .iter_mut()
        .take(visible_index.map_or(usize::MAX, |index| index + 1))
    {
        *seconds += time.delta_secs();
    }
    if let Some(visible_index) = visible_index {
        let safe_area = projection.safe_area();
        let size = Vec2::new(48.0, 22.0);
        // At the side, clear of the speech bubble.
        let offset_x = (safe_area.width() - (size.x + 4.0) * projection.ui_unit()) / 2.0;
        notes.push(Note {
            text: recent_toasts[visible_index].0.get_text(),
            preferred_centre: safe_area.center()
                - Vec2::X * settings.get_handedness_sign() * offset_x,
            size,
        });
    }
    recent_toasts.retain(|entry| entry.1 < REPEAT_INTERVAL_SECONDS);
}
