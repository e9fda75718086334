//! Draws the slots of the props that the player can throw or put down.

use bevy::prelude::*;

use picnic_story::{Location, Topic};

use crate::render::UiLayer;
use crate::scene::{ObjectTransforms, StageContext, Tray};
use crate::schedule::AppSystems;
use crate::ui::drawing::icons;
use crate::ui::drawing::shapes::ShapeQueue;
use crate::ui::theme::{GOLD, GREEN, LIGHT_BLUE};

/// The colour of a slot whose prop is `lit`.
const LIT_SLOT_COLOUR: [u8; 3] = [255, 226, 110];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw_tray.in_set(AppSystems::LayoutUi));
}

fn draw_tray(
    context: StageContext,
    tray: Res<Tray>,
    transforms: Res<ObjectTransforms>,
    mut shapes: ResMut<ShapeQueue>,
) {
    let stage = context.session.view();
    let radius = tray.compute_slot_radius(&context.projection);
    // Skip the topic highlight during a hint, which draws its own.
    let speech = (context.session.get_speech()).filter(|_| context.session.hints.hint().is_none());
    let topic = speech.and_then(|speech| speech.topic);
    let is_shown = !context.tracking.is_lost()
        && context.transition.is_present_shown()
        && !context.session.has_ended();
    for &prop in tray.slots().iter().filter(|_| is_shown) {
        let object_state = stage.object(prop);
        let centre = tray.compute_slot_centre(&context.projection, prop);
        if object_state.location != Location::Player || object_state.movement.is_some() {
            continue;
        }
        let radius = radius * 0.8.lerp(1.0, transforms[prop].presence);
        if topic == Some(Topic::Object(prop)) {
            let pulse = 1.16
                + 0.07
                    * context.settings.get_motion_scale()
                    * (7.0 * context.time.elapsed_secs_wrapped()).sin();
            shapes.draw_disc(UiLayer::Tray, centre, radius * pulse, GOLD, 1.0);
        }
        shapes.draw_panel(UiLayer::Tray, centre, Vec2::splat(2.0 * radius), radius);
        let is_lit = context
            .session
            .state()
            .is_lit(context.session.story(), prop);
        shapes.draw_disc(
            UiLayer::Tray,
            centre,
            0.88 * radius,
            if is_lit { LIT_SLOT_COLOUR } else { LIGHT_BLUE },
            1.0,
        );
        // Add a check mark, because colour alone is not accessible.
        if is_lit {
            let (position, badge_radius) = tray.get_check_mark_disc(&context.projection, prop);
            shapes.draw_panel(
                UiLayer::Tray,
                position,
                Vec2::splat(2.0 * badge_radius),
                badge_radius,
            );
            shapes.draw_disc(UiLayer::Tray, position, 0.88 * badge_radius, GREEN, 1.0);
            icons::draw_icon(
                icons::draw_check_mark,
                &mut shapes,
                UiLayer::Tray,
                (position, badge_radius),
                GREEN,
            );
        }
    }
}
