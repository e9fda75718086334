//! Audio playback: sound effects for story events, speech, ambient loops and music.

mod effects;
mod music;
mod output;
mod sound_files;
mod speech;

use bevy::prelude::*;
pub(crate) use output::AudioOutput;

use picnic_story::{Id, StoryObject};
pub(crate) use speech::SpeechPlayback;

use crate::scene::{ObjectTransforms, StageContext};
use crate::schedule::{AppSystems, StoryState};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<AudioOutput>()
        .init_resource::<SpeechPlayback>()
        .init_resource::<sound_files::SoundFiles>()
        .add_systems(
            OnEnter(StoryState::Loaded),
            (
                speech::reset_speech,
                output::stop_story_sounds,
                sound_files::reset_sound_files,
            ),
        )
        .add_systems(
            Update,
            (
                output::set_volume,
                sound_files::start_downloads,
                effects::play_requested_sounds,
                effects::queue_sound_effects,
                effects::play_pending_effects,
                effects::play_applause,
                speech::track_audio_lead,
                speech::play_current_line,
                speech::pause_for_repeated_line,
                speech::update_lip_sync,
                effects::update_ambient_loops,
                music::update_music,
            )
                .chain()
                .in_set(AppSystems::UpdateAudio),
        );
}

fn compute_stereo_pan(
    stage: &StageContext,
    transforms: &ObjectTransforms,
    object: Id<StoryObject>,
) -> f32 {
    if stage.session.story().narrator == Some(object) {
        return 0.0;
    }
    let screen_fraction = stage
        .projection
        .project(transforms[object].get_point_at_height(0.5))
        .x
        / stage.projection.screen_size.x;
    (2.0 * screen_fraction - 1.0).clamp(-0.7, 0.7)
}
