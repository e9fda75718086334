//! The daily play time limit that a parent can set: a wind-down period, then the bedtime screen.

use bevy::prelude::*;
use picnic_story::TICKS_PER_SECOND;

use super::ticks::{is_story_running, tick_story};
use super::{Hints, Settings, StorySession};

const TICKS_PER_MINUTE: u32 = 60 * TICKS_PER_SECOND;
/// For this many ticks before the limit, hints lead toward the story's ending.
const WIND_DOWN_TICKS: u32 = 120 * TICKS_PER_SECOND;
/// Maximum ticks past the limit for which the current line may continue.
const MAX_OVERTIME_TICKS: u32 = 15 * TICKS_PER_SECOND;
/// Ticks between an ending reached during the wind-down and the bedtime screen.
const ENDING_GRACE_TICKS: u32 = 5 * TICKS_PER_SECOND;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PlayTime>().add_systems(
        FixedUpdate,
        count_play_time.run_if(is_story_running).after(tick_story),
    );
}

/// Time played today. Only story ticks count, so searching for the mat uses none.
#[derive(Resource, Debug, Default, PartialEq)]
pub(crate) struct PlayTime {
    /// The ticks that count towards the limit: those since a parent last reset it today.
    pub ticks: u32,
    pub ending_ticks: u32,
    pub is_expired: bool,
    /// All of today's ticks.
    pub total_ticks: u32,
}

impl PlayTime {
    /// Returns true once the limit is reached, until a parent resets it.
    pub fn is_expired(&self) -> bool {
        self.is_expired
    }

    /// Starts the limit again.
    pub fn reset_limit(&mut self) {
        *self = Self {
            total_ticks: self.total_ticks,
            ..default()
        };
    }

    /// Ends bedtime, until the story's next tick compares the time played with a new limit.
    pub fn clear_expiry(&mut self) {
        (self.is_expired, self.ending_ticks) = (false, 0);
    }

    /// Returns today's play time, rounded to whole minutes.
    pub fn get_minutes_played(&self) -> u32 {
        self.total_ticks.saturating_add(TICKS_PER_MINUTE / 2) / TICKS_PER_MINUTE
    }

    /// Returns what remains of `limit_minutes`, rounded to whole minutes. It is 0 at bedtime.
    pub fn get_minutes_left(&self, limit_minutes: u8) -> u32 {
        let used_minutes = self.ticks.saturating_add(TICKS_PER_MINUTE / 2) / TICKS_PER_MINUTE;
        match self.is_expired {
            true => 0,
            false => u32::from(limit_minutes).saturating_sub(used_minutes),
        }
    }

    /// Three-way merge: adds the ticks counted since `base` to another window's `latest`. A count
    /// that a parent has reset in this window is kept.
    pub fn merge(&mut self, base: &Self, latest: &Self) {
        let added_total_ticks = self.total_ticks.saturating_sub(base.total_ticks);
        self.total_ticks = latest.total_ticks.saturating_add(added_total_ticks);
        if let Some(added_ticks) = self.ticks.checked_sub(base.ticks) {
            let added_ending_ticks = self.ending_ticks.saturating_sub(base.ending_ticks);
            *self = Self {
                ticks: latest.ticks.saturating_add(added_ticks),
                ending_ticks: latest.ending_ticks.saturating_add(added_ending_ticks),
                is_expired: latest.is_expired || self.is_expired && !base.is_expired,
                total_ticks: self.total_ticks,
            };
        }
    }
}

fn count_play_time(
    settings: Res<Settings>,
    mut play_time: ResMut<PlayTime>,
    session: Res<StorySession>,
    mut hints: ResMut<Hints>,
) {
    play_time.total_ticks = play_time.total_ticks.saturating_add(1);
    play_time.ticks = play_time.ticks.saturating_add(1);
    let limit_ticks = u32::from(settings.play_limit_minutes) * TICKS_PER_MINUTE;
    let is_winding_down = settings.play_limit_minutes > 0
        && play_time.ticks >= limit_ticks.saturating_sub(WIND_DOWN_TICKS);
    hints.set_winding_down(is_winding_down);
    // Restarting the story during the grace period does not postpone the limit.
    let is_in_ending_grace = is_winding_down && (session.has_ended() || play_time.ending_ticks > 0);
    play_time.ending_ticks =
        u32::from(is_in_ending_grace) * play_time.ending_ticks.saturating_add(1);
    let deadline_ticks = limit_ticks
        + hints
            .get_current_speech(&session)
            .map_or_default(|_| MAX_OVERTIME_TICKS);
    play_time.is_expired = is_winding_down
        && (play_time.ticks >= deadline_ticks || play_time.ending_ticks >= ENDING_GRACE_TICKS);
}
