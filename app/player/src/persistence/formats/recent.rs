//! `recent.ron`: the last story, the last mat, and the choice to play without one.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::read_versioned;
use crate::session::RecentUse;

const VERSION: u32 = 1;
const MAX_BYTES: usize = 16 << 10;

/// `web/src/device.ts` reads `virtual_table` before the player has loaded.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Recent", default)]
struct StoredRecentUse {
    version: u32,
    story: Option<String>,
    mat_story: Option<String>,
    virtual_table: bool,
}

impl RecentUse {
    pub(in crate::persistence) const FILE_NAME: &str = "recent.ron";

    pub(in crate::persistence) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let stored: StoredRecentUse = read_versioned(bytes, VERSION, MAX_BYTES)?;
        Ok(Self {
            story: stored.story,
            mat_story: stored.mat_story,
            uses_virtual_table: stored.virtual_table,
        })
    }

    pub(in crate::persistence) fn to_ron(&self) -> Result<String> {
        Ok(ron::to_string(&StoredRecentUse {
            version: VERSION,
            story: self.story.clone(),
            mat_story: self.mat_story.clone(),
            virtual_table: self.uses_virtual_table,
        })?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_round_trips() {
        let text = r#"(version:1,story:Some("bears"),mat_story:None,virtual_table:true)"#;
        let expected = RecentUse {
            story: Some("bears".into()),
            mat_story: None,
            uses_virtual_table: true,
        };
        assert_eq!(RecentUse::from_bytes(text.as_bytes()).unwrap(), expected);
        assert_eq!(expected.to_ron().unwrap(), text);
    }
}
