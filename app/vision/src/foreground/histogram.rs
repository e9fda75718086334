//! The colours of the things in front of the mat.

use super::colour::Colour;

const BIN_COUNTS: [usize; 3] = [20, 32, 32];
/// Chroma is divided by the luma plus this, so that a colour keeps its bin in the shade.
const CHROMA_LUMA_OFFSET: f32 = 40.0;
/// The side of a bin in that ratio, and in luma.
const CHROMA_BIN_SIZE: f32 = 0.035;
const LUMA_BIN_SIZE: f32 = 256.0 / BIN_COUNTS[0] as f32;

/// A smoothed histogram of Y, Cb and Cr.
pub struct ColourHistogram {
    counts: Vec<f32>,
    /// The bins with a count, so that neither clearing nor smoothing visits the others.
    occupied_bins: Vec<u16>,
    smoothed_counts: Vec<f32>,
    total_count: f32,
}

impl ColourHistogram {
    pub fn new() -> Self {
        let bin_count = BIN_COUNTS.iter().product();
        Self {
            counts: vec![0.0; bin_count],
            occupied_bins: Vec::with_capacity(bin_count),
            smoothed_counts: vec![0.0; bin_count],
            total_count: 0.0,
        }
    }

    /// Returns the bin of `colour`. The outermost bins are left for smoothing to spill into.
    #[inline(always)]
    fn find_bin(colour: Colour) -> usize {
        let scale = 1.0 / (CHROMA_BIN_SIZE * (colour.x + CHROMA_LUMA_OFFSET));
        let positions = [
            colour.x / LUMA_BIN_SIZE,
            colour.y * scale + 16.0,
            colour.z * scale + 16.0,
        ];
        (positions.into_iter().zip(BIN_COUNTS)).fold(0, |bin, (position, count)| {
            bin * count + (position as i32).clamp(1, count as i32 - 2) as usize
        })
    }

    /// Adds `weight` to the bin of `colour`. It takes effect in [`Self::finish_frame`].
    pub fn add_colour(&mut self, colour: Colour, weight: f32) {
        let bin = Self::find_bin(colour);
        if self.counts[bin] == 0.0 {
            self.occupied_bins.push(bin as u16);
        }
        self.counts[bin] += weight;
    }

    /// Keeps `retention` of the earlier frames' colours, and adds this frame's.
    pub fn finish_frame(&mut self, retention: f32) {
        const TAPS: [f32; 3] = [0.2, 0.6, 0.2];
        self.smoothed_counts
            .iter_mut()
            .for_each(|count| *count = (*count * retention - 1e-9).max(0.0));
        self.total_count *= retention;
        let [_, rows, columns] = BIN_COUNTS;
        for bin in self.occupied_bins.drain(..).map(usize::from) {
            let count = std::mem::take(&mut self.counts[bin]);
            self.total_count += count;
            for layer in 0..3 {
                for (row, row_tap) in TAPS.into_iter().enumerate() {
                    let start = bin + (layer * rows + row) * columns - (rows + 1) * columns - 1;
                    for (sum, tap) in self.smoothed_counts[start..].iter_mut().zip(TAPS) {
                        *sum += count / 3.0 * row_tap * tap;
                    }
                }
            }
        }
    }

    /// Returns the probability density at `colour`, per unit of Y, Cb and Cr.
    #[inline(always)]
    pub fn compute_density(&self, colour: Colour) -> f32 {
        let volume = LUMA_BIN_SIZE * (CHROMA_BIN_SIZE * (colour.x + CHROMA_LUMA_OFFSET)).powi(2);
        self.smoothed_counts[Self::find_bin(colour)] / (volume * (self.total_count + 1.0))
    }
}
