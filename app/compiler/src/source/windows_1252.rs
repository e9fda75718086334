//! Tests whether text with no declared encoding is Windows-1252.
//!
//! Every byte string decodes as Windows-1252, so only statistics can tell. `chardetng` supplies
//! them. It has no model of Mac Roman or of the DOS code pages, and misjudges some short Western
//! texts, so its result is checked against Western spelling.

use super::charset::{Charset, create_detector};

/// The non-ASCII letters of Spanish, French, German, Portuguese, Italian and Catalan, Dutch,
/// Swedish and Finnish, Danish and Norwegian, and Icelandic.
const ALPHABETS: [&str; 9] = [
    "áéíñóúüªº",
    "àâçèéêëîïôœùûüÿ",
    "äéöüß",
    "àáâãçéêíóôõúüªº",
    "àçèéìíïòóùúüªº",
    "áèéëïóöü",
    "äåéöü",
    "åæèéòóôø",
    "áæðéíóöøúýþ",
];

/// Top-level domains that make `chardetng` favour Western and Icelandic text.
const WESTERN_HINTS: [&[u8]; 2] = [b"fr", b"is"];

/// Evidence that a text is not Windows-1252.
pub(crate) struct Mismatch {
    /// The byte offset in the decoded text of the first suspect character.
    pub offset: usize,
    /// The detector's guess, if that decodes to different text.
    pub likely_encoding: Option<Charset>,
}

/// Returns the evidence against `text`, which is `bytes` decoded as Windows-1252.
pub(crate) fn find_mismatch(bytes: &[u8], text: &str) -> Option<Mismatch> {
    let guess_encoding = create_detector(bytes);
    let find_difference = |hint| {
        let (encoding, guessed_text) = guess_encoding(hint)?;
        let mut pairs = text.char_indices().zip(guessed_text.chars());
        let ((offset, _), _) = pairs.find(|((_, western_character), guessed_character)| {
            western_character != guessed_character
        })?;
        Some(Mismatch {
            offset,
            likely_encoding: Some(encoding),
        })
    };
    let implausible_offset = find_implausible_character(text);
    let is_western = || {
        implausible_offset.is_none()
            && (WESTERN_HINTS.iter()).any(|&hint| find_difference(Some(hint)).is_none())
            && has_western_spelling(text)
    };
    (find_difference(None).filter(|_| !is_western())).or(implausible_offset.map(|offset| {
        Mismatch {
            offset,
            likely_encoding: None,
        }
    }))
}

/// Returns true if one Western language could have all of the text's letters where they stand.
fn has_western_spelling(text: &str) -> bool {
    let text = text.to_lowercase();
    let has_eth = text.contains('ð');
    // These are how the Central European č, ć, ě and ś, and the Turkish ş, decode.
    let is_misplaced = |pair| match pair {
        ('è', next) => "aeiou".contains(next),
        (previous, 'æ') => "aeiouy".contains(previous),
        ('œ', next) => !"uil".contains(next),
        ('ì', next) => char::is_alphabetic(next),
        (previous, 'þ') => previous.is_alphabetic() && !has_eth,
        _ => false,
    };
    let letters =
        || (text.chars()).filter(|character| !character.is_ascii() && character.is_alphabetic());
    (ALPHABETS.iter()).any(|alphabet| letters().all(|character| alphabet.contains(character)))
        && !text.chars().zip(text.chars().skip(1)).any(is_misplaced)
}

/// Returns the offset of the first non-ASCII character that Western text does not have between its
/// neighbours, as in `CafŽ` and `ItÕs` from Mac Roman, or `CafÃ©` from damaged UTF-8.
fn find_implausible_character(text: &str) -> Option<usize> {
    let is_vowel = |character| "aeiouyáéíäö".contains(character);
    // Portuguese has õ only before e, and Estonian has no á. The Hungarian ő decodes as õ.
    let has_a_acute = text.contains('á');
    let mut non_ascii_characters = text
        .char_indices()
        .filter(|(_, character)| !character.is_ascii());
    let first_match = non_ascii_characters.find(|&(offset, character)| {
        let previous = text[..offset].chars().next_back().unwrap_or(' ');
        let mut following_characters = text[offset..].chars().skip(1);
        let [next, after_next] = [(); 2].map(|()| following_characters.next().unwrap_or(' '));
        match character {
            '\u{80}'..='\u{9f}' | 'ˆ' | 'ƒ' | '¸' => true,
            '‘' | '’' | '´' | '“' | '”' | '«' | '»' | '–' | '—' | '…' | '·' | '\u{a0}'
            | '\u{ad}' => false,
            '‚' | '„' | '‡' | '¿' | '¡' | '¹' | '¶' | '±' | '¼' | '¾' | '¥'
                if previous.is_alphabetic() =>
            {
                true
            }
            '³' | '¹' | '¼' | '¾' | '¥' | '£' | '¶' | '‡' | '†' | '‰' => {
                next.is_lowercase()
            }
            'š' | 'Š' | 'Ž' | 'Ÿ' if !is_vowel(previous) && !is_vowel(next) => {
                previous.is_lowercase() || next.is_lowercase()
            }
            'œ' => !next.is_ascii_alphabetic(),
            'õ' => has_a_acute && next != 'e',
            _ if character.is_uppercase() => {
                previous.is_lowercase()
                    || ",!?".contains(previous)
                    || next.is_uppercase() && after_next.is_lowercase()
            }
            _ => !character.is_alphabetic() && previous.is_alphabetic() && next.is_lowercase(),
        }
    });
    first_match.map(|(offset, _)| offset)
}
