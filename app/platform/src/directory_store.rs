//! A [`Store`] backed by a directory, which several processes may share.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use atomic_write_file::AtomicWriteFile;
use picnic_locale::{Message, message};

use crate::Store;

/// The lock file that is held while a temporary file is in use.
const WRITE_LOCK: &str = ".write.lock";
/// The lock file that the caller of [`Store::lock`] holds across its reads and writes.
const UPDATE_LOCK: &str = ".update.lock";

/// The app's private directory. It is created by the first write.
pub struct DirectoryStore {
    path: PathBuf,
    background_writes: BTreeMap<String, JoinHandle<Result<()>>>,
}

impl DirectoryStore {
    /// Creates a store in the directory `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            background_writes: BTreeMap::new(),
        }
    }

    /// Returns the directory's path.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

fn acquire_lock(directory: &Path, name: &str) -> io::Result<File> {
    fs::create_dir_all(directory)?;
    let file = File::create(directory.join(name))?;
    file.lock()?;
    Ok(file)
}

/// Deletes the temporary files that a killed process left while it wrote `name`.
fn remove_temporary_files(directory: &Path, name: &str) -> io::Result<()> {
    let prefix = format!(".{name}.");
    for entry in directory.read_dir()? {
        let entry = entry?;
        if entry
            .file_name()
            .as_encoded_bytes()
            .starts_with(prefix.as_bytes())
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Replaces the file `name` atomically and durably.
fn replace_file(directory: &Path, name: &str, contents: &[u8]) -> Result<()> {
    let path = directory.join(name);
    let write_locked = || {
        let _lock = acquire_lock(directory, WRITE_LOCK)?;
        remove_temporary_files(directory, name)?;
        let mut file = AtomicWriteFile::open(&path)?;
        file.write_all(contents)?;
        file.commit()
    };
    write_locked().with_context(|| format!("cannot write {}", path.display()))
}

impl Store for DirectoryStore {
    fn load(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path.join(name);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            result => (result.map(Some)).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    fn save(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        // The earlier write must finish first. This one supersedes its result.
        _ = self.flush(name);
        replace_file(&self.path, name, contents)
    }

    fn save_in_background(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        _ = self.flush(name);
        let (directory, file_name, contents) =
            (self.path.clone(), name.to_owned(), contents.to_vec());
        let writer = thread::Builder::new()
            .name("store".into())
            .spawn(move || replace_file(&directory, &file_name, &contents))?;
        self.background_writes.insert(name.to_owned(), writer);
        Ok(())
    }

    fn flush(&mut self, name: &str) -> Result<()> {
        let Some(writer) = self.background_writes.remove(name) else {
            return Ok(());
        };
        let to_panic_error = |_| anyhow!("the thread that writes {name} panicked");
        writer.join().map_err(to_panic_error)?
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        _ = self.flush(name);
        let path = self.path.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            result => result.with_context(|| format!("cannot delete {}", path.display())),
        }
    }

    fn lock(&mut self) -> Result<Option<File>> {
        let lock = acquire_lock(&self.path, UPDATE_LOCK).map(Some);
        lock.with_context(|| format!("cannot lock {}", self.path.display()))
    }

    fn export(&mut self, name: &str, contents: &[u8]) -> Result<Message> {
        self.save(name, contents)?;
        Ok(message!(
            "Saved as {path}",
            path = self.path.join(name).display()
        ))
    }
}

impl Drop for DirectoryStore {
    fn drop(&mut self) {
        for writer in std::mem::take(&mut self.background_writes).into_values() {
            if let Ok(Err(error)) = writer.join() {
                log::warn!("{error:#}");
            }
        }
    }
}
