//! Appends to the log while a parent has it on, and exports or erases it on request.

use std::collections::VecDeque;

use anyhow::Result;
use bevy::prelude::*;
use picnic_locale::{Message, message};
use picnic_story::{Log, LogEntry};

use super::StorageProvider;
use super::storage::{Storage, StoreAccess};
use super::stored_file::StoredFile;
use crate::schedule::{FAILURE_MESSAGE, LogRequest};
use crate::session::{LogEntryMessage, SessionControl, Settings};

/// The event log. Present only if the platform has a store.
#[derive(Resource)]
pub(crate) struct EventLog {
    last_segment: LogSegment,
    /// Entries that have not been written to the store, each with its story's title.
    unsaved: VecDeque<(String, LogEntry)>,
    /// The result of the last export or erasure, as text for a parent.
    pub status_message: Option<Message>,
}

struct LogSegment {
    index: usize,
    file: StoredFile,
    log: Log,
}

impl LogSegment {
    fn new(index: usize) -> Self {
        Self {
            index,
            file: StoredFile::new(Log::format_segment_name(index)),
            log: Log::default(),
        }
    }

    fn reload_last_segment(&mut self, access: &mut StoreAccess) -> Result<()> {
        let parse = |bytes: &[u8]| Log::from_bytes(&Log::format_segment_name(self.index), bytes);
        if let Some(latest) = self.file.read_changes(access, parse)?.into_value() {
            self.log = latest;
        }
        Ok(())
    }
}

impl Default for EventLog {
    fn default() -> Self {
        Self {
            last_segment: LogSegment::new(0),
            unsaved: VecDeque::new(),
            status_message: None,
        }
    }
}

impl EventLog {
    pub fn is_empty(&self) -> bool {
        let LogSegment { index, log, .. } = &self.last_segment;
        *index == 0 && log.entry_count() == 0 && self.unsaved.is_empty()
    }

    /// Reloads the last segment. Another window may have appended to it, started a new one, or
    /// erased them all.
    fn reload_last_segment(&mut self, access: &mut StoreAccess) -> Result<()> {
        let mut has_segment = |index| {
            anyhow::Ok(
                access
                    .store
                    .load(&Log::format_segment_name(index))?
                    .is_some(),
            )
        };
        let mut index = self.last_segment.index;
        while has_segment(index + 1)? {
            index += 1;
        }
        while index > 0 && !has_segment(index)? {
            index -= 1;
        }
        if index != self.last_segment.index {
            self.last_segment = LogSegment::new(index);
        }
        self.last_segment.reload_last_segment(access)
    }

    fn write_unsaved(&mut self, access: &mut StoreAccess) -> Result<()> {
        let _lock = access.store.lock()?;
        self.reload_last_segment(access)?;
        while !self.unsaved.is_empty() {
            if self.last_segment.log.is_full() {
                self.last_segment = LogSegment::new(self.last_segment.index + 1);
            }
            let (mut log, mut added_count) = (self.last_segment.log.clone(), 0);
            while let Some((title, entry)) =
                self.unsaved.get(added_count).filter(|_| !log.is_full())
            {
                log.add_entry(title, entry.clone());
                added_count += 1;
            }
            self.last_segment.file.write(access, log.to_ron())?;
            self.last_segment.log = log;
            self.unsaved.drain(..added_count);
        }
        Ok(())
    }

    fn export_log(
        &mut self,
        access: &mut StoreAccess,
        name: &str,
        format: fn(&Log) -> String,
    ) -> Result<Message> {
        self.reload_last_segment(access)?;
        let mut log = Log::default();
        for mut segment in (0..=self.last_segment.index).map(LogSegment::new) {
            segment.reload_last_segment(access)?;
            log.append(segment.log);
        }
        for (title, entry) in &self.unsaved {
            log.add_entry(title, entry.clone());
        }
        access.store.export(name, format(&log).as_bytes())
    }

    /// Deletes the segments in reverse order, so that an interruption leaves no gap.
    fn erase_log(&mut self, access: &mut StoreAccess) -> Result<Message> {
        let _lock = access.store.lock()?;
        self.reload_last_segment(access)?;
        for mut segment in (0..=self.last_segment.index).rev().map(LogSegment::new) {
            segment.file.remove(access)?;
        }
        *self = Self::default();
        Ok(message!("Erased."))
    }
}

pub(super) fn collect_entries(
    settings: Res<Settings>,
    mut session: SessionControl,
    mut entries: MessageReader<LogEntryMessage>,
    mut event_log: ResMut<EventLog>,
) {
    let is_logging = settings.is_logging_enabled && !session.is_scripted();
    if is_logging {
        let title = &session.story().title;
        let titled_entries = entries
            .read()
            .map(|entry| (title.clone(), LogEntry::clone(entry)));
        event_log.unsaved.extend(titled_entries);
    } else {
        entries.clear();
    }
    if !is_logging || event_log.is_empty() {
        session.restart_log();
    }
}

pub(super) fn sync_log<K: StorageProvider>(
    mut event_log: ResMut<EventLog>,
    mut requests: MessageReader<LogRequest>,
    mut storage: Storage<K>,
) {
    for request in requests.read() {
        let status_message = storage.with_store(|access| match request {
            LogRequest::ExportCsv => event_log.export_log(access, Log::CSV_FILE_NAME, Log::to_csv),
            LogRequest::ExportJson => {
                event_log.export_log(access, Log::JSON_FILE_NAME, Log::to_json)
            }
            LogRequest::Erase => event_log.erase_log(access),
        });
        event_log.status_message = Some(status_message.unwrap_or(FAILURE_MESSAGE));
    }
    let is_modified = !event_log.unsaved.is_empty();
    if storage.is_due(is_modified) {
        _ = storage.with_store(|access| match is_modified {
            true => event_log.write_unsaved(access),
            false => event_log.reload_last_segment(access),
        });
    }
}
