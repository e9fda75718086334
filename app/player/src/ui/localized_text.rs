//! Keeps a long-lived text node in the current language.

use bevy::prelude::*;
use picnic_locale::Message;

use super::theme::set_text;
use crate::schedule::AppSystems;
use crate::session::AppTexts;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, translate_texts.in_set(AppSystems::LayoutUi));
}

/// The lines of the entity's [`Text`].
#[derive(Component)]
pub(crate) struct LocalizedText(pub Vec<Message>);

fn translate_texts(texts: Res<AppTexts>, mut nodes: Query<(Ref<LocalizedText>, &mut Text)>) {
    for (messages, mut text) in &mut nodes {
        if texts.is_changed() || messages.is_changed() {
            let lines: Vec<_> = messages
                .0
                .iter()
                .map(|line| texts.translate(line))
                .collect();
            set_text(&mut text, &lines.join("\n"));
        }
    }
}
