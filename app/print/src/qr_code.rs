//! The QR code that opens Picnic, and its caption.

use anyhow::{Context, Result};
use picnic_locale::tr;
use qrcode::bits::Bits;
use qrcode::types::QrResult;
use qrcode::{Color, EcLevel, QrCode, Version};

use crate::canvas::{Canvas, Colour, INK, RED, TextStyle};

/// Minimum side length for scanning at 20 to 40 cm.
const MIN_SIDE_MM: f32 = 24.0;
/// Minimum module size: seven dots at 300 dpi, which tolerates ink bleed.
const MIN_MODULE_MM: f32 = 0.6;
/// The standard's four-module quiet zone, at the largest module size.
pub const QUIET_ZONE_MM: f32 = 4.6;
/// The ECI designator for UTF-8.
const UTF_8_ECI: u32 = 26;
const BLACK: Colour = Colour(0);

const HEADING_HEIGHT_MM: f32 = 6.0;
const LINE_HEIGHT_MM: f32 = 4.0;
/// Maximum characters per caption line. Even the widest glyphs then fit the narrowest page.
const CHARS_PER_LINE: usize = 70;

/// A URL as a QR code and as wrapped text.
pub struct UrlQrCode {
    modules: QrCode,
    lines: Vec<String>,
}

impl UrlQrCode {
    /// Encodes `url` in the smallest QR version, at error-correction level M.
    pub fn new(url: &str) -> Result<Self> {
        let modules = (1..=40)
            .find_map(|version| encode_url(url, version).ok())
            .with_context(|| format!("the URL has {} bytes, too long for a QR code", url.len()))?;
        let characters: Vec<char> = url.chars().collect();
        let lines = characters.chunks(CHARS_PER_LINE).map(String::from_iter);
        Ok(Self {
            modules,
            lines: lines.collect(),
        })
    }

    /// Returns the printed side length in millimetres, excluding the quiet zone.
    pub fn side_length(&self) -> f32 {
        MIN_SIDE_MM.max(self.modules.width() as f32 * MIN_MODULE_MM)
    }

    /// Draws the code with its top-left corner at `corner`.
    pub fn draw_modules(&self, canvas: &mut Canvas, corner: [f32; 2], side_length: f32) {
        let module_count = self.modules.width();
        let dark_modules = (0..module_count * module_count)
            .map(|index| (index % module_count, index / module_count))
            .filter(|&module| self.modules[module] == Color::Dark)
            .map(|(x, y)| [x as f32, y as f32]);
        canvas.with_transform(corner, side_length / module_count as f32, 0.0, |canvas| {
            canvas.fill_unit_squares(dark_modules, BLACK)
        });
    }

    /// Returns the height of the text that `draw_caption` draws.
    pub fn caption_height(&self) -> f32 {
        HEADING_HEIGHT_MM + LINE_HEIGHT_MM * self.lines.len() as f32
    }

    /// Draws the heading and the URL from the top-left corner `[x, y]`, within `max_width`.
    pub fn draw_caption(&self, canvas: &mut Canvas, [x, y]: [f32; 2], max_width: f32) {
        canvas.draw_text(
            &tr!(canvas, "Scan to play"),
            [x, y + 4.8],
            TextStyle::left_aligned(6.6, RED).with_max_width(max_width),
        );
        for (line, line_number) in self.lines.iter().zip(1u8..) {
            let baseline = y + HEADING_HEIGHT_MM + LINE_HEIGHT_MM * f32::from(line_number);
            canvas.draw_text(
                line,
                [x, baseline],
                TextStyle::left_aligned(3.4, INK).with_max_width(max_width),
            );
        }
    }
}

/// Forces byte mode, because automatic mode selection encodes some accented letters as Kanji.
fn encode_url(url: &str, version: i16) -> QrResult<QrCode> {
    let mut bits = Bits::new(Version::Normal(version));
    if !url.is_ascii() {
        bits.push_eci_designator(UTF_8_ECI)?;
    }
    bits.push_byte_data(url.as_bytes())?;
    bits.push_terminator(EcLevel::M)?;
    QrCode::with_bits(bits, EcLevel::M)
}
