//! Compares each built-in script's transcript with a committed one, so that running the tests on
//! another architecture checks that stories play identically there.
//! No recordings are loaded, so lines have their estimated durations, unlike in `picnic rehearse`.

use std::path::Path;

use picnic_compiler::compile_script;
use picnic_story::{Playthrough, ScriptRunner};

use crate::support::{get_story_directory, load_built_in_story};

const SEED: u64 = 0;
const UPDATE_VARIABLE: &str = "PICNIC_UPDATE_TRANSCRIPTS";

fn record_transcripts(story_name: &str) -> String {
    let story = load_built_in_story(story_name);
    let directory = get_story_directory(story_name).join("scripts");
    let entries = directory.read_dir().unwrap();
    let mut script_names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    script_names.sort();
    let mut lines = Vec::new();
    for script_name in script_names {
        lines.push(format!("# {}", script_name.display()));
        let bytes = std::fs::read(directory.join(&script_name)).unwrap();
        let script = compile_script(&story, &script_name.to_string_lossy(), &bytes).unwrap();
        ScriptRunner::new(script)
            .run_to_end(&mut Playthrough::new(story.clone(), SEED), |tick, event| {
                lines.extend(event.format_transcript_line(&story, tick));
            })
            .unwrap();
    }
    lines.join("\n") + "\n"
}

#[test]
fn built_in_scripts_give_committed_transcripts() {
    for story_name in ["bears", "dominoes", "honey-heist", "stuck-kite"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("tests/transcripts/{story_name}.txt"));
        let actual = record_transcripts(story_name);
        if std::env::var_os(UPDATE_VARIABLE).is_some() {
            std::fs::write(&path, &actual).unwrap();
        }
        let expected = std::fs::read_to_string(&path).unwrap();
        let line_count = actual.lines().count().max(expected.lines().count());
        let (mut actual_lines, mut expected_lines) = (actual.lines(), expected.lines());
        for line_number in 1..=line_count {
            assert_eq!(
                actual_lines.next(),
                expected_lines.next(),
                "at {}:{line_number}; after editing the story, rerun with {UPDATE_VARIABLE}=1",
                path.display()
            );
        }
    }
}
