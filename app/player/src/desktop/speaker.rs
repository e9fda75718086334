//! Connects the mixer to the desktop's audio output, which may change while a story plays.

use bevy::prelude::*;
use picnic_platform::{RetryingSpeaker, Speaker};

use crate::audio::AudioOutput;
use crate::schedule::{AppSystems, DeviceErrorToast};

pub(crate) fn attach_speaker(app: &mut App, device: impl Speaker + 'static) {
    let mut speaker = RetryingSpeaker::new(Box::new(device));
    if speaker.open(0.0).is_err() {
        eprintln!("No audio output device is available; playing without audio.");
    }
    app.insert_non_send(speaker)
        .add_systems(Update, update_speaker.in_set(AppSystems::ReceiveFrame));
}

fn update_speaker(
    time: Res<Time>,
    mut speaker: NonSendMut<RetryingSpeaker>,
    mut audio_output: ResMut<AudioOutput>,
    mut toasts: MessageWriter<DeviceErrorToast>,
) {
    let was_open = speaker.is_open();
    if speaker.reopen_if_failed(time.elapsed_secs_f64()).is_err() && was_open {
        toasts.write(DeviceErrorToast::SpeakerLost);
    }
    if let Some(controller) = speaker.take_controller() {
        audio_output.connect_mixer(controller);
    }
}
