//! The album, the stickers that appear during a story, and their storage.

use bevy::prelude::*;
use picnic_platform::PermissionStatus;
use picnic_story::{Id, Input};

use super::small_stories::{load_pack, open_window};
use super::test_app::TestApp;
use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::{SCREEN_SIZE, STORY_NAMES, create_config, load_story_assets};
use crate::input::{ButtonId, EraseTarget, HitAreas};
use crate::scene::MIN_TOUCH_TARGET_PIXELS;
use crate::schedule::AppScreen;
use crate::session::{AppConfig, LoadedStory, SessionControl, StorySession};
use crate::ui::{Menu, StickerRoot};

const PHONE_SIZE: Vec2 = Vec2::new(750.0, 342.0);
const PLAY: &str = "Stickers:
    Landed: the pot, titled Safe landing
    Sunk: circle
    Big ears: Ann
    Hoot: Bob
When Ann is tapped: (Earn Big ears.)
When Bob is tapped: (Earn Hoot.)
Dialogue: Sea\nStarts: at the beginning
Ann: Off to sea, and what a very long way it is to the other side.
* (pot) Land? -> Shore\n* (ball) Dive? -> Deep
Beat: Shore\nThe end: Landed\nBeat: Deep\nThe end: Sunk";
const SPANISH: &str = "msgid \"Big ears\"\nmsgstr \"Orejas grandes\"";

fn load_story() -> LoadedStory {
    load_pack(&[("dialogues/play.txt", PLAY), ("languages/es.po", SPANISH)])
}

/// Returns the title of each sticker on the screen, and whether its picture is shown.
fn list_stickers(app: &mut TestApp) -> Vec<(String, bool)> {
    let world = app.world_mut();
    let mut roots = world.query::<(&StickerRoot, &InheritedVisibility)>();
    let story = world.resource::<StorySession>().story();
    let mut stickers: Vec<_> = (roots.iter(world).filter(|entry| entry.1.get()))
        .map(|(root, _)| {
            let has_picture = world
                .get::<InheritedVisibility>(root.picture)
                .unwrap()
                .get();
            (story.stickers[root.key.1].title.clone(), has_picture)
        })
        .collect();
    stickers.sort();
    stickers
}

fn list_earned_names(app: &TestApp) -> Vec<&str> {
    let session = app.resource::<StorySession>();
    let names = session.story().stickers.names();
    names
        .filter(|name| session.get_stickers().contains(name))
        .collect()
}

fn tap_object(app: &mut TestApp, name: &str) {
    SessionControl::scope(app.world_mut(), |session| {
        let object = session.story().objects.find(name).unwrap();
        assert!(session.try_input(Input::Tap(object)));
    });
}

fn press_and_wait(app: &mut TestApp, button: ButtonId) {
    app.press_button(button);
    app.run_for(0.6);
}

#[test]
fn secret_appears_clear_of_faces_while_the_story_continues() {
    let mut app = TestApp::from_loaded_story(load_story(), 1, PHONE_SIZE);
    app.wait_for_transcript("Off to sea");
    app.tap_at(app.find_target("Ann"));
    app.run_for(0.7);
    app.save_screenshot("album-secret");
    assert_eq!(list_stickers(&mut app), [("Big ears".to_owned(), true)]);
    let title_centre = app.find_text_bounds("Big ears").center();
    for name in ["Ann", "Bob"] {
        assert!(
            (app.find_target(name).x - title_centre.x).abs() > 120.0,
            "{name}"
        );
    }
    app.wait_for_transcript("The pictures are");
    app.run_for(3.0);
    assert_eq!(list_stickers(&mut app), []);

    app.tap_at(app.find_target("Ann"));
    app.run_for(0.7);
    assert_eq!(
        list_stickers(&mut app),
        [],
        "expected no second celebration"
    );
}

#[test]
fn ending_shows_its_sticker_which_opens_the_album() {
    let mut app = TestApp::from_loaded_story(load_story(), 1, PHONE_SIZE);
    super::small_stories::take_first_choice(&mut app);
    app.run_for(2.0);
    app.save_screenshot("album-ending");
    assert_eq!(list_stickers(&mut app), [("Safe landing".to_owned(), true)]);
    press_and_wait(&mut app, ButtonId::Album);
    let has_pictures: Vec<_> = list_stickers(&mut app)
        .iter()
        .map(|entry| entry.1)
        .collect();
    assert_eq!(has_pictures, [false, false, true, false]);

    app.run_for(2.0);
    let mut peaks = Vec::new();
    for (index, expected_title) in [(1, false), (0, true)] {
        app.press_button(ButtonId::Sticker(0, Id::new(index)));
        app.max_peak = 0.0;
        app.run_for(0.1);
        peaks.push(app.max_peak);
        assert_eq!(app.has_text_containing("Safe landing"), expected_title);
        assert!(!app.has_text_containing("Sunk"));
    }
    assert!(peaks[1] > 0.01 && peaks[1] > 4.0 * peaks[0], "{peaks:?}");
    app.save_screenshot("album-tapped");
    press_and_wait(&mut app, ButtonId::Close);
    assert!(app.find_button(ButtonId::Restart).is_some());
}

#[test]
fn album_opens_from_the_shelf_with_sound_and_without_the_camera() {
    let phone = FakeDevice::new();
    phone.state().access = None;
    let mut config = AppConfig::new(load_story());
    config.language = Some("es".into());
    let mut app = phone.start_app(&config, PHONE_SIZE);
    tap_object(&mut app, "Ann");
    assert!(phone.state().mixer.is_none());
    press_and_wait(&mut app, ButtonId::Album);
    assert!(phone.state().mixer.is_some());
    app.press_button(ButtonId::Sticker(0, Id::new(2)));
    assert!(app.has_text_containing("Orejas grandes"));
    press_and_wait(&mut app, ButtonId::Close);
    assert_eq!(*app.resource::<State<Menu>>(), Menu::Closed);
    assert_eq!(*app.resource::<State<AppScreen>>(), AppScreen::Opening);
    assert!(phone.state().mixer.is_none() && phone.state().access.is_none());
}

/// Loads a story with 30 secrets. It earns two in every three at its start.
fn load_full_story() -> LoadedStory {
    let pictures = "bear,kite,owl,drum,star,bee,apple,duck,circle,rabbit".split(',');
    let rows =
        (pictures.cycle().zip(0..30)).map(|(picture, index)| format!("    S{index}: {picture}\n"));
    let steps = (0..30).map(|index| match index % 3 {
        0 => format!("If Ann feels sad: (Earn S{index}.)\n"),
        _ => format!("(Earn S{index}.)\n"),
    });
    let text = format!(
        "Title: Thirty\nCharacters:\n    Ann: fox, at the left\nStickers:\n{}\
        Dialogue: Main\nStarts: at the beginning\n{}Ann: Done.",
        String::from_iter(rows),
        String::from_iter(steps)
    );
    load_story_assets(
        "thirty",
        [("story.txt".to_owned(), text.as_bytes().into())]
            .into_iter()
            .collect(),
    )
}

#[test]
fn pages_show_every_sticker_of_every_story_once() {
    let mut config = create_config(&STORY_NAMES);
    config.prepend_story(load_full_story());
    let total_count: usize = (config.stories.iter())
        .map(|entry| entry.story.stickers.len())
        .sum();
    for screen in [PHONE_SIZE, SCREEN_SIZE.yx(), Vec2::new(1024.0, 768.0)] {
        let phone = FakeDevice::new();
        phone.state().access = Some(PermissionStatus::NoCamera);
        let mut app = phone.start_app(&config, screen);
        app.tap_at(app.find_button(ButtonId::Story(0)).unwrap());
        app.wait_for_transcript("Ann: Done");
        press_and_wait(&mut app, ButtonId::Drawer);
        press_and_wait(&mut app, ButtonId::StoryPicker);
        app.save_screenshot(&format!("album-{}-shelf", screen.x));
        let album_bounds = (app.resource::<HitAreas>().iter())
            .find(|area| area.button == ButtonId::Album)
            .unwrap()
            .get_bounds();
        assert!(
            album_bounds.size().min_element() >= MIN_TOUCH_TARGET_PIXELS,
            "{album_bounds:?}"
        );

        press_and_wait(&mut app, ButtonId::Album);
        let mut buttons = Vec::new();
        for page_index in 0.. {
            let page_buttons: Vec<_> = (app.resource::<HitAreas>().iter_buttons())
                .filter(|entry| matches!(entry.0, ButtonId::Sticker(..)))
                .inspect(|(_, (_, radius))| assert!(*radius > 40.0, "{screen}: {radius}"))
                .map(|entry| entry.0)
                .collect();
            if buttons.contains(&page_buttons[0]) {
                break;
            }
            app.save_screenshot(&format!("album-{}-page-{page_index}", screen.x));
            buttons.extend(page_buttons);
            press_and_wait(&mut app, ButtonId::NextAlbumPage);
        }
        assert_eq!(buttons.len(), total_count);
    }
}

#[test]
fn two_windows_merge_stickers_and_only_a_parent_erases_them() {
    let directory = tempfile::tempdir().unwrap();
    let mut apps = [(); 2].map(|()| open_window(load_story(), directory.path()));
    let run_both = |apps: &mut [TestApp; 2]| {
        (0..2).for_each(|_| apps.iter_mut().for_each(|app| app.run_for(1.1)));
    };
    tap_object(&mut apps[0], "Ann");
    tap_object(&mut apps[1], "Bob");
    run_both(&mut apps);
    let read_stored_names =
        || list_earned_names(&open_window(load_story(), directory.path())).join(", ");
    assert_eq!(read_stored_names(), "Big ears, Hoot");

    for (target, button, expected_count) in [
        (EraseTarget::Progress, ButtonId::EraseProgress, 2),
        (EraseTarget::History, ButtonId::EraseHistory, 0),
    ] {
        let app = &mut apps[0];
        app.press_button(ButtonId::Drawer);
        app.answer_gate(0);
        app.press_button(ButtonId::NextPage);
        app.press_button(ButtonId::Confirm(target));
        assert_eq!(app.has_text_containing("stickers"), expected_count == 0);
        app.press_button(button);
        run_both(&mut apps);
        assert!(
            apps.iter()
                .all(|app| list_earned_names(app).len() == expected_count)
        );
    }
    assert_eq!(read_stored_names(), "");
}
