//! Selects the actor, pitch shift and speech rate for a line.

use picnic_assets::voice_over::{SpokenLine, hash_bytes};
use picnic_story::model::SpeechLanguage;
use picnic_story::{Diagnostics, SpeakingStyle, Story};

use super::actors::Actor;
use super::text_normalization::{Sentence, split_sentences};

/// Increment after changing how audio is generated, to invalidate every generated recording.
const PIPELINE_VERSION: u32 = 2;
/// Speech for children is slightly slower than the model's default rate.
const BASE_SPEECH_RATE: f32 = 0.95;
/// Speech that is resampled beyond these factors is hard to understand.
const PITCH_SHIFT_RANGE: (f32, f32) = (0.85, 1.4);
/// Speech that is stretched further has an audible echo.
const MIN_TEMPO: f32 = 0.7;

/// All parameters of one generated recording.
#[derive(Debug)]
pub struct SynthesisRequest {
    /// The Kokoro voices to blend.
    pub voices: Vec<&'static str>,
    /// The eSpeak NG voice that converts text to phonemes.
    pub dialect: &'static str,
    pub sentences: Vec<Sentence>,
    /// Resampling factor. It raises pitch and formants together, like a shorter vocal tract,
    /// without pitch-shifting artefacts.
    pub pitch_shift: f32,
    /// Relative speed of the finished line.
    pub speech_rate: f32,
}

impl SynthesisRequest {
    /// A line in a language that the synthesiser lacks is pronounced as English.
    pub fn from_line(story: &Story, line: &SpokenLine) -> Result<Self, Diagnostics> {
        let voice = &story.objects[line.utterance.speaker].voice;
        let actor = Actor::select(story, voice)?;
        let language =
            SpeechLanguage::from_code(story.get_language_code(line.language)).unwrap_or_default();
        let (pitch_factor, rate_factor) = match line.utterance.speaking_style {
            SpeakingStyle::Plain => (1.0, 1.0),
            SpeakingStyle::Happy => (1.025, 1.03),
            SpeakingStyle::Sad => (0.97, 0.9),
            SpeakingStyle::Scared => (1.04, 1.08),
        };
        // Use only correctly rounded operations, so that the hash is identical on every platform.
        let pitch_shift = (voice.pitch / actor.base_pitch).sqrt();
        Ok(Self {
            voices: actor.list_voices(language),
            dialect: actor.get_dialect(language),
            sentences: split_sentences(line.get_text(story)),
            pitch_shift: pitch_shift.clamp(PITCH_SHIFT_RANGE.0, PITCH_SHIFT_RANGE.1) * pitch_factor,
            speech_rate: BASE_SPEECH_RATE * voice.pace * rate_factor * actor.rate_factor,
        })
    }

    /// Returns the model's speed, and the tempo change that then gives `speech_rate` after the
    /// pitch shift. A model speed below 1 adds stray sounds, so the tempo does most of any slowing.
    pub fn split_speed(&self) -> (f32, f32) {
        let speed = self.speech_rate / self.pitch_shift;
        let tempo = speed.clamp(MIN_TEMPO, 1.0);
        (speed / tempo, tempo)
    }

    /// Returns a hash of every parameter that affects the audio.
    pub fn compute_hash(&self) -> u64 {
        let Self {
            voices,
            dialect,
            sentences,
            pitch_shift,
            speech_rate,
        } = self;
        let voice = voices.join("+");
        let mut parameters =
            format!("{PIPELINE_VERSION} {voice} {dialect} {pitch_shift:.3} {speech_rate:.3}");
        for sentence in sentences {
            parameters += &format!("\n{} {:.2}", sentence.text, sentence.pause_seconds);
        }
        hash_bytes(parameters.as_bytes())
    }
}
