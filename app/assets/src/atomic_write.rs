//! Atomic file writes: a reader never observes partial content.
//!
//! The temporary file and the rename are `tempfile`'s. `atomic-write-file` is not used because it
//! cannot refuse to overwrite, replaces a symlink instead of its target, and always calls `fchmod`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Atomically replaces the file at `path` with `bytes`. Preserves its permissions, and follows
/// symlinks.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let metadata = path.metadata().ok();
    // Renaming would destroy a pipe or a device, such as /dev/stdout.
    if metadata
        .as_ref()
        .is_some_and(|metadata| !metadata.is_file())
    {
        return fs::write(path, bytes);
    }
    let permissions = metadata.map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("the file is read-only"));
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    write_temporary_file(&path, bytes, permissions)?.persist(&path)?;
    Ok(())
}

/// Atomically creates the file at `path`. Fails if it already exists.
pub fn create_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_temporary_file(path, bytes, None)?.persist_noclobber(path)?;
    Ok(())
}

/// Atomically writes `bytes` to `path` as a file that only its owner can read, whatever the
/// permissions of an existing file. A symlink at `path` is replaced, not followed.
pub fn write_private_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A `NamedTempFile` is created with mode 0600, so no other user can ever open it.
    let mut temporary_file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    temporary_file.write_all(bytes)?;
    temporary_file.as_file().sync_all()?;
    temporary_file.persist(path)?;
    Ok(())
}

fn write_temporary_file(
    path: &Path,
    bytes: &[u8],
    permissions: Option<fs::Permissions>,
) -> io::Result<NamedTempFile> {
    let directory = path.parent().unwrap_or(path);
    // `tempfile_in` is not used, because it creates files with mode 0600.
    let mut temporary_file =
        tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    // Some mounts give every file the same permissions, and refuse to set them.
    let default_permissions = temporary_file.as_file().metadata()?.permissions();
    if let Some(permissions) = permissions.filter(|permissions| *permissions != default_permissions)
    {
        temporary_file.as_file().set_permissions(permissions)?;
    }
    temporary_file.write_all(bytes)?;
    temporary_file.as_file().sync_all()?;
    Ok(temporary_file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaces_file_without_leaving_temporary_file() {
        let directory = tempfile::tempdir().unwrap();
        let [path, reference_path] =
            ["Zoë's mat.pdf", "plain"].map(|name| directory.path().join(name));
        fs::write(&reference_path, "").unwrap();
        create_file(&path, b"the old mat").unwrap();
        replace_file(&path, b"new").unwrap();
        assert!(create_file(&path, b"another").is_err());
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(
            path.metadata().unwrap().permissions(),
            reference_path.metadata().unwrap().permissions()
        );
        assert!(replace_file(directory.path(), b"new").is_err());
        assert!(replace_file(&directory.path().join("missing/mat.pdf"), b"new").is_err());
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
    }

    #[cfg(unix)]
    #[test]
    fn preserves_permissions_and_rejects_read_only_file() {
        use std::os::unix::fs::PermissionsExt;

        let file = NamedTempFile::new().unwrap();
        let path = file.path();
        replace_file(path, b"mine").unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        fs::set_permissions(path, fs::Permissions::from_mode(0o444)).unwrap();
        let error = replace_file(path, b"theirs").unwrap_err();
        assert_eq!(error.to_string(), "the file is read-only");
        assert_eq!(fs::read(path).unwrap(), b"mine");
    }
}
