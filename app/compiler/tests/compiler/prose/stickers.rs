//! Stickers: their declarations, their defaults, and how they are earned and stored.

use std::sync::Arc;

use picnic_story::{Playthrough, Save, Story};

use crate::support::{PROSE_CAST, load_files, load_prose, run_prose, run_ticks};

const STICKERS: &str = "Stickers:
    Big ears: Ann
    A full tummy: the cake, titled Yum, yum!
When the drum is tapped: (Earn the sticker big ears.)
";
const ROWS: &str = "Ann: Well?
* (drum) Drum? -> Safe
* (cake) Cake? -> Full
Beat: Safe
Bob: Phew.
The end: Safe and sound
Beat: Full
The end: a full tummy";

/// Returns `title (picture)` for each sticker on the story's page.
fn describe_page(story: &Story) -> Vec<String> {
    let stickers = story.stickers.iter().map(|(_, sticker)| {
        let picture = sticker.picture.map_or("", |topic| story.topic_name(topic));
        format!("{} ({picture})", sticker.title)
    });
    stickers.collect()
}

fn save_and_restore(playthrough: &Playthrough, story: Story) -> Playthrough {
    let save = Save::from_bytes("save", playthrough.to_save().to_ron().as_bytes()).unwrap();
    Playthrough::restore(Arc::new(story), &save)
}

#[test]
fn page_has_declared_endings_then_default_endings_then_secrets() {
    let story = load_prose(STICKERS, ROWS).unwrap();
    assert_eq!(
        describe_page(&story),
        ["Yum, yum! (cake)", "Safe and sound (Bob)", "Big ears (Ann)"]
    );
    assert!(story.list_translatable_texts().contains(&"Yum, yum!"));
    assert!(story.list_displayed_names().contains("Safe and sound"));
}

#[test]
fn default_stickers_have_distinct_pictures_and_stop_at_the_limit() {
    let rows: String = (0..40)
        .map(|index| format!("If Ann is here: The end: Ending {index}\n"))
        .collect();
    let page = describe_page(&load_prose("", &format!("Bob: Hi.\n{rows}")).unwrap());
    assert_eq!(page.len(), 30);
    assert_eq!(page[..2], ["Ending 0 (Bob)", "Ending 1 (Ann)"]);
}

#[test]
fn picture_may_be_a_toy_a_shape_an_image_or_a_group() {
    for (picture, expected) in [
        ("a kite", "kite"),
        ("circle", "circle"),
        ("medal.png", "medal.png"),
        ("the apples", "apple 1"),
    ] {
        let story = load_prose(&format!("Stickers:\n    Done: {picture}"), "The end: done");
        assert_eq!(
            describe_page(&story.unwrap()),
            [format!("Done ({expected})")]
        );
    }
}

#[test]
fn ron_declares_and_earns_stickers() {
    let source = r#"(version: 1, title: "T", mat: "meadow",
        stickers: { big_ears: (picture: kite), home: (picture: "medal.png", title: "At home") },
        arcs: { Day: (steps: [Earn(big_ears), End(home)]) })"#;
    let story = Arc::new(load_files(&[("story.ron", source)]).unwrap());
    assert_eq!(
        describe_page(&story),
        ["At home (medal.png)", "Big ears (kite)"]
    );
    let mut playthrough = Playthrough::new(story, 1);
    run_ticks(&mut playthrough, 2);
    let stickers = &playthrough.history().stickers;
    assert!(stickers.contains("big_ears") && stickers.contains("home"));
}

#[test]
fn each_sticker_is_reported_once() {
    let play = "Tap the drum\nTap the drum\nSticker: Big ears\nChoose the cake\nThe end\n";
    let transcript = run_prose(STICKERS, ROWS, &format!("{play}Play again\n{play}"));
    let titles = (transcript.iter()).filter_map(|line| Some(line.split_once("** Sticker: ")?.1));
    assert_eq!(Vec::from_iter(titles), ["Big ears", "Yum, yum!"]);
}

#[test]
fn direction_has_several_wordings() {
    for direction in [
        "Earn the sticker Big ears",
        "earn sticker big_ears",
        "Earn the sticker: \"Big ears\"",
        "Win a sticker called Big ears!",
        "Earn the Big Ears sticker",
        "The child earns the sticker Big ears",
        "Earn Big ears",
    ] {
        let rows = format!("({direction}.)\nThe end");
        let transcript = run_prose("Stickers:\n    Big ears: Ann", &rows, "The end").join("\n");
        assert!(transcript.contains("** Sticker: Big ears"), "{direction}");
    }
}

#[test]
fn stickers_survive_saves_and_drafts_that_lack_them() {
    let load_original = || load_prose("Stickers:\n    Big ears: Ann", "(Earn Big ears.)\nAnn: Hi.");
    let mut playthrough = Playthrough::new(Arc::new(load_original().unwrap()), 1);
    run_ticks(&mut playthrough, 2);
    let draft = save_and_restore(&playthrough, load_prose("", "Bob: Hello.").unwrap());
    let restored = save_and_restore(&draft, load_original().unwrap());
    assert!(restored.history().stickers.contains("big_ears"));
}

#[test]
fn endings_in_a_save_without_stickers_count_as_stickers() {
    let story = Arc::new(load_prose("", ROWS).unwrap());
    let text = Playthrough::new(story.clone(), 1).to_save().to_ron();
    let text = text.replace(
        "ending:None",
        r#"ending:Some("a full tummy"),earlier_endings:["Safe and sound"]"#,
    );
    let stickers = Save::from_bytes("save", text.as_bytes())
        .unwrap()
        .get_stickers();
    assert!(story.stickers.names().all(|name| stickers.contains(name)));

    let mut playthrough =
        Playthrough::restore(story, &Save::from_bytes("save", text.as_bytes()).unwrap());
    playthrough.merge_stickers(&stickers.to_erased());
    assert!(playthrough.to_save().get_stickers().is_empty());
}

#[test]
fn imported_stickers_appear_only_if_their_scenes_are_played() {
    let library = "Stickers:\n    Song: kite\n    Dance: drum\n    Home: bun
Dialogue: Song\n(Earn Song.)\nDialogue: Dance\n(Earn Dance.)\nThe end: Lost";
    let main = format!(
        "{PROSE_CAST}Import: the scenes from shared
Dialogue: Main\nStarts: at the beginning\n(Play Song.)\nThe end: Done"
    );
    let files = [
        ("story.txt", &*main),
        ("imports/shared/library.txt", library),
    ];
    assert_eq!(
        describe_page(&load_files(&files).unwrap()),
        ["Done (Ann)", "Song (kite)"]
    );
}

#[test]
fn each_mistake_gives_one_error() {
    let many_rows: String = (0..31)
        .map(|index| format!("    S{index}: Ann\n"))
        .collect();
    let long_title = format!("    Done: Ann, titled {}", "x".repeat(61));
    for (declarations, rows, expected_cause) in [
        ("    Dnoe: Ann", "", "did you mean `Done`?"),
        (
            "    Ears: Ann",
            "(Earn the sticker Eras.)",
            "did you mean `Ears`?",
        ),
        (
            "",
            "(Earn the sticker Ears.)",
            "declare it under `Stickers:`",
        ),
        ("    Done: Ann", "(Earn Done.)", "is an ending"),
        ("    Done: Anne", "", "did you mean `Ann`?"),
        ("    Done: Ann, Well done", "", "optionally `titled`"),
        ("    Done: titled Well done", "", "expected one picture"),
        ("    Done", "", "expected a name, a colon"),
        ("    Done: Ann\n    done: Bob", "", "defined twice"),
        (&many_rows, "", "at most 30 stickers; found 31"),
        (&long_title, "", "1 to 60 characters; found 61"),
    ] {
        let result = load_prose(
            &format!("Stickers:\n{declarations}"),
            &format!("{rows}\nThe end: Done"),
        );
        let message = result.expect_err(expected_cause).to_string();
        assert!(message.contains(expected_cause), "{message}");
        assert_eq!(message.matches("error:").count(), 1, "{message}");
    }
}
