//! Call graph analysis. Computes the objects that each scene claims, and rejects recursion and
//! loops that never wait.

use picnic_story::model::{Dialogue, Node, NodeKind, Operand, Scene};
use picnic_story::{Id, Location, Story};

use crate::syntax::ast::File;
use crate::syntax::parser::Parser;

/// Maximum nesting depth of steps, including called scenes.
const MAX_DEPTH: usize = 32;

/// Maximum number of steps in a scene after called scenes are inlined.
const MAX_STEPS: usize = 200_000;

#[derive(Clone, Default)]
struct SceneSummary {
    claims: Vec<Operand>,
    step_count: usize,
    depth: usize,
    has_dialogue: bool,
    has_director: bool,
    /// True if any step can take time.
    can_wait: bool,
}

#[derive(Clone)]
enum VisitState {
    Unvisited,
    InProgress,
    Done(SceneSummary),
    Failed,
}

struct CallGraphAnalyzer<'s, 'a> {
    parser: &'s mut Parser<'a>,
    story: &'s Story,
    visit_states: Vec<VisitState>,
}

pub(super) fn analyze_call_graph<'a>(parser: &mut Parser<'a>, _: &[File<'a>], story: &mut Story) {
    let mut analyzer = CallGraphAnalyzer {
        parser,
        story,
        visit_states: story.scenes.iter().map(|_| VisitState::Unvisited).collect(),
    };
    let summaries: Vec<_> = (story.scenes.iter())
        .filter_map(|(id, scene)| Some((id, analyzer.analyze_scene(id, &scene.body, 0)?)))
        .collect();
    for (id, summary) in summaries {
        let scene = story.scenes.get_mut(id);
        (scene.has_choices, scene.has_director) = (
            summary.has_dialogue,
            summary.has_dialogue || summary.has_director,
        );
        scene.claims = summary.claims;
    }
}

impl CallGraphAnalyzer<'_, '_> {
    fn analyze_scene(
        &mut self,
        id: Id<Scene>,
        caller: &Node,
        parent_depth: usize,
    ) -> Option<SceneSummary> {
        match &self.visit_states[id.index()] {
            VisitState::Done(summary) => return Some(summary.clone()),
            VisitState::Failed => return None,
            VisitState::InProgress => {
                let name = self.story.scenes.name(id).trim_matches(['(', ')']);
                let message = format!("the scene `{name}` plays itself recursively");
                let help = match self.story.scenes[id].body.kind {
                    NodeKind::Dialogue(_) => "to loop, go to an earlier beat",
                    _ => "to loop, use `Forever` or `Repeat`",
                }
                .to_owned();
                self.parser.report_error(caller.origin, message, Some(help));
                return None;
            }
            VisitState::Unvisited => self.visit_states[id.index()] = VisitState::InProgress,
        }
        let summary = self.analyze_node(&self.story.scenes[id].body, parent_depth);
        self.visit_states[id.index()] =
            summary.clone().map_or(VisitState::Failed, VisitState::Done);
        summary
    }

    fn analyze_dialogue(
        &mut self,
        id: Id<Dialogue>,
        node: &Node,
        parent_depth: usize,
    ) -> Option<SceneSummary> {
        let (story, dialogue) = (self.story, &self.story.dialogues[id]);
        let (mut summary, mut max_step_count) = (SceneSummary::default(), 0);
        for beat in dialogue.beats.iter().map(|&beat| &story.beats[beat]) {
            let callee = self.analyze_scene(beat.scene, node, parent_depth + 1)?;
            max_step_count = max_step_count.max(callee.step_count);
            summary.merge(callee);
            for choice in beat
                .choices
                .iter()
                .chain(&beat.offer)
                .map(|&choice| &story.choices[choice])
            {
                summary.add_claims(choice.build_say_action().list_claims());
                summary.merge(self.analyze_node(&choice.effect, parent_depth + 1)?);
            }
        }
        dialogue
            .resume_lines
            .iter()
            .for_each(|action| summary.add_claims(action.list_claims()));
        // Only one beat runs at a time, so the step count is the maximum over beats.
        (summary.step_count, summary.has_dialogue) = (max_step_count, true);
        Some(summary)
    }

    fn analyze_dominoes(&mut self, node: &Node, parent_depth: usize) -> Option<SceneSummary> {
        let dominoes = &self.story.dominoes;
        if dominoes.layouts.is_empty() {
            let help = "define a scene in a play, with a line like `Scene: The big splash`, or add `Import: the dominoes from STORY`";
            let message = "there are no scenes to deal from";
            self.parser
                .report_error(node.origin, message, Some(help.into()));
            return None;
        }
        let (mut summary, mut max_step_count) = (SceneSummary::default(), 0);
        for scene in (dominoes.layouts.iter().map(|staging| staging.scene))
            .chain(dominoes.iter_line_scenes())
        {
            let mut callee = self.analyze_scene(scene, node, parent_depth + 1)?;
            // Role claims are dropped: every object that can fill a role is claimed below.
            callee
                .claims
                .retain(|claim| matches!(claim, Operand::Fixed(_)));
            max_step_count = max_step_count.max(callee.step_count);
            summary.merge(callee);
        }
        let managed_objects = dominoes.managed_objects.iter();
        summary.add_claims(
            managed_objects
                .map(|&object| Operand::Fixed(Location::Object(object)))
                .collect(),
        );
        (summary.step_count, summary.has_dialogue) = (max_step_count, true);
        Some(summary)
    }

    fn analyze_call(
        &mut self,
        scene: Id<Scene>,
        cast: &[Operand],
        node: &Node,
        parent_depth: usize,
    ) -> Option<SceneSummary> {
        let mut callee = self.analyze_scene(scene, node, parent_depth + 1)?;
        for reference in &mut callee.claims {
            if let Operand::Role(role) = *reference {
                *reference = cast[usize::from(role)];
            }
        }
        let mut summary = SceneSummary::default();
        summary.merge(callee);
        Some(summary)
    }

    fn analyze_web(&mut self, node: &Node, parent_depth: usize) -> Option<SceneSummary> {
        let (story, mut summary) = (self.story, SceneSummary::default());
        for (scene, cast) in story.planner.list_bound_scenes() {
            let cast: Vec<_> = cast.into_iter().map(Operand::Fixed).collect();
            summary.merge_alternative(self.analyze_call(scene, &cast, node, parent_depth)?);
        }
        for (_, event) in story
            .planner
            .events
            .iter()
            .filter(|entry| entry.1.memory.is_some())
        {
            let callee = self.analyze_scene(event.scene, node, parent_depth + 1)?;
            self.check_recallable(&callee, &story.scenes[event.scene].body)?;
        }
        for choice in story
            .planner
            .actions
            .iter()
            .filter_map(|action| action.choice)
        {
            summary.add_claims(story.choices[choice].build_say_action().list_claims());
        }
        summary.has_dialogue = true;
        Some(summary)
    }

    fn check_recallable(&mut self, summary: &SceneSummary, node: &Node) -> Option<()> {
        if summary.has_dialogue {
            let message = "a memory's scene cannot contain a dialogue, `Dominoes` or `Web`";
            self.parser.report_error(node.origin, message, None);
        }
        (!summary.has_dialogue).then_some(())
    }

    fn analyze_node(&mut self, node: &Node, parent_depth: usize) -> Option<SceneSummary> {
        let mut summary = SceneSummary::default();
        if parent_depth <= MAX_DEPTH {
            match &node.kind {
                NodeKind::Do(action) => summary.add_claims(action.list_claims()),
                NodeKind::Play(scene, cast) => {
                    summary = self.analyze_call(*scene, cast, node, parent_depth)?
                }
                NodeKind::Use(affordance, cast) => {
                    for &(object, scene) in &self.story.affordances[*affordance].0 {
                        if !matches!(cast[1], Operand::Fixed(place) if place != Location::Object(object))
                        {
                            summary.merge_alternative(self.analyze_call(
                                scene,
                                cast,
                                node,
                                parent_depth,
                            )?);
                        }
                    }
                }
                NodeKind::Intervals(network) => {
                    for step in self.story.networks[*network].iter_actions() {
                        summary.merge(self.analyze_node(step, parent_depth + 1)?);
                    }
                    summary.has_director = true;
                }
                NodeKind::Web => summary = self.analyze_web(node, parent_depth)?,
                NodeKind::Remember(_, play) => {
                    summary = self.analyze_node(play, parent_depth)?;
                    self.check_recallable(&summary, node)?;
                }
                NodeKind::Dialogue(dialogue) => {
                    summary = self.analyze_dialogue(*dialogue, node, parent_depth)?
                }
                NodeKind::Dominoes | NodeKind::Premiere => {
                    summary = self.analyze_dominoes(node, parent_depth)?
                }
                _ => {
                    for child in node.children() {
                        summary.merge(self.analyze_node(child, parent_depth + 1)?);
                    }
                }
            }
        }
        if matches!(node.kind, NodeKind::Repeat(None, _))
            && parent_depth <= MAX_DEPTH
            && !summary.can_wait
        {
            let help =
                "add a `Wait`, an `Until`, or a step with a duration to the loop's body".to_owned();
            (self.parser).report_error(node.origin, "this loop never waits", Some(help));
            return None;
        }
        summary.can_wait |= !node.is_instant() && !matches!(node.kind, NodeKind::Play(..));
        summary.step_count += 1;
        summary.depth += 1;
        let message = if parent_depth + summary.depth > MAX_DEPTH {
            format!("steps and the scenes they play are nested more than {MAX_DEPTH} deep")
        } else if summary.step_count > MAX_STEPS {
            format!(
                "with the scenes it plays, this step expands to {} steps; expected at most {MAX_STEPS}",
                summary.step_count
            )
        } else {
            return Some(summary);
        };
        self.parser.report_error(node.origin, message, None);
        None
    }
}

impl SceneSummary {
    /// Merges the summary of an alternative scene, taking the maximum step count instead of the
    /// sum.
    fn merge_alternative(&mut self, other: Self) {
        let step_count = self.step_count.max(other.step_count);
        self.merge(other);
        self.step_count = step_count;
    }

    fn merge(&mut self, other: Self) {
        self.step_count += other.step_count;
        self.has_dialogue |= other.has_dialogue;
        self.has_director |= other.has_director;
        self.can_wait |= other.can_wait;
        self.depth = self.depth.max(other.depth);
        self.add_claims(other.claims);
    }

    fn add_claims(&mut self, references: Vec<Operand>) {
        for reference in references {
            let can_be_object = matches!(
                reference,
                Operand::Role(_) | Operand::Fixed(Location::Object(_))
            );
            if can_be_object && !self.claims.contains(&reference) {
                self.claims.push(reference);
            }
        }
    }
}
