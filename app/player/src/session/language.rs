//! The language of the app's own texts.

use bevy::prelude::*;
use picnic_compiler::catalogues::create_localizer;
use picnic_locale::Localizer;

use super::{Settings, StoryCatalog};
use crate::schedule::AppSystems;

pub(super) fn plugin(app: &mut App) {
    let update = update_texts.run_if(is_language_stale);
    app.init_resource::<AppTexts>().add_systems(
        Update,
        update
            .after(AppSystems::HandleRequests)
            .before(AppSystems::UpdateAudio),
    );
}

/// The texts for parents, in the current language. Read them with `tr!`.
#[derive(Resource, Default, Deref, PartialEq)]
pub(crate) struct AppTexts(Localizer);

/// Returns true if the stories or the settings have changed, either of which may change a language.
pub(crate) fn is_language_stale(catalog: Res<StoryCatalog>, settings: Res<Settings>) -> bool {
    catalog.is_changed() || settings.is_changed()
}

/// A chosen language may have only captions. The screens are then in the device's language, or else
/// in the story's.
fn update_texts(catalog: Res<StoryCatalog>, settings: Res<Settings>, mut texts: ResMut<AppTexts>) {
    let mut preferences = catalog.list_preferred_languages(&settings);
    preferences.extend(catalog.config.device_languages.iter().map(String::as_str));
    preferences.push(&catalog.current_story().story.language);
    let stories: Vec<_> = (catalog.config.stories.iter().map(|entry| &*entry.story)).collect();
    texts.set_if_neq(AppTexts(create_localizer(&stories, &preferences)));
}
