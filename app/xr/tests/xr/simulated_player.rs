//! A simulated player at a table, with hand tremor.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3};
use picnic_gestures::{GestureRecognizer, Interaction, Shape, Target, TargetKind, Touch};
use picnic_xr::{Hand, Headset, PointerTarget, Pose, TrackedBody};

pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

/// Each object's name, centre and radius, in mat widths.
pub const OBJECTS: [(&str, Vec3, f32); 4] = [
    ("big", Vec3::new(-0.3, 0.17, 0.0), 0.16),
    ("small", Vec3::new(0.3, 0.15, -0.05), 0.135),
    ("hive", Vec3::new(0.0, 0.09, -0.27), 0.085),
    ("sprout", Vec3::new(0.02, 0.06, 0.24), 0.06),
];
/// The tray's slots, in logical pixels.
pub const SLOTS: [(&str, Vec2); 3] = [
    ("ball", Vec2::new(509.0, 646.0)),
    ("honey", Vec2::new(640.0, 646.0)),
    ("kite", Vec2::new(771.0, 646.0)),
];
const SLOT_RADIUS: f32 = 55.0;

/// Returns shapes in a square 2 units across, with y down.
pub fn build_shapes() -> Vec<Shape> {
    let outline = |name: &str, corner_count: u8, turns_per_corner: f32| {
        let corner = |n| Vec2::from_angle(TAU * (turns_per_corner * f32::from(n) - 0.25)).into();
        (name.to_owned(), (0..=corner_count).map(corner).collect())
    };
    let roof = vec![[-1.0, 1.0], [0.0, -1.0], [1.0, 1.0]];
    let valley = vec![[-1.0, -1.0], [0.0, 1.0], [1.0, -1.0]];
    let named_paths = [
        outline("circle", 24, 1.0 / 24.0),
        outline("triangle", 3, 1.0 / 3.0),
        outline("star", 5, 0.4),
        ("roof".to_owned(), roof),
        ("valley".to_owned(), valley),
    ];
    let shape = |(name, example)| Shape {
        name,
        examples: vec![example],
    };
    named_paths.map(shape).into()
}

pub fn create_facing_pose(position: Vec3, point: Vec3) -> Pose {
    let rotation = Quat::look_at_rh(position, point, Vec3::Y).inverse();
    Pose { position, rotation }
}

/// Maps `fraction` from 0 to 1 onto the minimum-jerk profile of an arm movement.
pub fn ease_minimum_jerk(fraction: f32) -> f32 {
    fraction.powi(3) * (10.0 - 15.0 * fraction + 6.0 * fraction * fraction)
}

pub struct SimulatedPlayer {
    pub rng: Rng,
    pub headset: Headset,
    /// The intended poses. The headset receives them with tremor and noise.
    pub body: TrackedBody,
    pub touches: Vec<Touch>,
    recognizer: GestureRecognizer,
    interactions: Vec<Interaction>,
    time: f64,
    frame_rate: f32,
}

impl SimulatedPlayer {
    /// Returns a player at a random position and heading, with the right hand on a table, and that
    /// point of the table.
    pub fn with_mat_in_hand(seed: u64) -> (Self, Vec3) {
        let mut rng = Rng::with_seed(seed);
        let mut player = Self {
            frame_rate: [60.0, 72.0, 90.0, 120.0][rng.usize(..4)],
            rng,
            headset: Headset::default(),
            body: TrackedBody::default(),
            touches: Vec::new(),
            recognizer: GestureRecognizer::new(&build_shapes()),
            interactions: Vec::new(),
            time: 0.0,
        };
        let head = player.random_vector(2.0);
        let rotation = Quat::from_rotation_y(player.random_range(0.0, TAU));
        let table = head + rotation * Vec3::new(0.05, -player.random_range(0.3, 0.5), -0.35);
        let lap = head + rotation * Vec3::new(-0.2, -0.65, -0.05);
        let hand = |position| {
            let aim = create_facing_pose(position, position + rotation * Vec3::NEG_Z);
            Some(Hand { aim, squeeze: 0.0 })
        };
        player.body = TrackedBody {
            head: Some(create_facing_pose(head, table)),
            hands: [hand(lap), hand(table + 0.04 * Vec3::Y)],
        };
        player.wait_seconds(0.8);
        (player, table)
    }

    /// Returns a player who has placed the mat and faces its front edge.
    pub fn with_mat_placed(seed: u64) -> Self {
        let (mut player, _) = Self::with_mat_in_hand(seed);
        player.pinch_for(RIGHT, 0.2);
        player.walk_to(0.0);
        player
    }

    pub fn random_range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.rng.f32()
    }

    pub fn random_vector(&mut self, max_component: f32) -> Vec3 {
        Vec3::from([0; 3].map(|_| self.random_range(-max_component, max_component)))
    }

    pub fn hand_mut(&mut self, side: usize) -> &mut Hand {
        self.body.hands[side].as_mut().unwrap()
    }

    pub fn head(&self) -> Pose {
        self.body.head.unwrap()
    }

    pub fn to_room_position(&self, stage_position: Vec3) -> Vec3 {
        (self.headset.stage_from_room().inverse()).transform_point3(stage_position)
    }

    /// Returns the room position of the object or slot called `name`.
    pub fn find_position(&self, name: &str) -> Vec3 {
        let objects = OBJECTS.iter().map(|entry| (entry.0, entry.1));
        let slots = (SLOTS.iter()).map(|entry| (entry.0, self.headset.panel().unproject(entry.1)));
        self.to_room_position(
            objects
                .chain(slots)
                .find(|entry| entry.0 == name)
                .unwrap()
                .1,
        )
    }

    /// Moves around the table to `turns` from its front, with both hands in front of the chest.
    pub fn walk_to(&mut self, turns: f32) {
        let centre = self.to_room_position(Vec3::ZERO);
        let side = Quat::from_rotation_y(TAU * turns)
            * (self.to_room_position(Vec3::Z) - centre).normalize();
        let height = self.random_range(0.4, 0.6);
        let head = centre + side * self.random_range(0.55, 0.8) + Vec3::Y * height;
        let right = Vec3::Y.cross(side);
        let hand = |lateral_offset: f32| {
            let position = head + lateral_offset * right - 0.12 * side - 0.25 * Vec3::Y;
            let aim = create_facing_pose(position, position - side);
            Some(Hand { aim, squeeze: 0.0 })
        };
        let (from, head, hands) = (
            self.body,
            create_facing_pose(head, centre),
            [hand(-0.17), hand(0.17)],
        );
        self.run_frames(2.0, |body, fraction| {
            body.head = Some(interpolate_pose(
                from.head.unwrap(),
                head,
                ease_minimum_jerk(fraction),
            ));
            for side in [LEFT, RIGHT] {
                let (from, to) = (from.hands[side].unwrap(), hands[side].unwrap());
                body.hands[side].as_mut().unwrap().aim =
                    interpolate_pose(from.aim, to.aim, ease_minimum_jerk(fraction));
            }
        });
        self.wait_seconds(1.0);
    }

    pub fn move_hand(&mut self, side: usize, to: Pose, seconds: f32) {
        let from = self.hand_mut(side).aim;
        self.run_frames(seconds, |body, fraction| {
            body.hands[side].as_mut().unwrap().aim =
                interpolate_pose(from, to, ease_minimum_jerk(fraction));
        });
    }

    /// Turns the wrist toward a point in the room.
    pub fn point_at(&mut self, side: usize, point: Vec3, seconds: f32) {
        let position = self.hand_mut(side).aim.position;
        self.move_hand(side, create_facing_pose(position, point), seconds);
    }

    /// Ramps the squeeze value, which disturbs the aim by two degrees.
    pub fn set_squeeze(&mut self, side: usize, to: f32) {
        let from = *self.hand_mut(side);
        let disturbance =
            Quat::from_axis_angle(self.random_vector(1.0).normalize(), 2_f32.to_radians());
        self.run_frames(0.08, |body, fraction| {
            let hand = body.hands[side].as_mut().unwrap();
            hand.squeeze = from.squeeze + (to - from.squeeze) * fraction;
            hand.aim.rotation = Quat::IDENTITY.slerp(disturbance, fraction) * from.aim.rotation;
        });
    }

    pub fn pinch_for(&mut self, side: usize, seconds: f32) {
        self.set_squeeze(side, 1.0);
        self.wait_seconds(seconds);
        self.set_squeeze(side, 0.0);
    }

    /// Points at the object or slot called `name`, and holds for 0.15 seconds.
    pub fn aim_at(&mut self, side: usize, name: &str) {
        self.point_at(side, self.find_position(name), 0.6);
        self.wait_seconds(0.15);
    }

    pub fn wait_seconds(&mut self, seconds: f32) {
        self.run_frames(seconds, |_, _| {});
    }

    /// Simulates `seconds` of frames. `update_body` receives the elapsed fraction.
    pub fn run_frames(&mut self, seconds: f32, mut update_body: impl FnMut(&mut TrackedBody, f32)) {
        let frame_count = (seconds * self.frame_rate).ceil() as u16;
        for frame in 1..=frame_count {
            update_body(&mut self.body, f32::from(frame) / f32::from(frame_count));
            self.simulate_frame();
        }
    }

    /// Returns descriptions of the interactions since the last call.
    pub fn take_interactions(&mut self) -> Vec<String> {
        let name = |name: Option<String>| name.unwrap_or("nothing".into());
        let format_interaction = |interaction| match interaction {
            Interaction::Tap { target, .. } => format!("tap {}", name(target)),
            Interaction::LongPress { target, .. } => format!("press {}", name(target)),
            Interaction::Throw { prop, catcher, .. } => {
                format!("throw {prop} to {}", name(catcher))
            }
            Interaction::Stroke { shape, .. } => format!("draw {}", name(shape)),
            Interaction::PendingStroke { .. } => "pending stroke".into(),
            Interaction::ShakeStart => "shake".into(),
            Interaction::ShakeEnd => "calm".into(),
        };
        self.interactions
            .drain(..)
            .map(format_interaction)
            .collect()
    }

    fn simulate_frame(&mut self) {
        self.time += f64::from(self.random_range(0.9, 1.1) / self.frame_rate);
        let mut observed = self.body;
        // Tremor of half a degree at 9 Hz, and a millimetre of noise.
        let tremor = Vec2::from_angle(TAU * 9.0 * self.time as f32) * 0.5_f32.to_radians();
        for hand in observed.hands.iter_mut().flatten() {
            hand.aim.rotation *= Quat::from_scaled_axis(tremor.extend(0.0));
            hand.aim.position += self.random_vector(0.001);
        }
        let objects = OBJECTS.map(|(_, centre, radius)| PointerTarget::OnStage { centre, radius });
        let slots = SLOTS.map(|(_, centre)| PointerTarget::OnPanel {
            centre,
            radius: SLOT_RADIUS,
        });
        let input = (self.headset).update(self.time, &observed, &[&objects[..], &slots].concat());

        let targets = self.build_touch_targets();
        for &touch in &input.touches {
            self.interactions
                .extend(self.recognizer.handle_touch(touch, &targets));
        }
        if let Some(acceleration) = input.acceleration {
            (self.interactions)
                .extend(self.recognizer.handle_acceleration(self.time, acceleration));
        }
        self.interactions.extend(self.recognizer.advance(self.time));
        self.touches.extend(input.touches);
    }

    fn build_touch_targets(&self) -> Vec<Target> {
        let panel = self.headset.panel();
        let target = |name: &str, centre: Vec2, radius, kind| Target {
            name: name.to_owned(),
            centre: centre.into(),
            radius,
            kind,
            overlay: None,
        };
        let objects = OBJECTS.map(|(name, centre, radius)| {
            let depth = (centre - panel.camera_position).dot(panel.rotation * Vec3::NEG_Z);
            let kind = match name {
                "big" | "small" => TargetKind::Catcher,
                _ => TargetKind::Plain,
            };
            target(
                name,
                panel.project(centre),
                radius * panel.focal_length / depth,
                kind,
            )
        });
        let slots =
            SLOTS.map(|(name, centre)| target(name, centre, SLOT_RADIUS, TargetKind::Throwable));
        objects.into_iter().chain(slots).collect()
    }
}

fn interpolate_pose(from: Pose, to: Pose, fraction: f32) -> Pose {
    Pose {
        position: from.position.lerp(to.position, fraction),
        rotation: from.rotation.slerp(to.rotation, fraction),
    }
}
