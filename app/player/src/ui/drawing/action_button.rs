//! A button that pictures an available action and sends its input when tapped.

use bevy::prelude::*;
use picnic_locale::{Localizer, Message, message};
use picnic_story::model::format_displayed_name;
use picnic_story::{AvailableAction, Input, Topic};

use super::domino::OrientedRect;
use super::{UiPainter, icons};
use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::session::StorySession;
use crate::ui::hud::touch_feedback;
use crate::ui::theme::{BLUE, LIGHT_BLUE, PINK};

impl UiPainter<'_> {
    pub(crate) fn draw_action_button(
        &mut self,
        session: &StorySession,
        action: &AvailableAction,
        centre: Vec2,
        radius: f32,
    ) {
        let story = session.story();
        let button = ButtonId::StoryInput(action.input);
        if let (Input::Tile(tile), Some(game_state)) = (action.input, session.view().domino_game())
        {
            let rect = OrientedRect {
                layer: UiLayer::Menu,
                centre,
                size: Vec2::new(2.3, 1.3) * radius,
                angle: 0.0,
            };
            self.hit_areas
                .add_rectangle(button, UiLayer::Menu, centre, rect.size, 0.0);
            return self.draw_domino(game_state.match_rule(), tile, rect);
        }
        self.hit_areas
            .add_disc(button, UiLayer::Menu, centre, radius);
        if let Input::Choose(choice) = action.input {
            if let Some(disc) = self.draw_choice(story, choice, UiLayer::Menu, (centre, radius)) {
                self.hit_areas.add_badge(UiLayer::Foreground, disc);
            }
            return;
        }
        let to_screen =
            |offset_x: f32, offset_y: f32| centre + Vec2::new(offset_x, offset_y) * radius;
        let (icon, _) = describe_input(action.input);
        self.shapes
            .draw_panel(UiLayer::Menu, centre, Vec2::splat(2.0 * radius), radius);
        self.shapes
            .draw_disc(UiLayer::Menu, centre, 0.9 * radius, LIGHT_BLUE, 1.0);
        match (action.input, action.icon_object) {
            (Input::Throw(prop, catcher), _) => {
                self.thumbnails.draw_thumbnail(
                    catcher,
                    UiLayer::Menu,
                    to_screen(0.12, -0.05),
                    1.5 * radius,
                );
                self.thumbnails.draw_thumbnail(
                    prop,
                    UiLayer::Foreground,
                    to_screen(-0.5, 0.38),
                    0.8 * radius,
                );
            }
            (_, Some(object)) => {
                self.thumbnails
                    .draw_thumbnail(object, UiLayer::Menu, centre, 1.4 * radius)
            }
            (Input::Draw(shape), None) => {
                let outline = touch_feedback::fit_shape(&story.shapes[shape], centre, 1.2 * radius);
                self.shapes
                    .draw_line(UiLayer::Menu, &outline, 0.1 * radius, PINK);
            }
            (_, None) => return self.draw_badge(UiLayer::Menu, icon, BLUE, (centre, radius)),
        }
        let badge = (to_screen(0.72, 0.62), 0.36 * radius);
        self.draw_badge(UiLayer::Foreground, icon, BLUE, badge);
        self.hit_areas.add_badge(UiLayer::Foreground, badge);
    }
}

/// Returns the title for a parent: the beat's or arc's name, or else the input's name.
pub(crate) fn format_title(
    session: &StorySession,
    action: &AvailableAction,
    language: &str,
    texts: &Localizer,
) -> String {
    let (story, offered_choices) = (session.story(), session.view().choices());
    let format_name =
        |name| truncate_title(story.translate(&format_displayed_name(name), language));
    if let Input::Choose(choice) = action.input {
        let name = story.get_choice_target_name(choice);
        // Choices that lead to one beat differ only in their pictures.
        let mut other_choices = offered_choices.iter().filter(|&&other| other != choice);
        if let Topic::Object(picture) = story.choices[choice].picture
            && other_choices.any(|&other| story.get_choice_target_name(other) == name)
        {
            return format_name(story.objects.name(picture));
        }
        return format_name(name);
    }
    let Some(arc) = action.arc else {
        return match (action.input, action.icon_object) {
            // The badge already indicates a tap, so use the object's name to tell taps apart.
            (Input::Tap(_), Some(object)) => format_name(story.objects.name(object)),
            (input, _) => texts.translate(&describe_input(input).1),
        };
    };
    format_name(story.arcs.name(arc))
}

fn truncate_title(title: &str) -> String {
    const MAX_LENGTH: usize = 15;
    match title.chars().count() {
        0..=MAX_LENGTH => title.to_owned(),
        _ => title
            .chars()
            .take(MAX_LENGTH - 2)
            .chain("...".chars())
            .collect(),
    }
}

/// Returns the icon and label for `input`.
pub(crate) fn describe_input(input: Input) -> (icons::Icon, Message) {
    match input {
        Input::Press(_) | Input::PressSpot(_) => (icons::draw_long_press, message!("Press")),
        Input::Throw(..) => (icons::draw_throw, message!("Throw")),
        Input::Lay(_) => (icons::draw_throw, message!("Put down")),
        Input::SetOn(..) => (icons::draw_set_down, message!("Put down")),
        Input::Lift(_) | Input::TakeOff(..) => (icons::draw_throw, message!("Pick up")),
        Input::Cover(_) => (icons::draw_open_hand, message!("Cover")),
        Input::Uncover(_) => (icons::draw_open_hand, message!("Uncover")),
        Input::Stroke(_) => (icons::draw_heart, message!("Stroke")),
        Input::Shake | Input::ShakeEnd => (icons::draw_shake, message!("Shake")),
        Input::Tile(_) => (icons::draw_tap, message!("Lay this tile")),
        Input::TakeBack => (icons::draw_undo, message!("Take back")),
        Input::Draw(_) => (icons::draw_pencil, message!("Draw")),
        Input::LookAway(_) => (icons::draw_eye, message!("Look away")),
        Input::Look(_) | Input::Stare(..) | Input::Peek(..) => (icons::draw_eye, message!("Look")),
        _ if input.is_movement() => (icons::draw_footprints, message!("Move")),
        _ => (icons::draw_tap, message!("Tap")),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn title_splits_and_truncates_identifiers() {
        for (name, expected) in [
            ("SadBear", "Sad bear"),
            ("éclair_time", "Éclair time"),
            ("Visit the UFO", "Visit the UFO"),
            ("AVeryLongNameForAnArc", "AVery long na..."),
        ] {
            assert_eq!(
                super::truncate_title(&super::format_displayed_name(name)),
                expected
            );
        }
    }
}
