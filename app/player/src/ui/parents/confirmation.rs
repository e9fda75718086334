//! Asks a parent to confirm before any of the child's data is erased.

use bevy::prelude::*;
use picnic_locale::tr;

use super::page::{Control, ControlStyle, ParentPage, Row, add_page};
use crate::input::{ButtonId, EraseTarget};
use crate::schedule::{EraseEpisodes, LogRequest, RestartStory};
use crate::session::{AppTexts, EpisodeLibrary, Settings, StoryCatalog};
use crate::ui::menu::{Menu, MenuPressed};

pub(super) fn plugin(app: &mut App) {
    use EraseTarget::{Episodes, History, Log, Progress};
    add_page(
        app,
        Menu::Confirmation(Episodes),
        describe_episodes_page,
        handle_press,
    );
    add_page(
        app,
        Menu::Confirmation(Log),
        describe_log_page,
        handle_press,
    );
    add_page(
        app,
        Menu::Confirmation(Progress),
        describe_restart_page,
        handle_press,
    );
    add_page(
        app,
        Menu::Confirmation(History),
        describe_history_page,
        handle_press,
    );
}

/// No button that opens this page is in a footer, so a double tap cannot erase anything.
fn create_page(
    texts: &AppTexts,
    title: String,
    erase_button: Control,
    previous_menu: Menu,
) -> ParentPage {
    let cancel_button =
        Control::new(ButtonId::Cancel, tr!(texts, "No, go back")).with_link(previous_menu);
    ParentPage {
        title,
        rows: vec![Row::new_note(tr!(texts, "This cannot be undone."))],
        footer: vec![
            erase_button.with_style(ControlStyle::Destructive),
            cancel_button.with_style(ControlStyle::Primary),
        ],
    }
}

fn describe_episodes_page(library: Res<EpisodeLibrary>, texts: Res<AppTexts>) -> ParentPage {
    let title = match library.episodes().len() {
        1 => tr!(texts, "Erase the episode?"),
        episode_count => tr!(texts, "Erase all {count} episodes?", count = episode_count),
    };
    let button =
        Control::new(ButtonId::EraseEpisodes, tr!(texts, "Erase")).with_link(Menu::EpisodeSettings);
    create_page(&texts, title, button, Menu::EpisodeSettings)
}

fn describe_log_page(texts: Res<AppTexts>) -> ParentPage {
    let button =
        Control::new(ButtonId::EraseLog, tr!(texts, "Erase")).with_link(Menu::StorySettings);
    create_page(
        &texts,
        tr!(texts, "Erase the whole play diary?"),
        button,
        Menu::StorySettings,
    )
}

fn describe_restart_page(
    catalog: Res<StoryCatalog>,
    settings: Res<Settings>,
    texts: Res<AppTexts>,
) -> ParentPage {
    let title = catalog.translate_title(catalog.get_index_and_count().0, &settings);
    let button =
        Control::new(ButtonId::EraseProgress, tr!(texts, "Start again")).with_link(Menu::Closed);
    create_page(
        &texts,
        tr!(texts, "Start “{title}” again?", title = title),
        button,
        Menu::StorySettings,
    )
}

fn describe_history_page(texts: Res<AppTexts>) -> ParentPage {
    let title = tr!(texts, "Start this story as if for the first time?");
    let button =
        Control::new(ButtonId::EraseHistory, tr!(texts, "Start again")).with_link(Menu::Closed);
    let mut page = create_page(&texts, title, button, Menu::StorySettings);
    let note = Row::new_note(tr!(texts, "Its stickers will leave the album."));
    page.rows.insert(0, note);
    page
}

fn handle_press(press: On<MenuPressed>, mut commands: Commands) {
    match press.button {
        ButtonId::EraseEpisodes => commands.write_message(EraseEpisodes),
        ButtonId::EraseLog => commands.write_message(LogRequest::Erase),
        ButtonId::EraseProgress => commands.write_message(RestartStory::default()),
        ButtonId::EraseHistory => commands.write_message(RestartStory {
            should_clear_history: true,
        }),
        _ => return,
    };
}
