//! Tests the studio's panels with simulated pointer and keyboard input.

mod editing;
mod fixture;
mod inspection;
mod phone;
mod timeline;
