//! Persists the settings, each story's save, the play time, recent use, the log and the episodes.
//!
//! Several windows or tabs may share one store. Each file is therefore polled, and a change is
//! applied to the store's current content, never to a copy from start-up.

mod episodes;
mod formats;
mod log;
mod play_time;
mod recent;
mod saves;
mod settings;
mod storage;
mod stored_file;

use bevy::prelude::*;
pub(crate) use log::EventLog;
use picnic_platform::{DeviceLifecycle, Store};
use storage::PollTimer;

/// A non-send resource that provides a platform's store.
pub(crate) trait StorageProvider: 'static {
    fn store(&mut self) -> &mut dyn Store;
}

impl StorageProvider for DeviceLifecycle {
    fn store(&mut self) -> &mut dyn Store {
        DeviceLifecycle::store(self)
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl StorageProvider for picnic_platform::DirectoryStore {
    fn store(&mut self) -> &mut dyn Store {
        self
    }
}

/// Loads the stored data from `provider`, and adds the systems that write changes back.
pub(crate) fn install_persistence<K: StorageProvider>(app: &mut App, provider: K) {
    let systems = (
        storage::advance_poll_timer,
        log::collect_entries,
        settings::sync_settings::<K>,
        recent::sync_recent_use::<K>,
        saves::sync_saves::<K>,
        play_time::sync_play_time::<K>,
        episodes::sync_episodes::<K>,
        log::sync_log::<K>,
    );
    app.insert_non_send(provider)
        .init_resource::<PollTimer>()
        .init_resource::<settings::SettingsFile>()
        .init_resource::<recent::RecentUseFile>()
        .init_resource::<saves::SaveFiles>()
        .init_resource::<EventLog>()
        .add_systems(Last, systems.chain());
    // These files must be loaded before the first frame.
    let world = app.world_mut();
    (world.run_system_cached(settings::sync_settings::<K>))
        .and_then(|()| world.run_system_cached(recent::sync_recent_use::<K>))
        .and_then(|()| world.run_system_cached(saves::sync_saves::<K>))
        .expect("`build_app` must insert the resources that the sync systems read");
}
