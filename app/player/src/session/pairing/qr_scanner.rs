//! Scans a studio's QR code with the app's camera, on request only.

use bevy::prelude::*;
use picnic_pairing::{PairingClient, QrScanner};
use picnic_vision::Frame;

use super::{ActiveNotice, Notice, ScanLoader, Severity, connect_to_studio};
use crate::schedule::AppSystems;

pub(super) fn plugin(app: &mut App) {
    let is_scanning = resource_exists::<ActiveScanner>.and_then(resource_exists::<ScanLoader>);
    app.add_systems(
        Update,
        connect_to_scanned_url
            .run_if(is_scanning)
            .in_set(AppSystems::HandleRequests),
    );
}

/// Present while scanning is active.
#[derive(Resource)]
pub(crate) struct ActiveScanner(QrScanner);

impl ActiveScanner {
    pub fn scan_frame(&self, frame: &Frame) {
        self.0
            .submit_frame([frame.width, frame.height], &frame.grey);
    }
}

/// Starts scanning, or stops it if it is active.
pub(crate) fn toggle_scanner(
    mut commands: Commands,
    active_scanner: Option<Res<ActiveScanner>>,
    mut notices: ResMut<ActiveNotice>,
) {
    if active_scanner.is_some() {
        return commands.remove_resource::<ActiveScanner>();
    }
    match QrScanner::spawn() {
        Ok(scanner) => commands.insert_resource(ActiveScanner(scanner)),
        Err(error) => notices.show_notice(create_error_notice(&error)),
    }
}

fn connect_to_scanned_url(
    mut commands: Commands,
    active_scanner: Res<ActiveScanner>,
    scan_loader: Res<ScanLoader>,
    mut notices: ResMut<ActiveNotice>,
) {
    match active_scanner
        .0
        .poll_result()
        .map(|scan_result| PairingClient::connect(scan_result?))
    {
        Some(Ok(link)) => {
            let load_story = scan_loader.0.clone();
            commands.remove_resource::<ActiveScanner>();
            commands.queue(|world: &mut World| connect_to_studio(world, link, load_story));
            notices.show_notice(Notice::new(Severity::Warning, "Calling the studio...", ""));
        }
        Some(Err(error)) => notices.show_notice(create_error_notice(&error)),
        None => {}
    }
}

fn create_error_notice(error: &anyhow::Error) -> Notice {
    Notice::new(Severity::Error, "It cannot pair", &format!("{error:#}"))
}
