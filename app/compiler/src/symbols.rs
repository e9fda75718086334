//! Definitions that are created by use, and names that exist only during compilation.

use std::collections::HashMap;

use picnic_story::diagnostic::Span;
use picnic_story::model::Variable;
use picnic_story::{Beat, FileName, Id, Location, Mood, Shape, StoryObject, Table};

/// What lowering collects while the story is borrowed. `passes::symbols` moves it into the story.
#[derive(Default)]
pub(crate) struct Symbols {
    /// The beats that conditions query.
    pub queried_beats: Vec<Id<Beat>>,
    /// The moods that conditions query.
    pub queried_moods: Vec<Id<Mood>>,
    pub sound_files: Table<FileName>,
    pub music_tracks: Table<FileName>,
    /// The built-in shapes in use. Their ids follow those of the story's own shapes.
    pub shapes: Table<Shape>,
    /// Generated variables. Their ids follow those of the story's own variables.
    pub variables: Table<Variable>,
    pub cosmetic_variables: Vec<Id<Variable>>,
    pub persistent_variables: Vec<Id<Variable>>,
    /// Each variable that counts found endings, with the ending's name, or `None` for every ending.
    pub ending_queries: Vec<(Id<Variable>, Option<FileName>)>,
    /// The operands of `Earn`, each with its first occurrence.
    pub secrets: Table<Span>,
    /// The undeclared counters that nothing has read so far, each with its first assignment.
    pub unread_counters: Vec<(Id<Variable>, Span)>,
    /// The number of generated variables for each name, which tells identical steps apart.
    pub name_counts: HashMap<String, usize>,
    /// The number of steps that rows have expanded to.
    pub step_count: usize,
    /// The objects that each plural name stands for.
    pub groups: Table<Vec<Id<StoryObject>>>,
    /// The spots and objects along each path.
    pub paths: Table<Vec<Location>>,
}
