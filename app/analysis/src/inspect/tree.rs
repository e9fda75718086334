//! The behaviour tree with the status of each node.

use picnic_compiler::source_format::{self, SourceFormatter, get_scene_display_name};
use picnic_story::model::{Interval, Node, NodeKind};
use picnic_story::state::{ArcState, Cursor};
use picnic_story::tree::RunningNode;
use picnic_story::{SourceLocation, State, Story};

use super::arcs::{ArcStatus, report_arcs};

/// A node and its descendants. A called scene is expanded only while it runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TreeNode {
    /// The step in source syntax, with each role replaced by its cast member.
    pub label: String,
    /// The node's status in the current iteration of its parent.
    pub status: NodeStatus,
    /// The source line that defines the node.
    pub location: Option<SourceLocation>,
    /// The child nodes, in execution order.
    pub children: Vec<TreeNode>,
}

/// The execution status of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeStatus {
    /// The node has not started, or is a branch that was not taken.
    Idle,
    /// The node is running or waiting.
    Running,
    /// The node is suspended while a higher-priority arc plays.
    Halted,
    /// The node completed, or its condition is true.
    Succeeded,
    /// The node failed, or its condition is false.
    Failed,
}

impl TreeNode {
    fn new(label: impl Into<String>, status: NodeStatus, children: Vec<Self>) -> Self {
        let (label, location) = (label.into(), None);
        Self {
            label,
            status,
            location,
            children,
        }
    }
}

/// Returns the three subtrees: input, story state and narrative.
pub fn build_tree(story: &Story, state: &State) -> [TreeNode; 3] {
    let formatter = SourceFormatter::with_cast(story, &[]);
    let reactions = story.reactions.iter().map(|reaction| {
        let inputs: Vec<_> = reaction
            .triggers
            .iter()
            .map(|&input| source_format::format_input(story, input))
            .collect();
        let is_enabled = state.board.evaluate(&reaction.condition, &[]);
        let is_listening = is_enabled
            && reaction
                .triggers
                .iter()
                .any(|&input| state.has_handler_for(story, input));
        let status = if is_listening {
            NodeStatus::Running
        } else {
            NodeStatus::Idle
        };
        let body = build_inactive_node(story, &formatter, &reaction.body, NodeStatus::Idle);
        let location = Some(reaction.origin.to_location(&story.sources));
        TreeNode {
            location,
            ..TreeNode::new(inputs.join(", "), status, vec![body])
        }
    });
    let (mut condition_nodes, mut narrative_nodes) = (Vec::new(), Vec::new());
    for ((report, (_, arc)), arc_state) in report_arcs(story, state)
        .into_iter()
        .zip(story.arcs.iter())
        .zip(&state.arcs)
    {
        let condition_status = if report.status == ArcStatus::Idle {
            NodeStatus::Failed
        } else {
            NodeStatus::Succeeded
        };
        let label = format!(
            "{}: {}",
            report.name,
            formatter.format_condition(&arc.condition)
        );
        let location = Some(report.location);
        condition_nodes.push(TreeNode {
            location: location.clone(),
            ..TreeNode::new(label, condition_status, Vec::new())
        });
        let body = match arc_state {
            ArcState::Playing(instance) => build_active_node(
                story,
                RunningNode::at_root(story, instance),
                NodeStatus::Running,
            ),
            ArcState::Interrupted(instance) => build_active_node(
                story,
                RunningNode::at_root(story, instance),
                NodeStatus::Halted,
            ),
            ArcState::Finished(_) => build_inactive_node(
                story,
                &formatter,
                &story.scenes[arc.scene].body,
                NodeStatus::Succeeded,
            ),
            ArcState::Idle => build_inactive_node(
                story,
                &formatter,
                &story.scenes[arc.scene].body,
                NodeStatus::Idle,
            ),
        };
        narrative_nodes.push(TreeNode {
            location,
            ..TreeNode::new(report.name, body.status, flatten_sequence(body))
        });
    }
    [
        TreeNode::new("Input", NodeStatus::Running, reactions.collect()),
        TreeNode::new("Story state", NodeStatus::Running, condition_nodes),
        TreeNode::new("Narrative", NodeStatus::Running, narrative_nodes),
    ]
}

/// Replaces a scene's top-level sequence with its children.
fn flatten_sequence(body: TreeNode) -> Vec<TreeNode> {
    match body.label.as_str() {
        "Sequence" | "Steps" => body.children,
        _ => vec![body],
    }
}

/// Builds the subtree of a node that is not running. Its descendants have no state, so they are
/// idle.
fn build_inactive_node(
    story: &Story,
    formatter: &SourceFormatter,
    node: &Node,
    status: NodeStatus,
) -> TreeNode {
    let children = node
        .children()
        .iter()
        .map(|child| build_inactive_node(story, formatter, child, NodeStatus::Idle));
    let location = Some(node.origin.to_location(&story.sources));
    TreeNode {
        location,
        ..TreeNode::new(formatter.format_step(node), status, children.collect())
    }
}

fn build_active_node(story: &Story, position: RunningNode, status: NodeStatus) -> TreeNode {
    let (formatter, active_children) = (
        SourceFormatter::with_cast(story, position.cast()),
        position.list_children(story),
    );
    let build_child = |node: &Node, inactive_status| match active_children
        .iter()
        .find(|candidate| std::ptr::eq(candidate.node, node))
    {
        Some(&child_position) => build_active_node(story, child_position, status),
        None => build_inactive_node(story, &formatter, node, inactive_status),
    };
    let static_children = position.node.children().iter().enumerate();
    let mut children: Vec<_> = static_children
        .map(|(index, child)| build_child(child, infer_child_status(position, index)))
        .collect();
    if let (NodeKind::Intervals(network), Cursor::InNetwork(timeline)) =
        (&position.node.kind, position.cursor)
    {
        let (network, [past, now]) = (&story.networks[*network], timeline.past_and_now_masks());
        for (index, (interval, (name, span))) in
            network.intervals.iter().zip(&network.labels).enumerate()
        {
            let interval_status = match (past >> index & 1, now >> index & 1) {
                (1, _) => NodeStatus::Succeeded,
                (_, 1) => status,
                _ => NodeStatus::Idle,
            };
            let steps = match interval {
                Interval::Action(node, _) => flatten_sequence(build_child(node, interval_status)),
                _ => Vec::new(),
            };
            let location = Some(span.to_location(&story.sources));
            children.push(TreeNode {
                location,
                ..TreeNode::new(name, interval_status, steps)
            });
        }
    }
    for scene in active_children
        .iter()
        .filter(|candidate| !std::ptr::eq(candidate.instance, position.instance))
    {
        let steps = flatten_sequence(build_active_node(story, *scene, status));
        if matches!(position.node.kind, NodeKind::Play(..) | NodeKind::Use(..)) {
            children.extend(steps);
        } else {
            let location = Some(
                story.scenes[scene.instance.scene]
                    .origin
                    .to_location(&story.sources),
            );
            let name = get_scene_display_name(story, scene.instance.scene);
            children.push(TreeNode {
                location,
                ..TreeNode::new(name, status, steps)
            });
        }
    }
    // A generated director scene has a single node, so it is merged with its `Play` node.
    match &children[..] {
        [_] if matches!(position.node.kind, NodeKind::Play(scene, _) if story.scenes.name(scene).starts_with('(')) => {
            children.remove(0)
        }
        _ => TreeNode {
            location: Some(position.node.origin.to_location(&story.sources)),
            ..TreeNode::new(formatter.format_step(position.node), status, children)
        },
    }
}

/// Infers the status of a child that is not running from the cursor of `parent`.
fn infer_child_status(parent: RunningNode, child_index: usize) -> NodeStatus {
    let is_before_cursor = matches!(parent.cursor, Cursor::InChild(current_index, _) if child_index < usize::from(*current_index));
    match (&parent.node.kind, parent.cursor) {
        (NodeKind::Sequence(_) | NodeKind::LenientSequence(_), _) if is_before_cursor => {
            NodeStatus::Succeeded
        }
        (NodeKind::Selector(_), _) if is_before_cursor => NodeStatus::Failed,
        (_, Cursor::InParallel(_)) => NodeStatus::Succeeded,
        _ => NodeStatus::Idle,
    }
}
