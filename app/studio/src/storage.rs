//! The studio's only access to a story's files.

use anyhow::Result;

/// Writable storage for one story. Each `path` is relative to the story's root, with `/` as the
/// separator. Errors are shown to the designer, and should name `path`.
pub trait StoryStorage: Send + Sync {
    /// Returns the current contents of `path`, or `None` if it does not exist.
    fn read_file(&self, path: &str) -> Result<Option<Vec<u8>>>;
    /// Atomically creates or replaces `path`, with any missing parent directories.
    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<()>;
    /// Deletes `path`.
    fn remove_file(&self, path: &str) -> Result<()>;
}
