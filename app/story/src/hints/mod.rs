//! Hints for an idle player, derived from the story's reactions.

mod available_action;
mod forecast;
mod search;
mod selection;
mod speaker;

use std::collections::{HashMap, HashSet};

pub use available_action::AvailableAction;
use available_action::list_all_actions;
use forecast::Forecast;
use search::HintSearch;
use selection::{get_topic, matches_topic};
use speaker::HintSpeaker;

use crate::event::StoryEvent;
use crate::model::{
    Beat, Gesture, Id, Input, Line, Location, StockLine, Story, StoryArc, StoryObject, Topic,
};
use crate::state::{Speech, State};
use crate::time::{TICKS_PER_SECOND, Timer};

/// Idle ticks before the first hint, and between hints.
const HINT_DELAY_TICKS: u32 = 7 * TICKS_PER_SECOND;
/// After this many ticks without input and with no ending forecast, the story counts as waiting.
const AUTOPLAY_TIMEOUT_TICKS: u32 = 60 * TICKS_PER_SECOND;
/// Ticks between forecasts that test whether the story is waiting for input.
const FORECAST_INTERVAL_TICKS: u32 = TICKS_PER_SECOND / 2;

/// The escalation level of a hint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HintLevel {
    /// A character mentions the action.
    Mention,
    /// The action is demonstrated.
    Demonstrate,
    /// One tap performs the action: on its `tap_target`, or else on its picture.
    OfferTap,
}

/// The action that the player is being prompted to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The suggested action and its effect.
    pub action: AvailableAction,
    /// The escalation level.
    pub level: HintLevel,
}

/// Observes a playthrough and issues hints while the story waits and the player is idle. It
/// suggests, in order: what a character has just requested, unseen arcs, and an ending. It never
/// changes the state, and is deterministic.
#[derive(Debug, Default)]
pub struct HintEngine {
    /// If true, the device neither moves nor sees the mat, so no hint demonstrates a movement, a
    /// real hand or a real object.
    pub is_seated: bool,
    /// If true, a seated device can still turn, so looks are demonstrated.
    pub can_turn: bool,
    /// If true, play time is nearly over, and hints lead directly to an ending.
    is_winding_down: bool,
    /// True until the wind-down warning has been spoken in full.
    is_warning_pending: bool,
    seen_arcs: HashSet<Id<StoryArc>>,
    /// Visit count of each beat. Hints prefer the choice with the fewest visits.
    beat_visits: HashMap<Id<Beat>, u32>,
    /// Visit count of each beat since the last ending.
    beat_visits_since_ending: HashMap<Id<Beat>, u32>,
    /// Arcs that have started since the player last advanced the story.
    recent_arcs: HashSet<Id<StoryArc>>,
    /// The current arc's last line that had a topic.
    request: Option<(Id<Line>, Topic)>,
    /// Requests that the player has fulfilled. Repeating their hints would hide other arcs.
    fulfilled_requests: HashSet<Id<Line>>,
    speaker: HintSpeaker,
    idle_period: IdlePeriod,
}

/// The period since the player last advanced the story.
#[derive(Debug, Default)]
struct IdlePeriod {
    elapsed_ticks: u32,
    is_waiting: bool,
    /// True if `is_waiting` holds only because of a wait for an input that has a timeout.
    has_timeout: bool,
    /// Idle time counts only after this tick, when the line that was playing ends.
    speech_end_tick: u32,
    /// Ticks since the story started to wait, or since the last hint.
    idle_ticks: u32,
    hint_count: u32,
    hint: Option<Hint>,
    search: Option<HintSearch>,
    /// Inputs that the player ignored at the highest hint level.
    ignored_inputs: Vec<Input>,
}

impl HintEngine {
    /// Returns the current hint.
    pub fn hint(&self) -> Option<Hint> {
        self.idle_period.hint
    }

    /// Returns the hint line being spoken. It never overlaps a story line.
    pub fn speech(&self) -> Option<&Speech> {
        self.speaker.speech.as_ref()
    }

    /// Returns the actor, gesture and timer that accompany an authored hint.
    pub fn gesture(&self) -> Option<(Id<StoryObject>, Id<Gesture>, Timer)> {
        self.speaker.gesture
    }

    /// Maps a tap on an object to the hinted input for which it substitutes. Returns other inputs
    /// unchanged.
    pub fn resolve_input(&self, input: Input) -> Input {
        let hinted_action = self.hint().map(|hint| hint.action);
        match (input, hinted_action) {
            (Input::Tap(object), Some(action))
                if action.input.accepts_substitute(input)
                    && action.tap_target == Some(Location::Object(object)) =>
            {
                action.input
            }
            _ => input,
        }
    }

    /// Handles the `events` of a tick or an input. `state` is the resulting state. Call it for
    /// every transition.
    pub fn handle_events(&mut self, story: &Story, state: &State, events: &[StoryEvent]) {
        for event in events {
            match *event {
                StoryEvent::InputHandled(input) if self.is_intentional(story, state, input) => {
                    let is_fulfilled = |(_, topic): &(_, Topic)| matches_topic(input, *topic);
                    self.fulfilled_requests.extend(
                        self.request
                            .take_if(|request| is_fulfilled(request))
                            .map(|request| request.0),
                    );
                    self.recent_arcs.clear();
                    self.reset_idle_period();
                }
                StoryEvent::ArcStarted(arc) => {
                    self.seen_arcs.insert(arc);
                    // An arc that merely repeats does not count as progress.
                    let is_new = self.recent_arcs.insert(arc);
                    if is_new
                        && (!self.idle_period.is_waiting || !is_waiting_for_input(story, state))
                    {
                        self.request = None;
                        self.reset_idle_period();
                    }
                }
                StoryEvent::BeatEntered(beat) => {
                    *self.beat_visits.entry(beat).or_default() += 1;
                    *self.beat_visits_since_ending.entry(beat).or_default() += 1;
                }
                StoryEvent::ChoicesOffered(_)
                | StoryEvent::TurnStarted(_)
                | StoryEvent::ActionStarted(..)
                | StoryEvent::FlashbackStarted(_) => self.reset_idle_period(),
                StoryEvent::LineStarted(..) => {
                    (self.speaker.speech, self.speaker.gesture) = (None, None)
                }
                StoryEvent::StoryEnded(_) => {
                    // The next playthrough is steered to unseen arcs or, if there are none, to all
                    // requests and arcs again.
                    if story
                        .arcs
                        .iter()
                        .all(|(arc, _)| self.seen_arcs.contains(&arc))
                    {
                        self.seen_arcs.clear();
                        self.fulfilled_requests.clear();
                    }
                    self.beat_visits_since_ending.clear();
                    self.recent_arcs.clear();
                    self.reset_idle_period();
                }
                _ => {}
            }
        }
        if let Some(speech) = state.view().speech() {
            self.request = (speech.topic.map(|topic| (speech.line, topic))).or(self.request);
        }
    }

    /// Advances one tick, and appends [`StoryEvent::HintStarted`] to `events` if a line starts.
    pub fn tick(&mut self, story: &Story, state: &State, events: &mut Vec<StoryEvent>) {
        if state.board.ending.is_some() {
            return self.speaker.stop_speech();
        }
        let board = &state.board;
        let is_prompting =
            !board.prompts.is_empty() && board.offered_choices.is_empty() && board.speech.is_none();
        if (self.hint()).is_some_and(|hint| !state.has_handler_for(story, hint.action.input))
            || self.idle_period.has_timeout && !is_prompting
        {
            self.reset_idle_period();
        }
        let idle_period = &mut self.idle_period;
        idle_period.elapsed_ticks = idle_period.elapsed_ticks.saturating_add(1);
        if !idle_period.is_waiting && idle_period.elapsed_ticks % FORECAST_INTERVAL_TICKS == 1 {
            idle_period.speech_end_tick = idle_period.elapsed_ticks
                + state
                    .board
                    .speech
                    .map_or(0, |speech| speech.timer.remaining_ticks);
            let forecast = Forecast::simulate(story, state.clone(), Vec::new());
            idle_period.is_waiting = forecast.is_waiting_for_input()
                || idle_period.elapsed_ticks > AUTOPLAY_TIMEOUT_TICKS && !forecast.reaches_ending();
            idle_period.has_timeout = is_prompting && !idle_period.is_waiting;
            idle_period.is_waiting |= is_prompting;
        }
        if idle_period.is_waiting {
            self.advance_search(story, state);
        }
        let idle_period = &mut self.idle_period;
        idle_period.idle_ticks += u32::from(
            idle_period.is_waiting && idle_period.elapsed_ticks > idle_period.speech_end_tick
                || idle_period.hint.is_some(),
        );
        if idle_period.idle_ticks >= HINT_DELAY_TICKS {
            self.escalate_hint(story, state);
        }
        if self.is_warning_pending {
            self.is_warning_pending =
                !self
                    .speaker
                    .prioritize_line(story, state, StockLine::WindDownWarning);
        }
        self.speaker.tick(story, state, events);
    }

    /// Delays the next hint. Call it while a touch is active or the stage is covered.
    pub fn postpone_hint(&mut self) {
        self.idle_period.idle_ticks = self
            .idle_period
            .idle_ticks
            .min(HINT_DELAY_TICKS - TICKS_PER_SECOND / 4);
    }

    /// Handles a tap or press on `target` that the story ignored. If `target` has another action,
    /// demonstrates it, and on the next call offers it as one tap.
    pub fn handle_ignored_touch(&mut self, story: &Story, state: &State, target: Location) {
        // While the story asks for an input that has no target, any toy stands for it.
        let acts_on_target = |action: &AvailableAction| match action.input.subject() {
            Some(subject) => subject == target,
            None => state.board.is_prompted(action.input) && state.board.speech.is_none(),
        };
        let current_hint = self.hint().filter(|hint| acts_on_target(&hint.action));
        // A tickle does not advertise a hand input whose arc the player has already seen.
        let is_familiar = |action: &AvailableAction| {
            action.input.hand_target().is_some()
                && action.arc.is_some_and(|arc| self.seen_arcs.contains(&arc))
        };
        let (action, level) = match current_hint {
            Some(hint) if hint.level == HintLevel::OfferTap => return,
            Some(hint) if hint.level == HintLevel::Demonstrate => {
                (hint.action, HintLevel::OfferTap)
            }
            _ => match state
                .list_available_actions(story)
                .into_iter()
                .find(|action| acts_on_target(action) && !is_familiar(action))
            {
                Some(action) => (action, HintLevel::Demonstrate),
                None => return,
            },
        };
        self.issue_hint(story, state, action, level);
    }

    /// Handles a loss of tracking. If the story expects a look into the room, the device probably
    /// cannot follow it, so the tap is offered.
    pub fn handle_tracking_loss(&mut self, story: &Story, state: &State) {
        if let Some(look) = state.find_room_look(story)
            && let Some(action) =
                (list_all_actions(story, state).into_iter()).find(|action| action.input == look)
        {
            self.issue_hint(story, state, action, HintLevel::OfferTap);
        }
    }

    /// Handles a drawing that the story ignored. A character praises it, and any expected shape is
    /// demonstrated.
    pub fn handle_ignored_drawing(&mut self, story: &Story, state: &State) {
        let is_expected_drawing = |action: &AvailableAction| {
            let is_hinted = self.hint().is_some_and(|hint| hint.action == *action);
            let is_requested =
                (self.request).is_some_and(|(_, topic)| matches_topic(action.input, topic));
            let is_prompted = state.board.is_prompted(action.input);
            matches!(action.input, Input::Draw(_)) && (is_hinted || is_requested || is_prompted)
        };
        let expected_drawing = list_all_actions(story, state)
            .into_iter()
            .find(is_expected_drawing);
        match expected_drawing {
            // A second failure offers the tap, so that poor drawing never blocks progress.
            Some(action)
                if (self.hint()).is_some_and(|hint| {
                    hint.action == action && hint.level > HintLevel::Mention
                }) =>
            {
                self.issue_hint(story, state, action, HintLevel::OfferTap);
            }
            Some(action) => {
                self.issue_hint(story, state, action, HintLevel::Demonstrate);
                let stock_line = StockLine::PraiseAndCorrectDrawing;
                (self.speaker).queue_remark(self.speaker.build_stock_remark(
                    (story, state),
                    stock_line,
                    get_topic(&action),
                ));
            }
            // Delayed praise would seem unrelated to the drawing, so it is dropped.
            None if state.board.speech.is_some() || self.speech().is_some() => {}
            None => (self.speaker).queue_remark(self.speaker.build_stock_remark(
                (story, state),
                StockLine::PraiseDrawing,
                None,
            )),
        }
    }

    /// Sets whether play time is nearly over. On a change to true, a character announces it.
    pub fn set_winding_down(&mut self, is_winding_down: bool) {
        if std::mem::replace(&mut self.is_winding_down, is_winding_down) != is_winding_down {
            self.is_warning_pending = is_winding_down;
            self.reset_idle_period();
        }
    }

    /// Returns false for a movement input that does not advance the story, since the device always
    /// has some pose.
    fn is_intentional(&self, story: &Story, state: &State, input: Input) -> bool {
        let is_hinted = self.hint().is_some_and(|hint| hint.action.input == input);
        !input.is_movement()
            || is_hinted
            || self.idle_period.is_waiting && !is_waiting_for_input(story, state)
    }

    fn reset_idle_period(&mut self) {
        self.idle_period = IdlePeriod::default();
        self.speaker.stop_speech();
    }
}

fn is_waiting_for_input(story: &Story, state: &State) -> bool {
    Forecast::simulate(story, state.clone(), Vec::new()).is_waiting_for_input()
}
