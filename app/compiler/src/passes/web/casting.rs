//! Grounds an event's roles and builds the planner rule of each grounded action.

use picnic_story::model::{Attribute, Crowd, LocationKinds, Operand, PlanningDomain};
use picnic_story::planner::MAX_FACTS;
use picnic_story::{Id, Location, ObjectKind, StoryObject};

use crate::lower::scope::{CHARACTER, OBJECT, PROP, Scope};
use crate::syntax::directors::RoleSyntax;
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::directors::parse_role_filter;
use crate::syntax::play::parse_names;

/// The event name and the preconditions of a grounded action.
pub(super) type Preconditions<'a> = (SourceSlice<'a>, Vec<(Id<StoryObject>, Id<Attribute>, bool)>);

/// The objects that can fill one role.
pub(super) struct RoleCandidates {
    pub candidates: Vec<Id<StoryObject>>,
    pub kinds: LocationKinds,
    pub crowd: Option<Id<Crowd>>,
}

impl RoleCandidates {
    pub fn parse<'a>(scope: &mut Scope<'_, 'a>, slice: SourceSlice<'a>) -> Option<Self> {
        let (story, mut crowd) = (scope.story, None);
        let filter = match scope.parser.is_prose(slice.0) {
            true => parse_role_filter(slice),
            false if slice.0.starts_with('[') => None,
            false => Some(scope.parser.parse_value(slice)?),
        };
        let candidates: Vec<_> = if let Some(filter) = filter {
            match filter {
                RoleSyntax::Has(name) => {
                    let attribute =
                        scope
                            .parser
                            .resolve_name(name, "attribute", &story.attributes)?;
                    let objects = story.objects.iter();
                    let objects =
                        objects.filter(|(_, object)| object.initial_attributes.contains(attribute));
                    objects.map(|(id, _)| id).collect()
                }
                RoleSyntax::Affords(name) => {
                    let affordance =
                        scope
                            .parser
                            .resolve_name(name, "affordance", &story.affordances)?;
                    story.affordances[affordance]
                        .0
                        .iter()
                        .map(|entry| entry.0)
                        .collect()
                }
                RoleSyntax::Extra(name) => {
                    crowd = Some(scope.parser.resolve_name(
                        name,
                        "crowd",
                        &story.planner.crowds,
                    )?);
                    story.planner.crowds[crowd?].members[..1].to_vec()
                }
            }
        } else {
            let names = parse_names(scope.parser, slice)?;
            scope.lower_all(names, |scope, name| scope.resolve_object(name, OBJECT))?
        };
        let Some(kind) = candidates.first().map(|&object| story.objects[object].kind) else {
            return scope
                .parser
                .reject(slice, "no character or prop matches this role");
        };
        if candidates
            .iter()
            .any(|&object| story.objects[object].kind != kind)
        {
            return (scope.parser).reject(
                slice,
                "a role's candidates must be all characters or all props",
            );
        }
        let kinds = match kind {
            ObjectKind::Character => CHARACTER,
            ObjectKind::Prop => PROP,
        };
        Some(Self {
            candidates,
            kinds,
            crowd,
        })
    }
}

/// Returns every cast in which no object fills two roles, or `None` if there are more than
/// `max_count`.
pub(super) fn enumerate_casts(
    roles: &[RoleCandidates],
    max_count: usize,
) -> Option<Vec<Vec<Location>>> {
    let mut casts = vec![Vec::new()];
    for role in roles {
        let extend_cast = |cast: Vec<Location>| {
            let candidates = role
                .candidates
                .iter()
                .map(|&object| Location::Object(object));
            let extended_casts = candidates.map(move |object| [&cast[..], &[object]].concat());
            extended_casts.filter(|new_cast| {
                !new_cast[..new_cast.len() - 1].contains(&new_cast[new_cast.len() - 1])
            })
        };
        casts = casts
            .into_iter()
            .flat_map(extend_cast)
            .take(max_count + 1)
            .collect();
        if casts.len() > max_count {
            break;
        }
    }
    (casts.len() <= max_count).then_some(casts)
}

/// Indexes the facts used in preconditions and builds each action's rule. Effects on other facts
/// are irrelevant to the planner.
pub(super) fn build_planner_rules(
    parser: &mut Parser,
    web: &mut PlanningDomain,
    preconditions: Vec<Preconditions>,
) -> Option<()> {
    for (action, (name, preconditions)) in web.actions.iter_mut().zip(preconditions) {
        for (object, attribute, is_set) in preconditions {
            let known_index = web
                .facts
                .iter()
                .position(|&fact| fact == (object, attribute));
            let fact = known_index.unwrap_or(web.facts.len());
            if fact == MAX_FACTS {
                let message =
                    format!("the events use more than the limit of {MAX_FACTS} distinct facts");
                return parser.reject(name, message);
            }
            web.facts
                .extend(known_index.is_none().then_some((object, attribute)));
            action.operator.add_precondition(fact, is_set);
        }
    }
    for action in &mut web.actions {
        let event = &web.events[action.event];
        let extra_role = event.crowd_role.map(|(role, _)| Operand::Role(role as u8));
        for &(actor, attribute, is_set) in event
            .effects
            .iter()
            .filter(|effect| Some(effect.0) != extra_role)
        {
            let changed_fact = actor
                .resolve(&action.cast)
                .object()
                .map(|object| (object, attribute));
            if let Some(fact) = web
                .facts
                .iter()
                .position(|&fact| Some(fact) == changed_fact)
            {
                action.operator.add_effect(fact, is_set);
            }
        }
    }
    Some(())
}
