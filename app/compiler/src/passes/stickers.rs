//! The passes that build a story's page of the album.

use picnic_story::diagnostic::{Span, suggest_name};
use picnic_story::model::{MAX_STICKERS, Reward, format_displayed_name, names_match};
use picnic_story::{Sticker, Story, Table, Topic};

use crate::lower::scope::Scope;
use crate::syntax::ast::{self, File};
use crate::syntax::parser::{Parser, SourceSlice};

/// Maximum number of characters in a sticker's title.
const MAX_TITLE_LENGTH: usize = 60;

/// Defines the declared stickers, once lowering has collected the endings and the secrets.
pub(super) fn define_stickers<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let secrets = std::mem::take(&mut parser.symbols.secrets);
    let rows: Vec<_> = (files.iter())
        .flat_map(|file| file.stickers.0.iter().map(|row| (row, file.is_imported)))
        .filter(|((name, _), is_imported)| !is_imported || is_awarded(story, &secrets, *name))
        .map(|(row, _)| row)
        .collect();
    if let Some((name, _)) = rows.get(MAX_STICKERS) {
        let count = rows.len();
        let message = format!("a story may have at most {MAX_STICKERS} stickers; found {count}");
        return parser.reject(*name, message).unwrap_or_default();
    }
    let initial_error_count = parser.error_count();
    for (id, &span) in secrets.iter() {
        let name = secrets.name(id);
        let row_names = || rows.iter().map(|row| row.0.name());
        if story.endings.find_normalized(name).is_some() {
            let message = format!("`{name}` is an ending, which earns its own sticker");
            let help = "remove this step, or give the secret another name".to_owned();
            parser.report_error(span, message, Some(help));
        } else if !row_names().any(|row_name| names_match(row_name, name)) {
            let help = suggest_name(name, row_names()).unwrap_or_else(|| {
                format!("declare it under `Stickers:`, as in `{name}: the star`")
            });
            parser.report_error(
                span,
                format!("there is no sticker called `{name}`"),
                Some(help),
            );
        }
        story.secrets.intern(name, ());
    }
    // A misspelt step also leaves its sticker without one, which is not a second mistake.
    let has_valid_steps = parser.error_count() == initial_error_count;
    let mut stickers = Table::default();
    for (name, syntax) in rows {
        if stickers.find_normalized(name.name()).is_some() {
            parser.reject::<()>(*name, format!("`{}` is defined twice", name.name()));
        } else if has_valid_steps && !is_awarded(story, &secrets, *name) {
            report_unawarded_sticker(parser, story, *name);
        } else if let Some(sticker) = lower_sticker(parser, story, *name, syntax) {
            stickers.intern(name.name(), sticker);
        }
    }
    story.stickers = stickers;
}

fn is_awarded(story: &Story, secrets: &Table<Span>, name: SourceSlice) -> bool {
    story.endings.find_normalized(name.name()).is_some()
        || secrets.find_normalized(name.name()).is_some()
}

fn report_unawarded_sticker(parser: &mut Parser, story: &Story, name: SourceSlice) {
    let step = match parser.is_prose(name.0) {
        true => format!("(Earn the sticker {}.)", name.0),
        false => format!("Earn({})", name.0),
    };
    let ending_help = suggest_name(name.name(), story.endings.names())
        .map_or_else(String::new, |help| format!("; for an ending, {help}"));
    let message = format!(
        "`{}` is not the name of an ending, and no step earns it",
        name.name()
    );
    let help = format!("for a secret, write `{step}` where it is found{ending_help}");
    parser.reject_with_help::<()>(name, message, help);
}

fn lower_sticker<'a>(
    parser: &mut Parser<'a>,
    story: &Story,
    name: SourceSlice<'a>,
    syntax: &ast::Sticker<'a>,
) -> Option<Sticker> {
    let picture = Scope::new(parser, story).resolve_picture(syntax.picture)?;
    let title = match syntax.title {
        Some(slice) => parser.parse_text(slice)?,
        None => format_displayed_name(name.name()),
    };
    let length = title.trim().chars().count();
    if !(1..=MAX_TITLE_LENGTH).contains(&length) || title.contains(char::is_control) {
        let message = format!(
            "a sticker's title must be one line of 1 to {MAX_TITLE_LENGTH} characters; found {length} characters"
        );
        return parser.reject(syntax.title.unwrap_or(name), message);
    }
    Some(Sticker {
        picture: Some(picture),
        title,
        is_secret: story.endings.find_normalized(name.name()).is_none(),
        origin: Some(parser.get_span(name)),
    })
}

/// Removes the imported stickers that no step can award, and adds a default sticker for each ending
/// that has none, up to [`MAX_STICKERS`]. The endings' stickers precede the secrets'.
pub(super) fn complete_album_page<'a>(_: &mut Parser<'a>, _: &[File<'a>], story: &mut Story) {
    let rewards = story.list_rewards();
    let mut page = Table::default();
    for (id, sticker) in story.stickers.iter() {
        let name = story.stickers.name(id);
        let is_imported = sticker.origin.is_some_and(|span| story.is_imported(span));
        if !is_imported || rewards.iter().any(|reward| names_match(reward.name, name)) {
            page.intern(name, sticker.clone());
        }
    }
    for reward in rewards.iter().filter(|reward| !reward.is_secret) {
        if page.len() < MAX_STICKERS && page.find_normalized(reward.name).is_none() {
            page.intern(reward.name, create_default_sticker(story, reward, &page));
        }
    }
    let mut entries: Vec<_> = page.iter().collect();
    entries.sort_by_key(|(_, sticker)| sticker.is_secret);
    story.stickers = Table::default();
    for (id, sticker) in entries {
        story.stickers.intern(page.name(id), sticker.clone());
    }
}

/// Returns a sticker that shows the ending's last speaker, or else an object that is not on `page`.
fn create_default_sticker(story: &Story, reward: &Reward, page: &Table<Sticker>) -> Sticker {
    let objects = (reward.last_speaker.into_iter())
        .chain(story.objects.iter().map(|(id, _)| id))
        .filter(|&object| story.narrator != Some(object));
    let count_uses = |picture: &Topic| {
        let stickers = page.iter();
        (stickers.filter(|(_, sticker)| sticker.picture == Some(*picture))).count()
    };
    let title = format_displayed_name(reward.name);
    Sticker {
        picture: objects.map(Topic::Object).min_by_key(count_uses),
        title: title.chars().take(MAX_TITLE_LENGTH).collect(),
        is_secret: false,
        origin: None,
    }
}
