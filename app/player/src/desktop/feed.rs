//! The desktop camera as a resource, opened from the app's configuration.

use anyhow::Result;
use bevy::prelude::*;
use picnic_platform::TrackedFrame;
use picnic_platform::desktop::{DesktopCamera, FramePacing, FrameSource, SimulatedTable};
use picnic_vision::MarkerImage;

use super::SimulatedCameraRig;
use crate::session::{AppConfig, CameraSource, LoadedStory};
use crate::tracking::compute_distance_scale;

/// The simulated camera's frame size when no window size is configured.
const DEFAULT_FRAME_SIZE: [u32; 2] = [1280, 720];
const MAX_WINDOW_SIZE: Vec2 = Vec2::new(1280.0, 900.0);

#[derive(Resource, Deref, DerefMut)]
pub(crate) struct CameraFeed {
    #[deref]
    camera: DesktopCamera,
    /// For each story, how much farther back the simulated camera starts so that its mat fits.
    distance_scales: Vec<f32>,
}

impl CameraFeed {
    pub fn start(config: &AppConfig, pacing: FramePacing) -> Result<Self> {
        let frame_size = config.window_size.unwrap_or(DEFAULT_FRAME_SIZE);
        let screen_size = UVec2::from(frame_size).as_vec2();
        let distance_scales: Vec<_> = (config.stories.iter())
            .map(|story| compute_distance_scale(&story.mat, screen_size))
            .collect();
        let camera = DesktopCamera::start(
            open_frame_source(config, frame_size)?,
            SimulatedCameraRig::default().to_scene(&distance_scales),
            &config.collect_markers().0,
            pacing,
        )?;
        Ok(Self {
            camera,
            distance_scales,
        })
    }

    /// Tracks the markers that `config` now has. A webcam or video stays open.
    #[cfg(feature = "designer")]
    pub fn reload_markers(&mut self, config: &AppConfig) -> Result<()> {
        if self.camera.is_simulated() {
            let mut config = config.clone();
            config.camera_source = CameraSource::Simulated;
            *self = Self::start(&config, self.camera.pacing())?;
        } else {
            self.camera.set_markers(&config.collect_markers().0);
        }
        Ok(())
    }

    /// Returns a window size with the frames' aspect ratio and even sides, as video encoders need.
    pub fn compute_window_size(&self) -> UVec2 {
        let frame_size = UVec2::from(self.camera.frame_size()).as_vec2();
        let fitted_size = frame_size * (MAX_WINDOW_SIZE / frame_size).min_element();
        (fitted_size / 2.0).round().as_uvec2().max(UVec2::ONE) * 2
    }

    /// Requests the frame at `now_seconds`, and returns the newest tracked frame if it is new.
    pub(super) fn poll_frame(
        &mut self,
        now_seconds: f64,
        camera_rig: &SimulatedCameraRig,
    ) -> Result<Option<&mut TrackedFrame>> {
        let scene = camera_rig.to_scene(&self.distance_scales);
        self.camera.poll_frame(now_seconds, scene)
    }
}

fn open_frame_source(config: &AppConfig, frame_size: [u32; 2]) -> Result<FrameSource> {
    let create_simulated_source =
        || FrameSource::simulate(config.stories.iter().map(create_table), frame_size);
    match &config.camera_source {
        CameraSource::Simulated => Ok(create_simulated_source()),
        #[cfg(feature = "opencv")]
        CameraSource::Auto => Ok(FrameSource::open_webcam(0).unwrap_or_else(|error| {
            eprintln!("Cannot open the webcam; falling back to the simulated camera: {error}");
            create_simulated_source()
        })),
        #[cfg(feature = "opencv")]
        CameraSource::Webcam(index) => FrameSource::open_webcam(*index),
        #[cfg(feature = "opencv")]
        CameraSource::Video(path) => FrameSource::open_video(path),
        #[cfg(not(feature = "opencv"))]
        CameraSource::Auto => Ok(create_simulated_source()),
        #[cfg(not(feature = "opencv"))]
        _ => anyhow::bail!("webcam and video input require a build with the `opencv` feature"),
    }
}

fn create_table(story: &LoadedStory) -> SimulatedTable {
    let widths = story.story.cards.iter().map(|card| card.width);
    let markers = story.cards.iter().map(MarkerImage::clone);
    SimulatedTable {
        mat: story.mat.clone(),
        cards: markers.zip(widths).collect(),
    }
}
