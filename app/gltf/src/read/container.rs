//! Parses a `.glb` or `.gltf` file, and rejects one that requires an unsupported extension.
//!
//! `gltf::Glb` 1.4.1 is not used: it rejects a chunk of unknown type after the JSON chunk, which
//! the specification says to ignore, and its errors give no offset or length.

use anyhow::{Context, Result, bail, ensure};

use super::schema::{Gltf, Header};
use crate::limits::{JSON_OBJECT_LIMIT, MAX_BYTES};

const GLB_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// Returns a file's JSON text and its binary chunk, which is empty unless the file is a `.glb`.
pub fn split_file(bytes: &[u8]) -> Result<(&[u8], &[u8])> {
    ensure!(
        bytes.len() <= MAX_BYTES,
        "file size of {} bytes exceeds the limit of {} MB",
        bytes.len(),
        MAX_BYTES >> 20
    );
    let (json, binary_chunk) = if bytes.starts_with(b"glTF") {
        split_glb(bytes)?
    } else {
        (bytes, &[][..])
    };
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    // Some exporters pad the JSON chunk with zeros instead of spaces.
    let padding_length = json.iter().rev().take_while(|&&byte| byte == 0).count();
    Ok((&json[..json.len() - padding_length], binary_chunk))
}

/// Returns a file's parsed JSON document and its binary chunk.
pub fn parse_file(bytes: &[u8]) -> Result<(Gltf, &[u8])> {
    let (json, binary_chunk) = split_file(bytes)?;
    ensure!(
        json.trim_ascii_start().starts_with(b"{"),
        "not a glTF model: expected a GLB header or a JSON object; export as glTF 2.0 (.glb or .gltf)"
    );
    JSON_OBJECT_LIMIT.check_count(json.iter().filter(|&&byte| byte == b'{').count())?;

    // Version 1 has a different schema, so the version is checked before the rest is parsed.
    let header: Header = serde_json::from_slice(json).context("invalid glTF JSON")?;
    let version = &header.asset.version;
    ensure!(
        version.starts_with('2'),
        "unsupported glTF version \"{version:.20}\"; expected version 2"
    );
    for extension in &header.extensions_required {
        check_required_extension(extension)?;
    }
    let gltf = serde_json::from_slice(json).context("invalid glTF JSON")?;
    Ok((gltf, binary_chunk))
}

/// Returns the first JSON chunk and the first binary chunk. Other chunks are ignored.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], &[u8])> {
    let file_length = bytes.len();
    let Some(&[_magic, version, length]) = bytes.as_chunks().0.first_chunk() else {
        bail!("GLB header needs {GLB_HEADER_BYTES} bytes; the file has {file_length}");
    };
    let version = u32::from_le_bytes(version);
    ensure!(
        version == 2,
        "unsupported GLB version {version}; expected version 2"
    );
    let length = u32::from_le_bytes(length) as usize;
    let mut remaining = (bytes.get(GLB_HEADER_BYTES..length)).with_context(|| {
        format!("GLB header declares {length} bytes; the file has {file_length}")
    })?;

    let (mut json, mut binary_chunk) = (None, None);
    while let Some(&[chunk_length, chunk_type]) = remaining.as_chunks().0.first_chunk() {
        let chunk_length = u32::from_le_bytes(chunk_length) as usize;
        let offset = length - remaining.len();
        let body = &remaining[CHUNK_HEADER_BYTES..];
        let Some((chunk, rest)) = body.split_at_checked(chunk_length) else {
            bail!(
                "GLB chunk at offset {offset} declares {chunk_length} bytes; {} remain",
                body.len()
            );
        };
        match &chunk_type {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary_chunk = binary_chunk.or(Some(chunk)),
            _ => {}
        }
        remaining = rest;
    }
    let json = json.context("GLB file has no JSON chunk")?;
    Ok((json, binary_chunk.unwrap_or_default()))
}

fn check_required_extension(extension: &str) -> Result<()> {
    let remedy = match extension {
        "KHR_texture_transform" | "KHR_mesh_quantization" | "KHR_lights_punctual" => return Ok(()),
        // Every model uses the toys' lighting, so material extensions have no effect.
        _ if extension.starts_with("KHR_materials_") => return Ok(()),
        "KHR_draco_mesh_compression" => "without Draco compression",
        "EXT_meshopt_compression" | "KHR_meshopt_compression" => "without meshopt compression",
        "KHR_texture_basisu" => "with PNG or JPEG textures in place of KTX2",
        "EXT_texture_webp" => "with PNG or JPEG textures in place of WebP",
        _ => "without that extension",
    };
    bail!("required extension {extension:.80} is not supported; export the model {remedy}")
}
