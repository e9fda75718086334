//! The allow-list for WebP chunks.

use anyhow::{Context, Result};
use img_parts::riff::{RiffChunk, RiffContent};
use img_parts::webp::WebP;

use super::notices::{Notices, encode_exif};

const ALLOWED_CHUNKS: [&[u8; 4]; 7] = [
    b"VP8X", b"ICCP", b"ANIM", b"ANMF", b"ALPH", b"VP8 ", b"VP8L",
];
/// Flags in the first byte of the `VP8X` chunk.
const HAS_EXIF: u8 = 0x08;
const HAS_XMP: u8 = 0x04;

pub fn strip_metadata(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut webp = WebP::from_bytes(bytes.to_vec().into()).context("invalid WebP container")?;
    let get_data = |id: &[u8; 4]| Some(&webp.chunk_by_id(*id)?.content().data()?[..]);
    let (original_exif, mut notices) = (get_data(b"EXIF"), Notices::default());
    if let Some(tiff) = original_exif {
        notices.add_exif(tiff.strip_prefix(b"Exif\0\0").unwrap_or(tiff));
    }
    if let Some(packet) = get_data(b"XMP ") {
        notices.add_xmp(packet);
    }
    let exif = encode_exif(original_exif, notices.join_notices())?;

    let chunks = webp.chunks_mut();
    chunks.retain(|chunk| ALLOWED_CHUNKS.contains(&&chunk.id()));
    // Only the extended format, which begins with `VP8X`, has metadata.
    if let Some(header) = chunks.first_mut().filter(|chunk| chunk.id() == *b"VP8X")
        && let Some([flags, rest @ ..]) = header.content().data().map(|data| &data[..])
    {
        let flags = flags & !(HAS_EXIF | HAS_XMP) | if exif.is_some() { HAS_EXIF } else { 0 };
        *header.content_mut() = RiffContent::Data([&[flags], rest].concat().into());
        chunks.extend(exif.map(|tiff| RiffChunk::new(*b"EXIF", RiffContent::Data(tiff.into()))));
    }
    Ok(webp.encoder().bytes().into())
}
