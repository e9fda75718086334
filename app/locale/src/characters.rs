//! Classifies characters by how they are laid out, and estimates the space that a text needs.

/// Returns true for a Han character or kana, which are written without spaces between words.
pub fn is_ideographic(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// Returns true for Thai, Lao, Burmese and Khmer, whose words only a dictionary can find. A writer
/// separates them with zero-width spaces.
pub fn needs_explicit_word_breaks(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// Returns true for a control or formatting character, which needs no glyph.
pub fn is_zero_width(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

/// Returns the number of average Latin letters that are as wide as `text`.
pub fn estimate_text_length(text: &str) -> f32 {
    let estimate_length = |character| match character {
        _ if is_ideographic(character) => 2.2,
        // CJK punctuation, Hangul and full-width forms.
        '\u{3000}'..='\u{303f}' | '\u{ac00}'..='\u{d7af}' | '\u{ff00}'..='\u{ff60}' => 2.2,
        // Greek and Cyrillic.
        '\u{370}'..='\u{52f}' => 1.35,
        _ => 1.0,
    };
    text.chars().map(estimate_length).sum()
}
