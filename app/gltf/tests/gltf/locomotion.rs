use glam::{Quat, Vec3};
use picnic_gltf::{AnimationInput, Animator, Model};
use picnic_story::{Activity, Gait};
use serde_json::json;

use crate::builder::GltfBuilder;
use crate::support::{assert_near, collect_triangle_vertices};

/// The quadruped, with its front turned by `degrees` from +z toward +x.
fn build_turned_quadruped(clip_name: &str, degrees: f32) -> GltfBuilder {
    let mut builder = GltfBuilder::with_quadruped(clip_name);
    builder.json["nodes"][0]["rotation"] =
        json!(Quat::from_rotation_y(degrees.to_radians()).to_array());
    builder
}

/// Returns the tip of the nose, which is the model's highest vertex.
fn find_nose(model: &Model, input: &AnimationInput) -> Vec3 {
    let vertices =
        collect_triangle_vertices(model, &Animator::default().advance(model, input, 0.0));
    (vertices.into_iter().max_by(|a, b| a.y.total_cmp(&b.y))).unwrap()
}

#[test]
fn detects_front_from_gait_or_from_skeleton() {
    for degrees in [0.0, 90.0, 180.0, -90.0] {
        let mut unnamed_nodes = build_turned_quadruped("Walk", degrees);
        for node in unnamed_nodes.json["nodes"].as_array_mut().unwrap() {
            node["name"] = "Bone".into();
        }
        for builder in [unnamed_nodes, build_turned_quadruped("Attack", degrees)] {
            let model = builder.to_model();
            assert!(model.is_long_bodied(), "{degrees}");
            assert_near(
                find_nose(&model, &AnimationInput::default()),
                [0.0, 1.0, 1.0],
            );
        }
    }
    assert!(!GltfBuilder::with_skinned_post().to_model().is_long_bodied());
}

#[test]
fn grounded_foot_stays_still_at_any_speed() {
    let model = build_turned_quadruped("Walk", 180.0).to_model();
    for speed in [0.3, 1.0, 2.5, -0.5] {
        let (mut animator, mut input) = (Animator::default(), AnimationInput::default());
        (input.gait, input.speed) = (Some(Gait::Walk), Some(speed));
        let frames = Vec::from_iter((0..400_u16).map(|frame| {
            let vertices =
                collect_triangle_vertices(&model, &animator.advance(&model, &input, 0.005));
            vertices[0] + Vec3::Z * speed * 0.005 * f32::from(frame)
        }));
        let slips = Vec::from_iter(
            (frames.array_windows())
                .filter(|[start, end]| start.y.max(end.y) < 1e-5)
                .map(|[start, end]| start.distance(*end) / 0.005),
        );
        assert!(slips.len() > 50, "{speed}: {}", slips.len());
        assert!(
            slips.iter().all(|&slip| slip < 0.02 * speed.abs()),
            "{speed}: {slips:?}"
        );
    }
}

#[test]
fn anonymous_clip_that_steps_is_walk() {
    let model = GltfBuilder::with_quadruped("Armature|mixamo.com|Layer0").to_model();
    let clips = [Activity::Idle, Activity::Walk].map(|activity| model.get_clip(activity));
    assert_eq!(clips, [None, Some(0)]);
}

#[test]
fn head_turns_about_its_joint_in_model_axes() {
    let model = build_turned_quadruped("Walk", 90.0).to_model();
    let mut input = AnimationInput::default();
    input.head_degrees = [0.0, 90.0, 0.0];
    assert_near(find_nose(&model, &input), [0.4, 1.0, 0.6]);
}
