//! The character encodings of the Encoding Standard.
//!
//! A browser decodes them itself, which keeps their tables out of the site's download.

#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
mod backend;

pub(crate) use backend::create_detector;

/// An encoding, identified by its standard name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Charset(&'static str);

pub(crate) const UTF_8: Charset = Charset("UTF-8");
pub(crate) const UTF_16BE: Charset = Charset("UTF-16BE");
pub(crate) const UTF_16LE: Charset = Charset("UTF-16LE");
pub(crate) const ISO_2022_JP: Charset = Charset("ISO-2022-JP");
pub(crate) const WINDOWS_1252: Charset = Charset("windows-1252");

impl Charset {
    pub fn from_label(label: &str) -> Option<Self> {
        backend::find_name(label).map(Self)
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    /// Decodes `bytes`. The error holds the text before the first malformed sequence.
    pub fn decode(self, bytes: &[u8]) -> Result<String, String> {
        match self {
            UTF_8 => str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
                String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into_owned()
            }),
            _ => backend::decode_text(self.0, bytes),
        }
    }

    /// Encodes `text`. The result may not decode to `text`, so the caller must verify it.
    pub fn encode(self, text: &str) -> Vec<u8> {
        // The standard has no UTF-16 encoder.
        match self {
            UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => backend::encode_text(self.0, text),
        }
    }
}
