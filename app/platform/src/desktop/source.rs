//! The desktop's sources of camera frames.

#[cfg(feature = "opencv")]
use std::path::{Path, PathBuf};
#[cfg(feature = "opencv")]
use std::time::Instant;

use anyhow::Result;
#[cfg(feature = "opencv")]
use anyhow::ensure;
#[cfg(feature = "opencv")]
use picnic_vision::VideoSource;
use picnic_vision::{CardPlacement, MarkerImage, SimulatedCamera, SimulatedForeground, Viewpoint};

use crate::frame::CameraFrame;

/// The rotation of each card on a simulated table, in radians.
const CARD_ROTATION: f32 = 0.12;

/// The markers that the simulated camera can show together.
pub struct SimulatedTable {
    /// The mat's marker image.
    pub mat: MarkerImage,
    /// Each card, with its width in mat widths.
    pub cards: Vec<(MarkerImage, f32)>,
}

/// A card on a simulated table.
#[derive(Clone, Copy, PartialEq)]
pub struct CardPosition {
    /// An index into [`SimulatedTable::cards`]. A card that the table lacks is not drawn.
    pub card_index: usize,
    /// The card's centre relative to the mat's, in mat widths.
    pub centre: [f32; 2],
}

/// Everything that a simulated frame depends on. Other sources ignore it.
#[derive(Clone, PartialEq)]
pub struct SimulatedScene {
    /// The camera's pose.
    pub viewpoint: Viewpoint,
    /// An index into the tables of [`FrameSource::simulate`].
    pub table_index: usize,
    /// The cards on the table.
    pub cards: Vec<CardPosition>,
    /// The hand and the blocks over the table.
    pub foreground: SimulatedForeground,
}

/// An open source of frames.
pub struct FrameSource(SourceKind);

enum SourceKind {
    Simulated(Vec<(SimulatedCamera, SimulatedTable)>),
    #[cfg(feature = "opencv")]
    Webcam {
        capture: VideoSource,
        open_time: Instant,
    },
    #[cfg(feature = "opencv")]
    Video {
        capture: VideoSource,
        path: PathBuf,
    },
}

impl FrameSource {
    /// Creates a simulated camera with frames of `width` by `height` pixels. `tables` must not be
    /// empty.
    pub fn simulate(
        tables: impl IntoIterator<Item = SimulatedTable>,
        [width, height]: [u32; 2],
    ) -> Self {
        let attach_camera =
            |table: SimulatedTable| (SimulatedCamera::new(&table.mat, width, height), table);
        Self(SourceKind::Simulated(
            tables.into_iter().map(attach_camera).collect(),
        ))
    }

    /// Opens the webcam with `index`; the first is 0.
    #[cfg(feature = "opencv")]
    pub fn open_webcam(index: u32) -> Result<Self> {
        let (capture, open_time) = (VideoSource::open_webcam(index)?, Instant::now());
        Ok(Self(SourceKind::Webcam { capture, open_time }))
    }

    /// Opens the video file at `path`, which loops.
    #[cfg(feature = "opencv")]
    pub fn open_video(path: &Path) -> Result<Self> {
        let (capture, path) = (VideoSource::open_file(path)?, path.to_owned());
        Ok(Self(SourceKind::Video { capture, path }))
    }

    pub(super) fn is_simulated(&self) -> bool {
        matches!(self.0, SourceKind::Simulated(_))
    }

    /// Returns the focal length in pixels, which only the simulated camera knows.
    pub(super) fn get_focal_length(&self) -> Option<f32> {
        match &self.0 {
            SourceKind::Simulated(tables) => Some(tables[0].0.focal_length()),
            #[cfg(feature = "opencv")]
            _ => None,
        }
    }

    /// Returns a video's frames per second. Other sources produce a frame on each request.
    pub(super) fn get_frame_rate(&self) -> Option<f64> {
        match &self.0 {
            #[cfg(feature = "opencv")]
            SourceKind::Video { capture, .. } => Some(capture.frames_per_second().into()),
            _ => None,
        }
    }

    /// Reads the next frame into `output`. A webcam timestamps it on arrival, and the other sources
    /// with `nominal_seconds`.
    pub(super) fn read_frame(
        &mut self,
        scene: &SimulatedScene,
        nominal_seconds: f64,
        output: &mut CameraFrame,
    ) -> Result<()> {
        let frame = &mut output.frame;
        frame.timestamp_seconds = nominal_seconds;
        match &mut self.0 {
            SourceKind::Simulated(tables) => {
                let (camera, table) = &mut tables[scene.table_index];
                let cards = scene.cards.iter().filter_map(|placement| {
                    let (marker, width) = table.cards.get(placement.card_index)?;
                    Some(CardPlacement {
                        marker,
                        centre: placement.centre,
                        width: *width,
                        rotation: CARD_ROTATION,
                    })
                });
                camera.foreground.clone_from(&scene.foreground);
                camera.render_frame(&scene.viewpoint, &cards.collect::<Vec<_>>(), frame);
            }
            #[cfg(feature = "opencv")]
            SourceKind::Webcam { capture, open_time } => {
                ensure!(
                    capture.read_frame(frame)?,
                    "the webcam returned no frame; check that it is connected"
                );
                frame.timestamp_seconds = open_time.elapsed().as_secs_f64();
            }
            #[cfg(feature = "opencv")]
            SourceKind::Video { capture, path } => {
                if !capture.read_frame(frame)? {
                    *capture = VideoSource::open_file(path)?;
                    ensure!(
                        capture.read_frame(frame)?,
                        "{} has no frames",
                        path.display()
                    );
                }
                // The file's own times restart when it loops.
                frame.timestamp_seconds = nominal_seconds;
            }
        }
        Ok(())
    }
}
