//! Passes the app's screen descriptions to the page, and the page's events to the app.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use picnic_player::UiHost;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Presents a `ScreenDescription` of `web/src/screen-description.d.ts`.
    #[wasm_bindgen(js_name = picnicPresentScreen)]
    fn present_page_screen(description_json: &str);
    /// Sets the page's language and texts.
    #[wasm_bindgen(js_name = picnicPresentTexts)]
    fn present_page_texts(language: &str, texts_json: &str);
    /// Starts the download of the extended font, and returns it once it has arrived.
    #[wasm_bindgen(js_name = picnicRequestFont)]
    fn request_font() -> Option<Vec<u8>>;
}

#[derive(Default)]
pub struct PageUiHost {
    events: Mutex<VecDeque<String>>,
    wake_app: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl PageUiHost {
    pub fn queue_event(&self, json: String) {
        self.lock_events().push_back(json);
        if let Some(wake_app) = self.wake_app.get() {
            wake_app();
        }
    }

    fn lock_events(&self) -> MutexGuard<'_, VecDeque<String>> {
        self.events.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl UiHost for PageUiHost {
    fn set_waker(&self, wake_app: Box<dyn Fn() + Send + Sync>) {
        self.wake_app.get_or_init(|| wake_app);
    }

    fn present_screen(&self, description_json: &str) {
        present_page_screen(description_json);
    }

    fn present_texts(&self, language: &str, texts_json: &str) {
        present_page_texts(language, texts_json);
    }

    fn fetch_extended_font(&self) -> Option<Vec<u8>> {
        request_font()
    }

    fn take_event(&self) -> Option<String> {
        self.lock_events().pop_front()
    }
}
