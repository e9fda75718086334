//! The diagnostics page of the phone apps.

use bevy::prelude::*;

use super::test_app::TestApp;
use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::create_config;
use crate::input::ButtonId;

const LANDSCAPE: Vec2 = Vec2::new(750.0, 342.0);
const PORTRAIT: Vec2 = Vec2::new(390.0, 664.0);

fn start_bears(phone: &FakeDevice, screen_size: Vec2) -> TestApp {
    let mut app = phone.start_app(&create_config(&["bears"]), screen_size);
    app.press_button(ButtonId::Story(0));
    app.run_for(1.5);
    app
}

fn open_settings(app: &mut TestApp) {
    app.press_button(ButtonId::Drawer);
    assert!(app.find_button(ButtonId::Diagnostics).is_none());
    app.answer_gate(0);
}

fn open_diagnostics(app: &mut TestApp) {
    (0..3).for_each(|_| app.press_button(ButtonId::NextPage));
    app.save_screenshot("diagnostics-button");
    app.press_button(ButtonId::Diagnostics);
}

fn export_diagnostics(app: &mut TestApp, phone: &FakeDevice) -> String {
    app.press_button(ButtonId::ExportDiagnostics);
    assert!(app.has_text("Saved as picnic-diagnostics.txt."));
    String::from_utf8(phone.state().files["picnic-diagnostics.txt"].clone()).unwrap()
}

#[test]
fn diagnostics_report_measurements_and_nothing_personal() {
    let phone = FakeDevice::new();
    let mut app = start_bears(&phone, LANDSCAPE);
    open_settings(&mut app);
    (0..2).for_each(|_| app.press_button(ButtonId::NextPage));
    app.press_button(ButtonId::EditName);
    "zyx"
        .chars()
        .for_each(|letter| app.press_button(ButtonId::Letter(letter)));
    assert!(app.has_text_containing("Zyx"), "{:?}", app.list_texts());
    app.press_button(ButtonId::Submit);
    open_settings(&mut app);
    open_diagnostics(&mut app);
    app.save_screenshot("diagnostics-landscape");
    assert!(app.has_text_containing("frame size: 640x360"));

    let text = export_diagnostics(&mut app, &phone);
    for expected in [
        "Camera\n  mode: Live\n  permission: Granted\n",
        "Frame rate\n  per second: 30.0 over",
        "window: 750x342",
        "output: open\n",
        "saving: no error",
    ] {
        assert!(text.contains(expected), "no {expected:?} in:\n{text}");
    }
    assert!(
        text.contains("with the mat: ") && !text.contains("with the mat: 0"),
        "{text}"
    );
    assert!(!text.contains("Zyx") && !text.contains("Bears"), "{text}");
}

#[test]
fn diagnostics_report_device_failures() {
    let phone = FakeDevice::new();
    let mut app = start_bears(&phone, PORTRAIT);
    phone.state().is_camera_lost = true;
    phone.state().is_speaker_lost = true;
    phone.state().is_store_full = true;
    app.run_for(4.0);
    open_settings(&mut app);
    app.press_button(ButtonId::LeftHanded);
    app.run_for(1.5);
    open_diagnostics(&mut app);
    app.press_button(ButtonId::ExportDiagnostics);
    assert!(app.has_text("That did not work. Is this device full?"));
    app.run_for(20.0);
    app.save_screenshot("diagnostics-portrait");
    let button_top = app.find_text_bounds("Save as text").min.y;
    for text in ["graphics:", "saving:"] {
        let bounds = app.find_text_bounds(text);
        assert!(
            bounds.max.x < PORTRAIT.x && bounds.max.y < button_top,
            "{text} is at {bounds:?}"
        );
    }

    phone.state().is_store_full = false;
    let text = export_diagnostics(&mut app, &phone);
    for expected in [
        "mode: off (Unavailable)",
        "last error: simulated camera is disconnected",
        "output: closed",
        "last error: simulated speaker is disconnected",
        "saving: has failed",
    ] {
        assert!(text.contains(expected), "no {expected:?} in:\n{text}");
    }
}
