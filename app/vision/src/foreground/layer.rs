//! The planes of one resolution, and the steps that both resolutions share.

use super::colour::{ColourPlanes, FramePlanes};
use super::components::Components;
use super::cut_costs::CutCosts;
use super::evidence::{Comparison, Evidence};
use super::grid::{Grid, Region};
use super::labelling::Labeller;
use super::mat_camera::MatCamera;
use super::mat_map::MatMap;
use super::node_grid::NodeGrid;
use super::photometry::Photometry;
use super::print_pyramid::PrintPyramid;
use super::silhouette::Silhouette;
use crate::pyramid::ImagePyramid;
use crate::yuv::YuvEncoding;

/// The size of the filter that matches the frame's pyramid, in texels, and its growth for each texel
/// of motion blur.
const STILL_BLUR: f32 = 0.85;
const MOTION_BLUR_FACTOR: f32 = 0.4;

/// One frame, with what the tracker knows of it.
pub struct FrameInput<'a> {
    pub pyramid: ImagePyramid<'a>,
    pub chroma: &'a [[u8; 2]],
    pub encoding: YuvEncoding,
    pub camera: MatCamera,
    pub nodes: &'a NodeGrid,
    pub print: &'a PrintPyramid,
    /// False if the pose was only extended, so that the print's edges may be anywhere.
    pub is_aligned: bool,
    /// True for a photograph, which has no earlier frames.
    pub is_still_image: bool,
    /// The outlines of the tracked cards and tiles.
    pub cards: &'a [Silhouette],
    /// The time since the previous frame, in seconds.
    pub interval: f32,
    /// The length of the motion blur, in frame pixels.
    pub blur_length: f32,
}

/// The frame and the print on one grid.
#[derive(Default)]
pub struct LayerImages {
    pub map: MatMap,
    pub observed: ColourPlanes,
    pub expected: ColourPlanes,
}

impl LayerImages {
    /// Maps `region`, and reads it from the frame.
    pub fn read_region(&mut self, input: &FrameInput, region: Region) {
        let grid = self.map.grid;
        self.map
            .map_region(region, input.nodes, input.camera.half_size);
        let planes = FramePlanes {
            luma: input.pyramid.level(grid.level),
            chroma: input.chroma,
            chroma_width: input.camera.frame_size[0].div_ceil(2) as usize,
            encoding: input.encoding,
        };
        self.observed.read_frame(grid, region, &planes);
    }

    /// Writes the picture's own colours to `expected`, in the region that was read.
    pub fn render_picture(&mut self, input: &FrameInput) {
        let motion_blur = input.blur_length / self.map.grid.texel_size() as f32;
        let blur = (motion_blur * MOTION_BLUR_FACTOR).hypot(STILL_BLUR);
        input
            .print
            .render_region(self.map.region, &self.map, blur, &mut self.expected);
    }

    pub fn to_comparison(&self, input: &FrameInput, photometry: &Photometry) -> Comparison<'_> {
        Comparison {
            grid: self.map.grid,
            map: &self.map,
            observed: &self.observed,
            expected: &self.expected,
            noise: photometry.noise,
            exposure: photometry.compute_exposure(),
            is_aligned: input.is_aligned,
        }
    }
}

#[derive(Default)]
pub struct Layer {
    pub images: LayerImages,
    pub evidence: Evidence,
    pub cut_costs: CutCosts,
    pub labeller: Labeller,
    pub components: Components,
}

impl Layer {
    pub fn new(grid: Grid) -> Self {
        Self {
            images: LayerImages {
                map: MatMap::new(grid),
                observed: ColourPlanes::new(grid),
                expected: ColourPlanes::new(grid),
            },
            evidence: Evidence::new(grid),
            cut_costs: CutCosts::new(grid),
            labeller: Labeller::new(grid),
            components: Components::new(grid),
        }
    }

    pub fn grid(&self) -> Grid {
        self.images.map.grid
    }

    /// Scores the region that was read against the picture that was rendered.
    pub fn compare_with_print(&mut self, input: &FrameInput, photometry: &Photometry) {
        let LayerImages { map, expected, .. } = &mut self.images;
        photometry.apply_to_region(map.region, map, expected);
        let comparison = self.images.to_comparison(input, photometry);
        self.evidence.compare_with_print(&comparison);
    }

    /// Finds the foreground's blobs from the current scores.
    pub fn find_blobs(&mut self, input: &FrameInput, photometry: &Photometry) {
        let comparison = self.images.to_comparison(input, photometry);
        let (grid, region) = (comparison.grid, comparison.map.region);
        self.cut_costs.compute_costs(&comparison);
        self.labeller
            .propagate_beliefs(grid, region, &self.evidence.scores, &self.cut_costs);
        let beliefs = &self.labeller.beliefs;
        self.components
            .find_blobs(region, |index| beliefs[index] > 0.0);
    }
}
