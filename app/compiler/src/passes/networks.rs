//! Passes that declare and lower interval networks.

use picnic_story::intervals::{
    Constraint, MAX_INTERVALS, Projection, RelationSet, compute_closure,
};
use picnic_story::model::{Interval, Network, Node, NodeKind, Operand, Sensor};
use picnic_story::{Story, Table};
use serde::Deserialize;

use super::scenes::{create_empty_scene, lower_roles};
use crate::lower::scope::{LOCATED, Scope, with_scope};
use crate::syntax::ast::{File, Role};
use crate::syntax::parser::{Entries, Parser, SourceSlice};

const MAX_CONSTRAINTS: usize = 256;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", rename = "Network")]
struct NetworkSyntax<'a> {
    #[serde(default)]
    roles: Entries<'a, Role>,
    intervals: Entries<'a, SourceSlice<'a>>,
    #[serde(default)]
    constraints: Vec<SourceSlice<'a>>,
    #[serde(default)]
    filmed: bool,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
enum IntervalSyntax<'a> {
    Passive,
    Action(SourceSlice<'a>),
    Network(SourceSlice<'a>, Vec<SourceSlice<'a>>),
    While(SourceSlice<'a>),
    On(SourceSlice<'a>),
    Touch(SourceSlice<'a>, SourceSlice<'a>),
    Near(SourceSlice<'a>, SourceSlice<'a>, SourceSlice<'a>),
}

/// Declares every network with no intervals, so that networks can use forward references.
pub(super) fn declare_networks<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    for &(name, slice) in files.iter().flat_map(|file| &file.networks.0) {
        let Some(syntax) = parser.parse_value::<NetworkSyntax>(slice) else {
            continue;
        };
        let mut scene = create_empty_scene(parser, slice);
        scene.origin = parser.get_span(name);
        scene.roles = lower_roles(parser, story, &syntax.roles);
        let scene = (story.scenes).intern(&format!("(network {})", name.name()), scene);
        let network = Network {
            scene,
            intervals: Vec::new(),
            labels: Vec::new(),
            projection: Projection::default(),
            sensors: 0,
            actions: 0,
            networks: 0,
            has_camera_tracking: syntax.filmed,
        };
        if let Some(network) = parser.define_name(name, &mut story.networks, network) {
            story.scenes.get_mut(scene).body.kind = NodeKind::Intervals(network);
        }
    }
}

pub(super) fn lower_networks<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    for &(name, slice) in files.iter().flat_map(|file| &file.networks.0) {
        let Some(id) = story.networks.find(name.name()) else {
            continue;
        };
        let network = with_scope(parser, story, |scope| {
            let declaration = &scope.story.networks[id];
            scope.roles = &scope.story.scenes[declaration.scene].roles;
            lower_network(scope, name, slice, declaration)
        });
        if let Some(network) = network {
            *story.networks.get_mut(id) = network;
        }
    }
}

fn lower_network<'a>(
    scope: &mut Scope<'_, 'a>,
    name: SourceSlice,
    slice: SourceSlice<'a>,
    declaration: &Network,
) -> Option<Network> {
    let syntax: NetworkSyntax = scope.parser.parse_value(slice)?;
    if !(1..=MAX_INTERVALS).contains(&syntax.intervals.0.len()) {
        let message = format!(
            "a network must have from 1 to {MAX_INTERVALS} intervals, which may be networks; found {}",
            syntax.intervals.0.len()
        );
        return scope.parser.reject(name, message);
    }
    let create_label = |(name, slice): &(SourceSlice, SourceSlice)| {
        (name.name().to_owned(), scope.parser.get_span(*slice))
    };
    let labels = syntax.intervals.0.iter().map(create_label).collect();
    let mut names = Table::default();
    let mut network_mask = 0;
    let intervals = scope.lower_all(syntax.intervals.0, |scope, (name, slice)| {
        let id = scope.parser.define_name(name, &mut names, ());
        let kind = scope.parser.parse_value(slice)?;
        network_mask |= u64::from(matches!(kind, IntervalSyntax::Network(..))) << id?.index();
        lower_interval(scope, slice, kind)
    });
    let projection = solve_constraints(scope.parser, &syntax.constraints, &names);
    let intervals = intervals?;
    let build_mask = |predicate: fn(&Interval) -> bool| {
        (intervals.iter().rev()).fold(0, |mask, interval| {
            mask << 1 | u64::from(predicate(interval))
        })
    };
    Some(Network {
        sensors: build_mask(|interval| matches!(interval, Interval::Sensor(_))),
        actions: build_mask(|interval| matches!(interval, Interval::Action(..))),
        networks: network_mask,
        intervals,
        labels,
        projection: projection?,
        ..*declaration
    })
}

fn lower_interval<'a>(
    scope: &mut Scope<'_, 'a>,
    slice: SourceSlice<'a>,
    kind: IntervalSyntax<'a>,
) -> Option<Interval> {
    let mut lower_proximity = |first, second, max_distance| {
        let (first, second) = scope
            .resolve_reference(first, LOCATED)
            .zip(scope.resolve_reference(second, LOCATED))?;
        let max_distance = match max_distance {
            Some(slice) => {
                Some((scope.parser).parse_number(slice, "a distance, in mat widths,", 0.0, 10.0)?)
            }
            None => None,
        };
        Some(Sensor::Near(first, second, max_distance))
    };
    Some(match kind {
        IntervalSyntax::Passive => Interval::Passive,
        IntervalSyntax::Touch(first, second) => {
            Interval::Sensor(lower_proximity(first, second, None)?)
        }
        IntervalSyntax::Near(first, second, max_distance) => {
            Interval::Sensor(lower_proximity(first, second, Some(max_distance))?)
        }
        IntervalSyntax::While(condition) => {
            Interval::Sensor(Sensor::While(scope.parse_condition(condition)?))
        }
        IntervalSyntax::On(input) => {
            Interval::Sensor(Sensor::On(scope.parse_input_pattern(input)?))
        }
        IntervalSyntax::Action(steps) => create_action_interval(scope.parse_step(steps)?),
        IntervalSyntax::Network(name, cast) => {
            let kind = scope.lower_intervals(name, cast)?;
            create_action_interval(scope.create_node(slice, kind))
        }
    })
}

fn create_action_interval(node: Node) -> Interval {
    let mut subjects: Vec<Operand> = Vec::new();
    node.visit_subtree(&mut |child| match &child.kind {
        NodeKind::Do(action) => subjects.extend(action.list_claims().first()),
        NodeKind::Play(_, cast) => subjects.extend(cast),
        NodeKind::Use(_, cast) => subjects.extend(cast),
        _ => {}
    });
    Interval::Action(node, subjects)
}

fn solve_constraints<'a>(
    parser: &mut Parser<'a>,
    syntax: &[SourceSlice<'a>],
    names: &Table<()>,
) -> Option<Projection> {
    if let Some(&first_excess) = syntax.get(MAX_CONSTRAINTS) {
        let message = format!(
            "a network may have at most {MAX_CONSTRAINTS} constraints; found {}",
            syntax.len()
        );
        return parser.reject(first_excess, message);
    }
    let constraints: Vec<_> = syntax
        .iter()
        .map(|&slice| parse_constraint(parser, slice, names))
        .collect();
    let constraints: Vec<_> = constraints.into_iter().collect::<Option<_>>()?;
    let conflict_indices = match compute_closure(names.names().count(), &constraints) {
        Ok(projection) => return Some(projection),
        Err(conflict_indices) => conflict_indices,
    };
    let (&last_index, other_constraints) = conflict_indices.split_last()?;
    let other_constraints: Vec<_> = other_constraints
        .iter()
        .map(|&index| format!("`{}`", syntax[index].0))
        .collect();
    let message = match &other_constraints[..] {
        [] => "this constraint is unsatisfiable".to_owned(),
        _ => format!(
            "this constraint conflicts with {}",
            other_constraints.join(" and ")
        ),
    };
    parser.reject(syntax[last_index], message)
}

fn parse_constraint<'a>(
    parser: &mut Parser<'a>,
    slice: SourceSlice<'a>,
    names: &Table<()>,
) -> Option<Constraint> {
    let (source, relations, target): (SourceSlice, SourceSlice, SourceSlice) =
        parser.parse_value(slice)?;
    let [source, target] =
        [source, target].map(|name| parser.resolve_name(name, "interval", names));
    let mut allowed_relations = RelationSet::default();
    for name in parser.parse_one_or_many(relations)? {
        let relation = RelationSet::iter_named().find(|entry| entry.0 == name.name());
        let known_names = RelationSet::iter_named().map(|entry| entry.0);
        allowed_relations = allowed_relations
            | relation
                .or_else(|| parser.report_unknown_name(name, "relation", known_names))?
                .1;
    }
    Some((source?.index(), allowed_relations, target?.index()))
}

/// Collects the inputs that sensor intervals wait for, which the player must detect.
pub(super) fn collect_sensor_inputs<'a>(_: &mut Parser<'a>, _: &[File<'a>], story: &mut Story) {
    story.sensor_inputs = story.list_sensor_inputs();
}
