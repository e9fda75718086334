//! Draws the foreground layer's shapes, such as sparks and toasts, over an open page.
//!
//! Shapes are normally meshes, which every UI node covers.

use bevy::prelude::*;

use super::create_shape_node;
use crate::render::UiLayer;
use crate::schedule::AppSystems;
use crate::tracking::ViewProjection;
use crate::ui::drawing::shapes::ShapeQueue;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        sync_foreground_nodes
            .after(AppSystems::LayoutNotes)
            .before(AppSystems::SyncMeshes),
    );
}

/// A node that fills the screen above the page, with one child per shape.
#[derive(Component)]
#[require(
    Node { position_type: PositionType::Absolute, width: percent(100), height: percent(100), ..default() },
    LayoutConfig { use_rounding: false }
)]
pub(super) struct PageForeground;

fn sync_foreground_nodes(
    mut commands: Commands,
    projection: Res<ViewProjection>,
    mut shapes: ResMut<ShapeQueue>,
    foreground: Single<(Entity, Option<&Children>), With<PageForeground>>,
) {
    let (parent, children) = *foreground;
    let mut children = children.into_iter().flatten();
    for mut shape in shapes.drain_layer(UiLayer::Foreground) {
        shape.centre -= projection.screen_size / 2.0;
        let node = create_shape_node(projection.screen_size, &shape);
        match children.next() {
            Some(&child) => _ = commands.entity(child).insert(node),
            None => _ = commands.spawn((node, ChildOf(parent))),
        }
    }
    for &unused_child in children {
        commands.entity(unused_child).despawn();
    }
}
