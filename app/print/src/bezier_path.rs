//! Paths of cubic Bézier curves.

use pdf_writer::Content;

/// Control-point distance, as a fraction of the radius, that approximates a quarter circle.
const KAPPA: f32 = 0.552_285;

/// An open or closed path.
pub struct BezierPath {
    start: [f32; 2],
    /// Each curve is two control points and an end point.
    curves: Vec<[f32; 6]>,
    is_closed: bool,
}

impl BezierPath {
    /// Returns an open path of `curves` from `start`.
    pub fn from_curves(start: [f32; 2], curves: &[[f32; 6]]) -> Self {
        Self {
            start,
            curves: curves.to_vec(),
            is_closed: false,
        }
    }

    /// Returns an open polyline from `start` through `points`.
    pub fn from_polyline(start: [f32; 2], points: &[[f32; 2]]) -> Self {
        let curves: Vec<_> = points
            .iter()
            .map(|&[x, y]| encode_line_segment(x, y))
            .collect();
        Self::from_curves(start, &curves)
    }

    /// Returns a rectangle with corners of `radius`.
    pub fn from_rounded_rect([left, top, width, height]: [f32; 4], radius: f32) -> Self {
        let (right, bottom) = (left + width, top + height);
        let (corner_radius, control_offset) = (radius, radius * (1.0 - KAPPA));
        let segments = [
            encode_line_segment(right - corner_radius, top),
            [
                right - control_offset,
                top,
                right,
                top + control_offset,
                right,
                top + corner_radius,
            ],
            encode_line_segment(right, bottom - corner_radius),
            [
                right,
                bottom - control_offset,
                right - control_offset,
                bottom,
                right - corner_radius,
                bottom,
            ],
            encode_line_segment(left + corner_radius, bottom),
            [
                left + control_offset,
                bottom,
                left,
                bottom - control_offset,
                left,
                bottom - corner_radius,
            ],
            encode_line_segment(left, top + corner_radius),
            [
                left,
                top + control_offset,
                left + control_offset,
                top,
                left + corner_radius,
                top,
            ],
        ];
        Self::from_curves([left + corner_radius, top], &segments).into_closed()
    }

    /// Returns an ellipse centred on (`x`, `y`), with radii `rx` and `ry`.
    pub fn from_ellipse(x: f32, y: f32, rx: f32, ry: f32) -> Self {
        let (kx, ky) = (rx * KAPPA, ry * KAPPA);
        let quarters = [
            [x + rx, y + ky, x + kx, y + ry, x, y + ry],
            [x - kx, y + ry, x - rx, y + ky, x - rx, y],
            [x - rx, y - ky, x - kx, y - ry, x, y - ry],
            [x + kx, y - ry, x + rx, y - ky, x + rx, y],
        ];
        Self::from_curves([x + rx, y], &quarters).into_closed()
    }

    /// Returns a circle centred on (`x`, `y`).
    pub fn from_circle(x: f32, y: f32, radius: f32) -> Self {
        Self::from_ellipse(x, y, radius, radius)
    }

    /// Returns this path joined back to its start point.
    pub fn into_closed(self) -> Self {
        Self {
            is_closed: true,
            ..self
        }
    }

    /// Appends this path's construction operators to `content`.
    pub fn write_path(&self, content: &mut Content) {
        content.move_to(self.start[0], self.start[1]);
        for &curve in &self.curves {
            let [ax, ay, bx, by, x, y] = curve;
            if curve == encode_line_segment(x, y) {
                content.line_to(x, y);
            } else {
                content.cubic_to(ax, ay, bx, by, x, y);
            }
        }
        if self.is_closed {
            content.close_path();
        }
    }
}

fn encode_line_segment(x: f32, y: f32) -> [f32; 6] {
    [x, y, x, y, x, y]
}
