//! Resolves a story's music and its own sound effects to built-in tunes and files.

use anyhow::{Context, Result, ensure};
use picnic_audio::{Clip, Tune};
use picnic_story::diagnostic::{Diagnostic, suggest_name};
use picnic_story::model::normalize_name;
use picnic_story::{Diagnostics, FileName, Id, SOUNDS, Story};

use crate::file_names::{fold_path, get_original_path, is_in_directory, split_audio_extension};

/// Maximum duration of a sound effect, which is decoded within one frame.
const MAX_EFFECT_SECONDS: f32 = 60.0;

/// The source of one of [`Story::music_tracks`].
#[derive(Clone, Debug, PartialEq)]
pub enum Music {
    /// A tune that is synthesised on demand.
    BuiltIn(Tune),
    /// The path of an audio file.
    File(String),
}

/// The sources of a story's music and sound effects. The player decodes a file when it is needed,
/// so a site need not download it before the story starts.
#[derive(Clone, Debug, Default)]
pub struct Sounds {
    music_tracks: Vec<Music>,
    effect_paths: Vec<String>,
}

/// The differences between looking up music and looking up an effect.
struct SoundCategory<'a> {
    description: &'a str,
    /// A file in this directory is preferred to others of its name.
    directory: &'a str,
    built_in_names: &'a [&'a str],
}

impl Sounds {
    /// Finds each track and effect of `story` among `paths`, without reading any file.
    pub fn resolve(story: &Story, paths: &[&str]) -> Result<Self, Diagnostics> {
        let tune_names = Tune::ALL.map(Tune::name);
        let music = SoundCategory {
            description: "tune",
            directory: "music",
            built_in_names: &tune_names,
        };
        let effects = SoundCategory {
            description: "sound",
            directory: "sounds",
            built_in_names: &SOUNDS,
        };
        let (mut sounds, mut diagnostics) = (Self::default(), Vec::new());
        for (_, name) in story.music_tracks.iter() {
            let tune = (Tune::ALL.into_iter())
                .find(|tune| tune.name().eq_ignore_ascii_case(name.as_str()));
            match tune.map_or_else(
                || music.find_file(name, paths).map(Music::File),
                |tune| Ok(Music::BuiltIn(tune)),
            ) {
                Ok(track) => sounds.music_tracks.push(track),
                Err(diagnostic) => diagnostics.push(diagnostic),
            }
        }
        for (_, name) in story.sound_files.iter() {
            match effects.find_file(name, paths) {
                Ok(path) => sounds.effect_paths.push(path),
                Err(diagnostic) => diagnostics.push(diagnostic),
            }
        }
        match diagnostics.is_empty() {
            true => Ok(sounds),
            false => Err(Diagnostics::from_diagnostics(&story.sources, diagnostics)),
        }
    }

    /// Checks the headers and the duration of the file at `path`, one of [`Sounds::paths`].
    pub fn validate_file(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let seconds = Clip::read_duration(bytes).context(path.to_owned())?;
        ensure!(
            seconds <= MAX_EFFECT_SECONDS
                || self
                    .iter_effect_paths()
                    .all(|effect_path| effect_path != path),
            "{path} lasts {:.0} s, over the limit of {MAX_EFFECT_SECONDS} s for a sound effect; shorten it, or play it as music",
            seconds.ceil()
        );
        Ok(())
    }

    /// Returns the source of `track`, an entry of [`Story::music_tracks`].
    pub fn get_music(&self, track: Id<FileName>) -> Option<&Music> {
        self.music_tracks.get(track.index())
    }

    /// Returns the path of `effect`, an entry of [`Story::sound_files`].
    pub fn get_effect_path(&self, effect: Id<FileName>) -> Option<&str> {
        self.effect_paths.get(effect.index()).map(String::as_str)
    }

    /// Yields the path of each effect. Two names may resolve to one path.
    pub fn iter_effect_paths(&self) -> impl Iterator<Item = &str> {
        self.effect_paths.iter().map(String::as_str)
    }

    /// Returns the distinct paths of the effects, and then of the music.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let music_paths = self.music_tracks.iter().filter_map(|track| match track {
            Music::BuiltIn(_) => None,
            Music::File(path) => Some(path.as_str()),
        });
        let mut seen_paths = std::collections::BTreeSet::new();
        (self.iter_effect_paths().chain(music_paths)).filter(move |path| seen_paths.insert(*path))
    }
}

impl SoundCategory<'_> {
    /// Returns the file that `name` gives by its path or, outside `voices/`, by its file name or stem.
    fn find_file(&self, name: &FileName, paths: &[&str]) -> Result<String, Diagnostic> {
        let expected_path = fold_path(name.as_str());
        let expected_stem = normalize_name(&expected_path);
        let rank_path = |path: &str| {
            let original_path = fold_path(get_original_path(path));
            let (path_stem, _) = split_audio_extension(&original_path)?;
            if original_path == expected_path || fold_path(path) == expected_path {
                return Some(0);
            }
            let ends_with_name =
                |text: &str| format!("/{text}").ends_with(&format!("/{expected_path}"));
            let stem = normalize_name(get_file_name(path_stem));
            let name_rank = match ends_with_name(&original_path) || ends_with_name(path_stem) {
                true => 1,
                false if !stem.is_empty() && stem == expected_stem => 3,
                false => return None,
            };
            let directory_rank = u8::from(!is_in_directory(path, self.directory));
            (!is_in_directory(path, "voices")).then_some(name_rank + directory_rank)
        };
        // A story has thousands of recordings, of which only a full path can name one.
        let may_be_recording = expected_path.starts_with("voices/");
        let paths = (paths.iter().copied())
            .filter(|path| may_be_recording || !is_in_directory(path, "voices"));
        let paths: Vec<_> = paths
            .filter(|path| split_audio_extension(path).is_some())
            .collect();
        let mut matches: Vec<_> = (paths.iter())
            .filter_map(|&path| Some((rank_path(path)?, path)))
            .collect();
        matches.sort_unstable_by_key(|&(rank, path)| (rank, path != name.as_str(), path));
        let (message, help) = match matches[..] {
            [(rank @ 1.., first_path), (second_rank, second_path), ..] if rank == second_rank => (
                format!(
                    "`{}` may be either {first_path} or {second_path}",
                    name.as_str()
                ),
                Some(format!(
                    "write the whole path, such as `{first_path}`, or delete one of the files"
                )),
            ),
            [(_, path), ..] => return Ok(path.to_owned()),
            [] => (
                format!(
                    "`{}` is neither a built-in {} nor an M4A, MP3, FLAC, WAV or Ogg file in the story's directory",
                    name.as_str(),
                    self.description
                ),
                self.suggest_sound(&expected_path, &paths),
            ),
        };
        Err(Diagnostic {
            span: name.origin,
            message,
            help,
        })
    }

    /// Suggests a built-in name or a file's, with an extension only if `input` has one.
    fn suggest_sound(&self, input: &str, paths: &[&str]) -> Option<String> {
        let file_names = paths.iter().map(|path| {
            let path = get_original_path(path);
            let stem = split_audio_extension(path).filter(|_| !input.contains('.'));
            let name = stem.map_or(path, |(stem, _)| stem);
            if input.contains('/') {
                name
            } else {
                get_file_name(name)
            }
        });
        suggest_name(input, file_names.chain(self.built_in_names.iter().copied()))
    }
}

fn get_file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}
