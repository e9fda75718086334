//! The filter's prediction step, with or without inertial readings.

use nalgebra::{UnitQuaternion, Vector3};

use super::filter::Filter;
use super::inertial::InertialInterval;
use super::state::{
    ANGULAR_ACCELERATION, ANGULAR_VELOCITY, CameraState, MAT_POSE, MAT_VELOCITY, POSITION, VELOCITY,
};

/// The time constants with which unmeasured quantities decay, in seconds.
const ANGULAR_ACCELERATION_DECAY: f64 = 0.1;
const VELOCITY_DECAY: f64 = 2.0;
const MAT_VELOCITY_DECAY: f64 = 0.5;

/// Advances `filter` by `duration` seconds. The caller adds the process noise.
pub fn predict_state(filter: &mut Filter, duration: f64, interval: Option<&InertialInterval>) {
    let has_acceleration = interval.is_some_and(|interval| interval.has_acceleration);
    filter.transform_camera(|camera| {
        let mut camera = change_reference_point(camera, has_acceleration);
        match interval {
            Some(interval) => interval.integrate(&mut camera),
            None => extrapolate_rotation(&mut camera, duration),
        }
        if !has_acceleration {
            extrapolate_position(&mut camera, [POSITION, VELOCITY], duration, VELOCITY_DECAY);
        }
        extrapolate_position(
            &mut camera,
            [MAT_POSE, MAT_VELOCITY],
            duration,
            MAT_VELOCITY_DECAY,
        );
        camera
    });
}

/// Moves the reference point between the wrist and the accelerometer, leaving the view unchanged.
fn change_reference_point(camera: &CameraState, is_accelerometer_used: bool) -> CameraState {
    let mut next_camera = CameraState {
        is_accelerometer_used,
        ..*camera
    };
    if is_accelerometer_used != camera.is_accelerometer_used {
        let offset = camera.get_lever_arm() - next_camera.get_lever_arm();
        let velocity = offset.cross(&camera.get_vector(ANGULAR_VELOCITY));
        for (index, change) in [(POSITION, offset), (VELOCITY, velocity)] {
            next_camera.set_vector(
                index,
                camera.get_vector(index) + camera.rotation.inverse() * change,
            );
        }
    }
    next_camera
}

fn extrapolate_rotation(camera: &mut CameraState, duration: f64) {
    let start_acceleration = camera.get_vector(ANGULAR_ACCELERATION);
    let end_acceleration = start_acceleration * (-duration / ANGULAR_ACCELERATION_DECAY).exp();
    let start_velocity = camera.get_vector(ANGULAR_VELOCITY);
    let mean_velocity =
        start_velocity + (start_acceleration * 2.0 + end_acceleration) * (duration / 6.0);
    camera.rotation = UnitQuaternion::new(mean_velocity * duration) * camera.rotation;
    let velocity_change = (start_acceleration + end_acceleration) * (duration / 2.0);
    camera.set_vector(ANGULAR_VELOCITY, start_velocity + velocity_change);
    camera.set_vector(ANGULAR_ACCELERATION, end_acceleration);
}

fn extrapolate_position(
    camera: &mut CameraState,
    [position_index, velocity_index]: [usize; 2],
    duration: f64,
    decay_seconds: f64,
) {
    let start_velocity = camera.get_vector(velocity_index);
    let end_velocity: Vector3<f64> = start_velocity * (-duration / decay_seconds).exp();
    let displacement = (start_velocity - end_velocity) * decay_seconds;
    camera.set_vector(
        position_index,
        camera.get_vector(position_index) + displacement,
    );
    camera.set_vector(velocity_index, end_velocity);
}
