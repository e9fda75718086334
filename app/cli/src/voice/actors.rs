//! The voices that a story can select with the `actor` key.

use picnic_story::model::{SpeechLanguage, Voice};
use picnic_story::{Diagnostics, Story};

/// A Kokoro voice, under the name that stories use.
#[derive(Debug, PartialEq)]
pub struct Actor {
    pub name: &'static str,
    /// The key in `engine/styles.npz`. It starts with `a` (American) or `b` (British), and then
    /// `f` (female) or `m` (male).
    pub kokoro_voice: &'static str,
    /// The character pitch, in Hz, that needs no shift.
    pub base_pitch: f32,
    /// Scales the speech rate of a voice that is too fast for a young child.
    pub rate_factor: f32,
}

/// Run `scripts/subset-voices` after adding a row.
pub static ACTORS: [Actor; 22] = [
    Actor::new("john", "am_fenrir", 190.0).with_rate_factor(0.76),
    Actor::new("linda", "af_sarah", 270.0),
    Actor::new("cori", "bf_emma", 290.0),
    Actor::new("aoede", "af_aoede", 270.0),
    Actor::new("bella", "af_bella", 270.0),
    Actor::new("heart", "af_heart", 270.0),
    Actor::new("jessica", "af_jessica", 270.0),
    Actor::new("kore", "af_kore", 270.0),
    Actor::new("nova", "af_nova", 270.0),
    Actor::new("sky", "af_sky", 270.0),
    Actor::new("alice", "bf_alice", 270.0),
    Actor::new("isabella", "bf_isabella", 270.0),
    Actor::new("lily", "bf_lily", 270.0),
    Actor::new("eric", "am_eric", 190.0),
    Actor::new("michael", "am_michael", 190.0),
    Actor::new("onyx", "am_onyx", 190.0),
    Actor::new("puck", "am_puck", 190.0),
    Actor::new("santa", "am_santa", 190.0),
    Actor::new("daniel", "bm_daniel", 190.0),
    Actor::new("fable", "bm_fable", 190.0),
    Actor::new("george", "bm_george", 190.0),
    Actor::new("lewis", "bm_lewis", 190.0).with_rate_factor(0.85),
];

/// Without an `actor` key, the index in [`ACTORS`] is the number of these that the pitch reaches.
const DEFAULT_PITCH_THRESHOLDS: [f32; 2] = [250.0, 380.0];

impl Actor {
    const fn new(name: &'static str, kokoro_voice: &'static str, base_pitch: f32) -> Self {
        Self {
            name,
            kokoro_voice,
            base_pitch,
            rate_factor: 1.0,
        }
    }

    const fn with_rate_factor(self, rate_factor: f32) -> Self {
        Self {
            rate_factor,
            ..self
        }
    }

    /// Returns the actor that `voice` names, or else the default for its pitch.
    pub fn select(story: &Story, voice: &Voice) -> Result<&'static Self, Diagnostics> {
        let Some(requested_name) = &voice.actor else {
            let index = DEFAULT_PITCH_THRESHOLDS.partition_point(|&pitch| pitch <= voice.pitch);
            return Ok(&ACTORS[index]);
        };
        let names = ACTORS.each_ref().map(|actor| actor.name);
        let cause = format!("unknown actor; expected one of: {}", names.join(", "));
        let name = story.find_file(requested_name, &names, &cause)?;
        Ok((ACTORS.iter().find(|actor| actor.name == name)).unwrap_or(&ACTORS[0]))
    }

    /// Returns the Kokoro voices to blend for `language`. A third of a native voice reduces an
    /// English actor's accent. With half, different actors sound alike.
    pub fn list_voices(&self, language: SpeechLanguage) -> Vec<&'static str> {
        let own_voice = self.kokoro_voice;
        let is_male = own_voice[1..].starts_with('m');
        match language {
            SpeechLanguage::English => vec![own_voice],
            SpeechLanguage::Spanish if is_male => vec![own_voice, own_voice, "em_alex"],
            SpeechLanguage::Spanish => vec![own_voice, own_voice, "ef_dora"],
        }
    }

    /// Returns the eSpeak NG voice that gives this actor's phonemes for `language`.
    pub fn get_dialect(&self, language: SpeechLanguage) -> &'static str {
        match language {
            SpeechLanguage::Spanish => "es",
            SpeechLanguage::English if self.kokoro_voice.starts_with('b') => "en",
            SpeechLanguage::English => "en-us",
        }
    }
}
