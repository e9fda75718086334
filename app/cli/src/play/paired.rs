//! `picnic play --pair`: runs the desktop player as a pairing client.

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use picnic_pairing::{PairingClient, PairingStatus, PairingUrl};
use picnic_player::{AppConfig, LoadedStory};

use crate::loader::{StoryAssets, StorySource};

/// Connects to the studio at `url`, and blocks until it has sent a story that loads.
pub fn connect_to_studio(url: &str) -> Result<AppConfig> {
    let pairing_url: PairingUrl = url.parse().context("--pair")?;
    let base_url = pairing_url.root_url();
    let (client, mut reported_error) = (PairingClient::connect(pairing_url)?, None);
    while !client.has_reloaded_story() {
        match client.status() {
            PairingStatus::Disconnected(cause) => {
                bail!("no studio responds at {base_url}: {cause}")
            }
            PairingStatus::Closed(reason) => bail!("cannot pair with {base_url}: {reason}"),
            PairingStatus::Connecting | PairingStatus::Paired => sleep(Duration::from_millis(20)),
        }
        if let Some(load_error) = client
            .load_error()
            .filter(|error| reported_error.as_ref() != Some(error))
        {
            eprintln!("{load_error}\nThe story starts once that error is fixed.");
            reported_error = Some(load_error);
        }
    }
    AppConfig::from_studio_link(client, |update| {
        let assets = StoryAssets::open(StorySource::from_pack_entries(
            update.name.as_ref(),
            update.files,
        ))?;
        LoadedStory::from_assets(&assets, assets.load_mat_image()?)
    })
}
