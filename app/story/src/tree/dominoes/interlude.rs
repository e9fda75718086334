//! Selects the interludes that can follow a paper tile when the plot plan allows no scene.

use crate::model::{BoundScene, Id, Library, PlotPart, Tile};
use crate::random::SeededRng;
use crate::state::DominoGameState;

impl Library {
    /// Returns a random unplayed interlude whose cast `tile` selects, and then the walk-on with that
    /// cast. Either may be absent.
    pub(super) fn select_interludes(
        &self,
        game: &DominoGameState,
        tile: Tile,
        rng: &mut SeededRng,
    ) -> Vec<Id<BoundScene>> {
        let (rule, faces) = (game.match_rule(), game.deal.faces);
        let get_signature = |id| self.bound_scene(id).compute_signature(rule, faces);
        let required_entry = (game.played_scenes.last())
            .and_then(|&id| rule.compute_next_entry(tile, get_signature(id)));
        let candidates = (0..self.bound_scenes.len())
            .map(Id::new)
            .filter(|&id| Some(get_signature(id).entry) == required_entry);
        let is_unplayed_interlude = |&id: &Id<BoundScene>| {
            let (scene, template) = (self.bound_scene(id).scene, self.template_of(id));
            template.has_plot_part(PlotPart::Interlude)
                && template.suits_theme(game.theme)
                && (game.played_scenes.iter()).all(|&id| self.bound_scene(id).scene != scene)
        };
        let interludes: Vec<_> = candidates.clone().filter(is_unplayed_interlude).collect();
        let interlude = interludes.get(rng.next_below(interludes.len().max(1)));
        let walk_ons = candidates.filter(|&id| self.template_of(id).is_walk_on);
        interlude.copied().into_iter().chain(walk_ons).collect()
    }
}
