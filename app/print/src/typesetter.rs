//! Shapes a line of text with the layout engine and the fonts that the player uses.

use std::sync::Arc;

use parley::fontique::{Blob, FontInfoOverride};
use parley::{FontContext, FontData, FontFamily, FontFamilyName, LayoutContext, StyleProperty};
use picnic_assets::StoryFont;
use picnic_locale::fonts::{EXTENDED_FONT, MAIN_FONT, Typeface, select_typeface};

/// The font size at which text is shaped. Every length of a [`Cluster`] is in these units.
pub const UNITS_PER_EM: f32 = 1000.0;
/// Stands for a character that no font has.
const REPLACEMENT_TEXT: &str = "•";

#[derive(Clone, PartialEq)]
pub struct PlacedGlyph {
    pub font: FontData,
    /// The instance of a variable font, as normalised coordinates in 2.14 fixed point.
    pub coordinates: Vec<i16>,
    pub id: u32,
    /// From the cluster's origin, with y pointing up.
    pub offset: [f32; 2],
}

/// Some characters, and the glyphs that draw them.
#[derive(Clone, PartialEq)]
pub struct Cluster {
    pub text: String,
    pub glyphs: Vec<PlacedGlyph>,
    pub advance: f32,
}

#[derive(Clone)]
pub struct Typesetter {
    context: FontContext,
    /// In order of preference. Each is registered with its index as its family name.
    fonts: Vec<Blob<u8>>,
}

impl Typesetter {
    pub fn new(story_fonts: &[StoryFont], prefers_extended_font: bool) -> Self {
        let mut fonts =
            Vec::from([MAIN_FONT, EXTENDED_FONT].map(|bytes| Blob::new(Arc::new(bytes))));
        if prefers_extended_font {
            fonts.reverse();
        }
        fonts.extend((story_fonts.iter()).map(|font| Blob::new(Arc::new(font.bytes.clone()))));
        let mut context = FontContext::new();
        for (index, font) in fonts.iter().enumerate() {
            let family_name = index.to_string();
            let info = FontInfoOverride {
                family_name: Some(&family_name),
                ..Default::default()
            };
            context.collection.register_fonts(font.clone(), Some(info));
        }
        Self { context, fonts }
    }

    /// Returns the width of `text` in ems.
    pub fn measure_width(&mut self, text: &str) -> f32 {
        let clusters = self.shape_text(text).into_iter();
        clusters.map(|cluster| cluster.advance / UNITS_PER_EM).sum()
    }

    /// Returns the clusters of `text` from left to right. Control characters become spaces.
    pub fn shape_text(&mut self, text: &str) -> Vec<Cluster> {
        let mut clusters = self.lay_out_line(&text.replace(char::is_control, " "));
        for cluster in &mut clusters {
            if cluster.glyphs.iter().any(|glyph| glyph.id == 0) {
                *cluster = Cluster {
                    text: std::mem::take(&mut cluster.text),
                    ..self.lay_out_line(REPLACEMENT_TEXT).remove(0)
                };
            }
        }
        clusters
    }

    fn lay_out_line(&mut self, text: &str) -> Vec<Cluster> {
        if text.is_empty() {
            return Vec::new();
        }
        let typefaces: Vec<_> = (self
            .fonts
            .iter()
            .flat_map(|font| Typeface::parse(font.data())))
        .collect();
        let indices = [select_typeface(&typefaces, text)]
            .into_iter()
            .chain(0..self.fonts.len());
        let families = indices.map(|index| FontFamilyName::Named(index.to_string().into()));
        let mut layout_context = LayoutContext::<()>::new();
        let mut builder = layout_context.ranged_builder(&mut self.context, text, 1.0, false);
        builder.push_default(StyleProperty::FontFamily(FontFamily::List(
            families.collect(),
        )));
        builder.push_default(StyleProperty::FontSize(UNITS_PER_EM));
        let mut layout = builder.build(text);
        layout.break_all_lines(None);

        let mut clusters = Vec::new();
        for run in layout.lines().flat_map(|line| line.runs()) {
            for cluster in run.visual_clusters() {
                let (mut glyphs, mut advance) = (Vec::new(), 0.0);
                for glyph in cluster.glyphs() {
                    glyphs.push(PlacedGlyph {
                        font: run.font().clone(),
                        coordinates: run.normalized_coords().to_vec(),
                        id: glyph.id,
                        offset: [advance + glyph.x, -glyph.y],
                    });
                    advance += glyph.advance;
                }
                clusters.push(Cluster {
                    text: text
                        .get(cluster.text_range())
                        .unwrap_or_default()
                        .to_owned(),
                    glyphs,
                    advance,
                });
            }
        }
        clusters
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_glyphs(text: &str) -> Vec<(usize, u32)> {
        let clusters = Typesetter::new(&[], false).shape_text(text).into_iter();
        let glyphs = clusters.flat_map(|cluster| cluster.glyphs);
        glyphs
            .map(|glyph| (glyph.font.data.len(), glyph.id))
            .collect()
    }

    #[test]
    fn line_has_one_typeface_and_bullets_for_missing_glyphs() {
        for (text, font) in [
            ("Zoë", MAIN_FONT),
            ("Dvořák źő Мишка Άρκτος", EXTENDED_FONT),
        ] {
            assert!(list_glyphs(text).iter().all(|glyph| glyph.0 == font.len()));
        }
        assert_eq!(list_glyphs("Pip 熊"), list_glyphs("Pip •"));
    }

    #[test]
    fn composes_combining_accents() {
        let decomposed_text = "a\u{300}E\u{301}o\u{302}n\u{303}u\u{308}a\u{30a}s\u{30c}c\u{327}";
        assert_eq!(list_glyphs(decomposed_text), list_glyphs("àÉôñüåšç"));
    }

    #[test]
    fn hebrew_runs_from_right_to_left_around_a_number() {
        let clusters = Typesetter::new(&[], false).shape_text("דוב 12 קטן!");
        let visual_text: String = clusters.into_iter().map(|cluster| cluster.text).collect();
        assert!(
            visual_text
                .chars()
                .eq(['!', 'ן', 'ט', 'ק', ' ', '1', '2', ' ', 'ב', 'ו', 'ד'])
        );
    }
}
