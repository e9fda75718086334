//! Edits to beats and their links, in plays and in RON.

mod parse;

pub(super) use parse::{list_play_dialogues, parse_ron_dialogue};

use picnic_story::diagnostic::Span;
use picnic_story::model::names_match;

use super::lists::{self, BracketedList};
use super::{SourceEdit, SourceFiles, Splice, to_range};
use crate::source_format::{self, quote_string};

/// An editable dialogue.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dialogue {
    /// The dialogue's name.
    pub name: String,
    /// The beats in source order. The first is the entry point.
    pub beats: Vec<Beat>,
    /// The `beats` map of a RON dialogue, or `None` in a play.
    list: Option<BracketedList>,
}

/// An editable beat.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Beat {
    /// The name without the `dialogue/` prefix.
    pub name: String,
    /// The beat's source text, starting at its name.
    pub text: String,
    /// The links declared in this beat.
    pub links: Vec<Link>,
    span: Span,
    fields: Option<BeatFields>,
}

/// The insertion points for new links in a RON beat.
#[derive(Clone, Debug)]
struct BeatFields {
    body: BracketedList,
    next: Option<BracketedList>,
    choices: Option<BracketedList>,
}

/// An edge between two beats.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Link {
    /// The kind of edge.
    pub kind: LinkKind,
    /// The text of a choice, or the condition of a jump.
    pub label: String,
    /// The other beat's name, as spelt in the source.
    pub target_name: String,
    target_span: Span,
    /// The span to delete, or `None` for one of several names in a play's `After` row.
    removal_span: Option<Span>,
}

/// The kinds of link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    /// A choice that the player selects.
    Choice,
    /// A jump that is taken automatically.
    GoTo,
    /// A prerequisite: the other beat must have played first.
    After,
}

/// A link to add.
#[derive(Clone, Debug, Default)]
pub struct NewLink {
    /// The target beat, which is created if it does not exist.
    pub target_name: String,
    /// The picture and text of a choice, or `None` for a `Go to`.
    pub choice: Option<(String, String)>,
}

impl Dialogue {
    /// Returns the index of the beat whose normalised name matches `name`.
    pub fn find_beat(&self, name: &str) -> Option<usize> {
        self.beats
            .iter()
            .position(|beat| names_match(&beat.name, name))
    }

    /// Returns the name declared on the first line of a beat's `text`.
    pub fn parse_beat_name<'a>(&self, text: &'a str) -> Option<&'a str> {
        let (head, rest) = text.trim().lines().next()?.split_once(':')?;
        let name = match self.list {
            Some(_) => head.trim().trim_matches('"'),
            None => head
                .trim()
                .eq_ignore_ascii_case("beat")
                .then_some(rest.trim())?,
        };
        Some(name).filter(|name| !name.is_empty())
    }

    /// Returns the links to `beat` from the dialogue's other beats.
    fn iter_links_to(&self, beat: &Beat) -> impl Iterator<Item = &Link> {
        let other_beats = self
            .beats
            .iter()
            .filter(|other_beat| other_beat.span != beat.span);
        other_beats
            .flat_map(|link| &link.links)
            .filter(|link| names_match(&link.target_name, &beat.name))
    }

    fn format_beat_name(&self, beat: &str) -> String {
        match self.list {
            Some(_) => source_format::format_name(beat),
            None => beat.to_owned(),
        }
    }

    fn remove_span(&self, text: &str, span: Span) -> Vec<Splice> {
        match self.list {
            Some(_) => lists::remove_item(text, span),
            None => vec![lists::remove_range(text, to_range(span))],
        }
    }
}

impl Link {
    /// Returns true if [`SourceFiles::remove_link`] can remove this link.
    pub fn can_be_removed(&self) -> bool {
        self.removal_span.is_some()
    }
}

impl SourceFiles {
    /// Replaces the source of `beat` with `text`. If that renames the beat, links to it are
    /// updated.
    pub fn rewrite_beat(&self, dialogue: &Dialogue, beat: &Beat, text: &str) -> SourceEdit {
        let mut splices = vec![(to_range(beat.span), text.trim().to_owned())];
        if let Some(name) = dialogue
            .parse_beat_name(text)
            .filter(|name| !names_match(name, &beat.name))
        {
            let links = dialogue
                .iter_links_to(beat)
                .map(|link| (to_range(link.target_span), dialogue.format_beat_name(name)));
            splices.extend(links);
        }
        self.create_edit(beat.span.file, splices)
    }

    /// Changes the target of `link` to the beat named `target_name`.
    pub fn redirect_link(&self, dialogue: &Dialogue, link: &Link, target_name: &str) -> SourceEdit {
        self.create_edit(
            link.target_span.file,
            vec![(
                to_range(link.target_span),
                dialogue.format_beat_name(target_name),
            )],
        )
    }

    /// Removes `link`, leaving its target beat in place.
    pub fn remove_link(&self, dialogue: &Dialogue, link: &Link) -> SourceEdit {
        let file = link.target_span.file;
        let splices = link
            .removal_span
            .map(|span| dialogue.remove_span(self.get_text(file), span));
        self.create_edit(file, splices.unwrap_or_default())
    }

    /// Removes `beat` and the links to it. Not valid for a play's first beat, which holds the
    /// dialogue's name.
    pub fn remove_beat(&self, dialogue: &Dialogue, beat: &Beat) -> SourceEdit {
        let (file, links) = (beat.span.file, dialogue.iter_links_to(beat));
        let text = self.get_text(file);
        let mut splices = dialogue.remove_span(text, beat.span);
        // Also removes the preceding blank line.
        if let [(removed_range, _)] = &mut splices[..] {
            removed_range.start -= usize::from(text[..removed_range.start].ends_with("\n\n"));
        }
        splices.extend(
            links
                .filter_map(|link| link.removal_span)
                .flat_map(|span| dialogue.remove_span(text, span)),
        );
        self.create_edit(file, splices)
    }

    /// Appends `link` to the links of `source_beat`.
    pub fn add_link(&self, dialogue: &Dialogue, source_beat: &Beat, link: &NewLink) -> SourceEdit {
        let collapse_whitespace =
            |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (file, target_name) = (
            source_beat.span.file,
            dialogue.format_beat_name(&collapse_whitespace(&link.target_name)),
        );
        let (text, is_new) = (
            self.get_text(file),
            dialogue.find_beat(&link.target_name).is_none(),
        );
        let choice = link
            .choice
            .as_ref()
            .map(|(picture, choice_text)| (picture, collapse_whitespace(choice_text)));
        let Some((beats, fields)) = dialogue.list.as_ref().zip(source_beat.fields.as_ref()) else {
            let row = match choice {
                Some((picture, choice_text)) => {
                    format!("\n* ({picture}) {choice_text} -> {target_name}")
                }
                None => format!("\nGo to: {target_name}"),
            };
            let insert_after = |beat: &Beat, insertion| {
                (beat.span.end as usize..beat.span.end as usize, insertion)
            };
            let last_beat = dialogue.beats.last().filter(|_| is_new);
            let beat = last_beat.map(|beat| insert_after(beat, format!("\n\nBeat: {target_name}")));
            // A choice after an unconditional `Go to` would be unreachable, so it is inserted
            // before it.
            let is_unconditional_jump = |existing_link: &&Link| {
                existing_link.kind == LinkKind::GoTo && existing_link.label.is_empty()
            };
            let final_jump = source_beat
                .links
                .iter()
                .find(is_unconditional_jump)
                .and_then(|existing_link| existing_link.removal_span)
                .filter(|_| link.choice.is_some());
            let row = match final_jump.map(|span| span.start as usize) {
                Some(offset) => (offset..offset, format!("{}\n", row.trim_start())),
                None => insert_after(source_beat, row),
            };
            return self.create_edit(file, [row].into_iter().chain(beat).collect());
        };
        let (field, list, item) = match choice {
            Some((picture, choice_text)) => {
                let (picture, choice_text) = (
                    source_format::format_name(picture),
                    quote_string(&choice_text),
                );
                (
                    "choices",
                    &fields.choices,
                    format!("(picture: {picture}, say: {choice_text}, to: {target_name})"),
                )
            }
            None => ("next", &fields.next, format!("(to: {target_name})")),
        };
        let mut splices = match list {
            Some(list) => list.append(text, &item),
            None => fields.body.append(text, &format!("{field}: [{item}]")),
        };
        if is_new {
            splices.extend(beats.append(text, &format!("{target_name}: ()")));
        }
        self.create_edit(file, splices)
    }
}
