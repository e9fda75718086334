//! The choices of a dialogue or the planner: a row of pictures, each enlarged while it is read
//! aloud.

use bevy::prelude::*;
use picnic_story::{Choice, Id, Input, Story, Topic};

use super::touch_feedback;
use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::scene::{StageContext, Tray, ease_out_back};
use crate::schedule::AppSystems;
use crate::session::{SessionView, Settings, StorySession};
use crate::tracking::{TrackingState, ViewProjection};
use crate::ui::drawing::UiPainter;
use crate::ui::menu::is_modal_closed;
use crate::ui::theme::{GOLD, LIGHT_BLUE, PINK};

/// The radius of a choice in layout units, if the width allows.
const MAX_RADIUS: f32 = 11.5;
/// Distance between adjacent centres, in radii.
const SPACING_RADII: f32 = 2.55;
/// On a screen at least this wide for its height, the stage leaves room for a column of choices.
const MIN_SIDE_COLUMN_ASPECT: f32 = 1.7;
const MAX_SIDE_COLUMN_LENGTH: usize = 3;
/// Taps are ignored for this long after the choices appear, because they were aimed at the previous
/// screen.
const TAP_DEBOUNCE_SECONDS: f32 = 0.35;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        draw_choices
            .run_if(is_modal_closed)
            .in_set(AppSystems::LayoutUi),
    );
}

/// Positions of the choices, in logical pixels.
struct ChoiceLayout {
    choice_count: usize,
    column_count: usize,
    radius: f32,
    /// The centre of the last row.
    last_row_centre: Vec2,
    /// The direction from the screen's centre to the edge along which the choices lie.
    edge: Vec2,
}

impl ChoiceLayout {
    fn new(
        session: &StorySession,
        projection: &ViewProjection,
        tray: &Tray,
        settings: &Settings,
    ) -> Self {
        let safe_area = projection.safe_area();
        let unit = projection.ui_unit();
        let choice_count = session.view().choices().len();
        let is_portrait = safe_area.height() > safe_area.width();
        // Reserve the corners for buttons: beside the row in landscape, below it in portrait.
        let (width, max_y) = match is_portrait {
            true => (safe_area.width(), safe_area.max.y - 48.0 * unit),
            false => (
                safe_area.width() - 44.0 * unit,
                tray.compute_top(projection),
            ),
        };
        let mut column_count = choice_count.clamp(1, if is_portrait { 3 } else { usize::MAX });
        let radius = (MAX_RADIUS * unit).min(width / (SPACING_RADII * column_count as f32));
        let centre = safe_area.center();
        // Directly above the tray, the planner's choices would hide the characters that offer them.
        let is_above_tray = is_portrait || tray.is_empty() || !has_planner_choices(session);
        let has_free_sides = safe_area.width() > MIN_SIDE_COLUMN_ASPECT * safe_area.height();
        let (edge, last_row_centre) = if is_above_tray {
            (Vec2::Y, centre.with_y(max_y - 1.25 * radius))
        } else if has_free_sides && choice_count <= MAX_SIDE_COLUMN_LENGTH {
            column_count = 1;
            let side = -settings.get_handedness_sign();
            let offset_y = SPACING_RADII * radius * (choice_count as f32 - 1.0) / 2.0;
            let offset_x = side * (safe_area.half_size().x - 1.45 * radius);
            (side * Vec2::X, centre + Vec2::new(offset_x, offset_y))
        } else {
            (Vec2::NEG_Y, centre.with_y(safe_area.min.y + 1.45 * radius))
        };
        Self {
            choice_count,
            column_count,
            radius,
            last_row_centre,
            edge,
        }
    }

    /// Returns the bounds of all the choices with their halos, which are empty if there is none.
    fn compute_bounds(&self) -> Rect {
        let half_size = Vec2::splat(1.25 * self.radius);
        (0..self.choice_count)
            .map(|index| Rect::from_center_half_size(self.compute_centre(index), half_size))
            .fold(Rect::EMPTY, |bounds, choice| bounds.union(choice))
    }

    fn compute_centre(&self, index: usize) -> Vec2 {
        let Self {
            choice_count,
            column_count,
            ..
        } = *self;
        let row_length = column_count.min(choice_count - index / column_count * column_count);
        let cell = Vec2::new(
            (index % column_count) as f32 - (row_length - 1) as f32 / 2.0,
            (index / column_count) as f32 - (choice_count.div_ceil(column_count) - 1) as f32,
        );
        self.last_row_centre + cell * SPACING_RADII * self.radius
    }
}

/// Returns true if the current choices come from the planner.
fn has_planner_choices(session: &StorySession) -> bool {
    let first_choice = session.view().choices().first();
    first_choice.is_some_and(|&choice| session.story().choices[choice].beat().is_none())
}

/// Returns the part of the screen not occupied by the choices or the tray.
pub(crate) fn compute_stage_area(context: &StageContext, tray: &Tray) -> Rect {
    let mut area = context.projection.safe_area();
    if context.transition.is_present_shown() {
        area.max.y = tray.compute_top(&context.projection);
    }
    let layout = ChoiceLayout::new(
        &context.session,
        &context.projection,
        tray,
        &context.settings,
    );
    let bounds = layout.compute_bounds();
    match layout.edge {
        _ if layout.choice_count == 0 => {}
        Vec2::Y => area.max.y = bounds.min.y,
        Vec2::NEG_Y => area.min.y = bounds.max.y,
        Vec2::X => area.max.x = bounds.min.x,
        _ => area.min.x = bounds.max.x,
    }
    area
}

/// Returns the bounds of the choices, which are empty if none is offered.
pub(super) fn compute_choice_bounds(context: &StageContext, tray: &Tray) -> Rect {
    ChoiceLayout::new(
        &context.session,
        &context.projection,
        tray,
        &context.settings,
    )
    .compute_bounds()
}

#[derive(Default)]
struct ChoiceAnimation {
    /// Each choice with its emphasis, from 0 to 1.
    choices: Vec<(Id<Choice>, f32)>,
    elapsed_seconds: f32,
}

fn draw_choices(
    (session, tracking, tray): (SessionView, Res<TrackingState>, Res<Tray>),
    mut painter: UiPainter,
    mut animation: Local<ChoiceAnimation>,
) {
    let story = session.story();
    let offered_choices = session.view().choices();
    if !animation
        .choices
        .iter()
        .map(|entry| &entry.0)
        .eq(offered_choices)
    {
        let choices = offered_choices
            .iter()
            .map(|&choice| (choice, 0.0))
            .collect();
        *animation = ChoiceAnimation {
            choices,
            elapsed_seconds: 0.0,
        };
    }
    if offered_choices.is_empty() || tracking.is_lost() {
        return;
    }
    let delta_seconds = painter.time.delta_secs();
    animation.elapsed_seconds += delta_seconds;
    let layout = ChoiceLayout::new(&session, &painter.projection, &tray, &painter.settings);
    let seconds = animation.elapsed_seconds;
    let radius = layout.radius;
    for (index, (choice, emphasis)) in animation.choices.iter_mut().enumerate() {
        let centre = layout.compute_centre(index);
        let is_spoken =
            (session.get_speech()).is_some_and(|speech| speech.line == story.choices[*choice].line);
        *emphasis = (*emphasis
            + if is_spoken {
                delta_seconds
            } else {
                -delta_seconds
            } / 0.18)
            .clamp(0.0, 1.0);
        let scale = ease_out_back(seconds / 0.3 - 0.25 * index as f32)
            * (1.0 + 0.14 * ease_out_back(*emphasis));
        if *emphasis > 0.0 {
            let halo_radius =
                radius * scale * (1.0 + *emphasis * (0.14 + 0.03 * painter.sample_pulse(7.0)));
            painter
                .shapes
                .draw_disc(UiLayer::Tray, centre, halo_radius, GOLD, 1.0);
        }
        let portrait_disc =
            painter.draw_choice(story, *choice, UiLayer::Tray, (centre, radius * scale));
        if seconds > TAP_DEBOUNCE_SECONDS {
            let button = ButtonId::StoryInput(Input::Choose(*choice));
            painter
                .hit_areas
                .add_disc(button, UiLayer::Tray, centre, radius * scale.max(1.0));
            if let Some(disc) = portrait_disc {
                painter.hit_areas.add_badge(UiLayer::Menu, disc);
            }
        }
    }
}

impl UiPainter<'_> {
    /// Draws `choice`, and returns the disc of its speaker's portrait, if any.
    pub(crate) fn draw_choice(
        &mut self,
        story: &Story,
        choice: Id<Choice>,
        layer: UiLayer,
        (centre, radius): (Vec2, f32),
    ) -> Option<(Vec2, f32)> {
        self.shapes
            .draw_panel(layer, centre, Vec2::splat(2.0 * radius), radius);
        self.shapes
            .draw_disc(layer, centre, 0.9 * radius, LIGHT_BLUE, 1.0);
        let definition = &story.choices[choice];
        let portrait_disc = (definition.beat().is_none()
            && definition.picture != Topic::Object(definition.speaker))
        .then_some((centre + Vec2::new(-0.68, 0.6) * radius, radius / 2.0));
        if let Some(disc) = portrait_disc {
            let front_layer = if matches!(layer, UiLayer::Menu) {
                UiLayer::Foreground
            } else {
                UiLayer::Menu
            };
            self.draw_framed_portrait(definition.speaker, front_layer, disc);
        }
        match definition.picture {
            Topic::Object(object) => {
                self.thumbnails
                    .draw_thumbnail(object, layer, centre, 1.5 * radius)
            }
            Topic::Shape(shape) => {
                let outline = touch_feedback::fit_shape(&story.shapes[shape], centre, 1.2 * radius);
                self.shapes.draw_line(layer, &outline, 0.1 * radius, PINK);
            }
        }
        portrait_disc
    }
}
