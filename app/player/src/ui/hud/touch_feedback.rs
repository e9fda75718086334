//! Visual touch feedback: stroke trails, the long-press ring, the catcher highlight and sparkles.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use picnic_gestures::Gesture;
use picnic_story::{Location, Shape, StoryEvent};

use crate::input::{GestureState, SparkleBurst};
use crate::render::UiLayer;
use crate::scene::{ObjectTransforms, StageContext};
use crate::schedule::AppSystems;
use crate::session::{ModalState, StoryEventMessage};
use crate::ui::drawing::shapes::{ShapeQueue, ShapeStyle, sample_arc};
use crate::ui::theme::{CREAM, GOLD, PINK};

/// The maximum number of stroke points drawn.
const MAX_STROKE_POINTS: usize = 160;
/// The number of points drawn for all the earlier strokes of a drawing, or slightly more.
const MAX_PENDING_POINTS: usize = 320;
const SPARK_SECONDS: f32 = 0.7;
/// In layout units; large enough to be visible around a finger.
pub(crate) const PRESS_RING_RADIUS: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (draw_gesture_feedback, emit_arrival_sparkles, draw_sparks)
            .chain()
            .in_set(AppSystems::LayoutUi),
    );
}

/// Returns the first example of `shape`, scaled to a square of `side_length` around `centre`.
pub(crate) fn fit_shape(shape: &Shape, centre: Vec2, side_length: f32) -> Vec<Vec2> {
    let points = decimate_stroke(&shape.examples[0], MAX_STROKE_POINTS);
    let bounds = (points.iter()).fold(Rect::EMPTY, |bounds, &point| bounds.union_point(point));
    let scale = side_length / bounds.size().max_element().max(1e-6);
    let to_screen = |point: Vec2| centre + (point - bounds.center()) * scale;
    points.into_iter().map(to_screen).collect()
}

fn decimate_stroke(points: &[[f32; 2]], max_points: usize) -> Vec<Vec2> {
    let sampled_points = points.iter().step_by(points.len() / max_points + 1);
    sampled_points
        .chain(points.last())
        .copied()
        .map(Vec2::from)
        .collect()
}

/// Draws the trail of the player's finger or of the hint glove.
pub(crate) fn draw_trail(
    shapes: &mut ShapeQueue,
    layer: UiLayer,
    points: &[Vec2],
    unit: f32,
    colour: [u8; 3],
) {
    shapes.draw_line(layer, points, 2.6 * unit, CREAM);
    shapes.draw_line(layer, points, 1.5 * unit, colour);
}

fn draw_gesture_feedback(
    context: StageContext,
    (gestures, modal): (Res<GestureState>, ModalState),
    transforms: Res<ObjectTransforms>,
    mut shapes: ResMut<ShapeQueue>,
) {
    let unit = context.projection.ui_unit();
    let gesture = gestures.get_gesture(context.time.elapsed_secs_f64());
    if let Some(Gesture::Pressing { position, .. }) = gesture {
        shapes.draw_disc(UiLayer::Foreground, position.into(), 7.0 * unit, CREAM, 0.4);
    }
    let mut draw_stroke = |points: &[Vec2], colour| {
        draw_trail(&mut shapes, UiLayer::Foreground, points, unit, colour)
    };
    if !modal.is_open() {
        let strokes = gestures.pending_strokes();
        for points in strokes {
            let max_points = (MAX_PENDING_POINTS / strokes.len()).min(MAX_STROKE_POINTS);
            // The last point is repeated, so a stroke of one point is drawn as a dot.
            draw_stroke(&decimate_stroke(points, max_points), PINK);
        }
    }
    match gesture {
        Some(Gesture::Drawing { points }) if !modal.is_stage_hidden() => {
            let points = decimate_stroke(points, MAX_STROKE_POINTS);
            draw_stroke(&points, PINK);
            draw_trail_stars(&context, &mut shapes, &points);
        }
        // Delay the ring, so that a tap does not flash it.
        Some(Gesture::Pressing {
            position, progress, ..
        }) if progress > 0.2 => {
            draw_stroke(
                &sample_arc(
                    position.into(),
                    PRESS_RING_RADIUS * unit,
                    0.0,
                    TAU * progress,
                ),
                GOLD,
            );
        }
        Some(Gesture::Dragging {
            catcher: Some(name),
            ..
        }) => {
            if let Some(catcher) = context.session.story().objects.find(name) {
                let catcher_transform = &transforms[catcher];
                let ring = sample_arc(Vec2::ZERO, 0.45 * catcher_transform.height(), PI / 2.0, -PI);
                let rotation = Quat::from_rotation_y(
                    context.compute_yaw_to_camera(catcher_transform.get_point_at_height(0.0)) + PI,
                );
                let to_world = |position: Vec2| {
                    catcher_transform.get_point_at_height(0.0)
                        + rotation * position.extend(0.0).xzy()
                };
                let ring: Vec<_> = ring
                    .into_iter()
                    .map(|position| context.projection.project(to_world(position)))
                    .collect();
                draw_stroke(&ring, GOLD);
            }
        }
        _ => {}
    }
}

/// Draws stars along `trail`, spaced from its start so that they stay fixed as it grows.
fn draw_trail_stars(context: &StageContext, shapes: &mut ShapeQueue, trail: &[Vec2]) {
    const MAX_STARS: u8 = 60;
    let unit = context.projection.ui_unit();
    let mut distance = 0.0;
    let mut star_count = 0;
    let seconds = context.time.elapsed_secs_wrapped() * context.settings.get_motion_scale();
    for segment in trail.windows(2) {
        distance += segment[0].distance(segment[1]);
        if distance > 7.0 * unit && star_count < MAX_STARS {
            (distance, star_count) = (0.0, star_count + 1);
            let phase = 2.4 * f32::from(star_count);
            let centre = segment[1] + Vec2::from_angle(phase) * 2.6 * unit;
            let length = (3.6 + 1.8 * (9.0 * seconds + phase).sin()) * unit;
            draw_star(
                shapes,
                UiLayer::Foreground,
                centre,
                length,
                0.0,
                [GOLD, CREAM][usize::from(star_count % 2)],
            );
        }
    }
}

pub(crate) fn draw_star(
    shapes: &mut ShapeQueue,
    layer: UiLayer,
    centre: Vec2,
    length: f32,
    angle: f32,
    colour: [u8; 3],
) {
    for size in [Vec2::new(1.2, 0.17), Vec2::new(0.17, 1.2)] {
        let style = ShapeStyle::new(colour, 1.0, 1.0);
        shapes.draw_rect(layer, centre, size * length, angle, style);
    }
    let core_size = Vec2::splat(0.54 * length);
    let style = ShapeStyle::new(colour, 1.0, 0.1);
    shapes.draw_rect(layer, centre, core_size, angle + PI / 4.0, style);
}

fn emit_arrival_sparkles(
    context: StageContext,
    mut events: MessageReader<StoryEventMessage>,
    mut sparkles: MessageWriter<SparkleBurst>,
) {
    for event in events.read().filter(|_| context.tracking.is_stage_active()) {
        if let StoryEvent::ObjectPlaced(_, Location::Spot(spot)) = **event {
            let project_height = |height| {
                context
                    .projection
                    .project(context.get_spot_position(spot) + Vec3::Y * height)
            };
            sparkles.write(SparkleBurst(vec![
                project_height(0.04),
                project_height(0.12),
            ]));
        }
    }
}

fn draw_sparks(
    context: StageContext,
    mut bursts: MessageReader<SparkleBurst>,
    mut shapes: ResMut<ShapeQueue>,
    // Each spark's origin, direction in radians and age from 0 to 1.
    mut sparks: Local<Vec<(Vec2, f32, f32)>>,
) {
    for SparkleBurst(points) in bursts.read() {
        let spark_count = (points.len() * 7).min(40);
        let create_spark = |index: usize| {
            (
                points[index * points.len() / spark_count],
                2.4 * index as f32,
                0.0,
            )
        };
        sparks.extend((0..spark_count).map(create_spark));
    }
    let unit = context.projection.ui_unit();
    sparks.retain_mut(|(origin, direction, age)| {
        // Limit the step, so that a spark is visible for at least one frame.
        *age += (context.time.delta_secs() / SPARK_SECONDS).min(0.4);
        let motion_scale = context.settings.get_motion_scale();
        let distance = (3.0 + 5.0 * (motion_scale * *age).sqrt()) * unit;
        let centre = *origin + Vec2::from_angle(*direction) * distance;
        let length = 4.0 * unit * (1.0 - *age).max(0.0);
        let colour = [GOLD, CREAM, PINK][*direction as usize % 3];
        draw_star(
            &mut shapes,
            UiLayer::Foreground,
            centre,
            length,
            2.0 * motion_scale * *age,
            colour,
        );
        *age < 1.0
    });
}
