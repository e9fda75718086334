//! The designer overlay: a button beside the drawer's, the arc list that it opens, and notices.

mod arc_list;
mod notice;

use bevy::prelude::*;
pub(super) use notice::NoticeBottom;
use picnic_pairing::PairingStatus;

use crate::input::{ButtonId, DesignerButton};
use crate::render::UiLayer;
use crate::schedule::{AppScreen, AppSystems};
use crate::session::ModalState;
use crate::session::pairing::{Severity, StudioConnection};
use crate::ui::drawing::{UiPainter, icons};
use crate::ui::menu::{Menu, MenuSystems, open_on_press};
use crate::ui::theme::{CREAM, GOLD, GREEN, PINK};

/// The designer overlay's accent colour, which no child-facing screen uses.
const PURPLE: [u8; 3] = [142, 104, 216];

pub(crate) fn plugin(app: &mut App) {
    let open_arc_list = open_on_press(Menu::ArcList, |press| {
        press.button == ButtonId::Designer(DesignerButton::Open)
    });
    app.add_plugins((notice::plugin, arc_list::plugin))
        .add_systems(
            Update,
            (
                open_arc_list.in_set(MenuSystems::HandlePresses),
                draw_open_button.in_set(AppSystems::LayoutUi),
            ),
        );
}

fn get_severity_colour(severity: Severity) -> [u8; 3] {
    match severity {
        Severity::Success => GREEN,
        Severity::Warning => GOLD,
        Severity::Error => PINK,
    }
}

/// Returns the severity and description of the pairing status.
fn describe_connection(connection: &StudioConnection) -> (Severity, &'static str) {
    match connection.status {
        PairingStatus::Connecting => (Severity::Warning, "Calling the studio..."),
        PairingStatus::Paired if connection.get_error().is_some() => {
            (Severity::Error, "The last good draft")
        }
        PairingStatus::Paired => (Severity::Success, "Paired with the studio"),
        PairingStatus::Disconnected(_) => (Severity::Warning, "The studio does not answer"),
        PairingStatus::Closed(_) => (Severity::Error, "No longer paired"),
    }
}

fn draw_open_button(
    (screen, modal): (Res<State<AppScreen>>, ModalState),
    connection: Option<Res<StudioConnection>>,
    mut painter: UiPainter,
) {
    if modal.is_open() || !screen.has_started() {
        return;
    }
    let unit = painter.projection.ui_unit();
    let position =
        painter.get_edge_position(23.5, painter.projection.safe_area().min.y + 8.5 * unit);
    painter.draw_badge(
        UiLayer::Menu,
        icons::draw_skip,
        PURPLE,
        (position, 6.0 * unit),
    );
    painter.hit_areas.add_disc(
        ButtonId::Designer(DesignerButton::Open),
        UiLayer::Menu,
        position,
        6.0 * unit,
    );
    if let Some(connection) = connection {
        let indicator_position = position + 4.4 * unit;
        let colour = get_severity_colour(describe_connection(&connection).0);
        painter
            .shapes
            .draw_disc(UiLayer::Menu, indicator_position, 2.5 * unit, CREAM, 1.0);
        painter
            .shapes
            .draw_disc(UiLayer::Menu, indicator_position, 1.8 * unit, colour, 1.0);
    }
}
