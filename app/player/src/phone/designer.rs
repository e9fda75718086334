//! The phone systems of a designer build.

use bevy::prelude::*;
use picnic_pairing::PairingStatus;
use picnic_platform::DeviceLifecycle;

use super::background::{BackgroundSource, BackgroundState};
use super::lifecycle::IdleSeconds;
use crate::schedule::{AppSystems, MarkersChanged};
use crate::session::StoryCatalog;
use crate::session::pairing::StudioConnection;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(reload_markers)
        .add_systems(Update, prevent_idle.in_set(AppSystems::ReadInput));
    #[cfg(not(target_arch = "wasm32"))]
    app.add_systems(Update, scan_pairing_code.in_set(AppSystems::ReadInput));
}

/// Sends the catalog's current markers to the tracker, and redraws the background.
fn reload_markers(
    _: On<MarkersChanged>,
    catalog: Res<StoryCatalog>,
    mut lifecycle: NonSendMut<DeviceLifecycle>,
    mut background: ResMut<BackgroundState>,
) {
    let (markers, _) = catalog.config.collect_markers();
    lifecycle.set_markers(&markers);
    background.source = BackgroundSource::None;
}

/// Resets the idle timer while paired, because the phone is untouched while the designer types.
fn prevent_idle(pairing: Option<Res<StudioConnection>>, mut idle: ResMut<IdleSeconds>) {
    if pairing.is_some_and(|pairing| pairing.status == PairingStatus::Paired) {
        idle.0 = 0.0;
    }
}

/// Scans the camera frame for a pairing QR code. The background swaps buffers with it, so it is one
/// frame old.
#[cfg(not(target_arch = "wasm32"))]
fn scan_pairing_code(
    scanner: Option<Res<crate::session::pairing::ActiveScanner>>,
    background: Res<BackgroundState>,
) {
    if let Some(scanner) = scanner.filter(|_| background.source == BackgroundSource::Camera) {
        scanner.scan_frame(&background.tracked_frame.camera_frame.frame);
    }
}
