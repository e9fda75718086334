//! Tests of `picnic voice` that do not need the speech synthesiser.

use crate::support::{TestWorkspace, get_project_path};

/// Runs `picnic voice` on `story` with an empty cache and only `programs` on `PATH`.
#[cfg(unix)]
fn run_voice_with_programs(
    workspace: &TestWorkspace,
    story: &str,
    programs: &[&str],
) -> std::process::Output {
    std::fs::create_dir_all(workspace.path("bin")).unwrap();
    for program in programs {
        let program_path = workspace.run_tool(&format!("which {program}"));
        std::os::unix::fs::symlink(program_path.trim(), workspace.path("bin").join(program))
            .unwrap();
    }
    let mut command = workspace.build_command(&["voice", story]);
    command
        .env("PATH", workspace.path("bin"))
        .env("HOME", workspace.path("home"));
    command.env_remove("XDG_CACHE_HOME").output().unwrap()
}

#[test]
fn every_shipped_line_has_an_up_to_date_recording() {
    let stories = get_project_path("stories").read_dir().unwrap();
    let originals = stories.map(|story| (story.unwrap().path(), "en"));
    for (story, language) in originals.chain([(get_project_path("stories/bears"), "es")]) {
        let output = TestWorkspace::new()
            .build_command(&["voice", "--list", "--language", language])
            .arg(&story)
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        let list = String::from_utf8(output.stdout).unwrap();
        assert!(list.lines().count() > 1);
        for row in list.lines().skip(1) {
            let status = row.rsplit(',').nth(1).unwrap();
            let is_up_to_date = ["made", "person", "silent", "untranslated"].contains(&status);
            assert!(
                is_up_to_date,
                "run `picnic voice {} --language {language}`: {row}",
                story.display()
            );
        }
    }
}

#[test]
fn recording_length_sets_line_duration() {
    let workspace = TestWorkspace::new();
    workspace.copy_bears("mine");
    let list = workspace.run_successfully(&["voice", "mine", "--list"]);
    let row = list
        .lines()
        .find(|row| row.contains("And I'm Pip!"))
        .unwrap();
    let file = format!("mine/{}", row.split(',').nth(1).unwrap().trim_matches('"'));
    workspace.write_file(&file, "not a sound");
    let error_message = workspace.run_expecting_error(&["rehearse", "mine"]);
    assert!(
        error_message.contains("voices/Pip/and-im-pip-")
            && error_message.contains("not a sound file"),
        "{error_message}"
    );
    let [short_start_seconds, long_start_seconds] = [1, 4].map(|seconds| {
        workspace.run_tool(&format!("ffmpeg -y -f lavfi -i sine=d={seconds} {file}"));
        let transcript = workspace.run_successfully(&["rehearse", "mine"]);
        let next_line = transcript
            .lines()
            .find(|line| line.contains("Have you got"))
            .unwrap();
        let time = next_line.split_whitespace().next().unwrap();
        time.rsplit(':').next().unwrap().parse::<f32>().unwrap()
    });
    assert!(
        (long_start_seconds - short_start_seconds - 3.0).abs() < 0.15,
        "{short_start_seconds} and {long_start_seconds}"
    );
}

#[cfg(unix)]
#[test]
fn reports_missing_prerequisites_before_writing() {
    let workspace = TestWorkspace::new();
    workspace.copy_bears("mine");
    for (story, programs, cause) in [
        ("bears", &[][..], "bears is built in"),
        ("mine", &[], "needs ffmpeg"),
        ("mine", &["ffmpeg"], "needs Python 3"),
    ] {
        let output = run_voice_with_programs(&workspace, story, programs);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && message.contains(cause),
            "{message}"
        );
    }
    assert!(!workspace.path("mine/voices").exists());
}
