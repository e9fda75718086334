//! Groups consecutive strokes into a drawing, and decides when it is finished.

use glam::Vec2;

use crate::finger::MAX_TIMESTAMP_SKEW_SECONDS;
use crate::geometry::{Bounds, resample_path, to_valid_path};
use crate::{DrawingRecognizer, Interaction};

/// A drawing ends after this long without a touch. Children pause for a second or two.
const TIMEOUT_SECONDS: f64 = 3.0;
/// A drawing that already matches ends after this long without a touch, so that a child can add the
/// remaining petals first.
const MATCHED_TIMEOUT_SECONDS: f64 = 1.5;
/// A longer stroke is resampled to this many points.
const MAX_STROKE_POINTS: usize = 128;
/// Bounds that are within this many logical pixels of each other are adjacent.
const MAX_ADJACENT_GAP: f32 = 24.0;
/// Strokes smaller than this fraction of the adjacent ink may be a detail of it.
const MIN_STANDALONE_SIZE: f32 = 0.6;
/// The tolerance for a match that leaves out earlier strokes. It is lower than 1, because each
/// suffix is another chance of a false match.
const MAX_SUFFIX_DISTANCE: f32 = 0.8;

type Stroke = Vec<[f32; 2]>;

#[derive(Debug, Default)]
pub struct StrokeGroup {
    expected_shapes: Vec<String>,
    /// The strokes of the drawing in progress, oldest first.
    strokes: Vec<Stroke>,
    /// A match that is reported at the timeout, unless another stroke follows.
    deferred_shape: Option<String>,
    /// True if `deferred_shape` is part of no other expected shape. Strokes that match nothing then
    /// leave it in place.
    is_match_final: bool,
    /// The name and strokes of the last match, until the timeout. The child may still be adding to
    /// it.
    last_match: Option<(String, Vec<Stroke>)>,
    last_touch_time: f64,
}

impl StrokeGroup {
    pub fn set_expected_shapes(&mut self, names: &[&str]) {
        self.expected_shapes = names.iter().map(|&name| name.to_owned()).collect();
    }

    pub fn strokes(&self) -> &[Stroke] {
        &self.strokes
    }

    /// Adds a stroke that by itself matches `shape`, and returns its interaction.
    pub fn add_stroke(
        &mut self,
        points: Stroke,
        shape: Option<String>,
        time: f64,
        recognizer: &DrawingRecognizer,
    ) -> Interaction {
        if self.expected_shapes.is_empty() {
            return Interaction::Stroke { shape, points };
        }
        self.push_stroke(&points, time);
        let last_index = self.strokes.len() - 1;
        let shape = shape.and_then(|name| {
            let is_expected = |name: &str| self.is_expected(name);
            match is_expected(&name) {
                true => Some(name),
                false => (recognizer.stroke_recognizer())
                    .find_close_match(&points, is_expected)
                    .map(str::to_owned),
            }
        });
        let is_part = (shape.as_ref()).is_some_and(|name| self.is_part_of_other(name, recognizer));
        if let Some(name) = shape
            .as_ref()
            .filter(|_| !is_part && self.is_standalone(last_index))
        {
            self.finish_match(name, last_index);
            return Interaction::Stroke { shape, points };
        }
        match self.find_longest_match(recognizer) {
            Some((name, _)) => {
                self.is_match_final = !self.is_part_of_other(name, recognizer);
                self.deferred_shape = Some(name.to_owned());
            }
            None if self.is_match_final => {}
            // A loop beside a larger one is a petal, not a circle.
            None => {
                self.deferred_shape = shape.filter(|_| !(is_part && self.is_detail(last_index)))
            }
        }
        Interaction::PendingStroke { points }
    }

    /// Adds the path of a tap, if it is adjacent to the drawing in progress. A match that it
    /// completes is deferred, because the touch already has an interaction.
    pub fn add_dot(&mut self, points: &[[f32; 2]], time: f64, recognizer: &DrawingRecognizer) {
        if !self.strokes.is_empty() && is_adjacent(&self.strokes, &[points.to_vec()]) {
            self.push_stroke(points, time);
            if let Some((name, _)) = self.find_longest_match(recognizer) {
                self.deferred_shape = Some(name.to_owned());
            }
        }
    }

    /// Ends the drawing at its timeout, which restarts while `is_touching`. It gives no interaction
    /// if no shape is expected any longer, or if it only added to the last match.
    pub fn poll_timeout(&mut self, time: f64, is_touching: bool) -> Option<Interaction> {
        if is_touching || time < self.last_touch_time - MAX_TIMESTAMP_SKEW_SECONDS {
            self.last_touch_time = time;
        }
        let idle_seconds = time - self.last_touch_time;
        if self.is_match_final && idle_seconds > MATCHED_TIMEOUT_SECONDS {
            let name = self.deferred_shape.take()?;
            let points = self.finish_match(&name, 0);
            let shape = Some(name).filter(|name| self.is_expected(name));
            return shape
                .is_some()
                .then_some(Interaction::Stroke { shape, points });
        }
        if idle_seconds <= TIMEOUT_SECONDS {
            return None;
        }
        let strokes = std::mem::take(&mut self.strokes);
        let shape = (self.deferred_shape.take()).filter(|name| self.is_expected(name));
        let is_addition =
            (self.last_match.take()).is_some_and(|(_, matched)| is_adjacent(&matched, &strokes));
        let is_failure = !(strokes.is_empty() || self.expected_shapes.is_empty() || is_addition);
        (shape.is_some() || is_failure).then(|| Interaction::Stroke {
            shape,
            points: strokes.concat(),
        })
    }

    fn push_stroke(&mut self, points: &[[f32; 2]], time: f64) {
        if self.strokes.len() == DrawingRecognizer::MAX_STROKES {
            self.strokes.remove(0);
        }
        self.strokes.push(if points.len() > MAX_STROKE_POINTS {
            (resample_path::<MAX_STROKE_POINTS>(&to_valid_path(points)).map(Vec2::into)).to_vec()
        } else {
            points.to_vec()
        });
        self.last_touch_time = time;
    }

    /// Records the strokes from `start` as a match of `name`, discards the others, and returns the
    /// matched points.
    fn finish_match(&mut self, name: &str, start: usize) -> Stroke {
        let matched = std::mem::take(&mut self.strokes).split_off(start);
        let points = matched.concat();
        (self.last_match, self.deferred_shape) = (Some((name.to_owned(), matched)), None);
        self.is_match_final = false;
        points
    }

    /// Returns the name and start index of the longest suffix of two or more strokes that matches
    /// an expected shape, so that earlier stray strokes do not prevent a match.
    fn find_longest_match<'a>(
        &self,
        recognizer: &'a DrawingRecognizer,
    ) -> Option<(&'a str, usize)> {
        let match_suffix = |start: usize| {
            let max_distance = if start == 0 { 1.0 } else { MAX_SUFFIX_DISTANCE };
            let is_expected = |name: &str| self.is_expected(name);
            let name = recognizer.find_match(&self.strokes[start..], is_expected, max_distance)?;
            Some((name, start))
        };
        (0..self.strokes.len() - 1)
            .filter_map(match_suffix)
            .find(|&(name, start)| {
                !(self.is_detail(start) && self.is_part_of_other(name, recognizer))
            })
            .filter(|&(name, start)| !self.is_repeat_of_last_match(name, start, recognizer))
    }

    /// Returns whether the strokes from `start` only complete the last match, which was also `name`.
    fn is_repeat_of_last_match(
        &self,
        name: &str,
        start: usize,
        recognizer: &DrawingRecognizer,
    ) -> bool {
        self.last_match
            .as_ref()
            .is_some_and(|(last_name, matched)| {
                let suffix = &self.strokes[start..];
                let centre = Bounds::from_points([compute_bounds(suffix).centre()]);
                last_name == name
                    && compute_bounds(matched).compute_gap(centre) <= MAX_ADJACENT_GAP
                    && (recognizer.find_match(
                        &[matched, suffix].concat(),
                        |other| other == name,
                        1.0,
                    ))
                    .is_some()
            })
    }

    /// Returns whether the strokes from `start` are too large to be a detail of the earlier ones
    /// adjacent to them.
    fn is_standalone(&self, start: usize) -> bool {
        let (earlier, suffix) = self.strokes.split_at(start);
        let adjacent =
            (earlier.iter()).filter(|&stroke| is_adjacent(suffix, std::slice::from_ref(stroke)));
        compute_bounds(suffix).diagonal()
            >= MIN_STANDALONE_SIZE * compute_bounds(adjacent.chain(suffix)).diagonal()
    }

    /// Returns whether the strokes from `start` may be a detail of the earlier ones, or of the last
    /// match.
    fn is_detail(&self, start: usize) -> bool {
        !self.is_standalone(start)
            || self.last_match.as_ref().is_some_and(|(_, matched)| {
                is_adjacent(matched, &self.strokes)
                    && compute_bounds(&self.strokes[start..]).diagonal()
                        < MIN_STANDALONE_SIZE * compute_bounds(matched).diagonal()
            })
    }

    fn is_expected(&self, name: &str) -> bool {
        self.expected_shapes.iter().any(|expected| expected == name)
    }

    fn is_part_of_other(&self, name: &str, recognizer: &DrawingRecognizer) -> bool {
        recognizer.is_part_of_other(name, |other| self.is_expected(other))
    }
}

fn compute_bounds<'a>(strokes: impl IntoIterator<Item = &'a Stroke>) -> Bounds {
    Bounds::from_points(strokes.into_iter().flatten().copied().map(Vec2::from))
}

fn is_adjacent(a: &[Stroke], b: &[Stroke]) -> bool {
    compute_bounds(a).compute_gap(compute_bounds(b)) <= MAX_ADJACENT_GAP
}
