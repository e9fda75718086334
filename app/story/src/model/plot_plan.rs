//! The plot plan: phases, and the scenes that each allows.

use serde::Deserialize;

use super::{BoundScene, Id, Library, SceneTemplate};

/// The function of a scene in the plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[allow(missing_docs, reason = "the variants are story keywords")]
pub enum PlotPart {
    ThemeIntroduction,
    ConflictIntroduction,
    Attempt,
    Comedy,
    Resolution,
    PostCompletion,
    Interlude,
}

impl PlotPart {
    /// Every variant, in declaration order.
    pub const ALL: [Self; 7] = [
        Self::ThemeIntroduction,
        Self::ConflictIntroduction,
        Self::Attempt,
        Self::Comedy,
        Self::Resolution,
        Self::PostCompletion,
        Self::Interlude,
    ];

    /// Returns the name used in a play's `Plot` note.
    pub fn label(self) -> &'static str {
        match self {
            Self::ThemeIntroduction => "theme introduction",
            Self::ConflictIntroduction => "conflict introduction",
            Self::Attempt => "attempt",
            Self::Comedy => "comedy",
            Self::Resolution => "resolution",
            Self::PostCompletion => "post completion",
            Self::Interlude => "interlude",
        }
    }
}

/// The required relation between a scene and the anchor scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum AnchorRelation {
    /// The scene resolves the anchor.
    Resolving,
    /// The scene is in the anchor's episode.
    SameEpisode,
    /// The scene is in the anchor's episode, or has no theme.
    SameEpisodeOrThemeless,
}

/// One kind of scene that a phase allows.
#[derive(Debug)]
pub struct PlotRule {
    /// The plot function that the scene must serve.
    pub part: PlotPart,
    /// The required relation to the anchor scene, if any.
    pub anchor_relation: Option<AnchorRelation>,
    /// Index of the phase that follows.
    pub next_phase: usize,
    /// If true, the scene becomes the anchor for later rules.
    pub sets_anchor: bool,
    /// The relative probability of the rule.
    pub weight: u16,
}

/// The rules of each phase. The first rule that matches a scene applies. The plot starts in phase 0
/// and finishes in a phase with no rules.
#[derive(Debug, Default)]
pub struct PlotPlan(pub Vec<Vec<PlotRule>>);

/// The current phase and anchor scene of a plot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PlotProgress {
    pub phase: usize,
    pub anchor: Option<Id<SceneTemplate>>,
}

impl PlotPlan {
    pub(crate) fn rules(&self, progress: PlotProgress) -> &[PlotRule] {
        &self.0[progress.phase]
    }

    pub(crate) fn is_finished(&self, progress: PlotProgress) -> bool {
        self.rules(progress).is_empty()
    }

    /// Returns a mask for each phase, in which bit `n` is set if exactly `n` more scenes can finish
    /// the plot.
    pub fn compute_length_masks(&self, is_usable: impl Fn(&PlotRule) -> bool) -> Vec<u32> {
        let mut length_masks: Vec<_> = self
            .0
            .iter()
            .map(|rules| u32::from(rules.is_empty()))
            .collect();
        for _ in 0..u32::BITS {
            for (phase, rules) in self.0.iter().enumerate() {
                for rule in rules.iter().filter(|rule| is_usable(rule)) {
                    length_masks[phase] |= length_masks[rule.next_phase] << 1;
                }
            }
        }
        length_masks
    }
}

impl Library {
    /// Returns the index of the rule that allows scene `id`, and the resulting progress.
    pub(crate) fn advance_plot(
        &self,
        progress: PlotProgress,
        id: Id<SceneTemplate>,
    ) -> Option<(usize, PlotProgress)> {
        let scene = self.scene(id);
        let shares_episode = || {
            (progress.anchor).is_some_and(|anchor| self.scene(anchor).shares_episode_with(scene))
        };
        let matches_rule = |rule: &PlotRule| {
            scene.has_plot_part(rule.part)
                && rule.anchor_relation.is_none_or(|relation| match relation {
                    AnchorRelation::Resolving => progress
                        .anchor
                        .is_some_and(|anchor| scene.resolves.contains(&anchor)),
                    AnchorRelation::SameEpisode => shares_episode(),
                    AnchorRelation::SameEpisodeOrThemeless => {
                        scene.themes.is_empty() || shares_episode()
                    }
                })
        };
        let mut rules = self.plan.rules(progress).iter().enumerate();
        let (rule_index, rule) = rules.find(|(_, rule)| matches_rule(rule))?;
        let next_progress = PlotProgress {
            phase: rule.next_phase,
            anchor: rule.sets_anchor.then_some(id).or(progress.anchor),
        };
        Some((rule_index, next_progress))
    }

    /// Returns the progress after scene `id`. An interlude that no rule allows leaves it unchanged.
    pub(crate) fn follow_scene(
        &self,
        progress: PlotProgress,
        id: Id<SceneTemplate>,
    ) -> Option<PlotProgress> {
        let scene = self.scene(id);
        let is_interlude = scene.is_walk_on || scene.has_plot_part(PlotPart::Interlude);
        let next_progress = self.advance_plot(progress, id).map(|advance| advance.1);
        next_progress.or(is_interlude.then_some(progress))
    }

    /// Returns the progress after `played_scenes`, or `None` if the plan does not allow that
    /// sequence.
    pub(crate) fn compute_progress(
        &self,
        played_scenes: &[Id<BoundScene>],
    ) -> Option<PlotProgress> {
        played_scenes
            .iter()
            .try_fold(PlotProgress::default(), |progress, &id| {
                self.follow_scene(progress, self.bound_scene(id).scene)
            })
    }
}
