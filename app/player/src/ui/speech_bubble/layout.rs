//! Places the speech bubble next to its speaker, inside the screen and clear of faces. The
//! narrator's caption has no tail, and lies along an edge of the screen.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use picnic_story::Speech;

use crate::render::UiLayer;
use crate::scene::Tray;
use crate::ui::domino_hand::DominoHand;
use crate::ui::drawer;
use crate::ui::drawing::shapes::{ShapeQueue, ShapeStyle};
use crate::ui::hud::choices;
use crate::ui::hud::occlusion::{OcclusionCosts, StageBounds, compute_face_bounds};

use crate::ui::theme::{CREAM, GOLD};

/// Each side of the speaker with its penalty, as a fraction of the cost of covering one face.
const SIDE_PENALTIES: [(Vec2, f32); 4] = [
    (Vec2::NEG_Y, 0.0),
    (Vec2::NEG_X, 0.1),
    (Vec2::X, 0.1),
    (Vec2::Y, 0.15),
];

/// Each position of the narrator's caption, as a direction from the centre, with its penalty.
const CAPTION_PENALTIES: [(Vec2, f32); 4] = [
    (Vec2::NEG_Y, 0.0),
    (Vec2::NEG_ONE, 0.1),
    (Vec2::new(1.0, -1.0), 0.1),
    (Vec2::Y, 0.15),
];

/// Placement constraints of a speech bubble. All lengths are in logical pixels.
pub(super) struct BubbleLayout {
    /// The padded bounding box of the speaker and the visible members of the chorus.
    speaker_bounds: Rect,
    /// The horizontal centre of each of those, if there are several.
    chorus_columns: Vec<f32>,
    is_narration: bool,
    /// `speaker_bounds`, extended to include the speaker's emblems.
    bounds_with_emblems: Rect,
    occlusion_costs: OcclusionCosts,
    /// The area that must contain the bubble.
    available_area: Rect,
    is_speaker_off_screen: bool,
    unit: f32,
}

impl BubbleLayout {
    pub fn new(
        outlines: &StageBounds,
        speech: &Speech,
        is_drawer_open: bool,
        (tray, hand): (&Tray, &DominoHand),
    ) -> Self {
        let (context, speaker) = (&outlines.context, speech.speaker);
        let projection = &*outlines.context.projection;
        let unit = projection.ui_unit();
        let mut available_area = projection.safe_area();
        if is_drawer_open {
            available_area =
                drawer::compute_free_area(projection, context.settings.get_handedness_sign());
        }
        available_area = hand.compute_free_area(available_area);

        let has_choices = !context.session.view().choices().is_empty();
        if has_choices && !is_drawer_open {
            available_area = available_area.intersect(choices::compute_stage_area(context, tray));
        } else {
            available_area.max.y = available_area
                .max
                .y
                .min(tray.compute_top(projection) - 0.8 * unit);
        }
        available_area.min.y += 1.5 * unit;
        let offstage_bounds =
            Rect::from_center_size(Vec2::X * projection.screen_size.x / 2.0, Vec2::ZERO);
        let body_bounds = outlines.compute_body_bounds(speaker);
        let screen = Rect::from_corners(Vec2::ZERO, projection.screen_size);
        // An off-screen speaker is replaced by the point at which its direction leaves the screen.
        let edge_bounds = body_bounds
            .filter(|bounds| !screen.contains(bounds.center()))
            .map(|bounds| {
                let offset = bounds.center() - screen.center();
                let edge_offset = offset / (offset / screen.half_size()).abs().max_element();
                Rect::from_center_size(screen.center() + edge_offset, Vec2::ZERO)
            });
        let visible_bounds: Vec<_> = (speech.iter_speakers())
            .filter_map(|speaker| outlines.compute_body_bounds(speaker))
            .filter(|bounds| screen.contains(bounds.center()))
            .collect();
        let group_bounds = visible_bounds.iter().copied().reduce(|a, b| a.union(b));
        let edge_bounds = edge_bounds.filter(|_| group_bounds.is_none());
        let speaker_bounds = group_bounds.or(edge_bounds).unwrap_or(offstage_bounds);
        let emblem_bounds = outlines
            .compute_emblem_bounds(speaker)
            .filter(|_| edge_bounds.is_none());
        Self {
            speaker_bounds,
            chorus_columns: (visible_bounds.iter().map(|bounds| bounds.center().x))
                .filter(|_| visible_bounds.len() > 1)
                .collect(),
            is_narration: context.session.story().narrator == Some(speaker),
            bounds_with_emblems: emblem_bounds
                .map_or(speaker_bounds, |bounds| bounds.union(speaker_bounds)),
            occlusion_costs: outlines.compute_occlusion_costs(Some(speech)),
            available_area,
            is_speaker_off_screen: edge_bounds.is_some(),
            unit,
        }
    }

    pub fn is_speaker_off_screen(&self) -> bool {
        self.is_speaker_off_screen
    }

    /// Keeps a bubble of `size` on whichever side of `obstacle` leaves it the most room.
    pub fn with_obstacle(mut self, obstacle: Option<Rect>, size: Vec2) -> Self {
        let Some(bounds) = obstacle else {
            return self;
        };
        let mut areas = [self.available_area; 4];
        (areas[0].max.x, areas[1].min.x) = (bounds.min.x, bounds.max.x);
        (areas[2].max.y, areas[3].min.y) = (bounds.min.y, bounds.max.y);
        let compute_room = |area: &Rect| (area.size() / size).min_element();
        let best_area =
            (areas.into_iter()).max_by(|a, b| compute_room(a).total_cmp(&compute_room(b)));
        if let Some(area) = best_area.filter(|area| compute_room(area) >= 1.0) {
            self.available_area = area.intersect(self.available_area);
        }
        self
    }

    /// Restricts the bubble to below `min_y`.
    #[cfg(feature = "designer")]
    pub fn with_min_y(mut self, min_y: f32) -> Self {
        self.available_area.min.y = self
            .available_area
            .min
            .y
            .max(min_y.min(self.available_area.center().y));
        self
    }

    pub fn find_best_side(&self, size: Vec2) -> Vec2 {
        let compute_cost = |&(side, side_penalty): &(Vec2, f32)| {
            let bubble_bounds = Rect::from_center_size(
                self.compute_centre(self.compute_anchor(side), side, size),
                size,
            );
            // Penalise a gap between tail and speaker, which makes the speaker ambiguous.
            let gap = self.compute_anchor(side).distance(
                self.compute_anchor(side)
                    .clamp(bubble_bounds.min, bubble_bounds.max),
            );
            let gap = if self.is_narration { 0.0 } else { gap };
            // Only a bubble above or below a chorus can have a tail for each member.
            let chorus_penalty = if self.chorus_columns.is_empty() {
                0.0
            } else {
                side.x.abs()
            };
            side_penalty
                + chorus_penalty
                + self.occlusion_costs.compute_cost(bubble_bounds)
                + gap / (100.0 * self.unit)
        };
        let penalties = if self.is_narration {
            CAPTION_PENALTIES
        } else {
            SIDE_PENALTIES
        };
        let best_side = penalties
            .into_iter()
            .min_by(|a, b| compute_cost(a).total_cmp(&compute_cost(b)));
        best_side.map_or(Vec2::NEG_Y, |(side, _)| side)
    }

    /// Returns the point at which the tail aims for a bubble on `side`.
    pub fn compute_anchor(&self, side: Vec2) -> Vec2 {
        if self.is_narration {
            return self.available_area.center() + side * self.available_area.half_size();
        }
        let reference_bounds = if side.y == 0.0 {
            compute_face_bounds(self.speaker_bounds)
        } else {
            self.speaker_bounds
        };
        let edge = self.bounds_with_emblems.center() + side * self.bounds_with_emblems.half_size();
        reference_bounds.center() * side.perp().abs() + edge * side.abs()
    }

    /// Returns true if the tail ends more than 8 units from the speaker.
    pub fn is_tail_ambiguous(&self, side: Vec2, size: Vec2) -> bool {
        let anchor = self.compute_anchor(side);
        let centre = self.compute_centre(anchor, side, size);
        !self.is_narration
            && anchor.distance(self.compute_tail_position(anchor, centre, side, size))
                > 8.0 * self.unit
    }

    /// Draws the bubble and its tail, and returns the bubble's centre.
    pub fn draw_background(
        &self,
        shapes: &mut ShapeQueue,
        anchor: Vec2,
        side: Vec2,
        size: Vec2,
    ) -> Vec2 {
        let centre = self.compute_centre(anchor, side, size);
        let unit = self.unit;
        if self.is_narration {
            // Squarer corners and a rule distinguish the storybook's voice from a character's.
            shapes.draw_panel(UiLayer::Bubble, centre, size, 1.8 * unit);
            for (inset, colour) in [(1.2, GOLD), (2.0, CREAM)] {
                let size = size - inset * unit;
                let roundness = (3.6 - inset) * unit / size.min_element().max(1.0);
                shapes.draw_rect(
                    UiLayer::Bubble,
                    centre,
                    size,
                    0.0,
                    ShapeStyle::new(colour, 1.0, roundness),
                );
            }
            return centre;
        }
        shapes.draw_panel(UiLayer::Bubble, centre, size, 4.2 * unit);
        let chorus_anchors = self.chorus_columns.iter().map(|&x| anchor.with_x(x));
        for tail_anchor in chorus_anchors.chain(self.chorus_columns.is_empty().then_some(anchor)) {
            let tail_position = self.compute_tail_position(tail_anchor, centre, side, size);
            let style = ShapeStyle::new(CREAM, 1.0, 0.25);
            shapes.draw_rect(
                UiLayer::Bubble,
                tail_position,
                Vec2::splat(4.2 * unit),
                FRAC_PI_4,
                style,
            );
        }
        centre
    }

    fn compute_tail_position(&self, anchor: Vec2, centre: Vec2, side: Vec2, size: Vec2) -> Vec2 {
        let unit = self.unit;
        let max_offset = (size / 2.0 - 6.0 * unit).max(Vec2::ZERO);
        let tail_offset = (anchor - centre).clamp(-max_offset, max_offset) * side.perp().abs();
        centre + tail_offset - side * (size / 2.0 - 0.6 * unit)
    }

    fn compute_centre(&self, anchor: Vec2, side: Vec2, size: Vec2) -> Vec2 {
        // Shift away from the screen centre, where the listener usually stands.
        let outward_factor = (8.0 * (anchor.x - self.available_area.center().x)
            / self.available_area.width())
        .clamp(-1.0, 1.0);
        let outward_factor = if self.is_narration || !self.chorus_columns.is_empty() {
            0.0
        } else {
            outward_factor
        };
        let horizontal_offset = Vec2::X * 0.25 * outward_factor * size.x * side.y.abs();
        // Reserve side margins for the drawer button if the width allows.
        let side_margin =
            ((self.available_area.width() - size.x) / 2.0).clamp(0.0, 16.0 * self.unit);
        let margin = size / 2.0 + side_margin * Vec2::X;
        (anchor + horizontal_offset + side * (size / 2.0 + 2.6 * self.unit))
            .min(self.available_area.max - margin)
            .max(self.available_area.min + margin)
    }
}
