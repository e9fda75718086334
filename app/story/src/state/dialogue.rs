//! The state of the `Dialogue` director.

use super::SceneInstance;
use crate::model::{Beat, Id, Story};

/// The state of a dialogue.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DialogueState {
    /// The scene of the current beat.
    pub beat: SceneInstance,
    pub(crate) phase: DialoguePhase,
    /// True if the dialogue was halted and has not yet spoken its resume line.
    pub needs_resume_line: bool,
    /// True while a choice or a resume line is being spoken. These are not steps of the beat.
    pub is_speaking: bool,
}

/// The position of a dialogue within its current beat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DialoguePhase {
    /// The previous beat took no time, so this one waits a tick. Otherwise a cycle of such beats
    /// would never terminate.
    Deferred,
    /// The beat starts in this pass.
    Entering,
    /// The beat's steps are running.
    Running,
    /// The steps have finished, and the choices have not been announced yet.
    StepsFinished,
    /// The number of choices that have been read aloud.
    Offering(u8),
}

impl DialogueState {
    pub(crate) fn at_beat(story: &Story, beat: Id<Beat>, phase: DialoguePhase) -> Self {
        Self {
            beat: SceneInstance::new(story.beats[beat].scene, Vec::new()),
            phase,
            needs_resume_line: false,
            is_speaking: false,
        }
    }

    /// Returns the beat whose scene is running.
    pub fn current_beat(&self, story: &Story) -> Option<Id<Beat>> {
        story.scenes[self.beat.scene].beat
    }
}
