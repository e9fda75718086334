//! Splits a caption at the word being spoken.

use picnic_locale::is_ideographic;

/// Chinese and Japanese have no spaces, so each character counts as a word, with its punctuation.
fn is_word_start(previous: char, next: char) -> bool {
    matches!(previous, ' ' | '\u{200b}')
        || is_ideographic(next) && !"「『（《〈“‘".contains(previous)
}

/// Returns the spoken, current and upcoming parts of `text`. Progress is a fraction because a
/// translation has its own word count; `None` means the line has finished.
pub(super) fn split_at_current_word(text: &str, spoken_fraction: Option<f32>) -> [&str; 3] {
    let Some(spoken_fraction) = spoken_fraction else {
        return [text, "", ""];
    };
    let pairs = text.chars().zip(text.char_indices().skip(1));
    let word_starts = pairs
        .filter_map(|(previous, (index, next))| is_word_start(previous, next).then_some(index));
    let boundaries: Vec<_> = [0]
        .into_iter()
        .chain(word_starts)
        .chain([text.len()])
        .collect();
    let started_word_count = ((spoken_fraction * (boundaries.len() - 1) as f32).round() as usize)
        .min(boundaries.len() - 1);
    let start = boundaries[started_word_count.saturating_sub(1)];
    let end = boundaries[started_word_count];
    [&text[..start], &text[start..end], &text[end..]]
}

#[cfg(test)]
mod tests {
    #[test]
    fn highlights_one_word_at_a_time() {
        for (spoken_fraction, expected) in [
            (Some(0.0), ["", "", "¡Qué día tan"]),
            (Some(1.0 / 3.0), ["", "¡Qué ", "día tan"]),
            (Some(2.0 / 3.0), ["¡Qué ", "día ", "tan"]),
            (Some(1.0), ["¡Qué día ", "tan", ""]),
            (None, ["¡Qué día tan", "", ""]),
        ] {
            assert_eq!(
                super::split_at_current_word("¡Qué día tan", spoken_fraction),
                expected
            );
        }
    }

    #[test]
    fn text_without_spaces_is_split_at_ideographs_or_zero_width_spaces() {
        for (text, expected) in [
            ("你好，小熊！", ["你", "好，", "小熊！"]),
            (
                "หมี\u{200b}ชอบ\u{200b}กิน\u{200b}น้ำผึ้ง",
                ["หมี\u{200b}", "ชอบ\u{200b}", "กิน\u{200b}น้ำผึ้ง"],
            ),
        ] {
            assert_eq!(super::split_at_current_word(text, Some(0.5)), expected);
        }
    }
}
