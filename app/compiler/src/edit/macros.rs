//! Edits to gesture macros.

use picnic_story::diagnostic::Span;
use serde::Deserialize;

use super::lists::{self, BracketedList};
use super::{SourceEdit, SourceFiles, format_number, to_range};
use crate::source_format::format_name;
use crate::syntax::ast;
use crate::syntax::parser::{Parser, SourceSlice};

/// The numeric fields of a mix entry, with their defaults.
const NUMERIC_FIELDS: [(&str, f32); 3] = [("after", 0.0), ("speed", 1.0), ("strength", 1.0)];

/// An editable gesture macro.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Macro {
    /// The macro's name.
    pub name: String,
    /// The gestures that the macro mixes.
    pub entries: Vec<MixEntry>,
    list: BracketedList,
}

/// An editable entry in a macro's `mix` list.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MixEntry {
    /// The entry's current values.
    pub parameters: MixParameters,
    span: Span,
    list: BracketedList,
    gesture_span: Span,
    number_spans: [Option<Span>; 3],
}

/// The values of a mix entry.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MixParameters {
    /// The name of the mixed gesture.
    pub gesture: String,
    /// The delay from the start of the macro, in seconds.
    pub delay_seconds: f32,
    /// Playback speed multiplier. The default is 1.
    pub speed: f32,
    /// Pose amplitude multiplier. The default is 1.
    pub strength: f32,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a", rename = "Gesture")]
struct GestureSyntax<'a> {
    mix: Option<SourceSlice<'a>>,
}

pub(super) fn parse_macro<'a>(
    parser: &mut Parser<'a>,
    (name, slice): (SourceSlice, SourceSlice<'a>),
) -> Option<Macro> {
    let mix = parser.parse_value::<GestureSyntax>(slice)?.mix?;
    let (list, items) = lists::parse_items(parser, mix)?;
    let entries = items.into_iter().map(|item| parse_mix_entry(parser, item));
    Some(Macro {
        name: name.name().to_owned(),
        entries: entries.collect::<Option<_>>()?,
        list,
    })
}

fn parse_mix_entry<'a>(parser: &mut Parser<'a>, slice: SourceSlice<'a>) -> Option<MixEntry> {
    let syntax: ast::MixEntry = parser.parse_value(slice)?;
    let numbers = [syntax.after, syntax.speed, syntax.strength];
    let [after, speed, strength] = [0, 1, 2].map(|field_index| {
        numbers[field_index].map_or(Some(NUMERIC_FIELDS[field_index].1), |value| {
            parser.parse_value(value)
        })
    });
    let gesture = syntax.gesture.name().to_owned();
    Some(MixEntry {
        parameters: MixParameters {
            gesture,
            delay_seconds: after?,
            speed: speed?,
            strength: strength?,
        },
        span: parser.get_span(slice),
        list: BracketedList::new(
            parser,
            slice,
            numbers.into_iter().flatten().chain([syntax.gesture]),
        ),
        gesture_span: parser.get_span(syntax.gesture),
        number_spans: numbers.map(|value| value.map(|value| parser.get_span(value))),
    })
}

impl SourceFiles {
    /// Sets `entry` to `parameters`, rewriting only the fields that differ.
    pub fn update_mix_entry(&self, entry: &MixEntry, parameters: &MixParameters) -> SourceEdit {
        let (file, get_numbers) = (entry.span.file, |mix: &MixParameters| {
            [mix.delay_seconds, mix.speed, mix.strength]
        });
        let mut splices =
            Vec::from_iter((parameters.gesture != entry.parameters.gesture).then(|| {
                (
                    to_range(entry.gesture_span),
                    format_name(&parameters.gesture),
                )
            }));
        let mut new_fields = Vec::new();
        for (field_index, (old_value, new_value)) in get_numbers(&entry.parameters)
            .into_iter()
            .zip(get_numbers(parameters))
            .enumerate()
        {
            match entry.number_spans[field_index] {
                _ if old_value == new_value => {}
                Some(span) => splices.push((to_range(span), format_number(new_value, 2))),
                None => new_fields.push(format!(
                    "{}: {}",
                    NUMERIC_FIELDS[field_index].0,
                    format_number(new_value, 2)
                )),
            }
        }
        if !new_fields.is_empty() {
            splices.extend(
                entry
                    .list
                    .append(self.get_text(file), &new_fields.join(", ")),
            );
        }
        self.create_edit(file, splices)
    }

    /// Appends `gesture` to the macro `macro_name`, which is created if it does not exist.
    pub fn add_mix_entry(&self, macro_name: &str, gesture: &str) -> SourceEdit {
        let item = format!("(gesture: {})", format_name(gesture));
        match self
            .macros
            .iter()
            .find(|definition| definition.name == macro_name)
        {
            Some(Macro { list, .. }) => {
                self.create_edit(list.file(), list.append(self.get_text(list.file()), &item))
            }
            None => {
                self.add_to_section("gestures", macro_name, &format!("(mix: [\n    {item},\n])"))
            }
        }
    }

    /// Removes `entry`, and its line if that becomes empty.
    pub fn remove_mix_entry(&self, entry: &MixEntry) -> SourceEdit {
        self.create_edit(
            entry.span.file,
            lists::remove_item(self.get_text(entry.span.file), entry.span),
        )
    }
}
