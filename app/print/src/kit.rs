//! Lays out a mat, its cards and its tiles as one PDF.

use anyhow::{Result, ensure};
use image::RgbImage;
use picnic_assets::StoryFont;
use picnic_locale::Localizer;
use picnic_locale::fonts::prefers_extended_font;
use picnic_vision::TileBorder;

use crate::canvas::TextContext;
use crate::cards::{self, PrintedCard};
use crate::deck::{self, Deck};
use crate::document::PdfDocument;
use crate::instructions::{self, KitContents};
use crate::mat;
use crate::paper::{MatLayout, PRINTABLE_AREA_MM, PaperSize};
use crate::qr_code::UrlQrCode;
use crate::typesetter::Typesetter;

/// Minimum printed side length of a mat, card or tile.
const MIN_SIDE_MM: f32 = 10.0;

/// A cut-out card that is placed on the mat.
pub struct Card<'a> {
    /// Caption under the image.
    pub label: &'a str,
    /// The card's marker image.
    pub image: &'a RgbImage,
    /// The image's width as a fraction of the mat's width.
    pub width: f32,
}

/// The contents and options of one printable PDF.
pub struct PrintKit<'a> {
    /// The story's title, or the image's file name.
    pub title: &'a str,
    /// The mat's marker image.
    pub mat: &'a RgbImage,
    /// Requested mat width. If it does not fit the page, the mat and cards are scaled down
    /// together.
    pub width_mm: f32,
    /// The cards, if any.
    pub cards: &'a [Card<'a>],
    /// The paper tiles, if any.
    pub deck: Option<&'a Deck>,
    /// URL for a QR code under the mat, which reduces the mat's available height.
    pub url: Option<&'a str>,
    /// The language of the instructions.
    pub localizer: Localizer,
    /// The story's own fonts.
    pub fonts: &'a [StoryFont],
}

impl PrintKit<'_> {
    /// Returns a PDF for each of `papers`: the mat page, the instructions, then as many card and tile
    /// pages as needed. The images are compressed once, because the paper affects only the margins
    /// and the ruler's unit.
    pub fn render_pdfs<const N: usize>(&self, papers: [PaperSize; N]) -> Result<[Vec<u8>; N]> {
        ensure!(
            self.width_mm > 0.0,
            "the mat's width must be above zero, but is {} mm",
            self.width_mm
        );
        let qr_code = self.url.map(UrlQrCode::new).transpose()?;
        let qr_code = qr_code.as_ref();
        let layout = MatLayout::new(
            compute_aspect_ratio(self.mat),
            self.width_mm,
            mat::compute_footer_height(qr_code),
        );
        check_size("the mat", layout.width, layout.height)?;

        let is_extended = prefers_extended_font(self.localizer.texts.values().map(String::as_str));
        let text_context = TextContext {
            localizer: self.localizer.clone(),
            typesetter: Typesetter::new(self.fonts, is_extended),
            embedded_fonts: Default::default(),
        };
        let mut document = PdfDocument::new(self.title, text_context);
        let mat = document.embed_image(self.mat, layout.width)?;
        let mut printed_cards = Vec::new();
        for card in self.cards {
            let (name, width) = (
                format!("the card {:?}", card.label),
                card.width * layout.width,
            );
            let height = width * compute_aspect_ratio(card.image);
            check_size(&name, width, height)?;
            let [max_width, max_height] = cards::MAX_IMAGE_SIZE_MM;
            ensure!(
                width <= max_width && height <= max_height,
                "{name} would be {width:.0} × {height:.0} mm, but at most {max_width} × {max_height} mm fit on a page"
            );
            let embedded_image = document.embed_image(card.image, width)?;
            printed_cards.push(PrintedCard {
                label: card.label,
                image: embedded_image,
                width,
            });
        }

        let tile_width = TileBorder::TILE_WIDTH * layout.width;
        let mut tiles = Vec::new();
        if let Some(deck) = self.deck {
            check_size("a tile", tile_width, tile_width / 2.0)?;
            tiles = deck.embed_tiles(&mut document, tile_width)?;
        }

        Ok(papers.map(|paper| {
            let mut document = document.clone();
            mat::add_page(&mut document, self.title, mat, layout, paper, qr_code);
            let tile = tiles.first();
            let used_height =
                tile.map_or(instructions::COMPACT_HEIGHT_MM, |_| PRINTABLE_AREA_MM[1]);
            for (page_index, rows) in cards::paginate_cards(&printed_cards, used_height)
                .iter()
                .enumerate()
            {
                document.add_page(paper.size_mm(), PRINTABLE_AREA_MM, |canvas| {
                    let mut top = 0.0;
                    if page_index == 0 {
                        let is_compact = tile.is_some() || !rows.is_empty();
                        instructions::draw_instructions(
                            canvas,
                            self.title,
                            KitContents { mat, qr_code, tile },
                            is_compact,
                        );
                        top = used_height;
                    }
                    cards::draw_rows(canvas, rows, top);
                });
            }
            deck::add_pages(&mut document, self.title, &tiles, tile_width, paper);
            document.finish()
        }))
    }
}

fn compute_aspect_ratio(image: &RgbImage) -> f32 {
    image.height() as f32 / image.width().max(1) as f32
}

fn check_size(name: &str, width: f32, height: f32) -> Result<()> {
    ensure!(
        width >= MIN_SIDE_MM && height >= MIN_SIDE_MM,
        "{name} would be {width:.0} × {height:.0} mm on paper, but each side needs at least {MIN_SIDE_MM} mm"
    );
    Ok(())
}
