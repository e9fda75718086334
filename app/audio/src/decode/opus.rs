//! Decodes Ogg Opus, the format of voice notes and synthesised voice-over.

use opus_pure::{MAX_PACKET_SAMPLES, OpusDecoder, OpusMSDecoder, packet};

use super::ogg::Stream;
use super::{DecodeError, Decoder, Result, StreamInfo, downmix_frame};
use crate::clip::SAMPLE_RATE;

/// Granule positions count at 48 kHz, while the decoder outputs at `SAMPLE_RATE`.
const GRANULES_PER_FRAME: u64 = 48_000 / SAMPLE_RATE as u64;
const HEADER_PACKET_COUNT: usize = 2;

pub struct OpusFile {
    stream: Stream,
    stream_info: StreamInfo,
    /// Initial frames that only prime the decoder.
    pre_skip: usize,
    /// The channel mapping family. 0 is mono or stereo.
    mapping_family: u8,
}

pub fn open_file(stream: Stream) -> Result<OpusFile> {
    let Some(&header) = stream.packets[0].first_chunk::<19>() else {
        return Err(DecodeError::corrupt(format!(
            "Opus header has {} bytes; expected at least 19",
            stream.packets[0].len()
        )));
    };
    let pre_skip = u64::from(u16::from_le_bytes([header[10], header[11]]));
    let granule_count = stream
        .end_granule
        .saturating_sub(compute_start_granule(&stream));
    let stream_info = StreamInfo {
        sample_rate: SAMPLE_RATE as u32,
        channel_count: header[9].into(),
        frame_count: granule_count.saturating_sub(pre_skip) / GRANULES_PER_FRAME,
    };
    let pre_skip = (pre_skip / GRANULES_PER_FRAME) as usize;
    Ok(OpusFile {
        stream,
        stream_info,
        pre_skip,
        mapping_family: header[18],
    })
}

/// Returns the granule position of the first sample. It is above 0 in a stream that was cropped or
/// joined while live (RFC 7845, section 4.5).
fn compute_start_granule(stream: &Stream) -> u64 {
    let first_audio_page =
        (stream.page_ends.iter()).find(|(index, _)| *index >= HEADER_PACKET_COUNT);
    first_audio_page.map_or(0, |&(last_index, granule)| {
        let packets = stream.packets[HEADER_PACKET_COUNT..=last_index].iter();
        let granule_counts = packets.map(|bytes| packet::samples_48k(bytes).unwrap_or(0) as u64);
        granule.saturating_sub(granule_counts.sum())
    })
}

/// Decodes one packet to interleaved samples, and returns its frame count.
type PacketDecoder = Box<dyn FnMut(&[u8], &mut [f32]) -> opus_pure::Result<usize> + Send + Sync>;

/// The position in an [`OpusFile`] that is being decoded.
pub struct OpusProgress {
    decode_packet: PacketDecoder,
    packet_index: usize,
    /// The mono output so far, including the pre-skip.
    samples: Vec<f32>,
}

impl OpusFile {
    pub fn start_decoding(&self) -> Result<OpusProgress> {
        let (rate, channel_count) = (SAMPLE_RATE as i32, self.stream_info.channel_count);
        let max_frames = MAX_PACKET_SAMPLES / GRANULES_PER_FRAME as usize;
        let decode_packet: PacketDecoder = if self.mapping_family == 0 {
            let mut decoder =
                OpusDecoder::new(rate, channel_count).map_err(DecodeError::corrupt)?;
            Box::new(move |packet, output| decoder.decode(packet, max_frames, output))
        } else {
            let mut decoder = OpusMSDecoder::new(rate, channel_count, self.mapping_family)
                .map_err(DecodeError::corrupt)?;
            Box::new(move |packet, output| decoder.decode(packet, max_frames, output))
        };
        Ok(OpusProgress {
            decode_packet,
            packet_index: HEADER_PACKET_COUNT,
            samples: Vec::new(),
        })
    }

    /// Decodes whole packets until at least `frame_count` more frames are ready. Returns the file's
    /// mono samples if it has ended.
    pub fn decode_frames(
        &self,
        progress: &mut OpusProgress,
        frame_count: usize,
    ) -> Result<Option<Vec<f32>>> {
        let channel_count = self.stream_info.channel_count;
        let end = self.pre_skip + self.stream_info.frame_count as usize;
        let target_length = progress.samples.len().saturating_add(frame_count);
        let mut block = vec![0.0; MAX_PACKET_SAMPLES * channel_count];
        while progress.samples.len() < end
            && let Some(packet) = self.stream.packets.get(progress.packet_index)
        {
            if progress.samples.len() >= target_length {
                return Ok(None);
            }
            progress.packet_index += 1;
            if !packet.is_empty() {
                let decoded_count =
                    (progress.decode_packet)(packet, &mut block).map_err(DecodeError::corrupt)?;
                let frames = block.chunks_exact(channel_count).take(decoded_count);
                (progress.samples).extend(frames.map(|frame| downmix_frame(frame.iter().copied())));
            }
        }
        let mut samples = std::mem::take(&mut progress.samples);
        samples.truncate(end);
        samples.drain(..self.pre_skip.min(samples.len()));
        Ok(Some(samples))
    }
}

impl Decoder for OpusFile {
    fn stream_info(&self) -> StreamInfo {
        self.stream_info
    }

    fn decode_mono(&self) -> Result<Vec<f32>> {
        let samples = self.decode_frames(&mut self.start_decoding()?, usize::MAX)?;
        Ok(samples.unwrap_or_default())
    }
}
