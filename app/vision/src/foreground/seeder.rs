//! The coarse pass, which runs in every frame. It fits the light, learns the surface, and finds the
//! seeds: the blobs that plainly differ from the print.

use super::blob_shape::{BlobShape, MIN_BLOB_AREA};
use super::components::Blob;
use super::cut_costs::measure_outline_sharpness;
use super::evidence::{Comparison, Evidence};
use super::grid::{Grid, Plane, Region};
use super::layer::{FrameInput, Layer, LayerImages};
use super::mat_map::{MIN_INSET, MatMap};
use super::model::MatModel;
use super::objects::{BlobKind, Verdict};
use super::occluders::Occluders;
use super::photometry::{ColourSample, MAX_SAMPLES};
use super::silhouette::Silhouette;
use super::surface_memory::Cell;

/// One of this many horizontal bands of the frame is added to the surface memory in each frame.
const BAND_COUNT: usize = 4;
/// A smaller blob is no seed.
const MIN_SEED_TEXELS: usize = 8;
/// A new seed is at least this many times as wide as the motion blur is long, because the print's
/// edges are predicted only roughly within that length.
const MIN_SEED_BLUR_RATIO: f32 = 5.0;
/// A new seed needs this total score, mean texture score and fraction of sharp outline.
const MIN_SEED_SCORE: f32 = 15.0;
const MIN_SEED_TEXTURE: f32 = 0.05;
const MIN_SEED_SHARPNESS: f32 = 0.45;
/// Where the print has no texture to hide, it needs this mean score and sharpness instead.
const MIN_PLAIN_SCORE: f32 = 0.6;
const MIN_PLAIN_SHARPNESS: f32 = 0.7;
/// A blob continues the previous frame's mask if this fraction of it was masked.
const MIN_CONTINUED_FRACTION: f32 = 0.25;
/// A texel with a lower score shows the print beyond doubt.
const MAX_CLEAR_SCORE: f32 = -0.5;
/// A blob is new if the print has been seen under this fraction of it.
const MIN_CLEAR_FRACTION: f32 = 0.3;
/// An object is absent if less than this fraction of its outline differs from the print.
const MIN_PRESENT_FRACTION: f32 = 0.25;
/// A seed's colours are weighted by their score plus this, and far less on its mixed outline.
const COLOUR_WEIGHT_BIAS: f32 = 0.2;
const OUTLINE_WEIGHT: f32 = 0.03;

#[derive(Default)]
pub struct Seeder {
    layer: Layer,
    is_seed: Plane<bool>,
    /// The bounds of the seeds.
    seed_region: Region,
    /// True under the latest labels of the fine pass.
    is_occluded: Plane<bool>,
    samples: Vec<ColourSample>,
    frame_count: usize,
}

impl Seeder {
    pub fn new(grid: Grid) -> Self {
        Self {
            layer: Layer::new(grid),
            is_seed: Plane::new(grid),
            is_occluded: Plane::new(grid),
            samples: Vec::with_capacity(MAX_SAMPLES),
            ..Self::default()
        }
    }

    /// Discards the previous frame's occlusion.
    pub fn reset(&mut self) {
        let grid = self.layer.grid();
        self.is_occluded.fill_region(grid, grid.to_region(), false);
    }

    /// Returns the bounds of the seeds on `grid`.
    pub fn get_seed_region(&self, grid: Grid) -> Region {
        self.seed_region.convert(self.layer.grid(), grid)
    }

    /// Returns true if `blob`, which is on the fine grid, overlaps a seed.
    pub fn is_seeded(&self, blob: Blob) -> bool {
        blob.runs
            .iter()
            .any(|run| self.is_seed[run.to_coarse_indices(self.layer.grid())].contains(&true))
    }

    /// Finds this frame's seeds, and adds their colours to the model's histogram.
    pub fn find_seeds(&mut self, input: &FrameInput, model: &mut MatModel) {
        let grid = self.layer.grid();
        self.frame_count += 1;
        self.is_seed
            .fill_region(grid, std::mem::take(&mut self.seed_region), false);
        self.layer
            .images
            .read_region(input, input.nodes.get_mat_region(grid));
        self.layer.images.render_picture(input);
        if input.is_aligned {
            self.collect_samples();
            model.photometry.fit_samples(&self.samples);
        }
        if !model.photometry.is_fitted() {
            return;
        }
        self.layer.compare_with_print(input, &model.photometry);
        self.exclude_cards(input, model);
        self.layer.find_blobs(input, &model.photometry);
        self.check_objects(input, model);
        self.select_seeds(input, model);
        if input.is_aligned {
            self.record_print(model);
        }
    }

    /// Adds one band of the table, and of the flat marks on the mat, to the surface memory.
    pub fn learn_surface(
        &mut self,
        input: &FrameInput,
        model: &mut MatModel,
        occluders: &Occluders,
    ) {
        let grid = self.layer.grid();
        self.reset();
        occluders.write_coarse_coverage(grid, &mut self.is_occluded);
        if !input.is_aligned || !model.photometry.is_fitted() {
            return;
        }
        let [top, bottom] = [0, 1]
            .map(|offset| (self.frame_count % BAND_COUNT + offset) * grid.height / BAND_COUNT);
        let band = Region {
            top,
            bottom,
            ..grid.to_region()
        }
        .expand(0, grid);
        self.layer.images.read_region(input, band);
        let LayerImages { map, observed, .. } = &self.layer.images;
        let scale = model.photometry.compute_exposure().recip();
        for index in band.rows().flat_map(|y| grid.to_row_range(band, y)) {
            if !self.is_occluded[index]
                && let Some(cell) = model.memory.get_cell_mut(map.get_position(index))
                && (!map.is_on_mat(index) || cell.is_marked())
            {
                cell.add_sample(observed.get_colour(index) * scale);
            }
        }
    }

    /// Samples the unoccluded mat on a lattice, which is at another offset in each frame.
    fn collect_samples(&mut self) {
        let LayerImages {
            map,
            observed,
            expected,
        } = &self.layer.images;
        let (grid, region, phase) = (map.grid, map.region, self.frame_count);
        let step = ((region.rows().len() * region.columns().len()) / MAX_SAMPLES).isqrt() + 1;
        self.samples.clear();
        for y in region.rows().skip(phase % step).step_by(step) {
            for index in grid
                .to_row_range(region, y)
                .skip((phase + phase / step) % step)
                .step_by(step)
            {
                if map.inset[index] > MIN_INSET
                    && !self.is_occluded[index]
                    && self.samples.len() < MAX_SAMPLES
                {
                    let get_luma = |index| expected.get_colour(index).x;
                    let [across, down] = [1, grid.stride()]
                        .map(|step| get_luma(index + step) - get_luma(index - step));
                    self.samples.push(ColourSample {
                        position: map.get_position(index),
                        picture: expected.get_colour(index),
                        observed: observed.get_colour(index),
                        contrast: (across * across + down * down).sqrt() / 2.0,
                    });
                }
            }
        }
    }

    /// Treats each tracked card as a flat mark.
    fn exclude_cards(&mut self, input: &FrameInput, model: &mut MatModel) {
        let map = &self.layer.images.map;
        for index in
            (input.cards.iter()).flat_map(|card| map.list_texels_within(card, &input.camera))
        {
            self.layer.evidence.scores[index] = -1.0;
            if let Some(cell) = model.memory.get_cell_mut(map.get_position(index)) {
                cell.record_mark();
            }
        }
    }

    /// Tells the object tracker where the print shows in place of an object.
    fn check_objects(&self, input: &FrameInput, model: &mut MatModel) {
        let (map, beliefs) = (&self.layer.images.map, &self.layer.labeller.beliefs);
        model.objects.begin_frame(input.interval, |object| {
            let outline = Silhouette::from_object(object, input.camera.compute_position());
            let (mut covered_count, mut count) = (0.0, 0.0);
            for index in (map.list_texels_within(&outline, &input.camera))
                .filter(|&index| map.is_on_mat(index))
            {
                covered_count += f32::from(beliefs[index] > 0.0);
                count += 1.0;
            }
            (input.is_aligned && count > MIN_SEED_TEXELS as f32)
                .then_some(covered_count < MIN_PRESENT_FRACTION * count)
        });
    }

    fn select_seeds(&mut self, input: &FrameInput, model: &mut MatModel) {
        let (images, evidence) = (&self.layer.images, &self.layer.evidence);
        let comparison = images.to_comparison(input, &model.photometry);
        let min_blurred_width =
            MIN_SEED_BLUR_RATIO * input.blur_length / comparison.grid.texel_size() as f32;
        for blob in
            (self.layer.components.blobs()).filter(|blob| blob.count_texels() >= MIN_SEED_TEXELS)
        {
            let shape = BlobShape::measure_blob(blob, &images.map, input.camera.compute_position());
            let is_continued =
                blob.compute_mean(|index| self.is_occluded[index].into()) > MIN_CONTINUED_FRACTION;
            let is_credible = is_continued
                || input.is_aligned
                    && shape.area > MIN_BLOB_AREA
                    && blob.count_texels() as f32 > min_blurred_width.powi(2)
                    && is_opaque(blob, evidence, &comparison);
            if !is_credible {
                continue;
            }
            let is_clear = |index| {
                (model.memory.get_cell(images.map.get_position(index))).is_some_and(Cell::is_clear)
            };
            if input.is_still_image
                || blob.compute_mean(|index| is_clear(index).into()) >= MIN_CLEAR_FRACTION
            {
                blob.indices().for_each(|index| self.is_seed[index] = true);
                self.seed_region = self.seed_region.union(blob.compute_bounds());
                self.add_seed_colours(blob, model);
            } else {
                observe_old_blob(blob, &shape, &images.map, model);
            }
        }
    }

    /// Adds the colours of `blob` to the histogram, except where it has merged with a flat mark.
    fn add_seed_colours(&self, blob: Blob, model: &mut MatModel) {
        let LayerImages { map, observed, .. } = &self.layer.images;
        let stride = map.grid.stride();
        for index in blob.indices() {
            if (model.memory.get_cell(map.get_position(index))).is_some_and(Cell::is_marked) {
                continue;
            }
            let neighbours = [index - 1, index + 1, index - stride, index + stride];
            let is_inner = neighbours.iter().all(|&index| self.is_seed[index]);
            let position_weight = if is_inner { 1.0 } else { OUTLINE_WEIGHT };
            let score_weight = (self.layer.evidence.scores[index] + COLOUR_WEIGHT_BIAS).max(0.01);
            (model.histogram)
                .add_colour(observed.get_colour(index), position_weight * score_weight);
        }
    }

    fn record_print(&self, model: &mut MatModel) {
        let Layer {
            images: LayerImages { map, .. },
            evidence,
            labeller,
            ..
        } = &self.layer;
        for index in (map.region.rows()).flat_map(|y| map.grid.to_row_range(map.region, y)) {
            if map.is_on_mat(index)
                && !self.is_seed[index]
                && !self.is_occluded[index]
                && let Some(cell) = model.memory.get_cell_mut(map.get_position(index))
            {
                match evidence.scores[index] {
                    ..MAX_CLEAR_SCORE if labeller.beliefs[index] < 0.0 => cell.record_print(),
                    0.0.. => cell.record_mismatch(),
                    _ => {}
                }
            }
        }
    }
}

/// Returns true if `blob` hides the print and has a sharp outline, which glare and shadows do not.
fn is_opaque(blob: Blob, evidence: &Evidence, comparison: &Comparison) -> bool {
    let score = blob.compute_mean(|index| evidence.scores[index]);
    let texture = blob.compute_mean(|index| evidence.texture[index]);
    let sharpness = measure_outline_sharpness(blob, comparison);
    let hides_texture = texture > MIN_SEED_TEXTURE && sharpness > MIN_SEED_SHARPNESS;
    let is_on_plain_print =
        texture > -MIN_SEED_TEXTURE && score > MIN_PLAIN_SCORE && sharpness > MIN_PLAIN_SHARPNESS;
    score * blob.count_texels() as f32 > MIN_SEED_SCORE && (hides_texture || is_on_plain_print)
}

/// Records a blob that has been there from the start as a flat mark, until it proves upright.
fn observe_old_blob(blob: Blob, shape: &BlobShape, map: &MatMap, model: &mut MatModel) {
    let is_upright = matches!(shape.classify(), BlobKind::Solid | BlobKind::Tall)
        && (model
            .objects
            .observe_candidate(&shape.silhouette, BlobKind::Doubtful))
        .is_some_and(|track| track.verdict == Verdict::Upright);
    for index in blob.indices() {
        match model.memory.get_cell_mut(map.get_position(index)) {
            Some(cell) if is_upright => cell.erase_mark(),
            Some(cell) if !cell.is_clear() => cell.record_mark(),
            _ => {}
        }
    }
}
