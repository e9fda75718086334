//! The narrative subtree, which plays the active arcs.

use super::{Status, TickContext};
use crate::event::StoryEvent;
use crate::state::ArcState;
use crate::time::TICKS_PER_SECOND;

pub(super) fn tick_active_arcs(context: &mut TickContext, arcs: &mut [ArcState]) {
    for ((id, arc), state) in context.story.arcs.iter().zip(arcs) {
        // Evaluate the condition again, because a higher-priority arc may have changed it since the
        // monitor ran.
        if let ArcState::Playing(instance) = state
            && context.board.ending.is_none()
            && context.board.evaluate(&arc.condition, &[])
        {
            let (cooldown_ticks, event) = match instance.tick(context) {
                Status::Running => continue,
                Status::Success => (1, StoryEvent::ArcFinished(id)),
                // A failed arc is likely to fail again, so it waits a second before it restarts.
                Status::Failure => (
                    TICKS_PER_SECOND,
                    StoryEvent::ArcFailed(id, context.format_failure()),
                ),
            };
            instance.release_cast(context);
            *state = ArcState::Finished(cooldown_ticks);
            context.events.push(event);
            context.has_changed = true;
        }
    }
}
