//! The app's end of the mixer.

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use picnic_audio::{Clip, Controller, Effect, PlaybackId};
use picnic_story::{FileName, Id, SoundEffect};

use crate::session::Settings;

/// Plays clips through a mixer. Until one is connected, playback is a no-op.
#[derive(Resource)]
pub(crate) struct AudioOutput {
    pub(super) controller: Option<SyncCell<Controller>>,
    /// The number of mixers that have been connected. A new one has none of the earlier sounds.
    pub(super) mixer_count: u32,
    effects: Vec<(Effect, Clip)>,
    /// One entry per looping sound, however many objects emit it.
    pub(super) ambient_loops: Vec<(SoundEffect, Option<PlaybackId>)>,
    /// The effects whose files are still being downloaded.
    pub(super) pending_effects: Vec<PendingEffect>,
    /// The track that is playing.
    pub(super) music: Option<(Id<FileName>, PlaybackId)>,
    volume: f32,
}

pub(super) struct PendingEffect {
    pub sound: SoundEffect,
    pub pan: f32,
    pub waited_seconds: f32,
}

impl Default for AudioOutput {
    fn default() -> Self {
        Self {
            controller: None,
            mixer_count: 0,
            ambient_loops: Vec::new(),
            pending_effects: Vec::new(),
            music: None,
            volume: 1.0,
            effects: Effect::ALL
                .into_iter()
                .map(|effect| (effect, effect.get_clip()))
                .collect(),
        }
    }
}

impl AudioOutput {
    pub fn connect_mixer(&mut self, mut controller: Controller) {
        controller.set_volume(self.volume);
        self.controller = Some(SyncCell::new(controller));
        self.mixer_count += 1;
        self.ambient_loops.clear();
        self.music = None;
    }

    pub fn play_effect(&mut self, effect: Effect, pan: f32) {
        if let Some(clip) = self.find_built_in_effect(effect.name()) {
            self.play_clip(&clip, pan, Controller::play_effect);
        }
    }

    /// Plays `clip` on the speech channel, for a line that is not part of the story.
    pub fn play_speech(&mut self, clip: &Clip) -> Option<PlaybackId> {
        Some(self.controller.as_mut()?.get().play_speech(clip, 0.0))
    }

    pub(super) fn find_built_in_effect(&self, name: &str) -> Option<Clip> {
        let entry = (self.effects.iter()).find(|(effect, _)| effect.name() == name);
        entry.map(|(_, clip)| clip.clone())
    }

    pub(super) fn play_clip(
        &mut self,
        clip: &Clip,
        pan: f32,
        start_playback: fn(&mut Controller, &Clip, f32) -> PlaybackId,
    ) -> Option<PlaybackId> {
        Some(start_playback(self.controller.as_mut()?.get(), clip, pan))
    }

    pub(super) fn stop_music(&mut self) {
        let handle = self.music.take().map(|(_, handle)| handle);
        self.stop_playback(handle);
    }

    pub fn stop_playback(&mut self, handle: Option<PlaybackId>) {
        if let Some((controller, handle)) = self.controller.as_mut().zip(handle) {
            controller.get().stop_playback(handle);
        }
    }
}

/// Stops the sounds that are identified by the previous story's ids.
pub(super) fn stop_story_sounds(mut audio_output: ResMut<AudioOutput>) {
    audio_output.stop_music();
    audio_output.pending_effects.clear();
    for (_, handle) in std::mem::take(&mut audio_output.ambient_loops) {
        audio_output.stop_playback(handle);
    }
}

pub(super) fn set_volume(settings: Res<Settings>, mut audio_output: ResMut<AudioOutput>) {
    audio_output.volume = settings.compute_gain();
    if let Some(controller) = &mut audio_output.controller {
        controller.get().set_volume(settings.compute_gain());
    }
}
