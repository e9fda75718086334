//! The fine pass, which runs only around the seeds. It finds their outlines, follows them beyond
//! the mat's edge, and tells hands from objects.

use std::mem::swap;

use super::blob_shape::{BlobShape, MIN_BLOB_AREA};
use super::components::Blob;
use super::grid::{Grid, Plane};
use super::hand::locate_hand;
use super::layer::{FrameInput, Layer};
use super::mat_map::MatMap;
use super::matting::write_mask;
use super::model::MatModel;
use super::objects::{BlobKind, Verdict};
use super::occluders::{Label, Occluders};
use super::seeder::Seeder;
use super::silhouette::Silhouette;
use super::surface_memory::SurfaceMemory;
use crate::tracking_result::{Foreground, RestingObject};

pub const MAX_HANDS: usize = 4;
/// Foreground this near a known object belongs to it, in mat widths.
const OBJECT_MARGIN: f32 = 0.012;
/// The outline is searched for this many texels around the seeds and the previous frame's hands.
const SEARCH_MARGIN: usize = 10;
/// The fraction of the colour histogram that is carried over to the next frame.
const COLOUR_RETENTION: f32 = 0.5;
/// The scores for having been foreground in the previous frame, and for being on a known object.
const PREVIOUS_LABEL_SCORE: f32 = 0.15;
const OBJECT_SCORE: f32 = 0.2;
/// A rectangle with edges over this fraction of its interior may be a card.
const MIN_CARD_EDGE_DENSITY: f32 = 0.25;

#[derive(Default)]
pub struct Segmenter {
    layer: Layer,
    pub occluders: Occluders,
    previous_occluders: Occluders,
    neighbour_counts: Plane<u8>,
    had_hand: bool,
}

impl Segmenter {
    pub fn new(grid: Grid) -> Self {
        Self {
            layer: Layer::new(grid),
            occluders: Occluders::new(grid),
            previous_occluders: Occluders::new(grid),
            neighbour_counts: Plane::new(grid),
            had_hand: false,
        }
    }

    /// Discards the previous frame's labels.
    pub fn reset(&mut self) {
        self.occluders.clear();
        self.had_hand = false;
    }

    pub fn grid(&self) -> Grid {
        self.layer.grid()
    }

    /// Writes the mask and the hands of this frame's seeds to `output`.
    pub fn segment_seeds(
        &mut self,
        input: &FrameInput,
        seeder: &Seeder,
        model: &mut MatModel,
        output: &mut Foreground,
    ) {
        let grid = self.grid();
        swap(&mut self.occluders, &mut self.previous_occluders);
        self.occluders.clear();
        let mut region = seeder.get_seed_region(grid).expand(SEARCH_MARGIN, grid);
        if !region.is_empty() {
            if self.had_hand {
                region = region.union(self.previous_occluders.region.expand(SEARCH_MARGIN, grid));
            }
            model.histogram.finish_frame(COLOUR_RETENTION);
            self.layer.images.read_region(input, region);
            self.layer.images.render_picture(input);
            self.layer.compare_with_print(input, &model.photometry);
            let comparison = self.layer.images.to_comparison(input, &model.photometry);
            self.layer.evidence.compare_with_foreground(
                &comparison,
                &model.histogram,
                &model.memory,
            );
            self.add_priors(input, model);
            self.layer.find_blobs(input, &model.photometry);
            self.assign_objects(input, seeder, model);
            self.classify_pending_blobs(input, model, output);
            let comparison = self.layer.images.to_comparison(input, &model.photometry);
            write_mask(
                &comparison,
                &self.occluders,
                &input.camera,
                &mut self.neighbour_counts,
                &mut output.mask,
            );
        }
        self.had_hand = !output.hands.is_empty();
    }

    /// Favours the previous frame's labels, against flicker, and the known objects' outlines.
    fn add_priors(&mut self, input: &FrameInput, model: &MatModel) {
        let (map, scores) = (&self.layer.images.map, &mut self.layer.evidence.scores);
        for y in map.region.rows() {
            let range = map.grid.to_row_range(map.region, y);
            for (score, label) in scores[range.clone()]
                .iter_mut()
                .zip(&self.previous_occluders.labels[range])
            {
                *score += PREVIOUS_LABEL_SCORE * f32::from(label.is_foreground());
            }
        }
        for object in model.objects.upright_objects() {
            let outline = Silhouette::from_object(object, input.camera.compute_position());
            for index in map.list_texels_within(&outline, &input.camera) {
                scores[index] += OBJECT_SCORE;
            }
        }
    }

    /// Labels the texels of the known objects, and leaves the blobs of all other foreground.
    fn assign_objects(&mut self, input: &FrameInput, seeder: &Seeder, model: &mut MatModel) {
        let (map, camera_position) = (&self.layer.images.map, input.camera.compute_position());
        for blob in self
            .layer
            .components
            .blobs()
            .filter(|&blob| seeder.is_seeded(blob))
        {
            let shape = BlobShape::measure_blob(blob, map, camera_position);
            let label = match model.objects.match_object(
                &shape.silhouette,
                input.is_aligned && shape.frame_entry.is_none(),
            ) {
                Some(track) if track.verdict == Verdict::Flat => {
                    mark_blob(blob, map, &mut model.memory)
                }
                Some(track) => self.occluders.register_object(&track.object),
                None => Label::PENDING,
            };
            self.occluders.label_blob(blob, label);
        }
        for object in model.objects.upright_objects() {
            let label = self.occluders.register_object(object);
            let object = RestingObject {
                half_size: object.half_size.map(|half| half + OBJECT_MARGIN),
                ..*object
            };
            let outline = Silhouette::from_object(&object, camera_position);
            for index in map.list_texels_within(&outline, &input.camera) {
                if self.occluders.labels[index] == Label::PENDING {
                    self.occluders.labels[index] = label;
                }
            }
        }
        let labels = &self.occluders.labels;
        self.layer
            .components
            .find_blobs(self.occluders.region, |index| {
                labels[index] == Label::PENDING
            });
    }

    fn classify_pending_blobs(
        &mut self,
        input: &FrameInput,
        model: &mut MatModel,
        output: &mut Foreground,
    ) {
        let (map, camera_position) = (&self.layer.images.map, input.camera.compute_position());
        for blob in self.layer.components.blobs() {
            let shape = BlobShape::measure_blob(blob, map, camera_position);
            let mut kind = shape.classify();
            if kind == BlobKind::Solid
                && self.layer.cut_costs.measure_edge_density(blob, map.grid) > MIN_CARD_EDGE_DENSITY
                && shape.silhouette.is_flat_rectangle()
            {
                kind = BlobKind::Doubtful;
            }
            let is_large = shape.area > MIN_BLOB_AREA;
            let track = (input.is_aligned && is_large && kind != BlobKind::Arm)
                .then(|| model.objects.observe_candidate(&shape.silhouette, kind))
                .flatten();
            let previous_labels = &self.previous_occluders.labels;
            let was_hand = self.had_hand
                && blob.compute_mean(|index| (previous_labels[index] == Label::HAND).into()) > 0.5;
            let label = match (track, kind) {
                (Some(track), _) if track.verdict == Verdict::Flat => {
                    mark_blob(blob, map, &mut model.memory)
                }
                (Some(track), _) if track.verdict == Verdict::Upright => {
                    self.occluders.register_object(&track.object)
                }
                _ if was_hand || is_large && matches!(kind, BlobKind::Arm | BlobKind::Tall) => {
                    Label::HAND
                }
                (Some(track), BlobKind::Solid) if track.is_raised() => {
                    self.occluders.register_object(&track.object)
                }
                _ => Label::BACKGROUND,
            };
            self.occluders.label_blob(blob, label);
            if let (Label::HAND, Some(entry), true) =
                (label, shape.entry, output.hands.len() < MAX_HANDS)
            {
                output.hands.push(locate_hand(
                    blob,
                    entry,
                    shape.frame_entry,
                    map,
                    camera_position,
                ));
            }
        }
    }
}

/// Records `blob` as a flat mark, and returns the label of one.
fn mark_blob(blob: Blob, map: &MatMap, memory: &mut SurfaceMemory) -> Label {
    for index in blob.indices() {
        if let Some(cell) = memory.get_cell_mut(map.get_position(index)) {
            cell.record_mark();
        }
    }
    Label::BACKGROUND
}
