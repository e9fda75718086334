//! Decodes the story's own sound effects and music when they are needed. On a site they may still
//! be downloading.

use std::collections::HashMap;
use std::task::{Poll, ready};

use bevy::prelude::*;
use picnic_assets::Music;
use picnic_audio::{Clip, IncrementalDecoder};
use picnic_story::{FileName, Id};

use crate::session::StoryCatalog;
use crate::tracking::TrackingState;

/// Seconds of music that are decoded in one frame.
const DECODED_SECONDS_PER_FRAME: f32 = 2.0;
/// The cache is cleared when it holds this much audio, which takes 58 MB.
const MAX_CACHED_SECONDS: f32 = 600.0;

/// The decoded files of the current story.
#[derive(Resource, Default)]
pub(super) struct SoundFiles {
    /// Clips by path. `None` marks a file that cannot be decoded.
    clips: HashMap<String, Option<Clip>>,
    /// The track that is being decoded.
    music_decoder: Option<(Id<FileName>, IncrementalDecoder)>,
    /// True once the stage has been active. Until then nothing is requested, so that no sound file
    /// delays the start of the story.
    is_download_allowed: bool,
}

impl SoundFiles {
    /// Returns the clip of an entry of `Story::sound_files`, or `None` if it cannot be decoded.
    pub fn poll_effect(
        &mut self,
        catalog: &StoryCatalog,
        effect: Id<FileName>,
    ) -> Poll<Option<Clip>> {
        let Some(path) = catalog.current_story().sounds.get_effect_path(effect) else {
            return Poll::Ready(None);
        };
        if let Some(clip) = self.clips.get(path) {
            return Poll::Ready(clip.clone());
        }
        let bytes = ready!(self.poll_file(catalog, path));
        self.finish_decoding(path, bytes.and_then(|bytes| Ok(Clip::decode(&bytes)?)))
    }

    /// Returns the clip of an entry of `Story::music_tracks`, or `None` if it cannot be decoded.
    /// Each call decodes a part of it.
    pub fn poll_music(
        &mut self,
        catalog: &StoryCatalog,
        track: Id<FileName>,
    ) -> Poll<Option<Clip>> {
        let path = match catalog.current_story().sounds.get_music(track) {
            None => return Poll::Ready(None),
            Some(Music::BuiltIn(tune)) => return Poll::Ready(Some(tune.get_clip())),
            Some(Music::File(path)) => path,
        };
        if let Some(clip) = self.clips.get(path) {
            return Poll::Ready(clip.clone());
        }
        let decoder = match self.music_decoder.take() {
            Some((decoded_track, decoder)) if decoded_track == track => Ok(decoder),
            _ => ready!(self.poll_file(catalog, path))
                .and_then(|bytes| Ok(IncrementalDecoder::new(&bytes)?)),
        };
        let result = decoder.and_then(|mut decoder| {
            let clip = decoder.decode_next(DECODED_SECONDS_PER_FRAME)?;
            self.music_decoder = clip.is_none().then_some((track, decoder));
            Ok(clip)
        });
        (result.transpose()).map_or(Poll::Pending, |result| self.finish_decoding(path, result))
    }

    fn poll_file(&self, catalog: &StoryCatalog, path: &str) -> Poll<anyhow::Result<Vec<u8>>> {
        match catalog.current_story().read_audio_file(path) {
            Err(_) if catalog.config.story_feed.is_some() => {
                if self.is_download_allowed {
                    catalog.request_download(path);
                }
                Poll::Pending
            }
            result => Poll::Ready(result),
        }
    }

    fn finish_decoding(&mut self, path: &str, result: anyhow::Result<Clip>) -> Poll<Option<Clip>> {
        let clip = result
            .inspect_err(|error| warn!("cannot load the sound {path}: {error:#}"))
            .ok();
        let cached_seconds: f32 = self
            .clips
            .values()
            .flatten()
            .map(Clip::duration_seconds)
            .sum();
        if cached_seconds > MAX_CACHED_SECONDS {
            self.clips.clear();
        }
        self.clips.insert(path.to_owned(), clip.clone());
        Poll::Ready(clip)
    }
}

pub(super) fn reset_sound_files(catalog: Res<StoryCatalog>, mut sound_files: ResMut<SoundFiles>) {
    *sound_files = SoundFiles::default();
    let story = catalog.current_story();
    for (track, _) in story.story.music_tracks.iter() {
        // Synthesis takes several frames' time, and its result is cached.
        if let Some(Music::BuiltIn(tune)) = story.sounds.get_music(track) {
            tune.get_clip();
        }
    }
}

/// Requests the effects when the story starts, because an effect cannot wait for its file.
pub(super) fn start_downloads(
    (catalog, tracking): (Res<StoryCatalog>, Res<TrackingState>),
    mut sound_files: ResMut<SoundFiles>,
) {
    if !sound_files.is_download_allowed && tracking.is_stage_active() {
        sound_files.is_download_allowed = true;
        for path in catalog.current_story().sounds.iter_effect_paths() {
            catalog.request_download(path);
        }
    }
}
