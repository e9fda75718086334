//! Post-processing of synthesised speech: silence trimming, pitch shifting and Opus encoding.

use std::io::{Seek, Write};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// A window below this fraction of the peak level is silence. Fricatives such as "f" are only
/// slightly louder.
const SILENCE_THRESHOLD: f32 = 0.012;
const WINDOW_SECONDS: f32 = 0.01;
/// Number of windows retained on each side of the speech, for the fade.
const MARGIN_WINDOWS: usize = 4;

/// The sample rate of the synthesiser and of the recordings, in Hz.
pub const SAMPLE_RATE: f32 = 24_000.0;
const WINDOW_LENGTH: usize = (WINDOW_SECONDS * SAMPLE_RATE) as usize;

/// Returns `samples` without their leading and trailing silence, faded in and out.
pub fn trim_silence(samples: &[f32]) -> Vec<f32> {
    let compute_level = |window: &[f32]| {
        let energy: f32 = window.iter().map(|sample| sample * sample).sum();
        energy.sqrt()
    };
    let levels: Vec<_> = samples.chunks(WINDOW_LENGTH).map(compute_level).collect();
    let threshold = SILENCE_THRESHOLD * levels.iter().copied().fold(0.0, f32::max);
    let is_audible = |&level: &f32| level > threshold;
    let first_window = levels.iter().position(is_audible).unwrap_or(0);
    let last_window = levels.iter().rposition(is_audible).unwrap_or(0);
    let start = first_window.saturating_sub(MARGIN_WINDOWS) * WINDOW_LENGTH;
    let end = (samples.len()).min((last_window + 1 + MARGIN_WINDOWS) * WINDOW_LENGTH);
    let apply_fade = |index: usize| {
        let edge_distance = (index - start).min(end - 1 - index);
        samples[index] * (edge_distance as f32 / WINDOW_LENGTH as f32).min(1.0)
    };
    (start..end).map(apply_fade).collect()
}

/// Returns peak-normalised Ogg Opus, resampled to play `pitch_shift` times as fast, and
/// then stretched to `tempo` times that speed at the same pitch.
pub fn encode_opus(samples: &[f32], pitch_shift: f32, tempo: f32) -> Result<Vec<u8>> {
    let peak = (samples.iter()).fold(0.01, |peak, sample| sample.abs().max(peak));
    let bytes: Vec<_> = (samples.iter())
        .flat_map(|sample| (sample * 0.8 / peak).to_le_bytes())
        .collect();
    let mut input = tempfile::tempfile()?;
    input.write_all(&bytes)?;
    input.rewind()?;
    let input_rate = (SAMPLE_RATE * pitch_shift).round();
    let output = Command::new("ffmpeg")
        .args(format!("-v error -f f32le -ac 1 -ar {input_rate} -i - -ar {SAMPLE_RATE}").split(' '))
        .args(["-af", &format!("atempo={tempo}")])
        .args("-c:a libopus -b:a 20k -frame_duration 60".split(' '))
        .args("-fflags +bitexact -flags +bitexact -f ogg -".split(' '))
        .stdin(input)
        .output()
        .context("ffmpeg cannot be run")?;
    let stderr_text = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "ffmpeg failed: {}",
        stderr_text.trim()
    );
    Ok(output.stdout)
}

/// Fails if ffmpeg cannot encode Opus. Called before anything is downloaded.
pub fn check_encoder() -> Result<()> {
    encode_opus(&[0.0; 2400], 1.0, 1.0)
        .map(drop)
        .context("recording needs ffmpeg with libopus; install it and try again")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trims_silence_and_scales_duration_by_shift_and_tempo() {
        let compute_sample = |index: i32| {
            (index as f32 / 9.0).sin()
                * if (24_000..48_000).contains(&index) {
                    0.5
                } else {
                    0.001
                }
        };
        let samples: Vec<_> = (0..60_000).map(compute_sample).collect();
        let bytes = encode_opus(&trim_silence(&samples), 1.25, 0.8).unwrap();
        let seconds = picnic_assets::voice_over::Recordings::measure_duration(&bytes).unwrap();
        // One second of sound and two margins of 0.04 s. The tempo cancels the shift.
        assert!((seconds - 1.08).abs() < 0.04, "{seconds}");
        assert_eq!(trim_silence(&[]), [0.0; 0]);
    }
}
