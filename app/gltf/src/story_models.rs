//! Loads the models that a story refers to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use image::RgbaImage;
use picnic_story::time::seconds_to_ticks;
use picnic_story::{Diagnostics, Id, ObjectKind, PictureName, Story, Toy};
use unicode_normalization::UnicodeNormalization;

use crate::unknown_name::UnknownNames;
use crate::{Model, limits, read};

/// The longest gesture that a story can define, in seconds.
const MAX_GESTURE_SECONDS: f32 = 60.0;
/// The greatest width or length of a character or picture without a `size`, as a multiple of its
/// default height.
const MAX_DEFAULT_LENGTH: f32 = 1.4;
/// The length of a walkable model or picture without a `size`, in mat widths.
const DEFAULT_WALKABLE_LENGTH: f32 = 0.45;

/// The models of a story's toys: glTF files and cut-out pictures. Clones share the models.
#[derive(Clone, Default)]
pub struct Models {
    /// Each toy that has a model, without its parts.
    entries: Vec<(Toy, Arc<Model>)>,
    memory_bytes: usize,
}

impl Models {
    /// Loads every glTF model. `paths` lists the files in the story's directory, with `/`
    /// separators, and `read_file` is called only with those. `directory` is used only in error
    /// messages.
    pub fn load(
        story: &Story,
        directory: &str,
        paths: &[&str],
        mut read_file: impl FnMut(&str) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let (mut models, mut loaded) = (Self::default(), Vec::<(_, Arc<Model>)>::new());
        for (toy, path) in resolve_model_paths(story, paths)? {
            let key = (path, &toy.model_options);
            if let Some((_, model)) = loaded.iter().find(|entry| entry.0 == key) {
                models.insert(toy, model.clone());
                continue;
            }
            let full_path = || format!("{directory}/{path}");
            (limits::MODEL_LIMIT.check_count(loaded.len() + 1)).with_context(full_path)?;
            let bytes = read_file(path)?;
            let model = Model::read_with_options(path, &bytes, key.1, &mut |external_path| {
                read_file(
                    find_path(paths, external_path)
                        .context("file not found in the story's directory")?,
                )
            });
            let model = model.map_err(|error| match error.downcast::<UnknownNames>() {
                Ok(names) => Diagnostics::from_diagnostics(&story.sources, names.0).into(),
                Err(error) => error.context(full_path()),
            })?;
            loaded.push((key, models.add_model(toy, model).with_context(full_path)?));
        }
        Ok(models)
    }

    /// Adds a cut-out for each toy that has a picture, which `decode_picture` returns.
    pub fn load_pictures(
        &mut self,
        story: &Story,
        decode_picture: impl Fn(&PictureName) -> Result<RgbaImage>,
    ) -> Result<()> {
        let mut picture_count = 0;
        for (_, toy) in story.toys.iter() {
            let Some(name) = toy.picture.as_ref().filter(|_| self.get(toy).is_none()) else {
                continue;
            };
            let cite_name = || name.origin.format_citation(&story.sources);
            (limits::PICTURE_LIMIT.add_and_check(&mut picture_count, 1)).with_context(cite_name)?;
            Model::from_picture(decode_picture(name)?, toy.is_walkable)
                .and_then(|model| self.add_model(toy, model))
                .with_context(cite_name)?;
        }
        Ok(())
    }

    fn add_model(&mut self, toy: &Toy, model: Model) -> Result<Arc<Model>> {
        self.memory_bytes += model.estimate_memory_bytes();
        limits::TOTAL_MEGABYTE_LIMIT.check_count(self.memory_bytes >> 20)?;
        let model = Arc::new(model);
        self.insert(toy, model.clone());
        Ok(model)
    }

    fn insert(&mut self, toy: &Toy, model: Arc<Model>) {
        let key = Toy {
            model: toy.model.clone(),
            model_options: toy.model_options.clone(),
            picture: toy.picture.clone(),
            is_walkable: toy.is_walkable,
            ..Toy::default()
        };
        self.entries.push((key, model));
    }

    /// Sets what `story` leaves to its models: the duration of each gesture that only a clip
    /// defines, and the default size of each object that is long or wide.
    pub fn fit_story(&self, story: &mut Story) {
        let mut durations = BTreeMap::new();
        for (toy, model) in &self.entries {
            for mapping in &toy.model_options.clips {
                if let Some((gesture, clip)) =
                    mapping.defined_gesture.zip(model.find_clip(&mapping.name))
                {
                    let seconds = model.clips[clip].duration_seconds.min(MAX_GESTURE_SECONDS);
                    let ticks = durations.entry(gesture.index()).or_default();
                    // A single-frame pose keeps the gesture's default duration.
                    if seconds > 0.1 {
                        *ticks = seconds_to_ticks(seconds).max(*ticks);
                        story.gestures.get_mut(gesture).duration_ticks = *ticks;
                    }
                }
            }
        }
        for id in (0..story.objects.names().count()).map(Id::new) {
            let object = story.objects.get_mut(id);
            let appearance = &mut object.appearance;
            let toy = &appearance.toy;
            let Some([width, _, depth]) = self.get(toy).map(|model| model.size()) else {
                continue;
            };
            if !appearance.has_default_size {
                continue;
            } else if toy.is_walkable {
                appearance.size = DEFAULT_WALKABLE_LENGTH / width.max(depth);
            } else if object.kind == ObjectKind::Character || toy.picture.is_some() {
                appearance.size *= (MAX_DEFAULT_LENGTH / width.max(depth)).min(1.0);
            }
        }
    }

    /// Returns the `paths` that [`Models::load`] needs, as far as the files from `get_file_bytes`
    /// show. A model names its own buffers and images, so call this again after fetching it.
    /// Missing or invalid files are left for `load` to report.
    pub fn list_required_files<'p, 'b>(
        story: &Story,
        paths: &[&'p str],
        get_file_bytes: impl Fn(&str) -> Option<&'b [u8]>,
    ) -> BTreeSet<&'p str> {
        let mut files = BTreeSet::new();
        for (_, path) in resolve_model_paths(story, paths).unwrap_or_default() {
            files.insert(path);
            let external_paths =
                get_file_bytes(path).and_then(|bytes| read::list_external_files(path, bytes).ok());
            files.extend(
                external_paths
                    .iter()
                    .flatten()
                    .filter_map(|external_path| find_path(paths, external_path)),
            );
        }
        files
    }

    /// Returns each file that the story's models use, by path, with only the rendered data and the
    /// copyright and licence notices. `strip_image` rewrites one PNG or JPEG. [`Models::load`]
    /// reads the same models from the result.
    pub fn strip_metadata(
        story: &Story,
        paths: &[&str],
        read_file: impl Fn(&str) -> Result<Vec<u8>>,
        strip_image: impl Fn(&[u8]) -> Result<Vec<u8>>,
    ) -> Result<BTreeMap<String, Vec<u8>>> {
        let resolve_path = |path: &str| {
            let resolved =
                find_path(paths, path).context("file not found in the story's directory")?;
            Ok(resolved.to_owned())
        };
        let mut stripper = read::MetadataStripper {
            resolve_path: &resolve_path,
            read_file: &read_file,
            strip_image: &strip_image,
            output: BTreeMap::new(),
        };
        let model_paths = resolve_model_paths(story, paths)?
            .into_iter()
            .map(|(_, path)| path);
        for path in model_paths.collect::<BTreeSet<_>>() {
            stripper.strip_model(path).context(path.to_owned())?;
        }
        Ok(stripper.output)
    }

    /// Returns the model of `toy`, or `None` if it has only parts.
    pub fn get(&self, toy: &Toy) -> Option<&Arc<Model>> {
        toy.mesh_file()?;
        let is_match = |key: &Toy| {
            (&key.model, &key.picture, key.is_walkable)
                == (&toy.model, &toy.picture, toy.is_walkable)
                && key.model_options == toy.model_options
        };
        (self.entries.iter().find(|entry| is_match(&entry.0))).map(|entry| &entry.1)
    }
}

/// Returns each toy that has a glTF model, with the matching entry of `paths`.
fn resolve_model_paths<'s, 'p>(
    story: &'s Story,
    paths: &[&'p str],
) -> Result<Vec<(&'s Toy, &'p str)>> {
    let cause = "no such model file in the story's directory";
    (story
        .toys
        .iter()
        .filter_map(|(_, toy)| Some((toy, toy.model.as_ref()?))))
    .map(|(toy, name)| Ok((toy, story.find_file(name, paths, cause)?)))
    .collect()
}

/// Prefers an exact match, then ignores case and Unicode normalisation, which vary between file
/// systems.
fn find_path<'p>(paths: &[&'p str], requested_path: &str) -> Option<&'p str> {
    let normalise = |path: &str| path.nfc().collect::<String>().to_lowercase();
    let (exact_match, requested_path) = (
        paths.iter().find(|&&candidate| candidate == requested_path),
        normalise(requested_path),
    );
    (exact_match.or_else(|| {
        paths
            .iter()
            .find(|candidate| normalise(candidate) == requested_path)
    }))
    .copied()
}
