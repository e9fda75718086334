//! Parses spoken lines and their leading parenthesised stage directions.

use picnic_story::model::{Condition, StageDirections};
use picnic_story::{Id, Line, Table};

use super::scope::{OBJECT, Scope, VISIBLE};
use crate::syntax::parser::SourceSlice;
use crate::syntax::play::find_inflected;

/// Maximum length of a line: about twice the capacity of a speech bubble.
const MAX_CHARACTERS: usize = 300;

impl<'a> Scope<'_, 'a> {
    pub(crate) fn parse_directed_line(
        &mut self,
        slice: SourceSlice<'a>,
    ) -> Option<(Id<Line>, StageDirections)> {
        let text: String = self.parser.parse_value(slice)?;
        let mut directions = StageDirections::default();
        let mut spoken_text = text.as_str();
        if spoken_text.trim_start().starts_with('(') {
            // Sliced from the source rather than from `text`, so that diagnostics have a span.
            let direction_text =
                (slice.0.split_once('(')).and_then(|(_, rest)| rest.split_once(')'));
            let (Some((direction_text, _)), Some((_, rest))) =
                (direction_text, text.split_once(')'))
            else {
                return self
                    .parser
                    .reject(slice, "the stage directions have no closing `)`");
            };
            for direction in direction_text
                .split(',')
                .map(str::trim)
                .filter(|direction| !direction.is_empty())
            {
                self.apply_direction(direction, &mut directions);
            }
            spoken_text = rest;
        }
        Some((self.intern_line(slice, spoken_text)?, directions))
    }

    /// Parses the text of a choice, which has no stage directions. Each version comes with the
    /// condition that selects it.
    pub(crate) fn parse_plain_line(
        &mut self,
        slice: SourceSlice<'a>,
    ) -> Option<Vec<(Condition, Id<Line>)>> {
        if self.parser.is_prose(slice.0) {
            return self.parse_line_variants(slice);
        }
        let spoken_text: String = self.parser.parse_value(slice)?;
        Some(vec![(
            Condition::ALWAYS,
            self.intern_line(slice, &spoken_text)?,
        )])
    }

    pub(super) fn intern_line(
        &mut self,
        slice: SourceSlice,
        spoken_text: &str,
    ) -> Option<Id<Line>> {
        let spoken_text = spoken_text.split_whitespace().collect::<Vec<_>>().join(" ");
        let length = spoken_text.chars().count();
        if !(1..=MAX_CHARACTERS).contains(&length) {
            let message =
                format!("a line must have from 1 to {MAX_CHARACTERS} characters; found {length}");
            return self.parser.reject(slice, message);
        }
        if spoken_text.contains(char::is_control) {
            return self
                .parser
                .reject(slice, "a line cannot contain a control character");
        }
        let line = Line::from_text(&spoken_text, self.parser.get_span(slice));
        Some(self.interned.lines.intern(&spoken_text, line))
    }

    fn find_mark<T>(&self, mark: &str, table: &Table<T>) -> Option<Id<T>> {
        if self.parser.is_prose(mark) {
            find_inflected(mark, table)
        } else {
            table.find_normalized(mark)
        }
    }

    pub(crate) fn apply_direction(&mut self, direction: &str, directions: &mut StageDirections) {
        let story = self.story;
        let strip_keyword = |word: &str| {
            let (first_word, rest) = direction.split_once(char::is_whitespace)?;
            first_word.eq_ignore_ascii_case(word).then(|| rest.trim())
        };
        if let Some(name) = strip_keyword("to") {
            directions.addressee = self.resolve_reference(SourceSlice(name), VISIBLE);
        } else if let Some(name) = strip_keyword("about") {
            let name = SourceSlice(name);
            directions.topic_shape = self.find_picture_shape(name);
            if directions.topic_shape.is_none() {
                let member = self
                    .find_group(name)
                    .and_then(|members| members.first().copied());
                directions.topic_object = member.or_else(|| self.resolve_reference(name, OBJECT));
            }
        } else if let Some(mood) = self.find_mark(direction, &story.moods) {
            directions.mood = Some(mood);
        } else if let Some(gesture) = self.find_mark(direction, &story.gestures) {
            let conflicts = |other_gesture: &Id<_>| {
                story.gestures[gesture].conflicts_with(&story.gestures[*other_gesture])
            };
            directions
                .gestures
                .retain(|other_gesture| !conflicts(other_gesture));
            directions.gestures.push(gesture);
        } else {
            let names = story.moods.names().chain(story.gestures.names());
            (self.parser).report_unknown_name::<()>(
                SourceSlice(direction),
                "mood or gesture",
                names,
            );
        }
    }
}
