//! Follows blobs that stay where they are, and decides which are upright objects and which are flat.

use nalgebra::Vector2;

use super::silhouette::{Silhouette, fit_box};
use crate::tracking_result::RestingObject;

/// The most things that are followed at once, flat ones included.
pub const MAX_TRACKS: usize = 12;
const MAX_VIEWS: usize = 4;
/// A view is stored if the camera is this far from every stored one, in mat widths.
const VIEW_SPACING: f32 = 0.2;
/// A view is averaged into a stored one whose camera is this near.
const MAX_MERGE_DISTANCE: f32 = 0.06;
/// An outline belongs to a track if it is within this mean distance of the expected one.
const MAX_MATCH_DISTANCE: f32 = 0.03;
/// A candidate has moved if its outline is this far from its first, plus `MAX_PARALLAX` for each
/// unit that the camera has moved.
const MAX_STILL_DISTANCE: f32 = 0.012;
const MAX_PARALLAX: f32 = 0.08;
/// The seconds for which a thing must be still: one within the mat, and one that could be a hand.
const ISOLATED_SECONDS: f32 = 0.15;
const TALL_SECONDS: f32 = 1.5;
/// A scribble that has been still for this long is a flat mark.
const SCRIBBLE_SECONDS: f32 = 0.7;
/// An object is removed once the print has shown in its place for this long.
const REMOVAL_SECONDS: f32 = 0.2;
/// The heights, by parallax, below which a thing is flat and above which it is upright. That must
/// be measured for `PARALLAX_SECONDS`.
const MAX_FLAT_HEIGHT: f32 = 0.015;
const MIN_UPRIGHT_HEIGHT: f32 = 0.04;
const PARALLAX_SECONDS: f32 = 0.15;
const MIN_BOX_HEIGHT: f32 = 0.025;
const REFIT_SECONDS: f32 = 0.2;

/// What a blob's shape and history suggest.
#[derive(Clone, Copy, PartialEq)]
pub enum BlobKind {
    /// It is compact, and has appeared where the print was seen before.
    Solid,
    /// It comes from beyond the mat's near edge or side, or from beyond the frame.
    Arm,
    /// It reaches beyond the mat's far edge and ends in the frame: a tall toy, or else a hand.
    Tall,
    /// It is compact, but has always been there or looks like a card. Only parallax shows whether
    /// it is upright.
    Doubtful,
    /// It is thin or full of gaps.
    Scribble,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Undecided,
    Flat,
    Upright,
}

#[derive(Clone, Copy)]
pub struct Track {
    pub object: RestingObject,
    pub verdict: Verdict,
    views: [Silhouette; MAX_VIEWS],
    view_count: usize,
    still_seconds: f32,
    absent_seconds: f32,
    /// Positive for the time that parallax has shown it upright, and negative for flat.
    parallax_seconds: f32,
    fit_age_seconds: f32,
    is_observed: bool,
}

impl Track {
    /// Returns true if the box that fits its outline is higher than a card or a patch of crayon.
    pub fn is_raised(&self) -> bool {
        self.object.height > MIN_BOX_HEIGHT
    }

    /// Returns the outline that this thing should have in `view`.
    fn predict_outline(&self, view: &Silhouette) -> Silhouette {
        match self.verdict {
            Verdict::Upright => Silhouette::from_object(&self.object, view.camera),
            _ => self.views[self.view_count - 1],
        }
    }

    fn add_view(&mut self, view: &Silhouette, interval: f32) {
        let compute_distance =
            |stored_view: &Silhouette| stored_view.camera.metric_distance(&view.camera);
        let stored_views = &mut self.views[..self.view_count];
        let is_novel =
            (stored_views.iter()).all(|stored_view| compute_distance(stored_view) > VIEW_SPACING);
        match (stored_views.iter_mut())
            .rfind(|stored_view| compute_distance(stored_view) < MAX_MERGE_DISTANCE)
        {
            Some(stored_view) => stored_view.add_observation(view),
            None if is_novel => {
                if self.view_count == MAX_VIEWS {
                    self.views.copy_within(2.., 1);
                }
                self.view_count = MAX_VIEWS.min(self.view_count + 1);
                self.views[self.view_count - 1] = *view;
            }
            None => {}
        }
        self.fit_age_seconds += interval;
        if self.fit_age_seconds > REFIT_SECONDS {
            self.refit_box();
        }
        self.parallax_seconds = match self.views[0].measure_height(view) {
            Some(height) if height < MAX_FLAT_HEIGHT => self.parallax_seconds.min(0.0) - interval,
            Some(height) if height > MIN_UPRIGHT_HEIGHT => {
                self.parallax_seconds.max(0.0) + interval
            }
            _ => 0.0,
        };
    }

    fn refit_box(&mut self) {
        let id = self.object.id;
        self.object = RestingObject {
            id,
            ..fit_box(&self.views[..self.view_count])
        };
        self.fit_age_seconds = 0.0;
    }
}

pub struct ObjectTracker {
    tracks: Vec<Track>,
    next_id: u32,
    mat_half_size: Vector2<f32>,
    /// The time since the previous frame, in seconds.
    interval: f32,
}

impl ObjectTracker {
    pub fn new() -> Self {
        Self {
            tracks: Vec::with_capacity(MAX_TRACKS),
            next_id: 0,
            mat_half_size: Vector2::zeros(),
            interval: 0.0,
        }
    }

    pub fn reset(&mut self, mat_half_size: Vector2<f32>) {
        self.tracks.clear();
        self.mat_half_size = mat_half_size;
    }

    pub fn upright_objects(&self) -> impl Iterator<Item = &RestingObject> + Clone {
        (self
            .tracks
            .iter()
            .filter(|track| track.verdict == Verdict::Upright))
        .map(|track| &track.object)
    }

    /// Starts a frame that is `interval` seconds after the previous one. `is_absent` returns whether
    /// the print shows in an object's place, or `None` if that place is out of view.
    pub fn begin_frame(
        &mut self,
        interval: f32,
        mut is_absent: impl FnMut(&RestingObject) -> Option<bool>,
    ) {
        self.interval = interval;
        self.tracks.retain_mut(|track| {
            let is_absent = match track.verdict {
                Verdict::Upright => is_absent(&track.object),
                _ => Some(!track.is_observed),
            };
            track.absent_seconds = match is_absent {
                Some(true) => track.absent_seconds + interval,
                Some(false) => 0.0,
                None => track.absent_seconds,
            };
            track.is_observed = false;
            track.absent_seconds < REMOVAL_SECONDS
        });
    }

    /// Returns the upright object that alone explains `view`, and refines it if `is_whole`.
    pub fn match_object(&mut self, view: &Silhouette, is_whole: bool) -> Option<Track> {
        let index = self
            .find_track(view)
            .filter(|&index| self.tracks[index].verdict == Verdict::Upright)?;
        let track = &mut self.tracks[index];
        if is_whole {
            track.add_view(view, self.interval);
            if track.parallax_seconds < -PARALLAX_SECONDS {
                track.verdict = Verdict::Flat;
            }
        }
        Some(*track)
    }

    /// Adds the outline of a blob that no upright object explains. Returns its track, or `None` if
    /// there are too many.
    pub fn observe_candidate(&mut self, view: &Silhouette, kind: BlobKind) -> Option<Track> {
        let index = self.find_track(view).or_else(|| self.start_track(view))?;
        let track = &mut self.tracks[index];
        track.is_observed = true;
        if track.verdict == Verdict::Undecided {
            let camera_distance = track.views[0].camera.metric_distance(&view.camera);
            if track.views[0].compute_mean_distance(view)
                > MAX_STILL_DISTANCE + MAX_PARALLAX * camera_distance
            {
                (track.views[0], track.view_count, track.still_seconds) = (*view, 1, 0.0);
            }
            track.still_seconds += self.interval;
            track.add_view(view, self.interval);
            let is_upright = match kind {
                BlobKind::Solid => track.still_seconds > ISOLATED_SECONDS,
                BlobKind::Tall => track.still_seconds > TALL_SECONDS,
                BlobKind::Doubtful => track.parallax_seconds > PARALLAX_SECONDS,
                BlobKind::Arm | BlobKind::Scribble => false,
            };
            let is_flat = match kind {
                BlobKind::Arm | BlobKind::Tall => false,
                BlobKind::Scribble => track.still_seconds > SCRIBBLE_SECONDS,
                _ => track.parallax_seconds < -PARALLAX_SECONDS,
            };
            if is_flat {
                track.verdict = Verdict::Flat;
            } else if is_upright {
                track.refit_box();
                let margin = self.mat_half_size - Vector2::from(track.object.centre).abs();
                let is_on_mat =
                    margin.min() > track.object.half_size[0].min(track.object.half_size[1]) / 2.0;
                if is_on_mat && (track.is_raised() || kind == BlobKind::Doubtful) {
                    track.verdict = Verdict::Upright;
                }
            }
        }
        Some(*track)
    }

    fn find_track(&self, view: &Silhouette) -> Option<usize> {
        let distances = (self.tracks.iter())
            .map(|track| track.predict_outline(view).compute_mean_distance(view));
        (distances
            .enumerate()
            .filter(|&(_, distance)| distance < MAX_MATCH_DISTANCE))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, _)| index)
    }

    fn start_track(&mut self, view: &Silhouette) -> Option<usize> {
        if self.tracks.len() == MAX_TRACKS {
            // A flat mark stays in the surface memory without its track.
            let index = self.tracks.iter().position(|track| {
                track.verdict == Verdict::Flat
                    || track.absent_seconds > 0.0 && track.verdict == Verdict::Undecided
            })?;
            self.tracks.remove(index);
        }
        self.next_id = self.next_id.wrapping_add(1);
        self.tracks.push(Track {
            object: RestingObject {
                id: self.next_id,
                ..fit_box(&[*view])
            },
            verdict: Verdict::Undecided,
            views: [*view; MAX_VIEWS],
            view_count: 1,
            still_seconds: 0.0,
            absent_seconds: 0.0,
            parallax_seconds: 0.0,
            fit_age_seconds: 0.0,
            is_observed: true,
        });
        Some(self.tracks.len() - 1)
    }
}
