//! Decodes audio files to clips. The format is detected from the content, not the file name.

mod format;
mod incremental;
mod metadata;
#[cfg(feature = "conversion")]
mod mp4_edits;
mod ogg;
mod opus;
mod resample;
#[cfg(feature = "conversion")]
mod symphonia;
mod vorbis;
mod wav;

use std::fmt;
use std::ops::RangeInclusive;

pub use format::AudioFormat;
pub use incremental::IncrementalDecoder;
pub use metadata::strip_metadata;

use crate::Clip;
use crate::clip::SAMPLE_RATE;
use crate::loudness::normalise_loudness;
use crate::synth::smoothstep;

const SUPPORTED_SAMPLE_RATES: RangeInclusive<u32> = 4_000..=192_000;
const SUPPORTED_CHANNEL_COUNTS: RangeInclusive<usize> = 1..=8;
/// Fade length (4 ms) at each end, so that a recording that does not end at a zero crossing does
/// not click.
const EDGE_FADE_SAMPLES: usize = 96;

/// Why an audio file cannot be decoded. The message is written to follow the file name and a colon.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecodeError(String);

type Result<T> = std::result::Result<T, DecodeError>;

impl DecodeError {
    fn corrupt(cause: impl fmt::Display) -> Self {
        Self(format!("corrupt audio file: {cause}"))
    }

    fn unsupported(description: impl fmt::Display) -> Self {
        Self(format!(
            "unsupported format ({description}); save the file as M4A, MP3, FLAC, uncompressed WAV, Ogg Vorbis or Ogg Opus"
        ))
    }

    /// Returns the error for a file of `format` in a build that has no decoder for it.
    pub fn from_unconverted(format: AudioFormat) -> Self {
        Self(format!(
            "this app cannot play {format} files; run `picnic pack` on the story on a computer, which converts them, and open that pack"
        ))
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for DecodeError {}

/// The stream parameters from a file's headers.
#[derive(Clone, Copy)]
struct StreamInfo {
    sample_rate: u32,
    channel_count: usize,
    frame_count: u64,
}

impl StreamInfo {
    fn duration_seconds(self) -> f32 {
        self.frame_count as f32 / self.sample_rate as f32
    }

    fn validate(self) -> Result<()> {
        let Self {
            sample_rate,
            channel_count,
            frame_count,
        } = self;
        Err(DecodeError(
            if !SUPPORTED_SAMPLE_RATES.contains(&sample_rate) {
                format!(
                    "sample rate is {sample_rate} Hz; expected {} to {} Hz",
                    SUPPORTED_SAMPLE_RATES.start(),
                    SUPPORTED_SAMPLE_RATES.end()
                )
            } else if !SUPPORTED_CHANNEL_COUNTS.contains(&channel_count) {
                format!(
                    "channel count is {channel_count}; expected 1 to {}",
                    SUPPORTED_CHANNEL_COUNTS.end()
                )
            } else if frame_count == 0 {
                "audio stream has no samples".to_owned()
            } else if self.duration_seconds() > Clip::MAX_SECONDS {
                format!(
                    "duration of {:.0} s exceeds the limit of {} s",
                    self.duration_seconds().ceil(),
                    Clip::MAX_SECONDS
                )
            } else {
                return Ok(());
            },
        ))
    }
}

/// A decoder for a file whose headers have been parsed.
trait Decoder {
    fn stream_info(&self) -> StreamInfo;

    /// Returns the mean of the channels, with at most `frame_count` frames.
    fn decode_mono(&self) -> Result<Vec<f32>>;
}

/// Returns the format of `bytes`. Fails if it is unknown, or if the file exceeds the size limit.
fn check_file(bytes: &[u8]) -> Result<AudioFormat> {
    if bytes.len() > Clip::MAX_BYTES {
        let megabytes = Clip::MAX_BYTES >> 20;
        return Err(DecodeError(format!(
            "file size of {} bytes exceeds the limit of {megabytes} MB",
            bytes.len()
        )));
    } else if bytes.is_empty() {
        return Err(DecodeError("file is empty; expected audio data".to_owned()));
    }
    AudioFormat::from_content(bytes)
        .ok_or_else(|| DecodeError::unsupported("not a sound file with a known header"))
}

fn open_decoder(bytes: &[u8]) -> Result<Box<dyn Decoder + '_>> {
    let decoder = match check_file(bytes)? {
        AudioFormat::Wav => wav::open_decoder(bytes)?,
        AudioFormat::Opus => Box::new(opus::open_file(ogg::read_stream(bytes)?)?),
        AudioFormat::Ogg => ogg::open_decoder(bytes)?,
        #[cfg(feature = "conversion")]
        format => symphonia::open_decoder(bytes, format)?,
        #[cfg(not(feature = "conversion"))]
        format => return Err(DecodeError::from_unconverted(format)),
    };
    decoder.stream_info().validate()?;
    Ok(decoder)
}

impl Clip {
    /// Maximum file size.
    pub const MAX_BYTES: usize = 64 << 20;
    /// Maximum duration.
    const MAX_SECONDS: f32 = 300.0;

    /// Decodes a file of any [`AudioFormat`] that this build supports, downmixed to mono and
    /// normalised in loudness.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let decoder = open_decoder(bytes)?;
        Self::from_decoded(resample::resample(
            decoder.decode_mono()?,
            decoder.stream_info().sample_rate,
            SAMPLE_RATE as u32,
        ))
    }

    /// Creates a clip from a file's mono `samples` at `SAMPLE_RATE`.
    fn from_decoded(mut samples: Vec<f32>) -> Result<Self> {
        let length = samples.len();
        if length == 0 {
            return Err(DecodeError("audio stream has no samples".to_owned()));
        }
        // A microphone's DC offset would cause a thump, and would keep the lip-sync envelope high.
        let dc_offset =
            (samples.iter().map(|&sample| f64::from(sample)).sum::<f64>() / length as f64) as f32;
        samples.iter_mut().for_each(|sample| *sample -= dc_offset);
        for index in 0..EDGE_FADE_SAMPLES.min(length) {
            let fade = smoothstep(index as f32 / EDGE_FADE_SAMPLES as f32);
            samples[index] *= fade;
            samples[length - 1 - index] *= fade;
        }
        Ok(normalise_loudness(samples))
    }

    /// Returns the duration in seconds that [`Clip::decode`] would give, from the headers alone.
    pub fn read_duration(bytes: &[u8]) -> Result<f32> {
        Ok(open_decoder(bytes)?.stream_info().duration_seconds())
    }
}

/// Returns the mean of one frame's channels, clamped, or 0 if it is not finite.
fn downmix_frame(frame: impl ExactSizeIterator<Item = f32>) -> f32 {
    let channel_count = frame.len() as f32;
    let mean = frame.sum::<f32>() / channel_count;
    if mean.is_finite() {
        mean.clamp(-1e6, 1e6)
    } else {
        0.0
    }
}
