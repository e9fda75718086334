//! The facts that the three subtrees share.

use std::ops::{Index, IndexMut};

use super::{
    Access, BlackboardSnapshot, DominoGameState, Flashback, Movement, ObjectState, ObserverHandle,
    Shot, Speech,
};
use crate::event::StoryEvent;
use crate::model::{
    Beat, Choice, Condition, FileName, Gait, Id, Input, Location, Operand, Remark, Spot, Story,
    StoryObject, Translation,
};
use crate::time::Timer;

/// The facts that all nodes of the behaviour tree share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Blackboard {
    /// The state of each object, by index.
    pub objects: Vec<ObjectState>,
    /// The value of each variable, by index. The tree must report each use as an [`Access`].
    pub variables: Vec<i32>,
    /// The line being spoken.
    pub speech: Option<Speech>,
    /// The choices on offer. The waiting director republishes them in every pass.
    pub offered_choices: Vec<Id<Choice>>,
    /// The inputs that sensors wait for. This, `prompts`, `shot` and `is_busy` (the planner is advancing the
    /// story) are also republished in every pass.
    pub awaited_inputs: Vec<Input>,
    /// The `awaited_inputs` that a wait or a choice asks for. They take precedence over reactions.
    pub prompts: Vec<Prompt>,
    /// The translation whose recordings set the lines' durations. It is a setting, so it is not saved.
    pub voice_language: Option<Id<Translation>>,
    /// The music that is playing.
    pub music: Option<Id<FileName>>,
    /// The requested camera shot.
    pub shot: Option<Shot>,
    /// Whether the story is currently busy.
    pub is_busy: bool,
    /// One slot per memory of the story.
    pub(crate) memories: Vec<Option<BlackboardSnapshot>>,
    /// While this is set, the rest of the state is paused.
    pub(crate) flashback: Option<Box<Flashback>>,
    /// The tracked beats that have finished, sorted by id.
    pub played_beats: Vec<Id<Beat>>,
    /// The current or last game of dominoes.
    pub domino_game: Option<DominoGameState>,
    /// The ending that was reached, if any.
    pub ending: Option<Id<()>>,
    /// The receiver of each [`Access`], which only the checker sets.
    pub observer: ObserverHandle,
}

/// An input that the story asks the player for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Prompt {
    /// The requested input.
    pub input: Input,
    /// The line that repeats the request to an idle player.
    pub hint: Option<Remark>,
}

impl Blackboard {
    /// Returns the initial blackboard of `story`.
    pub fn new(story: &Story) -> Self {
        let build_object = |(_, definition): (_, &StoryObject)| ObjectState {
            location: definition.initial_location,
            movement: None,
            mood: None,
            facing: Location::Player,
            yaw: definition.initial_yaw,
            gesture: None,
            overlays: Vec::new(),
            attributes: definition.initial_attributes,
        };
        Self {
            objects: story.objects.iter().map(build_object).collect(),
            variables: story
                .variables
                .iter()
                .map(|(_, variable)| variable.min)
                .collect(),
            speech: None,
            offered_choices: Vec::new(),
            awaited_inputs: Vec::new(),
            prompts: Vec::new(),
            voice_language: None,
            music: story.initial_music,
            shot: None,
            is_busy: false,
            memories: story.memories.iter().map(|_| None).collect(),
            flashback: None,
            played_beats: Vec::new(),
            domino_game: None,
            ending: None,
            observer: ObserverHandle::default(),
        }
    }

    /// Returns a copy of the persistent facts, with no actions in progress and no memories.
    pub fn clone_at_rest(&self, story: &Story) -> Self {
        let stop_motion = |object: &ObjectState| ObjectState {
            movement: None,
            gesture: None,
            overlays: Vec::new(),
            ..*object
        };
        Self {
            objects: self.objects.iter().map(stop_motion).collect(),
            variables: self.variables.clone(),
            played_beats: self.played_beats.clone(),
            music: self.music,
            ..Self::new(story)
        }
    }

    /// Clears fields that affect only rendering, so that behaviourally equivalent blackboards
    /// compare equal.
    pub fn clear_cosmetic_state(&mut self, story: &Story) {
        for object in &mut self.objects {
            (object.facing, object.yaw) = (Location::Player, 0);
            object
                .mood
                .take_if(|mood| !story.tested_moods.contains(mood));
        }
        self.speech
            .iter_mut()
            .for_each(|speech| speech.topic = None);
        (self.shot, self.music) = (None, None);
        for variable in &story.cosmetic_variables {
            self.variables[variable.index()] = 0;
        }
    }

    /// Clears the fields that every pass republishes.
    pub fn clear_pass_outputs(&mut self) {
        self.offered_choices.clear();
        self.awaited_inputs.clear();
        self.prompts.clear();
        (self.shot, self.is_busy) = (None, false);
        if let Some(domino_game) = &mut self.domino_game {
            domino_game.status.is_director_active = false;
        }
    }

    /// Copies the pass outputs from `other`. They are not saved, so a restore recomputes them with
    /// one pass.
    pub fn copy_pass_outputs_from(&mut self, other: &Self) {
        (self.awaited_inputs, self.shot) = (other.awaited_inputs.clone(), other.shot.clone());
        (self.prompts, self.is_busy) = (other.prompts.clone(), other.is_busy);
        if let Some((own_flashback, other)) = self.flashback.as_mut().zip(other.flashback.as_ref())
        {
            own_flashback
                .snapshot
                .board
                .copy_pass_outputs_from(&other.snapshot.board);
        }
    }

    /// Returns each object with its state.
    pub fn iter_objects(&self) -> impl Iterator<Item = (Id<StoryObject>, &ObjectState)> {
        (self.objects.iter().enumerate()).map(|(index, object)| (Id::new(index), object))
    }

    /// Returns the prop that `character` holds, if any.
    pub fn find_held_prop(&self, character: Id<StoryObject>) -> Option<Id<StoryObject>> {
        let mut objects = self.iter_objects();
        let (prop, _) =
            objects.find(|(_, object)| object.is_resting_at(Location::Object(character)))?;
        Some(prop)
    }

    /// Returns the domino game if a tile can be placed now.
    pub fn open_domino_game(&self) -> Option<&DominoGameState> {
        (self.domino_game.as_ref()).filter(|game| game.is_open() && self.ending.is_none())
    }

    /// Returns true if `prop` is in the player's tray.
    pub fn is_in_tray(&self, prop: Id<StoryObject>) -> bool {
        self[prop].is_resting_at(Location::Player)
    }

    /// Returns true if `speaker` is on the mat, or is the narrator.
    pub fn can_speak(&self, story: &Story, speaker: Id<StoryObject>) -> bool {
        story.narrator == Some(speaker) || self.find_spot(Location::Object(speaker)).is_some()
    }

    /// Returns true if a wait or a choice asks for `input`.
    pub fn is_prompted(&self, input: Input) -> bool {
        self.prompts.iter().any(|prompt| prompt.input == input)
    }

    /// Returns the spot under `location`: the spot itself, an object's spot, or its holder's spot.
    pub fn find_spot(&self, location: Location) -> Option<Id<Spot>> {
        // Only characters hold objects and no character is held, so two steps reach a spot.
        let parent_of = |location| match location {
            Location::Object(object_id) => self[object_id].location,
            other => other,
        };
        match parent_of(parent_of(location)) {
            Location::Spot(spot) => Some(spot),
            _ => None,
        }
    }

    /// Evaluates `condition`, with its roles bound to `cast`.
    pub fn evaluate(&self, condition: &Condition, cast: &[Location]) -> bool {
        self.report_access(Access::Test(condition, cast));
        self.evaluate_unobserved(condition, cast)
    }

    /// Like [`Blackboard::evaluate`], without notifying the observer.
    pub fn evaluate_unobserved(&self, condition: &Condition, cast: &[Location]) -> bool {
        let is_true = |operand| self.evaluate_unobserved(operand, cast);
        let find_object = |operand: &Operand| match operand.resolve(cast) {
            Location::Object(object_id) => Some(&self[object_id]),
            _ => None,
        };
        let operand_spot = |operand: &Operand| self.find_spot(operand.resolve(cast));
        match condition {
            Condition::All(operands) => operands.iter().all(is_true),
            Condition::Any(operands) => operands.iter().any(is_true),
            Condition::Not(inner) => !is_true(inner),
            Condition::Within(variable, min, max) => {
                (*min..=*max).contains(&self.variables[variable.index()])
            }
            Condition::At(object_id, location) => find_object(object_id)
                .is_some_and(|object| object.is_resting_at(location.resolve(cast))),
            Condition::OnMat(object_id) => operand_spot(object_id).is_some(),
            Condition::Moving(object_id) => {
                find_object(object_id).is_some_and(|object| object.movement.is_some())
            }
            Condition::Beside(first, second) => {
                operand_spot(first).is_some() && operand_spot(first) == operand_spot(second)
            }
            Condition::PlayedBy(role, actor) => role.resolve(cast) == actor.resolve(cast),
            Condition::Choosing => !self.offered_choices.is_empty(),
            Condition::Laying => self
                .domino_game
                .as_ref()
                .is_some_and(DominoGameState::is_in_progress),
            Condition::Has(subject, attribute) => {
                find_object(subject).is_some_and(|object| object.attributes.contains(*attribute))
            }
            Condition::Played(beat) => self.has_played(*beat),
            Condition::Feels(subject, mood) => {
                find_object(subject).is_some_and(|object| object.mood == Some(*mood))
            }
        }
    }

    /// Returns true if `beat` is recorded as played.
    pub fn has_played(&self, beat: Id<Beat>) -> bool {
        self.search_played(beat).is_ok()
    }

    /// Records `beat` as played.
    pub fn mark_played(&mut self, beat: Id<Beat>) {
        self.report_access(Access::MarkPlayed(beat));
        if let Err(index) = self.search_played(beat) {
            self.played_beats.insert(index, beat);
        }
    }

    fn search_played(&self, beat: Id<Beat>) -> Result<usize, usize> {
        (self.played_beats).binary_search_by_key(&beat.index(), |played_beat| played_beat.index())
    }

    /// Starts an object's movement.
    pub fn start_movement(
        &mut self,
        story: &Story,
        object_id: Id<StoryObject>,
        destination: Location,
        gait: Gait,
        events: &mut Vec<StoryEvent>,
    ) {
        let source = self[object_id].location;
        let end_spots = self.find_spot(source).zip(self.find_spot(destination));
        let distance = end_spots.map_or(0.0, |(source, destination)| {
            story.spots[source].distance_to(&story.spots[destination])
        });
        let timer = Timer::new(gait.duration_ticks(distance));
        self[object_id].movement = Some(Movement {
            destination,
            gait,
            timer,
        });
        events.push(StoryEvent::MovementStarted(
            object_id,
            gait,
            source,
            destination,
        ));
    }

    /// Places an object at rest. A character holds one prop, so its previous prop drops at its
    /// location.
    pub fn place_object(
        &mut self,
        object_id: Id<StoryObject>,
        destination: Location,
        events: &mut Vec<StoryEvent>,
    ) {
        if let Location::Object(holder) = destination
            && let Some(dropped_prop) = self
                .find_held_prop(holder)
                .filter(|&held_prop| held_prop != object_id)
        {
            let holder_location = self[holder].location;
            self[dropped_prop].location = holder_location;
            events.push(StoryEvent::ObjectPlaced(dropped_prop, holder_location));
        }
        self[object_id].location = destination;
        self[object_id].movement = None;
    }

    /// Ends a movement now. A prop goes to its destination; a walking character goes to the nearer
    /// end.
    pub fn finish_movement(&mut self, object_id: Id<StoryObject>, events: &mut Vec<StoryEvent>) {
        let Some(Movement {
            destination,
            gait,
            timer,
        }) = self[object_id].movement.take()
        else {
            return;
        };
        if timer.is_past_halfway() || !matches!(gait, Gait::Walk | Gait::Run) {
            events.push(StoryEvent::MovementFinished(object_id, gait, destination));
            self.place_object(object_id, destination, events);
        }
    }

    /// Advances the timers by `ticks`, and appends the resulting events to `events`.
    pub fn advance_timers(&mut self, ticks: u32, events: &mut Vec<StoryEvent>) {
        self.speech.take_if(|speech| speech.timer.advance(ticks));
        for object_id in (0..self.objects.len()).map(Id::new) {
            let object = &mut self[object_id];
            object.stop_gestures(|_, timer| timer.advance(ticks));
            if (object.movement.as_mut()).is_some_and(|movement| movement.timer.advance(ticks)) {
                self.finish_movement(object_id, events);
            }
        }
    }

    /// Returns the ticks until the next timer expires, or `None` if none is running.
    pub fn ticks_until_event(&self) -> Option<u32> {
        let objects = || self.objects.iter();
        (objects().filter_map(|object| Some(object.movement?.timer)))
            .chain(
                objects()
                    .flat_map(ObjectState::iter_gestures)
                    .map(|(_, timer)| timer),
            )
            .chain(self.speech.map(|speech| speech.timer))
            .map(|timer| timer.remaining_ticks)
            .min()
    }
}

impl Index<Id<StoryObject>> for Blackboard {
    type Output = ObjectState;

    fn index(&self, object_id: Id<StoryObject>) -> &ObjectState {
        &self.objects[object_id.index()]
    }
}

impl IndexMut<Id<StoryObject>> for Blackboard {
    fn index_mut(&mut self, object_id: Id<StoryObject>) -> &mut ObjectState {
        &mut self.objects[object_id.index()]
    }
}
