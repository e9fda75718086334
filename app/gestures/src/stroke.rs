//! Matches a stroke against shape templates.

use crate::geometry::{sample_circle, to_valid_path};
use crate::outline::{ClosedOutline, EndConstraint, Outline};

/// Maximum distance at which a stroke matches a template.
const MAX_DISTANCE: f32 = 0.85;
/// The limit is lower for closed shapes, which are tried at many starts and rotations and so match
/// by chance more often.
const MAX_CLOSED_DISTANCE: f32 = 0.62;
/// A template closer than this to a circle is round, so a circular blob may match it.
const MAX_CIRCLE_DISTANCE: f32 = 0.55;
/// An intricate shape is harder to draw and seldom matches by chance. Each full turn of curvature
/// after the first, up to `MAX_LENIENCY_TURNS`, adds this much leniency.
const LENIENCY_PER_TURN: f32 = 0.3;
const MAX_LENIENCY_TURNS: f32 = 2.2;
/// Most scribbles are lines, arcs and hooks, which are close to many shapes. A stroke loses
/// leniency if its heading deviation is below both the template's and this value.
const SUFFICIENT_HEADING_DEVIATION: f32 = 0.5;
const MIN_CONFIDENCE: f32 = 0.5;

/// A shape that can be drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// The name reported for a matching stroke.
    pub name: String,
    /// Example paths, at any scale, with y down. A path with no extent is ignored.
    pub examples: Vec<Vec<[f32; 2]>>,
}

/// Recognises strokes drawn at any size and speed, from either end. A closed shape may also start
/// anywhere on its outline.
#[derive(Clone, Debug)]
pub struct StrokeRecognizer {
    templates: Vec<Template>,
    circle: ClosedOutline,
}

#[derive(Clone, Debug)]
struct Template {
    name: String,
    /// One outline, plus its mirror image if the shape is symmetrical.
    open_outlines: Vec<Outline>,
    closed_outline: Option<ClosedOutline>,
    max_distance: f32,
    is_round: bool,
    total_curvature: f32,
    heading_deviation: f32,
}

/// A stroke's outlines in both directions, open and closed.
struct StrokeFeatures {
    open_outlines: [Outline; 2],
    closed_outlines: Option<[ClosedOutline; 2]>,
    /// Distance from a circle, or infinity if the stroke is open.
    circle_distance: f32,
    heading_deviation: f32,
}

impl StrokeRecognizer {
    /// Creates a recogniser for `shapes`. Several may share a name.
    pub fn new(shapes: &[Shape]) -> Self {
        let circle = ClosedOutline::new(&to_valid_path(&sample_circle()))
            .expect("a sampled circle should be a closed path");
        let examples = shapes
            .iter()
            .flat_map(|shape| shape.examples.iter().map(|example| (&shape.name, example)));
        let templates = examples
            .filter_map(|(name, example)| {
                Some(Template::new(name, StrokeFeatures::new(example, &circle)?))
            })
            .collect();
        Self { templates, circle }
    }

    /// Returns the name of the shape that best matches `points`, or `None` if none is within
    /// tolerance.
    pub fn recognize_shape(&self, points: &[[f32; 2]]) -> Option<&str> {
        self.find_match(points, |_| true, f32::INFINITY)
    }

    /// Returns the best shape whose name passes `is_candidate`, if `points` is well within its
    /// tolerance. Another shape may be nearer still, as a circle is to a round zero.
    pub(crate) fn find_close_match(
        &self,
        points: &[[f32; 2]],
        is_candidate: impl Fn(&str) -> bool,
    ) -> Option<&str> {
        self.find_match(points, is_candidate, MAX_DISTANCE / 2.0)
    }

    fn find_match(
        &self,
        points: &[[f32; 2]],
        is_candidate: impl Fn(&str) -> bool,
        max_distance: f32,
    ) -> Option<&str> {
        let stroke = StrokeFeatures::new(points, &self.circle)?;
        let (mut best_name, mut best_distance) = (None, max_distance);
        for template in (self.templates.iter()).filter(|template| is_candidate(&template.name)) {
            if let Some(distance) = template.compute_distance(&stroke, best_distance) {
                (best_name, best_distance) = (Some(template.name.as_str()), distance);
            }
        }
        best_name
    }
}

impl Template {
    fn new(name: &str, example: StrokeFeatures) -> Self {
        let [outline, _] = example.open_outlines;
        let is_round = example.circle_distance < MAX_CIRCLE_DISTANCE;
        let mirrored = outline.find_mirrored_route();
        Self {
            name: name.to_owned(),
            max_distance: if example.closed_outlines.is_some() && !is_round {
                MAX_CLOSED_DISTANCE
            } else {
                MAX_DISTANCE
            },
            total_curvature: outline.compute_total_curvature(),
            open_outlines: std::iter::once(outline).chain(mirrored).collect(),
            closed_outline: example
                .closed_outlines
                .map(|[closed, _]| closed.with_straightest_start()),
            is_round,
            heading_deviation: example.heading_deviation,
        }
    }

    /// Returns the factor by which the distance of `stroke` from this template is divided.
    fn compute_leniency(&self, stroke: &StrokeFeatures) -> f32 {
        let turns = self.total_curvature.clamp(1.0, MAX_LENIENCY_TURNS);
        let deviation_deficit =
            self.heading_deviation.min(SUFFICIENT_HEADING_DEVIATION) - stroke.heading_deviation;
        let confidence =
            (1.0 - deviation_deficit / SUFFICIENT_HEADING_DEVIATION).clamp(MIN_CONFIDENCE, 1.0);
        confidence * (1.0 + LENIENCY_PER_TURN * (turns - 1.0))
    }

    /// Returns the distance to the closest outline of `stroke`, if it is below `max_distance` and
    /// `best_distance`.
    fn compute_distance(&self, stroke: &StrokeFeatures, best_distance: f32) -> Option<f32> {
        let leniency = self.compute_leniency(stroke);
        // Children's most common scribble is a circular blob, which is close to every closed shape.
        let circle_limit = if self.is_round {
            f32::INFINITY
        } else {
            stroke.circle_distance
        };
        let limit = circle_limit.min(self.max_distance.min(best_distance) * leniency);
        let (end_constraint, closed_distance) =
            match (&self.closed_outline, &stroke.closed_outlines) {
                (None, _) => (EndConstraint::Relaxed, None),
                // With relaxed ends, an hourglass would match a triangle.
                (Some(_), None) => (EndConstraint::Fixed, None),
                (Some(template_outline), Some(directions)) => (
                    EndConstraint::Fixed,
                    template_outline.compute_distance(directions, limit),
                ),
            };
        let open_distances = (stroke.open_outlines.iter()).flat_map(|outline| {
            (self.open_outlines.iter()).filter_map(move |template_outline| {
                outline.compute_distance(
                    template_outline,
                    end_constraint,
                    closed_distance.unwrap_or(limit),
                )
            })
        });
        Some(
            open_distances
                .chain(closed_distance)
                .min_by(f32::total_cmp)?
                / leniency,
        )
    }
}

impl StrokeFeatures {
    fn new(points: &[[f32; 2]], circle: &ClosedOutline) -> Option<Self> {
        let path = to_valid_path(points);
        let outline = Outline::new(&path)?;
        let closed = ClosedOutline::new(&path).map(ClosedOutline::into_both_directions);
        let circle_distance = (closed.as_ref())
            .and_then(|directions| circle.compute_distance(directions, f32::INFINITY));
        Some(Self {
            heading_deviation: outline.compute_heading_deviation(),
            open_outlines: outline.into_both_directions(),
            closed_outlines: closed,
            circle_distance: circle_distance.unwrap_or(f32::INFINITY),
        })
    }
}
