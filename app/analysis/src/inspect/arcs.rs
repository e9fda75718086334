//! Explains why each arc is or is not playing.

use picnic_compiler::source_format::SourceFormatter;
use picnic_story::model::{Condition, Operand};
use picnic_story::state::ArcState;
use picnic_story::tree::find_blocking_arc;
use picnic_story::{Id, SourceLocation, State, Story, StoryArc};

/// The status of one arc.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ArcReport {
    /// The arc's name.
    pub name: String,
    /// Whether the arc is playing, waiting or idle.
    pub status: ArcStatus,
    /// A one-sentence explanation of `status`.
    pub reason: String,
    /// The source line that defines the arc.
    pub location: SourceLocation,
}

/// The scheduling status of an arc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArcStatus {
    /// The arc owns its cast and is running.
    Playing,
    /// The arc's condition holds, but a higher-priority arc claims its cast.
    Waiting,
    /// The arc's condition is false.
    Idle,
}

/// Returns a report for each arc, in descending priority.
pub fn report_arcs(story: &Story, state: &State) -> Vec<ArcReport> {
    let create_report = |(id, arc): (_, &StoryArc)| {
        let (status, reason) = get_arc_status(story, state, id);
        ArcReport {
            name: story.arcs.name(id).to_owned(),
            status,
            reason,
            location: arc.origin.to_location(&story.sources),
        }
    };
    story.arcs.iter().map(create_report).collect()
}

fn get_arc_status(story: &Story, state: &State, id: Id<StoryArc>) -> (ArcStatus, String) {
    let (condition, arc_state) = (&story.arcs[id].condition, &state.arcs[id.index()]);
    if let Some(ending) = state.ending(story) {
        return (ArcStatus::Idle, format!("the story has ended: {ending}"));
    }
    if let Some((blocking_arc, object)) = find_blocking_arc(story, state, id) {
        let resource_name = object.map_or("the speaking turn", |id| story.objects.name(id));
        let will_resume = matches!(arc_state, ArcState::Interrupted(_));
        let suffix = if will_resume { "; it will resume" } else { "" };
        let reason = format!(
            "{} has higher priority, and holds {resource_name}{suffix}",
            story.arcs.name(blocking_arc)
        );
        return (ArcStatus::Waiting, reason);
    }
    match arc_state {
        ArcState::Playing(_) => (
            ArcStatus::Playing,
            explain_condition(story, state, condition),
        ),
        ArcState::Finished(_) => (
            ArcStatus::Playing,
            "the arc has finished and restarts".to_owned(),
        ),
        _ if state.board.evaluate(condition, &[]) => {
            (ArcStatus::Waiting, "the arc starts on the next tick".into())
        }
        _ => (ArcStatus::Idle, explain_condition(story, state, condition)),
    }
}

/// Describes the facts that determine the current value of `condition`.
fn explain_condition(story: &Story, state: &State, condition: &Condition) -> String {
    let (board, formatter) = (&state.board, SourceFormatter::with_cast(story, &[]));
    let is_true = board.evaluate(condition, &[]);
    let describe_object = |reference: Operand| {
        let name = formatter.format_reference(reference);
        let Some(object) = reference.resolve(&[]).object() else {
            return name;
        };
        match board[object].movement {
            Some(journey) => format!(
                "{name} is moving to {}",
                story.location_name(journey.destination)
            ),
            None => picnic_compiler::source_format::describe_location(
                story,
                object,
                board[object].location,
            ),
        }
    };
    match condition {
        Condition::All(operands) if operands.is_empty() => "the arc has no condition".to_owned(),
        Condition::All(operands) | Condition::Any(operands) => {
            let deciding_operands = operands
                .iter()
                .filter(|operand| board.evaluate(operand, &[]) == is_true);
            let mut reasons: Vec<_> = deciding_operands
                .map(|operand| explain_condition(story, state, operand))
                .collect();
            reasons.dedup();
            reasons.join(", and ")
        }
        Condition::Not(operand) => explain_condition(story, state, operand),
        Condition::Within(id, ..) => {
            let value = story.variables[*id].format_value(board.variables[id.index()]);
            match story.variables.name(*id) {
                name if !name.starts_with('(') => format!("{name} is {value}"),
                _ if value.is_empty() => "no input has started the dialogue".to_owned(),
                _ => format!("an input has started {value}"),
            }
        }
        Condition::At(reference, _)
        | Condition::OnMat(reference)
        | Condition::Moving(reference) => describe_object(*reference),
        other_condition => format!(
            "{} is {is_true}",
            formatter.format_condition(other_condition)
        ),
    }
}
