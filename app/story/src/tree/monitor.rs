//! The monitor subtree. It evaluates every arc's condition, and assigns each object to the
//! highest-priority arc that claims it.

use super::TickContext;
use crate::event::StoryEvent;
use crate::model::{Id, Story, StoryArc, StoryObject};
use crate::state::{ArcState, SceneInstance, State};

pub(super) fn update_active_arcs(context: &mut TickContext, arcs: &mut [ArcState]) {
    let story = context.story;
    let mut claimed_objects: Vec<Id<StoryObject>> = Vec::new();
    // Only one arc with choices may be active, even if the casts are disjoint.
    let mut has_active_dialogue = false;
    // Emitted last, so that a transcript lists stops before starts.
    let mut start_events = Vec::new();
    for ((id, arc), state) in story.arcs.iter().zip(arcs) {
        let new_instance = SceneInstance::new(arc.scene, Vec::new());
        let has_choices = story.scenes[arc.scene].has_choices;
        let previous_state = std::mem::replace(state, ArcState::Idle);
        let is_blocked = has_choices && has_active_dialogue
            || new_instance
                .iter_claims(story)
                .any(|object| claimed_objects.contains(&object));
        // A blocked arc stays idle whatever its condition. Not evaluating it lets the checker
        // execute this pass once for both results.
        if is_blocked && matches!(previous_state, ArcState::Idle) {
            continue;
        }
        *state = if context.board.ending.is_some() || !context.board.evaluate(&arc.condition, &[]) {
            deactivate_arc(context, id, previous_state)
        } else if is_blocked {
            interrupt_arc(context, id, previous_state)
        } else {
            has_active_dialogue |= has_choices;
            claimed_objects.extend(new_instance.iter_claims(story));
            match previous_state {
                ArcState::Idle => {
                    start_events.push(StoryEvent::ArcStarted(id));
                    ArcState::Playing(new_instance)
                }
                ArcState::Interrupted(instance) => {
                    start_events.push(StoryEvent::ArcResumed(id));
                    ArcState::Playing(instance)
                }
                active => active,
            }
        };
    }
    context.events.append(&mut start_events);
}

/// Returns the higher-priority arc that blocks `arc`, and the object that both claim. The object is
/// `None` if the conflict is that both offer choices.
pub fn find_blocking_arc(
    story: &Story,
    state: &State,
    arc: Id<StoryArc>,
) -> Option<(Id<StoryArc>, Option<Id<StoryObject>>)> {
    let is_active = |id: Id<StoryArc>| {
        matches!(
            state.arcs[id.index()],
            ArcState::Playing(_) | ArcState::Finished(_)
        )
    };
    if is_active(arc) || !state.board.evaluate(&story.arcs[arc].condition, &[]) {
        return None;
    }
    let own_scene = &story.scenes[story.arcs[arc].scene];
    let mut higher_arcs = story
        .arcs
        .iter()
        .take(arc.index())
        .filter(|entry| is_active(entry.0));
    higher_arcs.find_map(|(id, higher_arc)| {
        let other_scene = &story.scenes[higher_arc.scene];
        let shared_claim = own_scene
            .claims
            .iter()
            .find(|claim| other_scene.claims.contains(claim));
        let shared_claim = shared_claim.and_then(|claim| claim.resolve(&[]).object());
        (shared_claim.is_some() || own_scene.has_choices && other_scene.has_choices)
            .then_some((id, shared_claim))
    })
}

/// Stops an arc whose condition is false, and discards its position.
fn deactivate_arc(context: &mut TickContext, id: Id<StoryArc>, state: ArcState) -> ArcState {
    if let ArcState::Playing(mut instance) = state {
        instance.release_cast(context);
        if context.board.ending.is_none() {
            context.events.push(StoryEvent::ArcFinished(id));
        }
    }
    ArcState::Idle
}

/// Interrupts an arc because a higher-priority arc claims part of its cast.
fn interrupt_arc(context: &mut TickContext, id: Id<StoryArc>, state: ArcState) -> ArcState {
    match state {
        ArcState::Playing(mut instance) => {
            instance.release_cast(context);
            context.events.push(StoryEvent::ArcInterrupted(id));
            let has_director = context.story.scenes[instance.scene].has_director;
            if context.story.arcs[id].resumes.unwrap_or(has_director) {
                ArcState::Interrupted(instance)
            } else {
                ArcState::Idle
            }
        }
        ArcState::Interrupted(_) => state,
        ArcState::Idle | ArcState::Finished(_) => ArcState::Idle,
    }
}
