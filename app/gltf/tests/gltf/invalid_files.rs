use std::panic::catch_unwind;

use fastrand::Rng;
use image::{ImageFormat, RgbImage};
use picnic_gltf::{AnimationInput, Animator};
use picnic_story::Gait;
use serde_json::{Value, json};

use crate::builder::{GltfBuilder, encode_image};
use crate::support::{get_error_message, read_model};

#[track_caller]
fn assert_rejected(cause: &str, modify: impl FnOnce(&mut GltfBuilder)) {
    let mut builder = GltfBuilder::with_skinned_post();
    modify(&mut builder);
    let error = get_error_message(&builder.to_glb());
    assert!(error.contains(cause), "{error}");
}

#[test]
fn rejects_other_formats_and_truncated_files() {
    assert!(get_error_message(b"").contains("not a glTF model"));
    assert!(get_error_message(b"Kaydara FBX Binary").contains("not a glTF model"));
    assert!(
        get_error_message(br#"{ "asset": { "version": "1.0" }, "nodes": {} }"#)
            .contains("version 2")
    );
    assert!(get_error_message(br#"{ "asset": "#).contains("line 1"));
    let original = GltfBuilder::with_skinned_post().to_glb();
    for length in 4..original.len() {
        let expected = match length {
            ..12 => format!("GLB header needs 12 bytes; the file has {length}"),
            _ => format!(
                "GLB header declares {} bytes; the file has {length}",
                original.len()
            ),
        };
        assert_eq!(get_error_message(&original[..length]), expected);
    }
}

#[test]
fn oversized_glb_chunk_error_names_offset_and_length() {
    let mut bytes = GltfBuilder::with_triangle().to_glb();
    bytes[12..16].copy_from_slice(&1_000_000_u32.to_le_bytes());
    let remaining = bytes.len() - 20;
    assert_eq!(
        get_error_message(&bytes),
        format!("GLB chunk at offset 12 declares 1000000 bytes; {remaining} remain")
    );
}

#[test]
fn unsupported_extension_error_suggests_remedy() {
    for (extension, remedy) in [
        ("KHR_draco_mesh_compression", "without Draco"),
        ("EXT_meshopt_compression", "without meshopt"),
        ("KHR_texture_basisu", "in place of KTX2"),
        ("ACME_wings", "ACME_wings"),
    ] {
        assert_rejected(remedy, |builder| {
            builder.json["extensionsRequired"] = json!([extension])
        });
    }
    let mut builder = GltfBuilder::with_skinned_post();
    builder.json["extensionsUsed"] = json!(["ACME_wings"]);
    builder.json["extensionsRequired"] = json!(["KHR_materials_unlit", "KHR_texture_transform"]);
    builder.to_model();
}

#[test]
fn validation_errors_name_their_cause() {
    assert_rejected("has a cycle", |builder| {
        builder.json["nodes"][0]["children"] = json!([2])
    });
    assert_rejected("two parents", |builder| {
        builder.json["nodes"][0]["children"] = json!([3])
    });
    assert_rejected("no material 7", |builder| {
        builder.primitive_mut()["material"] = 7.into()
    });
    assert_rejected("no joint 1", |builder| {
        builder.json["skins"][0]["joints"] = json!([1])
    });
    assert_rejected("no triangles", |builder| {
        builder.primitive_mut()["mode"] = 0.into()
    });
    assert_rejected("is flat", |builder| {
        builder.json["nodes"][2]["scale"] = json!([1, 0, 1])
    });
    assert_rejected("not finite", |builder| builder.buffer[..4].fill(255));
    assert_rejected("past the end", |builder| {
        builder.json["accessors"][0]["byteOffset"] = 4.into()
    });
    assert_rejected("animation \"hop\": keyframe times", |builder| {
        builder.add_animation("hop", (0, "scale"), "LINEAR", &[1.0, 0.0], &[1.0; 6]);
    });
}

#[test]
fn limits_are_checked_before_allocation() {
    assert_rejected("100000 triangles", |builder| {
        builder.json["accessors"][4]["count"] = u32::MAX.into()
    });
    assert_rejected("300000 vertices", |builder| {
        builder.json["accessors"][0]["count"] = u32::MAX.into()
    });
    assert_rejected("2048 joints", |builder| {
        builder.json["skins"][0]["joints"] = vec![0; 2049].into()
    });
    assert_rejected("4096 nodes", |builder| {
        builder.json["nodes"] = vec![json!({}); 4097].into()
    });
    assert_rejected("JSON objects", |builder| {
        builder.json["nodes"] = vec![json!({}); 400_001].into()
    });
    assert_rejected("1024 morph", |builder| {
        builder.primitive_mut()["targets"] = vec![json!({}); 1025].into()
    });
    assert_rejected("4096 mesh primitives", |builder| {
        builder.json["meshes"][0]["primitives"] = vec![json!({}); 4097].into();
    });
    assert_rejected("128 levels", |builder| {
        builder.json["nodes"] = (1..200).map(|next| json!({ "children": [next] })).collect();
        builder.push_entry("nodes", json!({}));
    });
    assert_rejected("16000000 accessor components", |builder| {
        let oversized_accessor =
            json!({ "componentType": 5126, "type": "SCALAR", "count": u32::MAX });
        builder.json["animations"][0]["samplers"][0]["input"] =
            builder.push_entry("accessors", oversized_accessor).into();
    });
    assert_rejected("4096 pixels", |builder| {
        let strip = encode_image(&RgbImage::new(4097, 1), ImageFormat::Png);
        builder.json["images"][0]["bufferView"] = builder.add_buffer_view(&strip).into();
    });
    assert_rejected("32 colour textures", |builder| {
        let primitive = builder.primitive_mut().clone();
        builder.json["meshes"][0]["primitives"] = vec![primitive; 33].into();
        for n in 1..33 {
            builder.push_entry("textures", json!({ "source": n }));
            let pbr = json!({ "baseColorTexture": { "index": n } });
            builder.push_entry("materials", json!({ "pbrMetallicRoughness": pbr }));
            builder.json["meshes"][0]["primitives"][n]["material"] = n.into();
        }
    });
}

/// Returns the post, extended with nearly every other supported feature.
fn build_full_featured_model() -> GltfBuilder {
    let mut builder = GltfBuilder::with_skinned_post();
    let sparse = json!({
        "componentType": 5126, "type": "VEC3", "count": 12,
        "sparse": {
            "count": 2,
            "indices": { "bufferView": builder.add_buffer_view(&[1, 5]), "componentType": 5121 },
            "values": { "bufferView": 0, "byteOffset": 0 },
        },
    });
    builder.primitive_mut()["targets"] =
        json!([{ "POSITION": builder.push_entry("accessors", sparse), "NORMAL": 0 }]);
    let attributes = json!({ "POSITION": 0, "NORMAL": 0, "COLOR_0": 3 });
    let strip = json!({ "attributes": attributes, "mode": 5, "material": 1 });
    builder.push_entry("meshes", json!({ "primitives": [strip], "weights": [1] }));
    builder.json["nodes"][0]["mesh"] = 1.into();
    builder.json["nodes"][1]["matrix"] = json!(glam::Mat4::IDENTITY.to_cols_array());
    builder.json["bufferViews"][0]["byteStride"] = 12.into();
    let jpeg = builder.add_buffer_view(&encode_image(&RgbImage::new(9, 9), ImageFormat::Jpeg));
    builder.push_entry("images", json!({ "bufferView": jpeg }));
    builder.push_entry("textures", json!({ "source": 1 }));
    let pbr = json!({ "baseColorTexture": { "index": 1, "texCoord": 0 } });
    builder.push_entry(
        "materials",
        json!({ "pbrMetallicRoughness": pbr, "alphaMode": "BLEND" }),
    );
    builder.add_animation(
        "idle",
        (3, "weights"),
        "CUBICSPLINE",
        &[0.0, 1.0],
        &[0.5; 6],
    );
    builder.add_animation("walk", (1, "translation"), "STEP", &[0.0, 1.0], &[2.0; 6]);
    builder
}

fn mutate_json(value: &mut Value, rng: &mut Rng) {
    let should_recurse = rng.u8(..25) > 0;
    match value {
        Value::Object(fields) if should_recurse && !fields.is_empty() => {
            let key = fields
                .keys()
                .nth(rng.usize(..fields.len()))
                .unwrap()
                .clone();
            match rng.u8(..12) {
                0 => _ = fields.remove(&key),
                _ => mutate_json(&mut fields[&key], rng),
            }
        }
        Value::Array(items) if should_recurse && !items.is_empty() => {
            let item = rng.usize(..items.len());
            mutate_json(&mut items[item], rng);
        }
        Value::Array(items) => items.clear(),
        Value::String(text) => {
            let replacements = [
                "SCALAR",
                "VEC2",
                "VEC4",
                "MAT4",
                "CUBICSPLINE",
                "rotation",
                "weights",
                "",
            ];
            *text = rng.choice(replacements).unwrap().into();
        }
        _ if rng.u8(..3) > 0 => *value = rng.u8(..14).into(),
        _ => {
            let extreme_values = json!([
                -1,
                1e38,
                1e300,
                1e-40,
                5120,
                5123,
                5125,
                u32::MAX,
                u64::MAX,
                null
            ]);
            *value = extreme_values[rng.usize(..10)].clone();
        }
    }
}

/// Returns whether `bytes` loads. If so, asserts that animating it gives valid vertex data.
fn try_load_and_animate(bytes: &[u8]) -> bool {
    let Ok(model) = read_model(bytes) else {
        return false;
    };
    let (mut animator, mut inputs) = (
        Animator::default(),
        [(); 3].map(|()| AnimationInput::default()),
    );
    (inputs[1].gait, inputs[2].gestures) = (
        Some(Gait::Run),
        vec![picnic_gltf::GestureInput::new("roar", 0.4)],
    );
    for input in inputs {
        let pose = animator.advance(&model, &input, 0.1);
        for surface in model.surfaces() {
            let vertices = surface.skin_vertices(&pose);
            let count = vertices.positions.len();
            assert_eq!(
                [
                    vertices.normals.len(),
                    surface.uvs.len(),
                    surface.colours.len()
                ],
                [count; 3]
            );
            assert!(
                surface
                    .indices
                    .iter()
                    .all(|&index| (index as usize) < count)
            );
            assert!(
                surface
                    .material
                    .texture
                    .is_none_or(|index| index < model.textures().len())
            );
            let components = vertices.positions.iter().chain(&vertices.normals).flatten();
            assert!(components.copied().all(f32::is_finite));
        }
    }
    true
}

#[test]
fn mutated_files_neither_panic_nor_load_invalid_models() {
    const MUTATION_COUNT: u64 = 20_000;
    let (original, mut loaded_count) = (build_full_featured_model(), 0);
    assert!(try_load_and_animate(&original.to_glb()));
    for seed in 0..MUTATION_COUNT {
        let (mut builder, mut rng) = (original.clone(), Rng::with_seed(seed));
        (0..seed % 3).for_each(|_| mutate_json(&mut builder.json, &mut rng));
        let mut bytes = builder.to_glb();
        // Mostly mutates the buffer, because invalid JSON only exercises the parser.
        let start = (bytes.len() - builder.buffer.len()) * usize::from(seed % 5 > 0);
        for _ in 0..if seed % 3 == 0 { rng.u8(1..5) } else { 0 } {
            let offset = rng.usize(start..bytes.len());
            bytes[offset] = rng.u8(..);
        }
        loaded_count += u64::from(
            catch_unwind(|| try_load_and_animate(&bytes)).unwrap_or_else(|_| panic!("seed {seed}")),
        );
    }
    assert!(
        (MUTATION_COUNT / 10..MUTATION_COUNT * 9 / 10).contains(&loaded_count),
        "{loaded_count} of {MUTATION_COUNT} mutated files loaded; expected 10 % to 90 %"
    );
}
