//! Composes a story's cover and the site's icons from its mat and its toys' portraits.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType as PngFilter, PngEncoder};
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageFormat, ImageReader, Rgb, RgbImage, RgbaImage};
use picnic_assets::{MAX_IMAGE_BYTES, pack};
use picnic_story::{Id, ObjectKind, Story, StoryObject};
use picnic_vision::MarkerImage;

use super::colour::Colour;
use crate::input;

/// The proportions of a book's picture in web/src/shelf.css.
const COVER_SIZE: [u32; 2] = [315, 340];
const ICON_SIDES: [u32; 2] = [192, 512];
/// The toy's head is within the circle that every launcher's mask keeps, and its feet are cropped.
const ICON_SLOT: Slot = Slot::new([0.5, 1.16], [0.9, 1.04]);

/// A rectangle that a portrait is scaled to fit, in fractions of the picture's size.
#[derive(Clone, Copy)]
struct Slot {
    bottom_centre: [f32; 2],
    size: [f32; 2],
}

impl Slot {
    const fn new(bottom_centre: [f32; 2], size: [f32; 2]) -> Self {
        Self {
            bottom_centre,
            size,
        }
    }
}

/// The pictures of one story.
pub struct Artwork {
    pub mat: MarkerImage,
    /// The objects of [`list_cover_objects`].
    pub cover_objects: Vec<Id<StoryObject>>,
    /// Empty if portraits cannot be rendered.
    pub portraits: HashMap<Id<StoryObject>, RgbaImage>,
}

/// Returns the story's `cover`, or else its first two characters that are not swarms.
pub fn list_cover_objects(story: &Story) -> Vec<Id<StoryObject>> {
    if !story.cover.is_empty() {
        return story.cover.clone();
    }
    let characters = story.objects.iter().filter(|(_, object)| {
        object.kind == ObjectKind::Character && object.appearance.swarm_count == 0
    });
    characters.map(|(id, _)| id).take(2).collect()
}

impl Artwork {
    /// Returns the portraits of `objects`, or none if any is missing.
    pub fn get_portraits(&self, objects: &[Id<StoryObject>]) -> Vec<RgbaImage> {
        let portraits = objects.iter().map(|id| self.portraits.get(id).cloned());
        portraits.collect::<Option<_>>().unwrap_or_default()
    }

    /// Returns a JPEG that resembles the book's picture on the player's own shelf.
    pub fn render_cover(&self) -> Result<Vec<u8>> {
        let portraits = self.get_portraits(&self.cover_objects);
        let mut cover = crop_to_size(self.mat.rgb(), COVER_SIZE);
        if !portraits.is_empty() {
            cover = imageops::brighten(&imageops::blur(&cover, 3.0), 14);
        }
        let slots: &[Slot] = match portraits.len() {
            1 => &[Slot::new([0.5, 0.97], [0.9, 0.87])],
            2 => &[
                Slot::new([0.27, 0.97], [0.53, 0.78]),
                Slot::new([0.73, 0.97], [0.53, 0.72]),
            ],
            _ => &[
                Slot::new([0.27, 0.98], [0.53, 0.66]),
                Slot::new([0.49, 0.43], [0.46, 0.4]),
                Slot::new([0.74, 0.98], [0.51, 0.62]),
            ],
        };
        let mut placements: Vec<_> = slots.iter().zip(&portraits).collect();
        placements.sort_by(|(a, _), (b, _)| a.bottom_centre[1].total_cmp(&b.bottom_centre[1]));
        for (&slot, portrait) in placements {
            draw_portrait(&mut cover, portrait, slot);
        }
        encode_jpeg(&cover, 80)
    }
}

/// The site's PNG icons, each with its side in pixels.
pub struct Icons(pub Vec<(u32, Vec<u8>)>);

impl Icons {
    /// Shows the cover's first toy on `background`, or else the middle of the mat.
    pub fn from_artwork(artwork: &Artwork, background: Colour) -> Result<Self> {
        let portrait = (artwork.cover_objects.first()).and_then(|id| artwork.portraits.get(id));
        Self::encode_each(|side| {
            let Some(portrait) = portrait else {
                return encode_png(&crop_to_size(artwork.mat.rgb(), [side; 2]));
            };
            let mut icon = RgbImage::from_pixel(side, side, Rgb(background.0));
            draw_portrait(&mut icon, portrait, ICON_SLOT);
            encode_png(&icon)
        })
    }

    /// Crops and scales the picture at `path`. A PNG of an icon's size keeps its own compression.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = input::read_file(path, MAX_IMAGE_BYTES)?;
        let picture =
            MarkerImage::decode(&bytes).with_context(|| format!("--icon {}", path.display()))?;
        let png_size = ImageReader::with_format(Cursor::new(&bytes), ImageFormat::Png)
            .into_dimensions()
            .ok();
        Self::encode_each(|side| match png_size == Some((side, side)) {
            true => pack::strip_image_metadata(&bytes),
            false => encode_png(&crop_to_size(picture.rgb(), [side; 2])),
        })
    }

    fn encode_each(encode_icon: impl Fn(u32) -> Result<Vec<u8>>) -> Result<Self> {
        let icons = ICON_SIDES.map(|side| Ok((side, encode_icon(side)?)));
        icons.into_iter().collect::<Result<_>>().map(Self)
    }
}

fn crop_to_size(image: &RgbImage, [width, height]: [u32; 2]) -> RgbImage {
    DynamicImage::from(image.clone())
        .resize_to_fill(width, height, FilterType::CatmullRom)
        .into_rgb8()
}

fn draw_portrait(picture: &mut RgbImage, portrait: &RgbaImage, slot: Slot) {
    let picture_size = [picture.width(), picture.height()].map(|side| side as f32);
    let [max_width, max_height] = [0, 1].map(|axis| (slot.size[axis] * picture_size[axis]) as u32);
    // Premultiplied, because the colour of a transparent pixel must not reach its neighbours.
    let mut premultiplied = portrait.clone();
    for pixel in premultiplied.pixels_mut() {
        let alpha = u16::from(pixel[3]);
        for channel in &mut pixel.0[..3] {
            *channel = (u16::from(*channel) * alpha / 255) as u8;
        }
    }
    let scaled_portrait = DynamicImage::from(premultiplied)
        .resize(max_width, max_height, FilterType::CatmullRom)
        .into_rgba8();
    let [centre_x, mut bottom] =
        [0, 1].map(|axis| (slot.bottom_centre[axis] * picture_size[axis]) as i64);
    // A toy that is too wide to reach a cropped edge is centred instead.
    if slot.bottom_centre[1] > 1.0 {
        bottom -= i64::from(max_height - scaled_portrait.height()) * 3 / 4;
    }
    let left = centre_x - i64::from(scaled_portrait.width() / 2);
    let top = bottom - i64::from(scaled_portrait.height());
    for (x, y, source) in scaled_portrait.enumerate_pixels() {
        if let (Ok(x), Ok(y)) = (
            (left + i64::from(x)).try_into(),
            (top + i64::from(y)).try_into(),
        ) && let Some(Rgb(destination)) = picture.get_pixel_mut_checked(x, y)
        {
            for (channel, source_channel) in destination.iter_mut().zip(source.0) {
                let background = u16::from(*channel) * u16::from(255 - source[3]) / 255;
                *channel = source_channel.saturating_add(background as u8);
            }
        }
    }
}

pub fn encode_jpeg(image: &RgbImage, quality: u8) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(image)?;
    Ok(bytes)
}

fn encode_png(image: &RgbImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let compression = CompressionType::Default;
    let encoder = PngEncoder::new_with_quality(&mut bytes, compression, PngFilter::Adaptive);
    image.write_with_encoder(encoder)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;
    use crate::loader;

    #[test]
    fn cover_and_icons_show_the_cover_objects() {
        const COLOURS: [[u8; 3]; 3] = [[255, 0, 0], [0, 0, 255], [0, 0, 0]];
        let assets = loader::open_story(Path::new("bears")).unwrap();
        let cover_objects = list_cover_objects(&assets.story);
        let portraits =
            COLOURS.map(|[r, g, b]| RgbaImage::from_pixel(60, 90, Rgba([r, g, b, 255])));
        let artwork = Artwork {
            mat: assets.load_mat_image().unwrap(),
            portraits: cover_objects.iter().copied().zip(portraits).collect(),
            cover_objects,
        };
        let decode = |bytes: &[u8]| image::load_from_memory(bytes).unwrap().into_rgb8();
        let cover = decode(&artwork.render_cover().unwrap());
        for (point, expected) in [(80, 260), (155, 50), (240, 260)].into_iter().zip(COLOURS) {
            let mut channels = cover[point].0.into_iter().zip(expected);
            assert!(channels.all(|(a, b)| a.abs_diff(b) < 8), "{point:?}");
        }
        for (side, png) in Icons::from_artwork(&artwork, Colour([1, 2, 3])).unwrap().0 {
            let icon = decode(&png);
            assert_eq!(icon.dimensions(), (side, side));
            assert_eq!(icon[(side / 2, side / 2)].0, COLOURS[0]);
            assert_eq!(icon[(0, 0)].0, [1, 2, 3]);
        }
    }
}
