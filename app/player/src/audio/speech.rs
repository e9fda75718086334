//! Speech playback: a line's recording if it has one, and synthesised babble otherwise.

use bevy::prelude::*;
use picnic_assets::voice_over::{VoiceSource, WordTimings};
use picnic_audio::{Clip, Tone, synthesize_babble};
use picnic_story::{Id, Line, SpeakingStyle, Speech, StoryEvent, StoryObject};

use super::{AudioOutput, compute_stereo_pan};
use crate::scene::{LipSync, ObjectTransforms, StageContext};
use crate::session::{
    LoadedStory, ModalState, StoryCatalog, StoryEventMessage, StoryPause, StorySession,
};

/// The current line. It drives lip sync and word highlighting, even without an audio device.
#[derive(Resource, Default)]
pub(crate) struct SpeechPlayback {
    utterance: Option<Utterance>,
    /// One playback for each speaker who is heard.
    handles: Vec<picnic_audio::PlaybackId>,
}

struct Utterance {
    speaker_and_line: (Id<StoryObject>, Id<Line>),
    /// The longest of the speakers' clips.
    clip: Clip,
    /// The clip of each speaker who is heard.
    speaker_clips: Vec<(Id<StoryObject>, Clip)>,
    /// Duration of the line, which includes a pause after `clip`.
    duration_seconds: f32,
    word_timings: WordTimings,
    word_count: usize,
    /// How far the sound is ahead of the story's clock, which skips the excess of a long frame.
    audio_lead_seconds: f32,
    /// How far the sound of a resumed line is behind the story's clock, which waits for it.
    audio_lag_seconds: f32,
    /// The value of `AudioOutput::mixer_count` when the clip was started, if it has been.
    mixer_count: Option<u32>,
}

impl Utterance {
    /// Returns the position in `clip` at `progress`, a fraction of the line's duration.
    fn get_clip_seconds(&self, progress: f32) -> f32 {
        progress * self.duration_seconds + self.audio_lead_seconds - self.audio_lag_seconds
    }
}

/// What one speaker is heard to say.
struct Voice<'a> {
    speaker: Id<StoryObject>,
    clip: Clip,
    /// The line in the language of `clip`.
    text: &'a str,
}

impl SpeechPlayback {
    fn stop_speech(&mut self, audio_output: &mut AudioOutput) {
        for handle in std::mem::take(self).handles {
            audio_output.stop_playback(Some(handle));
        }
    }

    /// Returns the loudness in `0..=1` at `progress`, a fraction of the line's duration.
    pub fn get_loudness(&self, progress: f32) -> f32 {
        (self.utterance.as_ref()).map_or(0.0, |utterance| {
            utterance
                .clip
                .sample_loudness(utterance.get_clip_seconds(progress))
        })
    }

    /// Returns the fraction of words that have started at `progress`, or `None` once the clip has
    /// ended.
    pub fn get_spoken_fraction(&self, progress: f32) -> Option<f32> {
        let utterance = self.utterance.as_ref()?;
        let elapsed_seconds = utterance.get_clip_seconds(progress);
        (elapsed_seconds < utterance.clip.duration_seconds()).then(|| {
            utterance.word_timings.count_started_words(elapsed_seconds) as f32
                / utterance.word_count as f32
        })
    }
}

pub(super) fn reset_speech(
    mut audio_output: ResMut<AudioOutput>,
    mut playback: ResMut<SpeechPlayback>,
) {
    playback.stop_speech(&mut audio_output);
}

/// Keeps the mouth and the lit words with the sound, which plays on through a stalled frame.
pub(super) fn track_audio_lead(
    (real_time, virtual_time): (Res<Time<Real>>, Res<Time<Virtual>>),
    mut playback: ResMut<SpeechPlayback>,
) {
    if !playback.handles.is_empty()
        && let Some(utterance) = &mut playback.utterance
    {
        let skipped_time = real_time.delta().saturating_sub(virtual_time.max_delta());
        utterance.audio_lead_seconds += skipped_time.as_secs_f32();
        utterance.audio_lag_seconds =
            (utterance.audio_lag_seconds - virtual_time.delta_secs()).max(0.0);
    }
}

pub(super) fn play_current_line(
    stage: StageContext,
    transforms: Res<ObjectTransforms>,
    (catalog, pause, modal): (Res<StoryCatalog>, Res<StoryPause>, ModalState),
    mut audio_output: ResMut<AudioOutput>,
    mut playback: ResMut<SpeechPlayback>,
    mut story_events: MessageReader<StoryEventMessage>,
    mut has_pending_start: Local<bool>,
) {
    let is_speech_event = |event: &&StoryEventMessage| {
        matches!(
            ***event,
            StoryEvent::LineStarted(..) | StoryEvent::HintStarted(..)
        )
    };
    *has_pending_start |= story_events.read().filter(is_speech_event).count() > 0;
    if pause.is_awaiting_recording {
        return playback.stop_speech(&mut audio_output);
    }
    let has_line_started = std::mem::take(&mut *has_pending_start);
    let speech = stage.session.get_speech();
    let utterance = playback.utterance.as_ref();
    let is_same_line = speech.map(|speech| (speech.speaker, speech.line))
        == utterance.map(|utterance| utterance.speaker_and_line);
    // A line that is restored from a save, or whose mixer was closed, has no start event.
    let is_resumed = !has_line_started
        && utterance.is_some_and(|utterance| {
            is_same_line && utterance.mixer_count != Some(audio_output.mixer_count)
        })
        && audio_output.controller.is_some()
        && !(stage.tracking.is_lost() || modal.is_stage_hidden() || pause.is_paused);
    if is_same_line && !has_line_started && !is_resumed {
        return;
    }
    playback.stop_speech(&mut audio_output);
    let Some(speech) = speech else { return };
    let voices = load_voices(catalog.current_story(), &stage.session, speech);
    let get_duration = |voice: &Voice| voice.clip.duration_seconds();
    let longest_voice = (voices.iter()).max_by(|a, b| get_duration(a).total_cmp(&get_duration(b)));
    let Some(Voice { clip, text, .. }) = longest_voice else {
        return;
    };
    let duration_seconds = speech.timer.duration_seconds();
    let elapsed_seconds = stage.get_progress(speech.timer) * duration_seconds;
    let is_repeated = is_resumed && elapsed_seconds < clip.duration_seconds();
    if (has_line_started || is_repeated)
        && let Some(controller) = &mut audio_output.controller
    {
        for voice in &voices {
            let is_narrator = stage.session.story().narrator == Some(voice.speaker);
            let pan = if is_narrator {
                0.0
            } else {
                compute_stereo_pan(&stage, &transforms, voice.speaker)
            };
            (playback.handles).push(controller.get().play_speech(&voice.clip, pan));
        }
    }
    playback.utterance = Some(Utterance {
        speaker_and_line: (speech.speaker, speech.line),
        duration_seconds,
        word_timings: WordTimings::new(text, clip),
        word_count: text.split_whitespace().count(),
        audio_lead_seconds: 0.0,
        audio_lag_seconds: if is_repeated { elapsed_seconds } else { 0.0 },
        mixer_count: (has_line_started || is_resumed).then_some(audio_output.mixer_count),
        clip: clip.clone(),
        speaker_clips: (voices
            .iter()
            .map(|voice| (voice.speaker, voice.clip.clone())))
        .collect(),
    });
}

pub(super) fn pause_for_repeated_line(
    playback: Res<SpeechPlayback>,
    mut pause: ResMut<StoryPause>,
) {
    pause.is_repeating_line =
        (playback.utterance.as_ref()).is_some_and(|utterance| utterance.audio_lag_seconds > 0.0);
}

pub(super) fn update_lip_sync(
    stage: StageContext,
    playback: Res<SpeechPlayback>,
    mut lip_sync: ResMut<LipSync>,
) {
    let speech = stage.session.get_speech();
    lip_sync.loudness = speech.map_or(0.0, |speech| {
        playback.get_loudness(stage.get_progress(speech.timer))
    });
    lip_sync.speaker_loudness.clear();
    if let Some((speech, utterance)) = speech.zip(playback.utterance.as_ref()) {
        let seconds = utterance.get_clip_seconds(stage.get_progress(speech.timer));
        let clips = utterance.speaker_clips.iter();
        (lip_sync.speaker_loudness)
            .extend(clips.map(|(speaker, clip)| (*speaker, clip.sample_loudness(seconds))));
    }
}

/// Returns the voices of those speakers of `speech` who have a recording, which may be of them all.
/// If none has, each babbles.
fn load_voices<'a>(
    loaded_story: &LoadedStory,
    session: &'a StorySession,
    speech: &Speech,
) -> Vec<Voice<'a>> {
    let (story, language) = (session.story(), session.state().board.voice_language);
    let select_source = |speaker| {
        let source = (loaded_story.recordings).select_voice(language, speaker, speech.line);
        let text = story.get_spoken_text(language.filter(|_| source.is_translated), speech.line);
        (speaker, source, text)
    };
    let mut sources: Vec<_> = speech.iter_speakers().map(select_source).collect();
    // Speakers at once must not mix two languages.
    if (sources.iter()).any(|(_, source, _)| source.is_translated) {
        sources.retain(|(_, source, _)| source.is_translated);
    }
    let load_recording = |&(speaker, source, text): &(_, VoiceSource, _)| {
        let clip = loaded_story.load_recording(source.path?)?;
        Some(Voice {
            speaker,
            clip,
            text,
        })
    };
    let voices: Vec<_> = sources.iter().filter_map(load_recording).collect();
    if !voices.is_empty() {
        return voices;
    }
    let synthesize_voice = |(speaker, _, text)| Voice {
        clip: synthesize_line(session, speech, speaker, text),
        speaker,
        text,
    };
    sources.into_iter().map(synthesize_voice).collect()
}

fn synthesize_line(
    session: &StorySession,
    speech: &Speech,
    speaker: Id<StoryObject>,
    text: &str,
) -> Clip {
    let (story, mood) = (session.story(), session.view().object(speaker).mood);
    let tone = match mood.map_or(SpeakingStyle::Plain, |mood| {
        story.moods[mood].speaking_style
    }) {
        SpeakingStyle::Plain => Tone::Plain,
        SpeakingStyle::Happy => Tone::Happy,
        SpeakingStyle::Sad => Tone::Sad,
        SpeakingStyle::Scared => Tone::Scared,
    };
    let pitch = story.objects[speaker].voice.pitch;
    // The last 20 % of the line's duration is a pause before the next line.
    synthesize_babble(text, pitch, tone, 0.8 * speech.timer.duration_seconds())
}
