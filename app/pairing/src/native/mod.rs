//! Native replacements for browser facilities: QR code scanning and the HTTP transport.

mod certificate_pinning;
mod http_transport;
mod pairing_url;
mod qr_scanner;

pub use pairing_url::{Fingerprint, PairingToken, PairingUrl};
pub use qr_scanner::QrScanner;
