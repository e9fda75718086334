//! Contact sheet layout: each cell's toy, pose and label.

mod matting;
mod renderer;

use picnic_story::{Appearance, ObjectKind, Pose, Story};
pub use renderer::ContactSheetRenderer;

/// These limits keep a sheet within 4,096 pixels per side, which every graphics device supports.
const MAX_COLUMNS: usize = 16;
const MAX_ROWS: usize = 14;
/// A sheet is wider than this only to keep all the characters in one row.
const USUAL_COLUMNS: usize = 8;
/// Columns and rows of an unlabelled sheet. It is small so that each face appears large.
const UNLABELLED_GRID: [usize; 2] = [6, 4];

/// One page of toys in a grid, for a [`ContactSheetRenderer`].
pub struct ContactSheet<'a> {
    /// The sheet's name, such as `moods`, or `gestures-2` where there are several pages.
    pub name: String,
    column_count: usize,
    cells: Vec<Cell<'a>>,
}

#[derive(Clone)]
struct Cell<'a> {
    appearance: &'a Appearance,
    /// With `None` the toy fills its cell. With a pose, a margin is left for its motion.
    pose: Option<Pose>,
    /// The mood or gesture name, which selects a glTF model's animation.
    animation_name: Option<&'a str>,
    label: String,
}

impl<'a> ContactSheet<'a> {
    /// Returns sheets of every character in every mood and gesture, and of every prop.
    pub fn create_all(story: &'a Story) -> Vec<Self> {
        let gestures = (story.gestures.iter())
            .map(|(id, gesture)| (story.gestures.name(id), gesture.find_key_pose()));
        let props = iter_appearances(story, ObjectKind::Prop).map(|(name, appearance)| Cell {
            appearance,
            pose: None,
            animation_name: None,
            label: name.to_owned(),
        });
        // The column count is a multiple of the character count, where that fits.
        let character_count = iter_appearances(story, ObjectKind::Character).count();
        let row_length = character_count.clamp(1, MAX_COLUMNS);
        let column_count = (USUAL_COLUMNS / row_length).max(1) * row_length;
        [
            ("moods", create_mood_cells(story), column_count),
            ("gestures", create_pose_cells(story, gestures), column_count),
            ("props", props.collect(), USUAL_COLUMNS),
        ]
        .into_iter()
        .flat_map(|(name, cells, column_count)| {
            paginate_cells(name, &cells, [column_count, MAX_ROWS])
        })
        .collect()
    }

    /// Returns sheets of every character in every mood, shuffled by `seed` and numbered from 1, and
    /// the labels in that order.
    pub fn create_unlabelled(story: &'a Story, seed: u64) -> (Vec<Self>, Vec<String>) {
        let mut cells = create_mood_cells(story);
        fastrand::Rng::with_seed(seed).shuffle(&mut cells);
        let answer_key = (cells.iter_mut().zip(1..))
            .map(|(cell, page_number): (_, u32)| {
                std::mem::replace(&mut cell.label, page_number.to_string())
            })
            .collect();
        (
            paginate_cells("unlabelled", &cells, UNLABELLED_GRID),
            answer_key,
        )
    }
}

fn iter_appearances(story: &Story, kind: ObjectKind) -> impl Iterator<Item = (&str, &Appearance)> {
    (story.objects.iter())
        .filter(move |(_, object)| object.kind == kind)
        .map(|(id, object)| (story.objects.name(id), &object.appearance))
}

fn create_mood_cells(story: &Story) -> Vec<Cell<'_>> {
    let moods = story.moods.iter();
    create_pose_cells(
        story,
        moods.map(|(id, mood)| (story.moods.name(id), mood.pose)),
    )
}

fn create_pose_cells<'a>(
    story: &'a Story,
    poses: impl Iterator<Item = (&'a str, Pose)>,
) -> Vec<Cell<'a>> {
    let create_row = |(animation_name, pose)| {
        iter_appearances(story, ObjectKind::Character).map(move |(character_name, appearance)| {
            Cell {
                appearance,
                pose: Some(pose),
                animation_name: Some(animation_name),
                label: format!("{character_name}: {animation_name}"),
            }
        })
    };
    poses.flat_map(create_row).collect()
}

fn paginate_cells<'a>(
    name: &str,
    cells: &[Cell<'a>],
    [column_count, row_count]: [usize; 2],
) -> Vec<ContactSheet<'a>> {
    let is_single_page = cells.len() <= column_count * row_count;
    let create_page = |(cells, page_number): (&[Cell<'a>], u32)| ContactSheet {
        name: if is_single_page {
            name.to_owned()
        } else {
            format!("{name}-{page_number}")
        },
        column_count: column_count.min(cells.len()),
        cells: cells.to_vec(),
    };
    cells
        .chunks(column_count * row_count)
        .zip(1..)
        .map(create_page)
        .collect()
}
