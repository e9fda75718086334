//! Edits spot positions by dragging on a top view of the mat.

use egui::{
    Align2, Button, Color32, ColorImage, CursorIcon, DragValue, FontId, Pos2, Rect, Sense,
    TextureHandle, TextureOptions, Ui, Vec2, vec2,
};
use picnic_compiler::edit::Spot;
use picnic_story::Location;

use super::PanelContext;
use super::widgets::{FULL_UV_RECT, set_accessible_name, show_dropdown, show_text_field};
use crate::theme::{BACKGROUND, BLUE, GOLD, RED, SURFACE, TEXT_COLOUR, blend_with_background};

/// Maximum side length of the mat texture, in pixels.
const MAX_MAT_PIXELS: usize = 1024;
/// Margin beyond the furthest spot, in mat widths.
const MARGIN: f32 = 0.05;
/// The compiler's limit on a spot's coordinates and height, in mat widths.
const MAX_COORDINATE: f32 = 5.0;
const HANDLE_SIZE: f32 = 16.0;

#[derive(Default)]
pub(super) struct SpotEditor {
    pending_mat_image: Option<ColorImage>,
    mat_texture: Option<TextureHandle>,
    /// The selected spot, which is drawn above others at the same position.
    selected_name: String,
    new_name: String,
    /// The selected spot's height while it is being edited.
    pending_height: Option<f32>,
}

/// The mapping from mat coordinates to the screen.
#[derive(Clone, Copy)]
struct MatViewport {
    /// The screen position of the mat's centre.
    origin: Pos2,
    /// UI points per mat width.
    scale: f32,
}

impl SpotEditor {
    pub fn set_mat_image(&mut self, mat: ColorImage) {
        let step = mat
            .width()
            .max(mat.height())
            .div_ceil(MAX_MAT_PIXELS)
            .max(1);
        let size = mat.size.map(|length| (length / step).max(1));
        let sample_pixel = |index: usize| {
            blend_with_background(mat[(index % size[0] * step, index / size[0] * step)], 0.35)
        };
        self.pending_mat_image = Some(ColorImage::new(
            size,
            (0..size[0] * size[1]).map(sample_pixel).collect(),
        ));
    }

    pub fn show_panel(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let all_spots = &context.sources().spots;
        ui.horizontal(|ui| {
            let selected_text = if self.selected_name.is_empty() {
                "Find a spot"
            } else {
                &self.selected_name
            };
            let selection = show_dropdown(ui, "Find a spot", selected_text, || {
                all_spots.iter().map(|spot| spot.name.as_str()).collect()
            });
            selection.inspect(|name| self.selected_name = (*name).to_owned());
            match all_spots
                .iter()
                .find(|spot| spot.name == self.selected_name)
            {
                Some(spot) => self.show_height_field(ui, context, spot),
                None => _ = ui.weak("Drag a spot to move it. Gold ones are in use now."),
            }
        });
        let viewport = self.show_mat(ui, all_spots);
        let mut spots: Vec<_> = all_spots.iter().collect();
        spots.sort_by_key(|spot| spot.name == self.selected_name);
        let labels: Vec<_> = spots
            .into_iter()
            .map(|spot| self.show_spot_handle(ui, context, viewport, spot))
            .collect();
        draw_labels(ui, labels);
        ui.horizontal(|ui| {
            show_text_field(ui, &mut self.new_name, "A new spot's name", 160.0);
            let name = self.new_name.trim().to_owned();
            let is_new = !name.is_empty() && context.story().find_location(&name).is_none();
            if ui
                .add_enabled(
                    is_new && context.can_edit(),
                    Button::new("Add it in the middle"),
                )
                .clicked()
            {
                context.request_edit(
                    format!("Add {name}"),
                    context.sources().add_spot(&name, [0.0; 2]),
                );
                (self.selected_name, self.new_name) = (name, String::new());
            }
        });
    }

    fn show_height_field(&mut self, ui: &mut Ui, context: &mut PanelContext, spot: &Spot) {
        let mut height = self.pending_height.take().unwrap_or(spot.height);
        let field = DragValue::new(&mut height)
            .range(0.0..=MAX_COORDINATE)
            .speed(0.01)
            .max_decimals(2)
            .prefix("Height ");
        let response = set_accessible_name(ui.add_enabled(context.can_edit(), field), "Height");
        if response.dragged() || response.has_focus() {
            self.pending_height = Some(height);
        } else if height != spot.height {
            context.request_edit(
                format!("Set the height of {}", spot.name),
                context.sources().set_spot_height(spot, height),
            );
        }
        let spots = &context.story().spots;
        if spots
            .find(&spot.name)
            .is_some_and(|id| spots[id].is_in_room())
        {
            ui.weak("In the room: an arrow leads to a look here.");
        }
    }

    fn show_mat(&mut self, ui: &mut Ui, spots: &[Spot]) -> MatViewport {
        if let Some(mat) = self.pending_mat_image.take() {
            self.mat_texture = Some(ui.ctx().load_texture("mat", mat, TextureOptions::LINEAR));
        }
        let mat_size = vec2(
            1.0,
            self.mat_texture
                .as_ref()
                .map_or(0.7, |texture| texture.aspect_ratio().recip()),
        );
        let mat_bounds = Rect::from_center_size(Pos2::ZERO, mat_size);
        let spot_bounds = spots
            .iter()
            .map(|spot| Rect::from_pos(spot.position.into()));
        let bounds = spot_bounds.fold(mat_bounds, Rect::union).expand(MARGIN);
        let size = bounds.size();
        let scale = ui.available_width() / size.max_elem();
        let (rect, _) = ui.allocate_exact_size(size * scale, Sense::hover());
        let origin = rect.min - bounds.min.to_vec2() * scale;
        ui.painter().rect_filled(rect, 8, SURFACE);
        if let Some(texture) = &self.mat_texture {
            let rect = Rect::from_center_size(origin, mat_size * scale);
            ui.painter()
                .image(texture.id(), rect, FULL_UV_RECT, Color32::WHITE);
        }
        MatViewport { origin, scale }
    }

    /// Draws the drag handle of `spot`. Returns its label's priority, position and text.
    fn show_spot_handle(
        &mut self,
        ui: &Ui,
        context: &mut PanelContext,
        viewport: MatViewport,
        spot: &Spot,
    ) -> (u8, Pos2, String) {
        let saved_position = viewport.origin + Vec2::from(spot.position) * viewport.scale;
        let sense = if context.can_edit() {
            Sense::drag()
        } else {
            Sense::hover()
        };
        let handle = ui.interact(
            Rect::from_center_size(saved_position, Vec2::splat(HANDLE_SIZE)),
            ui.id().with(&spot.name),
            sense,
        );
        let handle = set_accessible_name(handle, format!("Spot {}", spot.name))
            .on_hover_cursor(CursorIcon::Grab);
        // An off-centre click without a drag must not move the spot.
        let has_moved = handle.drag_stopped() && ui.input(|input| !input.pointer.any_click())
            || handle
                .total_drag_delta()
                .is_some_and(|delta| delta.length() > 2.0);
        // A spot may be dragged beyond the view, which then grows to include it.
        let limits = Rect::from_center_size(
            viewport.origin,
            Vec2::splat(2.0 * MAX_COORDINATE * viewport.scale),
        );
        let position = handle
            .interact_pointer_pos()
            .filter(|_| has_moved)
            .map_or(saved_position, |pointer| limits.clamp(pointer));
        let [x, y]: [f32; 2] = ((position - viewport.origin) / viewport.scale).into();
        if handle.drag_stopped() && position != saved_position {
            context.request_edit(
                format!("Move {}", spot.name),
                context.sources().move_spot(spot, [x, y]),
            );
            self.selected_name.clone_from(&spot.name);
        }
        let location = context.story().spots.find(&spot.name).map(Location::Spot);
        let is_used = context
            .state()
            .view()
            .iter_objects()
            .any(|entry| Some(entry.1.location) == location);
        let (is_active, is_selected) = (
            handle.hovered() || handle.dragged(),
            spot.name == self.selected_name,
        );
        let outline_colour = if is_selected { RED } else { BACKGROUND };
        ui.painter().circle(
            position,
            if is_active { 8.0 } else { 6.0 },
            if is_used { GOLD } else { BLUE },
            (2.0, outline_colour),
        );
        match is_active || is_selected {
            true => (
                2 + u8::from(is_active),
                position,
                format!("{} ({x:.2}, {y:.2})", spot.name),
            ),
            false => (u8::from(is_used), position, spot.name.clone()),
        }
    }
}

/// Draws `labels` in priority order, skipping any that would overlap.
fn draw_labels(ui: &Ui, mut labels: Vec<(u8, Pos2, String)>) {
    labels.sort_by_key(|label| std::cmp::Reverse(label.0));
    let mut occupied_rects = Vec::<Rect>::new();
    for (_, position, text) in labels {
        let galley = ui
            .painter()
            .layout_no_wrap(text, FontId::proportional(10.5), TEXT_COLOUR);
        let rect = Align2::CENTER_TOP.anchor_size(position + vec2(0.0, 8.0), galley.size());
        if !occupied_rects
            .iter()
            .any(|occupied_rect| occupied_rect.intersects(rect))
        {
            ui.painter()
                .rect_filled(rect.expand2(vec2(2.0, 0.0)), 4, BACKGROUND);
            ui.painter().galley(rect.min, galley, TEXT_COLOUR);
            occupied_rects.push(rect);
        }
    }
}
