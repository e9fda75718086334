//! Maps edits of a file's normalised text back onto its original bytes.

use picnic_story::ron_text::normalize_source;

use super::Splice;
use crate::source::FileFormat;
use crate::source::encoding::{DecodedText, decode_bytes, encode_text};
use crate::source::typography::normalize_typography;

/// Applies non-overlapping `splices`, whose ranges refer to `text`, the normalised form of `bytes`.
pub(super) fn apply_splices(
    bytes: &[u8],
    is_play: bool,
    text: &str,
    mut splices: Vec<Splice>,
) -> Vec<u8> {
    let format = if is_play {
        FileFormat::Play
    } else {
        FileFormat::Ron
    };
    let DecodedText {
        text: original_text,
        encoding,
    } = decode_bytes(bytes, format).expect("`text` was decoded from the same bytes");
    let normalize = |fragment: &str| {
        if is_play {
            normalize_typography(&normalize_source(fragment))
        } else {
            normalize_source(fragment)
        }
    };
    let boundaries: Vec<_> = (original_text.char_indices().map(|entry| entry.0))
        .chain([original_text.len()])
        .collect();
    // Finds the longest prefix of the original text whose normalised length is at most `offset`.
    let to_original_offset = |offset: usize| {
        boundaries[boundaries
            .partition_point(|&boundary| normalize(&original_text[..boundary]).len() <= offset)
            - 1]
    };
    let line_end = ["\r\n", "\r"]
        .into_iter()
        .find(|ending| original_text.contains(ending))
        .unwrap_or("\n");
    let mut edited_text = original_text.clone();
    splices.sort_by_key(|splice| splice.0.start);
    for (range, replacement) in splices.into_iter().rev() {
        let (original, replacement) = (&text[range.clone()], replacement.as_str());
        for (changed_range, replacement) in diff_text(original, replacement).into_iter().rev() {
            let [start, end] = [changed_range.start, changed_range.end]
                .map(|position| to_original_offset(range.start + position));
            edited_text.replace_range(start..end, &replacement.replace('\n', line_end));
        }
    }
    encode_text(&edited_text, encoding, format)
}

/// Returns the changed ranges, without the common prefix and suffix. They are trimmed per line if
/// the line count is unchanged.
fn diff_text<'a>(original: &str, replacement: &'a str) -> Vec<(std::ops::Range<usize>, &'a str)> {
    let has_same_line_count = original.matches('\n').count() == replacement.matches('\n').count();
    let pairs: Vec<_> = match has_same_line_count {
        true => original.split('\n').zip(replacement.split('\n')).collect(),
        false => vec![(original, replacement)],
    };
    let measure_common_prefix = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs
            .take_while(|(a, b)| a == b)
            .map(|pair| pair.0.len_utf8())
            .sum()
    };
    // An arrow or an ellipsis may be a single character in the original file, so it must not be
    // split.
    let is_ligature_part = |character: char| ".->".contains(character);
    let (mut offset, mut changes) = (0, Vec::new());
    for (original, replacement) in pairs {
        let prefix_length = measure_common_prefix(&mut original.chars().zip(replacement.chars()));
        let prefix_length = original[..prefix_length]
            .trim_end_matches(is_ligature_part)
            .len();
        let suffix_length = measure_common_prefix(
            &mut original[prefix_length..]
                .chars()
                .rev()
                .zip(replacement[prefix_length..].chars().rev()),
        );
        let suffix_length = original[original.len() - suffix_length..]
            .trim_start_matches(is_ligature_part)
            .len();
        if original != replacement {
            changes.push((
                offset + prefix_length..offset + original.len() - suffix_length,
                &replacement[prefix_length..replacement.len() - suffix_length],
            ));
        }
        offset += original.len() + 1;
    }
    changes
}
