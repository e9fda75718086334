//! The third settings page: the director's name, the stored episodes and the rating scales.

use bevy::prelude::*;
use picnic_locale::{Message, message, tr};

use super::name_entry::is_displayable;
use super::page::{Control, ControlStyle, PageTextEntered, ParentPage, Row, add_page};
use crate::input::{ButtonId, EraseTarget, RatingScale};
use crate::persistence::EventLog;
use crate::schedule::DiagnosticsReport;
use crate::session::{AppTexts, EpisodeLibrary, Settings, StoryCatalog};
use crate::ui::menu::{Menu, MenuPressed, MenuSystems};

const RATINGS_NOTE: Message =
    message!("These ask “How was it?” after a story. The answers go in the play diary.");
const PRIVACY_NOTE: Message =
    message!("This name appears in the titles of your child's shows. It stays on this device.");
const UNDISPLAYABLE_NAME_NOTE: Message =
    message!("Sorry: the titles may not be able to show all of these letters.");

pub(super) fn plugin(app: &mut App) {
    add_page(app, Menu::EpisodeSettings, describe_page, handle_press);
    let set_name = set_director_name.run_if(on_message::<PageTextEntered>);
    app.add_systems(Update, set_name.in_set(MenuSystems::HandlePresses));
}

/// `log` is `None` on a platform without storage, and `diagnostics` except on a phone.
fn describe_page(
    (catalog, settings, library): (Res<StoryCatalog>, Res<Settings>, Res<EpisodeLibrary>),
    (log, diagnostics): (Option<Res<EventLog>>, Option<Res<DiagnosticsReport>>),
    texts: Res<AppTexts>,
) -> ParentPage {
    let name_label = settings
        .get_director_name()
        .unwrap_or_else(|| tr!(texts, "Add a name"));
    let erase_button = match library.episodes().len() {
        0 => Control::new(
            ButtonId::Confirm(EraseTarget::Episodes),
            tr!(texts, "None yet"),
        )
        .with_link(None),
        episode_count => Control::new(
            ButtonId::Confirm(EraseTarget::Episodes),
            tr!(texts, "Erase ({count} kept)", count = episode_count),
        )
        .with_style(ControlStyle::Destructive)
        .with_link(Menu::Confirmation(EraseTarget::Episodes)),
    };
    let mut rows = vec![
        Row::TextInput {
            label: tr!(texts, "Directed by"),
            text: settings.director_name.clone(),
            max_length: Settings::MAX_NAME_LENGTH,
            control: Control::new(ButtonId::EditName, name_label).with_link(Menu::NameEntry),
        },
        match is_displayable(&settings.director_name) {
            true => Row::new_note(texts.translate(&PRIVACY_NOTE)),
            false => Row::new_warning(texts.translate(&UNDISPLAYABLE_NAME_NOTE)),
        },
        Row::new_buttons(tr!(texts, "Episodes"), [erase_button]),
    ];
    if log.is_some() {
        let create_switch = |scale: RatingScale, label| {
            Row::new_switch(
                ButtonId::ToggleRatingScale(scale),
                label,
                scale.is_enabled(&settings),
            )
        };
        rows.extend([
            create_switch(RatingScale::Smiley, tr!(texts, "Ask with faces")),
            create_switch(RatingScale::Ladder, tr!(texts, "Ask for a ranking")),
            Row::new_note(texts.translate(&RATINGS_NOTE)),
        ]);
    }
    let has_next_page = catalog.config.pack_import.is_some() || diagnostics.is_some();
    let next = has_next_page.then_some(Menu::MoreSettings);
    ParentPage::new_settings(
        &texts,
        tr!(texts, "Shows and questions"),
        rows,
        Some(Menu::StorySettings),
        next,
    )
}

/// Toggles a scale. Enabling one also enables the log, which stores the answers.
fn handle_press(press: On<MenuPressed>, mut settings: ResMut<Settings>) {
    if let ButtonId::ToggleRatingScale(toggled_scale) = press.button {
        let flags = [RatingScale::Smiley, RatingScale::Ladder]
            .map(|scale| scale.is_enabled(&settings) ^ (scale == toggled_scale));
        [settings.has_smiley_rating, settings.has_ladder_rating] = flags;
        settings.is_logging_enabled |= flags.contains(&true);
    }
}

fn set_director_name(mut entries: MessageReader<PageTextEntered>, mut settings: ResMut<Settings>) {
    if let Some(PageTextEntered(text)) = entries.read().last() {
        settings.director_name = text.chars().take(Settings::MAX_NAME_LENGTH).collect();
    }
}
