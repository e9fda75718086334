//! The entry points for Android, iOS and the browser.

#[cfg(target_os = "android")]
mod android;
#[cfg(not(target_arch = "wasm32"))]
mod built_in;
mod bundle;
#[cfg(target_os = "ios")]
mod ios;
#[cfg(not(target_arch = "wasm32"))]
mod pack_directory;
#[cfg(target_arch = "wasm32")]
mod web;
#[cfg(target_arch = "wasm32")]
mod web_feed;
#[cfg(all(target_arch = "wasm32", feature = "designer"))]
mod web_pairing;
#[cfg(target_arch = "wasm32")]
mod web_ui;

#[cfg(not(target_arch = "wasm32"))]
pub use built_in::play_built_in;
