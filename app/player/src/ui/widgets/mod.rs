//! Shows a [`ParentPage`](super::parents::ParentPage) as `bevy_ui` nodes, where there is no host.
//!
//! Lengths are in page units, which are scaled so that the page fits the safe area. The nodes are
//! spawned again whenever the description or the safe area changes.

mod buttons;
mod foreground;
mod page;
mod rows;

use bevy::prelude::*;

use crate::ui::drawing::shapes::UiShape;
use crate::ui::theme::{Typeface, to_colour};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((page::plugin, buttons::plugin, foreground::plugin));
}

/// Spawns the nodes of one page.
struct PageBuilder<'a> {
    commands: Commands<'a, 'a>,
    typeface: &'a Typeface,
    /// Logical pixels per page unit.
    unit: f32,
    is_portrait: bool,
}

impl PageBuilder<'_> {
    fn to_length(&self, units: f32) -> Val {
        px(units * self.unit)
    }

    fn spawn_node(&mut self, parent: Entity, node: impl Bundle) -> Entity {
        self.commands.spawn((node, ChildOf(parent))).id()
    }

    fn spawn_text(
        &mut self,
        parent: Entity,
        text: &str,
        font_size: f32,
        justify: Justify,
    ) -> Entity {
        // Whole sizes only, because each distinct size has its own glyph atlas.
        let font_size = FontSize::Px((font_size * self.unit).round());
        self.commands
            .spawn((self.typeface.create_text(text, font_size), ChildOf(parent)))
            .insert(TextLayout::new(justify, LineBreak::WordOrCharacter))
            .id()
    }
}

/// Returns the node that shows `shape`, whose centre is relative to that of a parent of `parent_size`.
fn create_shape_node(parent_size: Vec2, shape: &UiShape) -> impl Bundle + use<> {
    let style = shape.style;
    let corner = 100.0 * ((shape.centre - shape.size / 2.0) / parent_size + 0.5);
    let size = 100.0 * shape.size / parent_size;
    let node = Node {
        position_type: PositionType::Absolute,
        left: percent(corner.x),
        top: percent(corner.y),
        width: percent(size.x),
        height: percent(size.y),
        border_radius: BorderRadius::all(percent(50.0 * style.roundness)),
        ..default()
    };
    (
        node,
        BackgroundColor(to_colour(style.colour).with_alpha(style.opacity)),
        UiTransform::from_rotation(Rot2::radians(shape.angle)),
    )
}
