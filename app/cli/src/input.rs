//! Reads user-supplied files. Every error includes the path.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use picnic_assets::MAX_IMAGE_BYTES;
use picnic_vision::MarkerImage;

pub fn read_marker_image(path: &Path) -> Result<MarkerImage> {
    MarkerImage::decode(&read_file(path, MAX_IMAGE_BYTES)?)
        .with_context(|| path.display().to_string())
}

/// Reads the file at `path`. Fails if it exceeds `max_bytes`.
pub fn read_file(path: &Path, max_bytes: usize) -> Result<Vec<u8>> {
    let format_size_error = || {
        format!(
            "{} is over the size limit of {} MB",
            path.display(),
            max_bytes >> 20
        )
    };
    let format_read_error = || format!("{} cannot be read", path.display());
    let file = File::open(path).with_context(format_read_error)?;
    ensure!(
        file.metadata().with_context(format_read_error)?.len() <= max_bytes as u64,
        format_size_error()
    );
    // A pipe reports no length, so the read is bounded too.
    let mut bytes = Vec::new();
    (file.take(max_bytes as u64 + 1).read_to_end(&mut bytes)).with_context(format_read_error)?;
    ensure!(bytes.len() <= max_bytes, format_size_error());
    Ok(bytes)
}

/// Returns `relative_path` in the working directory if it exists, otherwise beside the executable,
/// as in a release archive.
pub fn find_site_directory(relative_path: &str) -> PathBuf {
    let executable = std::env::current_exe().and_then(|path| path.canonicalize());
    let bundled_directory = executable
        .ok()
        .map(|path| path.with_file_name(relative_path));
    (bundled_directory.filter(|path| path.is_dir() && !Path::new(relative_path).exists()))
        .unwrap_or(relative_path.into())
}
