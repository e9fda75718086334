//! Shows a sticker over the stage: briefly when a secret is found, and for as long as the story has
//! ended. The story continues meanwhile.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use bevy::prelude::*;
use picnic_audio::Effect;
use picnic_story::{Id, Sticker, StoryEvent};

use super::draw_title;
use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::scene::ease_out_back;
use crate::schedule::{AppScreen, AppSystems, PlaySound, StoryState};
use crate::session::{SessionView, StoryCatalog, StoryEventMessage};
use crate::ui::drawing::stickers::{StickerKey, StickerPlacement};
use crate::ui::drawing::{UiPainter, icons};
use crate::ui::hud::occlusion::StageBounds;
use crate::ui::menu::is_modal_closed;
use crate::ui::theme::{CREAM, GOLD};

/// The duration of a secret's sticker, of its entry and exit, and of the stars around any sticker.
const SECRET_SECONDS: f32 = 4.0;
const TRANSITION_SECONDS: f32 = 0.4;
const BURST_SECONDS: f32 = 1.4;
/// A sticker's size, in UI units.
const SIDE_LENGTH: f32 = 34.0;
const STAR_COUNT: u8 = 8;

pub(super) fn plugin(app: &mut App) {
    let reset = |mut celebration: ResMut<Celebration>| *celebration = default();
    app.init_resource::<Celebration>()
        .add_systems(OnEnter(StoryState::Loaded), reset)
        .add_systems(
            Update,
            (queue_secrets, draw_celebration.run_if(is_modal_closed))
                .chain()
                .in_set(AppSystems::LayoutUi),
        );
}

#[derive(Resource, Default)]
struct Celebration {
    /// The new secrets. The first is on the screen.
    secrets: VecDeque<Id<Sticker>>,
    shown_sticker: Option<Id<Sticker>>,
    elapsed_seconds: f32,
    /// The index of the chosen position, and the current centre, which moves toward it.
    position: Option<(usize, Vec2)>,
}

impl Celebration {
    /// Moves the sticker along the edges to minimise occlusion, with hysteresis, and returns its
    /// centre.
    fn update_position(&mut self, stage_bounds: &StageBounds) -> Vec2 {
        let context = &stage_bounds.context;
        let (area, unit) = (context.projection.safe_area(), context.projection.ui_unit());
        // The corners hold buttons, the bottom edge the tray, and the dominant hand's side an ending's
        // buttons.
        let range =
            area.half_size() - Vec2::new(0.5 * SIDE_LENGTH + 3.0, 0.5 * SIDE_LENGTH + 21.0) * unit;
        let range = range * Vec2::new(context.settings.get_handedness_sign(), 1.0);
        let directions = [
            (-1.0, 0.0),
            (-1.0, -1.0),
            (-1.0, 1.0),
            (1.0, -1.0),
            (1.0, 0.0),
        ];
        let centres = directions.map(|direction| area.center() + Vec2::from(direction) * range);
        let candidate_count = if context.session.has_ended() {
            3
        } else {
            centres.len()
        };
        let occlusion_costs = stage_bounds.compute_occlusion_costs(context.session.get_speech());
        let current_index = self.position.map_or(0, |position| position.0);
        let compute_cost = |index: usize| {
            let bounds = Rect::from_center_size(centres[index], Vec2::splat(SIDE_LENGTH * unit));
            occlusion_costs.compute_cost(bounds) + if index == current_index { 0.0 } else { 0.15 }
        };
        let index = (0..candidate_count)
            .min_by(|&a, &b| compute_cost(a).total_cmp(&compute_cost(b)))
            .unwrap_or_default();
        let centre = self.position.map_or(centres[index], |position| position.1);
        let centre = centre.lerp(centres[index], context.compute_smoothing(5.0));
        self.position = Some((index, centre));
        centre
    }
}

/// Returns the sticker of the ending that the story has reached. An episode's replay has none.
pub(super) fn find_ending_sticker(session: &SessionView) -> Option<Id<Sticker>> {
    let ending = session.state().ending(session.story());
    let ending = ending.filter(|_| session.replayed_episode().is_none())?;
    session.story().stickers.find_normalized(ending)
}

fn queue_secrets(
    session: SessionView,
    mut events: MessageReader<StoryEventMessage>,
    mut celebration: ResMut<Celebration>,
) {
    for event in events.read() {
        if let StoryEvent::StickerEarned(id) = **event
            && session.story().stickers[id].is_secret
            && session.replayed_episode().is_none()
        {
            celebration.secrets.push_back(id);
        }
    }
}

fn draw_celebration(
    stage_bounds: StageBounds,
    (catalog, screen): (Res<StoryCatalog>, Res<State<AppScreen>>),
    mut celebration: ResMut<Celebration>,
    mut painter: UiPainter,
    mut sounds: MessageWriter<PlaySound>,
) {
    let secret = celebration.secrets.front().copied();
    let sticker = (secret.or_else(|| find_ending_sticker(&stage_bounds.context.session)))
        .filter(|_| screen.has_started());
    if std::mem::replace(&mut celebration.shown_sticker, sticker) != sticker {
        (celebration.elapsed_seconds, celebration.position) = (0.0, None);
        sounds.write_batch(sticker.and(secret).map(|_| PlaySound(Effect::Sparkle)));
    }
    let Some(id) = sticker else { return };
    celebration.elapsed_seconds += painter.time.delta_secs();
    let seconds = celebration.elapsed_seconds;
    let remaining_seconds = secret.map_or(f32::MAX, |_| SECRET_SECONDS - seconds);
    if remaining_seconds < 0.0 {
        celebration.secrets.pop_front();
        return;
    }
    let (centre, unit) = (
        celebration.update_position(&stage_bounds),
        painter.projection.ui_unit(),
    );
    let motion_scale = painter.settings.get_motion_scale();
    let scale = ease_out_back(seconds.min(remaining_seconds) / TRANSITION_SECONDS);
    let burst_fraction = (seconds / BURST_SECONDS).min(1.0);
    let star_radius = 4.0 * unit * motion_scale * (TAU / 2.0 * burst_fraction).sin();
    for index in (0..STAR_COUNT).filter(|_| star_radius > 0.1) {
        let angle = TAU * f32::from(index) / f32::from(STAR_COUNT) + 0.6 * seconds;
        let distance = (0.3 + 0.3 * burst_fraction.sqrt()) * SIDE_LENGTH * unit;
        let disc = (centre + distance * Vec2::from_angle(angle), star_radius);
        let colour = if index % 2 == 0 { GOLD } else { CREAM };
        icons::draw_star(
            &mut painter.shapes,
            UiLayer::Tray,
            disc,
            angle,
            (colour, 0.0),
        );
    }
    let story_index = catalog.get_index_and_count().0;
    let side_length = SIDE_LENGTH * unit * 1.0_f32.lerp(scale, motion_scale);
    painter.stickers.push(StickerPlacement {
        key: StickerKey(story_index, id),
        is_earned: true,
        layer: UiLayer::Tray,
        centre,
        side_length,
        angle: 0.35 * motion_scale * (1.0 - burst_fraction) * (14.0 * seconds).sin(),
    });
    if seconds.min(remaining_seconds) > TRANSITION_SECONDS {
        let title = catalog.translate_sticker(story_index, id, &painter.settings);
        draw_title(
            &mut painter,
            title,
            centre + Vec2::Y * 0.55 * SIDE_LENGTH * unit,
            0.85 * unit,
        );
    }
    if secret.is_none() && seconds > BURST_SECONDS {
        (painter.hit_areas).add_disc(ButtonId::Album, UiLayer::Tray, centre, side_length / 2.0);
    }
}
