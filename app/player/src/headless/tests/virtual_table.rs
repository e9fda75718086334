//! A phone's virtual table, with and without a gyroscope.

use bevy::prelude::*;
use picnic_platform::{MotionSample, PermissionStatus};

use super::room::lose_ball;
use super::test_app::TestApp;
use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::{SCREEN_SIZE, create_config};
use crate::input::ButtonId;
use crate::tracking::ViewProjection;
use crate::ui::ArrowTarget;

struct TablePhone {
    app: TestApp,
    device: FakeDevice,
    /// From the phone's axes to the room's, in which y is up.
    orientation: Quat,
}

impl TablePhone {
    fn start(story_name: &str, screen_size: Vec2) -> Self {
        let device = FakeDevice::new();
        device.state().access = Some(PermissionStatus::NoCamera);
        let mut app = device.start_app(&create_config(&[story_name]), screen_size);
        app.press_button(ButtonId::Story(0));
        let orientation = Quat::from_rotation_x(-0.7);
        Self {
            app,
            device,
            orientation,
        }
    }

    /// Turns left by `yaw` and up by `pitch` radians within `seconds`, with one sample per frame.
    fn turn(&mut self, yaw: f32, pitch: f32, seconds: f32) {
        for _ in 0..(30.0 * seconds) as u32 {
            let up = self.orientation.inverse() * Vec3::Y;
            let angular_velocity = (up * yaw + Vec3::X * pitch) / seconds;
            self.orientation =
                (self.orientation * Quat::from_scaled_axis(angular_velocity / 30.0)).normalize();
            self.device.state().motion_samples.push(MotionSample {
                timestamp_seconds: self.app.elapsed_seconds(),
                acceleration: (self.orientation.inverse() * Vec3::Y * 9.81).into(),
                angular_velocity: Some(angular_velocity.into()),
            });
            self.app.headless.advance_frame().unwrap();
        }
    }

    fn hold(&mut self, seconds: f32) {
        self.turn(0.0, 0.0, seconds);
    }

    fn get_forward(&self) -> Vec3 {
        *self
            .app
            .resource::<ViewProjection>()
            .camera_transform
            .forward()
    }
}

#[test]
fn looking_up_finds_kite_in_sky() {
    let mut phone = TablePhone::start("stuck-kite", SCREEN_SIZE);
    phone.app.wait_for_transcript("Up it goes!");
    phone.hold(3.3);
    phone.app.save_screenshot("table-kite-arrow");
    assert!(phone.app.get_arrow().unwrap().direction.y < -0.9);
    phone.turn(0.0, 0.4, 0.5);
    phone.app.save_screenshot("table-kite-horizon");
    phone.turn(0.0, 0.3, 0.5);
    phone.hold(2.5);
    phone.app.save_screenshot("table-kite-found");
    assert!(phone.app.get_transcript().contains("dancing for you"));
    let sky_colour = phone.app.sample_mean_colour(Vec2::new(150.0, 25.0));
    assert!(sky_colour.z > sky_colour.x + 10.0, "{sky_colour}");
}

#[test]
fn looking_aside_finds_ball_and_arrow_recentres() {
    let mut phone = TablePhone::start("bears", SCREEN_SIZE);
    lose_ball(&mut phone.app);
    phone.app.save_screenshot("table-ball-arrow");
    let default_forward = phone.get_forward();
    phone.turn(-0.4, 0.0, 0.5);
    phone.app.save_screenshot("table-ball-ring");
    phone.turn(-0.45, 0.0, 0.5);
    phone.hold(1.5);
    phone.app.save_screenshot("table-ball-found");
    assert!(phone.app.get_transcript().contains("looks at football"));
    while !phone.app.get_transcript().contains("What sharp eyes") {
        assert!(phone.app.elapsed_seconds() < 60.0);
        phone.hold(0.5);
    }
    phone.hold(1.0);
    phone.app.save_screenshot("table-back-arrow");
    assert_eq!(phone.app.get_arrow().unwrap().target, ArrowTarget::Mat);
    phone
        .app
        .tap_at(phone.app.find_button(ButtonId::Recentre).unwrap());
    phone.hold(1.2);
    assert!(phone.get_forward().angle_between(default_forward) < 0.05);
}

#[test]
fn table_without_gyroscope_stays_fixed_and_arrow_takes_tap() {
    let mut phone = TablePhone::start("bears", SCREEN_SIZE);
    let default_forward = phone.get_forward();
    lose_ball(&mut phone.app);
    phone.device.state().motion_samples.push(MotionSample {
        timestamp_seconds: 1.0,
        acceleration: [9.81, 0.0, 0.0],
        angular_velocity: None,
    });
    phone.app.tap_at(phone.app.get_arrow().unwrap().centre);
    phone.app.wait_for_transcript("LostBall is over");
    assert_eq!(phone.get_forward(), default_forward);
}

#[test]
fn landscape_surrounds_table_in_every_direction() {
    let mut phone = TablePhone::start("bears", SCREEN_SIZE.yx());
    phone.hold(1.0);
    phone.app.save_screenshot("table-upright");
    phone.turn(0.0, 0.62, 0.5);
    for index in 0..4 {
        phone.app.save_screenshot(&format!("table-around-{index}"));
        let [sky, ground] =
            [200.0, 480.0].map(|y| phone.app.sample_mean_colour(Vec2::new(25.0, y)));
        assert!(
            sky.z > sky.y && ground.y > ground.z + 40.0,
            "{sky} {ground}"
        );
        phone.turn(std::f32::consts::FRAC_PI_2, 0.0, 1.0);
    }
}
