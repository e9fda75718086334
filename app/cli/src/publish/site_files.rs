//! A site's files, in memory. A file whose path has the hash of its contents is never fetched twice.

use std::collections::BTreeMap;

use ring::digest::{SHA256, digest};

pub const PAGE_PATH: &str = "index.html";
const MAX_LABEL_CHARACTERS: usize = 60;

/// File contents, by `/`-separated path from the site's root.
#[derive(Default)]
pub struct SiteFiles(pub BTreeMap<String, Vec<u8>>);

impl SiteFiles {
    /// Returns `path`.
    pub fn add_file(&mut self, path: &str, bytes: Vec<u8>) -> String {
        self.0.insert(path.to_owned(), bytes);
        path.to_owned()
    }

    /// Adds `mats/NAME-PAPER[.LANGUAGE].pdf`, and returns that path. It does not depend on the
    /// contents, so a browser's stored page still links to the PDF after a new publication.
    pub fn add_print(
        &mut self,
        name: &str,
        paper: &str,
        language: Option<&str>,
        pdf: Vec<u8>,
    ) -> String {
        let mut label = format_label(name).to_lowercase();
        if label != name {
            label += &format_hash(name.as_bytes());
        }
        let suffix = language.map_or_default(|tag| format!(".{}", format_label(tag)));
        self.add_file(&format!("mats/{label}-{paper}{suffix}.pdf"), pdf)
    }

    /// Adds `assets/NAME-ROLE-HASH.EXTENSION`, and returns that path, which needs no escaping in a
    /// URL. `role` may be empty.
    pub fn add_asset(&mut self, name: &str, role: &str, extension: &str, bytes: Vec<u8>) -> String {
        let label = format_label(name);
        let hash = format_hash(&bytes);
        let parts = [&label, role, &hash]
            .into_iter()
            .filter(|part| !part.is_empty());
        let stem = parts.collect::<Vec<_>>().join("-");
        self.add_file(&format!("assets/{stem}.{extension}"), bytes)
    }
}

/// Returns only letters, digits and hyphens, because GitHub Pages omits a name that starts with `_`.
fn format_label(name: &str) -> String {
    let words = name.split(|character: char| !character.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let mut label = words.join("-");
    label.truncate(MAX_LABEL_CHARACTERS);
    label
}

/// Returns the first 48 bits of the SHA-256 of `bytes`.
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    let digest = digest(&SHA256, bytes);
    (digest.as_ref()[..6].iter()).fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}

pub fn format_hash(bytes: &[u8]) -> String {
    format!("{:012x}", hash_bytes(bytes))
}
