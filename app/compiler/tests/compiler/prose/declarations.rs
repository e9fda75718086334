//! The header, cast and set of `story.txt`.

use picnic_compiler::edit::SourceFiles;
use picnic_compiler::list_story_files;
use picnic_story::{Location, Story};

use super::list_lines;
use crate::support::{BASE_SOURCE, assert_in_order, load_files, run_prose, run_prose_script};

const STORIES_PAGE: &str = include_str!("../../../../../docs/write/stories.md");

fn get_manual_example() -> &'static str {
    STORIES_PAGE
        .split("```")
        .nth(1)
        .unwrap()
        .strip_prefix("text\n")
        .unwrap()
}

fn get_position(story: &Story, name: &str) -> [f32; 2] {
    let Location::Spot(spot) = story.objects[story.objects.find(name).unwrap()].initial_location
    else {
        panic!("{name} is not at a spot");
    };
    story.spots[spot].position
}

#[test]
fn manual_example_plays_however_it_is_saved() {
    let example = get_manual_example();
    let run = |text: &str| {
        run_prose_script(
            load_files(&[("Story.TXT", text)]).unwrap_or_else(|error| panic!("{error}")),
            1,
            "",
        )
    };
    let expected = run(example);
    assert_in_order(
        &expected,
        &[
            "Juno walks to back",
            "Juno walks to pond",
            "Moss says it too",
            "The end: Friends",
        ],
    );
    for variant in [
        example.replace("    ", "\t"),
        example.replace("    ", ""),
        example.replace("    ", "• "),
        example.replace('\n', "\r\n\r\n"),
        example.replace(", wears", ",\n        wears"),
        example
            .replace("Characters:", "CAST:")
            .replace("pitch 170", "pitch 170."),
    ] {
        assert_eq!(run(&variant), expected, "{variant}");
    }
}

#[test]
fn details_equal_their_ron_fields() {
    let play = "Title: T\nLanguage: Polish\nSpots:\n  pond: (–0.25, 0.1)\nCharacters:\n  Ann: fox, at the pond, size 0.2, wears a cap, a scarf and glasses, fur #112233, pitch 300, pace 1.2, tickled giggle, hums buzz\nProps:\n  the kite: with Ann, bouncy, turned 90 degrees, tied to Ann\nDialogue: D\nStarts: at the beginning\nThe end";
    let ron = r##"(version: 1, title: "T", mat: "meadow", language: "pl", spots: { pond: (-0.25, 0.1) },
        characters: { Ann: (toy: fox, at: pond, size: 0.2, wears: [cap, scarf, glasses], colours: { fur: "#112233" }, pitch: 300, pace: 1.2, tickled: giggle, hum: buzz) },
        props: { kite: (toy: kite, at: Ann, bouncy: true, turn: 90, tied_to: Ann) }, arcs: { D: (steps: Hold) })"##;
    let [actual, expected] = [("story.txt", play), ("story.ron", ron)].map(|file| {
        let story = load_files(&[file]).unwrap_or_else(|error| panic!("{error}"));
        format!(
            "{:?} {:?} {}",
            story.objects,
            get_position(&story, "Ann"),
            story.language
        )
    });
    assert_eq!(actual, expected);
}

#[test]
fn objects_without_spots_stand_in_row_or_at_their_neighbour() {
    let text = "Title: T\nCharacters:\n A: fox\n B: owl\n C: duck, under the tree\nProps:\n the nest: in the tree\n the tree: beside A\nDialogue: D\nStarts: at the beginning\nThe end";
    let story = load_files(&[("story.txt", text)]).unwrap();
    let [a, b, c, nest] = ["A", "B", "C", "nest"].map(|name| get_position(&story, name));
    assert!(b[0] - a[0] > 0.25 && a[0] == -b[0]);
    assert_eq!([c, nest], [a, a]);
}

#[test]
fn characters_walk_to_objects_and_along_routes() {
    let rows = "(Ann walks to the drum. Bob runs to Ann.)\nIf Bob is at the drum: Bob: Here.\n(Ann walks to the right by way of the apples and the left. Bob walks back along the lane. The cake appears at the drum.)\nThe end";
    assert_in_order(
        &run_prose(
            "Paths:\n    the lane: far left, the drum, far right",
            rows,
            "",
        ),
        &[
            "Ann walks to back",
            "Bob runs to back",
            "Bob: Here.",
            "Ann walks to front",
            "Ann walks to left",
            "Ann walks to right",
            "Bob walks to far right",
            "Bob walks to back",
            "Bob walks to far left",
            "cake is now at back",
        ],
    );
}

#[test]
fn scenes_take_roles_and_run_beside_dialogue() {
    let rows = "(Play greet with Ann and the drum.)\n(Flash back to greet.)\nThe end\nScene: greet\nRoles: who, the thing (a prop)\nWho (about the thing): Hello.\nScene: Pacing\nStarts: at the beginning\n(Bob walks to the middle. Bob walks to the right.)";
    let transcript = run_prose("", rows, "");
    assert_eq!(list_lines(&transcript), ["Ann: Hello.", "Ann: Hello."]);
    assert_in_order(
        &transcript,
        &[
            "Ann: Hello.",
            "Bob walks to middle",
            "Flashback: greet",
            "Ann: Hello.",
        ],
    );
}

#[test]
fn text_file_beside_ron_manifest_is_not_source() {
    assert_eq!(
        list_story_files([
            "story.txt",
            "b.ron",
            "library.txt",
            "story.ron",
            "imports/x/a.ron",
            "imports/y/dialogues/a.txt"
        ]),
        ["story.ron", "b.ron", "imports/x/a.ron"]
    );
    let arcs = "(arcs: { A: (steps: Hold) })";
    assert!(
        load_files(&[
            ("story.ron", BASE_SOURCE),
            ("a.ron", arcs),
            ("story.txt", "Private notes.")
        ])
        .is_ok()
    );
}

#[test]
fn studio_edits_spots_in_play() {
    let edit_source =
        |text: &str, create_edit: &dyn Fn(&SourceFiles) -> picnic_compiler::edit::SourceEdit| {
            let sources =
                SourceFiles::parse("tale", vec![("story.txt".into(), text.into())]).unwrap();
            String::from_utf8(create_edit(&sources).after.unwrap()).unwrap()
        };
    let text =
        "Title: T\r\nSpots:\r\n\tpond: (–0.25, 0.1)\r\n\tcave: far left\r\n\r\nDialogue: D\r\n";
    assert_eq!(
        edit_source(text, &|files| files
            .move_spot(&files.spots[0], [-0.25, 0.3])),
        text.replace("0.1", "0.3")
    );
    assert_eq!(
        edit_source(text, &|files| files.move_spot(&files.spots[1], [0.5, 0.0])),
        text.replace("far left", "(0.5, 0)")
    );
    let added = edit_source(text, &|files| files.add_spot("well", [0.1, 0.2]));
    assert_eq!(
        added,
        text.replace("left\r\n", "left\r\n    well: (0.1, 0.2)\r\n")
    );
    let added = edit_source("Title: T\n\nDialogue: D\n", &|files| {
        files.add_spot("well", [0.1, 0.2])
    });
    assert_eq!(
        added,
        "Title: T\n\nSpots:\n    well: (0.1, 0.2)\n\nDialogue: D\n"
    );
}

#[test]
fn studio_lists_links_inside_blocks() {
    let text = "Dialogue: D\nIf x:\n    Go to: A\nOtherwise:\n    * (when the phone is shaken) Shake? -> B\nBeat: A\nBeat: B\nEvent: E\nCost: 1\nAnn: Hi.";
    let sources = SourceFiles::parse("tale", vec![("story.txt".into(), text.into())]).unwrap();
    let beats = &sources.dialogues[0].beats;
    assert_eq!(
        beats[0]
            .links
            .iter()
            .map(|link| &link.target_name)
            .collect::<Vec<_>>(),
        ["A", "B"]
    );
    assert_eq!(beats[2].text, "Beat: B");
}

#[test]
fn character_under_a_bridge_does_not_stand_on_it() {
    let declarations = "    the bridge: at the middle\nCharacters:\n    Troll: under the bridge\n    Goat: on the bridge\n";
    let story = crate::support::load_prose(declarations, "The end").unwrap();
    let get_start =
        |name| story.objects[story.objects.find_normalized(name).unwrap()].initial_location;
    assert_eq!(get_start("Goat"), get_start("bridge"));
    assert_ne!(get_start("Troll"), get_start("bridge"));
}
