//! Chooses the pan and zoom of a shot, so that its subjects are large and no control covers a face.

use bevy::prelude::*;
use picnic_story::Framing;

use crate::scene::StageViewport;
use crate::tracking::{PanZoom, ViewProjection};

/// Margins in UI units: for the speech bubble above the subjects, and for buttons beside them.
const TOP_MARGIN: f32 = 20.0;
const SIDE_MARGIN: f32 = 8.0;
/// The part of [`TOP_MARGIN`] that raised subjects may use. The bubble then moves beside them.
const MAX_RISE: f32 = 13.0;
/// The fractions of the preferred zoom that are tried. Each costs its distance from 1.
const ZOOM_FRACTIONS: [f32; 6] = [1.0, 0.88, 0.77, 0.67, 0.58, 0.5];
/// The subjects' positions that are tried, as fractions of the free space around them.
const ALIGNMENTS: [(f32, f32); 7] = [
    (0.0, 0.0),
    (0.0, -1.0),
    (0.0, 1.0),
    (-0.3, 0.0),
    (0.3, 0.0),
    (-0.3, -1.0),
    (0.3, -1.0),
];
/// The cost of an alignment of length 1, and of one wholly covered face.
const ALIGNMENT_COST: f32 = 0.05;
const FACE_COST: f32 = 4.0;

/// A shot's inputs. Subjects and faces are spheres, each a centre and a radius.
pub(super) struct ShotComposer<'a> {
    pub unpanned: &'a ViewProjection,
    pub viewport: &'a StageViewport,
    pub subjects: &'a [(Vec3, f32)],
    pub faces: &'a [(Vec3, f32)],
}

impl ShotComposer<'_> {
    /// Returns the largest centred view of the subjects, whatever the controls cover.
    pub fn compose_preferred(&self, framing: Framing) -> PanZoom {
        self.compose_candidate(framing, 1.0, Vec2::ZERO)
    }

    /// Returns the view that is nearest to the preferred one and covers the least of any face.
    pub fn compose_shot(&self, framing: Framing) -> PanZoom {
        let (mut best_cost, mut best_pan) = (f32::MAX, PanZoom::NONE);
        for zoom_fraction in ZOOM_FRACTIONS {
            for alignment in ALIGNMENTS.map(Vec2::from) {
                let base_cost = 1.0 - zoom_fraction + ALIGNMENT_COST * alignment.length();
                if base_cost >= best_cost {
                    continue;
                }
                let pan = self.compose_candidate(framing, zoom_fraction, alignment);
                let cost = base_cost + FACE_COST * self.measure_covered_faces(pan);
                if cost < best_cost {
                    (best_cost, best_pan) = (cost, pan);
                }
            }
        }
        best_pan
    }

    /// Returns the sum over the faces of the fraction that a control covers under `pan`.
    pub fn measure_covered_faces(&self, pan: PanZoom) -> f32 {
        if self.viewport.control_bounds.is_empty() {
            return 0.0;
        }
        let projection = pan.apply_to(self.unpanned);
        let compute_area = |bounds: Rect| bounds.size().element_product();
        let measure_face = |&face: &(Vec3, f32)| {
            let bounds = compute_screen_bounds(&projection, &[face]);
            let controls = self.viewport.control_bounds.iter();
            let covered_area: f32 = controls
                .map(|control| compute_area(control.intersect(bounds)))
                .sum();
            covered_area / compute_area(bounds).max(1.0)
        };
        self.faces.iter().map(measure_face).sum()
    }

    fn compose_candidate(&self, framing: Framing, zoom_fraction: f32, alignment: Vec2) -> PanZoom {
        // The fraction of `area` that the subjects fill, and the maximum zoom factor.
        let (fill_fraction, max_zoom) = match framing {
            Framing::Close => (1.0, 2.6),
            Framing::Medium => (0.85, 1.8),
            Framing::Wide => (0.55, 1.25),
        };
        let (unpanned, mut area) = (self.unpanned, self.viewport.free_area);
        area.min += Vec2::new(SIDE_MARGIN, TOP_MARGIN) * unpanned.ui_unit();
        area.max -= Vec2::new(SIDE_MARGIN, 3.0) * unpanned.ui_unit();
        let bounds = compute_screen_bounds(unpanned, self.subjects);
        let zoom = (fill_fraction * area.size() / bounds.size()).min_element();
        let zoom = zoom_fraction * zoom.min(max_zoom);
        let screen = Rect::from_corners(Vec2::ZERO, unpanned.screen_size);
        if zoom <= 1.0 || !screen.contains(bounds.center()) {
            return PanZoom::NONE;
        }
        let position = area.center()
            + alignment * (area.size() - zoom * bounds.size()) / 2.0
            + Vec2::Y * alignment.y.min(0.0) * MAX_RISE * unpanned.ui_unit();
        let offset = bounds.center() - screen.center() - (position - screen.center()) / zoom;
        let pan = PanZoom {
            offset: offset / unpanned.focal_length,
            width_fraction: zoom.recip(),
        };
        pan.clamp_to_frame(unpanned)
    }
}

pub(super) fn compute_screen_bounds(projection: &ViewProjection, spheres: &[(Vec3, f32)]) -> Rect {
    let project_to_rect = |&(centre, radius): &(Vec3, f32)| {
        let (centre, radius) = projection.project_sphere(centre, radius);
        Rect::from_center_half_size(centre, Vec2::splat(radius))
    };
    (spheres.iter().map(project_to_rect)).fold(Rect::EMPTY, |bounds, rect| bounds.union(rect))
}
