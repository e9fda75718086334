//! One story's files in a site, and its entry in the page's manifest.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::path::Path;
use std::thread;

use anyhow::{Context, Result};
use picnic_assets::AssetSource;
use picnic_compiler::catalogues::list_app_languages;
use picnic_locale::fonts::needs_extended_font;
use picnic_locale::{Localizer, find_best_language, format_language_tag};
use picnic_print::{MatUrl, PaperSize, list_tile_objects, render_story_pdfs};
use picnic_story::{PictureName, Story};
use serde::Serialize;

use super::artwork::{Artwork, encode_jpeg, list_cover_objects};
use super::download_plan::build_archives;
use super::site_files::SiteFiles;
use crate::loader::{self, StoryAssets};
use crate::portraits::PortraitRenderer;
use crate::print;

pub struct SiteStory {
    /// Identifies the story in `?story=NAME`, and names its save.
    pub name: String,
    assets: StoryAssets,
}

type PrintPaths = BTreeMap<&'static str, String>;

/// `SiteStory` in web/src/manifest.d.ts.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ManifestEntry {
    name: String,
    title: String,
    language: String,
    translated_titles: BTreeMap<String, String>,
    needs_font: bool,
    cover_path: String,
    mat_path: String,
    print_paths: PrintPaths,
    translated_print_paths: BTreeMap<String, PrintPaths>,
    has_cards: bool,
    has_tiles: bool,
    archive_path: String,
    marker_keys: Vec<String>,
    recording_paths: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    translated_recording_paths: BTreeMap<String, Vec<String>>,
}

impl ManifestEntry {
    /// Returns the files without which the story cannot start.
    pub fn list_offline_paths(&self) -> impl Iterator<Item = String> {
        let paths = [&self.cover_path, &self.archive_path].into_iter();
        paths.chain(self.recording_paths.first()).cloned()
    }
}

impl SiteStory {
    /// Loads the story at `path`. It takes the name of its directory, or of its pack's file.
    pub fn open(path: &Path) -> Result<Self> {
        let assets = loader::open_story(path)?;
        let name = (assets.source.get_site_name())
            .or_else(|| path.file_stem()?.to_str())
            .with_context(|| format!("{} needs a name that is valid UTF-8", path.display()))?;
        let name = name.to_owned();
        Ok(Self { name, assets })
    }

    pub fn get_story(&self) -> &Story {
        &self.assets.story
    }

    pub fn get_title(&self) -> &str {
        &self.assets.story.title
    }

    pub fn load_artwork(&self, renderer: &mut PortraitRenderer) -> Result<Artwork> {
        let mat = self.assets.load_mat_image()?.into_working_size();
        let cover_objects = list_cover_objects(&self.assets.story);
        let mut objects = list_tile_objects(&self.assets.story);
        objects.retain(|object| !cover_objects.contains(object));
        objects.extend(&cover_objects);
        let consequence = "the covers and the icon show only the mat, and any tiles only names";
        let portraits = renderer.render_or_warn(&self.assets, &objects, consequence);
        Ok(Artwork {
            mat,
            cover_objects,
            portraits: objects.into_iter().zip(portraits).collect(),
        })
    }

    /// Adds the story to `files`. `markers` is the manifest's map of the built-in markers. The
    /// PDFs are in the story's language, and in that of each of `localizers`.
    pub fn add_files(
        &self,
        files: &mut SiteFiles,
        artwork: &Artwork,
        markers: &BTreeMap<String, String>,
        site_url: Option<MatUrl>,
        localizers: &[Localizer],
    ) -> Result<ManifestEntry> {
        let (name, assets, story) = (self.name.as_str(), &self.assets, &self.assets.story);
        let story_url = site_url.map(|url| print::format_story_url(url, name));
        let url = story_url.as_deref().map(MatUrl::parse).transpose()?;
        // Another story's translation of the app is not available to this one's PDFs.
        let app_languages = list_app_languages(&[story]);
        let other_languages =
            (localizers.iter().map(|texts| texts.language.as_str())).filter(|code| {
                !story.is_own_language(code)
                    && find_best_language(&[code], &app_languages).is_some()
            });
        let print_languages = [None].into_iter().chain(other_languages.map(Some));
        let (pdfs, archives) = thread::scope(|scope| {
            let archives = scope.spawn(|| build_archives(name, assets));
            let render_pdfs = |language| {
                let papers = [PaperSize::A4, PaperSize::Letter];
                let get_portraits = |objects: &[_]| artwork.get_portraits(objects);
                Ok((
                    language,
                    render_story_pdfs(assets, papers, url, language, get_portraits)?,
                ))
            };
            let pdfs: Result<Vec<_>> = print_languages.map(render_pdfs).collect();
            (
                pdfs,
                archives.join().unwrap_or_else(|panic| resume_unwind(panic)),
            )
        });
        let (pdfs, archives) = (pdfs?, archives?);

        let mut marker_keys = Vec::new();
        for picture_name in story.iter_picture_names() {
            marker_keys.extend(self.find_marker_key(picture_name)?);
        }
        let built_in_mat_path = self
            .find_marker_key(&story.mat)?
            .and_then(|key| markers.get(&key));
        let mat_path = match built_in_mat_path {
            Some(path) => path.clone(),
            None => files.add_asset(name, "mat", "jpg", encode_jpeg(artwork.mat.rgb(), 90)?),
        };
        let (mut print_paths, mut translated_print_paths) = (PrintPaths::new(), BTreeMap::new());
        for (language, pdfs) in pdfs {
            let paths = match language {
                Some(tag) => translated_print_paths.entry(tag.to_owned()).or_default(),
                None => &mut print_paths,
            };
            for (paper, pdf) in ["a4", "letter"].into_iter().zip(pdfs) {
                paths.insert(paper, files.add_print(name, paper, language, pdf));
            }
        }
        let translate_title = |code| {
            (
                format_language_tag(code),
                story.translate(&story.title, code).to_owned(),
            )
        };
        // No host gives a `.bin` file a `Content-Encoding`, so the page receives the same bytes from
        // any of them.
        let mut add_recordings = |archives: Vec<_>| {
            let add_archive = |archive| files.add_asset(name, "voices", "bin", archive);
            archives.into_iter().map(add_archive).collect::<Vec<_>>()
        };
        let recording_paths = add_recordings(archives.recordings);
        let translated_recording_paths = (archives.translated_recordings.into_iter())
            .map(|(tag, archives)| (tag, add_recordings(archives)))
            .collect();
        Ok(ManifestEntry {
            name: name.to_owned(),
            title: story.title.clone(),
            language: format_language_tag(&story.language),
            translated_titles: story.languages().map(translate_title).collect(),
            needs_font: story
                .list_translatable_texts()
                .into_iter()
                .any(needs_extended_font),
            cover_path: files.add_asset(name, "cover", "jpg", artwork.render_cover()?),
            mat_path,
            print_paths,
            translated_print_paths,
            has_cards: !story.cards.is_empty(),
            has_tiles: !story.deck().is_empty(),
            archive_path: files.add_asset(name, "story", "bin", archives.required_files),
            marker_keys,
            recording_paths,
            translated_recording_paths,
        })
    }

    /// Returns the path under which the player reads the picture, if that is a built-in marker.
    fn find_marker_key(&self, picture_name: &PictureName) -> Result<Option<String>> {
        let source = &self.assets.source;
        let image_name = source.resolve_image(&self.assets.story, picture_name)?;
        let marker_name = source
            .list_built_in_images()
            .find(|&name| name == image_name);
        Ok(marker_name.map(|name| format!("markers/{name}/{name}.webp")))
    }
}
