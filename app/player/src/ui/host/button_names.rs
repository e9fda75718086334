//! The accessible names of the buttons that are drawn as pictures.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use picnic_locale::tr;
use picnic_story::Input;

use crate::input::ButtonId;
use crate::session::{AppTexts, SessionView, Settings, StoryCatalog};
use crate::ui::drawing::action_button::describe_input;

#[derive(SystemParam)]
pub(super) struct ButtonNames<'w> {
    pub session: SessionView<'w>,
    pub catalog: Res<'w, StoryCatalog>,
    pub settings: Res<'w, Settings>,
    pub texts: Res<'w, AppTexts>,
}

impl ButtonNames<'_> {
    pub fn format_name(&self, button: ButtonId) -> String {
        let texts = &self.texts;
        match button {
            ButtonId::Story(index) => self
                .catalog
                .translate_title(index, &self.settings)
                .to_owned(),
            ButtonId::StoryInput(input) => self.format_input(input),
            ButtonId::Episode(index) => tr!(texts, "Watch episode {number}", number = index + 1),
            ButtonId::Rating(rating) => tr!(texts, "Give it {rating}", rating = rating),
            ButtonId::Restart => tr!(texts, "Play again"),
            ButtonId::VirtualTable => tr!(texts, "No mat? Play without one"),
            ButtonId::Camera => tr!(texts, "Use the camera and the mat"),
            ButtonId::Recentre => tr!(texts, "Look back at the toys"),
            ButtonId::Drawer => tr!(texts, "Things to do"),
            ButtonId::NextPage => tr!(texts, "More"),
            ButtonId::PreviousPage => tr!(texts, "Back to the first ones"),
            ButtonId::ParentGate => tr!(texts, "Settings for grown-ups"),
            ButtonId::StoryPicker => tr!(texts, "Back to the shelf"),
            ButtonId::Album => tr!(texts, "Sticker album"),
            ButtonId::NextAlbumPage => tr!(texts, "Next page"),
            ButtonId::PreviousAlbumPage => tr!(texts, "Previous page"),
            ButtonId::Sticker(story_index, id) => {
                let catalog = &self.catalog;
                match catalog.has_sticker(story_index, id, &self.session) {
                    true => (catalog.translate_sticker(story_index, id, &self.settings)).to_owned(),
                    false => tr!(texts, "A sticker to find"),
                }
            }
            ButtonId::Episodes => tr!(texts, "Your episodes"),
            ButtonId::StopReplay => tr!(texts, "Stop the episode"),
            ButtonId::Close => tr!(texts, "Close"),
            ButtonId::Submit => tr!(texts, "Done"),
            // The designer's buttons. The remaining ones are on pages, which have labels.
            _ => button.format_id(),
        }
    }

    fn format_input(&self, input: Input) -> String {
        let (story, texts) = (self.session.story(), &self.texts);
        let language = self.catalog.get_language(&self.settings);
        let translate_name = |name| story.translate_name(name, language);
        let subject = (input.subject())
            .map_or_default(|location| translate_name(story.location_name(location)));
        let subject = match input {
            Input::Choose(choice) => {
                let text = story.line_text(story.choices[choice].line);
                return story.translate(text, language).to_owned();
            }
            Input::Throw(_, catcher) => {
                let catcher = translate_name(story.objects.name(catcher));
                return tr!(
                    texts,
                    "Throw {object} to {catcher}",
                    object = subject,
                    catcher = catcher
                );
            }
            Input::Tile(tile) => {
                let [first, second] = [tile.left, tile.right].map(|half| {
                    let names = half
                        .objects()
                        .map(|id| translate_name(story.objects.name(id)));
                    match half.is_empty() {
                        true => "-".to_owned(),
                        false => Vec::from_iter(names).join(", "),
                    }
                });
                tr!(
                    texts,
                    "{first}, then {second}",
                    first = first,
                    second = second
                )
            }
            Input::Draw(shape) => translate_name(story.shapes.name(shape)),
            _ => subject,
        };
        let verb = texts.translate(&describe_input(input).1);
        match subject.is_empty() {
            true => verb,
            false => format!("{verb}: {subject}"),
        }
    }
}
