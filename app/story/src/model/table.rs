//! Tables of named entries, and typed indices into them.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Index;
use std::sync::OnceLock;

use super::normalize_name;

/// An index into a [`Table`]. It is valid only for one compiled story, so it is never stored.
pub struct Id<T>(u32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    /// Creates the identifier of the entry at `index`.
    pub fn new(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    /// Returns the index in the table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

// Derived impls would add the same bounds to `T`.
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// Named entries, in source order.
pub struct Table<T> {
    entries: Vec<(String, T)>,
    by_name: BTreeMap<String, Id<T>>,
    /// The first entry for each normalised name. It is built on first use.
    by_normalized_name: OnceLock<BTreeMap<String, Id<T>>>,
}

impl<T: fmt::Debug> fmt::Debug for Table<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries.fmt(f)
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            by_name: BTreeMap::new(),
            by_normalized_name: OnceLock::new(),
        }
    }
}

impl<T> Table<T> {
    /// Returns the id of `name`, and inserts `entry` if the name is new.
    pub fn intern(&mut self, name: &str, entry: T) -> Id<T> {
        self.find(name).unwrap_or_else(|| {
            let id = Id::new(self.entries.len());
            self.by_name.insert(name.to_owned(), id);
            if let Some(index) = self.by_normalized_name.get_mut() {
                index.entry(normalize_name(name)).or_insert(id);
            }
            self.entries.push((name.to_owned(), entry));
            id
        })
    }

    /// Adds the entries of `other`, whose names are all new, in order.
    pub fn append(&mut self, other: Self) {
        for (name, entry) in other.entries {
            self.intern(&name, entry);
        }
    }

    /// Returns the number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Returns true if the table has no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Returns the entry `id` for modification.
    pub fn get_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.entries[id.index()].1
    }

    /// Returns the id of the entry named `name`.
    pub fn find(&self, name: &str) -> Option<Id<T>> {
        self.by_name.get(name).copied()
    }

    /// Like `find`, but falls back to the first entry whose normalised name matches.
    pub fn find_normalized(&self, name: &str) -> Option<Id<T>> {
        let build_index = || {
            // Of equal keys the last is retained, so the entries are reversed.
            let entries = self.entries.iter().enumerate().rev();
            entries
                .map(|(index, (name, _))| (normalize_name(name), Id::new(index)))
                .collect()
        };
        let find_in_index = || {
            self.by_normalized_name
                .get_or_init(build_index)
                .get(&normalize_name(name))
                .copied()
        };
        self.find(name)
            .or_else(|| (!self.is_empty()).then(find_in_index)?)
    }

    /// Returns the name of entry `id`.
    pub fn name(&self, id: Id<T>) -> &str {
        &self.entries[id.index()].0
    }

    /// Yields every name, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(name, _)| name.as_str())
    }

    /// Yields every entry with its id, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Id<T>, &T)> {
        (self.entries.iter().enumerate()).map(|(index, (_, entry))| (Id::new(index), entry))
    }
}

impl<T> Index<Id<T>> for Table<T> {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &self.entries[id.index()].1
    }
}
