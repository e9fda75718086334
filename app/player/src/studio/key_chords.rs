//! `bevy_egui` gives each key of a frame the modifiers that are down at the frame's end, so in a
//! slow frame a quick Ctrl+Z would be a plain Z.

use std::collections::VecDeque;

use bevy::ecs::message::MessageCursor;
use bevy::input::InputSystems;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, defer_modifier_changes.before(InputSystems));
}

/// Defers to the next frame any modifier change that follows a key, and all later events.
fn defer_modifier_changes(
    mut keys: ResMut<Messages<KeyboardInput>>,
    mut cursor: Local<MessageCursor<KeyboardInput>>,
    mut queue: Local<VecDeque<KeyboardInput>>,
) {
    queue.extend(cursor.read(&keys).cloned());
    let modifier_count = queue.iter().take_while(|input| is_modifier(input)).count();
    let key_count = (queue
        .range(modifier_count..)
        .take_while(|input| !is_modifier(input)))
    .count();
    keys.clear();
    keys.write_batch(queue.drain(..modifier_count + key_count));
    cursor.clear(&keys);
}

fn is_modifier(input: &KeyboardInput) -> bool {
    matches!(
        input.logical_key,
        Key::Shift | Key::Control | Key::Alt | Key::Super | Key::Meta
    )
}
