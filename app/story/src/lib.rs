//! The story runtime: the model, the state and the behaviour tree that plays it.
//!
//! `picnic-compiler` builds an immutable [`Story`]. A [`State`] changes only through
//! [`State::apply_input`] and [`State::advance_ticks`]. A [`Playthrough`] adds a random generator
//! and a tick count, and a [`HintEngine`] observes one. Nothing here reads a clock or the disk, or
//! draws unseeded random numbers.
//!
//! The modules are layers, and each imports only earlier ones:
//!
//! 1. Utilities and algorithms: [`time`], [`random`], [`diagnostic`], [`ron_text`], [`intervals`],
//!    [`planner`], [`csv_export`].
//! 2. The schemas of stored files: `format`.
//! 3. The compiled story: [`model`], `event`, [`dealer`].
//! 4. The mutable data: [`state`], `sticker_collection`, `history`.
//! 5. The behaviour tree that updates it: [`tree`].
//! 6. Searches and commands: [`explore`], [`random_player`], [`hints`], `jump`, `command`,
//!    `recovery`.
//! 7. Persistence and play: `save`, `playthrough`, `script`, `log`.

pub mod csv_export;
pub mod dealer;
pub mod diagnostic;
pub mod explore;
pub mod hints;
pub mod intervals;
pub mod model;
pub mod planner;
pub mod random;
pub mod random_player;
pub mod ron_text;
pub mod state;
pub mod time;
pub mod tree;

mod command;
mod event;
mod format;
mod history;
mod jump;
mod log;
mod playthrough;
mod recovery;
mod save;
mod script;
mod sticker_collection;

pub use command::ResolvedCommand;
pub use dealer::{Deal, DealError, DealOptions};
pub use diagnostic::{Diagnostics, SourceLocation};
pub use event::StoryEvent;
pub use hints::{AvailableAction, Hint, HintEngine, HintLevel};
pub use history::PlayHistory;
pub use jump::JumpTarget;
pub use log::{InputSource, Log, LogEntry, LogEvent, Logger};
pub use model::{Activity, ClipMapping, ModelOptions};
pub use model::{
    Appearance, Beat, Card, Choice, FileName, Framing, Gait, Gesture, Id, Input, Joint, Library,
    Line, Location, MatchRule, Mood, ObjectKind, Part, PartShape, PictureName, Pose, Reach, SOUNDS,
    Shape, Side, SoundEffect, SpeakingStyle, Spot, SpotAttachment, SpotRelation, Sticker, Story,
    StoryArc, StoryObject, SurfaceFinish, THE_END, Table, Tile, TileFaces, TileHalf, Topic, Toy,
    Utterance, Voice,
};
pub use playthrough::Playthrough;
pub use random::{RandomSource, SeededRng};
pub use save::{Episode, Save};
pub use script::{Script, ScriptRunner, ScriptStatus, ScriptStep, TileSelector};
pub use state::{
    ChainLink, DominoGameState, Movement, ObjectState, Shot, Speech, State, StateView, Titles,
};
pub use sticker_collection::StickerCollection;
pub use time::{TICKS_PER_SECOND, Timer};
pub use tree::Transition;
