//! Parses the source spans of beats and links.

use picnic_story::diagnostic::{SourceFile, Span};
use serde::Deserialize;

use super::{Beat, BeatFields, Dialogue, Link, LinkKind};
use crate::edit::lists::{self, BracketedList};
use crate::edit::to_range;
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::{ast, play};

fn create_link(
    parser: &Parser,
    kind: LinkKind,
    label: Option<SourceSlice>,
    target: SourceSlice,
    removal_span: Option<Span>,
) -> Link {
    Link {
        kind,
        label: label.map_or("", SourceSlice::name).to_owned(),
        target_name: target.name().to_owned(),
        target_span: parser.get_span(target),
        removal_span,
    }
}

pub(in crate::edit) fn list_play_dialogues(
    parser: &Parser,
    source: &SourceFile,
    file: &ast::File,
) -> Vec<Dialogue> {
    let rows = play::split_rows(&source.text, play::PlayPart::Declarations);
    let row_spans: Vec<_> = rows.iter().map(|&row| parser.get_span(row)).collect();
    let find_row_index = |part: SourceSlice| {
        row_spans.partition_point(|row_span| row_span.start <= parser.get_span(part).start) - 1
    };
    let parse_beat = |(name, syntax): &(SourceSlice, ast::Beat)| {
        let span = parser.get_span(syntax.text.unwrap_or(*name));
        let create_row_link = |kind, label, target| {
            create_link(
                parser,
                kind,
                label,
                target,
                Some(row_spans[find_row_index(target)]),
            )
        };
        let edges = syntax
            .next
            .iter()
            .chain(&syntax.otherwise)
            .map(|edge| (edge.when, edge.to));
        let jumps = (syntax.lines.iter().filter_map(|&row| play::parse_jump(row))).chain(edges);
        let choices = syntax
            .choices
            .iter()
            .filter_map(|choice| Some((Some(choice.say), choice.to?)));
        let mut links: Vec<_> = (jumps
            .map(|(condition, target)| create_row_link(LinkKind::GoTo, condition, target)))
        .chain(choices.map(|(text, target)| create_row_link(LinkKind::Choice, text, target)))
        .chain(syntax.after.iter().map(|&prerequisite| {
            create_link(
                parser,
                LinkKind::After,
                None,
                prerequisite,
                (syntax.after.len() == 1).then(|| row_spans[find_row_index(prerequisite)]),
            )
        }))
        .collect();
        links.sort_by_key(|link| link.target_span);
        let (name, text) = (name.0.to_owned(), source.text[to_range(span)].to_owned());
        Beat {
            name,
            text,
            links,
            span,
            fields: None,
        }
    };
    let parse_dialogue = |(name, syntax): &(SourceSlice, ast::Dialogue)| Dialogue {
        name: name.0.to_owned(),
        beats: syntax.beats.0.iter().map(parse_beat).collect(),
        list: None,
    };
    file.dialogues.0.iter().map(parse_dialogue).collect()
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a", rename = "Dialogue")]
struct DialogueSyntax<'a> {
    beats: Option<SourceSlice<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a", rename = "Beat")]
struct BeatSyntax<'a> {
    steps: Option<SourceSlice<'a>>,
    next: Option<SourceSlice<'a>>,
    choices: Option<SourceSlice<'a>>,
    otherwise: Option<SourceSlice<'a>>,
    after: Option<SourceSlice<'a>>,
    #[serde(rename = "when")]
    condition: Option<SourceSlice<'a>>,
    offer: Option<SourceSlice<'a>>,
}

pub(in crate::edit) fn parse_ron_dialogue<'a>(
    parser: &mut Parser<'a>,
    (name, slice): (SourceSlice, SourceSlice<'a>),
) -> Option<Dialogue> {
    let beats = parser.parse_value::<DialogueSyntax>(slice)?.beats?;
    let (list, entries) = lists::parse_entries(parser, beats)?;
    let start = parser.get_span(beats).start;
    let parse_beat = |(name, slice): (SourceSlice, SourceSlice<'a>)| {
        let beat_span = Span {
            start: parser.get_span(name).start,
            ..parser.get_span(slice)
        };
        let text = &beats.0[(beat_span.start - start) as usize..(beat_span.end - start) as usize];
        let (fields, links) = parse_links(parser, slice)?;
        let (name, text) = (name.name().to_owned(), text.to_owned());
        Some(Beat {
            name,
            text,
            links,
            span: beat_span,
            fields: Some(fields),
        })
    };
    let beats = entries.into_iter().map(parse_beat).collect::<Option<_>>()?;
    Some(Dialogue {
        name: name.name().to_owned(),
        beats,
        list: Some(list),
    })
}

fn parse_links<'a>(
    parser: &mut Parser<'a>,
    slice: SourceSlice<'a>,
) -> Option<(BeatFields, Vec<Link>)> {
    let (syntax, mut links): (BeatSyntax, _) = (parser.parse_value(slice)?, Vec::new());
    let values = [
        syntax.steps,
        syntax.next,
        syntax.choices,
        syntax.otherwise,
        syntax.after,
        syntax.condition,
        syntax.offer,
    ];
    let span = BracketedList::new(parser, slice, values.into_iter().flatten());
    let mut collect_links = |kind, slice: Option<SourceSlice<'a>>| {
        let (list, items) = lists::parse_items(parser, slice?)?;
        for item in items {
            let (label, target) = match kind {
                LinkKind::Choice => parser
                    .parse_value(item)
                    .map(|choice: ast::Choice| (Some(choice.say), choice.to))?,
                LinkKind::GoTo => parser
                    .parse_value(item)
                    .map(|edge: ast::Edge| (edge.when, Some(edge.to)))?,
                LinkKind::After => (None, Some(item)),
            };
            links.extend(target.map(|target| {
                create_link(parser, kind, label, target, Some(parser.get_span(item)))
            }));
        }
        Some(list)
    };
    let (next, choices) = (
        collect_links(LinkKind::GoTo, syntax.next),
        collect_links(LinkKind::Choice, syntax.choices),
    );
    collect_links(LinkKind::GoTo, syntax.otherwise);
    collect_links(LinkKind::After, syntax.after);
    Some((
        BeatFields {
            body: span,
            next,
            choices,
        },
        links,
    ))
}
