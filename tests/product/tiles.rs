use crate::support::{TestWorkspace, assert_in_order};

const LIBRARY: &str = r#"(scenes: [
    (id: "hello", plot: [ThemeIntroduction], themes: ["ice"], characters: ["Zoé"]),
    (id: "stuck", plot: [ConflictIntroduction], characters: ["Ann", "Bob"], end: ["Bob"]),
    (id: "free", plot: [Resolution], resolves: ["stuck"], characters: ["Cy"]),
    (id: "bow", plot: [PostCompletion], characters: ["Di"]),
])"#;

#[test]
fn deals_annotation_file_as_json() {
    let workspace = TestWorkspace::new();
    workspace.write_file("My scenes.RON", LIBRARY);
    let arguments = [
        "tiles",
        "My scenes.RON",
        "--game",
        "explicit",
        "--count",
        "3",
        "--json",
    ];
    let deal: serde_json::Value =
        serde_json::from_str(&workspace.run_successfully(&arguments)).unwrap();
    let (mut node, mut path) = (&deal, Vec::new());
    while let Some((tile, next_node)) = node["next"].as_object().unwrap().iter().next() {
        let tile = &deal["tiles"][tile.parse::<usize>().unwrap()];
        path.push(format!(
            "{} {} {}",
            tile["left"], tile["right"], next_node["scene"]
        ));
        node = next_node;
    }
    assert_eq!(deal["scene"], "hello");
    let expected = [
        r#"["Zoé"] ["Ann","Bob"] "stuck""#,
        r#"["Bob"] ["Cy"] "free""#,
        r#"["Cy"] ["Di"] "bow""#,
    ];
    assert_eq!(path, expected);
}

#[test]
fn deal_is_determined_by_seed() {
    let workspace = TestWorkspace::new();
    let deal =
        |seed| workspace.run_successfully(&["tiles", "dominoes", "--choices", "--seed", seed]);
    let expected_parts = [
        "Tile 5:",
        "(theme introduction",
        "Or: ",
        "(resolution",
        "(post completion",
    ];
    assert_in_order(&deal("1"), &expected_parts);
    assert_eq!(deal("1"), deal("1"));
    assert_ne!(deal("1"), deal("2"));
}

#[test]
fn faces_default_to_story_setting() {
    let workspace = TestWorkspace::new();
    for (story, faces) in [("bears", "props"), ("dominoes", "characters")] {
        assert_eq!(
            workspace.run_successfully(&["tiles", story]),
            workspace.run_successfully(&["tiles", story, "--faces", faces])
        );
    }
}

#[test]
fn reports_missing_scene_theme_or_file() {
    let workspace = TestWorkspace::new();
    workspace.write_file("scenes.ron", LIBRARY.replace("PostCompletion", "Comedy"));
    for (arguments, expected_parts) in [
        (
            "tiles scenes.ron --count 3",
            ["scenes.ron", "needs a scene of post completion"],
        ),
        (
            "tiles scenes.ron --theme ise",
            ["no scene has the theme `ise`", "`ice`"],
        ),
        ("tiles nothing.ron", ["nothing.ron", "cannot be read"]),
        ("tiles stuck-kite", ["stuck-kite", "no scenes for dominoes"]),
    ] {
        assert_in_order(
            &workspace.run_expecting_error(&arguments.split(' ').collect::<Vec<_>>()),
            &expected_parts,
        );
    }
}
