//! Builds a [`PrintKit`] from a story or from a single mat image.

use anyhow::{Context, Result};
use image::RgbaImage;
use picnic_assets::{AssetSource, StoryAssets};
use picnic_compiler::catalogues::create_localizer;
use picnic_story::{Id, MatchRule, Story, StoryObject, Tile, TileHalf};
use picnic_vision::MarkerImage;

use crate::deck::Deck;
use crate::kit::{Card, PrintKit};
use crate::paper::PaperSize;
use crate::url::MatUrl;

/// Requested mat width. It nearly fills a landscape A4 or Letter page.
const MAT_WIDTH_MM: f32 = 250.0;

/// Returns a PDF of the story's mat, cards and tiles for each of `papers`. `url` is printed as a QR
/// code under the mat. What `language` lacks, or everything without one, is in the story's own.
///
/// If the story has tiles, `render_portraits` is called once with the distinct objects on them, and
/// returns one image for each, in order. A tile half that lacks an image is printed as names.
pub fn render_story_pdfs<const N: usize>(
    assets: &StoryAssets<impl AssetSource>,
    papers: [PaperSize; N],
    url: Option<MatUrl>,
    language: Option<&str>,
    render_portraits: impl FnOnce(&[Id<StoryObject>]) -> Vec<RgbaImage>,
) -> Result<[Vec<u8>; N]> {
    let story = &*assets.story;
    let preferences = Vec::from_iter(language.into_iter().chain([story.language.as_str()]));
    let language = language.map_or("", |_| story.select_language(&preferences));
    let images = assets.load_card_images()?;
    let labels: Vec<_> = (story.cards.iter())
        .map(|card| story.translate_name(story.objects.name(card.prop), language))
        .collect();
    let cards: Vec<_> = (story.cards.iter().zip(&images).zip(&labels))
        .map(|((card, image), label)| Card {
            label,
            image: image.rgb(),
            width: card.width,
        })
        .collect();
    let deck = (!story.deck().is_empty()).then(|| build_deck(story, language, render_portraits));
    let mat = assets.load_mat_image()?;
    let kit = PrintKit {
        title: story.translate(&story.title, language),
        mat: mat.rgb(),
        width_mm: MAT_WIDTH_MM,
        cards: &cards,
        deck: deck.as_ref(),
        url: url.map(|mat_url| mat_url.url),
        localizer: create_localizer(&[story], &preferences),
        fonts: &assets.fonts,
    };
    render_kit(&kit, papers)
}

/// Returns a PDF of `mat` and the instructions in `language`, headed with `title`.
pub fn render_mat_pdf(
    title: &str,
    mat: &MarkerImage,
    paper: PaperSize,
    url: Option<MatUrl>,
    language: Option<&str>,
) -> Result<Vec<u8>> {
    let kit = PrintKit {
        title,
        mat: mat.rgb(),
        width_mm: MAT_WIDTH_MM,
        cards: &[],
        deck: None,
        url: url.map(|mat_url| mat_url.url),
        localizer: create_localizer(&[], language.as_slice()),
        fonts: &[],
    };
    render_kit(&kit, [paper]).map(|[pdf]| pdf)
}

fn render_kit<const N: usize>(kit: &PrintKit, papers: [PaperSize; N]) -> Result<[Vec<u8>; N]> {
    (kit.render_pdfs(papers)).with_context(|| format!("cannot print {}", kit.title))
}

/// Returns the distinct objects on the story's tiles, which are those that need a portrait.
pub fn list_tile_objects(story: &Story) -> Vec<Id<StoryObject>> {
    let mut objects = Vec::new();
    for half in story.deck().iter().flat_map(|tile| [tile.left, tile.right]) {
        for object in half.objects() {
            if !objects.contains(&object) {
                objects.push(object);
            }
        }
    }
    objects
}

fn build_deck(
    story: &Story,
    language: &str,
    render_portraits: impl FnOnce(&[Id<StoryObject>]) -> Vec<RgbaImage>,
) -> Deck {
    let objects = list_tile_objects(story);
    let portraits = objects
        .iter()
        .map(|object| object.index())
        .zip(render_portraits(&objects));
    let format_label = |object: Id<StoryObject>| {
        (
            object.index(),
            story.translate_name(story.objects.name(object), language),
        )
    };
    let format_labels = |half: TileHalf| half.objects().map(format_label).collect();
    let describe_tile = |&tile: &Tile| {
        let halves = [tile.left, tile.right].map(format_labels);
        (story.format_tile(tile), halves)
    };
    Deck {
        tiles: story.deck().iter().map(describe_tile).collect(),
        portraits: portraits.collect(),
        is_rewrite_game: story.deck_match_rule() == Some(MatchRule::Rewrite),
    }
}
