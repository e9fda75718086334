//! Detects looks: a landmark that stays in the centre of the view for the dwell time.

use glam::Vec3;

use crate::bearing::{self, Debounced};
use crate::view::{self, LandmarkView};
use crate::{CameraPose, Gaze, Landmark, Movement, Side};

/// Time for which a landmark must stay centred.
const DWELL_SECONDS: f64 = 0.5;
/// Maximum aim drift during the dwell, in radians. A larger drift is a sweep over a large landmark,
/// and restarts the dwell.
const MAX_AIM_DRIFT: f32 = 12_f32.to_radians();

/// The tolerances with which a fixation is retained.
struct Hysteresis {
    /// Seconds for which the landmark may be off centre.
    off_target_timeout: f64,
    /// Seconds for which tracking may be lost.
    tracking_loss_timeout: f64,
    /// The landmark's bias in [`view::find_centred_landmark`].
    bias: f32,
}

const CANDIDATE_HYSTERESIS: Hysteresis = Hysteresis {
    off_target_timeout: 0.15,
    tracking_loss_timeout: 0.4,
    bias: 1.4,
};
const ACTIVE_HYSTERESIS: Hysteresis = Hysteresis {
    off_target_timeout: 0.4,
    tracking_loss_timeout: 1.0,
    bias: 2.5,
};

#[derive(Debug, Default)]
pub struct GazeTracker {
    /// The fixation that has been reported as a look.
    active: Option<Fixation>,
    /// Recently centred landmarks, which may become looks.
    candidates: Vec<Fixation>,
}

#[derive(Debug)]
struct Fixation {
    name: String,
    /// Time since the landmark was first centred.
    age_seconds: f64,
    /// Time for which it has been centred with the aim near `aim_anchor`.
    dwell_seconds: f64,
    aim_anchor: Vec3,
    /// While it is not centred, the elapsed fraction of its timeout.
    timeout_fraction: Option<f64>,
    side: Debounced<Side>,
}

impl GazeTracker {
    /// Advances by `delta_seconds`, and returns the looks that end and start.
    pub fn update(
        &mut self,
        delta_seconds: f64,
        camera: Option<CameraPose>,
        landmarks: &[Landmark],
    ) -> Vec<Movement> {
        let centred_landmark = camera.and_then(|camera| {
            view::find_centred_landmark(camera, landmarks, |name| self.get_bias(name))
        });
        let is_retained = |fixation: &mut Fixation, hysteresis| {
            fixation.update(delta_seconds, camera, centred_landmark.as_ref(), hysteresis)
        };
        let mut ended_look = self
            .active
            .take_if(|active| !is_retained(active, &ACTIVE_HYSTERESIS));
        self.candidates
            .retain_mut(|candidate| is_retained(candidate, &CANDIDATE_HYSTERESIS));
        if self
            .active
            .as_ref()
            .is_some_and(|fixation| fixation.timeout_fraction.is_none())
        {
            // A candidate must be centred for longer than the active look, or tremor between two
            // landmarks would switch it.
            for candidate in &mut self.candidates {
                candidate.dwell_seconds = (candidate.dwell_seconds - delta_seconds).max(0.0);
            }
        }

        if let (Some(camera), Some(centred_landmark)) = (camera, &centred_landmark)
            && !(self.active.iter().chain(&self.candidates))
                .any(|fixation| fixation.name == centred_landmark.landmark.name)
        {
            self.candidates
                .push(Fixation::new(camera, centred_landmark));
        }
        let mut started_look = None;
        if let Some(index) = self
            .candidates
            .iter()
            .position(|fixation| fixation.dwell_seconds >= DWELL_SECONDS)
        {
            let candidate = self.candidates.remove(index);
            started_look = Some(Movement::LookStarted(candidate.name.clone()));
            ended_look = ended_look.or(self.active.replace(candidate));
        }
        let ended_look = ended_look.map(|fixation| Movement::LookEnded(fixation.name));
        ended_look.into_iter().chain(started_look).collect()
    }

    pub fn gaze(&self) -> Option<Gaze<'_>> {
        let active = self.active.as_ref()?;
        Some(Gaze {
            target: &active.name,
            side: active.side.value?,
            duration_seconds: active.age_seconds as f32,
        })
    }

    fn get_bias(&self, name: &str) -> f32 {
        let is_centred_candidate =
            |fixation: &Fixation| fixation.name == name && fixation.timeout_fraction.is_none();
        match &self.active {
            Some(active) if active.name == name => ACTIVE_HYSTERESIS.bias,
            None if self.candidates.iter().any(is_centred_candidate) => CANDIDATE_HYSTERESIS.bias,
            _ => 1.0,
        }
    }
}

impl Fixation {
    fn new(camera: CameraPose, centred_landmark: &LandmarkView) -> Self {
        let mut fixation = Self {
            name: centred_landmark.landmark.name.clone(),
            age_seconds: 0.0,
            dwell_seconds: 0.0,
            aim_anchor: centred_landmark.aim_offset,
            timeout_fraction: None,
            side: Debounced::default(),
        };
        fixation.accumulate_dwell(0.0, camera, centred_landmark);
        fixation
    }

    /// Advances by `delta_seconds`, and returns whether the fixation is retained.
    fn update(
        &mut self,
        delta_seconds: f64,
        camera: Option<CameraPose>,
        centred_landmark: Option<&LandmarkView>,
        hysteresis: &Hysteresis,
    ) -> bool {
        self.age_seconds += delta_seconds;
        match camera.zip(centred_landmark.filter(|view| view.landmark.name == self.name)) {
            Some((camera, centred_landmark)) => {
                self.accumulate_dwell(delta_seconds, camera, centred_landmark)
            }
            None => {
                let timeout_seconds = camera.map_or(hysteresis.tracking_loss_timeout, |_| {
                    hysteresis.off_target_timeout
                });
                // The first off-centre frame adds nothing, so that a single frame never ends a
                // look.
                self.timeout_fraction = Some(
                    self.timeout_fraction
                        .map_or(0.0, |fraction| fraction + delta_seconds / timeout_seconds),
                );
            }
        }
        self.timeout_fraction.is_none_or(|fraction| fraction < 1.0)
    }

    fn accumulate_dwell(
        &mut self,
        delta_seconds: f64,
        camera: CameraPose,
        centred_landmark: &LandmarkView,
    ) {
        self.timeout_fraction = None;
        self.dwell_seconds += delta_seconds;
        if self.aim_anchor.distance(centred_landmark.aim_offset) > MAX_AIM_DRIFT {
            (self.aim_anchor, self.dwell_seconds) = (centred_landmark.aim_offset, 0.0);
        }
        let offset = Vec3::from(camera.position) - Vec3::from(centred_landmark.landmark.centre);
        self.side.update(
            bearing::classify_side(offset, self.side.value),
            delta_seconds,
        );
    }
}
