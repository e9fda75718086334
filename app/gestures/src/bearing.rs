//! Classifies the camera's offset by reach and side, with hysteresis and debouncing against hand
//! tremor.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;

use crate::{Reach, Side};

const NEAR_DISTANCE: f32 = 0.65;
const FAR_DISTANCE: f32 = 2.2;
/// Fraction of the threshold distance by which a reach extends past its boundary.
const REACH_HYSTERESIS: f32 = 0.06;
const ABOVE_ELEVATION: f32 = 75_f32.to_radians();
const ELEVATION_HYSTERESIS: f32 = 4_f32.to_radians();
/// Angle by which a quadrant extends past its boundary, at zero elevation.
const QUADRANT_HYSTERESIS: f32 = 7_f32.to_radians();
/// Seconds for which a change must persist, to reject outlier poses.
const DEBOUNCE_SECONDS: f64 = 0.25;

/// Returns the reach at `distance`, with hysteresis in favour of `previous`.
pub fn classify_reach(distance: f32, previous: Option<Reach>) -> Reach {
    let hysteresis_for = |reach| match previous {
        None => 0.0,
        Some(previous) if previous == reach => REACH_HYSTERESIS,
        Some(_) => -REACH_HYSTERESIS,
    };
    if distance < NEAR_DISTANCE * (1.0 + hysteresis_for(Reach::Near)) {
        Reach::Near
    } else if distance > FAR_DISTANCE * (1.0 - hysteresis_for(Reach::Far)) {
        Reach::Far
    } else {
        Reach::Midway
    }
}

/// Returns the side that `offset` points to, with hysteresis in favour of `previous`.
pub fn classify_side(offset: Vec3, previous: Option<Side>) -> Side {
    let Vec3 { x, y, z } = offset;
    let elevation = y.atan2(x.hypot(z));
    let elevation_threshold = match previous {
        None => ABOVE_ELEVATION,
        Some(Side::Above) => ABOVE_ELEVATION - ELEVATION_HYSTERESIS,
        Some(_) => ABOVE_ELEVATION + ELEVATION_HYSTERESIS,
    };
    if elevation > elevation_threshold {
        return Side::Above;
    }
    // At high elevation, the same tremor causes a larger change in azimuth.
    let hysteresis = (QUADRANT_HYSTERESIS / elevation.cos().abs()).min(FRAC_PI_4 / 2.0);
    let azimuth_error = |side, along: f32, across: f32| {
        let bias = if previous == Some(side) {
            2.0 * hysteresis
        } else {
            0.0
        };
        (side, across.atan2(along).abs() - bias)
    };
    [
        azimuth_error(Side::Front, z, x),
        azimuth_error(Side::Right, x, z),
        azimuth_error(Side::Behind, -z, x),
        azimuth_error(Side::Left, -x, z),
    ]
    .into_iter()
    .min_by(|a, b| a.1.total_cmp(&b.1))
    .map_or(Side::Front, |(side, _)| side)
}

/// A value that changes only after the new value has lasted `DEBOUNCE_SECONDS`.
#[derive(Debug)]
pub struct Debounced<T> {
    pub value: Option<T>,
    candidate: Option<Candidate<T>>,
}

/// A recently observed value that differs from the current one.
#[derive(Debug)]
struct Candidate<T> {
    value: T,
    duration_seconds: f64,
    /// One outlier is tolerated: at 10 frames per second, a fast walk yields few frames on each
    /// side.
    has_outlier: bool,
}

impl<T> Default for Debounced<T> {
    fn default() -> Self {
        Self {
            value: None,
            candidate: None,
        }
    }
}

impl<T: Copy + PartialEq> Debounced<T> {
    /// Records `observed` after `delta_seconds`, and returns the new value if it has changed. The
    /// first value is accepted immediately and is not reported.
    pub fn update(&mut self, observed: T, delta_seconds: f64) -> Option<T> {
        let is_different = *self.value.get_or_insert(observed) != observed;
        match &mut self.candidate {
            Some(candidate) if candidate.value == observed => {
                candidate.duration_seconds += delta_seconds
            }
            Some(candidate) if candidate.duration_seconds > 0.0 && !candidate.has_outlier => {
                candidate.has_outlier = true
            }
            candidate => {
                *candidate = is_different.then_some(Candidate {
                    value: observed,
                    duration_seconds: 0.0,
                    has_outlier: false,
                });
            }
        }
        self.value = Some(
            self.candidate
                .take_if(|candidate| candidate.duration_seconds >= DEBOUNCE_SECONDS)?
                .value,
        );
        self.value
    }
}
