//! Builds glTF files for tests. The player's tests use it too.

use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Cursor;

use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct GltfBuilder {
    pub json: Value,
    pub buffer: Vec<u8>,
}

pub fn encode_image(image: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

impl GltfBuilder {
    pub fn new() -> Self {
        let json = json!({ "asset": { "version": "2.0" }, "buffers": [{}] });
        let buffer = Vec::new();
        Self { json, buffer }
    }

    /// A square post, 200 tall and 60 wide, on a rig that is scaled and off centre as Mixamo's are.
    /// Its top half is magenta and its bottom half blue. `roar` bends the top half over to -x.
    pub fn with_skinned_post() -> Self {
        let mut builder = Self::new();
        let (mut positions, mut uvs, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for (y, upper_weight) in [(0.0, 0.0), (100.0, 0.25), (200.0, 1.0)] {
            for [x, z] in [[-30.0, 30.0], [30.0, 30.0], [30.0, -30.0], [-30.0, -30.0]] {
                positions.extend([x, y, z]);
                uvs.extend([0.5, 0.9 - y / 250.0]);
                weights.extend([1.0 - upper_weight, upper_weight, 0.0, 0.0]);
            }
        }
        let side_indices = |n: u8| {
            let next = n / 4 * 4 + (n + 1) % 4;
            [n, next, next + 4, n, next + 4, n + 4]
        };
        let indices: Vec<_> = (0..8)
            .flat_map(side_indices)
            .chain([8, 9, 10, 8, 10, 11])
            .collect();
        let inverse_bind = |y: f32| {
            [
                1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., -y, 0., 1.,
            ]
        };
        let image = RgbImage::from_fn(4, 16, |_, y| [if y < 8 { 255 } else { 0 }, 0, 255].into());

        builder.json["meshes"] = json!([{ "primitives": [{
            "attributes": {
                "POSITION": builder.add_float_accessor("VEC3", &positions),
                "TEXCOORD_0": builder.add_float_accessor("VEC2", &uvs),
                "JOINTS_0": builder.add_byte_accessor("VEC4", &[0, 1, 0, 0].repeat(12)),
                "WEIGHTS_0": builder.add_float_accessor("VEC4", &weights),
            },
            "indices": builder.add_byte_accessor("SCALAR", &indices),
            "material": 0,
        }] }]);
        builder.json["nodes"] = json!([
            { "translation": [0, 100, 0] },
            { "children": [0] },
            { "children": [1, 3], "scale": [0.01, 0.01, 0.01], "translation": [5, -3, 2] },
            // A skinned mesh's own node transform is ignored.
            { "mesh": 0, "skin": 0, "scale": [9, 1, 1] },
        ]);
        builder.json["scenes"] = json!([{ "nodes": [2] }]);
        let inverse_binds =
            builder.add_float_accessor("MAT4", &[inverse_bind(0.0), inverse_bind(100.0)].concat());
        builder.json["skins"] = json!([{ "joints": [1, 0], "inverseBindMatrices": inverse_binds }]);
        let pbr = json!({ "baseColorTexture": { "index": 0 } });
        builder.json["materials"] = json!([{ "pbrMetallicRoughness": pbr }]);
        builder.json["textures"] = json!([{ "source": 0 }]);
        let image = builder.add_buffer_view(&encode_image(&image, ImageFormat::Png));
        builder.json["images"] = json!([{ "bufferView": image }]);
        let (upright_rotation, bent_rotation) =
            ([0., 0., 0., 1.], [0., 0., FRAC_1_SQRT_2, FRAC_1_SQRT_2]);
        let (times, rotations) = (
            [0.0, 4.0, 8.0],
            [upright_rotation, bent_rotation, upright_rotation].concat(),
        );
        builder.add_animation(
            "Armature|Roar",
            (0, "rotation"),
            "LINEAR",
            &times,
            &rotations,
        );
        builder
    }

    /// An animal of flat triangles, one unit tall and two long, that faces +z. Its first vertex is
    /// a foot's, and its highest is the nose. In the clip, which lasts 1 s, each foot pushes back by
    /// 0.3 for half of the time.
    pub fn with_quadruped(clip_name: &str) -> Self {
        let mut builder = Self::new();
        let meshes = [
            [0., 0., 0., 0.05, 0.5, 0., -0.05, 0.5, 0.],
            [0., 0.5, -0.4, 0.2, 0.6, 1.2, -0.2, 0.6, 1.2],
            [0., 0.4, 0.4, 0.1, 0., 0., -0.1, 0., 0.],
        ]
        .map(|positions| {
            let positions = builder.add_float_accessor("VEC3", &positions);
            json!({ "primitives": [{ "attributes": { "POSITION": positions } }] })
        });
        builder.json["meshes"] = json!(meshes);
        builder.json["nodes"] = json!([
            { "children": [1, 2, 3, 4] },
            { "name": "FrontLeg", "mesh": 0, "translation": [0, 0, 0.4] },
            { "name": "BackLeg", "mesh": 0, "translation": [0, 0, -0.4] },
            { "name": "Tail", "mesh": 1, "translation": [0, 0, -0.6] },
            { "name": "Head", "mesh": 2, "translation": [0, 0.6, 0.6] },
        ]);
        let paths = [
            [
                0., 0., 0.55, 0., 0., 0.4, 0., 0., 0.25, 0., 0.1, 0.4, 0., 0., 0.55,
            ],
            [
                0., 0., -0.55, 0., 0.1, -0.4, 0., 0., -0.25, 0., 0., -0.4, 0., 0., -0.55,
            ],
        ];
        let input = builder.add_float_accessor("SCALAR", &[0., 0.25, 0.5, 0.75, 1.]);
        let samplers = paths.map(
            |path| json!({ "input": input, "output": builder.add_float_accessor("VEC3", &path) }),
        );
        let channels = [0, 1].map(
            |leg| json!({ "sampler": leg, "target": { "node": leg + 1, "path": "translation" } }),
        );
        builder.json["animations"] =
            json!([{ "name": clip_name, "channels": channels, "samplers": samplers }]);
        builder
    }

    pub fn push_entry(&mut self, list: &str, entry: Value) -> usize {
        let mut entries = self.json[list].as_array().cloned().unwrap_or_default();
        let index = entries.len();
        entries.push(entry);
        self.json[list] = entries.into();
        index
    }

    pub fn add_buffer_view(&mut self, bytes: &[u8]) -> usize {
        let (start, length) = (self.buffer.len(), bytes.len());
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        let view = json!({ "buffer": 0, "byteOffset": start, "byteLength": length });
        self.push_entry("bufferViews", view)
    }

    pub fn add_float_accessor(&mut self, accessor_type: &str, values: &[f32]) -> usize {
        let bytes: Vec<_> = values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect();
        self.add_accessor(accessor_type, 5126, values.len(), &bytes)
    }

    pub fn add_byte_accessor(&mut self, accessor_type: &str, values: &[u8]) -> usize {
        self.add_accessor(accessor_type, 5121, values.len(), values)
    }

    fn add_accessor(
        &mut self,
        accessor_type: &str,
        component: u32,
        value_count: usize,
        bytes: &[u8],
    ) -> usize {
        let width = match accessor_type {
            "SCALAR" => 1,
            "MAT4" => 16,
            _ => accessor_type[3..].parse().unwrap(),
        };
        let (view, count) = (self.add_buffer_view(bytes), value_count / width);
        let accessor = json!({ "bufferView": view, "componentType": component, "count": count, "type": accessor_type });
        self.push_entry("accessors", accessor)
    }

    pub fn add_animation(
        &mut self,
        name: &str,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[f32],
    ) {
        let accessor_type = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let (input, output) = (
            self.add_float_accessor("SCALAR", times),
            self.add_float_accessor(accessor_type, values),
        );
        let animation = json!({
            "name": name,
            "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
            "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
        });
        self.push_entry("animations", animation);
    }

    pub fn to_glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let encode_u32 = |number: usize| (number as u32).to_le_bytes();
        let length = 28 + json.len() + self.buffer.len();
        let header = [
            *b"glTF",
            encode_u32(2),
            encode_u32(length),
            encode_u32(json.len()),
            *b"JSON",
        ];
        let binary_header = [encode_u32(self.buffer.len()), *b"BIN\0"];
        [
            header.concat(),
            json,
            binary_header.concat(),
            self.buffer.clone(),
        ]
        .concat()
    }
}
