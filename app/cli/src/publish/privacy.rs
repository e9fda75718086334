//! Removes what a pack may hold but a public site must not: documents that are only named like a
//! licence, and translators' names and addresses.

use std::collections::BTreeSet;

use picnic_assets::file_names::{is_licence, is_licence_word, split_name};
use picnic_assets::pack::PackFiles;

/// The words of common licences' names.
const LICENCE_IDENTIFIERS: [&str; 12] = [
    "apache", "bsd", "by", "cc", "gpl", "lgpl", "mit", "nc", "nd", "party", "sa", "third",
];
const PO_IDENTITY_PREFIXES: [&str; 4] = [
    "# ",
    "\"Last-Translator:",
    "\"Language-Team:",
    "\"Report-Msgid-Bugs-To:",
];

/// Removes those from `files`, and returns the paths of the removed documents.
pub fn remove_private_data(files: &mut PackFiles) -> Vec<String> {
    let asset_paths = files.keys().filter(|path| !is_licence(path));
    let asset_words: BTreeSet<_> = asset_paths.flat_map(|path| list_stem_words(path)).collect();
    let mut removed_paths = Vec::new();
    files.retain(|path, bytes| {
        if split_name(path).1 == "po" {
            *bytes = remove_po_identities(bytes).into();
        }
        let is_private = is_licence(path) && !is_clearly_licence(path, &asset_words);
        removed_paths.extend(is_private.then(|| path.clone()));
        !is_private
    });
    removed_paths
}

fn list_stem_words(path: &str) -> Vec<String> {
    let (stem, _) = split_name(path);
    let words = stem.split(|character: char| !character.is_alphabetic());
    (words.filter(|word| !word.is_empty()).map(str::to_owned)).collect()
}

/// Returns true if `path` is in a directory such as `licenses`, or if every word of its name refers
/// to a licence or to one of the story's files.
fn is_clearly_licence(path: &str, asset_words: &BTreeSet<String>) -> bool {
    let directory = path.rsplit('/').nth(1).unwrap_or_default().to_lowercase();
    let is_expected = |word: &String| {
        is_licence_word(word)
            || LICENCE_IDENTIFIERS.contains(&word.as_str())
            || ["glb", "gltf", "jpg", "ogg", "png", "wav"].contains(&word.as_str())
            || asset_words.contains(word)
    };
    is_licence_word(&directory) || list_stem_words(path).iter().all(is_expected)
}

fn remove_po_identities(po_file: &[u8]) -> Vec<u8> {
    let mut is_in_removed_field = false;
    let lines = po_file
        .split_inclusive(|&byte| byte == b'\n')
        .filter(|line| {
            let line = line
                .strip_prefix("\u{feff}".as_bytes())
                .unwrap_or(line)
                .trim_ascii();
            let is_removed = is_in_removed_field && line.starts_with(b"\"")
                || (PO_IDENTITY_PREFIXES.iter()).any(|prefix| line.starts_with(prefix.as_bytes()));
            // An editor wraps a long field, which ends at its escaped newline.
            is_in_removed_field =
                is_removed && line.starts_with(b"\"") && !line.ends_with(b"\\n\"");
            !is_removed
        });
    lines.flatten().copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_documents_named_for_licence_or_asset_remain() {
        let kept_paths = [
            "CREDITS.txt",
            "LICENSE-APACHE-2.0",
            "cc-by-sa-4.0.txt",
            "dragon-licence.txt",
            "licenses/kenney.txt",
            "models/dragon.glb",
            "models/dragon.glb.license",
        ];
        let private_paths = [
            "credits-invoices.txt",
            "licence-key.txt",
            "notice-to-landlord.txt",
            "private/driving-licence.txt",
        ];
        let paths = kept_paths.into_iter().chain(private_paths);
        let mut files: PackFiles = paths.map(|path| (path.into(), Vec::new().into())).collect();
        assert_eq!(remove_private_data(&mut files), private_paths);
        assert!(files.keys().eq(kept_paths));
    }

    #[test]
    fn po_file_keeps_everything_but_identities() {
        let lines = [
            ("\u{feff}# Ana <ana@example.org>, 2027.\r\n", false),
            ("msgid \"\"\nmsgstr \"\"\n", true),
            (
                "\"Last-Translator: Ana <ana@\"\n\"example.org>\\n\"\n",
                false,
            ),
            ("\"Language: es\\n\"\n", true),
            ("\"Language-Team: Ana\\n\"\r\n", false),
            ("\n#, fuzzy\nmsgid \"Hello\"\nmsgstr \"Hola\"\n", true),
        ];
        let po_file: String = lines.iter().map(|line| line.0).collect();
        let expected: String = (lines.iter().filter(|line| line.1).map(|line| line.0)).collect();
        assert_eq!(
            remove_po_identities(po_file.as_bytes()),
            expected.as_bytes()
        );
    }
}
