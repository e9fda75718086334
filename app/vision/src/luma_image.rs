//! 8-bit luma images, owned and borrowed.

/// Returns the BT.601 luma of an sRGB pixel.
#[inline]
pub fn compute_luma([r, g, b]: [u8; 3]) -> u8 {
    ((77 * u32::from(r) + 150 * u32::from(g) + 29 * u32::from(b) + 128) >> 8) as u8
}

/// An 8-bit luma image that reuses its allocation when resized.
#[derive(Default)]
pub struct LumaImage {
    pub pixels: Vec<u8>,
    pub width: usize,
    pub height: usize,
}

/// A borrowed 8-bit luma image.
#[derive(Clone, Copy)]
pub struct LumaView<'a> {
    pub pixels: &'a [u8],
    pub width: usize,
    pub height: usize,
}

impl LumaImage {
    pub fn resize(&mut self, width: usize, height: usize) {
        (self.width, self.height) = (width, height);
        self.pixels.resize(width * height, 0);
    }

    pub fn view(&self) -> LumaView<'_> {
        LumaView {
            pixels: &self.pixels,
            width: self.width,
            height: self.height,
        }
    }

    pub fn row_mut(&mut self, y: usize) -> &mut [u8] {
        &mut self.pixels[y * self.width..][..self.width]
    }
}

impl<'a> LumaView<'a> {
    #[inline]
    pub fn row(&self, y: usize) -> &'a [u8] {
        &self.pixels[y * self.width..][..self.width]
    }

    /// Returns the bilinearly interpolated value at `(x, y)`, or `None` outside the image.
    #[inline]
    pub fn sample_bilinear(&self, x: f32, y: f32) -> Option<u8> {
        // Fixed point with 8 fractional bits.
        let (x, y) = ((x * 256.0) as i32, (y * 256.0) as i32);
        let (left, top) = (usize::try_from(x >> 8).ok()?, usize::try_from(y >> 8).ok()?);
        if left + 1 >= self.width || top + 1 >= self.height {
            return None;
        }
        let interpolate = |a: i32, b: i32, position: i32| (a << 8) + (b - a) * (position & 255);
        let row = |top| {
            let [a, b] = self.read_pixels(left, top);
            interpolate(a.into(), b.into(), x)
        };
        Some((interpolate(row(top), row(top + 1), y) >> 16) as u8)
    }

    /// Returns `N` consecutive pixels starting at `(x, y)`.
    #[inline]
    pub fn read_pixels<const N: usize>(&self, x: usize, y: usize) -> [u8; N] {
        let start = y * self.width + x;
        let mut pixels = [0; N];
        pixels.copy_from_slice(&self.pixels[start..start + N]);
        pixels
    }
}
