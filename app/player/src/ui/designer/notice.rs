//! A notice over the stage. It is a UI node, so that it grows with its text.

use bevy::prelude::*;

use super::get_severity_colour;
use crate::render::to_visibility;
use crate::schedule::{AppScreen, AppSystems};
#[cfg(not(target_arch = "wasm32"))]
use crate::session::pairing::ActiveScanner;
use crate::session::pairing::{ActiveNotice, Notice, StudioConnection};
use crate::session::{ModalState, Settings};
use crate::tracking::ViewProjection;
use crate::ui::drawer;
use crate::ui::theme::{CREAM, DARK_BROWN, LIGHT_BLUE, Typeface, to_colour};

/// In layout units.
const MAX_WIDTH: f32 = 112.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<NoticeBottom>()
        .add_systems(Startup, spawn_notice)
        .add_systems(
            Update,
            select_notice
                .pipe(update_notice)
                .in_set(AppSystems::LayoutUi),
        );
}

/// The y coordinate of the notice's bottom edge, which the speech bubble stays below.
#[derive(Resource, Default)]
pub(crate) struct NoticeBottom(pub f32);

#[derive(Component)]
struct NoticePanel;

#[derive(Component, Clone, Copy)]
enum NoticeRow {
    Heading,
    SourceLine,
    Detail,
}

fn spawn_notice(mut commands: Commands, typeface: Res<Typeface>) {
    let create_row = |create_row: NoticeRow, background: Color| {
        let layout = TextLayout {
            justify: Justify::Left,
            linebreak: LineBreak::WordOrCharacter,
        };
        let font = typeface.create_font(FontSize::Px(1.0));
        let text_colour = TextColor(to_colour(DARK_BROWN));
        (
            create_row,
            Text::default(),
            font,
            layout,
            text_colour,
            BackgroundColor(background),
        )
    };
    commands.spawn((
        NoticePanel,
        Node::default(),
        Visibility::Hidden,
        GlobalZIndex(1),
        BackgroundColor(to_colour(CREAM)),
        children![
            create_row(NoticeRow::Heading, Color::NONE),
            create_row(NoticeRow::SourceLine, to_colour(LIGHT_BLUE).with_alpha(0.6)),
            create_row(NoticeRow::Detail, Color::NONE),
        ],
    ));
}

fn select_notice(
    (screen, modal, notices): (Res<State<AppScreen>>, ModalState, Res<ActiveNotice>),
    connection: Option<Res<StudioConnection>>,
    #[cfg(not(target_arch = "wasm32"))] scanner: Option<Res<ActiveScanner>>,
) -> Option<Notice> {
    if modal.is_stage_hidden() || !screen.has_started() {
        return None;
    }
    let transient_notice = notices.get_notice().cloned();
    #[cfg(not(target_arch = "wasm32"))]
    if scanner.is_some() && transient_notice.is_none() {
        return Some(Notice::new(
            crate::session::pairing::Severity::Warning,
            "Point the camera at the studio's code",
            "The studio shows it on its Phone tab.",
        ));
    }
    transient_notice.or_else(|| Some(Notice::from_diagnostics(&connection?.get_error()?)))
}

fn update_notice(
    In(notice): In<Option<Notice>>,
    (projection, settings, modal): (Res<ViewProjection>, Res<Settings>, ModalState),
    mut notice_bottom: ResMut<NoticeBottom>,
    panel: Single<(&ComputedNode, &mut Node, &mut Visibility, &mut BorderColor), With<NoticePanel>>,
    mut rows: Query<(&NoticeRow, &mut Text, &mut TextFont, &mut Node), Without<NoticePanel>>,
) {
    let (computed_node, mut node, mut visibility, mut border) = panel.into_inner();
    notice_bottom.0 = 0.0;
    visibility.set_if_neq(to_visibility(notice.is_some()));
    let Some(notice) = notice else { return };

    // Avoid the top corner buttons: between them in landscape, below them in portrait.
    let unit = projection.ui_unit();
    let safe_area = projection.safe_area();
    let mut area = drawer::compute_free_area(&projection, settings.get_handedness_sign());
    if safe_area.height() > safe_area.width() && !modal.is_open() {
        area.min.y = safe_area.min.y + 15.0 * unit;
    } else if safe_area.height() <= safe_area.width() {
        area = area.intersect(Rect::from_center_size(
            safe_area.center(),
            safe_area.size() - Vec2::X * 30.0 * unit,
        ));
    }
    let area = area.inflate(-2.5 * unit);
    notice_bottom.0 =
        area.min.y + computed_node.size().y * computed_node.inverse_scale_factor() + unit;
    node.set_if_neq(Node {
        position_type: PositionType::Absolute,
        left: px(area.min.x),
        top: px(area.min.y),
        max_width: px(area.width().min(MAX_WIDTH * unit)),
        flex_direction: FlexDirection::Column,
        row_gap: px(1.2 * unit),
        padding: UiRect::axes(px(3.4 * unit), px(2.2 * unit)),
        border: UiRect::all(px(0.9 * unit)),
        border_radius: BorderRadius::all(px(4.5 * unit)),
        ..default()
    });
    border.set_if_neq(BorderColor::all(to_colour(get_severity_colour(
        notice.severity,
    ))));
    for (row, mut text, font, mut node) in &mut rows {
        let (content, size) = match row {
            NoticeRow::Heading => (&notice.heading, 4.4),
            NoticeRow::SourceLine => (&notice.source_line, 3.7),
            NoticeRow::Detail => (&notice.detail, 3.4),
        };
        if text.0 != *content {
            text.0.clone_from(content);
        }
        let size = FontSize::Px((size * unit).round());
        (font.map_unchanged(|font| &mut font.font_size)).set_if_neq(size);
        let inset = if let NoticeRow::SourceLine = row {
            unit
        } else {
            0.0
        };
        node.set_if_neq(Node {
            display: if content.is_empty() {
                Display::None
            } else {
                Display::Flex
            },
            padding: UiRect::axes(px(1.6 * inset), px(0.8 * inset)),
            border_radius: BorderRadius::all(px(1.6 * inset)),
            ..default()
        });
    }
}
