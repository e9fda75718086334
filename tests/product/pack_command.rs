//! Tests of `picnic pack`, and of other commands that take a pack as input.

use std::fs;

use crate::support::{TestWorkspace, assert_in_order, get_project_path};

#[test]
fn pack_transcript_matches_source_story() {
    let workspace = TestWorkspace::new();
    assert_eq!(
        workspace.run_successfully(&["pack", "bears"]),
        "bears.picnic\n"
    );
    let rehearse_story =
        |story| workspace.run_successfully(&["rehearse", story, "--script", "honey"]);
    assert!(rehearse_story("bears.picnic").contains("Honey begins"));
    assert_eq!(rehearse_story("bears.picnic"), rehearse_story("bears"));
}

#[test]
fn pack_output_is_reproducible() {
    let workspace = TestWorkspace::new();
    workspace.copy_bears("one.v2");
    workspace.run_successfully(&["pack", "one.v2"]);
    workspace.copy_bears("other");
    workspace.write_file("other/.notes", "private");
    for _ in 0..2 {
        workspace.run_successfully(&["pack", "other", "--output", "other/it.picnic"]);
    }
    let read_bytes = |name| fs::read(workspace.path(name)).unwrap();
    assert_eq!(read_bytes("one.v2.picnic"), read_bytes("other/it.picnic"));
}

#[test]
fn print_translate_voice_and_tiles_accept_pack() {
    let workspace = TestWorkspace::new();
    workspace.copy_bears("story");
    let mat = fs::read(get_project_path("markers/orchard/orchard.png")).unwrap();
    workspace.write_file("story/own.png", mat);
    workspace.replace_in_file("story/story.ron", "\"meadow\"", "\"own.png\"");
    workspace.run_successfully(&["pack", "story"]);
    fs::remove_dir_all(workspace.path("story")).unwrap();

    workspace.run_successfully(&["print", "story.picnic", "--output", "mat.pdf"]);
    assert!(
        workspace
            .run_tool("pdftotext mat.pdf -")
            .contains("The Two Bears")
    );
    let po = workspace.run_successfully(&["translate", "story.picnic", "fr"]);
    assert!(po.contains("Can you help?"));
    let lines = workspace.run_successfully(&["voice", "story.picnic", "--list"]);
    assert!(lines.contains("Can you help?"));

    workspace.run_successfully(&["pack", "dominoes"]);
    let deal_tiles = |story| workspace.run_successfully(&["tiles", story, "--seed", "3"]);
    assert_eq!(deal_tiles("dominoes.picnic"), deal_tiles("dominoes"));
}

#[test]
fn loads_third_party_zip_and_locates_its_errors() {
    let workspace = TestWorkspace::new();
    workspace.copy_bears("mine");
    workspace.run_tool("python3 -m zipfile --create mine.zip mine");
    let transcript = workspace.run_successfully(&["rehearse", "mine.zip"]);
    assert!(transcript.contains("And I'm Pip"));
    assert_eq!(
        workspace.run_successfully(&["pack", "mine.zip"]),
        "mine.picnic\n"
    );
    workspace.run_tool("python3 -m zipfile --extract mine.picnic unpacked");
    assert_eq!(
        workspace.run_successfully(&["rehearse", "unpacked"]),
        transcript
    );

    workspace.replace_in_file("mine/arcs/ask.ron", "Face(Pip", "Face(Pop");
    workspace.run_tool("python3 -m zipfile --create mine.zip mine");
    let message = workspace.run_expecting_error(&["rehearse", "mine.zip"]);
    assert_in_order(&message, &["mine.zip/arcs/ask.ron:8", "Face(Pop"]);
}

#[test]
fn pack_errors_name_the_file_and_write_nothing() {
    let workspace = TestWorkspace::new();
    workspace.copy_bears("story");
    workspace.run_successfully(&["pack", "story"]);
    let pack_bytes = fs::read(workspace.path("story.picnic")).unwrap();
    workspace.write_file("cut.picnic", &pack_bytes[..pack_bytes.len() / 2]);
    workspace.write_file("words.picnic", "Once upon a time");
    workspace.replace_in_file("story/arcs/ask.ron", "Face(Pip", "Face(Pop");
    for (command_line, expected) in [
        (
            "rehearse cut.picnic",
            "cut.picnic: the pack file is corrupt or incomplete",
        ),
        (
            "rehearse words.picnic",
            "words.picnic: the file is not a story pack",
        ),
        ("rehearse lost.picnic", "lost.picnic cannot be read"),
        ("pack story", "story/arcs/ask.ron:8"),
        (
            "pack story.picnic",
            "story.picnic is both the input and the output",
        ),
        (
            "pack bears --output story/story.ron",
            "wrong extension; expected .picnic",
        ),
        ("pack bears --output no/such.picnic", "cannot write no/such"),
    ] {
        let message = workspace.run_expecting_error(&command_line.split(' ').collect::<Vec<_>>());
        assert!(message.contains(expected), "{command_line}: {message}");
    }
    assert_eq!(
        fs::read(workspace.path("story.picnic")).unwrap(),
        pack_bytes
    );
}
