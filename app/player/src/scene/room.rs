//! The story's objects and look targets that are in the room, above or beside the mat.

use bevy::prelude::*;
use picnic_story::{Input, Location};

use super::{ObjectTransforms, ShotSubject, StageContext};
use crate::schedule::{AppSystems, StoryState};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RoomTargets>()
        .add_systems(
            OnEnter(StoryState::Loaded),
            |mut targets: ResMut<RoomTargets>| *targets = default(),
        )
        .add_systems(Update, find_room_targets.in_set(AppSystems::Animate));
}

#[derive(Resource, Default)]
pub(crate) struct RoomTargets {
    /// The look into the room that the story expects, with its subject.
    pub expected_look: Option<(Input, ShotSubject)>,
    /// True if that subject, or any object in the room, is on the screen.
    pub is_any_on_screen: bool,
}

fn find_room_targets(
    stage: StageContext,
    transforms: Res<ObjectTransforms>,
    mut targets: ResMut<RoomTargets>,
) {
    let (story, view) = (stage.session.story(), stage.session.view());
    let create_subject = |location| ShotSubject::new(&stage, &transforms, location);
    let look = (stage.session.state().find_room_look(story)).filter(|_| !view.is_flashback());
    targets.expected_look = look.and_then(|look| Some((look, create_subject(look.subject()?)?)));
    let room_objects = view.iter_objects().filter_map(|(id, state)| {
        matches!(state.location, Location::Spot(spot) if story.spots[spot].is_in_room())
            .then_some(Location::Object(id))
    });
    let projection = &stage.projection;
    targets.is_any_on_screen = (room_objects.chain(look.and_then(Input::subject)))
        .filter_map(create_subject)
        .any(|subject| {
            projection
                .safe_area()
                .contains(projection.project(subject.centre))
        });
}
