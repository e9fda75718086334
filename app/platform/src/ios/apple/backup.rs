//! Excludes a directory from iCloud backups.

use std::path::Path;

use anyhow::{Context, Result};
use objc2_foundation::{NSNumber, NSURL, NSURLIsExcludedFromBackupKey};

/// Excludes `directory`, which must exist, and all of its future contents.
pub fn exclude_directory(directory: &Path) -> Result<()> {
    let url =
        NSURL::from_directory_path(directory).context("directory path is not a valid file URL")?;
    let is_excluded = NSNumber::new_bool(true);
    // SAFETY: The key is a constant, and takes a boolean number.
    Ok(unsafe {
        url.setResourceValue_forKey_error(Some(&is_excluded), NSURLIsExcludedFromBackupKey)
    }?)
}
