//! Converts running scenes and the directors' states to and from their stored forms.

use crate::format::cursor::{
    StoredCursor, StoredDialogue, StoredDialoguePhase, StoredFactSet, StoredIntervalStatus,
    StoredNetwork, StoredPlanner, StoredPlannerPhase, StoredPlannerProgress, StoredPlanningInputs,
    StoredSceneInstance,
};
use crate::model::{Action, Id, Line, Location, NodeKind, Scene, Story};
use crate::planner::FactSet;
use crate::state::{
    Cursor, DialoguePhase, DialogueState, IntervalStatus, NetworkState, PlannerPhase,
    PlannerProgress, PlannerState, PlanningInputs, SceneInstance, SearchCache,
};

pub(super) fn store_instance(story: &Story, instance: &SceneInstance) -> StoredSceneInstance {
    let get_name = |&location| story.location_name(location).to_owned();
    StoredSceneInstance {
        scene: story.scenes.name(instance.scene).to_owned(),
        fingerprint: story.scenes[instance.scene].fingerprint,
        cast: instance.cast.iter().map(get_name).collect(),
        cursor: store_cursor(story, &instance.cursor),
    }
}

/// Returns a new instance of the stored scene, or `None` if its name or cast is no longer valid.
pub(super) fn restart_instance(
    story: &Story,
    stored: &StoredSceneInstance,
) -> Option<SceneInstance> {
    let scene = story.scenes.find(&stored.scene)?;
    let cast = resolve_cast(story, &story.scenes[scene], &stored.cast)?;
    Some(SceneInstance::new(scene, cast))
}

/// Restores a running scene. `line` is the line being spoken. Returns `None` if the scene no longer
/// exists, or has been edited and has no equivalent position.
pub(super) fn restore_instance(
    story: &Story,
    stored: &StoredSceneInstance,
    line: Option<Id<Line>>,
) -> Option<SceneInstance> {
    let mut instance = restart_instance(story, stored)?;
    let scene = &story.scenes[instance.scene];
    let cursor = restore_cursor(story, &stored.cursor, line);
    instance.cursor = if scene.fingerprint == stored.fingerprint {
        cursor
    } else {
        relocate_cursor(story, scene, &cursor, line)?
    };
    Some(instance)
}

fn resolve_cast(story: &Story, scene: &Scene, names: &[String]) -> Option<Vec<Location>> {
    if names.len() != scene.roles.len() {
        return None;
    }
    let bindings = names.iter().zip(&scene.roles);
    let cast = bindings.map(|(name, (_, allowed_kinds))| {
        let location = story.find_location(name)?;
        let is_allowed = allowed_kinds.contains(&story.location_kind(location));
        is_allowed.then_some(location)
    });
    cast.collect()
}

/// Finds the equivalent of `old_cursor` in an edited `scene`: the same director, or a beat's
/// current line or start.
fn relocate_cursor(
    story: &Story,
    scene: &Scene,
    old_cursor: &Cursor,
    line: Option<Id<Line>>,
) -> Option<Cursor> {
    let mut instances = old_cursor.list_scenes().into_iter();
    let director_instance = instances.find(|instance| story.scenes[instance.scene].has_director);
    let cursor = Cursor::find_path(&scene.body, &|kind| match (kind, director_instance) {
        (NodeKind::Play(played_scene, _), Some(instance)) if *played_scene == instance.scene => {
            Some(Cursor::InScene(Box::new(instance.clone())))
        }
        (NodeKind::Do(Action::Say(_, spoken_line, _)), None) if scene.beat.is_some() => {
            (Some(*spoken_line) == line).then_some(Cursor::ActionRunning)
        }
        _ => None,
    });
    cursor.or(scene.beat.map(|_| Cursor::NotStarted))
}

fn store_cursor(story: &Story, cursor: &Cursor) -> StoredCursor {
    let store_child = |child: &Cursor| store_cursor(story, child);
    match cursor {
        Cursor::NotStarted => StoredCursor::NotStarted,
        Cursor::ActionRunning => StoredCursor::ActionRunning,
        Cursor::Waiting(remaining_ticks) => StoredCursor::Waiting(*remaining_ticks),
        Cursor::InChild(index, child) => {
            StoredCursor::InChild(*index, Box::new(store_child(child)))
        }
        Cursor::BeforeIteration(iteration) => StoredCursor::BeforeIteration(*iteration),
        Cursor::InParallel(children) => {
            let children = children.iter().map(|child| child.as_ref().map(store_child));
            StoredCursor::InParallel(children.collect())
        }
        Cursor::InScene(instance) => {
            StoredCursor::InScene(Box::new(store_instance(story, instance)))
        }
        Cursor::InDialogue(dialogue) => StoredCursor::InDialogue(Box::new(StoredDialogue {
            beat: store_instance(story, &dialogue.beat),
            phase: dialogue.phase.into(),
            needs_resume_line: dialogue.needs_resume_line,
            is_speaking: dialogue.is_speaking,
        })),
        Cursor::InNetwork(network) => {
            let cursors = network.action_cursors.iter();
            let cursors = cursors.map(|(interval, child)| (*interval, store_child(child)));
            StoredCursor::InNetwork(Box::new(StoredNetwork {
                status: network.status.into(),
                action_cursors: cursors.collect(),
            }))
        }
        Cursor::InPlanner(planner) => {
            StoredCursor::InPlanner(Box::new(store_planner(story, planner)))
        }
    }
}

/// Restores a cursor. A node whose scene cannot be restored becomes `NotStarted`.
fn restore_cursor(story: &Story, stored: &StoredCursor, line: Option<Id<Line>>) -> Cursor {
    let restore_child = |child: &StoredCursor| restore_cursor(story, child, line);
    match stored {
        StoredCursor::NotStarted => Cursor::NotStarted,
        StoredCursor::ActionRunning => Cursor::ActionRunning,
        StoredCursor::Waiting(remaining_ticks) => Cursor::Waiting(*remaining_ticks),
        StoredCursor::InChild(index, child) => {
            Cursor::InChild(*index, Box::new(restore_child(child)))
        }
        StoredCursor::BeforeIteration(iteration) => Cursor::BeforeIteration(*iteration),
        StoredCursor::InParallel(children) => {
            let children = children
                .iter()
                .map(|child| child.as_ref().map(restore_child));
            Cursor::InParallel(children.collect())
        }
        StoredCursor::InScene(instance) => restore_instance(story, instance, line)
            .map(Box::new)
            .map_or(Cursor::NotStarted, Cursor::InScene),
        StoredCursor::InDialogue(dialogue) => restore_dialogue(story, dialogue, line)
            .map(Box::new)
            .map_or(Cursor::NotStarted, Cursor::InDialogue),
        StoredCursor::InNetwork(network) => {
            let cursors = network.action_cursors.iter();
            let cursors = cursors.map(|(interval, child)| (*interval, restore_child(child)));
            Cursor::InNetwork(Box::new(NetworkState {
                status: network.status.into(),
                action_cursors: cursors.collect(),
            }))
        }
        StoredCursor::InPlanner(planner) => restore_planner(story, planner, line)
            .map(Box::new)
            .map_or(Cursor::NotStarted, Cursor::InPlanner),
    }
}

fn restore_dialogue(
    story: &Story,
    stored: &StoredDialogue,
    line: Option<Id<Line>>,
) -> Option<DialogueState> {
    Some(DialogueState {
        beat: restore_instance(story, &stored.beat, line)?,
        phase: stored.phase.into(),
        needs_resume_line: stored.needs_resume_line,
        is_speaking: stored.is_speaking,
    })
}

fn store_planner(story: &Story, planner: &PlannerState) -> StoredPlanner {
    let store_scene = |instance| store_instance(story, instance);
    let actions = planner.running_actions.iter();
    let actions = actions.map(|(index, instance)| (*index, store_scene(instance)));
    let progress = &planner.progress;
    let inputs = &progress.inputs;
    StoredPlanner {
        progress: StoredPlannerProgress {
            seed: progress.seed,
            inputs: StoredPlanningInputs {
                facts: StoredFactSet(inputs.facts.0, inputs.facts.1),
                available_crowds: inputs.available_crowds,
                preferences: inputs.preferences.clone(),
                is_choosing: inputs.is_choosing,
            },
            goal: progress.goal,
            phase: progress.phase.clone().into(),
            crowd_cooldowns: progress.crowd_cooldowns.clone(),
        },
        running_actions: actions.collect(),
        idle_scenes: planner.idle_scenes.iter().map(store_scene).collect(),
    }
}

/// Returns `None` if a running action cannot be restored. Such idle scenes are dropped.
fn restore_planner(
    story: &Story,
    stored: &StoredPlanner,
    line: Option<Id<Line>>,
) -> Option<PlannerState> {
    let restore_scene = |instance| restore_instance(story, instance, line);
    let actions = stored.running_actions.iter();
    let actions = actions.map(|(index, instance)| Some((*index, restore_scene(instance)?)));
    let progress = &stored.progress;
    let inputs = &progress.inputs;
    Some(PlannerState {
        progress: PlannerProgress {
            seed: progress.seed,
            inputs: PlanningInputs {
                facts: FactSet(inputs.facts.0, inputs.facts.1),
                available_crowds: inputs.available_crowds,
                preferences: inputs.preferences.clone(),
                is_choosing: inputs.is_choosing,
            },
            goal: progress.goal,
            phase: progress.phase.clone().into(),
            crowd_cooldowns: progress.crowd_cooldowns.clone(),
        },
        running_actions: actions.collect::<Option<_>>()?,
        idle_scenes: stored
            .idle_scenes
            .iter()
            .filter_map(restore_scene)
            .collect(),
    })
}

impl From<PlannerPhase> for StoredPlannerPhase {
    fn from(phase: PlannerPhase) -> Self {
        match phase {
            PlannerPhase::NeedsPlan => Self::NeedsPlan,
            PlannerPhase::Planning { ticks, is_due, .. } => Self::Planning { ticks, is_due },
            PlannerPhase::Executing { plan, is_settled } => Self::Executing { plan, is_settled },
            PlannerPhase::Offering {
                options,
                read_count,
                is_speaking,
            } => Self::Offering {
                options,
                read_count,
                is_speaking,
            },
            PlannerPhase::NoPlan => Self::NoPlan,
        }
    }
}

impl From<StoredPlannerPhase> for PlannerPhase {
    fn from(phase: StoredPlannerPhase) -> Self {
        match phase {
            StoredPlannerPhase::NeedsPlan => Self::NeedsPlan,
            StoredPlannerPhase::Planning { ticks, is_due } => Self::Planning {
                ticks,
                is_due,
                cache: SearchCache::default(),
            },
            StoredPlannerPhase::Executing { plan, is_settled } => {
                Self::Executing { plan, is_settled }
            }
            StoredPlannerPhase::Offering {
                options,
                read_count,
                is_speaking,
            } => Self::Offering {
                options,
                read_count,
                is_speaking,
            },
            StoredPlannerPhase::NoPlan => Self::NoPlan,
        }
    }
}

crate::format::convert_enum! {
    DialoguePhase, StoredDialoguePhase: Deferred, Entering, Running, StepsFinished, Offering(read_count)
}

crate::format::convert_struct! {
    IntervalStatus, StoredIntervalStatus:
    past, now, stale, is_settled, needs_polling, is_restart_pending
}
