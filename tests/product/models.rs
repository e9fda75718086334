#[path = "../../app/gltf/tests/gltf/builder.rs"]
#[allow(dead_code, reason = "other crates' tests use the rest")]
mod builder;

use builder::{GltfBuilder, encode_image};

use crate::support::TestWorkspace;

#[test]
fn reports_missing_or_corrupt_model_on_load() {
    let workspace = TestWorkspace::new();
    workspace.copy_bears("tale");
    workspace.write_file(
        "tale/toys.ron",
        r#"(toys: { dragon: (model: "Toys/dragón.glb") })"#,
    );
    let missing_error = workspace.run_expecting_error(&["rehearse", "tale"]);
    assert!(
        missing_error.contains("tale/toys.ron:1") && missing_error.contains("no such model"),
        "{missing_error}"
    );

    workspace.write_file("tale/toys/DRAGÓN.glb", b"glTF\x02\0\0\0\xff\0\0\0");
    let corrupt_error = workspace.run_expecting_error(&["rehearse", "tale"]);
    assert!(
        corrupt_error
            .contains("tale/toys/DRAGÓN.glb: GLB header declares 255 bytes; the file has 12"),
        "{corrupt_error}"
    );
}

#[test]
fn model_command_lists_clips_and_nodes() {
    let workspace = TestWorkspace::new();
    let mut builder = GltfBuilder::with_quadruped("Rig|Gallop");
    builder.json["buffers"][0]["uri"] = "../data/legs.bin".into();
    workspace.write_file("data/legs.bin", &builder.buffer);
    workspace.write_file("toys/goat.gltf", builder.json.to_string());

    let text = workspace.run_successfully(&["model", "toys/goat.gltf"]);
    for expected in ["Triangles: 4", "Rig|Gallop   1.00 s  walk, run", "FrontLeg"] {
        assert!(text.contains(expected), "{text}");
    }
    let json = workspace.run_successfully(&["model", "toys/goat.gltf", "--json"]);
    let report: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(report["size"], serde_json::json!([0.4, 1.0, 2.0]));
    assert_eq!(report["clips"][0]["stride"], 0.6);

    let error = workspace.run_expecting_error(&["model", "data/legs.bin"]);
    assert!(error.contains("data/legs.bin"), "{error}");
}

#[test]
fn toy_picture_is_packed_and_is_not_rated_as_marker() {
    let workspace = TestWorkspace::new();
    let story = r#"(version: 1, title: "T", mat: "meadow", spots: { here: (0, 0) },
        toys: { a: (picture: "Sign.png"), b: (picture: "meadow") },
        props: { sign: (toy: a, at: here) }, arcs: { Main: (steps: End(done)) })"#;
    workspace.write_file("tale/story.ron", story);
    let error = workspace.run_expecting_error(&["rehearse", "tale"]);
    assert!(error.contains("tale/story.ron:2"), "{error}");

    let picture = image::RgbImage::from_pixel(8, 4, [200, 0, 0].into());
    workspace.write_file(
        "tale/sign.png",
        encode_image(&picture, image::ImageFormat::Png),
    );
    workspace.run_successfully(&["check", "tale"]);
    workspace.run_successfully(&["pack", "tale", "--output", "tale.picnic"]);
    assert!(
        workspace
            .run_successfully(&["rehearse", "tale.picnic"])
            .contains("done")
    );
}
