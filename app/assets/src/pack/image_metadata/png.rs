//! The allow-list for PNG chunks.

use std::io::Cursor;

use anyhow::{Context, Result};
use img_parts::png::PngChunk;

use super::notices::{Notices, encode_exif};

const SIGNATURE_LENGTH: usize = 8;
/// Size in bytes of a chunk's length, type and checksum fields.
const FRAMING_LENGTH: usize = 12;
/// Chunk types that hold pixel data or colour-space information.
const ALLOWED_CHUNKS: [&[u8]; 10] = [
    b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"sBIT",
];

pub fn strip_metadata(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info()?;
    // Only an EXIF chunk that precedes the pixel data sets the orientation.
    let exif = encode_exif(reader.info().exif_metadata.as_deref(), None)?;
    // Reads the text chunks after the pixel data. Corruption there does not prevent decoding.
    _ = reader.finish();
    let notices = collect_notices(reader.info()).join_notices();

    let mut output = bytes[..SIGNATURE_LENGTH].to_vec();
    let mut offset = SIGNATURE_LENGTH;
    // `img-parts` would refuse a wrong checksum in a chunk that the decoder ignores.
    while let Some(&[a, b, c, d, ref id @ ..]) = bytes[offset..].first_chunk::<8>()
        && id != b"IEND"
    {
        let length = FRAMING_LENGTH.saturating_add(u32::from_be_bytes([a, b, c, d]) as usize);
        let chunk = (bytes[offset..].get(..length))
            .with_context(|| format!("PNG chunk at byte {offset} is truncated"))?;
        if ALLOWED_CHUNKS.contains(&&id[..]) {
            output.extend(chunk);
        }
        if id == b"IHDR" {
            output.extend(exif.iter().flat_map(|tiff| encode_chunk(b"eXIf", tiff)));
        }
        offset += length;
    }
    if let Some(text) = notices {
        let text = format!("Copyright\0\0\0\0\0{}", String::from_utf8_lossy(&text));
        output.extend(encode_chunk(b"iTXt", text.as_bytes()));
    }
    output.extend(encode_chunk(b"IEND", &[]));
    Ok(output)
}

fn collect_notices(info: &png::Info) -> Notices {
    let uncompressed_texts = (info.uncompressed_latin1_text.iter())
        .map(|text_chunk| (&text_chunk.keyword, Ok(text_chunk.text.clone())));
    let compressed_texts = (info.compressed_latin1_text.iter()).map(|text_chunk| {
        let mut chunk = text_chunk.clone();
        (
            &text_chunk.keyword,
            chunk.decompress_text().and_then(|()| chunk.get_text()),
        )
    });
    let utf8_texts = info.utf8_text.iter().map(|text_chunk| {
        let mut chunk = text_chunk.clone();
        (
            &text_chunk.keyword,
            chunk.decompress_text().and_then(|()| chunk.get_text()),
        )
    });
    let fields: Vec<_> = (uncompressed_texts.chain(compressed_texts).chain(utf8_texts))
        .filter_map(|(keyword, text)| Some((keyword.to_lowercase(), text.ok()?)))
        .collect();
    let is_licensed =
        (fields.iter()).any(|(keyword, _)| matches!(&**keyword, "license" | "licence"));
    let mut notices = Notices::default();
    for (keyword, text) in &fields {
        match keyword.as_str() {
            "copyright" | "license" | "licence" => notices.add_text(text.as_bytes()),
            "author" | "title" if is_licensed => notices.add_text(text.as_bytes()),
            "xml:com.adobe.xmp" => notices.add_xmp(text.as_bytes()),
            _ => {}
        }
    }
    if let Some(tiff) = &info.exif_metadata {
        notices.add_exif(tiff);
    }
    notices
}

fn encode_chunk(id: &[u8; 4], data: &[u8]) -> Vec<u8> {
    PngChunk::new(*id, data.to_vec().into())
        .encoder()
        .bytes()
        .into()
}
