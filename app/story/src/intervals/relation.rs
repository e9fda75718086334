//! Allen's interval algebra. The lookup tables are computed from end points.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::ops::{BitAnd, BitOr};
use std::sync::LazyLock;

use super::iter_set_bits;

/// Relation names, ordered so that the inverse of relation `i` is relation `12 - i`.
const NAMES: [&str; 13] = [
    "Before",
    "Meets",
    "Overlaps",
    "FinishedBy",
    "Contains",
    "Starts",
    "Equals",
    "StartedBy",
    "During",
    "Finishes",
    "OverlappedBy",
    "MetBy",
    "After",
];

/// A set of the three tenses: past, now and future, from the lowest bit up.
pub(super) type TenseSet = u8;
pub(super) const PAST: TenseSet = 1;
pub(super) const NOW: TenseSet = 2;
pub(super) const FUTURE: TenseSet = 4;

/// An interval's start (inclusive) and end (exclusive).
pub(super) type Span = [u8; 2];

/// A set of the 13 basic relations between two intervals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RelationSet(u16);

struct LookupTables {
    composition: [[RelationSet; 13]; 13],
    projection: [[TenseSet; 3]; 13],
}

static TABLES: LazyLock<LookupTables> = LazyLock::new(|| {
    let mut tables = LookupTables {
        composition: Default::default(),
        projection: Default::default(),
    };
    // End point count: three intervals have at most six distinct end points.
    let spans = || (1..=6).flat_map(|end| (1..end).map(move |start| [start, end]));
    for (first, second) in spans().flat_map(|first| spans().map(move |second| (first, second))) {
        let relation = get_basic_relation(first, second);
        for third in spans() {
            let entry = &mut tables.composition[relation][get_basic_relation(second, third)];
            *entry = *entry | RelationSet::between(first, third);
        }
        for time in 0..=6 {
            let row = get_tense(first, time).trailing_zeros() as usize;
            tables.projection[relation][row] |= get_tense(second, time);
        }
    }
    tables
});

pub(super) fn get_tense([start, end]: Span, time: u8) -> TenseSet {
    match time {
        _ if time < start => FUTURE,
        _ if time < end => NOW,
        _ => PAST,
    }
}

fn get_basic_relation(first: Span, second: Span) -> usize {
    match (first[1].cmp(&second[0]), first[0].cmp(&second[1])) {
        (Less, _) => 0,
        (Equal, _) => 1,
        (_, Equal) => 11,
        (_, Greater) => 12,
        _ => {
            let [start_order, end_order] = [0, 1].map(|end| first[end].cmp(&second[end]) as isize);
            (6 + 3 * start_order + end_order) as usize
        }
    }
}

impl RelationSet {
    /// All 13 of Allen's relations.
    pub const ANY: Self = Self((1 << 13) - 1);
    /// The intervals start and end together.
    pub const EQUALS: Self = Self(1 << 6);
    /// The first interval ends no later than the second starts.
    pub const PRECEDES: Self = Self(0b11);
    const APART: Self = Self(0b11 << 11 | 0b11);
    const WITHIN: Self = Self(0b1_1011 << 5);
    const COMPOSITES: [(&str, Self); 3] = [
        ("Precedes", Self::PRECEDES),
        ("Apart", Self::APART),
        ("Within", Self::WITHIN),
    ];

    /// Yields the 13 basic relations and the composite sets, with their names.
    pub fn iter_named() -> impl Iterator<Item = (&'static str, Self)> {
        NAMES
            .into_iter()
            .zip(Self::ANY.iter_basic())
            .chain(Self::COMPOSITES)
    }

    pub(super) fn between(first: Span, second: Span) -> Self {
        Self(1 << get_basic_relation(first, second))
    }

    pub(super) fn iter_basic(self) -> impl Iterator<Item = Self> {
        iter_set_bits(self.0.into()).map(|index| Self(1 << index))
    }

    /// Returns true if no relation is allowed.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns the relations with the two intervals swapped.
    pub fn inverse(self) -> Self {
        Self(self.0.reverse_bits() >> 3)
    }

    /// Returns the relations from A to C, given `self` from A to B and `next` from B to C.
    pub(super) fn compose(self, next: Self) -> Self {
        if self == Self::ANY || next == Self::ANY {
            return Self::ANY;
        }
        let rows = iter_set_bits(self.0.into()).map(|index| &TABLES.composition[index]);
        let products = rows.flat_map(|row| iter_set_bits(next.0.into()).map(|index| row[index]));
        products.fold(Self::default(), BitOr::bitor)
    }

    /// Returns the second interval's possible tenses when the first is past, now and future.
    pub(super) fn project_tenses(self) -> [TenseSet; 3] {
        let rows = || iter_set_bits(self.0.into()).map(|index| TABLES.projection[index]);
        [0, 1, 2].map(|tense| rows().fold(0, |union, row| union | row[tense]))
    }
}

impl BitOr for RelationSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for RelationSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
