//! Diagnoses why a library cannot produce a requested hand.

use std::collections::HashSet;
use std::fmt;

use super::DealRequest;
use super::pool::CandidatePool;
use super::search::{DealSearch, FailureCounts};
use crate::model::{AnchorRelation, Library, PlotProgress, PlotRule, TileFaces};
use crate::random::SeededRng;

/// A failed deal. Its message names what the library lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DealError(pub(crate) String);

impl fmt::Display for DealError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for DealError {}

impl DealError {
    pub(super) fn diagnose(
        library: &Library,
        request: &DealRequest,
        failures: FailureCounts,
    ) -> Self {
        let pool = CandidatePool::new(library, request, &mut SeededRng::new(0));
        let theme = request.theme.map(|id| library.themes.name(id));
        let theme = theme.map_or(String::new(), |name| format!(" on the theme `{name}`"));
        let tile_count = request.tile_count;
        let cause = describe_missing_part(library, &pool)
            .or_else(|| describe_invalid_length(library, tile_count))
            .unwrap_or_else(|| {
                let feasible_count = find_max_tile_count(library, request);
                let feasible_count =
                    feasible_count.map_or(String::new(), |count| format!(". It can give {count}"));
                describe_failures(request, failures) + &feasible_count
            });
        let summary = match failures.is_exhaustive {
            true => format!("there is no hand of {tile_count} tiles{theme}"),
            false => format!("no hand of {tile_count} tiles{theme} was found"),
        };
        Self(format!("{summary}: {cause}"))
    }
}

/// Describes the scene that the plot needs, if no sequence of scenes in `pool` can finish it.
fn describe_missing_part(library: &Library, pool: &CandidatePool) -> Option<String> {
    let mut scenes: Vec<_> = pool
        .candidates
        .iter()
        .map(|candidate| candidate.scene)
        .collect();
    scenes.dedup();
    let mut queue = vec![PlotProgress::default()];
    let mut visited: HashSet<_> = queue.iter().copied().collect();
    let mut queue_index = 0;
    while let Some(&progress) = queue.get(queue_index) {
        if library.plan.is_finished(progress) {
            return None;
        }
        let successors = scenes
            .iter()
            .filter_map(|&scene| library.advance_plot(progress, scene));
        queue.extend(
            successors
                .map(|successor| successor.1)
                .filter(|&successor| visited.insert(successor)),
        );
        queue_index += 1;
    }
    let length_masks = library.plan.compute_length_masks(|_| true);
    let min_remaining = |phase: usize| length_masks[phase].trailing_zeros();
    let progress = *queue
        .iter()
        .min_by_key(|progress| min_remaining(progress.phase))?;
    let anchor = progress
        .anchor
        .map_or("", |anchor| &library.scene(anchor).name);
    let describe_rule = |rule: &PlotRule| {
        let part = rule.part.label();
        match rule.anchor_relation {
            None => format!("a scene of {part}"),
            Some(AnchorRelation::Resolving) => format!("a scene that resolves `{anchor}`"),
            Some(AnchorRelation::SameEpisode) => {
                format!("a scene of {part} from the episode of `{anchor}`")
            }
            Some(AnchorRelation::SameEpisodeOrThemeless) => {
                format!("a scene of {part}, from the episode of `{anchor}` or with no theme")
            }
        }
    };
    let advancing_rules = (library.plan.rules(progress).iter())
        .filter(|rule| min_remaining(rule.next_phase) < min_remaining(progress.phase));
    let descriptions: Vec<_> = advancing_rules.map(describe_rule).collect();
    Some(format!("the plot needs {}", descriptions.join(", or ")))
}

fn describe_invalid_length(library: &Library, tile_count: usize) -> Option<String> {
    // The first scene needs no tile.
    let length_mask = library.plan.compute_length_masks(|_| true)[0] >> 1;
    let min_count = length_mask.trailing_zeros() as usize;
    (length_mask >> tile_count & 1 == 0).then(|| match tile_count < min_count {
        true => format!("the plot needs at least {min_count}"),
        false => "the plan has no plot of that length".to_owned(),
    })
}

fn describe_failures(request: &DealRequest, failures: FailureCounts) -> String {
    let faces = match request.faces {
        TileFaces::Characters => "characters",
        TileFaces::Props => "props",
    };
    let FailureCounts {
        duplicate_tiles,
        ambiguous_tiles,
        not_in_deck,
        no_choice_point,
        ..
    } = failures;
    if not_in_deck > duplicate_tiles.max(ambiguous_tiles) {
        "the deck needs more tiles that join these scenes".to_owned()
    } else if no_choice_point > 0 {
        format!("a choice point needs two scenes in one phase of the plot with the same {faces}")
    } else if duplicate_tiles > ambiguous_tiles {
        format!("tiles would be alike, so it needs more scenes whose {faces} differ")
    } else if ambiguous_tiles > 0 {
        format!(
            "a tile would also fit where no scene can follow it, so it needs more scenes whose {faces} differ"
        )
    } else {
        "it needs more scenes to fill the plot, such as attempts and comedy".to_owned()
    }
}

fn find_max_tile_count(library: &Library, request: &DealRequest) -> Option<usize> {
    (1..request.tile_count).rev().find(|&tile_count| {
        let step_budget = request.step_budget / 20;
        let request = DealRequest {
            tile_count,
            step_budget,
            ..*request
        };
        DealSearch::find_deal(library, &request, &mut SeededRng::new(0)).is_ok()
    })
}
