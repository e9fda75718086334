//! Selects the files that a story uses, and prepares them for phones. Every pack is built from this.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use picnic_compiler::list_story_files;
use picnic_gltf::Models;

use super::conversion::{MediaConverter, MediaKind, PreparedFile};
use super::{MAX_BYTES, MAX_FILE_BYTES, PackFiles, image_metadata, is_packable_path};
use crate::voice_over::{
    IndexEntry, Recording, RecordingIndex, RecordingLocation, RecordingName, Recordings, hash_bytes,
};
use crate::{AssetSource, StoryAssets, file_names};

/// The files of a pack, and their origins.
#[derive(Default)]
pub struct PackContents {
    /// The files, by their paths in the pack.
    pub files: PackFiles,
    /// The path in `files` of each of the story's files that was packed. They differ for a converted
    /// file, and for a recording that is not at its hashed name.
    pub packed_paths: BTreeMap<String, String>,
}

/// Returns the story's source files, scripts, images, models, audio, fonts and licence files.
pub fn collect_files(
    assets: &StoryAssets<impl AssetSource>,
    converter: &mut MediaConverter,
) -> Result<PackContents> {
    let mut collector = FileCollector {
        assets,
        contents: PackContents::default(),
        total_bytes: 0,
    };
    for path in list_text_paths(assets) {
        collector.insert_file(path, path, collector.read_file(path)?.into())?;
    }
    let images = (list_image_paths(assets)?.into_iter()).map(|path| (path, MediaKind::Image));
    let sounds = assets.sounds.paths().map(|path| (path, MediaKind::Audio));
    let named_media: Vec<_> = images.chain(sounds).collect();
    let recordings = assets
        .recordings
        .paths()
        .map(|path| (path, MediaKind::Audio));
    let media: Vec<_> = named_media.iter().copied().chain(recordings).collect();
    let mut prepared_files = converter
        .prepare_files(&*assets.source, &media)?
        .into_iter();
    for (&(path, _), file) in named_media.iter().zip(&mut prepared_files) {
        let extension = file.new_extension.map(|extension| format!(".{extension}"));
        let extension = extension.filter(|extension| !path.ends_with(extension));
        collector.insert_file(
            path,
            &(path.to_owned() + &extension.unwrap_or_default()),
            file.bytes,
        )?;
    }
    for font in &assets.fonts {
        collector.insert_file(&font.path, &font.path, font.bytes.clone())?;
    }
    collector.insert_recordings(prepared_files, converter.is_for_site())?;
    for (path, bytes) in strip_models(assets)? {
        collector.insert_file(&path, &path, bytes.into())?;
    }
    Ok(collector.contents)
}

/// Returns the paths of the story's source files, scripts and licence files.
pub fn list_text_paths(assets: &StoryAssets<impl AssetSource>) -> BTreeSet<&str> {
    let source = &assets.source;
    let licence_paths = source.paths().filter(|path| file_names::is_licence(path));
    let script_paths = source.list_scripts().map(|(_, path)| path);
    (licence_paths
        .chain(script_paths)
        .chain(list_story_files(source.paths())))
    .collect()
}

/// Returns the paths of the story's mat, card and texture images, and of its models' other files.
pub fn list_visual_paths(assets: &StoryAssets<impl AssetSource>) -> Result<BTreeSet<String>> {
    let paths: Vec<_> = assets.source.paths().collect();
    let read_model = |path| Ok((path, assets.source.read(path, picnic_gltf::MAX_BYTES)?));
    let model_paths = Models::list_required_files(&assets.story, &paths, |_| None).into_iter();
    let models: Vec<_> = model_paths.map(read_model).collect::<Result<_>>()?;
    let get_model = |path: &str| Some(&models.iter().find(|model| model.0 == path)?.1[..]);
    let mut used_paths = Models::list_required_files(&assets.story, &paths, get_model);
    used_paths.extend(list_image_paths(assets)?);
    Ok(used_paths.into_iter().map(str::to_owned).collect())
}

fn list_image_paths(assets: &StoryAssets<impl AssetSource>) -> Result<BTreeSet<&str>> {
    let (story, source) = (&assets.story, &assets.source);
    let names = story
        .iter_picture_names()
        .map(|image_name| source.resolve_image(story, image_name));
    let mut paths: BTreeSet<_> = names.collect::<Result<_>>()?;
    paths.retain(|name| {
        source
            .list_built_in_images()
            .all(|built_in_name| built_in_name != *name)
    });
    Ok(paths)
}

fn strip_models(
    assets: &StoryAssets<impl AssetSource>,
) -> Result<impl Iterator<Item = (String, Vec<u8>)>> {
    let source = &assets.source;
    let paths: Vec<_> = source.paths().collect();
    let read_file = |path: &str| source.read(path, picnic_gltf::MAX_BYTES);
    let files = Models::strip_metadata(
        &assets.story,
        &paths,
        read_file,
        image_metadata::strip_metadata,
    );
    Ok(files.with_context(|| source.name().to_owned())?.into_iter())
}

struct FileCollector<'a, S> {
    assets: &'a StoryAssets<S>,
    contents: PackContents,
    total_bytes: usize,
}

impl<S: AssetSource> FileCollector<'_, S> {
    fn read_file(&self, path: &str) -> Result<Vec<u8>> {
        self.assets.source.read(path, MAX_FILE_BYTES)
    }

    fn insert_file(&mut self, path: &str, packed_path: &str, bytes: Arc<[u8]>) -> Result<()> {
        let name = self.assets.source.name();
        ensure!(
            is_packable_path(packed_path),
            "the story uses {name}/{path}, but that file name is not allowed in a pack; rename the file"
        );
        self.total_bytes += bytes.len();
        ensure!(
            self.total_bytes <= MAX_BYTES,
            "the files in {name} total at least {} bytes, over the pack limit of {} MB",
            self.total_bytes,
            MAX_BYTES >> 20
        );
        let PackContents {
            files,
            packed_paths,
        } = &mut self.contents;
        let is_replaced = files.insert(packed_path.to_owned(), bytes).is_some();
        let is_same_file = packed_paths
            .insert(path.to_owned(), packed_path.to_owned())
            .is_some();
        ensure!(
            !is_replaced || is_same_file,
            "{name}/{path} and another file would both be packed as {packed_path}; rename one"
        );
        Ok(())
    }

    /// Adds each recording at its hashed name, so that a phone matches no words and a file's own
    /// name is not shared. The index lists only packed recordings, because a row quotes its line.
    fn insert_recordings(
        &mut self,
        files: impl Iterator<Item = PreparedFile>,
        is_for_site: bool,
    ) -> Result<()> {
        let index_path =
            (self.assets.source.paths()).find(|path| RecordingIndex::is_index_path(path));
        let original_index = index_path.map(|path| RecordingIndex::parse(&self.read_file(path)?));
        let original_index = original_index.transpose()?.unwrap_or_default();
        let mut packed_index = RecordingIndex::default();
        for (recording, file) in self.assets.recordings.iter().zip(files) {
            let (path, name) = (&recording.path, &recording.line.name);
            let is_generated = recording.location == RecordingLocation::Generated;
            // A site can defer the download of an indexed recording, whose duration it knows.
            let is_indexed = is_generated || is_for_site || file.new_extension.is_some();
            if is_indexed {
                let original_entry = (original_index.0.get(name))
                    .filter(|entry| is_generated && entry.content_hash == file.original_hash);
                let duration_ms = match original_entry {
                    Some(entry) => entry.duration_ms,
                    None => Recordings::measure_duration_ms(&self.read_file(path)?)?,
                };
                // Only editing uses the hashes, which would double a site's compressed index.
                let filter_hash = |hash| if is_for_site { 0 } else { hash };
                let entry = IndexEntry {
                    duration_ms,
                    request_hash: original_entry
                        .and_then(|entry| entry.request_hash.map(filter_hash)),
                    content_hash: filter_hash(hash_bytes(&file.bytes)),
                };
                packed_index.0.insert(name.clone(), entry);
            }
            let packed_path = match is_indexed && !is_generated {
                true => name.to_generated_path(),
                false => to_hashed_path(recording),
            };
            self.insert_file(path, &packed_path, file.bytes)?;
        }
        if index_path.is_none() && packed_index.0.is_empty() {
            return Ok(());
        }
        let index_path = index_path.unwrap_or(RecordingIndex::PATH);
        self.insert_file(
            index_path,
            index_path,
            packed_index.to_string().into_bytes().into(),
        )
    }
}

/// Returns the path of `recording` if that has its hashed name, and otherwise one that has.
fn to_hashed_path(Recording { path, line, .. }: &Recording) -> String {
    if RecordingName::from_path(path).is_some_and(|(name, _)| name == line.name) {
        return path.clone();
    }
    format!("voices/{}.{}", line.name, file_names::split_name(path).1)
}
