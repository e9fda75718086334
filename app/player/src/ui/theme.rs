//! The UI's colours and typeface.

use bevy::prelude::*;

pub(crate) use super::typeface::Typeface;

pub(crate) const CREAM: [u8; 3] = [255, 251, 240];
pub(crate) const DARK_BROWN: [u8; 3] = [74, 44, 30];
pub(crate) const LIGHT_BLUE: [u8; 3] = [190, 230, 244];
pub(crate) const GOLD: [u8; 3] = [255, 196, 52];
pub(crate) const BLUE: [u8; 3] = [64, 172, 228];
pub(crate) const GREEN: [u8; 3] = [88, 190, 92];
pub(crate) const WOOD_COLOUR: [u8; 3] = [176, 116, 66];
pub(crate) const PINK: [u8; 3] = [255, 96, 136];

pub(crate) fn to_colour([red, green, blue]: [u8; 3]) -> Color {
    Color::srgb_u8(red, green, blue)
}

/// Replaces the content of `text` if it differs, because any write triggers text layout.
pub(crate) fn set_text(text: &mut Mut<Text>, content: &str) {
    if text.0 != content {
        content.clone_into(&mut text.0);
    }
}
