//! Visual-inertial tracking of the camera in the room.
//!
//! One extended Kalman filter estimates the camera's motion and lens, the IMU's calibration, the
//! mat's position and shape, and the depths of landmarks in the room. It is updated from the mat's
//! patches while the mat is in view, and from the landmarks in every frame.

mod drift_search;
mod filter;
mod image_flow;
mod inertial;
mod lens_prior;
mod mat_equations;
mod mat_update;
mod model_selection;
mod motion_model;
mod noise_source;
mod process_noise;
mod room_map;
mod stabiliser;
mod state;
mod surface_prior;
mod tracker;
mod view;

pub use lens_prior::LensPrior;
pub use tracker::WorldTracker;
pub use view::MatView;
