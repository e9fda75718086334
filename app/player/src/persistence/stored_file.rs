//! One file in the store: detects other windows' changes, and backs up content that is unreadable.

use anyhow::{Context, Result};
use bevy::prelude::*;

use super::storage::StoreAccess;

/// Every write must follow a successful [`StoredFile::read_changes`], so that no unread change is
/// overwritten.
pub(super) struct StoredFile {
    name: String,
    /// The bytes last read or written, or `None` if the file is missing.
    content: Option<Vec<u8>>,
    /// Whether `content` is from a background write that may yet fail.
    is_unconfirmed: bool,
}

pub(super) enum Change<T> {
    Unchanged,
    /// The file was deleted, or could not be parsed and has been backed up.
    Removed,
    Replaced(T),
}

impl<T: Default> Change<T> {
    /// Returns the new value, the default for `Removed`, or `None` for `Unchanged`.
    pub fn into_value(self) -> Option<T> {
        match self {
            Self::Unchanged => None,
            Self::Removed => Some(T::default()),
            Self::Replaced(value) => Some(value),
        }
    }
}

impl StoredFile {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            content: None,
            is_unconfirmed: false,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Compares the file with what was last read or written here, and parses it if it differs.
    pub fn read_changes<T, E: Into<anyhow::Error>>(
        &mut self,
        access: &mut StoreAccess,
        parse: impl FnOnce(&[u8]) -> Result<T, E>,
    ) -> Result<Change<T>> {
        self.confirm_write(access)?;
        let load_result = access.store.load(&self.name);
        let content = load_result.inspect_err(|_| access.has_unreadable_file = true)?;
        if content == self.content {
            return Ok(Change::Unchanged);
        }
        let file_change = match content.as_deref().map(|bytes| (bytes, parse(bytes))) {
            None => Change::Removed,
            Some((_, Ok(value))) => Change::Replaced(value),
            Some((bytes, Err(error))) => {
                access.has_unreadable_file = true;
                let (backup_name, error) = (self.create_backup(access, bytes)?, error.into());
                warn!(
                    "{} cannot be parsed and was backed up as {backup_name}: {error:#}",
                    self.name
                );
                Change::Removed
            }
        };
        self.content = content;
        Ok(file_change)
    }

    pub fn write(&mut self, access: &mut StoreAccess, text: String) -> Result<()> {
        access.store.save(&self.name, text.as_bytes())?;
        self.content = Some(text.into_bytes());
        Ok(())
    }

    /// Writes `text` asynchronously, unless it equals the current content.
    pub fn write_in_background(&mut self, access: &mut StoreAccess, text: String) -> Result<()> {
        if self.content.as_deref() != Some(text.as_bytes()) {
            (access.store).save_in_background(&self.name, text.as_bytes())?;
            (self.content, self.is_unconfirmed) = (Some(text.into_bytes()), true);
        }
        Ok(())
    }

    /// Deletes the file and its backups.
    pub fn remove(&mut self, access: &mut StoreAccess) -> Result<()> {
        for backup_name in list_backup_names(&self.name) {
            if access.store.load(&backup_name)?.is_none() {
                break;
            }
            access.store.remove(&backup_name)?;
        }
        access.store.remove(&self.name)?;
        self.content = None;
        Ok(())
    }

    /// If the last background write failed, starts it again and returns its error.
    fn confirm_write(&mut self, access: &mut StoreAccess) -> Result<()> {
        if let (true, Some(content)) = (self.is_unconfirmed, &self.content)
            && let Err(error) = access.store.flush(&self.name)
        {
            access.store.save_in_background(&self.name, content)?;
            return Err(error);
        }
        self.is_unconfirmed = false;
        Ok(())
    }

    /// Copies `bytes` to the first backup name that is unused or already holds them, and returns
    /// that name.
    fn create_backup(&self, access: &mut StoreAccess, bytes: &[u8]) -> Result<String> {
        let context = || format!("{} cannot be read or backed up", self.name);
        for backup_name in list_backup_names(&self.name) {
            if access
                .store
                .load(&backup_name)?
                .is_none_or(|existing_bytes| existing_bytes == bytes)
            {
                access
                    .store
                    .save(&backup_name, bytes)
                    .with_context(context)?;
                return Ok(backup_name);
            }
        }
        anyhow::bail!(context())
    }
}

fn list_backup_names(name: &str) -> impl Iterator<Item = String> {
    (1..).map(move |stored_number| match stored_number {
        1 => format!("{name}.unread"),
        _ => format!("{name}.unread-{stored_number}"),
    })
}

#[cfg(test)]
mod tests {
    use picnic_platform::{DirectoryStore, Store};

    use super::*;

    fn read_number(file: &mut StoredFile, store: &mut DirectoryStore) -> Result<Option<u8>> {
        let parse = |bytes: &[u8]| String::from_utf8_lossy(bytes).parse::<u8>();
        Ok(file
            .read_changes(&mut create_access(store), parse)?
            .into_value())
    }

    fn create_access(store: &mut DirectoryStore) -> StoreAccess<'_> {
        StoreAccess {
            store,
            has_unreadable_file: false,
        }
    }

    #[test]
    fn backs_up_each_corrupt_version_once() {
        let directory = tempfile::tempdir().unwrap();
        let mut store = DirectoryStore::new(directory.path());
        for text in ["first", "second", "second"] {
            store.save("save", text.as_bytes()).unwrap();
            let stored_number = read_number(&mut StoredFile::new("save"), &mut store);
            assert_eq!(stored_number.unwrap(), Some(0));
        }
        let backups = ["save.unread", "save.unread-2", "save.unread-3"];
        let expected = [Some("first".into()), Some("second".into()), None];
        assert_eq!(backups.map(|name| store.load(name).unwrap()), expected);
    }

    #[test]
    fn retries_failed_background_write_without_reporting_change() {
        let directory = tempfile::tempdir().unwrap();
        let (mut store, mut file) = (
            DirectoryStore::new(directory.path()),
            StoredFile::new("save"),
        );
        file.write(&mut create_access(&mut store), "1".into())
            .unwrap();
        let blocking_directory = directory.path().join(".save.draft");
        std::fs::create_dir(&blocking_directory).unwrap();
        (file.write_in_background(&mut create_access(&mut store), "2".into())).unwrap();
        assert!(read_number(&mut file, &mut store).is_err());

        std::fs::remove_dir(blocking_directory).unwrap();
        // The retry that the failure started may have run before the cause was removed.
        let file_change =
            read_number(&mut file, &mut store).or_else(|_| read_number(&mut file, &mut store));
        assert_eq!(file_change.unwrap(), None);
        assert_eq!(store.load("save").unwrap().unwrap(), b"2");
    }
}
