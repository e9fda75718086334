//! Compares a file name with a line of dialogue, word by word.

use unicode_normalization::UnicodeNormalization;

use super::hash_bytes;

/// The cost of replacing or deleting one word.
pub const WORD_COST: u32 = 10;
const INSERTION_COST: u32 = 6;
/// The cost of a misspelt or inflected word, and of a word added after a complete phrase.
const MINOR_COST: u32 = 3;
const MAX_COST: u32 = 3 * WORD_COST;
/// The cost of an edit that changes a line's meaning. No sum of these overflows.
const FORBIDDEN_COST: u32 = 1000;

const NUMBER_WORDS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];
const NEGATIONS: [&str; 12] = [
    "arent", "cannot", "cant", "didnt", "doesnt", "dont", "isnt", "never", "no", "not", "wasnt",
    "wont",
];

/// A text as a list of words, without case, accents or punctuation.
pub struct Phrase {
    words: Vec<Word>,
    /// The words without spaces, so that `trip-trap` equals `triptrap`.
    pub key: String,
    /// A Bloom filter of the words.
    signature: u128,
}

struct Word {
    text: String,
    /// The length of [`Phrase::key`] up to the end of this word.
    key_end: usize,
    /// True for a number or a negation, which no rewording may add, remove or replace.
    is_protected: bool,
}

/// How much of its line a file name quotes.
#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    /// The line may have had more words.
    FirstWords,
    WholeLine,
}

impl Phrase {
    pub fn from_text(text: &str) -> Self {
        let (mut words, mut key, mut signature) = (Vec::new(), String::new(), 0);
        for word in fold_text(text).split_whitespace() {
            let number = NUMBER_WORDS.iter().position(|&name| name == word);
            let text = number.map_or_else(|| word.to_owned(), |number| number.to_string());
            let is_number = text.contains(char::is_numeric);
            key.push_str(&text);
            // `1 2` must differ from `12`.
            key.extend(is_number.then_some(' '));
            signature |= 1 << (hash_bytes(text.as_bytes()) % 127);
            words.push(Word {
                key_end: key.len(),
                is_protected: is_number || NEGATIONS.contains(&word),
                text,
            });
        }
        Self {
            words,
            key,
            signature,
        }
    }

    /// Returns true if the words of `prefix` are the first words of this phrase.
    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.key.starts_with(&prefix.key)
            && (self.words.iter()).any(|word| word.key_end == prefix.key.len())
    }

    /// Returns true if `line` starts with all the words of this phrase but its last.
    pub fn differs_only_in_last_word(&self, line: &Self) -> bool {
        let shared_length = self.words.iter().nth_back(1).map_or(0, |word| word.key_end);
        line.key.starts_with(&self.key[..shared_length])
    }

    /// Returns the cost of the edits that turn this file name into `line` or, for
    /// [`Coverage::FirstWords`], into its start. Returns `None` if they change more than about a
    /// third of the words, or three of them.
    pub fn measure_rewording(&self, line: &Self, coverage: Coverage) -> Option<u32> {
        let (last_word, word_count) = (self.words.last()?, self.words.len() as u32);
        let min_budget = if coverage == Coverage::WholeLine {
            INSERTION_COST
        } else {
            0
        };
        let budget = (word_count * WORD_COST / 3).clamp(min_budget, MAX_COST);
        let absent_count = (self.signature & !line.signature).count_ones();
        if absent_count > (budget / WORD_COST + 1).min(word_count / 2).max(1) {
            return None;
        }
        let column_count = line
            .words
            .len()
            .min(self.words.len() + (budget / INSERTION_COST) as usize);
        let columns = &line.words[..column_count];
        // Levenshtein's algorithm: `costs[count]` is the cost of reaching the first `count` words.
        let mut costs = vec![0; column_count + 1];
        for (index, word) in columns.iter().enumerate() {
            costs[index + 1] = costs[index] + word.get_edit_cost(INSERTION_COST);
        }
        let mut best_cost = FORBIDDEN_COST;
        for word in &self.words {
            let (mut diagonal_cost, deletion_cost) = (costs[0], word.get_edit_cost(WORD_COST));
            costs[0] += deletion_cost;
            for (index, line_word) in columns.iter().enumerate() {
                let word_cost = word.compute_replacement_cost(line_word);
                let replacement_cost = diagonal_cost + word_cost;
                // A name that stops before its line does must end on one of the line's words.
                if std::ptr::eq(word, last_word) && word_cost <= MINOR_COST {
                    let get_suffix_cost = |word: &Word| word.get_edit_cost(MINOR_COST);
                    let suffix_cost = match coverage {
                        Coverage::FirstWords => 0,
                        Coverage::WholeLine => {
                            line.words[index + 1..].iter().map(get_suffix_cost).sum()
                        }
                    };
                    best_cost = best_cost.min(replacement_cost + suffix_cost);
                }
                diagonal_cost = costs[index + 1];
                costs[index + 1] = replacement_cost
                    .min(diagonal_cost + deletion_cost)
                    .min(costs[index] + line_word.get_edit_cost(INSERTION_COST));
            }
            if costs.iter().all(|&cost| cost > budget) {
                return None;
            }
        }
        if column_count == line.words.len() {
            best_cost = best_cost.min(costs[column_count]);
        }
        (best_cost <= budget).then_some(best_cost)
    }
}

impl Word {
    fn get_edit_cost(&self, ordinary_cost: u32) -> u32 {
        if self.is_protected {
            FORBIDDEN_COST
        } else {
            ordinary_cost
        }
    }

    fn compute_replacement_cost(&self, other: &Self) -> u32 {
        if self.text == other.text {
            0
        } else if self.is_protected || other.is_protected {
            FORBIDDEN_COST
        } else if is_spelling_variant(&self.text, &other.text) {
            MINOR_COST
        } else {
            WORD_COST
        }
    }
}

/// Returns true if the words differ by a final letter, or are long and differ by any one letter.
fn is_spelling_variant(first: &str, second: &str) -> bool {
    if first.len().abs_diff(second.len()) > char::MAX_LEN_UTF8 {
        return false;
    }
    let count_equal = |first: &mut dyn Iterator<Item = char>,
                       second: &mut dyn Iterator<Item = char>| {
        first.zip(second).take_while(|(a, b)| a == b).count()
    };
    let lengths = [first, second].map(|word| word.chars().count());
    let (min_length, max_length) = (lengths[0].min(lengths[1]), lengths[0].max(lengths[1]));
    let prefix_length = count_equal(&mut first.chars(), &mut second.chars());
    let suffix_length = count_equal(&mut first.chars().rev(), &mut second.chars().rev());
    max_length - min_length <= 1
        && (prefix_length == min_length && min_length >= 3
            || prefix_length + suffix_length + 1 >= max_length && max_length >= 5)
}

/// Returns `text` in lower case, without accents or apostrophes, and with spaces between its words.
fn fold_text(text: &str) -> String {
    let is_accent = |character: &char| ('\u{300}'..='\u{36f}').contains(character);
    let letters = text.nfkd().filter(|character| !is_accent(character)).nfc();
    let mut folded_text = String::new();
    for character in letters.flat_map(char::to_lowercase) {
        match character {
            '\'' | '’' | '‘' | 'ʼ' | '`' => {}
            'ł' => folded_text.push('l'),
            'ø' => folded_text.push('o'),
            'đ' => folded_text.push('d'),
            'ı' => folded_text.push('i'),
            'ς' => folded_text.push('σ'),
            'ß' => folded_text.push_str("ss"),
            _ if !character.is_alphanumeric() => folded_text.push(' '),
            // Thai, Lao, kana and Han text has no spaces, so each character counts as a word.
            '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' => {
                folded_text.extend([' ', character, ' '])
            }
            _ => folded_text.push(character),
        }
    }
    folded_text
}
