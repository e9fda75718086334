//! Fixtures shared by the tests in `src/headless/tests` and the benchmarks. They use only the
//! crate's public API.

pub mod fake_device;
pub mod random_player;
pub mod stories;
