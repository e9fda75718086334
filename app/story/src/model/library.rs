//! Scene annotations for the dealer.

use std::collections::VecDeque;
use std::ops::Range;

use super::{
    Id, MatchRule, PlotPart, PlotPlan, ScenePresence, SceneSignature, StoryObject, Table, Tile,
    TileFaces, TileHalf,
};

/// The scenes from which hands are dealt, and the plot plan that they follow.
#[derive(Debug, Default)]
pub struct Library {
    /// The scene templates, in source order.
    pub scenes: Vec<SceneTemplate>,
    /// Every casting of every template.
    pub bound_scenes: Vec<BoundScene>,
    /// The themes that the scenes name.
    pub themes: Table<Theme>,
    /// The plot plan that a deal must follow.
    pub plan: PlotPlan,
    /// Names of the objects that a [`TileHalf`] indexes.
    pub object_names: Vec<String>,
}

/// A theme. It has only a name, which its [`Table`] holds.
#[derive(Debug)]
pub struct Theme;

/// A scene's annotations, before its roles are bound.
#[derive(Debug, Default)]
pub struct SceneTemplate {
    /// The scene's name.
    pub name: String,
    /// The episode that the scene belongs to.
    pub episode: Option<String>,
    /// The plot functions that the scene can serve.
    pub plot_parts: Vec<PlotPart>,
    /// The conflict scenes that this scene resolves.
    pub resolves: Vec<Id<SceneTemplate>>,
    /// The scene's themes. An empty list matches every theme.
    pub themes: Vec<Id<Theme>>,
    /// The scene's `Actions` annotations.
    pub actions: Vec<String>,
    /// The indices of this template's castings in [`Library::bound_scenes`].
    pub bound_scenes: Range<usize>,
    /// True for a generated interlude, in which the characters of a paper tile only walk on. It has
    /// no plot parts, and may repeat.
    pub is_walk_on: bool,
}

/// A scene with one binding of its roles.
#[derive(Debug)]
pub struct BoundScene {
    /// The template.
    pub scene: Id<SceneTemplate>,
    /// The role bindings, in the order of the scene's `Cast`. Empty for a library that has only
    /// annotations.
    pub cast: Vec<Id<StoryObject>>,
    /// The characters on the mat.
    pub characters: ScenePresence,
    /// The props on the mat.
    pub props: ScenePresence,
}

impl SceneTemplate {
    /// Returns true if the scene can serve as `part`. Resolving a scene implies `Resolution`.
    pub fn has_plot_part(&self, part: PlotPart) -> bool {
        self.plot_parts.contains(&part) || part == PlotPart::Resolution && !self.resolves.is_empty()
    }

    /// Returns true if the scene can play in a game with `theme`, where `None` allows every scene.
    pub(crate) fn suits_theme(&self, theme: Option<Id<Theme>>) -> bool {
        self.themes.is_empty() || theme.is_none_or(|theme| self.themes.contains(&theme))
    }

    /// Returns true if both scenes name the same episode.
    pub fn shares_episode_with(&self, other: &Self) -> bool {
        self.episode.is_some() && self.episode == other.episode
    }
}

impl BoundScene {
    /// Returns the character or prop presence, according to `tile_faces`.
    pub fn presence(&self, tile_faces: TileFaces) -> &ScenePresence {
        match tile_faces {
            TileFaces::Characters => &self.characters,
            TileFaces::Props => &self.props,
        }
    }

    pub(crate) fn compute_signature(
        &self,
        game: MatchRule,
        tile_faces: TileFaces,
    ) -> SceneSignature {
        game.compute_signature(self.presence(tile_faces))
    }
}

impl Library {
    /// Returns the theme names.
    pub fn theme_names(&self) -> impl Iterator<Item = &str> {
        self.themes.names()
    }

    /// Returns the names of the scenes that are not generated.
    pub fn scene_names(&self) -> impl Iterator<Item = &str> {
        let scenes = self.scenes.iter().filter(|scene| !scene.is_walk_on);
        scenes.map(|scene| scene.name.as_str())
    }

    /// Lists at most `max_count` distinct casts to which sequences of `deck` tiles can lead.
    pub fn list_deck_casts(
        &self,
        game: MatchRule,
        deck: &[Tile],
        max_count: usize,
    ) -> Vec<TileHalf> {
        let mut pending_signatures: VecDeque<_> = (self.bound_scenes.iter())
            .map(|scene| scene.compute_signature(game, TileFaces::Characters))
            .collect();
        let mut casts = Vec::new();
        while let Some(signature) = pending_signatures.pop_front() {
            let tiles = deck.iter().filter(|&&tile| game.matches(tile, signature));
            for cast in tiles.filter_map(|&tile| game.compute_next_entry(tile, signature)) {
                if casts.len() < max_count && !casts.contains(&cast) {
                    casts.push(cast);
                    pending_signatures.push_back(SceneSignature {
                        entry: cast,
                        exit: cast,
                    });
                }
            }
        }
        casts
    }

    pub(crate) fn scene(&self, scene: Id<SceneTemplate>) -> &SceneTemplate {
        &self.scenes[scene.index()]
    }

    pub(crate) fn bound_scene(&self, bound_scene: Id<BoundScene>) -> &BoundScene {
        &self.bound_scenes[bound_scene.index()]
    }

    pub(crate) fn template_of(&self, id: Id<BoundScene>) -> &SceneTemplate {
        self.scene(self.bound_scene(id).scene)
    }

    /// Returns the number of characters that leave or enter between `previous` and `next`.
    pub(crate) fn count_cast_changes(
        &self,
        previous: Id<BoundScene>,
        next: Id<BoundScene>,
    ) -> usize {
        let (end, start) = (
            self.bound_scene(previous).characters.end,
            self.bound_scene(next).characters.start,
        );
        end.len() + start.len()
            - 2 * end
                .objects()
                .filter(|&object| start.contains(object))
                .count()
    }

    /// Returns the names of the objects on `half`, sorted alphabetically.
    pub fn list_names(&self, half: TileHalf) -> Vec<&str> {
        let mut names: Vec<_> = half
            .objects()
            .map(|object| &*self.object_names[object.index()])
            .collect();
        names.sort_unstable();
        names
    }

    /// Formats `tile` as `left | right`, with `-` for an empty half.
    pub fn format_tile(&self, tile: Tile) -> String {
        let [left, right] = [tile.left, tile.right].map(|half| match half.is_empty() {
            true => "-".to_owned(),
            false => self.list_names(half).join(", "),
        });
        format!("{left} | {right}")
    }
}
