//! Tests the built-in cast, clothing, overrides and gesture macros.

use picnic_compiler::compile_builtin_cast;
use picnic_story::{Gesture, Joint, ObjectKind, Pose, Story, SurfaceFinish, Toy};

use crate::support::{load_story, run_source};

fn assert_close(actual: f32, expected: f32) {
    assert!(
        (actual - expected).abs() < 1e-3,
        "expected {expected}, got {actual}"
    );
}

fn format_source(sections: &str) -> String {
    format!("({sections}, arcs: {{ Main: (steps: Wait(1)) }})")
}

fn load_sections(sections: &str) -> Story {
    load_story(&format_source(sections)).unwrap()
}

fn get_gesture<'a>(story: &'a Story, name: &str) -> &'a Gesture {
    &story.gestures[story.gestures.find(name).unwrap()]
}

fn get_toy<'a>(story: &'a Story, name: &str) -> &'a Toy {
    &story.objects[story.objects.find(name).unwrap()]
        .appearance
        .toy
}

fn get_mood_pose(story: &Story, name: &str) -> Pose {
    story.moods[story.moods.find(name).unwrap()].pose
}

#[test]
fn built_in_cast_has_minimum_size_and_complete_faces() {
    let cast = compile_builtin_cast().unwrap();
    let (animals, props): (Vec<_>, Vec<_>) = (cast.objects.iter())
        .map(|(id, object)| (cast.objects.name(id), object))
        .filter(|(name, _)| !name.contains("_in_"))
        .partition(|(_, object)| object.kind == ObjectKind::Character);
    assert!(animals.len() >= 8 && props.len() >= 30);
    assert!(cast.gestures.names().count() >= 40);
    for (name, animal) in animals {
        let toy = &animal.appearance.toy;
        let has_joint = |joint| toy.parts.iter().any(|part| part.joint == joint);
        let count_parts = |finish| {
            toy.parts
                .iter()
                .filter(|part| part.finish == finish)
                .count()
        };
        assert!(
            [Joint::Brow, Joint::Tear, Joint::Arm]
                .into_iter()
                .all(has_joint),
            "{name}"
        );
        assert_eq!(count_parts(SurfaceFinish::Eye), 2, "{name}");
        assert_eq!(
            count_parts(SurfaceFinish::Mouth) + count_parts(SurfaceFinish::Lips),
            1,
            "{name}"
        );
        let shows_emblem = |mood_name| {
            let pose = get_mood_pose(&cast, mood_name);
            toy.pose_parts
                .iter()
                .any(|emblem| emblem.compute_visibility(&pose) > 0.0)
        };
        assert!(
            shows_emblem("puzzled") && shows_emblem("asleep") && !shows_emblem("calm"),
            "{name}"
        );
    }
}

#[test]
fn every_mood_has_short_silent_speech_gestures() {
    let cast = compile_builtin_cast().unwrap();
    let gesture_lists = include_str!("../../cast/moods.ron")
        .split("gestures: [")
        .skip(1);
    assert_eq!(gesture_lists.clone().count(), cast.moods.names().count());
    for gesture_list in gesture_lists {
        let names: Vec<_> = gesture_list
            .split(']')
            .next()
            .unwrap()
            .split(", ")
            .collect();
        assert!(names.len() >= 2, "{names:?}");
        for name in names {
            let gesture = get_gesture(&cast, name);
            assert!(
                gesture.duration_seconds() < 1.61
                    && gesture.sound.is_none()
                    && gesture.particle_toy.is_none(),
                "{name}"
            );
        }
    }
}

#[test]
fn clothing_attaches_to_neck_and_accepts_colour_overrides() {
    let story = load_sections(
        r##"toys: { plain_hat: (parts: [(on: Head, at: (0, 1, 0), size: 0.2, colour: "#000000")]) },
        characters: {
            Tall: (toy: bear, wears: [plain_hat, bow_tie], at: here),
            Short: (toy: mouse, wears: [plain_hat, bow_tie], colours: { silk: "#010203" }, at: here),
        }"##,
    );
    let [tall_toy, short_toy] = ["Tall", "Short"].map(|name| get_toy(&story, name));
    let measure_neck_offset =
        |toy: &Toy| toy.pivot(Joint::Head)[1] - toy.parts.last().unwrap().position[1];
    assert!(tall_toy.pivot(Joint::Head)[1] > short_toy.pivot(Joint::Head)[1] + 0.05);
    assert_close(
        measure_neck_offset(short_toy),
        measure_neck_offset(tall_toy),
    );
    assert_eq!(short_toy.parts.last().unwrap().colour, [1, 2, 3]);
    assert_ne!(tall_toy.parts.last().unwrap().colour, [1, 2, 3]);
    // A toy without `fits` keeps its declared position.
    let hat = short_toy
        .parts
        .iter()
        .find(|part| part.colour == [0; 3])
        .unwrap();
    assert_eq!(hat.position, [0.0, 1.0, 0.0]);
}

#[test]
fn story_definitions_override_built_in_names() {
    let story = load_sections(
        r##"toys: {
            fox: (parts: [(at: (0, 0, 0), size: 1, colour: "#000000")]),
            emblems: (parts: [(at: (0, 0, 0), size: 1, colour: "#010101")]),
        },
        moods: { nod: (pose: (nod: 5)) },
        gestures: { happy: (seconds: 3, keys: []), grin: (mix: [(gesture: blink)]) },
        characters: { Fox: (toy: fox, at: here), Owl: (toy: owl, at: here) }"##,
    );
    assert_eq!(get_toy(&story, "Fox").parts.len(), 1);
    assert!(
        get_toy(&story, "Owl")
            .parts
            .iter()
            .all(|part| part.colour != [1; 3])
    );
    assert_eq!(get_mood_pose(&story, "nod").nod, 5.0);
    assert!(story.gestures.find("nod").is_none() && story.moods.find("happy").is_none());
    assert_eq!(get_gesture(&story, "happy").duration_seconds(), 3.0);
    assert_eq!(get_gesture(&story, "wave").duration_seconds(), 1.0);
}

#[test]
fn macro_applies_delay_speed_and_strength() {
    // The test world's wave lasts 1 s, and raises a paw by 90 degrees half-way through.
    let story = load_sections(
        "gestures: {
            late: (mix: [(gesture: wave, after: 1.5, speed: 2, strength: 0.5)]),
            both: (mix: [(gesture: late, speed: 2), (gesture: wave)]),
        }",
    );
    let (delayed_macro, combined_macro) =
        (get_gesture(&story, "late"), get_gesture(&story, "both"));
    assert_eq!(
        (
            delayed_macro.duration_seconds(),
            combined_macro.duration_seconds()
        ),
        (2.0, 1.0)
    );
    assert_eq!(delayed_macro.sample_pose(0.7), Pose::default());
    assert_close(delayed_macro.sample_pose(0.875).paw_up, 45.0);
    assert_close(combined_macro.sample_pose(0.5).paw_up, 90.0);
    let wave_paw_angle = get_gesture(&story, "wave").sample_pose(0.875).paw_up;
    assert_close(
        combined_macro.sample_pose(0.875).paw_up,
        45.0 + wave_paw_angle,
    );
}

#[test]
fn gestures_run_concurrently_only_on_different_layers() {
    let run_parallel = |steps| {
        let source = format!("(arcs: {{ Main: (steps: [Parallel([{steps}]), End(done)]) }})");
        run_source(&source, "")[1..].join(", ")
    };
    assert_eq!(
        run_parallel("Act(Ann, clap), Act(Ann, frown), Act(Ann, nod)"),
        "1 Ann does clap, 1 Ann does frown, 1 Ann does nod, 46 == The end: done"
    );
    assert_eq!(
        run_parallel("Act(Ann, clap), Act(Ann, flap)"),
        "1 Ann does clap, 46 Ann does flap, 91 == The end: done"
    );
    // A macro occupies the layers of all its component gestures.
    assert!(!run_parallel("Act(Ann, yes_please), Act(Ann, frown)").contains(" 1 Ann does frown"));
}

#[test]
fn gesture_or_prop_overrides_mood_arm_pose_only_if_enabled() {
    let story = load_sections("moods: { stiff: (pose: (arms_forward: 60)) }");
    let (cross_pose, stiff_pose) = (
        get_mood_pose(&story, "cross"),
        get_mood_pose(&story, "stiff"),
    );
    let [wave, nod] = ["wave", "nod"].map(|name| get_gesture(&story, name).sample_pose(0.5));
    assert!(cross_pose.blend_with_gesture(nod, 0.0).arms_forward > 50.0);
    assert_eq!(cross_pose.blend_with_gesture(nod, 1.0).arms_forward, 0.0);
    let waving_pose = cross_pose.blend_with_gesture(wave, 0.0);
    assert_eq!(
        (
            waving_pose.arms_forward,
            waving_pose.paw_up,
            waving_pose.worry
        ),
        (0.0, 90.0, cross_pose.worry)
    );
    assert_eq!(stiff_pose.blend_with_gesture(wave, 1.0), stiff_pose + wave);
}

#[test]
fn representative_pose_is_largest_forward_facing_pose() {
    let story = load_sections(
        "gestures: { turn: (seconds: 1, keys: [
            (0.2, (tilt: 2)), (0.5, (spin: 180, paw_up: 100)), (0.8, (paw_up: 80)),
        ]) }",
    );
    let pose = get_gesture(&story, "turn").find_key_pose();
    assert!(pose.spin < 20.0 && pose.paw_up >= 80.0, "{pose:?}");
}

#[test]
fn cast_errors_report_location_and_cause() {
    let part = r##"at: (0, 0, 0), size: 1, colour: "#000000""##;
    let emblem = format!("toys: {{ a: (parts: [({part}, shown_by: blsh)]) }}");
    for (sections, expected_message) in [
        (emblem.as_str(), "blush"),
        ("toys: { a: (wears: [scraf], parts: []) }", "scarf"),
        (
            "toys: { a: (fits: (0, 99, 0), parts: []) }",
            "from -10 to 10",
        ),
        ("gestures: { a: (mix: [(gesture: clapp)]) }", "`clap`"),
        ("gestures: { a: (mix: [(gesture: a)]) }", "earlier gesture"),
        (
            "gestures: { a: (mix: [(gesture: clap, speed: 0)]) }",
            "a speed",
        ),
        (
            "gestures: { a: (mix: [(gesture: clap, after: 59)]) }",
            "more than 60 s",
        ),
        ("gestures: { a: (seconds: 1, layers: [Legs]) }", "Arms"),
        (
            "gestures: { sad: (seconds: 1) }",
            "`sad` has the same name as a mood",
        ),
        ("moods: { a: (pose: (), gestures: [shrugg]) }", "`shrug`"),
    ] {
        let message = load_story(&format_source(sections))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains(expected_message) && message.contains("plot.ron:1"),
            "{message}"
        );
    }
}

#[test]
fn rejects_model_as_clothing() {
    let source = r#"(toys: { hat: (model: "hat.glb") }, props: { pal: (toy: bear, wears: [hat], at: Away) })"#;
    let message = crate::support::load_story(source).unwrap_err().to_string();
    assert!(message.contains("cannot be worn"), "{message}");
}

#[test]
fn play_names_colours_and_model_details() {
    let play = "Title: T\nCharacters:\n    Gruff: goat, Grey Fur, horns #010203\n    \
        Knight: knight.glb, roars with Block, waves with Cheer, hides Cape, faces left\n\
        Props:\n    bridge: bridge\n    pond: pond.png, walkable\n\
        Dialogue: D\nStarts: at the beginning\n(Knight roars.)\nThe end: done";
    let story = picnic_compiler::compile_story("tale", [("story.txt", play.as_bytes())]).unwrap();
    let find_colour = |name| {
        let mut parts = get_toy(&story, "Gruff").parts.iter();
        parts
            .find(|part| part.colour_name.as_deref() == Some(name))
            .unwrap()
            .colour
    };
    assert_eq!(
        ["fur", "horns"].map(find_colour),
        [[0xa8, 0xa8, 0xb2], [1, 2, 3]]
    );
    let options = &get_toy(&story, "Knight").model_options;
    let mappings = options
        .clips
        .iter()
        .map(|mapping| (&*mapping.name, mapping.defined_gesture.is_some()));
    assert_eq!(Vec::from_iter(mappings), [("roar", true), ("wave", false)]);
    assert_eq!(
        (options.hidden_nodes[0].as_str(), options.front_degrees),
        ("Cape", Some(-90.0))
    );
    assert!(get_toy(&story, "pond").is_walkable);
    assert_eq!(
        story.objects[story.objects.find("bridge").unwrap()]
            .appearance
            .size,
        0.5
    );
}
