//! Recognises a real hand that covers or strokes a toy. Lengths are in mat widths, and y is up.

mod covering;
mod overlap;
mod stroking;

use glam::{Vec2, Vec3};

use covering::CoverDetector;
use overlap::{Overlap, TargetPlane};
use stroking::StrokeDetector;

/// A longer frame is a stall, and counts as this many seconds.
const MAX_STEP_SECONDS: f32 = 0.25;
/// The time constant and the speed limit of the filter on the hand's position. The limit rejects an
/// outlier.
const FILTER_SECONDS: f32 = 0.05;
const MAX_FILTER_SPEED: f32 = 1.2;
/// A hand is in contact with a target within this gap.
const CONTACT_GAP: f32 = 0.06;
/// The amounts by which a gap is reduced when a hand selects its target: for the target that it
/// already has, and for one that expects a stroke or a covering.
const RETENTION_BIAS: f32 = 0.08;
const STROKE_BIAS: f32 = 0.15;
const COVER_BIAS: f32 = 0.4;

/// A real hand. Only the camera's rays through its points matter, not their depths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HandPose {
    /// The centre of the palm.
    pub palm: [f32; 3],
    /// The end that is farthest from the arm.
    pub tip: [f32; 3],
}

/// The bounding sphere of a toy that a hand can touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HandTarget {
    /// The sphere's centre.
    pub centre: [f32; 3],
    /// The sphere's radius.
    pub radius: f32,
    /// If true, a hand that covers several targets selects this one.
    pub expects_cover: bool,
    /// If true, a hand that is in contact with several targets prefers this one.
    pub expects_stroke: bool,
}

/// What one tracked frame shows.
#[derive(Clone, Copy)]
pub struct HandObservation<'a> {
    /// The camera's position.
    pub camera: [f32; 3],
    /// The hands.
    pub hands: &'a [HandPose],
    /// Returns the coverage, from 0 to 1, of a point's pixel by a hand or an arm.
    pub sample_coverage: &'a dyn Fn([f32; 3]) -> f32,
}

/// A recognised action of a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandEvent {
    /// A hand has come to rest in front of the target, or over it.
    Covered,
    /// That hand has left.
    Uncovered,
    /// A hand has moved back and forth on the target. It repeats while the motion lasts.
    Stroked,
}

/// The nearest hand as a target sees it, for its animation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HandContact {
    /// The hand's position, at the target's distance from the camera.
    pub position: [f32; 3],
    /// The distance from the target's outline to the hand, as the camera sees them. It is negative
    /// where they overlap.
    pub gap: f32,
    /// True if the hand is in front of the target or over it, however briefly.
    pub is_under_hand: bool,
    /// True from a stroke until the motion stops.
    pub is_stroking: bool,
}

#[derive(Clone, Debug, Default)]
struct TargetState {
    /// The nearest hand's filtered position in the target's plane.
    hand_offset: Option<Vec2>,
    contact: Option<HandContact>,
    cover_detector: CoverDetector,
    stroke_detector: StrokeDetector,
}

/// Turns hands into [`HandEvent`]s. A target is identified by its index.
#[derive(Debug, Default)]
pub struct HandRecognizer(Vec<TargetState>);

impl HandRecognizer {
    /// Processes a frame of `delta_seconds`, and returns each event with its target's index. An
    /// absent target is `None`.
    ///
    /// `observation` is `None` while tracking is lost, which changes no covering. A hand that is not
    /// finite is ignored.
    pub fn update(
        &mut self,
        delta_seconds: f32,
        observation: Option<HandObservation>,
        targets: &[Option<HandTarget>],
    ) -> Vec<(usize, HandEvent)> {
        self.0.resize_with(targets.len(), TargetState::default);
        let Some(observation) = observation.filter(|_| delta_seconds > 0.0) else {
            return Vec::new();
        };
        let delta_seconds = delta_seconds.min(MAX_STEP_SECONDS);
        let overlaps = self.measure_overlaps(&observation, targets);
        let is_expected_stroke_active = (self.0.iter().zip(targets)).any(|(state, target)| {
            state.stroke_detector.is_stroking()
                && target.is_some_and(|target| target.expects_stroke)
        });
        let mut events = Vec::new();
        for (index, (state, overlap)) in self.0.iter_mut().zip(overlaps).enumerate() {
            state.hand_offset = overlap.map(|Overlap { offset, .. }| {
                let previous = state.hand_offset.unwrap_or(offset);
                let step = (offset - previous) * (1.0 - (-delta_seconds / FILTER_SECONDS).exp());
                previous + step.clamp_length_max(MAX_FILTER_SPEED * delta_seconds)
            });
            let select_offset = |predicate: fn(Overlap) -> bool| {
                state.hand_offset.filter(|_| overlap.is_some_and(predicate))
            };
            let may_move = !is_expected_stroke_active
                && targets[index].is_some_and(|target| target.expects_cover);
            let cover_offset = select_offset(|overlap| overlap.is_covering);
            let cover_event = state
                .cover_detector
                .update(delta_seconds, cover_offset, may_move);
            let contact_offset = select_offset(|overlap| overlap.is_in_contact);
            let stroke_event = state.stroke_detector.update(delta_seconds, contact_offset);
            events.extend(
                cover_event
                    .into_iter()
                    .chain(stroke_event)
                    .map(|event| (index, event)),
            );
            state.contact = overlap.map(|overlap| HandContact {
                position: overlap.position.into(),
                gap: overlap.gap,
                is_under_hand: overlap.is_covering,
                is_stroking: state.stroke_detector.is_stroking(),
            });
        }
        events
    }

    /// Returns true between [`HandEvent::Covered`] and [`HandEvent::Uncovered`] of target `index`.
    pub fn is_covered(&self, index: usize) -> bool {
        (self.0.get(index)).is_some_and(|state| state.cover_detector.is_covered())
    }

    /// Returns the hand that was nearest to target `index` in the last tracked frame.
    pub fn get_contact(&self, index: usize) -> Option<HandContact> {
        self.0.get(index)?.contact
    }

    /// Returns each target's overlap with its nearest hand. A hand covers at most one target, and is
    /// in contact with at most one.
    fn measure_overlaps(
        &self,
        observation: &HandObservation,
        targets: &[Option<HandTarget>],
    ) -> Vec<Option<Overlap>> {
        let mut nearest_overlaps: Vec<Option<Overlap>> = vec![None; targets.len()];
        for hand in observation.hands {
            let measure_overlap = |(index, target): (usize, &Option<HandTarget>)| {
                let (target, state) = ((*target)?, &self.0[index]);
                let plane = TargetPlane::new(Vec3::from(observation.camera), &target)?;
                let is_covered = state.cover_detector.is_covered();
                let overlap =
                    plane.measure_overlap(hand, observation.sample_coverage, is_covered)?;
                let get_bias = |is_applied: bool, bias: f32| f32::from(is_applied) * bias;
                let contact_gap =
                    overlap.gap - get_bias(state.stroke_detector.is_in_contact(), RETENTION_BIAS);
                let contact_cost = contact_gap - get_bias(target.expects_stroke, STROKE_BIAS);
                let cover_cost = overlap.gap
                    - get_bias(is_covered, RETENTION_BIAS)
                    - get_bias(target.expects_cover, COVER_BIAS);
                let costs = [
                    overlap.is_covering.then_some(cover_cost),
                    (contact_gap < CONTACT_GAP || overlap.is_covering).then_some(contact_cost),
                ];
                Some((index, overlap, costs))
            };
            let candidates: Vec<_> = targets
                .iter()
                .enumerate()
                .filter_map(measure_overlap)
                .collect();
            let [covered_index, contact_index] = [0, 1].map(|kind| {
                let costs = (candidates.iter())
                    .filter_map(|(index, _, costs)| Some((*index, costs[kind]?)));
                costs
                    .min_by(|a, b| a.1.total_cmp(&b.1))
                    .map(|(index, _)| index)
            });
            for (index, mut overlap, _) in candidates {
                overlap.is_covering = covered_index == Some(index);
                overlap.is_in_contact = contact_index == Some(index);
                let compute_rank = |overlap: Overlap| (!overlap.is_covering, overlap.gap);
                if nearest_overlaps[index]
                    .is_none_or(|nearest| compute_rank(overlap) < compute_rank(nearest))
                {
                    nearest_overlaps[index] = Some(overlap);
                }
            }
        }
        nearest_overlaps
    }
}
