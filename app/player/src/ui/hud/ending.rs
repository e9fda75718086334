//! The ending overlay: confetti, and buttons to restart or choose another story.

use std::f32::consts::TAU;

use bevy::prelude::*;
use picnic_locale::estimate_text_length;
use picnic_story::THE_END;

use super::occlusion::StageBounds;
use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::scene::ease_out_back;
use crate::schedule::{AppScreen, AppSystems};
use crate::session::StoryCatalog;
use crate::ui::drawing::UiPainter;
use crate::ui::drawing::shapes::ShapeStyle;
use crate::ui::menu::is_modal_closed;
use crate::ui::ratings::Survey;
use crate::ui::theme::{BLUE, CREAM, GOLD, PINK};

const CONFETTI_COLOURS: [[u8; 3]; 4] = [GOLD, PINK, BLUE, CREAM];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        draw_ending
            .run_if(is_modal_closed)
            .in_set(AppSystems::LayoutUi),
    );
}

/// Horizontal position of the ending banner, from -1 (left) to 1 (right).
#[derive(Default)]
struct Banner {
    target_offset: f32,
    offset_x: Option<f32>,
}

impl Banner {
    /// Moves the banner along the top edge to minimise occlusion, with hysteresis, and returns its
    /// centre.
    fn update_position(&mut self, stage_bounds: &StageBounds, size: Vec2) -> Vec2 {
        let safe_area = stage_bounds.context.projection.safe_area();
        let unit = stage_bounds.context.projection.ui_unit();
        // Reserve the corners for the drawer button.
        let max_offset = ((safe_area.width() - size.x) / 2.0 - 17.0 * unit).max(0.0);
        let compute_centre = |offset_x: f32| {
            Vec2::new(
                safe_area.center().x + offset_x * max_offset,
                safe_area.min.y + 12.5 * unit,
            )
        };
        let occlusion_costs = stage_bounds.compute_occlusion_costs(None);
        let compute_cost = |offset_x: f32| {
            let move_penalty = if offset_x == self.target_offset {
                0.0
            } else {
                0.15
            };
            move_penalty
                + occlusion_costs
                    .compute_cost(Rect::from_center_size(compute_centre(offset_x), size))
        };
        let candidate_offsets = [0.0, -0.5, 0.5, -1.0, 1.0].into_iter();
        self.target_offset = candidate_offsets
            .min_by(|&a, &b| compute_cost(a).total_cmp(&compute_cost(b)))
            .unwrap_or_default();
        let offset_x = self.offset_x.get_or_insert(self.target_offset);
        *offset_x = offset_x.lerp(
            self.target_offset,
            stage_bounds.context.compute_smoothing(5.0),
        );
        compute_centre(*offset_x)
    }
}

/// The overlay needs no mat, so it stays when a child lowers the phone.
fn draw_ending(
    stage_bounds: StageBounds,
    (catalog, survey, screen): (Res<StoryCatalog>, Res<Survey>, Res<State<AppScreen>>),
    mut painter: UiPainter,
    (mut seconds, mut banner): (Local<f32>, Local<Banner>),
) {
    let session = &stage_bounds.context.session;

    // An episode replay ends on its closing titles instead.
    let has_ended = session.has_ended() && session.replayed_episode().is_none();
    if !has_ended || !screen.has_started() {
        (*seconds, *banner) = default();
        return;
    }
    *seconds += painter.time.delta_secs();
    let screen = painter.projection.screen_size;
    let unit = painter.projection.ui_unit();
    let text = catalog
        .translate_caption(session.story().get_stock_text(THE_END), &painter.settings)
        .to_owned();
    let size = Vec2::new(13.0 + 5.0 * estimate_text_length(&text), 15.0) * unit;
    let centre = banner.update_position(&stage_bounds, size);
    let size = size * ease_out_back(0.5 + *seconds / 0.6);
    painter
        .shapes
        .draw_panel(UiLayer::Tray, centre, size, 4.0 * unit);
    painter
        .labels
        .draw_announced_text(text, centre, screen.x, 10.0 * unit);

    let mut rng = fastrand::Rng::with_seed(1);
    let is_falling = *seconds < 8.0 && !painter.settings.is_motion_reduced;
    let confetti_count = if is_falling { 70 } else { 0 };
    for colour in CONFETTI_COLOURS.into_iter().cycle().take(confetti_count) {
        let offset_x = rng.f32();
        let fall_speed = 0.3 + 0.25 * rng.f32();
        let phase = TAU * rng.f32();
        let offset_y = *seconds * fall_speed - 0.8 * rng.f32();
        let centre = Vec2::new(offset_x + 0.02 * (3.0 * *seconds + phase).sin(), offset_y) * screen;
        let size = Vec2::new(2.6, 1.5 * (5.0 * *seconds + phase).cos().abs()) * unit;
        let style = ShapeStyle::new(colour, 1.0, 0.5);
        painter
            .shapes
            .draw_rect(UiLayer::Bubble, centre, size, phase + *seconds, style);
    }

    if survey.is_pending() {
        return;
    }
    let scale = ease_out_back((*seconds - 0.5) / 0.4) * (1.0 + 0.03 * painter.sample_pulse(4.0));
    painter.draw_button(
        ButtonId::Restart,
        painter.get_bottom_corner(),
        10.0 * unit * scale,
    );
    if catalog.can_browse() {
        let picker_position = painter.get_bottom_corner() - Vec2::Y * 21.0 * unit;
        painter.draw_button(ButtonId::StoryPicker, picker_position, 8.5 * unit * scale);
    }
}
