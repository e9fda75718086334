//! Splits a state into a control state and a valuation, and stores each distinct component once.

use std::hash::{Hash, Hasher};
use std::mem::take;
use std::sync::Arc;

use picnic_story::state::ArcState;
use picnic_story::{DominoGameState, ObjectState, State, Story};

use super::FxIndexSet;
use super::layout::SlotLayout;

/// The bytes of an interned component, with spare capacity, beside those of its hashed fields.
const BYTES_PER_COMPONENT: u64 = 200;
const BYTES_PER_HASHED_FIELD: u64 = 12;
/// Component numbers in a control key that stand for a component in the valuation.
const SUSPENDED: u32 = u32::MAX;
const SUSPENDED_FINISHED_GAME: u32 = u32::MAX - 1;

/// One distinct part of a state.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Component {
    /// A state without its facts and its other components, and whether it is a play's first.
    Remainder(Box<State>, bool),
    Game(Option<Box<DominoGameState>>),
    Arc(ArcState),
    Object(ObjectState),
}

/// A `Hasher` that counts the fields written to it.
struct FieldCounter(u64);

impl Hasher for FieldCounter {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, _: &[u8]) {
        self.0 += 1;
    }
}

impl Component {
    fn estimate_bytes(&self) -> u64 {
        let mut counter = FieldCounter(0);
        self.hash(&mut counter);
        let unhashed_bytes = match self {
            Self::Remainder(state, _) => state.estimate_bytes(),
            Self::Arc(arc) => arc.estimate_search_bytes(),
            Self::Game(_) | Self::Object(_) => 0,
        };
        BYTES_PER_COMPONENT + BYTES_PER_HASHED_FIELD * counter.finish() + unhashed_bytes
    }
}

pub(super) struct StateStore {
    pub layout: Arc<SlotLayout>,
    components: FxIndexSet<Component>,
    /// The components that valuations refer to, by their number less one. Dense numbers keep the
    /// diagrams small.
    suspended_components: FxIndexSet<Component>,
    /// For each control state, the numbers of its remainder, game, arcs and objects.
    control_keys: FxIndexSet<Box<[u32]>>,
    pub estimated_bytes: u64,
}

impl StateStore {
    pub fn new(story: &Story) -> Self {
        Self {
            layout: Arc::new(SlotLayout::new(story)),
            components: FxIndexSet::default(),
            suspended_components: FxIndexSet::default(),
            control_keys: FxIndexSet::default(),
            estimated_bytes: 0,
        }
    }

    /// Returns the index of the control state of `state`, and writes the rest to `valuation`.
    pub fn insert_state(
        &mut self,
        story: &Story,
        state: (State, bool),
        valuation: &mut [u32],
    ) -> u32 {
        let insert_component = |component, is_suspended| {
            let components = match is_suspended {
                true => &mut self.suspended_components,
                false => &mut self.components,
            };
            let (index, is_new) = components.insert_full(component);
            if is_new {
                self.estimated_bytes += components[index].estimate_bytes();
            }
            Some(index)
        };
        let key = split_state((story, &self.layout), state, valuation, insert_component)
            .expect("insert_component must return an index for every component");
        let key_bytes = size_of_val(&*key) as u64;
        let (index, is_new) = self.control_keys.insert_full(key);
        self.estimated_bytes += u64::from(is_new) * key_bytes;
        index as u32
    }

    /// Like [`StateStore::insert_state`], but returns `None` instead of storing anything.
    pub fn find_state(&self, story: &Story, state: State, valuation: &mut [u32]) -> Option<u32> {
        let find_component = |component, is_suspended| match is_suspended {
            true => self.suspended_components.get_index_of(&component),
            false => self.components.get_index_of(&component),
        };
        let key = split_state(
            (story, &self.layout),
            (state, false),
            valuation,
            find_component,
        )?;
        Some(self.control_keys.get_index_of(&key)? as u32)
    }

    /// The inverse of [`StateStore::insert_state`].
    pub fn load_state(&self, control: u32, valuation: &[u32]) -> (State, bool) {
        let (key, layout) = (&self.control_keys[control as usize], &self.layout);
        let Component::Remainder(remainder, is_initial) = &self.components[key[0] as usize] else {
            unreachable!("the key of control state {control} must start with a remainder")
        };
        let mut state = State::clone(remainder);
        state.arcs.reserve_exact(layout.suspended_arcs.len());
        (state.board.objects).reserve_exact(key.len() - layout.suspended_arcs.len() - 2);
        let component_slots = (std::iter::once(&layout.suspended_game)
            .chain(&layout.suspended_arcs))
        .chain(std::iter::repeat(&None));
        for (&number, slots) in key[1..].iter().zip(component_slots) {
            let component = match slots.filter(|_| number >= SUSPENDED_FINISHED_GAME) {
                Some(slots) => {
                    &self.suspended_components[slots.read_number(valuation) as usize - 1]
                }
                None => &self.components[number as usize],
            };
            match component {
                Component::Game(game) => state.board.domino_game = game.as_deref().cloned(),
                Component::Arc(arc) => state.arcs.push(arc.clone()),
                Component::Object(object) => state.board.objects.push(object.clone()),
                Component::Remainder(..) => unreachable!("a key must have only one remainder"),
            }
        }
        layout.restore_facts(&mut state.board, valuation);
        (state, *is_initial)
    }
}

/// Returns the control key of `state`, and writes its facts and suspended components to
/// `valuation`. `get_index` takes a component and whether it is suspended.
fn split_state(
    (story, layout): (&Story, &SlotLayout),
    (mut state, is_initial): (State, bool),
    valuation: &mut [u32],
    mut get_index: impl FnMut(Component, bool) -> Option<usize>,
) -> Option<Box<[u32]>> {
    state.board.clear_cosmetic_state(story);
    layout.extract_facts(&mut state.board, valuation);
    let (game, arcs, objects) = (
        state.board.domino_game.take(),
        take(&mut state.arcs),
        take(&mut state.board.objects),
    );
    let mut key = Vec::with_capacity(2 + arcs.len() + objects.len());
    key.push(get_index(Component::Remainder(Box::new(state), is_initial), false)? as u32);
    // The condition `Laying` depends on whether a suspended game is finished.
    let game_marker = (game.as_ref().filter(|game| !game.is_director_active())).map(|game| {
        match game.is_in_progress() {
            true => SUSPENDED,
            false => SUSPENDED_FINISHED_GAME,
        }
    });
    let game = (
        Component::Game(game.map(Box::new)),
        layout.suspended_game,
        game_marker,
    );
    let arcs = (arcs.into_iter().zip(&layout.suspended_arcs)).map(|(arc, &slots)| {
        let marker = matches!(arc, ArcState::Interrupted(_)).then_some(SUSPENDED);
        (Component::Arc(arc), slots, marker)
    });
    for (component, slots, marker) in std::iter::once(game).chain(arcs) {
        let marker = slots.and(marker);
        let index = get_index(component, marker.is_some())? as u32;
        key.push(marker.unwrap_or(index));
        if let Some(slots) = slots {
            slots.write_number(valuation, marker.map_or(0, |_| index + 1));
        }
    }
    for object in objects {
        key.push(get_index(Component::Object(object), false)? as u32);
    }
    Some(key.into())
}
