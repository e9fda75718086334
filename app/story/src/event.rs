//! Transient output events, for effects and transcripts. Persistent facts are always in the state
//! too.

use crate::model::{
    Beat, Choice, FileName, Gait, Gesture, Id, Input, Line, Location, Mood, ObjectKind,
    SoundEffect, Sticker, Story, StoryArc, StoryObject, Tile,
};
use crate::time::TICKS_PER_SECOND;

/// A transient output event of the runtime.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StoryEvent {
    /// The story handled this input.
    InputHandled(Input),
    /// The story has no handler for this input in the current state.
    InputIgnored(Input),
    /// An arc started from its first step.
    ArcStarted(Id<StoryArc>),
    /// A higher-priority arc interrupted this arc.
    ArcInterrupted(Id<StoryArc>),
    /// An interrupted arc resumed.
    ArcResumed(Id<StoryArc>),
    /// An arc finished, or its condition no longer holds.
    ArcFinished(Id<StoryArc>),
    /// An arc stopped at a failed step. The string quotes the step with its file and line.
    ArcFailed(Id<StoryArc>, String),
    /// A dialogue entered this beat.
    BeatEntered(Id<Beat>),
    /// A dialogue or the planner started to wait for one of these choices.
    ChoicesOffered(Vec<Id<Choice>>),
    /// A director skipped a failed step. The string quotes the step with its file and line.
    StepSkipped(String),
    /// A hand of dominoes was dealt or re-dealt.
    HandDealt,
    /// The requested hand cannot be dealt, for this reason. The director tries other hand sizes.
    DealFailed(String),
    /// The library scene with this name plays next.
    SceneSelected(String),
    /// The director started to wait for a tile. The list holds the matching tiles.
    TurnStarted(Vec<Tile>),
    /// The player placed a matching tile.
    TilePlaced(Tile),
    /// The director placed a matching tile, after several wrong ones in a row.
    TilePlacedByDirector(Tile),
    /// The player placed a tile that does not match, or a paper tile from which the plot cannot
    /// finish.
    TileRejected(Tile),
    /// The game reverted to its last choice point.
    TileUndone,
    /// A game's scenes started to play as one episode.
    PremiereStarted,
    /// The interval network with this name violated its constraints and restarts.
    NetworkReset(String),
    /// The planner computed a plan that ends in this goal. With `None`, no goal is reachable until
    /// the facts change.
    PlanComputed(Option<String>),
    /// The planned action or goal with this name started, with this cast.
    ActionStarted(String, Vec<Location>),
    /// The planned action with this name was aborted because its preconditions no longer hold.
    ActionAborted(String),
    /// A crowd member was cast in the action that starts next.
    ExtraPromoted(Id<StoryObject>),
    /// A flashback to the memory with this name started.
    FlashbackStarted(String),
    /// The flashback ended.
    FlashbackEnded,
    /// A speaker started a line.
    LineStarted(Id<StoryObject>, Id<Line>),
    /// A speaker started a line from the [`HintEngine`](crate::HintEngine).
    HintStarted(Id<StoryObject>, Id<Line>),
    /// An object started a gesture.
    GestureStarted(Id<StoryObject>, Id<Gesture>),
    /// An object's mood changed.
    MoodChanged(Id<StoryObject>, Id<Mood>),
    /// An object started to move from the first location to the second.
    MovementStarted(Id<StoryObject>, Gait, Location, Location),
    /// An object reached its destination.
    MovementFinished(Id<StoryObject>, Gait, Location),
    /// An object was moved to a location instantly.
    ObjectPlaced(Id<StoryObject>, Location),
    /// Plays a sound effect.
    SoundPlayed(SoundEffect),
    /// This object joined in the line that has just started.
    LineJoined(Id<StoryObject>),
    /// The music changed to this track, or stopped.
    MusicChanged(Option<Id<FileName>>),
    /// The rule with this name became false.
    RuleViolated(String),
    /// A designer jumped to the arc or beat with this name.
    DesignerJumped(String),
    /// The player earned this sticker. A [`Playthrough`](crate::Playthrough) reports only new ones.
    StickerEarned(Id<Sticker>),
    /// The story reached the ending with this name.
    StoryEnded(String),
}

impl StoryEvent {
    pub(crate) fn started_arc(&self) -> Option<Id<StoryArc>> {
        match *self {
            Self::ArcStarted(arc) => Some(arc),
            _ => None,
        }
    }

    /// Formats the transcript line: the time of `tick` in seconds, then the description. Returns
    /// `None` for events that transcripts omit.
    pub fn format_transcript_line(&self, story: &Story, tick: u64) -> Option<String> {
        self.format_translated_line(story, tick, "")
    }

    /// Like [`StoryEvent::format_transcript_line`], with any spoken line in `language`.
    pub fn format_translated_line(
        &self,
        story: &Story,
        tick: u64,
        language: &str,
    ) -> Option<String> {
        let tenths = tick * 10 / u64::from(TICKS_PER_SECOND);
        let text = self.describe_with_language(story, language)?;
        Some(format!("{:4}.{}  {text}", tenths / 10, tenths % 10))
    }

    /// Describes the event in English, or returns `None` for events that transcripts omit.
    pub fn format_description(&self, story: &Story) -> Option<String> {
        self.describe_with_language(story, "")
    }

    fn describe_with_language(&self, story: &Story, language: &str) -> Option<String> {
        let line_text = |line| story.translate(story.line_text(line), language);
        let object_name = |object| story.objects.name(object);
        let location_name = |location| match location {
            Location::Player => "the player",
            location => story.location_name(location),
        };
        Some(match *self {
            Self::InputHandled(input) => {
                format!("> The player {}", input.format_description(story))
            }
            Self::InputIgnored(input) => {
                format!("> The player {}, in vain", input.format_description(story))
            }
            Self::ArcStarted(arc) => format!("== {} begins", story.arcs.name(arc)),
            Self::ArcInterrupted(arc) => format!("== {} is interrupted", story.arcs.name(arc)),
            Self::ArcResumed(arc) => format!("== {} resumes", story.arcs.name(arc)),
            Self::ArcFinished(arc) => format!("== {} is over", story.arcs.name(arc)),
            Self::ArcFailed(arc, ref step) => {
                format!("== {} fails at {step}", story.arcs.name(arc))
            }
            Self::BeatEntered(beat) => format!("-- {}", story.beats.name(beat)),
            Self::ChoicesOffered(ref choices) => {
                let picture_name =
                    |&choice: &Id<Choice>| story.topic_name(story.choices[choice].picture);
                let picture_names: Vec<_> = choices.iter().map(picture_name).collect();
                format!("? The pictures are {}", picture_names.join(", "))
            }
            Self::StepSkipped(ref step) => format!("-- This cannot be done: {step}"),
            Self::HandDealt => "-- The tiles are dealt".to_owned(),
            Self::DealFailed(ref reason) => format!("-- The dealer says that {reason}"),
            Self::SceneSelected(ref scene) => format!("-- Scene: {scene}"),
            Self::TurnStarted(ref tiles) => {
                let names: Vec<_> = tiles.iter().map(|&tile| story.format_tile(tile)).collect();
                format!("? What fits is [{}]", names.join("] or ["))
            }
            Self::TileRejected(_) => "-- That tile does not fit".to_owned(),
            Self::PremiereStarted => "-- The premiere".to_owned(),
            Self::NetworkReset(ref network) => format!("-- {network} collapses, and starts again"),
            Self::PlanComputed(Some(ref goal)) => format!("-- The plan leads to {goal}"),
            Self::PlanComputed(None) => "-- No goal can be reached".to_owned(),
            Self::ActionStarted(ref event, ref cast) => {
                let cast: Vec<_> = cast.iter().map(|&member| location_name(member)).collect();
                format!("-- Event: {event} [{}]", cast.join(", "))
            }
            Self::ActionAborted(ref event) => format!("-- {event} is foiled"),
            Self::ExtraPromoted(character) => {
                format!("-- {} steps out of the crowd", object_name(character))
            }
            Self::FlashbackStarted(ref memory) => format!("-- Flashback: {memory}"),
            Self::FlashbackEnded => "-- Back in the present".to_owned(),
            Self::TilePlacedByDirector(tile) => {
                format!("-- The director lays [{}]", story.format_tile(tile))
            }
            Self::TilePlaced(_) | Self::TileUndone => return None,
            Self::LineStarted(character, line) => {
                format!("{}: {}", object_name(character), line_text(line))
            }
            Self::HintStarted(character, line) => {
                format!("{} hints: {}", object_name(character), line_text(line))
            }
            Self::LineJoined(character) => format!("  {} says it too", object_name(character)),
            Self::MusicChanged(Some(track)) => {
                format!("  The music changes to {}", story.music_tracks.name(track))
            }
            Self::MusicChanged(None) => "  The music stops".to_owned(),
            Self::SoundPlayed(SoundEffect::File(file)) => {
                format!("  The sound {} plays", story.sound_files.name(file))
            }
            Self::GestureStarted(character, gesture) => format!(
                "  {} does {}",
                object_name(character),
                story.gestures.name(gesture)
            ),
            Self::MoodChanged(character, mood) => format!(
                "  {} feels {}",
                object_name(character),
                story.moods.name(mood)
            ),
            Self::MovementStarted(_, Gait::Lob, ..) | Self::SoundPlayed(_) => return None,
            Self::MovementStarted(object, gait, source, destination) => {
                let is_prop = story.objects[object].kind == ObjectKind::Prop;
                let (object, source_name, target_name) = (
                    object_name(object),
                    location_name(source),
                    location_name(destination),
                );
                match (gait, source) {
                    (Gait::Walk, _) if is_prop => format!("  {object} floats to {target_name}"),
                    (Gait::Walk, _) => format!("  {object} walks to {target_name}"),
                    (Gait::Run, _) => format!("  {object} runs to {target_name}"),
                    (Gait::Throw, _) => format!("  {source_name} throws {object} to {target_name}"),
                    (_, Location::Object(_)) => {
                        format!("  {source_name} gives {object} to {target_name}")
                    }
                    _ => format!("  {target_name} picks up {object}"),
                }
            }
            Self::MovementFinished(
                prop,
                Gait::Throw | Gait::Lob,
                destination @ (Location::Object(_) | Location::Player),
            ) => {
                format!(
                    "  {} catches {}",
                    location_name(destination),
                    object_name(prop)
                )
            }
            Self::MovementFinished(..) => return None,
            Self::ObjectPlaced(object, Location::Away) => {
                format!("  {} is gone", object_name(object))
            }
            Self::ObjectPlaced(object, Location::Spot(spot)) => {
                format!(
                    "  {} is now at {}",
                    object_name(object),
                    story.spots.name(spot)
                )
            }
            Self::ObjectPlaced(object, destination) => format!(
                "  {} is now with {}",
                object_name(object),
                location_name(destination)
            ),
            Self::RuleViolated(ref rule) => format!("!! This rule is broken: {rule}"),
            Self::DesignerJumped(ref destination) => {
                format!("> The designer jumps to {destination}")
            }
            Self::StickerEarned(id) => {
                // The line of the ending already names a default sticker.
                let sticker = Some(&story.stickers[id]).filter(|entry| entry.origin.is_some())?;
                format!("** Sticker: {}", story.translate(&sticker.title, language))
            }
            Self::StoryEnded(ref ending) => format!("== The end: {ending}"),
        })
    }
}
