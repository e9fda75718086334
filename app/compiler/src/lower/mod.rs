//! Lowering of steps, conditions, inputs and lines to the story model, within a [`scope::Scope`].

mod beats;
mod conditions;
mod generated;
mod inputs;
mod lines;
pub(crate) mod play;
pub(crate) mod scope;
mod steps;

use std::hash::Hasher;

use fnv::FnvHasher;

pub(crate) use generated::{intern_music, resolve_sound};

pub(crate) const NOT_IN_CAST_MESSAGE: &str = "this character is not in the scene's `Cast`";

/// Returns the FNV-1a hash of `text` without whitespace, so that reformatting a file restarts no
/// saved scene.
pub(crate) fn compute_fingerprint(text: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    (text.split_ascii_whitespace()).for_each(|word| hasher.write(word.as_bytes()));
    hasher.finish()
}
