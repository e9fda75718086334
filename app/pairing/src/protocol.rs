//! The messages between a phone and the studio. Every request has the header `Authorization: Bearer
//! TOKEN`.

use serde::{Deserialize, Serialize};

/// The protocol version. Client and server must match.
pub const VERSION: u32 = 1;

/// A page GETs this path to check that a studio served it and that its token is valid.
pub const HELLO_PATH: &str = "pairing/hello";
/// The path to which a [`Report`] is POSTed. The response is a [`Reply`].
pub const EXCHANGE_PATH: &str = "pairing/exchange";
/// The path prefix from which each of [`Reply::packs`] is downloaded.
pub const PACKS_PATH: &str = "pairing/packs/";

/// The size limit of a report or a reply, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// The HTTP status for a missing or invalid token. This status and the next two end a pairing.
pub const STATUS_UNAUTHORIZED: u16 = 401;
/// The HTTP status sent after another phone has paired.
pub const STATUS_REPLACED: u16 = 409;
/// The HTTP status for a client with a different [`VERSION`].
pub const STATUS_VERSION_MISMATCH: u16 = 426;

/// The message from the phone to the studio.
#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    /// The client's protocol [`VERSION`].
    pub version: u32,
    /// The ID from the last reply. With `None`, this phone replaces any paired phone.
    #[serde(rename = "guest")]
    pub client_id: Option<u64>,
    /// Increases by one per report. An unacknowledged report is resent, and the studio deduplicates
    /// by this number.
    #[serde(rename = "number")]
    pub sequence_number: u64,
    /// The serialised `Save`.
    pub save: Option<String>,
    /// The transcript lines since the last report.
    pub lines: Vec<String>,
}

/// The message from the studio to the phone.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    /// The ID for the phone to send in its next report.
    #[serde(rename = "guest")]
    pub client_id: u64,
    /// The story directory's name, for diagnostics.
    pub story: String,
    /// The names of the packs that hold the last valid story. Names are content hashes, so editing
    /// a line does not resend the recordings.
    pub packs: Vec<String>,
    /// The load error of the current files, if any.
    #[serde(rename = "mistake")]
    pub load_error: Option<String>,
    /// The serialised `Command`s, in order.
    pub commands: Vec<String>,
}
