//! The story compiler: RON files, plays and PO files to a [`Story`](picnic_story::Story).
//!
//! [`compile_story`] decodes the files (`source`), parses them (`syntax`) and runs a sequence of
//! `passes`, which use `lower` for steps, conditions and inputs. [`edit`] changes source files
//! losslessly, and [`source_format`] prints the model back as source text. Nothing here reads the
//! disk.

pub mod catalogues;
pub mod edit;
pub mod source_format;

mod builtin_cast;
mod builtin_scenery;
mod builtin_shapes;
mod command;
mod compile;
mod imports;
mod library;
mod lints;
mod lower;
mod passes;
mod script;
mod source;
mod symbols;
mod syntax;

pub use command::Command;
pub use compile::{compile_builtin_cast, compile_story};
pub use imports::{ImportRequest, MAX_IMPORTS, get_import_key, list_imports};
pub use library::compile_library;
pub use lints::find_ambiguous_rows;
pub use script::{compile_script, record_script, record_script_with_rng};
pub use source::{
    IMPORT_DIRECTORY, LIBRARY_FILE_NAME, MAIN_FILE_NAMES, MAX_FILE_BYTES, MAX_FILES,
    MAX_TEXT_BYTES, is_story_file, list_story_files,
};
