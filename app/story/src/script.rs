//! Scripts of simulated player input.

mod runner;

pub use runner::{ScriptRunner, ScriptStatus};
use serde::Deserialize;

use crate::command::ResolvedCommand;
use crate::diagnostic::{SourceFile, Span};
use crate::history::PlayHistory;
use crate::model::{Beat, Choice, Condition, Id, Input, Line, Sticker, StoryArc, StoryObject};

/// A sequence of player inputs and of events to wait for. The default script is empty.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// Each step with its source span.
    pub steps: Vec<(ScriptStep, Span)>,
    /// The first random results of the playthrough.
    pub scripted_draws: Vec<u64>,
    /// The earlier plays that the script assumes, or `None` to keep the playthrough's.
    pub history: Option<PlayHistory>,
    /// The file that the spans point into.
    pub sources: Vec<SourceFile>,
}

/// A step of a [`Script`], with its names resolved.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the variants are story keywords")]
pub enum ScriptStep {
    Do(ResolvedCommand),
    /// Gives this input once the story would handle it, and any line that asks for it has ended.
    Give(Input),
    Wait(u32),
    Until(Condition),
    Playing(Id<StoryArc>),
    Speaks(Id<StoryObject>),
    Says(Id<StoryObject>, Id<Line>),
    Reaches(Id<Beat>),
    /// Selects the first of these choices that is on offer.
    Choose(Vec<Id<Choice>>),
    Hand,
    Tile(TileSelector),
    Tiles,
    Titles,
    Happens(String),
    Flashback,
    Ends,
    /// Waits for this ending.
    EndsWith(Id<()>),
    /// Waits until this sticker has been earned.
    Earned(Id<Sticker>),
    /// Starts the next play.
    Again,
    Picture,
}

/// Selects the first matching or mismatching tile in the hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum TileSelector {
    /// A tile that matches.
    Fitting,
    /// A tile that does not match.
    Wrong,
}

impl Script {
    /// Returns true if the script has no `Change` or `Jump` step, and assumes no history.
    pub fn has_only_player_inputs(&self) -> bool {
        let is_designer_command = |step: &ScriptStep| {
            matches!(
                step,
                ScriptStep::Do(ResolvedCommand::Change(_) | ResolvedCommand::Jump(_))
            )
        };
        self.history.is_none() && !self.steps.iter().any(|entry| is_designer_command(&entry.0))
    }
}
