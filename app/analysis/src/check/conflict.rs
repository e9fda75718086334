//! Detects two scenes that use one character or prop concurrently. The runtime arbitrates between
//! arcs and between events, but not between the branches of a `Parallel`, a `Race` or a network.

use picnic_story::diagnostic::Span;
use picnic_story::model::{Action, NodeKind};
use picnic_story::tree::RunningNode;
use picnic_story::{Id, State, Story, StoryObject};

use super::finding::{FindingBuilder, FindingKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Conflict {
    steps: [Span; 2],
    object: Id<StoryObject>,
    /// True if both steps move the object, which is a conflict even within one scene.
    is_double_move: bool,
}

impl Conflict {
    pub fn to_finding_builder(self, story: &Story) -> FindingBuilder {
        let name = story.objects.name(self.object);
        let message = match self.is_double_move {
            true => format!("two steps move `{name}` at once"),
            false => format!("two scenes use `{name}` at once"),
        };
        FindingBuilder::new(FindingKind::Conflict, self.steps[1], message)
            .with_secondary_label(self.steps[0], "while this step is running")
            .with_help("run the two steps in sequence")
    }
}

/// A running step's use of an object.
#[derive(Clone, Copy)]
struct ObjectUse {
    object: Id<StoryObject>,
    step: Span,
    is_movement: bool,
    is_speech: bool,
    /// True if a scene boundary lies between this use and the current node.
    is_in_scene: bool,
    is_directed: bool,
}

impl ObjectUse {
    fn find_conflict(self, later_use: Self) -> Option<Conflict> {
        let is_double_move = self.is_movement && later_use.is_movement;
        // Speech in parallel with a director is allowed, because the director's choice of scene is
        // unpredictable.
        let is_aside =
            self.is_speech && later_use.is_directed || later_use.is_speech && self.is_directed;
        let is_shared = self.is_in_scene && later_use.is_in_scene && !is_aside;
        (self.object == later_use.object && (is_double_move || is_shared)).then_some(Conflict {
            steps: [self.step, later_use.step],
            object: self.object,
            is_double_move,
        })
    }
}

pub(super) fn find_conflicts(story: &Story, state: &State, on_conflict: &mut impl FnMut(Conflict)) {
    for arc in RunningNode::iter_arc_roots(story, state) {
        collect_uses(story, arc, on_conflict);
    }
}

fn collect_uses(
    story: &Story,
    position: RunningNode,
    on_conflict: &mut impl FnMut(Conflict),
) -> Vec<ObjectUse> {
    use NodeKind::{Do, Dominoes, Premiere, Web};
    let mut uses = Vec::<ObjectUse>::new();
    let is_director = matches!(position.node.kind, Dominoes | Premiere | Web);
    for branch in position.list_children(story) {
        let branch_uses = collect_uses(story, branch, on_conflict);
        for &later_use in branch_uses.iter().filter(|_| !is_director) {
            uses.iter()
                .filter_map(|earlier_use| earlier_use.find_conflict(later_use))
                .for_each(&mut *on_conflict);
        }
        uses.extend(branch_uses);
    }
    if let Do(action) = &position.node.kind {
        let actor = action
            .list_claims()
            .first()
            .and_then(|claim| claim.resolve(position.cast()).object());
        uses.extend(actor.map(|object| ObjectUse {
            object,
            step: position.node.origin,
            is_movement: matches!(action, Action::Travel { .. } | Action::Approach(..)),
            is_speech: matches!(action, Action::Say(..)),
            is_in_scene: false,
            is_directed: false,
        }));
    }
    for object_use in &mut uses {
        object_use.is_in_scene |= position.is_scene_root(story);
        object_use.is_directed |= is_director;
    }
    uses
}
