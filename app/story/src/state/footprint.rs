//! Size estimates and hashes of states, with which searches bound their memory.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{ArcState, Blackboard, Cursor, State};

// Sizes on a 64-bit target. They are constants so that a search stops at the same point everywhere.
const STATE_BYTES: u64 = 96;
const BLACKBOARD_BYTES: u64 = 512;
const OBJECT_BYTES: u64 = 104;
const ARC_BYTES: u64 = 64;
const MEMORY_BYTES: u64 = 96;
const NUMBER_BYTES: u64 = 4;

impl State {
    /// Estimates the state's size in bytes, excluding nested allocations of its cursors.
    pub fn estimate_bytes(&self) -> u64 {
        let search_bytes = self.arcs.iter().map(ArcState::estimate_search_bytes);
        STATE_BYTES
            + estimate_board_bytes(&self.board)
            + ARC_BYTES * self.arcs.len() as u64
            + search_bytes.sum::<u64>()
    }

    /// Returns a 64-bit hash, for visited sets that need not be exact.
    pub fn compute_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

impl ArcState {
    /// Returns the bytes of the planner's unfinished searches in this arc.
    pub fn estimate_search_bytes(&self) -> u64 {
        match self {
            Self::Playing(instance) | Self::Interrupted(instance) => {
                estimate_search_bytes(&instance.cursor)
            }
            Self::Idle | Self::Finished(_) => 0,
        }
    }
}

fn estimate_board_bytes(board: &Blackboard) -> u64 {
    let flashback = board.flashback.as_ref();
    BLACKBOARD_BYTES
        + OBJECT_BYTES * board.iter_objects().count() as u64
        + MEMORY_BYTES * board.memories.len() as u64
        + NUMBER_BYTES * (board.variables.len() + board.played_beats.len()) as u64
        + flashback.map_or(0, |flashback| {
            estimate_board_bytes(&flashback.snapshot.board)
        })
}

/// Returns the bytes of the planner's unfinished searches under `cursor`.
fn estimate_search_bytes(cursor: &Cursor) -> u64 {
    match cursor {
        Cursor::NotStarted
        | Cursor::ActionRunning
        | Cursor::Waiting(_)
        | Cursor::BeforeIteration(_) => 0,
        Cursor::InChild(_, inner) => estimate_search_bytes(inner),
        Cursor::InParallel(children) => children.iter().flatten().map(estimate_search_bytes).sum(),
        Cursor::InScene(instance) => estimate_search_bytes(&instance.cursor),
        Cursor::InDialogue(dialogue) => estimate_search_bytes(&dialogue.beat.cursor),
        Cursor::InNetwork(network) => network
            .iter_action_cursors()
            .map(|part| estimate_search_bytes(part.1))
            .sum(),
        Cursor::InPlanner(planner) => planner.estimate_search_bytes(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::BlackboardSnapshot;
    use crate::state::ObjectState;

    #[test]
    fn size_constants_are_upper_bounds() {
        for (estimated_bytes, actual) in [
            (STATE_BYTES + BLACKBOARD_BYTES, size_of::<State>()),
            (OBJECT_BYTES, size_of::<ObjectState>()),
            (ARC_BYTES, size_of::<ArcState>()),
            (MEMORY_BYTES, size_of::<Option<BlackboardSnapshot>>()),
        ] {
            assert!(
                estimated_bytes >= actual as u64,
                "estimate of {estimated_bytes} bytes is below the actual size {actual}"
            );
        }
    }
}
