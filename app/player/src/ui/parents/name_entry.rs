//! An on-screen keyboard for the director's name. The app cannot open a phone's system keyboard.

use bevy::prelude::*;
use picnic_locale::fonts::{Typeface, needs_extended_font};
use picnic_locale::tr;

use super::page::{Control, ControlStyle, ParentPage, Row, add_page};
use crate::input::ButtonId;
use crate::session::{AppTexts, Settings};
use crate::ui::menu::{Menu, MenuPressed};

const KEY_ROWS: [&str; 3] = ["qwertyuiop", "asdfghjkl'", "zxcvbnm-."];
/// The accent key cycles the last letter through one of these. The typeface has every glyph.
const ACCENT_CYCLES: [&str; 9] = [
    "aáàâäãåæ",
    "cç",
    "eéèêë",
    "iíìîï",
    "nñ",
    "oóòôöõø",
    "sß",
    "uúùûü",
    "yý",
];

pub(super) fn plugin(app: &mut App) {
    add_page(app, Menu::NameEntry, describe_page, handle_press);
}

fn describe_page(settings: Res<Settings>, texts: Res<AppTexts>) -> ParentPage {
    let create_key = |letter| Control::new(ButtonId::Letter(letter), to_capital(letter));
    let mut rows = vec![Row::Answer {
        label: String::new(),
        text: settings.director_name.clone(),
    }];
    rows.extend(KEY_ROWS.map(|letters| Row::Keys {
        controls: letters.chars().map(create_key).collect(),
    }));
    rows.push(Row::Keys {
        controls: vec![
            Control::new(ButtonId::Letter(' '), tr!(texts, "space")),
            Control::new(ButtonId::Accent, "éö"),
        ],
    });
    ParentPage {
        title: tr!(texts, "Directed by"),
        rows,
        footer: vec![
            Control::new(ButtonId::PreviousPage, tr!(texts, "Back"))
                .with_link(Menu::EpisodeSettings),
            Control::new(ButtonId::Backspace, tr!(texts, "Delete")),
            Control::new(ButtonId::Submit, tr!(texts, "Done"))
                .with_style(ControlStyle::Primary)
                .with_link(Menu::Closed),
        ],
    }
}

fn handle_press(press: On<MenuPressed>, mut settings: ResMut<Settings>) {
    match press.button {
        ButtonId::Letter(letter) => append_letter(&mut settings.director_name, letter),
        ButtonId::Accent => cycle_accent(&mut settings.director_name),
        ButtonId::Backspace => _ = settings.director_name.pop(),
        _ => {}
    }
}

/// Returns true if the built-in fonts cover every character of `name`.
pub(super) fn is_displayable(name: &str) -> bool {
    let typeface = Typeface::load_main();
    (name.chars())
        .all(|letter| typeface.can_draw(letter) || needs_extended_font(&letter.to_string()))
}

/// Appends `letter` to `name` if it fits. A word must start with a letter, which is capitalised.
fn append_letter(name: &mut String, letter: char) {
    if name.chars().count() >= Settings::MAX_NAME_LENGTH {
        return;
    }
    let is_word_start = name.is_empty() || name.ends_with([' ', '-']);
    if !is_word_start {
        name.push(letter);
    } else if letter.is_alphabetic() {
        name.push(to_capital(letter));
    }
}

/// Replaces the last letter of `name` with its next variant in [`ACCENT_CYCLES`].
fn cycle_accent(name: &mut String) {
    let Some(last_letter) = name.pop() else {
        return;
    };
    let is_last_letter = |letter| letter == last_letter || to_capital(letter) == last_letter;
    let next_letter = ACCENT_CYCLES.iter().find_map(|variants| {
        let index = variants.chars().position(is_last_letter)?;
        variants.chars().cycle().nth(index + 1)
    });
    append_letter(name, next_letter.unwrap_or(last_letter));
}

/// Returns the upper case of `letter`, or `letter` if its upper case is several characters.
fn to_capital(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    match (capitals.next(), capitals.next()) {
        (Some(capital), None) => capital,
        _ => letter,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the name that results from `keys`, in which `^` is the accent key.
    fn type_keys(keys: &str) -> String {
        let mut name = String::new();
        for key in keys.chars() {
            match key {
                '^' => cycle_accent(&mut name),
                letter => append_letter(&mut name, letter),
            }
        }
        name
    }

    #[test]
    fn capitalises_words_cycles_accents_and_limits_length() {
        for (keys, expected) in [
            ("zoe^^^^", "Zoë"),
            ("^ -e^mile", "Émile"),
            ("mary-jo  b^", "Mary-Jo B"),
            ("n^^an^", "Nañ"),
            ("s^^", "S"),
            ("abcdefghijklmnopqrstuvwxyz", "Abcdefghijklmnop"),
        ] {
            assert_eq!(type_keys(keys), expected);
        }
    }
}
