use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use picnic_gestures::Interaction::{self, ShakeEnd, ShakeStart};
use picnic_gestures::{GestureRecognizer, RESTING_ACCELERATION, simulate_shake};

const SAMPLE_RATES: [u32; 7] = [10, 13, 25, 60, 100, 400, 2000];

/// Returns the events from five seconds of samples. `motion` runs from 1 s to 3 s, and receives the
/// time since its start.
fn simulate_motion(rate: u32, motion: impl Fn(f64) -> [f32; 3]) -> Vec<(f64, Interaction)> {
    replay_samples(
        iter_sample_times(rate, 5).map(|time| (time, motion((time - 1.0).clamp(0.0, 2.0)))),
    )
}

fn iter_sample_times(rate: u32, seconds: u32) -> impl Iterator<Item = f64> {
    (0..seconds * rate).map(move |step| f64::from(step) / f64::from(rate))
}

fn replay_samples(samples: impl Iterator<Item = (f64, [f32; 3])>) -> Vec<(f64, Interaction)> {
    let mut recognizer = GestureRecognizer::new(&[]);
    let mut events = Vec::new();
    for (time, sample) in samples {
        let interactions = [
            recognizer.handle_acceleration(time, sample),
            recognizer.advance(time),
        ];
        events.extend(
            interactions
                .into_iter()
                .flatten()
                .map(|interaction| (time, interaction)),
        );
    }
    events
}

fn assert_one_shake(rate: u32, motion: impl Fn(f64) -> [f32; 3]) {
    let events = simulate_motion(rate, motion);
    let [(start, ShakeStart), (end, ShakeEnd)] = events[..] else {
        panic!("expected [ShakeStart, ShakeEnd] at {rate} Hz; got {events:?}")
    };
    assert!(
        (1.0..1.65).contains(&start) && (3.0..3.75).contains(&end),
        "{events:?} at {rate} Hz"
    );
}

#[test]
fn detects_one_shake_in_any_direction_at_any_rate() {
    let mut rng = Rng::with_seed(1);
    for rate in SAMPLE_RATES {
        assert_one_shake(rate, |time| {
            if time % 2.0 == 0.0 {
                RESTING_ACCELERATION
            } else {
                simulate_shake(time)
            }
        });
        for _ in 0..20 {
            let (polar_angle, (sin, cos)) = (rng.f64() * PI, (rng.f64() * TAU).sin_cos());
            let direction = [
                polar_angle.sin() * cos,
                polar_angle.sin() * sin,
                polar_angle.cos(),
            ];
            let (hertz, amplitude) = (2.5 + 1.5 * rng.f64(), 14.0 + 25.0 * rng.f64());
            assert_one_shake(rate, |time| {
                let acceleration = amplitude * (TAU * hertz * time).sin() * f64::from(time < 2.0);
                [0, 1, 2].map(|axis| {
                    RESTING_ACCELERATION[axis] + (acceleration * direction[axis]) as f32
                })
            });
        }
    }
}

#[test]
fn ignores_walking_rotation_and_impact() {
    for rate in SAMPLE_RATES {
        let walk = |time: f64| {
            [
                1.5 * (TAU * time).sin() as f32,
                0.0,
                9.81 + 4.0 * (TAU * 2.0 * time).sin() as f32,
            ]
        };
        assert_eq!(simulate_motion(rate, walk), [], "walking at {rate} Hz");
        let turn_over = |time: f64| {
            let (sin, cos) = (PI * (time / 0.4).min(1.0)).sin_cos();
            [0.0, 9.81 * sin as f32, 9.81 * cos as f32]
        };
        assert_eq!(simulate_motion(rate, turn_over), [], "turning at {rate} Hz");
        let impact = |time: f64| {
            let ringing =
                70.0 * (-time * 50.0).exp() * (TAU * 40.0 * time).cos() * f64::from(time > 0.0);
            [0.0, 0.0, 9.81 + ringing as f32]
        };
        assert_eq!(simulate_motion(rate, impact), [], "knocking at {rate} Hz");
    }
}

#[test]
fn shake_ends_on_sample_timeout_or_clock_jump() {
    for later_time in [2.0, 1e12, -50.0] {
        let mut recognizer = GestureRecognizer::new(&[]);
        let times = (0..60).map(|step| f64::from(step) / 60.0);
        let events: Vec<_> = times
            .filter_map(|time| recognizer.handle_acceleration(time, simulate_shake(time)))
            .collect();
        assert_eq!(events, [ShakeStart]);
        assert_eq!(recognizer.handle_acceleration(1.0, [f32::NAN; 3]), None);
        assert_eq!(recognizer.advance(1.1), None);
        assert_eq!(recognizer.advance(later_time), Some(ShakeEnd));
        assert_eq!(recognizer.advance(later_time), None);
    }
}

fn random_range(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

/// Returns `reading` rotated about x, y and z in that order.
fn rotate_reading(mut reading: [f64; 3], angles: [f64; 3]) -> [f64; 3] {
    for (axis, (sin, cos)) in angles.map(f64::sin_cos).into_iter().enumerate() {
        let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
        (reading[a], reading[b]) = (
            reading[a] * cos - reading[b] * sin,
            reading[a] * sin + reading[b] * cos,
        );
    }
    reading
}

/// Returns the events from a z-up `motion`, on a phone in a random orientation. `to_timestamp` maps
/// each sample's time to its timestamp.
fn simulate_with_random_orientation(
    rng: &mut Rng,
    times: impl Iterator<Item = f64>,
    to_timestamp: impl Fn(f64) -> f64,
    motion: impl Fn(f64) -> [f64; 3],
) -> Vec<(f64, Interaction)> {
    let orientation = [0; 3].map(|_| TAU * rng.f64());
    replay_samples(times.map(|time| {
        (
            to_timestamp(time),
            rotate_reading(motion(time), orientation).map(|value| value as f32),
        )
    }))
}

/// A sideways shake from 1 s to 4 s.
fn create_sideways_shake(amplitude: f64, hertz: f64) -> impl Fn(f64) -> [f64; 3] {
    move |time| {
        let acceleration = amplitude * (TAU * hertz * (time - 1.0)).sin();
        [
            acceleration * f64::from((1.0..4.0).contains(&time)),
            0.0,
            9.81,
        ]
    }
}

/// Returns a vertical bounce with a sharp footfall at each step, and some sway.
fn create_running_motion(amplitude: f64, hertz: f64) -> impl Fn(f64) -> [f64; 3] {
    move |time| {
        let step = TAU * hertz * time;
        let bounce = step.sin() - 0.25 * (2.0 * step).cos();
        let sway = [0.25 * (step / 2.0).sin(), 0.2 * step.cos()];
        [
            amplitude * sway[0],
            amplitude * sway[1],
            9.81 + amplitude * bounce,
        ]
    }
}

#[track_caller]
fn assert_shake_ends_at_four_seconds(events: &[(f64, Interaction)], latest_start: f64) {
    let [(start, ShakeStart), (end, ShakeEnd)] = events[..] else {
        panic!("{events:?}")
    };
    assert!(
        (1.0..latest_start).contains(&start) && (3.9..5.0).contains(&end),
        "{events:?}"
    );
}

#[test]
fn detects_weak_low_frequency_shake() {
    let mut rng = Rng::with_seed(2);
    for rate in SAMPLE_RATES {
        for _ in 0..10 {
            let shake = create_sideways_shake(
                random_range(&mut rng, 5.5, 8.0),
                random_range(&mut rng, 1.2, 2.5),
            );
            let events = simulate_with_random_orientation(
                &mut rng,
                iter_sample_times(rate, 6),
                |time| time,
                shake,
            );
            assert_shake_ends_at_four_seconds(&events, 3.0);
        }
    }
}

#[test]
fn detects_shake_with_jittered_samples() {
    let mut rng = Rng::with_seed(3);
    for rate in SAMPLE_RATES {
        for _ in 0..10 {
            let add_jitter = |time| time + 0.9 * rng.f64() / f64::from(rate);
            let times: Vec<_> = iter_sample_times(rate, 6).map(add_jitter).collect();
            let shake = create_sideways_shake(12.0, random_range(&mut rng, 2.0, 4.0));
            let events =
                simulate_with_random_orientation(&mut rng, times.into_iter(), |time| time, shake);
            assert_shake_ends_at_four_seconds(&events, 2.5);
        }
    }
}

#[test]
fn detects_shake_with_batched_timestamps() {
    let mut rng = Rng::with_seed(4);
    for batch_seconds in [1.0 / 60.0, 0.1, 0.25] {
        // Timestamps in a batch are equal, or differ by the time taken to handle each sample.
        for spread in [0.0, 1e-3] {
            let to_timestamp = |time: f64| {
                (time / batch_seconds).ceil() * batch_seconds * (1.0 - spread) + time * spread
            };
            // At 4 Hz, each 0.25-second batch starts at the same phase of the shake.
            for hertz in [2.0, 3.0, 4.0, 5.0] {
                let shake = create_sideways_shake(12.0, hertz);
                let events = simulate_with_random_orientation(
                    &mut rng,
                    iter_sample_times(100, 6),
                    to_timestamp,
                    shake,
                );
                assert_shake_ends_at_four_seconds(&events, 2.5);
            }
            let events = simulate_with_random_orientation(
                &mut rng,
                iter_sample_times(100, 6),
                to_timestamp,
                create_running_motion(5.0, 2.7),
            );
            assert_eq!(events, [], "running in batches of {batch_seconds} s");
        }
    }
}

#[test]
fn running_neither_starts_nor_sustains_shake() {
    let mut rng = Rng::with_seed(5);
    for rate in SAMPLE_RATES {
        for _ in 0..10 {
            let run = create_running_motion(
                random_range(&mut rng, 4.0, 6.5),
                random_range(&mut rng, 2.2, 3.2),
            );
            let events = simulate_with_random_orientation(
                &mut rng,
                iter_sample_times(rate, 6),
                |time| time,
                &run,
            );
            assert_eq!(events, [], "at {rate} Hz");
            let shake = create_sideways_shake(15.0, 3.0);
            let shake_then_run = |time| if time < 4.0 { shake(time) } else { run(time) };
            let events = simulate_with_random_orientation(
                &mut rng,
                iter_sample_times(rate, 8),
                |time| time,
                shake_then_run,
            );
            assert!(
                matches!(events[..], [(_, ShakeStart), (4.0..6.5, ShakeEnd)]),
                "{events:?} at {rate} Hz"
            );
        }
    }
}

#[test]
fn ignores_repeated_impacts_on_table() {
    let mut rng = Rng::with_seed(6);
    for rate in [60, 100, 400, 2000] {
        for _ in 0..10 {
            let (seconds, force) = (
                random_range(&mut rng, 0.5, 0.9),
                random_range(&mut rng, 20.0, 80.0),
            );
            let impact = |elapsed: f64| {
                let ringing = (-40.0 * elapsed.abs()).exp() * (TAU * 35.0 * elapsed).cos();
                force * ringing * f64::from(elapsed > 0.0)
            };
            let lay_down = |time: f64| {
                let progress = ((time - 1.0) / seconds).clamp(0.0, 1.0);
                let (acceleration, tilt) = (
                    4.0 * (TAU * progress).sin(),
                    0.6 + 0.6 * (PI * progress).cos(),
                );
                let impact_acceleration =
                    impact(time - 1.0 - seconds) + 0.6 * impact(time - 1.12 - seconds);
                rotate_reading(
                    [
                        0.3 * impact_acceleration,
                        0.7 * acceleration,
                        9.81 - acceleration + impact_acceleration,
                    ],
                    [tilt, 0.0, 0.0],
                )
            };
            let events = simulate_with_random_orientation(
                &mut rng,
                iter_sample_times(rate, 6),
                |time| time,
                lay_down,
            );
            assert_eq!(events, [], "at {rate} Hz");
        }
    }
}

#[test]
fn ignores_slow_panning() {
    let mut rng = Rng::with_seed(7);
    for rate in SAMPLE_RATES {
        for _ in 0..10 {
            let (max_angle, hertz) = (
                random_range(&mut rng, 0.3, 0.8),
                random_range(&mut rng, 0.3, 0.7),
            );
            let pan = |time: f64| {
                rotate_reading(
                    [0.0, 0.0, 9.81],
                    [max_angle * (TAU * hertz * time).sin(), 0.0, 0.0],
                )
            };
            let events = simulate_with_random_orientation(
                &mut rng,
                iter_sample_times(rate, 6),
                |time| time,
                pan,
            );
            assert_eq!(events, [], "at {rate} Hz");
        }
    }
}

#[test]
fn detects_shake_perpendicular_to_preceding_acceleration() {
    let mut rng = Rng::with_seed(8);
    for rate in SAMPLE_RATES {
        let shake = create_sideways_shake(12.0, 3.0);
        let nudge_then_shake = |time: f64| {
            let [x, _, z] = shake(time);
            [x, 5.0 * f64::from((0.5..0.65).contains(&time)), z]
        };
        let events = simulate_with_random_orientation(
            &mut rng,
            iter_sample_times(rate, 6),
            |time| time,
            nudge_then_shake,
        );
        assert_shake_ends_at_four_seconds(&events, 1.65);
    }
}
