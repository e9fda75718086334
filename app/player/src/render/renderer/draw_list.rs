//! Collects, sorts and batches every camera's meshes while the main world is extracted.

use std::ops::Range;

use bevy::camera::primitives::Frustum;
use bevy::camera::visibility::RenderLayers;

use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::mesh::{RenderMesh, RenderMeshBufferInfo};
use bevy::render::render_asset::RenderAssets;
use bevy::render::sync_world::RenderEntity;
use bevy::render::{Extract, RenderApp};
use bytemuck::{Pod, Zeroable};

use super::culling::CameraView;
use super::level_of_detail::ProjectedLevels;
use super::{
    BlendMode, Composite, DetailBias, DrawLayer, EffectQuality, Lighting, Material, MeshInstance,
    TriangleBudget,
};
use crate::tracking::StageWarp;

pub(super) fn plugin(app: &mut App) {
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app
            .init_resource::<DrawList>()
            .add_systems(ExtractSchedule, extract_draw_list);
    }
}

/// `Instance` in `bindings.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct GpuInstance {
    rows: [[f32; 4]; 3],
    tag: u32,
}

impl GpuInstance {
    fn new(transform: &GlobalTransform, tag: &MeshTag) -> Self {
        let rows = transform.to_matrix().transpose();
        Self {
            rows: [rows.x_axis, rows.y_axis, rows.z_axis].map(Vec4::into),
            tag: tag.0,
        }
    }
}

/// What the instances of one draw call share.
#[derive(Clone, PartialEq)]
pub(super) struct BatchKey {
    /// `None` for the whole mesh.
    pub indices: Option<Range<u32>>,
    pub material: AssetId<Material>,
    pub mesh: AssetId<Mesh>,
}

impl BatchKey {
    /// Returns the range of `mesh`'s indices to draw, or `None` if it has no indices.
    pub fn get_indices(&self, mesh: &RenderMesh) -> Option<Range<u32>> {
        let RenderMeshBufferInfo::Indexed { count, .. } = mesh.buffer_info else {
            return None;
        };
        Some(self.indices.clone().unwrap_or(0..count))
    }
}

pub(super) struct Batch {
    pub key: BatchKey,
    /// A range of [`DrawList::instances`].
    pub instances: Range<u32>,
}

pub(super) struct CameraDrawList {
    /// The camera's entity in the render world.
    pub entity: Entity,
    pub lighting: Lighting,
    pub warp: StageWarp,
    /// `None` also if the stage is empty.
    pub composite: Option<Composite>,
    /// The adjacent ranges of [`DrawList::batches`] for each [`DrawLayer`].
    pub layers: [Range<usize>; 3],
}

impl CameraDrawList {
    pub fn get_all_batches(&self) -> Range<usize> {
        self.layers[0].start..self.layers[2].end
    }
}

/// The current frame's draw calls. Cameras are in drawing order, and so are each one's batches.
#[derive(Resource, Default)]
pub(super) struct DrawList {
    pub cameras: Vec<CameraDrawList>,
    pub batches: Vec<Batch>,
    pub instances: Vec<GpuInstance>,
    /// The range of `batches` that is drawn into the shadow texture. It follows every camera's.
    pub shadow_batches: Range<usize>,
    /// True if any camera draws a stage in the room's light.
    pub has_shadows: bool,
    pub quality: EffectQuality,
    /// The numbers of instances that the cameras draw.
    pub opaque_count: usize,
    pub transparent_count: usize,
}

/// A mesh that one camera sees, or that casts a shadow.
struct DrawItem<'a> {
    instance: &'a MeshInstance,
    gpu_instance: GpuInstance,
    levels: Option<ProjectedLevels<'a>>,
    /// `None` for an opaque mesh.
    view_z: Option<f32>,
    layer: DrawLayer,
}

type CameraData<'a> = (
    RenderEntity,
    &'a Camera,
    &'a GlobalTransform,
    &'a Frustum,
    Option<&'a DetailBias>,
    Option<&'a StageWarp>,
    (&'a Lighting, Option<&'a Composite>),
    Option<&'a RenderLayers>,
);
type InstanceData<'a> = (
    &'a MeshInstance,
    &'a InheritedVisibility,
    &'a GlobalTransform,
    &'a MeshTag,
    Option<&'a RenderLayers>,
);

fn extract_draw_list(
    cameras: Extract<Query<CameraData>>,
    instances: Extract<Query<InstanceData>>,
    (materials, budget): (Extract<Res<Assets<Material>>>, Extract<Res<TriangleBudget>>),
    quality: Extract<Res<EffectQuality>>,
    meshes: Res<RenderAssets<RenderMesh>>,
    mut list: ResMut<DrawList>,
) {
    let mut cameras: Vec<_> = cameras.iter().filter(|data| data.1.is_active).collect();
    cameras.sort_by_key(|data| data.1.order);
    let mut items = Vec::with_capacity(list.instances.len());
    let mut item_ranges = Vec::new();
    let has_stage = |items: &[DrawItem]| items.iter().any(|item| item.layer == DrawLayer::Stage);
    list.has_shadows = false;
    for &(_, camera, transform, frustum, bias, warp, (lighting, _), camera_layers) in &cameras {
        let first_item = items.len();
        let camera_layers = camera_layers.unwrap_or_default();
        if let Some(view) = CameraView::new(camera, transform, frustum, bias, warp) {
            for data @ (_, visibility, .., layers) in &instances {
                if visibility.get() && camera_layers.intersects(layers.unwrap_or_default()) {
                    items.extend(create_item(&view, data, &materials, &meshes));
                }
            }
        }
        list.has_shadows |= lighting.room_weight > 0.0 && has_stage(&items[first_item..]);
        item_ranges.push(first_item..items.len());
    }
    let first_caster = items.len();
    list.opaque_count = items.iter().filter(|item| item.view_z.is_none()).count();
    list.transparent_count = first_caster - list.opaque_count;
    list.quality = **quality;
    if list.has_shadows {
        let create_caster = |data| create_caster(data, &materials, quality.min_caster_size);
        items.extend(instances.iter().filter_map(create_caster));
    }
    let pixel_error = budget.fit_pixel_error(items.iter().filter_map(|item| item.levels));

    list.cameras.clear();
    list.batches.clear();
    list.instances.clear();
    for ((entity, .., warp, (lighting, composite), _), range) in
        cameras.into_iter().zip(item_ranges)
    {
        let items = &items[range];
        let layers = [DrawLayer::Background, DrawLayer::Stage, DrawLayer::Overlay]
            .map(|layer| list.append_batches(items, layer, pixel_error));
        list.cameras.push(CameraDrawList {
            entity,
            lighting: *lighting,
            warp: warp.copied().unwrap_or_default(),
            composite: composite.copied().filter(|_| has_stage(items)),
            layers,
        });
    }
    list.shadow_batches =
        list.append_batches(&items[first_caster..], DrawLayer::Stage, pixel_error);
}

/// Returns `None` if `view` culls the instance.
fn create_item<'a>(
    view: &CameraView,
    (instance, _, transform, tag, _): InstanceData<'a>,
    materials: &Assets<Material>,
    meshes: &RenderAssets<RenderMesh>,
) -> Option<DrawItem<'a>> {
    let levels = match &instance.levels {
        Some(levels) => Some(ProjectedLevels {
            levels,
            pixel_scale: view.measure_unit_cube(&transform.affine())?,
        }),
        None => None,
    };
    let material = materials.get(&instance.material)?;
    let view_z = match material.options.blend_mode {
        BlendMode::Opaque => None,
        BlendMode::Alpha | BlendMode::AlphaWithDepth => {
            let centre = match levels {
                Some(_) => Vec3::ZERO,
                None => meshes
                    .get(&instance.mesh)
                    .map_or_default(|mesh| mesh.aabb_center),
            };
            Some(view.compute_view_z(transform.transform_point(centre)) + material.sort_bias)
        }
        #[cfg(feature = "xr")]
        BlendMode::PremultipliedOverlay => Some(f32::INFINITY),
    };
    Some(DrawItem {
        instance,
        gpu_instance: GpuInstance::new(transform, tag),
        levels,
        view_z,
        layer: material.layer,
    })
}

/// Returns `None` unless the instance casts a shadow. One outside every camera's view still does.
fn create_caster<'a>(
    (instance, visibility, transform, tag, layers): InstanceData<'a>,
    materials: &Assets<Material>,
    min_size: f32,
) -> Option<DrawItem<'a>> {
    let axes = transform.affine().matrix3;
    let count_long_axes = || {
        let is_long = |axis: &Vec3A| axis.length_squared() > min_size * min_size;
        [axes.x_axis, axes.y_axis, axes.z_axis]
            .into_iter()
            .filter(is_long)
            .count()
    };
    let is_caster = visibility.get()
        && (instance.levels.is_none() || count_long_axes() >= 2)
        && layers.is_none_or(|layers| layers.intersects(&RenderLayers::default()))
        && materials.get(&instance.material)?.casts_shadow;
    is_caster.then(|| DrawItem {
        instance,
        gpu_instance: GpuInstance::new(transform, tag),
        // A zero scale selects the coarsest level.
        levels: instance.levels.as_deref().map(|levels| ProjectedLevels {
            levels,
            pixel_scale: Vec3A::ZERO,
        }),
        view_z: None,
        layer: DrawLayer::Stage,
    })
}

impl DrawList {
    /// Appends the `items` in `layer`: the opaque ones by material and level, and then the others from
    /// far to near. Neighbours with equal keys share a batch. Returns the range of the new batches.
    fn append_batches(
        &mut self,
        items: &[DrawItem],
        layer: DrawLayer,
        pixel_error: f32,
    ) -> Range<usize> {
        let create_key = |item: &DrawItem| BatchKey {
            material: item.instance.material.id(),
            mesh: item.instance.mesh.id(),
            indices: item.levels.map(|levels| levels.select_indices(pixel_error)),
        };
        let mut opaque_batches: Vec<(BatchKey, Vec<GpuInstance>)> = Vec::new();
        let mut transparent_items = Vec::new();
        for item in items.iter().filter(|item| item.layer == layer) {
            if let Some(view_z) = item.view_z {
                transparent_items.push((view_z, item));
                continue;
            }
            let key = create_key(item);
            match opaque_batches.iter_mut().find(|batch| batch.0 == key) {
                Some(batch) => batch.1.push(item.gpu_instance),
                None => opaque_batches.push((key, vec![item.gpu_instance])),
            }
        }
        opaque_batches.sort_by_key(|batch| batch.0.material);
        transparent_items.sort_by(|a, b| a.0.total_cmp(&b.0));

        let first_batch = self.batches.len();
        let mut append = |key, instances: &[GpuInstance]| {
            let start = self.instances.len() as u32;
            self.instances.extend_from_slice(instances);
            let end = self.instances.len() as u32;
            match self.batches[first_batch..].last_mut() {
                Some(batch) if batch.key == key => batch.instances.end = end,
                _ => self.batches.push(Batch {
                    key,
                    instances: start..end,
                }),
            }
        };
        for (key, instances) in opaque_batches {
            append(key, &instances);
        }
        for (_, item) in transparent_items {
            append(create_key(item), &[item.gpu_instance]);
        }
        first_batch..self.batches.len()
    }
}
