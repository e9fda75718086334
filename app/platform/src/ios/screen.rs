//! The iOS [`Screen`], backed by the app's single `UIWindowScene`.

use objc2::MainThreadMarker;
use objc2::rc::Retained;
use objc2_ui_kit::{UIApplication, UIApplicationState, UIWindowScene};

use super::conventions::convert_interface_orientation;
use crate::{Insets, QuarterRotation, Screen};

pub struct IosScreen(pub MainThreadMarker);

impl IosScreen {
    fn get_application(&self) -> Retained<UIApplication> {
        UIApplication::sharedApplication(self.0)
    }

    /// Returns the window scene, or `None` briefly at launch and after the system disconnects it in
    /// the background.
    fn find_window_scene(&self) -> Option<Retained<UIWindowScene>> {
        let scenes = self.get_application().connectedScenes();
        scenes.iter().find_map(|scene| scene.downcast().ok())
    }
}

impl Screen for IosScreen {
    fn list_languages(&mut self) -> Vec<String> {
        sys_locale::get_locales().collect()
    }

    fn is_foreground(&mut self) -> bool {
        self.get_application().applicationState() == UIApplicationState::Active
    }

    #[expect(deprecated, reason = "the replacement API requires iOS 16")]
    fn get_rotation(&mut self) -> QuarterRotation {
        convert_interface_orientation(
            self.find_window_scene()
                .map(|scene| scene.interfaceOrientation().0),
        )
    }

    fn get_insets(&mut self) -> Insets {
        let Some(window) = self.find_window_scene().and_then(|scene| scene.keyWindow()) else {
            return Insets::default();
        };
        // winit sizes its window by the same scale factor, which may differ from the display's
        // native scale.
        let (insets, scale) = (window.safeAreaInsets(), window.screen().scale());
        Insets {
            left: (insets.left * scale) as f32,
            top: (insets.top * scale) as f32,
            right: (insets.right * scale) as f32,
            bottom: (insets.bottom * scale) as f32,
        }
    }

    fn set_wake_lock(&mut self, is_enabled: bool) {
        self.get_application().setIdleTimerDisabled(is_enabled);
    }
}
