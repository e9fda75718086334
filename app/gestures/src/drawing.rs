//! Matches a drawing of several strokes against the same examples as a single stroke.

mod cloud;
mod ink;
mod parts;
mod rosette;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use cloud::PointCloud;
use ink::Ink;
use rosette::Rosette;

use crate::geometry::sample_circle;
use crate::{Shape, StrokeRecognizer};

/// The number of templates, nearest by their moments, whose point clouds are compared in full: in
/// total, and for one shape.
const MAX_CLOUD_COMPARISONS: usize = 5;
const MAX_COMPARISONS_PER_SHAPE: usize = 3;
/// A template closer than this to a circle is round, so a circular blob may match it.
const MAX_CIRCLE_DISTANCE: f32 = 0.6;
/// The examples of each shape whose parts are considered, and the limit on parts in total.
const MAX_EXAMPLES_WITH_PARTS: usize = 4;
const MAX_PARTS: usize = 128;

/// Recognises drawings, whatever the number, order and direction of their strokes.
#[derive(Clone, Debug)]
pub struct DrawingRecognizer {
    stroke_recognizer: StrokeRecognizer,
    templates: Vec<Template>,
    circle: PointCloud,
}

#[derive(Clone, Debug)]
struct Template {
    name: String,
    cloud: PointCloud,
    rosette: Option<Rosette>,
    is_round: bool,
    is_loop: bool,
    /// Paths that a child may draw on the way to this shape.
    parts: Vec<Vec<[f32; 2]>>,
}

impl DrawingRecognizer {
    /// The most strokes in a drawing.
    pub const MAX_STROKES: usize = 16;

    /// Creates a recogniser for `shapes`. Several may share a name.
    pub fn new(shapes: &[Shape]) -> Self {
        let circle = (Ink::new(&[sample_circle()]).as_ref())
            .and_then(PointCloud::new)
            .expect("a sampled circle should have an extent");
        let templates = (shapes.iter())
            .flat_map(|shape| {
                let examples = shape.examples.iter().enumerate();
                examples.filter_map(|(index, example)| {
                    Template::new(
                        &shape.name,
                        example,
                        index < MAX_EXAMPLES_WITH_PARTS,
                        &circle,
                    )
                })
            })
            .collect();
        Self {
            stroke_recognizer: StrokeRecognizer::new(shapes),
            templates,
            circle,
        }
    }

    /// Returns the name of the shape that best matches `strokes`, or `None` if none is within
    /// tolerance or there are more than [`Self::MAX_STROKES`].
    pub fn recognize_drawing(&self, strokes: &[Vec<[f32; 2]>]) -> Option<&str> {
        match strokes {
            [points] => self.stroke_recognizer.recognize_shape(points),
            _ => self.find_match(strokes, |_| true, 1.0),
        }
    }

    pub(crate) fn stroke_recognizer(&self) -> &StrokeRecognizer {
        &self.stroke_recognizer
    }

    /// Returns the nearest shape whose name passes `is_candidate`, if it is below `max_distance`.
    /// A distance of 1 is the usual tolerance.
    pub(crate) fn find_match(
        &self,
        strokes: &[Vec<[f32; 2]>],
        is_candidate: impl Fn(&str) -> bool,
        max_distance: f32,
    ) -> Option<&str> {
        if strokes.len() > Self::MAX_STROKES {
            return None;
        }
        let ink = Ink::new(strokes)?;
        let mut templates: Vec<_> = (self.templates.iter())
            .filter(|template| is_candidate(&template.name))
            .collect();
        let mut distances = compute_rosette_distances(&ink, &templates);
        if distances
            .iter()
            .any(|&(_, distance)| distance < max_distance)
        {
            // Shallow lobes are also close to a circle.
            templates.retain(|template| !template.is_round);
        }
        distances.extend(self.compute_cloud_distances(&PointCloud::new(&ink)?, &templates));
        (distances.into_iter())
            .filter(|&(_, distance)| distance < max_distance)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(name, _)| name)
    }

    /// Returns whether the shape `name` is a part of another whose name passes `is_candidate`, as a
    /// square is of a house.
    pub(crate) fn is_part_of_other(&self, name: &str, is_candidate: impl Fn(&str) -> bool) -> bool {
        let is_loop =
            (self.templates.iter()).any(|template| template.name == name && template.is_loop);
        (self.templates.iter())
            .filter(|template| template.name != name && is_candidate(&template.name))
            .flat_map(|template| &template.parts)
            .filter(|part| !is_loop || parts::is_loop(part))
            .take(MAX_PARTS)
            .any(|part| self.stroke_recognizer.recognize_shape(part) == Some(name))
    }

    fn compute_cloud_distances<'a>(
        &self,
        cloud: &PointCloud,
        templates: &[&'a Template],
    ) -> Vec<(&'a str, f32)> {
        let mut nearest: Vec<_> = (templates.iter())
            .map(|&template| (template, cloud.compute_moment_distance(&template.cloud)))
            .collect();
        nearest.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut comparison_counts = BTreeMap::new();
        (nearest.into_iter())
            .filter(|&(template, _)| {
                let count = comparison_counts.entry(&template.name).or_insert(0);
                *count += 1;
                *count <= MAX_COMPARISONS_PER_SHAPE
            })
            .take(MAX_CLOUD_COMPARISONS)
            .map(|(template, _)| (template, cloud.compute_distance(&template.cloud)))
            // A circular blob is close to every closed shape.
            .filter(|&(template, distance)| {
                distance < 1.0
                    && (template.is_round || distance < cloud.compute_distance(&self.circle))
            })
            .map(|(template, distance)| (template.name.as_str(), distance))
            .collect()
    }
}

impl Template {
    fn new(name: &str, example: &[[f32; 2]], has_parts: bool, circle: &PointCloud) -> Option<Self> {
        let ink = Ink::new(&[example])?;
        let (cloud, rosette) = (PointCloud::new(&ink)?, Rosette::from_example(&ink));
        let mut parts = Vec::new();
        if has_parts {
            // The examples of a rosette seldom show its centre.
            parts.extend(rosette.map(|_| sample_circle()));
            parts.extend(parts::list_parts(example));
        }
        Some(Self {
            name: name.to_owned(),
            is_round: cloud.compute_distance(circle) < MAX_CIRCLE_DISTANCE,
            is_loop: parts::is_loop(example),
            cloud,
            rosette,
            parts,
        })
    }
}

fn compute_rosette_distances<'a>(ink: &Ink, templates: &[&'a Template]) -> Vec<(&'a str, f32)> {
    let rosette = LazyCell::new(|| Rosette::new(ink));
    let compute_distance = |template: &&'a Template| {
        let template_rosette = template.rosette.as_ref()?;
        let distance = rosette.as_ref()?.compute_distance(template_rosette);
        Some((template.name.as_str(), distance))
    };
    templates.iter().filter_map(compute_distance).collect()
}
