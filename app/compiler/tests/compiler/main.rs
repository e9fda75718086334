//! Integration tests of the compiler, and of the runtime on the stories that it compiles.

mod cast;
mod catalogues;
mod editing;
mod encodings;
mod languages;
mod plays;
mod prose;
mod reference;
mod ron_sources;
mod runtime;
#[allow(dead_code, reason = "some helpers are used only by the analysis tests")]
mod support;
mod translations;
