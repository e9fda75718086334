//! The virtual mat, which replaces the printed one, and the instructions for placing it.

use std::f32::consts::FRAC_PI_2;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use picnic_locale::{Message, message};

use super::HeadsetState;
use super::ui_panel::WorldSpace;
use crate::render::{CameraFeedMaterial, Material, MeshInstance, to_visibility};
use crate::schedule::{AppSystems, StoryState};
use crate::session::StoryCatalog;
use crate::ui::LocalizedText;
use crate::ui::theme::{CREAM, Typeface, to_colour};

const PLACEMENT_INSTRUCTIONS: Message =
    message!("Rest your hand on a table,\nthen pinch or pull the trigger.");
const REPOSITION_INSTRUCTIONS: Message =
    message!("To move it later, hold a pinch with both hands.");
/// Maximum texture size in pixels. It matches a headset's resolution; a larger texture would alias.
const TEXTURE_SIZE: u32 = 900;
/// Offset below the shadows, in mat widths.
const DEPTH_OFFSET: f32 = 0.002;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(StoryState::Loaded), spawn_virtual_mat)
        .add_systems(Startup, spawn_instructions)
        .add_systems(
            Update,
            update_instruction_visibility.in_set(AppSystems::LayoutUi),
        );
}

fn spawn_virtual_mat(
    mut commands: Commands,
    catalog: Res<StoryCatalog>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<Material>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let mat = &catalog.current_story().mat;
    let texture =
        image::DynamicImage::from(mat.rgb().clone()).thumbnail(TEXTURE_SIZE, TEXTURE_SIZE);
    let height = texture.height() as f32 / texture.width() as f32;
    let texture = images.add(Image::from_dynamic(texture, true, RenderAssetUsages::all()));
    commands.spawn((
        (DespawnOnExit(StoryState::Loaded), WorldSpace),
        MeshInstance::new(
            meshes.add(Rectangle::new(1.0, height)),
            materials.add(CameraFeedMaterial::new(texture)),
        ),
        Transform::from_xyz(0.0, -DEPTH_OFFSET, 0.0)
            .with_rotation(Quat::from_rotation_x(-FRAC_PI_2)),
    ));
}

#[derive(Component)]
struct InstructionPanel;

fn spawn_instructions(mut commands: Commands, font: Res<Typeface>) {
    let node = Node {
        position_type: PositionType::Absolute,
        left: percent(22),
        right: percent(22),
        top: vmin(6),
        padding: UiRect::all(vmin(3)),
        border_radius: BorderRadius::all(vmin(4)),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        row_gap: vmin(1.5),
        ..default()
    };
    let panel = commands
        .spawn((InstructionPanel, node, BackgroundColor(to_colour(CREAM))))
        .id();
    for (text, size) in [
        (PLACEMENT_INSTRUCTIONS, 5.5),
        (REPOSITION_INSTRUCTIONS, 3.6),
    ] {
        commands.spawn((
            font.create_text("", FontSize::VMin(size)),
            LocalizedText(vec![text]),
            ChildOf(panel),
        ));
    }
}

fn update_instruction_visibility(
    headset: Res<HeadsetState>,
    mut panel: Single<&mut Visibility, With<InstructionPanel>>,
) {
    panel.set_if_neq(to_visibility(!headset.is_mat_placed()));
}
