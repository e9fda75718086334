//! Reports the checker's progress on standard error.

use std::io::{IsTerminal, Write, stderr};
use std::path::Path;
use std::time::{Duration, Instant};

use picnic_analysis::check::Coverage;

use super::report::format_count;

pub struct ProgressReporter {
    name: String,
    last_update: Instant,
    /// On a terminal one line is overwritten; otherwise a new line is appended every 3 s.
    is_terminal: bool,
}

impl ProgressReporter {
    pub fn new(story_path: &Path) -> Self {
        let (name, is_terminal) = (story_path.display().to_string(), stderr().is_terminal());
        _ = write!(
            stderr(),
            "Checking {name}{}",
            if is_terminal { "" } else { "\n" }
        );
        Self {
            name,
            last_update: Instant::now(),
            is_terminal,
        }
    }

    pub fn report_coverage(&mut self, coverage: Coverage) {
        let (interval_ms, prefix, suffix) = if self.is_terminal {
            (100, "\r", "")
        } else {
            (3000, "", "\n")
        };
        if self.last_update.elapsed() >= Duration::from_millis(interval_ms) {
            self.last_update = Instant::now();
            let (states, games) = (
                format_count(coverage.state_count, "state"),
                format_count(coverage.game_count as usize, "game"),
            );
            _ = write!(
                stderr(),
                "{prefix}Checking {}: {states}, {games}{suffix}",
                self.name
            );
        }
    }
}

impl Drop for ProgressReporter {
    fn drop(&mut self) {
        if self.is_terminal {
            _ = write!(stderr(), "\r\x1b[K");
        }
    }
}
