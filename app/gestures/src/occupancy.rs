//! Debounces the setting of a real object on a spot, and its removal.

/// The distances from the spot to a footprint, in mat widths, within which an object starts and
/// continues to occupy it. A child aims at the whole pond, not at its centre.
const MAX_DISTANCES: [f32; 2] = [0.1, 0.16];
/// Seconds for which a free spot must have an object, and an occupied one must have none.
const DWELL_SECONDS: [f32; 2] = [0.3, 0.8];

/// Whether a real object rests on one spot.
#[derive(Clone, Debug, Default)]
pub struct SpotOccupancy {
    is_occupied: bool,
    /// Seconds for which observations have contradicted `is_occupied`.
    pending_seconds: f32,
}

impl SpotOccupancy {
    /// Processes a tracked frame of `delta_seconds`, in which the nearest footprint is `distance`
    /// from the spot. Returns true if that footprint occupies the spot.
    ///
    /// Do not call it while tracking is lost, which proves no removal.
    pub fn update(&mut self, delta_seconds: f32, distance: Option<f32>) -> bool {
        let state_index = usize::from(self.is_occupied);
        let is_near = distance.is_some_and(|distance| distance <= MAX_DISTANCES[state_index]);
        self.pending_seconds = match is_near == self.is_occupied {
            true => 0.0,
            false => self.pending_seconds + delta_seconds,
        };
        if self.pending_seconds >= DWELL_SECONDS[state_index] {
            (self.is_occupied, self.pending_seconds) = (is_near, 0.0);
        }
        self.is_occupied && is_near
    }

    /// Returns true from an object's placement until its removal, including brief absences.
    pub fn is_occupied(&self) -> bool {
        self.is_occupied
    }
}
