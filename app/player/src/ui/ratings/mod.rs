//! Rating scales shown after an ending, for designers who test with children. Answers are logged.

mod ladder;
mod smileys;

use bevy::prelude::*;
use picnic_story::LogEvent;

use crate::input::{ButtonId, RatingScale};
use crate::scene::ease_out_back;
use crate::schedule::AppSystems;
use crate::session::{LogEntryMessage, SessionControl, Settings, StorySession};
use crate::ui::drawing::UiPainter;
use crate::ui::drawing::mesh_page::MeshPage;
use crate::ui::menu::{Menu, MenuNavigator, MenuPressed, MenuSystems, create_menu_root};

/// The delay between the ending and the first scale.
const SURVEY_DELAY_SECONDS: f32 = 2.5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Survey>()
        .add_systems(
            OnEnter(Menu::Rating(RatingScale::Ladder)),
            spawn_rating_screen,
        )
        .add_systems(
            OnEnter(Menu::Rating(RatingScale::Smiley)),
            spawn_rating_screen,
        )
        .add_systems(
            Update,
            (
                open_next_scale.in_set(MenuSystems::Navigate),
                update_survey.in_set(AppSystems::Animate),
                draw_rating_screen.in_set(AppSystems::LayoutUi),
            ),
        );
}

impl RatingScale {
    /// Returns true if both this scale and the log, which stores the answers, are enabled.
    pub(super) fn is_enabled(self, settings: &Settings) -> bool {
        settings.is_logging_enabled
            && match self {
                Self::Ladder => settings.has_ladder_rating,
                Self::Smiley => settings.has_smiley_rating,
            }
    }
}

#[derive(Resource, Default)]
pub(crate) struct Survey {
    /// The scales still to show, in reverse order.
    pending_scales: Vec<RatingScale>,
    seconds_since_ending: f32,
}

impl Survey {
    pub fn is_pending(&self) -> bool {
        !self.pending_scales.is_empty()
    }
}

fn update_survey(
    (time, settings, session): (Res<Time>, Res<Settings>, Res<StorySession>),
    mut log_entries: MessageReader<LogEntryMessage>,
    mut survey: ResMut<Survey>,
) {
    for entry in log_entries.read() {
        if entry.event == LogEvent::Ending {
            // The ladder is shown first, as in the published study.
            survey.pending_scales = vec![RatingScale::Smiley, RatingScale::Ladder];
            survey.seconds_since_ending = 0.0;
        }
    }
    survey
        .pending_scales
        .retain(|scale| scale.is_enabled(&settings) && session.has_ended());
    survey.seconds_since_ending += time.delta_secs();
}

fn open_next_scale(mut survey: ResMut<Survey>, mut navigator: MenuNavigator) {
    if survey.seconds_since_ending > SURVEY_DELAY_SECONDS
        && navigator.get_target() == Menu::Closed
        && let Some(scale) = survey.pending_scales.pop()
    {
        navigator.open(Menu::Rating(scale));
    }
}

#[derive(Component)]
struct RatingScreen {
    scale: RatingScale,
    /// The selected value, which is not logged until it is submitted.
    rating: Option<u8>,
    seconds_since_selection: f32,
}

fn spawn_rating_screen(mut commands: Commands, menu: Res<State<Menu>>) {
    if let Menu::Rating(scale) = **menu {
        let screen = RatingScreen {
            scale,
            rating: None,
            seconds_since_selection: 0.0,
        };
        commands
            .spawn((create_menu_root(**menu), screen))
            .observe(handle_press);
    }
}

fn handle_press(
    press: On<MenuPressed>,
    mut screen: Single<&mut RatingScreen>,
    mut session: SessionControl,
    mut navigator: MenuNavigator,
) {
    match (press.button, screen.rating) {
        (ButtonId::Rating(rating), previous_rating) if previous_rating != Some(rating) => {
            screen.rating = Some(rating);
            screen.seconds_since_selection = 0.0;
        }
        (ButtonId::Submit, Some(rating)) => {
            let event = match screen.scale {
                RatingScale::Ladder => LogEvent::Ladder,
                RatingScale::Smiley => LogEvent::Smiley,
            };
            session.add_rating(event, rating);
            navigator.open(Menu::Closed);
        }
        (ButtonId::Close, _) => navigator.open(Menu::Closed),
        _ => {}
    }
}

fn draw_rating_screen(
    session: Res<StorySession>,
    mut painter: UiPainter,
    mut screen: Single<&mut RatingScreen>,
) {
    screen.seconds_since_selection += painter.time.delta_secs();
    let scale = screen.scale;
    let rating = screen.rating;
    let safe_area = painter.projection.safe_area();
    let size = match safe_area.height() > safe_area.width() {
        true => Vec2::new(92.0, 204.0),
        false => Vec2::new(204.0, 92.0),
    };
    let page = MeshPage::draw_background(&mut painter, size);
    let selection_scale = ease_out_back(screen.seconds_since_selection / 0.3);
    match scale {
        RatingScale::Ladder => ladder::draw_ladder(
            &mut painter,
            session.story(),
            (page, size),
            rating,
            selection_scale,
        ),
        RatingScale::Smiley => {
            smileys::draw_smileys(&mut painter, (page, size), rating, selection_scale)
        }
    }
    // The child can change the rating before submitting it, or close without answering.
    let corner = size / 2.0;
    let close_position = page.to_screen(8.0 - corner.x, 8.0 - corner.y);
    painter.draw_button(ButtonId::Close, close_position, 5.0 * page.unit);
    if rating.is_some() {
        let radius = 10.0 * page.unit * (1.0 + 0.04 * painter.sample_pulse(4.0));
        painter.draw_button(
            ButtonId::Submit,
            page.to_screen(corner.x - 13.0, corner.y - 13.0),
            radius,
        );
    }
}
