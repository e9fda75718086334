//! The Bevy app, which renders the stage, the toys and the UI.
//!
//! It renders a story's state and forwards the user's input. It never decides what happens next.
//! There is one entry point each for a desktop window, a phone and a headset, and [`HeadlessApp`]
//! renders the same app offscreen on a fixed timestep.
//!
//! The top-level modules are layers. Each imports only those before it, and reaches later ones
//! through the messages in `schedule`:
//!
//! ```text
//! schedule → session → persistence → tracking → render → scene → input → audio → ui → entry points
//! ```

// The fixtures in `test_support/` name this crate as the benchmarks do.
#[cfg(test)]
extern crate self as picnic_player;

mod app;
mod audio;
#[cfg(feature = "designer")]
mod designer;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod engine_plugins;
#[cfg(not(target_arch = "wasm32"))]
mod headless;
mod input;
mod persistence;
mod phone;
mod render;
mod scene;
mod schedule;
mod session;
#[cfg(feature = "studio")]
mod studio;
mod tracking;
mod ui;
#[cfg(feature = "xr")]
mod xr;

#[cfg(not(target_arch = "wasm32"))]
pub use desktop::{has_display, play};
#[cfg(not(target_arch = "wasm32"))]
pub use headless::{ContactSheet, ContactSheetRenderer, HeadlessApp};
pub use phone::play_on_phone;
#[cfg(not(target_arch = "wasm32"))]
pub use render::RenderStatistics;
#[cfg(feature = "designer")]
pub use session::pairing::DesignerConfig;
pub use session::{
    AppConfig, CameraSource, EpisodeLibrary, LoadedStory, PackImport, ShelfStyle, StartRequest,
    StoryFeed, UiHost,
};
#[cfg(feature = "studio")]
pub use studio::{StoryUpdate, StudioConfig, run_studio};
#[cfg(feature = "xr")]
pub use xr::{check_headset_available, run_xr};
