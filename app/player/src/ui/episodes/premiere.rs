//! A premiere's curtains and title cards.

use bevy::prelude::*;
use picnic_locale::{estimate_text_length, tr};
use picnic_story::{Id, StoryObject, Titles};

use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::scene::{ease_out_back, pose};
use crate::schedule::AppSystems;
use crate::session::{ModalState, SessionView, StoryCatalog};
use crate::tracking::TrackingState;
use crate::ui::drawing::domino::OrientedRect;
use crate::ui::drawing::hosts::{HostPlacement, create_waving_pose};
use crate::ui::drawing::shapes::ShapeStyle;
use crate::ui::drawing::{UiPainter, icons};
use crate::ui::theme::{CREAM, DARK_BROWN, GOLD, LIGHT_BLUE, PINK, WOOD_COLOUR};

pub(super) const CURTAIN_COLOUR: [u8; 3] = [206, 44, 66];
const FOLD_COLOUR: [u8; 3] = [164, 28, 54];
/// The time that the curtains take to close.
const CURTAIN_SECONDS: f32 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw_premiere.in_set(AppSystems::LayoutUi));
}

/// The curtain animation. Fractions are from 0 to 1.
#[derive(Default)]
struct Curtains {
    /// How far the curtains have entered the view at the screen edges.
    visible_fraction: f32,
    closed_fraction: f32,
    /// Seconds since the curtains closed completely.
    closed_seconds: f32,
    was_replay: bool,
}

fn draw_premiere(
    (session, catalog, tracking, modal): (
        SessionView,
        Res<StoryCatalog>,
        Res<TrackingState>,
        ModalState,
    ),
    mut painter: UiPainter,
    mut curtains: Local<Curtains>,
) {
    let game_state = session.view().domino_game();
    let is_replay = session.replayed_episode().is_some();
    // An episode replay ends on its closing titles.
    let is_over = is_replay && session.has_ended();
    let titles = (game_state.and_then(|game_state| game_state.titles()))
        .or(is_over.then_some(Titles::Closing));
    let delta_seconds = painter.time.delta_secs();
    let step_fraction = |fraction: f32, is_increasing| {
        (fraction
            + if is_increasing {
                delta_seconds
            } else {
                -delta_seconds
            } / CURTAIN_SECONDS)
            .clamp(0.0, 1.0)
    };
    curtains.visible_fraction = step_fraction(curtains.visible_fraction, session.is_premiere());
    curtains.closed_fraction = step_fraction(curtains.closed_fraction, titles.is_some());
    // Close the curtains at once, to hide the switch between playthroughs.
    if std::mem::replace(&mut curtains.was_replay, is_replay) != is_replay {
        (curtains.visible_fraction, curtains.closed_fraction) = (1.0, 1.0);
    }
    curtains.closed_seconds = match titles.is_some() && curtains.closed_fraction >= 1.0 {
        true => curtains.closed_seconds + delta_seconds,
        false => 0.0,
    };
    if curtains.visible_fraction <= 0.0 || tracking.is_lost() || modal.is_stage_hidden() {
        return;
    }
    draw_curtains(&mut painter, &curtains);
    if modal.is_open() {
        return;
    }
    if session.can_exit_replay() {
        let disc = (
            painter.get_opposite_top_corner(),
            7.0 * painter.projection.ui_unit(),
        );
        painter.draw_badge(UiLayer::Menu, icons::draw_cross, PINK, disc);
        painter
            .hit_areas
            .add_disc(ButtonId::StopReplay, UiLayer::Menu, disc.0, disc.1);
    }
    let story = session.story();
    let (title, director, signature) = match (session.replayed_episode(), game_state) {
        (Some(episode), _) => {
            let signature = episode
                .signature()
                .and_then(|name| story.objects.find(name));
            (episode.title(), episode.director.clone(), signature)
        }
        (None, Some(game_state)) => (
            game_state.find_title(story),
            painter.settings.get_director_name(),
            game_state.signature(),
        ),
        (None, None) => return,
    };
    if let Some(titles) = titles.filter(|_| curtains.closed_seconds > 0.0) {
        let title = catalog
            .translate_caption(title, &painter.settings)
            .to_owned();
        let card = TitleCard {
            titles,
            title,
            director,
            signature,
        };
        card.draw_card(&mut painter, curtains.closed_seconds);
    }
}

fn draw_curtains(painter: &mut UiPainter, curtains: &Curtains) {
    const FOLD_COUNT: u8 = 8;
    let screen = painter.projection.screen_size;
    let unit = painter.projection.ui_unit();
    let [visible_fraction, closed_fraction] = [curtains.visible_fraction, curtains.closed_fraction]
        .map(|fraction| EaseFunction::SmoothStep.sample_clamped(fraction));
    let mut draw_part = |centre, size, colour, roundness| {
        let style = ShapeStyle::new(colour, 1.0, roundness);
        painter
            .shapes
            .draw_rect(UiLayer::Curtain, centre, size, 0.0, style);
    };
    let floor_size = Vec2::new(screen.x + 4.0, 24.0 * unit * closed_fraction);
    draw_part(screen * Vec2::new(0.5, 1.0), floor_size, WOOD_COLOUR, 0.0);
    let curtain_width = (0.045 * screen.x * visible_fraction).lerp(screen.x / 2.0, closed_fraction);
    let width = curtain_width / f32::from(FOLD_COUNT);
    let bottom_y = screen.y - 7.0 * unit * closed_fraction;
    for (edge, inward_sign) in [(0.0, 1.0), (screen.x, -1.0)] {
        let lining_size = Vec2::new(2.0 * curtain_width + 1.0, 2.0 * (bottom_y - 0.5 * width));
        draw_part(Vec2::new(edge, 0.0), lining_size, FOLD_COLOUR, 0.0);
        for fold in 0..FOLD_COUNT {
            let top = Vec2::new(edge + inward_sign * (f32::from(fold) + 0.5) * width, 0.0);
            draw_part(
                top,
                Vec2::new(1.04 * width, 2.0 * bottom_y),
                FOLD_COLOUR,
                1.0,
            );
            let highlight_size = Vec2::new(0.66 * width, 2.0 * bottom_y - 0.3 * width);
            draw_part(
                top - Vec2::X * 0.08 * width,
                highlight_size,
                CURTAIN_COLOUR,
                1.0,
            );
        }
    }
    let scallop_count = (screen.x / (22.0 * unit)).round().clamp(1.0, 24.0);
    let size = Vec2::new(
        screen.x / scallop_count,
        2.0 * unit * (4.5 * visible_fraction + 4.5 * closed_fraction),
    );
    for (border, colour) in [(2.0 * unit * visible_fraction, GOLD), (0.0, CURTAIN_COLOUR)] {
        for scallop in 0..scallop_count as u8 {
            let top = Vec2::X * (f32::from(scallop) + 0.5) * size.x;
            draw_part(top, size + border, colour, 1.0);
        }
    }
}

struct TitleCard {
    titles: Titles,
    title: String,
    director: Option<String>,
    signature: Option<Id<StoryObject>>,
}

impl TitleCard {
    fn draw_card(self, painter: &mut UiPainter, seconds: f32) {
        let safe_area = painter.projection.safe_area();
        let is_portrait = safe_area.height() > safe_area.width();
        let layout_size = if is_portrait {
            (100.0, 170.0)
        } else {
            (190.0, 100.0)
        };
        let unit = (safe_area.size() / Vec2::from(layout_size)).min_element();
        let card_centre =
            safe_area.center() - Vec2::Y * if is_portrait { 20.0 } else { 0.0 } * unit;
        let to_screen =
            |offset_x: f32, offset_y: f32| card_centre + Vec2::new(offset_x, offset_y) * unit;
        let size = Vec2::new(if is_portrait { 90.0 } else { 104.0 }, 70.0);
        let scale = ease_out_back(0.4 + seconds / 0.4);
        let card_rect = OrientedRect {
            layer: UiLayer::Tray,
            centre: card_centre,
            size: size * unit * scale,
            angle: 0.0,
        };
        painter.draw_rounded_rect(card_rect, 0.8 * unit, ShapeStyle::new(DARK_BROWN, 0.4, 0.2));
        painter.draw_rounded_rect(card_rect, 0.0, ShapeStyle::new(GOLD, 1.0, 0.18));
        painter.draw_rounded_rect(card_rect, -5.0 * unit, ShapeStyle::new(CREAM, 1.0, 0.1));
        draw_light_bulbs(painter, card_rect, unit);
        let floor_y = painter.projection.screen_size.y - 4.0 * unit;
        self.draw_hosts(painter, seconds, |side| match is_portrait {
            true => (
                Vec2::new(to_screen(23.0 * side, 0.0).x, floor_y),
                56.0 * unit,
            ),
            false => (to_screen(74.0 * side, 46.0), 50.0 * unit),
        });
        // Text is not scaled with the card, because each font size is rasterised separately.
        if seconds < 0.15 {
            return;
        }
        let width = (size.x - 16.0) * unit;
        // The title may wrap to two lines.
        let fit_font_size = |text: &str, max_size: f32, max_width: f32| {
            max_size.min(max_width / estimate_text_length(text))
        };
        let height = fit_font_size(&self.title, 9.5, 3.0 * (size.x - 16.0)) * unit;
        painter
            .labels
            .draw_text(self.title, to_screen(0.0, -16.0), width, height);

        let name = match (self.director, self.signature) {
            (None, None) => Some(tr!(painter.texts, "you!")),
            (name, _) => name,
        };
        // A picture and a name are side by side; either alone is centred.
        let pair_factor = match (&name, self.signature) {
            (Some(_), Some(_)) => 1.0,
            _ => 0.0,
        };
        let name_x = 14.0 * pair_factor;
        let picture_only_factor = if name.is_none() { 1.0 } else { 0.0 };
        let credit_position = to_screen(
            name_x - 17.0 * picture_only_factor,
            6.0 + 7.0 * picture_only_factor,
        );
        painter.labels.draw_text(
            tr!(painter.texts, "Directed by"),
            credit_position,
            width,
            5.6 * unit,
        );
        if let Some(name) = name {
            let height =
                fit_font_size(&name, 11.0, 1.6 * (size.x - 16.0 - 30.0 * pair_factor)) * unit;
            painter
                .labels
                .draw_text(name, to_screen(name_x, 17.0), width, height);
        }
        if let Some(object) = self.signature {
            let centre = to_screen(-23.0 * pair_factor + 17.0 * picture_only_factor, 13.0);
            let radius = 13.5 * unit * ease_out_back(seconds / 0.4 - 0.8).max(0.01);
            painter
                .shapes
                .draw_disc(UiLayer::Tray, centre, radius, GOLD, 1.0);
            painter
                .shapes
                .draw_disc(UiLayer::Tray, centre, 0.9 * radius, LIGHT_BLUE, 1.0);
            let size = Vec2::splat(1.35 * radius);
            let angle = 0.12 * painter.sample_pulse(3.0);
            let picture = OrientedRect {
                centre,
                size,
                angle,
                ..card_rect
            };
            painter.draw_portrait(object, picture);
        }
    }

    /// Draws the hosts, waving before the show and bowing after it. `compute_placement` returns
    /// each one's foot position and height.
    fn draw_hosts(
        &self,
        painter: &mut UiPainter,
        seconds: f32,
        compute_placement: impl Fn(f32) -> (Vec2, f32),
    ) {
        for (index, side) in [-1.0, 1.0].into_iter().enumerate() {
            let happy_pose =
                pose!(smile: 0.8, mouth: 0.5, brows: 0.45, ears: 10.0, turn: -10.0 * side);
            let bow = (2.6 * (seconds - 1.2).max(0.0)).sin().max(0.0)
                * painter.settings.get_motion_scale();
            let pose = match self.titles {
                Titles::Opening => happy_pose + create_waving_pose(seconds + side),
                Titles::Closing => {
                    happy_pose + pose!(beam: 1.0, lean: 24.0 * bow, arms_up: 70.0 * (1.0 - bow))
                }
            };
            let (foot_position, height) = compute_placement(side);
            painter.hosts.placements[index] = Some(HostPlacement {
                layer: UiLayer::Tray,
                foot_position,
                height: height * ease_out_back(seconds / 0.4).max(0.01),
                pose,
            });
        }
    }
}

/// Draws alternately pulsing lights around the border of `card_rect`.
fn draw_light_bulbs(painter: &mut UiPainter, card_rect: OrientedRect, unit: f32) {
    const COLUMN_COUNT: u8 = 12;
    const ROW_COUNT: u8 = 8;
    let border = card_rect.size - 5.4 * unit;
    let cells = (0..=COLUMN_COUNT).flat_map(|x| (0..=ROW_COUNT).map(move |y| (x, y)));
    for (x, y) in cells.filter(|&(x, y)| x % COLUMN_COUNT == 0 || y % ROW_COUNT == 0) {
        let fraction = Vec2::new(
            f32::from(x) / f32::from(COLUMN_COUNT),
            f32::from(y) / f32::from(ROW_COUNT),
        );
        let phase = if (x + y) % 2 == 0 { 1.0 } else { -1.0 };
        let radius = (1.3 + 0.3 * phase * painter.sample_pulse(5.0)) * unit;
        let centre = card_rect.centre + (fraction - 0.5) * border;
        painter
            .shapes
            .draw_disc(UiLayer::Tray, centre, radius, CREAM, 1.0);
    }
}
