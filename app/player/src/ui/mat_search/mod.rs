//! The screen shown while the mat is not tracked: a mat preview, a spoken prompt and a button to
//! play without the mat.

mod mat_preview;

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use picnic_audio::{Clip, Tone, synthesize_babble};
use picnic_locale::{Message, message, tr};

use crate::audio::AudioOutput;
use crate::input::ButtonId;
use crate::render::UiLayer;
use crate::scene::{ease_out_back, pose};
use crate::schedule::{AppScreen, AppSystems, ScreenOptions};
use crate::session::{AppTexts, ModalState, SessionView};
use crate::tracking::TrackingState;
use crate::ui::drawing::UiPainter;
use crate::ui::drawing::hosts::{HostPlacement, Hosts, create_waving_pose};
use crate::ui::drawing::shapes::ShapeStyle;
use crate::ui::theme::CREAM;
use mat_preview::MatPreview;

const FIRST_PROMPT: Message = message!("Point at the mat\nto find me!");
const LOST_PROMPT: Message = message!("Where did the mat go?\nCome and find me!");
/// Times from the start of a search at which the prompt is spoken. It is not repeated after the
/// last.
const PROMPT_TIMES_SECONDS: [f32; 3] = [0.3, 8.0, 20.0];
const PROMPT_DURATION_SECONDS: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(mat_preview::plugin).add_systems(
        Update,
        update_prompt
            .pipe(draw_search_screen)
            .in_set(AppSystems::LayoutUi),
    );
}

#[derive(Default)]
struct PromptVoice {
    prompt_count: usize,
    clip: Option<Clip>,
    playback: Option<picnic_audio::PlaybackId>,
}

struct SearchPrompt {
    text: String,
    seconds: f32,
    loudness: f32,
}

fn update_prompt(
    tracking: Res<TrackingState>,
    app_screen: Res<State<AppScreen>>,
    (modal, session): (ModalState, SessionView),
    (hosts, texts): (Res<Hosts>, Res<AppTexts>),
    mut speaker: ResMut<AudioOutput>,
    mut voice: Local<PromptVoice>,
) -> Option<SearchPrompt> {
    let is_ending_shown = session.has_ended() && session.replayed_episode().is_none();
    let is_camera_shown =
        *app_screen.get() == AppScreen::Camera && !modal.is_open() && !is_ending_shown;
    let Some(seconds) = tracking.get_search_seconds().filter(|_| is_camera_shown) else {
        speaker.stop_playback(std::mem::take(&mut *voice).playback);
        return None;
    };
    let text = texts.translate(&if tracking.has_detected_mat() {
        LOST_PROMPT
    } else {
        FIRST_PROMPT
    });
    let prompt_count = PROMPT_TIMES_SECONDS
        .iter()
        .filter(|&&start_seconds| start_seconds <= seconds)
        .count();
    if let Some(pitch) = hosts
        .voice_pitch
        .filter(|_| prompt_count > voice.prompt_count)
    {
        let clip = synthesize_babble(&text, pitch, Tone::Plain, PROMPT_DURATION_SECONDS);
        let playback = speaker.play_speech(&clip);
        let clip = Some(clip);
        *voice = PromptVoice {
            prompt_count,
            clip,
            playback,
        };
    }
    let sample_loudness =
        |clip: &Clip| clip.sample_loudness(seconds - PROMPT_TIMES_SECONDS[voice.prompt_count - 1]);
    let loudness = voice.clip.as_ref().map_or(0.0, sample_loudness);
    Some(SearchPrompt {
        text,
        seconds,
        loudness,
    })
}

fn draw_search_screen(
    In(prompt): In<Option<SearchPrompt>>,
    options: Res<ScreenOptions>,
    app_screen: Res<State<AppScreen>>,
    mut painter: UiPainter,
    mut preview: Single<&mut MatPreview>,
) {
    let Some(SearchPrompt {
        text,
        seconds,
        loudness,
    }) = prompt
    else {
        return;
    };
    let screen = painter.projection.screen_size;
    let safe_area = painter.projection.safe_area();
    let unit = painter.projection.ui_unit();
    let is_portrait = screen.y > screen.x;
    let scale = ease_out_back(seconds / 0.4).max(0.01) * (1.0 + 0.015 * painter.sample_pulse(2.5));
    let size = Vec2::new(if is_portrait { 88.0 } else { 104.0 }, 56.0) * unit * scale;
    preview.bounds = Some(Rect::from_center_size(
        screen / 2.0 - Vec2::Y * 7.0 * unit,
        size,
    ));

    // The host rises from below the bottom edge.
    let hidden_fraction = 1.0 - ease_out_back(seconds / 0.5);
    let hand_sign = painter.settings.get_handedness_sign();
    let foot_position = Vec2::new(
        safe_area.center().x - hand_sign * (safe_area.width() / 2.0 - 23.0 * unit),
        safe_area.max.y + (9.0 + 50.0 * hidden_fraction) * unit,
    );
    let search_pose =
        pose!(turn: 14.0 * (1.3 * seconds).sin(), brows: 0.7, worry: 0.4, mouth: 0.7 * loudness);
    let height = 54.0 * unit;
    let pose = search_pose + create_waving_pose(seconds);
    painter.hosts.placements[0] = Some(HostPlacement {
        layer: UiLayer::Tray,
        foot_position,
        height,
        pose,
    });

    if seconds > PROMPT_TIMES_SECONDS[0] {
        let (offset, tail) = match is_portrait {
            true => (Vec2::new(31.0, -55.0), Vec2::new(-18.0, 7.4)),
            false => (Vec2::new(54.0, -13.0), Vec2::new(-27.4, -1.0)),
        };
        let [offset, tail] = [offset, tail].map(|vector| vector * Vec2::new(hand_sign, 1.0));
        let centre = Vec2::new(foot_position.x, safe_area.max.y) + offset * unit;
        painter.shapes.draw_panel(
            UiLayer::Bubble,
            centre,
            Vec2::new(56.0, 16.0) * unit,
            4.2 * unit,
        );
        let tail_size = Vec2::splat(4.2 * unit);
        let style = ShapeStyle::new(CREAM, 1.0, 0.25);
        painter.shapes.draw_rect(
            UiLayer::Bubble,
            centre + tail * unit,
            tail_size,
            FRAC_PI_4,
            style,
        );
        painter
            .labels
            .draw_announced_text(text, centre, 53.0 * unit, 4.5 * unit);
        painter.labels.limit_last_height(14.0 * unit);
    }
    if *app_screen.get() == AppScreen::Camera && options.offers_virtual_table {
        draw_table_button(&mut painter);
    }
}

pub(super) fn draw_table_button(painter: &mut UiPainter) {
    let centre = painter.get_bottom_corner();
    let unit = painter.projection.ui_unit();
    painter.draw_button(
        ButtonId::VirtualTable,
        centre - Vec2::Y * 2.0 * unit,
        9.0 * unit,
    );
    let label_centre = centre + Vec2::Y * 9.5 * unit;
    painter.shapes.draw_panel(
        UiLayer::Tray,
        label_centre,
        Vec2::new(19.0, 6.4) * unit,
        3.2 * unit,
    );
    painter.labels.draw_text(
        tr!(painter.texts, "No mat?"),
        label_centre,
        18.0 * unit,
        3.8 * unit,
    );
    painter.labels.limit_last_height(5.6 * unit);
}
