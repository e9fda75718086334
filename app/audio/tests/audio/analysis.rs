//! Renders clips through the mixer, and measures the output.

use picnic_audio::{Clip, Mixer, create_mixer};

pub const OUTPUT_RATE: u32 = 48_000;

pub fn render_frames(mixer: &mut Mixer, frame_count: usize, channel_count: usize) -> Vec<f32> {
    let mut output = vec![f32::NAN; frame_count * channel_count];
    mixer.fill_buffer(&mut output, channel_count);
    output
}

/// Returns `clip` and 100 further frames, mixed to mono.
pub fn render_clip(clip: &Clip) -> Vec<f32> {
    let (mut controller, mut mixer) = create_mixer(OUTPUT_RATE);
    controller.play_effect(clip, 0.0);
    render_frames(
        &mut mixer,
        (clip.duration_seconds() * OUTPUT_RATE as f32) as usize + 100,
        1,
    )
}

pub fn measure_peak(samples: &[f32]) -> f32 {
    assert!(samples.iter().all(|sample| sample.is_finite()));
    samples
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// Returns the largest second difference, which is far higher for a click than for a smooth tone.
pub fn measure_max_curvature(samples: &[f32]) -> f32 {
    measure_peak(
        &samples
            .windows(3)
            .map(|window| window[0] - 2.0 * window[1] + window[2])
            .collect::<Vec<_>>(),
    )
}

/// Returns the pitch between 150 and 600 Hz, by autocorrelation.
pub fn estimate_pitch(samples: &[f32]) -> f32 {
    let autocorrelation = |lag: usize| {
        samples
            .iter()
            .zip(&samples[lag..])
            .map(|(a, b)| a * b)
            .sum::<f32>()
    };
    OUTPUT_RATE as f32
        / (80..320)
            .max_by(|&a, &b| autocorrelation(a).total_cmp(&autocorrelation(b)))
            .unwrap() as f32
}

pub fn measure_rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

/// Returns the amplitude at `hertz`, from one DFT bin.
pub fn measure_amplitude(samples: &[f32], hertz: f64) -> f32 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (index, &sample) in samples.iter().enumerate() {
        let (sin, cos) =
            (std::f64::consts::TAU * hertz * index as f64 / f64::from(OUTPUT_RATE)).sin_cos();
        real += cos * f64::from(sample);
        imaginary += sin * f64::from(sample);
    }
    (2.0 * real.hypot(imaginary) / samples.len() as f64) as f32
}
