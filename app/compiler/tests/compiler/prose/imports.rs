//! What `Import` takes from a library or a story.

use picnic_story::{Location, Story};

use super::list_lines;
use crate::support::{load_files, read_story_files, run_prose_script};

const LIBRARY: &str = "Characters:
    Cy: owl, at the perch, size 0.2, pitch 400
    Di: duck
Props:
    the drum: at the back
Spots:
    the perch: (0.1, 0.1)
    the unused spot: (0, 0)
Dialogue: Song
Cy: La la.
Dialogue: Surprise
Starts: when the drum is tapped
Di: Boo!";

fn load_with_library(rows: &str) -> Result<Story, String> {
    let text = format!("Title: T\n{rows}");
    load_files(&[
        ("story.txt", &text),
        ("imports/myshared/library.txt", LIBRARY),
    ])
    .map_err(|error| error.to_string())
}

const EMPTY_PLAY: &str = "Dialogue: Main\nStarts: at the beginning\nThe end";

#[test]
fn selection_limits_what_is_imported() {
    for (selection, expected_objects, expected_arcs) in [
        ("Cy from ", "Cy", "Main"),
        ("Cy and the drum from ", "Cy drum", "Main"),
        ("the cast from ", "Cy Di", "Main"),
        ("the scenes from ", "Cy Di drum", "Main"),
        ("", "Cy Di drum", "Surprise Main"),
    ] {
        let story =
            load_with_library(&format!("Import: {selection}..\\My shared\n{EMPTY_PLAY}")).unwrap();
        assert_eq!(
            story.objects.names().collect::<Vec<_>>().join(" "),
            expected_objects
        );
        assert_eq!(
            story.arcs.names().collect::<Vec<_>>().join(" "),
            expected_arcs
        );
        assert_eq!(
            story.dialogues.find("Song").is_some(),
            ["the scenes from ", ""].contains(&selection)
        );
    }
    assert!(load_with_library(EMPTY_PLAY).unwrap().objects.is_empty());
}

#[test]
fn own_definitions_amend_or_replace_imported_ones() {
    let rows = "Import: ../my-shared\nCharacters:\n    cy: at the left, pitch 200\nDialogue: Main\nStarts: at the beginning\n(Play the song.)\nThe end\nDialogue: song\nCy: Mine.";
    let story = load_with_library(rows).unwrap();
    let cy = &story.objects[story.objects.find("Cy").unwrap()];
    assert_eq!((cy.appearance.size, cy.voice.pitch), (0.2, 200.0));
    assert_eq!(
        cy.initial_location,
        Location::Spot(story.spots.find("left").unwrap())
    );
    assert_eq!(list_lines(&run_prose_script(story, 1, "")), ["Cy: Mine."]);
}

#[test]
fn mistakes_are_reported_at_import_row() {
    for (row, expected) in [
        ("Import: ../nothing", "nothing to import at `../nothing`"),
        ("Import: Cyy from my shared", "did you mean `Cy`?"),
    ] {
        let message = load_with_library(&format!("{row}\n{EMPTY_PLAY}")).unwrap_err();
        assert!(
            message.contains(expected) && message.contains("story.txt:2:9"),
            "{message}"
        );
    }
}

#[test]
fn every_part_of_every_built_in_story_can_be_imported() {
    for name in ["bears", "dominoes", "honey-heist", "stuck-kite"] {
        let files = read_story_files(name).into_iter();
        let files: Vec<_> = (files.filter_map(|(path, bytes)| {
            Some((
                format!("imports/{name}/{path}"),
                String::from_utf8(bytes).ok()?,
            ))
        }))
        .collect();
        for selection in [
            "the cast from ",
            "the scenes from ",
            "the dominoes from ",
            "",
        ] {
            let main_text = format!("Title: T\nImport: {selection}{name}\n{EMPTY_PLAY}");
            let all_files = files
                .iter()
                .map(|(path, text)| (path.as_str(), text.as_str()))
                .chain([("story.txt", main_text.as_str())]);
            let story = load_files(&all_files.collect::<Vec<_>>())
                .unwrap_or_else(|error| panic!("{selection}{name}: {error}"));
            assert!(story.objects.len() >= 2);
            assert_eq!((story.arcs.len(), story.title.as_str()), (1, "T"));
        }
    }
}
