//! The studio's pairing server. It binds no socket until [`PairingServer::start_listening`].

mod publisher;
mod routes;
mod session;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;
use std::{io, thread};

use anyhow::{Context, Result};
use picnic_assets::{AssetSource, StoryAssets};
use picnic_compiler::Command;
use picnic_story::Save;
use publisher::StoryPublisher;
use session::ClientSession;

use crate::http::{HttpServer, ListenScope, StaticSite};
use crate::{PairingToken, PairingUrl};

/// Explains to a designer why a browser cannot pair.
pub const MISSING_SITE_MESSAGE: &str = "\
The designer's site has not been built, so a browser cannot pair. Build it with \
`scripts/build-web --designer`, or pass its directory to --site. The designer's app can pair without it.";

/// Configuration of a [`PairingServer`].
pub struct ServerConfig {
    /// The story's name, as clients display it.
    pub story_name: String,
    /// TCP port to listen on; 0 selects a free one.
    pub port: u16,
    /// Directory of the designer's site, which a browser loads before it pairs.
    pub site_directory: PathBuf,
    /// Called for each event, usually on the server thread.
    pub handle_event: fn(ServerEvent),
}

/// An event that the server's owner may report to the user.
#[derive(Debug)]
pub enum ServerEvent<'a> {
    /// This directory does not hold the designer's site, so only native clients can pair.
    SiteMissing(&'a Path),
    /// A client has paired, replacing any earlier one.
    ClientPaired,
    /// One line of the client's transcript. It is untrusted, and may contain control characters.
    TranscriptLine(&'a str),
    /// The server thread has exited with this error.
    Stopped(io::Error),
}

/// Serves a story to one paired client, and relays that client's state and the studio's commands.
pub struct PairingServer<S> {
    port: u16,
    site_directory: PathBuf,
    state: Arc<ServerState<S>>,
    /// The pairing URL, once the server is listening.
    url: Mutex<Option<String>>,
}

/// State shared with the server thread.
struct ServerState<S> {
    token: PairingToken,
    publisher: Mutex<StoryPublisher<S>>,
    session: Mutex<ClientSession>,
    handle_event: fn(ServerEvent),
}

fn lock_ignoring_poison<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<S: AssetSource> PairingServer<S> {
    /// Creates a server for `assets`, with a new random token.
    pub fn new(config: ServerConfig, assets: &StoryAssets<S>) -> Result<Self> {
        let state = ServerState {
            token: PairingToken::generate()?,
            publisher: Mutex::new(StoryPublisher::new(config.story_name, assets)),
            session: Mutex::default(),
            handle_event: config.handle_event,
        };
        Ok(Self {
            port: config.port,
            site_directory: config.site_directory,
            state: Arc::new(state),
            url: Mutex::default(),
        })
    }

    /// Starts the server thread unless it is already running, and returns the pairing URL.
    pub fn start_listening(&self, scope: ListenScope) -> Result<String> {
        let mut url = lock_ignoring_poison(&self.url);
        if let Some(url) = &*url {
            return Ok(url.clone());
        }
        let http_server = HttpServer::bind(scope, self.port)?;
        let pairing_url = PairingUrl {
            address: http_server.address(),
            token: self.state.token.clone(),
            fingerprint: http_server.fingerprint().cloned(),
        };
        let handle_event = self.state.handle_event;
        let site = StaticSite::open(&self.site_directory)
            .ok()
            .filter(routes::supports_pairing);
        if site.is_none() {
            handle_event(ServerEvent::SiteMissing(&self.site_directory));
        }
        let router = routes::build_router(self.state.clone(), site);
        let run_server = move || {
            if let Err(error) = http_server.serve_blocking(router) {
                handle_event(ServerEvent::Stopped(error));
            }
        };
        thread::Builder::new()
            .name("pairing".into())
            .spawn(run_server)
            .context("cannot spawn the pairing server's thread")?;
        Ok(url.insert(pairing_url.to_string()).clone())
    }

    /// Returns the pairing URL, or `None` if the server is not listening.
    pub fn url(&self) -> Option<String> {
        lock_ignoring_poison(&self.url).clone()
    }

    /// Publishes the reloaded story, or its load error.
    pub fn publish_story(&self, assets: &Result<StoryAssets<S>>) {
        lock_ignoring_poison(&self.state.publisher).publish_story(assets);
    }

    /// Returns the client's latest state, if it has reported one since the last call.
    pub fn take_save(&self) -> Option<Save> {
        lock_ignoring_poison(&self.state.session).save.take()
    }

    /// Returns true if a client has reported within the session timeout.
    pub fn is_paired(&self) -> bool {
        lock_ignoring_poison(&self.state.session).is_paired(Instant::now())
    }

    /// Queues `command` for the paired client, or drops it if there is none.
    pub fn send_command(&self, command: &Command) {
        lock_ignoring_poison(&self.state.session).enqueue_command(command.as_str(), Instant::now());
    }
}
