//! Renders contact sheets with the same puppets as the stage. One world unit is one pixel.

use std::f32::consts::FRAC_PI_2;
use std::sync::mpsc;

use anyhow::Result;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use image::{RgbImage, RgbaImage};
use picnic_gltf::Models;
use picnic_story::{Id, Story, StoryObject, Toy};

use super::matting::extract_foreground;
use super::{Cell, ContactSheet};
use crate::headless::{HeadlessApp, create_headless_plugins};
use crate::render::{
    ModelRegistry, PackedInstanceData, PuppetPose, StageCamera, StaticPose, ToyAssets,
    create_camera_settings, initialize_graphics, spawn_puppet,
};
use crate::scene::pose;
use crate::schedule::{StoryState, enter_state};
use crate::session::Settings;
use crate::tracking::TrackingState;
use crate::ui::theme::Typeface;
use crate::{render, scene};

const CELL_SIZE: UVec2 = UVec2::new(256, 288);
/// Pixels from the top of a cell to the ground line.
const GROUND_OFFSET: f32 = 240.0;
/// Viewer distance, large enough that every toy's eyes point straight ahead.
const CAMERA_DISTANCE: f32 = 50_000.0;
/// Angle in radians at which toys are viewed from above.
const VIEW_PITCH: f32 = 0.25;
/// Size of a portrait relative to a cell.
const PORTRAIT_SCALE: u32 = 3;

/// Renders [`ContactSheet`]s offscreen.
pub struct ContactSheetRenderer(HeadlessApp);

impl ContactSheetRenderer {
    /// Opens the graphics device, which may be a software renderer.
    pub fn new() -> Result<Self> {
        let mut app = App::new();
        initialize_graphics(|| _ = app.add_plugins(create_headless_plugins()))?;
        app.init_resource::<TrackingState>()
            .init_resource::<Typeface>()
            .insert_resource(ClearColor(Color::srgb_u8(240, 222, 196)))
            .init_resource::<Settings>()
            .init_state::<StoryState>()
            .add_plugins((render::puppet_plugin, scene::retargeting::plugin));
        let projection = Projection::Orthographic(OrthographicProjection {
            near: CAMERA_DISTANCE - 1000.0,
            far: CAMERA_DISTANCE + 1000.0,
            ..OrthographicProjection::default_3d()
        });
        let transform = Transform::from_xyz(0.0, 0.0, CAMERA_DISTANCE);
        let camera = (
            StageCamera,
            Camera3d::default(),
            IsDefaultUiCamera,
            create_camera_settings(),
        );
        app.world_mut().spawn((camera, projection, transform));
        HeadlessApp::from_app(app, mpsc::channel().1, CELL_SIZE).map(Self)
    }

    /// Registers the glTF `models` that the story's toys refer to.
    pub fn with_models(mut self, models: Models) -> Self {
        self.0.app.insert_resource(ModelRegistry(models));
        self
    }

    /// Renders `sheet` to an image.
    pub fn render_sheet(&mut self, sheet: &ContactSheet) -> Result<RgbImage> {
        let get_cell_corner =
            |column: usize, row: usize| UVec2::new(column as u32, row as u32) * CELL_SIZE;
        let size = get_cell_corner(
            sheet.column_count,
            sheet.cells.len().div_ceil(sheet.column_count),
        );
        let world = self.reset_render_target(size)?;
        let model_registry = ModelRegistry(world.resource::<ModelRegistry>().0.clone());
        world.resource_scope(|world, toy_assets: Mut<ToyAssets>| {
            for (index, cell) in sheet.cells.iter().enumerate() {
                let corner =
                    get_cell_corner(index % sheet.column_count, index / sheet.column_count)
                        .as_vec2();
                let base_position = corner + Vec2::new(CELL_SIZE.x as f32 / 2.0, GROUND_OFFSET)
                    - size.as_vec2() / 2.0;
                let base_position = Vec3::new(base_position.x, -base_position.y, 0.0);
                let transform = Transform::from_translation(base_position);
                spawn_cell_puppet(
                    &mut world.commands(),
                    &toy_assets,
                    &model_registry,
                    cell,
                    transform,
                );
                spawn_shadow(&mut world.commands(), &toy_assets, base_position);
                spawn_label(world, &cell.label, corner);
            }
        });
        world.flush();
        // The first frame lays out text, skins the models and compiles new pipelines.
        self.0.render_frame()?;
        self.0.render_frame()
    }

    /// Renders `object` in its happy pose, enlarged, on a transparent background.
    pub fn render_portrait(&mut self, story: &Story, object: Id<StoryObject>) -> Result<RgbaImage> {
        let mood_pose = story
            .moods
            .find("happy")
            .map(|mood_id| story.moods[mood_id].pose);
        let cell = Cell {
            appearance: &story.objects[object].appearance,
            pose: Some(mood_pose.unwrap_or_default()),
            animation_name: Some("happy"),
            label: String::new(),
        };
        let world = self.reset_render_target(PORTRAIT_SCALE * CELL_SIZE)?;
        let model_registry = ModelRegistry(world.resource::<ModelRegistry>().0.clone());
        let transform = Transform::from_scale(Vec3::splat(PORTRAIT_SCALE as f32))
            * Transform::from_xyz(0.0, CELL_SIZE.y as f32 / 2.0 - GROUND_OFFSET, 0.0);
        world.resource_scope(|world, toy_assets: Mut<ToyAssets>| {
            spawn_cell_puppet(
                &mut world.commands(),
                &toy_assets,
                &model_registry,
                &cell,
                transform,
            );
        });
        world.flush();
        let default_colour = world.resource::<ClearColor>().0;
        let mut render_on = |colour: Color| {
            self.0.app.insert_resource(ClearColor(colour));
            let image = self.0.render_frame();
            self.0.app.insert_resource(ClearColor(default_colour));
            image
        };
        // As in `render_sheet`, the first frame is discarded.
        render_on(default_colour)?;
        Ok(extract_foreground(
            &render_on(Color::BLACK)?,
            &render_on(Color::WHITE)?,
        ))
    }

    /// Despawns the previous content and creates a render target of `size` pixels.
    fn reset_render_target(&mut self, size: UVec2) -> Result<&mut World> {
        let headless_app = &mut self.0;
        let world = headless_app.app.world_mut();
        enter_state(world, StoryState::Loaded);
        let format = TextureFormat::Rgba8UnormSrgb;
        headless_app.render_target =
            world.add_asset(Image::new_target_texture(size.x, size.y, format, None));
        *world.query::<&mut RenderTarget>().single_mut(world)? =
            headless_app.render_target.clone().into();
        Ok(world)
    }
}

fn spawn_cell_puppet(
    commands: &mut Commands,
    toy_assets: &ToyAssets,
    model_registry: &ModelRegistry,
    cell: &Cell,
    transform: Transform,
) {
    let size = compute_toy_extent(&cell.appearance.toy)
        .max(model_registry.get_model_size(&cell.appearance.toy));
    let required_extent = match cell.pose {
        Some(pose) => {
            let height = size.y * (1.0 - pose.squash.min(0.0)) + pose.hop.max(0.0);
            (Vec2::new(size.x, height) + 0.1).max(Vec2::splat(1.36))
        }
        None => size * 1.12,
    };
    let scale = (Vec2::new(CELL_SIZE.x as f32, GROUND_OFFSET) / required_extent).min_element();
    let pitched_transform = transform.with_rotation(Quat::from_rotation_x(VIEW_PITCH));
    let rotated_transform = pitched_transform
        * Transform::from_rotation(Quat::from_rotation_y(
            model_registry.get_display_yaw(&cell.appearance.toy),
        ));
    let puppet_pose = PuppetPose {
        // The head pitches back toward the viewer, as it does on the mat.
        pose: cell.pose.unwrap_or_default() + pose!(nod: -0.7 * VIEW_PITCH.to_degrees()),
        gaze_weight: 1.0,
        ..PuppetPose::from_appearance(cell.appearance)
    };
    let root = spawn_puppet(commands, toy_assets, &cell.appearance.toy, None);
    (commands.entity(root)).insert((
        puppet_pose,
        rotated_transform.with_scale(scale * transform.scale),
    ));
    if let Some(animation_name) = cell.animation_name {
        commands
            .entity(root)
            .insert(StaticPose(animation_name.to_owned()));
    }
}

fn spawn_shadow(commands: &mut Commands, toy_assets: &ToyAssets, base_position: Vec3) {
    let transform = Transform {
        translation: base_position,
        rotation: Quat::from_rotation_x(VIEW_PITCH - FRAC_PI_2),
        scale: Vec3::new(170.0, 150.0, 0.1),
    };
    let mesh_tag = PackedInstanceData::from_mist([70, 44, 24], 0.5).to_mesh_tag();
    commands.spawn((
        toy_assets.create_blob(),
        DespawnOnExit(StoryState::Loaded),
        transform,
        mesh_tag,
    ));
}

fn spawn_label(world: &mut World, text: &str, corner: Vec2) {
    let text_entity = world.resource_scope(|world, font: Mut<Typeface>| {
        world.spawn(font.create_text(text, FontSize::Px(23.0))).id()
    });
    let node = Node {
        position_type: PositionType::Absolute,
        left: px(corner.x),
        top: px(corner.y + GROUND_OFFSET + 17.0),
        width: px(CELL_SIZE.x),
        justify_content: JustifyContent::Center,
        ..default()
    };
    world
        .spawn((node, DespawnOnExit(StoryState::Loaded)))
        .add_child(text_entity);
}

/// Returns the width and height of the smallest rectangle, based on the origin, that contains
/// `toy`.
fn compute_toy_extent(toy: &Toy) -> Vec2 {
    let compute_part_extent = |part: &picnic_story::Part| {
        let [pitch, yaw, roll] = part.rotation_degrees.map(f32::to_radians);
        let axes = Mat3::from_euler(EulerRot::YXZ, yaw, pitch, roll)
            * Mat3::from_diagonal(part.size.into());
        let half_size = Vec2::new(axes.row(0).length(), axes.row(1).length()) / 2.0;
        Vec2::from_slice(&part.position).abs() + half_size
    };
    let extent = toy.parts.iter().map(compute_part_extent).reduce(Vec2::max);
    extent.unwrap_or(Vec2::splat(0.01)) * Vec2::new(2.0, 1.0)
}
