//! Publishes the parts of the screen that the UI leaves to the stage.

use bevy::prelude::*;

use super::choices::{compute_choice_bounds, compute_stage_area};
use crate::scene::{StageContext, StageViewport, Tray};
use crate::schedule::AppSystems;
use crate::ui::domino_hand::DominoHand;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        publish_stage_viewport
            .after(AppSystems::UpdateTransforms)
            .before(AppSystems::Animate),
    );
}

fn publish_stage_viewport(
    context: StageContext,
    tray: Res<Tray>,
    hand: Res<DominoHand>,
    mut viewport: ResMut<StageViewport>,
) {
    viewport.free_area = compute_stage_area(&context, &tray);
    viewport.hand_free_area = hand.is_open.then_some(hand.free_area);
    let slots = tray.iter_occupied_bounds(&context.projection);
    let controls = (slots.filter(|_| context.transition.is_present_shown()))
        .chain([compute_choice_bounds(&context, &tray)]);
    viewport.control_bounds.clear();
    (viewport.control_bounds).extend(controls.filter(|bounds| !bounds.is_empty()));
}
