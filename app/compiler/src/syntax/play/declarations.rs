//! Parses the rows before a play's first dialogue: its title, cast, set and other definitions.

use picnic_story::diagnostic::suggest_name;

use super::mentions::strip_for_good;
use super::objects::{self, parse_details};
use super::pattern::{
    is_phrase, match_any, match_pattern, split_commas, split_list, strip_article,
};
use super::rows::{join_rows, strip_bullet};
use super::scenery::parse_piece;
use crate::source::STORY_VERSION;
use crate::syntax::ast::{Card, File, Gesture, Import, MixEntry, Reaction, Sticker};
use crate::syntax::parser::{Parser, SourceSlice};

/// The headings that are followed by a value.
const FIELDS: [&str; 11] = [
    "Title", "Mat", "Music", "Language", "Font", "Cover", "Priority", "Import", "Never", "Always",
    "Version",
];
/// The headings that are followed by rows of their own.
const SECTIONS: [&str; 12] = [
    "Characters",
    "Props",
    "Spots",
    "Paths",
    "Cards",
    "Scenery",
    "Variables",
    "Stickers",
    "Gestures",
    "Dominoes",
    "Planner",
    "Crowds",
];

/// Splits `row` at its first colon, without any bullet or final full stop.
pub(super) fn split_entry(row: SourceSlice<'_>) -> (SourceSlice<'_>, SourceSlice<'_>) {
    let text = strip_bullet(row.0).unwrap_or(row.0).trim_end_matches('.');
    let (name, value) = text.split_once(':').unwrap_or(text.split_at(text.len()));
    (SourceSlice(name.trim()), SourceSlice(value.trim()))
}

/// Returns the entry of `FIELDS` or `SECTIONS` that starts `row`, or `When` for a reaction.
fn find_heading(row: SourceSlice) -> Option<&'static str> {
    let head = row.0.split_once(':')?.0.trim_end();
    let head = match head.to_ascii_lowercase().as_str() {
        "cast" => "Characters",
        "fonts" => "Font",
        lowercase_head if lowercase_head.starts_with("when ") => return Some("When"),
        _ => head,
    };
    (FIELDS.into_iter().chain(SECTIONS)).find(|heading| heading.eq_ignore_ascii_case(head))
}

/// Parses `rows`, which are slices of `text`, into `file`.
pub(super) fn parse_declarations<'a>(
    parser: &mut Parser<'a>,
    file: &mut File<'a>,
    mut rows: &[SourceSlice<'a>],
    text: &'a str,
) {
    while let Some((&row, rest)) = rows.split_first() {
        let (head, value) = row.0.split_once(':').unwrap_or((row.0, ""));
        let Some(heading) = find_heading(row) else {
            let help = suggest_name(
                head,
                FIELDS
                    .into_iter()
                    .chain(SECTIONS)
                    .chain(["Dialogue", "Scene"]),
            );
            let message = "expected a declaration such as `Title:` or `Characters:`, and otherwise a play must begin with its name, like `Dialogue: The picnic`";
            return parser.report_error(parser.get_span(row), message, help);
        };
        let value = SourceSlice(value.trim());
        if !SECTIONS.contains(&heading) {
            add_field(parser, file, (heading, row), value);
            rows = rest;
            continue;
        } else if heading == "Scenery" && !value.0.is_empty() {
            file.scenery.built_in = true;
            if !is_phrase(split_entry(row).1, &["built in", "built-in|builtin"]) {
                let message = "expected `Scenery: built in`, or `Scenery:` with each piece on its own row below it";
                parser.reject::<()>(value, message);
            }
        } else if !value.0.is_empty() {
            let help = format!("write `{heading}:` alone, and each entry on its own row below it");
            parser.reject_with_help::<()>(
                value,
                format!("unexpected text after `{heading}:`"),
                help,
            );
        }
        let indentation = parser.get_indentation(row);
        let is_entry = |entry: &&SourceSlice| {
            parser.get_indentation(**entry) > indentation || find_heading(**entry).is_none()
        };
        let (entries, after) = rest.split_at(rest.iter().take_while(is_entry).count());
        let section = || join_rows(text, entries).or(Some(value));
        match heading {
            "Dominoes" => set_once(parser, &mut file.dominoes, section(), row),
            "Planner" => set_once(parser, &mut file.web, section(), row),
            _ => (entries.iter()).for_each(|&entry| add_entry(parser, file, heading, entry)),
        }
        rows = after;
    }
}

fn set_once<T>(parser: &mut Parser, slot: &mut Option<T>, value: Option<T>, row: SourceSlice) {
    if std::mem::replace(slot, value).is_some() {
        parser.reject::<()>(row, "this row may appear only once");
    }
}

/// Parses the text after `Import:`.
pub(crate) fn parse_import(value: SourceSlice<'_>) -> Import<'_> {
    let value = SourceSlice(
        value
            .0
            .strip_suffix('.')
            .filter(|text| !text.ends_with('.'))
            .unwrap_or(value.0),
    );
    let (selection, location) = match_pattern(value, "_ from _")
        .map_or((None, value), |[selection, location]| {
            (Some(selection), location)
        });
    Import {
        location,
        selection,
    }
}

fn add_field<'a>(
    parser: &mut Parser<'a>,
    file: &mut File<'a>,
    (heading, row): (&str, SourceSlice<'a>),
    full_value: SourceSlice<'a>,
) {
    let (head, value) = split_entry(row);
    if value.0.is_empty() && heading != "Title" || full_value.0.is_empty() {
        return parser
            .reject(row, "expected a value after the colon, on the same row")
            .unwrap_or_default();
    }
    match heading {
        "Title" => set_once(parser, &mut file.title, Some(full_value), row),
        "Mat" => set_once(parser, &mut file.mat, Some(value), row),
        "Music" => set_once(parser, &mut file.music, Some(value), row),
        "Language" => set_once(parser, &mut file.language, Some(value), row),
        "Cover" => set_once(parser, &mut file.cover, Some(value), row),
        "Priority" => set_once(parser, &mut file.priority, Some(value), row),
        "Font" => file.fonts.extend(split_commas(value.0)),
        "Import" => file.imports.push(parse_import(full_value)),
        "Never" | "Always" => file.rules.0.push((row, row)),
        "Version" => {
            let version = parser.parse_number(value, "the version", 1, u32::MAX);
            if version.is_some_and(|version| version > STORY_VERSION) {
                let message = format!(
                    "the file has format version {}; expected at most {STORY_VERSION}; update Picnic",
                    value.0
                );
                parser.reject::<()>(value, message);
            }
        }
        _ => {
            let (on, when) = match_pattern(head, "_ if _").map_or((head, None), |[on, when]| {
                (SourceSlice(on.0.trim_end_matches(',')), Some(when))
            });
            file.reactions.push(Reaction {
                on,
                when,
                then: Some(full_value),
                hint: None,
            });
        }
    }
}

fn add_entry<'a>(
    parser: &mut Parser<'a>,
    file: &mut File<'a>,
    section: &str,
    row: SourceSlice<'a>,
) {
    let (full_name, value) = split_entry(row);
    let name = strip_article(full_name);
    match section {
        "Characters" | "Props" => {
            objects::add_object(parser, file, section == "Props", name, value)
        }
        _ if value.0.is_empty() => {
            let message = format!("expected a name, a colon and a description, under `{section}:`");
            parser.reject::<()>(row, message);
        }
        "Spots" => file.spots.0.push((name, value)),
        "Paths" => file.paths.0.push((name, split_list(value, "and|then"))),
        "Stickers" => {
            let sticker = parse_sticker(parser, value);
            (file.stickers.0).extend(sticker.map(|sticker| (full_name, sticker)));
        }
        "Scenery" => (file.scenery.pieces.0).push((name, parse_piece(parser, value))),
        "Crowds" => file.crowds.0.push((name, value)),
        "Variables" => {
            let (value, is_persistent) = strip_for_good(value);
            (file.mentions.persistent_variables).extend(is_persistent.then_some(name));
            file.variables.0.push((name, value));
        }
        "Cards" => file
            .cards
            .0
            .extend(parse_card(parser, value).map(|card| (name, card))),
        _ => {
            let mix = split_list(value, "and")
                .into_iter()
                .map(parse_mix_entry)
                .collect();
            file.gestures.0.push((
                name,
                Gesture {
                    mix,
                    ..Gesture::default()
                },
            ));
        }
    }
}

/// Parses `the honey, titled Full tummies`, in which the title is optional.
fn parse_sticker<'a>(parser: &mut Parser<'a>, value: SourceSlice<'a>) -> Option<Sticker<'a>> {
    let (picture, title) = match match_pattern(value, "_ titled|title|called _") {
        Some([picture, title]) => (picture, Some(title)),
        None => (value, None),
    };
    let picture = SourceSlice(picture.0.trim_end_matches([',', ';', ' ']));
    if picture.0.contains(',') || match_any(picture, &["titled _"]).is_some() {
        let message = "expected one picture, and then optionally `titled` and a title";
        let help = "write a row such as `Big ears: the rabbit, titled All ears`";
        return parser.reject_with_help(value, message, help);
    }
    Some(Sticker { picture, title })
}

fn parse_card<'a>(parser: &mut Parser<'a>, value: SourceSlice<'a>) -> Option<Card<'a>> {
    let mut items = split_commas(value.0);
    let picture = items
        .next()
        .or_else(|| parser.reject(value, "expected the card's picture"))?;
    let [width, carries] = parse_details(parser, items, ["width _", "carries _"]);
    Some(Card {
        picture,
        width: width.first().copied(),
        carries,
    })
}

/// Parses `wave after 0.3 speed 2 strength 0.5`, in which each number is optional.
fn parse_mix_entry(mut gesture: SourceSlice<'_>) -> MixEntry<'_> {
    let mut strip_number = |pattern| {
        let [rest, number] = match_pattern(gesture, pattern)?;
        gesture = rest;
        Some(match_any(number, &["_ second|seconds"]).unwrap_or(number))
    };
    let [strength, speed, after] =
        ["_ strength _", "_ speed _", "_ after _"].map(&mut strip_number);
    MixEntry {
        gesture,
        after,
        speed,
        strength,
    }
}
