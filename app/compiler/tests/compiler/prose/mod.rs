//! Stories that are written without RON.

mod blocks;
mod declarations;
mod diagnostics;
mod directors;
mod hands_and_objects;
mod imports;
mod inputs;
mod memory;
mod scenery;
mod stickers;

/// Returns `speaker: text` for each line in `transcript`.
fn list_lines(transcript: &[String]) -> Vec<&str> {
    let texts = transcript
        .iter()
        .filter_map(|line| Some(line.split_once(' ')?.1));
    texts
        .filter(|text| text.starts_with(char::is_alphabetic) && text.contains(": "))
        .collect()
}
