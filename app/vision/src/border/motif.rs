//! Signed distance functions of the shapes on a border's patches. Each fits the unit circle, with y
//! down.

/// Unit vectors to a pentagon's vertices, clockwise from straight up.
const PENTAGON_DIRECTIONS: [[f32; 2]; 5] = [
    [0.0, -1.0],
    [0.951, -0.309],
    [0.588, 0.809],
    [-0.588, 0.809],
    [-0.951, -0.309],
];

#[derive(Clone, Copy)]
pub enum Motif {
    Star,
    Heart,
    Flower,
    Moon,
    Fish,
    Paw,
    Boat,
    Drop,
    Ring,
    Tree,
    House,
    Pips,
}

impl Motif {
    pub const ALL: [Self; 12] = [
        Self::Star,
        Self::Heart,
        Self::Flower,
        Self::Moon,
        Self::Fish,
        Self::Paw,
        Self::Boat,
        Self::Drop,
        Self::Ring,
        Self::Tree,
        Self::House,
        Self::Pips,
    ];

    /// Returns the approximate signed distance from `(x, y)` to the shape, negative inside.
    pub fn signed_distance(self, x: f32, y: f32) -> f32 {
        let disc = |centre_x: f32, centre_y: f32, radius: f32| {
            vector_length(x - centre_x, y - centre_y) - radius
        };
        let rectangle = |centre_y: f32, half_width: f32, height: f32| {
            (x.abs() - half_width).max((y - centre_y).abs() - height)
        };
        // A triangle with its apex at `top` and its horizontal base at `base`.
        let triangle = |top: f32, base: f32, half_width: f32| {
            let height = base - top;
            ((x.abs() * height - (y - top) * half_width) / vector_length(height, half_width))
                .max(y - base)
        };
        let mirrored_discs = |centre_x: f32, centre_y: f32, radius: f32| {
            disc(centre_x, centre_y, radius).min(disc(-centre_x, centre_y, radius))
        };
        match self {
            Self::Star => {
                // A pentagram is the set of points inside at least four of five half-planes.
                let mut line_distances =
                    PENTAGON_DIRECTIONS.map(|[dx, dy]| -(x * dx + y * dy) - 0.4);
                line_distances.sort_unstable_by(f32::total_cmp);
                line_distances[3]
            }
            Self::Heart => {
                let tip = (0.76 * x.abs() + 0.65 * y - 0.6).max(0.05 - y);
                mirrored_discs(0.42, -0.28, 0.48)
                    .min(tip)
                    .min(disc(0.0, 0.0, 0.3))
            }
            Self::Flower => {
                let petals = PENTAGON_DIRECTIONS.map(|[dx, dy]| disc(0.6 * dx, 0.6 * dy, 0.38));
                let petals = petals.into_iter().fold(disc(0.0, 0.0, 0.5), f32::min);
                petals.max(-disc(0.0, 0.0, 0.27))
            }
            Self::Moon => disc(0.0, 0.0, 0.92).max(-disc(0.48, -0.22, 0.7)),
            Self::Fish => {
                let body = disc(0.25, 0.3, 0.85).max(disc(0.25, -0.3, 0.85));
                let tail = (0.74 * y.abs() + 0.67 * (x + 0.3)).max(-0.95 - x);
                body.min(tail).max(-disc(0.55, -0.1, 0.14))
            }
            Self::Paw => {
                let toes = mirrored_discs(0.3, -0.58, 0.25).min(mirrored_discs(0.74, -0.1, 0.23));
                disc(0.0, 0.28, 0.42)
                    .min(mirrored_discs(0.27, 0.5, 0.32))
                    .min(toes)
            }
            Self::Boat => triangle(-1.0, 0.16, 0.66).min(disc(0.0, -0.15, 1.02).max(0.36 - y)),
            Self::Drop => triangle(-1.0, 0.0, 0.54).min(disc(0.0, 0.3, 0.62)),
            Self::Ring => (disc(0.0, 0.0, 0.73).abs() - 0.17).min(disc(0.0, 0.0, 0.27)),
            Self::Tree => (triangle(-1.0, -0.1, 0.58).min(triangle(-0.55, 0.55, 0.82)))
                .min(rectangle(0.7, 0.18, 0.25)),
            Self::House => (triangle(-0.95, -0.05, 0.95).min(rectangle(0.3, 0.62, 0.48)))
                .max(-rectangle(0.6, 0.2, 0.4)),
            Self::Pips => disc(0.0, -0.52, 0.4).min(mirrored_discs(0.5, 0.36, 0.4)),
        }
    }
}

/// Returns the length of `(x, y)`. `hypot` is avoided because its result differs between platforms.
pub fn vector_length(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}
