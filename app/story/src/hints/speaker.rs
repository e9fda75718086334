//! Playback of hint lines. Story lines delay and interrupt them.

use crate::event::StoryEvent;
use crate::model::{
    Gesture, Id, Location, ObjectKind, Remark, StockLine, Story, StoryObject, Topic,
};
use crate::random::SeededRng;
use crate::state::{Chorus, Speech, State};
use crate::time::Timer;

#[derive(Debug, Default)]
pub(super) struct HintSpeaker {
    queued_remark: Option<Remark>,
    pub speech: Option<Speech>,
    pub gesture: Option<(Id<StoryObject>, Id<Gesture>, Timer)>,
    /// Preferred as the next speaker, because the player is already attending to them.
    last_speaker: Option<Id<StoryObject>>,
}

impl HintSpeaker {
    pub fn queue_remark(&mut self, hint_line: Option<Remark>) {
        self.queued_remark = hint_line;
    }

    pub fn stop_speech(&mut self) {
        (self.queued_remark, self.speech, self.gesture) = (None, None, None);
    }

    /// Assigns `stock_line` to a character on the mat, preferring one that is not the `topic`, or
    /// else to the narrator.
    pub fn build_stock_remark(
        &self,
        (story, state): (&Story, &State),
        stock_line: StockLine,
        topic: Option<Topic>,
    ) -> Option<Remark> {
        let is_present = |&(id, object): &(Id<StoryObject>, &StoryObject)| {
            object.kind == ObjectKind::Character
                && state.board.find_spot(Location::Object(id)).is_some()
        };
        let rank_speaker = |&(id, _): &(Id<StoryObject>, &StoryObject)| {
            let is_topic = topic == Some(Topic::Object(id));
            (
                story.is_background(id),
                is_topic,
                self.last_speaker != Some(id),
            )
        };
        let character = story
            .objects
            .iter()
            .filter(is_present)
            .min_by_key(rank_speaker);
        Some(Remark {
            speaker: (character.map(|(id, _)| id)).or(story.narrator)?,
            line: stock_line.find_line(story)?,
            topic,
            gesture: None,
        })
    }

    /// Queues `stock_line` ahead of other hints. Call it each tick until it returns true, when the
    /// line has finished.
    pub fn prioritize_line(&mut self, story: &Story, state: &State, stock_line: StockLine) -> bool {
        match self.speech {
            Some(speech) if Some(speech.line) == stock_line.find_line(story) => {
                self.queued_remark = None;
                return speech.timer.remaining_ticks <= 1;
            }
            Some(_) => {}
            None => {
                let hint_line = self.build_stock_remark((story, state), stock_line, None);
                let fits_silence = |hint_line: &Remark| {
                    is_silent_for(
                        story,
                        state,
                        story.lines[hint_line.line]
                            .duration_ticks(state.board.voice_language, hint_line.speaker),
                    )
                };
                self.queued_remark = hint_line.filter(fits_silence).or(self.queued_remark);
            }
        }
        false
    }

    pub fn tick(&mut self, story: &Story, state: &State, events: &mut Vec<StoryEvent>) {
        self.speech.take_if(|speech| speech.timer.advance(1));
        self.gesture.take_if(|(.., timer)| timer.advance(1));
        if let Some(speech) = state.view().speech() {
            (self.speech, self.gesture) = (None, None);
            self.last_speaker = Some(speech.speaker);
        } else if let Some(hint_line) = self.queued_remark.take() {
            let Remark {
                speaker,
                line,
                topic,
                gesture,
            } = hint_line;
            self.speech = Some(Speech {
                speaker,
                chorus: Chorus::default(),
                line,
                topic,
                timer: Timer::new(
                    story.lines[line].duration_ticks(state.board.voice_language, speaker),
                ),
            });
            self.gesture =
                gesture.map(|id| (speaker, id, Timer::new(story.gestures[id].duration_ticks)));
            self.last_speaker = Some(speaker);
            events.push(StoryEvent::HintStarted(speaker, line));
        }
    }
}

fn is_silent_for(story: &Story, state: &State, ticks: u32) -> bool {
    let mut events = Vec::new();
    (state.clone()).advance_ticks(story, ticks, &mut SeededRng::new(0), &mut events);
    state.board.speech.is_none()
        && !events
            .iter()
            .any(|event| matches!(event, StoryEvent::LineStarted(..)))
}
