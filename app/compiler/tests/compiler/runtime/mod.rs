//! Tests of `picnic-story` through source files. They are here because they need the compiler, which
//! depends on that crate.

mod arcs;
mod bears;
mod bears_endings;
mod dialogues;
mod domino_driver;
mod domino_frame;
mod domino_show;
mod dominoes;
mod flashbacks;
mod heist;
mod hints;
mod intervals;
mod kite;
mod nodes;
mod planner;
mod recovery;
mod room;
mod saves;
mod scripts;
mod simulated_players;
mod transcripts;
