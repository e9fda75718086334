//! Synchronises the settings with the store, field by field.

use bevy::prelude::*;

use super::StorageProvider;
use super::storage::Storage;
use super::stored_file::StoredFile;
use crate::session::Settings;

#[derive(Resource)]
pub(super) struct SettingsFile {
    file: StoredFile,
    /// The file's content when it was last read or written.
    base: Settings,
}

impl Default for SettingsFile {
    fn default() -> Self {
        Self {
            file: StoredFile::new(Settings::FILE_NAME),
            base: Settings::default(),
        }
    }
}

pub(super) fn sync_settings<K: StorageProvider>(
    mut settings: ResMut<Settings>,
    mut settings_file: ResMut<SettingsFile>,
    mut storage: Storage<K>,
) {
    let SettingsFile { file, base } = &mut *settings_file;
    let is_modified = *settings != *base;
    if !storage.is_due(is_modified) {
        return;
    }
    _ = storage.with_store(|access| {
        let _lock = is_modified.then(|| access.store.lock()).transpose()?;
        if let Some(latest) = file
            .read_changes(access, Settings::from_bytes)?
            .into_value()
        {
            settings.merge(base, &latest);
            *base = latest;
        }
        if *settings != *base {
            file.write(access, settings.to_ron())?;
            *base = settings.clone();
        }
        Ok(())
    });
}
