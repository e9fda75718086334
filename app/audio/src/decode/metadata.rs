//! Rewrites a sound file with only its audio and its copyright and licence notices.

use std::io;

use ogg::{PacketWriteEndInfo, PacketWriter};

use super::{AudioFormat, DecodeError, Result, check_file, open_decoder, wav};

const NOTICE_FIELDS: [&str; 3] = ["COPYRIGHT", "LICENSE", "LICENCE"];
/// A licence may require these fields, so they are kept if there is a licence field.
const ATTRIBUTION_FIELDS: [&str; 3] = ["ARTIST", "COMPOSER", "TITLE"];
/// Replaces the encoder's serial number, which may be derived from the time of recording.
const STREAM_SERIAL: u32 = 1;

/// Returns a WAV or Ogg file without its metadata, except for copyright and licence notices. The
/// audio is not re-encoded, so [`Clip::decode`](crate::Clip::decode) gives the same samples.
pub fn strip_metadata(bytes: &[u8]) -> Result<Vec<u8>> {
    open_decoder(bytes)?;
    match check_file(bytes)? {
        AudioFormat::Wav => strip_wav(bytes),
        AudioFormat::Opus | AudioFormat::Ogg => strip_ogg(bytes),
        format => Err(DecodeError(format!(
            "cannot strip the metadata of {format}; expected WAV or Ogg"
        ))),
    }
}

fn strip_wav(bytes: &[u8]) -> Result<Vec<u8>> {
    let chunks = wav::get_chunks(bytes)?;
    let (format, data) = wav::find_format_and_data(chunks)?;
    let info_lists = wav::parse_chunks(chunks)
        .filter(|(id, _)| *id == b"LIST")
        .filter_map(|(_, body)| body.strip_prefix(b"INFO"));
    let copyright = (info_lists.flat_map(wav::parse_chunks)).find(|(id, _)| *id == b"ICOP");
    let info = copyright.map(|(id, text)| {
        let list = [&b"INFO"[..], &encode_chunk(id, text)].concat();
        encode_chunk(b"LIST", &list)
    });
    let body = [
        b"WAVE".to_vec(),
        encode_chunk(b"fmt ", format),
        info.unwrap_or_default(),
        encode_chunk(b"data", data),
    ];
    Ok(encode_chunk(b"RIFF", &body.concat()))
}

fn encode_chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let padding = &[0][..body.len() % 2];
    [id, &(body.len() as u32).to_le_bytes()[..], body, padding].concat()
}

fn strip_ogg(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut packets = super::ogg::read_packets(bytes)?;
    let [identification, comments, ..] = &mut packets[..] else {
        return Err(DecodeError::corrupt(
            "Ogg stream has no comment header packet",
        ));
    };
    let (signature, framing): (&[u8], &[u8]) = if identification.data.starts_with(b"OpusHead") {
        (b"OpusTags", &[])
    } else {
        (b"\x03vorbis", &[1])
    };
    let notices = encode_notices(comments.data.strip_prefix(signature).unwrap_or_default());
    comments.data = [signature, &notices, framing].concat();
    write_packets(&packets).map_err(DecodeError::corrupt)
}

/// Keeps each packet's granule position, and the page boundaries between packets.
fn write_packets(packets: &[ogg::Packet]) -> io::Result<Vec<u8>> {
    let mut writer = PacketWriter::new(Vec::new());
    for (index, packet) in packets.iter().enumerate() {
        let end_info = if index + 1 == packets.len() {
            PacketWriteEndInfo::EndStream
        } else if packet.last_in_page() {
            PacketWriteEndInfo::EndPage
        } else {
            PacketWriteEndInfo::NormalPacket
        };
        writer.write_packet(&packet.data, STREAM_SERIAL, end_info, packet.absgp_page())?;
    }
    Ok(writer.into_inner())
}

/// Returns a Vorbis comment structure with no vendor string, and only the notices in `header`.
fn encode_notices(header: &[u8]) -> Vec<u8> {
    let has_name = |field: &[u8], names: &[&str]| {
        let name = field.split(|&byte| byte == b'=').next().unwrap_or_default();
        (names.iter()).any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
    };
    let mut fields = parse_comments(header).unwrap_or_default();
    let is_licensed = (fields.iter()).any(|field| has_name(field, &["LICENSE", "LICENCE"]));
    fields.retain(|field| {
        has_name(field, &NOTICE_FIELDS) || is_licensed && has_name(field, &ATTRIBUTION_FIELDS)
    });
    let mut encoded = [0, fields.len() as u32].map(u32::to_le_bytes).concat();
    for field in fields {
        encoded.extend((field.len() as u32).to_le_bytes());
        encoded.extend(field);
    }
    encoded
}

/// Returns the `NAME=value` fields of a Vorbis comment structure, or `None` if it is truncated.
fn parse_comments(mut header: &[u8]) -> Option<Vec<&[u8]>> {
    fn take_length(bytes: &mut &[u8]) -> Option<usize> {
        Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?) as usize)
    }
    fn take_string<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
        let length = take_length(bytes)?;
        bytes.split_off(..length)
    }
    let _vendor = take_string(&mut header)?;
    let field_count = take_length(&mut header)?;
    (0..field_count).map(|_| take_string(&mut header)).collect()
}
