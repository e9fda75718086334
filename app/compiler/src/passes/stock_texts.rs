//! The passes that put the built-in hint lines and "The End" into a story's languages.

use picnic_locale::{SOURCE_LANGUAGE, find_best_language};
use picnic_story::diagnostic::Span;
use picnic_story::model::{StockLine, Translation};
use picnic_story::{Id, Line, Story, THE_END};

use crate::catalogues::find_catalogue;
use crate::syntax::ast::File;
use crate::syntax::parser::Parser;

/// Returns the app's own wording of the built-in text `id` in `language`.
fn find_stock_text(id: &'static str, language: &str) -> Option<&'static str> {
    match find_best_language(&[language], &[SOURCE_LANGUAGE]) {
        Some(_) => Some(id),
        None => Some(&find_catalogue(language)?.find_entry(id)?.caption),
    }
}

fn find_own_file(story: &Story) -> Option<Id<Translation>> {
    let mut ids = story.languages.iter().map(|(id, _)| id);
    ids.find(|&id| story.is_own_language(story.languages.name(id)))
}

/// Takes each built-in text from the PO file for the story's own language, or else from the app.
pub(super) fn resolve_stock_texts<'a>(_: &mut Parser<'a>, _: &[File<'a>], story: &mut Story) {
    let own_file = find_own_file(story).map(|id| &story.languages[id]);
    let resolve_text = |id| {
        let rewording = own_file.and_then(|file| Some(&*file.find_entry(id)?.caption));
        let text = (rewording.filter(|text| !text.trim().is_empty()))
            .or_else(|| find_stock_text(id, &story.language))?;
        Some((id, text.to_owned()))
    };
    let ids = StockLine::TEXTS.into_iter().map(|(_, text)| text);
    story.stock_texts = ids.chain([THE_END]).filter_map(resolve_text).collect();
}

/// Adds the built-in lines that the story can need, which depend on its inputs.
pub(super) fn intern_stock_lines<'a>(_: &mut Parser<'a>, _: &[File<'a>], story: &mut Story) {
    for (stock_line, text) in StockLine::TEXTS {
        if stock_line.is_used_by(story) {
            let text = story.get_stock_text(text).to_owned();
            story
                .lines
                .intern(&text, Line::from_text(&text, Span::START));
        }
    }
}

/// Gives each translation the app's wording of the built-in texts, and marks a file that only
/// rewords them.
pub(super) fn complete_translations<'a>(_: &mut Parser<'a>, _: &[File<'a>], story: &mut Story) {
    for file_id in Vec::from_iter(story.languages.iter().map(|(id, _)| id)) {
        let language = story.languages.name(file_id);
        let translate_text = |id| {
            let text = find_stock_text(id, language)?;
            Some((story.get_stock_text(id).to_owned(), text))
        };
        let texts = story.iter_stock_ids().filter_map(translate_text).collect();
        story.languages.get_mut(file_id).stock_texts = texts;
    }
    // A story that states no language counts as English, but may have a translation into English.
    if let Some(file_id) = find_own_file(story) {
        let is_stock = |text| {
            story
                .iter_stock_ids()
                .any(|id| text == story.get_stock_text(id))
        };
        let is_translated = |text| story.languages[file_id].find_entry(text).is_some();
        let is_rewording = (story.lines.names().chain([story.title.as_str()]))
            .all(|text| is_stock(text) || !is_translated(text));
        story.languages.get_mut(file_id).is_rewording = is_rewording;
    }
}
