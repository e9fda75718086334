//! Saves and episodes: conversion between the runtime's state and the schemas in [`crate::format`].

mod blackboard;
mod cursor;
mod domino_game;
mod episode;

use std::borrow::Borrow;
use std::sync::Arc;

use blackboard::{restore_board, store_board};
use cursor::{restart_instance, restore_instance, store_instance};
use domino_game::{restore_game, store_game};
pub use episode::Episode;

use crate::diagnostic::Diagnostics;
use crate::format::parse_versioned;
use crate::format::save::{
    SAVE_VERSION, SaveFile, StoredArcState, StoredBlackboard, StoredFlashback, StoredRng,
    StoredSnapshot,
};
use crate::history::PlayHistory;
use crate::model::{Story, StoryArc};
use crate::random::SeededRng;
use crate::recovery::{EditStatus, recover_state};
use crate::state::{ArcState, Blackboard, BlackboardSnapshot, Flashback, SceneInstance, State};
use crate::sticker_collection::StickerCollection;
use crate::tree;

/// A saved playthrough. Restoring matches names, initialises new entries and restarts scenes whose
/// text has changed; a dialogue keeps its beat and line. If an edit has made every ending
/// unreachable, the nearest state that can finish is used.
#[derive(Clone, Debug)]
pub struct Save {
    file: SaveFile,
    /// [`Logger::offer_tick`](crate::Logger::offer_tick), so that a choice is timed across runs.
    pub offer_tick: Option<u64>,
}

impl Save {
    /// Serialises the save as RON.
    pub fn to_ron(&self) -> String {
        let file = SaveFile {
            offer_tick: self.offer_tick,
            ..self.file.clone()
        };
        let options = ron::Options::default().without_recursion_limit();
        let text = options.to_string(&file);
        text.expect("every field of SaveFile should be serialisable as RON")
    }

    /// Parses the output of [`Save::to_ron`]. `path` appears in diagnostics.
    pub fn from_bytes(path: &str, bytes: &[u8]) -> Result<Self, Diagnostics> {
        let mut file: SaveFile = parse_versioned(path, bytes, SAVE_VERSION)?;
        let offer_tick = file.offer_tick.take();
        Ok(Self { file, offer_tick })
    }

    /// Returns true if `story` has at least half of this save's arcs, which distinguishes an edited
    /// version from another story with the same title.
    pub fn is_from_version_of(&self, story: &Story) -> bool {
        let arc_names = self.file.arcs.keys();
        let shared_arcs = arc_names.filter(|name| story.arcs.find(name).is_some());
        2 * shared_arcs.count() >= self.file.arcs.len()
    }

    pub(crate) fn from_state(
        story: &Story,
        (state, history): (&State, &PlayHistory),
        rng: &SeededRng,
        tick_count: u64,
    ) -> Self {
        let board = &state.board;
        let stored_board = store_board(story, board);
        let memories = story.memories.names().zip(&board.memories);
        let memories = memories.filter_map(|(name, snapshot)| {
            let snapshot = snapshot.as_ref()?;
            Some((name.to_owned(), store_snapshot(story, snapshot)))
        });
        let flashback = board.flashback.as_ref().map(|flashback| StoredFlashback {
            snapshot: store_snapshot(story, &flashback.snapshot),
            remaining_ticks: flashback.remaining_ticks,
            pause_ticks: flashback.pause_ticks,
        });
        let arcs = story.arcs.names().zip(&state.arcs);
        let arcs = arcs.map(|(name, arc)| (name.to_owned(), store_arc(story, arc)));
        let get_choice_name = |&choice| story.choices.name(choice).to_owned();
        let file = SaveFile {
            version: SAVE_VERSION,
            tick_count,
            rng: StoredRng(rng.state()),
            ending: state.ending(story).map(str::to_owned),
            variables: stored_board.variables,
            objects: stored_board.objects,
            speech: stored_board.speech,
            offered_choices: board.offered_choices.iter().map(get_choice_name).collect(),
            played_beats: stored_board.played_beats,
            domino_game: board
                .domino_game
                .as_ref()
                .map(|game| store_game(story, game)),
            memories: memories.collect(),
            flashback,
            arcs: arcs.collect(),
            needs_tick: state.needs_tick,
            offer_tick: None,
            story_fingerprint: Some(story.fingerprint),
            music: (board.music != story.initial_music).then(|| {
                let track_name = board.music.map(|track| story.music_tracks.name(track));
                track_name.unwrap_or_default().to_owned()
            }),
            earlier_variables: history.variables.clone(),
            earlier_endings: history.endings.clone(),
            stickers: history.stickers.names.clone(),
            sticker_generation: Some(history.stickers.generation).filter(|&count| count > 0),
        };
        Self {
            file,
            offer_tick: None,
        }
    }

    /// Returns the history with which the saved play started.
    pub(crate) fn get_history(&self) -> PlayHistory {
        PlayHistory {
            variables: self.file.earlier_variables.clone(),
            endings: self.file.earlier_endings.clone(),
            stickers: self.get_stickers(),
        }
    }

    /// Returns the stickers that have been earned. A save that records none has those of its endings.
    pub fn get_stickers(&self) -> StickerCollection {
        let mut stickers = StickerCollection {
            names: self.file.stickers.clone(),
            generation: self.file.sticker_generation.unwrap_or_default(),
        };
        if stickers == StickerCollection::default() {
            for ending in self.file.earlier_endings.iter().chain(&self.file.ending) {
                stickers.insert(ending);
            }
        }
        stickers
    }

    /// Returns the state, the random generator and the tick count for `story`.
    pub(crate) fn restore(&self, story: &Story) -> (State, SeededRng, u64) {
        let file = &self.file;
        let rng = SeededRng::new(file.rng.0);
        let mut state = State::new(story);
        state.board = restore_main_board(story, file);
        let history = self.get_history();
        history.count_endings(story, &mut state.board);
        for (id, arc) in story.arcs.iter() {
            if let Some(stored) = file.arcs.get(story.arcs.name(id)) {
                state.arcs[id.index()] = restore_arc(story, arc, stored, &state.board);
            }
        }
        // An edit may have left steps ready to run, with no timer to wake them.
        let mut probe = state.clone();
        let events = &mut Vec::new();
        tree::run_passes(&mut probe, story, None, &mut rng.clone(), events, None);
        if let Some(flashback) = &mut probe.board.flashback {
            flashback.tick(story, events);
        }
        if file.tick_count > 0 || !file.needs_tick {
            state.board.copy_pass_outputs_from(&probe.board);
        }
        state.needs_tick = false;
        state.needs_tick = file.needs_tick || probe != state;
        if let Some(edit_status) = self.detect_edit(story, &state, &rng) {
            state = recover_state(
                story,
                history.create_initial_state(story),
                state,
                edit_status,
            );
        }
        (state, rng, file.tick_count)
    }

    /// Returns `None` if `story` is the version that wrote this save. `state` and `rng` are the
    /// restored values.
    fn detect_edit(&self, story: &Story, state: &State, rng: &SeededRng) -> Option<EditStatus> {
        if let Some(fingerprint) = self.file.story_fingerprint {
            return (fingerprint != story.fingerprint).then_some(EditStatus::Confirmed);
        }
        // Without a fingerprint, edits are detected by serialising the restored state again.
        let mut rewritten = Self::from_state(
            story,
            (state, &self.get_history()),
            rng,
            self.file.tick_count,
        );
        rewritten.file.needs_tick = self.file.needs_tick;
        rewritten.file.story_fingerprint = None;
        rewritten.file.stickers.clone_from(&self.file.stickers);
        Some(match rewritten.to_ron() == self.to_ron() {
            true => EditStatus::Possible,
            false => EditStatus::Confirmed,
        })
    }
}

fn restore_main_board(story: &Story, file: &SaveFile) -> Blackboard {
    let stored_board = StoredBlackboard {
        variables: file.variables.clone(),
        objects: file.objects.clone(),
        speech: file.speech.clone(),
        played_beats: file.played_beats.clone(),
    };
    let mut board = restore_board(story, &stored_board);
    for (name, stored) in &file.memories {
        if let Some(memory) = story.memories.find(name) {
            board.memories[memory.index()] = restore_memory(story, stored);
        }
    }
    if let Some(stored) = &file.flashback {
        board.flashback = restore_flashback(story, stored).map(Box::new);
    }
    if let Some(stored) = &file.domino_game {
        board.domino_game = restore_game(story, stored);
    }
    match file.music.as_deref() {
        Some("") => board.music = None,
        Some(name) => board.music = story.music_tracks.find(name).or(board.music),
        None => {}
    }
    board.ending = file
        .ending
        .as_ref()
        .and_then(|name| story.endings.find(name));
    let choice_names = file.offered_choices.iter();
    let choices = choice_names.filter_map(|name| story.choices.find(name));
    board.offered_choices = choices.collect();
    board
}

fn store_snapshot(
    story: &Story,
    snapshot: &BlackboardSnapshot<impl Borrow<Blackboard>>,
) -> StoredSnapshot {
    StoredSnapshot {
        instance: store_instance(story, &snapshot.instance),
        board: store_board(story, snapshot.board.borrow()),
        recorded_draws: snapshot.recorded_draws.clone(),
    }
}

fn restore_memory(story: &Story, stored: &StoredSnapshot) -> Option<BlackboardSnapshot> {
    Some(BlackboardSnapshot {
        instance: restart_instance(story, &stored.instance)?,
        board: Arc::new(restore_board(story, &stored.board)),
        recorded_draws: stored.recorded_draws.clone(),
    })
}

fn restore_flashback(story: &Story, stored: &StoredFlashback) -> Option<Flashback> {
    let board = restore_board(story, &stored.snapshot.board);
    let line = board.speech.map(|speech| speech.line);
    Some(Flashback {
        snapshot: BlackboardSnapshot {
            instance: restore_instance(story, &stored.snapshot.instance, line)?,
            board,
            recorded_draws: stored.snapshot.recorded_draws.clone(),
        },
        remaining_ticks: stored.remaining_ticks,
        pause_ticks: stored.pause_ticks,
    })
}

fn store_arc(story: &Story, arc: &ArcState) -> StoredArcState {
    match arc {
        ArcState::Idle => StoredArcState::Idle,
        ArcState::Playing(instance) => StoredArcState::Playing(store_instance(story, instance)),
        ArcState::Interrupted(instance) => {
            StoredArcState::Interrupted(store_instance(story, instance))
        }
        ArcState::Finished(cooldown_ticks) => StoredArcState::Finished(*cooldown_ticks),
    }
}

/// Restores an arc's state. If its position cannot be restored, the arc continues an unfinished
/// game of dominoes, or else restarts.
fn restore_arc(
    story: &Story,
    arc: &StoryArc,
    stored: &StoredArcState,
    board: &Blackboard,
) -> ArcState {
    let line = board.speech.map(|speech| speech.line);
    let restart = || {
        let body = &story.scenes[arc.scene].body;
        let game = board.domino_game.as_ref();
        let mut instance = SceneInstance::new(arc.scene, Vec::new());
        if let Some(cursor) = game.and_then(|game| tree::find_game_cursor(body, game)) {
            instance.cursor = cursor;
        }
        instance
    };
    let restore_or_restart = |stored| {
        restore_instance(story, stored, line)
            .filter(|instance| instance.scene == arc.scene)
            .unwrap_or_else(restart)
    };
    match stored {
        StoredArcState::Idle => ArcState::Idle,
        StoredArcState::Playing(instance) => ArcState::Playing(restore_or_restart(instance)),
        StoredArcState::Interrupted(instance) => {
            ArcState::Interrupted(restore_or_restart(instance))
        }
        StoredArcState::Finished(cooldown_ticks) => ArcState::Finished(*cooldown_ticks),
    }
}
