//! RON parsing with source spans. Serde reports no positions, so values are captured as slices of
//! their file and parsed on demand.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use picnic_story::diagnostic::{Diagnostic, SourceFile, Span, suggest_name};
use picnic_story::ron_text::{
    create_ron_options, explain_ron_error, find_excess_nesting, find_version,
};
use picnic_story::{Diagnostics, FileName, Id, Table};
use ron::error::{Error, SpannedError};
use ron::value::RawValue;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::error_help;
use crate::symbols::Symbols;

/// Maximum bracket depth in source files. RON's raw values support no more.
pub(crate) const MAX_SOURCE_NESTING: usize = 40;

/// The words that a play may use for the numbers from 0.
const NUMBER_WORDS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

/// An unparsed value, as a slice of its source file.
#[derive(Clone, Copy)]
pub(crate) struct SourceSlice<'a>(pub &'a str);

impl<'a> SourceSlice<'a> {
    /// Returns the slice as a name, without surrounding quotes.
    pub fn name(self) -> &'a str {
        self.0.trim_matches('"')
    }

    /// Returns the slice as a play's whole number, in digits or as a word.
    pub fn to_integer(self) -> Option<i32> {
        let is_match = |word: &&str| word.eq_ignore_ascii_case(self.0);
        let word_value = || Some(NUMBER_WORDS.iter().position(is_match)? as i32);
        self.0.parse().ok().or_else(word_value)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for SourceSlice<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw_value| Self(raw_value.trim().get_ron()))
    }
}

/// A map that preserves source order and duplicate keys.
pub(crate) struct Entries<'a, T>(pub Vec<(SourceSlice<'a>, T)>);

impl<T> Default for Entries<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Entries<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EntriesVisitor<'a, T>(PhantomData<(SourceSlice<'a>, T)>);

        impl<'de: 'a, 'a, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<'a, T> {
            type Value = Entries<'a, T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("names and values in `{ }`")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let entries = std::iter::from_fn(|| map.next_entry().transpose());
                entries.collect::<Result<_, _>>().map(Entries)
            }
        }

        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

/// Parses slices of `sources` and accumulates diagnostics.
pub(crate) struct Parser<'a> {
    sources: &'a [SourceFile],
    diagnostics: Vec<Diagnostic>,
    /// The index of the source that held the last slice, which usually holds the next one too.
    last_source_index: Cell<usize>,
    pub symbols: Symbols,
}

/// Returns true if the source at `path` is in plain text rather than RON.
pub(crate) fn is_play_path(path: &str) -> bool {
    (path.as_bytes().last_chunk::<4>()).is_some_and(|suffix| suffix.eq_ignore_ascii_case(b".txt"))
}

impl<'a> Parser<'a> {
    pub fn new(sources: &'a [SourceFile]) -> Self {
        Self {
            sources,
            diagnostics: Vec::new(),
            last_source_index: Cell::new(0),
            symbols: Symbols::default(),
        }
    }

    /// Returns the accumulated diagnostics as an error, if there are any.
    pub fn abort_if_errors(&mut self) -> Result<(), Diagnostics> {
        if self.diagnostics.is_empty() {
            return Ok(());
        }
        Err(self.take_diagnostics())
    }

    pub fn error_count(&self) -> usize {
        self.diagnostics.len()
    }

    pub fn take_diagnostics(&mut self) -> Diagnostics {
        Diagnostics::from_diagnostics(self.sources, std::mem::take(&mut self.diagnostics))
    }

    /// Returns the index of the source that `text` is a slice of, and its offset there.
    fn locate_text(&self, text: &str) -> Option<(usize, usize)> {
        let locate_in = |index: usize| {
            let source_text = &self.sources.get(index)?.text;
            let offset = (text.as_ptr().addr()).checked_sub(source_text.as_ptr().addr())?;
            (offset + text.len() <= source_text.len()).then_some((index, offset))
        };
        let location = locate_in(self.last_source_index.get())
            .or_else(|| (0..self.sources.len()).find_map(locate_in))?;
        self.last_source_index.set(location.0);
        Some(location)
    }

    pub fn get_span(&self, slice: SourceSlice) -> Span {
        let (file, start) = (self.locate_text(slice.0))
            .expect("a SourceSlice must point into one of the parser's sources");
        Span {
            file: file as u16,
            start: start as u32,
            end: (start + slice.0.len()) as u32,
        }
    }

    /// Returns true if `text` is a slice of a play. Its values are then English rather than RON, and
    /// its names are compared after normalisation.
    pub fn is_prose(&self, text: &str) -> bool {
        (self.locate_text(text)).is_some_and(|(index, _)| is_play_path(&self.sources[index].path))
    }

    /// Returns the number of spaces at the start of the line on which `slice` starts.
    pub fn get_indentation(&self, slice: SourceSlice) -> usize {
        let span = self.get_span(slice);
        let preceding_text = &self.sources[usize::from(span.file)].text[..span.start as usize];
        let line = &preceding_text[preceding_text.rfind('\n').map_or(0, |offset| offset + 1)..];
        line.len() - line.trim_start().len()
    }

    /// Returns true if the first non-empty line after `slice` is indented more than its own.
    pub fn has_indented_line_after(&self, slice: SourceSlice) -> bool {
        let span = self.get_span(slice);
        let lines = self.sources[usize::from(span.file)].text[span.end as usize..].lines();
        let next_line = lines.skip(1).map(str::trim).find(|line| !line.is_empty());
        next_line.is_some_and(|line| {
            self.get_indentation(SourceSlice(line)) > self.get_indentation(slice)
        })
    }

    /// Like [`Self::reject`], with a suggestion.
    pub fn reject_with_help<T>(
        &mut self,
        slice: SourceSlice,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.report_error(self.get_span(slice), message, Some(help.into()));
        None
    }

    pub fn report_error(
        &mut self,
        error_span: Span,
        message: impl Into<String>,
        help: Option<String>,
    ) {
        self.diagnostics.push(Diagnostic {
            span: error_span,
            message: message.into(),
            help,
        });
    }

    /// Reports an error at `slice`. Always returns `None`, so that callers can return the result.
    pub fn reject<T>(&mut self, slice: SourceSlice, message: impl Into<String>) -> Option<T> {
        self.report_error(self.get_span(slice), message, None);
        None
    }

    pub fn report_unknown_name<'n, T>(
        &mut self,
        slice: SourceSlice,
        description: &str,
        names: impl Iterator<Item = &'n str>,
    ) -> Option<T> {
        let name: String = slice.name().chars().take(64).collect();
        let message = format!("there is no {description} called `{name}`");
        // Each suggestion scans every name, so they are skipped once there are too many errors to
        // render.
        let help = (self.error_count() < 200).then(|| suggest_name(&name, names));
        self.report_error(self.get_span(slice), message, help.flatten());
        None
    }

    pub fn resolve_name<T>(
        &mut self,
        slice: SourceSlice,
        description: &str,
        table: &Table<T>,
    ) -> Option<Id<T>> {
        (self.find_name(slice.name(), table))
            .or_else(|| self.report_unknown_name(slice, description, table.names()))
    }

    pub fn find_name<T>(&self, name: &str, table: &Table<T>) -> Option<Id<T>> {
        if self.is_prose(name) {
            table.find_normalized(name)
        } else {
            table.find(name)
        }
    }

    /// Adds `entry` to `table`, reporting an invalid or duplicate name.
    pub fn define_name<T>(
        &mut self,
        slice: SourceSlice,
        table: &mut Table<T>,
        entry: T,
    ) -> Option<Id<T>> {
        let name = slice.name();
        if name.is_empty()
            || name
                .contains(|character: char| character.is_control() || "()[]{},".contains(character))
        {
            return self.reject(
                slice,
                "expected a name without brackets or commas, such as `beach_ball`",
            );
        }
        if table.find(name).is_some() {
            return self.reject(slice, format!("`{name}` is defined twice"));
        }
        Some(table.intern(name, entry))
    }

    pub fn parse_number<T>(
        &mut self,
        slice: SourceSlice<'a>,
        description: &str,
        min: T,
        max: T,
    ) -> Option<T>
    where
        T: Deserialize<'a> + FromStr + PartialOrd + fmt::Display,
    {
        if slice.0.starts_with('"') {
            return self.reject(slice, "expected a number without quotes");
        }
        let number = match self.is_prose(slice.0) {
            true => match slice.to_integer() {
                Some(integer) => integer.to_string().parse().ok(),
                // Word processors replace a hyphen with a dash or a minus sign.
                None => slice.0.replace(['–', '—', '−'], "-").parse().ok(),
            },
            false => ron::from_str(slice.0).ok(),
        };
        (number.filter(|number| min <= *number && *number <= max)).or_else(|| {
            self.reject(
                slice,
                format!(
                    "{description} must be from {min} to {max}; found `{:.64}`",
                    slice.0.lines().next().unwrap_or_default()
                ),
            )
        })
    }

    /// Parses a RON string, or a play's text with its wrapped lines joined.
    pub fn parse_text(&mut self, slice: SourceSlice<'a>) -> Option<String> {
        if !self.is_prose(slice.0) {
            return self.parse_value(slice);
        }
        let unquoted_text = (slice.0.strip_prefix('"')).and_then(|text| text.strip_suffix('"'));
        let lines = unquoted_text.unwrap_or(slice.0).lines().map(str::trim);
        Some(lines.collect::<Vec<_>>().join(" "))
    }

    pub fn parse_file_name(&mut self, slice: SourceSlice<'a>) -> FileName {
        FileName {
            name: self.parse_text(slice).unwrap_or_default(),
            origin: self.get_span(slice),
        }
    }

    /// Parses a whole file. A version above `version` is reported instead of any syntax errors.
    pub fn parse_file<T: Deserialize<'a>>(
        &mut self,
        source: &'a SourceFile,
        version: u32,
        max_depth: usize,
    ) -> Option<T> {
        let text = source.text.as_str();
        if let Some(position) = find_excess_nesting(text, max_depth) {
            let message = format!("brackets are nested more than {max_depth} deep");
            return self.reject(SourceSlice(&text[position..=position]), message);
        }
        if let Some(version_slice) = find_version(text).map(SourceSlice)
            && self.parse_number(version_slice, "the version", 1, u32::MAX)? > version
        {
            let message = format!(
                "the file has format version {}; expected at most {version}; update Picnic",
                version_slice.0
            );
            return self.reject(version_slice, message);
        }
        self.parse_value(SourceSlice(text))
    }

    pub fn parse_value<T: Deserialize<'a>>(&mut self, slice: SourceSlice<'a>) -> Option<T> {
        let result = create_ron_options().from_str(slice.0);
        result
            .map_err(|error| self.report_ron_error(slice, error))
            .ok()
    }

    /// Parses a list, treating a single value as a list of one.
    pub fn parse_one_or_many(&mut self, slice: SourceSlice<'a>) -> Option<Vec<SourceSlice<'a>>> {
        match slice.0.starts_with('[') {
            true => self.parse_value(slice),
            false => Some(vec![slice]),
        }
    }

    fn report_ron_error(&mut self, slice: SourceSlice, error: SpannedError) {
        let (range, message) = explain_ron_error(slice.0, &error);
        let help = match &error.code {
            Error::NoSuchEnumVariant {
                expected, found, ..
            }
            | Error::NoSuchStructField {
                expected, found, ..
            } => error_help::suggest_for_unknown_keyword(found, expected),
            code => {
                let (text_before, text_after) = slice.0.split_at(range.start);
                error_help::suggest_for_syntax_error(text_before, text_after, code)
            }
        };
        self.report_error(self.get_span(SourceSlice(&slice.0[range])), message, help);
    }
}
