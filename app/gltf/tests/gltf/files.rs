use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ImageFormat, RgbImage};
use picnic_compiler::compile_story;
use picnic_gltf::{MAX_BYTES, Model, Models};
use picnic_story::Story;
use serde_json::json;

use crate::builder::{GltfBuilder, encode_image};
use crate::support::{assert_near, collect_triangle_vertices, read_model};

type FileMap<'a> = BTreeMap<&'a str, Vec<u8>>;

fn load_story(toys: &str) -> Story {
    let text = format!(
        r#"(version: 1, title: "T", mat: "meadow", toys: {{ {toys} }}, spots: {{ here: (0, 0) }},
        characters: {{ Puff: (toy: dragon, at: here) }}, arcs: {{ Main: (steps: Wait(1)) }})"#
    );
    compile_story("tale", [("story.ron", text.as_bytes())]).unwrap()
}

fn load_models(story: &Story, files: &FileMap) -> Result<Models, String> {
    let paths: Vec<_> = files.keys().copied().collect();
    Models::load(story, "tale", &paths, |path| Ok(files[path].clone()))
        .map_err(|error| format!("{error:#}"))
}

/// Returns the post as a `.gltf` that refers to `buffer_uri` and `image_uri`.
fn encode_gltf(buffer_uri: &str, image_uri: &str) -> Vec<u8> {
    let mut json = GltfBuilder::with_skinned_post().json;
    json["buffers"][0]["uri"] = buffer_uri.into();
    json["images"] = json!([{ "uri": image_uri }, { "uri": "bumps.png" }]);
    format!("\u{feff}\n{json}").into_bytes()
}

fn encode_png() -> Vec<u8> {
    encode_image(&RgbImage::new(3, 5), ImageFormat::Png)
}

#[test]
fn loads_embedded_data_uris() {
    let uri = |bytes| {
        format!(
            "data:application/x;base64,{}",
            BASE64_STANDARD.encode(bytes)
        )
    };
    let model = read_model(&encode_gltf(
        &uri(GltfBuilder::with_skinned_post().buffer),
        &uri(encode_png()),
    ))
    .unwrap();
    assert_near(model.size(), [0.3, 1.0, 0.3]);
    assert_eq!(model.textures()[0].size, [3, 5]);
}

#[test]
fn resolves_escaped_and_case_mismatched_paths() {
    let story = load_story(r#"dragon: (model: "toys/zoë.gltf"), twin: (model: "TOYS\\Zoë.gltf")"#);
    let files = FileMap::from([
        (
            "Toys/Zoe\u{308}.GLTF",
            encode_gltf("./zo%C3%AB%20data.bin", "..\\Paint/100% wool.png"),
        ),
        (
            "Toys/Zoe\u{308} Data.BIN",
            GltfBuilder::with_skinned_post().buffer,
        ),
        ("paint/100% wool.png", encode_png()),
    ]);
    let mut paths: Vec<_> = files.keys().copied().collect();
    paths.extend(["story.ron", "Toys/bumps.png"]);
    let first_round = Models::list_required_files(&story, &paths, |_| None);
    assert_eq!(first_round, BTreeSet::from(["Toys/Zoe\u{308}.GLTF"]));
    let second_round = Models::list_required_files(&story, &paths, |path| {
        first_round.contains(path).then(|| &*files[path])
    });
    assert_eq!(second_round, files.keys().copied().collect());

    let models = load_models(&story, &files).unwrap();
    let [dragon, second_dragon] = ["dragon", "twin"].map(|name| {
        let toy = &story.toys[story.toys.find(name).unwrap()];
        models.get(toy).unwrap()
    });
    assert!(Arc::ptr_eq(dragon, second_dragon));
    assert_eq!(dragon.textures()[0].size, [3, 5]);
}

#[test]
fn rejects_uris_outside_story_directory() {
    for uri in [
        "../../a.bin",
        "%2e%2e%2f%2E%2E%5Ca.bin",
        "b/../../../a.bin",
        "/a.bin",
        "\\\\share\\a.bin",
        "C:\\a.bin",
        "file:a.bin",
        "https://models.invalid/a.bin",
    ] {
        let read_file = |path: &str| panic!("URI {uri} caused an unexpected read of {path}");
        let error = Model::read("toys/a.gltf", &encode_gltf(uri, "a.png"), read_file)
            .err()
            .unwrap();
        assert!(
            error.to_string().contains("outside the story's directory"),
            "{error}"
        );
    }
}

#[test]
fn load_errors_name_file_and_cause() {
    let story = load_story(r#"dragon: (model: "dragon.gltf")"#);
    let mut files = FileMap::from([("dragons.gltf", Vec::new())]);
    let mut assert_rejected = |path, bytes, expected: &[&str]| {
        files.insert(path, bytes);
        let error = load_models(&story, &files).err().unwrap();
        assert!(
            expected.iter().all(|fragment| error.contains(fragment)),
            "{error}"
        );
    };
    assert_rejected(
        "a.png",
        b"GIF89a".into(),
        &["tale/story.ron:1", "no such model", "dragons.gltf"],
    );
    assert_rejected(
        "dragon.gltf",
        encode_gltf("a.bin", "a.png"),
        &[
            "tale/dragon.gltf: cannot read external file a.bin: file not found in the story's directory",
        ],
    );
    assert_rejected(
        "a.bin",
        vec![0; 9],
        &["tale/dragon.gltf", "buffer 0 has 9 bytes"],
    );
    assert_rejected(
        "a.bin",
        vec![0; MAX_BYTES],
        &["tale/dragon.gltf", "limit of 32 MB"],
    );
    assert_rejected(
        "a.bin",
        GltfBuilder::with_skinned_post().buffer,
        &["image a.png: unsupported image format; expected PNG or JPEG"],
    );
}

#[test]
fn rejects_story_over_model_limit() {
    let names: Vec<_> = (0..33).map(|index| format!("m{index}.glb")).collect();
    let toys: String = (names.iter().zip(0..))
        .map(|(file, index)| format!(r#"t{index}: (model: "{file}"),"#))
        .collect();
    let files = names
        .iter()
        .map(|name| (name.as_str(), GltfBuilder::with_triangle().to_glb()))
        .collect();
    let error = load_models(
        &load_story(&format!(r#"{toys} dragon: (model: "m0.glb")"#)),
        &files,
    )
    .err()
    .unwrap();
    assert!(
        error.contains("m32.glb: 33 exceeds the limit of 32 models"),
        "{error}"
    );
}

const PRIVATE: &[u8] = b"PRIVATE";

/// Strips `files`, treating a trailing `PRIVATE` as an image's metadata.
fn strip_files(story: &Story, files: &FileMap) -> BTreeMap<String, Vec<u8>> {
    let paths: Vec<_> = files.keys().copied().collect();
    let strip_image = |bytes: &[u8]| Ok(bytes.strip_suffix(PRIVATE).unwrap_or(bytes).to_vec());
    Models::strip_metadata(story, &paths, |path| Ok(files[path].clone()), strip_image).unwrap()
}

/// Checks that `stripped` has no private bytes, and that the toys' models are drawn as before.
fn assert_stripped(story: &Story, original: &FileMap, stripped: &BTreeMap<String, Vec<u8>>) {
    for (path, bytes) in stripped {
        assert!(
            !bytes.windows(PRIVATE.len()).any(|window| window == PRIVATE),
            "{path}"
        );
    }
    let stripped = (stripped.iter()).map(|(path, bytes)| (path.as_str(), bytes.clone()));
    let [before, after] = [original, &stripped.collect()].map(|files| {
        let models = load_models(story, files).unwrap();
        let toys = story.toys.iter().filter(|(_, toy)| toy.model.is_some());
        Vec::from_iter(toys.map(|(_, toy)| {
            let model = models.get(toy).unwrap();
            let textures =
                Vec::from_iter(model.textures().iter().map(|texture| texture.rgba.clone()));
            (
                collect_triangle_vertices(model, &model.compute_idle_pose()),
                model.is_animated(),
                textures,
            )
        }))
    });
    assert!(before == after);
}

/// Returns the post with private data in every glTF property that can hold it.
fn build_private_model() -> GltfBuilder {
    let mut builder = GltfBuilder::with_skinned_post();
    let image = [&encode_png()[..], PRIVATE].concat();
    let views = [&image[..], &image, PRIVATE].map(|bytes| builder.add_buffer_view(bytes));
    let json = &mut builder.json;
    json["images"] = json!([
        { "uri": "C:/Users/PRIVATE/bumps.png" },
        { "bufferView": views[0] },
        { "bufferView": views[1], "name": "PRIVATE.png" },
    ]);
    json["textures"] = json!([{ "source": 0 }, { "source": 1 }, { "source": 2 }]);
    json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 2.into();
    json["materials"][0]["normalTexture"] = json!({ "index": 0 });
    json["materials"][0]["emissiveTexture"] = json!({ "index": 1 });
    json["asset"] = json!({
        "version": "2.0", "generator": "PRIVATE", "copyright": "Holder",
        "extras": { "license": "CC-BY-4.0", "author": "Modeller", "path": "PRIVATE" },
    });
    json["nodes"][0]["extras"] = json!({ "gps": "PRIVATE" });
    json["nodes"][2]["name"] = "/home/PRIVATE/post.fbx".into();
    json["extensionsUsed"] = json!(["KHR_xmp_json_ld"]);
    let packet = json!({ "dc:creator": "PRIVATE", "dc:rights": "Rights" });
    json["extensions"] = json!({ "KHR_xmp_json_ld": { "packets": [packet] } });
    builder
}

#[test]
fn stripping_glb_keeps_geometry_texture_and_notices() {
    let story = load_story(r#"dragon: (model: "a.glb")"#);
    let files = FileMap::from([("a.glb", build_private_model().to_glb())]);
    let stripped = strip_files(&story, &files);
    assert_stripped(&story, &files, &stripped);
    let text = String::from_utf8_lossy(&stripped["a.glb"]);
    for notice in ["Holder", "CC-BY-4.0", "Modeller", "Rights", "Armature|Roar"] {
        assert!(text.contains(notice), "{notice}");
    }
    let stripped_files = FileMap::from([("a.glb", stripped["a.glb"].clone())]);
    assert!(strip_files(&story, &stripped_files) == stripped);
}

#[test]
fn stripped_gltf_files_keep_their_shared_buffer_and_their_data_uris() {
    let story =
        load_story(r#"dragon: (model: "a.gltf"), b: (model: "b.gltf"), c: (model: "c.gltf")"#);
    let builder = build_private_model();
    let image = [&encode_png()[..], PRIVATE].concat();
    let encode_uri = |bytes: &[u8]| format!("data:x;base64,{}", BASE64_STANDARD.encode(bytes));
    let build_gltf = |buffer_uri: &str, image_uri: Option<&str>| {
        let mut json = builder.json.clone();
        json["buffers"][0]["uri"] = buffer_uri.into();
        json["images"][2]["uri"] = image_uri.into();
        json.to_string().into_bytes()
    };
    let files = FileMap::from([
        ("a.gltf", build_gltf("shared.bin", None)),
        ("b.gltf", build_gltf("SHARED.bin", Some("wool.png"))),
        (
            "c.gltf",
            build_gltf(&encode_uri(&builder.buffer), Some(&encode_uri(&image))),
        ),
        ("shared.bin", builder.buffer.clone()),
        ("unused.png", encode_png()),
        ("wool.png", image.clone()),
    ]);
    let stripped = strip_files(&story, &files);
    assert_stripped(&story, &files, &stripped);
    let expected_paths = ["a.gltf", "b.gltf", "c.gltf", "shared.bin", "wool.png"];
    assert_eq!(Vec::from_iter(stripped.keys()), expected_paths);

    let json: serde_json::Value = serde_json::from_slice(&stripped["c.gltf"]).unwrap();
    let decode_uri = |list: &str| {
        let (_, text) = json[list][0]["uri"]
            .as_str()
            .unwrap()
            .split_once(',')
            .unwrap();
        BASE64_STANDARD.decode(text).unwrap()
    };
    assert_eq!(decode_uri("images"), encode_png());
    assert!(
        !decode_uri("buffers")
            .windows(PRIVATE.len())
            .any(|window| window == PRIVATE)
    );
}

#[test]
fn stripping_handles_embedded_image_that_grows() {
    let story = load_story(r#"dragon: (model: "a.glb")"#);
    let files = FileMap::from([("a.glb", GltfBuilder::with_skinned_post().to_glb())]);
    let read_file = |path: &str| Ok(files[path].clone());
    let grow_image = |bytes: &[u8]| Ok([bytes, &[0; 64]].concat());
    let stripped = Models::strip_metadata(&story, &["a.glb"], read_file, grow_image).unwrap();
    assert_stripped(&story, &files, &stripped);
}
