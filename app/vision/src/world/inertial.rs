//! Decides which inertial sensors can be trusted, and integrates them between frames.

use nalgebra::{Matrix3, UnitQuaternion, Vector3};

use super::filter::Filter;
use super::state::{
    ACCELEROMETER_BIAS, ANGULAR_ACCELERATION, ANGULAR_VELOCITY, CLOCK_OFFSET, CameraState,
    GYROSCOPE_BIAS, GYROSCOPE_SCALE, IMU_LEVER_ARM, POSITION, TABLE_SLOPE, VELOCITY,
    WIDTHS_PER_METRE,
};
use crate::imu::{GyroscopeAligner, GyroscopeAlignment, ImuHistory, ImuReading, ImuSample};

/// In m/s².
const GRAVITY: f64 = 9.80665;
/// The interval between two frames is integrated in steps of about this many seconds.
const INTEGRATION_STEP: f64 = 0.011;
const MAX_STEP_COUNT: usize = 16;
/// Readings are differentiated over this many seconds either side.
const DIFFERENTIATION_RADIUS: f64 = 0.01;
/// An accelerometer is used once it differs from gravity along the mat's normal by less than this
/// fraction.
const MAX_GRAVITY_ERROR: f64 = 0.2;
/// Larger errors in the unit, as a fraction, and in the clock, in seconds, need a new alignment.
const MAX_UNIT_ERROR: f64 = 0.03;
const MAX_CLOCK_ERROR: f64 = 0.01;
/// Prior means and standard deviations.
const GYROSCOPE_BIAS_SIGMA: f64 = 0.02;
const ACCELEROMETER_BIAS_PRIOR: (f64, f64) = (0.0, 0.04);
const TABLE_SLOPE_PRIOR: (f64, f64) = (0.0, 0.7);
/// A mat is 250 mm wide, unless a printer scales it.
const WIDTHS_PER_METRE_PRIOR: (f64, f64) = (4.0, 1.0);
const IMU_LEVER_ARM_PRIOR: (f64, f64) = (0.0, 0.05);

pub struct InertialSensors {
    history: ImuHistory,
    aligner: GyroscopeAligner,
    gyroscope: Option<GyroscopeAlignment>,
    /// The signed permutation from the accelerometer's axes to the camera's, once it is trusted.
    accelerometer_axes: Option<Matrix3<f64>>,
}

/// Aligned readings and their time derivatives, at equal steps from one frame to the next.
pub struct InertialInterval {
    nodes: [(ImuReading, ImuReading); MAX_STEP_COUNT + 1],
    step_count: usize,
    step_seconds: f64,
    /// The clock offset at which the readings were interpolated.
    clock_offset: f64,
    pub has_acceleration: bool,
}

impl InertialSensors {
    pub fn new() -> Self {
        Self {
            history: ImuHistory::new(),
            aligner: GyroscopeAligner::new(),
            gyroscope: None,
            accelerometer_axes: None,
        }
    }

    pub fn add_sample(&mut self, sample: ImuSample) {
        self.history.add_sample(sample);
    }

    /// Stops using both sensors until they have been aligned again.
    pub fn reject_gyroscope(&mut self) {
        self.gyroscope = None;
        self.aligner.reset();
        self.reject_accelerometer();
    }

    pub fn reject_accelerometer(&mut self) {
        self.accelerometer_axes = None;
    }

    /// Aligns the gyroscope, or replaces an alignment that has become wrong, given the camera's mean `angular_velocity` between two `times`.
    pub fn align_gyroscope(
        &mut self,
        filter: &mut Filter,
        angular_velocity: Vector3<f64>,
        times: [f64; 2],
    ) {
        let Some(alignment) = (self.aligner).add_rotation(angular_velocity, times, &self.history)
        else {
            return;
        };
        let values = &filter.camera.values;
        let is_current = self.gyroscope.is_some_and(|current| {
            let unit_ratio =
                alignment.unit_factor / current.unit_factor / (1.0 + values[GYROSCOPE_SCALE]);
            alignment.axes == current.axes
                && (unit_ratio - 1.0).abs() < MAX_UNIT_ERROR + 2.0 * alignment.unit_factor_sigma
                && (alignment.clock_offset - values[CLOCK_OFFSET]).abs()
                    < MAX_CLOCK_ERROR + 3.0 * alignment.clock_offset_sigma
        });
        if !is_current {
            self.gyroscope = Some(alignment);
            let biases: [f64; 3] = alignment.bias.into();
            filter.reset_components(
                GYROSCOPE_BIAS,
                &biases.map(|bias| (bias, GYROSCOPE_BIAS_SIGMA)),
            );
            filter.reset_components(GYROSCOPE_SCALE, &[(0.0, alignment.unit_factor_sigma)]);
            filter.reset_components(
                CLOCK_OFFSET,
                &[(alignment.clock_offset, alignment.clock_offset_sigma)],
            );
        }
    }

    /// Starts to use the accelerometer if its reading at `time` agrees with a level mat.
    pub fn align_accelerometer(&mut self, filter: &mut Filter, time: f64) {
        let camera = &filter.camera;
        let (Some(gyroscope), None, false, Some(reading)) = (
            &self.gyroscope,
            self.accelerometer_axes,
            camera.is_accelerometer_used,
            (self.history).interpolate_reading(time + camera.values[CLOCK_OFFSET]),
        ) else {
            return;
        };
        let expected = camera.rotation * Vector3::z() * -GRAVITY;
        let identity = Matrix3::identity();
        self.accelerometer_axes = [identity, -identity, gyroscope.axes, -gyroscope.axes]
            .into_iter()
            .find(|axes| {
                (axes * reading.fixed_rows::<3>(3) - expected).norm() < MAX_GRAVITY_ERROR * GRAVITY
            });
        if self.accelerometer_axes.is_some() {
            filter.reset_components(ACCELEROMETER_BIAS, &[ACCELEROMETER_BIAS_PRIOR; 3]);
            filter.reset_components(TABLE_SLOPE, &[TABLE_SLOPE_PRIOR; 2]);
            filter.reset_components(WIDTHS_PER_METRE, &[WIDTHS_PER_METRE_PRIOR]);
            filter.reset_components(IMU_LEVER_ARM, &[IMU_LEVER_ARM_PRIOR; 3]);
        }
    }

    /// Returns the readings for `duration` seconds from `start_time`, or `None` if the gyroscope is
    /// not trusted or has a gap.
    pub fn interpolate_interval(
        &self,
        camera: &CameraState,
        start_time: f64,
        duration: f64,
    ) -> Option<InertialInterval> {
        let gyroscope = self.gyroscope.as_ref()?;
        let step_count = ((duration / INTEGRATION_STEP).round() as usize).clamp(1, MAX_STEP_COUNT);
        let mut interval = InertialInterval {
            nodes: Default::default(),
            step_count,
            step_seconds: duration / step_count as f64,
            clock_offset: camera.values[CLOCK_OFFSET],
            has_acceleration: self.accelerometer_axes.is_some(),
        };
        let read_at = |time: f64| {
            let mut reading = self.history.interpolate_reading(time)?;
            let angular_velocity = gyroscope.axes * reading.xyz() * gyroscope.unit_factor;
            let acceleration =
                self.accelerometer_axes.unwrap_or_default() * reading.fixed_rows::<3>(3);
            reading.fixed_rows_mut::<3>(0).copy_from(&angular_velocity);
            reading.fixed_rows_mut::<3>(3).copy_from(&acceleration);
            Some(reading)
        };
        for (index, node) in interval.nodes[..=step_count].iter_mut().enumerate() {
            let time = start_time + interval.clock_offset + index as f64 * interval.step_seconds;
            let change =
                read_at(time + DIFFERENTIATION_RADIUS)? - read_at(time - DIFFERENTIATION_RADIUS)?;
            *node = (read_at(time)?, change / (2.0 * DIFFERENTIATION_RADIUS));
        }
        Some(interval)
    }
}

impl InertialInterval {
    /// Advances the rotation of `camera` to the end of the interval, and its position if the
    /// accelerometer is used.
    pub fn integrate(&self, camera: &mut CameraState) {
        let (calibration, step) = (*camera, self.step_seconds);
        let time_shift = calibration.values[CLOCK_OFFSET] - self.clock_offset;
        let gain = -(1.0 + calibration.values[GYROSCOPE_SCALE]);
        let correct_node = |index: usize| {
            let (reading, derivative) = self.nodes[index];
            let reading = reading + derivative * time_shift;
            (
                (reading.xyz() - calibration.get_vector(GYROSCOPE_BIAS)) * gain,
                derivative.xyz() * gain,
                reading.fixed_rows::<3>(3) - calibration.get_vector(ACCELEROMETER_BIAS),
            )
        };
        let to_world = |rotation: &UnitQuaternion<f64>, force: Vector3<f64>| {
            (rotation.inverse_transform_vector(&force) + Vector3::z() * GRAVITY)
                * calibration.values[WIDTHS_PER_METRE]
                + calibration.get_vector(TABLE_SLOPE).xy().push(0.0)
        };
        let (mut position, mut velocity) =
            (camera.get_vector(POSITION), camera.get_vector(VELOCITY));
        let (mut angular_velocity, mut angular_acceleration, force) = correct_node(0);
        let mut acceleration = to_world(&camera.rotation, force);
        for index in 1..=self.step_count {
            let (next_velocity, next_acceleration, force) = correct_node(index);
            // The trapezoidal rule, with its end correction.
            let angle = (angular_velocity + next_velocity) * (step / 2.0)
                + (angular_acceleration - next_acceleration) * (step * step / 12.0);
            camera.rotation = UnitQuaternion::new(angle) * camera.rotation;
            (angular_velocity, angular_acceleration) = (next_velocity, next_acceleration);
            let start_acceleration =
                std::mem::replace(&mut acceleration, to_world(&camera.rotation, force));
            position +=
                (velocity + (start_acceleration * 2.0 + acceleration) * (step / 6.0)) * step;
            velocity += (start_acceleration + acceleration) * (step / 2.0);
        }
        camera.set_vector(ANGULAR_VELOCITY, angular_velocity);
        camera.set_vector(ANGULAR_ACCELERATION, angular_acceleration);
        if self.has_acceleration {
            camera.set_vector(POSITION, position);
            camera.set_vector(VELOCITY, velocity);
        }
    }
}
