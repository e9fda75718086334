//! The books' covers, each of which shows its story's mat and characters.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use image::imageops;
use picnic_story::{Story, StoryObject};

use crate::render::{
    CameraFeedMaterial, IN_UI, Material, MeshInstance, ModelRegistry, ModelSource, PuppetPose,
    ToyAssets, UiLayer, spawn_puppet,
};
use crate::scene::is_standing_character;
use crate::schedule::{AppSystems, StoryState};
use crate::session::StoryCatalog;
use crate::tracking::ViewProjection;
use crate::ui::drawing::hosts::{HostPlacement, iter_hosts};
use crate::ui::drawing::thumbnails::estimate_toy_size;

/// In the shelf's layout units.
pub(crate) const COVER_IMAGE_SIZE: Vec2 = Vec2::new(31.5, 34.0);
/// The cover image's depth as a fraction of its layer's: in front of its shapes and behind its toys.
const COVER_IMAGE_DEPTH_FRACTION: f32 = 0.98;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BookCovers>().add_systems(
        Update,
        (despawn_hidden_covers, spawn_covers, update_cover_transforms)
            .chain()
            .after(AppSystems::LayoutUi)
            .before(AppSystems::SyncMeshes),
    );
}

/// The covers drawn in the current frame.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct BookCovers(Vec<BookCover>);

pub(crate) struct BookCover {
    pub story_index: usize,
    pub layer: UiLayer,
    pub image_bounds: Rect,
    pub poses: [picnic_story::Pose; 2],
}

/// A cover's image (no placement) or one of its toys, with the story index.
#[derive(Component)]
struct CoverPart(usize, Option<CoverPlacement>);

/// A toy's placement, relative to the cover image's centre and in fractions of its size.
#[derive(Clone, Copy)]
struct CoverPlacement {
    foot_position: Vec2,
    height: f32,
    is_character: bool,
}

fn despawn_hidden_covers(
    mut commands: Commands,
    covers: Res<BookCovers>,
    parts: Query<(Entity, &CoverPart)>,
) {
    for (entity, part) in &parts {
        if covers.iter().all(|cover| cover.story_index != part.0) {
            commands.entity(entity).despawn();
        }
    }
}

fn spawn_covers(
    mut commands: Commands,
    (covers, catalog, toy_assets): (Res<BookCovers>, Res<StoryCatalog>, Res<ToyAssets>),
    parts: Query<&CoverPart>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<Material>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    for &BookCover { story_index, .. } in covers.iter() {
        if parts.iter().any(|part| part.0 == story_index) {
            continue;
        }
        let loaded_story = &catalog.config.stories[story_index];
        let image = images.add(create_cover_image(loaded_story.mat.rgb()));
        commands.spawn((
            (
                CoverPart(story_index, None),
                IN_UI,
                DespawnOnExit(StoryState::Loaded),
            ),
            MeshInstance::new(
                meshes.add(Rectangle::from_length(1.0)),
                materials.add(CameraFeedMaterial::new(image)),
            ),
        ));
        let models = ModelRegistry(loaded_story.models.clone());
        for (object, placement) in layout_cover_objects(&loaded_story.story, &models) {
            let root = spawn_puppet(&mut commands, &toy_assets, &object.appearance.toy, None);
            commands.entity(root).insert((
                CoverPart(story_index, Some(placement)),
                IN_UI,
                ModelSource(models.0.clone()),
                PuppetPose::from_appearance(&object.appearance),
            ));
        }
    }
}

/// Lays out the cover's objects: two side by side, or three with the middle one raised.
fn layout_cover_objects<'a>(
    story: &'a Story,
    models: &ModelRegistry,
) -> Vec<(&'a StoryObject, CoverPlacement)> {
    let objects: Vec<_> = match &story.cover[..] {
        [] => iter_hosts(story).map(|host| host.0).collect(),
        object_ids => object_ids.iter().map(|&id| &story.objects[id]).collect(),
    };
    let layouts: &[(f32, f32, f32)] = match objects.len() {
        1 => &[(0.0, 0.47, 0.85)],
        2 => &[(-0.235, 0.47, 0.72), (0.235, 0.47, 0.66)],
        _ => &[(-0.25, 0.48, 0.64), (-0.02, -0.07, 0.42), (0.25, 0.48, 0.6)],
    };
    let compute_placement = |(object, &(offset_x, offset_y, height)): (&'_ StoryObject, _)| {
        let toy = &object.appearance.toy;
        let size = estimate_toy_size(toy).max(models.get_model_size(toy));
        let is_character = is_standing_character(object);
        // Scale by the larger extent, so that wide props and long ears fit the cover.
        let extent = if is_character && toy.mesh_file().is_none() {
            size.y.max(1.0)
        } else {
            size.y.max(size.x * height / 0.5)
        };
        CoverPlacement {
            foot_position: Vec2::new(offset_x, offset_y),
            height: height / extent,
            is_character,
        }
    };
    (objects.into_iter().zip(layouts))
        .map(|entry| (entry.0, compute_placement(entry)))
        .collect()
}

/// Crops `mat` to the cover's aspect ratio and blurs it, so that the toys stand out.
fn create_cover_image(mat: &image::RgbImage) -> Image {
    let mat_size = UVec2::from(mat.dimensions());
    let size =
        (COVER_IMAGE_SIZE * (mat_size.as_vec2() / COVER_IMAGE_SIZE).min_element()).as_uvec2();
    let size = size.clamp(UVec2::ONE, mat_size);
    let thumbnail_size = (6.0 * COVER_IMAGE_SIZE).as_uvec2();
    let corner = (mat_size - size) / 2;
    let cropped_image = imageops::crop_imm(mat, corner.x, corner.y, size.x, size.y).to_image();
    let thumbnail =
        image::DynamicImage::from(cropped_image).thumbnail(thumbnail_size.x, thumbnail_size.y);
    Image::from_dynamic(
        thumbnail.blur(1.8).brighten(14),
        true,
        RenderAssetUsages::all(),
    )
}

fn update_cover_transforms(
    (time, projection): (Res<Time>, Res<ViewProjection>),
    mut covers: ResMut<BookCovers>,
    mut parts: Query<(&CoverPart, &mut Transform, Option<&mut PuppetPose>)>,
) {
    let covers = std::mem::take(&mut covers.0);
    for (&CoverPart(story_index, placement), mut transform, posture) in &mut parts {
        let Some(&BookCover {
            layer,
            image_bounds,
            poses,
            ..
        }) = covers.iter().find(|cover| cover.story_index == story_index)
        else {
            continue;
        };
        let Some((placement, mut posture)) = placement.zip(posture) else {
            let depth = COVER_IMAGE_DEPTH_FRACTION * layer.get_depth();
            *transform = Transform {
                translation: projection.unproject(image_bounds.center(), depth),
                rotation: projection.camera_transform.rotation,
                scale: (image_bounds.size() * projection.compute_pixel_size(depth)).extend(1e-3),
            };
            continue;
        };
        let side = usize::from(placement.foot_position.x > 0.0);
        let rest_pose = posture.pose;
        let host_placement = HostPlacement {
            layer,
            foot_position: image_bounds.center() + placement.foot_position * image_bounds.size(),
            height: placement.height * image_bounds.height(),
            pose: poses[side],
        };
        let seconds = time.elapsed_secs_wrapped() + 1.7 * (2 * story_index + side) as f32;
        host_placement.apply_to_puppet(&projection, seconds, &mut transform, &mut posture);
        if !placement.is_character {
            posture.pose = rest_pose;
        }
    }
}
