//! `picnic play` without a window: a screenshot, a video, or one image per script.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use image::RgbImage;
use picnic_player::{AppConfig, HeadlessApp};
use picnic_story::Script;

use crate::loader::{StoryAssets, scripts};
use crate::output;

/// Output directory for the images that are rendered when there is no display.
const GALLERY_DIRECTORY: &str = "picnic-pictures";

pub fn run_headless(
    config: &AppConfig,
    assets: &StoryAssets,
    script: Option<Script>,
    [screenshot, recording]: [Option<PathBuf>; 2],
) -> Result<()> {
    let mut app = HeadlessApp::new(config)?;
    if screenshot.is_some() || recording.is_some() {
        let script = script.unwrap_or_default();
        let last_frame = match &recording {
            Some(path) => record_video(&mut app, script, path)?,
            None => app.capture_screenshot(script)?,
        };
        screenshot
            .iter()
            .try_for_each(|path| save_frame(&last_frame, path))?;
    } else {
        render_gallery(&mut app, assets, script)?;
    }
    if !app.has_detected_mat() {
        eprintln!(
            "The mat was not detected in any frame. To track another image, pass it to --marker."
        );
    }
    Ok(())
}

fn record_video(app: &mut HeadlessApp, script: Script, path: &Path) -> Result<RgbImage> {
    let last_frame = app.record_video(script, path, |seconds| eprint!("\rRecorded {seconds} s"));
    eprintln!();
    let last_frame = last_frame?;
    writeln!(std::io::stdout(), "{}", path.display())?;
    Ok(last_frame)
}

/// Renders the last frame of `script` or, if it is `None`, of each of the story's scripts.
fn render_gallery(
    app: &mut HeadlessApp,
    assets: &StoryAssets,
    script: Option<Script>,
) -> Result<()> {
    let scripts = match script {
        Some(script) => vec![("script", script)],
        None if scripts::list_names(assets).next().is_none() => vec![("start", Script::default())],
        None => (scripts::list_names(assets))
            .map(|name| Ok((name, scripts::load_bundled_script(assets, name)?)))
            .collect::<Result<_>>()?,
    };
    eprintln!("There is no display, so the story is drawn as pictures, in {GALLERY_DIRECTORY}/.");
    std::fs::create_dir_all(GALLERY_DIRECTORY)
        .with_context(|| format!("cannot create {GALLERY_DIRECTORY}/"))?;
    for (name, script) in scripts {
        let path = Path::new(GALLERY_DIRECTORY).join(format!("{name}.png"));
        save_frame(&app.capture_marked_screenshot(script)?, &path)?;
    }
    Ok(())
}

fn save_frame(frame: &RgbImage, path: &Path) -> Result<()> {
    output::write_image(path, frame)?;
    Ok(writeln!(std::io::stdout(), "{}", path.display())?)
}
