//! Touch events, and the interactions and feedback recognised from them.

/// One event of one finger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// Identifies one of the fingers that are down together. It may be reused after `Up` or
    /// `Cancel`.
    pub id: u64,
    /// The kind of event.
    pub phase: TouchPhase,
    /// The touch position, in logical pixels.
    pub position: [f32; 2],
    /// The timestamp, in seconds, on the same clock as every other call.
    pub time: f64,
}

/// The kind of a touch event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchPhase {
    /// The finger touched the screen.
    Down,
    /// The finger moved.
    Move,
    /// The finger left the screen.
    Up,
    /// The system cancelled the touch. It produces no interaction.
    Cancel,
}

/// A recognised player input.
#[derive(Clone, Debug, PartialEq)]
pub enum Interaction {
    /// A short stationary touch.
    Tap {
        /// The name of the target at touch-down.
        target: Option<String>,
        /// The touch-down position, in logical pixels.
        position: [f32; 2],
    },
    /// A long stationary touch.
    LongPress {
        /// The name of the target at touch-down.
        target: Option<String>,
        /// The touch-down position, in logical pixels.
        position: [f32; 2],
    },
    /// A throwable target was dragged and released.
    Throw {
        /// The name of the dragged target.
        prop: String,
        /// The catcher that it was dropped on or flicked toward, or `None` if it was returned or
        /// missed.
        catcher: Option<String>,
        /// The release position, in logical pixels.
        position: [f32; 2],
    },
    /// A finished drawing of one or more strokes.
    Stroke {
        /// The name of the recognised shape, or `None` if none matches.
        shape: Option<String>,
        /// The points of its strokes, in logical pixels.
        points: Vec<[f32; 2]>,
    },
    /// A stroke of a drawing that may continue. It is neither a match nor a failure.
    PendingStroke {
        /// The finger's path, in logical pixels.
        points: Vec<[f32; 2]>,
    },
    /// A shake started.
    ShakeStart,
    /// The shake ended.
    ShakeEnd,
}

/// The state of a finger that is still down, for visual feedback.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture<'a> {
    /// The finger has not moved since touch-down.
    Pressing {
        /// The touch-down position, in logical pixels.
        position: [f32; 2],
        /// Long-press progress, from 0 at touch-down to 1 at a long press. It stays at 0 where no
        /// press is expected.
        progress: f32,
        /// The name of the target under the finger.
        target: Option<&'a str>,
    },
    /// The finger is dragging a throwable target.
    Dragging {
        /// The name of the dragged target.
        prop: &'a str,
        /// The current position, in logical pixels.
        position: [f32; 2],
        /// The catcher that would receive the prop if it were released now.
        catcher: Option<&'a str>,
    },
    /// The finger is drawing a stroke.
    Drawing {
        /// The path so far, in logical pixels.
        points: &'a [[f32; 2]],
    },
}
