//! Schedules store accesses and reports their failures.

use anyhow::Result;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use picnic_platform::Store;

use super::StorageProvider;
use crate::schedule::DeviceErrorToast;

/// Polling is needed because a browser gives no final frame in which to write.
const POLL_INTERVAL_SECONDS: f32 = 1.0;

/// Schedules the reads of other windows' changes, the periodic writes and the retries.
#[derive(Resource)]
pub(super) struct PollTimer {
    elapsed_seconds: f32,
    is_due: bool,
    /// Set by a failure, until the next poll.
    is_backing_off: bool,
}

impl Default for PollTimer {
    fn default() -> Self {
        Self {
            elapsed_seconds: POLL_INTERVAL_SECONDS,
            is_due: true,
            is_backing_off: false,
        }
    }
}

pub(super) fn advance_poll_timer(
    time: Res<Time<Real>>,
    exits: MessageReader<AppExit>,
    mut poll_timer: ResMut<PollTimer>,
) {
    poll_timer.elapsed_seconds += time.delta_secs();
    poll_timer.is_due = poll_timer.elapsed_seconds >= POLL_INTERVAL_SECONDS || !exits.is_empty();
    if poll_timer.is_due {
        (poll_timer.elapsed_seconds, poll_timer.is_backing_off) = (0.0, false);
    }
}

/// The store, for the duration of one [`Storage::with_store`] call.
pub(super) struct StoreAccess<'a> {
    pub store: &'a mut dyn Store,
    /// Set when a file could not be read or parsed.
    pub has_unreadable_file: bool,
}

#[derive(SystemParam)]
pub(super) struct Storage<'w, K: StorageProvider> {
    provider: NonSendMut<'w, K>,
    poll_timer: ResMut<'w, PollTimer>,
    error_toasts: MessageWriter<'w, DeviceErrorToast>,
}

impl<K: StorageProvider> Storage<'_, K> {
    /// Returns true at each poll, and at once for an urgent change unless the store just failed.
    pub fn is_due(&self, is_urgent: bool) -> bool {
        self.poll_timer.is_due || is_urgent && !self.poll_timer.is_backing_off
    }

    /// Runs `operation` and reports its failure. The caller keeps its changes for a retry.
    pub fn with_store<T>(
        &mut self,
        operation: impl FnOnce(&mut StoreAccess) -> Result<T>,
    ) -> Result<T> {
        let mut access = StoreAccess {
            store: self.provider.store(),
            has_unreadable_file: false,
        };
        let result = operation(&mut access);
        if let Err(error) = &result {
            warn_once!("storage access failed: {error:#}");
            self.poll_timer.is_backing_off = true;
        }
        if access.has_unreadable_file {
            self.error_toasts.write(DeviceErrorToast::LoadFailed);
        } else if result.is_err() {
            self.error_toasts.write(DeviceErrorToast::SaveFailed);
        }
        result
    }
}
