//! The browser entry point, called by `web/src/launch.ts`.

use std::sync::Arc;

use picnic_locale::{Message, message};
use picnic_platform::web::{WebDevice, create_device};
use picnic_player::{AppConfig, LoadedStory, PackImport, ShelfStyle, StartRequest};
use wasm_bindgen::prelude::*;

use crate::bundle::{Bundle, collect_app_config};
use crate::web_feed::{DownloadedStory, PageFeed};
use crate::web_ui::PageUiHost;

#[wasm_bindgen]
extern "C" {
    /// Dispatches a transcript line as a `window` event.
    #[wasm_bindgen(js_name = picnicEmitTranscriptLine)]
    fn emit_transcript_line(line: &str);
    /// Releases the devices and shows a fatal error.
    #[wasm_bindgen(js_name = picnicStop)]
    fn stop_with_error(cause: &str);
    /// Shows the page's dialog for packs. Safari opens a file picker only from inside a tap.
    #[wasm_bindgen(js_name = picnicShowPackDialog)]
    fn show_pack_dialog();
}

const PACK_INSTRUCTIONS: Message = message!(
    "A story from a writer comes as one file, whose name ends in .picnic. It stays on this device."
);

/// Collects the stories' files, starts the app, and passes it the stories that arrive later.
#[wasm_bindgen]
pub struct Launcher {
    bundle: Bundle,
    feed: Arc<PageFeed>,
    ui_host: Arc<PageUiHost>,
    shelf_style: ShelfStyle,
    /// The opened packs, oldest first.
    packs: Vec<LoadedStory>,
    /// A configuration that replaces the bundle's stories.
    override_config: Option<AppConfig>,
}

#[wasm_bindgen]
impl Launcher {
    /// Creates a launcher. `paths` lists at least the built-in markers.
    #[wasm_bindgen(constructor)]
    pub fn new(paths: Vec<String>) -> Self {
        Self {
            bundle: Bundle::new(paths),
            feed: Arc::default(),
            ui_host: Arc::default(),
            shelf_style: ShelfStyle::default(),
            packs: Vec::new(),
            override_config: None,
        }
    }

    /// Offers the story `name`, before or after the app starts. `paths` lists all its files, of
    /// which the required ones and its markers must have been inserted.
    #[wasm_bindgen(js_name = addStory)]
    pub fn add_story(&mut self, name: String, shelf_position: usize, paths: Vec<String>) {
        self.bundle.add_paths(paths);
        self.feed.lock_queue().stories.push(DownloadedStory {
            bundle: self.bundle.clone(),
            name,
            shelf_position,
        });
    }

    /// Leaves the opening screen, as a tap on the book of the story `name` or beside the books does.
    #[wasm_bindgen(js_name = requestStart)]
    pub fn request_start(&self, name: Option<String>) {
        self.feed.lock_queue().start_request = Some(StartRequest { save_name: name });
    }

    /// Adds the fetched file `path`.
    #[wasm_bindgen(js_name = insertFile)]
    pub fn insert_file(&self, path: String, bytes: Vec<u8>) {
        self.bundle.insert_file(path, bytes.into());
    }

    /// Checks a pack, and returns its story's title.
    #[wasm_bindgen(js_name = readPackTitle)]
    pub fn read_pack_title(&self, name: &str, pack: &[u8]) -> Result<String, JsError> {
        let story = self.bundle.open_pack(name, pack).map_err(to_js_error)?;
        Ok(story.story().title.clone())
    }

    /// Adds a pack's story to the front of the catalog before the app starts, and returns its title.
    #[wasm_bindgen(js_name = openPack)]
    pub fn open_pack(&mut self, name: &str, pack: &[u8]) -> Result<String, JsError> {
        let story = self.bundle.open_pack(name, pack).map_err(to_js_error)?;
        Ok(self.packs.push_mut(story).story().title.clone())
    }

    /// Passes the running app a `HostEvent` of `web/src/screen-description.d.ts`.
    #[wasm_bindgen(js_name = sendUiEvent)]
    pub fn send_ui_event(&self, json: String) {
        self.ui_host.queue_event(json);
    }

    /// Sets the shelf's heading, and its `sky_colour` as `0xRRGGBB`, before the app starts.
    #[wasm_bindgen(js_name = setShelfStyle)]
    pub fn set_shelf_style(&mut self, title: String, sky_colour: u32) {
        let [_, sky_colour @ ..] = sky_colour.to_be_bytes();
        self.shelf_style = ShelfStyle { title, sky_colour };
    }

    /// Starts the app, which then runs from the browser's own loop.
    pub fn start(&mut self, web_device: &WebDevice, seed: u32) -> Result<(), JsError> {
        let config = self
            .override_config
            .take()
            .map_or_else(|| self.create_default_config(), Ok);
        let mut config = config.map_err(to_js_error)?;
        config.seed = seed.into();
        config.ui_host = Some(self.ui_host.clone());
        config.shelf_style = self.shelf_style.clone();
        picnic_player::play_on_phone(config, create_device(web_device), emit_transcript_line)
            .map_err(to_js_error)?;
        // winit suppresses the wasm trap that follows a panic. Bevy's panic hook is already
        // installed.
        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            previous_hook(panic);
            stop_with_error(&panic.to_string());
        }));
        Ok(())
    }
}

impl Launcher {
    fn create_default_config(&mut self) -> anyhow::Result<AppConfig> {
        let mut stories = std::mem::take(&mut self.feed.lock_queue().stories);
        // The first is current until another is chosen, so the order of download must not matter.
        stories.sort_by_key(|story| story.shelf_position);
        let mut config = collect_app_config(stories.into_iter().map(DownloadedStory::load))?;
        config.story_feed = Some(self.feed.clone());
        self.packs
            .drain(..)
            .for_each(|story| config.prepend_story(story));
        config.pack_import = Some(PackImport {
            status_lines: vec![PACK_INSTRUCTIONS],
            open_file_picker: Some(show_pack_dialog),
        });
        #[cfg(feature = "designer")]
        {
            config.designer = Some(picnic_player::DesignerConfig::default());
        }
        Ok(config)
    }

    /// Plays only the story received over `link`.
    #[cfg(feature = "designer")]
    pub(crate) fn use_paired_story(
        &mut self,
        link: picnic_pairing::PairingClient,
    ) -> Result<(), JsError> {
        let bundle = self.bundle.clone();
        let config = AppConfig::from_studio_link(link, move |story| {
            bundle.load_external_story(&story.name, story.files)
        });
        self.override_config = Some(config.map_err(to_js_error)?);
        Ok(())
    }
}

fn to_js_error(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}
