//! The site's background colour.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use image::{Rgb, RgbImage};

/// The range of a tint's channels. The page's dark text is legible on any colour within it.
const TINT_RANGE: [f32; 2] = [190.0, 244.0];
/// The relative luminance at which the page's text has WCAG's contrast of 4.5.
const MIN_LUMINANCE: f32 = 0.33;
const HUE_BIN_COUNT: usize = 12;

/// An sRGB colour, written as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// Returns a pastel of the hue that dominates `image`, or a light grey if it has no colour.
    pub fn from_tint_of(image: &RgbImage) -> Self {
        // The mean of a colourful picture is muddy, so only the heaviest bin of hues is averaged.
        let mut bins = [(0_u64, [0_u64; 3]); HUE_BIN_COUNT];
        for &Rgb(pixel) in image.pixels().step_by(7) {
            let [red, green, blue] = pixel.map(f32::from);
            let (x, y) = (2.0 * red - green - blue, 3_f32.sqrt() * (green - blue));
            let turns = (y.atan2(x) / std::f32::consts::TAU).rem_euclid(1.0);
            let (weight, sums) = &mut bins[(turns * HUE_BIN_COUNT as f32) as usize % HUE_BIN_COUNT];
            *weight += x.hypot(y) as u64;
            for (sum, channel) in sums.iter_mut().zip(pixel) {
                *sum += u64::from(channel);
            }
        }
        let (_, sums) = bins.into_iter().max().unwrap_or_default();
        let [min_sum, max_sum] =
            [sums.iter().min(), sums.iter().max()].map(|sum| *sum.unwrap_or(&0));
        let [darkest, lightest] = TINT_RANGE;
        Self(sums.map(|sum| {
            let darkness = (max_sum - sum) as f32 / (max_sum - min_sum).max(1) as f32;
            (lightest - darkness * (lightest - darkest)).round() as u8
        }))
    }
}

impl FromStr for Colour {
    type Err = Error;

    /// The `#` is optional, because a shell takes it for the start of a comment.
    fn from_str(text: &str) -> Result<Self> {
        let value = Some(text.strip_prefix('#').unwrap_or(text))
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit()))
            .context("expected six hexadecimal digits, such as '#bee6f4'")?;
        let [_, red, green, blue] = u32::from_str_radix(value, 16)?.to_be_bytes();
        let weighted_channels = [(red, 0.2126), (green, 0.7152), (blue, 0.0722)];
        let luminance = weighted_channels
            .map(|(channel, weight)| weight * (f32::from(channel) / 255.0).powf(2.2));
        ensure!(
            luminance.iter().sum::<f32>() >= MIN_LUMINANCE,
            "dark text lies on this colour, so expected a lighter one, such as '#bee6f4'"
        );
        Ok(Self([red, green, blue]))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tint_is_light_keeps_the_channel_order_and_round_trips_as_text() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let pixel = [(); 3].map(|()| random.u8(..));
            let tint = Colour::from_tint_of(&RgbImage::from_pixel(4, 4, Rgb(pixel)));
            assert!(tint.0.iter().all(|&channel| channel >= 190), "{tint}");
            for (a, b) in [(0, 1), (1, 2), (2, 0)] {
                assert!(pixel[a] < pixel[b] || tint.0[a] >= tint.0[b], "{pixel:?}");
            }
            assert_eq!(tint.to_string().parse::<Colour>().unwrap(), tint);
        }
        assert!("#2040c0".parse::<Colour>().is_err());
    }
}
