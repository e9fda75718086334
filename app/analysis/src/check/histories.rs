//! The histories with which a story's later plays can start.

use picnic_story::{PlayHistory, Story};

/// Returns true if a play of `story` can depend on earlier ones.
pub(super) fn has_memory(story: &Story) -> bool {
    !story.persistent_variables.is_empty() || !story.ending_counters.is_empty()
}

/// Describes `history` as a clause that ends in a comma and a space, or as nothing for a first play.
pub(super) fn describe_history(history: &PlayHistory) -> String {
    let variables =
        (history.variables.iter()).map(|(name, value)| format!("left `{name}` at {value}"));
    let endings = (history.endings.iter()).map(|name| format!("found the ending `{name}`"));
    let facts: Vec<_> = variables.chain(endings).collect();
    match facts.is_empty() {
        true => String::new(),
        false => format!("after earlier plays have {}, ", facts.join(" and ")),
    }
}
