//! Selects the catcher of a dragged prop.
//!
//! Only the path is used, never its speed: a slow frame gives many events the same timestamp, and a
//! slow drag must aim as well as a fast one.

use glam::Vec2;

use crate::geometry::compute_angle;
use crate::target::{self, Target, TargetKind};
use crate::trail::Trail;

/// Minimum throw distance, in logical pixels. A prop released closer to its start is returned.
const MIN_THROW_DISTANCE: f32 = 24.0;
/// Logical pixels at the end of the path that define its heading. Long enough to outweigh the hook
/// of a lifting finger.
const HEADING_WINDOW_LENGTH: f32 = 72.0;
/// Maximum angle, in radians, between a flick and the edge of its catcher.
const MAX_AIM_ERROR: f32 = 30_f32.to_radians();
/// A path whose final heading is within this angle of its overall direction is a straight flick.
const MAX_STRAIGHT_ANGLE: f32 = 40_f32.to_radians();
/// Cost in radians per logical pixel from the finger, so that the nearer of two aligned catchers
/// wins.
const DISTANCE_PENALTY: f32 = 0.0003;

/// Returns the catcher that `prop`, dragged along `trail`, is dropped on or aimed at.
pub fn find_catcher<'a>(prop: &Target, trail: &Trail, targets: &'a [Target]) -> Option<&'a Target> {
    let (start, end) = (trail.first_point(), trail.last_point());
    let displacement = start.distance(end);
    let has_returned = prop.is_in_hit_area(end)
        && trail
            .iter()
            .any(|point| start.distance(point) > 2.0 * displacement);
    if displacement < MIN_THROW_DISTANCE || has_returned {
        return None;
    }
    let catchers = || {
        targets
            .iter()
            .filter(|target| target.kind == TargetKind::Catcher && target.name != prop.name)
    };
    let heading_origin = trail
        .iter()
        .rfind(|point| point.distance(end) >= HEADING_WINDOW_LENGTH)
        .unwrap_or(start);
    let heading = end - heading_origin;

    // A short flick from beside one catcher ends inside its hit area, but is aimed at another.
    let is_leaving = |catcher: &Target| {
        catcher.is_in_hit_area(start) && heading.dot(catcher.offset_from(start)) <= 0.0
    };
    let is_straight = compute_angle(heading, end - start) < MAX_STRAIGHT_ANGLE;
    // On a small screen, a flick at a far catcher often ends just beside a nearer one.
    let is_aligned = |catcher: &Target| {
        let to_centre = catcher.offset_from(heading_origin);
        compute_angle(heading, to_centre) <= compute_angular_radius(heading_origin, catcher)
    };
    let is_ahead = |catcher: &Target| heading.dot(catcher.offset_from(end)) > 0.0;
    let has_aligned_catcher =
        is_straight && catchers().any(|catcher| is_aligned(catcher) && is_ahead(catcher));
    let is_passed_by = |catcher: &Target| {
        has_aligned_catcher
            && !is_aligned(catcher)
            && catcher.offset_from(end).length() > catcher.radius
    };
    let drop_target = target::find_target(
        end,
        catchers().filter(|catcher| !is_leaving(catcher) && !is_passed_by(catcher)),
    );
    drop_target.or_else(|| {
        // Measured from `start`, a catcher that the finger overshot is still ahead.
        let origins = [Some(heading_origin), is_straight.then_some(start)];
        catchers()
            .flat_map(|catcher| {
                origins
                    .iter()
                    .flatten()
                    .map(move |&origin| (catcher, origin))
            })
            .filter_map(|(catcher, origin)| {
                Some((catcher, compute_aim_cost(origin, end, catcher)?))
            })
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(catcher, _)| catcher)
    })
}

/// Returns the cost of a flick from `origin` to `end`, or `None` if it misses `catcher` by more
/// than `MAX_AIM_ERROR`.
fn compute_aim_cost(origin: Vec2, end: Vec2, catcher: &Target) -> Option<f32> {
    let aim_error = compute_angle(end - origin, catcher.offset_from(origin));
    (aim_error <= compute_angular_radius(origin, catcher) + MAX_AIM_ERROR)
        .then(|| aim_error + DISTANCE_PENALTY * catcher.offset_from(end).length())
}

/// Returns the angle between `catcher`'s centre and its edge, seen from `origin`.
fn compute_angular_radius(origin: Vec2, catcher: &Target) -> f32 {
    catcher.radius.atan2(catcher.offset_from(origin).length())
}
