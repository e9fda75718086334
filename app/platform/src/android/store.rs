//! The Android [`Store`]: the app's private directory, and an external directory for exports that
//! is visible over USB.

use anyhow::{Context, Result};
use picnic_locale::Message;

use crate::{DirectoryStore, Store};

pub struct AndroidStore {
    pub private: DirectoryStore,
    pub shared: Option<DirectoryStore>,
}

impl Store for AndroidStore {
    fn load(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        self.private.load(name)
    }

    fn save(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        self.private.save(name, contents)
    }

    fn save_in_background(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        self.private.save_in_background(name, contents)
    }

    fn flush(&mut self, name: &str) -> Result<()> {
        self.private.flush(name)
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        self.private.remove(name)
    }

    fn export(&mut self, name: &str, contents: &[u8]) -> Result<Message> {
        let shared = self
            .shared
            .as_mut()
            .context("external storage is unavailable")?;
        shared.export(name, contents)
    }
}
