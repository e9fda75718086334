//! The pack format: a story directory as one zip file with a format version.
//!
//! [`write_pack`] is deterministic. [`read_pack`] also accepts a directory that a user has zipped,
//! and checks every limit before it inflates anything. This module does no disk I/O.

#[cfg(feature = "pack-builder")]
mod contents;
#[cfg(feature = "pack-builder")]
mod conversion;
#[cfg(feature = "pack-builder")]
mod image_metadata;
mod paths;
mod zip_reader;
#[cfg(not(target_arch = "wasm32"))]
mod zip_writer;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
#[cfg(feature = "pack-builder")]
pub use contents::{PackContents, collect_files, list_text_paths, list_visual_paths};
#[cfg(feature = "pack-builder")]
pub use conversion::MediaConverter;
#[cfg(feature = "pack-builder")]
pub use image_metadata::strip_metadata as strip_image_metadata;

use crate::file_names::{is_in_directory, split_audio_extension};

/// File extension of a pack.
pub const EXTENSION: &str = "picnic";
/// Maximum size of a pack, both compressed and uncompressed.
pub const MAX_BYTES: usize = 256 << 20;
/// Maximum uncompressed size of one file.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// Maximum number of files and directories in a pack.
pub const MAX_ENTRIES: usize = 20_000;

const VERSION: u32 = 1;
const VERSION_FILE: &str = "pack-version";

/// File contents, keyed by `/`-separated path relative to the story directory.
pub type PackFiles = BTreeMap<String, Arc<[u8]>>;

/// Returns true if `name` has the extension `.picnic` or `.zip`.
pub fn is_pack(name: &Path) -> bool {
    let extension = name.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case(EXTENSION) || extension.eq_ignore_ascii_case("zip")
}

/// Returns true if `bytes` begin like the output of [`write_pack`], whether or not the rest is
/// intact.
pub fn has_pack_header(bytes: &[u8]) -> bool {
    const FIRST_NAME_OFFSET: usize = 30;
    let first_name = bytes.get(FIRST_NAME_OFFSET..).unwrap_or_default();
    bytes.starts_with(b"PK\x03\x04") && first_name.starts_with(VERSION_FILE.as_bytes())
}

/// Returns true if a pack can hold a file at `path`. Hidden files and nested packs are excluded.
pub fn is_packable_path(path: &str) -> bool {
    path != VERSION_FILE && !paths::is_hidden_or_system_file(path) && !is_pack(Path::new(path))
}

/// Packs the `files` that [`is_packable_path`] accepts. Fails if [`read_pack`] would reject the
/// result.
#[cfg(not(target_arch = "wasm32"))]
pub fn write_pack(files: &PackFiles) -> Result<Vec<u8>> {
    let version = format!("{VERSION}\n");
    let packable_files = files.iter().filter(|(path, _)| is_packable_path(path));
    let entries: Vec<_> = [(VERSION_FILE, version.as_bytes())]
        .into_iter()
        .chain(packable_files.map(|(path, bytes)| (path.as_str(), &**bytes)))
        .collect();
    check_entries(entries.iter().map(|(path, bytes)| (*path, bytes.len())))?;
    let pack = zip_writer::write_zip(&entries)?;
    check_pack_size(&pack)?;
    Ok(pack)
}

/// Extracts the files of `pack`. Errors do not include its name; the caller adds that.
pub fn read_pack(pack: &[u8]) -> Result<PackFiles> {
    check_pack_size(pack)?;
    let mut entries = zip_reader::list_entries(pack)?;
    // A newer format may have other limits, so the version is checked first.
    let root_prefix =
        paths::find_root_prefix(entries.iter().map(|entry| entry.path.as_str())).to_owned();
    let version_path = format!("{root_prefix}{VERSION_FILE}");
    let version_entry = entries.iter().find(|entry| entry.path == version_path);
    let is_packed = version_entry.map(check_version).transpose()?.is_some();
    check_entries(
        entries
            .iter()
            .map(|entry| (entry.path.as_str(), entry.size)),
    )?;
    entries.retain(|entry| !entry.path.ends_with('/'));
    let mut files = PackFiles::new();
    for entry in entries {
        if let Some(path) = entry
            .path
            .strip_prefix(&root_prefix)
            .filter(|path| is_packable_path(path))
            .filter(|path| !(is_packed && is_undecodable_recording(path)))
        {
            files.insert(path.to_owned(), entry.extract_bytes()?.into());
        }
    }
    Ok(files)
}

/// Release 0.1.0 packed recordings of every format and ignored most, so a phone must still open a
/// pack that holds one.
fn is_undecodable_recording(path: &str) -> bool {
    is_in_directory(path, "voices")
        && split_audio_extension(path).is_some_and(|(_, format)| !format.is_decodable())
}

fn check_pack_size(pack: &[u8]) -> Result<()> {
    let limit_mb = MAX_BYTES >> 20;
    ensure!(
        pack.len() <= MAX_BYTES,
        "the pack has {} bytes, over the limit of {limit_mb} MB",
        pack.len()
    );
    Ok(())
}

fn check_version(entry: &zip_reader::ZipEntry) -> Result<()> {
    let format_version_error = || {
        format!(
            "{VERSION_FILE} does not hold a version number; expected an integer such as {VERSION}"
        )
    };
    ensure!(entry.size <= 16, format_version_error());
    let text = String::from_utf8(entry.extract_bytes()?).with_context(format_version_error)?;
    let version: u32 = text
        .trim()
        .parse()
        .ok()
        .with_context(format_version_error)?;
    ensure!(
        version <= VERSION,
        "the pack has format version {version}; expected at most {VERSION}; update Picnic"
    );
    Ok(())
}

fn check_entry_count(entry_count: usize) -> Result<()> {
    ensure!(
        entry_count <= MAX_ENTRIES,
        "the pack has {entry_count} entries, over the limit of {MAX_ENTRIES}"
    );
    Ok(())
}

/// Validates the paths and the limits. Each entry is a path and an uncompressed size.
fn check_entries<'a>(entries: impl ExactSizeIterator<Item = (&'a str, usize)>) -> Result<()> {
    check_entry_count(entries.len())?;
    let (mut paths_by_lowercase, mut total_bytes) = (BTreeMap::new(), 0);
    for (path, size) in entries {
        paths::validate_path(path)?;
        // Story paths are case-insensitive, as are most file systems.
        if let Some(other_path) = paths_by_lowercase.insert(path.to_lowercase(), path) {
            anyhow::bail!(
                "the pack has both {other_path:?} and {path:?}; paths must be unique, ignoring case"
            );
        }
        let limit_mb = MAX_FILE_BYTES >> 20;
        ensure!(
            size <= MAX_FILE_BYTES,
            "{path} has {size} bytes, over the limit of {limit_mb} MB for one file"
        );
        total_bytes += size;
        let limit_mb = MAX_BYTES >> 20;
        ensure!(
            total_bytes <= MAX_BYTES,
            "the pack's uncompressed size is at least {total_bytes} bytes, over the limit of {limit_mb} MB"
        );
    }
    Ok(())
}
