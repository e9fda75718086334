//! Writes a reproducible zip, with fixed timestamps and permissions.

use std::io::{Cursor, Write};

use anyhow::Result;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

/// These formats are already compressed, so they are stored without deflating.
const COMPRESSED_EXTENSIONS: [&str; 6] = [".ogg", ".opus", ".png", ".jpg", ".jpeg", ".webp"];

pub fn write_zip(files: &[(&str, &[u8])]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default()
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .unix_permissions(0o644);
    for &(path, bytes) in files {
        let lowercase_path = path.to_lowercase();
        let method = if COMPRESSED_EXTENSIONS
            .iter()
            .any(|extension| lowercase_path.ends_with(extension))
        {
            CompressionMethod::Stored
        } else {
            CompressionMethod::Deflated
        };
        zip.start_file(path, options.compression_method(method))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
