//! The pass that lowers `rules`: invariants that the checker verifies.

use picnic_story::Story;
use picnic_story::model::{Condition, Invariant};
use serde::Deserialize;

use crate::lower::scope::Scope;
use crate::syntax::ast::File;
use crate::syntax::parser::{Parser, SourceSlice};

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
enum RuleSyntax<'a> {
    Always(SourceSlice<'a>),
    Never(SourceSlice<'a>),
}

pub(super) fn lower_rules<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    for &(name, slice) in files.iter().flat_map(|file| &file.rules.0) {
        // A rule's name is a sentence, and may have any punctuation.
        if story.rules.find(name.name()).is_some() {
            parser.reject::<()>(name, format!("rule `{}` is defined twice", name.name()));
        }
        if let Some(condition) = parse_invariant(&mut Scope::new(parser, story), slice) {
            let span = parser.get_span(slice);
            story.rules.intern(
                name.name(),
                Invariant {
                    condition,
                    origin: span,
                },
            );
        }
    }
}

fn parse_invariant<'a>(scope: &mut Scope<'_, 'a>, slice: SourceSlice<'a>) -> Option<Condition> {
    let syntax = match slice
        .0
        .split_once(':')
        .filter(|_| scope.parser.is_prose(slice.0))
    {
        Some((heading, text)) => {
            let condition = SourceSlice(text.trim().trim_end_matches('.'));
            match heading.trim().eq_ignore_ascii_case("never") {
                true => RuleSyntax::Never(condition),
                false => RuleSyntax::Always(condition),
            }
        }
        None => scope.parser.parse_value(slice)?,
    };
    match syntax {
        RuleSyntax::Always(condition) => scope.parse_condition(condition),
        RuleSyntax::Never(condition) => {
            Some(Condition::Not(Box::new(scope.parse_condition(condition)?)))
        }
    }
}
