//! Analysis of a compiled story: the [`check`]er, [`inspect`]ion of a running story, and [`export`]
//! to SVG and JSON. Nothing here reads the disk.

pub mod check;
pub mod export;
pub mod inspect;
pub mod meddling;
