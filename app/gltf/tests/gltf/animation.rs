use glam::Vec3;
use picnic_gltf::{AnimationInput, Animator, GestureInput, Model};
use picnic_story::Gait;
use serde_json::json;

use crate::builder::GltfBuilder;
use crate::support::{assert_near, collect_triangle_vertices, compute_bounds};

fn create_gesture_input(name: &str, progress: f32) -> AnimationInput<'_> {
    let mut input = AnimationInput::default();
    input.gestures.push(GestureInput::new(name, progress));
    input
}

/// Advances `animator`, and returns the position of the triangle's apex.
fn advance_and_get_apex(
    model: &Model,
    animator: &mut Animator,
    input: &AnimationInput,
    seconds: f32,
) -> Vec3 {
    collect_triangle_vertices(model, &animator.advance(model, input, seconds))[2]
}

fn get_initial_apex(model: &Model, input: &AnimationInput) -> Vec3 {
    advance_and_get_apex(model, &mut Animator::default(), input, 0.0)
}

/// A triangle whose first animation holds it at z = 1, its second at z = 2, and so on.
fn build_numbered_clips(names: &[&str]) -> Model {
    let mut builder = GltfBuilder::with_triangle();
    builder.add_animation("idle", (0, "translation"), "STEP", &[0.0], &[0.0; 3]);
    for (name, z) in names.iter().zip(1_u8..) {
        builder.add_animation(
            name,
            (0, "translation"),
            "STEP",
            &[0.0],
            &[0., 0., z.into()],
        );
    }
    builder.to_model()
}

#[test]
fn skinned_vertices_follow_joints() {
    let model = GltfBuilder::with_skinned_post().to_model();
    let pose = Animator::default().advance(&model, &create_gesture_input("roar", 0.5), 0.0);
    let vertices = collect_triangle_vertices(&model, &pose);
    // The base is fixed, the middle ring has a weight of 0.25, and the top is rotated by 90
    // degrees.
    assert_near(vertices[0], [-0.15, 0.0, 0.15]);
    assert_near(vertices[2], [0.1125, 0.5375, 0.15]);
    assert_near(compute_bounds(&model, &pose).0, [-0.5, 0.0, -0.15]);
}

#[test]
fn keeps_four_largest_joint_weights_and_normalises_them() {
    let mut builder = GltfBuilder::with_skinned_post();
    let attributes = [
        ("JOINTS_0", builder.add_byte_accessor("VEC4", &[0; 48])),
        ("WEIGHTS_0", builder.add_float_accessor("VEC4", &[1e-5; 48])),
        (
            "JOINTS_1",
            builder.add_byte_accessor("VEC4", &[99, 99, 1, 99].repeat(12)),
        ),
        (
            "WEIGHTS_1",
            builder.add_float_accessor("VEC4", &[0., 0., 0.5, 0.].repeat(12)),
        ),
    ];
    for (name, accessor) in attributes {
        builder.primitive_mut()["attributes"][name] = accessor.into();
    }
    let model = builder.to_model();
    let pose = Animator::default().advance(&model, &create_gesture_input("roar", 0.5), 0.0);
    assert_near(compute_bounds(&model, &pose).1, [0.5, 0.65, 0.15]);
}

#[test]
fn samples_each_interpolation_from_first_keyframe() {
    let (zero, four) = ([0.0; 3], [0.0, 0.0, 4.0]);
    let cubic = [zero, zero, four, [0.0, 0.0, -2.0], four, zero].concat();
    for (interpolation, values, z) in [
        ("STEP", [zero, four].concat(), 0.0),
        ("LINEAR", [zero, four].concat(), 1.0),
        // Hermite at a quarter: 4 × 0.15625 + 2 s × (4 × 0.140625 + 2 × 0.046875).
        ("CUBICSPLINE", cubic, 1.9375),
    ] {
        let mut builder = GltfBuilder::with_triangle();
        builder.add_animation(
            "go",
            (0, "translation"),
            interpolation,
            &[1.0, 3.0],
            &values,
        );
        let model = builder.to_model();
        assert_near(
            get_initial_apex(&model, &create_gesture_input("go", 0.25)),
            [0.0, 1.0, z],
        );
        assert_near(
            get_initial_apex(&model, &create_gesture_input("go", 1.0)),
            [0.0, 1.0, 4.0],
        );
    }
}

#[test]
fn rotation_uses_shortest_path_slerp() {
    let mut builder = GltfBuilder::with_triangle();
    let (sin, cos) = 60_f32.to_radians().sin_cos();
    let rotations = [0., 0., 0., 1., 0., 0., -sin, -cos];
    builder.add_animation("tip", (0, "rotation"), "LINEAR", &[0.0, 1.0], &rotations);
    assert_near(
        get_initial_apex(&builder.to_model(), &create_gesture_input("tip", 0.25)),
        [-cos, sin, 0.0],
    );
}

#[test]
fn morph_targets_use_default_and_animated_weights() {
    let mut builder = GltfBuilder::with_triangle();
    let targets = [[0.4, 0., 0.], [0., 0., 2.]]
        .map(|apex| json!({ "POSITION": builder.add_float_accessor("VEC3", &[[0.; 3], [0.; 3], apex].concat()) }));
    builder.primitive_mut()["targets"] = json!(targets);
    builder.json["meshes"][0]["weights"] = json!([0.5, 0]);
    builder.add_animation(
        "pout",
        (0, "weights"),
        "LINEAR",
        &[0., 1.],
        &[0., 0., 0., 1.],
    );
    let model = builder.to_model();
    assert_near(
        get_initial_apex(&model, &AnimationInput::default()),
        [0.2, 1.0, 0.0],
    );
    assert_near(
        get_initial_apex(&model, &create_gesture_input("pout", 0.5)),
        [0.0, 1.0, 1.0],
    );
}

#[test]
fn matches_clip_names_with_exporter_affixes() {
    for (exported_name, story_name) in [
        ("Armature|Roar", "roar"),
        ("Rig|Rig|ROAR|BaseLayer", "roar"),
        ("Roar_CharacterArmature", "roar"),
        ("Roar.001", "roar"),
        ("roar-loop", "roar"),
        ("Rub Tummy", "rub_tummy"),
        ("E\u{301}nerve\u{301}", "énervé"),
    ] {
        let model = build_numbered_clips(&["uproar", "roar_2", exported_name]);
        assert_eq!(
            get_initial_apex(&model, &create_gesture_input(story_name, 0.0)).z,
            3.0,
            "{exported_name}"
        );
    }
    let model = build_numbered_clips(&["Roar.001", "Roar"]);
    assert_eq!(
        get_initial_apex(&model, &create_gesture_input("roar", 0.0)).z,
        2.0
    );
}

#[test]
fn only_unnamed_clip_defaults_to_idle() {
    for (name, z) in [
        ("", 0.25),
        ("Armature|mixamo.com|Layer0", 0.25),
        ("Roar", 0.0),
    ] {
        let mut builder = GltfBuilder::with_triangle();
        builder.add_animation(
            name,
            (0, "translation"),
            "LINEAR",
            &[0., 2.],
            &[0., 0., 0., 0., 0., 1.],
        );
        let apex = advance_and_get_apex(
            &builder.to_model(),
            &mut Animator::default(),
            &AnimationInput::default(),
            2.5,
        );
        assert_near(apex, [0.0, 1.0, z]);
    }
}

#[test]
fn clip_priority_is_gesture_gait_speech_mood() {
    let model = build_numbered_clips(&["sad", "Talking", "Walk", "Run", "roar", "wave"]);
    let mut input = AnimationInput::default();
    let get_clip_number = |input: &AnimationInput| get_initial_apex(&model, input).z;
    input.mood = Some("happy");
    assert_eq!(get_clip_number(&input), 0.0);
    input.mood = Some("sad");
    assert_eq!(get_clip_number(&input), 1.0);
    input.is_speaking = true;
    assert_eq!(get_clip_number(&input), 2.0);
    input.gait = Some(Gait::Walk);
    assert_eq!(get_clip_number(&input), 3.0);
    input.gait = Some(Gait::Run);
    assert_eq!(get_clip_number(&input), 4.0);
    assert_eq!(
        get_initial_apex(&build_numbered_clips(&["walk"]), &input).z,
        1.0
    );
    input.gestures = ["wave", "roar", "shrug"]
        .map(|name| GestureInput::new(name, 0.5))
        .into();
    assert_eq!(get_clip_number(&input), 5.0);
}

#[test]
fn cross_fades_on_gesture_start_restart_and_interruption() {
    let mut builder = GltfBuilder::with_triangle();
    builder.add_animation(
        "go",
        (0, "translation"),
        "LINEAR",
        &[0., 1.],
        &[0., 0., 1., 0., 0., 2.],
    );
    let (model, mut animator) = (builder.to_model(), Animator::default());
    let gesture_frames =
        |frames: u8| (0..frames).map(|frame| create_gesture_input("go", f32::from(frame) / 100.0));
    let idle_frames = || std::iter::repeat_n(AnimationInput::default(), 30);
    let z_positions: Vec<_> = (idle_frames()
        .chain(gesture_frames(100))
        .chain(gesture_frames(50))
        .chain(idle_frames()))
    .map(|input| advance_and_get_apex(&model, &mut animator, &input, 0.01).z)
    .collect();
    assert!(
        z_positions
            .windows(2)
            .all(|pair| (pair[1] - pair[0]).abs() < 0.15),
        "{z_positions:?}"
    );
    assert!(
        z_positions[129] > 1.98 && z_positions[209] == 0.0,
        "{z_positions:?}"
    );
}

#[test]
fn motion_weight_is_zero_without_matching_clip() {
    let model = build_numbered_clips(&["roar", "walk", "sad"]);
    let get_motion_weight = |gestures: &[(&str, f32)], gait| {
        let (mut animator, mut input) = (Animator::default(), AnimationInput::default());
        let gestures = gestures
            .iter()
            .map(|&(name, progress)| GestureInput::new(name, progress));
        (input.gestures, input.gait, input.mood) = (gestures.collect(), gait, Some("sad"));
        animator.advance(&model, &input, 1.0);
        animator.motion_weight()
    };
    assert_eq!(get_motion_weight(&[("roar", 0.5)], None), 1.0);
    assert_eq!(get_motion_weight(&[], Some(Gait::Walk)), 1.0);
    assert_eq!(get_motion_weight(&[("bounce", 0.5)], None), 0.0);
    assert_eq!(get_motion_weight(&[("bounce", 0.5)], Some(Gait::Walk)), 0.0);
}

#[test]
fn cancels_root_motion_of_walk_clip() {
    let mut builder = GltfBuilder::with_triangle();
    let path = [0., 0., 0., 0., 0.1, 3., 0., 0., 6.];
    builder.add_animation("Walk", (0, "translation"), "LINEAR", &[0., 1., 2.], &path);
    for gait in [Gait::Walk, Gait::Run] {
        let mut input = AnimationInput::default();
        input.gait = Some(gait);
        assert_near(
            advance_and_get_apex(&builder.to_model(), &mut Animator::default(), &input, 1.0),
            [0.0, 1.1, 0.0],
        );
    }
}
