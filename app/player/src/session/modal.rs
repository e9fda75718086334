//! Whether a menu or the bedtime screen covers the story.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::PlayTime;
use crate::schedule::MenuStatus;

/// Combines the open menu with the play time limit, which shows the bedtime screen.
#[derive(SystemParam)]
pub(crate) struct ModalState<'w> {
    menu: Res<'w, MenuStatus>,
    play_time: Res<'w, PlayTime>,
}

impl ModalState<'_> {
    /// Returns true if touches reach only the modal's buttons.
    pub fn is_open(&self) -> bool {
        self.menu.is_open || self.play_time.is_expired()
    }

    pub fn is_menu_open(&self) -> bool {
        self.menu.is_open
    }

    pub fn is_drawer_open(&self) -> bool {
        self.menu.is_drawer_open
    }

    /// Returns true if the modal covers the whole stage, which pauses the story.
    pub fn is_stage_hidden(&self) -> bool {
        self.menu.is_stage_hidden || self.play_time.is_expired()
    }

    /// Returns true while taps are ignored, because they were aimed at the previous screen.
    pub fn is_debouncing(&self) -> bool {
        self.menu.is_debouncing
    }
}
