//! The rendered subset of the glTF 2.0 JSON schema. Other properties are skipped without parsing.
//!
//! The `gltf` crate's schema (1.4.1) is not used, for two measured reasons:
//!
//! - Even without validation, it rejects all seven files in `tests/gltf/compatibility.rs`. Three
//!   are valid glTF, such as one with an empty scene. The rest have an invalid property that is
//!   never rendered.
//! - It stores an accessor's `min` and `max` as `serde_json::Value`. A 16 MB file with one long
//!   `min` peaked at 293 MB, against under 57 MB here, and it is within every limit in `limits`.
//!
//! A pack keeps only the fields in `allow_list`, so a field that is added here goes there too.

use std::collections::BTreeMap;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// Declares structs whose fields all default when absent. The modules that read them validate them.
macro_rules! declare_objects {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $($(#[$attribute])* pub $field: $type,)*
        }
    )*};
}

/// Accessor indices, by attribute semantic such as `POSITION`.
pub type Attributes = BTreeMap<String, usize>;

declare_objects! {
    Header { asset: Asset, extensions_required: Vec<String> }
    Asset { version: String }
    Gltf {
        scene: usize,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
    }

    Scene { nodes: Vec<usize> }
    Node {
        name: OptionalName,
        children: Vec<usize>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: [f32; 4],
        scale: Option<[f32; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Option<Vec<f32>>,
    }
    Mesh { primitives: Vec<Primitive>, weights: Vec<f32> }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }

    Animation { name: String, channels: Vec<Channel>, samplers: Vec<AnimationSampler> }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String }
    AnimationSampler { input: usize, output: usize, interpolation: String }

    Material {
        pbr_metallic_roughness: BaseColour,
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<BaseColour>,
    }
    BaseColour {
        #[serde(alias = "diffuseFactor")]
        base_color_factor: Option<[f32; 4]>,
        #[serde(alias = "diffuseTexture")]
        base_color_texture: Option<TextureInfo>,
    }
    TextureInfo { index: usize, tex_coord: usize, extensions: TextureInfoExtensions }
    TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<usize>,
    }
    Texture { source: Option<usize>, sampler: Option<usize> }
    Sampler { mag_filter: u32, wrap_s: u32, wrap_t: u32 }
    Image { uri: Option<String>, buffer_view: Option<usize> }

    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: BufferRange, values: BufferRange }
    BufferRange { buffer_view: usize, byte_offset: usize, component_type: u32 }
    BufferView { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: usize }
    Buffer { uri: Option<String> }
}

impl Node {
    /// Returns the node's name. A name that looks like a path is empty, since a pack omits it.
    pub fn name(&self) -> &str {
        Some(&*self.name.0)
            .filter(|name| !name.contains(['/', '\\']))
            .unwrap_or_default()
    }
}

/// A name, which is empty if its value is not a string. Such a value is skipped, not stored.
#[derive(Default)]
pub struct OptionalName(String);

impl<'de> Deserialize<'de> for OptionalName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! ignore_scalars {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $type)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for OptionalName {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self, E> {
        Ok(Self(name.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| self)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_map(entries).map(|_| self)
    }

    ignore_scalars!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64)
    );
}
