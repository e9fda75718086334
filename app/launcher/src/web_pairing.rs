//! The pairing bindings that `web/src/designer` calls. The page performs the HTTP requests.

use picnic_pairing::{PairingClient, PairingStatus};
use wasm_bindgen::prelude::*;

use crate::web::Launcher;

/// The next HTTP request to send to the studio.
#[wasm_bindgen(getter_with_clone)]
pub struct PairingRequest {
    /// The path from the site's root.
    pub path: String,
    /// The JSON body of a POST, or `None` for a GET.
    pub body: Option<String>,
}

/// The JavaScript binding of the pairing client.
#[wasm_bindgen]
#[derive(Default)]
pub struct Pairing(PairingClient);

#[wasm_bindgen]
impl Pairing {
    /// Creates a client that has sent no request.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the next request, or `None` once pairing has ended.
    #[wasm_bindgen(js_name = getNextRequest)]
    pub fn get_next_request(&self) -> Option<PairingRequest> {
        let picnic_pairing::PairingRequest { path, body } = self.0.next_request()?;
        Some(PairingRequest { path, body })
    }

    /// Handles a response, and returns the delay before the next request, in milliseconds.
    #[wasm_bindgen(js_name = handleResponse)]
    pub fn handle_response(&self, status: u16, body: &[u8]) -> f64 {
        1000.0 * self.0.handle_response(status, body).as_secs_f64()
    }

    /// Handles a failed request, and returns the delay before the next one, in milliseconds.
    #[wasm_bindgen(js_name = handleFailure)]
    pub fn handle_failure(&self, cause: String) -> f64 {
        1000.0 * self.0.handle_failure(cause).as_secs_f64()
    }

    /// Returns the reason that no story has been received, or `None` while one is still expected.
    #[wasm_bindgen(js_name = getErrorText)]
    pub fn get_error_text(&self) -> Option<String> {
        match self.0.status() {
            PairingStatus::Disconnected(cause) => {
                Some(format!("The studio does not answer: {cause}"))
            }
            PairingStatus::Closed(reason) => Some(reason.to_owned()),
            PairingStatus::Connecting | PairingStatus::Paired => self.0.load_error(),
        }
    }

    /// If a story has been received, sets it on `launcher` and returns true.
    #[wasm_bindgen(js_name = applyStory)]
    pub fn apply_story(&self, launcher: &mut Launcher) -> Result<bool, JsError> {
        let has_story = self.0.has_reloaded_story();
        if has_story {
            launcher.use_paired_story(self.0.clone())?;
        }
        Ok(has_story)
    }
}
