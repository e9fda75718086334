//! `picnic serve`.

use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use picnic_pairing::http::{HttpServer, ListenScope, StaticSite};
use picnic_print::MatUrl;
use tempfile::TempDir;

use crate::publish::{Publication, SiteOptions};
use crate::{input, loader, terminal};

pub const LOOPBACK_INSTRUCTIONS: &str =
    "Only this computer can open that address. Add --lan for a phone.";
const CERTIFICATE_NOTICE: &str = "\
The phone warns once, because this computer signed its own certificate: choose Advanced or Show Details, and go on.
From a self-signed address a phone plays, but does not install the app or play offline.";
const SITE_PORT: u16 = 8642;
/// At a site's port, a browser would show its stored copy of that site in place of the preview.
const PREVIEW_PORT: u16 = 8644;
/// What a shell reports for a process that SIGINT has ended.
const INTERRUPTED_EXIT_CODE: i32 = 130;

/// Serves a preview of stories, or a published site, to this computer, or to phones on the local network
#[derive(clap::Args)]
#[command(after_help = "Example: picnic serve my-story --lan")]
pub struct Args {
    /// Stories to preview, or one output directory of `picnic publish` [default: web/site, here or
    /// beside the program]
    #[arg(value_name = "STORY|SITE")]
    paths: Vec<PathBuf>,
    /// The port to listen on; 0 picks a free one [default: 8642, or 8644 for a preview]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Serve HTTPS on the local network, with a QR code; ADDRESS selects one of this computer's
    /// addresses
    #[arg(long, value_name = "ADDRESS", require_equals = true)]
    lan: Option<Option<Ipv4Addr>>,
    #[command(flatten, next_help_heading = "Preview")]
    options: SiteOptions,
}

pub fn run_command(args: Args) -> Result<()> {
    let site_directory = match &args.paths[..] {
        [] => Some(input::find_site_directory("web/site")),
        [path] if !loader::is_existing_story(path) => Some(path.clone()),
        _ => None,
    };
    let published_site = (site_directory.as_deref())
        .map(|directory| open_published_site(directory, &args))
        .transpose()?;
    let scope = args.lan.map_or(ListenScope::Loopback, ListenScope::Lan);
    let default_port = if published_site.is_some() {
        SITE_PORT
    } else {
        PREVIEW_PORT
    };
    let server = HttpServer::bind(scope, args.port.unwrap_or(default_port))?;

    let scheme = if args.lan.is_some() { "https" } else { "http" };
    let url = format!("{scheme}://{}/", server.address());
    let (site, description, _preview_directory) = match published_site.zip(site_directory) {
        Some((site, directory)) => (site, directory.display().to_string(), None),
        None => {
            let (directory, title) = publish_preview(&args, &url)?;
            let site = StaticSite::open(directory.path())?;
            (site, format!("a preview of “{title}”"), Some(directory))
        }
    };
    writeln!(io::stdout(), "{url}")?;
    io::stdout().flush()?;
    let instructions = match args.lan {
        Some(_) => format!(
            "{}Scan this with a phone on the same Wi-Fi.\n{CERTIFICATE_NOTICE}",
            terminal::render_qr_code(&url)?
        ),
        None => LOOPBACK_INSTRUCTIONS.to_owned(),
    };
    // A write error on stderr does not stop the server.
    let _ = writeln!(
        io::stderr(),
        "{instructions}\nServing {description} until Ctrl-C."
    );

    server
        .serve_blocking(site.into_router())
        .with_context(|| format!("cannot serve {url}"))
}

fn open_published_site(directory: &Path, args: &Args) -> Result<StaticSite> {
    let site = StaticSite::open(directory);
    let site = match args.paths.is_empty() {
        true => site.context("no STORY was given, and there is no built-in site")?,
        false => {
            site.with_context(|| format!("{} is not a story or a site", directory.display()))?
        }
    };
    ensure!(
        args.options == SiteOptions::default(),
        "{} is already published; the preview options need a story",
        directory.display()
    );
    Ok(site)
}

/// Publishes the stories to a temporary directory, which Ctrl-C deletes. Also returns their title.
fn publish_preview(args: &Args, url: &str) -> Result<(TempDir, String)> {
    let directory = TempDir::with_prefix("picnic-preview-")?;
    let path = directory.path().to_owned();
    ctrlc::set_handler(move || {
        _ = std::fs::remove_dir_all(&path);
        std::process::exit(INTERRUPTED_EXIT_CODE);
    })?;
    let publication = Publication {
        story_paths: &args.paths,
        options: &args.options,
        output_directory: directory.path(),
        url: Some(MatUrl::parse(url)?),
        inherits_saves: false,
        is_preview: true,
    };
    let title = publication.write_site()?;
    Ok((directory, title))
}
