//! The most recent IMU samples, with interpolation.

use std::collections::VecDeque;

use nalgebra::{Vector3, Vector6};

use super::sample::ImuSample;

/// One second of samples at 1 kHz.
const CAPACITY: usize = 1024;
/// Readings are not interpolated across a longer interval between samples, in seconds.
const MAX_SAMPLE_INTERVAL: f64 = 0.06;
/// The last sample is held for at most this many seconds.
const MAX_EXTRAPOLATION: f64 = 0.015;
/// A timestamp that is earlier than the last by this many seconds belongs to a new clock.
const CLOCK_RESET_SECONDS: f64 = 1.0;
/// Timestamps are smoothed by a line fitted to about this many of them.
const MAX_FITTED_TIMESTAMPS: f64 = 20.0;

/// The angular velocity, followed by the specific force.
pub type ImuReading = Vector6<f64>;

struct Entry {
    time: f64,
    reading: ImuReading,
    /// The integral of the angular velocity since the first sample.
    angle: Vector3<f64>,
}

pub struct ImuHistory {
    entries: VecDeque<Entry>,
    last_timestamp: f64,
    sample_period: f64,
    /// The number of consecutive timestamps that agree with `sample_period`.
    regular_count: f64,
}

impl ImuHistory {
    pub fn new() -> Self {
        Self {
            entries: VecDeque::with_capacity(CAPACITY),
            last_timestamp: f64::NEG_INFINITY,
            sample_period: 0.0,
            regular_count: 0.0,
        }
    }

    /// Appends `sample`, unless it is out of order, not finite, or repeats the last reading. A
    /// sensor that has frozen thus leaves a gap.
    pub fn add_sample(&mut self, sample: ImuSample) {
        let values = [sample.angular_velocity, sample.acceleration];
        let reading = ImuReading::from_row_slice(values.map(|v| v.map(f64::from)).as_flattened());
        let timestamp = sample.timestamp_seconds;
        let is_repeated = self
            .entries
            .back()
            .is_some_and(|last| last.reading == reading);
        if is_repeated || !(timestamp + reading.sum()).is_finite() {
            return;
        }
        if timestamp < self.last_timestamp - CLOCK_RESET_SECONDS {
            self.entries.clear();
        } else if timestamp <= self.last_timestamp {
            return;
        }
        self.last_timestamp = timestamp;
        let time = self.smooth_timestamp(timestamp);
        let angle = match self.entries.back() {
            Some(last) if time <= last.time => return,
            Some(last) => last.angle + (last.reading + reading).xyz() * (time - last.time) / 2.0,
            None => Vector3::zeros(),
        };
        if self.entries.len() == CAPACITY {
            self.entries.pop_front();
        }
        self.entries.push_back(Entry {
            time,
            reading,
            angle,
        });
    }

    /// Returns the reading at `time` by cubic Hermite interpolation, or `None` in a gap.
    pub fn interpolate_reading(&self, time: f64) -> Option<ImuReading> {
        let last = self.entries.back()?;
        if time >= last.time {
            return (time - last.time < MAX_EXTRAPOLATION).then_some(last.reading);
        }
        let (index, fraction) = self.find_interval(time)?;
        let (start, end) = (&self.entries[index], &self.entries[index + 1]);
        let compute_tangent = |index: usize| {
            let previous = &self.entries[index.saturating_sub(1)];
            let next = self.entries.get(index + 1).unwrap_or(last);
            (next.reading - previous.reading) * (end.time - start.time)
                / (next.time - previous.time)
        };
        let change = end.reading - start.reading;
        let curvature = (compute_tangent(index) - change) * (1.0 - fraction)
            - (compute_tangent(index + 1) - change) * fraction;
        Some(start.reading + (change + curvature * (1.0 - fraction)) * fraction)
    }

    /// Returns the mean angular velocity from `start_time` to `end_time`, or `None` if either is in
    /// a gap.
    pub fn average_angular_velocity(&self, start_time: f64, end_time: f64) -> Option<Vector3<f64>> {
        let integrate_until = |time: f64| {
            let (index, fraction) = self.find_interval(time)?;
            let (start, end) = (&self.entries[index], &self.entries[index + 1]);
            let mean = start.reading.lerp(&end.reading, fraction / 2.0).xyz();
            Some(start.angle + mean * (time - start.time))
        };
        Some((integrate_until(end_time)? - integrate_until(start_time)?) / (end_time - start_time))
    }

    /// Returns the index of the last entry before `time`, and the fraction of the way to the next.
    fn find_interval(&self, time: f64) -> Option<(usize, f64)> {
        let next_index = self.entries.partition_point(|entry| entry.time <= time);
        let (start, end) = (
            &self.entries[next_index.checked_sub(1)?],
            self.entries.get(next_index)?,
        );
        let duration = end.time - start.time;
        (duration < MAX_SAMPLE_INTERVAL).then(|| (next_index - 1, (time - start.time) / duration))
    }

    /// Removes delivery jitter from the timestamps of a regular sensor, with an alpha-beta filter.
    fn smooth_timestamp(&mut self, timestamp: f64) -> f64 {
        let Some(last) = self.entries.back() else {
            self.regular_count = 1.0;
            return timestamp;
        };
        let error = timestamp - last.time - self.sample_period;
        if self.regular_count > 1.0 && error.abs() > 0.4 * self.sample_period {
            self.regular_count = 1.0;
            return timestamp;
        }
        let count = (self.regular_count + 1.0).min(MAX_FITTED_TIMESTAMPS);
        self.regular_count = count;
        self.sample_period += error * 6.0 / (count * (count + 1.0));
        timestamp - error * (1.0 - (4.0 * count - 2.0) / (count * (count + 1.0)))
    }
}
