//! Inspection of a running story, as plain data and text for the studio.

mod arcs;
mod directors;
mod facts;
mod tree;

pub use arcs::{ArcReport, ArcStatus, report_arcs};
pub use directors::{
    IntervalPhase, IntervalReport, PlannerPath, PlannerReport, get_current_beats, report_intervals,
    report_planner,
};
pub use facts::{Fact, list_facts};
pub use tree::{NodeStatus, TreeNode, build_tree};

use picnic_compiler::Command;
use picnic_story::{State, Story};

/// An input that the designer can give.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InputOption {
    /// A description such as "taps Ann".
    pub description: String,
    /// The command that gives the input.
    pub command: Command,
    /// True if the story would react to the input in the current state.
    pub has_effect: bool,
}

/// Returns the inputs that have an effect in `state`, followed by the story's other inputs.
pub fn list_inputs(story: &Story, state: &State) -> Vec<InputOption> {
    let mut inputs = state.list_effective_inputs(story);
    let effective_count = inputs.len();
    for input in story
        .iter_reaction_inputs()
        .chain(story.sensor_inputs.iter().copied())
    {
        if !inputs.contains(&input) {
            inputs.push(input);
        }
    }
    let create_option = |(index, input): (usize, picnic_story::Input)| InputOption {
        description: input.format_description(story),
        command: Command::from_input(story, input),
        has_effect: index < effective_count,
    };
    inputs.into_iter().enumerate().map(create_option).collect()
}
