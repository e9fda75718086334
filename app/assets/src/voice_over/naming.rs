//! File names and paths of line recordings.

use std::fmt;
use std::hash::Hasher;

use fnv::FnvHasher;
use picnic_story::model::Translation;
use picnic_story::{Id, Line, Story, StoryObject};
use unicode_normalization::UnicodeNormalization;

use super::phrase::Coverage;
use crate::file_names::{split_audio_extension, strip_directory};

const MAX_STEM_WORDS: usize = 4;
const MAX_STEM_CHARS: usize = 32;

/// Returns the 64-bit FNV-1a hash of `bytes`. Stored file names depend on it, so it must not
/// change.
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

/// A speaker directory and a file stem, such as `Pip/is-that-for-me-1a2b3c4d`, after the
/// language's directory if it is a translation's. Comparison ignores case and Unicode normalisation
/// form.
#[derive(Clone, Debug)]
pub struct RecordingName {
    original_name: String,
    case_folded: String,
}

/// The location of a recording, in descending order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RecordingLocation {
    /// A recording outside `voices/made/`.
    User,
    /// A recording in `voices/made/SPEAKER/`, with an extension other than `.ogg`.
    UserOverride,
    /// An `.ogg` file in `voices/made/SPEAKER/`.
    Generated,
}

impl RecordingName {
    /// Derives the name from the speaker, the line's first words and a hash of its full text.
    pub fn from_line(story: &Story, speaker: Id<StoryObject>, line: Id<Line>) -> Self {
        Self::from_text(story, None, speaker, story.line_text(line))
    }

    pub(super) fn from_text(
        story: &Story,
        language: Option<Id<Translation>>,
        speaker: Id<StoryObject>,
        text: &str,
    ) -> Self {
        let sanitize_char = |character: char| {
            if character.is_alphanumeric() || character == '-' {
                character
            } else {
                '_'
            }
        };
        let directory: String = story
            .objects
            .name(speaker)
            .nfc()
            .map(sanitize_char)
            .collect();
        let name = format!("{directory}/{}", build_file_stem(text));
        Self::new(match language {
            Some(language) => format!("{}/{name}", story.languages.name(language)),
            None => name,
        })
    }

    /// Parses a story-relative `path`. Returns `None` unless it is an audio file at
    /// `voices/[made/][LANGUAGE/]SPEAKER/`.
    pub fn from_path(path: &str) -> Option<(Self, RecordingLocation)> {
        let name = strip_directory(split_audio_extension(path)?.0, "voices")?;
        let generated_name = strip_directory(name, "made").filter(|name| name.contains('/'));
        let (_, extension) = path.rsplit_once('.')?;
        let location = match generated_name {
            None => RecordingLocation::User,
            Some(_) if extension.eq_ignore_ascii_case("ogg") => RecordingLocation::Generated,
            Some(_) => RecordingLocation::UserOverride,
        };
        let name = generated_name.unwrap_or(name);
        matches!(name.split('/').count(), 2 | 3).then(|| (Self::new(name.to_owned()), location))
    }

    pub(crate) fn new(original_name: String) -> Self {
        let case_folded = original_name.to_lowercase().nfc().collect();
        Self {
            original_name,
            case_folded,
        }
    }

    /// Returns the suggested path for a user's recording of this line.
    pub fn to_user_path(&self) -> String {
        format!("voices/{self}.wav")
    }

    /// Returns the path of the generated recording of this line.
    pub fn to_generated_path(&self) -> String {
        format!("voices/made/{self}.ogg")
    }
}

impl fmt::Display for RecordingName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.original_name)
    }
}

impl Ord for RecordingName {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.case_folded.cmp(&other.case_folded)
    }
}

impl PartialOrd for RecordingName {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for RecordingName {
    fn eq(&self, other: &Self) -> bool {
        self.case_folded == other.case_folded
    }
}

impl Eq for RecordingName {}

/// Returns an ASCII stem for `text`, which file systems, archives and web servers all preserve.
pub(super) fn build_file_stem(text: &str) -> String {
    // Normalise typography, so that a word processor's substitutions do not orphan a recording.
    let text = (text.nfkc().collect::<String>())
        .replace(['‘', '’'], "'")
        .replace(['“', '”'], "\"")
        .replace(['–', '—'], "-");
    let words: Vec<_> = text.split_whitespace().collect();
    let hash = hash_bytes(words.join(" ").as_bytes());
    let leading_words: Vec<_> = iter_ascii_words(&text).take(MAX_STEM_WORDS).collect();
    let mut prefix = leading_words.join("-").to_ascii_lowercase();
    prefix.truncate(MAX_STEM_CHARS);
    let prefix = Some(prefix.trim_end_matches('-')).filter(|prefix| !prefix.is_empty());
    format!(
        "{}-{:08x}",
        prefix.unwrap_or("line"),
        (hash >> 32 ^ hash) as u32
    )
}

/// Yields the ASCII letters and digits of each word of `text` that has any.
pub(super) fn iter_ascii_words(text: &str) -> impl Iterator<Item = String> {
    let to_ascii = |word: &str| {
        word.nfkd()
            .filter(char::is_ascii_alphanumeric)
            .collect::<String>()
    };
    (text.split_whitespace().map(to_ascii)).filter(|word| !word.is_empty())
}

/// Returns the whole words in a `stem` that [`build_file_stem`] may have returned, and how much of
/// their line they are.
pub(super) fn parse_file_stem(stem: &str) -> Option<(&str, Coverage)> {
    let (words, hash) = stem.rsplit_once('-')?;
    if hash.len() != 8 || !hash.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    Some(match words.rsplit_once('-') {
        Some((whole_words, _)) if words.len() == MAX_STEM_CHARS => {
            (whole_words, Coverage::FirstWords)
        }
        _ if words.len() + 1 >= MAX_STEM_CHARS || words.split('-').count() >= MAX_STEM_WORDS => {
            (words, Coverage::FirstWords)
        }
        _ => (words, Coverage::WholeLine),
    })
}

/// Returns the text that `stem` was built from, if `text` differs from it only by replacing or
/// dropping the stem's last word. The hash proves an edit that the stem's few words cannot.
pub(super) fn restore_last_stem_word(stem: &str, text: &str) -> Option<String> {
    let old_word = stem.split('-').nth(MAX_STEM_WORDS - 1)?;
    let words: Vec<_> = text.split_whitespace().collect();
    let (start, [new_word, end @ ..]) = words.split_at_checked(MAX_STEM_WORDS - 1)? else {
        return None;
    };
    let letters = new_word.trim_end_matches(|character: char| !character.is_alphanumeric());
    let replacements = [
        format!("{old_word}{}", &new_word[letters.len()..]),
        format!("{old_word} {new_word}"),
    ];
    let mut old_texts =
        (replacements.iter()).map(|middle| [start, &[middle], end].concat().join(" "));
    old_texts.find(|old_text| build_file_stem(old_text).eq_ignore_ascii_case(stem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_stems_are_ascii_and_stable() {
        assert_eq!(hash_bytes(b"foobar"), 0x8594_4171_f739_67e8);
        assert_eq!(build_file_stem("foobar"), "foobar-72ad2699");
        assert!(build_file_stem("Oh — it's Zoë's ../ball, look!").starts_with("oh-its-zoes-ball-"));
        assert!(build_file_stem("你好").starts_with("line-"));
        assert_eq!(build_file_stem(&"z".repeat(999)).len(), MAX_STEM_CHARS + 9);
    }

    #[test]
    fn file_stem_ignores_typographic_changes() {
        assert_eq!(
            build_file_stem("It’s  “Zoe\u{308}”…"),
            build_file_stem("It's \"Zoë\"...")
        );
        assert_ne!(build_file_stem("A ball!"), build_file_stem("A ball?"));
        assert_ne!(build_file_stem("a b c d e"), build_file_stem("a b c d f"));
    }
}
