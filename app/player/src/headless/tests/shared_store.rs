//! Several windows, runs or stories on one store. None overwrites another's data.

use std::path::Path;

use picnic_story::{Input, Log};

use super::small_stories::{
    MOON, SEA, list_column, load_dialogue, load_pack, open_window, read_log, take_first_choice,
    wait_for_choice,
};
use super::test_app::TestApp;
use crate::input::{ButtonId, EraseTarget};
use crate::session::{EpisodeLibrary, LoadedStory, Settings, StorySession};

/// Loads a domino story with two scenes, whose episode is called `title`.
pub fn load_domino_story(title: &str) -> LoadedStory {
    let arcs = "(arcs: { Show: (steps: [Wait(2), Dominoes, Premiere, End(curtain)]) },
        dominoes: (count: 1, marks: [left, right], wings: [door], plan: {
            a: [(part: ConflictIntroduction, to: b, anchors: true)],
            b: [(part: Resolution, only: Resolving, to: c)], c: [] }),
        spots: { door: (0.4, 0) })";
    let scenes = format!(
        "Scene: {title} begins\nEpisode: {title}\nPlot: conflict introduction\nCast: Ann, Bob\n\nAnn: Oh.\n
        Scene: {title} ends\nEpisode: {title}\nResolves: {title} begins\nCast: Ann, Bob\n\nBob: Ah.\n"
    );
    load_pack(&[("show.ron", arcs), ("dialogues/scenes.txt", &scenes)])
}

fn play_episode(app: &mut TestApp) {
    app.wait_for_hand();
    app.run_for(0.8);
    app.press_button(app.find_tile_button(true));
    app.wait_for_titles();
}

fn list_stored_episodes(directory: &Path) -> Vec<String> {
    let bytes = std::fs::read(directory.join(EpisodeLibrary::FILE_NAME)).unwrap();
    let episodes = EpisodeLibrary::from_bytes(&bytes).unwrap();
    (episodes
        .episodes()
        .iter()
        .map(|episode| episode.title().to_owned()))
    .collect()
}

fn write_old_episodes(directory: &Path, count: usize) {
    let format_episode = |number| {
        format!(r#"(version: 1, story: "Other", title: "Old {number}", scenes: [("A", [])])"#)
    };
    let episodes: Vec<_> = (1..=count).map(format_episode).collect();
    let text = format!("(version: 1, episodes: {episodes:?})");
    std::fs::write(directory.join(EpisodeLibrary::FILE_NAME), text).unwrap();
}

#[test]
fn two_windows_merge_episodes_without_loss() {
    let directory = tempfile::tempdir().unwrap();
    write_old_episodes(directory.path(), 24);
    let mut apps =
        ["Boats", "Kites"].map(|title| open_window(load_domino_story(title), directory.path()));
    apps.iter_mut().for_each(play_episode);
    let titles = list_stored_episodes(directory.path());
    assert_eq!(titles.len(), 26);
    assert_eq!(
        [&titles[0], &titles[1], &titles[25]],
        ["Kites", "Boats", "Old 24"]
    );

    // The two stories have one title, and each shows only the episode that it can replay.
    let [first_app, _] = &mut apps;
    first_app.run_for(1.1);
    let episodes = first_app.resource::<EpisodeLibrary>();
    let story = first_app.resource::<StorySession>().story();
    assert_eq!(episodes.episodes().len(), 26);
    assert!(
        episodes
            .iter_for_story(story)
            .map(|episode| episode.title())
            .eq(["Boats"])
    );
}

#[test]
fn episode_erase_needs_confirmation_and_is_not_undone_by_other_window() {
    let directory = tempfile::tempdir().unwrap();
    write_old_episodes(directory.path(), 3);
    let [mut app, mut other_app] =
        ["Boats", "Kites"].map(|title| open_window(load_domino_story(title), directory.path()));
    app.press_button(ButtonId::Drawer);
    app.answer_gate(0);
    app.press_button(ButtonId::NextPage);
    app.press_button(ButtonId::NextPage);
    let erase_position = app
        .find_button(ButtonId::Confirm(EraseTarget::Episodes))
        .unwrap();
    for _ in 0..3 {
        app.tap_at(erase_position);
        app.run_for(0.6);
    }
    assert!(app.has_text("Erase all 3 episodes?"));
    app.save_screenshot("confirm-erasure");
    app.press_button(ButtonId::Cancel);
    assert_eq!(list_stored_episodes(directory.path()).len(), 3);

    app.press_button(ButtonId::Confirm(EraseTarget::Episodes));
    app.press_button(ButtonId::EraseEpisodes);
    assert!(app.has_text("None yet"));
    play_episode(&mut other_app);
    assert_eq!(list_stored_episodes(directory.path()), ["Kites"]);
}

#[test]
fn two_windows_merge_settings_and_logs() {
    let directory = tempfile::tempdir().unwrap();
    let [mut sea_app, mut moon_app] =
        [SEA, MOON].map(|play| open_window(load_dialogue(play), directory.path()));
    // Neither window runs a frame between the two changes.
    sea_app
        .world_mut()
        .resource_mut::<Settings>()
        .is_logging_enabled = true;
    moon_app.world_mut().resource_mut::<Settings>().volume = 1;
    sea_app.step_frame();
    moon_app.step_frame();
    sea_app.run_for(1.1);
    let stored_settings =
        Settings::from_bytes(&std::fs::read(directory.path().join(Settings::FILE_NAME)).unwrap());
    for settings in [
        &stored_settings.unwrap(),
        sea_app.resource(),
        moon_app.resource(),
    ] {
        assert_eq!((settings.is_logging_enabled, settings.volume), (true, 1));
    }

    take_first_choice(&mut sea_app);
    take_first_choice(&mut moon_app);
    take_first_choice(&mut sea_app);
    let mut entries = read_log(&directory.path().join(Log::FILE_NAME));
    entries.retain(|entry| entry["event"] == "choice");
    assert_eq!(
        list_column(&entries, "beat"),
        ["Sea/Boat", "Moon/Crater", "Sea/Shore"]
    );
}

#[test]
fn damaged_settings_are_backed_up_before_new_ones_replace_them() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(
        directory.path().join(Settings::FILE_NAME),
        "(volume: 2, cap",
    )
    .unwrap();
    let mut app = open_window(load_dialogue(SEA), directory.path());
    assert_eq!(app.resource::<Settings>(), &Settings::default());
    app.change_settings(&[ButtonId::LeftHanded]);
    let read_file = |name| std::fs::read_to_string(directory.path().join(name)).unwrap();
    assert_eq!(read_file("settings.ron.unread"), "(volume: 2, cap");
    assert!(read_file(Settings::FILE_NAME).contains("left_handed: true"));
}

#[test]
fn same_title_packs_have_separate_saves_that_survive_edits() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = open_window(load_dialogue(SEA), directory.path());
    take_first_choice(&mut app);
    app.run_for(1.1);
    drop(app);
    let mut app = open_window(load_dialogue(MOON), directory.path());
    assert!(app.get_transcript().contains("Off to the moon."));
    app.run_for(1.1);
    drop(app);

    let edited_play = SEA.replace("Ashore.", "Dry land!");
    for play in [SEA, &edited_play] {
        let mut app = open_window(load_dialogue(play), directory.path());
        let ButtonId::StoryInput(Input::Choose(choice)) = wait_for_choice(&mut app) else {
            unreachable!()
        };
        assert_eq!(
            app.resource::<StorySession>()
                .story()
                .get_choice_target_name(choice),
            "Sea/Shore"
        );
        assert!(!app.get_transcript().contains("Off to sea."));
    }
}

#[test]
fn idle_window_loads_progress_of_other_window() {
    let directory = tempfile::tempdir().unwrap();
    let mut idle_app = open_window(load_dialogue(SEA), directory.path());
    let mut active_app = open_window(load_dialogue(SEA), directory.path());
    take_first_choice(&mut active_app);
    active_app.run_for(1.1);
    drop(active_app);
    // One long frame, as when a hidden tab is shown again.
    let pause = bevy::time::TimeUpdateStrategy::ManualDuration(std::time::Duration::from_secs(60));
    let clock = std::mem::replace(&mut *idle_app.world_mut().resource_mut(), pause);
    idle_app.step_frame();
    idle_app.world_mut().insert_resource(clock);
    take_first_choice(&mut idle_app);
    assert!(
        idle_app.get_transcript().contains("-- Sea/Shore"),
        "{}",
        idle_app.get_transcript()
    );
}
