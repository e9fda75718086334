//! Steps that play a different variant each time.

use super::TickContext;
use crate::model::{Id, Variable, VariantOrder};
use crate::state::Access;

impl TickContext<'_> {
    /// Returns the index of the next of `count` variants, and records it in `variable`.
    pub(super) fn select_variant(
        &mut self,
        order: VariantOrder,
        variable: Id<Variable>,
        count: usize,
    ) -> usize {
        self.board.report_access(Access::Update(variable));
        let (value, last_index) = (self.board.variables[variable.index()] as usize, count - 1);
        let (index, next_value) = match order {
            VariantOrder::Cycle => (value % count, (value + 1) % count),
            VariantOrder::Stopping => (value.min(last_index), (value + 1).min(last_index)),
            VariantOrder::Shuffle => {
                // Bit `i` excludes variant `i`. Bit `count` marks the first draw of a new round,
                // when the only exclusion is the last variant of the previous round.
                let (all_mask, new_round_bit) = ((1 << count) - 1, 1 << count);
                let excluded_mask = Some(value & all_mask).filter(|&mask| mask != all_mask);
                let excluded_mask = excluded_mask.unwrap_or_default();
                let index = self.rng.choose_remaining(count, excluded_mask);
                self.record_draw(index);
                let is_new_round = value & new_round_bit != 0;
                match 1 << index | if is_new_round { 0 } else { excluded_mask } {
                    played_mask if played_mask == all_mask => (index, new_round_bit | 1 << index),
                    played_mask => (index, played_mask),
                }
            }
        };
        self.board.variables[variable.index()] = next_value as i32;
        index
    }
}
