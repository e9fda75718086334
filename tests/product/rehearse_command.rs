use std::collections::HashSet;

use crate::support::{TestWorkspace, assert_in_order, get_project_path};

#[test]
fn each_script_plays_its_arc() {
    let expectations: [(&str, &[&str]); 11] = [
        (
            "dominoes",
            &[
                "The tiles are dealt",
                "Show is interrupted",
                "Bees begins",
                "Show resumes",
                "Honey begins",
                "Show resumes",
                "And the bees!",
                "you two stopped for honey",
                "The end: Best friends",
            ],
        ),
        (
            "opening",
            &[
                "Opening begins",
                "beach ball?",
                "Pip feels sad",
                "Bramble feels sad",
            ],
        ),
        (
            "ask",
            &[
                "Ask begins",
                "Bramble: Can you help?",
                "waits for the player",
            ],
        ),
        (
            "play-ball",
            &[
                "PlayBall begins",
                "Bramble gives beach_ball to Pip",
                "to the player",
                "Pip catches",
            ],
        ),
        (
            "sad-bear",
            &[
                "SadBear begins",
                "Thank you",
                "Bramble feels sad",
                "Best friends",
                "throws beach_ball",
            ],
        ),
        (
            "peekaboo",
            &[
                "peeks at bush from the right",
                "You found me",
                "runs to behind_toadstool",
                "peeks at toadstool",
                "runs to behind_bush",
            ],
        ),
        (
            "lost-ball",
            &[
                "LostBall begins",
                "Can you find it?",
                "looks at football",
                "LostBall is over",
            ],
        ),
        (
            "whisper",
            &[
                "is near",
                "Whisper begins",
                "behind that bush",
                "Ask begins",
            ],
        ),
        (
            "wrong-ball",
            &[
                "WrongBall begins",
                "Bramble does shake_head",
                "Ask begins",
                "You again",
            ],
        ),
        (
            "bees",
            &[
                "Bees begins",
                "Pip feels scared",
                "draws flower",
                "Bees is over",
                "Ask begins",
            ],
        ),
        (
            "honey",
            &[
                "Honey begins",
                "presses honey",
                "Pip feels sad",
                "Ask begins",
                "Honey begins",
                "The end",
            ],
        ),
    ];
    let scripts = get_project_path("stories/bears/scripts");
    for (name, expected_parts) in expectations {
        let script = scripts.join(format!("{name}.ron"));
        let transcript = TestWorkspace::new().run_successfully(&[
            "rehearse",
            "bears",
            "--script",
            script.to_str().unwrap(),
        ]);
        assert_in_order(&transcript, expected_parts);
    }
}

#[test]
fn follow_hints_prints_hints_and_reaches_ending_or_time_limit() {
    let workspace = TestWorkspace::new();
    let transcript = workspace.run_successfully(&["rehearse", "bears", "--follow-hints"]);
    assert_in_order(
        &transcript,
        &[
            "Bramble hints: Throw it here.",
            "Bramble hints: Slide it over",
            "throws beach_ball to Bramble",
            "This tile matches",
            "== The end",
        ],
    );
    workspace.write_file(
        "endless/story.ron",
        r#"(version: 1, title: "Endless", mat: "meadow", arcs: { Main: (steps: Forever(Wait(600))) })"#,
    );
    let transcript = workspace.run_successfully(&["rehearse", "endless", "--follow-hints"]);
    assert!(transcript.contains("has not ended after 30 minutes"));
}

#[test]
fn transcript_is_determined_by_seed() {
    let workspace = TestWorkspace::new();
    let run_with_seed = |seed| {
        workspace.run_successfully(&["rehearse", "bears", "--script", "play-ball", "--seed", seed])
    };
    let transcripts = ["1", "2", "3", "4"].map(run_with_seed);
    assert_eq!(transcripts, ["1", "2", "3", "4"].map(run_with_seed));
    assert!(HashSet::from(transcripts).len() > 1);
}

#[test]
fn new_arc_needs_only_one_file_and_priority_entry() {
    let workspace = TestWorkspace::new();
    workspace.copy_bears("My Bears");
    workspace.replace_in_file("My Bears/story.ron", "priority: [", "priority: [Hiccups, ");
    workspace.write_file(
        "My Bears/arcs/hiccups.ron",
        r#"(
            variables: { hiccuping: Flag },
            reactions: [(on: Press(Pip), then: Set(hiccuping, true))],
            arcs: {
                Hiccups: (when: hiccuping, steps: [Say(Pip, "(bounce) Hic!"), Set(hiccuping, false)]),
            },
        )"#,
    );
    workspace.write_file(
        "hic.ron",
        "\u{feff}(version: 1, steps: [Wait(5),\r\nDo(Press(Pip))])\r\n",
    );
    for story in [
        "My Bears",
        "My Bears/",
        "My Bears/story.ron",
        "My Bears/arcs/ask.ron",
    ] {
        let transcript = workspace.run_successfully(&["rehearse", story, "--script", "hic.ron"]);
        assert_in_order(
            &transcript,
            &[
                "Opening is interrupted",
                "Pip: Hic!",
                "Opening resumes",
                "Ask begins",
            ],
        );
    }
}

#[test]
fn load_errors_include_source_location() {
    let workspace = TestWorkspace::new();
    workspace.copy_bears("tale");
    workspace.replace_in_file("tale/arcs/ask.ron", "Feel(Pip, sad)", "Feel(Pipp, sad)");
    let message = workspace.run_expecting_error(&["rehearse", "tale"]);
    assert_in_order(
        &message,
        &[
            "tale/arcs/ask.ron:",
            "Feel(Pipp, sad)",
            "did you mean `Pip`?",
        ],
    );

    assert!(
        workspace
            .run_expecting_error(&["rehearse", "baers"])
            .contains("built-in story (bears")
    );
    assert!(
        workspace
            .run_expecting_error(&["rehearse", "tale/arcs"])
            .contains("no `story.txt` or `story.ron`")
    );
    let message = workspace.run_expecting_error(&["rehearse", "bears", "--script", "lost.ron"]);
    assert!(
        message.contains("lost.ron is not a file, nor one of the story's scripts (ask, bees"),
        "{message}"
    );
}

#[cfg(unix)]
#[test]
fn rejects_paths_and_symlinks_outside_story_directory() {
    let workspace = TestWorkspace::new();
    workspace.copy_bears("tale");
    workspace.write_file("diary.ron", "dear diary");
    std::fs::copy(
        get_project_path("markers/honey/honey.png"),
        workspace.path("private.png"),
    )
    .unwrap();
    workspace.replace_in_file("tale/story.ron", "\"meadow\"", "\"../private.png\"");
    let message = workspace.run_expecting_error(&["rehearse", "tale"]);
    assert_in_order(
        &message,
        &[
            "expected a built-in picture or a file in the story's directory",
            "tale/story.ron:",
        ],
    );

    std::os::unix::fs::symlink("../diary.ron", workspace.path("tale/more.ron")).unwrap();
    let message = workspace.run_expecting_error(&["rehearse", "tale"]);
    assert!(
        message.contains("link whose target is hidden or outside") && !message.contains("dear"),
        "{message}"
    );
}
