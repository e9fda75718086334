//! Text that is queued in every frame, and shown with a pool of UI nodes that grows on demand.

use std::borrow::Cow;

use bevy::prelude::*;

use crate::render::to_visibility;
use crate::schedule::AppSystems;
use crate::ui::theme::{Typeface, set_text};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Labels>()
        .add_systems(Update, sync_label_nodes.in_set(AppSystems::SyncMeshes));
}

/// The current frame's labels. All lengths are in logical pixels.
#[derive(Resource, Default)]
pub(crate) struct Labels(Vec<QueuedLabel>);

struct QueuedLabel {
    text: Cow<'static, str>,
    bounds: Rect,
    font_size: f32,
    alignment: JustifyContent,
    is_announced: bool,
    /// If set, the font shrinks until the wrapped text is no higher.
    max_height: Option<f32>,
}

impl QueuedLabel {
    fn create_container(&self) -> Node {
        Node {
            position_type: PositionType::Absolute,
            left: px(self.bounds.min.x),
            top: px(self.bounds.min.y),
            width: px(self.bounds.width()),
            height: px(self.bounds.height()),
            justify_content: self.alignment,
            align_items: AlignItems::Center,
            ..default()
        }
    }
}

impl Labels {
    /// Draws `text` centred on `centre` and wrapped to `width`.
    pub fn draw_text(
        &mut self,
        text: impl Into<Cow<'static, str>>,
        centre: Vec2,
        width: f32,
        font_size: f32,
    ) {
        self.0.push(QueuedLabel {
            text: text.into(),
            bounds: Rect::from_center_size(centre, Vec2::new(width, 8.0 * font_size)),
            // Whole sizes only, because each distinct size has its own glyph atlas.
            font_size: font_size.round(),
            alignment: JustifyContent::Center,
            is_announced: false,
            max_height: None,
        });
    }

    /// Like [`Labels::draw_text`], for a text that a screen reader should read when it appears.
    pub fn draw_announced_text(
        &mut self,
        text: impl Into<Cow<'static, str>>,
        centre: Vec2,
        width: f32,
        font_size: f32,
    ) {
        self.draw_text(text, centre, width, font_size);
        if let Some(label) = self.0.last_mut() {
            label.is_announced = true;
        }
    }

    /// Shrinks the last label's font if its text is higher than `max_height`, as a translation may be.
    pub fn limit_last_height(&mut self, max_height: f32) {
        if let Some(label) = self.0.last_mut() {
            label.max_height = Some(max_height);
        }
    }

    pub fn iter_announced_texts(&self) -> impl Iterator<Item = &str> {
        let labels = self.0.iter().filter(|label| label.is_announced);
        labels.map(|label| &*label.text)
    }

    /// Draws one line of `text` that starts at `start`.
    #[cfg(feature = "designer")]
    pub fn draw_left_aligned_text(
        &mut self,
        text: &'static str,
        start: Vec2,
        width: f32,
        font_size: f32,
    ) {
        self.draw_text(text, start + Vec2::X * width / 2.0, width, font_size);
        if let Some(label) = self.0.last_mut() {
            label.alignment = JustifyContent::Start;
        }
    }
}

/// A pooled node that aligns the label with the queue position `index`.
#[derive(Component)]
struct LabelContainer {
    index: usize,
    text_entity: Entity,
}

fn sync_label_nodes(
    mut commands: Commands,
    typeface: Res<Typeface>,
    mut labels: ResMut<Labels>,
    mut containers: Query<(&LabelContainer, &mut Node, &mut Visibility)>,
    mut texts: Query<(&mut Text, &mut TextFont)>,
) {
    for label in &mut labels.0 {
        if let Some(max_height) = label.max_height {
            let size = label.bounds.size().with_y(max_height);
            label.font_size = typeface.fit_font_size(&label.text, size, label.font_size);
        }
    }
    for (container, mut node, mut visibility) in &mut containers {
        let label = labels.0.get(container.index);
        visibility.set_if_neq(to_visibility(label.is_some()));
        if let Some(label) = label
            && let Ok((mut text, font)) = texts.get_mut(container.text_entity)
        {
            node.set_if_neq(label.create_container());
            font.map_unchanged(|font| &mut font.font_size)
                .set_if_neq(FontSize::Px(label.font_size));
            set_text(&mut text, &label.text);
        }
    }
    for (index, label) in labels.0.drain(..).enumerate().skip(containers.count()) {
        let text = typeface.create_text(&label.text, FontSize::Px(label.font_size));
        let text_entity = commands.spawn(text).id();
        commands
            .spawn((
                LabelContainer { index, text_entity },
                label.create_container(),
            ))
            .add_child(text_entity);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pool_shows_every_queued_label_in_same_frame() {
        let mut app = App::new();
        app.init_resource::<Assets<Font>>()
            .init_resource::<Typeface>()
            .add_plugins(plugin);
        for label_count in [3, 500, 40, 501, 0] {
            let expected: Vec<_> = (0..label_count)
                .map(|index| format!("{index:03} of {label_count}"))
                .collect();
            let mut labels = app.world_mut().resource_mut::<Labels>();
            for text in &expected {
                labels.draw_text(text.clone(), Vec2::ZERO, 100.0, 10.0);
            }
            app.update();

            let world = app.world_mut();
            let mut actual: Vec<_> = world
                .query::<(&LabelContainer, &Visibility)>()
                .iter(world)
                .filter(|(_, visibility)| **visibility != Visibility::Hidden)
                .map(|(container, _)| world.get::<Text>(container.text_entity).unwrap().0.clone())
                .collect();
            actual.sort();
            assert_eq!(actual, expected);
        }
    }
}
