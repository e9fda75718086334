//! Parsing of RON, plays and PO files to a syntax tree. Nothing here resolves names against a story.

pub(crate) mod ast;
pub(crate) mod directors;
pub(crate) mod error_help;
pub(crate) mod parser;
pub(crate) mod play;
pub(crate) mod po_file;
pub(crate) mod po_string;
