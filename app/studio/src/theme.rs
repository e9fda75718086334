//! The studio's colours and typeface, which match the player's.

use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, Theme,
    Visuals, vec2,
};

pub(crate) const BACKGROUND: Color32 = Color32::from_rgb(255, 251, 240);
pub(crate) const SURFACE: Color32 = Color32::from_rgb(244, 235, 216);
pub(crate) const TEXT_COLOUR: Color32 = Color32::from_rgb(74, 44, 30);
pub(crate) const WEAK_TEXT_COLOUR: Color32 = Color32::from_rgb(140, 118, 100);
pub(crate) const BORDER_COLOUR: Color32 = Color32::from_rgb(222, 208, 184);
pub(crate) const GOLD: Color32 = Color32::from_rgb(255, 206, 84);
pub(crate) const LIGHT_BLUE: Color32 = Color32::from_rgb(190, 230, 244);
pub(crate) const BLUE: Color32 = Color32::from_rgb(36, 136, 196);
pub(crate) const GREEN: Color32 = Color32::from_rgb(58, 160, 70);
pub(crate) const RED: Color32 = Color32::from_rgb(204, 52, 78);

/// Installs the theme in `context`. Call once, one frame before the studio is first shown.
/// `typeface` is a TrueType font.
pub fn apply_theme(context: &egui::Context, typeface: &'static [u8]) {
    let mut fonts = FontDefinitions::default();
    fonts
        .font_data
        .insert("own".into(), FontData::from_static(typeface).into());
    (fonts.families.entry(FontFamily::Proportional).or_default()).insert(0, "own".into());
    context.set_fonts(fonts);
    context.set_theme(Theme::Light);
    context.style_mut_of(Theme::Light, |style| {
        for (text_style, size) in [
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Small, 11.0),
            (TextStyle::Heading, 19.0),
        ] {
            style
                .text_styles
                .insert(text_style, FontId::proportional(size));
        }
        style
            .text_styles
            .insert(TextStyle::Monospace, FontId::monospace(12.0));
        (style.spacing.button_padding, style.spacing.item_spacing) =
            (vec2(8.0, 3.0), vec2(6.0, 5.0));
        style.interaction.selectable_labels = false;
        style.spacing.interact_size.y = 23.0;
        style.animation_time = 0.0;
        style.spacing.scroll.fade.strength = 0.0;
        configure_visuals(&mut style.visuals);
    });
}

/// Interpolates `colour` towards `BACKGROUND` by `fraction`. Used instead of alpha, because Bevy
/// blends in linear space, where egui's transparent colours look grey.
pub(crate) fn blend_with_background(colour: Color32, fraction: f32) -> Color32 {
    colour.lerp_to_gamma(BACKGROUND, fraction)
}

fn configure_visuals(visuals: &mut Visuals) {
    (
        visuals.panel_fill,
        visuals.window_fill,
        visuals.faint_bg_color,
    ) = (BACKGROUND, BACKGROUND, SURFACE);
    (visuals.weak_text_color, visuals.error_fg_color) = (Some(WEAK_TEXT_COLOUR), RED);
    (visuals.selection.bg_fill, visuals.selection.stroke) = (GOLD, Stroke::new(1.0, TEXT_COLOUR));
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, BACKGROUND),
        (&mut widgets.inactive, SURFACE),
        (&mut widgets.hovered, LIGHT_BLUE),
        (&mut widgets.active, GOLD),
        (&mut widgets.open, LIGHT_BLUE),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT_COLOUR);
        (widget.corner_radius, widget.bg_stroke) =
            (CornerRadius::same(7), Stroke::new(1.0, BORDER_COLOUR));
    }
}
