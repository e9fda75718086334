//! Paper sizes, and the mat size that fits all of them.

/// Printable area of a portrait page: the intersection of A4 and Letter, less a 10 mm margin, which
/// suffices for home printers.
pub const PRINTABLE_AREA_MM: [f32; 2] = [190.0, 259.0];

/// A supported paper size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PaperSize {
    /// 210 × 297 mm
    #[default]
    A4,
    /// 8.5 × 11 inches
    Letter,
}

impl PaperSize {
    /// Returns the portrait width and height in millimetres.
    pub fn size_mm(self) -> [f32; 2] {
        match self {
            Self::A4 => [210.0, 297.0],
            Self::Letter => [215.9, 279.4],
        }
    }
}

/// The mat's size and page orientation, which are the same for every paper size.
#[derive(Clone, Copy)]
pub struct MatLayout {
    /// True if the page is in landscape orientation.
    pub is_landscape: bool,
    /// The mat's width in millimetres.
    pub width: f32,
    /// The mat's height in millimetres.
    pub height: f32,
}

impl MatLayout {
    /// Uses `requested_width` if it fits in either orientation, otherwise the largest whole number
    /// of millimetres that does. `aspect_ratio` is height over width.
    pub fn new(aspect_ratio: f32, requested_width: f32, footer_height: f32) -> Self {
        let [short_side, long_side] = PRINTABLE_AREA_MM;
        let compute_max_width = |page_width: f32, page_height: f32| {
            requested_width.min(
                page_width
                    .min((page_height - footer_height) / aspect_ratio)
                    .floor(),
            )
        };
        let (landscape_width, portrait_width) = (
            compute_max_width(long_side, short_side),
            compute_max_width(short_side, long_side),
        );
        let width = landscape_width.max(portrait_width);
        Self {
            is_landscape: landscape_width > portrait_width,
            width,
            height: width * aspect_ratio,
        }
    }
}
