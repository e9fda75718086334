//! Parses a play's sections for dominoes and the planner.

use picnic_story::model::names_match;

use super::declarations::split_entry;
use super::objects::parse_details;
use super::pattern::{match_any, split_commas, split_list, split_outer_commas, strip_article};
use super::rows::{PlayPart, join_rows, split_rows};
use crate::syntax::directors::{
    CrowdSyntax, DeckSyntax, DominoesSyntax, EventSyntax, RoleSyntax, SettingsSyntax,
};
use crate::syntax::parser::{Entries, Parser, SourceSlice};

const EVENT_NOTES: [&str; 7] = [
    "roles", "needs", "effects", "cost", "feels", "offer", "foiled",
];

/// Returns the heading of `row` in lower case, and its text.
fn split_note(row: SourceSlice<'_>) -> Option<(String, SourceSlice<'_>)> {
    let (head, value) = row.0.split_once(':')?;
    Some((head.trim().to_ascii_lowercase(), SourceSlice(value.trim())))
}

pub(super) fn is_event_note(row: SourceSlice) -> bool {
    split_note(row).is_some_and(|(head, _)| EVENT_NOTES.contains(&head.as_str()))
}

/// Splits a list of sentences that are joined by commas or `and`.
pub(super) fn split_clauses(text: SourceSlice<'_>) -> Vec<SourceSlice<'_>> {
    let clauses = split_commas(text.0.trim_end_matches('.'));
    let clauses = clauses.map(|clause| match_any(clause, &["and _"]).unwrap_or(clause));
    clauses
        .flat_map(|clause| split_list(clause, "and"))
        .collect()
}

/// Splits `who, the thing (a prop)` into each name and the text in its parentheses.
pub(super) fn parse_roles(
    list: SourceSlice<'_>,
) -> impl Iterator<Item = (SourceSlice<'_>, Option<SourceSlice<'_>>)> {
    split_outer_commas(list.0.trim_end_matches('.')).map(|item| {
        let (name, description) = item.0.split_once('(').unzip();
        let description = description.map(|text| SourceSlice(text.trim_end_matches(')').trim()));
        (
            strip_article(SourceSlice(name.unwrap_or(item.0).trim())),
            description,
        )
    })
}

/// Parses the candidates for an event's role, unless they are a list of names.
pub(crate) fn parse_role_filter(text: SourceSlice<'_>) -> Option<RoleSyntax<'_>> {
    (match_any(text, &["one of _"]).map(RoleSyntax::Extra))
        .or_else(|| {
            match_any(text, &["anything|anyone that|who affords _"]).map(RoleSyntax::Affords)
        })
        .or_else(|| {
            match_any(
                text,
                &["anyone|anything who|that is _", "anyone|anything _"],
            )
            .map(RoleSyntax::Has)
        })
}

/// Parses the rows below `Event:` or `Goal:`.
pub(crate) fn parse_event<'a>(
    parser: &mut Parser<'a>,
    slice: SourceSlice<'a>,
) -> Option<EventSyntax<'a>> {
    let rows = split_rows(slice.0, PlayPart::Body);
    let (notes, steps) = rows.split_at(rows.iter().take_while(|&&row| is_event_note(row)).count());
    let message = "this event is empty; expected at least one line or stage direction";
    let mut event = EventSyntax {
        roles: Entries::default(),
        needs: Vec::new(),
        effects: Vec::new(),
        cost: None,
        feels: Entries::default(),
        offer: None,
        memory: None,
        foiled: None,
        steps: join_rows(slice.0, steps).or_else(|| parser.reject(slice, message))?,
    };
    for (head, value) in notes.iter().filter_map(|&row| split_note(row)) {
        match head.as_str() {
            "roles" => {
                for (role, candidates) in parse_roles(value) {
                    let message = "expected who can play this role, as in `who (Ann or Bob)`";
                    (event.roles.0)
                        .push((role, candidates.or_else(|| parser.reject(role, message))?));
                }
            }
            "needs" => event.needs.extend(split_clauses(value)),
            "effects" => event.effects.extend(split_clauses(value)),
            "feels" => {
                for item in split_clauses(value) {
                    let message = "expected a variable and its weight, as in `kindness 2`";
                    let (variable, weight) = item
                        .0
                        .rsplit_once(' ')
                        .or_else(|| parser.reject(item, message))?;
                    (event.feels.0).push((SourceSlice(variable.trim()), SourceSlice(weight)));
                }
            }
            "cost" => event.cost = Some(value),
            "offer" => event.offer = Some(value),
            _ => event.foiled = Some(value),
        }
    }
    Some(event)
}

/// Parses the rows below `Planner:`.
pub(crate) fn parse_planner<'a>(
    parser: &mut Parser<'a>,
    slice: SourceSlice<'a>,
) -> SettingsSyntax<'a> {
    let mut settings = SettingsSyntax::default();
    for (name, value) in split_rows(slice.0, PlayPart::Declarations)
        .into_iter()
        .map(split_entry)
    {
        let fields = [
            ("choosing", &mut settings.choosing),
            ("choices", &mut settings.choices),
            ("at once", &mut settings.at_once),
            ("whim", &mut settings.whim),
            ("haste", &mut settings.haste),
        ];
        let names = fields.each_ref().map(|field| field.0);
        match fields
            .into_iter()
            .find(|field| field.0.eq_ignore_ascii_case(name.0))
        {
            Some((_, field)) => *field = Some(value),
            None => {
                _ = parser.report_unknown_name::<()>(name, "planner setting", names.into_iter())
            }
        }
    }
    settings
}

/// Parses a row below `Crowds:`, after its name.
pub(crate) fn parse_crowd<'a>(parser: &mut Parser<'a>, slice: SourceSlice<'a>) -> CrowdSyntax<'a> {
    let patterns = [
        "members _",
        "pastimes _",
        "at once _",
        "every _ second|seconds",
    ];
    let [members, pastimes, at_once, every] =
        parse_details(parser, split_commas(slice.0), patterns);
    CrowdSyntax {
        members,
        pastimes,
        at_once: at_once.first().copied(),
        every: every.first().copied(),
    }
}

/// Applies the rows below `Dominoes:` to `syntax`, which may hold an imported section.
pub(crate) fn parse_dominoes<'a>(
    parser: &mut Parser<'a>,
    slice: SourceSlice<'a>,
    syntax: &mut DominoesSyntax<'a>,
) {
    let mut tiles = Vec::new();
    for row in split_rows(slice.0, PlayPart::Declarations) {
        let (name, value) = split_entry(row);
        let line = split_note(row).map_or(value, |(_, text)| text);
        match name.0.to_ascii_lowercase().as_str() {
            "theme" => syntax.theme = Some(value),
            "game" => syntax.game = Some(value),
            "faces" => syntax.faces = Some(value),
            "count" => syntax.count = Some(value),
            "choices" => syntax.choices = Some(value),
            "paper" => syntax.paper = Some(value),
            "guest" => syntax.guest = Some(value),
            "signature" => syntax.signature = Some(value),
            "marks" => syntax.marks = Some(value),
            "wings" => syntax.wings = Some(value),
            "arrival" => syntax.arrivals.push(line),
            "departure" => syntax.departures.push(line),
            "prompt" => syntax.prompts.push(line),
            "misfit" => syntax.misfits.push(line),
            "spare" => syntax.spares.push(line),
            "tile" => tiles.push(value),
            "roles" => {
                for (role, actors) in parse_roles(value) {
                    let actors = actors.map(|actors| split_list(actors, "and|or"));
                    syntax
                        .roles
                        .0
                        .retain(|entry| !names_match(entry.0.name(), role.0));
                    syntax.roles.0.push((role, actors.unwrap_or_default()));
                }
            }
            _ => {
                let names = "theme game faces count choices paper guest signature marks wings roles arrival departure prompt misfit spare tile";
                parser.report_unknown_name::<()>(name, "dominoes setting", names.split(' '));
            }
        }
    }
    if !tiles.is_empty() {
        syntax.deck = Some(DeckSyntax {
            game: syntax.game,
            tiles,
        });
    }
}
