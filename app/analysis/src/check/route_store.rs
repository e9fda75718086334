//! Stores many routes in the memory of their distinct prefixes. A long story has a route for each
//! of its steps, so separate copies would grow with the square of its length.

use std::hash::{BuildHasherDefault, Hash};
use std::sync::Arc;

use indexmap::IndexSet;
use picnic_story::{Input, PlayHistory};
use rustc_hash::FxHasher;

use super::route::Route;

/// A handle to a route in a [`RouteStore`].
#[derive(Clone, Copy)]
pub(super) struct StoredRoute {
    history: u32,
    inputs: Option<u32>,
    random_outcomes: Option<u32>,
    ticks: u64,
    is_random: bool,
}

#[derive(Default)]
pub(super) struct RouteStore {
    histories: IndexSet<Arc<PlayHistory>>,
    inputs: Trie<(u64, Input)>,
    random_outcomes: Trie<u64>,
}

impl RouteStore {
    pub fn insert(&mut self, route: &Route) -> StoredRoute {
        StoredRoute {
            history: self.histories.insert_full(route.history.clone()).0 as u32,
            inputs: self.inputs.insert(&route.inputs),
            random_outcomes: self.random_outcomes.insert(&route.random_outcomes),
            ticks: route.ticks,
            is_random: route.is_random,
        }
    }

    pub fn get_route(&self, handle: StoredRoute) -> Route {
        Route {
            history: self.histories[handle.history as usize].clone(),
            inputs: self.inputs.get_sequence(handle.inputs),
            random_outcomes: self.random_outcomes.get_sequence(handle.random_outcomes),
            ticks: handle.ticks,
            is_random: handle.is_random,
        }
    }
}

/// Each node is its parent's index and its own item. `None` is the empty sequence.
struct Trie<T>(IndexSet<(Option<u32>, T), BuildHasherDefault<FxHasher>>);

impl<T> Default for Trie<T> {
    fn default() -> Self {
        Self(IndexSet::default())
    }
}

impl<T: Copy + Eq + Hash> Trie<T> {
    /// Returns the index of the node that ends `items`.
    fn insert(&mut self, items: &[T]) -> Option<u32> {
        (items.iter()).fold(None, |parent, &item| {
            Some(self.0.insert_full((parent, item)).0 as u32)
        })
    }

    fn get_sequence(&self, last_index: Option<u32>) -> Vec<T> {
        let get_node = |index: Option<u32>| Some(self.0[index? as usize]);
        let nodes = std::iter::successors(get_node(last_index), |node| get_node(node.0));
        let mut items: Vec<_> = nodes.map(|node| node.1).collect();
        items.reverse();
        items
    }
}
