//! The fourth settings page, on a phone: adding a story from a pack, and the diagnostics.

use bevy::prelude::*;
use picnic_locale::tr;

use super::page::{Control, ParentPage, Row, add_page};
use crate::input::ButtonId;
use crate::schedule::{DiagnosticsReport, DiagnosticsRequest};
use crate::session::{AppTexts, StoryCatalog};
use crate::ui::menu::{Menu, MenuPressed};

pub(super) fn plugin(app: &mut App) {
    add_page(app, Menu::MoreSettings, describe_page, handle_press);
}

fn describe_page(
    catalog: Res<StoryCatalog>,
    diagnostics: Option<Res<DiagnosticsReport>>,
    texts: Res<AppTexts>,
) -> ParentPage {
    let mut rows = Vec::new();
    if let Some(pack_import) = &catalog.config.pack_import {
        let open_button = (pack_import.open_file_picker)
            .map(|_| Control::new(ButtonId::OpenPack, tr!(texts, "Add or remove")));
        rows.push(Row::new_buttons(
            tr!(texts, "More stories"),
            Vec::from_iter(open_button),
        ));
        let lines = pack_import
            .status_lines
            .iter()
            .map(|line| texts.translate(line));
        rows.push(Row::new_note(Vec::from_iter(lines).join("\n")));
    }
    if diagnostics.is_some() {
        let button = Control::new(ButtonId::Diagnostics, tr!(texts, "Show details"));
        // A host has a dialog of its own, from which text can be copied.
        let button = match catalog.config.ui_host {
            Some(_) => button,
            None => button.with_link(Menu::Diagnostics),
        };
        rows.push(Row::new_buttons(tr!(texts, "Something wrong?"), [button]));
    }
    ParentPage::new_settings(
        &texts,
        tr!(texts, "More"),
        rows,
        Some(Menu::EpisodeSettings),
        None,
    )
}

fn handle_press(
    press: On<MenuPressed>,
    catalog: Res<StoryCatalog>,
    mut diagnostics_requests: MessageWriter<DiagnosticsRequest>,
) {
    let open_file_picker =
        (catalog.config.pack_import.as_ref()).and_then(|import| import.open_file_picker);
    match (press.button, open_file_picker) {
        (ButtonId::OpenPack, Some(open_file_picker)) => open_file_picker(),
        (ButtonId::Diagnostics, _) => _ = diagnostics_requests.write(DiagnosticsRequest::Show),
        _ => {}
    }
}
