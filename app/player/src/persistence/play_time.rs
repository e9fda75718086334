//! Stores the time played today, so that a restart or a second window does not reset the limit.

use bevy::prelude::*;
use chrono::{Local as LocalTime, NaiveDateTime, TimeDelta};

use super::StorageProvider;
use super::formats::StoredPlayTime;
use super::storage::Storage;
use super::stored_file::StoredFile;
use crate::session::{PlayTime, ScriptPlayback, Settings};

/// The local hour at which a play day starts, so that the limit does not reset at midnight.
const DAY_START_HOUR: i64 = 4;

fn get_play_day(now: NaiveDateTime) -> String {
    (now - TimeDelta::hours(DAY_START_HOUR)).date().to_string()
}

pub(super) struct PlayTimeFile {
    file: StoredFile,
    /// The file's content when it was last read or written.
    record: StoredPlayTime,
    /// The day that `PlayTime` counts.
    day: String,
}

impl Default for PlayTimeFile {
    fn default() -> Self {
        Self {
            file: StoredFile::new(StoredPlayTime::FILE_NAME),
            record: StoredPlayTime::default(),
            day: get_play_day(LocalTime::now().naive_local()),
        }
    }
}

pub(super) fn sync_play_time<K: StorageProvider>(
    settings: Res<Settings>,
    script: Res<ScriptPlayback>,
    mut play_time: ResMut<PlayTime>,
    mut play_time_file: Local<PlayTimeFile>,
    mut storage: Storage<K>,
) {
    let PlayTimeFile { file, record, day } = &mut *play_time_file;
    // A scripted run neither consumes play time nor is limited by it.
    if script.is_active()
        || !storage.is_due(play_time.is_expired != record.get_time_on(day).is_expired)
    {
        return;
    }
    let today = get_play_day(LocalTime::now().naive_local());
    if *day != today {
        (*day, *play_time) = (today, PlayTime::default());
    }
    _ = storage.with_store(|access| {
        if let Some(latest) = file
            .read_changes(access, StoredPlayTime::from_bytes)?
            .into_value()
        {
            play_time.merge(&record.get_time_on(day), &latest.get_time_on(day));
            *record = latest;
        }
        play_time.is_expired &= settings.play_limit_minutes > 0;
        if *play_time != record.get_time_on(day) {
            let latest = StoredPlayTime::new(day, &play_time);
            file.write_in_background(access, latest.to_ron()?)?;
            *record = latest;
        }
        Ok(())
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn play_day_starts_at_4_am() {
        for (now, expected) in [
            ("2027-02-28T19:30:00", "2027-02-28"),
            ("2027-03-01T03:59:59", "2027-02-28"),
            ("2027-03-01T04:00:00", "2027-03-01"),
        ] {
            assert_eq!(super::get_play_day(now.parse().unwrap()), expected);
        }
    }
}
