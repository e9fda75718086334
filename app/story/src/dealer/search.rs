//! Searches for a path through the plot whose tiles form a provable hand.
//!
//! This is the Scene-Driver paper's depth-first search, with random ordering and restarts. The
//! budget is in steps, not time, so a seed gives the same deal on every device.

use std::ops::Range;

use super::DealRequest;
use super::deal::Deal;
use super::pool::{Candidate, CandidatePool};
use super::proof::{PathStep, Prover};
use crate::model::{Id, Library, MatchRule, PlotProgress, SceneTemplate, Tile};
use crate::random::{RandomSource, SeededRng};

/// Every attempt with this period applies no pruning, so that a small library is searched
/// exhaustively.
const EXHAUSTIVE_ATTEMPT_INTERVAL: u32 = 16;
/// Attempts before this index reject tiles with two blank halves.
const FIRST_ATTEMPT_WITH_BLANKS: u32 = 200;
const MAX_CHOICE_POINTS: usize = 3;
/// The cast change count (one exit and one entrance) up to which all bindings rank the same.
const ACCEPTABLE_CAST_CHANGES: usize = 2;

/// Counts of rejected paths, by reason.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FailureCounts {
    pub duplicate_tiles: u32,
    pub ambiguous_tiles: u32,
    pub not_in_deck: u32,
    pub no_choice_point: u32,
    /// True if every path was tried.
    pub is_exhaustive: bool,
}

/// Constraints on one attempt. An unconstrained search rarely finds a provable choice point.
#[derive(Default)]
struct AttemptLimits {
    max_choice_points: usize,
    /// If there is no choice point by this scene index, the next tile must also match an earlier
    /// scene.
    choice_point_index: Option<usize>,
    /// If true, the choice point must come from two scenes with equal exit sets.
    requires_equal_exits: bool,
    allows_blanks: bool,
}

pub(super) struct DealSearch<'a> {
    library: &'a Library,
    request: &'a DealRequest<'a>,
    pool: &'a CandidatePool,
    rng: &'a mut SeededRng,
    /// The result of
    /// [`PlotPlan::compute_length_masks`](crate::model::PlotPlan::compute_length_masks).
    length_masks: Vec<u32>,
    path: Vec<PathStep>,
    limits: AttemptLimits,
    /// Number of scenes that this attempt may still add. Each of its proofs may try
    /// `proof_step_budget` scenes.
    steps_left: u32,
    proof_step_budget: u32,
    was_truncated: bool,
    steps_used: u32,
    failures: FailureCounts,
}

impl DealSearch<'_> {
    pub fn find_deal(
        library: &Library,
        request: &DealRequest,
        rng: &mut SeededRng,
    ) -> Result<Deal, FailureCounts> {
        let pool = CandidatePool::new(library, request, rng);
        let progress = library
            .compute_progress(request.played_scenes)
            .ok_or(FailureCounts::default())?;
        let current_step = request.played_scenes.last().map(|&bound_scene| PathStep {
            candidate: Candidate::new(library, request, bound_scene),
            progress,
            incoming_tile: None,
        });
        let mut search = DealSearch {
            library,
            request,
            pool: &pool,
            rng,
            length_masks: (library.plan)
                .compute_length_masks(|rule| !pool.ranges_for_part(rule.part).is_empty()),
            path: current_step.into_iter().collect(),
            limits: AttemptLimits::default(),
            steps_left: 0,
            proof_step_budget: 0,
            was_truncated: false,
            steps_used: 0,
            failures: FailureCounts::default(),
        };
        let mut attempt_count = 0;
        while search.steps_used < request.step_budget && !search.failures.is_exhaustive {
            attempt_count += 1;
            if let Some(mut deal) = search.run_attempt(attempt_count) {
                deal.minimize_cast_changes(library, request);
                return Ok(deal);
            }
        }
        Err(search.failures)
    }

    fn run_attempt(&mut self, attempt_index: u32) -> Option<Deal> {
        let DealRequest {
            tile_count,
            has_choices,
            ..
        } = *self.request;
        let is_exhaustive = attempt_index.is_multiple_of(EXHAUSTIVE_ATTEMPT_INTERVAL);
        self.limits = AttemptLimits {
            max_choice_points: match (has_choices, is_exhaustive) {
                (false, _) => 0,
                (true, true) => tile_count,
                (true, false) => 1 + self.rng.next_below(MAX_CHOICE_POINTS),
            },
            choice_point_index: (has_choices && !is_exhaustive)
                .then(|| 1 + self.rng.next_below(tile_count.max(2) - 1)),
            requires_equal_exits: self.request.game != MatchRule::Rewrite
                || self.rng.next_below(2) == 0,
            allows_blanks: attempt_index >= FIRST_ATTEMPT_WITH_BLANKS,
        };
        // Restart schedule: attempts with twice the budget occur half as often.
        let budget_scale = 1 << attempt_index.trailing_zeros().saturating_sub(2).min(16);
        (self.steps_left, self.proof_step_budget) = (
            budget_scale * 3 * (tile_count as u32 + 1),
            budget_scale * 400,
        );
        self.was_truncated = false;
        self.steps_used += 1;
        let deal = self.extend_path(0);
        self.failures.is_exhaustive =
            is_exhaustive && self.limits.allows_blanks && !self.was_truncated;
        deal
    }

    /// Adds scenes to `path` until it has the requested length. `choice_point_count` of its tiles
    /// match an earlier scene.
    fn extend_path(&mut self, choice_point_count: usize) -> Option<Deal> {
        let Some(remaining_count) = self.request.tile_count.checked_sub(self.path.len()) else {
            return self.prove_hand(choice_point_count);
        };
        let (library, pool) = (self.library, self.pool);
        let progress = self
            .path
            .last()
            .map_or(PlotProgress::default(), |step| step.progress);
        let rules = library.plan.rules(progress);
        let mut untried_rules: Vec<_> = (0..rules.len())
            .filter(|&index| self.length_masks[rules[index].next_phase] >> remaining_count & 1 == 1)
            .collect();
        while !untried_rules.is_empty() {
            let weights: Vec<_> = untried_rules
                .iter()
                .map(|&index| rules[index].weight)
                .collect();
            let rule_index = untried_rules.remove(self.rng.choose_index(&weights));
            let scenes = pool.ranges_for_part(rules[rule_index].part);
            for index in self.rng.permute_range(0..scenes.len()) {
                self.steps_used += 1;
                let id = pool.candidates[scenes[index].start].scene;
                let next_progress = library
                    .advance_plot(progress, id)
                    .filter(|advance| advance.0 == rule_index);
                let Some((_, next_progress)) =
                    next_progress.filter(|_| self.is_unseen(id, self.path.len()))
                else {
                    continue;
                };
                for candidate_index in self.order_bindings(scenes[index].clone()) {
                    self.steps_used += 1;
                    let Some((step, choice_point_count)) = self.build_step(
                        pool.candidates[candidate_index],
                        next_progress,
                        choice_point_count,
                    ) else {
                        continue;
                    };
                    if self.steps_left == 0 || self.steps_used > self.request.step_budget {
                        self.was_truncated = true;
                        return None;
                    }
                    self.steps_left -= 1;
                    self.path.push(step);
                    if let Some(deal) = self.extend_path(choice_point_count) {
                        return Some(deal);
                    }
                    self.path.pop();
                }
            }
        }
        None
    }

    /// Returns `candidates` in random order, stably sorted by the number of cast changes.
    fn order_bindings(&mut self, candidates: Range<usize>) -> Vec<usize> {
        let mut indices: Vec<_> = self.rng.permute_range(candidates).collect();
        if let Some(last_step) = self.path.last() {
            let count_cast_changes = |index: usize| {
                (self.library).count_cast_changes(
                    last_step.candidate.bound_scene,
                    self.pool.candidates[index].bound_scene,
                )
            };
            indices.sort_by_cached_key(|&index| {
                count_cast_changes(index).max(ACCEPTABLE_CAST_CHANGES)
            });
        }
        indices
    }

    fn is_unseen(&self, scene: Id<SceneTemplate>, step_count: usize) -> bool {
        self.path[..step_count]
            .iter()
            .all(|step| step.candidate.scene != scene)
    }

    /// Returns the step for `scene` and the new choice point count, or `None` if the step violates
    /// a constraint.
    fn build_step(
        &mut self,
        candidate: Candidate,
        progress: PlotProgress,
        choice_point_count: usize,
    ) -> Option<(PathStep, usize)> {
        let (request, step_index) = (self.request, self.path.len());
        if !candidate.is_requested && step_index == request.played_scenes.len().min(1) {
            return None;
        }
        let incoming_tile = (self.path.last()).map(|last_step| {
            request
                .game
                .build_tile(last_step.candidate.signature, candidate.signature)
        });
        let choice_point_count = match incoming_tile {
            Some(tile) => choice_point_count + usize::from(self.check_choice_point(tile)?),
            None => 0,
        };
        // If two scenes have equal exit sets, any next tile matches both.
        let has_equal_exit =
            |step: &PathStep| step.candidate.signature.exit == candidate.signature.exit;
        let forces_choice_point =
            step_index < request.tile_count && self.path.iter().any(has_equal_exit);
        if choice_point_count + usize::from(forces_choice_point) > self.limits.max_choice_points {
            self.failures.ambiguous_tiles += 1;
            return None;
        }
        let is_overdue = self
            .limits
            .choice_point_index
            .is_some_and(|deadline_index| {
                choice_point_count == 0
                    && (step_index > deadline_index
                        || step_index == deadline_index
                            && self.limits.requires_equal_exits
                            && !forces_choice_point)
            });
        (!is_overdue).then_some((
            PathStep {
                candidate,
                progress,
                incoming_tile,
            },
            choice_point_count,
        ))
    }

    /// Returns whether `tile` also matches an earlier scene, or `None` if the hand cannot contain
    /// `tile`.
    fn check_choice_point(&mut self, tile: Tile) -> Option<bool> {
        let (request, last_index) = (self.request, self.path.len() - 1);
        if last_index == 0
            && request
                .next_scene
                .tile
                .is_some_and(|required_tile| required_tile != tile)
            || tile.left.is_empty() && tile.right.is_empty() && !self.limits.allows_blanks
        {
            return None;
        }
        if request.deck.is_some_and(|deck| !deck.contains(&tile)) {
            self.failures.not_in_deck += 1;
            return None;
        }
        if self
            .path
            .iter()
            .any(|step| step.incoming_tile == Some(tile))
        {
            self.failures.duplicate_tiles += 1;
            return None;
        }
        let mut is_choice_point = false;
        for (step_index, step) in self.path[..last_index].iter().enumerate() {
            if !request.game.matches(tile, step.candidate.signature) {
                continue;
            }
            let successors = (self.pool).find_by_entry(
                request
                    .game
                    .compute_next_entry(tile, step.candidate.signature),
            );
            let can_follow = |candidate: &Candidate| {
                self.is_unseen(candidate.scene, step_index + 1)
                    && self
                        .library
                        .advance_plot(step.progress, candidate.scene)
                        .is_some()
            };
            if !request.has_choices || !successors.iter().any(can_follow) {
                self.failures.ambiguous_tiles += 1;
                return None;
            }
            is_choice_point = true;
        }
        Some(is_choice_point)
    }

    fn prove_hand(&mut self, choice_point_count: usize) -> Option<Deal> {
        if self.request.has_choices && choice_point_count == 0 {
            self.failures.no_choice_point += 1;
            return None;
        }
        // Shuffle, so that the order of the hand does not reveal the solution.
        let mut tiles: Vec<_> = self
            .path
            .iter()
            .filter_map(|step| step.incoming_tile)
            .collect();
        (1..tiles.len()).for_each(|index| tiles.swap(index, self.rng.next_below(index + 1)));
        let mut prover = Prover {
            library: self.library,
            request: self.request,
            pool: self.pool,
            rng: self.rng,
            tiles: &tiles,
            steps_left: self.proof_step_budget,
            visited_scenes: Vec::new(),
            nodes: Vec::new(),
        };
        let (first_step, path) = self.path.split_first()?;
        let is_proved = prover.prove_subtree(
            first_step.candidate,
            first_step.progress,
            (1 << tiles.len()) - 1,
            path,
        );
        let (nodes, proof_steps_left) = (prover.nodes, prover.steps_left);
        self.steps_used += self.proof_step_budget - proof_steps_left;
        self.was_truncated |= proof_steps_left == 0;
        self.failures.ambiguous_tiles += u32::from(!is_proved);
        is_proved.then_some(Deal {
            game: self.request.game,
            faces: self.request.faces,
            tiles,
            nodes,
        })
    }
}
