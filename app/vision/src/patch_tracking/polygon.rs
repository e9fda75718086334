//! Allocation-free convex polygon clipping.

use nalgebra::Vector3;

use crate::homography::Point;

/// A convex polygon: a rectangle clipped by up to four half-planes.
#[derive(Default)]
pub struct Polygon {
    corners: [Point; 8],
    corner_count: usize,
}

impl Polygon {
    pub fn push(&mut self, corner: Point) {
        if let Some(slot) = self.corners.get_mut(self.corner_count) {
            *slot = corner;
            self.corner_count += 1;
        }
    }

    pub fn corners(&self) -> &[Point] {
        &self.corners[..self.corner_count]
    }

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        (0..self.corner_count).map(|i| (self.corners[i], self.corners[(i + 1) % self.corner_count]))
    }

    pub fn area(&self) -> f64 {
        self.edges().map(|(a, b)| a.perp(&b)).sum::<f64>() / 2.0
    }

    /// Returns the part on the positive side of `line` (one Sutherland-Hodgman step).
    pub fn clip(&self, line: Vector3<f64>) -> Self {
        let mut clipped_polygon = Self::default();
        for (start, end) in self.edges() {
            let (a, b) = (line.dot(&start.push(1.0)), line.dot(&end.push(1.0)));
            if a >= 0.0 {
                clipped_polygon.push(start);
            }
            if a * b < 0.0 {
                clipped_polygon.push(start.lerp(&end, a / (a - b)));
            }
        }
        clipped_polygon
    }
}
