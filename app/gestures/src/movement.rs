//! Camera poses and landmarks, and the movements recognised from them.

/// The camera's position and view direction.
///
/// World coordinates are in mat widths from the mat's centre: x right, y up, z toward the mat's
/// front (bottom) edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraPose {
    /// The camera's position.
    pub position: [f32; 3],
    /// The direction of the optical axis. It need not be normalised.
    pub forward: [f32; 3],
}

/// A sphere that can be looked at, in the world coordinates of [`CameraPose`].
#[derive(Clone, Debug, PartialEq)]
pub struct Landmark {
    /// The name reported in movements.
    pub name: String,
    /// The sphere's centre.
    pub centre: [f32; 3],
    /// The sphere's radius. An angular tolerance of a few degrees is added to it.
    pub radius: f32,
}

/// The camera's distance from the toys, in three bands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// The distance is below about 0.65 mat widths.
    Near,
    /// The distance is between the `Near` and `Far` thresholds.
    Midway,
    /// The distance is above about 2.2 mat widths.
    Far,
}

/// The side of the mat, or of a landmark, on which the phone is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The camera is offset toward +z, the mat's bottom edge.
    Front,
    /// The camera is offset toward +x.
    Right,
    /// The camera is offset toward -z.
    Behind,
    /// The camera is offset toward -x.
    Left,
    /// The camera's elevation is above about 75 degrees.
    Above,
}

/// A recognised movement of the camera.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Movement {
    /// The debounced reach changed.
    ReachChanged(Reach),
    /// The debounced side of the mat changed.
    SideChanged(Side),
    /// The distance fell by 25 % within two seconds. It is reported once per approach.
    Approached,
    /// This landmark has been centred in the view for 0.5 seconds.
    LookStarted(String),
    /// The look ended. One follows each [`Movement::LookStarted`], before the next look starts.
    LookEnded(String),
}

/// The look in progress.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gaze<'a> {
    /// The landmark's name.
    pub target: &'a str,
    /// The side of the landmark on which the phone is.
    pub side: Side,
    /// Time since the landmark was first centred.
    pub duration_seconds: f32,
}
