//! The buttons on a page. The app's own hit test finds them.

use bevy::prelude::*;

use super::{PageBuilder, create_shape_node};
use crate::input::{ButtonId, HitAreas};
use crate::render::UiLayer;
use crate::schedule::AppSystems;
use crate::ui::drawing::buttons::get_button_appearance;
use crate::ui::drawing::shapes::ShapeQueue;
use crate::ui::parents::{Control, ControlStyle};
use crate::ui::theme::{CREAM, GOLD, GREEN, LIGHT_BLUE, to_colour};

const PILL_HEIGHT: f32 = 11.5;
const PRIMARY_COLOUR: [u8; 3] = [176, 228, 164];
const DESTRUCTIVE_COLOUR: [u8; 3] = [255, 190, 204];
const DISABLED_COLOUR: [u8; 3] = [236, 230, 218];

pub(super) fn plugin(app: &mut App) {
    // Before a changed page's nodes are replaced, so that no frame is without hit areas.
    let register = register_hit_areas
        .after(AppSystems::Animate)
        .before(AppSystems::LayoutUi);
    app.add_systems(Update, register);
}

/// Makes a node's rounded rectangle a hit area.
#[derive(Component)]
struct PageButton(ButtonId);

pub(super) fn has_icon(control: &Control) -> bool {
    use ButtonId::{Backspace, Close, NextPage, PreviousPage, Submit};
    matches!(
        control.button,
        PreviousPage | NextPage | Submit | Close | Backspace
    )
}

fn get_fill_colour(control: &Control) -> [u8; 3] {
    match control.style {
        _ if !control.is_enabled => DISABLED_COLOUR,
        _ if control.is_selected => GOLD,
        ControlStyle::Plain => LIGHT_BLUE,
        ControlStyle::Primary => PRIMARY_COLOUR,
        ControlStyle::Destructive => DESTRUCTIVE_COLOUR,
    }
}

impl PageBuilder<'_> {
    /// Spawns `node` with round ends, and makes it the hit area of `control` if that is enabled.
    fn spawn_button(
        &mut self,
        parent: Entity,
        control: &Control,
        node: Node,
    ) -> EntityCommands<'_> {
        let node = Node {
            align_items: AlignItems::Center,
            border_radius: BorderRadius::MAX,
            ..node
        };
        let mut entity = self.commands.spawn((node, ChildOf(parent)));
        entity.insert_if(PageButton(control.button), || control.is_enabled);
        entity
    }

    fn spawn_text_button(&mut self, parent: Entity, control: &Control, node: Node, font_size: f32) {
        let node = Node {
            justify_content: JustifyContent::Center,
            ..node
        };
        let background = BackgroundColor(to_colour(get_fill_colour(control)));
        let button = self
            .spawn_button(parent, control, node)
            .insert(background)
            .id();
        let text = self.spawn_text(button, &control.label, font_size, Justify::Center);
        self.commands.entity(text).insert(TextLayout::no_wrap());
    }

    /// Spawns a button that is as wide as its label needs.
    pub(super) fn spawn_pill(&mut self, parent: Entity, control: &Control) {
        let node = Node {
            height: self.to_length(PILL_HEIGHT),
            min_width: self.to_length(15.0),
            padding: UiRect::horizontal(self.to_length(2.2)),
            flex_shrink: 0.0,
            ..default()
        };
        self.spawn_text_button(parent, control, node, 4.6);
    }

    /// Spawns a button that shares its row equally with the others.
    pub(super) fn spawn_key(&mut self, parent: Entity, control: &Control) {
        let node = Node {
            flex_grow: 1.0,
            flex_basis: px(0),
            min_width: px(0),
            ..default()
        };
        let font_size = match control.button {
            ButtonId::Digit(_) => 8.0,
            _ => 5.4,
        };
        self.spawn_text_button(parent, control, node, font_size);
    }

    /// Spawns a round button with the default icon of its [`ButtonId`].
    pub(super) fn spawn_icon_button(&mut self, parent: Entity, control: &Control) {
        const DIAMETER: f32 = 18.0;
        let (layer, colour, icon) = get_button_appearance(control.button);
        let colour = if control.is_enabled {
            colour
        } else {
            DISABLED_COLOUR
        };
        let mut shapes = ShapeQueue::default();
        shapes.draw_badge(layer, icon, colour, (Vec2::ZERO, DIAMETER / 2.0));
        let node = Node {
            width: self.to_length(DIAMETER),
            height: self.to_length(DIAMETER),
            ..default()
        };
        let mut entity = self.spawn_button(parent, control, node);
        // Rounding each part to whole pixels would distort the icon.
        entity.insert(LayoutConfig {
            use_rounding: false,
        });
        for shape in shapes.drain_layer(layer) {
            entity.with_child(create_shape_node(Vec2::splat(DIAMETER), &shape));
        }
    }

    pub(super) fn spawn_switch(&mut self, parent: Entity, control: &Control) {
        const KNOB_DIAMETER: f32 = 9.1;
        let (colour, justify_content) = match control.is_selected {
            true => (GREEN, JustifyContent::End),
            false => (LIGHT_BLUE, JustifyContent::Start),
        };
        let track = Node {
            width: self.to_length(22.0),
            height: self.to_length(PILL_HEIGHT),
            padding: UiRect::horizontal(self.to_length((PILL_HEIGHT - KNOB_DIAMETER) / 2.0)),
            justify_content,
            ..default()
        };
        let knob = Node {
            width: self.to_length(KNOB_DIAMETER),
            height: self.to_length(KNOB_DIAMETER),
            border_radius: BorderRadius::MAX,
            ..default()
        };
        self.spawn_button(parent, control, track)
            .insert(BackgroundColor(to_colour(colour)))
            .with_child((knob, BackgroundColor(to_colour(CREAM))));
    }
}

/// Registers each button's bounds from the previous frame's layout.
fn register_hit_areas(
    buttons: Query<(&PageButton, &ComputedNode, &UiGlobalTransform)>,
    mut hit_areas: ResMut<HitAreas>,
) {
    for (button, node, transform) in &buttons {
        if !node.is_empty() {
            let scale = node.inverse_scale_factor();
            hit_areas.add_rectangle(
                button.0,
                UiLayer::Menu,
                transform.translation * scale,
                node.size() * scale,
                node.border_radius().top_left * scale,
            );
        }
    }
}
