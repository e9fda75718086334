//! Converts presses of mesh buttons to requests for the session. Page buttons have observers instead.

use bevy::prelude::*;

use crate::input::{ButtonId, ButtonPressed};
use crate::schedule::{AppSystems, ReplayEpisode, RestartStory, SelectStory, StopReplay};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, send_requests.in_set(AppSystems::HandleButtons));
}

fn send_requests(mut commands: Commands, mut presses: MessageReader<ButtonPressed>) {
    for press in presses.read() {
        match press.button {
            ButtonId::Story(index) => commands.write_message(SelectStory(index)),
            ButtonId::Restart => commands.write_message(RestartStory::default()),
            ButtonId::Episode(index) => commands.write_message(ReplayEpisode(index)),
            ButtonId::StopReplay => commands.write_message(StopReplay),
            _ => continue,
        };
    }
}
