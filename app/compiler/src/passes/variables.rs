//! Passes that define variables: those that are declared, and those that a play defines by use.

use std::collections::HashMap;

use picnic_story::model::{Variable, normalize_name};
use picnic_story::{Story, Table};

use crate::lower::scope::Scope;
use crate::syntax::ast::{self, File};
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::pattern::{is_phrase, match_pattern, split_list};

const MAX_MAGNITUDE: i32 = 1_000_000;
/// The least maximum of a counter that is not declared.
const DEFAULT_COUNTER_MAX: i32 = 10;
const MAX_UNDECLARED_COUNTERS: usize = 200;

pub(super) fn define_variables<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    for &(name, slice) in files.iter().flat_map(|file| &file.variables.0) {
        if let Some(variable) = parse_variable(parser, slice) {
            parser.define_name(name, &mut story.variables, variable);
        }
    }
    for flag in files.iter().flat_map(|file| &file.mentions.flags) {
        if story.variables.find_normalized(flag.0).is_none() {
            (story.variables).intern(&flag.0.to_lowercase(), Variable::flag());
        }
    }
}

/// Defines the counters that plays use without declaring, and marks the persistent variables.
pub(super) fn define_counters<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let iter_mentions = || files.iter().map(|file| &file.mentions);
    for &name in iter_mentions().flat_map(|mentions| &mentions.counted_groups) {
        let members = Scope::new(parser, story).find_group(name);
        if let Some(members) = members.filter(|_| story.variables.find_normalized(name.0).is_none())
        {
            (story.variables).intern(
                &name.0.to_lowercase(),
                Variable::with_range(0, members.len() as i32),
            );
        }
    }
    let iter_counters = || iter_mentions().flat_map(|mentions| &mentions.counters);
    let mut totals = HashMap::<_, i32>::new();
    for &(name, amount) in iter_counters() {
        let total = totals.entry(normalize_name(name.0)).or_default();
        *total = total.saturating_add(amount.max(0));
    }
    for &(name, _) in iter_counters() {
        if story.variables.find_normalized(name.0).is_none() {
            if parser.symbols.unread_counters.len() == MAX_UNDECLARED_COUNTERS {
                let message = format!(
                    "a story may have at most {MAX_UNDECLARED_COUNTERS} undeclared counters; declare the rest under `Variables:`"
                );
                parser.reject::<()>(name, message);
                break;
            }
            let total = totals[&normalize_name(name.0)];
            let counter = Variable::with_range(0, total.clamp(DEFAULT_COUNTER_MAX, MAX_MAGNITUDE));
            let id = story.variables.intern(&name.0.to_lowercase(), counter);
            parser
                .symbols
                .unread_counters
                .push((id, parser.get_span(name)));
        }
    }
    for name in iter_mentions().flat_map(|mentions| &mentions.persistent_variables) {
        let id = story.variables.find_normalized(name.0);
        let id = id.filter(|id| !story.persistent_variables.contains(id));
        story.persistent_variables.extend(id);
    }
}

fn parse_variable<'a>(parser: &mut Parser<'a>, slice: SourceSlice<'a>) -> Option<Variable> {
    let syntax = if !parser.is_prose(slice.0) {
        parser.parse_value(slice)?
    } else if is_phrase(slice, &["flag", "a flag", "yes or no", "no or yes"]) {
        ast::Variable::Flag
    } else if let Some([min, max]) =
        match_pattern(slice, "from _ to _").or_else(|| match_pattern(slice, "_ to _"))
    {
        ast::Variable::Count(min, max)
    } else if let values @ [_, _, ..] = &split_list(slice, "or")[..] {
        ast::Variable::OneOf(values.to_vec())
    } else {
        return parser.reject(
            slice,
            "expected a range such as `0 to 5`, values such as `sun, rain or snow`, or `yes or no`",
        );
    };
    let value_names: Vec<String> = match syntax {
        ast::Variable::Flag => return Some(Variable::flag()),
        ast::Variable::OneOf(syntax) => {
            let mut values = Table::default();
            for value in syntax {
                parser.define_name(value, &mut values, ());
            }
            values.names().map(str::to_owned).collect()
        }
        ast::Variable::Count(min, max) => {
            let min =
                parser.parse_number(min, "the minimum value", -MAX_MAGNITUDE, MAX_MAGNITUDE)?;
            let max = parser.parse_number(max, "the maximum value", min, MAX_MAGNITUDE)?;
            return Some(Variable::with_range(min, max));
        }
    };
    if value_names.is_empty() {
        return parser.reject(slice, "`OneOf` needs at least one value");
    }
    Some(Variable {
        min: 0,
        max: value_names.len() as i32 - 1,
        value_names,
    })
}
