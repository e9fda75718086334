//! The properties of a glTF document that are kept when its metadata is stripped.

use serde_json::{Value, json};

const EXTENSIONS: [&str; 3] = [
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
/// The properties of an XMP packet that are notices.
const XMP_NOTICES: [&str; 4] = [
    "dc:rights",
    "xmpRights:UsageTerms",
    "xmpRights:WebStatement",
    "model3d:spdxLicense",
];

/// Returns the allowed properties of `document`. Buffers, images and textures are left to the caller.
pub fn filter_document(document: &Value) -> Value {
    let mut filtered = apply_template(document, &build_template());
    for key in ["extensionsUsed", "extensionsRequired"] {
        let names = document[key].as_array().into_iter().flatten();
        let names = Vec::from_iter(
            names.filter(|name| EXTENSIONS.iter().any(|allowed_name| allowed_name == *name)),
        );
        if !names.is_empty() {
            filtered[key] = json!(names);
        }
    }
    // Some converters name a node with the path of the file that it came from.
    let nodes = filtered.get_mut("nodes").and_then(Value::as_array_mut);
    for node in nodes.into_iter().flatten().filter_map(Value::as_object_mut) {
        node.retain(|_, value| {
            !value
                .as_str()
                .is_some_and(|text| text.contains(['/', '\\']))
        });
    }
    for (key, notice) in collect_notices(document) {
        filtered["asset"]["extras"][key] = notice.clone();
    }
    filtered
}

/// Returns the notices outside `asset.copyright`: Sketchfab's in `asset.extras`, and XMP's.
fn collect_notices(document: &Value) -> Vec<(&'static str, &Value)> {
    let extras = &document["asset"]["extras"];
    let mut keys = vec!["copyright", "credits", "license", "licence"];
    keys.extend(XMP_NOTICES);
    if extras.get("license").or(extras.get("licence")).is_some() {
        keys.extend(["author", "source", "title"]);
    }
    let packets = ["KHR_xmp_json_ld", "KHR_xmp"]
        .into_iter()
        .filter_map(|name| document["extensions"][name]["packets"].as_array())
        .flatten();
    let xmp = packets.flat_map(|packet| XMP_NOTICES.map(|key| (key, &packet[key])));
    let candidates = keys.into_iter().map(|key| (key, &extras[key])).chain(xmp);
    candidates.filter(|(_, value)| !value.is_null()).collect()
}

/// An object in `template` lists the keys to keep, and `true` keeps a value whole.
fn apply_template(value: &Value, template: &Value) -> Value {
    match (value, template) {
        (Value::Array(items), Value::Object(_)) => {
            (items.iter().map(|item| apply_template(item, template))).collect()
        }
        (Value::Object(properties), Value::Object(allowed_name)) => (properties.iter())
            .filter_map(|(key, value)| Some((key, apply_template(value, allowed_name.get(key)?))))
            .collect(),
        _ => value.clone(),
    }
}

/// The template covers every field in `schema`, and the other fields that glTF requires.
fn build_template() -> Value {
    let allow = |keys: &str| Value::from_iter(keys.split(' ').map(|key| (key, true)));
    let extend = |mut template: Value, key: &str, inner: Value| {
        template[key] = inner;
        template
    };
    let transform = json!({ "KHR_texture_transform": allow("offset rotation scale texCoord") });
    let texture_info = extend(allow("index texCoord"), "extensions", transform);
    let mut pbr = allow("baseColorFactor diffuseFactor metallicFactor roughnessFactor");
    pbr["baseColorTexture"] = texture_info.clone();
    pbr["diffuseTexture"] = texture_info;
    let mut material = allow("alphaMode alphaCutoff doubleSided");
    material["pbrMetallicRoughness"] = pbr.clone();
    material["extensions"] = json!({ "KHR_materials_pbrSpecularGlossiness": pbr });
    let range = allow("bufferView byteOffset componentType");
    let accessor = allow("bufferView byteOffset componentType normalized count type min max");
    let sparse = json!({ "count": true, "indices": range, "values": range });
    json!({
        "asset": allow("version copyright"),
        "scene": true,
        "scenes": allow("nodes"),
        "nodes": allow("name children matrix translation rotation scale mesh skin weights"),
        "meshes": {
            "primitives": allow("attributes indices material mode targets"),
            "weights": true,
        },
        "skins": allow("joints inverseBindMatrices skeleton"),
        "animations": {
            "name": true,
            "channels": { "sampler": true, "target": allow("node path") },
            "samplers": allow("input output interpolation"),
        },
        "materials": material,
        "samplers": allow("magFilter minFilter wrapS wrapT"),
        "accessors": extend(accessor, "sparse", sparse),
        "bufferViews": allow("buffer byteOffset byteLength byteStride target"),
    })
}
