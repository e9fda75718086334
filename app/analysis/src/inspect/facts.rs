//! The blackboard, as facts that a designer can change.

use std::ops::RangeInclusive;

use picnic_compiler::Command;
use picnic_compiler::source_format::format_name;
use picnic_story::model::{Attribute, LocationKind, Variable};
use picnic_story::{Id, Location, ObjectKind, State, Story, StoryObject};

/// One value on the blackboard.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fact {
    /// The character or prop that the fact describes, or `None` for a variable.
    pub owner: Option<Id<StoryObject>>,
    /// The name of the variable or attribute, or else `at` or `feels`.
    pub name: String,
    /// The current value, formatted as text.
    pub value: String,
    subject: FactSubject,
}

#[derive(Clone, Copy, Debug)]
enum FactSubject {
    Variable(Id<Variable>),
    Place(Id<StoryObject>),
    Mood(Id<StoryObject>),
    Attribute(Id<StoryObject>, Id<Attribute>),
}

/// Returns the variables, followed by each object's place, mood and attributes.
pub fn list_facts(story: &Story, state: &State) -> Vec<Fact> {
    let (board, mut facts) = (&state.board, Vec::new());
    let mut add_fact = |owner, name: &str, value: &str, subject| {
        let (name, value) = (name.to_owned(), value.to_owned());
        facts.push(Fact {
            owner,
            name,
            value,
            subject,
        });
    };
    for (id, variable) in story.variables.iter() {
        let value = variable.format_value(board.variables[id.index()]);
        add_fact(
            None,
            story.variables.name(id),
            &value,
            FactSubject::Variable(id),
        );
    }
    for (id, object_state) in board.iter_objects() {
        let place = object_state
            .movement
            .map_or(object_state.location, |journey| journey.destination);
        add_fact(
            Some(id),
            "at",
            story.location_name(place),
            FactSubject::Place(id),
        );
        if story.objects[id].kind == ObjectKind::Character {
            let mood = object_state.mood.map_or("", |mood| story.moods.name(mood));
            add_fact(Some(id), "feels", mood, FactSubject::Mood(id));
        }
        for (attribute, _) in story.attributes.iter() {
            let (name, is_set) = (
                story.attributes.name(attribute),
                object_state.attributes.contains(attribute),
            );
            add_fact(
                Some(id),
                name,
                &is_set.to_string(),
                FactSubject::Attribute(id, attribute),
            );
        }
    }
    facts
}

impl Fact {
    /// Returns true if the fact is an attribute of an object.
    pub fn is_attribute(&self) -> bool {
        matches!(self.subject, FactSubject::Attribute(..))
    }

    /// Returns the range of a `Count` variable, or `None` for any other fact.
    pub fn get_range(&self, story: &Story) -> Option<RangeInclusive<i32>> {
        let FactSubject::Variable(id) = self.subject else {
            return None;
        };
        let variable = &story.variables[id];
        (variable.value_names.is_empty()).then_some(variable.min..=variable.max)
    }

    /// Returns the names of the values that the fact can take. Empty for a `Count` variable.
    pub fn get_allowed_values<'a>(&self, story: &'a Story) -> Vec<&'a str> {
        match self.subject {
            FactSubject::Variable(id) => story.variables[id]
                .value_names
                .iter()
                .map(String::as_str)
                .collect(),
            FactSubject::Mood(_) => story.moods.names().collect(),
            FactSubject::Attribute(..) => vec!["false", "true"],
            FactSubject::Place(object) => {
                let kinds: &[LocationKind] = story.objects[object].kind.allowed_locations();
                ([Location::Away, Location::Player].into_iter())
                    .chain(story.objects.iter().map(|entry| Location::Object(entry.0)))
                    .chain(story.spots.iter().map(|entry| Location::Spot(entry.0)))
                    .filter(|&place| kinds.contains(&story.location_kind(place)))
                    .map(|place| story.location_name(place))
                    .collect()
            }
        }
    }

    /// Returns the command that sets the fact to `value`.
    pub fn create_set_command(&self, story: &Story, value: &str) -> Command {
        let (keyword, first_argument, second_argument) = match self.subject {
            FactSubject::Variable(_) => ("Set", self.name.as_str(), value),
            FactSubject::Place(object) => ("Put", story.objects.name(object), value),
            FactSubject::Mood(object) => ("Feel", story.objects.name(object), value),
            FactSubject::Attribute(object, attribute) => {
                let keyword = if value == "true" { "Gain" } else { "Lose" };
                (
                    keyword,
                    story.objects.name(object),
                    story.attributes.name(attribute),
                )
            }
        };
        format!(
            "Change({keyword}({}, {}))",
            format_name(first_argument),
            format_name(second_argument)
        )
        .into()
    }
}
