//! The pairing options of `picnic studio`, and the pairing server's terminal output.

use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use picnic_assets::AssetSource;
use picnic_pairing::http::ListenScope;
use picnic_pairing::server::{MISSING_SITE_MESSAGE, PairingServer, ServerConfig, ServerEvent};

use crate::input::find_site_directory;
use crate::loader::{StoryAssets, StorySource};
use crate::serve::LOOPBACK_INSTRUCTIONS;
use crate::terminal;

const LAN_INSTRUCTIONS: &str = "\
Scan this with a phone on the same Wi-Fi. Its browser warns once, because this computer signed its \
own certificate: choose Advanced or Show Details, and go on.";

#[derive(clap::Args)]
#[group(id = "pairing")]
#[command(next_help_heading = "Pairing")]
pub struct Args {
    /// Serve the story to any client that has the printed URL. Without a display, open no window
    #[arg(long)]
    pair: bool,
    /// Pair over the local network, with a QR code; ADDRESS selects one of this computer's
    /// addresses
    #[arg(long, value_name = "ADDRESS", require_equals = true)]
    lan: Option<Option<Ipv4Addr>>,
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8643)]
    port: u16,
    /// The output directory of `scripts/build-web --designer` [default: web/designer, here or
    /// beside the program]
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
}

impl Args {
    /// Returns true if `--pair` or `--lan` was given.
    pub fn is_requested(&self) -> bool {
        self.pair || self.lan.is_some()
    }
}

/// A pairing server configured from the command line.
pub struct StudioServer {
    args: Args,
    server: PairingServer<StorySource>,
}

impl StudioServer {
    pub fn new(args: Args, assets: &StoryAssets) -> Result<Self> {
        let source = &assets.source;
        let story_path = source.root().unwrap_or(Path::new(source.name()));
        let story_name = story_path.file_name().unwrap_or_default();
        let config = ServerConfig {
            story_name: story_name.display().to_string(),
            port: args.port,
            site_directory: (args.site.clone())
                .unwrap_or_else(|| find_site_directory("web/designer")),
            handle_event: print_event,
        };
        let server = PairingServer::new(config, assets)?;
        Ok(Self { args, server })
    }

    /// Starts listening and prints the URL, if the command line requests pairing.
    pub fn listen_if_requested(&self) -> Result<()> {
        if self.args.is_requested() {
            let scope = (self.args.lan).map_or(ListenScope::Loopback, ListenScope::Lan);
            let url = self.server.start_listening(scope)?;
            let instructions = match self.args.lan {
                Some(_) => terminal::render_qr_code(&url)? + LAN_INSTRUCTIONS,
                None => LOOPBACK_INSTRUCTIONS.to_owned(),
            };
            writeln!(io::stdout(), "{url}")?;
            print_status(&instructions);
        }
        Ok(())
    }

    /// Publishes the reloaded story, or its load error.
    pub fn publish_story(&self, assets: &Result<StoryAssets>) {
        self.server.publish_story(assets);
    }
}

fn print_event(event: ServerEvent) {
    match event {
        ServerEvent::SiteMissing(directory) => {
            print_status(&format!("{}: {MISSING_SITE_MESSAGE}", directory.display()));
        }
        ServerEvent::ClientPaired => print_status("A phone has paired."),
        ServerEvent::TranscriptLine(line) => {
            // A terminal would interpret control characters.
            _ = writeln!(io::stdout(), "{}", line.replace(char::is_control, " "));
        }
        ServerEvent::Stopped(error) => {
            print_status(&format!("error: pairing has stopped: {error}"))
        }
    }
}

/// Prints `message` to standard error. A write error does not stop pairing.
pub fn print_status(message: &str) {
    _ = writeln!(io::stderr(), "{message}");
}

#[cfg(feature = "player")]
impl picnic_studio::PairingServer for StudioServer {
    fn start_listening(&self) -> Result<String> {
        self.server.start_listening(ListenScope::Lan(None))
    }

    fn address(&self) -> Option<String> {
        self.server.url()
    }

    fn take_snapshot(&self) -> Option<picnic_story::Save> {
        self.server.take_save()
    }

    fn is_paired(&self) -> bool {
        self.server.is_paired()
    }

    fn send_command(&self, command: &picnic_compiler::Command) {
        self.server.send_command(command);
    }
}

#[cfg(all(test, feature = "player"))]
mod tests {
    use std::thread;
    use std::time::Duration;

    use picnic_compiler::Command;
    use picnic_pairing::PairingClient;
    use picnic_story::Playthrough;
    use picnic_studio::PairingServer as _;

    use super::*;

    fn wait_until<T>(mut poll: impl FnMut() -> Option<T>) -> T {
        let mut attempts = (0..6000).map(|_| {
            thread::sleep(Duration::from_millis(20));
            poll()
        });
        attempts
            .find_map(|result| result)
            .expect("condition was not met within 120 s")
    }

    #[test]
    fn relays_client_state_and_studio_commands() {
        let assets = crate::loader::open_story("bears".as_ref()).unwrap();
        let args = Args {
            pair: true,
            lan: None,
            port: 0,
            site: Some("nowhere".into()),
        };
        let server = StudioServer::new(args, &assets).unwrap();
        assert!(server.address().is_none() && !server.is_paired());
        let url = server
            .server
            .start_listening(ListenScope::Loopback)
            .unwrap();
        assert_eq!(server.address().as_ref(), Some(&url));

        let client = PairingClient::connect(url.parse().unwrap()).unwrap();
        wait_until(|| client.take_reloaded_story());
        assert!(server.take_snapshot().is_none());
        let mut playthrough = Playthrough::new(assets.story.clone(), 1);
        (0..50).for_each(|_| playthrough.tick(&mut Vec::new()));
        client.set_save(playthrough.to_save());
        assert_eq!(
            wait_until(|| server.take_snapshot()).to_ron(),
            playthrough.to_save().to_ron()
        );
        assert!(server.take_snapshot().is_none());

        // A stalled client counts as unpaired, and its commands are dropped, so both are retried.
        wait_until(|| server.is_paired().then_some(()));
        let command = wait_until(|| {
            server.send_command(&Command::jump_to("Bees"));
            client.take_commands().pop()
        });
        assert_eq!(command, Command::jump_to("Bees"));
        client.close();
    }
}
