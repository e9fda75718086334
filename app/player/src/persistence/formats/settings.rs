//! `settings.ron`: the parents' settings.

use anyhow::Result;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

use super::read_versioned;
use crate::session::Settings;

const VERSION: u32 = 1;
/// File size limit, far larger than any file that the app writes.
const MAX_BYTES: usize = 64 << 10;

/// A missing field takes the value of `Settings::default`.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Settings", default)]
struct StoredSettings {
    version: u32,
    volume: u8,
    captions: bool,
    less_motion: bool,
    left_handed: bool,
    minutes: u8,
    language: String,
    logs: bool,
    director: String,
    asks_smiley: bool,
    asks_ladder: bool,
}

impl Default for StoredSettings {
    fn default() -> Self {
        Settings::default().into()
    }
}

impl From<Settings> for StoredSettings {
    fn from(settings: Settings) -> Self {
        Self {
            version: VERSION,
            volume: settings.volume,
            captions: settings.has_captions,
            less_motion: settings.is_motion_reduced,
            left_handed: settings.is_left_handed,
            minutes: settings.play_limit_minutes,
            language: settings.language,
            logs: settings.is_logging_enabled,
            director: settings.director_name,
            asks_smiley: settings.has_smiley_rating,
            asks_ladder: settings.has_ladder_rating,
        }
    }
}

impl From<StoredSettings> for Settings {
    fn from(stored_settings: StoredSettings) -> Self {
        Self {
            volume: stored_settings.volume.min(Self::MAX_VOLUME),
            has_captions: stored_settings.captions,
            is_motion_reduced: stored_settings.less_motion,
            is_left_handed: stored_settings.left_handed,
            play_limit_minutes: stored_settings.minutes,
            language: stored_settings.language,
            is_logging_enabled: stored_settings.logs,
            director_name: stored_settings.director,
            has_smiley_rating: stored_settings.asks_smiley,
            has_ladder_rating: stored_settings.asks_ladder,
        }
    }
}

impl Settings {
    pub const FILE_NAME: &str = "settings.ron";

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        read_versioned::<StoredSettings>(bytes, VERSION, MAX_BYTES).map(Self::from)
    }

    pub fn to_ron(&self) -> String {
        ron::ser::to_string_pretty(&StoredSettings::from(self.clone()), PrettyConfig::default())
            .expect("every `StoredSettings` field is serialisable as RON")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_version_1_with_any_line_ending() {
        let text = "(\n version: 1,\n volume: 2,\n captions: false,\n less_motion: true,\n left_handed: true,\n minutes: 20,\n)";
        let expected = Settings {
            volume: 2,
            has_captions: false,
            is_motion_reduced: true,
            is_left_handed: true,
            play_limit_minutes: 20,
            ..Settings::default()
        };
        let with_bom_and_crlf = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for text in [text, &with_bom_and_crlf, &expected.to_ron()] {
            assert_eq!(Settings::from_bytes(text.as_bytes()).unwrap(), expected);
        }
    }

    #[test]
    fn rejects_corrupt_and_newer_files() {
        let deeply_nested = format!("(extra: {})", "[".repeat(50_000));
        for text in [
            &b"(volume: 2, cap"[..],
            b"(version: 2)",
            b"\xff\xfe",
            b"",
            deeply_nested.as_bytes(),
        ] {
            assert!(Settings::from_bytes(text).is_err());
        }
        assert_eq!(
            Settings::from_bytes(b"(volume: 99)")
                .unwrap()
                .compute_gain(),
            1.0
        );
    }
}
