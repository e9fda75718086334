//! The audio mixer, synthesised effects, tunes and babble, and audio file decoding.
//!
//! The crate uses no device: a [`Mixer`] fills the buffer that it is given, and its [`Controller`]
//! sends it commands from another thread. A [`RemoteMixer`] takes them from another address space.

mod babble;
mod clip;
mod command;
mod controller;
mod decode;
mod ducking;
mod effect;
#[cfg(feature = "conversion")]
mod encode;
mod formant;
mod limiter;
mod loudness;
mod mixer;
mod queue;
mod remote;
mod scenery_effects;
mod syllables;
mod synth;
mod tune;

pub use babble::{Tone, synthesize_babble};
pub use clip::Clip;
pub use command::PlaybackId;
pub use controller::{Controller, create_mixer};
pub use decode::{AudioFormat, DecodeError, IncrementalDecoder, strip_metadata};
pub use effect::Effect;
pub use mixer::Mixer;
pub use remote::{MessageHeader, RemoteMixer};
pub use syllables::count_syllables;
pub use tune::Tune;
