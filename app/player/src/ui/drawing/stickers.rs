//! Die-cut stickers: a toy on paper that is cut to its silhouette. They are requested in every frame.

use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use picnic_story::{Id, PartShape, Sticker, Topic};

use super::hosts::create_happy_pose;
use crate::render::{
    IN_UI, Material, MeshInstance, ModelRegistry, ModelSource, PackedInstanceData, PuppetPose,
    SILHOUETTE_EXTENT, Silhouette, ToyAssets, UiLayer, spawn_puppet, to_visibility,
};
use crate::scene::{is_standing_character, pose};
use crate::schedule::{AppSystems, StoryState, UpdatesSuspended};
use crate::session::{LoadedStory, StoryCatalog};
use crate::tracking::ViewProjection;
use crate::ui::hud::touch_feedback::fit_shape;
use crate::ui::theme::{GOLD, PINK};

/// The width of a shape's stroke, as a fraction of the shape's size.
const STROKE_WIDTH: f32 = 0.14;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<StickerQueue>().add_systems(
        Update,
        (cut_paper, sync_stickers)
            .chain()
            // Nothing is queued while a screenshot is awaited, which must not despawn the stickers.
            .run_if(not(resource_exists::<UpdatesSuspended>))
            .after(AppSystems::LayoutUi)
            .before(AppSystems::SyncMeshes),
    );
}

/// The stickers drawn in the current frame.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct StickerQueue(Vec<StickerPlacement>);

/// Identifies a sticker, with its story's index in the catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StickerKey(pub usize, pub Id<Sticker>);

/// A sticker in the current frame. Lengths are in logical pixels.
pub(crate) struct StickerPlacement {
    pub key: StickerKey,
    /// If false, only the outline is drawn.
    pub is_earned: bool,
    pub layer: UiLayer,
    pub centre: Vec2,
    pub side_length: f32,
    /// Radians, clockwise, in addition to the sticker's own tilt.
    pub angle: f32,
}

impl StickerPlacement {
    fn compute_transform(&self, projection: &ViewProjection) -> Transform {
        const TILTS: [f32; 5] = [-0.11, 0.08, -0.05, 0.12, 0.05];
        let angle = self.angle + TILTS[self.key.1.index() % TILTS.len()];
        let (camera, depth) = (projection.camera_transform, 0.88 * self.layer.get_depth());
        let translation = projection.unproject(self.centre, depth);
        let ray = translation - camera.translation;
        let mut transform = Transform::from_translation(translation).looking_to(ray, camera.up());
        transform.rotate_local_z(-angle);
        // Perspective enlarges an object that faces the camera from the side of the view.
        let scale = self.side_length * projection.compute_pixel_size(depth) * depth / ray.length();
        transform.with_scale(Vec3::splat(scale.max(1e-6)))
    }
}

/// The root of a sticker, which fills the unit square about it and faces +z.
#[derive(Component)]
pub(crate) struct StickerRoot {
    pub key: StickerKey,
    pub picture: Entity,
    /// `None` until the picture has been posed and its silhouette is known.
    pub paper: Option<Entity>,
}

fn sync_stickers(
    mut commands: Commands,
    (catalog, toy_assets, projection): (Res<StoryCatalog>, Res<ToyAssets>, Res<ViewProjection>),
    mut queue: ResMut<StickerQueue>,
    mut roots: Query<(Entity, &StickerRoot, &mut Transform)>,
    mut parts: Query<(&mut Visibility, Option<&mut MeshTag>)>,
) {
    for (entity, root, mut transform) in &mut roots {
        let Some(index) = queue.iter().position(|entry| entry.key == root.key) else {
            commands.entity(entity).despawn();
            continue;
        };
        let placement = queue.remove(index);
        let Some(paper) = root.paper else { continue };
        *transform = placement.compute_transform(&projection);
        let entities = [entity, root.picture, paper];
        if let Ok([mut root, mut picture, (_, Some(mut tag))]) = parts.get_many_mut(entities) {
            root.0.set_if_neq(Visibility::Inherited);
            picture.0.set_if_neq(to_visibility(placement.is_earned));
            tag.set_if_neq(MeshTag(placement.is_earned.into()));
        }
    }
    for StickerPlacement { key, .. } in queue.drain(..) {
        let loaded_story = &catalog.config.stories[key.0];
        let topic = loaded_story.story.stickers[key.1].picture;
        let picture = spawn_picture(&mut commands, &toy_assets, loaded_story, topic);
        let root = StickerRoot {
            key,
            picture,
            paper: None,
        };
        let node = (Transform::IDENTITY, Visibility::Hidden, IN_UI);
        (commands.spawn((root, node, DespawnOnExit(StoryState::Loaded)))).add_child(picture);
    }
}

/// Spawns the toy or the shape that `topic` names, or else a gold ball, at any size.
fn spawn_picture(
    commands: &mut Commands,
    toy_assets: &ToyAssets,
    loaded_story: &LoadedStory,
    topic: Option<Topic>,
) -> Entity {
    let story = &loaded_story.story;
    let (points, colour) = match topic {
        Some(Topic::Object(id)) => {
            let (object, models) = (&story.objects[id], loaded_story.models.clone());
            let (toy, is_character) = (&object.appearance.toy, is_standing_character(object));
            let mut puppet_pose = PuppetPose::from_appearance(&object.appearance);
            if is_character {
                puppet_pose.pose = create_happy_pose(0.0) + pose!(arms_up: 45.0);
            }
            let yaw = ModelRegistry(models.clone()).get_display_yaw(toy);
            let pitch = if is_character { 0.08 } else { 0.3 };
            let rotation = Quat::from_euler(EulerRot::XYZ, pitch, yaw, 0.0);
            let puppet = spawn_puppet(commands, toy_assets, toy, None);
            let components = (
                puppet_pose,
                ModelSource(models),
                Transform::from_rotation(rotation),
            );
            return commands.entity(puppet).insert(components).id();
        }
        Some(Topic::Shape(id)) => (fit_shape(&story.shapes[id], Vec2::ZERO, 1.0), PINK),
        None => (vec![Vec2::ZERO; 2], GOLD),
    };
    let root = commands
        .spawn((Transform::IDENTITY, Visibility::Inherited))
        .id();
    for pair in points.windows(2) {
        // A shape's y axis points down.
        let [start, end] = [pair[0], pair[1]].map(|point| Vec3::new(point.x, -point.y, 0.0));
        let size = Vec3::new(STROKE_WIDTH, start.distance(end) + 1e-3, STROKE_WIDTH);
        let segment = Transform::from_translation(start.midpoint(end))
            .with_rotation(Quat::from_rotation_z(
                -(end.x - start.x).atan2(end.y - start.y),
            ))
            .with_scale(size);
        let create_joint =
            |point| Transform::from_translation(point).with_scale(Vec3::splat(STROKE_WIDTH));
        for (form, transform) in [
            (PartShape::Drum, segment),
            (PartShape::Ball, create_joint(start)),
            (PartShape::Ball, create_joint(end)),
        ] {
            let tag = PackedInstanceData::from_plush(colour).to_mesh_tag();
            commands.spawn((toy_assets.create_shape(form), tag, transform, ChildOf(root)));
        }
    }
    root
}

#[derive(SystemParam)]
struct PaperAssets<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<Material>>,
}

/// Fits the picture of one new sticker to its square, and adds its paper. The sticker was spawned at
/// the origin in an earlier frame, so its parts' global transforms are relative to it.
fn cut_paper(
    mut commands: Commands,
    mut roots: Query<(Entity, &mut StickerRoot)>,
    hierarchy: Query<&Children>,
    parts: Query<(&MeshInstance, &GlobalTransform, &Visibility)>,
    mut transforms: Query<&mut Transform>,
    mut assets: PaperAssets,
) -> Result {
    let Some((entity, mut root)) = roots.iter_mut().find(|(_, root)| root.paper.is_none()) else {
        return Ok(());
    };
    let mut triangles = Vec::new();
    for (instance, transform, visibility) in parts.iter_many(hierarchy.iter_descendants(entity)) {
        if visibility != Visibility::Hidden {
            instance.visit_triangles(&assets.meshes, |corners| {
                triangles.push(corners.map(|point| transform.transform_point(point)));
            });
        }
    }
    let points = triangles.as_flattened().iter().copied();
    let min = points.clone().reduce(Vec3::min).unwrap_or_default();
    let max = points.reduce(Vec3::max).unwrap_or_default();
    let scale = SILHOUETTE_EXTENT / (max - min).xy().max_element().max(1e-3);
    let fit =
        Transform::from_translation(-scale * min.midpoint(max)).with_scale(Vec3::splat(scale));
    let mut picture_transform = transforms.get_mut(root.picture)?;
    *picture_transform = fit * *picture_transform;

    let mut silhouette = Silhouette::default();
    for corners in triangles {
        silhouette.add_triangle(corners.map(|point| (fit * point).xy()));
    }
    let material = silhouette.create_material(&mut assets.images);
    let mesh = assets.meshes.add(Rectangle::from_length(1.0));
    let paper = MeshInstance::new(mesh, assets.materials.add(material));
    root.paper = Some(commands.spawn((paper, ChildOf(entity))).id());
    Ok(())
}
