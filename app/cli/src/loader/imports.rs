//! Adds the files of the stories and libraries that a story imports to its own.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use picnic_assets::AssetSource;
use picnic_compiler::{
    IMPORT_DIRECTORY, ImportRequest, LIBRARY_FILE_NAME, MAX_IMPORTS, is_story_file, list_imports,
};

use super::{StorySource, find_built_in_story, has_file, has_story_manifest};

/// Mounts each import of `source`, and each of theirs. One that cannot be found is left for the
/// compiler to report at its row.
pub(super) fn mount_imports(source: &mut StorySource) -> Result<()> {
    let (mut pending_imports, mut import_count) = (list_requests(source), 0);
    while let Some((base_directory, request)) = pending_imports.pop() {
        let prefix = format!("{IMPORT_DIRECTORY}{}/", request.key);
        let Some(import) = open_import(base_directory.as_deref(), &request.location)? else {
            continue;
        };
        if !source.paths().any(|path| path.starts_with(&prefix)) {
            import_count += 1;
            ensure!(
                import_count <= MAX_IMPORTS,
                "{} imports more than {MAX_IMPORTS} stories and libraries",
                source.name()
            );
            pending_imports.extend(list_requests(&import));
        } else if !source.is_imported(&prefix) {
            // The story has its own copy.
            continue;
        }
        source.mount(import, |path| {
            let directory = path.split_once('/').map(|(name, _)| name.to_lowercase());
            match directory.as_deref() {
                Some("scripts" | "languages") => None,
                Some("voices") if !request.includes_lines => None,
                _ if is_story_file(path) && !path.starts_with(IMPORT_DIRECTORY) => {
                    Some(format!("{prefix}{path}"))
                }
                // Sources name their models, pictures and sounds relative to their own directory.
                _ => Some(path.to_owned()),
            }
        });
    }
    Ok(())
}

/// Lists the imports of `source`, each with the directory to which its location is relative.
fn list_requests(source: &StorySource) -> Vec<(Option<PathBuf>, ImportRequest)> {
    let plays = (source.paths())
        .filter(|path| is_story_file(path) && path.to_lowercase().ends_with(".txt"));
    // A file that cannot be read is reported when the story is compiled.
    let requests = plays.flat_map(|path| {
        let bytes = source.read(path, picnic_compiler::MAX_FILE_BYTES);
        list_imports(path, &bytes.unwrap_or_default())
    });
    requests
        .map(|request| (source.root().map(Path::to_owned), request))
        .collect()
}

/// Opens the story or library at `location`. No other directory is read, so an import cannot bring
/// unrelated files into a pack.
fn open_import(base_directory: Option<&Path>, location: &str) -> Result<Option<StorySource>> {
    let directory = base_directory.map(|base| base.join(location.replace('\\', "/")));
    let is_importable = |directory: &PathBuf| {
        has_story_manifest(directory) || has_file(directory, &[LIBRARY_FILE_NAME])
    };
    match directory.filter(is_importable) {
        Some(directory) => StorySource::from_directory(&directory).map(Some),
        None => Ok(
            find_built_in_story(&picnic_compiler::get_import_key(location))
                .map(StorySource::from_embedded),
        ),
    }
}
