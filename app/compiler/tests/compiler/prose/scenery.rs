//! The `Scenery` section, in a play and in RON.

use picnic_story::model::{SceneryMotion, SceneryPiece};
use picnic_story::{SoundEffect, Story};

use crate::support::load_files;

const PLAY: &str = "Dialogue: Main\nStarts: at the beginning\nThe end";
const BOX: &str = "box (0, 0) to (0.1, 0.1)";

fn load_scenery(rows: &str, other_files: &[(&str, &str)]) -> Result<Story, String> {
    let text = format!("Title: T\n{rows}\n{PLAY}");
    load_files(&[&[("story.txt", text.as_str())], other_files].concat())
        .map_err(|error| error.to_string())
}

fn list_pieces(story: &Story) -> Vec<&SceneryPiece> {
    story.scenery.iter().map(|entry| entry.1).collect()
}

#[test]
fn play_and_ron_define_same_pieces() {
    let play = "Scenery:
    the sails: On the Mill, Spins, outline (0, 0) (0.1, 0),
        (0.1, 0.1), and (0, 0.2).
    the mill: a box from (0.2, 0.3) to (−0.1, 0), scale 1.5, sounds like Quack,
        eyes at (0, 0.1) and (0.05, 0.1)
    the pond: ripples, oval (0.2, -0.3), (0.4, -0.1)";
    let ron = "(scenery: (pieces: {
        sails: (on: mill, motion: Spins, outline: [(0, 0), (0.1, 0), (0.1, 0.1), (0, 0.2)]),
        mill: (box: [(0.2, 0.3), (-0.1, 0)], scale: 1.5, sound: quack, eyes: [(0, 0.1), (0.05, 0.1)]),
        pond: (motion: Ripples, oval: [(0.2, -0.3), (0.4, -0.1)]),
    }))";
    let from_play = load_scenery(play, &[]).unwrap();
    let from_ron = load_scenery("", &[("scenery.ron", ron)]).unwrap();
    assert_eq!(list_pieces(&from_play), list_pieces(&from_ron));
    let [sails, mill, pond] = list_pieces(&from_play)[..] else {
        panic!("expected three pieces");
    };
    assert_eq!(sails.parent, from_play.scenery.find("mill"));
    assert_eq!(
        (sails.motion, sails.outline.len()),
        (SceneryMotion::Spins, 4)
    );
    assert_eq!(mill.compute_bounds(), [[-0.1, 0.0], [0.2, 0.3]]);
    assert_eq!(
        (mill.sound, mill.scale),
        (SoundEffect::BuiltIn("quack"), 1.5)
    );
    assert_eq!(pond.sound, SoundEffect::BuiltIn("splash"));
}

#[test]
fn manual_examples_compile() {
    let page = include_str!("../../../../../docs/write/scenery.md");
    let blocks = page.split("```").skip(1).step_by(2);
    let load_block = |block: &str| match block.split_once('\n').unwrap() {
        ("ron", fields) => load_scenery("", &[("scenery.ron", &format!("({fields})"))]),
        (_, rows) => load_scenery(rows, &[]),
    };
    let has_snail = |story: Story| story.scenery.find("snail").is_some();
    let actual: Vec<_> = blocks
        .map(|block| load_block(block).map(has_snail))
        .collect();
    assert_eq!(actual, vec![Ok(false); 3]);
}

#[test]
fn built_in_scenery_is_requested_and_follows_mat() {
    let list_names = |rows: &str| {
        let story = load_scenery(rows, &[]).unwrap();
        story.scenery.names().map(str::to_owned).collect::<Vec<_>>()
    };
    assert!(list_names("Mat: meadow").is_empty());
    assert!(list_names("Mat: garden.png\nScenery: built in").is_empty());
    for (mat_row, name) in [
        ("", "fox"),
        ("Mat: Hilltop", "windmill"),
        ("Mat: riverside", "lighthouse"),
        ("Mat: orchard", "cat"),
    ] {
        let names = list_names(&format!("{mat_row}\nScenery: Built-in."));
        assert!(names.iter().any(|other| other == name), "{names:?}");
    }
}

#[test]
fn own_rows_replace_or_omit_built_in_pieces() {
    let rows = format!("Scenery: built in\n  the Fox: {BOX}, hops\n  the tree: flat");
    let scenery = load_scenery(&rows, &[]).unwrap().scenery;
    let fox = &scenery[scenery.find_normalized("fox").unwrap()];
    assert_eq!((fox.motion, fox.outline.len()), (SceneryMotion::Hops, 4));
    let is_defined = ["tree", "owl", "duck"].map(|name| scenery.find_normalized(name).is_some());
    assert_eq!(is_defined, [false, false, true]);
}

#[test]
fn scenery_is_imported_only_with_whole_library() {
    let library = format!("Characters:\n  Cy: owl\nScenery:\n  the mill: {BOX}");
    for (path, selection, expected_count) in [
        ("imports/shared/library.txt", "", 1),
        ("imports/shared/library.txt", "the scenes from ", 0),
        ("imports/shared/story.txt", "", 0),
    ] {
        let story = load_scenery(&format!("Import: {selection}shared"), &[(path, &library)]);
        assert_eq!(story.unwrap().scenery.len(), expected_count, "{path}");
    }
}

#[test]
fn scenery_sound_names_still_refer_to_files_in_steps() {
    let scene = ("dialogues/a.txt", "Scene: Swim\n(Sound splash.)");
    let story = load_scenery("", &[scene]).unwrap();
    assert!(story.sound_files.find("splash").is_some());
}

#[test]
fn bad_rows_report_position_and_cause() {
    let many_pieces: String = (0..33).map(|index| format!("p{index}: {BOX}\n")).collect();
    let long_outline = format!("a: outline {}", "(0, 0), ".repeat(101));
    for (rows, position, cause) in [
        (
            "a: sways",
            "3:1",
            "exactly one of `box`, `oval` and `outline`",
        ),
        (
            &format!("a: {BOX}, oval (0, 0) (1, 1)"),
            "3:1",
            "exactly one of",
        ),
        ("a: box (0, 0)", "3:8", "must have 2 points; found 1"),
        (
            "a: box (0, 0) (320, 0.1)",
            "3:16",
            "from -0.6 to 0.6; found `320`",
        ),
        ("a: box (0, 0) (0.1, NaN)", "3:21", "found `NaN`"),
        (
            "a: box (0, 0) (0,1, 0,2)",
            "3:15",
            "a point must be `(x, y)`",
        ),
        ("a: box (0, 0) (0.1, 0)", "3:1", "expected at least 0.01"),
        ("a: box (0, 0) (0.1, 0.1", "3:15", "expected a point"),
        ("a: circle (0, 0)", "3:4", "expected `outline`, `box`"),
        (
            "a: outline (0, 0) (0.1, 0.1)",
            "3:12",
            "from 3 to 100 points; found 2",
        ),
        (&long_outline, "3:12", "found 101"),
        (&format!("a: swimms, {BOX}"), "3:4", "`swims`"),
        (&format!("a: hops, flies, {BOX}"), "3:10", "only one of"),
        (&format!("a: very big, {BOX}"), "3:4", "not recognised"),
        (&format!("a: scale 9, {BOX}"), "3:10", "from 0.5 to 3"),
        (
            &format!("a: on b, {BOX}"),
            "3:7",
            "no piece of scenery called `b`",
        ),
        (&format!("a: on a, {BOX}"), "3:7", "not on a third"),
        (&format!("a: {BOX}\nA: {BOX}"), "4:1", "defined twice"),
        ("a: flat", "3:1", "no built-in piece of scenery called `a`"),
        (&many_pieces, "35:1", "at most 32 pieces"),
        ("Scenery: meadow", "3:10", "expected `Scenery: built in`"),
    ] {
        let error = load_scenery(&format!("Scenery:\n{rows}"), &[]).unwrap_err();
        let is_located = error.contains(&format!("story.txt:{position}"));
        assert!(is_located && error.contains(cause), "{rows}\n{error}");
    }
}
