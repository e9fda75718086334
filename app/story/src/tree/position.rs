//! Read-only traversal of the running nodes, for tools.

use crate::model::{Location, Node, NodeKind, Story};
use crate::state::{ArcState, Cursor, SceneInstance, State};

/// A running node, with its cursor and its scene instance.
#[derive(Clone, Copy)]
pub struct RunningNode<'a> {
    /// The node.
    pub node: &'a Node,
    /// The node's execution state.
    pub cursor: &'a Cursor,
    /// The scene instance that contains the node.
    pub instance: &'a SceneInstance,
}

impl<'a> RunningNode<'a> {
    /// Returns the root node of `instance`.
    pub fn at_root(story: &'a Story, instance: &'a SceneInstance) -> Self {
        Self {
            node: &story.scenes[instance.scene].body,
            cursor: &instance.cursor,
            instance,
        }
    }

    /// Yields the root node of each playing arc, in priority order.
    pub fn iter_arc_roots(story: &'a Story, state: &'a State) -> impl Iterator<Item = Self> {
        state.arcs.iter().filter_map(|arc| match arc {
            ArcState::Playing(instance) => Some(Self::at_root(story, instance)),
            _ => None,
        })
    }

    /// Yields every running node, in pre-order.
    pub fn iter_all(story: &'a Story, state: &'a State) -> impl Iterator<Item = Self> {
        Self::iter_arc_roots(story, state).flat_map(|root| root.iter_subtree(story))
    }

    /// Returns this node and its running descendants.
    pub fn iter_subtree(self, story: &'a Story) -> impl Iterator<Item = Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(node.list_children(story).into_iter().rev());
            Some(node)
        })
    }

    /// Returns the role bindings of the node's scene instance.
    pub fn cast(self) -> &'a [Location] {
        &self.instance.cast
    }

    /// Returns true if the node is the root of its scene.
    pub fn is_scene_root(self, story: &Story) -> bool {
        std::ptr::eq(self.node, &story.scenes[self.instance.scene].body)
    }

    /// Lists the running children, and the roots of the scenes that this node plays.
    pub fn list_children(self, story: &'a Story) -> Vec<Self> {
        let build_child = |node, cursor| Self {
            node,
            cursor,
            ..self
        };
        let (children, scene) = (self.node.children(), |instance| {
            Self::at_root(story, instance)
        });
        match (&self.node.kind, self.cursor) {
            (NodeKind::While(_, body) | NodeKind::Remember(_, body), cursor) => {
                vec![build_child(body, cursor)]
            }
            (NodeKind::Repeat(_, body), Cursor::InChild(_, inner)) => {
                vec![build_child(body, inner)]
            }
            (NodeKind::Dominoes | NodeKind::Premiere, cursor) => {
                cursor.list_scenes().into_iter().map(scene).collect()
            }
            (NodeKind::Intervals(network), Cursor::InNetwork(state)) => state
                .iter_action_cursors()
                .filter_map(|(interval, cursor)| {
                    Some(build_child(
                        story.networks[*network].find_action(interval)?,
                        cursor,
                    ))
                })
                .collect(),
            (_, Cursor::InChild(index, inner)) => Vec::from_iter(
                children
                    .get(usize::from(*index))
                    .map(|node| build_child(node, inner)),
            ),
            (_, Cursor::InParallel(cursors)) => (children.iter().zip(cursors))
                .filter_map(|(node, cursor)| Some(build_child(node, cursor.as_ref()?)))
                .collect(),
            (_, Cursor::InScene(instance)) => vec![scene(instance)],
            (_, Cursor::InDialogue(dialogue)) => vec![scene(&dialogue.beat)],
            (_, Cursor::InPlanner(planner)) => planner.iter_instances().map(scene).collect(),
            _ => Vec::new(),
        }
    }
}
