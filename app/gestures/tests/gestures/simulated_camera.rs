//! A simulated handheld camera, with tremor, dropped frames and outlier poses.

use std::f32::consts::TAU;

use fastrand::Rng;
use picnic_gestures::{CameraPose, Landmark, Movement, MovementRecognizer};

use crate::paths::random_range;

pub type Vector = [f32; 3];

pub const STAGE_CENTRE: Vector = [0.0, 0.1, 0.0];

/// The intended camera pose, in spherical coordinates about `STAGE_CENTRE`.
#[derive(Clone, Copy)]
pub struct OrbitPose {
    pub distance: f32,
    /// Azimuth in degrees, from the front toward the right.
    pub azimuth: f32,
    /// Elevation above the table, in degrees.
    pub elevation: f32,
    /// The point on the optical axis.
    pub look_at: Vector,
}

pub const SEATED_POSE: OrbitPose = OrbitPose {
    distance: 1.2,
    azimuth: 0.0,
    elevation: 40.0,
    look_at: STAGE_CENTRE,
};

impl OrbitPose {
    pub fn to_camera_pose(self) -> CameraPose {
        let (azimuth, elevation) = (self.azimuth.to_radians(), self.elevation.to_radians());
        let direction = [
            azimuth.sin() * elevation.cos(),
            elevation.sin(),
            azimuth.cos() * elevation.cos(),
        ];
        let position = [0, 1, 2].map(|k| STAGE_CENTRE[k] + self.distance * direction[k]);
        let forward = [0, 1, 2].map(|k| self.look_at[k] - position[k]);
        let length = forward
            .iter()
            .map(|component| component * component)
            .sum::<f32>()
            .sqrt();
        CameraPose {
            position,
            forward: forward.map(|component| component / length),
        }
    }
}

pub struct SimulatedCamera {
    pub recognizer: MovementRecognizer,
    pub landmarks: Vec<Landmark>,
    pub rng: Rng,
    pub time: f64,
    seed: u64,
    pose: OrbitPose,
    frame_seconds: f32,
    /// The frequency and phase of the tremor in each coordinate of the pose.
    tremors: [(f32, f32); 6],
    /// No frame is dropped, untracked or an outlier before this time.
    next_fault_time: f64,
    movements: Vec<Movement>,
}

/// Returns cameras from 10 to 120 Hz that have each tracked one frame at `pose`.
pub fn create_cameras(pose: OrbitPose) -> impl Iterator<Item = SimulatedCamera> {
    // Seed 468 has an outlier pose during a short pass along one side. At 1488 and 3548 the tremor
    // aliases with the frame rate, so that two landmarks are centred alternately.
    (0..100).chain([468, 1488, 3548]).map(move |seed| {
        let mut rng = Rng::with_seed(seed);
        let time = rng.f64() * 1e5;
        let mut recognizer = MovementRecognizer::default();
        assert_eq!(
            recognizer.update(time, Some(pose.to_camera_pose()), &[]),
            []
        );
        SimulatedCamera {
            recognizer,
            landmarks: Vec::new(),
            frame_seconds: 1.0 / rng.choice([10.0, 15.0, 24.0, 30.0, 60.0, 120.0]).unwrap(),
            tremors: [0; 6].map(|_| (random_range(&mut rng, 0.7, 9.0), rng.f32())),
            rng,
            time,
            seed,
            pose,
            next_fault_time: time,
            movements: Vec::new(),
        }
    })
}

impl SimulatedCamera {
    /// Moves linearly, over `seconds`, to the current pose as modified by `update_pose`.
    pub fn move_to(&mut self, seconds: f32, update_pose: impl FnOnce(&mut OrbitPose)) -> &mut Self {
        let from = self.pose;
        update_pose(&mut self.pose);
        let (to, frame_count) = (self.pose, (seconds / self.frame_seconds).round());
        for frame_index in 1..=frame_count as u32 {
            let interpolate = |a: f32, b: f32| a + (b - a) * frame_index as f32 / frame_count;
            self.simulate_frame(OrbitPose {
                distance: interpolate(from.distance, to.distance),
                azimuth: interpolate(from.azimuth, to.azimuth),
                elevation: interpolate(from.elevation, to.elevation),
                look_at: [0, 1, 2].map(|k| interpolate(from.look_at[k], to.look_at[k])),
            });
        }
        self
    }

    pub fn hold_still(&mut self, seconds: f32) -> &mut Self {
        self.move_to(seconds, |_| ())
    }

    pub fn lose_tracking(&mut self, seconds: f32) -> &mut Self {
        for _ in 0..(seconds / self.frame_seconds).round() as u32 {
            self.time += f64::from(self.frame_seconds);
            self.submit_pose(None);
        }
        self
    }

    /// Asserts that the movements since the last call are `expected`.
    #[track_caller]
    pub fn assert_movements(&mut self, expected: &[Movement]) -> &mut Self {
        assert_eq!(self.movements, expected, "seed {}", self.seed);
        self.movements.clear();
        self
    }

    fn simulate_frame(&mut self, pose: OrbitPose) {
        self.time += f64::from(self.frame_seconds);
        let tremor = (self.tremors).map(|(hertz, phase)| {
            (TAU * ((self.time * f64::from(hertz)).fract() as f32 + phase)).sin()
        });
        let CameraPose { position, forward } = pose.to_camera_pose();
        let mut camera_pose = Some(CameraPose {
            position: [0, 1, 2].map(|k| position[k] + 0.015 * tremor[k]),
            forward: [0, 1, 2].map(|k| forward[k] + 0.02 * tremor[k + 3]),
        });
        if self.time > self.next_fault_time && self.rng.u8(..5) == 0 {
            self.next_fault_time = self.time + 0.4;
            let mut random_vector = || [0; 3].map(|_| random_range(&mut self.rng, -2.0, 2.0));
            let (position, forward) = (random_vector(), random_vector());
            match self.rng.u8(..3) {
                0 => return,
                1 => camera_pose = None,
                _ => camera_pose = Some(CameraPose { position, forward }),
            }
        }
        self.submit_pose(camera_pose);
    }

    pub fn submit_pose(&mut self, camera_pose: Option<CameraPose>) {
        (self.movements).extend(
            self.recognizer
                .update(self.time, camera_pose, &self.landmarks),
        );
    }
}

pub fn create_landmark(name: &str, centre: Vector, radius: f32) -> Landmark {
    Landmark {
        name: name.into(),
        centre,
        radius,
    }
}
