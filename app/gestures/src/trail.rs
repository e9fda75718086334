//! A finger's path, with the tremor during pauses removed.

use glam::Vec2;

/// Radius in logical pixels within which movement for longer than `PAUSE_SECONDS` counts as tremor.
pub const TREMOR_RADIUS: f32 = 6.0;
const PAUSE_SECONDS: f64 = 0.1;
/// Maximum point count. A longer path is decimated by two.
const MAX_POINTS: usize = 2048;

#[derive(Debug)]
pub struct Trail {
    /// The path's points, never empty. They are stored as arrays, which `Gesture::Drawing` borrows.
    points: Vec<[f32; 2]>,
    max_displacement: f32,
    /// The index of the point that the finger has stayed near, and the time at which it arrived.
    pause_start: (usize, f64),
}

impl Trail {
    pub fn new(position: Vec2, time: f64) -> Self {
        Self {
            points: vec![position.into()],
            max_displacement: 0.0,
            pause_start: (0, time),
        }
    }

    pub fn add_point(&mut self, position: Vec2, time: f64) {
        if position == self.last_point() {
            return;
        }
        if self.points.len() == MAX_POINTS {
            self.points = self.points.iter().copied().step_by(2).collect();
            self.pause_start.0 /= 2;
        }
        let (index, start_time) = self.pause_start;
        if position.distance(self.points[index].into()) > TREMOR_RADIUS {
            self.pause_start = (self.points.len(), time);
        } else if time - start_time > PAUSE_SECONDS {
            self.points.truncate(index + 1);
        }
        self.points.push(position.into());
        self.max_displacement = self
            .max_displacement
            .max(position.distance(self.first_point()));
    }

    pub fn points(&self) -> &[[f32; 2]] {
        &self.points
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Vec2> {
        self.points.iter().copied().map(Vec2::from)
    }

    pub fn first_point(&self) -> Vec2 {
        self.points[0].into()
    }

    pub fn last_point(&self) -> Vec2 {
        self.points[self.points.len() - 1].into()
    }

    /// Returns the greatest distance of any point from the start.
    pub fn max_displacement(&self) -> f32 {
        self.max_displacement
    }
}
