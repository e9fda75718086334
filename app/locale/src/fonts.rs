//! The built-in typefaces, and what a font can draw.

use std::ops::RangeInclusive;

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

use crate::is_zero_width;

/// Fredoka, which draws western European languages and Hebrew.
pub static MAIN_FONT: &[u8] = include_bytes!("../fonts/Fredoka-SemiBold.ttf");

/// M PLUS Rounded 1c, which draws the rest of Latin, Greek and Cyrillic. The web player downloads it
/// instead.
#[cfg(not(target_arch = "wasm32"))]
pub static EXTENDED_FONT: &[u8] = include_bytes!("../fonts/MPLUSRounded1c-ExtraBold.ttf");

/// The blocks that `scripts/subset-font` keeps in the extended font, beyond ASCII.
const EXTENDED_RANGES: [RangeInclusive<char>; 7] = [
    '\u{a0}'..='\u{52f}',
    '\u{1e00}'..='\u{1fff}',
    '\u{2010}'..='\u{203a}',
    '\u{20ab}'..='\u{20ac}',
    '\u{2116}'..='\u{2116}',
    '\u{2122}'..='\u{2122}',
    '\u{2212}'..='\u{2212}',
];

/// A font's character map and advances.
pub struct Typeface<'a> {
    charmap: Charmap<'a>,
    metrics: GlyphMetrics<'a>,
}

impl<'a> Typeface<'a> {
    /// Parses a TrueType or OpenType file. The error is the cause, for the story's writer.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let font = FontRef::new(bytes).map_err(|error| match bytes.get(..4) {
            Some(b"wOFF" | b"wOF2") => "it is a WOFF web font".to_owned(),
            Some(b"ttcf") => "it is a collection of fonts".to_owned(),
            _ => format!("it is not a font ({error})"),
        })?;
        let charmap = font.charmap();
        if !charmap.has_map() || font.outline_glyphs().format().is_none() {
            return Err("it has no Unicode character map, or no outlines".into());
        }
        let metrics = font.glyph_metrics(Size::new(1.0), LocationRef::default());
        Ok(Self { charmap, metrics })
    }

    /// Returns [`MAIN_FONT`].
    pub fn load_main() -> Self {
        Self::parse(MAIN_FONT).expect("`MAIN_FONT` is a TrueType file")
    }

    /// Returns true if the font has a glyph for `character`, or if that needs none.
    pub fn can_draw(&self, character: char) -> bool {
        self.get_advance(character).is_some()
    }

    /// Returns the unshaped width of `character` in ems, or `None` if the font lacks it.
    pub fn get_advance(&self, character: char) -> Option<f32> {
        if is_zero_width(character) {
            return Some(0.0);
        }
        let glyph = self.charmap.map(character)?;
        (self.metrics.advance_width(glyph)).filter(|_| glyph.to_u32() != 0)
    }

    /// Returns the number of characters of `text` that the font cannot draw.
    pub fn count_missing(&self, text: &str) -> usize {
        (text.chars().filter(|&character| !self.can_draw(character))).count()
    }
}

/// Returns the index of the first of `typefaces` that draws the most of `text`. One typeface for a
/// whole text avoids a change of style inside a word.
pub fn select_typeface(typefaces: &[Typeface], text: &str) -> usize {
    let indices = 0..typefaces.len();
    (indices.min_by_key(|&index| typefaces[index].count_missing(text))).unwrap_or_default()
}

/// Returns true if `text` has a character that only the extended font may have.
pub fn needs_extended_font(text: &str) -> bool {
    let is_extended = |character: &char| {
        EXTENDED_RANGES
            .iter()
            .any(|range| range.contains(character))
    };
    (text.chars().filter(is_extended)).any(|character| !Typeface::load_main().can_draw(character))
}

/// Returns true if so many of `texts` need the extended font that all should use it.
pub fn prefers_extended_font<'a>(texts: impl IntoIterator<Item = &'a str>) -> bool {
    const MIN_FRACTION: f32 = 0.15;
    let flags: Vec<_> = texts.into_iter().map(needs_extended_font).collect();
    flags.iter().filter(|&&flag| flag).count() as f32 > MIN_FRACTION * flags.len() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_drawn_by_one_typeface() {
        let typefaces = [MAIN_FONT, EXTENDED_FONT].map(|bytes| Typeface::parse(bytes).unwrap());
        for (text, expected_index) in [
            ("¿Qué día, Zoë?\n“Œuf…”", 0),
            ("שלום, דובי!", 0),
            ("Zażółć gęślą jaźń", 1),
            (
                "Příliš žluťoučký kůň, árvíztűrő, țară, ığş, Tiếng Việt, ɛɔŋ",
                1,
            ),
            ("«Привет!» — Ґава, їжак, ђак, қазақ, № 1", 1),
            ("Καλημέρα, ἀρκούδα;", 1),
        ] {
            assert_eq!(select_typeface(&typefaces, text), expected_index, "{text}");
            assert_eq!(typefaces[expected_index].count_missing(text), 0, "{text}");
            assert_eq!(needs_extended_font(text), expected_index == 1, "{text}");
        }
        assert!(!needs_extended_font("Hello 🐻 熊"));
    }

    #[test]
    fn ranges_cover_the_extended_font() {
        let main = Typeface::load_main();
        for (code, _) in Typeface::parse(EXTENDED_FONT).unwrap().charmap.mappings() {
            let character = char::from_u32(code).unwrap();
            assert!(main.can_draw(character) || needs_extended_font(&character.to_string()));
        }
    }

    #[test]
    fn damaged_font_is_refused_or_usable() {
        for bytes in [
            &b""[..],
            b"wOF2....",
            b"Not a font at all",
            &MAIN_FONT[..300],
        ] {
            assert!(Typeface::parse(bytes).is_err());
        }
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut bytes = MAIN_FONT.to_vec();
            (0..20).for_each(|_| bytes[rng.usize(..3000)] = rng.u8(..));
            if let Ok(typeface) = Typeface::parse(&bytes) {
                assert_eq!(typeface.count_missing("\n\u{200b}"), 0);
                assert!(typeface.count_missing("Zoë") <= 3);
            }
        }
    }
}
