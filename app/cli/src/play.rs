//! `picnic play`.

mod headless;
mod paired;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use picnic_assets::AssetSource;
use picnic_assets::voice_over::hash_bytes;
use picnic_compiler::compile_script;
use picnic_player::{AppConfig, CameraSource, DesignerConfig, LoadedStory};
use picnic_story::Episode;

use crate::language::validate_language;
use crate::loader::{
    self, StoryAssets, StorySource, get_config_directory, list_built_in_stories, scripts,
};
use crate::{episodes, input, output};

/// An input script that waits for the episode to end.
const WATCH_EPISODE_SCRIPT: &str = "(version: 1, steps: [Ends])";

/// Plays a story on its mat
#[derive(clap::Args)]
#[command(after_help = "Example: picnic play bears --camera simulated")]
pub struct Args {
    /// Built-in names, story directories or packs. With several, the story shelf opens first
    /// [default: every built-in story]
    #[arg(value_name = "STORY")]
    stories: Vec<PathBuf>,
    /// `simulated`, a webcam's number, or a video file [default: webcam 0 in a window, if there is
    /// one; otherwise simulated]
    #[arg(long, value_name = "simulated|N|VIDEO")]
    camera: Option<PathBuf>,
    /// Use this image instead of the story's mat
    #[arg(long, value_name = "PICTURE")]
    marker: Option<PathBuf>,
    /// The input script: a file, or the name of one in the story's scripts directory
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Replay the episode that has this number in `picnic episodes`. --record exports it
    #[arg(long, value_name = "N", conflicts_with = "script")]
    episode: Option<usize>,
    /// Run headless, and write the last frame to this file
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// Run headless, and write a video with sound to this file
    #[arg(long, value_name = "MP4")]
    record: Option<PathBuf>,
    /// The size in pixels, such as 960x540 [default: the camera's aspect ratio]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// The random seed [default: 0 with a script or no window; otherwise random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Start from the beginning instead of resuming the save
    #[arg(long)]
    afresh: bool,
    /// Show the captions and the screens in this language, such as es [default: the parents' setting]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Show the designer's overlay, which jumps to any arc
    #[arg(long)]
    designer: bool,
    /// Play the story that `picnic studio --pair` serves at this address, as a designer's phone does
    #[arg(long, value_name = "URL")]
    #[arg(conflicts_with_all = ["stories", "marker", "script", "episode", "screenshot", "record"])]
    pair: Option<String>,
    /// Play the first story on a real table, in an OpenXR headset. With none, play as usual
    #[cfg(feature = "xr")]
    #[arg(long, conflicts_with_all = ["script", "screenshot", "record", "pair"])]
    headset: bool,
}

pub fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let parse_dimension = |parse_dimension: &str| {
        parse_dimension
            .trim()
            .parse()
            .ok()
            .filter(|pixels| (160..=4096).contains(pixels))
    };
    let dimensions = text.split_once(['x', 'X', '×']);
    (dimensions
        .and_then(|(width, height)| Some([parse_dimension(width)?, parse_dimension(height)?])))
    .ok_or_else(|| {
        "expected WIDTHxHEIGHT, such as 960x540, with each side from 160 to 4096".to_owned()
    })
}

pub fn parse_camera_source(camera: PathBuf) -> CameraSource {
    let text = camera.to_string_lossy();
    match text.parse() {
        Ok(device_index) => CameraSource::Webcam(device_index),
        Err(_) if text.eq_ignore_ascii_case("simulated") => CameraSource::Simulated,
        Err(_) => CameraSource::Video(camera),
    }
}

pub fn run_command(args: Args) -> Result<()> {
    if let Some(url) = &args.pair {
        let mut config = paired::connect_to_studio(url)?;
        ensure!(
            picnic_player::has_display(),
            "--pair requires a window, but there is no display"
        );
        (config.camera_source, config.window_size) = (
            args.camera.map_or(CameraSource::Auto, parse_camera_source),
            args.size,
        );
        (config.seed, config.language) = (args.seed.unwrap_or_default(), args.language);
        return picnic_player::play(config, None, print_transcript_line);
    }
    let requires_single_story = args.script.is_some() || args.marker.is_some();
    let mut names = args.stories;
    let episode = args.episode.map(episodes::load_episode).transpose()?;
    if let Some(episode) = &episode {
        names = vec![find_episode_story(episode, names)?];
    }
    if names.is_empty() {
        names.extend(list_built_in_stories().take(if requires_single_story {
            1
        } else {
            usize::MAX
        }));
    }
    ensure!(
        names.len() == 1 || !requires_single_story,
        "--script and --marker require exactly one story"
    );
    let assets = loader::open_story(&names[0])?;
    let mut script = args
        .script
        .map(|name| scripts::resolve_script(&assets, &name))
        .transpose()?;
    let mat = match &args.marker {
        Some(marker) => input::read_marker_image(marker)?,
        None => assets.load_mat_image()?,
    };
    for output in [&args.screenshot, &args.record].into_iter().flatten() {
        let is_output = |input: &PathBuf| output::is_same_file(input, output);
        let overwrites_input = [&args.marker, &args.camera]
            .into_iter()
            .flatten()
            .any(is_output);
        ensure!(
            !overwrites_input,
            "{} is both an input and an output; choose another output file",
            output.display()
        );
    }
    if let Some(path) = &args.screenshot {
        output::check_replaceable(path, output::OutputKind::from_image_path(path))?;
    }
    if let Some(path) = &args.record {
        output::check_replaceable(path, output::OutputKind::Video)?;
    }
    let has_output_file = args.screenshot.is_some() || args.record.is_some();
    let is_windowed = !has_output_file && picnic_player::has_display();
    // A script or a seed selects one specific playthrough, so no save is loaded or written.
    let persists_progress = script.is_none() && args.seed.is_none();
    let load_story = |assets: &StoryAssets, mat| {
        let loaded_story = LoadedStory::from_assets(assets, mat)?;
        anyhow::Ok(if persists_progress {
            assign_save_name(loaded_story, &assets.source)
        } else {
            loaded_story
        })
    };
    let mut first_story = load_story(&assets, mat.clone())?;
    if args.marker.is_some() {
        first_story = first_story.with_replaced_mat(mat);
    }
    let mut config = AppConfig::new(first_story);
    let mut stories = vec![assets.story.clone()];
    for name in &names[1..] {
        let other_assets = loader::open_story(name)?;
        config.add_story(load_story(&other_assets, other_assets.load_mat_image()?)?);
        stories.push(other_assets.story);
    }
    if let Some(code) = &args.language {
        validate_language(code, &Vec::from_iter(stories.iter().map(|story| &**story)))?;
    }
    if let Some(episode) = episode {
        config.set_initial_episode(episode)?;
        if !is_windowed {
            script = Some(compile_script(
                &assets.story,
                "episode",
                WATCH_EPISODE_SCRIPT.as_bytes(),
            )?);
        }
    }
    (config.should_ignore_saves, config.language) = (args.afresh, args.language);
    let default_source = if is_windowed {
        CameraSource::Auto
    } else {
        CameraSource::Simulated
    };
    (config.camera_source, config.window_size) = (
        args.camera.map_or(default_source, parse_camera_source),
        args.size,
    );
    config.data_directory = get_config_directory();
    config.designer = args.designer.then(DesignerConfig::default);
    #[cfg(feature = "xr")]
    if args.headset {
        match picnic_player::check_headset_available() {
            Ok(()) => {
                config.seed = args.seed.unwrap_or_else(|| fastrand::u64(..));
                return picnic_player::run_xr(config, print_transcript_line);
            }
            Err(error) => eprintln!("Playing without a headset, because {error:#}."),
        }
    }
    let is_interactive = is_windowed && script.is_none();
    config.seed = args
        .seed
        .or(is_interactive.then(|| fastrand::u64(..)))
        .unwrap_or_default();
    if is_windowed {
        return picnic_player::play(config, script, print_transcript_line);
    }

    headless::run_headless(&config, &assets, script, [args.screenshot, args.record])
}

/// Sets the save name. It hashes the path, so two directories of the same name have separate saves.
fn assign_save_name(loaded_story: LoadedStory, source: &StorySource) -> LoadedStory {
    match source.root() {
        Some(root) => {
            let path_hash = hash_bytes(root.as_os_str().as_encoded_bytes());
            loaded_story.with_save_name(&format!("folder-{path_hash}"))
        }
        None if source.is_packed() => loaded_story.with_pack_save_name(),
        None => loaded_story.with_save_name(source.name()),
    }
}

/// Returns the story that `episode` was recorded from, among `names` or, if `names` is empty, the
/// built-in stories.
fn find_episode_story(episode: &Episode, mut names: Vec<PathBuf>) -> Result<PathBuf> {
    if names.is_empty() {
        names.extend(list_built_in_stories());
    }
    let title = episode.story_title();
    for name in names {
        if loader::open_story(&name)?.story.title == title {
            return Ok(name);
        }
    }
    bail!("this episode is from {title:?}; pass that story's directory as an argument")
}

/// Prints `line` to standard output. A closed pipe does not stop playback.
pub fn print_transcript_line(line: &str) {
    _ = writeln!(std::io::stdout(), "{line}");
}
