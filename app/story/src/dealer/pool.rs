//! The candidate scenes of one deal, indexed for its search.

use std::ops::Range;

use super::{DealRequest, NextSceneConstraints};
use crate::model::{BoundScene, Id, Library, PlotPart, SceneSignature, SceneTemplate, TileHalf};
use crate::random::SeededRng;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub bound_scene: Id<BoundScene>,
    pub scene: Id<SceneTemplate>,
    pub signature: SceneSignature,
    /// True if the candidate satisfies the request's `next_scene` constraints.
    pub is_requested: bool,
}

pub(super) struct CandidatePool {
    /// The candidates, grouped by scene. Within a scene, signatures are distinct.
    pub candidates: Vec<Candidate>,
    /// For each plot part, the range of `candidates` of each scene that has it.
    ranges_by_part: [Vec<Range<usize>>; PlotPart::ALL.len()],
    sorted_by_entry: Vec<Candidate>,
}

impl CandidatePool {
    pub fn new(library: &Library, request: &DealRequest, rng: &mut SeededRng) -> Self {
        let anchor = library
            .compute_progress(request.played_scenes)
            .and_then(|progress| progress.anchor);
        let is_usable = |id: Id<SceneTemplate>, scene: &SceneTemplate| {
            // A started conflict stays resolvable even if the theme has changed since.
            let continues_anchor = |anchor| {
                scene.resolves.contains(&anchor) || library.scene(anchor).shares_episode_with(scene)
            };
            !scene.is_walk_on
                && (scene.suits_theme(request.theme) || anchor.is_some_and(continues_anchor))
                && request
                    .played_scenes
                    .iter()
                    .all(|&played_scene| library.bound_scene(played_scene).scene != id)
        };
        let mut candidates = Vec::<Candidate>::new();
        let mut ranges_by_part = PlotPart::ALL.map(|_| Vec::new());
        for (index, scene) in library.scenes.iter().enumerate() {
            if !is_usable(Id::new(index), scene) {
                continue;
            }
            let first_index = candidates.len();
            for bound_scene in rng.permute_range(scene.bound_scenes.clone()) {
                let candidate = Candidate::new(library, request, Id::new(bound_scene));
                match (candidates[first_index..].iter_mut())
                    .find(|existing_candidate| existing_candidate.signature == candidate.signature)
                {
                    Some(duplicate) if candidate.is_requested && !duplicate.is_requested => {
                        *duplicate = candidate
                    }
                    Some(_) => {}
                    None => candidates.push(candidate),
                }
            }
            let parts = PlotPart::ALL
                .into_iter()
                .filter(|&part| scene.has_plot_part(part));
            parts
                .for_each(|part| ranges_by_part[part as usize].push(first_index..candidates.len()));
        }
        let mut sorted_by_entry = candidates.clone();
        sorted_by_entry.sort_by_key(|candidate| candidate.signature.entry);
        Self {
            candidates,
            ranges_by_part,
            sorted_by_entry,
        }
    }

    pub fn ranges_for_part(&self, part: PlotPart) -> &[Range<usize>] {
        &self.ranges_by_part[part as usize]
    }

    /// Returns the candidates whose entry set equals `required_entry`.
    pub fn find_by_entry(&self, required_entry: Option<TileHalf>) -> &[Candidate] {
        let candidates = &self.sorted_by_entry;
        let start_index = candidates
            .partition_point(|candidate| Some(candidate.signature.entry) < required_entry);
        let end_index = candidates
            .partition_point(|candidate| Some(candidate.signature.entry) <= required_entry);
        &candidates[start_index..end_index]
    }
}

impl Candidate {
    pub fn new(library: &Library, request: &DealRequest, id: Id<BoundScene>) -> Self {
        let (bound_scene, themes) = (library.bound_scene(id), &library.template_of(id).themes);
        let NextSceneConstraints {
            guest,
            theme,
            excluded_scenes,
            ..
        } = request.next_scene;
        Self {
            bound_scene: id,
            scene: bound_scene.scene,
            signature: bound_scene.compute_signature(request.game, request.faces),
            is_requested: guest
                .is_none_or(|guest| bound_scene.characters.throughout.contains(guest))
                && theme.is_none_or(|theme| themes.contains(&theme))
                && !excluded_scenes.contains(&bound_scene.scene),
        }
    }
}
