//! The current story's glTF models and cut-outs, and their layout in thumbnails.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use bevy::prelude::*;
use picnic_gltf::{Model, Models};
use picnic_story::Toy;

use crate::session::StoryCatalog;

#[derive(Resource, Default)]
pub(crate) struct ModelRegistry(pub Models);

pub(super) fn load_story_models(catalog: Res<StoryCatalog>, mut registry: ResMut<ModelRegistry>) {
    registry.0 = catalog.current_story().models.clone();
}

fn is_lying_picture(toy: &Toy) -> bool {
    toy.picture.is_some() && toy.is_walkable
}

/// Returns the transform that stands `toy` up to be seen from the front, if it is a lying picture.
pub(super) fn get_upright_transform(toy: &Toy) -> Transform {
    if is_lying_picture(toy) {
        Transform::from_xyz(0.0, 0.5, 0.0).with_rotation(Quat::from_rotation_x(FRAC_PI_2))
    } else {
        Transform::IDENTITY
    }
}

impl ModelRegistry {
    fn get_model(&self, toy: &Toy) -> Option<&Arc<Model>> {
        self.0.get(toy)
    }

    /// Returns true if `toy`'s model has a head joint, and `toy` has no parts that would be left
    /// behind when it turned.
    pub fn can_turn_head(&self, toy: &Toy) -> bool {
        toy.parts.is_empty()
            && self
                .get_model(toy)
                .is_some_and(|model| model.has_head_joint())
    }

    /// Returns the yaw in radians for displaying `toy`. A long model is rotated, since its front
    /// view is narrow.
    pub fn get_display_yaw(&self, toy: &Toy) -> f32 {
        match self.get_model(toy).map(|model| model.size()) {
            Some([width, _, depth]) if depth > 1.5 * width && toy.model.is_some() => 0.9,
            _ => 0.0,
        }
    }

    /// Returns the larger horizontal extent and the height of `toy`'s model, or zero if it has
    /// none.
    pub fn get_model_size(&self, toy: &Toy) -> Vec2 {
        let [width, height, depth] = self
            .get_model(toy)
            .map(|model| model.size())
            .unwrap_or_default();
        if is_lying_picture(toy) {
            Vec2::new(width, depth)
        } else {
            Vec2::new(width.max(depth), height)
        }
    }

    /// Returns `slot`, which is sized for a toy as wide as it is tall, scaled down to fit a wide
    /// model.
    pub fn fit_to_slot(&self, toy: &Toy, mut slot: Transform) -> Transform {
        let scale = self.get_model_size(toy).x.max(1.0).recip();
        slot.translation += slot.up() * slot.scale.y * (1.0 - scale) / 2.0;
        slot.scale *= scale;
        slot.rotate_local_y(self.get_display_yaw(toy));
        slot * get_upright_transform(toy)
    }
}
