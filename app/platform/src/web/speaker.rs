//! The browser's [`Speaker`], whose mixer runs in an `AudioWorklet`.

use anyhow::{Result, bail};
use picnic_audio::Controller;
use wasm_bindgen::prelude::*;

use crate::Speaker;

#[wasm_bindgen]
extern "C" {
    /// The `Speaker` of `web/src/speaker.ts`.
    #[derive(Clone)]
    pub(super) type WebSpeaker;
    /// Returns the reason if there is no sound.
    #[wasm_bindgen(method)]
    fn open(this: &WebSpeaker) -> Option<String>;
    #[wasm_bindgen(method, js_name = sendMessage)]
    fn send_message(this: &WebSpeaker, header: &[f64], samples: &[f32]);
    #[wasm_bindgen(method, js_name = hasStopped)]
    fn has_stopped(this: &WebSpeaker) -> bool;
    #[wasm_bindgen(method)]
    fn close(this: &WebSpeaker);
}

impl Speaker for WebSpeaker {
    fn open(&mut self) -> Result<Controller> {
        if let Some(cause) = WebSpeaker::open(self) {
            bail!(cause);
        }
        let speaker = self.clone();
        Ok(Controller::new_remote(move |header, samples| {
            speaker.send_message(&header, samples);
        }))
    }

    fn has_stopped(&mut self) -> bool {
        WebSpeaker::has_stopped(self)
    }

    fn close(&mut self) {
        WebSpeaker::close(self);
    }
}
