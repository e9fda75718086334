//! Tiles, and the three rules for matching them to scenes.

use std::fmt;

use serde::Deserialize;

use super::{Id, StoryObject};

/// The characters or props on one half of a tile.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileHalf(
    /// Sorted object indices plus one, padded with zeros.
    [u16; TileHalf::MAX_OBJECTS],
);

impl TileHalf {
    /// Maximum number of objects in one half.
    pub const MAX_OBJECTS: usize = 16;
    /// Maximum number of distinct objects that halves can index.
    pub const MAX_DISTINCT_OBJECTS: usize = u16::MAX as usize;

    /// Returns `None` if there are more than `MAX_OBJECTS` distinct objects.
    pub fn from_objects(objects: impl IntoIterator<Item = Id<StoryObject>>) -> Option<Self> {
        let (mut slots, mut len) = ([0; Self::MAX_OBJECTS], 0);
        for object in objects {
            let slot = u16::try_from(object.index() + 1).ok()?;
            if !slots[..len].contains(&slot) {
                *slots.get_mut(len)? = slot;
                len += 1;
            }
        }
        slots[..len].sort_unstable();
        Some(Self(slots))
    }

    /// Returns the objects shown on this half.
    pub fn objects(self) -> impl Iterator<Item = Id<StoryObject>> {
        let slots = self.0.into_iter().take_while(|&slot| slot != 0);
        slots.map(|slot| Id::new(usize::from(slot) - 1))
    }

    /// Returns the number of objects.
    pub fn len(self) -> usize {
        self.objects().count()
    }

    /// Returns true if the half is blank.
    pub fn is_empty(self) -> bool {
        self.0[0] == 0
    }

    /// Returns true if the half pictures `object`.
    pub fn contains(self, object: Id<StoryObject>) -> bool {
        self.objects().any(|member| member == object)
    }

    fn difference(self, other: Self) -> Self {
        Self::from_objects(self.objects().filter(|&member| !other.contains(member))).unwrap_or(self)
    }
}

impl fmt::Debug for TileHalf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.objects()).finish()
    }
}

/// A domino.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    /// The half that must match the previous scene.
    pub left: TileHalf,
    /// The half that determines the next scene.
    pub right: TileHalf,
}

/// A rule for matching tiles to scenes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum MatchRule {
    /// A tile shows the objects at the end of one scene and at the start of the next.
    Explicit,
    /// A tile shows all objects of one scene and all objects of the next.
    #[default]
    Implicit,
    /// A tile shows the objects that leave and those that enter. The others stay.
    Rewrite,
}

/// The kind of object that tiles show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum TileFaces {
    /// Tiles show a scene's characters.
    #[default]
    Characters,
    /// Tiles show a scene's props.
    Props,
}

/// The objects present during a scene, at its start and at its end.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScenePresence {
    /// The objects present at any time in the scene.
    pub throughout: TileHalf,
    /// The objects present at the start.
    pub start: TileHalf,
    /// The objects present at the end.
    pub end: TileHalf,
}

/// The object sets by which a [`MatchRule`] matches a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SceneSignature {
    /// The set that the preceding tile must produce.
    pub entry: TileHalf,
    /// The set that the following tile must match.
    pub exit: TileHalf,
}

impl MatchRule {
    pub(crate) fn compute_signature(self, presence: &ScenePresence) -> SceneSignature {
        let (entry, exit) = match self {
            Self::Explicit => (presence.start, presence.end),
            Self::Implicit | Self::Rewrite => (presence.throughout, presence.throughout),
        };
        SceneSignature { entry, exit }
    }

    /// Returns the tile that leads from `previous` to `next`.
    pub(crate) fn build_tile(self, previous: SceneSignature, next: SceneSignature) -> Tile {
        let (left, right) = (previous.exit, next.entry);
        match self {
            Self::Explicit | Self::Implicit => Tile { left, right },
            Self::Rewrite => Tile {
                left: left.difference(right),
                right: right.difference(left),
            },
        }
    }

    pub(crate) fn matches(self, tile: Tile, scene: SceneSignature) -> bool {
        match self {
            Self::Explicit | Self::Implicit => tile.left == scene.exit,
            Self::Rewrite => tile
                .left
                .objects()
                .all(|member| scene.exit.contains(member)),
        }
    }

    /// Returns the entry set of the scene that follows when `tile` is placed after `scene`.
    pub(crate) fn compute_next_entry(self, tile: Tile, scene: SceneSignature) -> Option<TileHalf> {
        match self {
            Self::Explicit | Self::Implicit => Some(tile.right),
            Self::Rewrite => {
                let remaining_objects = scene.exit.difference(tile.left).objects();
                TileHalf::from_objects(remaining_objects.chain(tile.right.objects()))
            }
        }
    }
}
