//! Decodes with `encoding_rs`, and detects encodings with `chardetng`.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding};

use super::Charset;

pub(super) fn find_name(label: &str) -> Option<&'static str> {
    Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::name)
}

fn get_encoding(name: &str) -> &'static Encoding {
    Encoding::for_label(name.as_bytes()).expect("the name of an encoding is one of its labels")
}

pub(super) fn decode_text(name: &str, bytes: &[u8]) -> Result<String, String> {
    let mut decoder = get_encoding(name).new_decoder_without_bom_handling();
    let capacity = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(capacity.unwrap_or_default());
    match decoder.decode_to_string_without_replacement(bytes, &mut text, true) {
        (DecoderResult::InputEmpty, _) => Ok(text),
        _ => Err(text),
    }
}

pub(super) fn encode_text(name: &str, text: &str) -> Vec<u8> {
    get_encoding(name).encode(text).0.into_owned()
}

/// Returns a function from an optional top-level domain to the likely encoding and text of `bytes`.
pub(crate) fn create_detector(bytes: &[u8]) -> impl Fn(Option<&[u8]>) -> Option<(Charset, String)> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    move |domain| {
        let encoding = detector.guess(domain, Utf8Detection::Deny);
        let text = encoding.decode_without_bom_handling(bytes).0;
        Some((Charset(encoding.name()), text.into_owned()))
    }
}
