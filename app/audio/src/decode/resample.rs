//! A polyphase windowed-sinc resampler, which low-pass filters to prevent aliasing. `rubato` would
//! add an FFT library to the web build.

use std::f32::consts::PI;

/// The kernel's half-width, in samples of the lower rate.
const KERNEL_RADIUS: f32 = 16.0;
/// The -6 dB frequency, as a fraction of the lower rate's Nyquist frequency.
const CUTOFF: f32 = 0.88;
/// The kernel is tabulated at this many phases between two samples.
const PHASE_COUNT: u64 = 160;
/// Independent accumulators, so that the sum compiles to SIMD instructions.
const LANE_COUNT: usize = 8;

pub fn resample(mut samples: Vec<f32>, source_rate: u32, target_rate: u32) -> Vec<f32> {
    if source_rate == target_rate {
        return samples;
    }
    let kernel_scale = (source_rate as f32 / target_rate as f32).max(1.0);
    let radius = ((KERNEL_RADIUS * kernel_scale).ceil() as usize).next_multiple_of(LANE_COUNT / 2);
    let tap_count = 2 * radius;
    let kernels: Vec<f32> = (0..PHASE_COUNT)
        .flat_map(|phase| {
            let centre = (radius - 1) as f32 + phase as f32 / PHASE_COUNT as f32;
            (0..tap_count).map(move |tap| {
                evaluate_kernel((tap as f32 - centre) / kernel_scale) / kernel_scale
            })
        })
        .collect();
    let (source_rate, target_rate) = (u64::from(source_rate), u64::from(target_rate));
    let length = samples.len() as u64 * target_rate / source_rate;
    samples.reserve_exact(tap_count + 1);
    samples.splice(..0, vec![0.0; radius - 1]);
    samples.resize(samples.len() + radius + 2, 0.0);
    (0..length)
        .map(|index| {
            let position = (index * source_rate * PHASE_COUNT + target_rate / 2) / target_rate;
            let (sample_index, phase) = (
                (position / PHASE_COUNT) as usize,
                (position % PHASE_COUNT) as usize,
            );
            compute_dot_product(
                &samples[sample_index..][..tap_count],
                &kernels[phase * tap_count..][..tap_count],
            )
        })
        .collect()
}

/// Returns a Blackman-windowed sinc at `distance`, in samples of the lower rate.
fn evaluate_kernel(distance: f32) -> f32 {
    if distance.abs() >= KERNEL_RADIUS {
        return 0.0;
    }
    let (angle, window_angle) = (PI * CUTOFF * distance, PI * distance / KERNEL_RADIUS);
    let sinc = if angle == 0.0 {
        1.0
    } else {
        angle.sin() / angle
    };
    CUTOFF * sinc * (0.42 + 0.5 * window_angle.cos() + 0.08 * (2.0 * window_angle).cos())
}

fn compute_dot_product(left: &[f32], right: &[f32]) -> f32 {
    let mut sums = [0.0; LANE_COUNT];
    for (left, right) in left
        .as_chunks::<LANE_COUNT>()
        .0
        .iter()
        .zip(right.as_chunks::<LANE_COUNT>().0)
    {
        sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    sums.iter().sum()
}
