//! The mat page: the image at actual size, above a calibration ruler and the optional QR code.

use picnic_locale::{Message, message, tr};

use crate::bezier_path::BezierPath;
use crate::canvas::{COCOA, CREAM, Canvas, EmbeddedImage, INK, TextStyle};
use crate::document::PdfDocument;
use crate::paper::{MatLayout, PRINTABLE_AREA_MM, PaperSize};
use crate::qr_code::{QUIET_ZONE_MM, UrlQrCode};

const MM_PER_INCH: f32 = 25.4;
/// Height of the strip that holds the title and the ruler.
const CAPTION_HEIGHT_MM: f32 = 13.0;
/// Length of the longer ruler plus its gap to the caption.
const RULER_AREA_WIDTH_MM: f32 = 106.0;

struct Ruler {
    unit: Message,
    unit_mm: f32,
    unit_count: u8,
    ticks_per_unit: u8,
}

/// Returns the height in millimetres of the content below the mat.
pub fn compute_footer_height(qr_code: Option<&UrlQrCode>) -> f32 {
    qr_code.map_or(CAPTION_HEIGHT_MM, |qr_code| {
        QUIET_ZONE_MM
            + qr_code
                .side_length()
                .max(qr_code.caption_height() + CAPTION_HEIGHT_MM)
    })
}

/// Adds the mat's page.
pub fn add_page(
    document: &mut PdfDocument,
    title: &str,
    mat: EmbeddedImage,
    layout: MatLayout,
    paper: PaperSize,
    qr_code: Option<&UrlQrCode>,
) {
    let mut size = paper.size_mm();
    if layout.is_landscape {
        size.reverse();
    }
    let (dimensions_text, ruler) = match paper {
        PaperSize::A4 => (
            message!(
                "{width} × {height} mm",
                width = format!("{:.0}", layout.width),
                height = format!("{:.0}", layout.height)
            ),
            Ruler {
                unit: message!("cm"),
                unit_mm: 10.0,
                unit_count: 10,
                ticks_per_unit: 10,
            },
        ),
        PaperSize::Letter => (
            message!(
                "{width} × {height} in",
                width = format!("{:.1}", layout.width / MM_PER_INCH),
                height = format!("{:.1}", layout.height / MM_PER_INCH)
            ),
            Ruler {
                unit: message!("in"),
                unit_mm: MM_PER_INCH,
                unit_count: 4,
                ticks_per_unit: 8,
            },
        ),
    };
    let content_width = layout.width.max(PRINTABLE_AREA_MM[0]);
    let footer_height = compute_footer_height(qr_code);
    document.add_page(
        size,
        [content_width, layout.height + footer_height],
        |canvas| {
            canvas.image(
                mat,
                [(content_width - layout.width) / 2.0, 0.0],
                layout.width,
            );
            let left = qr_code.map_or(0.0, |qr_code| qr_code.side_length() + QUIET_ZONE_MM);
            if let Some(qr_code) = qr_code {
                // The page's margin is the rest of the quiet zone.
                let top = layout.height + QUIET_ZONE_MM;
                qr_code.draw_modules(canvas, [0.0, top], qr_code.side_length());
                qr_code.draw_caption(canvas, [left, top], content_width - left);
            }
            let caption_top = layout.height + (footer_height - CAPTION_HEIGHT_MM);
            let max_text_width = content_width - left - RULER_AREA_WIDTH_MM;
            canvas.draw_text(
                title,
                [left, caption_top + 7.6],
                TextStyle::left_aligned(4.6, INK).with_max_width(max_text_width),
            );
            let note = tr!(
                canvas,
                "{size} when the ruler measures {length} {unit}",
                size = canvas.translate(&dimensions_text),
                length = ruler.unit_count,
                unit = canvas.translate(&ruler.unit)
            );
            canvas.draw_text(
                &note,
                [left, caption_top + 12.0],
                TextStyle::left_aligned(3.0, COCOA).with_max_width(max_text_width),
            );
            canvas.with_transform(
                [content_width - ruler.length(), caption_top + 4.6],
                1.0,
                0.0,
                |canvas| ruler.draw_ruler(canvas),
            );
        },
    );
}

impl Ruler {
    fn length(&self) -> f32 {
        self.unit_mm * f32::from(self.unit_count)
    }

    fn draw_ruler(&self, canvas: &mut Canvas) {
        let body = BezierPath::from_rounded_rect([0.0, 0.0, self.length(), 7.6], 0.0);
        canvas.fill_path(&body, CREAM);
        canvas.stroke_path(&body, INK, 0.25);
        for tick in 1..self.unit_count * self.ticks_per_unit {
            let x = self.unit_mm * f32::from(tick) / f32::from(self.ticks_per_unit);
            let is_major_tick = tick % self.ticks_per_unit == 0;
            let is_half_tick = tick % (self.ticks_per_unit / 2) == 0;
            let length = 1.3 + 0.9 * f32::from(u8::from(is_major_tick) + u8::from(is_half_tick));
            canvas.stroke_path(
                &BezierPath::from_polyline([x, 0.0], &[[x, length]]),
                INK,
                0.18,
            );
            if is_major_tick {
                canvas.draw_text(
                    &(tick / self.ticks_per_unit).to_string(),
                    [x, 6.3],
                    TextStyle::centred(3.0, INK),
                );
            }
        }
        canvas.draw_text(
            &canvas.translate(&self.unit),
            [1.4, 6.3],
            TextStyle::left_aligned(3.0, COCOA),
        );
    }
}
