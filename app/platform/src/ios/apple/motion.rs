//! Core Motion's device motion, which needs no permission. Unlike the raw gyroscope's, its rotation
//! rate has the bias removed.

use block2::RcBlock;
use objc2::rc::Retained;
use objc2_core_motion::{CMDeviceMotion, CMMotionManager};
use objc2_foundation::{NSError, NSOperationQueue};

use crate::ios::conventions::DeviceMotion;

/// Delivers samples until it is dropped.
pub struct MotionUpdates {
    manager: Retained<CMMotionManager>,
    _queue: Retained<NSOperationQueue>,
}

impl MotionUpdates {
    /// Calls `on_motion` with each sample, on another thread. Returns `None` without an IMU, as in a
    /// simulator.
    pub fn start(
        sample_rate_hz: u16,
        on_motion: impl Fn(DeviceMotion) + Send + Sync + 'static,
    ) -> Option<Self> {
        let handler = RcBlock::new(move |motion: *mut CMDeviceMotion, _: *mut NSError| {
            // SAFETY: The pointer is null, or valid for this call.
            if let Some(motion) = unsafe { motion.as_ref() } {
                on_motion(read_motion(motion));
            }
        });
        let queue = NSOperationQueue::new();
        queue.setMaxConcurrentOperationCount(1);
        // SAFETY: The manager copies the handler, which may run and be dropped on any thread.
        let manager = unsafe {
            let manager =
                Some(CMMotionManager::new()).filter(|manager| manager.isDeviceMotionAvailable())?;
            manager.setDeviceMotionUpdateInterval(1.0 / f64::from(sample_rate_hz));
            manager.startDeviceMotionUpdatesToQueue_withHandler(&queue, RcBlock::as_ptr(&handler));
            manager
        };
        Some(Self {
            manager,
            _queue: queue,
        })
    }
}

impl Drop for MotionUpdates {
    fn drop(&mut self) {
        // SAFETY: `stopDeviceMotionUpdates` has no preconditions.
        unsafe { self.manager.stopDeviceMotionUpdates() }
    }
}

fn read_motion(motion: &CMDeviceMotion) -> DeviceMotion {
    // SAFETY: The getters have no preconditions.
    unsafe {
        let [gravity, user_acceleration] = [motion.gravity(), motion.userAcceleration()]
            .map(|vector| [vector.x, vector.y, vector.z]);
        let rate = motion.rotationRate();
        DeviceMotion {
            timestamp_seconds: motion.timestamp(),
            gravity,
            user_acceleration,
            rotation_rate: [rate.x, rate.y, rate.z],
        }
    }
}
