//! Lossless source edits. Comments, whitespace, line endings, curly quotes and the encoding are
//! preserved.

mod dialogues;
mod lists;
mod macros;
mod shapes;
mod splice;
mod spots;

use std::ops::Range;

use picnic_story::Diagnostics;
use picnic_story::diagnostic::{SourceFile, Span};
use serde::Deserialize;

use crate::source::{self, FileFormat};
use crate::syntax::ast::File;
use crate::syntax::parser::{Entries, MAX_SOURCE_NESTING, Parser, SourceSlice};
use crate::syntax::play;

pub use dialogues::{Beat, Dialogue, Link, LinkKind, NewLink};
pub use macros::{Macro, MixEntry, MixParameters};
pub use shapes::Shape;
pub use spots::Spot;

/// A story's source files and their editable items. Only valid syntax is required, so a story with
/// an unresolved name or an unreachable beat can still be edited.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SourceFiles {
    /// The spots, in source order like the other items.
    pub spots: Vec<Spot>,
    /// The dialogues, from plays and from RON.
    pub dialogues: Vec<Dialogue>,
    /// The gesture macros that the story defines.
    pub macros: Vec<Macro>,
    /// The shapes that the player can draw.
    pub shapes: Vec<Shape>,
    /// Each path with its bytes.
    files: Vec<(String, Vec<u8>)>,
    sources: Vec<SourceFile>,
    /// The first section of each name.
    sections: Vec<(&'static str, lists::BracketedList)>,
}

/// One file, before and after an edit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceEdit {
    /// The path relative to the story directory.
    pub path: String,
    /// The previous contents, or `None` if the file did not exist.
    pub before: Option<Vec<u8>>,
    /// The new contents, or `None` if the file is deleted.
    pub after: Option<Vec<u8>>,
}

impl SourceEdit {
    /// Returns the edit that undoes this one.
    pub fn into_inverse(self) -> Self {
        let (before, after) = (self.after, self.before);
        Self {
            before,
            after,
            ..self
        }
    }
}

/// A byte range of one file's normalised text, and its replacement.
type Splice = (Range<usize>, String);

fn to_range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

/// Formats `value` with at most `decimal_places` decimals and no trailing zeros.
fn format_number(value: f32, decimal_places: i32) -> String {
    let scale = 10_f32.powi(decimal_places);
    // Adding 0.0 converts negative zero to zero.
    ((value * scale).round() / scale + 0.0).to_string()
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a", rename = "File")]
struct SectionsSyntax<'a> {
    spots: Option<SourceSlice<'a>>,
    shapes: Option<SourceSlice<'a>>,
    gestures: Option<SourceSlice<'a>>,
    dialogues: Entries<'a, SourceSlice<'a>>,
}

impl SourceFiles {
    /// Parses `files`, each a relative path and its bytes. `directory` is used only in diagnostics.
    pub fn parse(directory: &str, mut files: Vec<(String, Vec<u8>)>) -> Result<Self, Diagnostics> {
        let story_paths = source::list_story_files(files.iter().map(|file| file.0.as_str()));
        // An import's main file comes first, and ends the story's own files.
        let is_own = |&(index, path): &(usize, &str)| index == 0 || !source::is_main_path(path);
        let own_paths = story_paths.into_iter().enumerate().take_while(is_own);
        let own_paths: Vec<_> = own_paths.map(|(_, path)| path.to_owned()).collect();
        files.retain(|(path, _)| {
            own_paths.contains(path) && FileFormat::from_path(path) != Some(FileFormat::Translation)
        });
        let sources = (files
            .iter()
            .map(|(path, bytes)| source::decode_story_file(directory, path, bytes)))
        .collect::<Result<Vec<_>, _>>()?;
        let (mut parser, mut source_files) = (Parser::new(&sources), Self::default());
        for (source, (path, _)) in sources.iter().zip(&files) {
            if FileFormat::from_path(path) == Some(FileFormat::Play) {
                let file = play::parse_play(&mut parser, source);
                (source_files.dialogues)
                    .extend(dialogues::list_play_dialogues(&parser, source, &file));
                let spots = file.spots.0.into_iter();
                (source_files.spots)
                    .extend(spots.filter_map(|entry| spots::parse_play_spot(&mut parser, entry)));
            } else if parser
                .parse_file::<File>(source, source::STORY_VERSION, MAX_SOURCE_NESTING)
                .is_some()
            {
                source_files.parse_sections(&mut parser, SourceSlice(&source.text));
            }
        }
        parser.abort_if_errors()?;
        Ok(Self {
            files,
            sources,
            ..source_files
        })
    }

    fn parse_sections<'a>(&mut self, parser: &mut Parser<'a>, file: SourceSlice<'a>) {
        let sections: SectionsSyntax = parser.parse_value(file).unwrap_or_default();
        let mut parse_section = |name, section: Option<SourceSlice<'a>>| {
            let (list, entries) = section.and_then(|slice| lists::parse_entries(parser, slice))?;
            self.sections.push((name, list));
            Some(entries)
        };
        let [spots, shapes, gestures] = [
            parse_section("spots", sections.spots),
            parse_section("shapes", sections.shapes),
            parse_section("gestures", sections.gestures),
        ]
        .map(Option::unwrap_or_default);
        (self.spots).extend(
            spots
                .into_iter()
                .filter_map(|entry| spots::parse_spot(parser, entry)),
        );
        (self.shapes).extend(
            shapes
                .into_iter()
                .filter_map(|entry| shapes::parse_shape(parser, entry)),
        );
        (self.macros).extend(
            gestures
                .into_iter()
                .filter_map(|entry| macros::parse_macro(parser, entry)),
        );
        let dialogues = sections.dialogues.0.into_iter();
        (self.dialogues)
            .extend(dialogues.filter_map(|entry| dialogues::parse_ron_dialogue(parser, entry)));
    }

    fn get_text(&self, file: u16) -> &str {
        &self.sources[usize::from(file)].text
    }

    fn create_edit(&self, file: u16, splices: Vec<Splice>) -> SourceEdit {
        let (path, before) = self.files[usize::from(file)].clone();
        let is_play = FileFormat::from_path(&path) == Some(FileFormat::Play);
        let after = Some(splice::apply_splices(
            &before,
            is_play,
            self.get_text(file),
            splices,
        ));
        SourceEdit {
            path,
            before: Some(before),
            after,
        }
    }

    /// Appends an entry to the first file that has `section`, or else creates a file named after
    /// it.
    fn add_to_section(&self, section: &str, name: &str, value: &str) -> SourceEdit {
        let entry = format!("{}: {value}", crate::source_format::format_name(name));
        if let Some((_, list)) = self.sections.iter().find(|entry| entry.0 == section) {
            return self.create_edit(list.file(), list.append(self.get_text(list.file()), &entry));
        }
        let is_unused = |path: &String| {
            self.files
                .iter()
                .all(|entry| !entry.0.eq_ignore_ascii_case(path))
        };
        let numbered_paths = (2..).map(|number| format!("{section}-{number}.ron"));
        let mut paths = [format!("{section}.ron")].into_iter().chain(numbered_paths);
        let entry = entry.replace('\n', "\n        ");
        SourceEdit {
            path: paths.find(is_unused).unwrap_or_default(),
            before: None,
            after: Some(format!("(\n    {section}: {{\n        {entry},\n    }},\n)\n").into()),
        }
    }
}
