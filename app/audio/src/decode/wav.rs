//! A tolerant WAV decoder. `hound` rejects streamed lengths and 64-bit floats, which recorders
//! write.

use super::{DecodeError, Decoder, Result, StreamInfo, downmix_frame};

const FORMAT_PCM: u16 = 1;
const FORMAT_FLOAT: u16 = 3;
const FORMAT_EXTENSIBLE: u16 = 0xfffe;

struct WavFile<'a> {
    stream_info: StreamInfo,
    bytes_per_sample: usize,
    decode_sample: fn(&[u8]) -> f32,
    data: &'a [u8],
}

/// Returns what follows the RIFF header.
pub fn get_chunks(bytes: &[u8]) -> Result<&[u8]> {
    let chunks = bytes.get(8..).and_then(|bytes| bytes.strip_prefix(b"WAVE"));
    chunks.ok_or_else(|| DecodeError::unsupported("a RIFF file that is not WAVE"))
}

/// Returns the bodies of the `fmt ` and `data` chunks.
pub fn find_format_and_data(chunks: &[u8]) -> Result<(&[u8], &[u8])> {
    let format = find_chunk(chunks, b"fmt ").filter(|format| format.len() >= 16);
    let format = format.ok_or_else(|| {
        DecodeError::corrupt("WAV `fmt ` chunk is missing or shorter than 16 bytes")
    })?;
    let data = find_chunk(chunks, b"data")
        .ok_or_else(|| DecodeError::corrupt("WAV `data` chunk is missing"))?;
    Ok((format, data))
}

pub fn open_decoder(bytes: &[u8]) -> Result<Box<dyn Decoder + '_>> {
    let (format, data) = find_format_and_data(get_chunks(bytes)?)?;
    let read_u16 = |offset: usize| u16::from_le_bytes([format[offset], format[offset + 1]]);
    let format_tag = match read_u16(0) {
        FORMAT_EXTENSIBLE if format.len() >= 26 => read_u16(24),
        format_tag => format_tag,
    };
    let (channel_count, bit_depth) = (usize::from(read_u16(2)), read_u16(14));
    // Samples may be narrower than their containers, and are left-aligned in them.
    let container_bytes = usize::from(read_u16(12)) / channel_count.max(1);
    let bytes_per_sample = container_bytes.max(usize::from(bit_depth.div_ceil(8)));
    let decode_sample: fn(&[u8]) -> f32 = match (format_tag, bytes_per_sample) {
        (FORMAT_PCM, 1) => |bytes| (f32::from(bytes[0]) - 128.0) / 128.0,
        (FORMAT_PCM, 2) => |bytes| decode_left_aligned([0, 0, bytes[0], bytes[1]]),
        (FORMAT_PCM, 3) => |bytes| decode_left_aligned([0, bytes[0], bytes[1], bytes[2]]),
        (FORMAT_PCM, 4) => |bytes| decode_left_aligned([bytes[0], bytes[1], bytes[2], bytes[3]]),
        (FORMAT_FLOAT, 4) => |bytes| bytes.try_into().map_or(0.0, f32::from_le_bytes),
        (FORMAT_FLOAT, 8) => |bytes| bytes.try_into().map_or(0.0, f64::from_le_bytes) as f32,
        (FORMAT_PCM | FORMAT_FLOAT, _) => {
            return Err(DecodeError::unsupported(format!("{bit_depth}-bit WAV")));
        }
        _ => {
            return Err(DecodeError::unsupported(format!(
                "compressed WAV, format tag {format_tag:#06x}"
            )));
        }
    };
    let stream_info = StreamInfo {
        sample_rate: u32::from(read_u16(4)) | u32::from(read_u16(6)) << 16,
        channel_count,
        frame_count: (data.len() / (bytes_per_sample * channel_count.max(1))) as u64,
    };
    Ok(Box::new(WavFile {
        stream_info,
        bytes_per_sample,
        decode_sample,
        data,
    }))
}

fn decode_left_aligned(bytes: [u8; 4]) -> f32 {
    i32::from_le_bytes(bytes) as f32 / -(i32::MIN as f32)
}

/// Returns the body of the first chunk with `chunk_id`.
fn find_chunk<'a>(chunks: &'a [u8], chunk_id: &[u8; 4]) -> Option<&'a [u8]> {
    parse_chunks(chunks).find_map(|(name, body)| (name == chunk_id).then_some(body))
}

/// Returns each chunk's ID and body.
pub fn parse_chunks(mut chunks: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    let mut rf64_data_size = None;
    std::iter::from_fn(move || {
        let (name, rest) = chunks.split_first_chunk::<4>()?;
        let (size, rest) = rest.split_first_chunk::<4>()?;
        // A streaming or interrupted recorder writes a size that is zero or too large.
        let size = match u32::from_le_bytes(*size) {
            0 | u32::MAX if name == b"data" => rf64_data_size.unwrap_or(u64::MAX),
            size => size.into(),
        };
        let (body, rest) = rest.split_at(size.min(rest.len() as u64) as usize);
        if name == b"ds64" {
            let field = body.get(8..).and_then(|bytes| bytes.first_chunk().copied());
            rf64_data_size = field.map(u64::from_le_bytes).filter(|&size| size > 0);
        }
        // An odd-sized chunk should be padded with a zero byte, but some writers omit it.
        chunks = rest
            .strip_prefix(&[0])
            .filter(|_| size % 2 == 1)
            .unwrap_or(rest);
        Some((name, body))
    })
}

impl Decoder for WavFile<'_> {
    fn stream_info(&self) -> StreamInfo {
        self.stream_info
    }

    fn decode_mono(&self) -> Result<Vec<f32>> {
        let frames = self
            .data
            .chunks_exact(self.bytes_per_sample * self.stream_info.channel_count);
        Ok(frames
            .map(|frame| {
                downmix_frame(
                    frame
                        .chunks_exact(self.bytes_per_sample)
                        .map(self.decode_sample),
                )
            })
            .collect())
    }
}
