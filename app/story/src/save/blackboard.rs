//! Converts a blackboard's objects, variables and speech to and from their stored forms.

use crate::format::save::{StoredBlackboard, StoredGait, StoredObject, StoredSpeech, StoredTimer};
use crate::model::{Gait, Location, Story, StoryObject, Topic};
use crate::state::{Blackboard, Movement, ObjectState, Speech};
use crate::time::Timer;

pub(super) fn store_board(story: &Story, board: &Blackboard) -> StoredBlackboard {
    let variables = story.variables.iter().map(|(id, variable)| {
        let value = variable.format_value(board.variables[id.index()]);
        (story.variables.name(id).to_owned(), value)
    });
    let objects = story.objects.iter().map(|(id, definition)| {
        let object = store_object(story, definition, &board[id]);
        (story.objects.name(id).to_owned(), object)
    });
    let get_beat_name = |&beat| story.beats.name(beat).to_owned();
    StoredBlackboard {
        variables: variables.collect(),
        objects: objects.collect(),
        speech: board.speech.map(|speech| store_speech(story, speech)),
        played_beats: board.played_beats.iter().map(get_beat_name).collect(),
    }
}

/// Restores a blackboard. Entries that `stored` lacks get their initial values.
pub(super) fn restore_board(story: &Story, stored: &StoredBlackboard) -> Blackboard {
    let mut board = Blackboard::new(story);
    if let Some(speech) = &stored.speech {
        board.speech = restore_speech(story, speech);
    }
    for name in &stored.played_beats {
        if let Some(beat) = story.beats.find(name) {
            board.mark_played(beat);
        }
    }
    for (id, variable) in story.variables.iter() {
        let text = stored.variables.get(story.variables.name(id));
        if let Some(value) = text.and_then(|text| variable.parse_value(text)) {
            board.variables[id.index()] = value.clamp(variable.min, variable.max);
        }
    }
    for (id, definition) in story.objects.iter() {
        if let Some(object) = stored.objects.get(story.objects.name(id)) {
            board[id] = restore_object(story, definition, object);
        }
    }
    board
}

fn store_object(story: &Story, definition: &StoryObject, object: &ObjectState) -> StoredObject {
    let get_name = |location| story.location_name(location).to_owned();
    let mut gestures = object
        .iter_gestures()
        .map(|(id, timer)| (story.gestures.name(id).to_owned(), timer.into()));
    let attributes = story.attributes.iter().filter_map(|(id, _)| {
        let is_set = object.attributes.contains(id);
        let has_changed = is_set != definition.initial_attributes.contains(id);
        has_changed.then(|| (story.attributes.name(id).to_owned(), is_set))
    });
    let store_movement = |movement: Movement| {
        let destination = get_name(movement.destination);
        (destination, movement.gait.into(), movement.timer.into())
    };
    StoredObject {
        location: get_name(object.location),
        movement: object.movement.map(store_movement),
        mood: object.mood.map(|mood| story.moods.name(mood).to_owned()),
        facing: get_name(object.facing),
        yaw: Some(object.yaw).filter(|&yaw| yaw != definition.initial_yaw),
        gesture: gestures.next(),
        overlays: gestures.collect(),
        attributes: attributes.collect(),
    }
}

fn restore_object(story: &Story, definition: &StoryObject, stored: &StoredObject) -> ObjectState {
    let allowed_kinds = definition.kind.allowed_locations();
    let find_location = |name: &str| {
        let location = story.find_location(name)?;
        let is_allowed = allowed_kinds.contains(&story.location_kind(location));
        is_allowed.then_some(location)
    };
    let movement = stored.movement.as_ref().and_then(|(name, gait, timer)| {
        Some(Movement {
            destination: find_location(name)?,
            gait: (*gait).into(),
            timer: (*timer).into(),
        })
    });
    let mut gestures = (stored.gesture.iter().chain(&stored.overlays))
        .filter_map(|(name, timer)| Some((story.gestures.find(name)?, (*timer).into())));
    let mut attributes = definition.initial_attributes;
    for (name, &is_set) in &stored.attributes {
        if let Some(attribute) = story.attributes.find(name) {
            attributes.set(attribute, is_set);
        }
    }
    ObjectState {
        location: find_location(&stored.location).unwrap_or(definition.initial_location),
        movement,
        mood: stored.mood.as_ref().and_then(|mood| story.moods.find(mood)),
        facing: story
            .find_location(&stored.facing)
            .unwrap_or(Location::Player),
        yaw: stored.yaw.map_or(definition.initial_yaw, |yaw| yaw % 360),
        gesture: gestures.next(),
        overlays: gestures.collect(),
        attributes,
    }
}

fn store_speech(story: &Story, speech: Speech) -> StoredSpeech {
    StoredSpeech {
        speaker: story.objects.name(speech.speaker).to_owned(),
        chorus: (speech
            .chorus
            .iter()
            .map(|member| story.objects.name(member).to_owned()))
        .collect(),
        text: story.line_text(speech.line).to_owned(),
        topic: speech.topic.map(|topic| story.topic_name(topic).to_owned()),
        timer: speech.timer.into(),
    }
}

fn restore_speech(story: &Story, stored: &StoredSpeech) -> Option<Speech> {
    let topic = stored.topic.as_ref().and_then(|name| {
        let object = story.objects.find(name).map(Topic::Object);
        object.or_else(|| story.shapes.find(name).map(Topic::Shape))
    });
    Some(Speech {
        speaker: story.objects.find(&stored.speaker)?,
        chorus: (stored
            .chorus
            .iter()
            .filter_map(|name| story.objects.find(name)))
        .collect(),
        line: story.lines.find(&stored.text)?,
        topic,
        timer: stored.timer.into(),
    })
}

crate::format::convert_enum! { Gait, StoredGait: Walk, Run, Throw, Lob, Hand }
crate::format::convert_struct! { Timer, StoredTimer: remaining_ticks, total_ticks }
