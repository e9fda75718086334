//! The story served to clients: the last version that loaded, and the latest load error.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::body::Bytes;
use picnic_assets::pack::{MediaConverter, PackFiles, collect_files, write_pack};
use picnic_assets::voice_over::{RecordingIndex, RecordingName, hash_bytes};
use picnic_assets::{AssetSource, StoryAssets, format_error};
use picnic_compiler::is_story_file;

use crate::protocol::Reply;

pub struct StoryPublisher<S> {
    name: String,
    /// A loaded story that is not packed yet. Packing is deferred until a client polls.
    unpacked_story: Option<StoryAssets<S>>,
    /// Two packs: the story's source files, then all other assets.
    packs: Vec<CachedPack>,
    converter: MediaConverter,
    load_error: Option<String>,
}

#[derive(Clone)]
struct CachedPack {
    name: String,
    files: PackFiles,
    bytes: Bytes,
}

impl CachedPack {
    /// Returns true if this pack has all of `files`, and otherwise only recordings still in
    /// `source`. Rewording a line orphans its recording, which must not cause all the others to be
    /// resent.
    fn can_replace(&self, files: &PackFiles, source: &impl AssetSource) -> bool {
        let has_file = |(path, bytes): (&String, &Arc<[u8]>)| match self.files.get(path) {
            Some(cached_bytes) if RecordingIndex::is_index_path(path) => {
                let rows: BTreeSet<_> = cached_bytes.split(|&byte| byte == b'\n').collect();
                (bytes.split(|&byte| byte == b'\n')).all(|row| rows.contains(row))
            }
            cached_bytes => cached_bytes == Some(bytes),
        };
        let is_unused_recording = |path: &String| {
            RecordingName::from_path(path).is_some()
                && source.paths().any(|story_path| story_path == path)
        };
        let mut extra_paths = self.files.keys().filter(|path| !files.contains_key(*path));
        files.iter().all(has_file) && extra_paths.all(is_unused_recording)
    }
}

impl<S: AssetSource> StoryPublisher<S> {
    pub fn new(name: String, assets: &StoryAssets<S>) -> Self {
        Self {
            name,
            unpacked_story: Some(assets.clone()),
            packs: Vec::new(),
            converter: MediaConverter::default(),
            load_error: None,
        }
    }

    pub fn publish_story(&mut self, assets: &Result<StoryAssets<S>>) {
        self.load_error = assets.as_ref().err().map(format_error);
        if let Ok(assets) = assets {
            self.unpacked_story = Some(assets.clone());
        }
    }

    /// Returns a reply with the story's name, pack names and load error.
    pub fn build_reply(&mut self) -> Reply {
        // While the files on disk have an error, the last valid story cannot be packed from them.
        if let Some(assets) = self.unpacked_story.take_if(|_| self.load_error.is_none()) {
            match self.build_packs(&assets) {
                Ok(packs) => self.packs = packs,
                Err(error) => self.load_error = Some(format_error(&error)),
            }
        }
        Reply {
            story: self.name.clone(),
            packs: self.packs.iter().map(|pack| pack.name.clone()).collect(),
            load_error: self.load_error.clone(),
            ..Reply::default()
        }
    }

    pub fn find_pack(&self, name: &str) -> Option<Bytes> {
        Some(
            self.packs
                .iter()
                .find(|pack| pack.name == name)?
                .bytes
                .clone(),
        )
    }

    fn build_packs(&mut self, assets: &StoryAssets<S>) -> Result<Vec<CachedPack>> {
        let is_script = |path: &str| path.to_lowercase().starts_with("scripts/");
        let files = collect_files(assets, &mut self.converter)?
            .files
            .into_iter();
        let (text_files, asset_files) =
            (files.filter(|(path, _)| !is_script(path))).partition(|(path, _)| is_story_file(path));
        let packs = [text_files, asset_files]
            .into_iter()
            .map(|files| self.get_or_build_pack(assets, files));
        (packs.collect::<Result<_>>()).with_context(|| assets.source.name().to_owned())
    }

    fn get_or_build_pack(&self, assets: &StoryAssets<S>, files: PackFiles) -> Result<CachedPack> {
        if let Some(cached_pack) = self
            .packs
            .iter()
            .find(|pack| pack.can_replace(&files, &*assets.source))
        {
            return Ok(cached_pack.clone());
        }
        let bytes = write_pack(&files)?;
        Ok(CachedPack {
            name: format!("{:016x}", hash_bytes(&bytes)),
            files,
            bytes: bytes.into(),
        })
    }
}
