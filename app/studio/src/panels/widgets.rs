//! Widgets shared by several panels.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, ComboBox, Event, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense,
    Ui, Vec2, WidgetInfo, WidgetType,
};
use picnic_story::TICKS_PER_SECOND;

use crate::PointerPhase;

/// UV coordinates that cover an entire texture.
pub const FULL_UV_RECT: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));

/// Formats `ticks` as minutes, seconds and tenths, such as `1:05.3`.
pub fn format_ticks(ticks: u64) -> String {
    let tenths = ticks * 10 / u64::from(TICKS_PER_SECOND);
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

pub fn draw_dot(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(11.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 5.0, colour);
}

/// Sets the screen-reader label of a custom-painted widget to `name`.
pub fn set_accessible_name(response: Response, name: impl ToString) -> Response {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name.to_string()));
    response
}

/// Draws `text` on one line, truncated to `width`.
pub fn draw_caption(
    painter: &Painter,
    (position, align): (Pos2, Align2),
    text: &str,
    size: f32,
    width: f32,
    colour: Color32,
) {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(size), colour);
    job.wrap = TextWrapping::truncate_at_width(width);
    let galley = painter.layout_job(job);
    painter.galley(
        align.anchor_size(position, galley.size()).min,
        galley,
        colour,
    );
}

/// Shows a drop-down list and returns the selection if it differs from `current_option`. `list_options` is
/// called only while the list is open.
pub fn show_dropdown<'a>(
    ui: &mut Ui,
    name: &str,
    current_option: &str,
    list_options: impl FnOnce() -> Vec<&'a str>,
) -> Option<&'a str> {
    let output = ComboBox::from_id_salt(name)
        .selected_text(current_option)
        .height(320.0)
        .truncate()
        .show_ui(ui, |ui| {
            let mut selection = None;
            for option in list_options() {
                if ui
                    .selectable_label(option == current_option, option)
                    .clicked()
                {
                    selection = Some(option);
                }
            }
            selection
        });
    output
        .response
        .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, name));
    output
        .inner
        .flatten()
        .filter(|option| *option != current_option)
}

/// Shows a single-line text field with `hint` as its placeholder and accessible name.
pub fn show_text_field(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> Response {
    let response = ui.add(
        egui::TextEdit::singleline(text)
            .hint_text(hint)
            .desired_width(width),
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, hint));
    response
}

/// Tracks a press that starts in a rectangle. It reads raw events, so no movement is lost at a low
/// frame rate.
#[derive(Default)]
pub struct PointerTracker {
    is_down: bool,
}

impl PointerTracker {
    pub fn poll_touches(&mut self, ui: &Ui, rect: Rect) -> Vec<(PointerPhase, Pos2)> {
        let accepts_press = |position| {
            rect.contains(position)
                && ui.clip_rect().contains(position)
                && ui
                    .ctx()
                    .layer_id_at(position)
                    .is_none_or(|layer| layer == ui.layer_id())
        };
        let mut touches = Vec::new();
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(position) if self.is_down => {
                    touches.push((PointerPhase::Moved, position))
                }
                Event::PointerButton {
                    pos: position,
                    button: PointerButton::Primary,
                    pressed: is_pressed,
                    ..
                } if is_pressed != self.is_down && (!is_pressed || accepts_press(position)) => {
                    self.is_down = is_pressed;
                    touches.push((
                        if is_pressed {
                            PointerPhase::Down
                        } else {
                            PointerPhase::Up
                        },
                        position,
                    ));
                }
                _ => {}
            }
        }
        touches
    }
}
