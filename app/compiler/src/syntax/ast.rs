//! The syntax tree of a story file. Field and variant names are story keywords.
//!
//! RON accepts a struct's serde name before its `(`, and reports that name when another is given,
//! so a struct whose Rust name is not the product's term has a `rename`.

use std::fmt;
use std::marker::PhantomData;

use picnic_story::model::Layer;
use picnic_story::{Joint, PartShape, SpeakingStyle, SurfaceFinish};
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::parser::{Entries, SourceSlice};

/// A source file. Any file may hold any section, but `title` to `priority` belong in the main file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct File<'a> {
    pub version: Option<SourceSlice<'a>>,
    pub title: Option<SourceSlice<'a>>,
    pub mat: Option<SourceSlice<'a>>,
    pub music: Option<SourceSlice<'a>>,
    pub language: Option<SourceSlice<'a>>,
    pub fonts: Vec<SourceSlice<'a>>,
    pub cover: Option<SourceSlice<'a>>,
    pub priority: Option<SourceSlice<'a>>,
    pub spots: Entries<'a, SourceSlice<'a>>,
    pub characters: Entries<'a, Object<'a>>,
    pub props: Entries<'a, Object<'a>>,
    pub cards: Entries<'a, Card<'a>>,
    pub scenery: Scenery<'a>,
    pub variables: Entries<'a, SourceSlice<'a>>,
    pub stickers: Entries<'a, Sticker<'a>>,
    pub shapes: Entries<'a, Vec<SourceSlice<'a>>>,
    pub toys: Entries<'a, Toy<'a>>,
    pub moods: Entries<'a, Mood<'a>>,
    pub gestures: Entries<'a, Gesture<'a>>,
    pub reactions: Vec<Reaction<'a>>,
    pub rules: Entries<'a, SourceSlice<'a>>,
    pub scenes: Entries<'a, Scene<'a>>,
    pub arcs: Entries<'a, Arc<'a>>,
    pub dialogues: Entries<'a, Dialogue<'a>>,
    pub dominoes: Option<SourceSlice<'a>>,
    pub networks: Entries<'a, SourceSlice<'a>>,
    pub memories: Vec<SourceSlice<'a>>,
    pub attributes: Vec<SourceSlice<'a>>,
    pub standing: Vec<SourceSlice<'a>>,
    pub web: Option<SourceSlice<'a>>,
    pub events: Entries<'a, SourceSlice<'a>>,
    pub goals: Entries<'a, SourceSlice<'a>>,
    pub crowds: Entries<'a, SourceSlice<'a>>,
    /// The dominoes scenes of a play.
    #[serde(skip)]
    pub templates: Vec<SceneTemplate<'a>>,
    /// The spots and objects along each path of a play.
    #[serde(skip)]
    pub paths: Entries<'a, Vec<SourceSlice<'a>>>,
    #[serde(skip)]
    pub imports: Vec<Import<'a>>,
    #[serde(skip)]
    pub mentions: Mentions<'a>,
    /// In the main file, the name of the invisible prop that narrates.
    #[serde(skip)]
    pub narrator: Option<SourceSlice<'a>>,
    #[serde(skip)]
    pub is_play: bool,
    #[serde(skip)]
    pub is_imported: bool,
    #[serde(skip)]
    pub is_built_in: bool,
}

/// An `Import` row of a play.
#[derive(Clone, Copy)]
pub(crate) struct Import<'a> {
    /// A built-in story's name or a directory.
    pub location: SourceSlice<'a>,
    /// The text before `from`, if there is any.
    pub selection: Option<SourceSlice<'a>>,
}

/// The names that a play uses in a way that defines them.
#[derive(Default)]
pub(crate) struct Mentions<'a> {
    /// The operands of `Remember`.
    pub flags: Vec<SourceSlice<'a>>,
    /// The variables that a number is added or assigned to, each with that number.
    pub counters: Vec<(SourceSlice<'a>, i32)>,
    /// The variables that are assigned or declared `for good`.
    pub persistent_variables: Vec<SourceSlice<'a>>,
    /// The operands of `Count`.
    pub counted_groups: Vec<SourceSlice<'a>>,
    /// The operands of `becomes`, and of `is` in a declaration.
    pub attributes: Vec<SourceSlice<'a>>,
    /// The operands of `Flash back to`.
    pub memories: Vec<SourceSlice<'a>>,
    /// The pictures of choices, and the operands of `about`.
    pub pictures: Vec<SourceSlice<'a>>,
    /// The first use of the narrator as a speaker.
    pub narrator: Option<SourceSlice<'a>>,
}

/// A tuple of any length.
pub(crate) struct NumberTuple<'a>(pub Vec<SourceSlice<'a>>);

impl<'de: 'a, 'a> Deserialize<'de> for NumberTuple<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TupleVisitor<'a>(PhantomData<SourceSlice<'a>>);

        impl<'de: 'a, 'a> Visitor<'de> for TupleVisitor<'a> {
            type Value = NumberTuple<'a>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("numbers in `( )`")
            }

            fn visit_seq<A: SeqAccess<'de>>(
                self,
                mut sequence: A,
            ) -> Result<Self::Value, A::Error> {
                let values = std::iter::from_fn(|| sequence.next_element().transpose());
                values.collect::<Result<_, _>>().map(NumberTuple)
            }
        }

        deserializer.deserialize_tuple(2, TupleVisitor(PhantomData))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", rename = "Thing")]
pub(crate) struct Object<'a> {
    pub toy: SourceSlice<'a>,
    /// RON requires it, and a play may omit it.
    #[serde(deserialize_with = "deserialize_required")]
    pub at: Option<SourceSlice<'a>>,
    pub turn: Option<SourceSlice<'a>>,
    pub size: Option<SourceSlice<'a>>,
    #[serde(default)]
    pub wears: Vec<SourceSlice<'a>>,
    #[serde(default)]
    pub colours: Entries<'a, SourceSlice<'a>>,
    pub swarm: Option<SourceSlice<'a>>,
    #[serde(default)]
    pub bouncy: bool,
    pub tickled: Option<SourceSlice<'a>>,
    pub tied_to: Option<SourceSlice<'a>>,
    pub lit: Option<SourceSlice<'a>>,
    pub pitch: Option<SourceSlice<'a>>,
    pub actor: Option<SourceSlice<'a>>,
    pub pace: Option<SourceSlice<'a>>,
    pub hum: Option<SourceSlice<'a>>,
    #[serde(default)]
    pub has: Vec<SourceSlice<'a>>,
    #[serde(default)]
    pub affords: Entries<'a, SourceSlice<'a>>,
    /// The number of identical objects that a play declares in one row.
    #[serde(skip)]
    pub copy_count: Option<usize>,
    /// True if a prop starts next to the character in `at`, rather than in its hands.
    #[serde(skip)]
    pub is_beside: bool,
    /// True if the object does not stand on the prop in `at`, even if that is walkable.
    #[serde(skip)]
    pub is_off_surface: bool,
}

impl<'a> Object<'a> {
    /// Returns an object with `toy` and no other field.
    pub fn from_toy(toy: SourceSlice<'a>) -> Self {
        Self {
            toy,
            at: None,
            turn: None,
            size: None,
            wears: Vec::new(),
            colours: Entries::default(),
            swarm: None,
            bouncy: false,
            tickled: None,
            tied_to: None,
            lit: None,
            pitch: None,
            actor: None,
            pace: None,
            hum: None,
            has: Vec::new(),
            affords: Entries::default(),
            copy_count: None,
            is_beside: false,
            is_off_surface: false,
        }
    }
}

pub(super) fn deserialize_required<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Card<'a> {
    pub picture: SourceSlice<'a>,
    #[serde(deserialize_with = "deserialize_required")]
    pub width: Option<SourceSlice<'a>>,
    #[serde(default)]
    pub carries: Vec<SourceSlice<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Scenery<'a> {
    /// True to add the scenery of a built-in mat.
    pub built_in: bool,
    pub pieces: Entries<'a, SceneryPiece<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "'de: 'a", rename = "Piece")]
pub(crate) struct SceneryPiece<'a> {
    pub outline: Vec<SourceSlice<'a>>,
    #[serde(rename = "box")]
    pub rectangle: Vec<SourceSlice<'a>>,
    pub oval: Vec<SourceSlice<'a>>,
    pub eyes: Vec<SourceSlice<'a>>,
    pub motion: Option<SourceSlice<'a>>,
    pub sound: Option<SourceSlice<'a>>,
    pub scale: Option<SourceSlice<'a>>,
    pub on: Option<SourceSlice<'a>>,
    /// True to omit the built-in or imported piece of this name.
    pub flat: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Sticker<'a> {
    pub picture: SourceSlice<'a>,
    pub title: Option<SourceSlice<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub(crate) enum Variable<'a> {
    Flag,
    Count(SourceSlice<'a>, SourceSlice<'a>),
    OneOf(Vec<SourceSlice<'a>>),
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Toy<'a> {
    #[serde(default)]
    pub colours: Entries<'a, SourceSlice<'a>>,
    #[serde(default)]
    pub joints: Entries<'a, SourceSlice<'a>>,
    pub parts: Option<Vec<Part<'a>>>,
    pub model: Option<SourceSlice<'a>>,
    /// For a model: the clip that plays for each activity, gesture or mood.
    #[serde(default)]
    pub clips: Entries<'a, SourceSlice<'a>>,
    /// For a model: the nodes that are not drawn.
    #[serde(default)]
    pub hides: Vec<SourceSlice<'a>>,
    /// For a model: the attachments that are drawn.
    #[serde(default)]
    pub shows: Vec<SourceSlice<'a>>,
    /// For a model: the direction in which its file faces.
    pub faces: Option<SourceSlice<'a>>,
    /// An image file, for a flat toy.
    pub picture: Option<SourceSlice<'a>>,
    pub fits: Option<SourceSlice<'a>>,
    #[serde(default)]
    pub wears: Vec<SourceSlice<'a>>,
    /// The size of an object that states none.
    pub size: Option<SourceSlice<'a>>,
    /// True if characters stand on the toy.
    #[serde(default)]
    pub walkable: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Part<'a> {
    pub form: Option<PartShape>,
    #[serde(default)]
    pub on: Joint,
    pub at: SourceSlice<'a>,
    pub size: SourceSlice<'a>,
    pub turn: Option<SourceSlice<'a>>,
    pub colour: SourceSlice<'a>,
    #[serde(default)]
    pub finish: SurfaceFinish,
    #[serde(default)]
    pub mirror: bool,
    pub shown_by: Option<SourceSlice<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Mood<'a> {
    pub pose: SourceSlice<'a>,
    #[serde(default)]
    pub manner: SpeakingStyle,
    #[serde(default)]
    pub gestures: Vec<SourceSlice<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Gesture<'a> {
    pub seconds: Option<SourceSlice<'a>>,
    #[serde(default)]
    pub layers: Vec<Layer>,
    pub sound: Option<SourceSlice<'a>>,
    pub puff: Option<SourceSlice<'a>>,
    #[serde(default)]
    pub keys: Vec<(SourceSlice<'a>, SourceSlice<'a>)>,
    #[serde(default)]
    pub mix: Vec<MixEntry<'a>>,
}

/// One gesture in a macro.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", rename = "Ingredient")]
pub(crate) struct MixEntry<'a> {
    pub gesture: SourceSlice<'a>,
    pub after: Option<SourceSlice<'a>>,
    pub speed: Option<SourceSlice<'a>>,
    pub strength: Option<SourceSlice<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Reaction<'a> {
    pub on: SourceSlice<'a>,
    pub when: Option<SourceSlice<'a>>,
    pub then: Option<SourceSlice<'a>>,
    pub hint: Option<SourceSlice<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Scene<'a> {
    #[serde(default)]
    pub roles: Entries<'a, Role>,
    pub steps: SourceSlice<'a>,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) enum Role {
    Character,
    Prop,
    Spot,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Arc<'a> {
    pub when: Option<SourceSlice<'a>>,
    pub interrupted: Option<InterruptPolicy>,
    pub steps: SourceSlice<'a>,
    /// True for a play's scene that starts at the beginning, which ranks below every other arc.
    #[serde(skip)]
    pub is_background: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(crate) enum InterruptPolicy {
    Restart,
    Resume,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Dialogue<'a> {
    pub opens: bool,
    pub on: Option<SourceSlice<'a>>,
    pub when: Option<SourceSlice<'a>>,
    pub during_choices: bool,
    pub resume: Vec<SourceSlice<'a>>,
    pub beats: Entries<'a, Beat<'a>>,
    /// True if it has `opens`, and ranks with the dialogues that an input starts.
    #[serde(skip)]
    pub interrupts: bool,
    /// True if an input starts it only once in a play.
    #[serde(skip)]
    pub once: bool,
    #[serde(skip)]
    pub interrupted: Option<InterruptPolicy>,
    /// The line that suggests the input in `on`.
    #[serde(skip)]
    pub hint: Option<SourceSlice<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Beat<'a> {
    pub steps: Option<SourceSlice<'a>>,
    pub next: Vec<Edge<'a>>,
    pub choices: Vec<Choice<'a>>,
    pub otherwise: Vec<Edge<'a>>,
    pub after: Vec<SourceSlice<'a>>,
    pub when: Option<SourceSlice<'a>>,
    pub offer: Option<Choice<'a>>,
    /// The rows that make up `steps` in a play.
    #[serde(skip)]
    pub lines: Vec<SourceSlice<'a>>,
    /// In a play, the text from the row that starts the beat to its last row.
    #[serde(skip)]
    pub text: Option<SourceSlice<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Edge<'a> {
    pub when: Option<SourceSlice<'a>>,
    pub to: SourceSlice<'a>,
    /// The whole row, in a play.
    #[serde(skip)]
    pub row: Option<SourceSlice<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct Choice<'a> {
    pub picture: SourceSlice<'a>,
    pub say: SourceSlice<'a>,
    pub to: Option<SourceSlice<'a>>,
    pub by: Option<SourceSlice<'a>>,
    pub when: Option<SourceSlice<'a>>,
    #[serde(default)]
    pub once: bool,
    pub then: Option<SourceSlice<'a>>,
    /// The equivalent of `then` in a play.
    #[serde(skip)]
    pub directions: Vec<SourceSlice<'a>>,
    /// The conditions of the `If` blocks around the choice, each with its required value.
    #[serde(skip)]
    pub guards: Vec<(SourceSlice<'a>, bool)>,
    /// The inputs that also take the choice. It is the same slice as `picture` if that is omitted.
    #[serde(skip)]
    pub trigger: Option<SourceSlice<'a>>,
}

/// A dominoes library scene: its name, its notes such as `Cast:`, and its remaining rows.
pub(crate) struct SceneTemplate<'a> {
    pub name: SourceSlice<'a>,
    pub notes: Vec<(NoteKind, SourceSlice<'a>)>,
    pub lines: Vec<SourceSlice<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NoteKind {
    Theme,
    Episode,
    Plot,
    Resolves,
    Actions,
    Cast,
    Props,
    Stays,
}
