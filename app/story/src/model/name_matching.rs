//! Name normalisation for prose: `the Beach ball` matches `beach_ball`.

fn iter_normalized_chars(name: &str) -> impl Iterator<Item = char> {
    let is_article = |word: &str| {
        ["the", "a", "an"]
            .iter()
            .any(|article| article.eq_ignore_ascii_case(word))
    };
    let name = match name.split_once([' ', '_']) {
        Some((first_word, rest)) if is_article(first_word) => rest,
        _ => name,
    };
    (name.chars().filter(|character| character.is_alphanumeric())).flat_map(char::to_lowercase)
}

/// Returns `name` in lower case, without a leading article, spaces or punctuation.
pub fn normalize_name(name: &str) -> String {
    iter_normalized_chars(name).collect()
}

/// Returns true if `first` and `second` are equal after normalisation.
pub fn names_match(first: &str, second: &str) -> bool {
    iter_normalized_chars(first).eq(iter_normalized_chars(second))
}
