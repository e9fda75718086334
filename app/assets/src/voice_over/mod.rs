//! Maps a story's lines to voice-over recordings.
//!
//! People's recordings are in `voices/`, named after their lines. Those that `picnic voice`
//! generates are in `voices/made/`, with hashed names and a [`RecordingIndex`]. This module does no
//! disk I/O: the caller lists the paths and reads files on request.

mod assignment;
mod index;
mod line_finder;
mod naming;
mod phrase;
mod recordings;
mod word_timings;

pub use assignment::{SpokenLine, UnusedCause};
pub use index::{IndexEntry, RecordingIndex};
pub use line_finder::MatchKind;
pub use naming::{RecordingLocation, RecordingName, hash_bytes};
pub use recordings::{Recording, Recordings, VoiceSource};
pub use word_timings::WordTimings;
