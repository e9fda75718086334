//! Passes that lower the story web: its settings and crowds, then its events and goals.

mod casting;
mod events;

use picnic_story::model::{Crowd, LocationKind, NodeKind, Operand, PlanningDomain};
use picnic_story::{Story, TICKS_PER_SECOND};

use super::scenes::create_empty_scene;
use crate::lower::compute_fingerprint;
use crate::lower::scope::{CHARACTER, Scope};
use crate::syntax::ast::File;
use crate::syntax::directors::{CrowdSyntax, SettingsSyntax};
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::directors::{parse_crowd, parse_planner};

const MAX_CROWDS: usize = u32::BITS as usize;

/// Declares the planner director's scene if the story has a goal.
pub(super) fn declare_web<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    if let Some(&(first_goal, _)) = files.iter().find_map(|file| file.goals.0.first()) {
        let mut scene = create_empty_scene(parser, first_goal);
        scene.body.kind = NodeKind::Web;
        story.planner.scene = Some(story.scenes.intern("(the web)", scene));
    }
}

pub(super) fn lower_web<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let mut sections = files.iter().filter_map(|file| file.web);
    let settings = sections
        .next()
        .and_then(|slice| match parser.is_prose(slice.0) {
            true => Some(parse_planner(parser, slice)),
            false => parser.parse_value(slice),
        });
    for duplicate_section in sections {
        parser.reject::<()>(
            duplicate_section,
            "duplicate `web` section; a story may have only one",
        );
    }
    let mut web = std::mem::take(&mut story.planner);
    let scope = &mut Scope::new(parser, story);
    lower_settings(scope, settings.unwrap_or_default(), &mut web);
    for &(name, slice) in files.iter().flat_map(|file| &file.crowds.0) {
        if web.crowds.names().count() == MAX_CROWDS {
            let message = format!("a story may have at most {MAX_CROWDS} crowds");
            scope.parser.reject::<()>(name, message);
        } else if let Some(crowd) = lower_crowd(scope, name, slice) {
            scope.parser.define_name(name, &mut web.crowds, crowd);
        }
    }
    story.planner = web;
    let events = files.iter().flat_map(|file| &file.events.0);
    let goals = files.iter().flat_map(|file| &file.goals.0);
    let definitions = (events.map(|entry| (entry, false))).chain(goals.map(|entry| (entry, true)));
    let preconditions: Vec<_> = definitions
        .filter_map(|(&(name, slice), is_goal)| {
            events::lower_event(parser, story, name, slice, is_goal)
        })
        .flatten()
        .collect();
    casting::build_planner_rules(parser, &mut story.planner, preconditions);
    for &(name, _) in files.iter().flat_map(|file| &file.crowds.0) {
        check_crowd_size(parser, name, &story.planner);
    }
    for &variable in &story.planner.preference_variables {
        Scope::new(parser, story).mark_read(variable);
    }
    // Saves refer to grounded actions by index, so the fingerprint covers every action and its
    // cast.
    let web = &story.planner;
    let action_keys = web.actions.iter().map(|action| {
        let cast: Vec<_> = action
            .cast
            .iter()
            .map(|&place| story.location_name(place))
            .collect();
        let event = &web.events[action.event];
        format!(
            "{} {};",
            story.scenes[event.scene].fingerprint,
            cast.join(",")
        )
    });
    let fingerprint = compute_fingerprint(&action_keys.collect::<String>());
    if let Some(scene) = web.scene {
        story.scenes.get_mut(scene).fingerprint = fingerprint;
    }
}

/// Checks that a crowd has enough members. The planner does not count them, so it could otherwise
/// plan for an unavailable extra.
fn check_crowd_size(parser: &mut Parser, name: SourceSlice, web: &PlanningDomain) -> Option<()> {
    let crowd = web.crowds.find(name.name())?;
    let (mut retained_count, mut borrowed_count) = (0, 0);
    for (_, event) in web.events.iter() {
        if let Some((role, _)) = event.crowd_role.filter(|extra| extra.1 == crowd) {
            match event
                .effects
                .iter()
                .any(|effect| effect.0 == Operand::Role(role as u8))
            {
                true => retained_count += 1,
                false => borrowed_count = 1,
            }
        }
    }
    let required_count = retained_count + borrowed_count;
    if web.crowds[crowd].members.len() < required_count {
        let message = format!(
            "the crowd needs {required_count} members but has {}; each event with an effect on its `Extra` reserves one member",
            web.crowds[crowd].members.len()
        );
        return parser.reject(name, message);
    }
    Some(())
}

fn lower_settings<'a>(
    scope: &mut Scope<'_, 'a>,
    syntax: SettingsSyntax<'a>,
    web: &mut PlanningDomain,
) {
    let (story, max) = (scope.story, picnic_story::model::MAX_CHOICES);
    web.choice_condition = syntax
        .choosing
        .and_then(|slice| scope.parse_condition(slice));
    let parser = &mut *scope.parser;
    let mut parse_optional_number =
        |slice: Option<SourceSlice<'a>>, description, min, max, default| {
            (slice.and_then(|slice| parser.parse_number(slice, description, min, max)))
                .unwrap_or(default)
        };
    web.max_choices = parse_optional_number(syntax.choices, "the number of choices", 2, max, 3);
    web.max_concurrent =
        parse_optional_number(syntax.at_once, "the number of concurrent events", 1, 16, 2);
    web.cost_noise = parse_optional_number(syntax.whim, "`whim`", 0, 1000, 0) as u32;
    web.haste_variable =
        (syntax.haste).and_then(|slice| parser.resolve_name(slice, "variable", &story.variables));
    web.preference_variables.extend(web.haste_variable);
}

fn lower_crowd<'a>(
    scope: &mut Scope<'_, 'a>,
    name: SourceSlice,
    slice: SourceSlice<'a>,
) -> Option<Crowd> {
    let syntax: CrowdSyntax = match scope.parser.is_prose(slice.0) {
        true => parse_crowd(scope.parser, slice),
        false => scope.parser.parse_value(slice)?,
    };
    let story = scope.story;
    if syntax.members.is_empty() {
        return scope
            .parser
            .reject(name, "a crowd needs at least one member");
    }
    let members = scope.lower_all(syntax.members, |scope, member| {
        scope.resolve_object(member, CHARACTER)
    });
    let pastimes = scope.lower_all(syntax.pastimes, |scope, slice| {
        let scene = scope.parser.resolve_name(slice, "scene", &story.scenes)?;
        if !(story.scenes[scene].roles.iter().map(|role| role.1[0])).eq([LocationKind::Character]) {
            return (scope.parser).reject(
                slice,
                "a pastime must be a scene with one role, a `Character`",
            );
        }
        Some(scene)
    });
    let parse_concurrency =
        |slice| (scope.parser).parse_number(slice, "the number of concurrent pastimes", 1, 100);
    Some(Crowd {
        max_concurrent: syntax.at_once.map_or(Some(1), parse_concurrency)?,
        interval_ticks: (syntax.every).map_or(Some(2 * TICKS_PER_SECOND), |slice| {
            scope.parse_duration(slice)
        })?,
        members: members?,
        idle_scenes: pastimes?,
    })
}
