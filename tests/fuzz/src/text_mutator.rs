//! Text mutations that usually preserve syntax, so that inputs reach the passes after parsing.

use fastrand::Rng;

const BOUNDARY_NUMBERS: [&str; 12] = [
    "0",
    "1",
    "-1",
    "2",
    "0.001",
    "64",
    "255",
    "65536",
    "2147483647",
    "4294967295",
    "18446744073709551615",
    "1e38",
];

/// Swaps, duplicates or deletes a line of `text`, or replaces a token with another token or a
/// boundary number.
pub fn mutate_text(text: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<_> = match rng.u8(..3) {
        0 => text.split_inclusive('\n').collect(),
        _ => return replace_random_token(text, rng),
    };
    if let Some((source_index, target_index)) =
        rng.choice(0..lines.len()).zip(rng.choice(0..lines.len()))
    {
        match rng.u8(..4) {
            0 => _ = lines.remove(source_index),
            1 => lines.insert(source_index, lines[source_index]),
            2 => lines.insert(target_index, lines[source_index]),
            _ => lines.swap(source_index, target_index),
        }
    }
    lines.concat()
}

fn replace_random_token(text: &str, rng: &mut Rng) -> String {
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let tokens: Vec<_> = text
        .split(is_separator)
        .filter(|token| !token.is_empty())
        .collect();
    let Some(&old_token) = rng.choice(&tokens) else {
        return text.to_owned();
    };
    // The case of the first letter usually distinguishes steps and names from fields.
    let has_same_case = |token: &&&str| {
        token.starts_with(char::is_uppercase) == old_token.starts_with(char::is_uppercase)
    };
    let new_token = match old_token.starts_with(char::is_numeric) && rng.bool() {
        true => rng.choice(&BOUNDARY_NUMBERS),
        false => rng.choice(tokens.iter().filter(has_same_case).collect::<Vec<_>>()),
    };
    let offset = old_token.as_ptr().addr() - text.as_ptr().addr();
    [
        &text[..offset],
        new_token.unwrap_or(&old_token),
        &text[offset + old_token.len()..],
    ]
    .concat()
}
