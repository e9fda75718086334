//! What every crate needs to show text in a parent's language: messages, language tags and fonts.
//!
//! A text for a parent is written in English inside [`message!`] or [`tr!`], and that English is its
//! `msgid` in each of [`CATALOGUES`]. `picnic-compiler` parses those, and builds a [`Localizer`].

mod characters;
pub mod fonts;
mod message;
mod names;
mod tag;

pub use characters::{
    estimate_text_length, is_ideographic, is_zero_width, needs_explicit_word_breaks,
};
pub use message::{Localizer, Message, have_same_placeholders};
pub use names::format_language_name;
pub use tag::{find_best_language, format_language_tag, is_same_language};

/// The language of every `msgid`.
pub const SOURCE_LANGUAGE: &str = "en";

/// The code and the PO file of each language that the app is translated into.
pub const CATALOGUES: &[(&str, &str)] = &[("es", include_str!("../catalogues/es.po"))];
