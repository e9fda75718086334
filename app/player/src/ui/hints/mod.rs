//! Draws the current hint: a highlight on its subject, a demonstration, or a picture to tap.

mod demonstration;
mod hand_demo;
mod motion_demo;
mod touch_demo;

use bevy::prelude::*;
pub(crate) use demonstration::{Demonstration, HintDisplay};
#[cfg(test)]
pub(crate) use hand_demo::HandMotion;
use picnic_story::Input;

use crate::input::GestureState;
use crate::render::UiLayer;
use crate::scene::ease_out_back;
use crate::schedule::AppSystems;
use crate::session::SessionView;
use crate::ui::drawing::UiPainter;
use crate::ui::drawing::shapes::sample_arc;
use crate::ui::theme::{CREAM, DARK_BROWN, GOLD};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HintDisplay>().add_systems(
        Update,
        (demonstration::update_hint_display, draw_hint)
            .chain()
            .in_set(AppSystems::LayoutUi),
    );
}

/// Draws a pulsing ring around a disc, `seconds` after the ring appeared.
pub(super) fn draw_highlight(painter: &mut UiPainter, (centre, radius): (Vec2, f32), seconds: f32) {
    let unit = painter.projection.ui_unit();
    let radius = radius * (1.14 + 0.05 * painter.sample_pulse(5.0)) + 1.5 * unit;
    let ring = sample_arc(
        centre,
        radius * ease_out_back(0.5 + seconds / 0.4),
        0.0,
        std::f32::consts::TAU,
    );
    for (width, colour) in [(3.4, DARK_BROWN), (2.7, CREAM), (1.7, GOLD)] {
        painter
            .shapes
            .draw_line(UiLayer::Bubble, &ring, width * unit, colour);
    }
}

fn draw_hint(
    display: Res<HintDisplay>,
    session: SessionView,
    gestures: Res<GestureState>,
    mut painter: UiPainter,
) {
    let unit = painter.projection.ui_unit();
    let seconds = display.elapsed_seconds;
    if let Some((centre, radius)) = display.highlight {
        draw_highlight(&mut painter, (centre, radius), seconds);
    }
    if let Some((action, centre)) = &display.action_icon {
        let radius = 14.0 * unit * ease_out_back(0.5 + seconds / 0.4);
        let halo_radius = radius * (1.13 + 0.04 * painter.sample_pulse(5.0));
        painter
            .shapes
            .draw_disc(UiLayer::Tray, *centre, halo_radius, GOLD, 1.0);
        painter.draw_action_button(&session, action, *centre, radius);
    }
    match &display.demonstration {
        Some(Demonstration::Touch {
            path,
            seconds: touch_seconds,
        }) => {
            let input = session.hints.hint().map(|hint| hint.action.input);
            // Draw a translucent disc behind a shape, so that it stands out from the toys.
            if path.len() > 2 {
                let screen_centre = painter.projection.screen_size / 2.0;
                let radius = 32.0 * unit * ease_out_back(0.5 + seconds / 0.4);
                painter
                    .shapes
                    .draw_disc(UiLayer::Tray, screen_centre, radius, CREAM, 0.5);
            }
            // The dots stay visible for the player to trace.
            touch_demo::draw_dotted_path(&mut painter, path);
            if !gestures.is_busy()
                && let Some(tip) =
                    touch_demo::draw_touch_demo(&mut painter, path, *touch_seconds, seconds)
                && let (Some(Input::Throw(prop, _) | Input::Lay(prop)), 2) = (input, path.len())
            {
                painter
                    .thumbnails
                    .draw_thumbnail(prop, UiLayer::Menu, tip, 12.0 * unit);
            }
        }
        Some(Demonstration::Hand(motion, disc)) => {
            hand_demo::draw_hand_demo(&mut painter, *motion, *disc, seconds)
        }
        Some(Demonstration::Shake) => motion_demo::draw_shake_demo(&mut painter, seconds),
        Some(Demonstration::Walk(direction)) => {
            motion_demo::draw_walk_demo(&mut painter, *direction, seconds)
        }
        Some(Demonstration::MoveDevice(direction)) => {
            motion_demo::draw_move_demo(&mut painter, *direction, seconds)
        }
        Some(Demonstration::Aim(target)) => {
            motion_demo::draw_aim_demo(&mut painter, *target, seconds)
        }
        None => {}
    }
}
