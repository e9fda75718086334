//! Reads touches from the window. The mouse is reported as one more touch.

use bevy::input::touch::TouchPhase as Phase;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use picnic_gestures::{Touch, TouchPhase};

use super::InputSample;

const MOUSE_TOUCH_ID: u64 = u64::MAX;

#[derive(Default)]
pub(super) struct MouseState {
    position: Vec2,
    is_down: bool,
}

/// Reads `WindowEvent`s, which preserve the order of moves and clicks within a slow frame.
pub(super) fn read_pointer_events(
    time: Res<Time>,
    mut events: MessageReader<WindowEvent>,
    mut samples: MessageWriter<InputSample>,
    mut mouse: Local<MouseState>,
) {
    for event in events.read() {
        let (id, phase, position) = match event {
            WindowEvent::CursorMoved(cursor_event) => {
                mouse.position = cursor_event.position;
                if !mouse.is_down {
                    continue;
                }
                (MOUSE_TOUCH_ID, TouchPhase::Move, mouse.position)
            }
            WindowEvent::MouseButtonInput(button_event)
                if button_event.button == MouseButton::Left =>
            {
                mouse.is_down = button_event.state.is_pressed();
                let phase = if mouse.is_down {
                    TouchPhase::Down
                } else {
                    TouchPhase::Up
                };
                (MOUSE_TOUCH_ID, phase, mouse.position)
            }
            WindowEvent::TouchInput(touch) => {
                let phase = match touch.phase {
                    Phase::Started => TouchPhase::Down,
                    Phase::Moved => TouchPhase::Move,
                    Phase::Ended => TouchPhase::Up,
                    Phase::Canceled => TouchPhase::Cancel,
                };
                (touch.id, phase, touch.position)
            }
            _ => continue,
        };
        // Virtual time clamps a stalled frame's delta, so a stall cannot turn a tap into a long
        // press.
        let (position, time) = (position.into(), time.elapsed_secs_f64());
        samples.write(InputSample::Touch(Touch {
            id,
            phase,
            position,
            time,
        }));
    }
}
