//! Imported glTF models, checked by the pixels that they cover.

#[path = "../../../../gltf/tests/gltf/builder.rs"]
mod builder;

use std::sync::Arc;

use bevy::prelude::*;
use builder::GltfBuilder;
use image::RgbImage;
use picnic_compiler::compile_story;
use picnic_gltf::Models;
use picnic_story::{Script, Story};
use picnic_vision::MarkerImage;
use serde_json::json;

use super::staging::get_transform;
use super::test_app::TestApp;
use crate::session::{AppConfig, LoadedStory};
use crate::{ContactSheet, ContactSheetRenderer, HeadlessApp};

const STORY: &str = r#"(
    version: 1, title: "Post", mat: "meadow",
    toys: { post: (model: "Tall Post.glb") },
    gestures: { roar: (seconds: 2), leap: (seconds: 2, keys: [(0.5, (hop: 0.4))]) },
    spots: { middle: (0, 0.1) },
    characters: { Post: (toy: post, at: middle) },
    props: { peg: (toy: post, at: Away) },
    arcs: { Main: (steps: [
        Wait(2), Act(Post, roar), Act(Post, leap), Say(Post, "(about peg) Here is a peg for you."),
    ]) },
)"#;

/// The model is magenta and blue. Neither colour occurs on the mat or the table.
fn is_magenta([red, green, blue]: [u8; 3]) -> bool {
    green < 70 && red.min(blue) > 130
}

fn is_blue([red, green, blue]: [u8; 3]) -> bool {
    red.max(green) < 70 && blue > 130
}

/// Returns the count and centroid of the pixels that match `is_colour`.
fn measure_region(image: &RgbImage, is_colour: fn([u8; 3]) -> bool) -> (f32, Vec2) {
    let pixels = image
        .enumerate_pixels()
        .filter(|pixel| is_colour(pixel.2.0));
    let sum: Vec3 = pixels.map(|(x, y, _)| UVec3::new(x, y, 1).as_vec3()).sum();
    (sum.z, sum.xy() / sum.z)
}

/// Loads a story, with a model from `build_model` for each of `paths`.
fn load_story(
    text: &str,
    paths: &[&str],
    build_model: impl Fn(&str) -> GltfBuilder,
) -> (Story, Models) {
    let story = compile_story("post", [("story.ron", text.as_bytes())]).unwrap();
    let models =
        Models::load(&story, "post", paths, |path| Ok(build_model(path).to_glb())).unwrap();
    (story, models)
}

fn create_headless((story, models): (Story, Models)) -> HeadlessApp {
    let mat = MarkerImage::decode(include_bytes!("../../../../../markers/meadow/meadow.png"));
    let loaded_story = LoadedStory::new(Arc::new(story), mat.unwrap(), Vec::new());
    let mut config = AppConfig::new(loaded_story.with_models(models));
    config.window_size = Some([640, 360]);
    HeadlessApp::new(&config).unwrap()
}

#[test]
fn model_renders_and_plays_own_and_puppet_gestures() {
    let mut headless = create_headless(load_story(STORY, &["tall post.GLB"], |_| {
        GltfBuilder::with_skinned_post()
    }));
    headless.start_script(Script::default());
    let mut measure_after = |frame_count: u32| {
        (1..frame_count).for_each(|_| headless.advance_frame().unwrap());
        let image = headless.render_frame().unwrap();
        [is_magenta, is_blue].map(|colour| measure_region(&image, colour))
    };

    let [
        (top_pixel_count, top_centre),
        (base_pixel_count, base_centre),
    ] = measure_after(50);
    assert!(
        top_pixel_count > 300.0 && base_pixel_count > 300.0,
        "{top_pixel_count} and {base_pixel_count} pixels"
    );
    let half_height = base_centre.y - top_centre.y;
    assert!(
        half_height > 15.0 && (top_centre.x - base_centre.x).abs() < 0.3 * half_height,
        "{top_centre} over {base_centre}"
    );

    // The 8 s animation is scaled to the 2 s gesture, so it is at its midpoint here.
    let [(_, bent_top), (_, unmoved_base)] = measure_after(40);
    assert!(
        bent_top.x < top_centre.x - 0.3 * half_height,
        "{top_centre} went to {bent_top}"
    );
    assert!(
        unmoved_base.distance(base_centre) < 0.25 * half_height,
        "{base_centre} went to {unmoved_base}"
    );

    let [(_, straight_top), (_, lifted_base)] = measure_after(60);
    assert!(
        (straight_top.x - top_centre.x).abs() < 0.2 * half_height,
        "{top_centre} went to {straight_top}"
    );
    assert!(
        lifted_base.y < base_centre.y - 0.4 * half_height,
        "{base_centre} went to {lifted_base}"
    );

    // The speech bubble shows a thumbnail of the model.
    let [(pixel_count_with_bubble, _), _] = measure_after(60);
    assert!(
        pixel_count_with_bubble > top_pixel_count + 100.0,
        "{top_pixel_count} pixels became {pixel_count_with_bubble}"
    );
}

#[test]
fn wide_model_fits_tray_slot() {
    let story = STORY
        .replace("at: Away", "at: Player")
        .replace("at: middle", "at: Away");
    let mut wide_model = GltfBuilder::with_skinned_post();
    wide_model.json["nodes"][2]["scale"] = json!([0.1, 0.01, 0.01]);
    let mut headless = create_headless(load_story(&story, &["Tall Post.glb"], |_| {
        wide_model.clone()
    }));
    let image = headless.capture_screenshot(Script::default()).unwrap();
    let model_pixels = image
        .enumerate_pixels()
        .filter(|pixel| is_magenta(pixel.2.0));
    let max_offset = model_pixels.map(|(x, _, _)| x.abs_diff(320)).max().unwrap();
    assert!(
        (15..33).contains(&max_offset),
        "{max_offset} pixels from the middle"
    );
}

#[test]
fn contact_sheets_render_moods_and_alpha_modes() {
    let story = r#"(
        version: 1, title: "Posts", mat: "meadow", arcs: { Main: (steps: Wait(1)) },
        toys: { solid: (model: "OPAQUE"), holed: (model: "MASK"), glass: (model: "BLEND") },
        characters: { Post: (toy: solid, at: Away) },
        props: { a: (toy: solid, at: Away), b: (toy: holed, at: Away), c: (toy: glass, at: Away) },
    )"#;
    let (story, models) = load_story(story, &["OPAQUE", "MASK", "BLEND"], |mode| {
        let mut post = GltfBuilder::with_skinned_post();
        let material = &mut post.json["materials"][0];
        material["alphaMode"] = mode.into();
        material["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, 0.4]);
        post.json["animations"][0]["name"] = "Sad".into();
        post
    });
    let mut renderer = ContactSheetRenderer::new().unwrap().with_models(models);
    let sheets = ContactSheet::create_all(&story);
    let mut render_sheet = |name| {
        renderer
            .render_sheet(sheets.iter().find(|sheet| sheet.name == name).unwrap())
            .unwrap()
    };
    let crop_cell = |sheet: &RgbImage, cell_index: u32| {
        image::imageops::crop_imm(sheet, cell_index % 8 * 256, cell_index / 8 * 288, 256, 288)
            .to_image()
    };

    let props = render_sheet("props");
    let [opaque, masked, blended] =
        [0, 1, 2].map(|cell_index| crop_cell(&props, cell_index)[(128, 70)].0);
    assert!(is_magenta(opaque), "{opaque:?}");
    assert_eq!(masked, props[(0, 0)].0);
    assert!((120..masked[1] - 20).contains(&blended[1]), "{blended:?}");

    let moods = render_sheet("moods");
    let [sad, happy] = ["sad", "happy"].map(|mood| {
        let index = story.moods.find(mood).unwrap().index();
        measure_region(&crop_cell(&moods, index as u32), is_magenta).1
    });
    assert!(sad.x < happy.x - 25.0, "{sad} and {happy}");
}

#[test]
fn quadruped_moves_only_along_its_spine_and_stays_level() {
    let story = r#"(version: 1, title: "Goat", mat: "meadow", toys: { a: (model: "a.glb") },
        spots: { left: (-0.3, 0.1), right: (0.3, 0) }, characters: { Goat: (toy: a, at: left) },
        arcs: { Main: (steps: [Wait(1), Walk(Goat, right), Run(Goat, left), Act(Goat, bow), Wait(9)]) })"#;
    let loaded = load_story(story, &["a.glb"], |_| GltfBuilder::with_quadruped("Walk"));
    let mut app = TestApp::from_headless(create_headless(loaded));
    app.wait_for_transcript("walks");
    let (mut previous, mut distance) = (get_transform(&app, "Goat"), 0.0);
    for _ in 0..200 {
        app.step_frame();
        let current = get_transform(&app, "Goat");
        let step = current.translation - previous.translation;
        if step.length() > 0.009 {
            assert!(
                step.normalize().dot(*current.back()) > 0.99,
                "{step} at {current:?}"
            );
        }
        assert!(previous.rotation.angle_between(current.rotation) < 0.2);
        let world = app.world_mut();
        let mut poses =
            world.query_filtered::<&crate::render::PuppetPose, With<crate::scene::Actor>>();
        assert_eq!(poses.single(world).unwrap().pose.lean, 0.0);
        (previous, distance) = (current, distance + step.length());
    }
    assert!(distance > 1.1, "{distance}");
    assert!(
        previous.translation.distance(Vec3::new(-0.3, 0.0, 0.1)) < 0.01,
        "{previous:?}"
    );
}

#[test]
fn picture_reads_left_to_right_from_both_sides() {
    let text = r#"(version: 1, title: "Sign", mat: "meadow", toys: { a: (picture: "a.png") },
        spots: { middle: (0, 0) }, props: { sign: (toy: a, size: 0.3, at: middle) },
        arcs: { Main: (steps: [Wait(2), Turn(sign, 180), Wait(9)]) })"#;
    let (story, mut models) = load_story(text, &[], |_| unreachable!());
    let picture = image::RgbaImage::from_fn(8, 8, |x, _| {
        [if x < 4 { 255 } else { 0 }, 0, 255, 255].into()
    });
    models
        .load_pictures(&story, |_| Ok(picture.clone()))
        .unwrap();
    let mut app = TestApp::from_headless(create_headless((story, models)));
    for expected_z in [1.0, -1.0] {
        app.run_for(1.8);
        assert!((get_transform(&app, "sign").back().z - expected_z).abs() < 0.01);
        let image = app.headless.render_frame().unwrap();
        let [left, right] = [is_magenta, is_blue].map(|colour| measure_region(&image, colour));
        assert!(
            left.0.min(right.0) > 500.0 && left.1.x < right.1.x - 20.0,
            "{left:?} and {right:?}"
        );
    }
}
