//! Reports unreached content. Only the outermost unreached item is reported, because the rest
//! follows from it.

use std::collections::HashSet;

use picnic_compiler::source_format::{SourceFormatter, get_scene_display_name};
use picnic_story::diagnostic::Span;
use picnic_story::model::{Action, Condition, Interval, Node, NodeKind, Scene, Variable};
use picnic_story::tree::TraceMark;
use picnic_story::{Id, Story};

use super::finding::{Finding, FindingBuilder, FindingKind};
use super::observation::{Observation, ObservationLog};

const SCRIPT_HELP: &str =
    "if this content is reachable, add a script that reaches it to `scripts/`";

struct CoverageAnalyzer<'a> {
    story: &'a Story,
    observations: &'a ObservationLog,
    certainty: Certainty,
    visited_scenes: HashSet<Id<Scene>>,
    reported_spans: HashSet<Span>,
    /// The flag on which the step being checked depends, if it is forgotten after each play.
    required_flag: Option<Id<Variable>>,
    problems: &'a mut Vec<Finding>,
    notes: &'a mut Vec<Finding>,
}

/// What the absence of an observation implies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Certainty {
    /// The search was exhaustive, so it cannot occur.
    Certain,
    /// It could only occur with a seed that was not sampled.
    SomeSeeds,
    Sampled,
}

pub(super) fn find_unreached(
    story: &Story,
    observations: &ObservationLog,
    certainty: Certainty,
    problems: &mut Vec<Finding>,
    notes: &mut Vec<Finding>,
) {
    let (visited_scenes, reported_spans) = Default::default();
    let mut analyzer = CoverageAnalyzer {
        story,
        observations,
        certainty,
        visited_scenes,
        reported_spans,
        required_flag: None,
        problems,
        notes,
    };
    analyzer.check_arcs();
    analyzer.check_endings();
    analyzer.check_secrets();
    analyzer.check_unreferenced_scenes();
    for reaction in &story.reactions {
        if !analyzer.was_entered(reaction.body.origin) {
            analyzer.report_unreached(
                FindingKind::UnreachedReaction,
                reaction.origin,
                "this reaction",
                "run",
                None,
            );
        }
    }
}

fn depends_on_cast(condition: &Condition) -> bool {
    match condition {
        Condition::All(operands) | Condition::Any(operands) => operands.iter().any(depends_on_cast),
        Condition::Not(operand) => depends_on_cast(operand),
        _ => matches!(condition, Condition::PlayedBy(..)),
    }
}

impl CoverageAnalyzer<'_> {
    fn is_certain(&self) -> bool {
        self.certainty == Certainty::Certain
    }

    fn was_entered(&self, span: Span) -> bool {
        self.observations
            .contains(Observation::Step(TraceMark::Entered, span))
    }

    fn was_completed(&self, span: Span) -> bool {
        self.observations
            .contains(Observation::Step(TraceMark::Passed, span))
    }

    fn format_unreached_message(&self, subject: &str, verb: &str) -> String {
        match self.is_certain() {
            true => format!("{subject} is never {verb}"),
            false => format!("{subject} was not {verb} in any explored playthrough"),
        }
    }

    /// Reports `subject` as unreached: a problem, or a note if the story was only sampled.
    /// `nearest_reached` is the target of the reproducing script.
    fn report_unreached(
        &mut self,
        kind: FindingKind,
        span: Span,
        subject: &str,
        verb: &str,
        nearest_reached: Option<Span>,
    ) {
        if self.story.is_imported(span) || !self.reported_spans.insert(span) {
            return;
        }
        let mut builder =
            FindingBuilder::new(kind, span, self.format_unreached_message(subject, verb));
        match kind {
            _ if !self.is_certain() => builder = builder.with_help(SCRIPT_HELP),
            FindingKind::EndlessWait => {
                builder =
                    builder.with_help("use `Hold` for a step that runs until it is interrupted")
            }
            FindingKind::UnreachedLine if verb == "offered" => {
                builder = builder.with_help(
                    "its condition never holds here, or a `Go to` before it is always taken",
                )
            }
            _ if let Some(flag) = self.required_flag => {
                let name = self.story.variables.name(flag);
                builder = builder.with_help(format!(
                    "`{name}` is never set by this point; to keep it from an earlier play, write `(Remember {name} for good.)`"
                ))
            }
            _ => {}
        }
        // A wait that was never satisfied can block a child, so it is a problem even in a sampled
        // story.
        if self.certainty != Certainty::Sampled || kind == FindingKind::EndlessWait {
            let nearest_reached = nearest_reached.and_then(|step_span| {
                self.observations
                    .find_route(self.story, Observation::Step(TraceMark::Entered, step_span))
            });
            self.problems.push(
                builder
                    .with_route(nearest_reached)
                    .build_problem(self.story),
            );
        } else {
            self.notes.push(builder.build_note(self.story));
        }
    }

    fn check_arcs(&mut self) {
        let (story, observations) = (self.story, self.observations);
        for (id, arc) in story.arcs.iter() {
            if observations.contains(Observation::ArcPlayed(id)) {
                self.check_scene(arc.scene);
                continue;
            } else if story.is_imported(arc.origin) {
                continue;
            }
            let name = story.arcs.name(id);
            let preemption = observations
                .iter()
                .find(|candidate| matches!(candidate, Observation::ArcPreempted(candidate, ..) if *candidate == id));
            let builder = if let Some(
                observation @ Observation::ArcPreempted(_, blocking_arc, object),
            ) = preemption
            {
                let reason = object
                    .map_or("only one arc can speak at a time".to_owned(), |object| {
                        format!("both arcs require `{}`", story.objects.name(object))
                    });
                let message = format!(
                    "the arc `{name}` is always blocked by the higher-priority arc `{}`",
                    story.arcs.name(blocking_arc)
                );
                FindingBuilder::new(FindingKind::HiddenArc, arc.origin, message)
                        .with_secondary_label(
                            story.arcs[blocking_arc].origin,
                            format!("this arc plays instead, and {reason}"),
                        )
                        .with_help("move the blocked arc up in `priority`, or narrow the blocking arc's `when`")
                        .with_route(observations.find_route(story, observation))
            } else {
                let condition =
                    SourceFormatter::with_cast(story, &[]).format_condition(&arc.condition);
                let help = match self.is_certain() {
                    true => format!("the condition `{condition}` is never true"),
                    false => format!(
                        "if `{condition}` can be true, add a script that makes it true to `scripts/`"
                    ),
                };
                let message = self.format_unreached_message(&format!("the arc `{name}`"), "played");
                FindingBuilder::new(FindingKind::UnreachedArc, arc.origin, message).with_help(help)
            };
            self.problems.push(builder.build_problem(story));
        }
    }

    fn check_endings(&mut self) {
        let (story, observations) = (self.story, self.observations);
        let mut ending_steps = Vec::<(Id<()>, _, _)>::new();
        let networks = story
            .networks
            .iter()
            .flat_map(|entry| entry.1.iter_actions());
        for body in story
            .scenes
            .iter()
            .map(|entry| &entry.1.body)
            .chain(networks)
        {
            let mut nearest_reached = None;
            body.visit_subtree(&mut |node| match node.kind {
                NodeKind::Do(Action::End(ending))
                    if ending_steps
                        .iter()
                        .all(|&(known_ending, ..)| known_ending != ending) =>
                {
                    ending_steps.push((ending, node.origin, nearest_reached));
                }
                _ if self.was_entered(node.origin) => {
                    nearest_reached = Some(Observation::Step(TraceMark::Entered, node.origin))
                }
                _ => {}
            });
        }
        let has_tap_ending = observations
            .iter()
            .any(|observation| matches!(observation, Observation::EndingReachedByTaps(_)));
        ending_steps.retain(|entry| !story.is_imported(entry.1));
        for (ending, span, nearest_reached) in ending_steps {
            let subject = format!("the ending `{}`", story.endings.name(ending));
            if !observations.contains(Observation::EndingReached(ending)) {
                let mut builder = FindingBuilder::new(
                    FindingKind::UnreachedEnding,
                    span,
                    self.format_unreached_message(&subject, "reached"),
                );
                if !self.is_certain() {
                    builder = builder.with_help(SCRIPT_HELP);
                }
                let route = nearest_reached
                    .and_then(|observation| observations.find_route(story, observation));
                self.problems
                    .push(builder.with_route(route).build_problem(story));
            } else if !observations.contains(Observation::EndingReachedByTaps(ending)) {
                let builder = FindingBuilder::new(
                    FindingKind::NeedsMoreThanTaps,
                    span,
                    self.format_unreached_message(&subject, "reached by tapping alone"),
                );
                if self.is_certain() || !has_tap_ending {
                    let help =
                        "a young child may only be able to tap, so also accept a tap as input";
                    let route = observations.find_route(story, Observation::EndingReached(ending));
                    self.problems.push(
                        builder
                            .with_help(help)
                            .with_route(route)
                            .build_problem(story),
                    );
                } else {
                    self.notes.push(builder.build_note(story));
                }
            }
        }
    }

    fn check_secrets(&mut self) {
        let story = self.story;
        for (id, sticker) in story.stickers.iter() {
            let is_earned = self.observations.contains(Observation::StickerEarned(id));
            if let Some(span) = sticker.origin.filter(|_| sticker.is_secret && !is_earned) {
                let subject = format!("the sticker `{}`", story.stickers.name(id));
                self.report_unreached(
                    FindingKind::UnreachedSticker,
                    span,
                    &subject,
                    "earned",
                    None,
                );
            }
        }
    }

    /// Reports scenes that no step references. This check is static, so it does not depend on
    /// coverage.
    fn check_unreferenced_scenes(&mut self) {
        let story = self.story;
        let is_played = story.mark_reachable_scenes();
        for (id, scene) in story
            .scenes
            .iter()
            .filter(|entry| !is_played[entry.0.index()])
        {
            let is_user_defined = !story.scenes.name(id).starts_with('(')
                || matches!(
                    scene.body.kind,
                    NodeKind::Dialogue(_) | NodeKind::Intervals(_)
                );
            let is_affordance =
                (story.affordances.iter()).any(|entry| entry.1.0.iter().any(|entry| entry.1 == id));
            if is_user_defined && !is_affordance && !story.is_imported(scene.origin) {
                let message = format!("no step plays `{}`", get_scene_display_name(story, id));
                (self.problems).push(
                    FindingBuilder::new(FindingKind::UnreachedScene, scene.origin, message)
                        .build_problem(story),
                );
            }
        }
    }

    fn check_scene(&mut self, id: Id<Scene>) {
        if self.visited_scenes.insert(id) {
            let body = &self.story.scenes[id].body;
            self.check_node(body, body.origin);
        }
    }

    /// Checks one of the scenes that a director can select.
    fn check_director_scene(&mut self, id: Id<Scene>, subject: &str, nearest_reached: Span) {
        let scene = &self.story.scenes[id];
        match self.was_entered(scene.body.origin) {
            true => self.check_scene(id),
            false => self.report_unreached(
                FindingKind::UnreachedScene,
                scene.origin,
                subject,
                "played",
                Some(nearest_reached),
            ),
        }
    }

    /// Checks `node`. `nearest_reached` is the last reached step before or above it.
    fn check_node(&mut self, node: &Node, nearest_reached: Span) {
        let (story, span) = (self.story, node.origin);
        if !self.was_entered(span) {
            return self.report_first_unreached(node, nearest_reached);
        }
        match node.kind {
            NodeKind::Do(Action::Say(..)) if !self.was_completed(span) => {
                self.report_first_unreached(node, span)
            }
            NodeKind::Until(_) | NodeKind::Await(_)
                if !self.was_completed(span) && !node.is_hold() =>
            {
                self.report_unreached(
                    FindingKind::EndlessWait,
                    span,
                    "this wait",
                    "satisfied",
                    Some(span),
                );
            }
            NodeKind::Play(scene, _) => self.check_scene(scene),
            NodeKind::Use(affordance, _) => {
                let scenes = story.affordances[affordance].0.iter().map(|entry| entry.1);
                for scene in scenes {
                    if self.was_entered(story.scenes[scene].body.origin) {
                        self.check_scene(scene);
                    }
                }
            }
            NodeKind::Dialogue(dialogue) => {
                for beat in story.dialogues[dialogue]
                    .beats
                    .iter()
                    .map(|&id| &story.beats[id])
                {
                    self.check_director_scene(beat.scene, "this beat", span);
                    let body = story.scenes[beat.scene].body.origin;
                    for choice in beat
                        .choices
                        .iter()
                        .map(|&id| story.choices[id].effect.origin)
                    {
                        if self.was_entered(body) && !self.was_entered(choice) {
                            self.report_unreached(
                                FindingKind::UnreachedLine,
                                choice,
                                "this choice",
                                "offered",
                                Some(body),
                            );
                        }
                    }
                }
            }
            NodeKind::Dominoes => {
                (story.dominoes.layouts.iter()).for_each(|staging| {
                    self.check_director_scene(staging.scene, "this scene", span)
                });
            }
            NodeKind::Web => {
                (story.planner.events.iter())
                    .for_each(|entry| self.check_director_scene(entry.1.scene, "this event", span));
            }
            NodeKind::Intervals(network) => {
                let network = &story.networks[network];
                for (interval, &(_, sensor_span)) in network.intervals.iter().zip(&network.labels) {
                    match interval {
                        Interval::Action(step, _) => self.check_node(step, span),
                        Interval::Sensor(_) if !self.was_completed(sensor_span) => {
                            self.report_unreached(
                                FindingKind::EndlessWait,
                                sensor_span,
                                "this sensor",
                                "triggered",
                                Some(span),
                            );
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        let (mut nearest_reached, is_sequential) = (
            span,
            matches!(
                node.kind,
                NodeKind::Sequence(_) | NodeKind::LenientSequence(_)
            ),
        );
        let mut required_flag = match node.kind {
            NodeKind::If(Condition::Within(flag, 1, 1), _) if story.variables[flag].is_flag() => {
                Some(flag).filter(|flag| !story.persistent_variables.contains(flag))
            }
            _ => None,
        };
        // The sampled hands may lack the one casting that selects a branch.
        let has_unsampled_branches = !self.is_certain()
            && match &node.kind {
                NodeKind::If(condition, _) => depends_on_cast(condition),
                NodeKind::Switch(conditions, _) => conditions.iter().any(depends_on_cast),
                _ => false,
            };
        for child in node.children() {
            if has_unsampled_branches && !self.was_entered(child.origin) {
                continue;
            }
            let initial_report_count = self.reported_spans.len();
            self.required_flag = required_flag
                .take()
                .filter(|_| !self.was_entered(child.origin));
            self.check_node(child, nearest_reached);
            self.required_flag = None;
            if self.was_entered(child.origin) {
                nearest_reached = child.origin;
            } else if is_sequential && self.reported_spans.len() > initial_report_count {
                break;
            }
        }
    }

    /// Reports the first line, or otherwise unplayed scene, under the unreached `node`. Other steps
    /// may be deliberate fallbacks.
    fn report_first_unreached(&mut self, node: &Node, nearest_reached: Span) {
        let mut first_unreached = None;
        node.visit_subtree(&mut |child| match child.kind {
            _ if first_unreached.is_some() => {}
            NodeKind::Do(Action::Say(..)) => {
                first_unreached = Some((
                    FindingKind::UnreachedLine,
                    child.origin,
                    "this line".to_owned(),
                    "said",
                ));
            }
            NodeKind::Play(scene, _) if !self.was_entered(self.story.scenes[scene].body.origin) => {
                let subject = format!("`{}`", get_scene_display_name(self.story, scene));
                first_unreached =
                    Some((FindingKind::UnreachedScene, child.origin, subject, "played"));
            }
            _ => {}
        });
        if let Some((kind, span, subject, verb)) = first_unreached {
            self.report_unreached(kind, span, &subject, verb, Some(nearest_reached));
        }
    }
}
