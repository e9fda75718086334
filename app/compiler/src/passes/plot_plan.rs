//! Lowers plot plan syntax to a [`PlotPlan`].

use picnic_story::Table;
use picnic_story::diagnostic::SourceFile;
use picnic_story::model::{AnchorRelation, PlotPart, PlotPlan, PlotRule};
use serde::Deserialize;

use crate::syntax::parser::{Entries, Parser, SourceSlice};

const MAX_PHASES: usize = 100;
const MAX_RULES: usize = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", rename = "Rule")]
struct RuleSyntax<'a> {
    part: PlotPart,
    only: Option<AnchorRelation>,
    to: Option<SourceSlice<'a>>,
    #[serde(default)]
    anchors: bool,
    weight: Option<SourceSlice<'a>>,
}

/// Parses the plan in `slice`, or the built-in plan from the publication if it is `None`.
pub(crate) fn parse_plan_or_default<'a>(
    parser: &mut Parser<'a>,
    slice: Option<SourceSlice<'a>>,
) -> Option<PlotPlan> {
    if let Some(slice) = slice {
        return parse_plan(parser, slice);
    }
    let sources = [SourceFile {
        path: "plan.ron".into(),
        text: include_str!("default_plan.ron").into(),
    }];
    parse_plan(&mut Parser::new(&sources), SourceSlice(&sources[0].text))
}

fn parse_plan<'a>(parser: &mut Parser<'a>, slice: SourceSlice<'a>) -> Option<PlotPlan> {
    let Entries::<Vec<RuleSyntax>>(syntax) = parser.parse_value(slice)?;
    if syntax.len() > MAX_PHASES || syntax.iter().any(|(_, rules)| rules.len() > MAX_RULES) {
        let message = format!(
            "a plan may have at most {MAX_PHASES} phases of {MAX_RULES} rules; found {} phases of up to {} rules",
            syntax.len(),
            syntax
                .iter()
                .map(|(_, rules)| rules.len())
                .max()
                .unwrap_or(0)
        );
        return parser.reject(slice, message);
    }
    let mut phases = Table::default();
    for (name, _) in &syntax {
        parser.define_name(*name, &mut phases, ())?;
    }
    let mut plan = PlotPlan::default();
    for (name, rules) in syntax {
        let rules = rules.into_iter().map(|rule| {
            let weight = rule
                .weight
                .map(|slice| parser.parse_number(slice, "a weight", 1, 10_000));
            Some(PlotRule {
                part: rule.part,
                anchor_relation: rule.only,
                next_phase: parser
                    .resolve_name(rule.to.unwrap_or(name), "phase", &phases)?
                    .index(),
                sets_anchor: rule.anchors,
                weight: weight.unwrap_or(Some(1))?,
            })
        });
        plan.0.push(rules.collect::<Option<_>>()?);
    }
    if plan
        .compute_length_masks(|_| true)
        .first()
        .is_none_or(|length_mask| length_mask >> 1 == 0)
    {
        let message = "the plot never ends: its first phase must lead to a phase that has no rules";
        return parser.reject(slice, message);
    }
    Some(plan)
}
