//! Reads a glTF file into a [`Model`].
//!
//! Every index and range is checked, because a panic aborts the web app. `schema` and `container`
//! state why the `gltf` crate is not used.

mod accessors;
mod allow_list;
mod animations;
mod container;
mod files;
mod materials;
mod meshes;
mod metadata;
mod nodes;
mod schema;
mod skins;
mod textures;
mod visibility;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use picnic_story::ModelOptions;

use crate::Model;
use crate::unknown_name::UnknownNames;
use accessors::Accessors;
use files::{ExternalFiles, Uri};
use materials::Materials;
pub(crate) use metadata::MetadataStripper;
use nodes::NodeHierarchy;
pub(crate) use textures::{build_texture, downsample_by_two};

impl Model {
    /// Reads a `.glb` or `.gltf` at `path` in a story's directory. `read_external` returns the
    /// files that it refers to, by their paths in that directory. The caller adds `path` to any
    /// error.
    pub fn read(
        path: &str,
        bytes: &[u8],
        mut read_external: impl FnMut(&str) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        Self::read_with_options(path, bytes, &ModelOptions::default(), &mut read_external)
    }

    pub(crate) fn read_with_options(
        path: &str,
        bytes: &[u8],
        options: &ModelOptions,
        read_external: &mut dyn FnMut(&str) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let (gltf, binary_chunk) = container::parse_file(bytes)?;
        let mut hierarchy = NodeHierarchy::read(&gltf)?;
        let mut files = ExternalFiles::new(path, bytes.len(), read_external);
        let mut accessors = Accessors::new(&gltf, binary_chunk, &mut files)?;
        let mut unknown_names = UnknownNames::default();
        let is_hidden =
            visibility::find_hidden_nodes(&gltf, &hierarchy, options, &mut unknown_names);
        let mesh_nodes = meshes::list_mesh_nodes(&gltf, &hierarchy, &accessors, &is_hidden);
        hierarchy.mesh_nodes.retain(|&(node, _)| !is_hidden[node]);
        let mut materials = Materials::new(&gltf);
        let mut surfaces =
            meshes::read_surfaces(&gltf, &mut hierarchy, &mut accessors, &mut materials)?;
        let clips = animations::read_clips(&gltf, &hierarchy, &mut accessors)?;
        // Texture decoding is the slowest step, so every other limit is checked first.
        let textures = materials.decode_textures(&accessors, &mut files)?;
        materials::remove_unused_blending(&mut surfaces, &textures);
        let mut model = Self::from_static_mesh(surfaces, textures, hierarchy.skeleton, Vec3::ONE);
        model.mesh_nodes = mesh_nodes;
        model.assign_clips(clips, options, &mut unknown_names);
        ensure!(unknown_names.0.is_empty(), unknown_names);
        model.normalise(options.front_degrees)?;
        Ok(model)
    }
}

/// Returns the paths that [`Model::read`] may request.
pub(crate) fn list_external_files(path: &str, bytes: &[u8]) -> Result<Vec<String>> {
    let (gltf, _) = container::parse_file(bytes)?;
    let image = |material| {
        let texture = gltf
            .textures
            .get(materials::get_base_colour(material).1?.index)?;
        gltf.images.get(texture.source?)?.uri.as_ref()
    };
    let buffers = gltf.buffers.iter().filter_map(|buffer| buffer.uri.as_ref());
    let uris = buffers.chain(gltf.materials.iter().filter_map(image));
    let file = |uri: &String| match Uri::parse(path, uri) {
        Ok(Uri::File(path)) => Some(path),
        _ => None,
    };
    Ok(uris.filter_map(file).collect())
}

/// Returns `list[index]`, or an error that names `kind` and `index`.
fn get_entry<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    let count = list.len();
    (list.get(index))
        .with_context(|| format!("invalid index: no {kind} {index} in a list of {count}"))
}
