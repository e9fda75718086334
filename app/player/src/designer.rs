//! The designer build's additions: pairing, the overlay, and the overlay's commands.

use bevy::prelude::*;
use picnic_compiler::Command;

use crate::input::{ButtonId, ButtonPressed, DesignerButton};
use crate::schedule::AppSystems;
use crate::session::pairing::{self, ActiveNotice, Notice};
use crate::session::{SessionControl, StoryCatalog};
use crate::ui;

pub(crate) fn plugin(app: &mut App) {
    if app
        .world()
        .resource::<StoryCatalog>()
        .config
        .designer
        .is_none()
    {
        return;
    }
    app.add_plugins((pairing::plugin, ui::designer::plugin))
        .add_systems(
            Update,
            handle_designer_buttons.in_set(AppSystems::HandleButtons),
        );
}

fn handle_designer_buttons(mut commands: Commands, mut presses: MessageReader<ButtonPressed>) {
    for press in presses.read() {
        match press.button {
            ButtonId::Designer(DesignerButton::Jump(arc_index)) => {
                commands.run_system_cached_with(jump_to_arc, arc_index)
            }
            #[cfg(not(target_arch = "wasm32"))]
            ButtonId::Designer(DesignerButton::Scan) => {
                commands.run_system_cached(pairing::toggle_scanner)
            }
            _ => {}
        }
    }
}

fn jump_to_arc(
    In(arc_index): In<usize>,
    mut session: SessionControl,
    mut notices: ResMut<ActiveNotice>,
) {
    let Some(command) = session
        .story()
        .arcs
        .names()
        .nth(arc_index)
        .map(Command::jump_to)
    else {
        return;
    };
    if let Err(diagnostics) = session.execute_command(&command) {
        notices.show_notice(Notice::from_command_error(&diagnostics.to_string()));
    }
}
