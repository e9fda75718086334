//! Shows the pairing QR code and the pairing status.

use egui::{Color32, ColorImage, Label, RichText, TextureHandle, TextureOptions, Ui, Vec2};
use qrcode::{Color, QrCode};

use super::widgets::draw_dot;
use super::{PanelContext, UiAction};
use crate::theme::{BORDER_COLOUR, GREEN};

/// Width of the white border that QR scanners require, in modules.
const QUIET_ZONE_MODULES: usize = 4;

#[derive(Default)]
pub(super) struct PhonePanel {
    qr_code: Option<(String, TextureHandle)>,
}

impl PhonePanel {
    pub fn show_panel(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let Some(pairing) = context.pairing else {
            ui.weak("This studio cannot pair with a phone.");
            return;
        };
        let Some(address) = pairing.address() else {
            ui.label("A phone on the same Wi-Fi can play this story, reload with it, and show its state here.");
            if ui.button("Pair a phone").clicked() {
                context.push_action(UiAction::StartPairing);
            }
            return;
        };
        ui.horizontal(|ui| {
            draw_dot(
                ui,
                if pairing.is_paired() {
                    GREEN
                } else {
                    BORDER_COLOUR
                },
            );
            ui.label(if pairing.is_paired() {
                "A phone is playing."
            } else {
                "Scan this with the phone. Only a phone with this code gets in."
            });
        });
        let mut is_mirroring = context.is_mirroring;
        if pairing.is_paired()
            && ui
                .checkbox(&mut is_mirroring, "Show the phone's state in every panel")
                .changed()
        {
            context.push_action(UiAction::SetMirroring(is_mirroring));
        }
        if self
            .qr_code
            .as_ref()
            .is_none_or(|cache_entry| cache_entry.0 != address)
        {
            let load_texture = |image| {
                ui.ctx()
                    .load_texture("code", image, TextureOptions::NEAREST)
            };
            self.qr_code =
                render_qr_code(&address).map(|image| (address.clone(), load_texture(image)));
        }
        if let Some((_, qr_code)) = &self.qr_code {
            let side_length = qr_code.size_vec2().x;
            ui.image((
                qr_code.id(),
                Vec2::splat(side_length * (ui.available_width().min(400.0) / side_length).floor()),
            ));
        }
        ui.add(Label::new(RichText::new(address).monospace()).selectable(true));
        ui.weak("A browser warns once, because this computer signs its own certificate: choose Advanced or Show Details, and go on.");
    }
}

fn render_qr_code(address: &str) -> Option<ColorImage> {
    let qr_code = QrCode::new(address).ok()?;
    let mut image = ColorImage::filled(
        [qr_code.width() + 2 * QUIET_ZONE_MODULES; 2],
        Color32::WHITE,
    );
    for (index, colour) in qr_code.to_colors().into_iter().enumerate() {
        if colour == Color::Dark {
            image[(
                index % qr_code.width() + QUIET_ZONE_MODULES,
                index / qr_code.width() + QUIET_ZONE_MODULES,
            )] = Color32::BLACK;
        }
    }
    Some(image)
}
