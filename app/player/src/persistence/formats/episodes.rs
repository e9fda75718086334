//! `episodes.ron`: every episode in one file, so that it is replaced atomically.

use anyhow::{Result, ensure};
use picnic_story::Episode;
use serde::{Deserialize, Serialize};

use super::read_versioned;
use crate::session::EpisodeLibrary;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "File")]
struct StoredEpisodes {
    version: u32,
    /// Each string is a serialised `Episode`, newest first.
    episodes: Vec<String>,
}

impl EpisodeLibrary {
    /// The file's name in the store.
    pub const FILE_NAME: &str = "episodes.ron";
    /// Maximum file size. An episode that would exceed it fails to save, as if the store were full.
    pub const MAX_BYTES: usize = 16 << 20;

    /// Parses the contents of [`EpisodeLibrary::FILE_NAME`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file: StoredEpisodes = read_versioned(bytes, VERSION, Self::MAX_BYTES)?;
        let episodes = file
            .episodes
            .iter()
            .zip(1_usize..)
            .map(|(text, episode_number)| {
                Episode::from_bytes(&format!("episode {episode_number}"), text.as_bytes())
            });
        Ok(Self::new(episodes.collect::<Result<_, _>>()?))
    }

    /// Serialises the library as RON. Fails if the text exceeds [`EpisodeLibrary::MAX_BYTES`].
    pub(crate) fn to_ron(&self) -> Result<String> {
        let file = StoredEpisodes {
            version: VERSION,
            episodes: self.episodes().iter().map(Episode::to_ron).collect(),
        };
        let pretty_config = ron::ser::PrettyConfig::default().escape_strings(false);
        let text = ron::ser::to_string_pretty(&file, pretty_config)?;
        ensure!(
            text.len() <= Self::MAX_BYTES,
            "{} would have {} bytes, which exceeds the limit of {} MB",
            Self::FILE_NAME,
            text.len(),
            Self::MAX_BYTES >> 20
        );
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deduplicates_episodes_and_round_trips_special_characters() {
        let text = r#"(version: 1, story: "Show", title: "Boats", scenes: [("Afloat", [])])"#;
        let mut library = EpisodeLibrary::default();
        for episode_number in (0..30).chain([29, 28]) {
            let mut episode = Episode::from_bytes("episode", text.as_bytes()).unwrap();
            episode.director = Some(format!("\"#{episode_number}"));
            library.add_episode(episode);
        }
        let names: Vec<_> = (library.episodes().iter())
            .filter_map(|episode| episode.director.as_deref())
            .collect();
        assert_eq!(names.len(), 30);
        assert_eq!(names[..3], ["\"#28", "\"#29", "\"#27"]);
        let text = library.to_ron().unwrap();
        assert_eq!(
            EpisodeLibrary::from_bytes(text.as_bytes())
                .unwrap()
                .episodes(),
            library.episodes()
        );
    }
}
