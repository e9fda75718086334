//! Rounded 2D shapes that are queued in every frame.
//!
//! They are meshes close to the camera, not UI nodes, so that toys can be drawn between them.

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use crate::render::{PackedInstanceData, ToyAssets, UI_RENDER_LAYER, UiLayer, to_visibility};
use crate::schedule::AppSystems;
use crate::tracking::ViewProjection;
use crate::ui::theme::{CREAM, DARK_BROWN};

pub(crate) const SHADOW_OPACITY: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShapeQueue>()
        .add_systems(Update, sync_shape_meshes.in_set(AppSystems::SyncMeshes));
}

/// The fill and corners of a rounded rectangle.
#[derive(Clone, Copy)]
pub(crate) struct ShapeStyle {
    pub colour: [u8; 3],
    pub opacity: f32,
    /// From 0 (square corners) to 1 (semicircular ends).
    pub roundness: f32,
}

impl ShapeStyle {
    pub fn new(colour: [u8; 3], opacity: f32, roundness: f32) -> Self {
        Self {
            colour,
            opacity,
            roundness,
        }
    }
}

pub(crate) struct UiShape {
    layer: UiLayer,
    pub centre: Vec2,
    pub size: Vec2,
    /// Radians, clockwise.
    pub angle: f32,
    pub style: ShapeStyle,
}

/// Returns the offset in pixels of the shadow of a panel with corners of `radius` pixels.
pub(crate) fn compute_shadow_offset(radius: f32) -> Vec2 {
    Vec2::Y * 0.16 * radius.min(30.0)
}

/// The current frame's shapes, in logical pixels. Within a layer, later shapes cover earlier ones.
#[derive(Resource, Default)]
pub(crate) struct ShapeQueue(Vec<UiShape>);

impl ShapeQueue {
    /// Removes and returns the shapes on `layer`, from back to front.
    pub fn drain_layer(&mut self, layer: UiLayer) -> impl Iterator<Item = UiShape> {
        self.0.extract_if(.., move |shape| shape.layer == layer)
    }

    pub fn draw_rect(
        &mut self,
        layer: UiLayer,
        centre: Vec2,
        size: Vec2,
        angle: f32,
        style: ShapeStyle,
    ) {
        self.0.push(UiShape {
            layer,
            centre,
            size,
            angle,
            style,
        });
    }

    pub fn draw_disc(
        &mut self,
        layer: UiLayer,
        centre: Vec2,
        radius: f32,
        colour: [u8; 3],
        opacity: f32,
    ) {
        let style = ShapeStyle::new(colour, opacity, 1.0);
        self.draw_rect(layer, centre, Vec2::splat(2.0 * radius), 0.0, style);
    }

    /// Draws a cream panel with a drop shadow.
    pub fn draw_panel(&mut self, layer: UiLayer, centre: Vec2, size: Vec2, radius: f32) {
        let roundness = 2.0 * radius / size.min_element().max(1.0);
        let shadow_centre = centre + compute_shadow_offset(radius);
        self.draw_rect(
            layer,
            shadow_centre,
            size,
            0.0,
            ShapeStyle::new(DARK_BROWN, SHADOW_OPACITY, roundness),
        );
        self.draw_rect(
            layer,
            centre,
            size,
            0.0,
            ShapeStyle::new(CREAM, 1.0, roundness),
        );
    }

    /// Draws a polyline with round caps and joins.
    pub fn draw_line(&mut self, layer: UiLayer, points: &[Vec2], width: f32, colour: [u8; 3]) {
        for pair in points.windows(2) {
            let segment = pair[1] - pair[0];
            let size = Vec2::new(segment.length() + width, width);
            let style = ShapeStyle::new(colour, 1.0, 1.0);
            self.draw_rect(
                layer,
                pair[0].midpoint(pair[1]),
                size,
                segment.to_angle(),
                style,
            );
        }
    }
}

/// Returns 25 points on a circular arc, clockwise from `start` radians past the top.
pub(crate) fn sample_arc(centre: Vec2, radius: f32, start: f32, sweep: f32) -> Vec<Vec2> {
    let sample_point = |step: u8| {
        let (sine, cosine) = (start + sweep * f32::from(step) / 24.0).sin_cos();
        centre + radius * Vec2::new(sine, -cosine)
    };
    (0..=24).map(sample_point).collect()
}

#[derive(Component)]
struct PooledShape;

fn sync_shape_meshes(
    mut commands: Commands,
    projection: Res<ViewProjection>,
    toy_assets: Res<ToyAssets>,
    mut shapes: ResMut<ShapeQueue>,
    mut pool: Query<(&mut Transform, &mut MeshTag, &mut Visibility), With<PooledShape>>,
) {
    let mut pool = pool.iter_mut();
    // Count per layer, so that depths do not depend on the order in which systems ran.
    let mut counts = [0.0; 5];
    shapes.0.sort_by_key(|shape| shape.layer as usize);
    for shape in shapes.0.drain(..) {
        let count = &mut counts[shape.layer as usize];
        let depth = shape.layer.get_depth() - 3e-6 * *count;
        *count += 1.0;
        let shape_transform = Transform {
            translation: projection.unproject(shape.centre, depth),
            rotation: projection.camera_transform.rotation * Quat::from_rotation_z(-shape.angle),
            scale: (shape.size.max(Vec2::splat(0.01)) * projection.compute_pixel_size(depth))
                .extend(1e-3),
        };
        let ShapeStyle {
            colour,
            opacity,
            roundness,
        } = shape.style;
        let shape_tag = PackedInstanceData::from_panel(colour, opacity, roundness).to_mesh_tag();
        if let Some((mut transform, mut tag, mut visibility)) = pool.next() {
            *transform = shape_transform;
            tag.set_if_neq(shape_tag);
            visibility.set_if_neq(to_visibility(true));
        } else {
            commands.spawn((
                PooledShape,
                UI_RENDER_LAYER,
                toy_assets.create_panel(),
                shape_transform,
                shape_tag,
            ));
        }
    }
    for (.., mut visibility) in pool {
        visibility.set_if_neq(to_visibility(false));
    }
}
