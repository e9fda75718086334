//! Tracking with a real camera's distortions, on bent paper, and while the mat is out of view.

use std::ops::Range;

use picnic_vision::{ImuSample, TrackingResult};

use crate::room_fixture::{
    FOCAL_LENGTH, FRAME_HEIGHT, HAND_HELD, READOUT_SECONDS, Take, ease, track_frames,
};

const FEET: [[f32; 3]; 3] = [[-0.35, 0.2, 0.0], [0.0, 0.0, 0.0], [0.35, -0.2, 0.0]];
const HEADS: [[f32; 3]; 3] = [[-0.35, 0.2, -0.35], [0.0, 0.0, -0.35], [0.35, -0.2, -0.35]];
/// A point that is in the middle of the frame during `LOOK_ASIDE`.
const BESIDE_MAT: [[f32; 3]; 1] = [[1.9, 0.6, -0.5]];

/// The phone turns aside at frame 30, stays until frame 75, and is back at frame 96.
pub const LOOK_ASIDE: Take = Take {
    pan: |time| 1.2 * (ease(time, 1.0, 1.7) - ease(time, 2.5, 3.2)),
    ..HAND_HELD
};

/// Returns the largest error of `points` over `frames`, which is infinite if one has no anchor.
fn find_max_error(
    take: &Take,
    results: &[TrackingResult],
    frames: Range<usize>,
    points: &[[f32; 3]],
) -> f64 {
    frames
        .map(|index| {
            take.measure_error(index, &results[index], points)
                .unwrap_or(f64::INFINITY)
        })
        .fold(0.0, f64::max)
}

#[test]
fn estimates_rolling_shutter_and_lens_with_or_without_imu() {
    let take = Take {
        tremor: |_| 0.04,
        ..HAND_HELD
    };
    let frames = take.render_frames(40);
    for samples in [take.simulate_imu(40), Vec::new()] {
        let results = track_frames(&frames, &samples);
        let error = find_max_error(&take, &results, 15..40, &HEADS);
        assert!(error < 0.7, "{error} px with {} samples", samples.len());
        let (focal_length, distortion) = (
            f64::from(results[39].focal_length),
            results[39].anchor.unwrap().distortion,
        );
        let readout_seconds =
            f64::from(distortion.readout[1]) * f64::from(FRAME_HEIGHT) / focal_length;
        assert!(
            (readout_seconds - READOUT_SECONDS).abs() < 0.002,
            "{readout_seconds}"
        );
        assert!(
            (distortion.radial + 0.05).abs() < 0.01,
            "{}",
            distortion.radial
        );
        assert!(
            (focal_length / FOCAL_LENGTH - 1.0).abs() < 0.01,
            "{focal_length}"
        );
    }
}

#[test]
fn toys_stand_on_folded_paper_as_it_is_pressed_flat() {
    let take = Take {
        fold_height: |time| 0.04 * (1.0 - ease(time, 1.0, 1.5)),
        ..HAND_HELD
    };
    let results = take.track_with_imu(90);
    for (frames, expected_height) in [(10..30, 0.04), (75..90, 0.0)] {
        let error = find_max_error(&take, &results, frames.clone(), &FEET);
        assert!(error < 0.6, "{error} px in frames {frames:?}");
        let field = results[frames.end - 1].anchor.unwrap().height_field;
        let height = field.sample_height([0.0, 0.0]) - field.sample_height([0.5, 0.0]);
        assert!(
            (height - expected_height).abs() < 0.004,
            "{height} in frames {frames:?}"
        );
    }
}

#[test]
fn stage_stays_in_room_while_phone_looks_aside() {
    let frames = LOOK_ASIDE.render_frames(125);
    for (samples, max_error) in [(LOOK_ASIDE.simulate_imu(125), 10.0), (Vec::new(), 25.0)] {
        let results = track_frames(&frames, &samples);
        assert!(results[52..75].iter().all(|result| result.poses == [None]));
        let error = find_max_error(&LOOK_ASIDE, &results, 52..75, &BESIDE_MAT);
        assert!(
            0.0 < error && error < max_error,
            "{error} px with {} samples",
            samples.len()
        );
        let error = find_max_error(&LOOK_ASIDE, &results, 115..125, &HEADS);
        assert!(
            error < 1.0,
            "{error} px after the return, with {} samples",
            samples.len()
        );
    }
}

#[test]
fn imu_carries_stage_under_thumb_and_returns_without_jump() {
    let take = Take {
        is_lens_covered: |time| (2.0..3.0).contains(&time),
        ..HAND_HELD
    };
    let results = take.track_with_imu(120);
    assert!(results[60..90].iter().all(|result| result.poses == [None]));
    let errors: Vec<f64> = (10..120)
        .map(|index| find_max_error(&take, &results, index..index + 1, &HEADS))
        .collect();
    assert!(errors.iter().all(|&error| error < 15.0), "{errors:.1?}");
    assert!(
        errors.array_windows().all(|[a, b]| (a - b).abs() < 1.5),
        "{errors:.1?}"
    );
    assert!(errors[errors.len() - 1] < 0.5, "{errors:.1?}");
}

#[test]
fn imu_carries_stage_through_shake() {
    // The fixture has no motion blur, so a covered lens stands for the frames that it would spoil.
    let take = Take {
        tremor: |time| 0.015 + 0.2 * (ease(time, 1.5, 1.8) - ease(time, 2.7, 3.0)),
        is_lens_covered: |time| (2.0..2.5).contains(&time),
        ..HAND_HELD
    };
    let results = take.track_with_imu(110);
    for (frames, max_error) in [(10..60, 1.0), (60..100, 10.0), (100..110, 1.0)] {
        let error = find_max_error(&take, &results, frames.clone(), &HEADS);
        assert!(error < max_error, "{error} px in frames {frames:?}");
    }
}

#[test]
fn covered_lens_loses_tracking_rather_than_fixing_stage_to_screen() {
    let take = Take {
        is_lens_covered: |time| time >= 1.0,
        ..HAND_HELD
    };
    let frames = take.render_frames(200);
    assert!(
        track_frames(&frames, &[])[30..]
            .iter()
            .all(|result| result.anchor.is_none())
    );

    let results = track_frames(&frames, &take.simulate_imu(200));
    let confidences: Vec<f32> = (results[30..].iter())
        .map(|result| result.anchor.map_or(0.0, |anchor| anchor.confidence))
        .collect();
    assert!(confidences.is_sorted_by(|a, b| a >= b), "{confidences:?}");
    assert!(
        confidences
            .iter()
            .any(|&confidence| 0.0 < confidence && confidence < 1.0),
        "{confidences:?}"
    );
    assert_eq!((confidences[20], results[199].anchor), (1.0, None));
}

#[test]
fn slid_mat_takes_stage_along() {
    let take = Take {
        slide: |time| ease(time, 1.0, 2.0),
        ..HAND_HELD
    };
    let frames = take.render_frames(75);
    for samples in [take.simulate_imu(75), Vec::new()] {
        let error = find_max_error(&take, &track_frames(&frames, &samples), 10..75, &HEADS);
        assert!(error < 1.5, "{error} px with {} samples", samples.len());
    }
}

#[test]
fn removed_mat_loses_its_stage() {
    let take = Take {
        is_mat_present: |time| time < 1.0,
        ..HAND_HELD
    };
    let results = take.track_with_imu(130);
    assert!(find_max_error(&take, &results, 31..100, &HEADS) < 5.0);
    assert_eq!(results[129].anchor, None);
}

/// Returns `samples` with a random fault in their axes, unit, clock, continuity or content.
fn corrupt_samples(
    samples: &[ImuSample],
    fault_index: usize,
    rng: &mut fastrand::Rng,
) -> Vec<ImuSample> {
    let mut axes = [0, 1, 2];
    rng.shuffle(&mut axes);
    let signs = [(); 3].map(|()| if rng.bool() { 1.0 } else { -1.0 });
    let (factor, onset) = (60f32.powf(2.0 * rng.f32() - 1.0), 0.5 + rng.f64());
    let corrupt_sample = |&(mut sample): &ImuSample| {
        let (time, rates) = (sample.timestamp_seconds, sample.angular_velocity);
        let remapped_rates = [0, 1, 2].map(|axis| signs[axis] * rates[axes[axis]]);
        match fault_index {
            0 => sample.angular_velocity = remapped_rates,
            1 => sample.angular_velocity = rates.map(|rate| rate * factor),
            2 => sample.timestamp_seconds -= onset,
            3 if time % onset < 0.25 => return None,
            4 => sample.angular_velocity = [(); 3].map(|()| factor * (rng.f32() - 0.5)),
            5 if time > onset => (sample.angular_velocity, sample.acceleration) = (signs, [0.0; 3]),
            6 if time > onset => sample.angular_velocity = remapped_rates,
            7 => sample.acceleration = remapped_rates.map(|rate| rate * 1e6),
            8 if time > onset => sample.angular_velocity = [f32::NAN, f32::INFINITY, f32::MAX],
            _ => {}
        }
        Some(sample)
    };
    samples.iter().filter_map(corrupt_sample).collect()
}

#[test]
fn faulty_imu_is_no_worse_than_camera_alone() {
    let take = Take {
        tremor: |_| 0.03,
        ..HAND_HELD
    };
    let (frames, samples) = (take.render_frames(60), take.simulate_imu(60));
    let measure_rms_error = |samples: &[ImuSample]| {
        let results = track_frames(&frames, samples);
        let squared_errors =
            (10..60).map(|index| find_max_error(&take, &results, index..index + 1, &HEADS).powi(2));
        (squared_errors.sum::<f64>() / 50.0).sqrt()
    };
    let camera_error = measure_rms_error(&[]);
    let mut rng = fastrand::Rng::with_seed(3);
    for fault_index in 0..9 {
        let error = measure_rms_error(&corrupt_samples(&samples, fault_index, &mut rng));
        assert!(
            error < camera_error + 0.1,
            "fault {fault_index}: {error} px; the camera alone has {camera_error}"
        );
    }
}

#[test]
fn gyroscope_with_other_axes_and_unit_is_used() {
    let take = Take {
        is_lens_covered: |time| time >= 1.5,
        ..HAND_HELD
    };
    let mut samples = take.simulate_imu(55);
    for sample in &mut samples {
        let [x, y, z] = sample.angular_velocity.map(f32::to_degrees);
        sample.angular_velocity = [z, -x, y];
    }
    let error = find_max_error(
        &take,
        &track_frames(&take.render_frames(55), &samples),
        45..55,
        &HEADS,
    );
    assert!(error < 4.0, "{error}");
}
