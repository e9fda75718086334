//! Writes a site into a directory, and changes no file that an earlier `publish` did not write.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use picnic_assets::atomic_write;
use serde::{Deserialize, Serialize};

use super::site_files::{PAGE_PATH, SiteFiles};
use crate::input;
use crate::loader::SITE_RECORD_PATH;

const RECORD_VERSION: u32 = 1;
const MAX_RECORD_BYTES: usize = 16 << 20;
/// The stems of what a new repository or a file manager may have added, beside hidden files.
const REPOSITORY_FILE_STEMS: [&str; 6] =
    ["CNAME", "README", "LICENSE", "LICENCE", "Thumbs", "desktop"];

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    paths: BTreeSet<String>,
}

pub struct OutputDirectory {
    root: PathBuf,
    owned_paths: BTreeSet<String>,
}

impl OutputDirectory {
    /// Fails unless `root` is absent, is an earlier output, or has only a repository's usual files.
    pub fn open(root: &Path) -> Result<Self> {
        let record_path = root.join(SITE_RECORD_PATH);
        let owned_paths = if record_path.exists() {
            read_record(&record_path).with_context(|| {
                let path = record_path.display();
                format!("{path} is not a valid list of the site's files; choose another --output")
            })?
        } else {
            check_unused(root)?;
            BTreeSet::new()
        };
        let root = root.to_owned();
        Ok(Self { root, owned_paths })
    }

    /// Replaces the earlier site with `files`. The page is written after the files that it refers
    /// to, and stale files are deleted after it, so an interruption leaves a complete site.
    pub fn replace_site(self, files: &SiteFiles) -> Result<()> {
        let new_paths: BTreeSet<_> = files.0.keys().cloned().collect();
        let all_paths = &self.owned_paths | &new_paths;
        for path in &all_paths {
            self.check_no_symlink(path)?;
        }
        let mut changed_files: Vec<_> = (files.0.iter())
            .filter(|&(path, bytes)| !fs::read(self.root.join(path)).is_ok_and(|old| old == *bytes))
            .collect();
        for (path, _) in &changed_files {
            let file = self.root.join(path);
            ensure!(
                !file.exists() || file.is_file() && self.owned_paths.contains(*path),
                "{} was not written by `picnic publish`, so it is not replaced; move it, or choose another --output",
                file.display()
            );
        }

        self.write_record(all_paths)?;
        changed_files.sort_by_key(|(path, _)| (*path == PAGE_PATH, !path.contains('/')));
        for (path, bytes) in changed_files {
            self.write_file(path, bytes)?;
        }
        for path in self.owned_paths.difference(&new_paths) {
            self.delete_file(path)?;
        }
        self.write_record(new_paths)
    }

    /// Fails if writing or deleting `path` would follow a link, which may leave the directory.
    fn check_no_symlink(&self, path: &str) -> Result<()> {
        for file in iter_ancestors(path).map(|ancestor| self.root.join(ancestor)) {
            ensure!(
                !file.is_symlink(),
                "{} is a symbolic link, which is not followed; remove it, or choose another --output",
                file.display()
            );
        }
        Ok(())
    }

    fn write_record(&self, paths: BTreeSet<String>) -> Result<()> {
        let version = RECORD_VERSION;
        self.check_no_symlink(SITE_RECORD_PATH)?;
        self.write_file(
            SITE_RECORD_PATH,
            &serde_json::to_vec_pretty(&Record { version, paths })?,
        )
    }

    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().unwrap_or(&self.root))
            .and_then(|()| atomic_write::replace_file(&file, bytes))
            .with_context(|| format!("cannot write {}", file.display()))
    }

    /// Also deletes the directories that this leaves empty.
    fn delete_file(&self, path: &str) -> Result<()> {
        let file = self.root.join(path);
        if file.is_file() {
            fs::remove_file(&file).with_context(|| format!("cannot delete {}", file.display()))?;
        }
        for directory in iter_ancestors(path).skip(1) {
            // This fails for a directory that has other files.
            _ = fs::remove_dir(self.root.join(directory));
        }
        Ok(())
    }
}

/// Returns true if `path` can name only a visible file below the directory that it is joined to.
pub fn is_plain_relative_path(path: &str) -> bool {
    !path.contains(['\\', ':'])
        && path
            .split('/')
            .all(|part| !part.is_empty() && !part.starts_with('.'))
}

/// Yields the relative `path`, and then each directory in it.
fn iter_ancestors(path: &str) -> impl Iterator<Item = &Path> {
    Path::new(path)
        .ancestors()
        .filter(|ancestor| !ancestor.as_os_str().is_empty())
}

fn read_record(path: &Path) -> Result<BTreeSet<String>> {
    let Record { version, paths } =
        serde_json::from_slice(&input::read_file(path, MAX_RECORD_BYTES)?)?;
    ensure!(
        version <= RECORD_VERSION,
        "the list has version {version}; expected at most {RECORD_VERSION}; update Picnic"
    );
    if let Some(path) = paths.iter().find(|path| !is_plain_relative_path(path)) {
        bail!("the path {path:?} is hidden, or outside the site");
    }
    Ok(paths)
}

fn check_unused(root: &Path) -> Result<()> {
    let format_read_error = || format!("--output {} cannot be read as a directory", root.display());
    let entries = match root.read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.with_context(format_read_error)?,
    };
    for entry in entries {
        let file_name = entry.with_context(format_read_error)?.file_name();
        let file_name = file_name.to_string_lossy();
        let stem = file_name.split('.').next().unwrap_or_default();
        ensure!(
            stem.is_empty()
                || REPOSITORY_FILE_STEMS
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(stem)),
            "{} holds {file_name:?}, and is not an output of `picnic publish`; choose a new or empty directory as --output",
            root.display()
        );
    }
    Ok(())
}
