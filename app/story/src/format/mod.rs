//! The schemas of the files that the runtime stores: saves, episodes and logs.
//!
//! These types define the bytes of users' files, and `tests/fixtures/v1` pins them. They contain no
//! runtime type, so a change to the runtime cannot change a file. A change to a serialised name or
//! to the order of fields needs a new version.

pub(crate) mod cursor;
pub(crate) mod domino_game;
pub(crate) mod episode;
pub(crate) mod log;
mod reader;
pub(crate) mod save;

pub(crate) use reader::parse_versioned;

/// Implements `From` in both directions between a runtime enum and its stored form. The matches
/// are exhaustive, so a variant that only one of them has is a compile error.
macro_rules! convert_enum {
    ($runtime:ident, $stored:ident: $($variant:ident $(($field:ident))?),+) => {
        $crate::format::convert_enum!(@from $runtime, $stored: $($variant $(($field))?),+);
        $crate::format::convert_enum!(@from $stored, $runtime: $($variant $(($field))?),+);
    };
    (@from $source:ident, $target:ident: $($variant:ident $(($field:ident))?),+) => {
        impl From<$source> for $target {
            fn from(value: $source) -> Self {
                match value {
                    $($source::$variant $(($field))? => Self::$variant $(($field.into()))?,)+
                }
            }
        }
    };
}

/// Implements `From` in both directions between a runtime struct and its stored form. A field that
/// only one of them has is a compile error.
macro_rules! convert_struct {
    ($runtime:ident, $stored:ident: $($field:ident),+) => {
        $crate::format::convert_struct!(@from $runtime, $stored: $($field),+);
        $crate::format::convert_struct!(@from $stored, $runtime: $($field),+);
    };
    (@from $source:ident, $target:ident: $($field:ident),+) => {
        impl From<$source> for $target {
            fn from(value: $source) -> Self {
                Self { $($field: value.$field.into(),)+ }
            }
        }
    };
}

pub(crate) use {convert_enum, convert_struct};

#[cfg(test)]
mod fixture_tests;
