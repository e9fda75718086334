//! The mat's scenery: when it rises and folds, which mat it follows, and its taps.

use bevy::prelude::*;
use picnic_story::Story;
use picnic_vision::MarkerImage;

use super::scripted_phone::ScriptedPhone;
use super::test_app::TestApp;
use super::test_support::stories::{SCREEN_SIZE, STORY_NAMES, load_story_assets, read_story_files};
use crate::scene::{PieceState, Scenery};
use crate::schedule::SelectStory;
use crate::session::{AppConfig, LoadedStory, Settings, StorySession};
use crate::tracking::ViewProjection;
use crate::{HeadlessApp, RenderStatistics};

const PIECES: &str = "Scenery:
    the tree: box (-0.45, -0.35) to (-0.22, -0.07), sways, sound toot
    the fox: oval (0.26, 0.13) to (0.41, 0.25), breathes
    the pond: oval (0.22, -0.32) to (0.48, -0.1), ripples
    the daisy: box (-0.05, -0.03) to (0.05, 0.03)\n";
const TREE_CENTRE: Vec2 = Vec2::new(-0.335, -0.21);
const FOX_CENTRE: Vec2 = Vec2::new(0.335, 0.19);
const POND_CENTRE: Vec2 = Vec2::new(0.35, -0.21);
const SILENT_PLAY: &str = "Dialogue: Main\nStarts: at the beginning\n(Wait 600 seconds.)\nThe end";

fn load_story(declarations: &str) -> LoadedStory {
    let text = format!("Title: Test\n{declarations}\n{SILENT_PLAY}");
    let files = [("story.txt".to_owned(), text.as_bytes().into())];
    load_story_assets(declarations, files.into_iter().collect())
}

fn get_state(app: &TestApp, name: &str) -> Option<PieceState> {
    app.resource::<Scenery>().find_state(name).cloned()
}

fn get_rise(app: &TestApp, name: &str) -> f32 {
    get_state(app, name).map_or(0.0, |state| state.rise)
}

fn is_upright(app: &TestApp, name: &str) -> bool {
    (get_rise(app, name) - 1.0).abs() < 0.05
}

/// Returns the screen position of the mat point `point` on the piece `name`.
fn project_point(app: &TestApp, name: &str, point: Vec2) -> Vec2 {
    let world = get_state(app, name).unwrap().transform * Vec3::new(point.x, -point.y, 0.0);
    app.resource::<ViewProjection>().project(world)
}

fn start_risen(declarations: &str) -> ScriptedPhone {
    let mut phone = ScriptedPhone::start(load_story(declarations));
    phone.run_for(3.0);
    phone
}

#[test]
fn pieces_rise_in_order_with_overshoot_and_again_only_after_long_loss() {
    let mut phone = start_risen(PIECES);
    assert!(is_upright(&phone.app, "tree") && is_upright(&phone.app, "fox"));
    let mut lose_mat = |seconds| {
        (phone.has_anchor, phone.is_mat_measured) = (false, false);
        phone.run_for(seconds);
        (phone.has_anchor, phone.is_mat_measured) = (true, true);
        let record_frame = |_| {
            phone.run_for(0.04);
            ["tree", "fox"].map(|name| get_rise(&phone.app, name))
        };
        (0..75).map(record_frame).collect::<Vec<_>>()
    };
    assert!(lose_mat(5.0).iter().flatten().all(|&rise| rise > 0.95));

    let frames = lose_mat(25.0);
    assert_eq!(frames[0], [0.0; 2]);
    assert!(frames.iter().any(|&[tree, fox]| tree > 0.5 && fox == 0.0));
    assert!(frames.iter().any(|&[tree, _]| tree > 1.1));
    assert!(frames[74].iter().all(|rise| (rise - 1.0).abs() < 0.05));
}

#[test]
fn upright_piece_shows_its_part_of_the_picture() {
    let mut phone = start_risen(PIECES);
    let position = project_point(&phone.app, "fox", Vec2::new(0.37, 0.17));
    let image = phone.app.headless.render_frame().unwrap();
    let [red, green, blue] = image[position.as_uvec2().into()].0;
    assert!(
        red > 150 && green < red - 50 && blue < 90,
        "{red} {green} {blue}"
    );
}

#[test]
fn tap_moves_only_its_piece_plays_its_sound_and_changes_no_state() {
    let mut phone = start_risen(PIECES);
    let pieces = [
        ("tree", TREE_CENTRE),
        ("fox", FOX_CENTRE),
        ("pond", POND_CENTRE),
    ];
    for (tapped_name, centre) in pieces {
        phone.app.take_transcript();
        phone.mix_audio(3.0);
        phone
            .app
            .tap_at(project_point(&phone.app, tapped_name, centre));
        phone.run_for(0.35);
        // The tick of any tap ends within this time.
        phone.mix_audio(0.25);
        assert!(phone.mix_audio(0.1) > 0.01, "{tapped_name} is silent");
        for (name, _) in pieces {
            let is_responding = get_state(&phone.app, name).unwrap().response_seconds > 0.0;
            assert_eq!(is_responding, name == tapped_name, "{name}");
        }
        assert_eq!(phone.app.get_transcript(), "");
        phone.run_for(1.0);
    }
}

#[test]
fn tap_on_object_wins_over_scenery_behind_it() {
    let mut phone = start_risen(&format!(
        "{PIECES}Spots:\n  lawn: (-0.3, 0.06)\nProps:\n  the drum: at the lawn, size 0.2\n\
        Dialogue: Tapped\nStarts: when the drum is tapped\nThe end"
    ));
    let position = project_point(&phone.app, "tree", Vec2::new(-0.335, -0.1));
    assert!(is_upright(&phone.app, "tree"));
    phone.app.tap_at(position);
    assert_eq!(get_state(&phone.app, "tree").unwrap().response_seconds, 0.0);
    phone.run_for(1.0);
    assert!(phone.app.resource::<StorySession>().has_ended());
}

#[test]
fn piece_folds_for_face_behind_it_and_for_prop_on_its_hinge() {
    let phone = start_risen(&format!(
        "{PIECES}Spots:\n  wood: (-0.36, -0.16)\n  den: (0.335, 0.25)\n\
        Characters:\n  Ann: bear, at the wood, size 0.15\nProps:\n  the drum: at the den"
    ));
    assert_eq!(
        ["tree", "fox"].map(|name| get_rise(&phone.app, name)),
        [0.0; 2]
    );
    assert!(is_upright(&phone.app, "daisy"));
}

#[test]
fn piece_folds_while_card_lies_on_it() {
    let mut phone = start_risen(&format!(
        "{PIECES}Props:\n  the drum: in the tray\nSpots:\n  corner: (0.45, -0.3)\n\
        Cards:\n  the drum: honey, carries the corner"
    ));
    for (is_laid, expected_rise) in [(false, 1.0), (true, 0.0), (false, 1.0)] {
        phone.is_card_measured = is_laid;
        phone.run_for(4.0);
        assert!((get_rise(&phone.app, "daisy") - expected_rise).abs() < 0.05);
        assert!(is_upright(&phone.app, "tree"));
    }
}

#[test]
fn less_motion_keeps_pieces_upright_and_still() {
    let mut phone = start_risen(PIECES);
    phone
        .app
        .world_mut()
        .resource_mut::<Settings>()
        .is_motion_reduced = true;
    let [first, second] = [0.5, 0.7].map(|seconds| {
        phone.run_for(seconds);
        get_state(&phone.app, "tree").unwrap()
    });
    assert_eq!((first.rise, first.transform), (1.0, second.transform));
}

#[test]
fn story_on_another_mat_shows_only_that_mats_scenery() {
    let hilltop = "Mat: hilltop\nScenery:\n  the mill: box (-0.12, -0.3) to (-0.02, -0.13)";
    for (mat_story, played_story, expected) in [
        (PIECES, hilltop, [true, false]),
        ("Mat: meadow", hilltop, [false, false]),
        (PIECES, "Mat: hilltop", [false, false]),
    ] {
        let mut config = AppConfig::new(load_story(mat_story));
        config.add_story(load_story(played_story));
        let mut phone = ScriptedPhone::start_with_config(&config);
        phone.app.world_mut().write_message(SelectStory(1));
        phone.run_for(3.0);
        let story: &Story = phone.app.resource::<StorySession>().story();
        assert_eq!(story.mat.name, "hilltop");
        let actual = ["tree", "mill"].map(|name| get_rise(&phone.app, name) > 0.0);
        assert_eq!(actual, expected, "{mat_story}");
    }
}

#[test]
fn replaced_mat_has_no_scenery() {
    let mat = MarkerImage::decode(include_bytes!("../../../../../markers/orchard/orchard.png"));
    let mut phone = ScriptedPhone::start(load_story(PIECES).with_replaced_mat(mat.unwrap()));
    phone.run_for(3.0);
    assert_eq!(get_rise(&phone.app, "tree"), 0.0);
}

#[test]
fn built_in_scenery_stays_within_draw_call_and_triangle_budgets() {
    let measure = |loaded_story: LoadedStory| -> RenderStatistics {
        let mut config = AppConfig::new(loaded_story);
        config.window_size = Some(SCREEN_SIZE.as_uvec2().into());
        let mut headless = HeadlessApp::new(&config).unwrap();
        headless.capture_screenshot(default()).unwrap();
        headless.measure_rendering().unwrap()
    };
    for name in STORY_NAMES {
        let story = load_story_assets(name, read_story_files(name));
        let flat = measure(story.clone().with_replaced_mat(story.mat.clone()));
        let risen = measure(story);
        println!("{name}: {flat:?} without scenery, {risen:?} with it");
        assert!(
            risen.transparent_count > flat.transparent_count + 12,
            "{name}"
        );
        assert!(
            risen.draw_call_count <= (flat.draw_call_count + 6).min(100),
            "{name}"
        );
        assert!(risen.triangle_count <= 150_000, "{name}");
    }
}
