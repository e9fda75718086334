//! The `Dialogue` director. It plays a beat, then follows an edge or offers choices.

use super::Status::{Running, Success};
use super::{Status, TickContext};
use crate::event::StoryEvent;
use crate::model::{
    Action, Beat, Choice, Condition, Dialogue, Id, Location, MAX_CHOICES, Operand, StageDirections,
    StockLine,
};
use crate::state::{Cursor, DialoguePhase, DialogueState};

enum NextStep {
    Beat(Id<Beat>),
    Offer(Vec<Id<Choice>>),
    Finish,
}

impl TickContext<'_> {
    pub(super) fn tick_dialogue(&mut self, dialogue: Id<Dialogue>, cursor: &mut Cursor) -> Status {
        let story = self.story;
        let belongs_to_dialogue = |beat: Id<Beat>| story.beats[beat].dialogue == dialogue;
        let mut dialogue_state = match std::mem::replace(cursor, Cursor::NotStarted) {
            Cursor::InDialogue(dialogue_state)
                if dialogue_state
                    .current_beat(story)
                    .is_some_and(belongs_to_dialogue) =>
            {
                dialogue_state
            }
            _ => Box::new(DialogueState::at_beat(
                story,
                story.dialogues[dialogue].beats[0],
                DialoguePhase::Entering,
            )),
        };
        let status = self.run_beats(&mut dialogue_state);
        *cursor = Cursor::InDialogue(dialogue_state);
        status
    }

    /// Halts the dialogue. On the next tick it speaks a resume line and repeats the interrupted
    /// step.
    pub(super) fn halt_dialogue(&mut self, dialogue_state: &mut DialogueState) {
        self.stop_extra_line(&mut dialogue_state.is_speaking);
        // A nested dialogue speaks the resume line for both.
        let mut nested_scenes = dialogue_state.beat.cursor.list_scenes().into_iter();
        dialogue_state.needs_resume_line =
            !nested_scenes.any(|instance| self.story.scenes[instance.scene].has_choices);
        dialogue_state.beat.halt(self);
        if let DialoguePhase::Offering(_) = dialogue_state.phase {
            dialogue_state.phase = DialoguePhase::StepsFinished;
            self.has_changed = true;
        }
    }

    fn run_beats(&mut self, dialogue_state: &mut DialogueState) -> Status {
        while let Some(beat) = dialogue_state.current_beat(self.story) {
            let is_entering = dialogue_state.phase == DialoguePhase::Entering;
            if dialogue_state.phase == DialoguePhase::Deferred
                || !self.play_beat(beat, dialogue_state)
            {
                return Running;
            }
            let next_beat = match self
                .pending_beat
                .take()
                .map_or_else(|| self.select_next_step(beat), NextStep::Beat)
            {
                NextStep::Beat(next) => Some(next),
                NextStep::Finish => None,
                NextStep::Offer(choices) => match self.offer_choices(beat, choices, dialogue_state)
                {
                    Some(next) => Some(next),
                    None => return Running,
                },
            };
            self.stop_extra_line(&mut dialogue_state.is_speaking);
            self.has_changed = true;
            let Some(next) = next_beat else { break };
            let phase = if is_entering {
                DialoguePhase::Deferred
            } else {
                DialoguePhase::Entering
            };
            *dialogue_state = DialogueState::at_beat(self.story, next, phase);
        }
        Success
    }

    /// Runs the steps of `beat`. Returns true if they have finished.
    fn play_beat(&mut self, beat: Id<Beat>, dialogue_state: &mut DialogueState) -> bool {
        if dialogue_state.phase == DialoguePhase::Entering {
            self.events.push(StoryEvent::BeatEntered(beat));
            dialogue_state.phase = DialoguePhase::Running;
        }
        if dialogue_state.phase == DialoguePhase::Running {
            let is_running = !self.play_resume_line(beat, dialogue_state)
                || dialogue_state.beat.tick(self) == Running;
            if is_running && self.pending_beat.is_none() {
                return false;
            }
            if self.story.beats[beat].is_tracked {
                self.board.mark_played(beat);
            }
            (dialogue_state.phase, self.has_changed) = (DialoguePhase::StepsFinished, true);
        }
        true
    }

    fn select_next_step(&self, beat: Id<Beat>) -> NextStep {
        let (story, beat) = (self.story, &self.story.beats[beat]);
        let is_true = |condition: &Condition| self.board.evaluate(condition, &[]);
        let follow_edges = |edges: &[(Condition, Id<Beat>)]| {
            let (_, target) = edges.iter().find(|(condition, _)| is_true(condition))?;
            Some(NextStep::Beat(*target))
        };
        let offer_available = |choices: &mut dyn Iterator<Item = Id<Choice>>| {
            let available_choices = choices.filter(|&id| is_true(&story.choices[id].condition));
            let available_choices: Vec<_> = available_choices.take(MAX_CHOICES).collect();
            (!available_choices.is_empty()).then_some(NextStep::Offer(available_choices))
        };
        let open_beats = story.dialogues[beat.dialogue].open_beats.iter();
        let ready_beats = open_beats.filter(|&&id| is_true(&story.beats[id].ready_condition));
        let get_offer = |id: &Id<Beat>| story.beats[*id].offer;
        follow_edges(&beat.next)
            .or_else(|| offer_available(&mut beat.choices.iter().copied()))
            .or_else(|| follow_edges(&beat.otherwise))
            .or_else(|| {
                Some(NextStep::Beat(
                    *ready_beats.clone().find(|id| get_offer(id).is_none())?,
                ))
            })
            .or_else(|| offer_available(&mut ready_beats.filter_map(get_offer)))
            .unwrap_or(NextStep::Finish)
    }

    /// Offers `choices` and reads each aloud. Returns the target beat once one is selected.
    fn offer_choices(
        &mut self,
        beat: Id<Beat>,
        choices: Vec<Id<Choice>>,
        dialogue_state: &mut DialogueState,
    ) -> Option<Id<Beat>> {
        let story = self.story;
        if !self.board.offered_choices.is_empty() {
            return None;
        }
        let is_offering = matches!(dialogue_state.phase, DialoguePhase::Offering(_));
        let input = self.sensor_input.filter(|_| is_offering);
        let is_triggered = |choice: &Id<Choice>| {
            input.is_some_and(|input| story.choices[*choice].triggers.contains(&input))
        };
        if let Some(selected_choice) = (self.pending_choice)
            .take_if(|choice| choices.contains(choice))
            .or_else(|| choices.iter().copied().find(is_triggered))
        {
            self.tick_node(
                &story.choices[selected_choice].effect,
                &mut Cursor::NotStarted,
                &[],
            );
            return story.choices[selected_choice].beat();
        }
        if dialogue_state.phase == DialoguePhase::StepsFinished {
            self.events
                .push(StoryEvent::ChoicesOffered(choices.clone()));
            dialogue_state.phase = DialoguePhase::Offering(0);
        }
        while self.play_resume_line(beat, dialogue_state)
            && let DialoguePhase::Offering(read_count) = dialogue_state.phase
            && let Some(&choice) = choices.get(usize::from(read_count))
            && self.play_extra_line(
                &story.choices[choice].build_say_action(),
                &mut dialogue_state.is_speaking,
            )
        {
            dialogue_state.phase = DialoguePhase::Offering(read_count + 1);
        }
        for &input in choices.iter().flat_map(|&id| &story.choices[id].triggers) {
            self.publish_prompt(input, None);
        }
        self.board.offered_choices = choices;
        None
    }

    /// Speaks the resume line if one is pending. Returns true once none is pending.
    fn play_resume_line(&mut self, beat: Id<Beat>, dialogue_state: &mut DialogueState) -> bool {
        if dialogue_state.needs_resume_line {
            let line = self.select_resume_line(beat);
            dialogue_state.needs_resume_line = line
                .is_some_and(|line| !self.play_extra_line(&line, &mut dialogue_state.is_speaking));
            dialogue_state.is_speaking &= dialogue_state.needs_resume_line;
        }
        !dialogue_state.needs_resume_line
    }

    fn select_resume_line(&self, id: Id<Beat>) -> Option<Action> {
        let (story, beat) = (self.story, &self.story.beats[id]);
        let authored_lines = &story.dialogues[beat.dialogue].resume_lines;
        let stock_line = beat
            .last_speaker
            .zip(StockLine::ResumeDialogue.find_line(story));
        let stock_line = stock_line.map(|(speaker, line)| {
            Action::Say(
                Operand::Fixed(Location::Object(speaker)),
                line,
                StageDirections::default(),
            )
        });
        let is_present = |line: &Action| {
            let mut speakers = line
                .list_claims()
                .into_iter()
                .filter_map(|claim| claim.resolve(&[]).object());
            speakers.all(|speaker| self.board.can_speak(story, speaker))
        };
        // Rotate the list by the beat index, so that the line varies.
        let (wrapped_lines, first_lines) =
            authored_lines.split_at(id.index() % authored_lines.len().max(1));
        first_lines
            .iter()
            .chain(wrapped_lines)
            .cloned()
            .chain(stock_line)
            .find(is_present)
    }

    /// Speaks a `line` that is not a step of any scene. Returns true once it has finished.
    pub(super) fn play_extra_line(&mut self, line: &Action, is_speaking: &mut bool) -> bool {
        if *is_speaking {
            // The choices may change while one is read, so only the speaker is compared.
            let speaker = self
                .board
                .speech
                .map(|speech| Operand::Fixed(Location::Object(speech.speaker)));
            *is_speaking = speaker.is_some_and(|speaker| line.list_claims().contains(&speaker));
            return !*is_speaking;
        }
        let mut cursor = Cursor::NotStarted;
        self.tick_action(line, &mut cursor, &[]);
        *is_speaking = cursor == Cursor::ActionRunning;
        false
    }

    pub(super) fn stop_extra_line(&mut self, is_speaking: &mut bool) {
        if std::mem::take(is_speaking) {
            (self.board.speech, self.has_changed) = (None, true);
        }
    }
}
