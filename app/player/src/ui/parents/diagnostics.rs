//! The diagnostics page of the Android and iOS apps.

use bevy::prelude::*;
use picnic_locale::{Message, message, tr};
use picnic_platform::DiagnosticsSection;

use super::page::{Control, ParentPage, Row, add_page};
use crate::input::ButtonId;
use crate::schedule::{DiagnosticsReport, DiagnosticsRequest};
use crate::session::AppTexts;
use crate::ui::menu::{Menu, MenuPressed};

/// A longer fact is cut short on the page. The exported text has all of it.
const MAX_FACT_CHARACTERS: usize = 30;
const PRIVACY_NOTE: Message = message!("Nothing here is personal, and nothing is sent.");

pub(super) fn plugin(app: &mut App) {
    add_page(app, Menu::Diagnostics, describe_page, handle_press);
}

fn describe_page(report: If<Res<DiagnosticsReport>>, texts: Res<AppTexts>) -> ParentPage {
    let sections = (report.sections.iter())
        .map(|section| (section.title.to_owned(), format_facts(section)))
        .collect();
    let export_button = Control::new(ButtonId::ExportDiagnostics, tr!(texts, "Save as text"));
    let rows = vec![
        Row::Facts { sections },
        Row::new_buttons(tr!(texts, "For a bug report"), [export_button]),
        Row::new_note(texts.translate(report.status_message.as_ref().unwrap_or(&PRIVACY_NOTE))),
    ];
    ParentPage::new_settings(
        &texts,
        tr!(texts, "Details"),
        rows,
        Some(Menu::MoreSettings),
        None,
    )
}

fn format_facts(section: &DiagnosticsSection) -> String {
    let format_fact = |(name, value): &(&str, String)| {
        let line = format!("{name}: {value}");
        match line.char_indices().nth(MAX_FACT_CHARACTERS) {
            Some((end_index, _)) => format!("{}...", &line[..end_index]),
            None => line,
        }
    };
    let lines: Vec<_> = section.facts.iter().map(format_fact).collect();
    lines.join("\n")
}

fn handle_press(press: On<MenuPressed>, mut requests: MessageWriter<DiagnosticsRequest>) {
    if press.button == ButtonId::ExportDiagnostics {
        requests.write(DiagnosticsRequest::Export);
    }
}
