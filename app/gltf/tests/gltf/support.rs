use anyhow::{Result, bail};
use glam::Vec3;
use picnic_gltf::{Model, SkinningPose};
use serde_json::{Value, json};

use crate::builder::GltfBuilder;

pub fn read_model(bytes: &[u8]) -> Result<Model> {
    Model::read("toy.glb", bytes, |path| {
        bail!("unexpected request for external file {path}")
    })
}

pub fn get_error_message(bytes: &[u8]) -> String {
    format!(
        "{:#}",
        read_model(bytes)
            .err()
            .expect("the model should have been rejected")
    )
}

impl GltfBuilder {
    /// One upright triangle that faces +z, and is already one unit tall and centred.
    pub fn with_triangle() -> Self {
        let mut builder = Self::new();
        let positions =
            builder.add_float_accessor("VEC3", &[-0.5, 0., 0., 0.5, 0., 0., 0., 1., 0.]);
        let primitive = json!({ "attributes": { "POSITION": positions } });
        builder.json["meshes"] = json!([{ "primitives": [primitive] }]);
        builder.json["nodes"] = json!([{ "mesh": 0 }]);
        builder
    }

    pub fn primitive_mut(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn to_model(&self) -> Model {
        read_model(&self.to_glb()).unwrap()
    }
}

/// Returns the three vertex positions of every triangle in `pose`.
pub fn collect_triangle_vertices(model: &Model, pose: &SkinningPose) -> Vec<Vec3> {
    let mut vertices = Vec::new();
    for surface in model.surfaces() {
        let positions = surface.skin_vertices(pose).positions;
        vertices
            .extend((surface.indices.iter()).map(|&index| Vec3::from(positions[index as usize])));
    }
    vertices
}

pub fn compute_bounds(model: &Model, pose: &SkinningPose) -> (Vec3, Vec3) {
    let expand = |(min, max): (Vec3, Vec3), point| (min.min(point), max.max(point));
    (collect_triangle_vertices(model, pose).into_iter()).fold((Vec3::MAX, Vec3::MIN), expand)
}

#[track_caller]
pub fn assert_near(actual: impl Into<Vec3>, expected: [f32; 3]) {
    let actual = actual.into();
    assert!(
        actual.abs_diff_eq(expected.into(), 1e-3),
        "expected {expected:?}, got {actual}"
    );
}
