//! Merges Android's separate accelerometer and gyroscope events into IMU samples.

use crate::MotionSample;

/// After this long without a gyroscope event, accelerometer events become samples on their own.
const GYROSCOPE_TIMEOUT_SECONDS: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SensorKind {
    Accelerometer,
    Gyroscope,
}

/// One sensor's reading. Android's units and axes are those of [`MotionSample`].
pub struct SensorEvent {
    pub kind: SensorKind,
    pub timestamp_seconds: f64,
    pub vector: [f32; 3],
}

/// Pairs each gyroscope event, whose time matters most, with the latest acceleration.
#[derive(Default)]
pub struct SensorMerger {
    acceleration: Option<[f32; 3]>,
    last_gyroscope_seconds: Option<f64>,
}

impl SensorMerger {
    /// Returns the sample that `event` completes, if any.
    pub fn add_event(&mut self, event: &SensorEvent) -> Option<MotionSample> {
        let timestamp_seconds = event.timestamp_seconds;
        let angular_velocity = match event.kind {
            SensorKind::Gyroscope => {
                self.last_gyroscope_seconds = Some(timestamp_seconds);
                Some(event.vector)
            }
            SensorKind::Accelerometer => {
                self.acceleration = Some(event.vector);
                if self.last_gyroscope_seconds > Some(timestamp_seconds - GYROSCOPE_TIMEOUT_SECONDS)
                {
                    return None;
                }
                None
            }
        };
        Some(MotionSample {
            timestamp_seconds,
            acceleration: self.acceleration?,
            angular_velocity,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::SensorKind::{Accelerometer, Gyroscope};
    use super::*;

    /// Each event's vector is its time in milliseconds. Returns each sample's time, acceleration and
    /// angular velocity, in those units.
    fn merge_events(events: &[(SensorKind, u16)]) -> Vec<(u16, u16, Option<u16>)> {
        let mut merger = SensorMerger::default();
        let samples = events.iter().filter_map(|&(kind, milliseconds)| {
            merger.add_event(&SensorEvent {
                kind,
                timestamp_seconds: f64::from(milliseconds) / 1e3,
                vector: [milliseconds.into(); 3],
            })
        });
        let summarise_sample = |sample: MotionSample| {
            (
                (sample.timestamp_seconds * 1e3).round() as u16,
                sample.acceleration[0] as u16,
                sample.angular_velocity.map(|vector| vector[0] as u16),
            )
        };
        samples.map(summarise_sample).collect()
    }

    #[test]
    fn each_gyroscope_event_takes_the_latest_acceleration() {
        let events = [
            (Gyroscope, 0),
            (Accelerometer, 3),
            (Gyroscope, 10),
            (Gyroscope, 20),
            (Accelerometer, 19),
            (Accelerometer, 23),
            (Gyroscope, 30),
        ];
        let expected = [(10, 3, Some(10)), (20, 3, Some(20)), (30, 23, Some(30))];
        assert_eq!(merge_events(&events), expected);
    }

    #[test]
    fn acceleration_continues_while_the_gyroscope_is_absent() {
        let events = [
            (Accelerometer, 0),
            (Gyroscope, 10),
            (Accelerometer, 100),
            (Accelerometer, 120),
        ];
        let expected = [(0, 0, None), (10, 0, Some(10)), (120, 120, None)];
        assert_eq!(merge_events(&events), expected);
    }
}
