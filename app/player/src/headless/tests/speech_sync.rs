//! Mouths stay in time with the sound, which plays on through a stalled frame.

use std::time::Duration;

use super::test_app::TestApp;
use crate::scene::LipSync;

/// Returns the mouth's loudness in each frame, from 0.5 s into a line. That half second is one
/// frame if `has_stall` is true.
fn record_loudness(has_stall: bool) -> Vec<f32> {
    let mut app = TestApp::with_bears(1);
    while !app.get_transcript().contains("And I'm Pip") {
        assert!(app.elapsed_seconds() < 30.0, "{}", app.get_transcript());
        app.step_frame();
    }
    if has_stall {
        app.headless.set_frame_duration(Duration::from_millis(500));
        app.step_frame();
        app.headless.start_clock();
    } else {
        app.run_for(0.5);
    }
    let read_next_frame = |_| {
        app.step_frame();
        app.resource::<LipSync>().loudness
    };
    (0..20).map(read_next_frame).collect()
}

#[test]
fn mouth_stays_in_time_after_stalled_frame() {
    let (expected, actual) = (record_loudness(false), record_loudness(true));
    assert!(
        expected.iter().any(|&loudness| loudness > 0.5),
        "{expected:?}"
    );
    for (expected, actual) in expected.iter().zip(&actual) {
        assert!((expected - actual).abs() < 0.02, "{actual}, not {expected}");
    }
}
