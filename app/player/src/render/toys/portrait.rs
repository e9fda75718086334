//! Portraits: a character's head, or a whole prop.

use bevy::prelude::*;
use picnic_story::{Joint, Part, PartShape, SurfaceFinish, Toy};

use super::{ToyAssets, spawn_puppet};
use crate::schedule::StoryState;

/// Body parts up to this far below the neck are included, since a scarf or a bow tie distinguishes
/// similar characters.
const COLLAR_DEPTH: f32 = 0.1;
/// Maximum ear height above the neck. Longer ears are shortened to leave space for the face.
const MAX_EAR_HEIGHT: f32 = 0.76;

/// Spawns a portrait that fills a unit square centred on the returned root. `model_size` is the
/// width and height of the toy's glTF model, which is shown whole.
pub(crate) fn spawn_portrait(
    commands: &mut Commands,
    toy_assets: &ToyAssets,
    toy: &Toy,
    model_size: Vec2,
) -> Entity {
    let root = (commands.spawn((
        DespawnOnExit(StoryState::Loaded),
        Transform::IDENTITY,
        Visibility::default(),
    )))
    .id();
    let fit_to_unit_square = |bounds: Rect| {
        let scale = bounds.size().max_element().max(1e-3).recip();
        Transform::from_translation(-scale * bounds.center().extend(0.0))
            .with_scale(Vec3::splat(scale))
    };
    if toy.mesh_file().is_some() {
        let bounds = Rect::new(-model_size.x / 2.0, 0.0, model_size.x / 2.0, model_size.y);
        let puppet = spawn_puppet(commands, toy_assets, toy, None);
        commands
            .entity(puppet)
            .insert((fit_to_unit_square(bounds), ChildOf(root)));
        return root;
    }
    let parts = select_portrait_parts(toy);
    let bounds = parts
        .iter()
        .map(compute_front_bounds)
        .reduce(|a, b| a.union(b));
    let node = (
        fit_to_unit_square(bounds.unwrap_or_default()),
        Visibility::default(),
    );
    let container = commands.spawn((node, ChildOf(root))).id();
    for part in &parts {
        commands.spawn((toy_assets.create_part(part, Vec3::ZERO), ChildOf(container)));
    }
    root
}

/// Returns the colour of `toy`'s largest part.
pub(crate) fn get_main_colour(toy: &Toy) -> Option<[u8; 3]> {
    let compute_volume = |part: &Part| Vec3::from(part.size).element_product();
    let largest_part = toy
        .parts
        .iter()
        .max_by(|a, b| compute_volume(a).total_cmp(&compute_volume(b)));
    largest_part.map(|part| part.colour)
}

fn select_portrait_parts(toy: &Toy) -> Vec<Part> {
    let neck_y = toy.pivot(Joint::Head)[1];
    let has_head = toy.parts.iter().any(|part| part.joint == Joint::Head);
    let is_shown = |part: &&Part| match part.joint {
        Joint::Tear => false,
        _ if !has_head => true,
        Joint::Head | Joint::Ear => part.finish != SurfaceFinish::Mist,
        Joint::Body => part.position[1] > neck_y - COLLAR_DEPTH,
        _ => false,
    };
    let mut parts: Vec<_> = toy.parts.iter().filter(is_shown).cloned().collect();
    let ear_base_y = toy.pivot(Joint::Ear)[1];
    let ears = parts.iter().filter(|part| part.joint == Joint::Ear);
    let ear_tip_y = ears
        .map(|part| compute_front_bounds(part).max.y)
        .fold(ear_base_y, f32::max);
    let ear_scale = ((neck_y + MAX_EAR_HEIGHT - ear_base_y) / (ear_tip_y - ear_base_y).max(1e-3))
        .clamp(0.5, 1.0);
    for ear in parts.iter_mut().filter(|part| part.joint == Joint::Ear) {
        ear.position[1] = ear_base_y.lerp(ear.position[1], ear_scale);
        ear.size[1] *= ear_scale;
    }
    parts
}

/// Returns the front-view bounds of `part`, approximated as an ellipsoid.
fn compute_front_bounds(part: &Part) -> Rect {
    let [pitch, yaw, roll] = part.rotation_degrees.map(f32::to_radians);
    let axes = Mat3::from_euler(EulerRot::YXZ, yaw, pitch, roll)
        * Mat3::from_diagonal(Vec3::from(part.size));
    let size = Vec2::new(axes.row(0).length(), axes.row(1).length());
    let mut bounds = Rect::from_center_size(Vec2::from_slice(&part.position), size);
    if part.form == PartShape::Arch && part.rotation_degrees == [0.0; 3] {
        bounds.min.y = part.position[1];
    }
    bounds
}
