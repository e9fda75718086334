//! Decodes with the browser's `TextDecoder`.

use wasm_bindgen::prelude::*;

use super::{Charset, UTF_8};

#[wasm_bindgen]
extern "C" {
    type TextDecoder;

    #[wasm_bindgen(constructor, catch)]
    fn new(label: &str) -> Result<TextDecoder, JsValue>;
    #[wasm_bindgen(method, getter)]
    fn encoding(this: &TextDecoder) -> String;
    #[wasm_bindgen(method)]
    fn decode(this: &TextDecoder, bytes: &[u8]) -> String;
}

pub(super) fn find_name(label: &str) -> Option<&'static str> {
    // The browser gives the name in lower case. Only a PO file in a legacy encoding leaks one.
    let name = TextDecoder::new(label)
        .ok()?
        .encoding()
        .to_ascii_uppercase();
    Some(if name == UTF_8.0 {
        UTF_8.0
    } else {
        name.leak()
    })
}

pub(super) fn decode_text(name: &str, bytes: &[u8]) -> Result<String, String> {
    let text = TextDecoder::new(name)
        .map_err(|_| String::new())?
        .decode(bytes);
    match text.split_once(char::REPLACEMENT_CHARACTER) {
        Some((valid_text, _)) => Err(valid_text.to_owned()),
        None => Ok(text),
    }
}

/// A browser encodes only UTF-8.
pub(super) fn encode_text(_: &str, text: &str) -> Vec<u8> {
    text.into()
}

/// A browser has no detector. `picnic pack` and `picnic publish` have already applied the native one.
pub(crate) fn create_detector(_: &[u8]) -> impl Fn(Option<&[u8]>) -> Option<(Charset, String)> {
    |_| None
}
