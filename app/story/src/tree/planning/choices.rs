//! Offers the next events as pictures, and reads each aloud.

use crate::event::StoryEvent;
use crate::model::Framing;
use crate::state::{PlannerPhase, PlannerState};
use crate::tree::TickContext;

impl TickContext<'_> {
    pub(super) fn offer_next_actions(&mut self, planner: &mut PlannerState) {
        let (story, progress) = (self.story, &mut planner.progress);
        let PlannerPhase::Offering {
            options,
            read_count,
            is_speaking,
        } = &mut progress.phase
        else {
            return;
        };
        let get_choice = |option: &(u16, u16)| story.planner.actions[usize::from(option.0)].choice;
        let is_chosen = |option: &&(u16, u16)| {
            self.pending_choice.is_some() && get_choice(option) == self.pending_choice
        };
        if let Some(&(action, goal)) = options.iter().find(is_chosen) {
            self.stop_extra_line(is_speaking);
            (progress.goal, progress.phase) = (Some(goal), PlannerPhase::executing(vec![action]));
            self.pending_choice = None;
            return;
        }
        let choices: Vec<_> = options.iter().filter_map(get_choice).collect();
        let read_count = read_count.get_or_insert_with(|| {
            self.events
                .push(StoryEvent::ChoicesOffered(choices.clone()));
            0
        });
        while let Some(&choice) = choices.get(usize::from(*read_count))
            && self.play_extra_line(&story.choices[choice].build_say_action(), is_speaking)
        {
            *read_count += 1;
        }
        self.board.offered_choices = choices;
        self.board
            .request_shot(Framing::Wide, std::iter::empty(), false);
    }

    /// Stops reading the choices. A later offer starts from the first choice.
    pub(super) fn stop_offering(&mut self, phase: &mut PlannerPhase) {
        if let PlannerPhase::Offering {
            read_count,
            is_speaking,
            ..
        } = phase
        {
            self.stop_extra_line(is_speaking);
            (*read_count, self.has_changed) = (None, true);
        }
    }
}
