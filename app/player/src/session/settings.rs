//! The parents' settings.

use bevy::prelude::*;

#[derive(Resource, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    /// The volume level, from 0 to [`Settings::MAX_VOLUME`].
    pub volume: u8,
    pub has_captions: bool,
    pub is_motion_reduced: bool,
    pub is_left_handed: bool,
    /// The daily play time limit. 0 means unlimited.
    pub play_limit_minutes: u8,
    /// The code that a parent has chosen, [`Settings::DEVICE_LANGUAGE`] or [`Settings::AS_WRITTEN`].
    pub language: String,
    pub is_logging_enabled: bool,
    /// The child's name, for a premiere's titles.
    pub director_name: String,
    pub has_smiley_rating: bool,
    pub has_ladder_rating: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            volume: Self::MAX_VOLUME,
            has_captions: true,
            is_motion_reduced: false,
            is_left_handed: false,
            play_limit_minutes: 0,
            language: Self::DEVICE_LANGUAGE.into(),
            is_logging_enabled: false,
            director_name: String::new(),
            has_smiley_rating: false,
            has_ladder_rating: false,
        }
    }
}

impl Settings {
    pub const MAX_VOLUME: u8 = 4;
    pub const MAX_NAME_LENGTH: usize = 16;
    /// The `language` until a parent chooses one.
    pub const DEVICE_LANGUAGE: &str = "auto";
    /// The `language` that shows every story untranslated.
    pub const AS_WRITTEN: &str = "";

    /// Returns the trimmed and truncated `director_name`, or `None` if it is empty.
    pub fn get_director_name(&self) -> Option<String> {
        let name: String = self
            .director_name
            .trim()
            .chars()
            .take(Self::MAX_NAME_LENGTH)
            .collect();
        (!name.is_empty()).then_some(name)
    }

    /// Returns the linear gain. It is quadratic in `volume`, which gives more even loudness steps.
    pub fn compute_gain(&self) -> f32 {
        (f32::from(self.volume) / f32::from(Self::MAX_VOLUME)).powi(2)
    }

    /// Returns true if captions are enabled or the volume is 0.
    pub fn should_show_captions(&self) -> bool {
        self.has_captions || self.volume == 0
    }

    /// Returns the factor that scales decorative motion.
    pub fn get_motion_scale(&self) -> f32 {
        if self.is_motion_reduced { 0.25 } else { 1.0 }
    }

    /// Returns 1 for a right-handed layout and -1 for a left-handed one.
    pub fn get_handedness_sign(&self) -> f32 {
        if self.is_left_handed { -1.0 } else { 1.0 }
    }

    /// A three-way merge: each field that has not changed here since `base` is taken from `latest`.
    pub fn merge(&mut self, base: &Self, latest: &Self) {
        macro_rules! merge_fields {
            ($($field:ident),*) => {
                *self = Self {
                    $($field: match self.$field == base.$field {
                        true => latest.$field.to_owned(),
                        false => self.$field.to_owned(),
                    }),*
                }
            };
        }
        merge_fields!(
            volume,
            has_captions,
            is_motion_reduced,
            is_left_handed,
            play_limit_minutes,
            language,
            is_logging_enabled,
            director_name,
            has_smiley_rating,
            has_ladder_rating
        );
    }
}
