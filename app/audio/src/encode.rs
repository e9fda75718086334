//! Encodes a clip as Ogg Opus, which every platform's build decodes.

use opus_pure::{Application, MAX_PACKET_BYTES, OggOpusWriter, OpusEncoder, OpusHead, OpusTags};

use crate::Clip;
use crate::clip::SAMPLE_RATE;

/// Enough for music, since a clip is mono and has no frequencies above 12 kHz.
const BITS_PER_SECOND: i32 = 40_000;
/// 20 ms.
const FRAME_LENGTH: usize = SAMPLE_RATE as usize / 50;
/// Granule positions count at 48 kHz.
const GRANULES_PER_SAMPLE: usize = 48_000 / SAMPLE_RATE as usize;
/// A constant, so that the output is reproducible.
const STREAM_SERIAL: u32 = 1;

impl Clip {
    /// Returns an Ogg Opus file with no comments, which decodes to exactly this clip's duration.
    pub fn encode_opus(&self) -> Vec<u8> {
        encode_samples(self.samples())
            .expect("the encoder's parameters are constant, and its output is in memory")
    }
}

fn encode_samples(samples: &[f32]) -> opus_pure::Result<Vec<u8>> {
    let mut encoder = OpusEncoder::new(SAMPLE_RATE as i32, 1, Application::Audio)?;
    encoder.bitrate_bps = BITS_PER_SECOND;
    let header = OpusHead::for_encoder(&encoder, SAMPLE_RATE as u32);
    let end_granule = usize::from(header.pre_skip) + samples.len() * GRANULES_PER_SAMPLE;
    let mut writer =
        OggOpusWriter::with_serial(Vec::new(), header, OpusTags::new(), STREAM_SERIAL)?;
    // Trailing silence flushes the encoder's delay, and the last granule position trims it.
    let mut input = samples.to_vec();
    let padded_length = end_granule.div_ceil(GRANULES_PER_SAMPLE);
    input.resize(padded_length.next_multiple_of(FRAME_LENGTH), 0.0);
    let mut packet = vec![0; MAX_PACKET_BYTES];
    for frame in input.as_chunks::<FRAME_LENGTH>().0 {
        let packet_length = encoder.encode(frame, FRAME_LENGTH, &mut packet)?;
        let remaining_granules = end_granule - writer.granule() as usize;
        let granule_count = remaining_granules.min(FRAME_LENGTH * GRANULES_PER_SAMPLE);
        writer.write_packet_with_duration(&packet[..packet_length], granule_count as u32)?;
    }
    writer.finish()
}
