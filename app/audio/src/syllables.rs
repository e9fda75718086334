//! Splits text in any writing system into syllables and boundaries.

/// Marks that end a question: Latin, full-width, Arabic, Greek, Armenian and Ethiopic.
const QUESTION_MARKS: &str = "?？؟\u{37e}՞፧‽";
const EXCLAMATION_MARKS: &str = "!！";
const FULL_STOPS: &str = ".…。।॥۔։።\n";
const COMMAS: &str = ",;:—–，、；：،؛";
/// Latin, Greek and Cyrillic vowels, by the sound that they are nearest to.
const VOWELS: [&str; 5] = [
    "aàáâãäåæāăąαάая",
    "eèéêëēėęěεέеэє",
    "iyìíîïīıýηιήίиыії",
    "oòóôõöøōőοωόώоё",
    "uùúûüūůűυύую",
];

/// One syllable of a line.
#[derive(Debug, PartialEq)]
pub struct TextSyllable {
    /// Index of the nearest of a, e, i, o and u.
    pub vowel_index: usize,
    pub first_letter: char,
    pub boundary: Boundary,
}

/// The boundary after a syllable, from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Boundary {
    None,
    Word,
    Comma,
    Stop,
    Exclamation,
    Question,
}

/// Returns the approximate syllable count of `text`, in any writing system.
pub fn count_syllables(text: &str) -> usize {
    split_syllables(text).len()
}

pub fn split_syllables(text: &str) -> Vec<TextSyllable> {
    let mut syllables: Vec<TextSyllable> = Vec::new();
    let mut word = Vec::new();
    for letter in text.chars().flat_map(char::to_lowercase).chain([' ']) {
        if letter.is_alphanumeric() {
            word.push(letter);
        } else if let Some(boundary) = classify_boundary(letter) {
            syllables.extend(split_word(&word));
            word.clear();
            if let Some(last) = syllables.last_mut() {
                last.boundary = last.boundary.max(boundary);
            }
        }
    }
    syllables
}

fn classify_boundary(mark: char) -> Option<Boundary> {
    [
        (QUESTION_MARKS, Boundary::Question),
        (EXCLAMATION_MARKS, Boundary::Exclamation),
        (FULL_STOPS, Boundary::Stop),
        (COMMAS, Boundary::Comma),
    ]
    .into_iter()
    .find_map(|(marks, boundary)| marks.contains(mark).then_some(boundary))
    .or((mark.is_whitespace() || mark == '-').then_some(Boundary::Word))
}

/// Returns one syllable per run of vowels or syllabic character. A word with neither has one per
/// pair of letters.
fn split_word(word: &[char]) -> Vec<TextSyllable> {
    let find_vowel = |letter: char| VOWELS.iter().position(|vowels| vowels.contains(letter));
    let create_syllable = |first_letter, vowel_index| TextSyllable {
        vowel_index,
        first_letter,
        boundary: Boundary::None,
    };
    let mut syllables = Vec::new();
    let mut previous_letter = None;
    for &letter in word {
        match find_vowel(letter) {
            Some(vowel_index) if previous_letter.and_then(find_vowel).is_none() => syllables.push(
                create_syllable(previous_letter.unwrap_or(letter), vowel_index),
            ),
            None if is_syllabic(letter) => {
                syllables.push(create_syllable(letter, letter as usize % VOWELS.len()))
            }
            _ => {}
        }
        previous_letter = Some(letter);
    }
    if syllables.is_empty() {
        let pairs = word
            .chunks(2)
            .map(|pair| create_syllable(pair[0], pair[pair.len() - 1] as usize % VOWELS.len()));
        syllables.extend(pairs);
    }
    syllables
}

/// Ethiopic, kana, Chinese characters and Hangul write a syllable with each sign.
fn is_syllabic(letter: char) -> bool {
    matches!(letter, '\u{1200}'..='\u{137f}' | '\u{3040}'..='\u{d7af}' | '\u{20000}'..)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn collect_boundaries(text: &str) -> Vec<Boundary> {
        split_syllables(text)
            .iter()
            .map(|syllable| syllable.boundary)
            .collect()
    }

    #[test]
    fn punctuation_sets_syllable_boundaries() {
        use Boundary::*;
        assert_eq!(
            collect_boundaries("Oh, it's HONEY?!"),
            [Comma, Word, None, Question]
        );
        assert_eq!(collect_boundaries("¿Qué? Sí..."), [Question, Stop]);
        assert_eq!(collect_boundaries("Привет!"), [None, Exclamation]);
        assert_eq!(collect_boundaries("你好，熊？"), [None, Comma, Question]);
        assert_eq!(
            collect_boundaries("أين الدب؟"),
            [None, Word, None, Question]
        );
        assert_eq!(collect_boundaries("... 🐻"), []);
    }
}
