//! The camera director: finds the subjects of the story's shot, and frames them when the app
//! controls the camera. The scene and the UI highlight the same subjects.

mod composition;
mod framing;
mod sightline;

use bevy::prelude::*;
pub(crate) use framing::FramingController;
use picnic_story::{Framing, Location};
pub(super) use sightline::compute_sightline_offset;

use super::{ObjectTransforms, StageContext};
use crate::schedule::{AppSystems, StoryState};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShotSubjects>()
        .init_resource::<FramingController>()
        .add_systems(OnEnter(StoryState::Loaded), framing::reset_framing)
        .add_systems(
            Update,
            (collect_shot_subjects, framing::update_framing)
                .chain()
                .in_set(AppSystems::Animate),
        );
}

/// A story object or a spot, with its bounding sphere.
#[derive(Clone, Copy)]
pub(crate) struct ShotSubject {
    pub location: Location,
    pub centre: Vec3,
    pub radius: f32,
}

impl ShotSubject {
    /// Returns `None` unless `location` is a spot or a visible object.
    pub(super) fn new(
        stage: &StageContext,
        transforms: &ObjectTransforms,
        location: Location,
    ) -> Option<Self> {
        let (centre, radius) = stage.get_bounding_sphere(transforms, location)?;
        Some(Self {
            location,
            centre,
            radius,
        })
    }
}

/// The shot's subjects that are on the mat, the primary one first.
#[derive(Resource, Default, Deref)]
pub(crate) struct ShotSubjects(Vec<ShotSubject>);

impl ShotSubjects {
    pub fn contains_location(&self, location: Location) -> bool {
        self.iter().any(|subject| subject.location == location)
    }
}

fn collect_shot_subjects(
    stage: StageContext,
    transforms: Res<ObjectTransforms>,
    mut subjects: ResMut<ShotSubjects>,
) {
    subjects.0.clear();
    let Some(shot) = (stage.session.view().shot()).filter(|shot| !shot.subjects.is_empty()) else {
        return;
    };
    // Every framing but `Close` also includes the speaker.
    let speaker = (stage
        .session
        .get_speech()
        .map(|speech| Location::Object(speech.speaker)))
    .filter(|location| shot.framing != Framing::Close && !shot.subjects.contains(location));
    let create_subject = |location| ShotSubject::new(&stage, &transforms, location);
    let locations = shot.subjects.iter().copied().chain(speaker);
    subjects.0.extend(locations.filter_map(create_subject));
}
