//! Data of the `Web` director (the planner): smart objects, events, goals and crowds.

use super::{
    Choice, Condition, Id, Location, Memory, Operand, Scene, Story, StoryObject, Table, Variable,
};
use crate::planner::Operator;

/// A boolean property of a character or a prop.
#[derive(Debug)]
pub struct Attribute;

/// A set of attributes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttributeSet(u64);

impl AttributeSet {
    /// Maximum number of attributes in a story.
    pub const CAPACITY: usize = u64::BITS as usize;

    /// Returns true if `attribute` is set.
    pub fn contains(self, attribute: Id<Attribute>) -> bool {
        self.0 >> attribute.index() & 1 == 1
    }

    /// Sets or clears `attribute`.
    pub fn set(&mut self, attribute: Id<Attribute>, is_set: bool) {
        self.0 = self.0 & !(1 << attribute.index()) | u64::from(is_set) << attribute.index();
    }
}

/// A way to use objects. Each object that affords it has its own scene, whose roles are the user
/// and the object.
#[derive(Debug, Default)]
pub struct Affordance(pub Vec<(Id<StoryObject>, Id<Scene>)>);

impl Affordance {
    /// Returns the scene that implements the affordance for `object`, if it has one.
    pub fn find_scene(&self, object: Location) -> Option<Id<Scene>> {
        let entry = self.0.iter().find(|entry| Some(entry.0) == object.object());
        entry.map(|entry| entry.1)
    }
}

/// The planner's events, goals, crowds and settings.
#[derive(Debug, Default)]
pub struct PlanningDomain {
    /// The scene whose body is the `Web` node.
    pub scene: Option<Id<Scene>>,
    /// All events, including goals.
    pub events: Table<PlannerEvent>,
    /// Every casting of every event.
    pub actions: Vec<GroundedAction>,
    /// Every fact that a precondition tests, in the planner's index order.
    pub facts: Vec<(Id<StoryObject>, Id<Attribute>)>,
    /// The crowds that supply extras.
    pub crowds: Table<Crowd>,
    /// While this condition is true, the player chooses each event.
    pub choice_condition: Option<Condition>,
    /// Maximum number of choices offered to the player.
    pub max_choices: usize,
    /// Maximum number of events that run concurrently.
    pub max_concurrent: usize,
    /// The amplitude of the random noise added to costs.
    pub cost_noise: u32,
    /// The variable that the `haste` setting names.
    pub haste_variable: Option<Id<Variable>>,
    /// `haste_variable`, and every variable in an event's `preference_weights`.
    pub preference_variables: Vec<Id<Variable>>,
}

/// An event or a goal, before its roles are bound.
#[derive(Debug)]
pub struct PlannerEvent {
    /// The scene that plays the event.
    pub scene: Id<Scene>,
    /// The clean-up scene that runs if the preconditions fail during the event.
    pub abort_scene: Option<Id<Scene>>,
    /// True for a goal.
    pub is_goal: bool,
    /// The base cost.
    pub cost: u32,
    /// The weight of each preference variable in the cost.
    pub preference_weights: Vec<(Id<Variable>, i32)>,
    /// The attributes that the event sets or clears.
    pub effects: Vec<(Operand, Id<Attribute>, bool)>,
    /// The index of the role that is filled from a crowd, and that crowd.
    pub crowd_role: Option<(usize, Id<Crowd>)>,
    /// The memory in which the event is recorded.
    pub memory: Option<Id<Memory>>,
}

/// An event with its roles bound.
#[derive(Debug)]
pub struct GroundedAction {
    /// The event.
    pub event: Id<PlannerEvent>,
    /// For a crowd role, the crowd's first member is a placeholder for the promoted one.
    pub cast: Vec<Location>,
    /// The preconditions and effects.
    pub operator: Operator,
    /// The choice that offers the action to the player.
    pub choice: Option<Id<Choice>>,
}

/// A group of characters that perform pastimes and supply extras.
#[derive(Debug)]
pub struct Crowd {
    /// The characters in the crowd.
    pub members: Vec<Id<StoryObject>>,
    /// The crowd's idle scenes, each with one role.
    pub idle_scenes: Vec<Id<Scene>>,
    /// Maximum number of pastimes that run concurrently.
    pub max_concurrent: usize,
    /// Minimum ticks between the starts of two idle scenes.
    pub interval_ticks: u32,
}

impl PlanningDomain {
    /// Lists every scene that the planner can play, with every possible cast.
    pub fn list_bound_scenes(&self) -> Vec<(Id<Scene>, Vec<Location>)> {
        let mut bound_scenes = Vec::new();
        for action in &self.actions {
            let event = &self.events[action.event];
            let mut casts = vec![action.cast.clone()];
            if let Some((role, crowd)) = event.crowd_role {
                for &member in &self.crowds[crowd].members[1..] {
                    let mut cast = action.cast.clone();
                    cast[role] = Location::Object(member);
                    casts.push(cast);
                }
            }
            for scene in [event.scene].into_iter().chain(event.abort_scene) {
                bound_scenes.extend(casts.iter().map(|cast| (scene, cast.clone())));
            }
        }
        for (_, crowd) in self.crowds.iter() {
            for &scene in &crowd.idle_scenes {
                bound_scenes.extend(
                    (crowd.members.iter()).map(|&member| (scene, vec![Location::Object(member)])),
                );
            }
        }
        bound_scenes
    }
}

impl Story {
    /// Returns true if `object` is a swarm or a crowd member.
    pub(crate) fn is_background(&self, object: Id<StoryObject>) -> bool {
        let mut crowds = self.planner.crowds.iter();
        self.objects[object].appearance.swarm_count > 0
            || crowds.any(|(_, crowd)| crowd.members.contains(&object))
    }
}
