//! The open or closed state of a pinch or trigger.

/// The gap between the thresholds is hysteresis, so that an unsteady finger gives one pinch.
const CLOSE_THRESHOLD: f32 = 0.75;
const OPEN_THRESHOLD: f32 = 0.45;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PinchState {
    /// The pinch is ignored until it has been observed open.
    #[default]
    Disarmed,
    Open,
    Closed {
        start_time: f64,
    },
}

impl PinchState {
    /// Applies `squeeze`, and returns whether the pinch has just closed.
    pub fn update(&mut self, time: f64, squeeze: Option<f32>) -> bool {
        let has_just_closed =
            *self == Self::Open && squeeze.is_some_and(|value| value >= CLOSE_THRESHOLD);
        match squeeze {
            None => *self = Self::Disarmed,
            Some(squeeze) if squeeze <= OPEN_THRESHOLD => *self = Self::Open,
            Some(_) if has_just_closed => *self = Self::Closed { start_time: time },
            Some(_) => {}
        }
        has_just_closed
    }

    pub fn get_close_time(self) -> Option<f64> {
        match self {
            Self::Closed { start_time } => Some(start_time),
            Self::Disarmed | Self::Open => None,
        }
    }
}
