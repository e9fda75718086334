//! The version 1 store fixture loads completely.

use std::path::{Path, PathBuf};

use picnic_story::Log;

use super::small_stories::{open_window, read_log};
use super::test_support::stories::load_story_assets;
use crate::session::{EpisodeLibrary, Settings, StoryPause, StorySession};

fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/fixtures/v1")
        .join(name)
}

#[test]
fn version_1_store_loads_and_log_is_appended() {
    let directory = tempfile::tempdir().unwrap();
    for entry in get_fixture_path("store").read_dir().unwrap() {
        let entry = entry.unwrap();
        std::fs::copy(entry.path(), directory.path().join(entry.file_name())).unwrap();
    }
    let pack = std::fs::read(get_fixture_path("packs/dominoes.picnic")).unwrap();
    let loaded_story = load_story_assets("gift", picnic_assets::pack::read_pack(&pack).unwrap())
        .with_pack_save_name();
    let mut app = open_window(loaded_story, directory.path());
    assert!(!app.has_text_containing("could not be read"));

    let settings = app.resource::<Settings>();
    assert_eq!((settings.volume, settings.play_limit_minutes), (2, 30));
    assert_eq!(
        (&*settings.language, &*settings.director_name),
        ("es", "Zoé")
    );
    assert!(!settings.has_captions && settings.is_motion_reduced && settings.is_left_handed);
    assert!(
        settings.is_logging_enabled && settings.has_smiley_rating && settings.has_ladder_rating
    );

    let episodes = app.resource::<EpisodeLibrary>();
    let story = app.resource::<StorySession>().story();
    assert_eq!(episodes.iter_for_story(story).count(), 2);
    let released_text = std::fs::read_to_string(get_fixture_path("store/episodes.ron")).unwrap();
    assert_eq!(episodes.to_ron().unwrap(), released_text);

    // The save is of a game that has one tile laid and is waiting for the second.
    assert!(app.get_game_state().is_open() && app.get_transcript().is_empty());
    // The log's times are story time, which waits while the saved line is repeated.
    while app.resource::<StoryPause>().is_repeating_line {
        assert!(app.elapsed_seconds() < 20.0);
        app.step_frame();
    }
    app.run_for(1.0);
    app.press_button(app.find_tile_button(true));
    app.run_for(1.0);
    let released_entries = read_log(&get_fixture_path("store/log.ron"));
    let entries = read_log(&directory.path().join(Log::FILE_NAME));
    let (old_entries, new_entries) = entries.split_at(released_entries.len());
    assert_eq!(old_entries, released_entries);
    assert!(
        new_entries[0]["event"] == "start" && new_entries[1]["took"].as_f64().unwrap() > 1.0,
        "{new_entries:?}"
    );
}
