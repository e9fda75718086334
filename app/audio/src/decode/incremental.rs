//! Decodes a long file over several calls, so that a change of music does not stall a frame.

use super::opus::{self, OpusFile, OpusProgress};
use super::{AudioFormat, Decoder, Result, check_file, ogg};
use crate::Clip;
use crate::clip::SAMPLE_RATE;

/// Gives the same clip as [`Clip::decode`]. Only Ogg Opus, the output of conversion, is divided into
/// steps; any other format is decoded by [`IncrementalDecoder::new`].
pub struct IncrementalDecoder(DecodingState);

enum DecodingState {
    Running(Box<(OpusFile, OpusProgress)>),
    Finished(Clip),
}

impl IncrementalDecoder {
    /// Opens the file in `bytes`.
    pub fn new(bytes: &[u8]) -> Result<Self> {
        if check_file(bytes)? != AudioFormat::Opus {
            return Ok(Self(DecodingState::Finished(Clip::decode(bytes)?)));
        }
        let file = opus::open_file(ogg::read_stream(bytes)?)?;
        file.stream_info().validate()?;
        let progress = file.start_decoding()?;
        Ok(Self(DecodingState::Running(Box::new((file, progress)))))
    }

    /// Decodes about `seconds` more of the audio, and returns the clip once it is complete.
    pub fn decode_next(&mut self, seconds: f32) -> Result<Option<Clip>> {
        if let DecodingState::Running(state) = &mut self.0
            && let (file, progress) = &mut **state
            && let Some(samples) = file.decode_frames(progress, (seconds * SAMPLE_RATE) as usize)?
        {
            self.0 = DecodingState::Finished(Clip::from_decoded(samples)?);
        }
        Ok(match &self.0 {
            DecodingState::Running(_) => None,
            DecodingState::Finished(clip) => Some(clip.clone()),
        })
    }
}
