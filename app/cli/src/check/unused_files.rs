//! Names the files in a story's directory that it does not use, other than recordings and documents
//! that look like source files.

use std::collections::BTreeSet;

use anyhow::Result;
use picnic_analysis::check::{Finding, FindingKind};
use picnic_assets::file_names::{
    is_documentation, is_image, is_in_directory, split_audio_extension, split_name,
};
use picnic_assets::voice_over::RecordingIndex;
use picnic_assets::{AssetSource, pack};
use picnic_audio::Tune;
use picnic_compiler::is_story_file;
use picnic_story::SOUNDS;
use picnic_story::model::names_match;

use super::documents::is_ignored_document;
use crate::loader::StoryAssets;
use crate::recording_messages::FileMessage;

/// What to do about a file of each extension, apart from the usable audio and picture formats.
const HELP_BY_EXTENSIONS: [(&[&str], &str); 8] = [
    (
        &[
            "3gp", "3gpp", "aif", "aifc", "aiff", "amr", "aup3", "caf", "m4b", "m4r", "mid",
            "midi", "mov", "mp4", "qta", "webm", "wma",
        ],
        "Picnic does not play this format: export its sound as M4A, MP3, FLAC, WAV or Ogg",
    ),
    (
        &[
            "ai", "avif", "bmp", "dng", "gif", "jxl", "kra", "psd", "svg", "tif", "tiff", "xcf",
        ],
        "Picnic does not show this format: export it as PNG, JPEG, WebP or HEIC",
    ),
    (
        &["glb", "gltf"],
        "name it as the model of a character or a prop",
    ),
    (
        &[
            "3ds", "blend", "dae", "fbx", "obj", "ply", "stl", "usd", "usdz", "vox",
        ],
        "Picnic does not read this format: export it as glTF (.glb)",
    ),
    (
        &["otf", "ttc", "ttf"],
        "name it as one of the story's fonts",
    ),
    (
        &["woff", "woff2"],
        "use the .ttf or .otf file of the typeface, and name that as one of the story's fonts",
    ),
    (
        &["txt"],
        "a play belongs in `dialogues/`, and an input script in `scripts/`; move it there",
    ),
    (
        &["mo", "pot"],
        "a translation is a PO file in `languages/`, which `picnic translate` writes",
    ),
];

pub fn find_unused_files(assets: &StoryAssets) -> Result<Vec<Finding>> {
    let source = &assets.source;
    let visual_paths = pack::list_visual_paths(assets)?;
    let mut known_paths: BTreeSet<_> = pack::list_text_paths(assets);
    known_paths.extend(assets.fonts.iter().map(|font| font.path.as_str()));
    known_paths.extend(visual_paths.iter().map(String::as_str));
    known_paths.extend(assets.sounds.paths().chain(assets.recordings.paths()));
    known_paths.extend((assets.recordings.unused_files().iter()).map(|(path, _)| path.as_str()));
    let is_unused = |path: &&str| {
        !known_paths.contains(path)
            && !source.is_imported(path)
            && !RecordingIndex::is_index_path(path)
            && pack::is_packable_path(path)
            && !is_ignored_document(source, path)
    };
    let create_note = |path: &str| {
        let message = FileMessage {
            help: select_help(path)?,
            path: path.to_owned(),
            statement: "is not used by the story".to_owned(),
        };
        Some(Finding::from_note(
            FindingKind::UnusedFile,
            &message.format_with_help(source.name()),
        ))
    };
    Ok(source
        .paths()
        .filter(is_unused)
        .filter_map(create_note)
        .collect())
}

/// Returns what to do about the file at `path`, or `None` if it is documentation or a lock file.
fn select_help(path: &str) -> Option<String> {
    let (stem, extension) = split_name(path);
    let mut built_in_names = SOUNDS.into_iter().chain(Tune::ALL.map(Tune::name));
    let remedy = if split_audio_extension(path).is_some() {
        match built_in_names.find(|name| names_match(name, &stem)) {
            Some(name) => format!(
                "`{name}` is built in, so write the file's name with its extension to play it"
            ),
            None if is_in_directory(path, "sounds") || is_in_directory(path, "music") => {
                format!("play it as a sound or as music, by the name `{stem}`")
            }
            None => format!(
                "if it is a line, move it to `voices/SPEAKER/`; otherwise play it as a sound or as music, by the name `{stem}`"
            ),
        }
    } else if is_image(path) {
        "name it as the mat, a card or a prop's picture".to_owned()
    } else if is_story_file(path) {
        "a story or an import has one main file, and reads `story.ron` in preference to `story.txt`; move what this file declares there".to_owned()
    } else if is_documentation(path) || stem.starts_with("~$") {
        return None;
    } else {
        let entry = HELP_BY_EXTENSIONS
            .iter()
            .find(|(extensions, _)| extensions.contains(&&*extension));
        let Some((_, remedy)) = entry else {
            return Some(
                "packs and sites leave it out; keep it, or move it out of the story's directory"
                    .to_owned(),
            );
        };
        (*remedy).to_owned()
    };
    Some(format!("{remedy}, or else remove it"))
}
