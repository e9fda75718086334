//! Stores [`RecentUse`]. It is read once, and the window that changes it last wins.

use bevy::prelude::*;

use super::StorageProvider;
use super::storage::Storage;
use super::stored_file::StoredFile;
use crate::session::RecentUse;

#[derive(Resource)]
pub(super) struct RecentUseFile {
    file: StoredFile,
    /// The value that was last loaded or written, or `None` before the first read.
    base: Option<RecentUse>,
}

impl Default for RecentUseFile {
    fn default() -> Self {
        Self {
            file: StoredFile::new(RecentUse::FILE_NAME),
            base: None,
        }
    }
}

pub(super) fn sync_recent_use<K: StorageProvider>(
    mut recent: ResMut<RecentUse>,
    mut recent_file: ResMut<RecentUseFile>,
    mut storage: Storage<K>,
) {
    let RecentUseFile { file, base } = &mut *recent_file;
    if base.as_ref() == Some(&*recent) || !storage.is_due(true) {
        return;
    }
    _ = storage.with_store(|access| {
        let latest = file.read_changes(access, RecentUse::from_bytes)?;
        match base {
            Some(_) => file.write(access, recent.to_ron()?)?,
            None => *recent = latest.into_value().unwrap_or_default(),
        }
        *base = Some(recent.clone());
        Ok(())
    });
}
