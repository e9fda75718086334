//! The NDK's sensor queue.

use std::marker::PhantomData;
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use ndk::looper::ThreadLooper;
use ndk_sys as ffi;

use crate::android::sensor_events::{SensorEvent, SensorKind};

const ACCELEROMETER: i32 = ffi::ASENSOR_TYPE_ACCELEROMETER;
const GYROSCOPE: i32 = ffi::ASENSOR_TYPE_GYROSCOPE;

/// A sensor event queue that wakes its looper when samples are available.
pub struct SensorQueue<'a> {
    manager: *mut ffi::ASensorManager,
    queue: *mut ffi::ASensorEventQueue,
    looper: PhantomData<&'a ThreadLooper>,
}

impl<'a> SensorQueue<'a> {
    pub fn new(looper: &'a ThreadLooper) -> Result<Self> {
        let looper = looper.as_foreign().ptr().as_ptr();
        // SAFETY: Each pointer is checked before it is used. The manager lasts as long as the
        // process, and the looper outlives the queue.
        unsafe {
            let manager = ffi::ASensorManager_getInstance();
            ensure!(
                !manager.is_null(),
                "ASensorManager_getInstance returned a null pointer"
            );
            let queue = ffi::ASensorManager_createEventQueue(manager, looper, 0, None, null_mut());
            ensure!(
                !queue.is_null(),
                "ASensorManager_createEventQueue returned a null pointer"
            );
            Ok(Self {
                manager,
                queue,
                looper: PhantomData,
            })
        }
    }

    /// Starts the default sensor of `kind`, without batching.
    pub fn register_sensor(&mut self, kind: SensorKind, period_microseconds: i32) -> Result<()> {
        let sensor_type = match kind {
            SensorKind::Accelerometer => ACCELEROMETER,
            SensorKind::Gyroscope => GYROSCOPE,
        };
        // SAFETY: The manager and the queue are alive. The sensor is checked before it is used, and
        // lasts as long as the process.
        let status = unsafe {
            let sensor = ffi::ASensorManager_getDefaultSensor(self.manager, sensor_type);
            ensure!(!sensor.is_null(), "device has no {kind:?} sensor");
            ffi::ASensorEventQueue_registerSensor(self.queue, sensor, period_microseconds, 0)
        };
        ensure!(
            status == 0,
            "cannot register the {kind:?} sensor: status {status}"
        );
        Ok(())
    }

    /// Returns the oldest queued event, or `None`. Does not block.
    pub fn poll_event(&mut self) -> Result<Option<SensorEvent>> {
        // SAFETY: The queue is alive, and `event` has capacity for the one requested event. An
        // event is plain data, so every bit pattern is valid for each union member.
        unsafe {
            let mut event: ffi::ASensorEvent = std::mem::zeroed();
            let kind = loop {
                match ffi::ASensorEventQueue_getEvents(self.queue, &mut event, 1) {
                    0 => return Ok(None),
                    count => ensure!(count > 0, "ASensorEventQueue_getEvents returned {count}"),
                }
                match event.type_ {
                    ACCELEROMETER => break SensorKind::Accelerometer,
                    GYROSCOPE => break SensorKind::Gyroscope,
                    _ => {}
                }
            };
            let [x, y, z, ..] = event.__bindgen_anon_1.__bindgen_anon_1.data;
            Ok(Some(SensorEvent {
                kind,
                timestamp_seconds: event.timestamp as f64 / 1e9,
                vector: [x, y, z],
            }))
        }
    }
}

impl Drop for SensorQueue<'_> {
    fn drop(&mut self) {
        // SAFETY: `manager` created `queue`, which is not used again. Destroying it disables the
        // sensors.
        unsafe { ffi::ASensorManager_destroyEventQueue(self.manager, self.queue) };
    }
}
