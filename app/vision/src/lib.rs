//! Marker and room tracking: camera frames and IMU samples to poses.
//!
//! A [`Tracker`] is built from [`MarkerImage`]s and returns a [`TrackingResult`] for each
//! [`Frame`]. It detects a marker by feature matching and RANSAC, refines its homography by patch
//! alignment on an image pyramid, and solves planar PnP for the pose. The nearest mat is also the
//! [`WorldAnchor`], which a visual-inertial filter keeps in the room while it is out of view.
//!
//! Marker coordinates have their origin at the marker's centre, with x right, y down and z into the
//! table, in units of its width. Pixel centres have integer coordinates.

mod appearance;
mod border;
#[cfg(feature = "opencv")]
mod capture;
mod confusable_pairs;
mod correspondence;
mod detection;
mod error;
mod foreground;
mod frame;
mod frame_distortion;
mod height_field;
mod homography;
mod homography_fit;
mod imu;
mod linear_algebra;
mod luma_image;
mod marker_image;
mod motion_blur;
mod patch_tracking;
mod pose;
mod pyramid;
mod rating;
mod reference;
mod simulated;
mod tracker;
mod tracking_result;
mod world;
mod yuv;

pub use border::TileBorder;
#[cfg(feature = "opencv")]
pub use capture::{CaptureError, VideoSource};
pub use confusable_pairs::find_confusable_pairs;
pub use detection::DetectorKind;
pub use error::TrackerError;
pub use frame::Frame;
pub use frame_distortion::FrameDistortion;
pub use height_field::HeightField;
pub use imu::ImuSample;
pub use marker_image::{MarkerImage, MarkerImageError, decode_image, is_heic};
pub use rating::{MarkerRating, TestCondition};
pub use simulated::{
    CardPlacement, SimulatedBlock, SimulatedCamera, SimulatedForeground, SimulatedHand, Viewpoint,
};
pub use tracker::{Tracker, TrackerOptions};
pub use tracking_result::{
    Appearance, Foreground, Hand, MaskTexel, OcclusionMask, Pose, RestingObject, TrackingResult,
    WorldAnchor,
};
pub use yuv::{YuvEncoding, compute_rgba_luma, convert_rgba_to_planes};

// The player moves these types to the tracker thread.
const _: () = {
    const fn assert_send<T: Send>() {}
    assert_send::<(Tracker, SimulatedCamera, MarkerImage)>();
    #[cfg(feature = "opencv")]
    assert_send::<VideoSource>();
};
