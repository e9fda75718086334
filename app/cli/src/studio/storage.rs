//! The studio's storage for a story directory.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use picnic_studio::StoryStorage;

/// Reads and writes the files under one directory, and follows no symbolic link out of it.
pub struct DirectoryStorage {
    root: PathBuf,
}

impl DirectoryStorage {
    /// Creates storage under `root`, which must be a canonical path.
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    /// Resolves symbolic links in `path`. Fails if the result is outside `root`.
    fn resolve_path(&self, path: &str) -> Result<PathBuf> {
        let full_path = self.root.join(path);
        let existing_ancestor = full_path
            .ancestors()
            .find_map(|ancestor| ancestor.canonicalize().ok());
        ensure!(
            existing_ancestor.is_some_and(|ancestor| ancestor.starts_with(&self.root)),
            "{path} is a symbolic link whose target is outside the story directory"
        );
        Ok(full_path.canonicalize().unwrap_or(full_path))
    }
}

impl StoryStorage for DirectoryStorage {
    fn read_file(&self, path: &str) -> Result<Option<Vec<u8>>> {
        match fs::read(self.resolve_path(path)?) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error).with_context(|| format!("cannot read {path}")),
        }
    }

    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let full_path = self.resolve_path(path)?;
        fs::create_dir_all(full_path.parent().unwrap_or(&self.root))
            .and_then(|()| picnic_assets::atomic_write::replace_file(&full_path, bytes))
            .with_context(|| format!("cannot write {path}"))
    }

    fn remove_file(&self, path: &str) -> Result<()> {
        fs::remove_file(self.resolve_path(path)?).with_context(|| format!("cannot remove {path}"))
    }
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn create_storage() -> (TempDir, DirectoryStorage) {
        let directory = TempDir::with_prefix("Zoë's story ").unwrap();
        let storage = DirectoryStorage::new(directory.path().canonicalize().unwrap());
        (directory, storage)
    }

    #[test]
    fn creates_replaces_and_removes_file_in_new_directory() {
        let (_directory, storage) = create_storage();
        let path = "scripts/my way.ron";
        assert_eq!(storage.read_file(path).unwrap(), None);
        for bytes in [b"old", b"new"] {
            storage.write_file(path, bytes).unwrap();
            assert_eq!(storage.read_file(path).unwrap().unwrap(), bytes);
        }
        storage.remove_file(path).unwrap();
        assert_eq!(storage.read_file(path).unwrap(), None);
    }

    #[cfg(unix)]
    #[test]
    fn rejects_write_through_link_out_of_directory() {
        let (directory, storage) = create_storage();
        let outside_directory = TempDir::new().unwrap();
        std::os::unix::fs::symlink(&outside_directory, directory.path().join("scripts")).unwrap();
        let error = storage.write_file("scripts/a.ron", b"()").unwrap_err();
        assert!(error.to_string().contains("target is outside"), "{error}");
        assert_eq!(fs::read_dir(&outside_directory).unwrap().count(), 0);
    }
}
