//! A host that presents part of the UI with elements of its own.

/// A web page, which shows the parents' pages as HTML and exposes the other screens to keyboards and
/// screen readers. `web/src/screen-description.d.ts` declares the JSON in both directions.
pub trait UiHost: Send + Sync {
    /// Called once. The host must call `wake_app` after it queues an event.
    fn set_waker(&self, wake_app: Box<dyn Fn() + Send + Sync>);

    /// Called whenever the screen's description changes.
    fn present_screen(&self, description_json: &str);

    /// Called whenever the app's language changes, with its tag and its texts by their English.
    fn present_texts(&self, language: &str, texts_json: &str);

    /// Starts the download of the extended font, and returns it once it has arrived. Called in every
    /// frame from when a text needs it until then.
    fn fetch_extended_font(&self) -> Option<Vec<u8>>;

    /// Returns the oldest queued event, as JSON.
    fn take_event(&self) -> Option<String>;
}
