//! Matches the names that exporters give animations with those that a story uses.
//!
//! The word lists are space-separated strings, which take less space in the web download than
//! arrays do.

use picnic_story::Activity;
use unicode_normalization::UnicodeNormalization;

/// Words that do not change what a clip shows. Numbers and single letters are neutral too.
const NEUTRAL_WORDS: &str = "action anim animation armature base character clip com cycle \
    default forward forwards full fwd in inplace layer loop mixamo motion neutral normal place rig \
    rm root short skeleton standard take unarmed unreal";
/// Words for a direction, a posture or a transition, which make a clip unfit for any activity.
const EXCLUDED_WORDS: &str = "back backward backwards bwd left right strafe side sideways turn \
    sit sitting lie lying lay laying sleep sleeping crouch crouching prone kneel kneeling jump \
    fall falling climb climbing death dead die dying hit attack shoot start stop end enter exit to \
    up down pose";
/// The cost of a word that is neither neutral nor excluded, such as `Melee`.
const QUALIFIER_COST: usize = 10;
/// The cost of each step down a list of keywords.
const KEYWORD_RANK_COST: usize = 25;

/// Other words for the built-in gestures and moods, in order of preference.
const SYNONYMS: [(&str, &str); 21] = [
    ("wave", "hello greet"),
    ("bigwave", "wave hello greet"),
    ("cheer", "victory celebrate"),
    ("hooray", "cheer victory celebrate"),
    ("nod", "yes agree"),
    ("yesplease", "yes nod"),
    ("shakehead", "no headshake disagree"),
    ("noway", "no headshake"),
    ("clap", "applaud applause"),
    ("eat", "graze"),
    ("giggle", "laugh"),
    ("twirl", "spin"),
    ("tumble", "roll"),
    ("happydance", "dance"),
    ("asleep", "sleep lie"),
    ("sleepy", "tired"),
    ("cross", "angry"),
    ("scared", "afraid terrified fear"),
    ("amazed", "surprised"),
    ("puzzled", "confused"),
    ("feasting", "eat graze"),
];

/// Returns the words that name a clip for `activity`, in order of preference.
fn get_keywords(activity: Activity) -> &'static str {
    match activity {
        Activity::Idle => "idle stand survey breathe rest hover fly swim",
        Activity::Walk => "walk trot crawl slither move hop",
        Activity::Run => "run gallop sprint jog canter",
        Activity::Talk => "talk speak",
    }
}

/// A clip's name, prepared for matching.
pub(crate) struct ClipName {
    /// The name in the file.
    pub original: String,
    normalised: String,
    /// The name without exporter prefixes and suffixes, normalised.
    aliases: Vec<String>,
    /// The name's words, in lower case.
    words: Vec<String>,
}

impl ClipName {
    fn new(name: &str) -> Self {
        let derive_alias = |part| normalise_name(strip_exporter_suffixes(part));
        Self {
            original: name.to_owned(),
            normalised: normalise_name(name),
            aliases: name.split(['|', '@']).map(derive_alias).collect(),
            words: split_words(name),
        }
    }

    /// Returns the cost of the words other than `keyword`, or `None` if the name lacks `keyword` or
    /// has an excluded word.
    fn compute_cost(&self, keyword: &str) -> Option<usize> {
        let index = (self.words.iter()).position(|word| is_inflection(word, keyword))?;
        let other_words = self.words[..index].iter().chain(&self.words[index + 1..]);
        let compute_word_cost = |word: &String| match word {
            _ if is_neutral(word) => Some(1),
            _ if word == "idle" => Some(QUALIFIER_COST / 2),
            _ if has_word(EXCLUDED_WORDS, word) => None,
            _ => Some(QUALIFIER_COST),
        };
        other_words.map(compute_word_cost).sum()
    }
}

/// The names of a model's clips, in the order of the clips.
pub(crate) struct ClipNames(pub Vec<ClipName>);

impl ClipNames {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut names: Vec<_> = names.map(ClipName::new).collect();
        // Leading words that most clips share, as in `Rat_Walk` and `Rat_Idle`, name the character.
        let is_keyword = |word: &str| {
            let mut keywords = (Activity::ALL.map(get_keywords).into_iter())
                .flat_map(|keywords| keywords.split(' '));
            has_word(EXCLUDED_WORDS, word) || keywords.any(|keyword| is_inflection(word, keyword))
        };
        while let Some(prefix) = find_majority_prefix(&names).filter(|word| !is_keyword(word)) {
            for name in (names.iter_mut()).filter(|name| get_prefix(name) == Some(&prefix)) {
                name.words.remove(0);
            }
        }
        Self(names)
    }

    /// Returns the clip called `name`. An exact name takes precedence over an alias.
    pub fn find_exact(&self, name: &str) -> Option<usize> {
        let normalised = normalise_name(name);
        let find_index = |is_match: &dyn Fn(&ClipName) -> bool| self.0.iter().position(is_match);
        find_index(&|clip| clip.original == name)
            .or_else(|| find_index(&|clip| clip.normalised == normalised))
            .or_else(|| find_index(&|clip| clip.aliases.contains(&normalised)))
    }

    /// Returns the plainest clip for `activity`.
    pub fn find_activity(&self, activity: Activity) -> Option<usize> {
        self.find_cheapest(get_keywords(activity).split(' '), usize::MAX)
    }

    /// Returns the clip for the gesture or mood `name`: one with that name, or else one whose only
    /// significant word is `name` or a synonym.
    pub fn find_gesture_or_mood(&self, name: &str) -> Option<usize> {
        self.find_exact(name).or_else(|| {
            let name = normalise_name(name);
            let synonyms = SYNONYMS.iter().filter(|entry| entry.0 == name);
            let synonyms = synonyms.flat_map(|entry| entry.1.split(' '));
            self.find_cheapest([&*name].into_iter().chain(synonyms), QUALIFIER_COST)
        })
    }

    /// Returns a clip whose name says nothing of its motion, such as `mixamo.com` or `Take 001`.
    pub fn find_anonymous(&self) -> Option<usize> {
        self.0.iter().position(|name| {
            name.original.contains("mixamo.com") || name.words.iter().all(|word| is_neutral(word))
        })
    }

    /// Ties are broken by name, so that `Walking_A` precedes `Walking_B`.
    fn find_cheapest<'k>(
        &self,
        keywords: impl Iterator<Item = &'k str>,
        cost_limit: usize,
    ) -> Option<usize> {
        let candidates = keywords.enumerate().flat_map(|(rank, keyword)| {
            self.0.iter().enumerate().filter_map(move |(index, name)| {
                let cost = name.compute_cost(keyword)?;
                let total_cost = cost + rank * KEYWORD_RANK_COST;
                (cost < cost_limit).then_some((total_cost, &name.normalised, index))
            })
        });
        candidates.min().map(|(.., index)| index)
    }
}

fn get_prefix(name: &ClipName) -> Option<&String> {
    name.words.first().filter(|_| name.words.len() > 1)
}

/// Returns the first word of more than half of `names`, if there are several. It uses the
/// Boyer-Moore majority vote.
fn find_majority_prefix(names: &[ClipName]) -> Option<String> {
    let (mut candidate, mut lead) = (None, 0);
    for prefix in names.iter().map(get_prefix) {
        if lead == 0 {
            candidate = prefix;
        }
        lead += if prefix == candidate { 1 } else { -1 };
    }
    let count = (names.iter().filter(|name| get_prefix(name) == candidate)).count();
    (candidate.filter(|_| count > 1 && 2 * count > names.len())).cloned()
}

fn has_word(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

fn is_neutral(word: &str) -> bool {
    word.len() == 1 || word.starts_with(char::is_numeric) || has_word(NEUTRAL_WORDS, word)
}

/// Returns true if `word` is `keyword`, or a form such as `runs`, `running`, `waving` or `runcycle`.
fn is_inflection(word: &str, keyword: &str) -> bool {
    let stem = keyword.strip_suffix('e').unwrap_or(keyword);
    word.strip_prefix(stem) == Some("ing")
        || word.strip_prefix(keyword).is_some_and(|suffix| {
            let doubled_letter = suffix.strip_suffix("ing");
            ["", "s", "cycle", "loop", "forward"].contains(&suffix)
                || doubled_letter
                    .is_some_and(|letter| letter.len() == 1 && keyword.ends_with(letter))
        })
}

/// Splits `name` at punctuation, at digits and at the capitals of camel case. At most `MAX_WORDS`
/// are returned, which bounds the cost of matching.
fn split_words(name: &str) -> Vec<String> {
    const MAX_WORDS: usize = 16;
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for character in name.nfc() {
        let is_word_start = !previous.is_alphanumeric()
            || previous.is_numeric() != character.is_numeric()
            || previous.is_lowercase() && character.is_uppercase();
        previous = character;
        if !character.is_alphanumeric() {
            continue;
        }
        if is_word_start && words.len() == MAX_WORDS {
            break;
        }
        match words.last_mut() {
            Some(word) if !is_word_start => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
    }
    words
}

/// Keeps only letters and digits, in lower case, so `Look Up` matches `look_up`.
pub(crate) fn normalise_name(name: &str) -> String {
    let letters = name.nfc().filter(|character| character.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// Removes Blender's `.001` and `_Armature`, and Godot's `-loop`.
fn strip_exporter_suffixes(mut name: &str) -> &str {
    while let Some((stem, suffix)) = name.rsplit_once(['.', '_', '-']) {
        let is_copy = name[stem.len()..].starts_with('.') && suffix.parse::<u16>().is_ok();
        let suffix = suffix.to_lowercase();
        if !(is_copy || suffix == "loop" || suffix.ends_with("armature")) {
            break;
        }
        name = stem;
    }
    name
}
