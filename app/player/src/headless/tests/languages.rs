//! The choice of language, the parents' screens in Spanish, and the fonts.

use bevy::prelude::*;
use bevy::text::ComputedTextBlock;

use super::test_app::TestApp;
use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::{SCREEN_SIZE, create_config, load_story_assets};
use crate::input::{ButtonId, EraseTarget};
use crate::schedule::DeviceErrorToast;
use crate::session::{AppConfig, AppTexts, Settings, StoryCatalog};
use crate::ui::Menu;

const JAPANESE_FONT: &[u8] = include_bytes!("../../../../../tests/fixtures/fonts/japanese.ttf");

fn start_bears(phone: &FakeDevice, device_languages: &[&str], screen_size: Vec2) -> TestApp {
    let mut config = create_config(&["bears", "stuck-kite"]);
    config.device_languages = device_languages.iter().map(|&tag| tag.into()).collect();
    phone.start_app(&config, screen_size)
}

/// Returns a story in `language` whose only line is `line`. `fields` are added to its header.
fn create_story(language: &str, line: &str, fields: &str, files: &[(&str, &[u8])]) -> AppConfig {
    let story = format!(
        r#"(version: 1, title: "Small", mat: "meadow", language: "{language}", {fields}
        spots: {{here: (0, 0)}}, characters: {{Ann: (toy: rabbit, at: here)}},
        arcs: {{Talk: (steps: [Say(Ann, "{line}"), Say(Ann, "{line}"), Wait(60)])}})"#
    );
    let files = files
        .iter()
        .copied()
        .chain([("story.ron", story.as_bytes())]);
    let files = files.map(|(path, bytes)| (path.to_owned(), bytes.into()));
    AppConfig::new(load_story_assets("small", files.collect()))
}

fn open_menu(app: &mut TestApp, menu: Menu) {
    app.world_mut().resource_mut::<NextState<Menu>>().set(menu);
    app.run_for(0.6);
}

/// Returns the font, by its size in bytes, and the glyph ID of each glyph of the visible texts.
fn list_glyphs(app: &mut TestApp) -> Vec<(usize, u32)> {
    let (world, mut glyphs) = (app.world_mut(), Vec::new());
    let mut query = world.query::<(&ComputedTextBlock, &InheritedVisibility)>();
    for (block, _) in query.iter(world).filter(|entry| entry.1.get()) {
        for run in block.buffer().lines().flat_map(|line| line.runs()) {
            let ids = run.clusters().flat_map(|cluster| cluster.glyphs());
            glyphs.extend(ids.map(|glyph| (run.font().data.len(), glyph.id)));
        }
    }
    glyphs
}

#[test]
fn device_language_applies_until_a_parent_chooses() {
    let phone = FakeDevice::new();
    let mut app = start_bears(&phone, &["ca-ES", "es-MX", "en"], SCREEN_SIZE);
    assert!(app.has_text("Los dos osos") && app.has_text_containing("Adultos:"));
    // Another setting does not fix the language.
    open_menu(&mut app, Menu::GeneralSettings);
    app.press_button(ButtonId::Captions);
    app.run_for(2.0);
    let stored_file = phone.state().files[Settings::FILE_NAME].clone();
    assert!(!Settings::from_bytes(&stored_file).unwrap().has_captions);
    assert!(start_bears(&phone, &["en-GB", "es"], SCREEN_SIZE).has_text("The Two Bears"));

    app.press_button(ButtonId::NextPage);
    assert!(
        ["Idioma", "English", "Español"]
            .iter()
            .all(|text| app.has_text(text))
    );
    app.press_button(ButtonId::Language(0));
    assert!(app.has_text("Language"));
    app.run_for(2.0);
    assert!(start_bears(&phone, &["es"], SCREEN_SIZE).has_text("The Two Bears"));
}

#[test]
fn stored_language_keeps_its_meaning() {
    for (stored_code, device_language, expected_title, expected_screen_language) in [
        ("", "es", "The Two Bears", "en"),
        ("es", "en", "Los dos osos", "es"),
        ("de", "es", "The Two Bears", "es"),
    ] {
        let phone = FakeDevice::new();
        let file = format!("(version: 1, language: \"{stored_code}\")");
        (phone.state().files).insert(Settings::FILE_NAME.into(), file.into());
        let mut app = start_bears(&phone, &[device_language], SCREEN_SIZE);
        assert!(app.has_text(expected_title), "{stored_code:?}");
        assert_eq!(
            app.resource::<AppTexts>().language,
            expected_screen_language
        );
    }
}

#[test]
fn story_supplies_the_screens_of_its_language() {
    let po_file = "msgid \"Language\"\nmsgstr \"Język\"".as_bytes();
    let config = create_story("pl", "Cześć!", "", &[("languages/pl.po", po_file)]);
    let mut app = FakeDevice::new().start_app(&config, SCREEN_SIZE);
    open_menu(&mut app, Menu::StorySettings);
    app.save_screenshot("polish-settings");
    for expected_text in ["Język", "Polski", "English", "Start again"] {
        assert!(app.has_text(expected_text), "{:?}", app.list_texts());
    }
    assert!(!app.has_text("As written"));
}

#[test]
fn spanish_pages_fit_the_screen() {
    for screen_size in [SCREEN_SIZE, vec2(390.0, 664.0)] {
        let phone = FakeDevice::new();
        phone.state().access = None;
        let mut app = start_bears(&phone, &["es"], screen_size);
        let save_screenshot = |app: &mut TestApp, name: &str| {
            app.save_screenshot(&format!("spanish-{}-{name}", screen_size.x))
        };
        save_screenshot(&mut app, "shelf");
        let mut settings = app.world_mut().resource_mut::<Settings>();
        (settings.play_limit_minutes, settings.is_logging_enabled) = (10, true);
        phone.state().access = FakeDevice::new().state().access;
        app.press_button(ButtonId::Story(0));
        app.run_for(3.0);
        app.world_mut().write_message(DeviceErrorToast::SaveFailed);
        app.run_for(0.2);
        save_screenshot(&mut app, "toast");
        app.run_for(10.0);
        open_menu(&mut app, Menu::Drawer);
        save_screenshot(&mut app, "drawer");
        for menu in [
            Menu::Gate,
            Menu::GeneralSettings,
            Menu::StorySettings,
            Menu::EpisodeSettings,
            Menu::NameEntry,
            Menu::MoreSettings,
            Menu::Diagnostics,
            Menu::Confirmation(EraseTarget::Progress),
            Menu::Confirmation(EraseTarget::Log),
        ] {
            open_menu(&mut app, menu);
            save_screenshot(&mut app, &format!("{menu:?}"));
            assert_nodes_fit_their_parents(&mut app, menu);
        }
    }
}

fn assert_nodes_fit_their_parents(app: &mut TestApp, menu: Menu) {
    let world = app.world_mut();
    let mut nodes = world.query::<(&ComputedNode, &UiGlobalTransform)>();
    let mut parents = world.query::<&ChildOf>();
    let mut texts = world.query::<(Entity, &Text, &InheritedVisibility)>();
    for (entity, text, _) in texts.iter(world).filter(|entry| entry.2.get()) {
        let mut get_bounds = |entity| {
            let (node, transform) = nodes.get(world, entity).unwrap();
            Rect::from_center_size(transform.translation, node.size())
        };
        let (bounds, mut ancestor) = (get_bounds(entity), entity);
        while let Ok(child_of) = parents.get(world, ancestor) {
            ancestor = child_of.parent();
            let area = get_bounds(ancestor).inflate(2.0);
            assert_eq!(area.intersect(bounds), bounds, "{menu:?}: {text:?}");
        }
    }
}

#[test]
fn caption_has_no_missing_glyph_and_one_typeface() {
    let extended_size = picnic_locale::fonts::EXTENDED_FONT.len();
    let main_size = picnic_locale::fonts::MAIN_FONT.len();
    for (language, line, expected_font_sizes) in [
        ("es", "¿Jugamos, niño?", vec![main_size]),
        ("pl", "Zażółć gęślą jaźń!", vec![extended_size]),
        ("en", "Привет, давай играть!", vec![extended_size]),
        ("el", "Καλημέρα, αρκουδάκι!", vec![extended_size]),
        (
            "ja",
            "こんにちは、熊さん。Ann!",
            vec![JAPANESE_FONT.len(), main_size],
        ),
    ] {
        let fields = "fonts: [\"japanese.ttf\"],";
        let config = create_story(language, line, fields, &[("japanese.ttf", JAPANESE_FONT)]);
        let mut app = TestApp::from_config(config, 0, SCREEN_SIZE);
        app.run_for(1.2);
        app.save_screenshot(&format!("caption-{language}"));
        assert!(app.has_text(line), "{:?}", app.list_texts());
        assert_eq!(
            app.resource::<StoryCatalog>().current_story().fonts.len(),
            1
        );
        let (mut font_sizes, ids): (Vec<_>, Vec<_>) = list_glyphs(&mut app).into_iter().unzip();
        font_sizes.dedup();
        assert_eq!(font_sizes, expected_font_sizes, "{line}");
        assert!(!ids.contains(&0), "{line}");
    }
}
