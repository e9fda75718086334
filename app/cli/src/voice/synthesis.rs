//! Executes a recording plan, in an order that is safe to interrupt.
//!
//! A file counts as user-recorded unless the index has its hash. A row is therefore written before
//! its file and removed after it.

use std::fmt;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use picnic_assets::voice_over::{RecordingIndex, Recordings, hash_bytes};

use super::plan::{
    GeneratedRecording, PlannedLine, RecordingPlan, RecordingStatus, build_index_entry,
};
use super::request::SynthesisRequest;
use crate::input;

pub trait Synthesiser {
    /// Installs and starts the engine. Not called if there is nothing to synthesise.
    fn start_engine(&mut self) -> Result<()>;

    /// Returns the Ogg Opus file for one request.
    fn synthesise_line(&mut self, request: &SynthesisRequest) -> Result<Vec<u8>>;
}

#[derive(Debug, Default, PartialEq)]
pub struct SynthesisSummary {
    pub recorded_count: usize,
    pub unchanged_count: usize,
    pub user_recorded_count: usize,
    pub removed_count: usize,
}

impl fmt::Display for SynthesisSummary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            recorded_count,
            unchanged_count,
            user_recorded_count,
            removed_count,
        } = self;
        write!(
            formatter,
            "{recorded_count} recorded, {unchanged_count} unchanged, {user_recorded_count} by people, {removed_count} removed"
        )
    }
}

pub fn execute_plan(
    plan: RecordingPlan,
    root: &Path,
    synthesiser: &mut impl Synthesiser,
) -> Result<SynthesisSummary> {
    let mut store = RecordingStore {
        root,
        index: plan.index,
        index_path: plan.index_path,
    };
    let (mut summary, mut pending_lines) = (SynthesisSummary::default(), Vec::new());
    for line in &plan.lines {
        match line.status {
            RecordingStatus::UserRecorded(..) => summary.user_recorded_count += 1,
            RecordingStatus::Generated(_) => summary.unchanged_count += 1,
            RecordingStatus::Outdated(_) | RecordingStatus::Missing => pending_lines.push(line),
            RecordingStatus::Silent | RecordingStatus::Untranslated => {}
        }
    }
    if !pending_lines.is_empty() {
        synthesiser.start_engine()?;
    }
    for line in &pending_lines {
        let PlannedLine { speaker, text, .. } = line;
        summary.recorded_count += 1;
        eprintln!(
            "[{}/{}] {speaker}: {text}",
            summary.recorded_count,
            pending_lines.len()
        );
        (synthesiser
            .synthesise_line(&line.request)
            .and_then(|bytes| store.save_recording(line, &bytes)))
        .with_context(|| format!("cannot record {speaker}'s \"{text}\""))?;
    }
    for recording in &plan.stale_recordings {
        summary.removed_count += usize::from(store.remove_recording(recording)?);
    }
    store.write_index()?;
    Ok(summary)
}

struct RecordingStore<'a> {
    root: &'a Path,
    index: RecordingIndex,
    index_path: String,
}

impl RecordingStore<'_> {
    fn save_recording(&mut self, line: &PlannedLine, bytes: &[u8]) -> Result<()> {
        let entry = build_index_entry(bytes, Some(line.request.compute_hash()))?;
        if let RecordingStatus::Outdated(outdated_recording) = &line.status {
            self.remove_recording(outdated_recording)?;
        }
        let relative_path = line.name.to_generated_path();
        self.create_parent_directories(&relative_path)?;
        self.index.0.insert(line.name.clone(), entry);
        self.write_index()?;
        let path = self.root.join(relative_path);
        picnic_assets::atomic_write::create_file(&path, bytes)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Deletes `recording` unless it has changed since planning. Returns true if it was deleted.
    fn remove_recording(&mut self, recording: &GeneratedRecording) -> Result<bool> {
        let path = self.root.join(&recording.path);
        let bytes = input::read_file(&path, Recordings::MAX_BYTES);
        let is_unmodified =
            bytes.is_ok_and(|bytes| hash_bytes(&bytes) == recording.entry.content_hash);
        if is_unmodified {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            // Succeeds only if the speaker's directory is now empty.
            _ = path.parent().map(fs::remove_dir);
        }
        if self.index.0.get(&recording.name) == Some(&recording.entry) {
            self.index.0.remove(&recording.name);
        }
        Ok(is_unmodified)
    }

    fn write_index(&self) -> Result<()> {
        let (path, text) = (self.root.join(&self.index_path), self.index.to_string());
        self.reject_symlinks(&self.index_path)?;
        let is_up_to_date = match crate::input::read_file(&path, 64 << 20) {
            Ok(existing_bytes) => existing_bytes == text.as_bytes(),
            Err(_) => self.index.0.is_empty(),
        };
        if is_up_to_date {
            return Ok(());
        }
        self.create_parent_directories(&self.index_path)?;
        picnic_assets::atomic_write::replace_file(&path, text.as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Fails if any component of `relative_path` is a symlink, because the loader would not follow
    /// it.
    fn reject_symlinks(&self, relative_path: &str) -> Result<()> {
        let mut paths = Path::new(relative_path)
            .ancestors()
            .map(|ancestor| self.root.join(ancestor));
        let link = paths.find(|path| path != self.root && path.is_symlink());
        ensure!(
            link.is_none(),
            "{} is a symbolic link; expected a regular file or directory",
            link.unwrap_or_default().display()
        );
        Ok(())
    }

    /// Creates the parent directories of `relative_path`.
    fn create_parent_directories(&self, relative_path: &str) -> Result<()> {
        self.reject_symlinks(relative_path)?;
        let directory =
            (self.root).join(Path::new(relative_path).parent().unwrap_or(Path::new("")));
        fs::create_dir_all(&directory)
            .with_context(|| format!("cannot create {}", directory.display()))
    }
}
