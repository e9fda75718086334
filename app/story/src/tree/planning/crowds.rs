//! Group coordinators. They assign idle scenes to a crowd, and release a member when an event needs
//! one.

use crate::model::{Crowd, Id, Location, StoryObject};
use crate::state::{PlannerState, SceneInstance};
use crate::tree::Status::Running;
use crate::tree::TickContext;

impl TickContext<'_> {
    /// Returns true if `member` is on the mat and has its initial attributes.
    pub(super) fn is_available_in_crowd(&self, member: Id<StoryObject>) -> bool {
        self.board[member].attributes == self.story.objects[member].initial_attributes
            && self.board.find_spot(Location::Object(member)).is_some()
    }

    /// Returns the free member of `crowd` nearest to the last of the other roles.
    pub(super) fn select_crowd_member(
        &self,
        instance: &SceneInstance,
        role: usize,
        crowd: Id<Crowd>,
        planner: &PlannerState,
    ) -> Option<Id<StoryObject>> {
        let story = self.story;
        let mut other_roles =
            (instance.cast.iter().enumerate()).filter(|binding| binding.0 != role);
        let target_spot = other_roles
            .next_back()
            .and_then(|binding| self.board.find_spot(*binding.1));
        let distance = |&member: &Id<StoryObject>| {
            let spots = target_spot.zip(self.board.find_spot(Location::Object(member)));
            spots.map_or(0.0, |(target_spot, member_spot)| {
                story.spots[target_spot].distance_to(&story.spots[member_spot])
            })
        };
        (story.planner.crowds[crowd].members.iter().copied())
            .filter(|&member| {
                self.is_available_in_crowd(member) && !planner.is_using(story, member)
            })
            .min_by(|first, second| distance(first).total_cmp(&distance(second)))
    }

    pub(super) fn tick_crowds(&mut self, planner: &mut PlannerState) {
        let story = self.story;
        let was_speech_blocked = self.is_speech_blocked;
        self.is_speech_blocked |=
            !planner.running_actions.is_empty() || !self.board.offered_choices.is_empty();
        planner.idle_scenes.retain_mut(|instance| {
            let is_running = instance.tick(self) == Running;
            if !is_running {
                instance.release_cast(self);
            }
            is_running
        });
        self.is_speech_blocked = was_speech_blocked;
        planner
            .progress
            .crowd_cooldowns
            .resize(story.planner.crowds.iter().count(), 0);
        for (id, crowd) in story.planner.crowds.iter() {
            let is_due = planner.progress.crowd_cooldowns[id.index()] == 0
                && !planner.is_waiting_for_input();
            if is_due && let Some(instance) = self.select_idle_scene(crowd, planner) {
                planner.idle_scenes.push(instance);
                self.has_changed = true;
            }
            if is_due {
                planner.progress.crowd_cooldowns[id.index()] = crowd.interval_ticks;
            }
        }
    }

    fn select_idle_scene(
        &mut self,
        crowd: &Crowd,
        planner: &PlannerState,
    ) -> Option<SceneInstance> {
        let story = self.story;
        let is_busy = |object: Id<StoryObject>| {
            let uses_object = |instance: &SceneInstance| {
                instance.cast == [Location::Object(object)]
                    || instance.iter_claims(story).any(|claim| claim == object)
            };
            planner.idle_scenes.iter().any(uses_object)
        };
        let is_taken = |object| is_busy(object) || planner.is_using(story, object);
        let mut free_members = crowd.members.clone();
        free_members.retain(|&member| self.is_available_in_crowd(member) && !is_taken(member));
        let busy_count = crowd
            .members
            .iter()
            .filter(|&&member| is_busy(member))
            .count();
        if free_members.is_empty()
            || crowd.idle_scenes.is_empty()
            || busy_count >= crowd.max_concurrent
        {
            return None;
        }
        let member = free_members[self.rng.choose_index(&vec![1; free_members.len()])];
        let scene = crowd.idle_scenes[self.rng.choose_index(&vec![1; crowd.idle_scenes.len()])];
        let instance = SceneInstance::new(scene, vec![Location::Object(member)]);
        let has_no_conflict = !instance.iter_claims(story).any(is_taken);
        has_no_conflict.then_some(instance)
    }
}
