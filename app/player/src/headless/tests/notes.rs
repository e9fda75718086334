//! The notes for parents over the stage.

use bevy::prelude::*;
use picnic_platform::PermissionStatus;

use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::create_config;
use crate::input::{ButtonId, HitAreas};
use crate::schedule::DeviceErrorToast;

#[test]
fn no_note_or_caption_covers_choice() {
    for screen_size in [vec2(844.0, 390.0), vec2(568.0, 320.0), vec2(390.0, 664.0)] {
        for (name, caption_text) in [("stuck-kite", "Float"), ("dominoes", "Things")] {
            let phone = FakeDevice::new();
            phone.state().access = Some(PermissionStatus::NoCamera);
            let mut app = phone.start_app(&create_config(&[name]), screen_size);
            app.press_button(ButtonId::Story(0));
            app.skip_until(|session| !session.view().choices().is_empty());
            // This shows the camera's note again.
            app.press_button(ButtonId::Camera);
            phone.state().access = Some(PermissionStatus::NoCamera);
            app.world_mut().write_message(DeviceErrorToast::SaveFailed);
            app.run_for(1.5);
            app.save_screenshot(&format!("notes-{name}-{}", screen_size.x));

            let notes = ["the camera did not start", "nothing new can be saved"];
            let [camera_note, toast] = notes.map(|text| app.find_text_bounds(text));
            assert!(camera_note.intersect(toast).is_empty());
            let caption = app.find_text_bounds(caption_text);
            let areas = app.resource::<HitAreas>().iter();
            let choices: Vec<_> = areas
                .filter(|area| matches!(area.button, ButtonId::StoryInput(_)))
                .collect();
            assert!(choices.len() > 1);
            for (choice, note) in choices
                .iter()
                .flat_map(|area| [camera_note, toast, caption].map(|note| (area, note)))
            {
                let bounds = choice.get_bounds();
                assert!(
                    bounds.intersect(note).is_empty(),
                    "{name}: {note:?} covers {bounds:?}"
                );
            }
        }
    }
}
