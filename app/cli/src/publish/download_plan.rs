//! Divides a story's files into the archives that the page downloads. web/src/archive.ts reads them.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::Result;
use lzma_rust2::{CheckType, XzOptions, XzWriter};
use picnic_assets::AssetSource;
use picnic_assets::pack::{MediaConverter, PackContents, collect_files};
use picnic_locale::format_language_tag;

use super::privacy::remove_private_data;
use super::site_files::hash_bytes;
use crate::loader::StoryAssets;
use crate::recording_messages::warn_of_reworded_recordings;

/// The entry of the story's archive that lists the names in each of its recording archives.
const RECORDING_LIST_NAME: &str = "recordings.json";
/// The number of recordings that are downloaded before a story starts.
const OPENING_RECORDING_COUNT: usize = 12;
/// Later archives hold at least this many recordings, and on average twice as many.
const MIN_RECORDING_COUNT: usize = 24;
/// A larger archive is mostly pictures and sound, on which a thorough search is slow and useless.
const MAX_THOROUGH_BYTES: usize = 2 << 20;

/// A story's files, in the order in which they are needed.
pub struct StoryArchives {
    /// The files that opening the story may read, under xz.
    pub required_files: Vec<u8>,
    /// The audio, which is read only when it plays: the opening lines, the sound effects, the other
    /// lines, and each track of music. The page waits only for the first archive.
    pub recordings: Vec<Vec<u8>>,
    /// The lines of each translation, by language tag. Only a visitor who hears it downloads them.
    pub translated_recordings: BTreeMap<String, Vec<Vec<u8>>>,
}

/// Archives the files that a pack of the story would hold, except its test scripts and private data, under
/// `stories/NAME/`.
pub fn build_archives(name: &str, assets: &StoryAssets) -> Result<StoryArchives> {
    let PackContents {
        mut files,
        packed_paths,
    } = collect_files(assets, &mut MediaConverter::for_site())?;
    warn_of_reworded_recordings(assets);
    for (_, path) in assets.source.list_scripts() {
        files.remove(path);
    }
    for path in remove_private_data(&mut files) {
        writeln!(
            io::stderr(),
            "note: {}/{path} is not published; if it is a licence, move it to a directory named licenses",
            assets.source.name()
        )?;
    }
    let to_bundle_path = |path: &str| format!("stories/{name}/{path}");
    let mut take_file = |path: &str| {
        let path = &packed_paths[path];
        Some((to_bundle_path(path), files.remove(path)?))
    };
    let story = &assets.story;
    let (mut own_recordings, mut translations) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for recording in assets.recordings.list_by_priority(story.clone()) {
        let recordings = match recording.line.language {
            Some(id) => {
                (translations.entry(format_language_tag(story.languages.name(id)))).or_default()
            }
            None => &mut own_recordings,
        };
        recordings.extend(take_file(&recording.path));
    }
    let effects: Vec<_> = assets
        .sounds
        .iter_effect_paths()
        .filter_map(&mut take_file)
        .collect();
    let music_tracks: Vec<_> = assets.sounds.paths().filter_map(take_file).collect();
    let mut groups = group_recordings(&own_recordings);
    if groups.is_empty() && !(effects.is_empty() && music_tracks.is_empty()) {
        groups.push(&[]);
    }
    if !effects.is_empty() {
        groups.insert(1, &effects);
    }
    groups.extend(music_tracks.chunks(1));
    let translated_groups: BTreeMap<_, _> = (translations.iter())
        .map(|(tag, recordings)| (tag, group_recordings(recordings)))
        .collect();
    let names_by_group: Vec<Vec<_>> = (groups.iter().chain(translated_groups.values().flatten()))
        .map(|group| group.iter().map(|(path, _)| path).collect())
        .collect();

    let mut required_entries: Vec<_> = (files.into_iter())
        .map(|(path, bytes)| (to_bundle_path(&path), bytes))
        .collect();
    let recording_list = serde_json::to_vec(&names_by_group)?;
    required_entries.push((RECORDING_LIST_NAME.to_owned(), recording_list.into()));
    let encode_groups = |groups: Vec<_>| {
        groups
            .into_iter()
            .map(encode_archive)
            .collect::<Result<_>>()
    };
    Ok(StoryArchives {
        required_files: compress_xz(&encode_archive(&required_entries)?)?,
        recordings: encode_groups(groups)?,
        translated_recordings: (translated_groups.into_iter())
            .map(|(tag, groups)| Ok((tag.clone(), encode_groups(groups)?)))
            .collect::<Result<_>>()?,
    })
}

/// Splits `recordings` after the opening, and then where a path's hash says so. Adding or removing a
/// line therefore leaves most archives unchanged.
fn group_recordings<T>(recordings: &[(String, T)]) -> Vec<&[(String, T)]> {
    let (opening, rest) = recordings.split_at(recordings.len().min(OPENING_RECORDING_COUNT));
    let mut group_size = 0;
    let later_groups = rest.split_inclusive(|(path, _)| {
        group_size += 1;
        let is_boundary = group_size >= MIN_RECORDING_COUNT
            && hash_bytes(path.as_bytes()).is_multiple_of(MIN_RECORDING_COUNT as u64);
        if is_boundary {
            group_size = 0;
        }
        is_boundary
    });
    let groups = std::iter::once(opening).chain(later_groups);
    groups.filter(|group| !group.is_empty()).collect()
}

/// Returns one line of JSON that lists each entry's name and size, followed by the contents.
fn encode_archive(entries: &[(String, impl AsRef<[u8]>)]) -> Result<Vec<u8>> {
    let header: Vec<_> = (entries.iter())
        .map(|(name, bytes)| (name, bytes.as_ref().len()))
        .collect();
    let mut archive = serde_json::to_vec(&header)?;
    archive.push(b'\n');
    for (_, bytes) in entries {
        archive.extend_from_slice(bytes.as_ref());
    }
    Ok(archive)
}

/// The page's decoder allocates the whole dictionary, and supports only CRC32.
fn compress_xz(bytes: &[u8]) -> Result<Vec<u8>> {
    let preset = if bytes.len() > MAX_THOROUGH_BYTES {
        0
    } else {
        6
    };
    let mut options = XzOptions::with_preset(preset);
    options.set_check_sum_type(CheckType::Crc32);
    options.lzma_options.dict_size = 1 << 20;
    // Text has no alignment.
    options.lzma_options.pb = 0;
    let mut writer = XzWriter::new(Vec::new(), options)?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_keep_the_order_and_mostly_survive_a_new_line() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut group_count, mut changed_count) = (0, 0);
        for _ in 0..50 {
            let recordings: Vec<_> = (0..random.usize(13..1500))
                .map(|_| (format!("{}.ogg", random.u64(..)), ()))
                .collect();
            let groups = group_recordings(&recordings);
            assert_eq!(groups.concat(), recordings);
            assert_eq!(groups[0].len(), OPENING_RECORDING_COUNT);
            let middle_groups = &groups[1..groups.len() - 1];
            assert!(
                middle_groups
                    .iter()
                    .all(|group| group.len() >= MIN_RECORDING_COUNT)
            );

            let mut edited_recordings = recordings.clone();
            edited_recordings.insert(random.usize(..recordings.len()), ("new.ogg".into(), ()));
            let edited_groups = group_recordings(&edited_recordings);
            group_count += groups.len();
            changed_count += edited_groups
                .iter()
                .filter(|group| !groups.contains(group))
                .count();
        }
        assert!(
            changed_count * 8 < group_count,
            "{changed_count} of {group_count}"
        );
    }
}
