//! Embeds the clusters that a document uses as Type 3 fonts. That subsets a font of any outline
//! format. Text is written as codes with a ToUnicode map, so no title can be mistaken for PDF syntax,
//! and every title can be searched and copied.

use pdf_writer::types::{SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str};
use skrifa::instance::{NormalizedCoord, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};

use crate::compression::compress_zlib;
use crate::typesetter::{Cluster, PlacedGlyph, UNITS_PER_EM};

/// A Type 3 font has one-byte codes.
const CLUSTERS_PER_FONT: usize = 256;
const IDENTITY_SYSTEM_INFO: SystemInfo = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};

/// Returns the name of the font at `font_index` in page resource dictionaries.
pub fn format_font_name(font_index: usize) -> String {
    format!("Font{font_index}")
}

/// The clusters that the document uses, each of which is one glyph of an embedded font.
#[derive(Clone, Default)]
pub struct EmbeddedFonts(Vec<Cluster>);

impl EmbeddedFonts {
    /// Registers `cluster`, and returns the index of its font and its code in that font.
    pub fn encode_cluster(&mut self, cluster: Cluster) -> (usize, u8) {
        let existing_index = self.0.iter().position(|other| *other == cluster);
        let index = existing_index.unwrap_or_else(|| {
            self.0.push(cluster);
            self.0.len() - 1
        });
        (index / CLUSTERS_PER_FONT, (index % CLUSTERS_PER_FONT) as u8)
    }

    /// Writes the fonts into `pdf`, and returns their references in order.
    pub fn write_fonts(&self, pdf: &mut Pdf, next_id: &mut Ref) -> Vec<Ref> {
        let fonts = self.0.chunks(CLUSTERS_PER_FONT);
        fonts
            .map(|clusters| write_font(clusters, pdf, next_id))
            .collect()
    }
}

fn write_font(clusters: &[Cluster], pdf: &mut Pdf, next_id: &mut Ref) -> Ref {
    let mut unicode_map = UnicodeCmap::<u8>::new(Name(b"Letters"), IDENTITY_SYSTEM_INFO);
    let (mut procedures, mut font_bounds) = (Vec::new(), Bounds::default());
    for (cluster, code) in clusters.iter().zip(0..=u8::MAX) {
        let (id, mut outline) = (next_id.bump(), Outline::default());
        cluster
            .glyphs
            .iter()
            .for_each(|glyph| _ = outline.append_glyph(glyph));
        outline
            .bounds
            .0
            .into_iter()
            .for_each(|corner| font_bounds.include_point(corner));
        let procedure = outline.into_procedure(cluster.advance);
        (pdf.stream(id, &compress_zlib(&procedure))).filter(Filter::FlateDecode);
        unicode_map.pair_with_multiple(code, cluster.text.chars());
        procedures.push((format!("cluster{code}"), id));
    }
    let [font_id, map_id] = [(); 2].map(|()| next_id.bump());
    pdf.stream(map_id, &unicode_map.finish());

    let names = || procedures.iter().map(|(name, _)| Name(name.as_bytes()));
    let [[left, bottom], [right, top]] = font_bounds.0;
    let mut font = pdf.type3_font(font_id);
    font.bbox(Rect::new(left, bottom, right, top))
        .matrix([1.0 / UNITS_PER_EM, 0.0, 0.0, 1.0 / UNITS_PER_EM, 0.0, 0.0])
        .first_char(0)
        .last_char((clusters.len() - 1) as u8)
        .widths(clusters.iter().map(|cluster| cluster.advance))
        .to_unicode(map_id);
    font.encoding_custom().differences().consecutive(0, names());
    (font.char_procs()).pairs(names().zip(procedures.iter().map(|entry| entry.1)));
    font_id
}

/// The lower left and upper right corners of a box that contains the origin.
#[derive(Clone, Copy, Default)]
struct Bounds([[f32; 2]; 2]);

impl Bounds {
    fn include_point(&mut self, [x, y]: [f32; 2]) {
        let [[left, bottom], [right, top]] = self.0;
        self.0 = [[left.min(x), bottom.min(y)], [right.max(x), top.max(y)]];
    }
}

/// The path of one cluster.
#[derive(Default)]
struct Outline {
    segments: Vec<Segment>,
    bounds: Bounds,
    /// The offset of the glyph that is being drawn.
    offset: [f32; 2],
    /// The end of the last segment, without `offset`.
    current_point: [f32; 2],
}

enum Segment {
    Move([f32; 2]),
    Line([f32; 2]),
    Cubic([[f32; 2]; 3]),
}

impl Outline {
    /// Returns `None` for a glyph whose outline is missing or damaged.
    fn append_glyph(&mut self, glyph: &PlacedGlyph) -> Option<()> {
        let font = FontRef::new(glyph.font.data.data()).ok()?;
        let coordinates = glyph.coordinates.iter().copied();
        let coordinates: Vec<_> = coordinates.map(NormalizedCoord::from_bits).collect();
        let settings = DrawSettings::unhinted(Size::new(UNITS_PER_EM), &coordinates[..]);
        self.offset = glyph.offset;
        let outline = font.outline_glyphs().get(GlyphId::new(glyph.id))?;
        outline.draw(settings, self).ok().map(drop)
    }

    fn add_point(&mut self, [x, y]: [f32; 2]) -> [f32; 2] {
        self.current_point = [x, y];
        let point = [x + self.offset[0], y + self.offset[1]].map(f32::round);
        self.bounds.include_point(point);
        point
    }

    fn into_procedure(self, advance: f32) -> Vec<u8> {
        let ([[left, bottom], [right, top]], mut content) = (self.bounds.0, Content::new());
        content.start_shape_glyph(advance, left, bottom, right, top);
        for segment in &self.segments {
            match *segment {
                Segment::Move([x, y]) => content.move_to(x, y),
                Segment::Line([x, y]) => content.line_to(x, y),
                Segment::Cubic([[x1, y1], [x2, y2], [x, y]]) => {
                    content.cubic_to(x1, y1, x2, y2, x, y)
                }
            };
        }
        if !self.segments.is_empty() {
            content.fill_nonzero();
        }
        content.finish().to_vec()
    }
}

impl OutlinePen for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        let point = self.add_point([x, y]);
        self.segments.push(Segment::Move(point));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let point = self.add_point([x, y]);
        self.segments.push(Segment::Line(point));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let elevate = |[x, y]: [f32; 2]| [(x + 2.0 * control_x) / 3.0, (y + 2.0 * control_y) / 3.0];
        let [[x1, y1], [x2, y2]] = [self.current_point, [x, y]].map(elevate);
        self.curve_to(x1, y1, x2, y2, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let points = [[x1, y1], [x2, y2], [x, y]].map(|point| self.add_point(point));
        self.segments.push(Segment::Cubic(points));
    }

    /// Filling closes every contour.
    fn close(&mut self) {}
}
