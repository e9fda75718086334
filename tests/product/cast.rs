//! Tests of the contact sheets from `picnic cast`.

use image::{GenericImageView, RgbImage};

use crate::support::TestWorkspace;

const STORY: &str = r##"(
    version: 1, title: "Sheets", mat: "meadow",
    characters: { Blue: (toy: mouse, colours: { fur: "#0000ff" }, at: Away) },
    props: { snack: (toy: apple, colours: { skin: "#00ff00" }, at: Away) },
    arcs: { Main: (steps: Wait(1)) },
)"##;

/// Returns cell `index` of `sheet`, without its label.
fn crop_cell(workspace: &TestWorkspace, sheet: &str, index: usize) -> RgbImage {
    let sheet = image::open(workspace.path(sheet)).unwrap().into_rgb8();
    let (index, columns) = (index as u32, sheet.width() / 256);
    let (x, y) = (index % columns * 256, index / columns * 288);
    sheet.view(x, y, 256, 250).to_image()
}

fn count_channel_pixels(cell: &RgbImage, channel: usize) -> usize {
    let is_pure = |pixel: &&image::Rgb<u8>| pixel[channel] > 150 && pixel[0] < 90;
    cell.pixels().filter(is_pure).count()
}

fn count_differing_values(a: &RgbImage, b: &RgbImage) -> usize {
    let is_different = |(a, b): &(&u8, &u8)| a.abs_diff(**b) > 40;
    a.iter().zip(b.iter()).filter(is_different).count()
}

#[test]
fn renders_contact_sheets_with_correct_answer_key() {
    let workspace = TestWorkspace::new();
    workspace.write_file("tale/story.ron", STORY);
    let stdout = workspace.run_successfully(&["cast", "tale", "--output", "new/sheets"]);
    assert_eq!(stdout.lines().count(), 3, "{stdout}");
    assert!(count_channel_pixels(&crop_cell(&workspace, "new/sheets/props.png", 0), 1) > 10_000);
    assert!(count_channel_pixels(&crop_cell(&workspace, "new/sheets/gestures.png", 40), 2) > 2000);

    let answer_key =
        workspace.run_successfully(&["cast", "tale", "-o", "blind", "--unlabelled", "--seed", "1"]);
    let answer_key: Vec<_> = answer_key
        .lines()
        .filter_map(|line| line.split_once(" Blue: "))
        .collect();
    let [calm_cell, happy_cell] =
        [0, 1].map(|index| crop_cell(&workspace, "new/sheets/moods.png", index));
    assert!(count_differing_values(&calm_cell, &happy_cell) > 1000);
    assert_ne!([answer_key[0].1, answer_key[1].1], ["calm", "happy"]);
    for (name, labelled_cell) in [("calm", calm_cell), ("happy", happy_cell)] {
        let cell_number = answer_key.iter().find(|entry| entry.1 == name).unwrap().0;
        let index = cell_number.trim().parse::<usize>().unwrap() - 1;
        let unlabelled_cell = crop_cell(&workspace, "blind/unlabelled.png", index);
        assert!(
            count_differing_values(&unlabelled_cell, &labelled_cell) < 300,
            "{name}"
        );
    }
}

#[test]
fn rejects_invalid_story_or_output_directory() {
    let workspace = TestWorkspace::new();
    workspace.write_file("taken", "a file");
    workspace.write_file(
        "empty/story.ron",
        r#"(version: 1, title: "", mat: "meadow", arcs: { A: (steps: Wait(1)) })"#,
    );
    for (arguments, expected_message) in [
        (&["cast", "nowhere"][..], "not a story directory"),
        (&["cast", "empty"], "no characters or props to draw"),
        (
            &["cast", "--output", "taken"],
            "cannot create the directory taken",
        ),
    ] {
        let message = workspace.run_expecting_error(arguments);
        assert!(message.contains(expected_message), "{message}");
    }
}
