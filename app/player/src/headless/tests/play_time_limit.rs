//! Play time accumulates over a day, across restarts and settings changes.

use std::path::Path;

use super::small_stories::{SEA, load_dialogue, open_window};
use super::test_app::TestApp;
use crate::input::ButtonId;
use crate::session::{PlayTime, Settings};

const LIMIT_TICKS: u32 = 5 * 60 * 30;

fn open_with_limit(directory: &Path) -> TestApp {
    std::fs::write(
        directory.join(Settings::FILE_NAME),
        "(version: 1, minutes: 5)",
    )
    .unwrap();
    open_window(load_dialogue(SEA), directory)
}

fn get_seconds_played(app: &TestApp) -> u32 {
    app.resource::<PlayTime>().ticks / 30
}

#[test]
fn bedtime_persists_until_more_time_or_next_day() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = open_with_limit(directory.path());
    app.world_mut().resource_mut::<PlayTime>().ticks = 2 * LIMIT_TICKS;
    app.run_for(0.1);
    drop(app);
    let path = directory.path().join("play-time.ron");
    let expired_file = std::fs::read_to_string(&path).unwrap();

    let mut app = open_with_limit(directory.path());
    app.run_for(3.0);
    assert!(app.has_text_containing("Time to rest"));
    app.answer_gate(0);
    app.press_button(ButtonId::MoreTime);
    drop(app);
    assert_eq!(get_seconds_played(&open_with_limit(directory.path())), 0);

    std::fs::write(&path, expired_file.replace("day:\"2", "day:\"1")).unwrap();
    let app = open_with_limit(directory.path());
    assert!(!app.resource::<PlayTime>().is_expired() && get_seconds_played(&app) == 0);
}

#[test]
fn time_played_before_limit_is_shown_after_restart_and_deducted() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = open_window(load_dialogue(SEA), directory.path());
    app.run_for(65.0);
    drop(app);
    let mut app = open_window(load_dialogue(SEA), directory.path());
    app.press_button(ButtonId::Drawer);
    app.answer_gate(0);
    assert!(app.has_text("1 minute played today. No limit is set."));
    app.press_button(ButtonId::Minutes(5));
    assert!(app.has_text("1 minute played today. 4 minutes left."));

    let mut play_time = app.world_mut().resource_mut::<PlayTime>();
    (play_time.ticks, play_time.is_expired) = (LIMIT_TICKS, true);
    app.press_button(ButtonId::Minutes(10));
    assert!(app.has_text_containing("5 minutes left."));
}

#[test]
fn play_time_accumulates_across_restarts_limit_changes_and_windows() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = open_with_limit(directory.path());
    app.world_mut().resource_mut::<PlayTime>().ticks = 100 * 30;
    app.change_settings(&[5, 0, 10, 5].map(ButtonId::Minutes));
    app.run_for(1.1);
    let first_run_seconds = get_seconds_played(&app);
    assert!(
        (101..106).contains(&first_run_seconds),
        "{first_run_seconds}"
    );
    drop(app);

    let mut apps = [(); 2].map(|()| open_with_limit(directory.path()));
    for _ in 0..2 {
        for app in &mut apps {
            app.run_for(5.0);
        }
    }
    drop(apps);
    let total_seconds = get_seconds_played(&open_with_limit(directory.path()));
    assert!(
        (first_run_seconds + 18..=first_run_seconds + 23).contains(&total_seconds),
        "{first_run_seconds}, then {total_seconds}"
    );
}
