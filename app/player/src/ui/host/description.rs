//! Describes the screen to a host: its buttons, its texts and the open parents' page.

use bevy::prelude::*;
use picnic_locale::format_language_tag;
use serde::Serialize;

use super::button_names::ButtonNames;
use crate::input::{ButtonId, HitAreas};
use crate::schedule::{AppScreen, AppSystems};
use crate::session::{AppTexts, ModalState, StoryCatalog};
use crate::tracking::{TrackingState, ViewProjection};
use crate::ui::drawing::labels::Labels;
use crate::ui::menu::Menu;
use crate::ui::parents::ParentPage;

/// A page or a screen is described as soon as it changes, and anything else at this interval.
const UPDATE_INTERVAL_SECONDS: f32 = 0.2;

pub(super) fn plugin(app: &mut App) {
    let present = (
        present_texts.run_if(resource_changed::<AppTexts>),
        present_screen.run_if(is_update_due),
    )
        .chain();
    app.add_systems(
        Update,
        present
            .after(AppSystems::LayoutNotes)
            .before(AppSystems::SyncMeshes),
    );
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ScreenDescription<'a> {
    screen: &'static str,
    /// Whether no story is open, although a menu or the bedtime screen may cover the shelf.
    is_at_shelf: bool,
    story: Option<&'a str>,
    is_left_handed: bool,

    caption: Option<Caption>,
    notes: Vec<&'a str>,
    buttons: Vec<ButtonDescription<'a>>,
    page: Option<&'a ParentPage>,
}

#[derive(Serialize)]
struct Caption {
    text: String,
    /// The tag of the language that the line is shown in.
    language: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ButtonDescription<'a> {
    id: ButtonId,
    name: String,
    /// The save name of a book's story.
    story: Option<&'a str>,
    is_choice: bool,
    /// Left, top, width and height, in thousandths of the screen.
    bounds: [i32; 4],
}

fn is_update_due(
    time: Res<Time<Real>>,
    (screen, menu): (Res<State<AppScreen>>, Res<State<Menu>>),
    changed_pages: Query<(), Changed<ParentPage>>,
    mut elapsed_seconds: Local<f32>,
) -> bool {
    *elapsed_seconds += time.delta_secs();
    let has_changed = screen.is_changed() || menu.is_changed() || !changed_pages.is_empty();
    let is_due = has_changed || *elapsed_seconds >= UPDATE_INTERVAL_SECONDS;
    if is_due {
        *elapsed_seconds = 0.0;
    }
    is_due
}

fn present_texts(catalog: Res<StoryCatalog>, texts: Res<AppTexts>) -> Result {
    if let Some(host) = &catalog.config.ui_host {
        host.present_texts(&texts.language, &serde_json::to_string(&texts.texts)?);
    }
    Ok(())
}

fn present_screen(
    names: ButtonNames,
    (screen, modal, tracking): (Res<State<AppScreen>>, ModalState, Res<TrackingState>),
    (projection, hit_areas, labels): (Res<ViewProjection>, Res<HitAreas>, Res<Labels>),
    page: Option<Single<&ParentPage>>,
    mut previous_json: Local<String>,
) -> Result {
    let catalog = &names.catalog;
    let mut buttons: Vec<ButtonDescription> = Vec::new();
    for area in hit_areas.iter_bodies() {
        let is_covered = modal.is_open() && !area.is_on_modal();
        if is_covered || buttons.iter().any(|button| button.id == area.button) {
            continue;
        }
        let bounds = area.get_bounds();
        let [corner, size] = [bounds.min, bounds.size()]
            .map(|point| (1000.0 * point / projection.screen_size).as_ivec2());
        buttons.push(ButtonDescription {
            id: area.button,
            name: names.format_name(area.button),
            story: match area.button {
                ButtonId::Story(index) => catalog.config.stories[index].save_name.as_deref(),
                _ => None,
            },
            is_choice: matches!(area.button, ButtonId::StoryInput(_)),
            bounds: [corner.x, corner.y, size.x, size.y],
        });
    }
    // The order of keyboard focus must not depend on the order of the drawing systems.
    buttons.sort_by_key(|button| match button.id {
        ButtonId::Story(_) | ButtonId::StoryInput(_) | ButtonId::Sticker(..) => 0,
        ButtonId::Drawer | ButtonId::ParentGate => 2,
        _ => 1,
    });
    let is_searching = tracking.get_search_seconds().is_some() && !names.session.has_ended();
    let is_stage_shown = !tracking.is_lost() && !modal.is_stage_hidden();
    let description = ScreenDescription {
        screen: match screen.get() {
            _ if modal.is_menu_open() => "menu",
            _ if modal.is_open() => "bedtime",
            AppScreen::Opening => "shelf",
            AppScreen::PermissionPrompt => "permission",
            AppScreen::Camera if is_searching => "search",
            _ => "story",
        },
        is_at_shelf: *screen == AppScreen::Opening,
        story: catalog.current_story().save_name.as_deref(),
        is_left_handed: names.settings.is_left_handed,

        caption: describe_caption(&names).filter(|_| is_stage_shown),
        notes: labels.iter_announced_texts().collect(),
        buttons,
        page: page.as_deref().copied(),
    };
    let json = serde_json::to_string(&description)?;
    if let Some(host) = catalog
        .config
        .ui_host
        .as_ref()
        .filter(|_| json != *previous_json)
    {
        host.present_screen(&json);
        *previous_json = json;
    }
    Ok(())
}

fn describe_caption(names: &ButtonNames) -> Option<Caption> {
    let ButtonNames {
        session,
        catalog,
        settings,
        ..
    } = names;
    let speech = session
        .get_speech()
        .filter(|_| settings.should_show_captions())?;
    let (story, language) = (session.story(), catalog.get_language(settings));
    let source_text = story.line_text(speech.line);
    let translation = story.find_translation(source_text, language);
    let speaker = story.translate_name(story.objects.name(speech.speaker), language);
    Some(Caption {
        text: format!("{speaker}: {}", translation.unwrap_or(source_text)),
        language: format_language_tag(translation.map_or(&story.language, |_| language)),
    })
}
