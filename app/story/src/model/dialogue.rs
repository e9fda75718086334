//! Dialogues: graphs of beats, with the player's choices as their edges.

use super::{
    Action, Condition, Id, Input, Line, Location, Node, Operand, PlannerEvent, Scene,
    StageDirections, Story, StoryObject, Topic,
};

/// Maximum number of choices offered at once.
pub const MAX_CHOICES: usize = 6;

/// A graph of beats. The dialogue and each of its beats are scenes.
#[derive(Debug)]
pub struct Dialogue {
    /// The generated scene that runs the dialogue.
    pub scene: Id<Scene>,
    /// The dialogue starts at the first beat.
    pub beats: Vec<Id<Beat>>,
    /// Beats that declare only their prerequisites and have no incoming edge.
    pub open_beats: Vec<Id<Beat>>,
    /// One of these lines is spoken when the dialogue resumes after an interruption.
    pub resume_lines: Vec<Action>,
}

/// One node of a dialogue, with its outgoing edges. Its name is `dialogue/beat`.
#[derive(Debug)]
pub struct Beat {
    /// The dialogue that contains the beat.
    pub dialogue: Id<Dialogue>,
    /// The generated scene that holds the beat's steps.
    pub scene: Id<Scene>,
    /// Automatic edges. The first whose condition is true is followed.
    pub next: Vec<(Condition, Id<Beat>)>,
    /// The choices offered after the steps.
    pub choices: Vec<Id<Choice>>,
    /// Fallback edges, for when no choice is available.
    pub otherwise: Vec<(Condition, Id<Beat>)>,
    /// For an open beat, the condition under which it can play.
    pub ready_condition: Condition,
    /// The choice that offers an open beat. With `None`, the beat plays as soon as it is ready.
    pub offer: Option<Id<Choice>>,
    /// The speaker of the beat's last line.
    pub last_speaker: Option<Id<StoryObject>>,
    /// True if a `Played` condition refers to this beat. Only then does the state record it.
    pub is_tracked: bool,
}

impl Beat {
    /// Creates a beat with no outgoing edges.
    pub fn without_edges(dialogue: Id<Dialogue>, scene: Id<Scene>) -> Self {
        Self {
            dialogue,
            scene,
            next: Vec::new(),
            choices: Vec::new(),
            otherwise: Vec::new(),
            ready_condition: Condition::ALWAYS,
            offer: None,
            last_speaker: None,
            is_tracked: false,
        }
    }
}

/// A picture that the player can tap to steer a dialogue or the planner.
#[derive(Debug)]
pub struct Choice {
    /// The picture to show.
    pub picture: Topic,
    /// The line that is read aloud.
    pub line: Id<Line>,
    /// The character who reads `line`.
    pub speaker: Id<StoryObject>,
    /// What selecting the choice starts.
    pub target: ChoiceTarget,
    /// The condition under which the choice is offered.
    pub condition: Condition,
    /// The inputs that take the choice, besides a tap on its picture.
    pub triggers: Vec<Input>,
    /// The instantaneous step that runs when the choice is taken.
    pub effect: Node,
}

/// The destination of a choice.
#[derive(Clone, Copy, Debug)]
pub enum ChoiceTarget {
    /// A beat of the same dialogue.
    Beat(Id<Beat>),
    /// A planner event.
    Event(Id<PlannerEvent>),
}

impl Story {
    /// Returns the name of the beat or planner event that `choice` leads to.
    pub fn get_choice_target_name(&self, choice: Id<Choice>) -> &str {
        match self.choices[choice].target {
            ChoiceTarget::Beat(beat) => self.beats.name(beat),
            ChoiceTarget::Event(event) => self.planner.events.name(event),
        }
    }
}

impl Choice {
    /// Returns the target beat, or `None` for a planner choice.
    pub fn beat(&self) -> Option<Id<Beat>> {
        match self.target {
            ChoiceTarget::Beat(beat) => Some(beat),
            ChoiceTarget::Event(_) => None,
        }
    }

    /// Returns the action that reads the choice aloud.
    pub fn build_say_action(&self) -> Action {
        let directions = StageDirections {
            addressee: Some(Operand::Fixed(Location::Player)),
            ..StageDirections::default()
        };
        let speaker = Operand::Fixed(Location::Object(self.speaker));
        Action::Say(speaker, self.line, directions)
    }
}
