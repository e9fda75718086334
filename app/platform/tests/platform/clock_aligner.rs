use picnic_platform::ClockAligner;

const FRAME_SECONDS: f64 = 1.0 / 30.0;
const MIN_LATENCY_SECONDS: f64 = 0.05;

#[test]
fn removes_arrival_jitter_for_any_origin_and_drift() {
    for seed in 0..100 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (origin, rate) = (2e5 * rng.f64() - 1e5, 1.0 + 2e-4 * (rng.f64() - 0.5));
        let (mut aligner, mut previous_seconds) = (ClockAligner::default(), 0.0);
        for frame_index in 0..9000 {
            let true_seconds = f64::from(frame_index) * FRAME_SECONDS;
            let arrival_seconds = true_seconds + MIN_LATENCY_SECONDS + 0.02 * rng.f64();
            let seconds = aligner.align_timestamp(origin + rate * true_seconds, arrival_seconds);
            let error = seconds - true_seconds - MIN_LATENCY_SECONDS;
            assert!(previous_seconds < seconds && seconds <= arrival_seconds + 1e-9);
            assert!(
                frame_index < 150 || error.abs() < 0.003,
                "seed {seed}, frame {frame_index}: error of {error} s"
            );
            previous_seconds = seconds;
        }
    }
}

#[test]
fn follows_a_source_that_restarts_pauses_or_jumps() {
    for jump_seconds in [-1000.0, -2.0, 2.0, 1000.0] {
        let mut aligner = ClockAligner::default();
        for frame_index in 0..20 {
            // The frames stop for 3 s before the jump.
            let (gap, jump) = match frame_index {
                ..10 => (0.0, 0.0),
                _ => (3.0, jump_seconds),
            };
            let arrival_seconds = f64::from(frame_index) * FRAME_SECONDS + gap;
            let seconds = aligner.align_timestamp(arrival_seconds + 50.0 + jump, arrival_seconds);
            assert!(
                (seconds - arrival_seconds).abs() < 1e-6,
                "jump of {jump_seconds} s, frame {frame_index}: {seconds}"
            );
        }
    }
}

#[test]
fn a_source_without_timestamps_gets_arrival_times() {
    let mut aligner = ClockAligner::default();
    for arrival_seconds in [5.0, 5.04, 5.06, 5.11] {
        assert_eq!(
            aligner.align_timestamp(0.0, arrival_seconds),
            arrival_seconds
        );
    }
}
