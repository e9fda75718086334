//! Draws the camera frame or the virtual table behind the stage.

use std::f32::consts::FRAC_PI_2;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use picnic_platform::CameraFrame;
use picnic_vision::MarkerImage;

use super::renderer::StreamedTextures;
use super::table_material::TableMaterial;
use super::{CameraFeedMaterial, DrawLayer, Material, MeshInstance, Saturation};
use crate::schedule::AppSystems;
use crate::tracking::{TrackingState, ViewProjection};

/// In mat widths: beyond the maximum tracking distance.
const BACKGROUND_DEPTH: f32 = 100.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_background_quad).add_systems(
        Update,
        update_background_quad.in_set(AppSystems::SyncMeshes),
    );
}

#[derive(Resource)]
struct DisplayedFrame {
    material: CameraFeedMaterial,
    placeholder: Handle<Image>,
    /// If set, it is shown instead of the frame.
    table: Option<TableMaterial>,
}

#[derive(Component)]
pub(crate) struct BackgroundQuad;

#[derive(SystemParam)]
pub(crate) struct CameraBackground<'w> {
    displayed_frame: ResMut<'w, DisplayedFrame>,
    images: ResMut<'w, Assets<Image>>,
    streamed_textures: ResMut<'w, StreamedTextures>,
}

impl CameraBackground<'_> {
    /// Uploads `camera_frame`, whose buffers are swapped with the previous frame's to avoid
    /// allocation.
    pub fn upload_frame(&mut self, camera_frame: &mut CameraFrame) {
        let frame = &mut camera_frame.frame;
        let size = UVec2::new(frame.width, frame.height);
        let current = self.displayed_frame.material.clone();
        let texture =
            Some(current.texture).filter(|texture| *texture != self.displayed_frame.placeholder);
        self.displayed_frame.material = if !frame.rgba.is_empty() || frame.chroma.is_empty() {
            let format = TextureFormat::Rgba8UnormSrgb;
            CameraFeedMaterial::new(self.upload_plane(texture, size, format, &mut frame.rgba))
        } else {
            let luma = self.upload_plane(texture, size, TextureFormat::R8Unorm, &mut frame.grey);
            let chroma = self.upload_plane(
                current.chroma.map(|chroma| chroma.0),
                frame.chroma_size().into(),
                TextureFormat::Rg8Unorm,
                &mut frame.chroma,
            );
            CameraFeedMaterial::new(luma).with_chroma(chroma, frame.encoding)
        };
    }

    /// Returns the texture of the displayed frame.
    #[cfg(feature = "studio")]
    pub fn get_texture_id(&self) -> Option<AssetId<Image>> {
        Some(self.displayed_frame.material.texture.id())
    }

    /// Replaces the displayed frame with the placeholder colour.
    pub fn clear(&mut self) {
        let placeholder = self.displayed_frame.placeholder.clone();
        self.displayed_frame.material = CameraFeedMaterial::new(placeholder);
        self.displayed_frame.table = None;
    }

    /// Shows `mat` on the virtual table, until [`CameraBackground::clear`] is called.
    pub fn show_virtual_table(&mut self, mat: &MarkerImage) {
        self.clear();
        self.displayed_frame.table = Some(TableMaterial::new(mat, &mut self.images));
    }

    /// Swaps `pixels` into `current` if its size and format match, and otherwise into a new image.
    fn upload_plane(
        &mut self,
        current: Option<Handle<Image>>,
        size: UVec2,
        format: TextureFormat,
        pixels: &mut Vec<u8>,
    ) -> Handle<Image> {
        if let Some(current) = current
            && let Some(image) = self.images.get_mut_untracked(&current)
            && (image.size(), image.texture_descriptor.format) == (size, format)
            && let Some(current_pixels) = &mut image.data
        {
            std::mem::swap(current_pixels, pixels);
            self.streamed_textures.0.push(current.id());
            return current;
        }
        self.images.add(create_image(size, format, pixels.clone()))
    }
}

fn create_image(size: UVec2, format: TextureFormat, pixels: Vec<u8>) -> Image {
    let extent = Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    };
    Image::new(
        extent,
        TextureDimension::D2,
        pixels,
        format,
        RenderAssetUsages::all(),
    )
}

fn spawn_background_quad(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<Material>>,
    mut images: ResMut<Assets<Image>>,
) {
    let placeholder_rgba = vec![52, 66, 76, 255];
    let placeholder = images.add(create_image(
        UVec2::ONE,
        TextureFormat::Rgba8UnormSrgb,
        placeholder_rgba,
    ));
    let material = CameraFeedMaterial::new(placeholder.clone());
    let quad = meshes.add(Rectangle::from_length(1.0));
    let instance = MeshInstance::new(quad, materials.add(material.clone()));
    commands.spawn((BackgroundQuad, instance));
    commands.insert_resource(DisplayedFrame {
        material,
        placeholder,
        table: None,
    });
}

fn update_background_quad(
    projection: Res<ViewProjection>,
    tracking: Res<TrackingState>,
    saturation: Res<Saturation>,
    displayed_frame: Res<DisplayedFrame>,
    mut materials: ResMut<Assets<Material>>,
    quad: Single<(&MeshInstance, &mut Transform), With<BackgroundQuad>>,
) {
    let (instance, mut transform) = quad.into_inner();
    let mut material = match &displayed_frame.table {
        Some(table) => table.to_material(saturation.0),
        None => (displayed_frame
            .material
            .clone()
            .with_saturation(saturation.0))
        .into(),
    };
    material.layer = DrawLayer::Background;
    material.store_if_changed(&mut materials, &instance.material);
    let projection = projection.without_pan();
    let pixel_size = tracking.frame_size * tracking.compute_cover_scale(projection.screen_size);
    *transform = Transform {
        translation: projection.unproject(projection.screen_size / 2.0, BACKGROUND_DEPTH),
        rotation: projection.camera_transform.rotation * compute_frame_rotation(&tracking),
        scale: (pixel_size * projection.compute_pixel_size(BACKGROUND_DEPTH)).extend(1e-3),
    };
}

/// Returns the rotation from the frame's own axes to the upright camera's.
pub(super) fn compute_frame_rotation(tracking: &TrackingState) -> Quat {
    Quat::from_rotation_z(-FRAC_PI_2 * f32::from(tracking.frame_rotation.quarter_turns()))
}
