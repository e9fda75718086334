//! Short notes for parents over the stage. A note never covers a choice, a tile or the tray.

use bevy::prelude::*;
use picnic_locale::Message;

use super::drawing::UiPainter;
use crate::render::UiLayer;
use crate::scene::StageViewport;
use crate::schedule::AppSystems;
use crate::session::ModalState;

/// The spacing of the positions that are tried, in layout units.
const GRID_STEP: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notes>()
        .add_systems(Update, draw_notes.in_set(AppSystems::LayoutNotes));
}

/// The notes of the current frame.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct Notes(Vec<Note>);

pub(super) struct Note {
    pub text: Message,
    /// The centre in pixels, from which the note moves only as far as it must.
    pub preferred_centre: Vec2,
    /// In layout units.
    pub size: Vec2,
}

/// Returns the bounds of `size` inside `area` that overlap `obstacles` least and, of those, are
/// nearest to `preferred_centre`. Returns `None` if `area` is too small.
fn find_note_bounds(
    size: Vec2,
    preferred_centre: Vec2,
    (area, step): (Rect, f32),
    obstacles: &[Rect],
) -> Option<Rect> {
    let (min_centre, max_centre) = (area.min + size / 2.0, area.max - size / 2.0);
    if min_centre.cmpgt(max_centre).any() {
        return None;
    }
    let step_counts = ((max_centre - min_centre) / step).ceil().as_uvec2();
    let grid = (0..=step_counts.y).flat_map(|row| {
        (0..=step_counts.x).map(move |column| min_centre + uvec2(column, row).as_vec2() * step)
    });
    let candidates = [preferred_centre].into_iter().chain(grid);
    candidates
        .map(|centre| Rect::from_center_size(centre.clamp(min_centre, max_centre), size))
        .min_by_key(|&bounds| {
            let overlaps = obstacles
                .iter()
                .map(|obstacle| obstacle.intersect(bounds).size());
            let overlap_area: f32 = overlaps.map(Vec2::element_product).sum();
            (
                overlap_area as u32,
                bounds.center().distance(preferred_centre) as u32,
            )
        })
}

/// `previous_centres` keeps a note where it is, for as long as that position is free.
fn draw_notes(
    (viewport, modal): (Res<StageViewport>, ModalState),
    mut notes: ResMut<Notes>,
    mut painter: UiPainter,
    mut previous_centres: Local<Vec<(&'static str, Vec2)>>,
) {
    let previous = std::mem::take(&mut *previous_centres);
    if notes.is_empty() {
        return;
    }
    let unit = painter.projection.ui_unit();
    let stage_area = (viewport.hand_free_area).map_or(viewport.free_area, |area| {
        area.intersect(viewport.free_area)
    });
    let area = match modal.is_stage_hidden() {
        true => painter.projection.safe_area(),
        false => stage_area,
    };
    let mut obstacles: Vec<_> = painter
        .hit_areas
        .iter()
        .map(|area| area.get_bounds())
        .collect();
    for note in notes.drain(..) {
        let previous_entry = previous.iter().find(|entry| entry.0 == note.text.id);
        let mut centre = previous_entry.map_or(note.preferred_centre, |entry| entry.1);
        // An upright screen has the toys across its middle, and room above them.
        if previous_entry.is_none() && painter.projection.screen_size.max_position() == 1 {
            centre.y = area.min.y;
        }
        let grid = (area.inflate(-unit), GRID_STEP * unit);
        let Some(bounds) = find_note_bounds(note.size * unit, centre, grid, &obstacles) else {
            continue;
        };
        let centre = bounds.center();
        obstacles.push(bounds);
        previous_centres.push((note.text.id, centre));
        (painter.shapes).draw_panel(UiLayer::Foreground, centre, bounds.size(), 3.0 * unit);
        (painter.labels).draw_announced_text(
            painter.texts.translate(&note.text),
            centre,
            bounds.width() - 4.0 * unit,
            3.6 * unit,
        );
        painter
            .labels
            .limit_last_height(bounds.height() - 2.0 * unit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn note_stays_inside_area_and_avoids_obstacle() {
        let mut rng = fastrand::Rng::with_seed(1);
        let area = Rect::new(10.0, 10.0, 800.0, 300.0);
        for _ in 0..200 {
            let mut sample_point = |max: Vec2| vec2(rng.f32(), rng.f32()) * max;
            let obstacle =
                Rect::from_center_size(sample_point(area.max), sample_point(Vec2::splat(200.0)));
            let (size, centre) = (
                sample_point(Vec2::splat(200.0)),
                sample_point(1.2 * area.max),
            );
            let bounds = find_note_bounds(size, centre, (area, 16.0), &[obstacle]).unwrap();
            assert_eq!(area.inflate(0.01).intersect(bounds), bounds);
            assert!(obstacle.intersect(bounds).size().element_product() < 1.0);
        }
        assert_eq!(
            find_note_bounds(Vec2::splat(300.0), Vec2::ZERO, (area, 16.0), &[]),
            None
        );
    }
}
