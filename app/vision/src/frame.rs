//! A camera frame.

use crate::luma_image::LumaView;
use crate::marker_image::{MarkerImageError, decode_rgb};
use crate::yuv::{YuvEncoding, convert_rgba_to_planes};

/// A camera frame in row-major order from the top. Sources reuse its buffers between frames.
#[derive(Clone, Default)]
pub struct Frame {
    /// The caller's sequence number, which is copied to the tracking result.
    pub number: u64,
    /// The capture time, on the source's monotonic clock.
    pub timestamp_seconds: f64,
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Four bytes a pixel, sRGB and opaque. Empty if the source provides YUV.
    pub rgba: Vec<u8>,
    /// The luma plane, one byte per pixel.
    pub grey: Vec<u8>,
    /// Interleaved Cb and Cr samples, at [`Frame::chroma_size`]. Empty if the frame has no colour.
    pub chroma: Vec<u8>,
    /// The range and colour matrix of `grey` and `chroma`.
    pub encoding: YuvEncoding,
}

impl Frame {
    /// Decodes an image as [`MarkerImage::decode`](crate::MarkerImage::decode) does, without the
    /// marker checks.
    pub fn decode(bytes: &[u8]) -> Result<Self, MarkerImageError> {
        let rgb = decode_rgb(bytes)?;
        let mut frame = Self::default();
        frame.resize(rgb.width(), rgb.height());
        for (rgba, rgb_pixel) in frame.rgba.as_chunks_mut().0.iter_mut().zip(rgb.pixels()) {
            *rgba = [rgb_pixel[0], rgb_pixel[1], rgb_pixel[2], 255];
        }
        frame.compute_yuv_planes();
        Ok(frame)
    }

    /// Resizes `rgba` and `grey` to `width` by `height`. The caller must then write their content.
    pub fn resize(&mut self, width: u32, height: u32) {
        (self.width, self.height) = (width, height);
        self.rgba.resize(4 * self.pixel_count(), 255);
        self.grey.resize(self.pixel_count(), 0);
    }

    /// Computes `grey` and `chroma` from `rgba`, for a source that has no YUV.
    pub fn compute_yuv_planes(&mut self) {
        self.grey.resize(self.pixel_count(), 0);
        self.chroma.resize(self.chroma_length(), 0);
        self.encoding = YuvEncoding::default();
        let planes = [&mut self.grey[..], &mut self.chroma[..]];
        convert_rgba_to_planes(&self.rgba, self.width.max(1) as usize, planes);
    }

    /// Returns the width and height of the chroma plane, in sample pairs.
    pub fn chroma_size(&self) -> [u32; 2] {
        [self.width, self.height].map(|side| side.div_ceil(2))
    }

    /// Returns the Cb and Cr pairs, or `None` if their number does not match the frame's size.
    pub(crate) fn chroma_pairs(&self) -> Option<&[[u8; 2]]> {
        (self.chroma.len() == self.chroma_length()).then(|| self.chroma.as_chunks().0)
    }

    /// Returns the luma plane, or `None` if it is empty or its length is not `width * height`.
    pub(crate) fn luma_view(&self) -> Option<LumaView<'_>> {
        (self.pixel_count() > 0 && self.grey.len() == self.pixel_count()).then_some(LumaView {
            pixels: &self.grey,
            width: self.width as usize,
            height: self.height as usize,
        })
    }

    fn chroma_length(&self) -> usize {
        let [width, height] = self.chroma_size();
        (2 * width as usize).saturating_mul(height as usize)
    }

    fn pixel_count(&self) -> usize {
        (self.width as usize).saturating_mul(self.height as usize)
    }
}
