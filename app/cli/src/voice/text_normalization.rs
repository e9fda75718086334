//! Text normalisation for the synthesiser, which otherwise spells out "Shh" and "IT", says
//! "asterisk", and does not pause at an ellipsis.

const COMMA_PAUSE_SECONDS: f32 = 0.1;
const SENTENCE_PAUSE_SECONDS: f32 = 0.25;
const ELLIPSIS_PAUSE_SECONDS: f32 = 0.4;
const TITLES: [&str; 7] = ["mr", "mrs", "ms", "dr", "st", "sr", "sra"];
/// Interjections, with repeated letters collapsed, and their phonemes.
const INTERJECTION_PHONEMES: [(&str, &str); 5] = [
    ("aw", "ˈɔː"),
    ("br", "bˈɜːɹ"),
    ("gr", "ɡˈɜːɹ"),
    ("hmph", "hˈʌmf"),
    ("ow", "ˈW"),
];
/// Interjections, with repeated letters collapsed, and their names in `engine/interjections.py`.
const VOWELLESS_INTERJECTIONS: [(&str, &str); 7] = [
    ("bz", "zzz"),
    ("hm", "hmm"),
    ("m", "mmm"),
    ("ps", "psst"),
    ("pst", "psst"),
    ("sh", "shh"),
    ("z", "zzz"),
];

/// The unit of text that is synthesised in one request.
#[derive(Debug, PartialEq)]
pub struct Sentence {
    /// Normalised text, with phonemes in `[[ ]]`, or the name of an interjection in `< >`.
    pub text: String,
    /// Pause before the next sentence, at a speech rate of 1.
    pub pause_seconds: f32,
}

/// Splits `line` into normalised sentences. Empty if nothing is pronounceable.
pub fn split_sentences(line: &str) -> Vec<Sentence> {
    let line = (line.replace("...", "…").replace('…', "… ")).replace(['‘', '’'], "'");
    let line = line
        .replace("--", "—")
        .replace(" - ", "—")
        .replace('–', "—");
    let line = line.replace(" —", "—").replace('—', ", ");
    // Brackets are dropped too, so that story text is never parsed as phonemes.
    let is_pronounceable = |character: char| {
        character.is_alphanumeric()
            || "'-.,;:!?…&%$£€\u{300}\u{301}\u{303}\u{308}".contains(character)
    };
    let line = line.replace(['"', '“', '”', '*', '_', ')'], "");
    let (mut sentences, mut words) = (Vec::new(), Vec::<String>::new());
    let mut end_sentence = |words: &mut Vec<String>, pause_seconds| {
        if !words.is_empty() {
            sentences.push(Sentence {
                text: std::mem::take(words).join(" "),
                pause_seconds,
            });
        }
    };
    for token in line.split(|character| !is_pronounceable(character)) {
        let word = token.trim_end_matches(|character| "'-.,;:!?…".contains(character));
        let trailing_punctuation = &token[word.len()..];
        let punctuation = ['?', '!', '…', '.', ',', ';', ':']
            .into_iter()
            .find(|&character| trailing_punctuation.contains(character));
        let punctuation = punctuation
            .filter(|&character| character != '.' || !TITLES.contains(&&*word.to_lowercase()));
        let interjection = find_interjection(word, &VOWELLESS_INTERJECTIONS);
        if let Some(name) = interjection {
            end_sentence(&mut words, COMMA_PAUSE_SECONDS);
            words.push(format!("<{name}>"));
        } else if !word.is_empty() {
            words.push(normalize_word(
                word,
                punctuation.map(|character| if character == '…' { '.' } else { character }),
            ));
        }
        match punctuation {
            Some('…') => end_sentence(&mut words, ELLIPSIS_PAUSE_SECONDS),
            Some('?' | '!' | '.') => end_sentence(&mut words, SENTENCE_PAUSE_SECONDS),
            _ if interjection.is_some() => end_sentence(&mut words, COMMA_PAUSE_SECONDS),
            _ => {}
        }
    }
    end_sentence(&mut words, SENTENCE_PAUSE_SECONDS);
    sentences
}

/// Returns the value in `table` for `word` with its repeated letters collapsed. A single letter is
/// not an interjection.
fn find_interjection(word: &str, table: &[(&str, &'static str)]) -> Option<&'static str> {
    let mut letters: Vec<_> = word.to_lowercase().chars().collect();
    let is_one_letter = letters.len() == 1;
    letters.dedup();
    let spelling = String::from_iter(letters);
    let entry = table
        .iter()
        .find(|entry| entry.0 == spelling && !is_one_letter)?;
    Some(entry.1)
}

fn normalize_word(word: &str, punctuation: Option<char>) -> String {
    let punctuation = punctuation.map(String::from).unwrap_or_default();
    let is_one_letter = word.chars().count() == 1;
    let lowercase_chars: Vec<char> = word.to_lowercase().chars().collect();
    let iter_runs = || lowercase_chars.chunk_by(char::eq);
    let collapsed_word: String = iter_runs().map(|run| run[0]).collect();
    if let Some(phonemes) = find_interjection(word, &INTERJECTION_PHONEMES) {
        return format!("[[{phonemes}{punctuation}]]");
    }
    let is_uppercase = !is_one_letter && !word.contains(char::is_lowercase) && word != "OK";
    let is_elongated = |run: &[char]| run.len() > 2 && run[0].is_alphabetic();
    if !is_uppercase && !iter_runs().any(is_elongated) {
        return format!("{word}{punctuation}");
    }
    let has_one_o = ["so", "no", "go", "helo"].contains(&&*collapsed_word);
    let shortened_chars = iter_runs().flat_map(|run| match run[0] {
        _ if !is_elongated(run) => run,
        'o' if has_one_o => &run[..1],
        'e' | 'o' | 'l' => &run[..2],
        _ => &run[..1],
    });
    shortened_chars.collect::<String>() + &punctuation
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalizes_interjections_capitals_and_punctuation() {
        for (line, expected) in [
            ("Hmm...I’ve got it?! Mr. Moss", "<hmm>|I've got it?|Mr Moss"),
            ("“IT is *sooo* biiig” — Wheeee!", "it is so big, whee!"),
            ("Shh, I am 1000. OK…", "<shh>|I am 1000.|OK."),
            (
                "Oh, psst, Pip! Oww! Plan Z",
                "Oh,|<psst>|Pip!|[[ˈW!]]|Plan Z",
            ),
            ("¡Hola, Sr. Oso! ¿Qué tal?", "Hola, Sr Oso!|Qué tal?"),
            ("[[x]] <b> 🐻\0\n--help", "x b help"),
            ("… 🐻 ?", ""),
        ] {
            let texts: Vec<_> = split_sentences(line)
                .into_iter()
                .map(|sentence| sentence.text)
                .collect();
            assert_eq!(texts.join("|"), expected);
        }
    }
}
