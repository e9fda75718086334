//! The names of objects, arcs and beats, which parents read in the drawer and on paper.

use std::collections::BTreeSet;

use super::{Input, Story};

/// Formats an identifier as words: `SadBear` and `Tea/sad_bear` become "Sad bear".
pub fn format_displayed_name(name: &str) -> String {
    let name = name.rsplit('/').next().unwrap_or(name).replace('_', " ");
    let (mut text, mut previous_character) = (String::new(), ' ');
    for character in name.chars() {
        if text.is_empty() {
            text.extend(character.to_uppercase());
        } else if character.is_uppercase() && previous_character.is_lowercase() {
            text.extend([' '].into_iter().chain(character.to_lowercase()));
        } else {
            text.push(character);
        }
        previous_character = character;
    }
    text
}

impl Story {
    /// Lists the names that a parent may read, as [`format_displayed_name`] spells them.
    pub fn list_displayed_names(&self) -> BTreeSet<String> {
        let choice_targets = (self.choices.iter()).map(|(id, _)| self.get_choice_target_name(id));
        let input_names = self.iter_inputs().filter_map(|input| match input {
            Input::Draw(shape) => Some(self.shapes.name(shape)),
            _ => Some(self.location_name(input.subject()?)),
        });
        let names = self.objects.names().chain(self.arcs.names());
        (names.chain(choice_targets).chain(input_names))
            .map(format_displayed_name)
            .chain(self.iter_sticker_titles(false).map(str::to_owned))
            .filter(|name| !name.is_empty())
            .collect()
    }

    /// Returns the identifier `name` in `language`, or else with spaces for its underscores.
    pub fn translate_name(&self, name: &str, language: &str) -> String {
        (self.find_translation(&format_displayed_name(name), language))
            .map_or_else(|| name.replace('_', " "), str::to_owned)
    }
}
