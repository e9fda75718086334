//! The bedtime screen, shown from the end of play time until a parent allows more.

use bevy::prelude::*;
use picnic_audio::Effect;
use picnic_locale::tr;

use super::drawing::UiPainter;
use super::drawing::hosts::{HostPlacement, create_sleeping_pose};
use super::hud::touch_feedback;
use super::menu::Menu;
use super::theme::{CREAM, GOLD};
use crate::audio::AudioOutput;
use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::scene::ease_out_back;
use crate::schedule::AppSystems;
use crate::session::PlayTime;
use crate::ui::drawing::shapes::ShapeStyle;

const SKY_COLOUR: [u8; 3] = [44, 52, 108];
const HILL_COLOUR: [u8; 3] = [48, 92, 96];
/// Seconds from the end of play time until the fade ends, and until the chime has ended.
const FADE_SECONDS: f32 = 2.0;
const SILENCE_SECONDS: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BedtimeTimer>().add_systems(
        Update,
        (update_timer, draw_bedtime_screen)
            .chain()
            .in_set(AppSystems::LayoutUi),
    );
}

/// Seconds since play time ended.
#[derive(Resource, Default)]
pub(crate) struct BedtimeTimer(f32);

impl BedtimeTimer {
    /// Returns true once the camera and the speaker can be released.
    pub fn has_finished(&self) -> bool {
        self.0 > SILENCE_SECONDS
    }
}

fn update_timer(
    (time, play_time): (Res<Time>, Res<PlayTime>),
    mut timer: ResMut<BedtimeTimer>,
    mut speaker: ResMut<AudioOutput>,
) {
    let previous_seconds = timer.0;
    timer.0 = if play_time.is_expired() {
        previous_seconds + time.delta_secs()
    } else {
        0.0
    };
    if previous_seconds < FADE_SECONDS && timer.0 >= FADE_SECONDS {
        speaker.play_effect(Effect::Sparkle, 0.0);
    }
}

fn draw_bedtime_screen(timer: Res<BedtimeTimer>, menu: Res<State<Menu>>, mut painter: UiPainter) {
    if timer.0 == 0.0 || *menu != Menu::Closed {
        return;
    }
    let screen = painter.projection.screen_size;
    let unit = painter.projection.ui_unit();
    let sky_style = ShapeStyle::new(SKY_COLOUR, timer.0 / FADE_SECONDS, 0.0);
    painter
        .shapes
        .draw_rect(UiLayer::Menu, screen / 2.0, screen + 4.0, 0.0, sky_style);
    if timer.0 < FADE_SECONDS {
        return;
    }
    let scale = ease_out_back((timer.0 - FADE_SECONDS) / 0.8).max(0.01);
    let to_screen =
        |offset_x: f32, offset_y: f32| screen / 2.0 + Vec2::new(offset_x, offset_y) * unit;
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..26 {
        let star_position = Vec2::new(rng.f32(), 0.7 * rng.f32()) * screen;
        let length = (1.6 + 2.0 * rng.f32() + 0.5 * painter.sample_pulse(0.6 + rng.f32())) * unit;
        touch_feedback::draw_star(
            &mut painter.shapes,
            UiLayer::Menu,
            star_position,
            length * scale,
            0.0,
            CREAM,
        );
    }
    let moon_centre = Vec2::new(0.13 * screen.x, 20.0 * unit);
    painter
        .shapes
        .draw_disc(UiLayer::Menu, moon_centre, 12.0 * unit * scale, GOLD, 1.0);
    let shadow_centre = moon_centre + Vec2::new(5.5, -3.5) * unit;
    painter.shapes.draw_disc(
        UiLayer::Menu,
        shadow_centre,
        10.5 * unit * scale,
        SKY_COLOUR,
        1.0,
    );
    let hill_centre = to_screen(0.0, 324.0 + 30.0 * (1.0 - scale));
    painter
        .shapes
        .draw_disc(UiLayer::Menu, hill_centre, 300.0 * unit, HILL_COLOUR, 1.0);
    for (index, side) in [-1.0, 1.0].into_iter().enumerate() {
        painter.hosts.placements[index] = Some(HostPlacement {
            layer: UiLayer::Menu,
            foot_position: to_screen(19.0 * side, 38.0),
            height: 50.0 * unit * scale,
            pose: create_sleeping_pose(side),
        });
    }
    let banner_centre = to_screen(0.0, -30.0);
    let size = Vec2::new(66.0, 21.0) * unit;
    painter
        .shapes
        .draw_panel(UiLayer::Menu, banner_centre, size, 5.0 * unit);
    let text = tr!(painter.texts, "Time to rest.\nSee you next time!");
    painter
        .labels
        .draw_announced_text(text, banner_centre, size.x - 4.0 * unit, 6.0 * unit);
    painter.labels.limit_last_height(size.y - 2.0 * unit);
    painter.draw_button(
        ButtonId::ParentGate,
        painter.get_bottom_corner(),
        6.5 * unit,
    );
}
