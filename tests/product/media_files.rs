//! Tests of stories that are made of the files that people have: voice memos, MP3s and photographs.

use std::fs;

use picnic_assets::pack::read_pack;
use picnic_assets::voice_over::RecordingIndex;
use picnic_audio::AudioFormat;
use picnic_vision::MarkerImage;
use serde_json::Value;

use crate::published_site::{Site, decode_archive, write_player};
use crate::support::{TestWorkspace, assert_in_order, get_project_path};

const STORY: &str = r#"(version: 1, title: "T", mat: "meadow", music: "music.mp3", spots: {a: (0, 0)},
    characters: {Troll: (toy: bear, at: a)},
    arcs: {A: (steps: [
        Sound("creak"), Say(Troll, "Who's that trip-trapping over my bridge?"),
        Say(Troll, "I have 2 apples."), Say(Troll, "I have 3 apples."), End(done),
    ])})"#;
const POLISH: &str = r#"msgid "Who's that trip-trapping over my bridge?"
msgstr "Kto tupie po moim moście?""#;
const MEMO_PATH: &str = "voices/Troll/Who's that trip trapping.m4a";

/// Writes a tone with private metadata to `path` in the story, in the format of its extension.
fn record_tone(workspace: &TestWorkspace, path: &str, seconds: f32) {
    let name = format!("tone.{}", path.rsplit('.').next().unwrap());
    let metadata =
        "-metadata artist=PRIVATE -metadata comment=PRIVATE -metadata location=+51.5-000.1/";
    workspace.run_tool(&format!(
        "ffmpeg -v error -y -f lavfi -i sine=d={seconds} {metadata} {name}"
    ));
    workspace.write_file(
        &format!("story/{path}"),
        fs::read(workspace.path(&name)).unwrap(),
    );
}

fn create_workspace() -> TestWorkspace {
    let workspace = TestWorkspace::new();
    workspace.write_file("story/story.ron", STORY);
    for (path, seconds) in [
        ("music.mp3", 1.0),
        ("sounds/Creak.flac", 0.3),
        (MEMO_PATH, 2.0),
    ] {
        record_tone(&workspace, path, seconds);
    }
    workspace
}

/// Returns the message of each of the story's `problems` or `notes` of `kind`.
fn list_findings(workspace: &TestWorkspace, category: &str, kind: &str) -> Vec<String> {
    let output = workspace
        .build_command(&["check", "--json", "story"])
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let findings = report[category].as_array().unwrap().iter();
    (findings.filter(|finding| finding["kind"] == kind))
        .map(|finding| finding["message"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn pack_has_only_formats_that_phones_decode_and_plays_the_same() {
    let workspace = create_workspace();
    let photograph = fs::read(get_project_path(
        "app/vision/tests/vision/heic/rotated-grid.heic",
    ))
    .unwrap();
    workspace.write_file("story/mat.HEIC", &photograph);
    workspace.replace_in_file("story/story.ron", "meadow", "mat.HEIC");
    record_tone(&workspace, "voices/PRIVATE.mp3", 1.0);
    record_tone(&workspace, "voices/I have two.wav", 1.0);
    let transcript = workspace.run_successfully(&["rehearse", "story"]);
    assert_in_order(
        &transcript,
        &["2.4  Troll: I have 2", "3.8  Troll: I have 3"],
    );

    workspace.run_successfully(&["pack", "story"]);
    let pack = fs::read(workspace.path("story.picnic")).unwrap();
    let files = read_pack(&pack).unwrap();
    let expected_prefixes = [
        "mat.HEIC.jpg",
        "music.mp3.ogg",
        "sounds/Creak.flac.ogg",
        "story.ron",
        "voices/Troll/i-have-2-apples-",
        "voices/made/Troll/whos-that-triptrapping-over-",
        RecordingIndex::PATH,
    ];
    assert_eq!(files.len(), expected_prefixes.len());
    for ((path, bytes), prefix) in files.iter().zip(expected_prefixes) {
        assert!(path.starts_with(prefix), "{path}");
        assert!(
            !AudioFormat::from_content(bytes)
                .is_some_and(|format| !path.ends_with("jpg") && format.needs_conversion())
        );
        let text = String::from_utf8_lossy(bytes);
        assert!(
            !text.contains("PRIVATE") && !text.contains("+51.5"),
            "{path}"
        );
    }
    assert!(files["mat.HEIC.jpg"].starts_with(&[0xff, 0xd8]));
    let mat = MarkerImage::decode(&files["mat.HEIC.jpg"]).unwrap();
    assert_eq!(mat.rgb().dimensions(), (100, 200));
    assert_eq!(
        workspace.run_successfully(&["rehearse", "story.picnic"]),
        transcript
    );

    workspace.run_successfully(&["pack", "story.picnic", "--output", "again.picnic"]);
    let repacked_files = read_pack(&fs::read(workspace.path("again.picnic")).unwrap()).unwrap();
    assert!(repacked_files.keys().eq(files.keys()));
    workspace.run_successfully(&["pack", "story"]);
    assert!(fs::read(workspace.path("story.picnic")).unwrap() == pack);
}

#[test]
fn site_downloads_sounds_and_music_after_the_opening() {
    let workspace = create_workspace();
    write_player(&workspace, "web/player");
    record_tone(&workspace, "voices/I have 3.wav", 1.0);
    let list_archives = || {
        let site = Site::publish(&workspace, &["story"]);
        let story = &site.manifest["stories"][0];
        let is_audio = |bytes: &Vec<u8>| AudioFormat::from_content(bytes).is_some();
        assert!(!site.read_story_archive(story).values().any(is_audio));
        let list_names = |path| {
            let entries = decode_archive(site.get_file(path)).into_iter();
            let names = entries.map(|(name, bytes)| {
                assert_eq!(AudioFormat::from_content(&bytes), Some(AudioFormat::Opus));
                name.split('/').nth(2).unwrap().to_owned()
            });
            names.collect::<Vec<_>>().join(" ")
        };
        Vec::from_iter(
            story["recordingPaths"]
                .as_array()
                .unwrap()
                .iter()
                .map(list_names),
        )
    };
    assert_eq!(
        list_archives(),
        ["voices voices", "sounds", "music.mp3.ogg"]
    );
    fs::remove_dir_all(workspace.path("story/voices")).unwrap();
    assert_eq!(list_archives(), ["", "sounds", "music.mp3.ogg"]);
}

#[test]
fn partly_recorded_story_passes_and_inexact_names_are_reported() {
    let workspace = create_workspace();
    let report = workspace.run_successfully(&["check", "story"]);
    assert_in_order(
        &report,
        &[
            "note[missing-recording]",
            "note[inexact-recording]",
            MEMO_PATH,
            "no problems",
        ],
    );

    workspace.replace_in_file("story/story.ron", "Who's that trip", "Now, who's that trip");
    let expected_note = format!("story/{MEMO_PATH} is played for Troll's \"Now, who's that");
    assert!(list_findings(&workspace, "notes", "inexact-recording")[0].starts_with(&expected_note));
    let list = workspace.run_successfully(&["voice", "story", "--list"]);
    assert!(
        list.contains(&format!("reworded,\"{MEMO_PATH}\"")),
        "{list}"
    );

    record_tone(&workspace, "voices/Troll/I have.m4a", 1.0);
    let problems = list_findings(&workspace, "problems", "ambiguous-recording");
    assert_in_order(
        &problems[0],
        &[
            "I have.m4a",
            "2 lines",
            "I have 2 apples",
            "I have 3 apples",
        ],
    );
}

#[test]
fn check_names_each_unused_file_once() {
    let workspace = create_workspace();
    let unused_paths = [
        "dragon.fbx",
        "dragon.glb",
        "holiday.HEIC",
        "ideas.txt",
        "sounds/knock.mp3",
        "typeface.ttf",
        "voices/Troll/New Recording 4.m4a",
        "voices/Troll/roar.aiff",
    ];
    for path in
        unused_paths
            .into_iter()
            .chain(["README.md", "LICENSE", "old.picnic", "extras/pl.po"])
    {
        workspace.write_file(&format!("story/{path}"), "unread");
    }
    let mut notes = list_findings(&workspace, "notes", "unused-file");
    notes.sort();
    assert_eq!(notes.len(), unused_paths.len(), "{notes:?}");
    for (note, path) in notes.iter().zip(unused_paths) {
        assert!(note.starts_with(&format!("story/{path} ")), "{note}");
    }
    let report = workspace.run_successfully(&["check", "story"]);
    assert_in_order(
        &report,
        &[
            "pl.po",
            "into `languages/`",
            "dragon.fbx",
            "export it as glTF",
        ],
    );
}

#[test]
fn misspelt_or_corrupt_sound_is_reported() {
    let workspace = create_workspace();
    workspace.replace_in_file("story/story.ron", "creak", "creek");
    let message = workspace.run_expecting_error(&["rehearse", "story"]);
    assert_in_order(&message, &["story.ron:4", "did you mean `Creak`?"]);
    workspace.write_file("story/creek.m4a", "not a sound");
    let message = workspace.run_expecting_error(&["rehearse", "story"]);
    assert_in_order(&message, &["creek.m4a", "not a sound file"]);
}

#[test]
fn translation_lists_and_packs_its_own_recordings() {
    let workspace = create_workspace();
    workspace.write_file("story/languages/pl.po", POLISH);
    let get_first_row = |story| {
        let list = workspace.run_successfully(&["voice", story, "--list", "--language", "pl"]);
        list.lines().nth(1).unwrap().to_owned()
    };
    assert_in_order(
        &get_first_row("story"),
        &[
            "voices/pl/Troll/kto-tupie-po-moim-",
            "moście?",
            "missing",
            MEMO_PATH,
        ],
    );
    record_tone(&workspace, "voices/pl/Troll/Kto tupie.m4a", 3.0);
    assert_in_order(
        &get_first_row("story"),
        &["person", "voices/pl/Troll/Kto tupie.m4a"],
    );
    workspace.run_successfully(&["pack", "story"]);
    assert_in_order(
        &get_first_row("story.picnic"),
        &["person", "voices/made/pl/Troll/kto-tupie"],
    );
    for story in ["story", "story.picnic"] {
        let transcript = workspace.run_successfully(&["rehearse", story, "--language", "pl"]);
        assert_in_order(&transcript, &["Kto tupie", "3.4  Troll: I have 2"]);
    }
    let notes = list_findings(&workspace, "notes", "missing-recording");
    assert!(
        notes
            .iter()
            .any(|note| note.starts_with("`pl` has no recording of 2 lines")),
        "{notes:?}"
    );
    let message = workspace.run_expecting_error(&["voice", "story", "--list", "--language", "fr"]);
    assert_in_order(&message, &["\"fr\"", "en, pl"]);
}

#[test]
fn english_actors_do_not_read_another_language_unasked() {
    let workspace = create_workspace();
    workspace.replace_in_file("story/story.ron", "title:", "language: \"pl\", title:");
    let message = workspace.run_expecting_error(&["voice", "story"]);
    assert_in_order(&message, &["`pl`", "English", "--english-actors"]);
    assert!(!workspace.path("story/voices/made").exists());
}
