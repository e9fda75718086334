//! Loads, at start-up, the packs that a parent has copied into the app's shared directory.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use picnic_assets::pack::{MAX_BYTES, is_pack};
use picnic_locale::{Message, message};
use picnic_player::{AppConfig, LoadedStory, PackImport};
use picnic_story::Diagnostics;

use crate::bundle::Bundle;

/// Maximum number of packs loaded, because each is held in memory.
const MAX_PACK_COUNT: usize = 12;
/// The number of status lines that fit in the settings screen.
const MAX_STATUS_LINES: usize = 4;

/// Adds the packs in `directory` to the front of `config`, in name order. A pack that fails to load
/// is skipped, and its error is shown in the settings.
pub fn open_packs(
    bundle: &Bundle,
    directory: &Path,
    instructions: Message,
    config: &mut AppConfig,
) {
    let entries = directory.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| is_pack(path) && path.is_file());
    paths.sort();
    let (mut error_lines, mut success_lines) = (Vec::new(), Vec::new());
    if paths.len() > MAX_PACK_COUNT {
        error_lines.push(message!(
            "Only the first {count} packs are opened.",
            count = MAX_PACK_COUNT
        ));
    }
    for path in paths.iter().take(MAX_PACK_COUNT).rev() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match load_pack(bundle, &name, path) {
            Ok(story) => {
                success_lines.insert(0, message!("{name} is open.", name = name));
                config.prepend_story(story);
            }
            Err(error) => {
                let error = match error.downcast_ref::<Diagnostics>() {
                    Some(diagnostics) => diagnostics.summary().to_owned(),
                    None => format!("{error:#}"),
                };
                let cause = error.lines().next().unwrap_or_default();
                let cause = cause.trim_start_matches(&format!("{name}: "));
                error_lines.insert(
                    0,
                    message!(
                        "{name} cannot be opened: {cause}.",
                        name = name,
                        cause = cause
                    ),
                );
            }
        }
    }
    let status_lines = error_lines
        .into_iter()
        .chain(success_lines)
        .take(MAX_STATUS_LINES);
    config.pack_import = Some(PackImport {
        status_lines: [instructions].into_iter().chain(status_lines).collect(),
        open_file_picker: None,
    });
}

fn load_pack(bundle: &Bundle, name: &str, path: &Path) -> Result<LoadedStory> {
    let byte_count = path.metadata().context("cannot read the pack file")?.len();
    let max_megabytes = MAX_BYTES >> 20;
    ensure!(
        byte_count <= MAX_BYTES as u64,
        "the pack has {byte_count} bytes, over the limit of {max_megabytes} MB"
    );
    bundle.open_pack(name, &fs::read(path).context("cannot read the pack file")?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::built_in::create_embedded_bundle;

    fn build_pack(title: &str, mat: &str) -> Vec<u8> {
        let story = format!(
            r#"(version: 1, title: "{title}", mat: "{mat}", priority: [Hello],
            characters: {{ Ada: (toy: bear, size: 0.3, at: here) }}, spots: {{ here: (0, 0) }},
            arcs: {{ Hello: (steps: [Say(Ada, "Hello!")]) }})"#
        );
        let marker_bytes = include_bytes!("../../../markers/honey/honey.png");
        let files = [("story.ron", story.as_bytes()), ("own.png", marker_bytes)];
        let files = files.map(|(path, bytes)| (path.to_owned(), bytes.into()));
        picnic_assets::pack::write_pack(&files.into()).unwrap()
    }

    #[test]
    fn packs_precede_built_in_stories_and_errors_are_reported() {
        let (directory, bundle) = (tempfile::tempdir().unwrap(), create_embedded_bundle());
        for (name, bytes) in [
            ("a.picnic", build_pack("On the meadow", "meadow")),
            ("again.picnic", build_pack("Also on the meadow", "meadow")),
            ("b.picnic", build_pack("On its own", "own.png")),
            ("b (1).picnic", build_pack("On its own", "own.png")),
            ("c.picnic", build_pack("Nowhere", "lost.png")),
            ("d.zip", b"words".to_vec()),
            ("log.csv", Vec::new()),
        ] {
            fs::write(directory.path().join(name), bytes).unwrap();
        }
        let mut config = bundle.create_app_config(0).unwrap();
        let built_in_titles: Vec<_> = config.iter_titles().map(str::to_owned).collect();
        open_packs(
            &bundle,
            directory.path(),
            message!("Copy it here."),
            &mut config,
        );
        let titles: Vec<_> = config.iter_titles().collect();
        assert_eq!(
            titles[..3],
            ["On the meadow", "Also on the meadow", "On its own"]
        );
        assert_eq!(titles[3..], built_in_titles);
        let lines = config.pack_import.unwrap().status_lines;
        let note: String = lines.iter().map(Message::to_string).collect();
        for expected_text in [
            "c.picnic cannot be opened: picture not found; expected a built-in picture",
            "d.zip cannot be opened: the file is not a story pack",
            "a.picnic is open",
            "again.picnic is open",
        ] {
            assert!(note.contains(expected_text), "{note}");
        }
    }
}
