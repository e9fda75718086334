//! An arrow at the screen edge, with a portrait, that points at something off screen: the look
//! target in the room, the shot's main subject, or the mat.

use bevy::prelude::*;
use picnic_audio::Effect;
use picnic_story::{Id, Input, Location, StoryObject};

use super::choices::compute_stage_area;
use super::touch_feedback;
use crate::audio::AudioOutput;
use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::scene::{
    RoomTargets, ShotSubjects, StageContext, Tray, ease_out_back, is_standing_character,
};
use crate::schedule::{AppScreen, AppSystems, StoryState, TableStatus};
use crate::session::ModalState;
use crate::ui::drawing::UiPainter;
use crate::ui::hints::{HintDisplay, draw_highlight};
use crate::ui::theme::{CREAM, DARK_BROWN, GOLD};

/// The subject must be off screen for this long, to ignore brief hand movements.
const APPEAR_DELAY_SECONDS: f32 = 0.7;
/// The delay of the arrow to the mat while the player watches something in the room.
const RETURN_DELAY_SECONDS: f32 = 5.0;
/// The mat is out of view when the optical axis is farther than this many mat widths from
/// `STAGE_CENTRE`, and that point is off screen.
const STAGE_RADIUS: f32 = 0.5;
const STAGE_CENTRE: Vec3 = Vec3::new(0.0, 0.1, 0.0);
/// The minimum interval between chimes. One absence never chimes twice.
const CHIME_INTERVAL_SECONDS: f32 = 15.0;
/// In layout units: the portrait's radius, and the distance from its centre to the arrow's tip.
const PORTRAIT_RADIUS: f32 = 9.0;
const ARROW_LENGTH: f32 = 16.5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OffscreenArrow>()
        .add_systems(OnEnter(StoryState::Loaded), reset_arrow)
        .add_systems(
            Update,
            (update_arrow, draw_arrow, highlight_look_target)
                .chain()
                .in_set(AppSystems::LayoutUi),
        );
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ArrowTarget {
    /// The subject of this look into the room. A tap on the arrow sends the input.
    Look(Input),
    /// The shot's main subject.
    Subject(Location),
    Mat,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrow {
    pub target: ArrowTarget,
    /// The screen position of the portrait.
    pub centre: Vec2,
    /// A unit vector.
    pub direction: Vec2,
    age_seconds: f32,
}

impl Arrow {
    /// Returns the portrait's bounds with a margin, for a layout unit of `unit` pixels.
    pub fn compute_bounds(self, unit: f32) -> Rect {
        Rect::from_center_half_size(self.centre, Vec2::splat((PORTRAIT_RADIUS + 3.0) * unit))
    }
}

#[derive(Resource, Default)]
pub(crate) struct OffscreenArrow {
    pub arrow: Option<Arrow>,
    offscreen_seconds: f32,
    chime_cooldown_seconds: f32,
}

fn reset_arrow(mut state: ResMut<OffscreenArrow>) {
    *state = OffscreenArrow::default();
}

fn update_arrow(
    context: StageContext,
    (room, subjects): (Res<RoomTargets>, Res<ShotSubjects>),
    (screen, tray, modal): (Res<State<AppScreen>>, Res<Tray>, ModalState),
    mut state: ResMut<OffscreenArrow>,
    mut speaker: ResMut<AudioOutput>,
) {
    let device_projection = context.projection.without_pan();
    let delta_seconds = context.time.delta_secs();
    state.chime_cooldown_seconds -= delta_seconds;
    let previous_arrow = state.arrow.take();
    // Hysteresis, so that the arrow does not flicker at the screen edge.
    let margin = if previous_arrow.is_some() { 5.0 } else { 0.0 };
    let visible_area = device_projection
        .safe_area()
        .inflate(-margin * device_projection.ui_unit());
    let is_stage_visible =
        screen.has_edges() && context.tracking.is_stage_active() && !modal.is_open();
    let camera = device_projection.camera_transform;
    let aim_point = camera.translation
        + camera.forward() * device_projection.compute_depth(STAGE_CENTRE).max(0.0);
    let is_aimed_away = aim_point.distance(STAGE_CENTRE) > STAGE_RADIUS;
    // No arrow leads away from a look target that is already on screen.
    let candidates = match room.expected_look {
        Some((look, subject)) => [Some((ArrowTarget::Look(look), subject.centre)), None],
        None => [
            (subjects.first())
                .map(|subject| (ArrowTarget::Subject(subject.location), subject.centre)),
            is_aimed_away.then_some((ArrowTarget::Mat, STAGE_CENTRE)),
        ],
    };
    let is_offscreen = |&(_, point): &(_, Vec3)| {
        is_stage_visible && !visible_area.contains(device_projection.project(point))
    };
    let Some((target, point)) = candidates.into_iter().flatten().find(is_offscreen) else {
        state.offscreen_seconds = 0.0;
        return;
    };
    state.offscreen_seconds += delta_seconds;
    let previous_arrow = previous_arrow.filter(|arrow| arrow.target == target);
    let delay_seconds = match target {
        ArrowTarget::Mat if room.is_any_on_screen => RETURN_DELAY_SECONDS,
        _ => APPEAR_DELAY_SECONDS,
    };
    if previous_arrow.is_none() && state.offscreen_seconds < delay_seconds {
        return;
    }
    let area = compute_stage_area(&context, &tray)
        .inflate(-(ARROW_LENGTH + 3.0) * device_projection.ui_unit());
    let direction = (device_projection.project(point) - area.center()).normalize_or(Vec2::X);
    let direction = previous_arrow.map_or(direction, |arrow| {
        arrow
            .direction
            .rotate_towards(direction, 6.0 * delta_seconds)
    });
    // Place the arrow on a superellipse, to avoid the buttons in the screen corners.
    let normalized_direction = direction / area.half_size().max(Vec2::ONE);
    let centre = area.center()
        + direction
            / (normalized_direction * normalized_direction)
                .length()
                .sqrt();
    let age_seconds = previous_arrow.map_or(0.0, |arrow| arrow.age_seconds + delta_seconds);
    state.arrow = Some(Arrow {
        target,
        centre,
        direction,
        age_seconds,
    });
    if previous_arrow.is_none() && state.chime_cooldown_seconds <= 0.0 {
        state.chime_cooldown_seconds = CHIME_INTERVAL_SECONDS;
        speaker.play_effect(Effect::Sparkle, 0.9 * direction.x);
    }
}

/// Rings the look target while it is on screen, since it may be an empty spot.
fn highlight_look_target(
    context: StageContext,
    (room, modal, hint): (Res<RoomTargets>, ModalState, Res<HintDisplay>),
    mut painter: UiPainter,
    mut age_seconds: Local<f32>,
) {
    let projection = &context.projection;
    let disc = (room.expected_look)
        .map(|(_, subject)| projection.project_sphere(subject.centre, subject.radius))
        .filter(|disc| projection.safe_area().contains(disc.0))
        .filter(|_| context.tracking.has_pose() && !modal.is_open());
    *age_seconds = disc.map_or(0.0, |_| *age_seconds + context.time.delta_secs());
    if let Some((centre, radius)) = disc.filter(|_| !hint.has_highlight()) {
        draw_highlight(
            &mut painter,
            (centre, radius.min(projection.screen_size.y)),
            *age_seconds,
        );
    }
}

/// Returns the object whose portrait represents `target`. For the mat it is a character on it.
fn find_portrait_object(context: &StageContext, target: ArrowTarget) -> Option<Id<StoryObject>> {
    let story = context.session.story();
    match target {
        ArrowTarget::Look(look) => look.subject()?.object(),
        ArrowTarget::Subject(location) => location.object(),
        ArrowTarget::Mat => context.session.view().iter_objects().find_map(|(id, state)| {
            let is_on_mat = matches!(state.location, Location::Spot(spot) if !story.spots[spot].is_in_room());
            (is_on_mat && is_standing_character(&story.objects[id])).then_some(id)
        }),
    }
}

fn draw_arrow(
    context: StageContext,
    (state, table): (Res<OffscreenArrow>, Res<TableStatus>),
    mut painter: UiPainter,
) {
    let Some(Arrow {
        target,
        centre,
        direction,
        age_seconds,
    }) = state.arrow
    else {
        return;
    };
    let button = match target {
        ArrowTarget::Look(look) => Some(ButtonId::StoryInput(look)),
        _ => table.can_turn.then_some(ButtonId::Recentre),
    };
    if let Some(button) = button {
        let radius = ARROW_LENGTH * painter.projection.ui_unit();
        painter
            .hit_areas
            .add_disc(button, UiLayer::Tray, centre, radius);
    }
    let unit = painter.projection.ui_unit() * ease_out_back(0.3 + age_seconds / 0.35);
    let centre = centre + direction * unit * painter.sample_pulse(4.0);
    let to_screen =
        |forward: f32, lateral: f32| centre + direction.rotate(Vec2::new(forward, lateral)) * unit;
    let head = [
        to_screen(ARROW_LENGTH - 5.5, -5.0),
        to_screen(ARROW_LENGTH - 1.0, 0.0),
        to_screen(ARROW_LENGTH - 5.5, 5.0),
    ];
    let layer = UiLayer::Tray;
    let radius = PORTRAIT_RADIUS * unit;
    for (width, colour) in [(5.2, DARK_BROWN), (4.4, CREAM), (2.8, GOLD)] {
        painter.shapes.draw_line(layer, &head, width * unit, colour);
        painter
            .shapes
            .draw_line(layer, &[centre, head[1]], width * unit, colour);
        painter.shapes.draw_disc(
            layer,
            centre,
            radius + (width - 2.0) * unit / 2.0,
            colour,
            1.0,
        );
    }
    match find_portrait_object(&context, target) {
        Some(object) => painter.draw_framed_portrait(object, layer, (centre, 0.94 * radius)),
        None => {
            touch_feedback::draw_star(&mut painter.shapes, layer, centre, 1.2 * radius, 0.0, CREAM)
        }
    }
}
