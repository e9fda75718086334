//! `picnic publish`.

mod artwork;
mod colour;
mod download_plan;
mod languages;
mod output_directory;
mod page;
mod player;
mod privacy;
mod site_files;
mod story;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use picnic_compiler::catalogues::create_localizer;
use picnic_locale::{Localizer, format_language_tag, tr};
use picnic_print::MatUrl;
use serde_json::json;

use self::artwork::Icons;
use self::colour::Colour;
use self::output_directory::OutputDirectory;
use self::page::SiteIdentity;
use self::player::Player;
use self::site_files::SiteFiles;
use self::story::SiteStory;

use crate::portraits::PortraitRenderer;
use crate::print;

/// `BuildManifest.version` in web/src/manifest.d.ts.
const MANIFEST_VERSION: u32 = 1;
/// The page holds every story of its site in memory.
const MAX_STORY_COUNT: usize = 24;
/// The limit of a story's own title.
const MAX_TITLE_CHARACTERS: usize = 120;

/// Writes a static site that plays the given stories, with their mats to print
#[derive(clap::Args)]
#[command(
    after_help = "Example: picnic publish my-story --output site --url https://example.org/my-story/"
)]
pub struct Args {
    /// Story directories, packs or built-in names, in shelf order
    #[arg(value_name = "STORY", required = true)]
    stories: Vec<PathBuf>,
    /// The directory to write, or an earlier output to update
    #[arg(long, short, value_name = "DIRECTORY")]
    output: PathBuf,
    /// The address at which the site will be hosted, printed as a QR code under each mat
    #[arg(long)]
    url: Option<String>,
    #[command(flatten)]
    options: SiteOptions,
    /// Let visitors keep what they saved in a site of Picnic 0.1.0 on the same host
    #[arg(long)]
    inherit_saves: bool,
}

/// The options that `publish` and `serve` share.
#[derive(clap::Args, Default, PartialEq)]
pub struct SiteOptions {
    /// The site's name [default: from the stories' titles]
    #[arg(long, value_name = "TEXT", value_parser = parse_title)]
    title: Option<String>,
    /// A PNG, JPEG, WebP or HEIC for the site's icon [default: a toy from the first story's cover]
    #[arg(long, value_name = "PICTURE")]
    icon: Option<PathBuf>,
    /// The colour behind the shelf, as #RRGGBB [default: a tint of the first story's mat]
    #[arg(long, alias = "color", value_name = "COLOUR")]
    colour: Option<Colour>,
    /// The language of the site's name, and of its page for a visitor whose own it lacks, such as es or pt-BR [default: the first story's]
    #[arg(long, value_name = "CODE", value_parser = parse_language)]
    language: Option<String>,
    /// The built web player [default: web/player, here or beside the program]
    #[arg(long, value_name = "DIRECTORY")]
    player: Option<PathBuf>,
}

/// The contents and the destination of a site.
pub struct Publication<'a> {
    pub story_paths: &'a [PathBuf],
    pub options: &'a SiteOptions,
    pub output_directory: &'a Path,
    pub url: Option<MatUrl<'a>>,
    pub inherits_saves: bool,
    /// Whether a browser prefers the served page to its stored copy, so that an edit shows at once.
    pub is_preview: bool,
}

pub fn run_command(args: Args) -> Result<()> {
    let site_url = args.url.as_deref().map(format_site_url).transpose()?;
    let url = site_url.as_deref().map(MatUrl::parse).transpose()?;
    let publication = Publication {
        story_paths: &args.stories,
        options: &args.options,
        output_directory: &args.output,
        url,
        inherits_saves: args.inherit_saves,
        is_preview: false,
    };
    let title = publication.write_site()?;
    print::warn_if_insecure(url)?;
    let next_step = match url {
        Some(MatUrl { url, .. }) => format!("Upload the directory's contents to {url}"),
        None => "Upload the directory's contents to any HTTPS host. \
            The mats have no QR code: add --url for one."
            .to_owned(),
    };
    writeln!(io::stderr(), "Published “{title}”. {next_step}")?;
    Ok(writeln!(io::stdout(), "{}", args.output.display())?)
}

impl Publication<'_> {
    /// Writes the site, and returns its title. Nothing is written until every file has been built.
    pub fn write_site(&self) -> Result<String> {
        let stories = open_stories(self.story_paths)?;
        let player = Player::open(self.options.player.as_deref())?;
        let custom_icons = self.options.icon.as_deref().map(Icons::read).transpose()?;
        let output_directory = OutputDirectory::open(self.output_directory)?;

        let models: Vec<_> = stories.iter().map(SiteStory::get_story).collect();
        let localizers = languages::list_localizers(&models);
        let mut files = SiteFiles::default();
        let player_paths = player.add_assets(&mut files)?;
        let mut renderer = PortraitRenderer::default();
        let (mut entries, mut first_artwork) = (Vec::new(), None);
        for story in &stories {
            let artwork = story.load_artwork(&mut renderer)?;
            entries.push(story.add_files(
                &mut files,
                &artwork,
                &player_paths.markers,
                self.url,
                &localizers,
            )?);
            first_artwork.get_or_insert(artwork);
        }
        let artwork = first_artwork.context("expected at least one story")?;
        let colour =
            (self.options.colour).unwrap_or_else(|| Colour::from_tint_of(artwork.mat.rgb()));
        let language = (self.options.language.clone())
            .unwrap_or_else(|| format_language_tag(&models[0].language));
        let localizer = create_localizer(&models, &[&language]);
        let identity = SiteIdentity {
            title: (self.options.title.clone())
                .unwrap_or_else(|| format_default_title(&stories, &localizer)),
            language: &language,
            localizer,
            localizers: &localizers,
            colour,
            icons: match custom_icons {
                Some(icons) => icons,
                None => Icons::from_artwork(&artwork, colour)?,
            },
        };

        let (build_path, mut offline_paths) = player.add_build_files(&mut files, colour)?;
        offline_paths.extend(player_paths.list_paths());
        offline_paths.extend(entries.iter().flat_map(|entry| entry.list_offline_paths()));
        let manifest = json!({
            "version": MANIFEST_VERSION,
            "title": identity.title,
            "language": language,
            "texts": languages::collect_page_texts(&localizers),
            "fontPath": player_paths.font,
            "backgroundColour": colour.to_string(),
            "inheritsSaves": self.inherits_saves,
            "modules": player_paths.modules,
            "markers": player_paths.markers,
            "stories": entries,
            "offlinePaths": offline_paths,
            "rootPaths": identity.add_root_files(&mut files),
        });
        files.add_file("offline.js", player.read_service_worker(self.is_preview)?);
        let page = identity.render_page(&player.read_template()?, &build_path, &manifest);
        files.add_file(site_files::PAGE_PATH, page.into_bytes());
        output_directory.replace_site(&files)?;
        Ok(identity.title)
    }
}

fn open_stories(paths: &[PathBuf]) -> Result<Vec<SiteStory>> {
    ensure!(
        paths.len() <= MAX_STORY_COUNT,
        "{} stories are over a site's limit of {MAX_STORY_COUNT}",
        paths.len()
    );
    let mut stories: Vec<SiteStory> = Vec::new();
    for path in paths {
        let story = SiteStory::open(path)?;
        if let Some(index) = stories.iter().position(|other| other.name == story.name) {
            anyhow::bail!(
                "{} and {} are both named {:?}, which identifies a story's link and its save; rename one",
                paths[index].display(),
                path.display(),
                story.name
            );
        }
        stories.push(story);
    }
    Ok(stories)
}

fn format_default_title(stories: &[SiteStory], localizer: &Localizer) -> String {
    let mut titles = stories.iter().map(SiteStory::get_title);
    let first_title = titles.next().unwrap_or_default();
    match (titles.next(), titles.next()) {
        (None, _) => first_title.to_owned(),
        (Some(second_title), None) => tr!(
            localizer,
            "{first} & {second}",
            first = first_title,
            second = second_title
        ),
        _ => tr!(localizer, "{title} & other stories", title = first_title),
    }
}

/// Returns `url` with a slash after its directory. Without one, the address is outside the service
/// worker's scope, and so does not open offline.
fn format_site_url(url: &str) -> Result<String> {
    MatUrl::parse(url)?;
    let (path, suffix) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
    let query = suffix.split('#').next().unwrap_or_default();
    ensure!(
        !(query.split(['?', '&'])).any(|parameter| parameter.split('=').next() == Some("story")),
        "--url {url:?} names a story; expected the site's address, to which each mat adds its own"
    );
    let directory = path.strip_suffix("/index.html").unwrap_or(path);
    ensure!(
        !directory.ends_with(".html"),
        "--url {url:?} names a page; expected the address of the directory that will hold the site"
    );
    Ok(format!("{}/{suffix}", directory.trim_end_matches('/')))
}

fn parse_title(text: &str) -> Result<String> {
    let title = text.trim();
    ensure!(
        (1..=MAX_TITLE_CHARACTERS).contains(&title.chars().count())
            && !title.contains(char::is_control),
        "expected 1 to {MAX_TITLE_CHARACTERS} characters, and no control characters"
    );
    Ok(title.to_owned())
}

fn parse_language(text: &str) -> Result<String> {
    let code = text.replace('_', "-");
    let is_valid_subtag = |(index, subtag): (usize, &str)| match index {
        0 => (2..=3).contains(&subtag.len()) && subtag.bytes().all(|b| b.is_ascii_alphabetic()),
        _ => (1..=8).contains(&subtag.len()) && subtag.bytes().all(|b| b.is_ascii_alphanumeric()),
    };
    ensure!(
        code.split('-').enumerate().all(is_valid_subtag),
        "expected a language code, such as es or pt-BR"
    );
    Ok(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn site_url_ends_its_directory_with_a_slash() {
        for (suffix, expected_suffix) in [
            ("", "/"),
            ("/tale", "/tale/"),
            ("/tale/", "/tale/"),
            ("/tale/index.html", "/tale/"),
            ("/tale?seed=1#story", "/tale/?seed=1#story"),
        ] {
            assert_eq!(
                format_site_url(&format!("https://picnic.example{suffix}")).unwrap(),
                format!("https://picnic.example{expected_suffix}")
            );
        }
        for suffix in ["?a=1&story=bears", "page.html"] {
            assert!(format_site_url(&format!("https://picnic.example/{suffix}")).is_err());
        }
    }
}
