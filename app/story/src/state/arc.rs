//! The state of an arc.

use super::SceneInstance;

/// The state of one arc.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ArcState {
    /// The arc has no scene instance.
    Idle,
    /// The arc's scene is running.
    Playing(SceneInstance),
    /// The arc is halted, with its position preserved.
    Interrupted(SceneInstance),
    /// The arc has finished, and restarts after the given ticks. While its condition is true it
    /// retains its cast, so that no lower-priority arc starts in between.
    Finished(u32),
}

impl ArcState {
    /// Returns true if the arc is playing.
    pub fn is_playing(&self) -> bool {
        matches!(self, Self::Playing(_))
    }

    /// Advances the arc's timers by `ticks`.
    pub fn advance_timers(&mut self, ticks: u32) {
        match self {
            Self::Playing(instance) => instance.cursor.advance_timers(ticks),
            Self::Finished(cooldown_ticks) if *cooldown_ticks > ticks => *cooldown_ticks -= ticks,
            Self::Finished(_) => *self = Self::Idle,
            Self::Idle | Self::Interrupted(_) => {}
        }
    }

    /// Returns the ticks until the arc's next event, if one is pending.
    pub fn ticks_until_event(&self) -> Option<u32> {
        match self {
            Self::Playing(instance) => instance.cursor.ticks_until_event(),
            Self::Finished(cooldown_ticks) => Some(*cooldown_ticks),
            Self::Idle | Self::Interrupted(_) => None,
        }
    }
}
