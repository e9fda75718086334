//! Small 3D copies of story objects, used as pictures. They are requested in every frame.

use bevy::prelude::*;
use picnic_story::{Id, StoryObject, Toy};

use crate::render::{IN_UI, PuppetPose, ToyAssets, UiLayer, spawn_puppet, to_visibility};
use crate::scene::StageContext;
use crate::schedule::AppSystems;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Thumbnails>().add_systems(
        Update,
        update_thumbnails
            .after(AppSystems::LayoutUi)
            .before(AppSystems::SyncMeshes),
    );
}

#[derive(Resource, Default)]
pub(crate) struct Thumbnails(Vec<(Id<StoryObject>, UiLayer, Vec2, f32)>);

impl Thumbnails {
    /// Fits `object` into a square of `side_length` pixels.
    pub fn draw_thumbnail(
        &mut self,
        object: Id<StoryObject>,
        layer: UiLayer,
        centre: Vec2,
        side_length: f32,
    ) {
        self.0.push((object, layer, centre, side_length));
    }
}

#[derive(Component)]
struct Thumbnail(Id<StoryObject>);

fn update_thumbnails(
    mut commands: Commands,
    context: StageContext,
    toy_assets: Res<ToyAssets>,
    mut requests: ResMut<Thumbnails>,
    mut thumbnails: Query<(&Thumbnail, &mut Transform, &mut Visibility)>,
) {
    let objects = &context.session.story().objects;
    let yaw = 0.4
        * context.settings.get_motion_scale()
        * (2.0 * context.time.elapsed_secs_wrapped()).sin();
    let compute_transform =
        |(object, layer, centre, side_length): (Id<StoryObject>, UiLayer, Vec2, f32)| {
            let toy = &objects[object].appearance.toy;
            let size = estimate_toy_size(toy).max(context.model_registry.get_model_size(toy));
            let height = side_length / size.max_element();
            let mut transform = layer.compute_toy_transform(&context.projection, centre, height);
            transform.translation += transform.down() * transform.scale.y * (size.y - 1.0) / 2.0;
            transform.rotate_local_y(yaw + context.model_registry.get_display_yaw(toy));
            transform
        };
    for (thumbnail, mut transform, mut visibility) in &mut thumbnails {
        let request_index = requests
            .0
            .iter()
            .position(|request| request.0 == thumbnail.0);
        visibility.set_if_neq(to_visibility(request_index.is_some()));
        if let Some(request_index) = request_index {
            *transform = compute_transform(requests.0.remove(request_index));
        }
    }
    for request in requests.0.drain(..) {
        let look = &objects[request.0].appearance;
        let root = spawn_puppet(&mut commands, &toy_assets, &look.toy, None);
        commands.entity(root).insert((
            Thumbnail(request.0),
            IN_UI,
            PuppetPose::from_appearance(look),
            compute_transform(request),
        ));
    }
}

/// Returns the approximate width and height of `toy`.
pub(crate) fn estimate_toy_size(toy: &Toy) -> Vec2 {
    let compute_extent = |part: &picnic_story::Part| {
        Vec2::from_slice(&part.position).abs() + Vec2::from_slice(&part.size) / 2.0
    };
    toy.parts
        .iter()
        .map(compute_extent)
        .fold(Vec2::splat(0.01), Vec2::max)
        * Vec2::new(2.0, 1.0)
}
