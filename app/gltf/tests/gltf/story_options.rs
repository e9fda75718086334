use glam::Vec3;
use image::{Rgba, RgbaImage};
use picnic_compiler::compile_story;
use picnic_gltf::{AnimationInput, Animator, GestureInput, Model, Models};
use picnic_story::{Activity, Gait, Story};
use serde_json::json;

use crate::builder::GltfBuilder;
use crate::support::{assert_near, collect_triangle_vertices};

/// A triangle with a hat, and with two swords and a shield in one slot. Clip `n` lasts `n + 1` s,
/// and moves it from z = 0 to z = 1.
fn build_knight() -> GltfBuilder {
    let mut builder = GltfBuilder::with_triangle();
    builder.json["nodes"] = json!([
        { "name": "Body", "mesh": 0, "children": [1, 2] },
        { "name": "Tall Hat", "mesh": 0, "translation": [0, 1, 0] },
        { "name": "handslot.r", "children": [3, 4, 5] },
        { "name": "1H_Sword", "mesh": 0 },
        { "name": "2H_Sword", "mesh": 0 },
        { "name": "Round_Shield", "mesh": 0 },
    ]);
    for (name, seconds) in ["Rig|Walking_A", "Rig|Walking_B", "Rig|Block", "Rig|Cheer"]
        .into_iter()
        .zip(1_u8..)
    {
        builder.add_animation(
            name,
            (0, "translation"),
            "LINEAR",
            &[0.0, seconds.into()],
            &[0., 0., 0., 0., 0., 2.],
        );
    }
    builder
}

/// Loads a story whose character `A` has the toy `a`.
fn load_toys(toys: &str, builder: &GltfBuilder) -> Result<(Story, Models), String> {
    let text = format!(
        r#"(version: 1, title: "T", mat: "meadow", spots: {{ here: (0, 0) }},
        toys: {{ {toys} }},
        characters: {{ A: (toy: a, at: here), Sized: (toy: a, size: 0.3, at: here) }},
        arcs: {{ Main: (steps: Wait(1)) }})"#
    );
    let mut story = compile_story("tale", [("story.ron", text.as_bytes())])
        .map_err(|error| error.to_string())?;
    let models = Models::load(&story, "tale", &["a.glb"], |_| Ok(builder.to_glb()))
        .map_err(|error| format!("{error:#}"))?;
    models.fit_story(&mut story);
    Ok((story, models))
}

fn get_model<'a>((story, models): &'a (Story, Models), toy: &str) -> &'a Model {
    models
        .get(&story.toys[story.toys.find(toy).unwrap()])
        .unwrap()
}

#[test]
fn toys_with_one_file_hide_and_show_different_nodes() {
    let toys = r#"a: (model: "a.glb"), b: (model: "a.glb", hides: [tall_hat], shows: ["1h sword", RoundShield])"#;
    let loaded = load_toys(toys, &build_knight()).unwrap();
    for (toy, expected_nodes, expected_width) in [
        ("a", &["Body", "Tall Hat"][..], 0.5),
        ("b", &["Body", "1H_Sword", "Round_Shield"], 1.0),
    ] {
        let model = get_model(&loaded, toy);
        let nodes = model.mesh_nodes().iter().filter(|node| !node.is_hidden);
        assert_eq!(
            Vec::from_iter(nodes.map(|node| &*node.name)),
            expected_nodes
        );
        assert_eq!(model.surfaces()[0].indices.len(), 3 * expected_nodes.len());
        assert_near(model.size(), [expected_width, 1.0, 0.0]);
    }
}

#[test]
fn maps_clips_and_defines_gesture_with_clip_duration() {
    let toys = r#"a: (model: "a.glb", clips: { walks: walking_b, parry: "Block", sad: Cheer, wave: Cheer })"#;
    let loaded = load_toys(toys, &build_knight()).unwrap();
    let (story, model) = (&loaded.0, get_model(&loaded, "a"));
    assert_eq!(model.get_clip(Activity::Walk), Some(1));
    assert_eq!(
        ["parry", "sad", "wave"].map(|name| model.find_clip(name)),
        [2, 3, 3].map(Some)
    );
    let get_seconds = |name| story.gestures[story.gestures.find(name).unwrap()].duration_seconds();
    assert_eq!(["parry", "wave"].map(get_seconds), [3.0, 1.6]);
}

#[test]
fn keyframed_gesture_keeps_clip_near_its_own_speed_and_yields_to_gait() {
    let model = build_knight().to_model();
    let get_z = |keyframed_seconds, gait| {
        let mut input = AnimationInput::default();
        input.gestures.push(GestureInput {
            keyframed_seconds,
            ..GestureInput::new("cheer", 0.75)
        });
        input.gait = gait;
        collect_triangle_vertices(&model, &Animator::default().advance(&model, &input, 0.0))[0].z
    };
    // The clip lasts 4 s: it is stretched, cut short, repeated, and replaced by the walk.
    let walk = Some(Gait::Walk);
    assert_near(
        [
            get_z(Some(5.0), None),
            get_z(Some(1.0), None),
            get_z(Some(8.0), None),
        ],
        [0.75, 0.75 * 1.7 / 4.0, 0.5],
    );
    assert_eq!([get_z(Some(5.0), walk), get_z(None, walk)], [0.0, 0.75]);
}

#[test]
fn faces_overrides_detected_front() {
    let builder = GltfBuilder::with_quadruped("Walk");
    for (direction, expected_nose) in [
        ("back", [0.0, 1.0, -1.0]),
        ("Left", [1.0, 1.0, 0.0]),
        ("90", [-1.0, 1.0, 0.0]),
    ] {
        let loaded = load_toys(
            &format!(r#"a: (model: "a.glb", faces: {direction})"#),
            &builder,
        )
        .unwrap();
        let model = get_model(&loaded, "a");
        let vertices = collect_triangle_vertices(model, &model.compute_idle_pose());
        assert_near(
            vertices
                .into_iter()
                .max_by(|a, b| a.y.total_cmp(&b.y))
                .unwrap(),
            expected_nose,
        );
    }
}

#[test]
fn only_default_size_is_fitted_to_length() {
    let (story, _) = load_toys(
        r#"a: (model: "a.glb")"#,
        &GltfBuilder::with_quadruped("Walk"),
    )
    .unwrap();
    let [fitted, stated] = ["A", "Sized"].map(|name| {
        story.objects[story.objects.find(name).unwrap()]
            .appearance
            .size
    });
    assert_near([fitted, stated, 0.0], [0.21, 0.3, 0.0]);
}

#[test]
fn option_errors_have_position_and_suggestion() {
    for (fields, expected) in [
        (
            r#"model: "a.glb", hides: [Round_Sheild]"#,
            "did you mean `Round_Shield`?",
        ),
        (
            r#"model: "a.glb", shows: [Helmet]"#,
            "no node with a mesh called `Helmet`",
        ),
        (
            r#"model: "a.glb", clips: { walk: Walkin_B }"#,
            "did you mean `Walking_B`?",
        ),
        (
            r#"model: "a.glb", clips: { walk: Block, walking: Cheer }"#,
            "already has a clip for `walk`",
        ),
        (r#"model: "a.glb", faces: lefft"#, "did you mean `left`?"),
        (
            r#"model: "a.glb", picture: "a.png""#,
            "both a `model` and a `picture`",
        ),
        (
            r#"picture: "a.png", hides: [Hat]"#,
            "only a toy that is a glTF model can have `hides`",
        ),
    ] {
        let error = load_toys(&format!("a: ({fields})"), &build_knight())
            .err()
            .unwrap();
        assert!(
            error.contains(expected) && error.contains("tale/story.ron:2"),
            "{error}"
        );
    }
}

#[test]
fn cut_out_is_trimmed_bordered_and_unmirrored_from_both_sides() {
    // A red bar of 400 by 200 pixels, in a transparent margin whose hidden colour is green.
    let picture = RgbaImage::from_fn(1000, 600, |x, y| {
        Rgba(if (100..500).contains(&x) && (300..500).contains(&y) {
            [255, 0, 0, 255]
        } else {
            [0, 255, 0, 0]
        })
    });
    let model = Model::from_picture(picture, false).unwrap();
    let texture = &model.textures()[0];
    assert_eq!(texture.size, [426, 226]);
    let get_pixel = |x: usize, y: usize| texture.rgba.as_chunks::<4>().0[426 * y + x];
    assert_eq!(get_pixel(200, 100), [255, 0, 0, 255]);
    assert_eq!(get_pixel(200, 8), [255, 252, 244, 255]);
    assert_eq!(get_pixel(3, 3), [255, 252, 244, 0]);

    let surface = &model.surfaces()[0];
    let vertices = collect_triangle_vertices(&model, &model.compute_idle_pose());
    let mut sides = Vec::new();
    for (&[a, b, c], indices) in vertices.as_chunks().0.iter().zip(surface.indices.chunks(3)) {
        let normal = (b - a).cross(c - a).normalize();
        let u_change = surface.uvs[indices[1] as usize][0] - surface.uvs[indices[0] as usize][0];
        assert!(u_change * Vec3::Y.cross(normal).dot(b - a) > 0.0);
        sides.push(normal.z.round());
    }
    assert!(sides.contains(&1.0) && sides.contains(&-1.0));
}

#[test]
fn lying_picture_has_flat_top_and_transparent_picture_is_rejected() {
    let model = Model::from_picture(RgbaImage::from_pixel(1, 3, Rgba([200; 4])), true).unwrap();
    assert_near(
        [
            model.find_top_height([0.1, 0.4]).unwrap(),
            model.size()[2],
            0.0,
        ],
        [model.size()[1], 1.0, 0.0],
    );
    assert_eq!(model.find_top_height([0.1, 0.6]), None);
    let error = Model::from_picture(RgbaImage::new(8, 8), false)
        .err()
        .unwrap();
    assert!(error.to_string().contains("transparent"), "{error}");
}
