//! Lowers step syntax to [`Node`]s.

use picnic_story::model::{
    Action, Condition, LocationKind, LocationKinds, Node, NodeKind, Operand, Scene,
};
use picnic_story::{Framing, Gait, Id};
use serde::Deserialize;

use super::scope::{CHARACTER, LOCATED, OBJECT, PROP, SPOT, Scope, VISIBLE};
use crate::syntax::parser::SourceSlice;
use crate::syntax::play::{PlayPart, split_rows};

/// Maximum number of steps in one list.
pub(crate) const MAX_CHILDREN: usize = 10_000;

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(crate) enum StepSyntax<'a> {
    Sequence(Vec<SourceSlice<'a>>),
    Selector(Vec<SourceSlice<'a>>),
    Chance(Vec<(SourceSlice<'a>, SourceSlice<'a>)>),
    Parallel(Vec<SourceSlice<'a>>),
    Race(Vec<SourceSlice<'a>>),
    Repeat(SourceSlice<'a>, SourceSlice<'a>),
    Forever(SourceSlice<'a>),
    While(SourceSlice<'a>, SourceSlice<'a>),
    If(SourceSlice<'a>, SourceSlice<'a>),
    IfElse(SourceSlice<'a>, SourceSlice<'a>, SourceSlice<'a>),
    Play(SourceSlice<'a>, Vec<SourceSlice<'a>>),
    Dialogue(SourceSlice<'a>),
    Dominoes,
    Premiere,
    Intervals(SourceSlice<'a>, Vec<SourceSlice<'a>>),
    Web,
    Use(SourceSlice<'a>, SourceSlice<'a>, SourceSlice<'a>),
    Remember(SourceSlice<'a>, SourceSlice<'a>, Vec<SourceSlice<'a>>),
    Flashback(SourceSlice<'a>),
    Shot(Framing, Vec<SourceSlice<'a>>),
    Approach(SourceSlice<'a>, SourceSlice<'a>),
    Gain(SourceSlice<'a>, SourceSlice<'a>),
    Lose(SourceSlice<'a>, SourceSlice<'a>),
    Wait(SourceSlice<'a>),
    Until(SourceSlice<'a>),
    Hold,
    Check(SourceSlice<'a>),
    Say(SourceSlice<'a>, SourceSlice<'a>),
    Act(SourceSlice<'a>, SourceSlice<'a>),
    Feel(SourceSlice<'a>, SourceSlice<'a>),
    Face(SourceSlice<'a>, SourceSlice<'a>),
    Walk(SourceSlice<'a>, SourceSlice<'a>),
    Run(SourceSlice<'a>, SourceSlice<'a>),
    Float(SourceSlice<'a>, SourceSlice<'a>),
    Throw(SourceSlice<'a>, SourceSlice<'a>, SourceSlice<'a>),
    Give(SourceSlice<'a>, SourceSlice<'a>, SourceSlice<'a>),
    Take(SourceSlice<'a>, SourceSlice<'a>),
    Put(SourceSlice<'a>, SourceSlice<'a>),
    Set(SourceSlice<'a>, SourceSlice<'a>),
    Add(SourceSlice<'a>, SourceSlice<'a>),
    Sound(SourceSlice<'a>),
    Music(SourceSlice<'a>),
    Silence,
    Turn(SourceSlice<'a>, SourceSlice<'a>),
    Earn(SourceSlice<'a>),
    End(SourceSlice<'a>),
}

impl<'a> Scope<'_, 'a> {
    /// Parses a RON step, or rows of a play.
    pub fn parse_step(&mut self, slice: SourceSlice<'a>) -> Option<Node> {
        if self.parser.is_prose(slice.0) {
            let error_count = self.parser.error_count();
            let steps = self.lower_play_rows(&split_rows(slice.0, PlayPart::Body));
            return (self.parser.error_count() == error_count)
                .then(|| self.group_steps(slice, steps));
        }
        let syntax = if slice.0.starts_with('[') {
            StepSyntax::Sequence(self.parser.parse_value(slice)?)
        } else {
            self.parser.parse_value(slice)?
        };
        let kind = self.lower_step(slice, syntax)?;
        let node = self.create_node(slice, kind);
        if node.children().len() > MAX_CHILDREN {
            let message = format!(
                "a list may have at most {MAX_CHILDREN} steps; found {}",
                node.children().len()
            );
            return self.parser.reject(slice, message);
        }
        Some(node)
    }

    /// Reports `message` at every node in `step` that takes time.
    pub fn check_instantaneous(&mut self, step: &Node, message: &str, help: Option<&str>) {
        step.visit_subtree(&mut |node| {
            if !node.is_instant() {
                (self.parser).report_error(node.origin, message, help.map(str::to_owned));
            }
        });
    }

    fn parse_steps(&mut self, syntax: Vec<SourceSlice<'a>>) -> Option<Vec<Node>> {
        self.lower_all(syntax, Self::parse_step)
    }

    pub(crate) fn lower_step(
        &mut self,
        slice: SourceSlice<'a>,
        syntax: StepSyntax<'a>,
    ) -> Option<NodeKind> {
        use NodeKind::Do;
        let story = self.story;
        Some(match syntax {
            StepSyntax::Sequence(children) => NodeKind::Sequence(self.parse_steps(children)?),
            StepSyntax::Selector(children) => NodeKind::Selector(self.parse_steps(children)?),
            StepSyntax::Parallel(children) => NodeKind::Parallel(self.parse_steps(children)?),
            StepSyntax::Race(children) => NodeKind::Race(self.parse_steps(children)?),
            StepSyntax::Chance(choices) => self.lower_chance(slice, choices)?,
            StepSyntax::Repeat(repeat_count, body) => {
                let repeat_count =
                    self.parser
                        .parse_number(repeat_count, "the repeat count", 1, 10_000)?;
                NodeKind::Repeat(Some(repeat_count), Box::new(self.parse_step(body)?))
            }
            StepSyntax::Forever(body) => NodeKind::Repeat(None, Box::new(self.parse_step(body)?)),
            StepSyntax::While(condition, body) => {
                let (condition, body) =
                    self.parse_condition(condition).zip(self.parse_step(body))?;
                NodeKind::While(condition, Box::new(body))
            }
            StepSyntax::If(condition, then_branch) => {
                self.lower_branch(condition, vec![then_branch])?
            }
            StepSyntax::IfElse(condition, then_branch, else_branch) => {
                self.lower_branch(condition, vec![then_branch, else_branch])?
            }
            StepSyntax::Play(scene, cast) => self.lower_play(scene, cast)?,
            StepSyntax::Dialogue(name) => {
                let dialogue = story.dialogues.find_normalized(name.name());
                let dialogue = dialogue
                    .or_else(|| self.parser.resolve_name(name, "dialogue", &story.dialogues));
                NodeKind::Play(story.dialogues[dialogue?].scene, Vec::new())
            }
            StepSyntax::Dominoes => NodeKind::Dominoes,
            StepSyntax::Premiere => NodeKind::Premiere,
            StepSyntax::Intervals(network, cast) => self.lower_intervals(network, cast)?,
            StepSyntax::Web => {
                let message =
                    "the plot needs at least one goal: a `Goal:` in a play, or an entry in `goals`";
                let scene = story
                    .planner
                    .scene
                    .or_else(|| self.parser.reject(slice, message));
                NodeKind::Play(scene?, Vec::new())
            }
            StepSyntax::Use(actor, object, affordance) => {
                let names = [
                    self.resolve_reference(actor, CHARACTER)?,
                    self.resolve_reference(object, OBJECT)?,
                ];
                let id = self
                    .parser
                    .resolve_name(affordance, "affordance", &story.affordances)?;
                if matches!(names[1], Operand::Fixed(place) if story.affordances[id].find_scene(place).is_none())
                {
                    let message = format!(
                        "`{}` does not have the affordance `{}`",
                        object.name(),
                        affordance.name()
                    );
                    return self.parser.reject(affordance, message);
                }
                NodeKind::Use(id, names)
            }
            StepSyntax::Remember(memory, scene, cast) => {
                let memory = self.parser.resolve_name(memory, "memory", &story.memories);
                let play = self.lower_play(scene, cast)?;
                NodeKind::Remember(memory?, Box::new(self.create_node(slice, play)))
            }
            StepSyntax::Flashback(memory) => NodeKind::Flashback(self.parser.resolve_name(
                memory,
                "memory",
                &story.memories,
            )?),
            StepSyntax::Shot(framing, subjects) => NodeKind::Shot(
                framing,
                self.lower_all(subjects, |scope, subject| {
                    scope.resolve_reference(subject, LOCATED)
                })?,
            ),
            StepSyntax::Approach(actor, target) => Do(Action::Approach(
                self.resolve_reference(actor, CHARACTER)?,
                self.resolve_reference(target, LOCATED)?,
            )),
            StepSyntax::Gain(object, attribute) => {
                self.lower_attribute_change(object, attribute, true)?
            }
            StepSyntax::Lose(object, attribute) => {
                self.lower_attribute_change(object, attribute, false)?
            }
            StepSyntax::Wait(seconds) => NodeKind::Wait(self.parse_duration(seconds)?),
            StepSyntax::Until(condition) => NodeKind::Until(self.parse_condition(condition)?),
            StepSyntax::Hold => NodeKind::Until(Condition::Any(Vec::new())),
            StepSyntax::Check(condition) => NodeKind::Check(self.parse_condition(condition)?),
            StepSyntax::Say(actor, line) => {
                let (actor, (line, directions)) = self
                    .resolve_reference(actor, OBJECT)
                    .zip(self.parse_directed_line(line))?;
                Do(Action::Say(actor, line, directions))
            }
            StepSyntax::Act(actor, gesture) => Do(Action::Act(
                self.resolve_reference(actor, OBJECT)?,
                self.parser
                    .resolve_name(gesture, "gesture", &story.gestures)?,
            )),
            StepSyntax::Feel(actor, mood) => Do(Action::Feel(
                self.resolve_reference(actor, OBJECT)?,
                self.parser.resolve_name(mood, "mood", &story.moods)?,
            )),
            StepSyntax::Turn(prop, degrees) => Do(Action::Turn(
                self.resolve_reference(prop, PROP)?,
                self.parse_angle(degrees)?,
            )),
            StepSyntax::Face(actor, target) => Do(Action::Face(
                self.resolve_reference(actor, OBJECT)?,
                self.resolve_reference(target, VISIBLE)?,
            )),
            StepSyntax::Walk(actor, target) => {
                self.lower_travel((actor, CHARACTER), (target, SPOT), Gait::Walk, None)?
            }
            StepSyntax::Run(actor, target) => {
                self.lower_travel((actor, CHARACTER), (target, SPOT), Gait::Run, None)?
            }
            StepSyntax::Float(object, target) => {
                self.lower_travel((object, OBJECT), (target, SPOT), Gait::Walk, None)?
            }
            StepSyntax::Throw(actor, prop, target) => {
                let targets = &[
                    LocationKind::Character,
                    LocationKind::Spot,
                    LocationKind::Player,
                ];
                let targets = if self.parser.is_prose(target.0) {
                    VISIBLE
                } else {
                    targets
                };
                self.lower_travel((prop, PROP), (target, targets), Gait::Throw, Some(actor))?
            }
            StepSyntax::Give(actor, prop, target) => {
                self.lower_travel((prop, PROP), (target, CHARACTER), Gait::Hand, Some(actor))?
            }
            StepSyntax::Take(actor, prop) => {
                self.lower_travel((prop, PROP), (actor, CHARACTER), Gait::Hand, None)?
            }
            StepSyntax::Put(object, place) => {
                let (object, place) = self.resolve_object_and_place(object, place)?;
                Do(Action::Put(object, place))
            }
            StepSyntax::Set(variable, value) => {
                let (variable, value) = self.resolve_variable_value(variable, value)?;
                Do(Action::Set(variable, value))
            }
            StepSyntax::Add(variable, amount) => Do(Action::Add(
                self.parser
                    .resolve_name(variable, "variable", &story.variables)?,
                self.parser.parse_value(amount)?,
            )),
            StepSyntax::Sound(sound) => Do(Action::Sound(self.lower_sound(sound)?)),
            StepSyntax::Silence => Do(Action::Music(None)),
            StepSyntax::Music(track) => Do(Action::Music(Some(self.lower_music(track)?))),
            StepSyntax::Earn(name) => Do(Action::Earn(self.lower_secret(name)?)),
            StepSyntax::End(name) => Do(Action::End(self.interned.endings.intern(name.name(), ()))),
        })
    }

    fn lower_chance(
        &mut self,
        slice: SourceSlice,
        choices: Vec<(SourceSlice<'a>, SourceSlice<'a>)>,
    ) -> Option<NodeKind> {
        if choices.is_empty() {
            return (self.parser).reject(slice, "`Chance` needs at least one choice");
        }
        let choices = self.lower_all(choices, |scope, (weight, step)| {
            let weight = scope
                .parser
                .parse_number(weight, "an integer weight", 1, 10_000);
            weight.zip(scope.parse_step(step))
        })?;
        let (weights, children) = choices.into_iter().unzip();
        Some(NodeKind::Chance(weights, children))
    }

    fn lower_branch(
        &mut self,
        condition: SourceSlice<'a>,
        branches: Vec<SourceSlice<'a>>,
    ) -> Option<NodeKind> {
        let (condition, branches) = self
            .parse_condition(condition)
            .zip(self.parse_steps(branches))?;
        Some(NodeKind::If(condition, branches))
    }

    fn lower_play(&mut self, name: SourceSlice, cast: Vec<SourceSlice>) -> Option<NodeKind> {
        let scene = self
            .parser
            .resolve_name(name, "scene", &self.story.scenes)?;
        self.bind_roles(name, scene, cast)
    }

    pub(crate) fn lower_intervals(
        &mut self,
        name: SourceSlice,
        cast: Vec<SourceSlice>,
    ) -> Option<NodeKind> {
        let network = self
            .parser
            .resolve_name(name, "network", &self.story.networks)?;
        self.bind_roles(name, self.story.networks[network].scene, cast)
    }

    fn lower_attribute_change(
        &mut self,
        object: SourceSlice,
        attribute: SourceSlice,
        is_set: bool,
    ) -> Option<NodeKind> {
        let attribute = self
            .parser
            .resolve_name(attribute, "attribute", &self.story.attributes);
        Some(NodeKind::Do(Action::Mark(
            self.resolve_reference(object, OBJECT)?,
            attribute?,
            is_set,
        )))
    }

    fn bind_roles(
        &mut self,
        name: SourceSlice,
        scene: Id<Scene>,
        cast: Vec<SourceSlice>,
    ) -> Option<NodeKind> {
        let roles = &self.story.scenes[scene].roles;
        if roles.len() != cast.len() {
            let role_names: Vec<_> = roles.iter().map(|(role, _)| role.as_str()).collect();
            let (scene, role_names, actual_count) =
                (name.name(), role_names.join(", "), cast.len());
            let message =
                format!("`{scene}` has the roles [{role_names}], but {actual_count} are cast");
            return self.parser.reject(name, message);
        }
        let cast = cast.into_iter().zip(roles).collect();
        let cast = self.lower_all(cast, |scope, (name, (_, kinds))| {
            scope.resolve_reference(name, kinds)
        })?;
        Some(NodeKind::Play(scene, cast))
    }

    fn lower_travel(
        &mut self,
        object: (SourceSlice, LocationKinds),
        target: (SourceSlice, LocationKinds),
        gait: Gait,
        agent: Option<SourceSlice>,
    ) -> Option<NodeKind> {
        let agent = agent.map_or(Some(None), |agent| {
            self.resolve_reference(agent, CHARACTER).map(Some)
        });
        let (object, target) = self
            .resolve_reference(object.0, object.1)
            .zip(self.resolve_reference(target.0, target.1))?;
        Some(NodeKind::Do(Action::Travel {
            object,
            destination: target,
            gait,
            holder: agent?,
        }))
    }
}
