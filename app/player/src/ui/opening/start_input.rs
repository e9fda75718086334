//! Detects the touch that leaves the opening screen.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use picnic_gestures::TouchPhase;

use crate::input::{ButtonId, ButtonPressed, InputSample};
use crate::session::ModalState;

#[derive(SystemParam)]
pub(crate) struct StartInput<'w, 's> {
    samples: MessageReader<'w, 's, InputSample>,
    presses: MessageReader<'w, 's, ButtonPressed>,
    modal: ModalState<'w>,
}

/// What the user did in one frame.
#[derive(Default)]
pub(crate) struct StartTouch {
    /// True if a touch ended or a button was pressed.
    pub is_active: bool,
    /// True if that starts a story, as a touch that misses every book also does.
    pub should_start: bool,
    pub is_on_book: bool,
}

impl StartInput<'_, '_> {
    pub fn read_touches(&mut self) -> StartTouch {
        let mut touch = StartTouch::default();
        for sample in self.samples.read() {
            touch.should_start |= match sample {
                InputSample::Touch(touch) => touch.phase == TouchPhase::Up,
                InputSample::Activation(button) => matches!(button, ButtonId::Story(_)),
                InputSample::Acceleration(..) => false,
            };
        }
        touch.is_active = touch.should_start;
        touch.should_start &= !self.modal.is_stage_hidden() && !self.modal.is_debouncing();
        for press in self.presses.read() {
            touch.is_active = true;
            touch.is_on_book |= matches!(press.button, ButtonId::Story(_));
            touch.should_start &= !matches!(
                press.button,
                ButtonId::NextPage | ButtonId::ParentGate | ButtonId::Album
            );
        }
        touch
    }
}
