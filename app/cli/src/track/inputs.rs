//! Reads the files of `picnic track --motion` and `--points`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use picnic_vision::ImuSample;
use serde::Deserialize;

use crate::{input, json_lines};

/// Over five hours at 100 Hz.
const MAX_SAMPLES: usize = 2_000_000;
/// About 20,000 points.
const MAX_POINTS_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct MotionRecord {
    t: f64,
    gyro: [f32; 3],
    #[serde(default)]
    accel: [f32; 3],
}

/// Returns the samples in the JSON Lines file at `path`, in time order.
pub fn read_imu_samples(path: &Path) -> Result<Vec<ImuSample>> {
    let mut samples = Vec::new();
    json_lines::read_records(path, |MotionRecord { t, gyro, accel }| {
        ensure!(
            samples.len() < MAX_SAMPLES,
            "{} has more than {MAX_SAMPLES} samples",
            path.display()
        );
        samples.push(ImuSample {
            timestamp_seconds: t,
            angular_velocity: gyro,
            acceleration: accel,
        });
        Ok(())
    })?;
    samples.sort_by(|a, b| a.timestamp_seconds.total_cmp(&b.timestamp_seconds));
    Ok(samples)
}

/// Returns the points in the JSON file at `path`.
pub fn read_points(path: &Path) -> Result<Vec<[f32; 3]>> {
    let text = String::from_utf8(input::read_file(path, MAX_POINTS_BYTES)?)
        .with_context(|| format!("{} is not UTF-8 text; save it as UTF-8", path.display()))?;
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .with_context(|| format!("{} is not a JSON list of [x, y, z]", path.display()))
}
