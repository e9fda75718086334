//! Finds the real things in front of the mat, from the difference between the frame and the print.

mod blob_shape;
mod colour;
mod components;
mod cut_costs;
mod evidence;
mod grid;
mod hand;
mod histogram;
mod labelling;
mod layer;
mod mat_camera;
mod mat_map;
mod matting;
mod model;
mod node_grid;
mod objects;
mod occluders;
mod photometry;
mod print_pyramid;
mod seeder;
mod segmenter;
mod silhouette;
mod surface_memory;

use nalgebra::{Vector2, Vector3};

use crate::correspondence::Correspondence;
use crate::frame::Frame;
use crate::marker_image::MarkerImage;
use crate::pyramid::ImagePyramid;
use crate::tracking_result::{Pose, TrackingResult, WorldAnchor};
use grid::{Grid, LANES};
use layer::FrameInput;
use mat_camera::MatCamera;
use model::MatModel;
use node_grid::NodeGrid;
use objects::MAX_TRACKS;
use print_pyramid::PrintPyramid;
use seeder::Seeder;
use segmenter::{MAX_HANDS, Segmenter};
use silhouette::Silhouette;

/// The mask is on the finest pyramid level whose longer side is at most this.
const MAX_GRID_SIDE: usize = 400;
/// A longer gap between frames counts as this many seconds.
const MAX_INTERVAL: f64 = 0.1;
/// A card's paper reaches this far beyond its picture, in mat widths.
const CARD_MARGIN: f32 = 0.025;

/// Where the frame shows the anchor's mat. The stabilised pose that is drawn can lag behind this.
pub struct MatAlignment<'a> {
    pub anchor: WorldAnchor,
    pub focal_length: f32,
    /// The patches that were measured in this frame, or none if the pose was extended.
    pub patches: &'a [Correspondence],
}

/// Fills in [`TrackingResult::foreground`].
pub struct ForegroundDetector {
    /// The picture of each marker that can be the anchor.
    prints: Vec<Option<PrintPyramid>>,
    /// The marker that `model` describes.
    marker_index: Option<usize>,
    model: MatModel,
    nodes: NodeGrid,
    seeder: Seeder,
    segmenter: Segmenter,
    cards: Vec<Silhouette>,
    previous_timestamp: f64,
    is_still_image: bool,
}

impl ForegroundDetector {
    pub fn new(images: &[MarkerImage]) -> Self {
        Self {
            prints: (images.iter())
                .map(|image| {
                    image
                        .parent_mat()
                        .is_none()
                        .then(|| PrintPyramid::new(image))
                })
                .collect(),
            marker_index: None,
            model: MatModel::new(),
            nodes: NodeGrid::default(),
            seeder: Seeder::default(),
            segmenter: Segmenter::default(),
            cards: Vec::with_capacity(images.len()),
            previous_timestamp: 0.0,
            is_still_image: false,
        }
    }

    /// Discards all that has been learnt about the mat.
    pub fn reset(&mut self) {
        self.marker_index = None;
    }

    /// Makes the next frame a photograph, in which everything that differs from the print is in
    /// front of it. In a video, what is there from the start is flat until it moves.
    pub fn prepare_still_image(&mut self) {
        self.is_still_image = true;
    }

    /// Fills the empty foreground of `result`, which has the poses of `frame`. A frame that has no
    /// colour, or is under 240 pixels on a side, has none.
    pub fn detect_foreground(
        &mut self,
        frame: &Frame,
        pyramid: ImagePyramid,
        alignment: Option<MatAlignment>,
        result: &mut TrackingResult,
    ) {
        let interval =
            (frame.timestamp_seconds - self.previous_timestamp).clamp(0.0, MAX_INTERVAL) as f32;
        self.previous_timestamp = frame.timestamp_seconds;
        let is_still_image = std::mem::take(&mut self.is_still_image);
        let output = &mut result.foreground;

        let Some((chroma, [fine_grid, coarse_grid])) =
            frame.chroma_pairs().zip(choose_grids(pyramid))
        else {
            return;
        };
        output.mask.texel_size = fine_grid.texel_size() as u32;
        if fine_grid != self.segmenter.grid() {
            self.nodes = NodeGrid::new(fine_grid);
            (self.seeder, self.segmenter) = (Seeder::new(coarse_grid), Segmenter::new(fine_grid));
            output
                .mask
                .texels
                .reserve(fine_grid.width * fine_grid.height);
            output.hands.reserve(MAX_HANDS);
            output.objects.reserve(MAX_TRACKS);
        }
        let Some(MatAlignment {
            anchor,
            focal_length,
            patches,
        }) = alignment
        else {
            return;
        };
        let Some(print) = &self.prints[anchor.marker_index] else {
            return;
        };
        let camera = MatCamera {
            anchor,
            focal_length,
            frame_size: [frame.width, frame.height],
            half_size: Vector2::new(0.5, print.aspect_ratio() / 2.0),
        };
        if self.marker_index.replace(anchor.marker_index) != Some(anchor.marker_index) {
            self.model.reset(camera.half_size);
            self.seeder.reset();
            self.segmenter.reset();
        }
        self.cards.clear();
        let other_poses =
            (result.poses.iter().enumerate()).filter(|&(index, _)| index != anchor.marker_index);
        self.cards
            .extend(other_poses.filter_map(|(_, pose)| outline_card(pose.as_ref()?, &camera)));
        let is_aligned = result.poses[anchor.marker_index].is_some();
        // Without a measured pose, only things that are already masked are followed.
        if is_aligned || !self.segmenter.occluders.region.is_empty() {
            self.nodes.solve_nodes(&camera, patches);
            let input = FrameInput {
                pyramid,
                chroma,
                encoding: frame.encoding,
                camera,
                nodes: &self.nodes,
                print,
                is_aligned,
                is_still_image,
                cards: &self.cards,
                interval,
                blur_length: camera.compute_image_speed() * result.appearance.exposure_seconds,
            };
            self.seeder.find_seeds(&input, &mut self.model);
            self.segmenter
                .segment_seeds(&input, &self.seeder, &mut self.model, output);
            self.seeder
                .learn_surface(&input, &mut self.model, &self.segmenter.occluders);
        }
        output.objects.extend(self.model.objects.upright_objects());
    }
}

/// Returns the fine and the coarse grid, if `pyramid` has two downsampled levels.
fn choose_grids(pyramid: ImagePyramid) -> Option<[Grid; 2]> {
    let mut levels = 1..pyramid.coarsest_level();
    let last_level = levels.clone().last()?;
    let is_small = |&level: &usize| {
        pyramid.level(level).width.max(pyramid.level(level).height) <= MAX_GRID_SIDE
    };
    let level = levels.find(is_small).unwrap_or(last_level);
    let [width, height] = [pyramid.level(level).width, pyramid.level(level).height]
        .map(|side| side.next_multiple_of(LANES));
    let [coarse_width, coarse_height] =
        [width, height].map(|side| (side / 2).next_multiple_of(LANES));
    Some([
        Grid {
            width,
            height,
            level,
        },
        Grid {
            width: coarse_width,
            height: coarse_height,
            level: level + 1,
        },
    ])
}

/// Returns the outline on the mat's plane of the card with `pose`.
fn outline_card(pose: &Pose, camera: &MatCamera) -> Option<Silhouette> {
    let to_mat = camera.compute_frame_to_mat();
    let corners = pose.corners.map(|[x, y]| to_mat * Vector3::new(x, y, 1.0));
    let points = corners.iter().map(|corner| corner.xy() / corner.z);
    (corners.iter().all(|corner| corner.z > 0.0))
        .then(|| Silhouette::from_points(points, CARD_MARGIN, camera.compute_position()))
}
