//! Decoding, synthesis and mixing, tested through the mixer's output.

mod analysis;
#[cfg(feature = "conversion")]
mod conversion;
mod decoding;
mod music;
mod remote;
mod synthesis;
