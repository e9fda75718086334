//! The pairing protocol between a phone and the studio: its messages, client and server.
//!
//! [`protocol`] defines the messages. [`PairingClient`] is the phone's state machine: it produces
//! requests and handles responses, and opens no connection itself. On the web, the page sends its
//! requests with `fetch`. On native platforms a thread sends them to the URL in the studio's QR
//! code. The `server` feature adds the studio's end.

mod client;
#[cfg(feature = "server")]
pub mod http;
#[cfg(not(target_arch = "wasm32"))]
mod native;
pub mod protocol;
#[cfg(feature = "server")]
pub mod server;

pub use client::{PairingClient, PairingRequest, PairingStatus, ReloadedStory};
#[cfg(not(target_arch = "wasm32"))]
pub use native::{Fingerprint, PairingToken, PairingUrl, QrScanner};
