//! The allow-list for JPEG segments.
//!
//! `img-parts` treats everything after the first scan header as entropy-coded data, which would
//! keep segments between scans and whatever follows the image, so the markers are parsed here.

use std::io::Cursor;

use anyhow::{Context, Result};
use image::ImageDecoder;
use image::codecs::jpeg::JpegDecoder;
use img_parts::jpeg::markers::{
    APP0, APP1, APP2, APP13, APP14, DQT, DRI, EOI, RST0, RST7, SOF0, SOF15, SOI, SOS,
};

use super::notices::{Notices, encode_exif};

const EXIF_PREFIX: &[u8] = b"Exif\0\0";
const XMP_PREFIX: &[u8] = b"http://ns.adobe.com/xap/1.0/\0";
/// The length of a JFIF or Adobe header, without a thumbnail or other trailing bytes.
const HEADER_LENGTH: usize = 12;

struct Segment<'a> {
    marker: u8,
    body: &'a [u8],
    /// The entropy-coded data after a scan header.
    scan: &'a [u8],
}

pub fn strip_metadata(bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut notices, mut header, mut image) = (Notices::default(), Vec::new(), Vec::new());
    for Segment { marker, body, scan } in parse_segments(bytes)? {
        let fixed_part = &body[..body.len().min(HEADER_LENGTH)];
        match marker {
            APP0 if body.starts_with(b"JFIF\0") => {
                header = encode_segment(marker, &[fixed_part, &[0, 0]].concat())?;
            }
            // An `AVI1` segment selects Motion JPEG's default Huffman tables.
            APP0 if body.starts_with(b"AVI1") => image.extend(encode_segment(marker, fixed_part)?),
            APP14 if body.starts_with(b"Adobe") => {
                image.extend(encode_segment(marker, fixed_part)?)
            }
            APP2 if body.starts_with(b"ICC_PROFILE\0") => {
                image.extend(encode_segment(marker, body)?)
            }
            SOF0..=SOF15 | SOS | DQT..=DRI => {
                image.extend(encode_segment(marker, body)?);
                image.extend(scan);
            }
            APP1 if let Some(tiff) = body.strip_prefix(EXIF_PREFIX) => notices.add_exif(tiff),
            APP1 if let Some(packet) = body.strip_prefix(XMP_PREFIX) => notices.add_xmp(packet),
            APP13 => notices.add_iptc(body),
            _ => {}
        }
    }
    // Of several EXIF segments, the decoder chooses the one whose orientation applies.
    let original_exif = JpegDecoder::new(Cursor::new(bytes))?.exif_metadata()?;
    if let Some(tiff) = encode_exif(original_exif.as_deref(), notices.join_notices())? {
        header.extend(encode_segment(APP1, &[EXIF_PREFIX, &tiff].concat())?);
    }
    Ok([&[0xff, SOI], &header[..], &image, &[0xff, EOI]].concat())
}

/// Returns the segments between the start of the image and its end marker, or the end of `bytes`.
fn parse_segments(bytes: &[u8]) -> Result<Vec<Segment<'_>>> {
    let (mut segments, mut offset) = (Vec::new(), 2);
    while let Some(start) = find_marker(bytes, offset)
        && let marker = bytes[start + 1]
        && marker != EOI
    {
        let body = (bytes[start + 2..].split_first_chunk())
            .and_then(|(length, rest)| {
                rest.get(..usize::from(u16::from_be_bytes(*length)).checked_sub(2)?)
            })
            .with_context(|| format!("JPEG segment {marker:#04x} at byte {start} is truncated"))?;
        let body_end = start + 4 + body.len();
        offset = match marker {
            SOS => find_marker(bytes, body_end).unwrap_or(bytes.len()),
            _ => body_end,
        };
        let scan = &bytes[body_end..offset];
        segments.push(Segment { marker, body, scan });
    }
    Ok(segments)
}

/// Returns the offset of the next segment or end marker, skipping stuffing, fill and restarts.
fn find_marker(bytes: &[u8], offset: usize) -> Option<usize> {
    let is_marker =
        |pair: &[u8]| pair[0] == 0xff && !matches!(pair[1], 0 | 1 | RST0..=RST7 | SOI | 0xff);
    Some(offset + bytes.get(offset..)?.windows(2).position(is_marker)?)
}

fn encode_segment(marker: u8, body: &[u8]) -> Result<Vec<u8>> {
    let length = u16::try_from(body.len() + 2)
        .with_context(|| format!("{} bytes of notices do not fit a JPEG segment", body.len()))?;
    Ok([&[0xff, marker], &length.to_be_bytes(), body].concat())
}
