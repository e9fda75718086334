//! A story's source files, with undo and redo stacks for edits.

use anyhow::{Context, Result, bail, ensure};
use picnic_compiler::edit::{SourceEdit, SourceFiles};

use crate::StoryStorage;

const READ_ONLY_MESSAGE: &str =
    "This story is not a directory. To edit a copy: picnic new NAME --from STORY";

/// The story that the studio edits.
pub struct StoryProject {
    name: String,
    storage: Option<Box<dyn StoryStorage>>,
    files: Vec<(String, Vec<u8>)>,
    /// Parsed from the most recent `files` that had valid syntax.
    sources: SourceFiles,
    has_valid_syntax: bool,
    /// Each edit with its display label.
    undo_stack: Vec<(String, SourceEdit)>,
    redo_stack: Vec<(String, SourceEdit)>,
    last_edit: Option<SourceEdit>,
}

impl StoryProject {
    /// Creates a project from the `(path, bytes)` source `files` that were read from `storage`.
    /// Without `storage` the project is read-only. `name` appears in messages.
    pub fn new(
        name: String,
        storage: Option<Box<dyn StoryStorage>>,
        files: Vec<(String, Vec<u8>)>,
    ) -> Self {
        let (sources, undo_stack, redo_stack) = Default::default();
        let mut project = Self {
            name,
            storage,
            files,
            sources,
            has_valid_syntax: false,
            undo_stack,
            redo_stack,
            last_edit: None,
        };
        project.parse_sources();
        project
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn sources(&self) -> &SourceFiles {
        &self.sources
    }

    pub(crate) fn is_writable(&self) -> bool {
        self.storage.is_some()
    }

    /// Returns the message that explains why editing is disabled, or `None` if it is enabled.
    pub(crate) fn get_read_only_reason(&self) -> Option<&'static str> {
        match (self.is_writable(), self.has_valid_syntax) {
            (false, _) => Some(READ_ONLY_MESSAGE),
            (_, false) => {
                Some("A source file has a syntax error. Fix it, or undo, to edit here again.")
            }
            _ => None,
        }
    }

    /// Returns the labels of the next undo and the next redo.
    pub(crate) fn get_undo_redo_labels(&self) -> [Option<&str>; 2] {
        [&self.undo_stack, &self.redo_stack].map(|stack| Some(stack.last()?.0.as_str()))
    }

    /// Replaces the cached files. Returns true if `files` contains an external change.
    pub(crate) fn update_files(&mut self, files: Vec<(String, Vec<u8>)>) -> bool {
        // `files` may have been read before `last_edit` was written.
        let is_stale = self.last_edit.as_ref().is_some_and(|edit| {
            let reloaded_bytes = files
                .iter()
                .find(|file| file.0 == edit.path)
                .map(|file| &file.1);
            reloaded_bytes != edit.after.as_ref()
                && self
                    .storage()
                    .and_then(|storage| storage.read_file(&edit.path))
                    .is_ok_and(|bytes| bytes == edit.after)
        });
        let has_changed = !is_stale && files != self.files;
        if has_changed {
            self.files = files;
            self.parse_sources();
        }
        has_changed
    }

    fn parse_sources(&mut self) {
        let parse_result = SourceFiles::parse(&self.name, self.files.clone());
        self.has_valid_syntax = parse_result.map(|sources| self.sources = sources).is_ok();
    }

    pub(crate) fn apply_edit(&mut self, label: String, edit: SourceEdit) -> Result<Option<String>> {
        if let Some(reason) = self.get_read_only_reason() {
            bail!(reason);
        } else if edit.before == edit.after {
            return Ok(None);
        }
        self.write_edit(&edit)?;
        let message = format!("{label}: saved in {}", edit.path);
        self.undo_stack.push((label, edit));
        self.redo_stack.clear();
        Ok(Some(message))
    }

    pub(crate) fn undo(&mut self) -> Result<Option<String>> {
        let Some((label, edit)) = self.undo_stack.last().cloned() else {
            return Ok(None);
        };
        if self.storage()?.read_file(&edit.path)? != edit.after {
            // Drop the conflicting edit, which would otherwise block undo of earlier edits to other
            // files.
            self.undo_stack.pop();
        }
        self.write_edit(&edit.into_inverse())?;
        self.redo_stack.extend(self.undo_stack.pop());
        Ok(Some(format!("{label}: undone")))
    }

    pub(crate) fn redo(&mut self) -> Result<Option<String>> {
        let Some((label, edit)) = self.redo_stack.last().cloned() else {
            return Ok(None);
        };
        self.write_edit(&edit)?;
        self.undo_stack.extend(self.redo_stack.pop());
        Ok(Some(format!("{label}: redone")))
    }

    /// Writes `script` to `scripts/{name}.ron` and returns that path. Fails if the file exists.
    pub(crate) fn save_script(&self, name: &str, script: &str) -> Result<String> {
        let name = name.trim().trim_end_matches(".ron");
        let is_allowed = |character: char| character.is_alphanumeric() || " -_".contains(character);
        ensure!(
            !name.is_empty() && name.chars().all(is_allowed),
            "a script needs a name of letters, digits, spaces and dashes; got `{name}`"
        );
        let path = format!("scripts/{name}.ron");
        ensure!(
            self.storage()?.read_file(&path)?.is_none(),
            "{path} already exists; choose another name"
        );
        self.storage()?.write_file(&path, script.as_bytes())?;
        Ok(path)
    }

    /// Writes `edit` only if the file still equals `edit.before`, so external changes are never
    /// overwritten.
    fn write_edit(&mut self, edit: &SourceEdit) -> Result<()> {
        let SourceEdit {
            path,
            before,
            after,
            ..
        } = edit;
        ensure!(
            self.storage()?.read_file(path)? == *before,
            "{path} has been changed in another editor, so it was not overwritten"
        );
        match after {
            Some(bytes) => self.storage()?.write_file(path, bytes)?,
            None => self.storage()?.remove_file(path)?,
        }
        self.files.retain(|file| file.0 != *path);
        self.files
            .extend(after.clone().map(|bytes| (path.clone(), bytes)));
        self.files.sort();
        self.last_edit = Some(edit.clone());
        self.parse_sources();
        Ok(())
    }

    fn storage(&self) -> Result<&dyn StoryStorage> {
        self.storage.as_deref().context(READ_ONLY_MESSAGE)
    }
}
