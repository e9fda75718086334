//! The format of `export --json`. These types are separate from the story model, so that renaming
//! a model field cannot change the output. Every serialised name is part of the public format.

use serde::Serialize;

/// The format version. Adding a field does not change it.
pub(super) const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
pub(super) struct Document<'a> {
    pub version: u32,
    pub title: &'a str,
    pub language: &'a str,
    pub mat: &'a str,
    pub spots: Vec<Named<'a, Spot>>,
    #[serde(rename = "things")]
    pub objects: Vec<Named<'a, Object<'a>>>,
    pub variables: Vec<Named<'a, Variable<'a>>>,
    pub shapes: Vec<Named<'a, Shape>>,
    pub rules: Vec<Named<'a, Rule>>,
    pub reactions: Vec<Reaction<'a>>,
    pub arcs: Vec<Named<'a, StoryArc<'a>>>,
    pub scenes: Vec<Named<'a, Scene<'a>>>,
    pub beats: Vec<Named<'a, Beat<'a>>>,
    pub networks: Vec<Named<'a, Network<'a>>>,
    pub events: Vec<Named<'a, Event<'a>>>,
    pub library: Vec<LibraryScene<'a>>,
    pub endings: Vec<&'a str>,
    pub stickers: Vec<Named<'a, Sticker<'a>>>,
    pub languages: Vec<&'a str>,
}

/// A table entry. Tables are arrays rather than maps, because their order is significant.
#[derive(Serialize)]
pub(super) struct Named<'a, T> {
    pub name: &'a str,
    #[serde(flatten)]
    pub value: T,
}

#[derive(Serialize)]
pub(super) struct SourceLocation {
    pub file: String,
    pub line: usize,
}

#[derive(Serialize)]
pub(super) struct Spot {
    #[serde(rename = "at")]
    pub position: [f64; 2],
    pub height: f64,
}

#[derive(Serialize)]
pub(super) struct Object<'a> {
    pub kind: ObjectKind,
    #[serde(rename = "at")]
    pub initial_location: &'a str,
    #[serde(rename = "has")]
    pub attributes: Vec<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ObjectKind {
    Character,
    Prop,
}

#[derive(Serialize)]
pub(super) struct Variable<'a> {
    #[serde(rename = "least")]
    pub min: i32,
    #[serde(rename = "most")]
    pub max: i32,
    #[serde(rename = "values")]
    pub value_names: &'a [String],
    #[serde(rename = "for_good")]
    pub is_persistent: bool,
}

#[derive(Serialize)]
pub(super) struct Sticker<'a> {
    pub title: &'a str,
    pub picture: Option<&'a str>,
    #[serde(rename = "secret")]
    pub is_secret: bool,
}

#[derive(Serialize)]
pub(super) struct Shape {
    #[serde(rename = "examples")]
    pub example_count: usize,
}

#[derive(Serialize)]
pub(super) struct Rule {
    #[serde(rename = "always")]
    pub condition: String,
}

#[derive(Serialize)]
pub(super) struct Reaction<'a> {
    #[serde(rename = "on")]
    pub triggers: Vec<String>,
    #[serde(rename = "when")]
    pub condition: String,
    #[serde(rename = "then")]
    pub body: Node<'a>,
    pub hint: Option<&'a str>,
}

#[derive(Serialize)]
pub(super) struct StoryArc<'a> {
    #[serde(rename = "when")]
    pub condition: String,
    #[serde(rename = "resumes")]
    pub is_resumable: bool,
    pub scene: &'a str,
}

#[derive(Serialize)]
pub(super) struct Scene<'a> {
    pub roles: Vec<&'a str>,
    pub claims: Vec<String>,
    pub steps: Node<'a>,
}

#[derive(Serialize)]
pub(super) struct Node<'a> {
    #[serde(rename = "node")]
    pub keyword: &'static str,
    pub arguments: Vec<String>,
    #[serde(rename = "written")]
    pub location: SourceLocation,
    pub children: Vec<Node<'a>>,
    /// The called scene. Present only in a `Play` node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<&'a str>,
    /// Present only in a `Say` node.
    #[serde(flatten)]
    pub speech: Option<Speech<'a>>,
}

#[derive(Serialize)]
pub(super) struct Speech<'a> {
    #[serde(rename = "words")]
    pub text: &'a str,
    pub mood: Option<&'a str>,
    pub gestures: Vec<&'a str>,
    #[serde(rename = "to")]
    pub addressee: Option<String>,
    #[serde(rename = "about")]
    pub topic: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Beat<'a> {
    pub dialogue: &'a str,
    pub scene: &'a str,
    #[serde(rename = "next")]
    pub next_edges: Vec<Edge<'a>>,
    pub choices: Vec<Choice<'a>>,
    #[serde(rename = "otherwise")]
    pub fallback_edges: Vec<Edge<'a>>,
    #[serde(rename = "ready")]
    pub ready_condition: String,
    pub offer: Option<Choice<'a>>,
}

#[derive(Serialize)]
pub(super) struct Edge<'a> {
    #[serde(rename = "when")]
    pub condition: String,
    #[serde(rename = "to")]
    pub target: &'a str,
}

#[derive(Serialize)]
pub(super) struct Choice<'a> {
    #[serde(rename = "words")]
    pub text: &'a str,
    pub picture: &'a str,
    pub speaker: &'a str,
    #[serde(rename = "inputs")]
    pub triggers: Vec<String>,
    #[serde(rename = "when")]
    pub condition: String,
    #[serde(rename = "then")]
    pub effect: Node<'a>,
    #[serde(rename = "to")]
    pub target: &'a str,
}

#[derive(Serialize)]
pub(super) struct Network<'a> {
    pub scene: &'a str,
    pub intervals: Vec<Interval<'a>>,
}

#[derive(Serialize)]
pub(super) struct Interval<'a> {
    pub name: &'a str,
    pub kind: IntervalKind,
    pub steps: Option<Node<'a>>,
    #[serde(rename = "written")]
    pub location: SourceLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum IntervalKind {
    Passive,
    Input,
    Sensor,
    Action,
}

#[derive(Serialize)]
pub(super) struct Event<'a> {
    pub scene: &'a str,
    pub is_goal: bool,
    pub cost: u32,
    pub effects: Vec<Effect<'a>>,
    pub casts: Vec<Vec<&'a str>>,
}

#[derive(Serialize)]
pub(super) struct Effect<'a> {
    #[serde(rename = "of")]
    pub object: String,
    pub attribute: &'a str,
    #[serde(rename = "has")]
    pub is_set: bool,
}

#[derive(Serialize)]
pub(super) struct LibraryScene<'a> {
    pub name: &'a str,
    pub scene: &'a str,
    pub episode: Option<&'a str>,
    pub themes: Vec<&'a str>,
    #[serde(rename = "casts")]
    pub cast_count: usize,
}
