//! The iOS [`Store`], in directories that are excluded from iCloud backups.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use objc2_foundation::NSHomeDirectory;
use picnic_locale::{Message, message};

use super::apple::backup;
use crate::{DirectoryStore, Store};

/// The private directory, and the export directory that the Files app shows.
pub struct IosStore(DirectoryStore, DirectoryStore);

impl IosStore {
    pub fn new() -> Self {
        let container = PathBuf::from(NSHomeDirectory().to_string());
        Self(
            DirectoryStore::new(container.join("Library/Application Support/Picnic")),
            DirectoryStore::new(container.join("Documents/Logs")),
        )
    }
}

impl Store for IosStore {
    fn load(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        self.0.load(name)
    }

    fn save(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        exclude_from_backups(&self.0)?;
        self.0.save(name, contents)
    }

    fn save_in_background(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        exclude_from_backups(&self.0)?;
        self.0.save_in_background(name, contents)
    }

    fn flush(&mut self, name: &str) -> Result<()> {
        self.0.flush(name)
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        self.0.remove(name)
    }

    fn export(&mut self, name: &str, contents: &[u8]) -> Result<Message> {
        exclude_from_backups(&self.1)?;
        self.1.save(name, contents)?;
        Ok(message!(
            "Saved as {name}, in the Files app under Picnic.",
            name = name
        ))
    }
}

/// Creates the directory of `store` and excludes it from backups. Callers write nothing if this
/// fails.
fn exclude_from_backups(store: &DirectoryStore) -> Result<()> {
    let path = store.path();
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))?;
    backup::exclude_directory(path)
        .with_context(|| format!("cannot exclude {} from backups", path.display()))
}
