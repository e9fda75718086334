//! Converts story events to log entries.

use super::{LogEntry, LogEvent};
use crate::event::StoryEvent;
use crate::model::{Input, Story};
use crate::playthrough::Playthrough;
use crate::time::TICKS_PER_SECOND;

/// The origin of the input that caused an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputSource {
    /// The child made the gesture that the input names, or the event had no input.
    Gesture,
    /// The child tapped, possibly as a substitute for another gesture.
    Tap,
    /// A parent tapped a picture in the drawer.
    Drawer,
    /// A designer's command. Its input is not logged.
    Designer,
}

/// Converts a playthrough's events to log entries.
#[derive(Debug, Default)]
pub struct Logger {
    offer_tick: Option<u64>,
    is_choice_point: bool,
    /// The entry of a placed tile, held until its scene is known.
    pending_tile_entry: Option<LogEntry>,
    /// The tick of the `start` entry.
    start_tick: u64,
    has_started: bool,
}

fn to_seconds(ticks: u64) -> f64 {
    (ticks * 10 / u64::from(TICKS_PER_SECOND)) as f64 / 10.0
}

impl LogEntry {
    fn new(tick: u64, event: LogEvent, detail: &str) -> Self {
        Self {
            seconds: to_seconds(tick),
            event,
            detail: detail.to_owned(),
            beat: None,
            response_seconds: None,
        }
    }
}

impl Logger {
    /// Creates a logger for a restored playthrough. `offer_tick` is the saved
    /// [`Logger::offer_tick`]; with `None`, an open choice is timed from now.
    pub fn resume(playthrough: &Playthrough, offer_tick: Option<u64>) -> Self {
        let game = playthrough
            .state()
            .view()
            .domino_game()
            .filter(|game| game.is_open());
        Self {
            offer_tick: offer_tick.or(Some(playthrough.tick_count())),
            is_choice_point: game.is_some_and(|game| game.iter_matching_tiles().count() > 1),
            start_tick: playthrough.tick_count(),
            ..Self::default()
        }
    }

    /// Returns the tick at which the open choice or turn started.
    pub fn offer_tick(&self) -> Option<u64> {
        self.offer_tick
    }

    /// Makes the next entries begin with a `start` at `tick`.
    pub fn restart(&mut self, tick: u64) {
        (self.start_tick, self.has_started) = (tick, false);
    }

    /// Appends a `rating` on the `scale` [`LogEvent::Smiley`] or [`LogEvent::Ladder`] to `entries`.
    pub fn add_rating(
        &mut self,
        scale: LogEvent,
        tick: u64,
        rating: u8,
        entries: &mut Vec<LogEntry>,
    ) {
        entries.extend(self.take_start_entry());
        entries.push(LogEntry::new(tick, scale, &rating.to_string()));
    }

    /// Appends the entries for `story_event` to `entries`. Call it for every event, in order.
    pub fn handle_event(
        &mut self,
        story: &Story,
        tick: u64,
        story_event: &StoryEvent,
        source: InputSource,
        entries: &mut Vec<LogEntry>,
    ) {
        entries.extend(self.take_start_entry());
        let response_seconds =
            (self.offer_tick).map(|offer_tick| to_seconds(tick.saturating_sub(offer_tick)));
        let input_entry = |event, detail: &str| match source {
            InputSource::Designer => None,
            InputSource::Drawer => Some(LogEntry::new(tick, LogEvent::Drawer, detail)),
            InputSource::Gesture | InputSource::Tap => Some(LogEntry::new(tick, event, detail)),
        };
        let timed_entry = |event, detail: &str| {
            input_entry(event, detail).map(|entry| LogEntry {
                response_seconds,
                ..entry
            })
        };
        entries.extend(match *story_event {
            StoryEvent::ChoicesOffered(_) => {
                self.offer_tick = Some(tick);
                None
            }
            StoryEvent::InputHandled(Input::Choose(choice)) => {
                self.offer_tick = None;
                let entry = timed_entry(
                    LogEvent::Choice,
                    story.line_text(story.choices[choice].line),
                );
                let beat = Some(story.get_choice_target_name(choice).to_owned());
                entry.map(|entry| LogEntry { beat, ..entry })
            }
            StoryEvent::TurnStarted(ref matching_tiles) => {
                (self.offer_tick, self.is_choice_point) = (Some(tick), matching_tiles.len() > 1);
                None
            }
            StoryEvent::TilePlaced(tile) => {
                let event = match self.is_choice_point {
                    true => LogEvent::TileChoice,
                    false => LogEvent::Tile,
                };
                self.pending_tile_entry = timed_entry(event, &story.format_tile(tile));
                None
            }
            StoryEvent::SceneSelected(ref scene) => {
                self.pending_tile_entry.take().map(|entry| LogEntry {
                    beat: Some(scene.clone()),
                    ..entry
                })
            }
            StoryEvent::TileRejected(tile) => {
                timed_entry(LogEvent::WrongTile, &story.format_tile(tile))
            }
            StoryEvent::TileUndone => timed_entry(LogEvent::TakeBack, ""),
            StoryEvent::InputHandled(Input::Tile(_) | Input::TakeBack) => None,
            StoryEvent::InputHandled(input) if source == InputSource::Tap && !input.is_tap() => {
                input_entry(LogEvent::Tap, &input.format_description(story))
            }
            StoryEvent::InputHandled(input) => {
                input_entry(LogEvent::Input, &input.format_description(story))
            }
            StoryEvent::HintStarted(_, line) => {
                Some(LogEntry::new(tick, LogEvent::Hint, story.line_text(line)))
            }
            StoryEvent::StoryEnded(ref ending) => {
                Some(LogEntry::new(tick, LogEvent::Ending, ending))
            }
            _ => None,
        });
    }

    fn take_start_entry(&mut self) -> Option<LogEntry> {
        let has_started = std::mem::replace(&mut self.has_started, true);
        (!has_started).then(|| LogEntry::new(self.start_tick, LogEvent::Start, ""))
    }
}
