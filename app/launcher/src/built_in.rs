//! The stories and markers that are embedded in an installed app.

use std::collections::BTreeMap;
use std::path::PathBuf;

use include_dir::{Dir, include_dir};
use picnic_locale::Message;
use picnic_platform::Device;

use crate::bundle::Bundle;
use crate::pack_directory;

static STORIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../stories");
static MARKERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../markers");

/// Runs the app until it is closed. `pack_directory` is the directory that a parent can copy packs
/// into, with the instructions for that.
pub fn play_built_in(device: Device, pack_directory: Option<(PathBuf, Message)>) {
    let bundle = create_embedded_bundle();
    let config = bundle
        .create_app_config(fastrand::u64(..))
        .map(|mut config| {
            if let Some((directory, instructions)) = pack_directory {
                pack_directory::open_packs(&bundle, &directory, instructions, &mut config);
            }
            #[cfg(feature = "designer")]
            {
                let load_story = move |story: picnic_pairing::ReloadedStory| {
                    bundle.load_external_story(&story.name, story.files)
                };
                config.designer = Some(picnic_player::DesignerConfig::with_scanner(load_story));
            }
            config
        });
    if let Err(error) =
        config.and_then(|config| picnic_player::play_on_phone(config, device, |_| {}))
    {
        // Android and iOS both copy standard error to the system log.
        eprintln!("error: {error:#}");
    }
}

fn collect_embedded_files() -> BTreeMap<String, &'static [u8]> {
    let mut files = BTreeMap::new();
    let mut pending_directories = vec![("stories", &STORIES), ("markers", &MARKERS)];
    while let Some((root, directory)) = pending_directories.pop() {
        pending_directories.extend(directory.dirs().map(|subdirectory| (root, subdirectory)));
        for file in directory.files() {
            files.insert(format!("{root}/{}", file.path().display()), file.contents());
        }
    }
    files
}

pub fn create_embedded_bundle() -> Bundle {
    let files = collect_embedded_files();
    let bundle = Bundle::new(files.keys().cloned());
    (files.into_iter()).for_each(|(path, bytes)| bundle.insert_file(path, bytes.into()));
    bundle
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_stories_load_with_their_markers() {
        create_embedded_bundle().create_app_config(0).unwrap();
    }

    #[test]
    fn missing_marker_error_names_the_path() {
        let mut files = collect_embedded_files();
        let bundle = Bundle::new(files.keys().cloned());
        files.remove("markers/meadow/meadow.png");
        (files.into_iter()).for_each(|(path, bytes)| bundle.insert_file(path, bytes.into()));
        let error = bundle.create_app_config(0).err().unwrap();
        assert_eq!(error.to_string(), "markers/meadow/meadow.png is missing");
    }
}
