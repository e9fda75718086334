//! Title cards, the episode list and the rating scales.

use picnic_story::Log;

use super::test_app::TestApp;
use crate::input::{ButtonId, EraseTarget, RatingScale};
use crate::session::{EpisodeLibrary, EpisodeReplay, SessionControl};

fn read_stored_episodes(directory: &tempfile::TempDir) -> EpisodeLibrary {
    EpisodeLibrary::from_bytes(
        &std::fs::read(directory.path().join(EpisodeLibrary::FILE_NAME)).unwrap(),
    )
    .unwrap()
}

#[test]
fn episode_stores_director_name_and_replays_after_restart() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = TestApp::with_dominoes_stored_in(directory.path());
    assert!(app.find_button(ButtonId::Episodes).is_none());
    let keys = "zox".chars().map(ButtonId::Letter);
    let keys: Vec<_> = [ButtonId::NextPage, ButtonId::NextPage, ButtonId::EditName]
        .into_iter()
        .chain(keys)
        .chain([ButtonId::Backspace, ButtonId::Letter('e'), ButtonId::Accent])
        .collect();
    app.change_settings(&keys);
    app.play_episode();
    assert!(app.has_text("Directed by") && app.has_text("Zoé"));
    let episode = read_stored_episodes(&directory).episodes()[0].clone();
    assert_eq!(episode.director.as_deref(), Some("Zoé"));
    assert_eq!(episode.signature(), Some("rainbow"));
    app.skip_until(|session| session.has_ended());
    app.run_for(1.5);
    assert!(app.find_button(ButtonId::Episodes).is_some());
    drop(app);

    let mut app = TestApp::with_dominoes_stored_in(directory.path());
    app.change_settings(&[
        ButtonId::NextPage,
        ButtonId::NextPage,
        ButtonId::EditName,
        ButtonId::Backspace,
    ]);
    app.press_button(ButtonId::Episodes);
    assert!(app.has_text("by Zoé"));
    app.press_button(ButtonId::Episode(0));
    app.wait_for_titles();
    assert!(app.has_text("Zoé") && app.has_text(episode.title()));
    let save_text = SessionControl::scope(app.world_mut(), |session| session.to_save()).to_ron();
    let is_saved = save_text.contains(episode.scene_names().next().unwrap());
    assert!(
        !is_saved,
        "expected the save to hold the story's state, not the replay's"
    );
    app.press_button(ButtonId::StopReplay);
    assert!(app.resource::<EpisodeReplay>().episode().is_none());

    app.press_button(ButtonId::Episodes);
    app.press_button(ButtonId::Episode(0));
    assert!(app.resource::<EpisodeReplay>().episode().is_some());
    app.skip_until(|session| session.replayed_episode().is_none());
    assert!(!app.has_ended() && app.find_button(ButtonId::Episodes).is_some());
    assert_eq!(
        read_stored_episodes(&directory).episodes(),
        std::slice::from_ref(&episode)
    );

    let confirm = ButtonId::Confirm(EraseTarget::Episodes);
    app.change_settings(&[
        ButtonId::NextPage,
        ButtonId::NextPage,
        confirm,
        ButtonId::EraseEpisodes,
    ]);
    assert!(!directory.path().join(EpisodeLibrary::FILE_NAME).exists());
    assert!(app.find_button(ButtonId::Episodes).is_none());
}

#[test]
fn damaged_episode_file_is_backed_up_and_signature_replaces_missing_name() {
    let directory = tempfile::tempdir().unwrap();
    let damaged_text = "(version: 1, episodes: [\"(version: 1, tit\"])";
    std::fs::write(
        directory.path().join(EpisodeLibrary::FILE_NAME),
        damaged_text,
    )
    .unwrap();
    let mut app = TestApp::with_dominoes_stored_in(directory.path());
    app.play_episode();
    assert!(app.has_text("Directed by") && !app.has_text("you!"));
    assert_eq!(
        read_stored_episodes(&directory).episodes()[0].director,
        None
    );
    let backup = std::fs::read_to_string(directory.path().join("episodes.ron.unread"));
    assert_eq!(backup.unwrap(), damaged_text);
}

#[test]
fn rating_scales_follow_ending_and_are_logged() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = TestApp::with_dominoes_stored_in(directory.path());
    let [smiley, ladder] =
        [RatingScale::Smiley, RatingScale::Ladder].map(ButtonId::ToggleRatingScale);
    app.change_settings(&[ButtonId::NextPage, ButtonId::NextPage, smiley, ladder]);
    app.play_episode();
    app.skip_until(|session| session.has_ended());
    assert!(app.find_button(ButtonId::Restart).is_none());
    app.run_for(3.0);
    assert!(
        app.find_button(ButtonId::Submit).is_none(),
        "expected no submit button before a rating is selected"
    );
    for button in [ButtonId::Rating(2), ButtonId::Rating(6), ButtonId::Submit] {
        app.press_button(button);
    }
    assert!(app.has_text("How was it?"));
    // A rating screen has no idle timeout, unlike the drawer.
    app.run_for(16.0);
    app.press_button(ButtonId::Rating(5));
    app.press_button(ButtonId::Submit);
    assert!(app.find_button(ButtonId::Restart).is_some());

    let log = std::fs::read(directory.path().join(Log::FILE_NAME)).unwrap();
    let csv = Log::from_bytes(Log::FILE_NAME, &log).unwrap().to_csv();
    let rows: Vec<_> = csv.lines().rev().take(3).collect();
    let events = [",smiley,\"5\"", ",ladder,\"6\"", ",ending,"];
    assert!(
        rows.iter()
            .zip(events)
            .all(|(row, event)| row.contains(event)),
        "{csv}"
    );
}
