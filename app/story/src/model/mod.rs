//! The compiled story. It is immutable during play.

mod acting;
mod appearance;
mod dialogue;
mod displayed_names;
mod dominoes;
mod file_name;
mod input;
mod input_pattern;
mod language;
mod library;
mod location;
mod model_options;
mod name_matching;
mod network;
mod node;
mod object;
mod planning;
mod plot;
mod plot_plan;
mod po_file;
mod scenery;
mod speech;
mod sticker;
mod stock_lines;
mod table;
mod tile;
mod variable;

pub use acting::{Gesture, Mood, Pose, SOUNDS, SoundEffect, SpeakingStyle};
pub use acting::{Layer, Track};
pub use appearance::{Appearance, Joint, Part, PartShape, SurfaceFinish, Toy};
pub use dialogue::MAX_CHOICES;
pub use dialogue::{Beat, Choice};
pub use dialogue::{ChoiceTarget, Dialogue};
pub use displayed_names::format_displayed_name;
pub use dominoes::{
    DominoConfig, DominoSettings, SceneLayout, Setting, SpeakerLines, TransitionLines,
};
pub use file_name::{FileName, PictureName};
pub use input::{Input, Reach, Side};
pub use input_pattern::InputPattern;
pub use language::THE_END;
pub use language::{PoEntry, Translation};
pub use library::{BoundScene, Library, SceneTemplate, Theme};
pub use location::Gait;
pub use location::{Location, Spot, SpotAttachment, SpotRelation};
pub use location::{LocationKind, LocationKinds};
pub use model_options::{Activity, ClipMapping, ModelOptions};
pub use name_matching::{names_match, normalize_name};
pub use network::{Interval, Network, Sensor};
pub use node::Framing;
pub use node::{Action, Condition, InputWait, Node, NodeKind, Operand};
pub use node::{StageDirections, VariantOrder};
pub use object::{Card, ObjectKind, Shape, StoryObject, Topic, Voice};
pub use planning::{
    Affordance, Attribute, AttributeSet, Crowd, GroundedAction, PlannerEvent, PlanningDomain,
};
pub use plot::StoryArc;
pub use plot::{Invariant, Memory, Reaction, Remark, Scene};
pub(crate) use plot_plan::PlotProgress;
pub use plot_plan::{AnchorRelation, PlotPart, PlotPlan, PlotRule};
pub use scenery::{SCENERY_SOUNDS, SceneryMotion, SceneryPiece};
pub use speech::{Line, SpeechLanguage, Utterance};
pub use sticker::{MAX_STICKERS, Reward, Sticker};
pub use stock_lines::StockLine;
pub use table::{Id, Table};
pub(crate) use tile::SceneSignature;
pub use tile::{MatchRule, ScenePresence, Tile, TileFaces, TileHalf};
pub use variable::Variable;

use std::collections::BTreeMap;

use crate::diagnostic::{SourceFile, Span};

/// A compiled and validated story.
#[derive(Debug, Default)]
pub struct Story {
    /// The display title.
    pub title: String,
    /// The image target on which the story is played.
    pub mat: PictureName,
    /// The code of the language in which the story is written.
    pub language: String,
    /// The font files that the story brings, for characters that the built-in fonts lack.
    pub fonts: Vec<FileName>,
    /// Every tune or audio file that plays as music, by its name in the source.
    pub music_tracks: Table<FileName>,
    /// The music that plays when the story starts.
    pub initial_music: Option<Id<FileName>>,
    /// The story's own sound effects, by their names in the source. An extension is optional.
    pub sound_files: Table<FileName>,
    /// The invisible object that speaks the narrator's lines. It is always away.
    pub narrator: Option<Id<StoryObject>>,
    /// The objects on the story's cover, from left to right. It may be empty.
    pub cover: Vec<Id<StoryObject>>,
    /// Printed cards that stand for props.
    pub cards: Vec<Card>,
    /// The regions of the mat's picture that rise or ripple, in the order in which they rise.
    pub scenery: Table<SceneryPiece>,
    /// Named points on the mat.
    pub spots: Table<Spot>,
    /// Characters and props.
    pub objects: Table<StoryObject>,
    /// The toy definitions.
    pub toys: Table<Toy>,
    /// The moods, each with a pose.
    pub moods: Table<Mood>,
    /// The keyframed gestures.
    pub gestures: Table<Gesture>,
    /// The shapes that the player can draw.
    pub shapes: Table<Shape>,
    /// The arcs, highest priority first.
    pub arcs: Table<StoryArc>,
    /// The beats of every dialogue.
    pub beats: Table<Beat>,
    /// The choices of every dialogue and of the planner.
    pub choices: Table<Choice>,
    /// The dialogues, from plays and from RON.
    pub dialogues: Table<Dialogue>,
    /// The `dominoes` section, which is empty if the story has none.
    pub dominoes: DominoConfig,
    /// The interval networks.
    pub networks: Table<Network>,
    /// The planner's events, goals and crowds.
    pub planner: PlanningDomain,
    /// The boolean attributes that objects can have.
    pub attributes: Table<Attribute>,
    /// The affordances that `Use` steps refer to.
    pub affordances: Table<Affordance>,
    /// The memories that flashbacks replay.
    pub memories: Table<Memory>,
    /// The possible destinations of `Approach`.
    pub standing_spots: Vec<Id<Spot>>,
    /// The inputs that sensors, waits and choices may ask for.
    pub sensor_inputs: Vec<Input>,
    /// The translations, by language code.
    pub languages: Table<Translation>,
    /// The built-in hint lines and [`THE_END`] in the story's language, by their English text.
    pub stock_texts: BTreeMap<&'static str, String>,
    /// The spoken lines, by text.
    pub lines: Table<Line>,
    /// True if `picnic voice` has made any of the recordings. It is set when they are loaded.
    pub has_synthesised_voices: bool,
    /// The names of the endings.
    pub endings: Table<()>,
    /// The names of the secrets, which `Earn` steps refer to.
    pub secrets: Table<()>,
    /// The story's page of the album: the stickers of its endings, and then those of its secrets.
    pub stickers: Table<Sticker>,
    /// The blackboard variables.
    pub variables: Table<Variable>,
    /// The variables that keep their values from one play to the next.
    pub persistent_variables: Vec<Id<Variable>>,
    /// Each variable that holds how many of its endings earlier plays have reached.
    pub ending_counters: Vec<(Id<Variable>, Vec<Id<()>>)>,
    /// The generated variables that affect only which of several equivalent lines is spoken.
    pub cosmetic_variables: Vec<Id<Variable>>,
    /// The objects that each plural name stands for.
    pub groups: Table<Vec<Id<StoryObject>>>,
    /// The scenes, including those generated for arcs, beats and directors.
    pub scenes: Table<Scene>,
    /// The reactions to inputs.
    pub reactions: Vec<Reaction>,
    /// The invariants in the `rules` section.
    pub rules: Table<Invariant>,
    /// Each prop that has a `lit` condition, with that condition.
    pub indicators: Vec<(Id<StoryObject>, Condition)>,
    /// The moods that a condition tests.
    pub tested_moods: Vec<Id<Mood>>,
    /// A hash of the story's own RON files and plays. A save uses it to detect edits.
    pub fingerprint: u64,
    /// The files that every `Origin` points into.
    pub sources: Vec<SourceFile>,
    /// The indices in `sources` of the files that were imported.
    pub imported_sources: std::ops::Range<usize>,
}

impl Story {
    /// Returns the text of `line`, without stage directions.
    pub fn line_text(&self, line: Id<Line>) -> &str {
        self.lines.name(line)
    }

    /// Yields every input that the story can handle, except domino moves.
    pub fn iter_inputs(&self) -> impl Iterator<Item = Input> {
        let choices = self.choices.iter().map(|(id, _)| Input::Choose(id));
        self.iter_reaction_inputs()
            .chain(self.sensor_inputs.iter().copied())
            .chain(choices)
    }

    /// Returns the trigger inputs of every reaction.
    pub fn iter_reaction_inputs(&self) -> impl Iterator<Item = Input> {
        (self.reactions.iter()).flat_map(|reaction| reaction.triggers.iter().copied())
    }

    /// Returns true if `span` is in a file that the story imports.
    pub fn is_imported(&self, span: Span) -> bool {
        self.imported_sources.contains(&usize::from(span.file))
    }

    /// Returns the name of `location`.
    pub fn location_name(&self, location: Location) -> &str {
        match location {
            Location::Away => "Away",
            Location::Player => "Player",
            Location::Spot(spot) => self.spots.name(spot),
            Location::Object(object) => self.objects.name(object),
        }
    }

    /// Returns the name of the object or shape that `topic` refers to.
    pub fn topic_name(&self, topic: Topic) -> &str {
        match topic {
            Topic::Object(object) => self.objects.name(object),
            Topic::Shape(shape) => self.shapes.name(shape),
        }
    }

    /// Returns the kind of `location`.
    pub fn location_kind(&self, location: Location) -> LocationKind {
        match location {
            Location::Away => LocationKind::Away,
            Location::Player => LocationKind::Player,
            Location::Spot(_) => LocationKind::Spot,
            Location::Object(object) => match self.objects[object].kind {
                ObjectKind::Character => LocationKind::Character,
                ObjectKind::Prop => LocationKind::Prop,
            },
        }
    }

    /// Returns the spot, character or prop named `name`, or `Player` or `Away`.
    pub fn find_location(&self, name: &str) -> Option<Location> {
        match name {
            "Away" => Some(Location::Away),
            "Player" => Some(Location::Player),
            _ => (self.spots.find(name).map(Location::Spot))
                .or_else(|| self.objects.find(name).map(Location::Object)),
        }
    }
}
