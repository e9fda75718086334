//! Tunes, and music under speech.

use picnic_audio::{Clip, Tune, create_mixer};

use crate::analysis::{
    OUTPUT_RATE, measure_amplitude, measure_max_curvature, measure_peak, measure_rms, render_frames,
};
use crate::decoding::encode_wav;

const FRAMES_PER_TENTH: usize = OUTPUT_RATE as usize / 10;

/// Returns a one-second sine tone at `hertz`.
fn create_tone(hertz: f64) -> Clip {
    Clip::decode(&encode_wav(24_000, |angle| (hertz * angle).sin())).unwrap()
}

#[test]
fn music_ducks_holds_between_lines_and_releases() {
    let (mut controller, mut mixer) = create_mixer(OUTPUT_RATE);
    controller.play_music(&create_tone(300.0));
    let mut samples = render_frames(&mut mixer, 10 * FRAMES_PER_TENTH, 1);
    controller.play_effect(&create_tone(500.0), 0.0);
    samples.extend(render_frames(&mut mixer, 10 * FRAMES_PER_TENTH, 1));
    for tenths in [14, 40] {
        controller.play_speech(&create_tone(500.0), 0.0);
        samples.extend(render_frames(&mut mixer, tenths * FRAMES_PER_TENTH, 1));
    }
    let music_levels: Vec<_> = samples
        .chunks(FRAMES_PER_TENTH)
        .map(|block| measure_amplitude(block, 300.0))
        .collect();
    let unducked_level = music_levels[8];
    assert!(
        music_levels[0] < 0.1 * unducked_level,
        "music should fade in"
    );
    assert!(
        music_levels[15] > 0.95 * unducked_level,
        "an effect should not duck the music"
    );
    assert!(
        music_levels[22..45]
            .iter()
            .all(|level| (0.2..0.4).contains(&(level / unducked_level))),
        "{music_levels:?}"
    );
    assert!(music_levels[68] > 0.95 * unducked_level);
    assert!(
        measure_amplitude(
            &samples[25 * FRAMES_PER_TENTH..26 * FRAMES_PER_TENTH],
            500.0
        ) > 5.0 * music_levels[25]
    );
    assert!(
        measure_max_curvature(&samples) < 0.002,
        "{}",
        measure_max_curvature(&samples)
    );
}

#[test]
fn new_music_crossfades_and_stop_fades_out() {
    let (mut controller, mut mixer) = create_mixer(OUTPUT_RATE);
    controller.play_music(&create_tone(300.0));
    let mut samples = render_frames(&mut mixer, 8 * FRAMES_PER_TENTH, 1);
    let second_id = controller.play_music(&create_tone(400.0));
    samples.extend(render_frames(&mut mixer, 9 * FRAMES_PER_TENTH, 1));
    let last_block = &samples[16 * FRAMES_PER_TENTH..];
    assert!(measure_amplitude(last_block, 300.0) < 0.01 * measure_amplitude(last_block, 400.0));
    controller.stop_playback(second_id);
    samples.extend(render_frames(&mut mixer, 8 * FRAMES_PER_TENTH, 1));
    assert!(measure_peak(&samples[19 * FRAMES_PER_TENTH..]) > 0.01);
    assert_eq!(measure_peak(&samples[24 * FRAMES_PER_TENTH..]), 0.0);
    assert!(measure_max_curvature(&samples) < 0.001);
}

#[test]
fn speech_voices_keep_pan_when_effects_exceed_voice_limit() {
    let (mut controller, mut mixer) = create_mixer(OUTPUT_RATE);
    let hertz = |speaker: u8| 300.0 + 100.0 * f64::from(speaker);
    for speaker in 0..8 {
        controller.play_speech(&create_tone(hertz(speaker)), f32::from(speaker) / 3.5 - 1.0);
    }
    let silent = Clip::decode(&encode_wav(24_000, |_| 0.0)).unwrap();
    (0..40).for_each(|_| _ = controller.play_effect(&silent, 0.0));
    let samples = render_frames(&mut mixer, 5 * FRAMES_PER_TENTH, 2);
    let extract_channel = |extract_channel| -> Vec<f32> {
        samples[2 * FRAMES_PER_TENTH + extract_channel..]
            .iter()
            .step_by(2)
            .copied()
            .collect()
    };
    let stereo_levels = (0..8).map(|speaker| {
        [0, 1].map(|channel| measure_amplitude(&extract_channel(channel), hertz(speaker)))
    });
    assert!(
        stereo_levels
            .clone()
            .all(|[left, right]| left + right > 0.1)
    );
    assert!(
        stereo_levels
            .map(|[left, right]| right / left)
            .is_sorted_by(|previous, next| 1.2 * previous < *next)
    );
}

#[test]
fn ducking_is_independent_of_buffer_size() {
    let [single_buffer, small_buffers] = [40 * FRAMES_PER_TENTH, 61].map(|frames| {
        let (mut controller, mut mixer) = create_mixer(OUTPUT_RATE);
        controller.play_music(&create_tone(300.0));
        controller.play_speech(&create_tone(500.0), 0.3);
        let mut samples = vec![0.0; 80 * FRAMES_PER_TENTH];
        samples
            .chunks_mut(2 * frames)
            .for_each(|block| mixer.fill_buffer(block, 2));
        samples
    });
    assert!(single_buffer == small_buffers);
}

#[test]
fn tunes_are_quiet_and_loop_seamlessly() {
    for (index, tune) in Tune::ALL.into_iter().enumerate() {
        assert_eq!(
            (tune as usize, tune.name()),
            (index, &*format!("{tune:?}").to_lowercase())
        );
        let clip = tune.get_clip();
        assert!((20.0..=40.0).contains(&clip.duration_seconds()), "{tune:?}");
        let (mut controller, mut mixer) = create_mixer(OUTPUT_RATE);
        controller.play_music(&clip);
        let loop_point = (clip.duration_seconds() * OUTPUT_RATE as f32) as usize;
        let samples = render_frames(&mut mixer, loop_point + 10 * FRAMES_PER_TENTH, 1);
        assert!(
            (0.025..0.045).contains(&measure_rms(&samples)),
            "{tune:?}: {}",
            measure_rms(&samples)
        );
        assert!(
            measure_max_curvature(&samples) < 0.06 * measure_peak(&samples),
            "{tune:?} exceeds the curvature limit"
        );
        assert!(
            measure_peak(&samples[loop_point - FRAMES_PER_TENTH..loop_point]) > 0.001,
            "{tune:?} is silent before its loop point"
        );
    }
}

#[test]
fn id_from_another_mixer_stops_nothing() {
    let clip = Tune::ALL[0].get_clip();
    let stale_id = create_mixer(OUTPUT_RATE).0.play_speech(&clip, 0.0);
    let (mut controller, mut mixer) = create_mixer(OUTPUT_RATE);
    controller.play_music(&clip);
    controller.stop_playback(stale_id);
    let samples = render_frames(&mut mixer, 80 * FRAMES_PER_TENTH, 1);
    assert!(measure_rms(&samples[60 * FRAMES_PER_TENTH..]) > 0.01);
}
