//! Camera pose from planar correspondences: PnP and filtering.

mod filter;
mod intrinsics;
mod jitter_filter;
mod kalman_filter;
mod pnp;
mod rigid_transform;

pub use filter::PoseFilter;
pub use intrinsics::CameraIntrinsics;
pub use jitter_filter::JitterFilter;
pub use pnp::solve_planar_pnp;
pub use rigid_transform::RigidTransform;
