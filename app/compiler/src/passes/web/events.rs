//! Lowers one event or goal: its roles, preconditions, effects and scene.

use picnic_story::model::{
    Action, Attribute, ChoiceTarget, Condition, GroundedAction, LocationKinds, Node, NodeKind,
    Operand, PlannerEvent, Scene, StageDirections,
};
use picnic_story::planner::Operator;
use picnic_story::{Choice, Id, Line, Story, Table, Topic};

use super::casting::{self, Preconditions, RoleCandidates};
use crate::lower::scope::{Scope, with_scope};
use crate::passes::scenes::{create_empty_scene, define_role};
use crate::syntax::directors::EventSyntax;
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::directors::parse_event;

const MAX_GROUNDED_ACTIONS: usize = 4096;

/// An object, an attribute, and whether the object has it.
type Literal = (Operand, Id<Attribute>, bool);

/// The parts of an event that are lowered with its roles in scope.
struct EventBody {
    body: Node,
    failure_handler: Option<Node>,
    preconditions: Vec<Literal>,
    effects: Vec<Literal>,
    offer: Option<(Operand, Id<Line>, StageDirections)>,
}

/// Adds the event and its grounded actions to the web, and returns each action's preconditions.
pub(super) fn lower_event<'a>(
    parser: &mut Parser<'a>,
    story: &mut Story,
    name: SourceSlice<'a>,
    slice: SourceSlice<'a>,
    is_goal: bool,
) -> Option<Vec<Preconditions<'a>>> {
    let is_prose = parser.is_prose(slice.0);
    let syntax: EventSyntax = match is_prose {
        true => parse_event(parser, slice)?,
        false => parser.parse_value(slice)?,
    };
    let (mut scene, mut seen_roles) = (create_empty_scene(parser, slice), Table::default());
    scene.origin = parser.get_span(name);
    let role_candidates =
        Scope::new(parser, story).lower_all(syntax.roles.0.clone(), |scope, (role, slice)| {
            define_role(scope.parser, scope.story, role, &mut seen_roles);
            let candidates = RoleCandidates::parse(scope, slice)?;
            scene.roles.push((role.name().to_owned(), candidates.kinds));
            Some(candidates)
        })?;
    let mut extra_roles = (role_candidates.iter().enumerate())
        .filter_map(|(role, candidates)| Some((role, candidates.crowd?)));
    let extra_role = extra_roles.next();
    if extra_roles.next().is_some() {
        return parser.reject(name, "an event may have at most one `Extra`");
    }
    let is_crowd_member = |object: &Id<_>| {
        extra_role.is_some_and(|(_, crowd)| story.planner.crowds[crowd].members.contains(object))
    };
    if (role_candidates
        .iter()
        .filter(|candidates| candidates.crowd.is_none()))
    .any(|candidates| candidates.candidates.iter().any(is_crowd_member))
    {
        return parser.reject(
            name,
            "a member of the `Extra`'s crowd cannot be a candidate for another role",
        );
    }
    let casts = casting::enumerate_casts(
        &role_candidates,
        MAX_GROUNDED_ACTIONS - story.planner.actions.len(),
    );
    let casts = casts.or_else(|| {
        let message = format!(
            "including this event, the events can be cast in more than {MAX_GROUNDED_ACTIONS} ways"
        );
        parser.reject(name, message)
    })?;
    if casts.is_empty() {
        return parser.reject(
            name,
            "this event cannot be cast, because each role requires a different character or prop",
        );
    } else if story.planner.choice_condition.is_some() && syntax.offer.is_none() {
        return parser.reject(
            name,
            "the player may be asked to choose, so this event needs an `offer`",
        );
    }

    let roles: Vec<(String, LocationKinds)> = scene.roles.clone();
    let id = story
        .scenes
        .intern(&format!("(event {})", name.name()), scene);
    let event_body = with_scope(parser, story, |scope| {
        scope.roles = &scope.story.scenes[id].roles;
        lower_event_body(
            scope,
            &syntax,
            extra_role.map(|entry| Operand::Role(entry.0 as u8)),
        )
    })?;
    story.scenes.get_mut(id).body = event_body.body;
    let abort_scene = event_body.failure_handler.map(|body| {
        let scene = Scene {
            body,
            roles,
            ..create_empty_scene(parser, slice)
        };
        story
            .scenes
            .intern(&format!("(foiled {})", name.name()), scene)
    });
    let preference_weights =
        Scope::new(parser, story).lower_all(syntax.feels.0, |scope, (variable, amount)| {
            let variable = scope
                .parser
                .resolve_name(variable, "variable", &scope.story.variables);
            variable.zip(
                scope
                    .parser
                    .parse_number(amount, "a weight in `feels`", -100, 100),
            )
        })?;
    for &(variable, _) in &preference_weights {
        if !story.planner.preference_variables.contains(&variable) {
            story.planner.preference_variables.push(variable);
        }
    }
    let event = PlannerEvent {
        scene: id,
        abort_scene,
        is_goal,
        cost: (syntax.cost).map_or(Some(1), |slice| {
            parser.parse_number(slice, "a cost", 1, 1000)
        })?,
        preference_weights,
        effects: event_body.effects,
        crowd_role: extra_role,
        memory: (syntax.memory)
            .and_then(|slice| parser.resolve_name(slice, "memory", &story.memories))
            .or_else(|| story.memories.find_normalized(name.0).filter(|_| is_prose)),
    };
    let event = parser.define_name(name, &mut story.planner.events, event)?;

    let mut preconditions = Vec::new();
    for cast in casts {
        let choice = event_body
            .offer
            .as_ref()
            .and_then(|(actor, line, directions)| {
                let speaker = actor.resolve(&cast).object()?;
                let topic_object = directions
                    .topic_object
                    .and_then(|reference| reference.resolve(&cast).object());
                let picture = (directions.topic_shape.map(Topic::Shape))
                    .unwrap_or(Topic::Object(topic_object.unwrap_or(speaker)));
                let choice = Choice {
                    picture,
                    line: *line,
                    speaker,
                    target: ChoiceTarget::Event(event),
                    condition: Condition::ALWAYS,
                    triggers: Vec::new(),
                    effect: Node::empty(parser.get_span(name)),
                };
                let names: Vec<_> = cast
                    .iter()
                    .map(|&place| story.location_name(place))
                    .collect();
                let name = format!("({}: {})", name.name(), names.join(", "));
                Some(story.choices.intern(&name, choice))
            });
        let ground_literal = |&(actor, attribute, is_set): &Literal| {
            Some((actor.resolve(&cast).object()?, attribute, is_set))
        };
        preconditions.push((
            name,
            event_body
                .preconditions
                .iter()
                .filter_map(ground_literal)
                .collect(),
        ));
        story.planner.actions.push(GroundedAction {
            event,
            cast,
            operator: Operator::default(),
            choice,
        });
    }
    Some(preconditions)
}

fn lower_event_body<'a>(
    scope: &mut Scope<'_, 'a>,
    syntax: &EventSyntax<'a>,
    extra_role: Option<Operand>,
) -> Option<EventBody> {
    let needs = scope.lower_all(syntax.needs.clone(), |scope, slice| {
        let (condition, is_set) = match scope.parse_condition(slice)? {
            Condition::Not(operand) => (*operand, false),
            positive_condition => (positive_condition, true),
        };
        match condition {
            Condition::Has(actor, _) if Some(actor) == extra_role => (scope.parser).reject(
                slice,
                "`needs` cannot refer to the `Extra`, because any free crowd member can fill that role",
            ),
            Condition::Has(actor, attribute) => Some((actor, attribute, is_set)),
            _ => (scope.parser).reject(slice, "a need must be `Has(object, attribute)` or `Not(Has(object, attribute))`; in a play, like `Ann is wet` or `Ann is not wet`"),
        }
    });
    let effects = scope.lower_all(syntax.effects.clone(), |scope, slice| {
        let step = match scope.parser.is_prose(slice.0) {
 true => scope.parse_direction(slice)?,
 false => scope.parse_step(slice)?,
};
        match step.kind {
            NodeKind::Do(Action::Mark(actor, attribute, is_set)) => {
                Some((actor, attribute, is_set))
            }
            _ => (scope.parser).reject(
                slice,
                "an effect must be `Gain(object, attribute)` or `Lose(object, attribute)`; in a play, like `Ann becomes wet` or `Ann is no longer wet`",
            ),
        }
    });
    let offer = syntax
        .offer
        .and_then(|slice| match scope.parse_step(slice)?.kind {
            NodeKind::Do(Action::Say(actor, line, directions)) if Some(actor) != extra_role => {
                Some((actor, line, directions))
            }
            _ => (scope.parser).reject(
                slice,
                "an offer must be a single `Say` step whose speaker is not an `Extra`",
            ),
        });
    let failure_handler = syntax.foiled.and_then(|slice| scope.parse_step(slice));
    if let Some(foiled) = &failure_handler {
        scope.check_instantaneous(
            foiled,
            "`foiled` must be instantaneous; this step has a duration",
            None,
        );
    }
    Some(EventBody {
        body: scope.parse_step(syntax.steps)?,
        failure_handler,
        preconditions: needs?,
        effects: effects?,
        offer,
    })
}
