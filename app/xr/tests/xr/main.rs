//! A simulated player in a headset, connected to the real gesture recogniser.

mod placement;
mod shake_input;
mod simulated_player;
mod touch_input;
