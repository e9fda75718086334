//! Action leaves, which change the blackboard.

use super::Status::{Failure, Running, Success};
use super::{Status, TickContext};
use crate::event::StoryEvent;
use crate::model::{
    Action, Gait, Gesture, Id, Line, Location, Mood, ObjectKind, Operand, StageDirections, Story,
    StoryObject,
};
use crate::state::{Access, Chorus, Cursor, Speech};
use crate::time::Timer;

/// The result of trying to start an action.
enum StartResult {
    /// The action must wait for a line, a gesture or a movement to end.
    Blocked,
    Started,
    Completed,
    Failed,
}

fn resolve_object(operand: Operand, cast: &[Location]) -> Option<Id<StoryObject>> {
    operand.resolve(cast).object()
}

/// Returns true if moving `object` to `destination` means moving it to that object's spot. Only a
/// character can hold anything, and only a prop that does not walk there.
fn is_spot_of_object(
    story: &Story,
    object: Id<StoryObject>,
    destination: Location,
    gait: Gait,
) -> bool {
    let get_kind = |object| story.objects[object].kind;
    destination.object().is_some_and(|target| {
        matches!(gait, Gait::Walk | Gait::Run)
            || (get_kind(object), get_kind(target)) != (ObjectKind::Prop, ObjectKind::Character)
    })
}

impl TickContext<'_> {
    pub(super) fn tick_action(
        &mut self,
        action: &Action,
        cursor: &mut Cursor,
        cast: &[Location],
    ) -> Status {
        if *cursor == Cursor::ActionRunning {
            let is_running =
                matches!(action, Action::End(_)) || self.find_actor(action, cast).is_some();
            return if is_running { Running } else { Success };
        }
        match self
            .start_action(action, cast)
            .unwrap_or(StartResult::Failed)
        {
            StartResult::Blocked => Running,
            StartResult::Failed => Failure,
            StartResult::Started => {
                self.has_changed = true;
                *cursor = Cursor::ActionRunning;
                Running
            }
            StartResult::Completed => {
                self.has_changed = true;
                Success
            }
        }
    }

    pub(super) fn halt_action(&mut self, action: &Action, cast: &[Location]) {
        let Some(actor) = self.find_actor(action, cast) else {
            return;
        };
        self.has_changed = true;
        match action {
            Action::Say(_, _, directions) => {
                for speaker in self
                    .board
                    .speech
                    .take()
                    .iter()
                    .flat_map(Speech::iter_speakers)
                {
                    self.board[speaker].stop_gestures(|id, _| directions.gestures.contains(&id));
                }
            }
            Action::Act(_, gesture) => self.board[actor].stop_gestures(|id, _| id == *gesture),
            _ => self.board.finish_movement(actor, self.events),
        }
    }

    /// Returns the object that is still performing `action`, or `None` if it has finished or a
    /// reaction has overridden it.
    fn find_actor(&self, action: &Action, cast: &[Location]) -> Option<Id<StoryObject>> {
        match *action {
            Action::Say(actor, line, _) => {
                let speech = self.board.speech?;
                resolve_object(actor, cast)
                    .filter(|&actor| (speech.speaker, speech.line) == (actor, line))
            }
            Action::Act(actor, gesture) => resolve_object(actor, cast).filter(|&actor| {
                self.board[actor]
                    .iter_gestures()
                    .any(|(id, _)| id == gesture)
            }),
            Action::Travel {
                object,
                destination,
                gait,
                ..
            } => resolve_object(object, cast).filter(|&object| {
                let movement = self.board[object].movement;
                movement.is_some_and(|movement| {
                    let destination = destination.resolve(cast);
                    movement.gait == gait
                        && (movement.destination == destination
                            || is_spot_of_object(self.story, object, destination, gait))
                })
            }),
            Action::Approach(actor, _) => {
                resolve_object(actor, cast).filter(|&id| self.board[id].movement.is_some())
            }
            _ => None,
        }
    }

    fn start_action(&mut self, action: &Action, cast: &[Location]) -> Option<StartResult> {
        match *action {
            Action::Say(actor, line, ref directions) => {
                return Some(self.start_line(resolve_object(actor, cast)?, line, directions, cast));
            }
            Action::Act(actor, gesture) => {
                let actor = resolve_object(actor, cast)?;
                let gestures = &self.story.gestures;
                let conflicts = |(id, _)| gestures[id].conflicts_with(&gestures[gesture]);
                if self.board[actor].iter_gestures().any(conflicts) {
                    return Some(StartResult::Blocked);
                }
                self.start_gesture(actor, gesture);
                return Some(StartResult::Started);
            }
            Action::Travel {
                object,
                destination,
                gait,
                holder,
            } => {
                let holder = holder.map(|holder| holder.resolve(cast));
                let (object, mut destination) =
                    (resolve_object(object, cast)?, destination.resolve(cast));
                if is_spot_of_object(self.story, object, destination, gait) {
                    if self.story.objects[object].kind == ObjectKind::Character {
                        self.board[object].facing = destination;
                    }
                    destination = Location::Spot(self.board.find_destination_spot(destination)?);
                }
                return Some(self.start_travel(object, destination, gait, holder));
            }
            Action::Approach(actor, target) => {
                let (actor, target) = (resolve_object(actor, cast)?, target.resolve(cast));
                let spot = self.board.find_free_spot_near(self.story, actor, target)?;
                self.board[actor].facing = target;
                return Some(self.start_travel(actor, Location::Spot(spot), Gait::Walk, None));
            }
            Action::End(ending) => {
                self.board.ending = Some(ending);
                let name = self.story.endings.name(ending);
                self.award_sticker(name);
                self.events.push(StoryEvent::StoryEnded(name.to_owned()));
                // `End` stays running, so no later step executes.
                return Some(StartResult::Started);
            }
            Action::Feel(actor, mood) => self.set_mood(resolve_object(actor, cast)?, mood),
            Action::Face(actor, target) => {
                self.board[resolve_object(actor, cast)?].facing = target.resolve(cast)
            }
            Action::Turn(prop, degrees) => {
                let yaw = &mut self.board[resolve_object(prop, cast)?].yaw;
                *yaw = (*yaw + degrees) % 360;
            }
            Action::Music(track) => {
                if std::mem::replace(&mut self.board.music, track) != track {
                    self.events.push(StoryEvent::MusicChanged(track));
                }
            }
            Action::Put(object, destination) => {
                let (object, mut destination) =
                    (resolve_object(object, cast)?, destination.resolve(cast));
                if is_spot_of_object(self.story, object, destination, Gait::Hand) {
                    destination = Location::Spot(self.board.find_destination_spot(destination)?);
                }
                self.put_object(object, destination);
            }
            Action::Mark(object, attribute, is_set) => self.board[resolve_object(object, cast)?]
                .attributes
                .set(attribute, is_set),
            Action::Set(variable, value) => {
                self.board.report_access(Access::Assign(variable));
                self.board.variables[variable.index()] = value;
            }
            Action::Add(variable, amount) => {
                self.board.report_access(Access::Update(variable));
                let range = &self.story.variables[variable];
                let value = &mut self.board.variables[variable.index()];
                *value = value.saturating_add(amount).clamp(range.min, range.max);
            }
            Action::Sound(sound) => self.events.push(StoryEvent::SoundPlayed(sound)),
            Action::Earn(secret) => self.award_sticker(self.story.secrets.name(secret)),
        }
        Some(StartResult::Completed)
    }

    /// Moves `object` to `destination` instantly, unless it already rests there.
    pub(super) fn put_object(&mut self, object: Id<StoryObject>, destination: Location) {
        if !self.board[object].is_resting_at(destination) {
            self.events
                .push(StoryEvent::ObjectPlaced(object, destination));
            self.board.place_object(object, destination, self.events);
        }
    }

    fn award_sticker(&mut self, name: &str) {
        let sticker = self.story.stickers.find_normalized(name);
        self.events.extend(sticker.map(StoryEvent::StickerEarned));
    }

    fn start_line(
        &mut self,
        speaker: Id<StoryObject>,
        line: Id<Line>,
        directions: &StageDirections,
        cast: &[Location],
    ) -> StartResult {
        if self.board.speech.is_some() || self.is_speech_blocked {
            return StartResult::Blocked;
        }
        let members = directions.chorus.iter();
        let chorus: Chorus = (members.filter_map(|&member| resolve_object(member, cast)))
            .filter(|&member| self.board.can_speak(self.story, member))
            .collect();
        let mut ticks = 0;
        for speaker in [speaker].into_iter().chain(chorus.iter()) {
            ticks = ticks
                .max(self.story.lines[line].duration_ticks(self.board.voice_language, speaker));
            if let Some(mood) = directions.mood {
                self.set_mood(speaker, mood);
            }
            for &gesture in &directions.gestures {
                self.start_gesture(speaker, gesture);
                ticks = ticks.max(self.story.gestures[gesture].duration_ticks);
            }
            if let Some(addressee) = directions.addressee {
                self.board[speaker].facing = addressee.resolve(cast);
            }
        }
        self.board.speech = Some(Speech {
            speaker,
            chorus,
            line,
            topic: directions.resolve_topic(cast),
            timer: Timer::new(ticks),
        });
        self.events.push(StoryEvent::LineStarted(speaker, line));
        self.events
            .extend(chorus.iter().map(StoryEvent::LineJoined));
        StartResult::Started
    }

    fn set_mood(&mut self, actor: Id<StoryObject>, mood: Id<Mood>) {
        if self.board[actor].mood.replace(mood) != Some(mood) {
            self.events.push(StoryEvent::MoodChanged(actor, mood));
        }
    }

    fn start_gesture(&mut self, actor: Id<StoryObject>, gesture: Id<Gesture>) {
        let gestures = &self.story.gestures;
        self.board[actor].stop_gestures(|id, _| gestures[id].conflicts_with(&gestures[gesture]));
        self.board[actor].start_gesture(gesture, Timer::new(gestures[gesture].duration_ticks));
        self.events.push(StoryEvent::GestureStarted(actor, gesture));
    }

    fn start_travel(
        &mut self,
        object: Id<StoryObject>,
        destination: Location,
        gait: Gait,
        holder: Option<Location>,
    ) -> StartResult {
        let source = self.board[object].location;
        if self.board[object].movement.is_some() {
            return StartResult::Blocked;
        }
        if holder.is_some_and(|holder| holder != source) || self.board.find_spot(source).is_none() {
            return StartResult::Failed;
        }
        if source == destination {
            return StartResult::Completed;
        }
        if let Some(Location::Object(thrower)) = holder {
            self.board[thrower].facing = destination;
        }
        self.board
            .start_movement(self.story, object, destination, gait, self.events);
        StartResult::Started
    }
}
