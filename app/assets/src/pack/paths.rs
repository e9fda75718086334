//! Path validation for pack entries.

use anyhow::{Result, ensure};

const MAX_PATH_BYTES: usize = 1024;
/// Finder keeps a directory's custom icon in a file of this name.
const FINDER_ICON: &str = "Icon\r";
const SYSTEM_NAMES: [&str; 5] = [
    "__MACOSX",
    FINDER_ICON,
    "Thumbs.db",
    "ehthumbs.db",
    "desktop.ini",
];

/// Converts Windows separators, and removes the leading `./` that `tar` writes.
pub fn normalize_path(entry_name: &str) -> String {
    let path = entry_name.replace('\\', "/");
    path.strip_prefix("./").unwrap_or(&path).to_owned()
}

/// Fails if `path` could resolve outside the story directory. A directory's path ends in `/`.
pub fn validate_path(path: &str) -> Result<()> {
    ensure!(
        path.len() <= MAX_PATH_BYTES,
        "an entry's path has {} bytes, over the limit of {MAX_PATH_BYTES}",
        path.len()
    );
    ensure!(
        !path.contains('\\'),
        "the path {path:?} has a backslash; expected / as the separator"
    );
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let mut parts = path.strip_suffix('/').unwrap_or(path).split('/');
    ensure!(
        !has_drive && parts.all(|part| !matches!(part, "" | "." | "..")),
        "the path {path:?} must be relative, with no empty, `.` or `..` components"
    );
    // Matched as a suffix, because the icon's AppleDouble file is `._Icon\r`.
    let checked_part = path
        .strip_suffix(FINDER_ICON)
        .filter(|_| is_hidden_or_system_file(path));
    ensure!(
        !checked_part.unwrap_or(path).contains(char::is_control),
        "the path {path:?} has a control character"
    );
    Ok(())
}

/// Returns true if `path` is hidden, or is metadata that macOS or Windows adds to a directory or
/// zip.
pub fn is_hidden_or_system_file(path: &str) -> bool {
    let is_system_name = |part: &str| {
        SYSTEM_NAMES
            .iter()
            .any(|name| name.eq_ignore_ascii_case(part))
    };
    path.split('/')
        .any(|part| part.starts_with('.') || is_system_name(part))
}

/// Returns the top-level directory shared by all `paths`, with its `/`, or `""`. Zipping a
/// directory adds one.
pub fn find_root_prefix<'a>(paths: impl Iterator<Item = &'a str>) -> &'a str {
    let get_prefix = |path: &'a str| path.find('/').map_or("", |end| &path[..=end]);
    let mut prefixes = paths
        .filter(|path| !is_hidden_or_system_file(path))
        .map(get_prefix);
    let first_prefix = prefixes.next().unwrap_or_default();
    if prefixes.all(|prefix| prefix == first_prefix) {
        first_prefix
    } else {
        ""
    }
}
