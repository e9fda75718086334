//! Loads input scripts from a story's `scripts/` directory or from a path.

use std::path::Path;

use anyhow::{Context, Result};
use picnic_assets::AssetSource;
use picnic_compiler::{MAX_FILE_BYTES, compile_script};
use picnic_story::Script;

use super::StoryAssets;
use crate::input;

/// Returns the name of each script in `scripts/`.
pub fn list_names(assets: &StoryAssets) -> impl Iterator<Item = &str> {
    assets.source.list_scripts().map(|(name, _)| name)
}

/// Loads the file at `name` or, if there is none, the story's script of that name.
pub fn resolve_script(assets: &StoryAssets, name: &Path) -> Result<Script> {
    if name.exists() && !name.is_dir() {
        let bytes = input::read_file(name, MAX_FILE_BYTES)?;
        return Ok(compile_script(
            &assets.story,
            &name.to_string_lossy(),
            &bytes,
        )?);
    }
    let has_name = |script_name: &&str| {
        let spellings = ["", ".txt", ".ron"].map(|extension| {
            [
                format!("{script_name}{extension}"),
                format!("scripts/{script_name}{extension}"),
            ]
        });
        (spellings.as_flattened().iter())
            .any(|spelling| name.as_os_str().eq_ignore_ascii_case(spelling))
    };
    let script_name = list_names(assets).find(has_name).with_context(|| {
        let names = list_names(assets).collect::<Vec<_>>().join(", ");
        format!(
            "{} is not a file, nor one of the story's scripts ({names})",
            name.display()
        )
    })?;
    load_bundled_script(assets, script_name)
}

/// Loads the script called `name`, one of [`list_names`].
pub fn load_bundled_script(assets: &StoryAssets, name: &str) -> Result<Script> {
    let entry = assets
        .source
        .list_scripts()
        .find(|(script_name, _)| *script_name == name);
    let (_, path) = entry.with_context(|| format!("there is no script called {name}"))?;
    let bytes = assets.source.read(path, MAX_FILE_BYTES)?;
    let path = format!("{}/{path}", assets.source.name());
    Ok(compile_script(&assets.story, &path, &bytes)?)
}
