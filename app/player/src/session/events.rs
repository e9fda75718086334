//! Publishes the story's events as messages, log entries and transcript lines.

use bevy::prelude::*;
use picnic_story::{Input, InputSource, LogEntry, StoryEvent};

use super::SessionView;
use super::resources::SessionLog;
use crate::schedule::{AppSystems, StoryState};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<StoryEventMessage>()
        .add_message::<LogEntryMessage>()
        .add_message::<InputAccepted>()
        .add_systems(OnExit(StoryState::Loaded), discard_story_events)
        .add_systems(Update, publish_events.in_set(AppSystems::HandleRequests));
}

/// An event that the story has emitted.
#[derive(Message, Deref)]
pub(crate) struct StoryEventMessage(StoryEvent);

/// An entry for the event log. It is published whether or not logging is enabled.
#[derive(Message, Deref)]
pub(crate) struct LogEntryMessage(LogEntry);

/// An input from the user that the story has accepted.
#[derive(Message, Deref)]
pub(crate) struct InputAccepted(pub(super) Input);

/// A callback that receives each transcript line.
#[derive(Resource)]
pub(crate) struct TranscriptSink(pub Box<dyn Fn(&str) + Send + Sync>);

/// The events that have not been published yet.
#[derive(Resource, Default)]
pub(crate) struct StoryEventQueue(Vec<QueuedEvent>);

struct QueuedEvent {
    event: StoryEvent,
    tick: u64,
    /// The origin of the input that caused `event`.
    source: InputSource,
}

impl StoryEventQueue {
    pub(super) fn extend(&mut self, events: Vec<StoryEvent>, tick: u64, source: InputSource) {
        let queued_events = events.into_iter().map(|event| QueuedEvent {
            event,
            tick,
            source,
        });
        self.0.extend(queued_events);
    }
}

/// Unread messages hold object ids that are invalid in the next story.
fn discard_story_events(mut messages: ResMut<Messages<StoryEventMessage>>) {
    messages.clear();
}

pub(super) fn publish_events(
    session: SessionView,
    transcript: Option<Res<TranscriptSink>>,
    mut event_queue: ResMut<StoryEventQueue>,
    mut log: ResMut<SessionLog>,
    mut story_events: MessageWriter<StoryEventMessage>,
    mut log_entries: MessageWriter<LogEntryMessage>,
) {
    let (story, log) = (session.story(), &mut *log);
    for QueuedEvent {
        event,
        tick,
        source,
    } in event_queue.0.drain(..)
    {
        if session.replayed_episode().is_none() {
            log.logger
                .handle_event(story, tick, &event, source, &mut log.pending_entries);
        }
        if let Some(transcript) = &transcript
            && let Some(line) = event.format_transcript_line(story, tick)
        {
            transcript.0(&line);
        }
        story_events.write(StoryEventMessage(event));
    }
    log_entries.write_batch(log.pending_entries.drain(..).map(LogEntryMessage));
}
