//! Shell quoting for commands that the user can paste.

use std::path::Path;

/// Quotes `path` as a single shell argument, if it needs quoting.
pub fn quote_path(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_safe = |character: char| character.is_alphanumeric() || "/._-".contains(character);
    match text.chars().all(is_safe) {
        true => text.into_owned(),
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
