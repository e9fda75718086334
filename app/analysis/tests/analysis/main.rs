//! Integration tests of the checker, inspection and export.

mod check_memory;
mod checker;
mod commands;
mod export;
mod fault_injection;
mod inspection;
mod markup;
mod meddling;
mod prose;
mod reference_search;
#[allow(dead_code, reason = "some helpers are used only by the compiler tests")]
#[path = "../../../compiler/tests/compiler/support.rs"]
mod support;
mod wrapped_rows;
