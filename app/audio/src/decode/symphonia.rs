//! Decodes M4A, AAC, MP3 and FLAC with Symphonia, without the encoder's delay and padding.

use std::io::{Cursor, ErrorKind};
use std::ops::Range;

use symphonia::core::codecs::audio::well_known::CODEC_ID_AAC;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use super::{AudioFormat, DecodeError, Decoder, Result, StreamInfo, downmix_frame, mp4_edits};
use crate::Clip;

/// Five minutes of FLAC's usual shortest blocks, 192 frames, at 192 kHz.
const MAX_PACKETS: usize = 300_000;
/// A voice memo may be a short edit of a longer recording, all of which is decoded.
const MAX_MEDIA_SECONDS: f32 = 2.0 * Clip::MAX_SECONDS;
/// Like any player, the decoder replaces an occasional damaged packet with silence.
const PACKETS_PER_TOLERATED_ERROR: usize = 20;

/// A demultiplexed track. Its duration is the sum of its packets', because an MP3 or AAC header may
/// have only an estimate.
struct CompressedTrack {
    format: AudioFormat,
    parameters: AudioCodecParameters,
    packets: Vec<Packet>,
    /// The decoded frames that are played, in order.
    presented_ranges: Vec<Range<usize>>,
    stream_info: StreamInfo,
}

pub fn open_decoder(bytes: &[u8], format: AudioFormat) -> Result<Box<dyn Decoder>> {
    let to_error = |error| convert_error(format, error);
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(&Hint::new(), source, Default::default(), Default::default())
        .map_err(|error| {
            DecodeError::corrupt(format!(
                "{format} headers are invalid or truncated ({error})"
            ))
        })?;
    let track = reader.default_track(TrackType::Audio).cloned();
    let (parameters, track) = track
        .and_then(|track| Some((track.codec_params.as_ref()?.audio()?.clone(), track)))
        .ok_or_else(|| DecodeError::unsupported(format!("{format} with no known audio track")))?;
    let decoder = create_decoder(&remove_sbr_signalling(parameters)).map_err(to_error)?;
    let parameters = decoder.codec_params().clone();
    let sample_rate = parameters.sample_rate.unwrap_or(0);

    let packets = read_packets(&mut *reader, track.id, bytes.len(), format)?;
    // In Symphonia 0.6.1, `dur` includes the delay and padding, and `block_dur` counts them twice.
    let tick_count: f64 = packets.iter().map(|packet| packet.dur.get() as f64).sum();
    let media_seconds = track.time_base.map_or(0.0, |time_base| {
        tick_count * f64::from(time_base.numer.get()) / f64::from(time_base.denom.get())
    });
    let to_frame = |seconds: f64| (seconds.min(media_seconds) * f64::from(sample_rate)).round();
    let presented_ranges: Vec<_> =
        find_presented_seconds(bytes, &mut *reader, &track, sample_rate, media_seconds)
            .into_iter()
            .filter(|_| media_seconds <= f64::from(MAX_MEDIA_SECONDS))
            .map(|range| to_frame(range.start) as usize..to_frame(range.end) as usize)
            .collect();
    let frame_count = match presented_ranges.is_empty() {
        // The caller rejects this duration.
        true => to_frame(media_seconds) as u64,
        false => {
            (presented_ranges.iter().map(|range| range.len() as u64)).fold(0, u64::saturating_add)
        }
    };
    let stream_info = StreamInfo {
        sample_rate,
        channel_count: (parameters.channels.as_ref()).map_or(1, |channels| channels.count()),
        frame_count,
    };
    Ok(Box::new(CompressedTrack {
        format,
        parameters,
        packets,
        presented_ranges,
        stream_info,
    }))
}

fn create_decoder(
    parameters: &AudioCodecParameters,
) -> std::result::Result<Box<dyn AudioDecoder>, Error> {
    let options = AudioDecoderOptions::default().gapless(false);
    symphonia::default::get_codecs().make_audio_decoder(parameters, &options)
}

/// Rewrites the configuration of HE-AAC, which some Android recorders write and Symphonia rejects,
/// to that of its AAC-LC core. The core lacks only the highest frequencies.
fn remove_sbr_signalling(mut parameters: AudioCodecParameters) -> AudioCodecParameters {
    const LOW_COMPLEXITY: u8 = 2;
    const SBR_OBJECT_TYPES: [u8; 2] = [5, 29];
    // The bits are the object type (5), the core's sample rate index (4) and its channels (4).
    if parameters.codec == CODEC_ID_AAC
        && let Some(&[first, second, ..]) = parameters.extra_data.as_deref()
        && SBR_OBJECT_TYPES.contains(&(first >> 3))
    {
        parameters.extra_data = Some([LOW_COMPLEXITY << 3 | first & 0x07, second & 0xf8].into());
    }
    parameters
}

fn read_packets(
    reader: &mut dyn FormatReader,
    track_id: u32,
    file_length: usize,
    format: AudioFormat,
) -> Result<Vec<Packet>> {
    let (mut packets, mut total_bytes) = (Vec::new(), 0);
    for _ in 0..MAX_PACKETS {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) => packet,
            Ok(None) => return Ok(packets),
            // A recorder that is interrupted ends a stream of frames inside its last one.
            Err(Error::IoError(error))
                if error.kind() == ErrorKind::UnexpectedEof && format != AudioFormat::M4a =>
            {
                return Ok(packets);
            }
            Err(error) => return Err(convert_error(format, error)),
        };
        total_bytes += packet.data.len();
        if total_bytes > file_length {
            return Err(DecodeError::corrupt(format!(
                "{format} packets total more than the file's {file_length} bytes"
            )));
        }
        packets.extend((packet.track_id == track_id).then_some(packet));
    }
    Err(DecodeError(format!(
        "{format} stream exceeds the limit of {MAX_PACKETS} packets"
    )))
}

/// Returns the ranges of `track` that are played, in seconds of its media: from an MP4 edit list, or
/// else from Apple's gapless tag, or else from a LAME header.
fn find_presented_seconds(
    bytes: &[u8],
    reader: &mut dyn FormatReader,
    track: &Track,
    sample_rate: u32,
    media_seconds: f64,
) -> Vec<Range<f64>> {
    let ticks_per_second = (track.time_base).map_or(sample_rate, |time_base| time_base.denom.get());
    let to_seconds = |tick_count: u64| tick_count as f64 / f64::from(ticks_per_second);
    let mut metadata = reader.metadata();
    let mut tags =
        (metadata.skip_to_latest().into_iter()).flat_map(|revision| &revision.media.tags);
    let gapless_range = tags
        .find(|tag| tag.raw.key.ends_with("iTunSMPB"))
        .and_then(|tag| mp4_edits::parse_gapless_tag(&tag.raw.value.to_string()));
    // An edit list that starts at 0 and has one entry says nothing about the encoder's delay.
    let edit_list = mp4_edits::read_edit_list(bytes, track.id)
        .filter(|ranges| gapless_range.is_none() || ranges.len() > 1 || ranges[0].start > 0.0);
    edit_list.unwrap_or_else(|| {
        let [delay, padding] =
            [track.delay, track.padding].map(|count| to_seconds(count.unwrap_or(0).into()));
        let range = gapless_range.map(|range| to_seconds(range.start)..to_seconds(range.end));
        vec![range.unwrap_or(delay..media_seconds - padding)]
    })
}

fn convert_error(format: AudioFormat, error: Error) -> DecodeError {
    match error {
        Error::Unsupported(cause) => DecodeError::unsupported(format!("{format}: {cause}")),
        Error::IoError(_) => DecodeError::corrupt(format!("{format} data is truncated")),
        error => DecodeError::corrupt(format!("{format}: {error}")),
    }
}

impl Decoder for CompressedTrack {
    fn stream_info(&self) -> StreamInfo {
        self.stream_info
    }

    fn decode_mono(&self) -> Result<Vec<f32>> {
        let to_error = |error| convert_error(self.format, error);
        let mut decoder = create_decoder(&self.parameters).map_err(to_error)?;
        let ends = self.presented_ranges.iter().map(|range| range.end);
        let end = ends.max().unwrap_or(0);
        let (mut mono, mut interleaved) = (Vec::new(), Vec::<f32>::new());
        let mut tolerated_error_count = self.packets.len() / PACKETS_PER_TOLERATED_ERROR;
        for packet in &self.packets {
            if mono.len() >= end {
                break;
            }
            let mut decode_packet = |decoder: &mut dyn AudioDecoder| {
                let buffer = decoder.decode(packet)?;
                buffer.copy_to_vec_interleaved(&mut interleaved);
                let frames = interleaved.chunks_exact(buffer.num_planes().max(1));
                mono.extend(frames.map(|frame| downmix_frame(frame.iter().copied())));
                Ok(())
            };
            // An MP3 may change between mono and stereo, which needs a new decoder.
            let result = decode_packet(&mut *decoder).or_else(|_: Error| {
                decoder = create_decoder(&self.parameters)?;
                decode_packet(&mut *decoder)
            });
            if let Err(error) = result {
                tolerated_error_count = tolerated_error_count
                    .checked_sub(1)
                    .ok_or_else(|| to_error(error))?;
                let mean_frame_count = end / self.packets.len();
                mono.resize(mono.len() + mean_frame_count, 0.0);
            }
        }
        mono.resize(end, 0.0);
        let parts = (self.presented_ranges.iter()).filter_map(|range| mono.get(range.clone()));
        Ok(parts.flatten().copied().collect())
    }
}
