//! The connection to a paired studio: receives story updates and commands, and sends the transcript
//! and saves.

use bevy::prelude::*;
use picnic_pairing::{PairingClient, PairingStatus};
use picnic_story::Diagnostics;

use super::{ActiveNotice, Notice, Severity, StoryLoader};
use crate::schedule::{AppSystems, MarkersChanged};
use crate::session::catalog::replace_catalog;
use crate::session::{SessionControl, TranscriptSink, reload_story};

/// Seconds between the saves passed to the link, which transmits about half of them.
const SAVE_INTERVAL_SECONDS: f64 = 0.12;

pub(super) fn plugin(app: &mut App) {
    let systems = (receive_studio_updates, report_to_studio).chain();
    app.add_systems(
        Update,
        (systems.run_if(resource_exists::<StudioConnection>)).in_set(AppSystems::SelectStory),
    );
}

#[derive(Resource)]
pub(crate) struct StudioConnection {
    link: PairingClient,
    load_story: StoryLoader,
    /// True if the current story came from the studio.
    pub(super) has_story: bool,
    /// The link's status in the previous frame.
    pub status: PairingStatus,
    /// The error from loading the newest story update on this device.
    load_error: Option<String>,
    next_save_seconds: f64,
}

impl StudioConnection {
    /// Returns the error that keeps the current story from matching the studio's files, while
    /// paired.
    pub fn get_error(&self) -> Option<String> {
        let error = self.link.load_error().or_else(|| self.load_error.clone());
        error.filter(|_| self.status == PairingStatus::Paired)
    }
}

impl Drop for StudioConnection {
    fn drop(&mut self) {
        self.link.close();
    }
}

/// Connects through `link`, replacing any existing connection.
pub(crate) fn connect_to_studio(world: &mut World, link: PairingClient, load_story: StoryLoader) {
    let (previous_sink, transcript_link) =
        (world.remove_resource::<TranscriptSink>(), link.clone());
    world.insert_resource(TranscriptSink(Box::new(move |line| {
        transcript_link.push_transcript_line(line);
        previous_sink.iter().for_each(|sink| sink.0(line));
    })));
    world.insert_resource(StudioConnection {
        status: link.status(),
        link,
        load_story,
        has_story: false,
        load_error: None,
        next_save_seconds: 0.0,
    });
}

fn receive_studio_updates(world: &mut World) {
    world.resource_scope(|world, mut connection: Mut<StudioConnection>| {
        let link = connection.link.clone();
        // Commands are taken first, so that none precedes the story update that it refers to.
        let (commands, story_update) = (link.take_commands(), link.take_reloaded_story());
        match story_update.map(|story_update| (connection.load_story)(story_update)) {
            Some(Ok(loaded_story)) => {
                let has_new_markers = if connection.has_story {
                    reload_story(world, loaded_story)
                } else {
                    // The other stories are removed, because one of them might use the same mat.
                    replace_catalog(world, loaded_story);
                    true
                };
                if has_new_markers {
                    world.trigger(MarkersChanged);
                }
                (connection.has_story, connection.load_error) = (true, None);
            }
            Some(Err(error)) => {
                let load_error = match error.downcast_ref::<Diagnostics>() {
                    Some(diagnostics) => diagnostics.to_string(),
                    None => format!("error: {error:#}"),
                };
                link.push_transcript_line(&load_error);
                connection.load_error = Some(load_error);
            }
            None => {}
        }
        for command in commands.iter().filter(|_| connection.has_story) {
            let result = SessionControl::scope(world, |session| session.execute_command(command));
            if let Err(diagnostics) = result {
                let message = diagnostics.to_string();
                link.push_transcript_line(&message);
                (world.resource_mut::<ActiveNotice>())
                    .show_notice(Notice::from_command_error(&message));
            }
        }
    });
}

fn report_to_studio(
    time: Res<Time<Real>>,
    session: SessionControl,
    mut connection: ResMut<StudioConnection>,
    mut notices: ResMut<ActiveNotice>,
) {
    if connection.has_story && time.elapsed_secs_f64() >= connection.next_save_seconds {
        connection.next_save_seconds = time.elapsed_secs_f64() + SAVE_INTERVAL_SECONDS;
        connection.link.set_save(session.to_save());
    }
    let status = connection.link.status();
    let notice = match (&connection.status, &status) {
        (PairingStatus::Disconnected(_), PairingStatus::Disconnected(_)) => None,
        (previous, current) if previous == current => None,
        (_, PairingStatus::Connecting) => None,
        (_, PairingStatus::Paired) => {
            Some(Notice::new(Severity::Success, "Paired with the studio", ""))
        }
        (_, PairingStatus::Disconnected(_)) => Some(Notice::new(
            Severity::Warning,
            "The studio does not answer",
            "Is it still open, and on this Wi-Fi? The story plays on.",
        )),
        (_, PairingStatus::Closed(reason)) => {
            Some(Notice::new(Severity::Error, "Not paired", reason))
        }
    };
    if let Some(notice) = notice {
        notices.show_notice(notice);
    }
    connection.status = status;
}
