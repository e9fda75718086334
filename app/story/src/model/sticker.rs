//! The stickers on a story's page of the album.

use super::{Id, StoryObject, Topic};
use crate::diagnostic::Span;

/// Maximum number of stickers on a story's page.
pub const MAX_STICKERS: usize = 30;

/// A reward for reaching an ending or finding a secret. It has the name of that ending or secret.
#[derive(Clone, Debug)]
pub struct Sticker {
    /// `None` if the story declares no picture and has no visible object.
    pub picture: Option<Topic>,
    /// The displayed title, in the story's language.
    pub title: String,
    /// True if an `Earn` step awards it, and false if an ending does.
    pub is_secret: bool,
    /// The span of its declaration. `None` for the default sticker of an ending.
    pub origin: Option<Span>,
}

/// A step that awards a sticker.
pub struct Reward<'a> {
    /// The name of the ending or the secret.
    pub name: &'a str,
    /// True for `Earn`, and false for `End`.
    pub is_secret: bool,
    /// The speaker of the line that precedes the step in the source.
    pub last_speaker: Option<Id<StoryObject>>,
}
