//! Selects the next hint and its line.

use super::available_action::{list_all_actions, list_hintable_actions};
use super::search::HintSearch;
use super::{AvailableAction, Hint, HintEngine, HintLevel, IdlePeriod};
use crate::model::{Choice, Id, Input, Location, Remark, StockLine, Story, Topic};
use crate::state::State;
use crate::tree::iter_reactions;

/// After this many consecutive hints, later ones are visual only, to avoid nagging.
const MAX_SPOKEN_HINTS: u32 = 5;
/// A choice whose beat has been visited this many times is no longer suggested first.
const STALE_VISIT_COUNT: u32 = 2;

impl HintEngine {
    /// Returns true if every offered choice is stale, so that progress may need another input.
    fn are_choices_stale(&self, story: &Story, state: &State) -> bool {
        let is_stale = |&choice: &Id<Choice>| {
            let visit_count = story.choices[choice]
                .beat()
                .and_then(|beat| self.beat_visits_since_ending.get(&beat));
            visit_count.is_some_and(|&count| count >= STALE_VISIT_COUNT)
        };
        !state.board.offered_choices.is_empty() && state.board.offered_choices.iter().all(is_stale)
    }

    pub(super) fn advance_search(&mut self, story: &Story, state: &State) {
        let are_choices_stale = self.are_choices_stale(story, state);
        let IdlePeriod {
            search,
            ignored_inputs,
            ..
        } = &mut self.idle_period;
        let search = search.get_or_insert_with(|| {
            let actions = if are_choices_stale {
                list_all_actions(story, state)
            } else {
                list_hintable_actions(story, state)
            };
            if actions
                .iter()
                .all(|action| ignored_inputs.contains(&action.input))
            {
                ignored_inputs.clear();
            }
            let inputs = actions.iter().map(|action| action.input);
            HintSearch::new(
                state,
                inputs.filter(|input| !ignored_inputs.contains(input)),
            )
        });
        search.expand_next(story, &self.seen_arcs);
    }

    /// Raises the level of the current hint, or issues a new hint.
    pub(super) fn escalate_hint(&mut self, story: &Story, state: &State) {
        let (action, level) = match self.hint() {
            _ if !self.idle_period.is_waiting => (None, HintLevel::Mention),
            Some(hint) if hint.level == HintLevel::Mention => {
                (Some(hint.action), HintLevel::Demonstrate)
            }
            Some(hint) if hint.level == HintLevel::Demonstrate => {
                (Some(hint.action), HintLevel::OfferTap)
            }
            _ if self
                .idle_period
                .search
                .as_ref()
                .is_some_and(|search| !search.is_finished()) =>
            {
                return;
            }
            Some(_) => (self.select_action(story, state), HintLevel::Demonstrate),
            None => (self.select_action(story, state), HintLevel::Mention),
        };
        match action {
            Some(action) => self.issue_hint(story, state, action, level),
            None => {
                (
                    self.idle_period.hint,
                    self.idle_period.search,
                    self.idle_period.idle_ticks,
                ) = (None, None, 0)
            }
        }
    }

    fn select_action(&self, story: &Story, state: &State) -> Option<AvailableAction> {
        let search = self.idle_period.search.as_ref()?;
        let request = self
            .request
            .filter(|(line, _)| !self.fulfilled_requests.contains(line));
        let requested_input = (search.non_ending_inputs.iter())
            .filter(|(input, _)| request.is_some_and(|(_, topic)| matches_topic(*input, topic)))
            .min_by_key(|(_, is_new)| !is_new);
        let toward_ending = search.toward_ending().filter(|_| self.is_winding_down);
        let least_visited = (state.board.offered_choices.iter())
            .filter(|&&choice| {
                !self
                    .idle_period
                    .ignored_inputs
                    .contains(&Input::Choose(choice))
            })
            .min_by_key(|&&choice| self.beat_visits.get(&story.choices[choice].beat()?))
            .map(|&choice| Input::Choose(choice));
        let prompted_input = (state.board.prompts.iter().map(|prompt| prompt.input))
            .find(|input| !self.idle_period.ignored_inputs.contains(input));
        let ranked_inputs = [
            toward_ending,
            least_visited.filter(|_| !self.are_choices_stale(story, state)),
            prompted_input,
            requested_input.map(|entry| entry.0),
            search.toward_unseen_arc,
            search.toward_ending(),
            least_visited,
        ];
        let other_inputs = search.non_ending_inputs.iter().map(|entry| entry.0);
        let actions = list_all_actions(story, state);
        (ranked_inputs.into_iter().flatten().chain(other_inputs))
            .find_map(|input| actions.iter().find(|action| action.input == input).copied())
    }

    pub(super) fn issue_hint(
        &mut self,
        story: &Story,
        state: &State,
        mut action: AvailableAction,
        level: HintLevel,
    ) {
        // A choice that another input also takes is demonstrated with that input.
        if let (Input::Choose(choice), HintLevel::Demonstrate) = (action.input, level)
            && let Some(&trigger) = story.choices[choice].triggers.first()
            && state.has_handler_for(story, trigger)
        {
            self.idle_period.ignored_inputs.push(action.input);
            action.input = trigger;
        }
        let input = action.input;
        let is_turn = matches!(input, Input::Look(_) | Input::Stare(..));
        let demonstration = StockLine::for_demonstration(input)
            .filter(|_| !(self.is_seated && input.is_movement()) || self.can_turn && is_turn)
            .filter(|_| !(self.is_seated && input.requires_camera()));
        let (level, stock_line) = match (level, demonstration) {
            (HintLevel::Mention, _) => (level, StockLine::Idea),
            (HintLevel::Demonstrate, Some(demonstration)) => (level, demonstration),
            _ => (HintLevel::OfferTap, StockLine::TapHere),
        };
        let choice_line = match input {
            Input::Choose(choice) => Some(Remark {
                speaker: story.choices[choice].speaker,
                line: story.choices[choice].line,
                topic: None,
                gesture: None,
            }),
            _ => None,
        };
        let prompts = state
            .board
            .prompts
            .iter()
            .filter(|prompt| prompt.input == input);
        let authored_line = (prompts.filter_map(|prompt| prompt.hint))
            .chain(iter_reactions(story, &state.board, input).filter_map(|reaction| reaction.hint))
            .chain(choice_line)
            .find(|hint_line| state.board.can_speak(story, hint_line.speaker))
            .filter(|_| level == HintLevel::Mention);
        let topic = match action.tap_target.and_then(Location::object) {
            Some(object) if level == HintLevel::OfferTap => Some(Topic::Object(object)),
            _ => get_topic(&action),
        };
        let idle_period = &mut self.idle_period;
        if level == HintLevel::OfferTap {
            idle_period.ignored_inputs.push(input);
            idle_period.search = None;
        }
        (idle_period.idle_ticks, idle_period.hint_count) =
            (0, idle_period.hint_count.saturating_add(1));
        idle_period.hint = Some(Hint { action, level });
        let hint_line = authored_line.or_else(|| {
            self.speaker
                .build_stock_remark((story, state), stock_line, topic)
        });
        (self.speaker)
            .queue_remark(hint_line.filter(|_| self.idle_period.hint_count <= MAX_SPOKEN_HINTS));
    }
}

pub(super) fn get_topic(action: &AvailableAction) -> Option<Topic> {
    match action.input {
        Input::Draw(shape) => Some(Topic::Shape(shape)),
        // Device movements refer to no object, and a choice already shows its own picture.
        Input::Reach(_) | Input::Side(_) | Input::Closer | Input::Choose(_) => None,
        Input::Tile(_) => None,
        input => input
            .subject()
            .and_then(Location::object)
            .or(action.icon_object)
            .map(Topic::Object),
    }
}

pub(super) fn matches_topic(input: Input, topic: Topic) -> bool {
    match topic {
        Topic::Object(object) => input.subject() == Some(Location::Object(object)),
        Topic::Shape(shape) => input == Input::Draw(shape),
    }
}
