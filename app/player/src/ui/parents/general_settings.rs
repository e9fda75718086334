//! The first settings page: play time, volume, captions, motion and handedness.

use bevy::prelude::*;
use picnic_locale::tr;

use super::page::{Control, ParentPage, Row, add_page};
use crate::input::ButtonId;
use crate::session::{AppTexts, PlayTime, Settings};
use crate::ui::menu::{Menu, MenuPressed};

const PLAY_LIMITS_MINUTES: [u8; 5] = [0, 5, 10, 20, 30];

pub(super) fn plugin(app: &mut App) {
    add_page(app, Menu::GeneralSettings, describe_page, handle_press);
}

fn describe_page(
    settings: Res<Settings>,
    play_time: Res<PlayTime>,
    texts: Res<AppTexts>,
) -> ParentPage {
    let create_option = |button, value: u8, zero_label: &str, selected_value| {
        let label = match value {
            0 => zero_label.to_owned(),
            _ => value.to_string(),
        };
        Control::new(button, label).with_selection(value == selected_value)
    };
    let limit_minutes = settings.play_limit_minutes;
    let limits = PLAY_LIMITS_MINUTES.map(|minutes| {
        create_option(
            ButtonId::Minutes(minutes),
            minutes,
            &tr!(texts, "Any"),
            limit_minutes,
        )
    });
    let volumes = (0..=Settings::MAX_VOLUME).map(|volume| {
        create_option(
            ButtonId::Volume(volume),
            volume,
            &tr!(texts, "Off"),
            settings.volume,
        )
    });
    let rows = vec![
        Row::new_options(tr!(texts, "Minutes a day"), limits),
        describe_play_time(&play_time, limit_minutes, &texts),
        Row::new_options(tr!(texts, "Volume"), volumes),
        Row::new_switch(
            ButtonId::Captions,
            tr!(texts, "Captions"),
            settings.has_captions,
        ),
        Row::new_switch(
            ButtonId::ReducedMotion,
            tr!(texts, "Less motion"),
            settings.is_motion_reduced,
        ),
        Row::new_switch(
            ButtonId::LeftHanded,
            tr!(texts, "Left-handed"),
            settings.is_left_handed,
        ),
    ];
    ParentPage::new_settings(
        &texts,
        tr!(texts, "Time and sound"),
        rows,
        None,
        Some(Menu::StorySettings),
    )
}

/// Shows the time played and left or, when none is left, a button that allows more.
fn describe_play_time(play_time: &PlayTime, limit_minutes: u8, texts: &AppTexts) -> Row {
    let format_minutes = |minutes| match minutes {
        1 => tr!(texts, "1 minute"),
        _ => tr!(texts, "{count} minutes", count = minutes),
    };
    let time_played = format_minutes(play_time.get_minutes_played());
    let time_left = match (limit_minutes, play_time.get_minutes_left(limit_minutes)) {
        (0, _) => tr!(texts, "No limit is set."),
        (_, 0) => {
            let button = Control::new(
                ButtonId::MoreTime,
                tr!(texts, "Allow {count} more minutes", count = limit_minutes),
            );
            return Row::new_buttons(
                tr!(texts, "Time is up after {time}", time = time_played),
                [button],
            );
        }
        (_, minutes) => tr!(texts, "{time} left.", time = format_minutes(minutes)),
    };
    let time_played = tr!(texts, "{time} played today.", time = time_played);
    Row::new_note(format!("{time_played} {time_left}"))
}

fn handle_press(
    press: On<MenuPressed>,
    mut settings: ResMut<Settings>,
    mut play_time: ResMut<PlayTime>,
) {
    match press.button {
        ButtonId::Minutes(minutes) => {
            if minutes == 0 || minutes > settings.play_limit_minutes {
                play_time.clear_expiry();
            }
            settings.play_limit_minutes = minutes;
        }
        ButtonId::MoreTime => play_time.reset_limit(),
        ButtonId::Volume(volume) => settings.volume = volume,
        ButtonId::Captions => settings.has_captions.toggle(),
        ButtonId::ReducedMotion => settings.is_motion_reduced.toggle(),
        ButtonId::LeftHanded => settings.is_left_handed.toggle(),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn play_time_is_described_in_whole_minutes() {
        for (total_seconds, limited_seconds, limit_minutes, expected) in [
            (0, 0, 0, "0 minutes played today. No limit is set."),
            (80, 80, 10, "1 minute played today. 9 minutes left."),
            (900, 230, 5, "15 minutes played today. 1 minute left."),
            (290, 290, 5, "Time is up after 5 minutes"),
            (1200, 1200, 10, "Time is up after 20 minutes"),
        ] {
            let play_time = PlayTime {
                total_ticks: 30 * total_seconds,
                ticks: 30 * limited_seconds,
                ..default()
            };
            let row = describe_play_time(&play_time, limit_minutes, &default());
            let (Row::Note { text, .. } | Row::Buttons { label: text, .. }) = row else {
                panic!("expected a note or a button");
            };
            assert_eq!(text, expected);
        }
    }
}
