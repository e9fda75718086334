//! Rewrites a model's files with only what is drawn, and its copyright and licence notices.
//!
//! Buffers keep their layout, so accessors need no change: the ranges that are used are copied to
//! the same offsets in zeroed buffers.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::accessors::Accessors;
use super::files::{ExternalFiles, Uri};
use super::materials::Materials;
use super::nodes::NodeHierarchy;
use super::schema::Gltf;
use super::{allow_list, container, get_entry, meshes};

/// Each material's possible references to a base colour texture, as JSON pointers.
const COLOUR_TEXTURE_POINTERS: [&str; 4] = [
    "/pbrMetallicRoughness/baseColorTexture",
    "/pbrMetallicRoughness/diffuseTexture",
    "/extensions/KHR_materials_pbrSpecularGlossiness/baseColorTexture",
    "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture",
];

/// The state that a story's models share, since two of them may use one external buffer.
pub struct MetadataStripper<'a> {
    /// Returns the story's own spelling of a path that a model names.
    pub resolve_path: &'a dyn Fn(&str) -> Result<String>,
    pub read_file: &'a dyn Fn(&str) -> Result<Vec<u8>>,
    pub strip_image: &'a dyn Fn(&[u8]) -> Result<Vec<u8>>,
    /// The rewritten files, by path.
    pub output: BTreeMap<String, Vec<u8>>,
}

impl MetadataStripper<'_> {
    /// Adds the model at `path`, and the external buffers and images that it uses, to `output`.
    pub fn strip_model(&mut self, path: &str) -> Result<()> {
        let (resolve_path, read_file) = (self.resolve_path, self.read_file);
        let bytes = read_file(path)?;
        let (gltf, binary_chunk) = container::parse_file(&bytes)?;
        let mut read_external = |external: &str| read_file(&resolve_path(external)?);
        let mut files = ExternalFiles::new(path, bytes.len(), &mut read_external);
        let mut accessors = Accessors::new(&gltf, binary_chunk, &mut files)?;
        let mut materials = Materials::new(&gltf);
        meshes::read_surfaces(
            &gltf,
            &mut NodeHierarchy::read(&gltf)?,
            &mut accessors,
            &mut materials,
        )?;

        let mut json =
            allow_list::filter_document(&serde_json::from_slice(container::split_file(&bytes)?.0)?);
        let image_indices = retain_textures(&mut json, &gltf, materials.used_textures());
        let mut buffers = copy_accessor_views(&gltf, &accessors);
        let mut images = Vec::new();
        for index in image_indices {
            let image = get_entry(&gltf.images, index, "image")?;
            let source = match (&image.uri, image.buffer_view) {
                (Some(uri), _) => files.read_uri(uri)?,
                (None, view) => accessors
                    .get_view_bytes(view.unwrap_or(usize::MAX))?
                    .to_vec(),
            };
            let stripped = (self.strip_image)(&source).with_context(|| format!("image {index}"))?;
            let is_png = stripped.starts_with(b"\x89PNG");
            let mime_type = if is_png { "image/png" } else { "image/jpeg" };
            images.push(match (&image.uri, image.buffer_view) {
                (Some(uri), _) => {
                    json!({ "uri": self.store_resource(path, uri, mime_type, stripped)? })
                }
                (None, view_index) => {
                    let view_index = view_index.unwrap_or_default();
                    let view = &gltf.buffer_views[view_index];
                    if stripped.len() > view.byte_length {
                        // The buffer may be shared, so no view can grow or move.
                        json!({ "uri": encode_data_uri(mime_type, &stripped) })
                    } else {
                        let range = view.byte_offset..view.byte_offset + stripped.len();
                        buffers[view.buffer][range].copy_from_slice(&stripped);
                        json["bufferViews"][view_index]["byteLength"] = stripped.len().into();
                        json!({ "bufferView": view_index, "mimeType": mime_type })
                    }
                }
            });
        }
        set_list(&mut json, "images", images);

        let (mut binary_chunk, mut buffer_entries) = (Vec::new(), Vec::new());
        for (buffer, mut content) in gltf.buffers.iter().zip(buffers) {
            let mut buffer_entry = json!({ "byteLength": content.len() });
            match &buffer.uri {
                Some(uri) => {
                    if let Uri::File(external) = Uri::parse(path, uri)?
                        && let Some(shared) = self.output.get(&resolve_path(&external)?)
                    {
                        merge_buffer(&mut content, shared);
                    }
                    let mime_type = "application/octet-stream";
                    buffer_entry["uri"] =
                        self.store_resource(path, uri, mime_type, content)?.into();
                }
                None => merge_buffer(&mut binary_chunk, &content),
            }
            buffer_entries.push(buffer_entry);
        }
        set_list(&mut json, "buffers", buffer_entries);

        // Key order would otherwise depend on the features that `serde_json` is built with.
        json.sort_all_objects();
        let mut model = serde_json::to_vec(&json)?;
        if bytes.starts_with(b"glTF") {
            model = encode_glb(model, binary_chunk);
        }
        self.output.insert(path.to_owned(), model);
        Ok(())
    }

    /// Puts `content` where `uri` points, and returns the URI to write in its place.
    fn store_resource(
        &mut self,
        model_path: &str,
        uri: &str,
        mime_type: &str,
        content: Vec<u8>,
    ) -> Result<String> {
        Ok(match Uri::parse(model_path, uri)? {
            Uri::Data(_) => encode_data_uri(mime_type, &content),
            Uri::File(path) => {
                self.output.insert((self.resolve_path)(&path)?, content);
                uri.to_owned()
            }
        })
    }
}

/// Rewrites the texture list as `used_textures`, each an image index and a sampler index. Returns
/// the original index of each image that the new list refers to, in the new order.
fn retain_textures(
    json: &mut Value,
    gltf: &Gltf,
    used_textures: &[(usize, Option<usize>)],
) -> Vec<usize> {
    let find_new_index = |texture_info: &Value| {
        let texture = (gltf.textures).get(texture_info["index"].as_u64().unwrap_or(0) as usize)?;
        let key = (texture.source?, texture.sampler);
        used_textures.iter().position(|&used_key| used_key == key)
    };
    let materials = json.get_mut("materials").and_then(Value::as_array_mut);
    for material in materials.into_iter().flatten() {
        for pointer in COLOUR_TEXTURE_POINTERS {
            let (parent, key) = pointer.rsplit_once('/').unwrap_or_default();
            if let Some(parent) = material.pointer_mut(parent).and_then(Value::as_object_mut)
                && let Some(mut texture_info) = parent.remove(key).filter(Value::is_object)
                && let Some(index) = find_new_index(&texture_info)
            {
                texture_info["index"] = index.into();
                parent.insert(key.to_owned(), texture_info);
            }
        }
    }
    let mut image_indices: Vec<_> = used_textures.iter().map(|&(image, _)| image).collect();
    image_indices.sort_unstable();
    image_indices.dedup();
    let textures = used_textures.iter().map(|&(image, sampler)| {
        let source = image_indices.partition_point(|&other| other < image);
        match sampler {
            Some(sampler) => json!({ "source": source, "sampler": sampler }),
            None => json!({ "source": source }),
        }
    });
    set_list(json, "textures", textures.collect());
    image_indices
}

/// Returns each buffer with zeros outside the buffer views that accessors refer to.
fn copy_accessor_views(gltf: &Gltf, accessors: &Accessors) -> Vec<Vec<u8>> {
    let mut buffers: Vec<_> = accessors
        .buffer_lengths()
        .map(|length| vec![0; length])
        .collect();
    let view_indices = gltf.accessors.iter().flat_map(|accessor| {
        let sparse = accessor.sparse.iter();
        let sparse_views =
            sparse.flat_map(|sparse| [sparse.indices.buffer_view, sparse.values.buffer_view]);
        sparse_views.chain(accessor.buffer_view)
    });
    for index in view_indices.collect::<BTreeSet<_>>() {
        // A view that is out of range belongs to an accessor that is never read.
        if let Ok(content) = accessors.get_view_bytes(index) {
            let view = &gltf.buffer_views[index];
            buffers[view.buffer][view.byte_offset..][..content.len()].copy_from_slice(content);
        }
    }
    buffers
}

/// Combines two copies of one buffer, each zeroed outside the ranges that it uses.
fn merge_buffer(target: &mut Vec<u8>, source: &[u8]) {
    target.resize(target.len().max(source.len()), 0);
    (target.iter_mut().zip(source)).for_each(|(to, from)| *to |= from);
}

/// glTF forbids an empty list, so the property is omitted.
fn set_list(json: &mut Value, key: &str, entries: Vec<Value>) {
    if !entries.is_empty() {
        json[key] = entries.into();
    }
}

fn encode_data_uri(mime_type: &str, content: &[u8]) -> String {
    format!(
        "data:{mime_type};base64,{}",
        BASE64_STANDARD.encode(content)
    )
}

fn encode_glb(json: Vec<u8>, binary: Vec<u8>) -> Vec<u8> {
    let mut chunks = Vec::new();
    for (id, mut body, padding) in [(b"JSON", json, b' '), (b"BIN\0", binary, 0)] {
        if !body.is_empty() {
            body.resize(body.len().next_multiple_of(4), padding);
            chunks.extend([(body.len() as u32).to_le_bytes(), *id].concat());
            chunks.extend(body);
        }
    }
    let length = 12 + chunks.len() as u32;
    [
        [*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].concat(),
        chunks,
    ]
    .concat()
}
