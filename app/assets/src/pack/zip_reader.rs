//! Lists a zip from its central directory, and inflates no entry beyond its declared size.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use zip::read::{Config, OwnedZipFileEntry, ZipFileEntry};
use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, ZipReadOptions};

use super::paths;

const LOCAL_HEADER_SIGNATURE: &[u8] = b"PK\x03\x04";
const CORRUPT_ARCHIVE_MESSAGE: &str = "the pack file is corrupt or incomplete";

/// A file or directory entry in a zip archive.
pub struct ZipEntry<'a> {
    /// Normalised, `/`-separated path.
    pub path: String,
    /// Declared uncompressed size in bytes.
    pub size: usize,
    header: OwnedZipFileEntry,
    zip: &'a [u8],
}

pub fn list_entries(zip: &[u8]) -> Result<Vec<ZipEntry<'_>>> {
    // Unlike `ZipArchive`, this gives the entry count before allocating, and keeps duplicate names.
    let mut archive = match ZipIterable::try_new(Cursor::new(zip), Config::default()) {
        Ok(archive) => archive,
        Err(error) if zip.starts_with(LOCAL_HEADER_SIGNATURE) => {
            return Err(error).context(CORRUPT_ARCHIVE_MESSAGE);
        }
        Err(_) => bail!("the file is not a story pack; expected a zip archive"),
    };
    super::check_entry_count(archive.len())?;
    let mut entries = Vec::new();
    for header in archive.files().context(CORRUPT_ARCHIVE_MESSAGE)? {
        entries.push(ZipEntry::new(
            zip,
            header.context(CORRUPT_ARCHIVE_MESSAGE)?,
        )?);
    }
    // Rejects overlapping entries, which would inflate the same bytes repeatedly (a zip bomb).
    let compressed_sizes = entries
        .iter()
        .map(|entry| entry.header.as_ref().compressed_size());
    let compressed_total = compressed_sizes.fold(0, u64::saturating_add);
    ensure!(
        compressed_total <= zip.len() as u64,
        CORRUPT_ARCHIVE_MESSAGE
    );
    // The entry for the archive's root directory, `./`, has an empty path.
    entries.retain(|entry| !entry.path.is_empty());
    Ok(entries)
}

impl<'a> ZipEntry<'a> {
    fn new(zip: &'a [u8], header: ZipFileEntry<'a>) -> Result<Self> {
        let path = paths::normalize_path(&header.name().context(CORRUPT_ARCHIVE_MESSAGE)?);
        ensure!(
            !header.encrypted(),
            "{path:?} is encrypted; expected a zip without a password"
        );
        ensure!(
            !header.is_symlink(),
            "{path:?} is a symbolic link; a pack holds only regular files"
        );
        Ok(Self {
            path,
            size: header.size().try_into().unwrap_or(usize::MAX),
            header: header.into(),
            zip,
        })
    }

    /// Inflates the entry, and verifies its size and checksum.
    pub fn extract_bytes(&self) -> Result<Vec<u8>> {
        let (path, header) = (&self.path, self.header.as_ref());
        ensure!(
            [CompressionMethod::Stored, CompressionMethod::Deflated]
                .contains(&header.compression()),
            "{path} uses compression method {:?}; expected Stored or Deflate",
            header.compression()
        );
        let inflate = || {
            let (mut reader, mut bytes) = (Cursor::new(self.zip), Vec::new());
            let file = self
                .header
                .as_ref()
                .with_reader(&mut reader, ZipReadOptions::new());
            let mut bounded_reader = file.ok()?.take(header.size().saturating_add(1));
            bounded_reader.read_to_end(&mut bytes).ok()?;
            (bytes.len() == self.size).then_some(bytes)
        };
        inflate().with_context(|| {
            format!("{path} is corrupt: its data does not match its declared size or checksum")
        })
    }
}
