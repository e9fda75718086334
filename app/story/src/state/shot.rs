//! Camera shots that the story requests.

use super::{Blackboard, SceneInstance};
use crate::model::{Framing, Location};

/// A requested camera shot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Shot {
    /// How tightly the subjects are framed.
    pub framing: Framing,
    /// Objects and spots on the mat, the main subject first. Empty for the whole mat.
    pub subjects: Vec<Location>,
    /// True if a `Shot` step requested it. Authored shots override automatic ones.
    is_authored: bool,
}

impl Blackboard {
    /// Requests an automatic shot of the cast of `instance` and the current speaker.
    pub(crate) fn request_scene_shot(&mut self, instance: &SceneInstance) {
        let speaker = self.speech.map(|speech| Location::Object(speech.speaker));
        self.request_shot(
            Framing::Medium,
            instance.cast.iter().copied().chain(speaker),
            false,
        );
    }

    /// Sets the shot for this pass, unless one of equal or higher priority is set.
    pub(crate) fn request_shot(
        &mut self,
        framing: Framing,
        subjects: impl Iterator<Item = Location>,
        is_authored: bool,
    ) {
        if (self.shot.as_ref()).is_none_or(|shot| is_authored && !shot.is_authored) {
            let mut visible_subjects = Vec::new();
            for subject in subjects {
                if self.find_spot(subject).is_some() && !visible_subjects.contains(&subject) {
                    visible_subjects.push(subject);
                }
            }
            self.shot = Some(Shot {
                framing,
                subjects: visible_subjects,
                is_authored,
            });
        }
    }
}
