//! A simulated phone in landscape, 844 by 390 logical pixels, and its touch contacts.

use fastrand::Rng;
use picnic_gestures::TouchPhase::{Down, Move, Up};
use picnic_gestures::{Gesture, GestureRecognizer, Interaction, Shape, Target, TargetKind, Touch};

use crate::paths::{Point, offset_polar, random_range};

pub const BALL: Point = [420.0, 345.0];
pub const CUB: Point = [340.0, 130.0];
pub const BEAR: Point = [540.0, 140.0];
/// The only target that handles a long press.
pub const HIVE: Point = [690.0, 70.0];
pub const BACKGROUND: Point = [210.0, 250.0];
/// The background under the hand that holds the phone.
pub const EDGE: Point = [15.0, 200.0];
pub const VEE: [Point; 3] = [[0.0, 0.0], [60.0, 110.0], [120.0, 0.0]];

/// The events of one touch, in order.
pub struct Contact(pub Vec<Touch>);

impl Contact {
    pub fn down(id: u64, position: Point, time: f32) -> Self {
        Self(vec![Touch {
            id,
            phase: Down,
            position,
            time: time.into(),
        }])
    }

    pub fn last(&self) -> Touch {
        self.0[self.0.len() - 1]
    }

    /// Appends `Move` events along `path`, spread over `seconds`.
    pub fn move_along(mut self, path: &[Point], seconds: f32) -> Self {
        for &position in path {
            let time = self.last().time + f64::from(seconds) / path.len() as f64;
            self.0.push(Touch {
                phase: Move,
                position,
                time,
                ..self.last()
            });
        }
        self
    }

    /// Appends tremor, while drifting at `speed` pixels per second in `direction_turns`.
    pub fn drift(self, rng: &mut Rng, seconds: f32, speed: f32, direction_turns: f32) -> Self {
        let (origin, step_count) = (
            self.last().position,
            (seconds * random_range(rng, 5.0, 60.0)).ceil(),
        );
        let path: Vec<_> = (1..=step_count as u16)
            .map(|step| {
                offset_polar(
                    origin,
                    speed * seconds * f32::from(step) / step_count,
                    direction_turns,
                )
            })
            .map(|position| offset_polar(position, 3.0 * rng.f32(), rng.f32()))
            .collect();
        self.move_along(&path, seconds)
    }

    pub fn hold(self, rng: &mut Rng, seconds: f32) -> Self {
        self.drift(rng, seconds, 0.0, 0.0)
    }

    pub fn release(mut self) -> Self {
        self.0.push(Touch {
            phase: Up,
            ..self.last()
        });
        self
    }
}

pub struct SimulatedPhone {
    pub recognizer: GestureRecognizer,
    pub targets: Vec<Target>,
}

impl SimulatedPhone {
    pub fn new() -> Self {
        let mut phone = Self::with_presses_everywhere();
        phone.recognizer.set_expected_presses(&["hive"]);
        phone
    }

    pub fn with_presses_everywhere() -> Self {
        let target = |(name, centre, radius, kind): (&str, _, _, _)| Target {
            name: name.into(),
            centre,
            radius,
            kind,
            overlay: None,
        };
        let targets = [
            ("ball", BALL, 30.0, TargetKind::Throwable),
            ("cub", CUB, 30.0, TargetKind::Catcher),
            ("bear", BEAR, 45.0, TargetKind::Catcher),
            ("hive", HIVE, 8.0, TargetKind::Plain),
        ];
        Self {
            recognizer: GestureRecognizer::new(&[Shape {
                name: "vee".into(),
                examples: vec![VEE.to_vec()],
            }]),
            targets: targets.map(target).into(),
        }
    }

    /// Returns descriptions of the interactions from `contacts`, advancing one frame after each
    /// event.
    pub fn recognize_contacts(&mut self, contacts: &[Contact]) -> Vec<String> {
        self.recognize_with_observer(contacts, |_, _| ())
    }

    /// Like `recognize_contacts`, and passes each frame's time and gesture to `on_frame`.
    pub fn recognize_with_observer(
        &mut self,
        contacts: &[Contact],
        mut on_frame: impl FnMut(f64, Option<Gesture>),
    ) -> Vec<String> {
        let mut touches: Vec<_> = contacts.iter().flat_map(|contact| &contact.0).collect();
        touches.sort_by(|a, b| a.time.total_cmp(&b.time));
        let mut interactions = Vec::new();
        for &touch in touches {
            interactions.extend(self.recognizer.handle_touch(touch, &self.targets));
            interactions.extend(self.recognizer.advance(touch.time));
            on_frame(touch.time, self.recognizer.get_gesture(touch.time));
        }
        interactions.into_iter().map(format_interaction).collect()
    }
}

fn format_interaction(interaction: Interaction) -> String {
    let name = |name: Option<String>| name.unwrap_or("nothing".into());
    match interaction {
        Interaction::Tap { target, .. } => format!("tap {}", name(target)),
        Interaction::LongPress { target, .. } => format!("press {}", name(target)),
        Interaction::Throw { prop, catcher, .. } => format!("throw {prop} to {}", name(catcher)),
        Interaction::Stroke { shape, .. } => format!("draw {}", name(shape)),
        shake => format!("{shake:?}"),
    }
}
