//! Tests of listing and exporting saved episodes from the command line.

use crate::support::{TestWorkspace, assert_in_order};

const EPISODES_PATH: &str = "config/picnic/episodes.ron";

/// Creates a one-scene story and two episodes: one valid, and one that refers to a deleted scene.
fn create_workspace_with_episodes() -> TestWorkspace {
    let workspace = TestWorkspace::new();
    workspace.write_file(
        "tiny/story.ron",
        r#"(
            version: 1, title: "Tiny", mat: "meadow", spots: { rug: (0, 0), door: (0.4, 0) },
            characters: { Ann: (toy: bear, at: rug) },
            arcs: { Show: (steps: [Dominoes, Premiere]) },
            dominoes: (marks: [rug], wings: [door]),
        )"#,
    );
    workspace.write_file(
        "tiny/dialogues/scenes.txt",
        "Scene: Greeting\nTheme: manners\nPlot: theme introduction\nCast: Ann\n\nAnn: Hello!\n",
    );
    let format_episode = |title: &str, scene: &str, extra_fields: &str| {
        format!(
            r#"(version: 1, story: "Tiny", title: "{title}", scenes: [("{scene}", [])], {extra_fields})"#
        )
    };
    let episodes = [
        format_episode("Hello", "Greeting", r#"director: Some("Zoë")"#),
        format_episode("Goodbye", "Parting", ""),
    ];
    workspace.write_file(
        EPISODES_PATH,
        format!("(version: 1, episodes: {episodes:?})"),
    );
    workspace
}

#[test]
fn lists_episodes_and_exports_video_with_audio() {
    let workspace = create_workspace_with_episodes();
    assert_in_order(
        &workspace.run_successfully(&["episodes"]),
        &["1  Hello (Tiny), 1 scene, directed by Zoë", "2  Goodbye"],
    );
    let export_command = "play tiny --episode 1 --size 240x160 --record show.mp4";
    workspace.run_successfully(&export_command.split(' ').collect::<Vec<_>>());
    let streams = workspace
        .run_tool("ffprobe -v error -show_entries stream=codec_type,duration -of csv=p=0 show.mp4");
    for kind in ["video,", "audio,"] {
        let seconds = streams.lines().find_map(|line| line.strip_prefix(kind));
        // The titles last nine seconds, and recording continues for one second after the end.
        let seconds: f32 = seconds.unwrap().parse().unwrap();
        assert!((10.5..14.0).contains(&seconds), "{streams}");
    }
}

#[test]
fn rejects_unplayable_episode_with_cause() {
    assert_eq!(TestWorkspace::new().run_successfully(&["episodes"]), "");
    let workspace = create_workspace_with_episodes();
    for (arguments, expected_message) in [
        ("play tiny --episode 0", "there is no episode 0"),
        ("play tiny --episode 3", "there is no episode 3"),
        ("play tiny --episode 2", "contains none of its scenes"),
        ("play bears --episode 1", "this episode is from \"Tiny\""),
    ] {
        let message = workspace.run_expecting_error(&arguments.split(' ').collect::<Vec<_>>());
        assert!(message.contains(expected_message), "{message}");
    }
    workspace.write_file(EPISODES_PATH, "(version: 1, epis");
    assert!(
        workspace
            .run_expecting_error(&["episodes"])
            .contains("episodes.ron")
    );
}
