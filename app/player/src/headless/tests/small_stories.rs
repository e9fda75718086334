//! Stories of a few lines, all titled "My story" and on the meadow, for tests of persistence.

use std::path::Path;

use bevy::prelude::*;
use picnic_story::{Input, Log};

use super::test_app::TestApp;
use super::test_support::stories::load_story_assets;
use crate::input::ButtonId;
use crate::session::{LoadedStory, StorySession};

/// Small, so that a test with several windows is quick.
const WINDOW_SIZE: Vec2 = Vec2::new(640.0, 360.0);

const WORLD: &str = r#"(version: 1, title: "My story", mat: "meadow",
    spots: { left: (-0.15, 0), right: (0.15, 0) },
    characters: { Ann: (toy: bear, at: left), Bob: (toy: owl, at: right) },
    props: { pot: (toy: honey_pot, at: Away), ball: (toy: beach_ball, at: Player) })"#;

pub const SEA: &str = "Dialogue: Sea\nStarts: at the beginning
    Ann: Off to sea.\n* (pot) Row? -> Boat
    Beat: Boat\nAnn: In the boat.\n* (pot) Land? -> Shore
    Beat: Shore\nAnn: Ashore.\nThe end: landed";

pub const MOON: &str = "Dialogue: Moon\nStarts: at the beginning
    Ann: Off to the moon.\n* (pot) Land? -> Crater
    Beat: Crater\nAnn: Dusty.\nThe end: landed";

/// Loads [`WORLD`] with `files`, under a pack's save name.
pub fn load_pack(files: &[(&str, &str)]) -> LoadedStory {
    let files = [("story.ron", WORLD)]
        .into_iter()
        .chain(files.iter().copied());
    let files = files.map(|(path, text)| (path.to_owned(), text.as_bytes().into()));
    load_story_assets("pack", files.collect()).with_pack_save_name()
}

pub fn load_dialogue(play: &str) -> LoadedStory {
    load_pack(&[("dialogues/play.txt", play)])
}

/// Starts the app on the store in `directory`, and runs it for 0.5 s.
pub fn open_window(loaded_story: LoadedStory, directory: &Path) -> TestApp {
    let mut app = TestApp::from_loaded_story(loaded_story, 1, WINDOW_SIZE);
    app.attach_storage(directory);
    app.run_for(0.5);
    app
}

/// Waits for a choice, and returns the button of the first.
pub fn wait_for_choice(app: &mut TestApp) -> ButtonId {
    app.skip_until(|session| !session.view().choices().is_empty());
    ButtonId::StoryInput(Input::Choose(
        app.resource::<StorySession>().view().choices()[0],
    ))
}

pub fn take_first_choice(app: &mut TestApp) {
    let button = wait_for_choice(app);
    app.press_button(button);
}

/// Returns the entries of the log file at `path`, as in its JSON export.
pub fn read_log(path: &Path) -> Vec<serde_json::Value> {
    let log = Log::from_bytes(Log::FILE_NAME, &std::fs::read(path).unwrap()).unwrap();
    let json: serde_json::Value = serde_json::from_str(&log.to_json()).unwrap();
    json["entries"].as_array().unwrap().clone()
}

pub fn list_column(entries: &[serde_json::Value], column: &str) -> Vec<String> {
    let get_cell = |entry: &serde_json::Value| entry[column].as_str().unwrap().to_owned();
    entries.iter().map(get_cell).collect()
}
