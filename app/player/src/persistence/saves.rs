//! Saves each story once per second, because a phone may terminate a background app at any time.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;

use anyhow::Result;
use bevy::prelude::*;
use picnic_story::Save;

use super::StorageProvider;
use super::storage::{Storage, StoreAccess};
use super::stored_file::{Change, StoredFile};
use crate::schedule::{RestartStory, TrackingStatus};
use crate::session::{LoadedStory, SessionControl, StoryCatalog};

/// A frame longer than this many seconds means that the app was suspended.
const SUSPENSION_THRESHOLD: f32 = 2.0;

#[derive(Resource, Default)]
pub(super) struct SaveFiles {
    /// The save files, keyed by each story's save name.
    files: BTreeMap<String, SaveFile>,
    /// The indices of the stories that have been played since they were saved.
    unsaved_indices: BTreeSet<usize>,
}

struct SaveFile {
    file: StoredFile,
    has_been_read: bool,
    has_been_written: bool,
}

fn get_file_name(story_name: &str) -> String {
    format!("{story_name}.save.ron")
}

fn read_save(file: &mut StoredFile, access: &mut StoreAccess) -> Result<Option<Save>> {
    let name = file.name().to_owned();
    let file_change = file.read_changes(access, |bytes| Save::from_bytes(&name, bytes))?;
    Ok(match file_change {
        Change::Replaced(save) => Some(save),
        Change::Unchanged | Change::Removed => None,
    })
}

/// Reads the save names of the packs in `group`, which share a title, most recent first.
fn read_draft_names(group: &str, access: &mut StoreAccess) -> Result<(StoredFile, Vec<String>)> {
    let mut file = StoredFile::new(format!("{group}.drafts.txt"));
    let parse = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes);
        let names = text.lines().filter(|name| name.starts_with(group));
        Ok::<_, Infallible>(names.map(str::to_owned).collect())
    };
    let names = file.read_changes(access, parse)?.into_value();
    Ok((file, names.unwrap_or_default()))
}

/// Returns the most recent save of an earlier version of a pack. The save named after the bare
/// group is tried last.
fn find_draft_save(loaded_story: &LoadedStory, access: &mut StoreAccess) -> Result<Option<Save>> {
    let Some(group) = &loaded_story.draft_group else {
        return Ok(None);
    };
    for name in read_draft_names(group, access)?.1.iter().chain([group]) {
        let save = read_save(&mut StoredFile::new(get_file_name(name)), access)?;
        if let Some(save) = save.filter(|save| save.is_from_version_of(&loaded_story.story)) {
            return Ok(Some(save));
        }
    }
    Ok(None)
}

fn register_draft(group: &str, name: &str, access: &mut StoreAccess) -> Result<()> {
    let _lock = access.store.lock()?;
    let (mut file, mut names) = read_draft_names(group, access)?;
    names.retain(|existing_name| existing_name != name);
    names.insert(0, name.to_owned());
    file.write(access, names.join("\n"))
}

pub(super) fn sync_saves<K: StorageProvider>(
    time: Res<Time<Real>>,
    tracking: Res<TrackingStatus>,
    mut catalog: ResMut<StoryCatalog>,
    mut session: SessionControl,
    mut saves: ResMut<SaveFiles>,
    mut restarts: MessageReader<RestartStory>,
    mut storage: Storage<K>,
) {
    let SaveFiles {
        files,
        unsaved_indices,
    } = &mut *saves;
    let (current_index, story_count) = catalog.get_index_and_count();
    // A paired studio may have replaced the catalog.
    unsaved_indices.retain(|&index| index < story_count);
    // A parent can restart a story from the shelf, where no mat is tracked.
    if restarts.read().count() > 0 || !tracking.is_lost {
        unsaved_indices.insert(current_index);
    }
    let has_new_story = (catalog.config.stories.iter())
        .filter_map(|story| story.save_name.as_ref())
        .any(|name| !files.contains_key(name));
    if !storage.is_due(has_new_story || tracking.is_lost && !unsaved_indices.is_empty()) {
        return;
    }
    // While this window is idle, it adopts another window's progress.
    let is_idle = tracking.is_lost || time.delta_secs() > SUSPENSION_THRESHOLD;
    for index in 0..story_count {
        let Some(name) = catalog.config.stories[index].save_name.clone() else {
            unsaved_indices.remove(&index);
            continue;
        };
        let save_file = files.entry(name.clone()).or_insert_with(|| SaveFile {
            file: StoredFile::new(get_file_name(&name)),
            has_been_read: false,
            has_been_written: false,
        });
        if save_file.has_been_read && !is_idle && !unsaved_indices.contains(&index) {
            continue;
        }
        _ = storage.with_store(|access| {
            let mut stored_save = read_save(&mut save_file.file, access)?;
            let is_first_read = !save_file.has_been_read;
            if is_first_read && stored_save.is_none() {
                stored_save = find_draft_save(&catalog.config.stories[index], access)?;
            }
            save_file.has_been_read = true;
            let should_resume = if is_first_read {
                !catalog.config.should_ignore_saves
            } else {
                is_idle
            };
            let mut should_write = unsaved_indices.contains(&index);
            if let Some(save) = stored_save {
                // Whichever progress is retained, the stickers of both windows are.
                let stored_stickers = save.get_stickers();
                let stickers = catalog.merge_stickers(index, &stored_stickers, &mut session);
                if should_resume {
                    catalog.restore_save(index, &save, &mut session);
                    catalog.merge_stickers(index, &stickers, &mut session);
                    should_write = stickers != stored_stickers;
                }
            }
            if should_write {
                let group = catalog.config.stories[index].draft_group.as_deref();
                if let Some(group) = group.filter(|_| !save_file.has_been_written) {
                    register_draft(group, &name, access)?;
                }
                let save = catalog.save_suspended_session(index);
                let text = save.unwrap_or_else(|| session.to_save()).to_ron();
                save_file.file.write_in_background(access, text)?;
                save_file.has_been_written = true;
            }
            unsaved_indices.remove(&index);
            Ok(())
        });
    }
}
