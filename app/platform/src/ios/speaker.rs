//! The iOS [`Speaker`](crate::Speaker).

use super::apple::audio::SharedAudioSession;
use crate::DefaultSpeaker;
use crate::speaker_session::SessionSpeaker;

pub type IosSpeaker = SessionSpeaker<SharedAudioSession, DefaultSpeaker>;
