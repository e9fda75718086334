//! Assembles the PDF file from pages, images and the font.

use std::borrow::Cow;

use anyhow::Result;
use image::codecs::jpeg::JpegEncoder;
use image::{RgbImage, RgbaImage, imageops};
use pdf_writer::{Chunk, Filter, Name, Pdf, Rect, Ref, TextStr};

use crate::canvas::{Canvas, EmbeddedImage, POINTS_PER_MM, TextContext};
use crate::compression::compress_zlib;
use crate::font::format_font_name;

/// 300 dpi, the useful resolution of a home printer.
pub const MAX_PIXELS_PER_MM: f32 = 300.0 / 25.4;
/// An image that deflates to more than this, typically a photograph, is stored as JPEG instead.
const MAX_LOSSLESS_BYTES: usize = 2 << 20;

#[derive(Clone)]
struct Page {
    size: [f32; 2],
    content: Ref,
}

/// A PDF being written.
#[derive(Clone)]
pub struct PdfDocument {
    title: String,
    /// The images and the pages' content streams.
    streams: Chunk,
    next_id: Ref,
    text_context: TextContext,
    images: Vec<EmbeddedImage>,
    pages: Vec<Page>,
}

impl PdfDocument {
    /// Creates a document with no pages.
    pub fn new(title: &str, text_context: TextContext) -> Self {
        Self {
            title: title.to_owned(),
            streams: Chunk::new(),
            next_id: Ref::new(1),
            text_context,
            images: Vec::new(),
            pages: Vec::new(),
        }
    }

    /// Embeds `image`, downscaled to at most 300 dpi at a printed width of `width_mm`.
    pub fn embed_image(&mut self, image: &RgbImage, width_mm: f32) -> Result<EmbeddedImage> {
        let aspect_ratio = image.height() as f32 / image.width() as f32;
        let max_width_pixels = (width_mm * MAX_PIXELS_PER_MM).ceil();
        let image = if image.width() as f32 > max_width_pixels {
            let height = (max_width_pixels * aspect_ratio).ceil() as u32;
            Cow::Owned(imageops::resize(
                image,
                max_width_pixels as u32,
                height,
                imageops::FilterType::Triangle,
            ))
        } else {
            Cow::Borrowed(image)
        };
        let (mut filter, mut bytes) = (Filter::FlateDecode, compress_zlib(image.as_raw()));
        if bytes.len() > MAX_LOSSLESS_BYTES {
            bytes.clear();
            JpegEncoder::new_with_quality(&mut bytes, 92).encode_image(image.as_ref())?;
            filter = Filter::DctDecode;
        }
        let embedded_image = EmbeddedImage {
            id: self.next_id.bump(),
            aspect_ratio,
        };
        let mut object = self.streams.image_xobject(embedded_image.id, &bytes);
        object.filter(filter);
        object
            .width(image.width() as i32)
            .height(image.height() as i32)
            .bits_per_component(8)
            .interpolate(true);
        object.color_space().device_rgb();
        self.images.push(embedded_image);
        Ok(embedded_image)
    }

    /// Embeds `image` at full resolution, with its alpha channel as a soft mask.
    pub fn embed_transparent_image(&mut self, image: &RgbaImage) -> EmbeddedImage {
        let (mask_id, id) = (self.next_id.bump(), self.next_id.bump());
        for (object, channels) in [(mask_id, 3..4), (id, 0..3)] {
            let pixels = image.pixels().flat_map(|pixel| &pixel.0[channels.clone()]);
            let bytes = compress_zlib(&pixels.copied().collect::<Vec<_>>());
            let mut stream = self.streams.image_xobject(object, &bytes);
            stream.filter(Filter::FlateDecode);
            stream
                .width(image.width() as i32)
                .height(image.height() as i32)
                .bits_per_component(8)
                .interpolate(true);
            if object == mask_id {
                stream.color_space().device_gray();
            } else {
                stream.s_mask(mask_id).color_space().device_rgb();
            }
        }
        let aspect_ratio = image.height() as f32 / image.width() as f32;
        self.images.push(EmbeddedImage { id, aspect_ratio });
        EmbeddedImage { id, aspect_ratio }
    }

    /// Adds a page of `size` millimetres. `draw` is called with the origin at the top left of a
    /// centred rectangle of `content_size`.
    pub fn add_page(
        &mut self,
        size: [f32; 2],
        content_size: [f32; 2],
        draw: impl FnOnce(&mut Canvas),
    ) {
        let mut canvas = Canvas::new(size[1], &mut self.text_context);
        canvas.with_transform(
            [
                (size[0] - content_size[0]) / 2.0,
                (size[1] - content_size[1]) / 2.0,
            ],
            1.0,
            0.0,
            draw,
        );
        let content = self.next_id.bump();
        self.streams
            .stream(content, &compress_zlib(&canvas.finish()))
            .filter(Filter::FlateDecode);
        self.pages.push(Page { size, content });
    }

    /// Returns the encoded PDF file.
    pub fn finish(self) -> Vec<u8> {
        let Self {
            title,
            streams,
            mut next_id,
            text_context,
            images,
            pages,
        } = self;
        let mut pdf = Pdf::new();
        pdf.document_info(next_id.bump())
            .title(TextStr(&title))
            .creator(TextStr("Picnic"));
        pdf.extend(&streams);
        let font_ids = text_context
            .embedded_fonts
            .write_fonts(&mut pdf, &mut next_id);
        let page_tree_id = next_id.bump();
        let page_ids: Vec<Ref> = pages.iter().map(|_| next_id.bump()).collect();
        for (page, &id) in pages.iter().zip(&page_ids) {
            let [width, height] = page.size.map(|length_mm| length_mm * POINTS_PER_MM);
            let mut object = pdf.page(id);
            object
                .parent(page_tree_id)
                .media_box(Rect::new(0.0, 0.0, width, height))
                .contents(page.content);
            let mut resources = object.resources();
            let mut fonts = resources.fonts();
            for (index, &font_id) in font_ids.iter().enumerate() {
                fonts.pair(Name(format_font_name(index).as_bytes()), font_id);
            }
            drop(fonts);
            let mut x_objects = resources.x_objects();
            for image in &images {
                x_objects.pair(Name(image.resource_name().as_bytes()), image.id);
            }
        }
        pdf.pages(page_tree_id)
            .count(page_ids.len() as i32)
            .kids(page_ids);
        // Disable scaling, which would change the mat's size, and duplex, which would print cards
        // on its back.
        pdf.catalog(next_id.bump())
            .pages(page_tree_id)
            .lang(TextStr(&text_context.localizer.language))
            .viewer_preferences()
            .pair(Name(b"PrintScaling"), Name(b"None"))
            .pair(Name(b"Duplex"), Name(b"Simplex"));
        pdf.finish()
    }
}
