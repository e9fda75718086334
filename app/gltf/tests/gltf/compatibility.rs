//! Files that must load although a strict glTF parser rejects them.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::builder::GltfBuilder;
use crate::support::read_model;

fn build_glb(modify: impl FnOnce(&mut GltfBuilder)) -> Vec<u8> {
    let mut builder = GltfBuilder::with_skinned_post();
    modify(&mut builder);
    builder.to_glb()
}

/// Returns a GLB with a JSON chunk, then a chunk of an unknown type, and no binary chunk.
fn build_glb_with_unknown_chunk() -> Vec<u8> {
    let mut builder = GltfBuilder::with_triangle();
    let data = BASE64_STANDARD.encode(std::mem::take(&mut builder.buffer));
    builder.json["buffers"][0]["uri"] =
        format!("data:application/gltf-buffer;base64,{data}").into();
    let mut bytes = builder.to_glb();
    let chunk_type_offset = bytes.len() - 4;
    bytes[chunk_type_offset..].copy_from_slice(b"ACME");
    bytes
}

#[track_caller]
fn assert_loads(description: &str, bytes: &[u8]) {
    if let Err(error) = read_model(bytes) {
        panic!("a model with {description} should load: {error:#}");
    }
}

#[test]
fn accepts_optional_parts_of_the_specification() {
    let empty_scene = build_glb(|builder| _ = builder.push_entry("scenes", json!({})));
    assert_loads("a scene without nodes", &empty_scene);
    let pointer_channel = build_glb(|builder| {
        let channels = builder.json["animations"][0]["channels"].as_array_mut();
        (channels.unwrap()).push(json!({ "sampler": 0, "target": { "path": "pointer" } }));
    });
    assert_loads("an animation channel without a node", &pointer_channel);
    assert_loads("an unknown GLB chunk", &build_glb_with_unknown_chunk());
}

#[test]
fn ignores_invalid_properties_that_are_not_rendered() {
    for (list, key, value) in [
        ("materials", "normalTexture", json!({ "index": -1 })),
        ("materials", "emissiveFactor", json!([0, 0, 0, 1])),
        ("skins", "skeleton", json!(-1)),
        ("nodes", "name", json!(1)),
    ] {
        let bytes = build_glb(|builder| builder.json[list][0][key] = value);
        assert_loads(&format!("an invalid `{key}` in `{list}`"), &bytes);
    }
}
