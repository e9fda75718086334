//! Reports the rows of a play that are not spoken but may have been meant as speech.

use picnic_compiler::find_ambiguous_rows;
use picnic_story::Story;

use super::finding::{Finding, FindingBuilder, FindingKind};

/// Returns a problem for each ambiguous row of `story`'s plays.
pub(super) fn report_ambiguous_rows(story: &Story) -> Vec<Finding> {
    find_ambiguous_rows(story)
        .into_iter()
        .map(|diagnostic| {
            FindingBuilder::from_diagnostic(FindingKind::AmbiguousRow, diagnostic)
                .build_problem(story)
        })
        .collect()
}
