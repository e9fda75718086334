//! `play-time.ron`: the time played on one day.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::read_versioned;
use crate::session::PlayTime;

const VERSION: u32 = 1;
const MAX_BYTES: usize = 1 << 10;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Record")]
pub(in crate::persistence) struct StoredPlayTime {
    version: u32,
    /// The local date, as `YYYY-MM-DD`.
    day: String,
    ticks: u32,
    applause_ticks: u32,
    is_over: bool,
    /// Absent from the files of the first release.
    #[serde(default)]
    total_ticks: u32,
}

impl StoredPlayTime {
    pub const FILE_NAME: &str = "play-time.ron";

    pub fn new(day: &str, play_time: &PlayTime) -> Self {
        Self {
            version: VERSION,
            day: day.to_owned(),
            ticks: play_time.ticks,
            applause_ticks: play_time.ending_ticks,
            is_over: play_time.is_expired,
            total_ticks: play_time.total_ticks,
        }
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        read_versioned(bytes, VERSION, MAX_BYTES)
    }

    pub fn to_ron(&self) -> Result<String> {
        Ok(ron::to_string(self)?)
    }

    /// Returns the stored time if it was counted on `day`, and zero otherwise.
    pub fn get_time_on(&self, day: &str) -> PlayTime {
        match self.day == day {
            true => PlayTime {
                ticks: self.ticks,
                ending_ticks: self.applause_ticks,
                is_expired: self.is_over,
                total_ticks: self.total_ticks.max(self.ticks),
            },
            false => PlayTime::default(),
        }
    }
}
