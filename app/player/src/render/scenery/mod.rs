//! Draws scenery as instances of one quad, in one draw call for each of four layers.

mod atlas;

use std::sync::Arc;

pub(crate) use atlas::{compute_cell_bounds, compute_signed_distance, get_cover_cell};
use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::shader::load_shader_library;
use picnic_story::Table;
use picnic_story::model::SceneryPiece;
use picnic_vision::MarkerImage;

use super::renderer::LevelOfDetail;
use super::table_material::create_mat_texture;
use super::{BlendMode, Material, MeshInstance, to_visibility};

const SHADER: &str = "embedded://picnic_player/render/scenery/scenery.wgsl";
/// The layers, in drawing order. All precede the toys' eyes.
const LAYER_BLEND_MODES: [BlendMode; 4] = [
    BlendMode::Alpha,
    BlendMode::Alpha,
    BlendMode::AlphaWithDepth,
    BlendMode::Alpha,
];
/// The difference between the layers' sort biases, in mat widths. It exceeds the stage's depth.
const LAYER_SPACING: f32 = 50.0;
/// The shadows on the ground are drawn over the patches and the water, and before the faces.
pub(super) const GROUND_SORT_BIAS: f32 = -2.5 * LAYER_SPACING;
/// The inner vertices along each side of the quad, with which it follows bent paper.
const SUBDIVISION_COUNT: u32 = 2;

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "scenery.wgsl");
    let world = app.world_mut();
    let plane = Plane3d::new(Vec3::Z, Vec2::splat(0.5));
    let mesh = plane.mesh().subdivisions(SUBDIVISION_COUNT).build();
    let level = LevelOfDetail {
        indices: 0..6 * (SUBDIVISION_COUNT + 1).pow(2),
        error: Vec3::ZERO,
    };
    let assets = SceneryAssets {
        mesh: world.add_asset(mesh),
        levels: [level].into(),
        materials: default(),
    };
    world.insert_resource(assets);
}

/// What a quad shows. `scenery.wgsl` has the same values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum QuadKind {
    /// The ground without the piece, which hides the flat print.
    Patch,
    Water,
    /// Expanding circles, without a cell.
    Ripple,
    /// The piece's picture with a white border.
    Face,
    /// The cardboard behind a face.
    Backing,
    /// A face without the piece that is mounted on it.
    Cover,
    /// An open eye, without a cell.
    Eye,
}

/// A unit square about the origin that faces +z.
#[derive(Clone, Copy)]
pub(crate) struct SceneryQuad {
    pub kind: QuadKind,
    pub cell: usize,
    pub transform: Transform,
    pub opacity: f32,
    /// The progress of an animated kind, from 0 to 1.
    pub phase: f32,
}

impl SceneryQuad {
    fn get_layer(&self) -> usize {
        match self.kind {
            QuadKind::Patch => 0,
            QuadKind::Water | QuadKind::Ripple => 1,
            QuadKind::Face | QuadKind::Backing => 2,
            QuadKind::Cover | QuadKind::Eye => 3,
        }
    }

    fn to_mesh_tag(self) -> MeshTag {
        let opacity = (127.0 * self.opacity.clamp(0.0, 1.0)) as u32;
        let phase = u32::from((65_535.0 * self.phase) as u16);
        MeshTag(self.cell as u32 | (self.kind as u32) << 6 | opacity << 9 | phase << 16)
    }
}

#[derive(Resource)]
struct SceneryAssets {
    mesh: Handle<Mesh>,
    levels: Arc<[LevelOfDetail]>,
    materials: [Handle<Material>; LAYER_BLEND_MODES.len()],
}

#[derive(Component)]
struct PooledQuad;

type PooledQuadData = (
    &'static mut MeshInstance,
    &'static mut Transform,
    &'static mut MeshTag,
    &'static mut Visibility,
);

#[derive(SystemParam)]
pub(crate) struct SceneryRenderer<'w, 's> {
    commands: Commands<'w, 's>,
    assets: ResMut<'w, SceneryAssets>,
    images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<Material>>,
    pool: Query<'w, 's, PooledQuadData, With<PooledQuad>>,
}

impl SceneryRenderer<'_, '_> {
    /// Replaces the textures with those of `pieces` on `mat`.
    pub fn load_pieces(&mut self, pieces: &Table<SceneryPiece>, mat: &MarkerImage) {
        let textures = [
            create_mat_texture(mat),
            atlas::bake_atlas(pieces, mat.rgb()),
        ]
        .map(|image| Some(self.images.add(image)));
        for (index, blend_mode) in LAYER_BLEND_MODES.into_iter().enumerate() {
            let mut material = Material::new(SHADER, blend_mode);
            material.options.is_double_sided = true;
            material.casts_shadow = blend_mode == BlendMode::AlphaWithDepth;
            material.textures = textures.clone();
            material.sort_bias = -LAYER_SPACING * (LAYER_BLEND_MODES.len() - index) as f32;
            self.assets.materials[index] = self.materials.add(material);
        }
    }

    /// Shows only `quads`.
    pub fn draw_quads(&mut self, quads: &[SceneryQuad]) {
        let mut quads = quads.iter();
        for (mut instance, mut transform, mut tag, mut visibility) in &mut self.pool {
            let quad = quads.next();
            visibility.set_if_neq(to_visibility(quad.is_some()));
            if let Some(quad) = quad {
                instance.material = self.assets.materials[quad.get_layer()].clone();
                (*transform, *tag) = (quad.transform, quad.to_mesh_tag());
            }
        }
        for quad in quads {
            let material = self.assets.materials[quad.get_layer()].clone();
            let instance = MeshInstance::new(self.assets.mesh.clone(), material)
                .with_levels(self.assets.levels.clone());
            (self.commands).spawn((PooledQuad, instance, quad.transform, quad.to_mesh_tag()));
        }
    }
}
