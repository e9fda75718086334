//! The second settings page: the language, restarting the story, and the play log.

use bevy::prelude::*;
use picnic_locale::{Message, message, tr};

use super::language_row::{describe_languages, list_language_tags};
use super::page::{Control, ControlStyle, ParentPage, Row, add_page};
use crate::input::{ButtonId, EraseTarget};
use crate::persistence::EventLog;
use crate::schedule::LogRequest;
use crate::session::{AppTexts, Settings, StoryCatalog, StorySession};
use crate::ui::menu::{Menu, MenuPressed};

const LOG_NOTE: Message =
    message!("The diary lists what was chosen, and when. It stays on this device.");

pub(super) fn plugin(app: &mut App) {
    add_page(app, Menu::StorySettings, describe_page, handle_press);
}

/// `log` is `None` on a platform without storage.
fn describe_page(
    (catalog, settings): (Res<StoryCatalog>, Res<Settings>),
    log: Option<Res<EventLog>>,
    (session, menu): (Res<StorySession>, Res<State<Menu>>),
    texts: Res<AppTexts>,
    mut has_history: Local<bool>,
) -> ParentPage {
    // This builds two initial states, so it runs only when the page opens.
    if menu.is_changed() {
        *has_history = session.has_history();
    }
    let create_confirmed_button = |target, label| {
        Control::new(ButtonId::Confirm(target), label).with_link(Menu::Confirmation(target))
    };
    let mut rows = vec![describe_languages(&catalog, &settings, &texts)];
    let title = catalog.translate_title(catalog.get_index_and_count().0, &settings);
    let restart_button = create_confirmed_button(EraseTarget::Progress, tr!(texts, "Start again"));
    let erase_history_button = has_history.then(|| {
        create_confirmed_button(EraseTarget::History, tr!(texts, "Forget earlier plays"))
            .with_style(ControlStyle::Destructive)
    });
    let story_buttons = std::iter::once(restart_button).chain(erase_history_button);
    rows.push(Row::new_buttons(title, Vec::from_iter(story_buttons)));
    if let Some(log) = log {
        let is_logging = settings.is_logging_enabled;
        rows.push(Row::new_switch(
            ButtonId::Log,
            tr!(texts, "Keep a play diary"),
            is_logging,
        ));
        if !log.is_empty() {
            let export_buttons = [
                Control::new(ButtonId::LogAsCsv, tr!(texts, "As a table")),
                Control::new(ButtonId::LogAsJson, tr!(texts, "For programmers")),
            ];
            let erase_button = create_confirmed_button(EraseTarget::Log, tr!(texts, "Erase"))
                .with_style(ControlStyle::Destructive);
            rows.push(Row::new_buttons(tr!(texts, "Save a copy"), export_buttons));
            rows.push(Row::new_buttons(
                tr!(texts, "The whole diary"),
                [erase_button],
            ));
        }
        rows.push(Row::new_note(
            texts.translate(log.status_message.as_ref().unwrap_or(&LOG_NOTE)),
        ));
    }
    let (previous, next) = (Menu::GeneralSettings, Menu::EpisodeSettings);
    ParentPage::new_settings(
        &texts,
        tr!(texts, "Stories"),
        rows,
        Some(previous),
        Some(next),
    )
}

fn handle_press(
    press: On<MenuPressed>,
    catalog: Res<StoryCatalog>,
    mut settings: ResMut<Settings>,
    mut log_requests: MessageWriter<LogRequest>,
) {
    match press.button {
        ButtonId::Language(index) => {
            let tag = list_language_tags(&catalog, &settings)
                .into_iter()
                .nth(index);
            if let Some(tag) = tag {
                settings.language = tag;
            }
        }
        ButtonId::Log => settings.is_logging_enabled.toggle(),
        ButtonId::LogAsCsv => _ = log_requests.write(LogRequest::ExportCsv),
        ButtonId::LogAsJson => _ = log_requests.write(LogRequest::ExportJson),
        _ => {}
    }
}
