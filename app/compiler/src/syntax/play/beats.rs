//! Sorts the rows of a beat into its steps, jumps and choices.

use super::blocks::{Header, MAX_BLOCK_DEPTH, count_indented, is_block_header};
use super::pattern::{is_phrase, match_any, split_bracketed, split_commas};
use super::rows::{self, join_rows, parse_ending, parse_go_to, strip_heading};
use crate::syntax::ast::{Beat, Choice, Edge};
use crate::syntax::parser::{Parser, SourceSlice};

const CHOICE_SYNTAX_MESSAGE: &str = "expected a choice like `* (ball) Throw the ball! -> Catch`";

type Guard<'a> = (SourceSlice<'a>, bool);

struct BeatParser<'p, 'a> {
    parser: &'p mut Parser<'a>,
    beat: Beat<'a>,
    /// True once an unconditional ending has been read.
    has_ended: bool,
    /// True once a choice outside any block has been read.
    has_final_choices: bool,
}

/// Parses `rows`, which are slices of `text`.
pub(super) fn parse_beat<'a>(
    parser: &mut Parser<'a>,
    mut rows: &[SourceSlice<'a>],
    text: &'a str,
) -> Beat<'a> {
    let mut beat_parser = BeatParser {
        parser,
        beat: Beat::default(),
        has_ended: false,
        has_final_choices: false,
    };
    let mut chain = Vec::new();
    while let Some((&row, rest)) = rows.split_first() {
        let guards = advance_chain(&mut chain, row);
        beat_parser.add_row(row);
        let block_length = match is_block_header(row) {
            true => count_indented(beat_parser.parser, row, rest),
            false => 0,
        };
        beat_parser.add_block(&rest[..block_length], guards, 1);
        rows = &rest[block_length..];
    }
    let mut beat = beat_parser.beat;
    beat.steps = join_rows(text, &beat.lines);
    beat
}

/// Returns the conditions under which the block of `row` runs, or `None` if it is not conditional.
/// `chain` holds the conditions of the `If` and `Otherwise if` rows directly before it.
fn advance_chain<'a>(
    chain: &mut Vec<SourceSlice<'a>>,
    row: SourceSlice<'a>,
) -> Option<Vec<Guard<'a>>> {
    let condition = match Header::parse(row).map(|(header, _)| header) {
        Some(Header::If(condition)) => {
            chain.clear();
            Some(condition)
        }
        Some(Header::OtherwiseIf(condition)) => Some(condition),
        Some(Header::Otherwise) => None,
        _ => {
            chain.clear();
            return None;
        }
    };
    let earlier_guards = chain.iter().map(|&earlier| (earlier, false));
    let guards = (earlier_guards.chain(condition.map(|own| (own, true)))).collect();
    chain.extend(condition);
    Some(guards)
}

impl<'a> BeatParser<'_, 'a> {
    /// Adds the rows of a block to the steps, and its choices to the beat's, under `guards`.
    fn add_block(
        &mut self,
        mut rows: &[SourceSlice<'a>],
        guards: Option<Vec<Guard<'a>>>,
        depth: usize,
    ) {
        let mut chain = Vec::new();
        while let Some((&row, rest)) = rows.split_first() {
            let inner_guards = advance_chain(&mut chain, row);
            rows = rest;
            if depth > MAX_BLOCK_DEPTH {
                let message = format!("blocks may be nested at most {MAX_BLOCK_DEPTH} deep");
                return self.parser.reject(row, message).unwrap_or_default();
            } else if let Some(choice_text) =
                rows::strip_choice_bullet(row).filter(|_| row.0.contains("->"))
            {
                let Some(guards) = guards.clone() else {
                    let message = "a choice may be only in a block under `If` or `Otherwise`";
                    return self.parser.reject(row, message).unwrap_or_default();
                };
                let choice = parse_choice_with_target(self.parser, choice_text, None, row);
                (self.beat.choices).extend(choice.map(|choice| Choice { guards, ..choice }));
                continue;
            }
            self.beat.lines.push(row);
            if is_block_header(row) {
                let (block, after) = rest.split_at(count_indented(self.parser, row, rest));
                let guards = (guards.clone().zip(inner_guards))
                    .map(|(outer, inner)| [outer, inner].concat());
                self.add_block(block, guards, depth + 1);
                rows = after;
            }
        }
    }

    fn add_row(&mut self, row: SourceSlice<'a>) {
        let (parser, beat) = (&mut *self.parser, &mut self.beat);
        let (condition, is_else, rest) = match Header::parse(row) {
            Some((Header::If(condition), rest)) => (Some(condition), false, rest),
            Some((Header::OtherwiseIf(condition), rest)) => (Some(condition), true, rest),
            Some((Header::Otherwise, rest)) => (None, true, rest),
            _ => (None, false, row),
        };
        let has_transitions = !beat.next.is_empty() || self.has_final_choices;
        if let Some(beats) = strip_heading(row, "after") {
            beat.after.extend(split_commas(beats.0));
        } else if let Some(condition) = strip_heading(row, "only if") {
            set_once(parser, &mut beat.when, condition, row);
        } else if let Some(offer) = strip_heading(row, "offer") {
            if let Some(offer) = parse_choice(parser, offer, None) {
                set_once(parser, &mut beat.offer, offer, row);
            }
        } else if self.has_ended {
            parser.reject::<()>(row, "`The end` must be the last row of its beat");
        } else if let Some(target) = parse_go_to(rest).filter(|_| !is_else || has_transitions) {
            let edges = match beat.choices.is_empty() {
                true => &mut beat.next,
                false => &mut beat.otherwise,
            };
            edges.push(Edge {
                when: condition,
                to: target,
                row: Some(row),
            });
        } else if let Some(choice_text) = rows::strip_choice_bullet(rest) {
            if is_else {
                let message = "a choice needs a condition of its own, such as `If not ...:`";
                parser.reject::<()>(row, message);
            }
            self.has_final_choices = true;
            (beat.choices).extend(parse_choice_with_target(
                parser,
                choice_text,
                condition,
                row,
            ));
        } else if beat.next.iter().all(|edge| edge.when.is_some())
            && beat.otherwise.is_empty()
            && !self.has_final_choices
        {
            // Conditional jumps followed by more rows are steps rather than outgoing edges.
            (beat.lines).extend(beat.next.drain(..).filter_map(|edge| edge.row));
            beat.lines.push(row);
            self.has_ended = parse_ending(row).is_some();
        } else {
            let message =
                "choices and `Go to` end a beat; start a new beat with `Beat:` before this row";
            parser.reject::<()>(row, message);
        }
    }
}

fn set_once<T>(parser: &mut Parser, slot: &mut Option<T>, value: T, slice: SourceSlice) {
    if slot.replace(value).is_some() {
        parser.reject::<()>(
            slice,
            "this clause may appear only once; join conditions with `and`",
        );
    }
}

fn parse_choice_with_target<'a>(
    parser: &mut Parser<'a>,
    choice_text: SourceSlice<'a>,
    condition: Option<SourceSlice<'a>>,
    row: SourceSlice,
) -> Option<Choice<'a>> {
    // Word saves its arrow symbol as `à`.
    let parts = (choice_text.0.rsplit_once("->")).or_else(|| choice_text.0.rsplit_once(" à "));
    let (choice_text, target) = parts.or_else(|| parser.reject(row, CHOICE_SYNTAX_MESSAGE))?;
    let mut choice = parse_choice(
        parser,
        SourceSlice(choice_text.trim()),
        Some(SourceSlice(target.trim())),
    )?;
    if let Some(condition) = condition {
        set_once(parser, &mut choice.when, condition, condition);
    }
    Some(choice)
}

fn parse_choice<'a>(
    parser: &mut Parser<'a>,
    choice_text: SourceSlice<'a>,
    target: Option<SourceSlice<'a>>,
) -> Option<Choice<'a>> {
    let parts = split_bracketed(choice_text.0).and_then(|(marks, spoken_text)| {
        let mut marks = split_commas(marks);
        Some((marks.next()?, marks, SourceSlice(spoken_text)))
    });
    let Some((picture, marks, say)) = parts else {
        return parser.reject(choice_text, CHOICE_SYNTAX_MESSAGE);
    };
    let parse_trigger = |mark| match_any(mark, &["when _"]);
    let mut choice = Choice {
        picture: parse_trigger(picture).unwrap_or(picture),
        say,
        to: target,
        by: None,
        when: None,
        once: false,
        then: None,
        directions: Vec::new(),
        guards: Vec::new(),
        trigger: parse_trigger(picture),
    };
    for mark in marks {
        if is_phrase(mark, &["once"]) {
            choice.once = true;
        } else if let Some(condition) = match_any(mark, &["if _"]) {
            set_once(parser, &mut choice.when, condition, mark);
        } else if let Some(trigger) = parse_trigger(mark) {
            if choice.trigger.replace(trigger).is_some() {
                parser.reject::<()>(mark, "`when` may appear only once; join inputs with `or`");
            }
        } else if let Some(speaker) = match_any(mark, &["said by _"]) {
            choice.by = Some(speaker);
        } else {
            choice.directions.push(mark);
        }
    }
    Some(choice)
}
