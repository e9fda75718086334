//! The client state machine, between the player and the HTTP transport.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use picnic_assets::pack::PackFiles;
use picnic_compiler::Command;
use picnic_story::Save;

use crate::protocol::{
    EXCHANGE_PATH, PACKS_PATH, Reply, Report, STATUS_REPLACED, STATUS_UNAUTHORIZED,
    STATUS_VERSION_MISMATCH, VERSION,
};

const REPORT_INTERVAL: Duration = Duration::from_millis(250);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// While the studio is unreachable, only this many of the newest transcript lines are queued.
const MAX_PENDING_LINES: usize = 1000;

/// The connection state of a [`PairingClient`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum PairingStatus {
    /// The studio has not responded yet.
    #[default]
    Connecting,
    /// The last request succeeded.
    Paired,
    /// The last request failed with this cause. The client keeps retrying.
    Disconnected(String),
    /// The pairing has ended permanently. The text is the reason shown to the user.
    Closed(&'static str),
}

/// The latest version of the story that loaded without errors.
pub struct ReloadedStory {
    /// The story directory's name, for diagnostics.
    pub name: String,
    /// The story's files, by relative path.
    pub files: PackFiles,
}

/// An HTTP request for the transport to send to the studio.
pub struct PairingRequest {
    /// The path, relative to the site root.
    pub path: String,
    /// The JSON body of a POST, or `None` for a GET.
    pub body: Option<String>,
}

/// The phone's end of one pairing. Clones share the same state.
#[derive(Clone, Default)]
pub struct PairingClient(Arc<Mutex<ClientState>>);

#[derive(Default)]
struct ClientState {
    status: PairingStatus,
    client_id: Option<u64>,
    report_count: u64,
    /// The serialised report that is resent until the studio replies.
    unacknowledged_report: Option<String>,
    save: Option<Save>,
    pending_lines: Vec<String>,
    /// The last reply. Its commands are held until all of its packs are downloaded.
    last_reply: Reply,
    packs: BTreeMap<String, PackFiles>,
    /// The names of the packs from which the last `ReloadedStory` was built.
    loaded_pack_names: Vec<String>,
    reloaded_story: Option<ReloadedStory>,
    commands: Vec<Command>,
}

impl PairingClient {
    fn lock_state(&self) -> MutexGuard<'_, ClientState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the connection state.
    pub fn status(&self) -> PairingStatus {
        self.lock_state().status.clone()
    }

    /// Returns the story's load error from the studio's last reply, if any.
    pub fn load_error(&self) -> Option<String> {
        self.lock_state().last_reply.load_error.clone()
    }

    /// Returns true if [`PairingClient::take_reloaded_story`] would return `Some`.
    pub fn has_reloaded_story(&self) -> bool {
        self.lock_state().reloaded_story.is_some()
    }

    /// Removes and returns the newest version of the story, if one has arrived.
    pub fn take_reloaded_story(&self) -> Option<ReloadedStory> {
        self.lock_state().reloaded_story.take()
    }

    /// Removes and returns the received commands. The story version that they apply to is already
    /// available.
    pub fn take_commands(&self) -> Vec<Command> {
        take(&mut self.lock_state().commands)
    }

    /// Sets the `save` that the next report carries.
    pub fn set_save(&self, save: Save) {
        self.lock_state().save = Some(save);
    }

    /// Appends a transcript `line` to the next report.
    pub fn push_transcript_line(&self, line: &str) {
        let lines = &mut self.lock_state().pending_lines;
        if lines.len() == MAX_PENDING_LINES {
            lines.remove(0);
        }
        lines.push(line.to_owned());
    }

    /// Ends the pairing.
    pub fn close(&self) {
        self.lock_state().close("This phone has left the studio.");
    }

    /// Returns the next request, or `None` once closed. Follow each request with a call to
    /// [`PairingClient::handle_response`] or [`PairingClient::handle_failure`].
    pub fn next_request(&self) -> Option<PairingRequest> {
        let mut state = self.lock_state();
        if matches!(state.status, PairingStatus::Closed(_)) {
            return None;
        }
        let (path, body) = match state.find_missing_pack() {
            Some(pack) => (format!("{PACKS_PATH}{pack}"), None),
            None => (EXCHANGE_PATH.to_owned(), Some(state.serialize_report())),
        };
        Some(PairingRequest { path, body })
    }

    /// Handles a response's HTTP `status` and `body`. Returns the delay before the next request.
    pub fn handle_response(&self, status: u16, body: &[u8]) -> Duration {
        let mut state = self.lock_state();
        match state.handle_response(status, body) {
            Ok(()) if state.find_missing_pack().is_some() => Duration::ZERO,
            Ok(()) => REPORT_INTERVAL,
            Err(error) => state.handle_failure(format!("{error:#}")),
        }
    }

    /// Records a request that failed with `cause`. Returns the delay before the retry.
    pub fn handle_failure(&self, cause: String) -> Duration {
        self.lock_state().handle_failure(cause)
    }

    /// Ends the pairing because the server's certificate does not match the pinned fingerprint.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn close_untrusted(&self) {
        self.lock_state()
            .close("The server's certificate does not match the fingerprint in the pairing code.");
    }
}

impl ClientState {
    fn find_missing_pack(&self) -> Option<&String> {
        (self.last_reply.packs.iter()).find(|pack_name| !self.packs.contains_key(*pack_name))
    }

    fn serialize_report(&mut self) -> String {
        let build_report = || {
            self.report_count += 1;
            let report = Report {
                version: VERSION,
                client_id: self.client_id,
                sequence_number: self.report_count,
                save: self.save.take().as_ref().map(Save::to_ron),
                lines: take(&mut self.pending_lines),
            };
            serde_json::to_string(&report)
                .expect("a Report of integers and strings should serialise to JSON")
        };
        self.unacknowledged_report
            .get_or_insert_with(build_report)
            .clone()
    }

    fn handle_response(&mut self, status: u16, body: &[u8]) -> Result<()> {
        match (status, self.find_missing_pack().cloned()) {
            _ if matches!(self.status, PairingStatus::Closed(_)) => {}
            (STATUS_UNAUTHORIZED, _) => {
                self.close("The studio refused this phone. Scan the code that it shows.")
            }
            (STATUS_REPLACED, _) => self.close("Another phone has paired with the studio."),
            (STATUS_VERSION_MISMATCH, _) => {
                self.close("This app and the studio use different protocol versions.")
            }
            (200, Some(pack)) => {
                let files = picnic_assets::pack::read_pack(body)
                    .context("the downloaded story pack is corrupt")?;
                self.packs.insert(pack, files);
                self.publish_update();
            }
            // The story was saved again; the next reply lists its new packs.
            (404, Some(_)) => self.last_reply.packs.clear(),
            (200, None) => {
                let mut reply: Reply = serde_json::from_slice(body)
                    .context("the response body is not a JSON pairing reply")?;
                (self.client_id, self.unacknowledged_report) = (Some(reply.client_id), None);
                reply
                    .commands
                    .splice(..0, take(&mut self.last_reply.commands));
                (self.last_reply, self.status) = (reply, PairingStatus::Paired);
                self.publish_update();
            }
            _ => {
                // Drop the report, because the studio would reject every retry of it.
                self.unacknowledged_report = None;
                bail!("the studio returned HTTP status {status}; expected 200");
            }
        }
        Ok(())
    }

    /// Publishes the reloaded story and the commands once every pack is downloaded.
    fn publish_update(&mut self) {
        if self.find_missing_pack().is_some() || self.last_reply.packs.is_empty() {
            return;
        }
        if self.loaded_pack_names != self.last_reply.packs {
            self.loaded_pack_names = self.last_reply.packs.clone();
            self.packs
                .retain(|name, _| self.loaded_pack_names.contains(name));
            self.reloaded_story = Some(ReloadedStory {
                name: self.last_reply.story.clone(),
                files: self.packs.values().flat_map(PackFiles::clone).collect(),
            });
        }
        let commands = take(&mut self.last_reply.commands);
        (self.commands).extend(commands.into_iter().map(Command::from));
    }

    fn handle_failure(&mut self, cause: String) -> Duration {
        if !matches!(self.status, PairingStatus::Closed(_)) {
            self.status = PairingStatus::Disconnected(cause);
        }
        self.last_reply.packs.clear();
        RETRY_INTERVAL
    }

    fn close(&mut self, reason: &'static str) {
        (self.status, self.last_reply) = (PairingStatus::Closed(reason), Reply::default());
    }
}
