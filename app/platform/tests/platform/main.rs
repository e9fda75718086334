//! Tests of the platform abstraction, with synthetic buffers and a mock device.

mod audio_features;
mod clock_aligner;
mod desktop;
mod frames;
mod lifecycle;
mod motion;
mod rotation;
mod store;
mod tracking;
