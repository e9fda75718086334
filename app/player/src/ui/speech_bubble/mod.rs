//! The speech bubble, with a picture of what the line is about.

mod layout;
mod word_highlight;

use bevy::prelude::*;
use picnic_locale::estimate_text_length;
use picnic_story::{Id, Line, Shape, StoryObject, Topic};

use crate::audio::SpeechPlayback;
use crate::render::{UiLayer, to_visibility};
use crate::scene::{StageContext, Tray, ease_out_back};
use crate::schedule::{AppSystems, StoryState};
use crate::session::{ModalState, StoryCatalog};
use crate::tracking::PanZoom;
use crate::ui::domino_hand::DominoHand;
use crate::ui::drawing::UiPainter;
use crate::ui::drawing::shapes::ShapeQueue;
use crate::ui::hud::occlusion::StageBounds;
use crate::ui::hud::offscreen_arrow::OffscreenArrow;
use crate::ui::hud::touch_feedback;
use crate::ui::theme::{GOLD, LIGHT_BLUE, PINK, Typeface, to_colour};
use layout::BubbleLayout;

/// Colours of the word being spoken and of the words after it.
const CURRENT_WORD_COLOUR: [u8; 3] = [226, 44, 98];
const UPCOMING_WORD_COLOUR: [u8; 3] = [150, 124, 108];
/// The bubble picks a new side when the pan has changed by more than the threshold and the bubble
/// has been visible for the minimum time.
const REPOSITION_PAN_THRESHOLD: f32 = 0.3;
const MIN_REPOSITION_SECONDS: f32 = 0.9;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(StoryState::Loaded), spawn_bubble)
        .add_systems(
            Update,
            (update_bubble_width, highlight_current_word, draw_bubble)
                .chain()
                .in_set(AppSystems::LayoutUi),
        );
}

/// The bubble's text node. It is measured in one frame and shown from the next.
#[derive(Component, Default)]
struct SpeechBubble {
    speech_key: Option<(Id<StoryObject>, Id<Line>, Option<Topic>)>,
    is_text_visible: bool,
    frame_count: u8,
    elapsed_seconds: f32,
    /// The anchor next to the speaker, smoothed to keep the text readable.
    anchor: Vec2,
    /// Unit direction from the speaker to the bubble.
    side: Vec2,
    /// The pan for which `side` was chosen.
    pan: Option<PanZoom>,
    /// The value of `elapsed_seconds` when the speaker's portrait was added because the tail was
    /// ambiguous.
    portrait_start_seconds: Option<f32>,
}

fn spawn_bubble(mut commands: Commands, typeface: Res<Typeface>) {
    let node = Node {
        position_type: PositionType::Absolute,
        ..default()
    };
    let create_span = |text_colour| {
        (
            TextSpan::default(),
            typeface.create_font(FontSize::Px(1.0)),
            TextColor(to_colour(text_colour)),
        )
    };
    commands.spawn((
        SpeechBubble::default(),
        DespawnOnExit(StoryState::Loaded),
        typeface.create_text("", FontSize::Px(1.0)),
        node,
        children![
            create_span(CURRENT_WORD_COLOUR),
            create_span(UPCOMING_WORD_COLOUR)
        ],
    ));
}

fn compute_font_size(context: &StageContext) -> f32 {
    (4.5 * context.projection.ui_unit()).round()
}

fn update_bubble_width(
    context: StageContext,
    catalog: Res<StoryCatalog>,
    bubble: Single<(&mut SpeechBubble, &mut Node)>,
) {
    let (mut bubble, mut node) = bubble.into_inner();
    let story = context.session.story();
    let unit = context.projection.ui_unit();
    let size = compute_font_size(&context);
    let speech = context.session.get_speech();
    let speech_key = speech.map(|speech| (speech.speaker, speech.line, speech.topic));
    let is_text_visible = context.settings.should_show_captions();
    if (bubble.speech_key, bubble.is_text_visible) == (speech_key, is_text_visible) {
        return;
    }
    *bubble = SpeechBubble {
        speech_key,
        is_text_visible,
        ..default()
    };
    let Some(speech) = speech else { return };
    let text = catalog.translate_caption(story.line_text(speech.line), &context.settings);
    // Balance the line lengths to avoid a single word on the last line.
    let text_width = 0.45 * size * estimate_text_length(text);
    let line_count = (text_width / (62.0 * unit)).ceil();
    node.max_width = px(text_width / line_count + 2.2 * size);
}

fn highlight_current_word(
    context: StageContext,
    (catalog, voice): (Res<StoryCatalog>, Res<SpeechPlayback>),
    bubble: Single<Entity, With<SpeechBubble>>,
    mut writer: TextUiWriter,
) {
    let Some(speech) = context.session.get_speech() else {
        return;
    };
    let text = catalog.translate_caption(
        context.session.story().line_text(speech.line),
        &context.settings,
    );
    let spoken_fraction = voice.get_spoken_fraction(context.get_progress(speech.timer));
    let parts = word_highlight::split_at_current_word(text, spoken_fraction);
    for (index, part) in parts.into_iter().enumerate() {
        // Write only on change, because any write triggers text layout.
        if *writer.text(*bubble, index) != part {
            part.clone_into(&mut writer.text(*bubble, index));
        }
        (writer
            .font(*bubble, index)
            .map_unchanged(|font| &mut font.font_size))
        .set_if_neq(FontSize::Px(compute_font_size(&context)));
    }
}

fn draw_bubble(
    stage_bounds: StageBounds,
    (modal, tray, hand): (ModalState, Res<Tray>, Res<DominoHand>),
    (pan, arrow, mut painter): (Res<PanZoom>, Res<OffscreenArrow>, UiPainter),
    #[cfg(feature = "designer")] notice: Option<Res<crate::ui::designer::NoticeBottom>>,
    bubble: Single<(
        &mut SpeechBubble,
        &ComputedNode,
        &mut UiTransform,
        &mut Visibility,
    )>,
) {
    let (mut bubble, computed_node, mut transform, mut visibility) = bubble.into_inner();
    let context = &stage_bounds.context;
    let unit = stage_bounds.context.projection.ui_unit();
    bubble.frame_count = bubble.frame_count.saturating_add(1);
    let speech = context.session.get_speech();
    let is_visible =
        bubble.frame_count > 1 && context.tracking.is_stage_active() && !modal.is_stage_hidden();
    let speech =
        speech.filter(|speech| is_visible && (bubble.is_text_visible || speech.topic.is_some()));
    visibility.set_if_neq(to_visibility(speech.is_some() && bubble.is_text_visible));
    let Some(speech) = speech else { return };

    let text_size = computed_node.size() * computed_node.inverse_scale_factor();
    let text_size = if bubble.is_text_visible {
        text_size
    } else {
        Vec2::ZERO
    };
    let picture_size = match speech.topic {
        Some(Topic::Shape(_)) => 15.0 * unit,
        Some(Topic::Object(_)) => 11.0 * unit,
        None => 0.0,
    };
    let padding = Vec2::new(3.2, 1.8) * unit;
    let size = Vec2::new(
        text_size.x + 1.15 * picture_size,
        text_size.y.max(picture_size),
    ) + 2.0 * padding;

    let layout = BubbleLayout::new(&stage_bounds, speech, modal.is_open(), (&tray, &hand));
    // The bubble of an off-screen speaker is at the screen's edge, among the buttons.
    let corner_button =
        Rect::from_center_half_size(painter.get_bottom_corner(), Vec2::splat(11.0 * unit));
    let corner_button = layout.is_speaker_off_screen().then_some(corner_button);
    let layout = layout
        .with_obstacle(corner_button, size)
        .with_obstacle(arrow.arrow.map(|arrow| arrow.compute_bounds(unit)), size);
    #[cfg(feature = "designer")]
    let layout = layout.with_min_y(notice.map_or(0.0, |notice| notice.0));
    let has_moved = bubble
        .pan
        .is_some_and(|previous_pan| previous_pan.distance(*pan) > REPOSITION_PAN_THRESHOLD);
    if has_moved && bubble.elapsed_seconds > MIN_REPOSITION_SECONDS {
        bubble.pan = Some(*pan);
        if layout.find_best_side(size) != bubble.side {
            (bubble.elapsed_seconds, bubble.portrait_start_seconds) = (0.0, None);
        }
    }
    let is_new = bubble.elapsed_seconds == 0.0;
    if is_new {
        (bubble.side, bubble.pan) = (layout.find_best_side(size), Some(*pan));
    }
    let blend_factor = if is_new {
        1.0
    } else {
        context.compute_smoothing(10.0)
    };
    bubble.anchor = bubble
        .anchor
        .lerp(layout.compute_anchor(bubble.side), blend_factor);
    bubble.elapsed_seconds += context.time.delta_secs();
    let scale = 0.5.lerp(1.0, ease_out_back(bubble.elapsed_seconds / 0.22));
    let centre = layout.draw_background(
        &mut painter.shapes,
        bubble.anchor,
        bubble.side,
        size * scale,
    );
    let is_shot_active = context.session.view().shot().is_some() || *pan != PanZoom::NONE;
    if bubble.portrait_start_seconds.is_none()
        && (layout.is_speaker_off_screen()
            || is_shot_active && layout.is_tail_ambiguous(bubble.side, size))
    {
        bubble.portrait_start_seconds = Some(bubble.elapsed_seconds);
    }
    if let Some(start_seconds) = bubble.portrait_start_seconds {
        let radius =
            6.0 * unit * ease_out_back(0.3 + (bubble.elapsed_seconds - start_seconds) / 0.25);
        let inward_sign = (context.projection.screen_size.x / 2.0 - bubble.anchor.x).signum();
        let portrait_centre = centre - Vec2::X * inward_sign * (size.x * scale / 2.0 + 3.6 * unit);
        painter.draw_framed_portrait(speech.speaker, UiLayer::Tray, (portrait_centre, radius));
    }

    let corner = centre + Vec2::X * 0.575 * picture_size * scale - text_size / 2.0;
    transform.translation = Val2::px(corner.x, corner.y);
    transform.scale = Vec2::splat(scale);
    let picture_offset = size.x / 2.0 - 0.8 * padding.x - picture_size / 2.0;
    let picture_centre = centre
        - Vec2::X
            * if bubble.is_text_visible {
                picture_offset * scale
            } else {
                0.0
            };
    if let Some(Topic::Object(object)) = speech.topic {
        painter.shapes.draw_disc(
            UiLayer::Bubble,
            picture_centre,
            0.55 * picture_size * scale,
            LIGHT_BLUE,
            1.0,
        );
        painter.thumbnails.draw_thumbnail(
            object,
            UiLayer::Bubble,
            picture_centre,
            0.84 * picture_size * scale,
        );
    }
    if let Some(Topic::Shape(shape)) = speech.topic {
        let shape = &context.session.story().shapes[shape];
        draw_shape_progress(
            &mut painter.shapes,
            shape,
            picture_centre,
            picture_size * scale,
            bubble.elapsed_seconds / 2.0,
        );
    }
}

/// Draws `shape` up to `progress` (0 to 1) over a faint copy of its outline.
fn draw_shape_progress(
    shapes: &mut ShapeQueue,
    shape: &Shape,
    centre: Vec2,
    size: f32,
    progress: f32,
) {
    let points = touch_feedback::fit_shape(shape, centre, 0.92 * size);
    let drawn_points =
        &points[..((points.len() as f32 * progress) as usize).clamp(1, points.len())];
    shapes.draw_line(UiLayer::Bubble, &points, 0.05 * size, [255, 216, 224]);
    shapes.draw_line(UiLayer::Bubble, drawn_points, 0.06 * size, PINK);
    shapes.draw_disc(
        UiLayer::Bubble,
        drawn_points[drawn_points.len() - 1],
        0.08 * size,
        GOLD,
        1.0,
    );
}
