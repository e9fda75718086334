//! The panel that covers the stage, with the page's title, rows and footer.

use bevy::prelude::*;

use super::PageBuilder;
use super::buttons::has_icon;
use super::foreground::PageForeground;
use crate::schedule::AppSystems;
use crate::session::StoryCatalog;
use crate::tracking::ViewProjection;
use crate::ui::drawing::mesh_page::{PAGE_CORNER_RADIUS, compute_page_unit};
use crate::ui::drawing::shapes::{SHADOW_OPACITY, compute_shadow_offset};
use crate::ui::parents::ParentPage;
use crate::ui::theme::{CREAM, DARK_BROWN, LIGHT_BLUE, Typeface, WOOD_COLOUR, to_colour};

const LANDSCAPE_SIZE: Vec2 = Vec2::new(164.0, 92.0);
const PORTRAIT_SIZE: Vec2 = Vec2::new(92.0, 160.0);
/// Behind the labels, so that a toast is legible over a page.
const PAGE_Z_INDEX: GlobalZIndex = GlobalZIndex(-1);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, rebuild_page.in_set(AppSystems::LayoutUi));
}

/// On a page's root: the safe area for which its nodes were spawned.
#[derive(Component, PartialEq)]
struct LayoutArea(Rect);

fn rebuild_page(
    mut commands: Commands,
    (catalog, projection, typeface): (Res<StoryCatalog>, Res<ViewProjection>, Res<Typeface>),
    root: Single<(Entity, Ref<ParentPage>, Option<&LayoutArea>)>,
) {
    let (root, page, previous_area) = root.into_inner();
    let area = LayoutArea(projection.safe_area());
    if catalog.config.ui_host.is_some() || !page.is_changed() && previous_area == Some(&area) {
        return;
    }
    let safe_area = area.0;
    let is_portrait = safe_area.height() > safe_area.width();
    let size = if is_portrait {
        PORTRAIT_SIZE
    } else {
        LANDSCAPE_SIZE
    };
    let unit = compute_page_unit(safe_area, size);
    let node = Node {
        width: percent(100),
        height: percent(100),
        ..default()
    };
    let background = BackgroundColor(to_colour(LIGHT_BLUE));
    commands
        .entity(root)
        .despawn_children()
        .insert((area, node, PAGE_Z_INDEX, background));
    let mut builder = PageBuilder {
        commands: commands.reborrow(),
        typeface: &typeface,
        unit,
        is_portrait,
    };
    builder.spawn_panel(
        root,
        Rect::from_center_size(safe_area.center(), size * unit),
        &page,
    );
    builder.spawn_node(root, PageForeground);
}

impl PageBuilder<'_> {
    fn spawn_panel(&mut self, root: Entity, bounds: Rect, page: &ParentPage) {
        let corner_radius = PAGE_CORNER_RADIUS * self.unit;
        let create_panel_node = |bounds: Rect| Node {
            position_type: PositionType::Absolute,
            left: px(bounds.min.x),
            top: px(bounds.min.y),
            width: px(bounds.width()),
            height: px(bounds.height()),
            border_radius: BorderRadius::all(px(corner_radius)),
            ..default()
        };
        let shadow = create_panel_node(bounds.translate(compute_shadow_offset(corner_radius)));
        let shadow_colour = to_colour(DARK_BROWN).with_alpha(SHADOW_OPACITY);
        self.spawn_node(root, (shadow, BackgroundColor(shadow_colour)));

        // A landscape page has no height to spare, so round buttons stand in a column at its side.
        let has_icon_footer = page.footer.iter().all(has_icon);
        let is_footer_beside = !self.is_portrait && has_icon_footer;
        let (panel_direction, footer_direction) = match is_footer_beside {
            true => (FlexDirection::Row, FlexDirection::Column),
            false => (FlexDirection::Column, FlexDirection::Row),
        };
        let panel = Node {
            flex_direction: panel_direction,
            padding: UiRect::axes(self.to_length(5.0), self.to_length(3.5)),
            column_gap: self.to_length(5.0),
            row_gap: self.to_length(2.0),
            ..create_panel_node(bounds)
        };
        let panel = self.spawn_node(root, (panel, BackgroundColor(to_colour(CREAM))));
        // A page with text buttons is a short question, which is centred.
        let (justify_content, align_items, justify) = match has_icon_footer {
            true => (JustifyContent::Start, AlignItems::Stretch, Justify::Left),
            false => (JustifyContent::Center, AlignItems::Center, Justify::Center),
        };
        let body = Node {
            justify_content,
            align_items,
            flex_direction: FlexDirection::Column,
            flex_grow: 1.0,
            flex_basis: px(0),
            min_width: px(0),
            min_height: px(0),
            row_gap: self.to_length(if self.is_portrait { 3.5 } else { 1.4 }),
            ..default()
        };
        let body = self.spawn_node(panel, body);
        let title = self.spawn_text(body, &page.title, 6.5, justify);
        self.commands
            .entity(title)
            .insert(TextColor(to_colour(WOOD_COLOUR)));
        for row in &page.rows {
            self.spawn_row(body, row);
        }

        let footer = Node {
            flex_direction: footer_direction,
            justify_content: JustifyContent::SpaceBetween,
            align_items: AlignItems::Center,
            flex_shrink: 0.0,
            padding: UiRect::vertical(self.to_length(2.0)),
            ..default()
        };
        let footer = self.spawn_node(panel, footer);
        for control in &page.footer {
            match has_icon(control) {
                true => self.spawn_icon_button(footer, control),
                false => self.spawn_pill(footer, control),
            }
        }
    }
}
