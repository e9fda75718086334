use glam::{Mat4, Vec3};
use image::{ImageFormat, RgbImage};
use picnic_gltf::{AlphaMode, WrapMode};
use serde_json::json;

use crate::builder::{GltfBuilder, encode_image};
use crate::support::{assert_near, collect_triangle_vertices, compute_bounds};

#[test]
fn normalises_to_unit_height_at_origin() {
    let model = GltfBuilder::with_skinned_post().to_model();
    let (min, max) = compute_bounds(&model, &model.compute_idle_pose());
    assert_near(min, [-0.15, 0.0, -0.15]);
    assert_near(max, [0.15, 1.0, 0.15]);
    assert_near(model.size(), [0.3, 1.0, 0.3]);
}

#[test]
fn measures_size_in_idle_pose() {
    let mut builder = GltfBuilder::with_triangle();
    builder.add_animation("Idle", (0, "scale"), "STEP", &[0.0], &[1.0, 4.0, 1.0]);
    assert_near(builder.to_model().size(), [0.25, 1.0, 0.0]);
}

#[test]
fn applies_parent_transforms_in_default_scene_only() {
    let mut builder = GltfBuilder::with_triangle();
    let raised_matrix = Mat4::from_translation(Vec3::Y * 3.0).to_cols_array();
    builder.json["nodes"] = json!([
        { "mesh": 0, "children": [1], "scale": [2, 1, 1] },
        { "mesh": 0, "matrix": raised_matrix },
        { "mesh": 0, "translation": [50, 0, 0] },
    ]);
    builder.json["scenes"] = json!([{ "nodes": [2] }, { "nodes": [0] }]);
    builder.json["scene"] = 1.into();
    assert_near(builder.to_model().size(), [0.5, 1.0, 0.0]);
}

#[test]
fn mirrored_node_keeps_front_face_winding() {
    for width in [1, -1] {
        let mut builder = GltfBuilder::with_triangle();
        builder.json["nodes"][0]["scale"] = json!([width, 1, 1]);
        let model = builder.to_model();
        let triangle = collect_triangle_vertices(&model, &model.compute_idle_pose());
        assert_near(
            (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]),
            [0.0, 0.0, 1.0],
        );
        let normals = model.surfaces()[0]
            .skin_vertices(&model.compute_idle_pose())
            .normals;
        assert_near(normals[0], [0.0, 0.0, 1.0]);
    }
}

#[test]
fn normals_stay_perpendicular_under_non_uniform_scale() {
    let mut builder = GltfBuilder::with_triangle();
    builder.primitive_mut()["attributes"]["NORMAL"] = builder
        .add_float_accessor("VEC3", &[0.6, 0.8, 0.].repeat(3))
        .into();
    builder.json["nodes"][0]["scale"] = json!([3, 4, 1]);
    let model = builder.to_model();
    let normals = model.surfaces()[0]
        .skin_vertices(&model.compute_idle_pose())
        .normals;
    assert_near(normals[2], Vec3::new(1.0, 1.0, 0.0).normalize().into());
}

#[test]
fn triangulates_strips_and_fans_with_consistent_winding() {
    let (a, b, c, d) = ([0., 0., 0.], [1., 0., 0.], [1., 1., 0.], [0., 1., 0.]);
    for (mode, square) in [(5, [a, b, d, c]), (6, [a, b, c, d])] {
        let mut builder = GltfBuilder::with_triangle();
        let positions = builder.add_float_accessor("VEC3", &square.concat());
        *builder.primitive_mut() = json!({ "attributes": { "POSITION": positions }, "mode": mode });
        let model = builder.to_model();
        let vertices = collect_triangle_vertices(&model, &model.compute_idle_pose());
        assert_eq!(vertices.len(), 6);
        for triangle in vertices.chunks(3) {
            assert_near(
                (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]),
                [0.0, 0.0, 1.0],
            );
        }
    }
}

#[test]
fn reads_interleaved_and_sparse_accessors() {
    let mut builder = GltfBuilder::with_triangle();
    let padded = builder.add_buffer_view(&[9, 0, 0, 0, 9, 4, 0, 0, 9, 7, 7, 7]);
    builder.json["bufferViews"][padded]["byteStride"] = 4.into();
    builder.json["accessors"][0] = json!({
        "bufferView": padded, "byteOffset": 1, "componentType": 5121, "count": 3, "type": "VEC3",
        "sparse": {
            "count": 1,
            "indices": { "bufferView": builder.add_buffer_view(&[2, 0]), "componentType": 5123 },
            "values": { "bufferView": builder.add_buffer_view(&[0, 2, 0]) },
        },
    });
    let model = builder.to_model();
    let vertices = collect_triangle_vertices(&model, &model.compute_idle_pose());
    assert_near(vertices[1], [1.0, 0.0, 0.0]);
    assert_near(vertices[2], [-1.0, 1.0, 0.0]);
}

#[test]
fn merges_materials_that_differ_only_in_colour() {
    let mut builder = GltfBuilder::with_triangle();
    let colours = builder.add_byte_accessor("VEC3", &[255, 51, 0].repeat(3));
    builder.json["accessors"][colours]["normalized"] = true.into();
    builder.json["meshes"][0]["primitives"] = json!([
        { "attributes": { "POSITION": 0, "COLOR_0": colours }, "material": 0 },
        { "attributes": { "POSITION": 0 }, "material": 1 },
        { "attributes": { "POSITION": 0 }, "material": 2 },
        { "attributes": { "POSITION": 0 }, "material": 3 },
        { "attributes": { "POSITION": 0 }, "mode": 1 },
    ]);
    let specular_glossiness =
        json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseFactor": [0, 1, 0, 1] } });
    builder.json["materials"] = json!([
        { "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.5, 0.5, 1] } },
        { "extensions": specular_glossiness },
        { "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0.5] }, "alphaMode": "BLEND" },
        { "alphaMode": "MASK", "doubleSided": true },
    ]);
    let model = builder.to_model();
    let [plain, glass, leaf] = model.surfaces() else {
        panic!("expected three surfaces");
    };
    assert_eq!(plain.indices, [0, 1, 2, 3, 4, 5]);
    assert_eq!(plain.colours[2..4], [[0.5, 0.1, 0., 1.], [0., 1., 0., 1.]]);
    assert_eq!(glass.material.alpha_mode, AlphaMode::Blend);
    assert_eq!(
        (leaf.material.alpha_mode, leaf.material.is_double_sided),
        (AlphaMode::Mask(0.5), true)
    );
}

#[test]
fn blend_mode_without_transparency_becomes_opaque() {
    let mut builder = GltfBuilder::with_skinned_post();
    builder.json["materials"][0]["alphaMode"] = "BLEND".into();
    assert_eq!(
        builder.to_model().surfaces()[0].material.alpha_mode,
        AlphaMode::Opaque
    );
}

#[test]
fn downscales_large_jpeg_and_applies_sampler_and_transform() {
    let mut builder = GltfBuilder::with_skinned_post();
    let image = RgbImage::from_pixel(2050, 6, [200, 100, 50].into());
    builder.json["images"][0]["bufferView"] = builder
        .add_buffer_view(&encode_image(&image, ImageFormat::Jpeg))
        .into();
    builder.json["textures"][0]["sampler"] = 0.into();
    builder.json["samplers"] = json!([{ "wrapT": 33071, "magFilter": 9728 }]);
    builder.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({ "KHR_texture_transform": { "offset": [0.25, 0], "scale": [1, 2] } });
    let model = builder.to_model();
    let texture = &model.textures()[0];
    assert_eq!((texture.size, texture.mip_level_count), ([512, 1], 10));
    assert_eq!(texture.rgba.len(), 4 * 1023);
    assert!(texture.rgba[4 * 1022].abs_diff(200) < 4);
    assert_eq!(
        (texture.wrap_modes, texture.is_nearest_filtered),
        ([WrapMode::Repeat, WrapMode::Clamp], true)
    );
    assert_eq!(model.surfaces()[0].uvs[0], [0.75, 1.8]);
}
