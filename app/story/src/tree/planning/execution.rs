//! Plan execution: the plan is an interval network, and each event is a scene.

use super::get_action_and_event;
use crate::event::StoryEvent;
use crate::intervals::{MAX_INTERVALS, Observation, Projection, RelationSet, iter_set_bits};
use crate::model::{Id, Location, Story, StoryObject};
use crate::state::{Cursor, PlannerPhase, PlannerState, SceneInstance};
use crate::tree::Status::{Failure, Running};
use crate::tree::TickContext;

/// Lists the cast of `instance` and the other objects that it claims.
fn list_involved_objects(story: &Story, instance: &SceneInstance) -> Vec<Id<StoryObject>> {
    let cast = instance.cast.iter().filter_map(|member| member.object());
    cast.chain(instance.iter_claims(story)).collect()
}

/// Orders two actions if they interfere or share an object. A goal is ordered with every action.
fn build_ordering_network(story: &Story, actions: &[(u16, Vec<Id<StoryObject>>)]) -> Projection {
    Projection::from_relations(actions.len(), |from, to| {
        let [first, second] = [from, to].map(|index| get_action_and_event(story, actions[index].0));
        let is_ordered = first.1.is_goal
            || second.1.is_goal
            || first.0.operator.interferes_with(&second.0.operator)
            || actions[from]
                .1
                .iter()
                .any(|object| actions[to].1.contains(object));
        match from.cmp(&to) {
            std::cmp::Ordering::Equal => RelationSet::EQUALS,
            _ if !is_ordered => RelationSet::ANY,
            std::cmp::Ordering::Less => RelationSet::PRECEDES,
            std::cmp::Ordering::Greater => RelationSet::PRECEDES.inverse(),
        }
    })
}

impl PlannerState {
    pub(super) fn is_using(&self, story: &Story, object: Id<StoryObject>) -> bool {
        (self.running_actions.iter())
            .any(|entry| list_involved_objects(story, &entry.1).contains(&object))
    }
}

impl TickContext<'_> {
    /// Starts the planned actions that have no unfinished predecessor.
    pub(super) fn start_ready_actions(&mut self, planner: &mut PlannerState) {
        let (story, running_count) = (self.story, planner.running_actions.len());
        let PlannerPhase::Executing {
            plan,
            is_settled: false,
        } = &planner.progress.phase
        else {
            return;
        };
        let running_actions = (planner.running_actions.iter())
            .map(|(action, instance)| (*action, list_involved_objects(story, instance)));
        let planned_actions = plan.iter().map(|&action_index| {
            let (action, event) = get_action_and_event(story, action_index);
            (
                action_index,
                list_involved_objects(story, &SceneInstance::new(event.scene, action.cast.clone())),
            )
        });
        let actions: Vec<_> = running_actions
            .chain(planned_actions)
            .take(MAX_INTERVALS)
            .collect();
        let observation = Observation {
            actions: (0..actions.len()).map(|index| 1 << index).sum(),
            now: (1 << running_count) - 1,
            ..Observation::default()
        };
        let decision =
            build_ordering_network(story, &actions).decide_actions(observation, 0, |_| true);
        let mut remaining_plan = plan.clone();
        for interval in iter_set_bits(decision.map_or(0, |decision| decision.start)) {
            if planner.running_actions.len() < story.planner.max_concurrent
                && self.start_planned_action(actions[interval].0, planner)
            {
                remaining_plan.remove(interval + 1 - planner.running_actions.len());
            }
        }
        planner.progress.phase = PlannerPhase::Executing {
            plan: remaining_plan,
            is_settled: true,
        };
    }

    /// Starts an action. Returns false if it needs a crowd member and none is free.
    fn start_planned_action(&mut self, action_index: u16, planner: &mut PlannerState) -> bool {
        let (story, (action, event)) = (self.story, get_action_and_event(self.story, action_index));
        let mut instance = SceneInstance::new(event.scene, action.cast.clone());
        if let Some((role, crowd)) = event.crowd_role {
            let Some(extra) = self.select_crowd_member(&instance, role, crowd, planner) else {
                return false;
            };
            instance.cast[role] = Location::Object(extra);
            self.events.push(StoryEvent::ExtraPromoted(extra));
        }
        let objects = list_involved_objects(story, &instance);
        let conflicts = |candidate: &mut SceneInstance| {
            list_involved_objects(story, candidate)
                .iter()
                .any(|object| objects.contains(object))
        };
        for mut idle_scene in planner.idle_scenes.extract_if(.., conflicts) {
            idle_scene.release_cast(self);
        }
        if let Some(memory) = event.memory {
            self.record_memory(memory, instance.clone());
        }
        let name = story.planner.events.name(action.event).to_owned();
        self.events
            .push(StoryEvent::ActionStarted(name, instance.cast.clone()));
        planner.running_actions.push((action_index, instance));
        self.has_changed = true;
        true
    }

    /// Ticks the running actions. Returns true if a goal has finished.
    pub(super) fn tick_running_actions(&mut self, planner: &mut PlannerState) -> bool {
        let (story, mut index) = (self.story, 0);
        let was_speech_blocked = self.is_speech_blocked;
        while index < planner.running_actions.len() {
            // Only one event speaks at a time. The first event keeps priority during its gestures.
            let mut speakers = planner.running_actions[0].1.iter_claims(story);
            self.is_speech_blocked = was_speech_blocked
                || index > 0 && speakers.any(|speaker| self.board[speaker].gesture.is_some());
            drop(speakers);
            let (action_index, instance) = &mut planner.running_actions[index];
            let ((action, event), was_silent) = (
                get_action_and_event(story, *action_index),
                self.board.speech.is_none(),
            );
            let status = self.with_recording(event.memory, |context| instance.tick(context));
            self.is_speech_blocked = was_speech_blocked;
            if status == Running {
                if was_silent && self.board.speech.is_some() {
                    planner.running_actions[..=index].rotate_right(1);
                }
                index += 1;
                continue;
            }
            // A failed event still applies its effects, or the planner would retry it forever.
            if status == Failure {
                self.report_skipped_step();
            }
            let (_, mut instance) = planner.running_actions.remove(index);
            instance.release_cast(self);
            for &(subject, attribute, is_set) in &event.effects {
                if let Some(subject) = subject.resolve(&instance.cast).object() {
                    self.board[subject].attributes.set(attribute, is_set);
                }
            }
            let progress = &mut planner.progress;
            progress.inputs.facts = action.operator.apply(progress.inputs.facts);
            match &mut progress.phase {
                PlannerPhase::Executing { plan, .. } if plan.is_empty() => {
                    progress.phase = PlannerPhase::NeedsPlan
                }
                PlannerPhase::Executing { is_settled, .. } => *is_settled = false,
                _ => {}
            }
            self.has_changed = true;
            if event.is_goal {
                return true;
            }
        }
        if let Some((_, instance)) = planner.running_actions.first() {
            self.board.request_scene_shot(instance);
        }
        false
    }

    /// Aborts the running actions whose preconditions are false, without applying their effects.
    pub(super) fn abort_invalid_actions(&mut self, planner: &mut PlannerState) {
        let (story, facts) = (self.story, planner.progress.inputs.facts);
        let is_invalid = |entry: &mut (u16, SceneInstance)| {
            !get_action_and_event(story, entry.0)
                .0
                .operator
                .is_applicable(facts)
        };
        for (action_index, mut instance) in planner.running_actions.extract_if(.., is_invalid) {
            let (action, event) = get_action_and_event(story, action_index);
            instance.release_cast(self);
            let name = story.planner.events.name(action.event);
            self.events.push(StoryEvent::ActionAborted(name.to_owned()));
            if let Some(scene) = event.abort_scene {
                self.tick_node(
                    &story.scenes[scene].body,
                    &mut Cursor::NotStarted,
                    &instance.cast,
                );
            }
            self.has_changed = true;
        }
    }
}
