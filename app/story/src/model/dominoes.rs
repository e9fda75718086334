//! Data of the `Dominoes` director: its library, scene layouts and settings.

use super::{
    BoundScene, Id, Library, Location, MatchRule, PlotPart, Scene, SceneTemplate, Spot, Story,
    StoryObject, Theme, Tile, TileFaces, Variable,
};

/// The compiled `dominoes` section.
#[derive(Debug, Default)]
pub struct DominoConfig {
    /// The scenes that hands are dealt from.
    pub library: Library,
    /// One layout per library scene.
    pub layouts: Vec<SceneLayout>,
    /// The options of a game.
    pub settings: DominoSettings,
    /// Every character and prop that a library scene lists. The director moves no others.
    pub managed_objects: Vec<Id<StoryObject>>,
    /// The spots at which characters enter and exit.
    pub exit_spots: Vec<Id<Spot>>,
    /// The default lines spoken between scenes.
    pub transition_lines: TransitionLines,
    /// Overrides of `transition_lines` that apply while the plot's anchor has the given part.
    pub transition_lines_by_part: Vec<(PlotPart, TransitionLines)>,
    /// The lines that ask for the next tile.
    pub prompt_lines: SpeakerLines,
    /// The lines spoken after a tile that does not match.
    pub mismatch_lines: SpeakerLines,
    /// The lines spoken after a matching printed tile that no hand can follow.
    pub unusable_tile_lines: SpeakerLines,
    /// The scene in which the first role walks to the second.
    pub walk_scene: Option<Id<Scene>>,
    /// The printed deck and its match rule, if the story has one.
    pub deck: Option<(MatchRule, Vec<Tile>)>,
}

/// One-line scenes, each with its speaker.
pub type SpeakerLines = Vec<(Id<StoryObject>, Id<Scene>)>;

/// Lines spoken when a character enters or exits.
#[derive(Debug, Default)]
pub struct TransitionLines {
    /// The lines spoken on entering.
    pub arrivals: SpeakerLines,
    /// The lines spoken on exiting.
    pub departures: SpeakerLines,
}

/// The placement of a library scene on the mat.
#[derive(Debug)]
pub struct SceneLayout {
    /// The scene's steps. Its roles are the `Cast`.
    pub scene: Id<Scene>,
    /// The starting spot of each role.
    pub start_spots: Vec<Id<Spot>>,
    /// The starting location of each prop.
    pub props: Vec<(Id<StoryObject>, super::Operand)>,
    /// Props that remain visible while this scene is the plot's anchor, with their spots.
    pub persistent_props: Vec<(Id<StoryObject>, Id<Spot>)>,
}

/// The options of a domino game.
#[derive(Debug, Default)]
pub struct DominoSettings {
    /// The theme of the deal, or `None` for any.
    pub theme: Setting<Option<Id<Theme>>>,
    /// The rule by which tiles match.
    pub game: Setting<MatchRule>,
    /// What the tiles picture.
    pub faces: Setting<TileFaces>,
    /// The number of tiles in a hand.
    pub tile_count: Setting<usize>,
    /// Whether the hand has choice points.
    pub choices: Setting<bool>,
    /// Whether the game uses printed tiles.
    pub paper: Setting<bool>,
    /// The guest character, if any.
    pub guest: Setting<Option<Id<StoryObject>>>,
    /// The picture that signs the episode, if any.
    pub signature: Setting<Option<Id<StoryObject>>>,
}

/// An option that is constant or depends on a variable.
#[derive(Debug)]
pub enum Setting<T> {
    /// A constant value.
    Fixed(T),
    /// The variable, its minimum, and the setting for each value from the minimum up.
    Variable(Id<Variable>, i32, Vec<T>),
}

impl<T: Default> Default for Setting<T> {
    fn default() -> Self {
        Self::Fixed(T::default())
    }
}

impl DominoSettings {
    /// Lists the variables that the options depend on.
    pub fn list_variables(&self) -> Vec<Id<Variable>> {
        let Self {
            theme,
            game,
            faces,
            tile_count,
            choices,
            paper,
            guest,
            signature,
        } = self;
        let variables = [
            theme.get_variable(),
            game.get_variable(),
            faces.get_variable(),
            tile_count.get_variable(),
            choices.get_variable(),
            paper.get_variable(),
            guest.get_variable(),
            signature.get_variable(),
        ];
        variables.into_iter().flatten().collect()
    }
}

impl<T: Copy> Setting<T> {
    fn get_variable(&self) -> Option<Id<Variable>> {
        match self {
            Self::Fixed(_) => None,
            Self::Variable(variable, ..) => Some(*variable),
        }
    }

    /// Returns the option's value at the start of a first play.
    pub fn get_initial_value(&self) -> T {
        match self {
            Self::Fixed(value) => *value,
            Self::Variable(.., values) => values[0],
        }
    }

    /// Returns the option's value, given the blackboard's `variables`.
    pub fn resolve(&self, variables: &[i32]) -> T {
        match self {
            Self::Fixed(value) => *value,
            Self::Variable(variable, min, values) => {
                values[variables[variable.index()].abs_diff(*min) as usize]
            }
        }
    }
}

impl DominoConfig {
    /// The name of the ending that a replayed episode reaches.
    pub const REPLAY_ENDING: &str = "episode";

    /// Returns the stage layout of `scene`.
    pub fn layout(&self, scene: Id<SceneTemplate>) -> &SceneLayout {
        &self.layouts[scene.index()]
    }

    /// Yields the scenes that are not generated, each with its layout.
    pub fn iter_written_scenes(&self) -> impl Iterator<Item = (&SceneTemplate, &SceneLayout)> {
        (self.library.scenes.iter().zip(&self.layouts)).filter(|(scene, _)| !scene.is_walk_on)
    }

    /// Returns the cast of the bound scene `id`, in role order.
    pub fn get_cast(&self, id: Id<BoundScene>) -> Vec<Location> {
        let cast = self.library.bound_scene(id).cast.iter();
        cast.copied().map(Location::Object).collect()
    }

    /// Yields every scene that the director can play, with each possible cast.
    pub fn iter_bound_scenes(&self) -> impl Iterator<Item = (Id<Scene>, Vec<Location>)> {
        let bound_scenes = self.library.bound_scenes.iter().enumerate();
        let bound_scenes = bound_scenes.map(|(id, bound_scene)| {
            (
                self.layout(bound_scene.scene).scene,
                self.get_cast(Id::new(id)),
            )
        });
        bound_scenes.chain(self.iter_line_scenes().map(|scene| (scene, Vec::new())))
    }

    /// Returns the generated scenes that each speak one line.
    pub fn iter_line_scenes(&self) -> impl Iterator<Item = Id<Scene>> {
        let by_part = self.transition_lines_by_part.iter().map(|(_, lines)| lines);
        let transition_lines = [&self.transition_lines].into_iter().chain(by_part);
        (transition_lines.flat_map(|lines| [&lines.arrivals, &lines.departures]))
            .chain([
                &self.prompt_lines,
                &self.mismatch_lines,
                &self.unusable_tile_lines,
            ])
            .flatten()
            .map(|&(_, scene)| scene)
    }
}

impl Story {
    /// Returns the library from which dominoes are dealt. It may be empty.
    pub fn library(&self) -> &Library {
        &self.dominoes.library
    }

    /// Returns the tiles of the printed deck.
    pub fn deck(&self) -> &[Tile] {
        self.dominoes.deck.as_ref().map_or(&[], |(_, tiles)| tiles)
    }

    /// Returns the match rule of the printed deck, if there is one.
    pub fn deck_match_rule(&self) -> Option<MatchRule> {
        self.dominoes.deck.as_ref().map(|&(game, _)| game)
    }

    /// Formats `tile` as, for example, `Ann, Bob | Ann`. The text depends only on the object names.
    pub fn format_tile(&self, tile: Tile) -> String {
        self.library().format_tile(tile)
    }
}
