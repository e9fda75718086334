//! Drawing on a page, in millimetres, with y pointing down.

use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Name, Ref, Str};
use picnic_locale::{Localizer, Message};

use crate::bezier_path::BezierPath;
use crate::font::{EmbeddedFonts, format_font_name};
use crate::typesetter::Typesetter;

/// A PDF point is 1/72 inch.
pub const POINTS_PER_MM: f32 = 72.0 / 25.4;

/// A colour, as 0xRRGGBB.
#[derive(Clone, Copy)]
pub struct Colour(pub u32);

/// Colour of outlines and text.
pub const INK: Colour = Colour(0x35231f);
/// Colour of the paper.
pub const WHITE: Colour = Colour(0xffffff);
/// Colour of muzzles and light backgrounds.
pub const CREAM: Colour = Colour(0xfff1cf);
/// Colour of the first bear and of sparkles.
pub const GOLD: Colour = Colour(0xfbbc35);
/// Accent colour.
pub const RED: Colour = Colour(0xd93d2f);
/// Colour of secondary text and of the second bear.
pub const COCOA: Colour = Colour(0x8f5a38);

impl Colour {
    fn to_rgb(self) -> [f32; 3] {
        let [_, channels @ ..] = self.0.to_be_bytes();
        channels.map(|channel| f32::from(channel) / 255.0)
    }
}

/// An image XObject in the document.
#[derive(Clone, Copy)]
pub struct EmbeddedImage {
    /// The XObject's reference.
    pub id: Ref,
    /// Height divided by width.
    pub aspect_ratio: f32,
}

impl EmbeddedImage {
    /// Returns the image's name in page resource dictionaries.
    pub fn resource_name(self) -> String {
        format!("Picture{}", self.id.get())
    }
}

/// Layout and colour of one line of text.
#[derive(Clone, Copy)]
pub struct TextStyle {
    /// Font size (em height).
    pub size: f32,
    /// Fill colour of the glyphs.
    pub colour: Colour,
    /// Fraction of the line's width to the left of its position: 0.5 centres it.
    pub anchor: f32,
    /// A wider line is scaled down to at least 60 %, and then truncated with an ellipsis.
    pub max_width: f32,
}

impl TextStyle {
    /// Returns a left-aligned style.
    pub fn left_aligned(size: f32, colour: Colour) -> Self {
        Self {
            size,
            colour,
            anchor: 0.0,
            max_width: f32::INFINITY,
        }
    }

    /// Returns a centred style.
    pub fn centred(size: f32, colour: Colour) -> Self {
        Self {
            anchor: 0.5,
            ..Self::left_aligned(size, colour)
        }
    }

    /// Returns this style limited to `max_width`.
    pub fn with_max_width(self, max_width: f32) -> Self {
        Self { max_width, ..self }
    }
}

/// A document's language and fonts, which its pages share.
#[derive(Clone)]
pub struct TextContext {
    pub localizer: Localizer,
    pub typesetter: Typesetter,
    pub embedded_fonts: EmbeddedFonts,
}

/// Builds one page's content stream.
pub struct Canvas<'a> {
    content: Content,
    text_context: &'a mut TextContext,
}

impl<'a> Canvas<'a> {
    /// Creates a blank page that is `height` millimetres high.
    pub fn new(height: f32, text_context: &'a mut TextContext) -> Self {
        let mut content = Content::new();
        content
            .transform([
                POINTS_PER_MM,
                0.0,
                0.0,
                -POINTS_PER_MM,
                0.0,
                height * POINTS_PER_MM,
            ])
            .set_line_cap(LineCapStyle::RoundCap)
            .set_line_join(LineJoinStyle::RoundJoin);
        Self {
            content,
            text_context,
        }
    }

    /// Returns the page's content stream.
    pub fn finish(self) -> Vec<u8> {
        self.content.finish().to_vec()
    }

    /// Calls `draw` with the origin translated to `[x, y]`, scaled by `scale` and rotated clockwise
    /// by `degrees`.
    pub fn with_transform(
        &mut self,
        [x, y]: [f32; 2],
        scale: f32,
        degrees: f32,
        draw: impl FnOnce(&mut Self),
    ) {
        let (sin, cos) = degrees.to_radians().sin_cos();
        self.with_matrix(
            [scale * cos, scale * sin, -scale * sin, scale * cos, x, y],
            draw,
        );
    }

    /// Calls `draw` with the affine `matrix` applied.
    pub fn with_matrix(&mut self, matrix: [f32; 6], draw: impl FnOnce(&mut Self)) {
        self.content.save_state().transform(matrix);
        draw(self);
        self.content.restore_state();
    }

    /// Calls `draw` clipped to `path`.
    pub fn with_clip(&mut self, path: &BezierPath, draw: impl FnOnce(&mut Self)) {
        path.write_path(self.content.save_state());
        self.content.clip_nonzero().end_path();
        draw(self);
        self.content.restore_state();
    }

    /// Fills `path` with `colour`.
    pub fn fill_path(&mut self, path: &BezierPath, colour: Colour) {
        let [red, green, blue] = colour.to_rgb();
        path.write_path(self.content.set_fill_rgb(red, green, blue));
        self.content.fill_nonzero();
    }

    /// Fills a unit square at each top-left corner in `corners`, as one path so that no seams show.
    pub fn fill_unit_squares(&mut self, corners: impl Iterator<Item = [f32; 2]>, colour: Colour) {
        let [red, green, blue] = colour.to_rgb();
        self.content.set_fill_rgb(red, green, blue);
        for [x, y] in corners {
            self.content.rect(x, y, 1.0, 1.0);
        }
        self.content.fill_nonzero();
    }

    /// Strokes `path` with a line of `width`.
    pub fn stroke_path(&mut self, path: &BezierPath, colour: Colour, width: f32) {
        let [red, green, blue] = colour.to_rgb();
        path.write_path(
            self.content
                .set_stroke_rgb(red, green, blue)
                .set_line_width(width),
        );
        self.content.stroke();
    }

    /// Strokes `path` with dashes and gaps of `dash_length`.
    pub fn stroke_dashed_path(
        &mut self,
        path: &BezierPath,
        colour: Colour,
        width: f32,
        dash_length: f32,
    ) {
        self.content
            .save_state()
            .set_dash_pattern([dash_length], 0.0);
        self.stroke_path(path, colour, width);
        self.content.restore_state();
    }

    /// Fills `path` and strokes a one-unit outline, in the style of the mat.
    pub fn fill_and_outline(&mut self, path: &BezierPath, colour: Colour) {
        self.fill_path(path, colour);
        self.stroke_path(path, INK, 1.0);
    }

    /// Draws `image` with its top-left corner at `[x, y]`, scaled to `width`.
    pub fn image(&mut self, image: EmbeddedImage, [x, y]: [f32; 2], width: f32) {
        let height = width * image.aspect_ratio;
        self.with_matrix([width, 0.0, 0.0, -height, x, y + height], |canvas| {
            canvas
                .content
                .x_object(Name(image.resource_name().as_bytes()));
        });
    }

    /// Returns `message` in the document's language.
    pub fn translate(&self, message: &Message) -> String {
        self.text_context.localizer.translate(message)
    }

    /// Returns the font size at which `text` fits the width of `style`.
    pub fn fit_font_size(&mut self, text: &str, style: TextStyle) -> f32 {
        let width = self.text_context.typesetter.measure_width(text);
        (style.max_width / width.abs()).clamp(style.size * 0.6, style.size)
    }

    /// Draws one line of `text` with its baseline at `y`.
    pub fn draw_text(&mut self, text: &str, [x, y]: [f32; 2], style: TextStyle) {
        let size = self.fit_font_size(text, style);
        let text = self.truncate_with_ellipsis(text, style.max_width / size);
        let TextContext {
            typesetter,
            embedded_fonts,
            ..
        } = self.text_context;
        let left = x - style.anchor * size * typesetter.measure_width(&text);
        let clusters = typesetter.shape_text(&text).into_iter();
        let codes: Vec<_> = clusters
            .map(|cluster| embedded_fonts.encode_cluster(cluster))
            .collect();
        let [red, green, blue] = style.colour.to_rgb();
        self.content
            .set_fill_rgb(red, green, blue)
            .begin_text()
            .set_text_matrix([1.0, 0.0, 0.0, -1.0, left, y]);
        for run in codes.chunk_by(|a, b| a.0 == b.0) {
            let bytes: Vec<_> = run.iter().map(|&(_, code)| code).collect();
            self.content
                .set_font(Name(format_font_name(run[0].0).as_bytes()), size)
                .show(Str(&bytes));
        }
        self.content.end_text();
    }

    fn truncate_with_ellipsis(&mut self, text: &str, max_width_ems: f32) -> String {
        let typesetter = &mut self.text_context.typesetter;
        // The 0.1 % tolerance stops rounding from truncating a line that was scaled to fit exactly.
        let mut fits_width = |line: &str| typesetter.measure_width(line) <= max_width_ems * 1.001;
        if fits_width(text) {
            return text.to_owned();
        }
        let prefixes = text
            .char_indices()
            .map(|(end, _)| format!("{}…", &text[..end]));
        prefixes
            .take_while(|line| fits_width(line))
            .last()
            .unwrap_or_default()
    }
}
