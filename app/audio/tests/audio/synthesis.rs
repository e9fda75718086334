//! Effects and babble, rendered through the mixer.

use std::assert_matches;
use std::f32::consts::TAU;

use picnic_audio::{Controller, Effect, Mixer, Tone, create_mixer, synthesize_babble};

use crate::analysis::{
    OUTPUT_RATE, estimate_pitch, measure_max_curvature, measure_peak, render_clip, render_frames,
};

const TONES: [Tone; 4] = [Tone::Plain, Tone::Happy, Tone::Sad, Tone::Scared];

#[test]
fn synthesised_clips_have_bounded_peak_and_no_clicks() {
    let effects = Effect::ALL.map(|effect| (effect.name().to_owned(), effect.get_clip()));
    let lines = TONES.map(|tone| {
        (
            format!("{tone:?}"),
            synthesize_babble("Please, see me! Is it honey?", 380.0, tone, 2.0),
        )
    });
    for (name, clip) in effects
        .iter()
        .chain(&lines)
        .filter(|(name, _)| name != "buzz")
    {
        let samples = render_clip(clip);
        let (peak, end) = (
            measure_peak(&samples),
            measure_peak(&samples[samples.len() - 110..]),
        );
        assert!((0.1..0.45).contains(&peak), "{name} peaks at {peak}");
        assert!(end < 0.001, "{name} ends at {end}");
        let four_kilohertz = (TAU * 4000.0 / OUTPUT_RATE as f32).powi(2);
        assert!(
            measure_max_curvature(&samples) < peak * four_kilohertz / 2.0,
            "{name} exceeds the curvature limit"
        );
    }
}

#[test]
fn effects_are_named_after_their_variants() {
    for (index, effect) in Effect::ALL.into_iter().enumerate() {
        assert_eq!(effect.name(), format!("{effect:?}").to_lowercase());
        assert_eq!(effect as usize, index);
    }
}

#[test]
fn loop_starts_wraps_and_stops_without_clicks() {
    let buzz = Effect::Buzz.get_clip();
    let single_pass = render_clip(&buzz);
    let baseline_curvature = measure_max_curvature(&single_pass[1000..single_pass.len() - 1000]);
    let (mut controller, mut mixer) = create_mixer(OUTPUT_RATE);
    let playback_id = controller.play_looped(&buzz, 0.0);
    let mut samples = [
        vec![0.0; 2],
        render_frames(&mut mixer, 5 * OUTPUT_RATE as usize + 7, 1),
    ]
    .concat();
    assert!(measure_peak(&samples[samples.len() - 1000..]) > 0.02);
    controller.stop_playback(playback_id);
    samples.extend(render_frames(&mut mixer, 2000, 1));
    assert!(measure_max_curvature(&samples) <= baseline_curvature * 1.05);
    assert_eq!(measure_peak(&render_frames(&mut mixer, 100, 1)), 0.0);
}

#[test]
fn limiter_and_voice_stealing_do_not_click() {
    let (mut controller, mut mixer) = create_mixer(OUTPUT_RATE);
    let hum = synthesize_babble("oo", 120.0, Tone::Sad, 0.5);
    let mut samples = Vec::new();
    for _ in 0..200 {
        // Simultaneous copies add in phase, which is the worst case for the limiter.
        for _ in 0..6 {
            controller.play_effect(&hum, 0.0);
        }
        samples.extend(render_frames(&mut mixer, 449, 1));
    }
    assert!(
        (0.6..0.95).contains(&measure_peak(&samples)),
        "{}",
        measure_peak(&samples)
    );
    assert!(
        measure_max_curvature(&samples) < 0.02,
        "{}",
        measure_max_curvature(&samples)
    );
}

#[test]
fn voice_stealing_prefers_effects_to_loops() {
    let (mut controller, mut mixer) = create_mixer(OUTPUT_RATE);
    controller.play_looped(&Effect::Buzz.get_clip(), 0.0);
    for _ in 0..50 {
        controller.play_effect(&Effect::Tap.get_clip(), 0.0);
    }
    assert!(measure_peak(&render_frames(&mut mixer, 10_000, 1)) < 0.95);
    assert!(measure_peak(&render_frames(&mut mixer, 1000, 1)) > 0.02);
}

#[test]
fn pans_for_any_channel_count() {
    let peaks = |pan: f32, channels: usize| {
        let (mut controller, mut mixer) = create_mixer(44_100);
        controller.play_effect(&Effect::Pop.get_clip(), pan);
        let output = render_frames(&mut mixer, 4000, channels);
        let channel = |index| {
            output
                .iter()
                .copied()
                .skip(index)
                .step_by(channels)
                .collect::<Vec<_>>()
        };
        (0..channels)
            .map(|index| measure_peak(&channel(index)))
            .collect::<Vec<_>>()
    };
    assert_matches!(peaks(-1.0, 2)[..], [left, right] if left > 3.0 * right && right > 0.0);
    assert_matches!(peaks(9.0, 4)[..], [left, right, 0.0, 0.0] if right > 3.0 * left);
    assert_matches!(peaks(f32::NAN, 2)[..], [left, right] if (left - right).abs() < 1e-6);
    assert!(peaks(1.0, 1)[0] > 0.2);
    assert_eq!(peaks(0.0, 0), []);
}

#[test]
fn mix_is_independent_of_buffer_size() {
    let mix_in_blocks = |frames: usize| {
        let (mut controller, mut mixer) = create_mixer(44_100);
        for (index, effect) in Effect::ALL.into_iter().enumerate() {
            controller.play_effect(&effect.get_clip(), index as f32 / 8.0 - 1.0);
        }
        (0..30_000 / frames)
            .flat_map(|_| render_frames(&mut mixer, frames, 2))
            .collect::<Vec<_>>()
    };
    assert!(mix_in_blocks(30_000) == mix_in_blocks(3));
}

#[test]
fn stalled_mixer_keeps_stop_commands_and_recovers() {
    let (mut controller, mut mixer) = create_mixer(OUTPUT_RATE);
    let loops: Vec<_> = (0..1000)
        .map(|_| controller.play_looped(&Effect::Buzz.get_clip(), 0.0))
        .collect();
    for &playback_id in loops.iter().chain(&loops) {
        controller.stop_playback(playback_id);
    }
    assert_eq!(measure_peak(&render_frames(&mut mixer, 2000, 1)), 0.0);
    controller.play_effect(&Effect::Pop.get_clip(), 0.0);
    assert!(measure_peak(&render_frames(&mut mixer, 2000, 1)) > 0.1);
}

#[test]
fn controller_and_mixer_run_on_different_threads() {
    let (mut controller, mut mixer): (Controller, Mixer) = create_mixer(OUTPUT_RATE);
    let app_thread = std::thread::spawn(move || {
        for _ in 0..20_000 {
            let playback_id = controller.play_looped(&Effect::Buzz.get_clip(), 0.0);
            controller.stop_playback(playback_id);
        }
    });
    while !app_thread.is_finished() {
        render_frames(&mut mixer, 64, 2);
    }
    app_thread.join().unwrap();
    render_frames(&mut mixer, 2000, 2);
    assert_eq!(measure_peak(&render_frames(&mut mixer, 100, 2)), 0.0);
}

#[test]
fn babble_has_requested_duration_and_is_deterministic() {
    let long_text = "So many words, and so little time. ".repeat(500);
    for text in [
        "Hi",
        "Wo ist der Bär?",
        "ボールはどこ？",
        "גם אני",
        "गेंद कहाँ है?",
        "42",
        &long_text,
    ] {
        for seconds in [0.05, 0.7, 2.5] {
            let clip = synthesize_babble(text, 300.0, Tone::Happy, seconds);
            assert!((clip.duration_seconds() - seconds).abs() < 1e-4);
            assert_eq!(clip, synthesize_babble(text, 300.0, Tone::Happy, seconds));
            assert!(measure_peak(&render_clip(&clip)) > 0.2, "{text}");
        }
    }
}

#[test]
fn babble_clamps_arguments_and_is_silent_without_letters() {
    for invalid_value in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e-9] {
        assert!(
            measure_peak(&render_clip(&synthesize_babble(
                "Hello",
                invalid_value,
                Tone::Scared,
                0.3
            ))) > 0.2
        );
        let clip = synthesize_babble("Hello", 300.0, Tone::Plain, invalid_value);
        assert!(clip.duration_seconds() <= 60.0);
        assert_eq!(clip.sample_loudness(invalid_value), 0.0);
    }
    assert_eq!(
        measure_peak(&render_clip(&synthesize_babble(
            "...",
            300.0,
            Tone::Plain,
            1.0
        ))),
        0.0
    );
}

#[test]
fn loudness_peaks_per_syllable_and_pauses_at_full_stop() {
    let clip = synthesize_babble("Banana. Go on", 300.0, Tone::Plain, 1.8);
    let is_open: Vec<bool> = (0..=180_u8)
        .map(|step| clip.sample_loudness(f32::from(step) / 100.0) > 0.3)
        .collect();
    let runs = || is_open.chunk_by(|a, b| a == b);
    assert_eq!(runs().filter(|run| run[0]).count(), 5);
    let pauses: Vec<usize> = runs().filter(|run| !run[0]).map(<[bool]>::len).collect();
    assert!(pauses[3] > 25 && pauses[1] < 12, "{pauses:?}");
}

#[test]
fn punctuation_and_tone_change_pitch() {
    let pitch_at = |text, tone, offset: usize| {
        estimate_pitch(
            &render_clip(&synthesize_babble(text, 260.0, tone, 0.5))[offset..offset + 1500],
        )
    };
    assert!(pitch_at("No?", Tone::Plain, 18_000) > 1.3 * pitch_at("No?", Tone::Plain, 2000));
    assert!(pitch_at("No.", Tone::Plain, 18_000) < 0.9 * pitch_at("No.", Tone::Plain, 2000));
    let [plain, happy, sad, scared] = TONES.map(|tone| pitch_at("No.", tone, 2000));
    assert!((plain - 260.0).abs() < 10.0);
    assert!(sad < plain && plain < happy && happy < scared);
}

#[test]
fn volume_ramps_without_clicks() {
    let start_buzz = || {
        let (mut controller, mixer) = create_mixer(OUTPUT_RATE);
        controller.play_looped(&Effect::Buzz.get_clip(), 0.0);
        (controller, mixer)
    };
    let ((mut controller, mut adjusted_mixer), (_reference_controller, mut reference_mixer)) =
        (start_buzz(), start_buzz());
    let mut gains = Vec::new();
    for (volume, expected_gain) in [(1.0, 1.0), (0.5, 0.5), (f32::NAN, 0.0), (7.0, 1.0)] {
        controller.set_volume(volume);
        let pairs = render_frames(&mut adjusted_mixer, 4800, 1)
            .into_iter()
            .zip(render_frames(&mut reference_mixer, 4800, 1));
        gains.extend(pairs.filter(|pair| pair.1.abs() > 1e-3).map(|(a, b)| a / b));
        assert!((gains[gains.len() - 1] - expected_gain).abs() < 1e-3);
    }
    assert!(
        gains
            .windows(2)
            .all(|pair| (pair[0] - pair[1]).abs() < 0.05)
    );
}
