//! Integration tests that run the tracker on frames from the simulated camera.

mod allocation;
mod appearance;
mod cards;
mod fixture;
mod foreground_fixture;
mod hands;
mod image_decoding;
mod mat_tracking;
mod objects;
mod rating;
mod room_fixture;
mod room_tracking;
mod simulated_foreground;
mod tile_fixture;
mod tiles;
#[cfg(feature = "opencv")]
mod video;
