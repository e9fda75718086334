//! Background music, which plays from the first detection of the mat until the story ends.

use std::task::Poll;

use bevy::prelude::*;

use super::AudioOutput;
use super::sound_files::SoundFiles;
use crate::session::{ModalState, StoryCatalog, StorySession};
use crate::tracking::TrackingState;

/// Seconds of searching for the mat after which the music stops. A brief occlusion does not stop
/// it.
const TRACKING_LOSS_TIMEOUT_SECONDS: f32 = 5.0;

/// Plays the track in the story's state. The previous track plays on until the next is decoded, and
/// the mixer then cross-fades them.
pub(super) fn update_music(
    (tracking, session, catalog): (Res<TrackingState>, Res<StorySession>, Res<StoryCatalog>),
    modal: ModalState,
    mut sound_files: ResMut<SoundFiles>,
    mut audio_output: ResMut<AudioOutput>,
) {
    let should_stop = modal.is_stage_hidden()
        || session.has_ended()
        || tracking.get_search_seconds() > Some(TRACKING_LOSS_TIMEOUT_SECONDS);
    let Some(track) = session.view().music().filter(|_| !should_stop) else {
        return audio_output.stop_music();
    };
    if (audio_output.music).is_some_and(|(playing_track, _)| playing_track == track) {
        return;
    }
    let audio_output = &mut *audio_output;
    match (
        sound_files.poll_music(&catalog, track),
        &mut audio_output.controller,
    ) {
        (Poll::Ready(Some(clip)), Some(controller)) if tracking.is_stage_active() => {
            audio_output.music = Some((track, controller.get().play_music(&clip)));
        }
        (Poll::Ready(None), _) => audio_output.stop_music(),
        _ => {}
    }
}
