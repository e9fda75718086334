//! Safe wrappers for the calls into Apple's frameworks. All of the adapter's `unsafe` is here.

#![warn(clippy::undocumented_unsafe_blocks)]

pub mod audio;
pub mod backup;
pub mod capture;
mod frames;
pub mod motion;
pub mod permission;
